/* The header of a PLY file, which lays out the rest. */
#ifndef GEOMETRY_IMPORT_PLY_HEADER_H
#define GEOMETRY_IMPORT_PLY_HEADER_H
#include "geometry/import/common/material_spec.h"

enum ply_kind { PLY_SIGNED, PLY_UNSIGNED, PLY_REAL };

struct ply_type {
    enum ply_kind kind;
    size_t size; /* in bytes */
};

/* The lists come last. */
enum ply_role {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NORMAL_X,
    PLY_NORMAL_Y,
    PLY_NORMAL_Z,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_U,
    PLY_V,
    PLY_TEXTURE_NUMBER,
    PLY_UNUSED,
    PLY_INDICES,
    PLY_COORDINATES,
    PLY_UNUSED_LIST,
    PLY_ROLE_COUNT
};

struct ply_property {
    enum ply_role role;
    struct ply_type type, count_type; /* the latter of a list */
};

enum ply_element_kind { PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_OTHERS };

struct ply_element {
    enum ply_element_kind kind;
    size_t count, line;
    struct ply_property *properties;
    size_t property_count, property_capacity;
    struct ply_type role_types[PLY_ROLE_COUNT]; /* of size 0 for a role that it lacks */
};

/* Starts zeroed. */
struct ply_header {
    bool has_format, is_binary, is_big_endian;
    struct ply_element *elements;
    size_t element_count, element_capacity;
    struct material_spec *specs; /* one for each texture named, or else one plain */
    size_t spec_count, spec_capacity;
};

/* Leaves the text at the first byte of the data. */
bool ply_read_header(struct reader *reader, struct ply_header *header);
void ply_free_header(struct ply_header *header);

/* Whether it has every role from the first to the last. */
static inline bool ply_has(const struct ply_element *element, enum ply_role first,
                           enum ply_role last) {
    for (enum ply_role role = first; role <= last; role++)
        if (element->role_types[role].size == 0)
            return false;
    return true;
}
#endif
