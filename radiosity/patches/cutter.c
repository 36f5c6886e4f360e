#include "radiosity/patches/cutter.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/patches/walls.h"

#define NO_LINK UINT32_MAX

enum { MOST_CELLS_ALONG = 1024, MOST_HALVINGS = 48 };

struct job {
    const struct cutter *cutter;
    const struct instance *instance;
    vec3 scale;
    float grid_size;
    struct cut_chart *result;
    bool is_coarse, is_thicket;
};

struct region {
    const struct pieces *pieces;
    bool is_back;
    int halvings, wall_cuts, contrast_cuts;
};

static struct patch make_patch(const struct job *job, struct region region, float area,
                               float full_area) {
    const struct mesh *mesh = instance_rest_mesh(job->instance);
    struct patch patch = {
        .instance_index = job->cutter->instance_index,
        .material_index = mesh->triangle_materials[region.pieces->items[0].triangle],
        .is_back = region.is_back,
        .is_small = area < SMALL_PATCH_AREA * full_area && !region.contrast_cuts,
        .is_crowded =
            job->is_thicket || job->cutter->sizing->crowd[job->cutter->instance_index].is_member,
        .is_coarse = job->is_coarse || job->is_thicket,
        .is_scattered = job->is_thicket,
        .area = area};
    pieces_spread_points(region.pieces, job->scale, patch.points);
    patch.vertex_color = patch_mean_vertex_color(&patch, mesh);
    return patch;
}

static bool add_patch(struct cut_chart *result, const struct patch *patch, uint32_t *link) {
    if (!ARRAY_RESERVE(result->patches, result->patch_capacity, result->patch_count + 1))
        return false;
    *link = (uint32_t)result->patch_count++;
    result->patches[*link] = *patch;
    return true;
}

static float wanted_size(const struct job *job, const struct pieces_summary *summary, vec3 extent) {
    if (job->instance->is_moving || job->is_coarse)
        return job->grid_size;
    vec3 center =
        affine_point(&job->instance->to_scene, vec3_blend(summary->lower, summary->upper, 0.5f));
    return sizing_at(job->cutter->sizing, center, vec3_length(extent) / 2);
}

static struct plane halving_plane(const struct pieces_summary *summary, vec3 extent) {
    int axis = vec3_largest_axis(extent);
    struct plane plane = {.level = (summary->lower.axis[axis] + summary->upper.axis[axis]) / 2};
    plane.normal.axis[axis] = 1;
    return plane;
}

/* Counts the cut in the region. False if it needs none. */
static bool choose_cut(const struct job *job, struct region *region, const struct patch *patch,
                       const struct pieces_summary *summary, float size, struct plane *plane) {
    const struct cutter *cutter = job->cutter;
    vec3 extent = vec3_multiply(vec3_subtract(summary->upper, summary->lower), job->scale);
    *plane = halving_plane(summary, extent);
    if (vec3_largest(extent) > HALVING_WIDTH * size && region->halvings++ < MOST_HALVINGS)
        return true;
    float area_share = summary->area / (size * size);
    if (vec3_dot(extent, extent) < LEAST_AREA_TO_CUT * size * size || patch->is_coarse ||
        patch_is_leaf(patch, cutter->scene))
        return false;
    bool is_plain = area_share >= LEAST_AREA_TO_CUT &&
                    vec3_length(summary->area_vector) > FLAT_AREA_SHARE * summary->area;
    /* What is large on a mover would depend on its pose. */
    if ((is_plain || !job->instance->is_moving) && region->wall_cuts < MOST_WALL_CUTS &&
        walls_find(cutter->scene, cutter->instance_index, region->pieces, region->is_back,
                   is_plain ? 0 : BROAD_WALL_AREA * size * size, plane)) {
        region->wall_cuts++;
        return true;
    }
    if (area_share < LEAST_AREA_TO_CUT || job->instance->is_moving ||
        region->contrast_cuts == MOST_CONTRAST_CUTS ||
        !(job->instance->is_changing ||
          bsdf_scatters_diffusely(patch_bsdf(patch, cutter->scene))) ||
        !contrast_is_high(cutter->contrast, cutter->scene, patch, area_share))
        return false;
    region->contrast_cuts++;
    return true;
}

static bool cut_region(const struct job *job, struct region region, uint32_t *link);

static bool add_fork(const struct job *job, struct region region, struct plane plane,
                     const struct pieces halves[2], uint32_t *link) {
    struct fork fork = {.plane = plane};
    for (int half = 0; half < 2; half++) {
        region.pieces = &halves[half];
        if (!cut_region(job, region, &fork.links[half]))
            return false;
    }
    struct cut_chart *result = job->result;
    if (!ARRAY_RESERVE(result->forks, result->fork_capacity, result->fork_count + 1))
        return false;
    *link = LINK_IS_FORK | (uint32_t)result->fork_count;
    result->forks[result->fork_count++] = fork;
    return true;
}

static bool cut_region(const struct job *job, struct region region, uint32_t *link) {
    struct pieces_summary summary = pieces_summarize(region.pieces, job->scale);
    float size = wanted_size(
        job, &summary, vec3_multiply(vec3_subtract(summary.upper, summary.lower), job->scale));
    struct patch patch = make_patch(job, region, summary.area, size * size);
    struct plane plane;
    struct pieces halves[2] = {0};
    bool has_memory = !choose_cut(job, &region, &patch, &summary, size, &plane) ||
                      pieces_split(region.pieces, plane, halves);
    if (has_memory)
        has_memory = halves[0].count && halves[1].count ? add_fork(job, region, plane, halves, link)
                                                        : add_patch(job->result, &patch, link);
    free(halves[0].items);
    free(halves[1].items);
    return has_memory;
}

struct cell_range {
    uint32_t first[2], count[2];
};

/* Halves the range until it is one cell, so that a triangle is clipped only log(cells) times. */
static bool cut_cells(const struct job *job, const struct pieces *pieces, struct cell_range range) {
    const struct chart_grid *grid = &job->result->grid;
    if (!pieces->count)
        return true;
    if (range.count[0] == 1 && range.count[1] == 1) {
        uint32_t *links =
            &job->result
                 ->links[2 * ((size_t)range.first[1] * (grid->last_cell[0] + 1u) + range.first[0])];
        return cut_region(job, (struct region){.pieces = pieces}, &links[0]) &&
               cut_region(job, (struct region){.pieces = pieces, .is_back = true}, &links[1]);
    }
    int side = range.count[1] > range.count[0];
    struct cell_range below = range, above = range;
    below.count[side] /= 2;
    above.first[side] += below.count[side];
    above.count[side] -= below.count[side];
    struct plane plane = {.level = grid->lower[side] +
                                   (float)above.first[side] / grid->cells_per_unit[side]};
    plane.normal.axis[grid->axes[side]] = 1;
    struct pieces halves[2] = {0};
    bool has_memory = pieces_split(pieces, plane, halves) && cut_cells(job, &halves[0], below) &&
                      cut_cells(job, &halves[1], above);
    free(halves[0].items);
    free(halves[1].items);
    return has_memory;
}

static struct chart_grid lay_grid(const struct job *job, const struct pieces *pieces) {
    struct pieces_summary summary = pieces_summarize(pieces, vec3_all(1));
    int facing_axis = vec3_largest_axis(vec3_abs(summary.area_vector));
    struct chart_grid grid = {0};
    for (int side = 0; side < 2; side++) {
        int axis = (facing_axis + 1 + side) % 3;
        float extent = summary.upper.axis[axis] - summary.lower.axis[axis];
        float count =
            float_clamp(floorf(extent * job->scale.axis[axis] / job->grid_size + GRID_ROUNDING), 1,
                        MOST_CELLS_ALONG);
        grid.axes[side] = (uint8_t)axis;
        grid.lower[side] = summary.lower.axis[axis];
        grid.last_cell[side] = (uint16_t)(count - 1);
        grid.cells_per_unit[side] = count > 1 ? count / extent : 0;
    }
    return grid;
}

/* Rounding can put a hit just inside a cell that holds no surface; it takes a neighbour's links. */
static void fill_empty_cells(struct cut_chart *chart) {
    uint32_t *links = chart->links;
    for (size_t index = 2; index < chart->link_count; index++)
        if (links[index] == NO_LINK)
            links[index] = links[index - 2];
    for (size_t index = chart->link_count - 2; index-- > 0;)
        if (links[index] == NO_LINK)
            links[index] = links[index + 2];
}

static bool cut_pieces(const struct job *job, const struct pieces *pieces) {
    struct cut_chart *result = job->result;
    result->grid = lay_grid(job, pieces);
    struct cell_range range = {
        .count = {result->grid.last_cell[0] + 1u, result->grid.last_cell[1] + 1u}};
    result->link_count = 2 * (size_t)range.count[0] * range.count[1];
    result->links = array_create(result->link_count, sizeof *result->links);
    if (!result->links)
        return false;
    for (size_t index = 0; index < result->link_count; index++)
        result->links[index] = NO_LINK;
    if (!cut_cells(job, pieces, range))
        return false;
    fill_empty_cells(result);
    return true;
}

bool cutter_run(const struct cutter *cutter, struct cut_chart *result) {
    const struct instance *instance = &cutter->scene->instances[cutter->instance_index];
    const struct mesh *mesh = instance_rest_mesh(instance);
    struct job job = {cutter,
                      instance,
                      cutter->sizing->instance_scales[cutter->instance_index],
                      sizing_for_instance(cutter->sizing, cutter->scene, cutter->instance_index),
                      result,
                      sizing_is_coarse(cutter->sizing, cutter->instance_index),
                      cutter->charts->are_thickets &&
                          cutter->charts->are_thickets[cutter->chart_index]};
    const uint32_t *start = &cutter->charts->starts[cutter->chart_index];
    struct pieces pieces = {.count = start[1] - start[0]};
    pieces.items = array_create(pieces.count, sizeof *pieces.items);
    if (!pieces.items)
        return false;
    for (size_t index = 0; index < pieces.count; index++) {
        struct piece *piece = &pieces.items[index];
        piece->triangle = cutter->charts->triangles[start[0] + index];
        for (int corner = 0; corner < 3; corner++)
            piece->corners[corner] = mesh->positions[mesh->triangles[piece->triangle][corner]];
    }
    bool has_memory = cut_pieces(&job, &pieces);
    free(pieces.items);
    return has_memory;
}

/* NULL if memory runs out. */
static void *duplicate(const void *items, size_t count, size_t item_size) {
    void *copy = array_create(count, item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

bool cutter_copy(const struct cutter *cutter, struct cut_chart *result) {
    const struct cut_chart *original = cutter->original;
    cut_chart_clear(result);
    *result = *original;
    result->links = duplicate(original->links, original->link_count, sizeof *result->links);
    result->patches = duplicate(original->patches, original->patch_count, sizeof *result->patches);
    result->forks = duplicate(original->forks, original->fork_count, sizeof *result->forks);
    const double *areas = cutter->sizing->instance_areas;
    for (size_t index = 0; result->patches && index < result->patch_count; index++) {
        struct patch *patch = &result->patches[index];
        if (areas[patch->instance_index] > 0)
            patch->area *= (float)(areas[cutter->instance_index] / areas[patch->instance_index]);
        patch->instance_index = cutter->instance_index;
    }
    return result->links && result->patches && result->forks;
}

void cut_chart_clear(struct cut_chart *chart) {
    free(chart->links);
    free(chart->patches);
    free(chart->forks);
    *chart = (struct cut_chart){0};
}
