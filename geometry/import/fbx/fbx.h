/* Autodesk's FBX, from version 7. */
#ifndef GEOMETRY_IMPORT_FBX_FBX_H
#define GEOMETRY_IMPORT_FBX_FBX_H
#include "geometry/import/assimp/dialect.h"

extern const struct dialect fbx_dialect;
#endif
