/* Runs Assimp in a child process, because a damaged file can make it crash, loop or take all the
 * memory there is. It also keeps its last error in a global, which threads could not share. */
#ifndef GEOMETRY_MESH_IMPORT_ISOLATION_H
#define GEOMETRY_MESH_IMPORT_ISOLATION_H
#include "geometry/mesh/import/records.h"

/* Gives the records of a child that ended in good order; the last may be an error. */
bool isolation_run(struct reader *reader, enum import_format format, struct span *records);
void isolation_release(struct span records);
#endif
