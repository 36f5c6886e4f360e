/* Fields: the named arrays of numbers on a file's points and cells. */
#ifndef GEOMETRY_IMPORT_COMMON_FIELDS_H
#define GEOMETRY_IMPORT_COMMON_FIELDS_H
#include "geometry/base/interval.h"
#include "geometry/base/text.h"

enum { FIELD_LENGTH = -1, FIELDS_MAX_LISTED = 4096 };

/* Starts zeroed. Each name is there once, in the order found. */
struct field_names {
    char **items;
    size_t count, capacity;
};

/* What a reader is asked about them, and what it answers. */
struct fields {
    /* If there is one, the corners' colours are its values, as colormap_pack gives them. */
    const char *wanted;
    int component;              /* from 0; or FIELD_LENGTH, which for one number is that number */
    struct interval table_span; /* the scalars that a lookup table must span beside the file's */

    struct field_names names;
    bool is_found;
    struct interval range;       /* of the wanted field's finite values, inside and out */
    struct interval table_range; /* of the scalars that have a lookup table */
};

/* Asks for nothing but the names. */
struct fields fields_default(void);
/* False if memory runs out. */
bool field_names_add(struct field_names *names, struct span name);
void field_names_clear(struct field_names *names);
#endif
