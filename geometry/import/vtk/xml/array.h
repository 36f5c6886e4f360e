/* The numbers of a DataArray, and the arrays on the points and cells of a piece. */
#ifndef GEOMETRY_IMPORT_VTK_XML_ARRAY_H
#define GEOMETRY_IMPORT_VTK_XML_ARRAY_H
#include "geometry/import/vtk/scanner.h"
#include "geometry/import/vtk/xml/file.h"

#define XML_ANY_COUNT SIZE_MAX

/* Starts zeroed. The caller frees `bytes`, even after a failure. */
struct xml_array {
    char *bytes;
    struct vtk_type type;
    bool is_big_endian;
    size_t count, read_count;
};

/* The array must hold that many tuples of that many numbers. Afterwards the reader's place is its
 * line. */
bool xml_array_read(const struct xml_file *file, const struct xml_element *element,
                    size_t tuple_count, size_t component_count, struct xml_array *array);
/* The same for the array of single numbers that has this name in `parent`. */
bool xml_array_read_named(const struct xml_file *file, const struct xml_element *parent,
                          const char *name, size_t count, struct xml_array *array);
/* NULL if there is none. Without a name, the first. */
const struct xml_element *xml_find_array(const struct xml_element *parent, const char *name);
double xml_array_item(const struct xml_array *array, size_t index);

/* The finite coordinates in a Piece's Points. The caller frees them, even after a failure. */
bool xml_read_points(const struct xml_file *file, const struct xml_element *piece, size_t count,
                     double (**points)[3]);
/* A Piece's PointData and CellData. */
bool xml_read_attributes(const struct xml_file *file, const struct xml_element *piece,
                         size_t point_count, size_t cell_count, struct vtk_attributes *attributes);
#endif
