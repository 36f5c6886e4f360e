/* Khronos' Collada, 1.4 and 1.5. */
#ifndef GEOMETRY_IMPORT_COLLADA_COLLADA_H
#define GEOMETRY_IMPORT_COLLADA_COLLADA_H
#include "geometry/import/assimp/dialect.h"

extern const struct dialect collada_dialect;
#endif
