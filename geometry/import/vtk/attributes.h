/* POINT_DATA and CELL_DATA, which end every kind of VTK dataset, and faces that wear them. */
#ifndef GEOMETRY_IMPORT_VTK_ATTRIBUTES_H
#define GEOMETRY_IMPORT_VTK_ATTRIBUTES_H
#include "geometry/import/vtk/colors.h"

/* Starts zeroed. */
struct vtk_attributes {
    struct vtk_colors point_colors, cell_colors;
    vec3 *normals;           /* per point; or NULL */
    float (*coordinates)[2]; /* per point; or NULL */
    uint32_t plain_material;
};

/* Reads to the end of the file. Anything but attributes is an error. */
bool vtk_read_attributes(struct vtk_scanner *scanner, size_t point_count, size_t cell_count,
                         struct vtk_attributes *attributes);
/* Adds a polygon that belongs to the cell numbered `cell`. */
bool vtk_add_face(struct builder *builder, const struct vtk_attributes *attributes, size_t cell,
                  const uint32_t *points, size_t point_count);
/* The same where the builder knows the points by other numbers, `placed`. */
bool vtk_add_placed_face(struct builder *builder, const struct vtk_attributes *attributes,
                         size_t cell, const uint32_t *points, const uint32_t *placed,
                         size_t point_count);
bool vtk_add_strip(struct builder *builder, const struct vtk_attributes *attributes, size_t cell,
                   const uint32_t *points, size_t point_count);
/* Whether any were kept. */
bool vtk_has_attributes(const struct vtk_attributes *attributes);
void vtk_free_attributes(struct vtk_attributes *attributes);
#endif
