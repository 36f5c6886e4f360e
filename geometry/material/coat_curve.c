#include "geometry/material/coat_curve.h"

#include "geometry/material/albedo.h"
#include "geometry/material/layers.h"

/* The curve is exact here and head on. */
#define GRAZING_COSINE 0.15f

static float diffuse_albedo(const struct bsdf *bsdf, float cosine) {
    struct lobes lobes;
    layers_add_base(&lobes, bsdf, &(struct incidence){0}, cosine,
                    layers_add_top(&lobes, bsdf, cosine, cosine));
    return lobes.albedos[LOBE_DIFFUSE].x;
}

struct coat_curve bsdf_coat_curve(const struct bsdf *bsdf) {
    float paint = bsdf->opacity - bsdf->metal - bsdf->glass - vec3_largest(bsdf->mirror);
    if (paint <= 0 || (bsdf->coat <= 0 && bsdf->clearcoat <= 0))
        return (struct coat_curve){0};
    struct bsdf white = *bsdf;
    white.diffuse = vec3_all(1);
    white.vertex_color_share = white.sheen = vec3_all(0);
    white.translucent = 0;
    float mean = float_max(diffuse_albedo(&white, MEAN_COSINE), 1e-6f),
          head_on = paint * (1 - diffuse_albedo(&white, 1) / mean),
          grazing = paint * (1 - diffuse_albedo(&white, GRAZING_COSINE) / mean);
    struct coat_curve first = coat_curve_shapes(1), second = coat_curve_shapes(GRAZING_COSINE);
    float determinant = first.broad * second.steep - first.steep * second.broad;
    return (struct coat_curve){(head_on * second.steep - grazing * first.steep) / determinant,
                               (grazing * first.broad - head_on * second.broad) / determinant};
}
