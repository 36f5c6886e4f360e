#include "radiosity/solve/spots.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/solve/spot_rays.h"

struct choice {
    const struct spot_query *query;
    struct spot_target target;
    bool has_normals;
    float least_rays;
    struct lamp_source sources[SPOTS_MOST_SOURCES];
    float ray_counts[SPOTS_MOST_SOURCES];
    uint32_t count;
};

static const struct patch *patch_of(const struct spot_query *query) {
    return &query->patches->patches[query->patch_index];
}

/* Its rim lies about half a gap beyond its outer points. */
static void bound_patch(const struct spot_query *query, struct spot_target *target) {
    const struct patch *patch = patch_of(query);
    const struct instance *instance = &query->scene->instances[patch->instance_index];
    vec3 points[PATCH_POINT_COUNT], lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY);
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        points[point] = affine_point(&instance->to_scene, patch->points[point].position);
        lower = vec3_min(lower, points[point]);
        upper = vec3_max(upper, points[point]);
    }
    target->center = vec3_blend(lower, upper, 0.5f);
    target->radius = 0;
    for (int point = 0; point < PATCH_POINT_COUNT; point++)
        target->radius = float_max(target->radius, vec3_distance(points[point], target->center));
    target->radius = SPOT_BOUND_STRETCH * target->radius +
                     SPOT_BOUND_GAPS * sqrtf(patch->area / PATCH_POINT_COUNT);
}

static float greatest_cosine(struct choice *choice, vec3 toward) {
    const struct patch *patch = patch_of(choice->query);
    bool has_two_sides = patch_bsdf(patch, choice->query->scene)->translucent > 0;
    float most = -1;
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        if (!choice->has_normals)
            choice->target.normals[point] =
                patch_surface(patch, choice->query->scene, point).normal;
        float cosine = vec3_dot(choice->target.normals[point], toward);
        most = float_max(most, has_two_sides ? fabsf(cosine) : cosine);
    }
    choice->has_normals = true;
    return most;
}

/* A source as the patch sees it. */
struct prospect {
    vec3 toward;
    float irradiance, flux; /* the most that it can give, before the cosine */
    float lamp_sine, patch_sine;
};

static struct prospect prospect_of(const struct choice *choice, struct lamp_source source) {
    const struct lamp *lamp = source.lamp;
    const struct mirror *mirror = source.mirror;
    float area = patch_of(choice->query)->area, radius = choice->target.radius;
    if (lamp->shape == LAMP_SUN)
        return (struct prospect){mirror ? mirror_direction(mirror, lamp->center) : lamp->center,
                                 lamp->power, lamp->power * area, .lamp_sine = lamp->radius};
    vec3 center = choice->target.center,
         offset = vec3_subtract(mirror ? mirror_point(mirror, center) : center, lamp->center);
    if (lamp->beam && !beam_may_reach(lamp->beam, offset, radius + lamp->radius))
        return (struct prospect){0};
    float distance = vec3_length(offset) + 1e-12f, directed = vec3_length(lamp->axis),
          intensity = lamp->power * (directed + (1 - directed) / 4),
          nearest =
              float_max(distance - radius, float_max(lamp->radius, SPOT_NEAREST_RADII * radius)),
          solid_angle = 4 * PI_F;
    if (lamp->beam) {
        intensity *= beam_fading(lamp->beam, distance);
        solid_angle = 4 * PI_F * powf(sinf(lamp->beam->outer_radians / 2), 2);
    }
    return (struct prospect){
        vec3_scale(mirror ? mirror_direction(mirror, offset) : offset, -1 / distance),
        intensity / (nearest * nearest),
        intensity * float_min(area / (nearest * nearest), solid_angle), lamp->radius / distance,
        radius / distance};
}

/* Only those that need the most rays keep their places. */
static void keep_source(struct choice *choice, struct lamp_source source, float ray_count) {
    uint32_t place = choice->count;
    if (choice->count < SPOTS_MOST_SOURCES) {
        choice->count++;
    } else {
        place = 0;
        for (uint32_t index = 1; index < choice->count; index++)
            place = choice->ray_counts[index] < choice->ray_counts[place] ? index : place;
        if (choice->ray_counts[place] >= ray_count)
            return;
    }
    choice->sources[place] = source;
    choice->ray_counts[place] = ray_count;
}

/* A lamp that looks large casts soft light, in which no small spot can hide. */
static void consider(struct choice *choice, struct lamp_source source) {
    const struct spot_query *query = choice->query;
    const struct lamp *lamp = source.lamp;
    struct prospect prospect = prospect_of(choice, source);
    if (!(prospect.flux > choice->least_rays * query->ray_flux &&
          prospect.irradiance > SPOT_HIDDEN_RATIO * query->least_irradiance))
        return;
    bool is_soft =
        !lamp->beam && prospect.lamp_sine > float_max(SPOT_SOFT_SINE, prospect.patch_sine / 2);
    if (lamp->shape == LAMP_CLUSTER && (is_soft || lamp->mixes_beams)) {
        for (uint32_t half = 0; half < 2; half++)
            consider(choice, (struct lamp_source){&query->lamps->nodes[lamp->first_child + half],
                                                  source.mirror});
        return;
    }
    if (is_soft)
        return;
    float cosine = float_min(
        greatest_cosine(choice, prospect.toward) + prospect.lamp_sine + prospect.patch_sine, 1);
    if (cosine * prospect.flux > choice->least_rays * query->ray_flux &&
        cosine * prospect.irradiance > SPOT_HIDDEN_RATIO * query->least_irradiance &&
        (!source.mirror ||
         lamp_may_show_in_mirror(lamp, source.mirror,
                                 mirror_point(source.mirror, choice->target.center),
                                 choice->target.radius)))
        keep_source(choice, source, prospect.flux / query->ray_flux);
}

static void choose_sources(struct choice *choice) {
    const struct lamps *lamps = choice->query->lamps;
    for (uint32_t view = 0; view <= lamps->mirrors->count; view++)
        for (size_t root = 0; root < lamps_root_count(lamps); root++)
            consider(choice, (struct lamp_source){&lamps->nodes[root],
                                                  view ? &lamps->mirrors->items[view - 1] : NULL});
}

/* The first rays only have to find the light. If few of them do, more follow to measure it. */
static void measure_source(const struct choice *choice, uint32_t index,
                           struct spot_tally tallies[PATCH_POINT_COUNT], uint64_t *ray_count) {
    const struct spot_query *query = choice->query;
    float wanted = float_max(SPOT_RAYS_PER_HIT * choice->ray_counts[index], SPOT_LEAST_RAYS),
          most = float_clamp(SPOT_RAYS_IN_VIEW * patch_of(query)->area /
                                 (float)query->patches->area_in_view,
                             SPOT_LEAST_RAYS, SPOT_MOST_FIRST_RAYS);
    struct spot_batch batch = {query, &choice->target, choice->sources[index],
                               .count = (uint32_t)float_min(wanted, most)};
    spot_rays_cast(&batch, ray_count);
    float growth = float_min(SPOT_ENOUGH_HITS / (float)(batch.hit_count + 1), SPOT_MOST_GROWTH);
    uint32_t count = (uint32_t)float_min(wanted, growth * (float)batch.count);
    if (batch.hit_count && count > 2 * batch.count) {
        batch = (struct spot_batch){query, &choice->target, choice->sources[index], .count = count};
        spot_rays_cast(&batch, ray_count);
    }
    for (int point = 0; point < PATCH_POINT_COUNT; point++)
        spot_tally_add(&tallies[point], &batch.tallies[point]);
}

/* An even disc of area A has the variance A / (2 pi). */
static struct spot_place place_of(const struct spot_target *target, int point,
                                  const struct spot_tally *tally) {
    float flux = vec3_mean(tally->flux);
    if (!isnormal(flux))
        return (struct spot_place){0};
    vec3 mean = vec3_scale(tally->moment, 1 / flux), normal = target->normals[point];
    float variance = float_max(tally->square_moment / flux - vec3_dot(mean, mean), 0);
    return (struct spot_place){vec3_add_scaled(vec3_add(target->center, mean), normal,
                                               tally->height - vec3_dot(mean, normal)),
                               2 * PI_F * variance +
                                   SPOT_LEAST_AREA * target->radius * target->radius};
}

/* The mean of a convex surface lies under it, and its top may rise above every hit. */
static void lift_places(const struct choice *choice, struct spot_place places[PATCH_POINT_COUNT]) {
    const struct scene *scene = choice->query->scene;
    struct packet packet;
    packet_clear(&packet);
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        float rise = SPOT_MOST_BULGE * sqrtf(places[point].area);
        vec3 normal = choice->target.normals[point];
        if (rise > 0)
            packet_set_ray(&packet, point, vec3_add_scaled(places[point].center, normal, rise),
                           vec3_negate(normal), rise);
    }
    rays_intersect(scene, &packet);
    for (int point = 0; point < PATCH_POINT_COUNT; point++)
        if (packet.instance[point] == patch_of(choice->query)->instance_index &&
            packet_hits_back(&packet, point) == patch_of(choice->query)->is_back) {
            struct surface surface = rays_surface(scene, &packet, point);
            places[point].center =
                vec3_add_scaled(surface.position, surface.normal, 2 * surface.offset);
        }
}

bool spots_find(const struct spot_query *query, struct spots *spots, uint64_t *ray_count) {
    /* Patches change over one by one as a lamp brightens. */
    struct choice choice = {query,
                            .least_rays = SPOT_WORTHWHILE_RAYS *
                                          (1 + bits_to_unit(hash_combine(query->patch_index, 0)))};
    bound_patch(query, &choice.target);
    choose_sources(&choice);
    if (!choice.count)
        return false;
    struct spot_tally tallies[PATCH_POINT_COUNT] = {0};
    spots->source_count = choice.count;
    for (uint32_t index = 0; index < choice.count; index++) {
        spots->sources[index] = choice.sources[index];
        measure_source(&choice, index, tallies, ray_count);
    }
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        spots->fluxes[point] = tallies[point].flux;
        spots->places[point] = place_of(&choice.target, point, &tallies[point]);
    }
    lift_places(&choice, spots->places);
    return true;
}
