/* Between a matrix and the parts of it that channels drive. */
#ifndef GEOMETRY_IMPORT_ASSIMP_PLACEMENT_H
#define GEOMETRY_IMPORT_ASSIMP_PLACEMENT_H
#include "geometry/import/common/asset.h"

/* About an axis of any length. None if that is zero. */
struct transform placement_turn(const double axis[3], double degrees);
/* Any shear is lost. A mirroring goes into the scale of X. */
struct asset_placement placement_from_transform(const struct transform *transform);
#endif
