/* The elements of an XML VTK file. Its appended data may be raw bytes, which are not XML. */
#ifndef GEOMETRY_IMPORT_VTK_XML_DOCUMENT_H
#define GEOMETRY_IMPORT_VTK_XML_DOCUMENT_H
#include "geometry/import/common/reader.h"

enum { XML_MAX_ELEMENTS = 1000000, XML_MAX_DEPTH = 100 };

struct xml_element {
    struct xml_element *parent, *first_child, *last_child, *next;
    size_t line;
    char *text; /* all that stands between its tags but outside its children's */
    size_t text_size, text_capacity, text_line;
    char strings[]; /* its name, then each attribute's name and value, and then an empty one */
};

struct xml_document {
    struct xml_element *root; /* VTKFile */
    struct span appended;     /* within the reader's text: from after the underscore to the end */
};

/* Of the file that the reader has open. Free the document even if this fails. */
bool xml_parse(struct reader *reader, struct xml_document *document);
void xml_free(struct xml_document *document);

/* Names match without regard to letter case. These accept NULL, and give it if there is none. */
bool xml_is(const struct xml_element *element, const char *name);
const struct xml_element *xml_child(const struct xml_element *element, const char *name);
const char *xml_attribute(const struct xml_element *element, const char *name);
bool xml_attribute_is(const struct xml_element *element, const char *name, const char *value);
/* The element after this one in the file, among those inside `top`. */
const struct xml_element *xml_following(const struct xml_element *element,
                                        const struct xml_element *top);

/* Each leaves its result alone if the attribute is absent. The numbers are finite. */
bool xml_numbers(struct reader *reader, const struct xml_element *element, const char *name,
                 size_t count, double *numbers);
bool xml_count(struct reader *reader, const struct xml_element *element, const char *name,
               size_t *count);

#define XML_FAIL(reader, element, ...)                                                             \
    ((reader)->text.place.line = (element)->line, READER_FAIL(reader, __VA_ARGS__))
#endif
