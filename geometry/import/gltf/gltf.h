/* glTF 2, as JSON or as GLB. */
#ifndef GEOMETRY_IMPORT_GLTF_GLTF_H
#define GEOMETRY_IMPORT_GLTF_GLTF_H
#include "geometry/import/common/asset.h"
#include "geometry/import/common/reader.h"

/* Fills an empty asset. A file of glTF 1, which is another format, leaves it empty and only sets
 * `is_version_1`. */
bool gltf_read(struct reader *reader, struct asset *asset, bool *is_version_1);
#endif
