/* The pieces of ImageData, a RectilinearGrid or a StructuredGrid, and the lattice that they make.
 */
#ifndef GEOMETRY_IMPORT_VTK_XML_LATTICES_H
#define GEOMETRY_IMPORT_VTK_XML_LATTICES_H
#include "geometry/import/vtk/lattice.h"
#include "geometry/import/vtk/xml/file.h"

/* Starts zeroed, but for the material. */
struct xml_lattices {
    struct xml_lattice {
        struct vtk_lattice lattice;
        double (*points)[3]; /* of a curved one */
    } * pieces;
    size_t count, capacity;
    uint32_t plain_material;
    bool has_surface;
};

bool xml_lattices_read_piece(struct xml_lattices *lattices, const struct xml_file *file,
                             const struct xml_element *piece, enum lattice_kind kind);
/* Gives the builder the outer surface of the pieces so far, and forgets them. */
bool xml_lattices_finish(struct xml_lattices *lattices);
void xml_lattices_clear(struct xml_lattices *lattices);
#endif
