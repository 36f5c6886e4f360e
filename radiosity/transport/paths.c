#include "radiosity/transport/paths.h"

enum lamp_path lamp_path_extend(const struct scene *scene, enum lamp_path path,
                                const struct surface *surface, enum lobe lobe) {
    if (lobe == LOBE_THROUGH)
        return path;
    return path == PATH_STRAIGHT && lobe == LOBE_REFLECTION && rays_mirror_at(scene, surface)
               ? PATH_MIRRORED
               : PATH_SEES_LAMPS;
}

static enum lobe pick_folded(const struct surface *surface, vec3 direction, unsigned set,
                             struct square_point point, float choice, struct lobe_sample *sample) {
    struct bsdf folded = bsdf_fold(surface->bsdf, surface->vertex_color);
    struct lobes lobes;
    surface_lobes(surface, &folded, direction, &lobes);
    return lobes_pick(&lobes, set, point, choice, sample);
}

enum lobe path_pick_specular(const struct surface *surface, vec3 direction,
                             struct square_point point, float choice, struct lobe_sample *sample) {
    return pick_folded(surface, direction, SPECULAR_LOBES, point, choice, sample);
}

enum lobe path_pick_turned(const struct surface *surface, vec3 direction, struct square_point point,
                           float choice, struct lobe_sample *sample) {
    return pick_folded(surface, direction, SPECULAR_LOBES & ~(1u << LOBE_THROUGH), point, choice,
                       sample);
}

enum lobe path_pick_thrown(const struct surface *surface, vec3 direction, struct square_point point,
                           float choice, struct lobe_sample *sample) {
    struct lobes lobes;
    surface_lobes(surface, surface->bsdf, direction, &lobes);
    enum lobe lobe =
        lobes_pick(&lobes, 1u << LOBE_REFLECTION | 1u << LOBE_REFRACTION | 1u << LOBE_CLEARCOAT,
                   point, choice, sample);
    if (lobe == LOBE_REFLECTION)
        sample->weight = vec3_scale(sample->weight, surface->bsdf->thrown);
    return lobe;
}
