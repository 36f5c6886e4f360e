/* The balance of energy among a BSDF's lobes. Private to this folder. A cosine may be MEAN_COSINE.
 */
#ifndef GEOMETRY_MATERIAL_LAYERS_H
#define GEOMETRY_MATERIAL_LAYERS_H

#include "geometry/material/lobes.h"

/* Fills in the sheen and the clear coat, but for their normals. Returns the share that they leave.
 */
float layers_add_top(struct lobes *lobes, const struct bsdf *bsdf, float cosine,
                     float clearcoat_cosine);
/* Fills in the other lobes, which get that share. */
void layers_add_base(struct lobes *lobes, const struct bsdf *bsdf,
                     const struct incidence *incidence, float cosine, float share);

#endif
