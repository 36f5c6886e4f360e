#include "radiosity/elements/crowd_light.h"

#include "geometry/base/wide.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/elements/change.h"

typedef float point_lanes[PATCH_POINT_COUNT];

/* The points' mean, by their nearness and by how alike their normals are. The kernel never ends, so
 * some point always counts. `reach` is in spacings. */
WIDE static struct irradiance pool(const struct crowd_points *points,
                                   const struct point_lights *lights, const struct surface *surface,
                                   float reach, bool wants_tilt) {
    vec3 position = surface->position, normal = surface->shading_normal;
    float scale = 1 / (reach * points->spacing);
    point_lanes weights, terms[3];
#pragma omp simd
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        float x = (position.x - points->position[0][point]) * scale,
              y = (position.y - points->position[1][point]) * scale,
              z = (position.z - points->position[2][point]) * scale;
        float across = normal.x - points->normal[0][point],
              up = normal.y - points->normal[1][point], out = normal.z - points->normal[2][point];
        float near = 1 / (1 + float_min(x * x + y * y + z * z, 1e4f) +
                          CROWD_TURN_COST * (across * across + up * up + out * out));
        float weight = lights->weight[point] * (near * near) * (near * near),
              factor =
                  weight * float_max(1 + lights->tilt[0][point] * across +
                                         lights->tilt[1][point] * up + lights->tilt[2][point] * out,
                                     0);
        weights[point] = weight;
        terms[0][point] = factor * lights->value[0][point];
        terms[1][point] = factor * lights->value[1][point];
        terms[2][point] = factor * lights->value[2][point];
    }
    vec3 sum = vec3_make(packet_sum(terms[0]), packet_sum(terms[1]), packet_sum(terms[2]));
    struct irradiance light = {.value = vec3_scale(sum, 1 / (packet_sum(weights) + 1e-36f)),
                               .slant = lights->slant};
    for (int axis = 0; wants_tilt && axis < 3; axis++) {
        for (int point = 0; point < PATCH_POINT_COUNT; point++)
            weights[point] =
                (terms[0][point] + terms[1][point] + terms[2][point]) * lights->tilt[axis][point];
        light.tilt.axis[axis] = packet_sum(weights) / (3 * vec3_mean(sum) + 1e-36f);
    }
    light.tilt = vec3_add_scaled(light.tilt, normal, -vec3_dot(light.tilt, normal));
    return light;
}

/* About one ray to a lamp for each of the pixel's own. */
static struct irradiance trace_direct(struct lighting_reader *reader,
                                      const struct receiver *receiver) {
    const struct lighting *lighting = reader->lighting;
    const struct surface *surface = receiver->surface;
    vec3 origins[PACKET_SIZE];
    for (uint32_t index = 0; index < receiver->point_count; index++)
        origins[index] = vec3_add_scaled(receiver->points[index], surface->normal, surface->offset);
    struct direct_query query = {
        .position = surface_ray_origin(surface, surface->normal),
        .normal = surface->shading_normal,
        .terminator = terminator_of(lighting->scene, surface),
        .origins = origins,
        .origin_count = receiver->point_count,
        .seed = receiver->seed,
        .is_timed = !lighting->scene->instances[surface->instance_index].is_moving,
        .settings = {.probe_ray_count = receiver->point_count,
                     .most_lamp_count = lighting->settings.patch_shadows.most_lamp_count}};
    return direct_light(lighting->scene, &lighting->sources.lamps, &query,
                        &reader->statistics.ray_count[STAGE_SHADOWS]);
}

static bool has_lamps(const struct lighting *lighting) {
    return lighting->sources.lamps.node_count && lighting->settings.light != LIGHT_BOUNCED;
}

static struct irradiance irradiance_of(color4 radiance, color_share direct_share) {
    return (struct irradiance){.value = irradiance_from_radiance(color4_to_vec3(radiance)),
                               .direct_share = direct_share};
}

struct coarse_light {
    struct irradiance direct, gathered;
    float traced_share;
};

/* `share` is that of its points, against its mean. */
static struct coarse_light read_patch(struct lighting_reader *reader, const struct surface *surface,
                                      uint32_t patch, float share) {
    const struct lighting *lighting = reader->lighting;
    const struct patch_terms *terms = &lighting->sources.terms[patch];
    struct coarse_light light = {
        .direct = irradiance_of(has_lamps(lighting) ? terms->lamp_radiance : (color4){0}, 0),
        .gathered = irradiance_of(lighting->solution.gathered[patch], terms->direct_share)};
    const struct crowd_points *points = share > 0 ? crowd_points_of(reader, patch) : NULL;
    if (!points)
        return light;
    bool wants_tilt = surface_wants_beam(surface);
    struct irradiance gathered =
        pool(points, &points->gathered, surface, CROWD_GATHERED_REACH, wants_tilt);
    gathered.direct_share = points->direct_share;
    irradiance_blend(&light.gathered, &gathered, share);
    light.traced_share = share * points->traced_share;
    if (has_lamps(lighting) && !lighting->patches->patches[patch].is_scattered) {
        struct irradiance direct =
            pool(points, &points->direct, surface, CROWD_DIRECT_REACH, wants_tilt);
        irradiance_blend(&light.direct, &direct, share);
    }
    return light;
}

static struct supply supply_of(const struct irradiance *light) {
    float level = vec3_mean(light->value);
    return (struct supply){light->value, vec3_scale(light->tilt, level),
                           .slant = light->slant * level};
}

static struct shading shade_coarsely(struct lighting_reader *reader,
                                     const struct receiver *receiver, uint32_t patch,
                                     float pixels) {
    const struct lighting *lighting = reader->lighting;
    const struct surface *surface = receiver->surface;
    /* The means of patches hold the sky and broad emitters, and of lamps only what is reflected. */
    float share = lighting->settings.light == LIGHT_ALL ? float_ramp(pixels, CROWD_POINTS_RAMP) : 1;
    struct coarse_light light = read_patch(reader, surface, patch, share);
    float traced = lighting->patches->patches[patch].is_scattered ? 1 : light.traced_share;
    traced *= float_ramp(receiver->importance * PACKET_SIZE, CROWD_FAINT_RAMP);
    if (traced > 0 && has_lamps(lighting)) {
        struct irradiance direct = trace_direct(reader, receiver);
        irradiance_blend(&light.direct, &direct, traced);
    }
    vec3 caustic = irradiance_of(lighting->sources.terms[patch].landed_radiance, 0).value,
         unbounced = vec3_add(light.direct.value, irradiance_direct_part(&light.gathered)),
         sum = vec3_add(vec3_add(light.direct.value, light.gathered.value), caustic);
    struct shading shading = {
        .light = sum,
        .direct_share = lighting->settings.tells_direct ? color_share_of(unbounced, sum) : 0};
    if (!surface_wants_beam(surface))
        return shading;
    struct supply lamps = supply_of(&light.direct), gathered = supply_of(&light.gathered);
    gathered.irradiance = vec3_add(gathered.irradiance, caustic);
    shading.incoming = incoming_from_supplies(&lamps, &gathered, surface->shading_normal);
    return shading;
}

static struct shading blend_shadings(const struct shading *first, const struct shading *second,
                                     float share) {
    vec3 light = vec3_blend(first->light, second->light, share),
         direct = vec3_blend(color_share_apply(first->direct_share, first->light),
                             color_share_apply(second->direct_share, second->light), share);
    return (struct shading){.light = light,
                            .incoming = incoming_blend(&first->incoming, &second->incoming, share),
                            .direct_share = color_share_of(direct, light)};
}

/* A scrap hands over to elements along with the patches beside it, or it would show as a blot. */
static float usual_width(const struct patch_set *patches, const struct patch *patch) {
    const float side_count = 6; /* an instance that is smaller than a patch has one on each */
    const struct sizing *sizing = &patches->sizing;
    float side_area = (float)sizing->instance_areas[patch->instance_index] / side_count;
    return float_max(sqrtf(patch->area),
                     float_min(sizing->crowd[patch->instance_index].patch_size, sqrtf(side_area)));
}

struct shading crowd_irradiance(struct lighting_reader *reader, const struct receiver *receiver) {
    const struct lighting *lighting = reader->lighting;
    const struct patch_set *patches = lighting->patches;
    if (!patches->sizing.crowd[receiver->surface->instance_index].has_crowded_patches)
        return change_irradiance(reader, receiver);
    uint32_t index = patch_set_find_surface(patches, lighting->scene, receiver->surface);
    const struct patch *patch = &patches->patches[index];
    float pixels = sqrtf(patch->area) / receiver->footprint,
          cells = usual_width(patches, patch) / receiver->footprint /
                  lighting->settings.gathered_detail.finest_pixels;
    float share = patch->is_scattered ? float_ramp(cells, THICKET_CELLS_RAMP)
                  : patch->is_crowded ? float_ramp(cells, CROWD_CELLS_RAMP)
                                      : 0;
    if (share <= 0)
        return change_irradiance(reader, receiver);
    struct shading coarse = shade_coarsely(reader, receiver, index, pixels);
    if (share >= 1)
        return coarse;
    struct shading fine = change_irradiance(reader, receiver);
    return blend_shadings(&fine, &coarse, share);
}
