#include "render/integrators/compositing/parts.h"

struct bsdf parts_stand_in(const struct bsdf *bsdf) {
    float cover = 1 - vec3_largest(bsdf->filter);
    return (struct bsdf){.plain = bsdf->plain,
                         .visibility = bsdf->visibility,
                         .is_matte = bsdf->through <= 0,
                         .diffuse = vec3_all(bsdf->visibility & VISIBLE_AS_CATCHER ? cover : 0),
                         .opacity = cover,
                         .ior = USUAL_IOR,
                         .filter = bsdf->filter,
                         .through = bsdf->through};
}

void parts_add_hole(struct light_parts *parts, const struct bsdf *stand_in, vec3 weight) {
    parts->clear += vec3_mean(weight) * stand_in->opacity;
    parts->catcher += vec3_mean(weight) * stand_in->diffuse.x;
}
