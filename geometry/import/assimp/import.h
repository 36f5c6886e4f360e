/* The formats that Assimp reads for us. All of a file's nodes become one mesh. */
#ifndef GEOMETRY_IMPORT_ASSIMP_IMPORT_H
#define GEOMETRY_IMPORT_ASSIMP_IMPORT_H
#include "geometry/import/common/reader.h"

bool import_gltf(struct reader *reader); /* GLB too */
bool import_fbx(struct reader *reader);
bool import_collada(struct reader *reader);
bool import_3ds(struct reader *reader);
#endif
