/* The irradiance at any point, for measurements. */
#include "radiosity/base/tolerances.h"
#include "radiosity/elements/density.h"
#include "radiosity/elements/gather.h"
#include "radiosity/elements/near_bounce.h"
#include "radiosity/lighting.h"

bool lighting_prepare_probes(struct lighting *lighting, struct error *err) {
    return caustics_trace_legs(&lighting->sources.caustics, &lighting->sources.lamps,
                               &lighting->sources.virtual_lights) ||
           error_out_of_memory(err);
}

/* A probe often lies on a surface, which it must not hit. */
static float probe_offset(const struct scene *scene, vec3 position) {
    float size = vec3_largest(vec3_abs(position));
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (scene->instances[index].is_visible)
            size = float_max(size, scene->instances[index].radius / 8);
    return 0x1p-17f * size;
}

vec3 lighting_probe(struct lighting_reader *reader, vec3 position, vec3 normal) {
    const struct lighting *lighting = reader->lighting;
    vec3 origin = vec3_add_scaled(position, normal, probe_offset(lighting->scene, position));
    struct hemicube hemicube = {.scene = lighting->scene,
                                .patches = lighting->patches,
                                .frame = affine_about(origin, normal),
                                .sees_points = true,
                                .ray_count = &reader->statistics.ray_count[STAGE_ELEMENTS]};
    opening_view_find(&hemicube.openings, &lighting->patches->openings, &hemicube.frame,
                      LARGEST_GATHERED_OPENING);
    vec3 gathered = gather_light(&hemicube,
                                 &(struct gather_query){
                                     .sent = lighting->solution.sent,
                                     .glazes = sources_glazes(&lighting->sources),
                                     .near_reach = near_bounce_reach(lighting->patches, origin),
                                     .settings = lighting->settings.probe_gather})
                        .value;
    struct direct_query query = {.position = origin,
                                 .normal = normal,
                                 .origins = &origin,
                                 .origin_count = 1,
                                 .settings = lighting->settings.probe_shadows};
    uint64_t *ray_count = &reader->statistics.ray_count[STAGE_SHADOWS];
    vec3 direct = direct_light(lighting->scene, &lighting->sources.lamps, &query, ray_count).value;
    vec3 sum = vec3_add(
        vec3_add(gathered, direct),
        direct_light(lighting->scene, &lighting->sources.virtual_lights, &query, ray_count).value);
    return vec3_add(sum,
                    density_at_probe(&lighting->sources.caustics, origin, normal, vec3_mean(sum)));
}
