/* Procedural textures. Each gives its mean over a footprint, so none of them aliases. */
#ifndef GEOMETRY_TEXTURE_PATTERN_H
#define GEOMETRY_TEXTURE_PATTERN_H
#include "geometry/texture/layer.h"

/* A parallelogram in the space of a solid pattern, where a tile is 1 wide. */
struct solid_footprint {
    vec3 center, sides[2];
};

/* Each of these two gives the share of the second colour, from 0 to 1. */
float pattern_solid(enum layer_pattern pattern, const struct solid_footprint *footprint);
/* From the bottom of a tile to its top, and back in the next. */
float pattern_gradient(const struct footprint *footprint);
/* How much the letters cover. They stand in a box in the middle of each tile. */
float pattern_text(const struct texture *letters, const float box[2],
                   const struct footprint *footprint);
#endif
