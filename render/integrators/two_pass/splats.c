#include "render/integrators/two_pass/splats.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/rays.h"
#include "geometry/scene/sweep.h"
#include "render/integrators/compositing/parts.h"
#include "render/integrators/two_pass/fine/tolerances.h"

/* Threads fill a batch of packets, which is then added in order. */
enum { BATCH_PACKETS = 1024, BOUNDING_STEPS = 4 };

struct splat {
    size_t pixel;
    vec3 radiance;
};

/* One lamp while it is drawn. */
struct sampler {
    const struct splats *splats;
    const struct splat_lamp *lamp;
    const struct instance *instance;
    const uint32_t *triangles;
    double *area_sums; /* up to and with each of its triangles */
    uint32_t triangle_count, point_count, seed;
};

static bool is_in_slice(const struct splats *splats, struct pixel_box box) {
    struct tile_range range = tiles_under(splats->film, box);
    for (uint32_t y = range.top; y < range.bottom; y++)
        for (uint32_t x = range.left; x < range.right; x++)
            if (slice_has_pixel(splats->slice, splats->film, x * TILE_SIZE, y * TILE_SIZE))
                return true;
    return false;
}

/* 0 if rays find it well enough, or if it is out of sight. */
static float points_wanted(const struct splats *splats, uint32_t instance_index,
                           const struct mesh_part *part, float radiance) {
    const struct scene *scene = splats->strands->scene;
    const struct instance *instance = &scene->instances[instance_index];
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY);
    strands_enclose(splats->strands, instance_index, part, 0.5f, &lower, &upper);
    float size = vec3_distance(lower, upper),
          distance = float_max(
              vec3_length(view_way_to(splats->lens->views, vec3_blend(lower, upper, 0.5f))),
              size / 2),
          pixel_width = pixel_cone_width(eye_middle_cone(splats->lens->views), distance),
          width = mesh_part_width(part, &instance->to_scene);
    for (int step = 0; instance->sweep && step <= BOUNDING_STEPS; step++)
        strands_enclose(splats->strands, instance_index, part, (float)step / BOUNDING_STEPS, &lower,
                        &upper);
    float streak = vec3_distance(lower, upper) - size + splats->lens->shift +
                   splats->lens->turn_radians * distance;
    if (!(width < pixel_width * (SPLAT_PIXELS + lens_blur_at(splats->lens, distance)) +
                      SPLAT_STREAK_SHARE * streak))
        return 0;
    struct pixel_box box = lens_cover(splats->lens, lower, upper);
    if (!is_in_slice(splats, box))
        return 0;
    float flux = scene->viewing.most_gain * radiance * width * size / (pixel_width * pixel_width),
          noise = SPLAT_NOISE_LEVELS / splats->settings->noise_levels,
          covered = (box.right - box.left + 2) * (box.bottom - box.top + 2);
    return float_clamp(
        float_min(noise * noise * flux,
                  POINTS_PER_RAY * (float)splats->settings->most_blur_sample_count * covered),
        FEWEST_POINTS, MOST_POINTS);
}

static bool choose_among(struct splats *splats, uint32_t instance_index) {
    const struct instance *instance = &splats->strands->scene->instances[instance_index];
    const struct mesh_parts *parts = strands_parts(splats->strands, instance_index);
    for (uint32_t index = 0; instance->is_visible && index < parts->count; index++) {
        const struct bsdf *bsdf =
            instance_bsdf(instance, parts->triangles[parts->items[index].first]);
        float radiance = bsdf->is_unlit || bsdf->visibility & (HIDDEN_FROM_CAMERA | VISIBLE_AS_HOLE)
                             ? 0
                             : vec3_largest(bsdf->emission),
              count = radiance > 0
                          ? points_wanted(splats, instance_index, &parts->items[index], radiance)
                          : 0;
        if (count <= 0)
            continue;
        if (!ARRAY_RESERVE(splats->lamps, splats->capacity, splats->count + 1))
            return false;
        splats->lamps[splats->count++] = (struct splat_lamp){instance_index, index, count};
    }
    return true;
}

/* Lamps that overlap share the points that their pixels may have. */
bool splats_choose(struct splats *splats) {
    for (uint32_t index = 0; index < splats->strands->scene->instance_count; index++)
        if (!choose_among(splats, index))
            return false;
    float total = 0, most = POINTS_PER_RAY * (float)splats->settings->most_blur_sample_count *
                            (float)film_pixel_count(splats->film);
    for (size_t index = 0; index < splats->count; index++)
        total += splats->lamps[index].point_count;
    for (size_t index = 0; total > most && index < splats->count; index++)
        splats->lamps[index].point_count *= most / total;
    return true;
}

static int compare_lamps(const void *first, const void *second) {
    const struct splat_lamp *one = first, *other = second;
    if (one->instance_index != other->instance_index)
        return one->instance_index < other->instance_index ? -1 : 1;
    return (one->part_index > other->part_index) - (one->part_index < other->part_index);
}

bool splats_include(const struct splats *splats, uint32_t instance_index, uint32_t triangle) {
    return splats->count &&
           bsearch(&(struct splat_lamp){instance_index,
                                        .part_index = strands_parts(splats->strands, instance_index)
                                                          ->triangle_parts[triangle]},
                   splats->lamps, splats->count, sizeof *splats->lamps, compare_lamps);
}

/* By area. Gives the chance of the choice. */
static uint32_t pick_triangle(const struct sampler *sampler, double share, float *chance) {
    const double *sums = sampler->area_sums, total = sums[sampler->triangle_count - 1];
    uint32_t first = 0;
    for (uint32_t last = sampler->triangle_count - 1; first < last;) {
        uint32_t middle = first + (last - first) / 2;
        if (sums[middle] > share * total)
            last = middle;
        else
            first = middle + 1;
    }
    *chance = (float)((sums[first] - (first ? sums[first - 1] : 0)) / total);
    return sampler->triangles[first];
}

struct join {
    uint32_t triangle;
    float distance;
    float coverage; /* the share of the pixel that the point stands for */
};

/* A patch of area A and normal n, at the offset d and the depth z, covers |A n.d| / (z^3 det V)
 * pixels of the view V. Leaves the lane idle if the point is out of the picture. */
static struct join aim_point(const struct sampler *sampler, uint32_t index, struct packet *packet,
                             float *time, struct splat *splat) {
    const struct splats *splats = sampler->splats;
    struct lens_sample sample = lens_sample_at(index, sampler->seed);
    float chance;
    struct join join = {.triangle =
                            pick_triangle(sampler, (index + 0.5) / sampler->point_count, &chance)};
    vec3 corners[3];
    sweep_triangle_corners(sampler->instance, join.triangle, sample.time, corners);
    vec3 first = vec3_subtract(corners[1], corners[0]),
         second = vec3_subtract(corners[2], corners[0]),
         point = vec3_add(
             corners[0], sample_triangle(first, second, (struct square_point){sample.x, sample.y}));
    struct view view = lens_view(splats->lens, sample.aperture, sample.time);
    vec3 place = lens_project(&view, point), way = view_way_to(&view, point);
    if (!(place.z > 0 && place.x >= 0 && place.x < (float)splats->film->width && place.y >= 0 &&
          place.y < (float)splats->film->height && chance > 0) ||
        !slice_has_pixel(splats->slice, splats->film, (uint32_t)place.x, (uint32_t)place.y))
        return join;
    splat->pixel = (size_t)place.y * splats->film->width + (size_t)place.x;
    *time = sample.time;
    join.distance = vec3_length(way);
    const vec3 *column = view.map.column;
    float spreading = view.is_parallel ? 1 : place.z * place.z;
    join.coverage = fabsf(vec3_dot(vec3_cross(first, second), way) / (2 * spreading * place.z) /
                          vec3_dot(column[2], vec3_cross(column[0], column[1]))) /
                    (chance * (float)sampler->point_count);
    packet_set_ray(packet, (int)(index % PACKET_SIZE), view_origin(&view, place.x, place.y),
                   vec3_normalize(way), RAY_FOREVER);
    return join;
}

/* The ray is one that the pixel might have cast, and it sees what that would. */
static vec3 light_found(const struct sampler *sampler, const struct packet *packet, int lane,
                        const struct join *join) {
    const struct scene *scene = sampler->splats->strands->scene;
    if (packet->instance[lane] != sampler->lamp->instance_index)
        return vec3_all(0);
    const struct mesh_parts *parts =
        strands_parts(sampler->splats->strands, packet->instance[lane]);
    if (packet->triangle[lane] != join->triangle &&
        (parts->triangle_parts[packet->triangle[lane]] != sampler->lamp->part_index ||
         fabsf(packet->distance[lane] - join->distance) > SPLAT_DEPTH_SLACK * join->distance ||
         vec3_dot(mesh_triangle_normal(sampler->instance->mesh, join->triangle),
                  mesh_triangle_normal(sampler->instance->mesh, packet->triangle[lane])) <= 0))
        return vec3_all(0);
    struct surface surface = rays_surface(scene, packet, lane);
    struct bsdf textured;
    surface_texture(scene, &surface, packet_direction(packet, lane), 0, &textured);
    return vec3_scale(bsdf_emission(surface.bsdf, surface.is_back),
                      join->coverage * scene_clarity(scene, join->distance));
}

/* Returns the rays that it cast. */
static uint64_t splat_packet(const struct sampler *sampler, uint32_t first,
                             struct splat splats[PACKET_SIZE]) {
    const struct scene *scene = sampler->splats->strands->scene;
    struct packet packet;
    struct join joins[PACKET_SIZE];
    float times[PACKET_SIZE] = {0};
    packet_clear(&packet);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        splats[lane] = (struct splat){0};
        joins[lane] = aim_point(sampler, first + lane, &packet, &times[lane], &splats[lane]);
    }
    packet.is_narrow = true;
    packet.times = scene->is_swept ? times : NULL;
    unsigned lanes = packet_active_lanes(&packet);
    packet_set_unseen(&packet, HIDDEN_FROM_CAMERA);
    rays_intersect(scene, &packet);
    sweep_settle_hits(scene, &packet);
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        splats[__builtin_ctz(rest)].radiance =
            light_found(sampler, &packet, __builtin_ctz(rest), &joins[__builtin_ctz(rest)]);
    return (uint64_t)__builtin_popcount(lanes);
}

static uint64_t splat_points(const struct sampler *sampler, struct splat *batch) {
    vec3 *colors = film_color(sampler->splats->film);
    struct light_parts *parts = film_parts(sampler->splats->film);
    uint64_t ray_count = 0;
    for (uint32_t first = 0; first < sampler->point_count; first += BATCH_PACKETS * PACKET_SIZE) {
        uint32_t count = sampler->point_count - first;
        count = count < BATCH_PACKETS * PACKET_SIZE ? count : BATCH_PACKETS * PACKET_SIZE;
#pragma omp parallel for reduction(+ : ray_count) if (count > FEWEST_POINTS)
        for (uint32_t index = 0; index < count; index += PACKET_SIZE)
            ray_count += splat_packet(sampler, first + index, &batch[index]);
        for (const struct splat *splat = batch; splat < batch + count; splat++)
            colors[splat->pixel] = vec3_add(colors[splat->pixel], splat->radiance);
        for (const struct splat *splat = batch; parts && splat < batch + count; splat++)
            parts[splat->pixel].emission = vec3_add(parts[splat->pixel].emission, splat->radiance);
    }
    return ray_count;
}

static bool draw_lamp(const struct splats *splats, const struct splat_lamp *lamp,
                      struct splat *batch, uint64_t *ray_count) {
    const struct mesh_parts *parts = strands_parts(splats->strands, lamp->instance_index);
    const struct mesh_part *part = &parts->items[lamp->part_index];
    struct sampler sampler = {
        .splats = splats,
        .lamp = lamp,
        .instance = &splats->strands->scene->instances[lamp->instance_index],
        .triangles = &parts->triangles[part->first],
        .area_sums = array_create(part->count, sizeof(double)),
        .triangle_count = part->count,
        .point_count = PACKET_SIZE * ((uint32_t)lamp->point_count / PACKET_SIZE + 1),
        .seed =
            hash_combine(lamp->instance_index, lamp->part_index + (splats->slice->index << 16))};
    if (!sampler.area_sums)
        return false;
    double sum = 0;
    for (uint32_t index = 0; index < part->count; index++) {
        vec3 corners[3];
        instance_triangle_corners(sampler.instance, sampler.triangles[index], corners);
        sum += vec3_length(vec3_cross(vec3_subtract(corners[1], corners[0]),
                                      vec3_subtract(corners[2], corners[0])));
        sampler.area_sums[index] = sum;
    }
    *ray_count += sum > 0 ? splat_points(&sampler, batch) : 0;
    free(sampler.area_sums);
    return true;
}

bool splats_draw(const struct splats *splats, uint64_t *ray_count) {
    struct splat *batch =
        array_create(splats->count ? BATCH_PACKETS * PACKET_SIZE : 0, sizeof *batch);
    bool has_memory = batch;
    for (size_t index = 0; index < splats->count && has_memory; index++)
        has_memory = draw_lamp(splats, &splats->lamps[index], batch, ray_count);
    free(batch);
    return has_memory;
}

void splats_clear(struct splats *splats) {
    free(splats->lamps);
}
