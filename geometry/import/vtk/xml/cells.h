/* The pieces of PolyData and of an UnstructuredGrid, which all join one grid. */
#ifndef GEOMETRY_IMPORT_VTK_XML_CELLS_H
#define GEOMETRY_IMPORT_VTK_XML_CELLS_H
#include "geometry/import/vtk/grid.h"
#include "geometry/import/vtk/xml/file.h"

/* Starts zeroed, but for the material. */
struct xml_cells {
    struct vtk_grid grid;
    uint32_t plain_material;
    size_t point_count; /* of all its cells */
    size_t point_capacity, offset_capacity, type_capacity, piece_capacity;
};

bool xml_cells_read_piece(struct xml_cells *cells, const struct xml_file *file,
                          const struct xml_element *piece, bool is_polydata);
#endif
