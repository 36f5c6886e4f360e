#include "radiosity/solve/own_terms.h"

static const struct bsdf *bsdf_at_point(const struct scene *scene, const struct patch *patch,
                                        uint32_t point, struct bsdf *textured) {
    struct surface surface = patch_surface(patch, scene, point);
    vec3 weights =
        piece_point_weights(scene->instances[patch->instance_index].mesh, &patch->points[point]);
    surface.u = weights.y;
    surface.v = weights.z;
    surface_texture(scene, &surface, surface.normal, sqrtf(patch->area / PATCH_POINT_COUNT),
                    textured);
    return surface.bsdf;
}

struct patch_terms own_terms(const struct scene *scene, const struct patch *patch) {
    const struct bsdf *bsdf = patch_bsdf(patch, scene);
    uint32_t count = bsdf->variations ? PATCH_POINT_COUNT : 1;
    struct patch_terms terms = {0};
    for (uint32_t point = 0; point < count; point++) {
        struct bsdf textured;
        const struct bsdf *spot =
            bsdf->variations ? bsdf_at_point(scene, patch, point, &textured) : bsdf;
        terms.reflectance +=
            color4_from(bsdf_fold(spot, patch->vertex_color).diffuse) / (float)count;
        if (bsdf->translucent <= 0 && !(bsdf->visibility & HIDDEN_FROM_SHADOW))
            terms.thrown_share += color4_from(bsdf_thrown_albedo(spot)) / (float)count;
        if (!bsdf->only_shows)
            terms.emission += color4_from(bsdf_emission(spot, patch->is_back)) / (float)count;
    }
    for (int channel = 0; channel < 3; channel++)
        terms.thrown_share[channel] =
            float_min(terms.thrown_share[channel] / (terms.reflectance[channel] + 1e-30f), 1);
    return terms;
}

void own_terms_weigh(const struct scene *scene, const struct patch *patch,
                     const color4 lamp_radiances[PATCH_POINT_COUNT], struct patch_terms *terms) {
    if (!(patch_bsdf(patch, scene)->variations & VARIES_COLOR) ||
        !(terms->lamp_radiance[0] + terms->lamp_radiance[1] + terms->lamp_radiance[2] > 0))
        return;
    color4 reflected = {0};
    float total = 0;
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        struct bsdf textured;
        float light = vec3_mean(color4_to_vec3(lamp_radiances[point] + terms->rough_gathered));
        reflected += light * color4_from(bsdf_fold(bsdf_at_point(scene, patch, point, &textured),
                                                   patch->vertex_color)
                                             .diffuse);
        total += light;
    }
    if (isnormal(total))
        terms->reflectance = reflected / total;
}
