#include "radiosity/patches/charts.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "radiosity/base/tolerances.h"

enum { FACING_COUNT = 6 };

static uint32_t triangle_facing(const struct mesh *mesh, uint32_t triangle) {
    vec3 normal = mesh_triangle_normal(mesh, triangle);
    int axis = vec3_largest_axis(vec3_abs(normal));
    return 2 * (uint32_t)axis + (normal.axis[axis] < 0);
}

static uint32_t find_root(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

/* The lower index becomes the root, so a root comes before all its members. */
static void join(uint32_t *parents, uint32_t first, uint32_t second) {
    first = find_root(parents, first);
    second = find_root(parents, second);
    if (first < second)
        parents[second] = first;
    else
        parents[first] = second;
}

/* Finds the first item that was given with the same point and tag. */
struct point_table {
    struct point_slot {
        vec3 point;
        uint32_t tag, item_plus_one;
    } * slots;
    size_t size;
};

static struct point_table point_table_create(size_t count) {
    size_t size = count + count / 2 + 1;
    return (struct point_table){array_create(size, sizeof(struct point_slot)), size};
}

static uint32_t point_table_first(struct point_table *table, vec3 point, uint32_t tag,
                                  uint32_t item) {
    size_t index = (size_t)hash_combine(hash_point(point), tag) * table->size >> 32;
    for (;; index = index + 1 < table->size ? index + 1 : 0) {
        struct point_slot *slot = &table->slots[index];
        if (!slot->item_plus_one)
            *slot = (struct point_slot){point, tag, item + 1};
        if (slot->tag == tag && vec3_equal(slot->point, point))
            return slot->item_plus_one - 1;
    }
}

/* For each vertex, the first with its position. NULL if memory runs out. */
static uint32_t *weld_vertices(const struct mesh *mesh) {
    struct point_table table = point_table_create(mesh->vertex_count);
    uint32_t *welded = table.slots ? array_create(mesh->vertex_count, sizeof *welded) : NULL;
    for (uint32_t vertex = 0; welded && vertex < mesh->vertex_count; vertex++)
        welded[vertex] = point_table_first(&table, mesh->positions[vertex], 0, vertex);
    free(table.slots);
    return welded;
}

static bool join_neighbours(const struct mesh *mesh, const uint32_t *welded, uint32_t *parents) {
    uint32_t(*last_plus_one)[FACING_COUNT] =
        array_create(mesh->vertex_count, sizeof *last_plus_one);
    bool has_memory = last_plus_one;
    for (uint32_t triangle = 0; has_memory && triangle < mesh->triangle_count; triangle++) {
        parents[triangle] = triangle;
        uint32_t facing = triangle_facing(mesh, triangle);
        for (int corner = 0; corner < 3; corner++) {
            uint32_t *last = &last_plus_one[welded[mesh->triangles[triangle][corner]]][facing];
            if (*last && mesh->triangle_materials[*last - 1] == mesh->triangle_materials[triangle])
                join(parents, *last - 1, triangle);
            *last = triangle + 1;
        }
    }
    free(last_plus_one);
    return has_memory;
}

/* In patches. */
static float triangle_area(const struct mesh *mesh, uint32_t triangle, vec3 patch_size) {
    vec3 inverse = vec3_make(1 / patch_size.x, 1 / patch_size.y, 1 / patch_size.z),
         scale = vec3_make(inverse.y * inverse.z, inverse.z * inverse.x, inverse.x * inverse.y);
    return vec3_length(vec3_multiply(mesh_triangle_normal(mesh, triangle), scale)) / 2;
}

static bool join_scraps(const struct mesh *mesh, uint32_t *parents, vec3 patch_size) {
    float *areas = array_create(mesh->triangle_count, sizeof *areas);
    if (!areas)
        return false;
    vec3 inverse = vec3_make(1 / patch_size.x, 1 / patch_size.y, 1 / patch_size.z);
    size_t root_count = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        areas[find_root(parents, triangle)] += triangle_area(mesh, triangle, patch_size);
        root_count += parents[triangle] == triangle;
    }
    struct point_table table = point_table_create(root_count);
    for (uint32_t triangle = 0; table.slots && triangle < mesh->triangle_count; triangle++) {
        if (parents[triangle] != triangle || areas[triangle] >= SCRAP_AREA)
            continue;
        /* From the mesh's corner, so that a small one about its origin is not cut in eight. */
        vec3 cell = vec3_multiply(
            vec3_subtract(mesh->positions[mesh->triangles[triangle][0]], mesh->lower), inverse);
        for (int axis = 0; axis < 3; axis++)
            cell.axis[axis] = floorf(float_clamp(cell.axis[axis] / SCRAP_CELL_SIZE, -1e9f, 1e9f));
        uint32_t tag =
            mesh->triangle_materials[triangle] * FACING_COUNT + triangle_facing(mesh, triangle);
        join(parents, point_table_first(&table, cell, tag, triangle), triangle);
    }
    bool has_memory = table.slots;
    free(table.slots);
    free(areas);
    return has_memory;
}

/* Turns the forest in triangle_charts into chart numbers, and sorts the triangles by them. */
static bool number_charts(struct charts *charts, uint32_t triangle_count) {
    uint32_t *numbers = charts->triangle_charts;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++)
        numbers[triangle] =
            numbers[triangle] == triangle ? charts->count++ : numbers[numbers[triangle]];
    charts->starts = array_create((size_t)charts->count + 2, sizeof *charts->starts);
    charts->triangles = array_create(triangle_count, sizeof *charts->triangles);
    if (!charts->starts || !charts->triangles)
        return false;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++)
        charts->starts[numbers[triangle] + 2]++;
    for (uint32_t chart = 0; chart < charts->count; chart++)
        charts->starts[chart + 2] += charts->starts[chart + 1];
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++)
        charts->triangles[charts->starts[numbers[triangle] + 1]++] = triangle;
    return true;
}

/* Turns `welded` into a forest of the connected parts, and returns the area at each root. NULL if
 * memory runs out. */
static float *measure_parts(const struct mesh *mesh, uint32_t *welded, vec3 patch_size) {
    float *areas = array_create(mesh->vertex_count, sizeof *areas);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (int corner = 1; corner < 3; corner++)
            join(welded, mesh->triangles[triangle][0], mesh->triangles[triangle][corner]);
    for (uint32_t triangle = 0; areas && triangle < mesh->triangle_count; triangle++)
        areas[find_root(welded, mesh->triangles[triangle][0])] +=
            triangle_area(mesh, triangle, patch_size);
    return areas;
}

/* By material. Each part that it counts is left with a negative area. */
static void count_small_parts(const struct mesh *mesh, uint32_t *roots, float *areas,
                              uint64_t *counts) {
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        float *area = &areas[find_root(roots, mesh->triangles[triangle][0])];
        if (*area > 0 && *area < THICKET_PART_AREA) {
            counts[mesh->triangle_materials[triangle]]++;
            *area = -1;
        }
    }
}

static bool find_thickets(struct charts *charts, const struct mesh *mesh, uint32_t *welded,
                          vec3 patch_size, uint32_t copy_count) {
    float *areas = measure_parts(mesh, welded, patch_size);
    uint64_t *counts = array_create(mesh->material_count, sizeof *counts);
    bool has_memory = areas && counts;
    if (has_memory)
        count_small_parts(mesh, welded, areas, counts);
    for (uint32_t chart = 0; has_memory && chart < charts->count; chart++) {
        uint32_t triangle = charts->triangles[charts->starts[chart]];
        uint64_t count = counts[mesh->triangle_materials[triangle]];
        if (count < THICKET_LEAST_OWN_PARTS || count * copy_count < THICKET_LEAST_PARTS ||
            areas[find_root(welded, mesh->triangles[triangle][0])] >= 0)
            continue;
        if (!charts->are_thickets)
            charts->are_thickets = array_create(charts->count, sizeof *charts->are_thickets);
        has_memory = charts->are_thickets;
        if (has_memory)
            charts->are_thickets[chart] = true;
    }
    free(areas);
    free(counts);
    return has_memory;
}

bool charts_build(struct charts *charts, const struct mesh *mesh, vec3 patch_size,
                  uint32_t copy_count) {
    *charts =
        (struct charts){.triangle_charts = array_create(mesh->triangle_count, sizeof(uint32_t))};
    uint32_t *welded = weld_vertices(mesh);
    bool has_memory = charts->triangle_charts && welded &&
                      join_neighbours(mesh, welded, charts->triangle_charts) &&
                      join_scraps(mesh, charts->triangle_charts, patch_size) &&
                      number_charts(charts, mesh->triangle_count) &&
                      find_thickets(charts, mesh, welded, patch_size, copy_count);
    free(welded);
    return has_memory;
}

void charts_clear(struct charts *charts) {
    free(charts->triangle_charts);
    free(charts->triangles);
    free(charts->starts);
    free(charts->are_thickets);
    *charts = (struct charts){0};
}
