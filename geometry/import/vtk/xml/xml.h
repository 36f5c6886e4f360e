/* XML VTK files: every kind of dataset, and the parallel and multiblock files that name others. */
#ifndef GEOMETRY_IMPORT_VTK_XML_XML_H
#define GEOMETRY_IMPORT_VTK_XML_XML_H
#include "geometry/import/common/reader.h"

bool vtk_xml_read(struct reader *reader);
/* For a reader with no file open: several files as the blocks of one. */
bool vtk_xml_read_blocks(struct reader *reader, const char *const *paths, size_t count);
#endif
