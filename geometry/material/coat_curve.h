/* How much more light a coat keeps from its paint at one angle than on average, as a share of what
 * it lets out on average. It is negative head on, and its mean under even light is 0. */
#ifndef GEOMETRY_MATERIAL_COAT_CURVE_H
#define GEOMETRY_MATERIAL_COAT_CURVE_H

#include "geometry/material/bsdf.h"

/* The weights of the two shapes below. */
struct coat_curve {
    float broad, steep;
};

/* Powers n of 1 - cosine, less their means, which are 2 / ((n + 1) (n + 2)). */
static inline struct coat_curve coat_curve_shapes(float cosine) {
    float cube = (1 - cosine) * (1 - cosine) * (1 - cosine);
    return (struct coat_curve){cube - 1.0f / 10, cube * cube - 1.0f / 28};
}

static inline float coat_curve_at(struct coat_curve curve, float cosine) {
    struct coat_curve shapes = coat_curve_shapes(cosine);
    return float_min(curve.broad * shapes.broad + curve.steep * shapes.steep, 1);
}

/* For its coat and its clear coat together. */
struct coat_curve bsdf_coat_curve(const struct bsdf *bsdf);

#endif
