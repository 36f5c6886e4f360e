/* Form factors as bytes, so that a run may start from those of an earlier one whose lamps or
 * colours were different. Only for the same build, on one rank. */
#ifndef RADIOSITY_FACTOR_ARCHIVE_H
#define RADIOSITY_FACTOR_ARCHIVE_H
#include "geometry/base/digest.h"
#include "radiosity/archive.h"

static inline bool factor_archive_is_stale(const struct lighting *lighting) {
    return lighting->factors_version != lighting->scene->shape_version;
}

/* Adds all by which lamps, colours and placements bear on them. The caller answers for the meshes,
 * the maps, the rest of the materials and the settings. Call after lighting_follow_shapes. */
void factor_archive_describe(const struct lighting *lighting, struct digester *digester);
struct archive factor_archive_make(const struct lighting *lighting);
/* Before lighting_update, from a lighting with the same description. False if memory runs out. */
bool factor_archive_restore(struct lighting *lighting, const char *bytes);
#endif
