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
    sums->glint_square += path->weight * powf(level - vec3_mean(path->radiance), 2);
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

/* `view` is the direction in which the eye's ray arrives. */
static void launch(struct gloss_rays *rays, const struct glossy_point *point, vec3 origin,
                   vec3 view, vec3 direction, struct gloss_path *path) {
    const struct sight *sight = &point->sight;
    const struct lamps *lamps = &rays->reader->lighting->sources.lamps;
    path->vertex = (struct lamp_vertex){
        .exists = lamps->node_count && glossy_point_samples_lamps(point),
        .direction = direction,
        .density = lamps->leaf_count || rays->reader->lighting->sources.virtual_lights.leaf_count
                       ? glossy_point_evaluate(point, view, direction).density
                       : 0,
        .spread = glossy_point_spread(point),
        .waterline =
            waterline_above(&rays->reader->lighting->scene->waterlines, point->surface.position)};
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

/* Those that are small, which the lobe's own rays would find only now and then. */
static void find_openings(const struct gloss_rays *rays, const struct glossy_point *point,
                          struct opening_view *view) {
    const struct openings *openings = &rays->reader->lighting->patches->openings;
    view->count = 0;
    if (openings->count && !glossy_point_bends(point))
        opening_view_find(view, openings,
                          &(struct affine){.column[2] = glossy_point_side(point),
                                           .translation = point->surface.position},
                          LARGEST_GLOSS_OPENING);
}

/* Where the lobe is this dense, its rays take an opening back by the power heuristic. */
static void share_openings(struct opening_view *view, float density) {
    for (uint32_t place = 0; place < view->count; place++) {
        float caught = density * PI_F * view->items[place].size / EVEN_OPENING_CATCH;
        view->items[place].share /= 1 + caught * caught;
    }
}

static void queue_ray(struct gloss_rays *rays, const struct glossy_point *point,
                      struct square_point facet, struct square_point place,
                      struct gloss_path *path) {
    vec3 view, origin = glossy_point_origin(point, place, &view);
    struct lobe_sample sample =
        (point->refracts ? microfacet_refract : microfacet_reflect)(&point->boundary, view, facet);
    path->weight = vec3_mean(sample.weight) / point->albedo;
    if (!(path->weight > 0))
        return;
    vec3 direction = keep_on_side(sample.direction, glossy_point_side(point));
    struct opening_view openings; /* filled only as far as it is used */
    find_openings(rays, point, &openings);
    if (opening_view_left(&openings, openings.count, direction) < 1)
        share_openings(&openings,
                       glossy_point_evaluate(point, point->sight.direction, direction).density);
    path->throughput = vec3_all(opening_view_left(&openings, openings.count, direction));
    launch(rays, point, origin, view, direction, path);
}

static struct gloss_path begin_path(const struct gloss_pixel *pixel, struct tolerance tolerance,
                                    uint32_t seed, struct gloss_sums *sums) {
    return (struct gloss_path){
        .sums = sums,
        .throughput = vec3_all(1),
        .tolerance = {HIT_NOISE_RATIO * tolerance.noise, tolerance.dim_radiance},
        .importance = vec3_mean(pixel->albedo),
        .seed = seed};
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
        struct gloss_path path = begin_path(pixel, tolerance, hash_combine(seed, index), sums);
        queue_ray(rays, pick_point(pixel, bits_to_unit(seed + index * 0x9e3779b9u)), facet,
                  sample_sobol(index, seed), &path);
    }
}

/* The share of the lobe that an opening has, as one point of it tells. */
static float aim_through(const struct opening_view *view, uint32_t place,
                         const struct glossy_point *point, struct square_point spot,
                         vec3 *direction) {
    struct lamp_sample sample =
        lamp_sample(view->items[place].face, NULL, point->surface.position, spot);
    *direction = sample.direction;
    if (vec3_dot(sample.direction, glossy_point_side(point)) <= 0)
        return 0;
    struct lobe_value lobe = glossy_point_evaluate(point, point->sight.direction, sample.direction);
    struct opening_view shared = *view;
    share_openings(&shared, lobe.density);
    return shared.items[place].share * opening_view_left(&shared, place, sample.direction) *
           sample.weight * vec3_mean(lobe.value) / point->albedo;
}

/* Each try is kept by how much it may show. */
void gloss_rays_add_openings(struct gloss_rays *rays, const struct gloss_pixel *pixel, uint32_t x,
                             uint32_t y, struct tolerance tolerance, struct gloss_sums *sums) {
    uint32_t seed = ~hash_combine(x, y);
    const struct glossy_point *point = pick_point(pixel, bits_to_unit(seed));
    struct opening_view view;
    find_openings(rays, point, &view);

    for (uint32_t index = 0; index < OPENING_TRY_COUNT * view.count; index++) {
        struct gloss_path path = begin_path(pixel, tolerance, hash_combine(seed, index), sums);
        uint32_t place = index / OPENING_TRY_COUNT;
        vec3 direction;
        float weight =
                  aim_through(&view, place, point,
                              sample_lattice(index % OPENING_TRY_COUNT, OPENING_TRY_COUNT, seed),
                              &direction) /
                  OPENING_TRY_COUNT,
              chance = float_min(
                  OPENING_RAYS_PER_NOISE * weight *
                      (rays->reader->lighting->opening_radiances[view.items[place].index] +
                       tolerance.dim_radiance) /
                      tolerance.noise,
                  1);
        if (!(bits_to_unit(seed + index * 0x9e3779b9u) < chance))
            continue;
        path.weight = weight / chance;
        sums->ray_count++;
        launch(rays, point, surface_ray_origin(&point->surface, direction), point->sight.direction,
               direction, &path);
    }
}
