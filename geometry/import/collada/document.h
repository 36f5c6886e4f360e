/* A Collada file as its elements, which refer to each other by their ids. Like all that runs beside
 * Assimp, it frees nothing. What takes an element accepts NULL. */
#ifndef GEOMETRY_IMPORT_COLLADA_DOCUMENT_H
#define GEOMETRY_IMPORT_COLLADA_DOCUMENT_H
#include "geometry/import/common/xml.h"

/* What is known of an element, by its index. */
struct collada_note {
    const struct xml_element *element;
    size_t node_count;            /* of a node: with its descendants, once it is checked */
    uint32_t node_index_plus_one; /* of a node in the scene, or of the one that carries a target */
    const struct xml_element *morph; /* of a geometry: the first that starts from it */
    bool is_target;                  /* of a geometry: whether a morph leads to it */
    struct collada_driver *drivers;  /* of its numbers, in the clip at hand */
};

struct collada {
    struct xml_document xml;
    struct collada_note *notes;
    const struct xml_element **by_id;
    size_t id_count;
};

#define XML_FOR_EACH(child, parent, name)                                                          \
    for (const struct xml_element *(child) = xml_child(parent, name); child;                       \
         (child) = collada_next(child))

bool collada_read(struct reader *reader, struct collada *file);

/* The next sibling of the same name. */
const struct xml_element *collada_next(const struct xml_element *element);
/* The first of that name among all that is inside the element. */
const struct xml_element *collada_inside(const struct xml_element *element, const char *name);
/* The element of that id, with or without a # before it, and that name; NULL for any name. */
const struct xml_element *collada_find(const struct collada *file, struct span id,
                                       const char *name);
/* The same, for the id in one of the element's attributes. */
const struct xml_element *collada_follow(const struct collada *file,
                                         const struct xml_element *element, const char *attribute,
                                         const char *name);
/* The <source> that the element's <input> of that semantic names, and the array in a source. */
const struct xml_element *collada_input(const struct collada *file,
                                        const struct xml_element *element, const char *semantic);
const struct xml_element *collada_array(const struct xml_element *source);
/* The <geometry> that a node's instance comes to, through any controllers, and any <morph> on the
 * way. */
const struct xml_element *collada_geometry(const struct collada *file,
                                           const struct xml_element *instance,
                                           const struct xml_element **morph);

/* Its name as the modeller shows it, or else its id. */
const char *collada_name(const struct xml_element *element);
struct span collada_text(const struct xml_element *element);
/* Takes up to `count` numbers off the text, and says how many. */
size_t collada_take_numbers(struct span *text, size_t count, double *numbers);
double collada_number(const struct xml_element *element, double usual);
double collada_attribute(const struct xml_element *element, const char *name, double usual);
#endif
