/* An FBX file, binary or text, as its tree of named elements. Each has a list of values. Like all
 * that runs beside Assimp, it frees nothing. */
#ifndef GEOMETRY_IMPORT_FBX_DOCUMENT_H
#define GEOMETRY_IMPORT_FBX_DOCUMENT_H
#include "geometry/import/common/reader.h"

struct fbx_element {
    struct span name, values; /* both as they stand in the file */
    struct fbx_element *first_child, *next;
    size_t line; /* 0 in a binary file */
};

struct fbx_value {
    struct span text; /* of a string; else empty */
    double number;
    int64_t integer;
};

/* Gives a zeroed root its children. */
bool fbx_parse(struct reader *reader, struct fbx_element *root);
/* Blames the element's line, or its place among the bytes. */
__attribute__((format(printf, 3, 4))) bool
fbx_fail(struct reader *reader, const struct fbx_element *element, const char *format, ...);

/* These accept a NULL element, and give NULL or zeros for what is absent. */
const struct fbx_element *fbx_first(const struct fbx_element *parent);
const struct fbx_element *fbx_child(const struct fbx_element *parent, const char *name);
struct fbx_value fbx_value(const struct fbx_element *element, size_t index);
/* The numbers of an element that holds an array, or none if it is absent. The caller may free
 * them. NULL on failure. */
double *fbx_array(struct reader *reader, const struct fbx_element *element, size_t *count);

/* For the parsers of the two forms. */
enum { FBX_MAX_DEPTH = 100 };
bool fbx_parse_binary(struct reader *reader, struct fbx_element *root);
struct fbx_value fbx_binary_value(struct span values, size_t index);
double *fbx_binary_array(struct reader *reader, const struct fbx_element *element, size_t *count);
bool fbx_parse_text(struct reader *reader, struct fbx_element *root);
struct fbx_value fbx_text_value(struct span values, size_t index);
double *fbx_text_array(struct reader *reader, const struct fbx_element *element, size_t *count);
#endif
