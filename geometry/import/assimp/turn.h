/* Rotations, as FBX and Collada give them. */
#ifndef GEOMETRY_IMPORT_ASSIMP_TURN_H
#define GEOMETRY_IMPORT_ASSIMP_TURN_H
#include "geometry/base/transform.h"

/* About an axis of any length. None if that is zero. */
struct transform turn_about(const double axis[3], double degrees);
#endif
