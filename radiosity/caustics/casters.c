#include "radiosity/caustics/casters.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "radiosity/base/tolerances.h"

enum { MOST_HALVINGS = 30, ORDER_BITS = 8 };

/* In local space, stretched to the instance's largest. */
struct triangle {
    vec3 corners[3];
};

static struct triangle whole_triangle(const struct mesh *mesh, uint32_t index, vec3 scale) {
    struct triangle triangle;
    for (int corner = 0; corner < 3; corner++)
        triangle.corners[corner] =
            vec3_multiply(mesh->positions[mesh->triangles[index][corner]], scale);
    return triangle;
}

static float area_of(const vec3 corners[3]) {
    return vec3_length(vec3_cross(vec3_subtract(corners[1], corners[0]),
                                  vec3_subtract(corners[2], corners[0]))) /
           2;
}

static vec3 local_center(const struct triangle *triangle, vec3 scale) {
    vec3 sum = vec3_add(triangle->corners[0], vec3_add(triangle->corners[1], triangle->corners[2]));
    return vec3_make(sum.x / (3 * scale.x), sum.y / (3 * scale.y), sum.z / (3 * scale.z));
}

/* Across the longest edge, which keeps the parts stout. */
static void halve(struct triangle *triangle, uint32_t half) {
    vec3 *corners = triangle->corners;
    int from = 0;
    float longest = 0;
    for (int corner = 0; corner < 3; corner++) {
        vec3 edge = vec3_subtract(corners[(corner + 1) % 3], corners[corner]);
        from = vec3_dot(edge, edge) > longest ? corner : from;
        longest = float_max(longest, vec3_dot(edge, edge));
    }
    int to = (from + 1) % 3;
    corners[half ? from : to] = vec3_blend(corners[from], corners[to], 0.5f);
}

static struct triangle shard_triangle(const struct mesh *mesh, const struct shard *shard,
                                      vec3 scale) {
    struct triangle triangle = whole_triangle(mesh, shard->triangle, scale);
    for (int bit = 30 - __builtin_clz(shard->halves); bit >= 0; bit--)
        halve(&triangle, shard->halves >> bit & 1);
    return triangle;
}

bool casters_include(const struct casters *casters, uint32_t patch_index) {
    const struct patch *patch = &casters->patches->patches[patch_index];
    const struct bsdf *bsdf = patch_bsdf(patch, casters->scene);
    return casters->scene->instances[patch->instance_index].is_visible &&
           !(bsdf->visibility & HIDDEN_FROM_SHADOW) &&
           (casters_has_both_sides(bsdf) ? !patch->is_back : casters->coat_fluxes[patch_index] > 0);
}

/* A bit for each side of each material, counted round. */
static uint64_t side_bit(const struct patch *patch) {
    return 1ull << (2 * patch->material_index + patch->is_back) % 64;
}

/* All the casters of one side of a material are laid at once, or a moving shadow would have the
 * whole mesh read again in every frame. */
static bool is_waiting(const struct casters *casters, uint32_t patch_index, uint64_t waiting) {
    return !casters->items[patch_index].is_laid &&
           waiting & side_bit(&casters->patches->patches[patch_index]);
}

/* Until a caster is sorted, the `area_sum` of a shard is its own area. */
static bool add_shard(const struct casters *casters, uint32_t instance_index, bool is_back,
                      struct shard shard, const struct triangle *triangle) {
    const struct patch_set *patches = casters->patches;
    uint32_t patch = patch_set_find_local(
        patches, instance_index, shard.triangle,
        local_center(triangle, patches->instance_scales[instance_index]), is_back);
    float least_area =
        LEAST_AREA_TO_CUT * (float)patches->area_in_view / (float)patches->sizing.patch_count;
    if (shard.area_sum > LARGEST_SHARD * float_max(patches->patches[patch].area, least_area) &&
        !(shard.halves >> MOST_HALVINGS)) {
        for (uint32_t half = 0; half < 2; half++) {
            struct triangle part = *triangle;
            halve(&part, half);
            struct shard smaller = {shard.triangle, 2 * shard.halves + half, shard.area_sum / 2};
            if (!add_shard(casters, instance_index, is_back, smaller, &part))
                return false;
        }
        return true;
    }
    struct caster *caster = &casters->items[patch];
    if (caster->is_laid)
        return true;
    if (!ARRAY_RESERVE(caster->shards, caster->capacity, caster->count + 1))
        return false;
    caster->shards[caster->count++] = shard;
    return true;
}

/* `waiting` has the bits of the sides to lay. */
static bool break_instance(const struct casters *casters, uint32_t instance_index,
                           uint64_t waiting) {
    const struct instance *instance = &casters->scene->instances[instance_index];
    for (uint32_t index = 0; index < instance->mesh->triangle_count; index++) {
        unsigned sides = waiting >> 2 * (instance_bsdf(instance, index) - instance->bsdfs) % 64 & 3;
        if (!sides)
            continue;
        struct triangle triangle = whole_triangle(
            instance_rest_mesh(instance), index, casters->patches->instance_scales[instance_index]);
        struct shard shard = {index, 1, area_of(triangle.corners)};
        for (int side = 0; side < 2 && shard.area_sum > 0; side++)
            if (sides >> side & 1 && !add_shard(casters, instance_index, side, shard, &triangle))
                return false;
    }
    return true;
}

struct ranked_shard {
    vec3 center;
    uint64_t rank;
    struct shard shard;
};

static int by_rank(const void *first, const void *second) {
    uint64_t one = ((const struct ranked_shard *)first)->rank,
             other = ((const struct ranked_shard *)second)->rank;
    return (one > other) - (one < other);
}

/* Along Morton's curve through the unit cube. */
static uint64_t morton_rank(vec3 point) {
    uint64_t rank = 0;
    for (int bit = ORDER_BITS - 1; bit >= 0; bit--)
        for (int axis = 0; axis < 3; axis++)
            rank = rank << 1 | ((uint32_t)(point.axis[axis] * ((1 << ORDER_BITS) - 1)) >> bit & 1);
    return rank;
}

static bool sort_caster(struct caster *caster, const struct mesh *mesh, vec3 scale) {
    struct ranked_shard *ranked = array_create(caster->count, sizeof *ranked);
    if (!ranked)
        return false;
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY);
    for (size_t index = 0; index < caster->count; index++) {
        struct triangle triangle = shard_triangle(mesh, &caster->shards[index], scale);
        ranked[index] = (struct ranked_shard){local_center(&triangle, vec3_all(1)),
                                              .shard = caster->shards[index]};
        lower = vec3_min(lower, ranked[index].center);
        upper = vec3_max(upper, ranked[index].center);
    }
    float inverse_size = 1 / float_max(vec3_largest(vec3_subtract(upper, lower)), 1e-30f);
    for (size_t index = 0; index < caster->count; index++)
        ranked[index].rank =
            morton_rank(vec3_scale(vec3_subtract(ranked[index].center, lower), inverse_size))
                << 32 |
            index;
    qsort(ranked, caster->count, sizeof *ranked, by_rank);
    double sum = 0;
    for (size_t index = 0; index < caster->count; index++) {
        sum += ranked[index].shard.area_sum;
        caster->shards[index] = ranked[index].shard;
        caster->shards[index].area_sum = (float)sum;
    }
    free(ranked);
    caster->is_laid = true;
    return true;
}

bool casters_update(struct casters *casters) {
    const struct scene *scene = casters->scene;
    const struct patch_set *patches = casters->patches;
    if (!casters->items)
        casters->items = array_create(patches->count, sizeof *casters->items);
    uint64_t *waiting = array_create(scene->instance_count, sizeof *waiting);
    bool has_memory = casters->items && waiting;
    for (uint32_t index = 0; has_memory && index < patches->count; index++)
        if (!casters->items[index].is_laid && casters_include(casters, index))
            waiting[patches->patches[index].instance_index] |= side_bit(&patches->patches[index]);
    uint32_t instance_count = has_memory ? scene->instance_count : 0;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory)
    for (uint32_t index = 0; index < instance_count; index++)
        has_memory =
            has_memory && (!waiting[index] || break_instance(casters, index, waiting[index]));
    uint32_t patch_count = has_memory ? patches->count : 0;
#pragma omp parallel for schedule(dynamic, 8) reduction(&& : has_memory)
    for (uint32_t index = 0; index < patch_count; index++) {
        uint32_t instance_index = patches->patches[index].instance_index;
        if (has_memory && is_waiting(casters, index, waiting[instance_index]))
            has_memory = sort_caster(&casters->items[index],
                                     instance_rest_mesh(&scene->instances[instance_index]),
                                     patches->instance_scales[instance_index]);
    }
    free(waiting);
    return has_memory;
}

void casters_clear(struct casters *casters) {
    for (uint32_t index = 0; casters->items && index < casters->patches->count; index++)
        free(casters->items[index].shards);
    free(casters->items);
    casters->items = NULL;
}

static const struct shard *shard_at(const struct caster *caster, double area_before) {
    size_t first = 0;
    for (size_t last = caster->count - 1; first < last;) {
        size_t middle = (first + last) / 2;
        if (caster->shards[middle].area_sum > area_before)
            last = middle;
        else
            first = middle + 1;
    }
    return &caster->shards[first];
}

/* Every other bit, from the second highest. */
static float alternate_digits(uint32_t bits) {
    bits &= 0x55555555u;
    bits = (bits | bits >> 1) & 0x33333333u;
    bits = (bits | bits >> 2) & 0x0f0f0f0fu;
    bits = (bits | bits >> 4) & 0x00ff00ffu;
    return ((float)((bits | bits >> 8) & 0xffffu) + 0.5f) * 0x1p-16f;
}

/* The point at a share of Morton's curve through a stout triangle, in local space. */
static vec3 local_point(const struct triangle *triangle, vec3 scale, double share) {
    uint32_t bits = (uint32_t)fmin(fmax(share, 0) * 0x1p32, UINT32_MAX);
    const vec3 *corners = triangle->corners;
    vec3 point =
        vec3_add(corners[0],
                 sample_triangle(
                     vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0]),
                     (struct square_point){alternate_digits(bits >> 1), alternate_digits(bits)}));
    return vec3_make(point.x / scale.x, point.y / scale.y, point.z / scale.z);
}

/* Within a shard, the next binary digits of the place each pick a half (Basu and Owen 2015). */
struct caster_point casters_point(const struct casters *casters, uint32_t patch_index,
                                  uint32_t place) {
    const struct caster *caster = &casters->items[patch_index];
    uint32_t instance_index = casters->patches->patches[patch_index].instance_index;
    const struct instance *instance = &casters->scene->instances[instance_index];
    const struct mesh *mesh = instance_rest_mesh(instance);
    vec3 scale = casters->patches->instance_scales[instance_index], posed[3];
    double area = caster->shards[caster->count - 1].area_sum, rest = area * place * 0x1p-32;
    const struct shard *shard = shard_at(caster, rest);
    double before = shard > caster->shards ? shard[-1].area_sum : 0,
           size = shard->area_sum - before;
    struct triangle triangle = shard_triangle(mesh, shard, scale);
    for (rest -= before; size > FINEST_CASTER_SHARE * area;) {
        size /= 2;
        uint32_t half = rest >= size;
        halve(&triangle, half);
        rest -= half * size;
    }
    instance_triangle_corners(instance, shard->triangle, posed);
    float stretch = area_of(posed) / area_of(whole_triangle(mesh, shard->triangle, scale).corners);
    vec3 local =
        piece_point_posed(instance, (struct piece_point){local_point(&triangle, scale, rest / size),
                                                         shard->triangle});
    return (struct caster_point){surface_on_triangle(casters->scene, instance_index,
                                                     shard->triangle,
                                                     affine_point(&instance->to_scene, local)),
                                 (float)area * stretch};
}
