#include "render/integrators/two_pass/gloss/rays.h"

#include "render/integrators/two_pass/gloss/tolerances.h"

enum { CURVE_LEVELS = 4 };

void gloss_rays_begin(struct gloss_rays *rays, struct lighting_reader *reader,
                      const struct gloss_settings *settings) {
    packet_clear(&rays->packet);
    memset(rays->times, 0, sizeof rays->times);
    rays->count = 0;
    rays->reader = reader;
    rays->settings = settings;
    highlights_begin(&rays->highlights, reader, settings);
}

static void add_path(const struct gloss_path *path) {
    struct gloss_sums *sums = path->sums;
    vec3 radiance =
        vec3_add(path->radiance, vec3_add(path->highlight.pooled, path->highlight.sharp));
    float level = vec3_mean(radiance),
          beyond = path->straight_length / (path->straight_length + path->eye_length + 1e-30f);
    sums->light = vec3_add_scaled(sums->light, radiance, path->weight);
    sums->weight += path->weight;
    sums->square += path->weight * level * level;
    sums->sharpness += path->weight * (1 + NEAREST_HIT_SHARE) / (beyond + NEAREST_HIT_SHARE);
}

void gloss_rays_flush(struct gloss_rays *rays) {
    if (!rays->count)
        return;
    gloss_paths_follow(rays);
    for (int lane = 0; lane < rays->count; lane++)
        add_path(&rays->paths[lane]);
    rays->count = 0;
}

static const struct glossy_point *pick_point(const struct gloss_pixel *pixel, float choice) {
    const struct glossy_point *point = pixel->points, *last = point + pixel->point_count - 1;
    for (float rest = point < last ? choice * gloss_total_share(pixel) : 0;
         point < last && rest >= point->share; point++)
        rest -= point->share;
    return point;
}

static void queue_ray(struct gloss_rays *rays, const struct glossy_point *point,
                      struct square_point facet, struct square_point place,
                      struct gloss_path *path) {
    const struct sight *sight = &point->sight;
    vec3 view, origin = glossy_point_origin(point, place, &view);
    struct lobe_sample sample =
        (point->refracts ? microfacet_refract : microfacet_reflect)(&point->boundary, view, facet);
    path->weight = vec3_mean(sample.weight) / point->albedo;
    if (!(path->weight > 0))
        return;
    vec3 direction = keep_on_side(sample.direction, glossy_point_side(point));
    const struct lamps *lamps = &rays->reader->lighting->sources.lamps;
    path->vertex = (struct lamp_vertex){
        .exists = lamps->node_count && glossy_point_samples_lamps(point),
        .direction = direction,
        .density = lamps->leaf_count || rays->reader->lighting->sources.virtual_lights.leaf_count
                       ? glossy_point_evaluate(point, view, direction).density
                       : 0,
        .spread = glossy_point_spread(point)};
    path->absorption = surface_medium_after(&point->surface, sight->absorption, direction);
    path->spread = glossy_point_spread(point);
    path->stray =
        vec3_distance(direction, microfacet_middle(&point->boundary, view, point->refracts)) / 2;
    path->chance = 1;
    path->pixel_angle = sight->width / (sight->path_length + sight->width + 1e-30f);
    path->width = sight->width + 1e-30f;
    path->eye_length = sight->path_length;
    path->is_rough = !point->is_smooth;
    const float *times = sight->is_timed ? rays->times : NULL;
    if (rays->packet.times != times)
        gloss_rays_flush(rays);
    rays->packet.times = times;
    int lane = rays->count++;
    packet_set_ray(&rays->packet, lane, origin, direction, RAY_FOREVER);
    rays->times[lane] = bits_to_unit(path->seed * 0x2545f491u);
    rays->paths[lane] = *path;
    if (rays->count == PACKET_SIZE)
        gloss_rays_flush(rays);
}

/* The pixel's place along a curve that fills one square after another, and takes the quarters of
 * each in an order of its own (Ahmed and Wonka 2020). */
static uint32_t curve_index(uint32_t x, uint32_t y) {
    uint32_t index = 0;
    for (int level = 0; level < CURVE_LEVELS; level++) {
        uint32_t order = hash_combine((x >> level >> 1) + ((uint32_t)level << 24), y >> level >> 1),
                 quarter = (x >> level & 1) | (y >> level & 1) << 1, turn = (order >> 2) % 3;
        quarter ^= order & 3;
        index |= (quarter ? (quarter + turn) % 3 + 1 : 0) << 2 * level;
    }
    return index;
}

static float wrap(float number) {
    return number < 1 ? number : number - 1;
}

/* Any square of pixels starts from an even set of Sobol's points, so that the filter's sum is
 * stratified. Each then steps by the plastic number, so that its own rays are too. */
void gloss_rays_add(struct gloss_rays *rays, const struct gloss_pixel *pixel, uint32_t x,
                    uint32_t y, uint32_t count, struct tolerance tolerance,
                    struct gloss_sums *sums) {
    struct square_point start =
        sample_sobol(curve_index(x, y), hash_combine(x >> CURVE_LEVELS, y >> CURVE_LEVELS));
    uint32_t seed = hash_combine(x, y);
    for (; sums->ray_count < count; sums->ray_count++) {
        uint32_t index = sums->ray_count;
        struct square_point step = plastic_point(index, 0),
                            facet = {wrap(start.u + step.u), wrap(start.v + step.v)};
        struct gloss_path path = {
            .sums = sums,
            .throughput = vec3_all(1),
            .tolerance = {HIT_NOISE_RATIO * tolerance.noise, tolerance.dim_radiance},
            .importance = vec3_mean(pixel->albedo),
            .seed = hash_combine(seed, index)};
        queue_ray(rays, pick_point(pixel, bits_to_unit(seed + index * 0x9e3779b9u)), facet,
                  sample_sobol(index, seed), &path);
    }
}
