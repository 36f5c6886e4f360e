#include "geometry/mesh/parts.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"

#define NONE UINT32_MAX
/* The hub of a vast fan is not searched to its end. */
enum { MOST_SEARCHED_EDGES = 64 };

/* Edge 3 t + c runs from corner c of triangle t to the next. */
struct joiner {
    const struct mesh *mesh;
    uint32_t *places;  /* for each vertex, the first that lies at the same place */
    uint32_t *waiting; /* for each place, a list of the edges that lack a mate */
    uint32_t *next;    /* in those lists */
    uint32_t *mates;
    uint32_t *roots; /* a forest of triangles, in which a parent comes before its children */
};

static bool weld(const struct mesh *mesh, uint32_t *places) {
    size_t size = 2;
    while (size < 2 * (size_t)mesh->vertex_count)
        size *= 2;
    uint32_t *table = array_create(size, sizeof *table); /* vertices plus one */
    if (!table)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        size_t slot = hash_point(mesh->positions[vertex]) & (size - 1);
        while (table[slot] &&
               !vec3_equal(mesh->positions[table[slot] - 1], mesh->positions[vertex]))
            slot = (slot + 1) & (size - 1);
        table[slot] = table[slot] ? table[slot] : vertex + 1;
        places[vertex] = table[slot] - 1;
    }
    free(table);
    return true;
}

static uint32_t edge_end(const struct joiner *joiner, uint32_t edge, uint32_t end) {
    return joiner->places[joiner->mesh->triangles[edge / 3][(edge + end) % 3]];
}

static uint32_t root_of(uint32_t *roots, uint32_t triangle) {
    while (roots[triangle] != triangle)
        triangle = roots[triangle] = roots[roots[triangle]];
    return triangle;
}

static bool are_mates(const struct joiner *joiner, uint32_t edge, uint32_t other) {
    const struct mesh *mesh = joiner->mesh;
    return (edge_end(joiner, edge, 0) ^ edge_end(joiner, edge, 1)) ==
               (edge_end(joiner, other, 0) ^ edge_end(joiner, other, 1)) &&
           (mesh->material_count == 1 ||
            mesh->triangle_materials[edge / 3] == mesh->triangle_materials[other / 3]);
}

static void join_edge(struct joiner *joiner, uint32_t edge) {
    uint32_t from = edge_end(joiner, edge, 0), to = edge_end(joiner, edge, 1),
             *list = &joiner->waiting[from < to ? from : to], *link = list;
    for (int tried = 0; *link != NONE && tried < MOST_SEARCHED_EDGES;
         tried++, link = &joiner->next[*link]) {
        uint32_t other = *link;
        if (!are_mates(joiner, edge, other))
            continue;
        *link = joiner->next[other];
        joiner->mates[edge] = other;
        joiner->mates[other] = edge;
        uint32_t first = root_of(joiner->roots, edge / 3),
                 second = root_of(joiner->roots, other / 3);
        joiner->roots[first] = joiner->roots[second] = first < second ? first : second;
        return;
    }
    joiner->mates[edge] = NONE;
    joiner->next[edge] = *list;
    *list = edge;
}

/* Turns the forest into the index of each triangle's part. Returns how many there are. */
static uint32_t number_parts(uint32_t *roots, uint32_t triangle_count) {
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++)
        roots[triangle] = roots[triangle] == triangle ? count++ : roots[roots[triangle]];
    return count;
}

/* The chord stands in for the angle. A border counts as a right angle, and a shared edge once. */
static float fold_at(const struct joiner *joiner, uint32_t edge, vec3 normal) {
    uint32_t mate = joiner->mates[edge];
    if (mate == NONE)
        return PI_F / 2;
    if (mate < edge)
        return 0;
    vec3 other = vec3_normalize(mesh_triangle_normal(joiner->mesh, mate / 3));
    float sign = edge_end(joiner, edge, 0) == edge_end(joiner, mate, 0) ? -1 : 1;
    return vec3_distance(normal, vec3_scale(other, sign)) * vec3_dot(other, other) *
           vec3_dot(normal, normal);
}

static void measure_triangle(const struct joiner *joiner, uint32_t triangle,
                             struct mesh_part *part) {
    const struct mesh *mesh = joiner->mesh;
    vec3 area = mesh_triangle_normal(mesh, triangle), normal = vec3_normalize(area);
    part->area = vec3_add_scaled(part->area, vec3_abs(area), 0.5f);
    for (uint32_t corner = 0; corner < 3; corner++) {
        vec3 from = mesh->positions[mesh->triangles[triangle][corner]],
             to = mesh->positions[mesh->triangles[triangle][(corner + 1) % 3]];
        bool is_first = !part->count && !corner;
        part->lower = is_first ? from : vec3_min(part->lower, from);
        part->upper = is_first ? from : vec3_max(part->upper, from);
        part->folds = vec3_add_scaled(part->folds, vec3_abs(vec3_subtract(to, from)),
                                      fold_at(joiner, 3 * triangle + corner, normal));
    }
    part->count++;
}

static bool gather_parts(struct joiner *joiner, struct mesh_parts *parts) {
    const struct mesh *mesh = joiner->mesh;
    memset(joiner->waiting, 0xff, mesh->vertex_count * sizeof *joiner->waiting);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        joiner->roots[triangle] = triangle;
        for (uint32_t corner = 0; corner < 3; corner++)
            join_edge(joiner, 3 * triangle + corner);
    }
    parts->count = number_parts(joiner->roots, mesh->triangle_count);
    parts->items = array_create(parts->count, sizeof *parts->items);
    if (!parts->items)
        return false;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        measure_triangle(joiner, triangle, &parts->items[parts->triangle_parts[triangle]]);
    for (uint32_t index = 0, end = 0; index < parts->count; index++)
        parts->items[index].first = end += parts->items[index].count;
    for (uint32_t triangle = mesh->triangle_count; triangle-- > 0;)
        parts->triangles[--parts->items[parts->triangle_parts[triangle]].first] = triangle;
    return true;
}

bool mesh_parts_find(struct mesh_parts *parts, const struct mesh *mesh) {
    mesh_parts_clear(parts);
    parts->triangles = array_create(mesh->triangle_count, sizeof(uint32_t));
    parts->triangle_parts = array_create(mesh->triangle_count, sizeof(uint32_t));
    struct joiner joiner = {.mesh = mesh,
                            .places = array_create(mesh->vertex_count, sizeof(uint32_t)),
                            .waiting = array_create(mesh->vertex_count, sizeof(uint32_t)),
                            .next = array_create(mesh->triangle_count, 3 * sizeof(uint32_t)),
                            .mates = array_create(mesh->triangle_count, 3 * sizeof(uint32_t)),
                            .roots = parts->triangle_parts};
    bool is_found = parts->triangles && joiner.roots && joiner.places && joiner.waiting &&
                    joiner.next && joiner.mates && weld(mesh, joiner.places) &&
                    gather_parts(&joiner, parts);
    free(joiner.places);
    free(joiner.waiting);
    free(joiner.next);
    free(joiner.mates);
    if (!is_found)
        mesh_parts_clear(parts);
    return is_found;
}

void mesh_parts_clear(struct mesh_parts *parts) {
    free(parts->items);
    free(parts->triangles);
    free(parts->triangle_parts);
    *parts = (struct mesh_parts){0};
}

float mesh_part_width(const struct mesh_part *part, const struct affine *map) {
    vec3 scale = vec3_make(vec3_length(map->column[0]), vec3_length(map->column[1]),
                           vec3_length(map->column[2])),
         area_scale = vec3_make(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y);
    return PI_F * vec3_length(vec3_multiply(part->area, area_scale)) /
           (vec3_length(vec3_multiply(part->folds, scale)) + 1e-30f);
}
