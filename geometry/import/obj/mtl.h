/* The named materials of an OBJ file, from its MTL libraries. A name may be used before the library
 * that defines it is read. */
#ifndef GEOMETRY_IMPORT_OBJ_MTL_H
#define GEOMETRY_IMPORT_OBJ_MTL_H
#include "geometry/import/common/material_spec.h"

struct mtl_entry;

/* Starts zeroed but for `obj`. */
struct mtl_table {
    struct reader *obj;
    void *names, *paths; /* tsearch trees: entries, and the libraries already read */
    struct material_spec_list used;
    struct mtl_entry *current;
    bool lacks_library;
};

/* Each takes the arguments of its statement: mtllib, and usemtl. */
bool mtl_read_libraries(struct mtl_table *table, struct span arguments);
bool mtl_select(struct mtl_table *table, struct span arguments);
/* The builder's index for the selected material. With vertex colours, the corners give its colour.
 */
bool mtl_current_material(struct mtl_table *table, bool has_vertex_colors, uint32_t *index);
/* Gives the builder the definitions of the materials used, and warns of any that have none. */
bool mtl_apply(struct mtl_table *table);
void mtl_clear(struct mtl_table *table);
#endif
