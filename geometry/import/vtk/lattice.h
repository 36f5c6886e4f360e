/* A VTK dataset whose points form a lattice, and its outer surface. */
#ifndef GEOMETRY_IMPORT_VTK_LATTICE_H
#define GEOMETRY_IMPORT_VTK_LATTICE_H
#include "geometry/import/vtk/data.h"

enum lattice_kind { LATTICE_CURVED, LATTICE_RECTILINEAR, LATTICE_EVEN };

/* The points of a curved one are the builder's, from the first of its attributes. */
struct vtk_lattice {
    struct reader *reader;
    enum lattice_kind kind;
    size_t sizes[3]; /* in points; zero until given */
    double *coordinates[3];
    double first_index[3], origin[3], spacing[3], direction[3][3];
    struct vtk_attributes attributes;
};

struct vtk_lattice vtk_lattice_default(struct reader *reader, enum lattice_kind kind);
/* From the first and the last index along each axis. */
bool vtk_lattice_set_extent(struct vtk_lattice *lattice, const double ends[6]);
bool vtk_lattice_set_sizes(struct vtk_lattice *lattice, const double sizes[3]);
bool vtk_lattice_has_surface(const struct vtk_lattice *lattice);
bool vtk_lattice_add_surface(struct vtk_lattice *lattice);
void vtk_lattice_free(struct vtk_lattice *lattice);

static inline size_t vtk_lattice_point_count(const struct vtk_lattice *lattice) {
    return lattice->sizes[0] * lattice->sizes[1] * lattice->sizes[2];
}

/* A flat grid has one layer of cells. */
static inline size_t vtk_lattice_cells_along(const struct vtk_lattice *lattice, int axis) {
    return lattice->sizes[axis] > 1 ? lattice->sizes[axis] - 1 : 1;
}

static inline size_t vtk_lattice_cell_count(const struct vtk_lattice *lattice) {
    return vtk_lattice_cells_along(lattice, 0) * vtk_lattice_cells_along(lattice, 1) *
           vtk_lattice_cells_along(lattice, 2);
}
#endif
