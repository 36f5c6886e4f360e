/* The objects of an FBX file, their properties, and the connections among them. */
#ifndef GEOMETRY_IMPORT_FBX_OBJECTS_H
#define GEOMETRY_IMPORT_FBX_OBJECTS_H
#include "geometry/import/fbx/document.h"

/* An object that is connected to another: a child, a mesh, or what drives a property. */
struct fbx_link {
    struct fbx_object *object;
    struct span property; /* of the other; may be empty */
    struct fbx_link *next;
};

struct fbx_object {
    int64_t id;
    const struct fbx_element *element;  /* whose name is its class, such as Model */
    const struct fbx_element *defaults; /* of its properties, or NULL */
    struct span name, kind;             /* such as Hip and LimbNode */
    struct fbx_link *sources, *targets; /* those connected to it, and the reverse; in file order */
    struct fbx_link *drivers;           /* its curve nodes in the clip at hand */
    struct fcurve *curve;               /* of an AnimationCurve, once it is read */
    size_t node_count;                  /* of a Model: with its descendants, once it is checked */
    uint32_t node_index_plus_one;       /* of a Model in the scene */
};

struct fbx_file {
    struct fbx_element root;
    struct fbx_object *objects, **by_id;
    size_t object_count;
};

/* Parses the reader's text, and overwrites the names of models and morphs in it with tags. Assimp
 * knows them only by name, and names need not be unique. */
bool fbx_read_objects(struct reader *reader, struct fbx_file *file);
/* The object whose tag ends this name of Assimp's, or NULL. */
struct fbx_object *fbx_tagged(const struct fbx_file *file, const char *name);

/* Puts a new link first in a list. False if memory runs out. */
bool fbx_link(struct fbx_link **first, struct fbx_object *object, struct span property);
/* `kind` may be NULL for any. */
bool fbx_is(const struct fbx_object *object, const char *class, const char *kind);
/* The first link from this one on to such an object, or NULL. */
const struct fbx_link *fbx_find(const struct fbx_link *link, const char *class, const char *kind);
/* The first such object that is connected to this one, which may be NULL. */
struct fbx_object *fbx_source(const struct fbx_object *object, const char *class, const char *kind);
#define FBX_FOR_EACH(link, first, class, kind)                                                     \
    for (const struct fbx_link *(link) = fbx_find(first, class, kind); link;                       \
         (link) = fbx_find((link)->next, class, kind))

/* One number of a property, such as the second of a vector. */
double fbx_number(const struct fbx_object *object, const char *property, size_t component,
                  double usual);
#endif
