#include "geometry/detail/deforming.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/check/box_tree.h"
#include "geometry/detail/poses.h"
#include "geometry/detail/simplify.h"

/* Each round puts back more triangles. If the last still strays, all of them stay. */
enum { MOST_ROUNDS = 6 };
/* Of the error: what the rest pose may spend. Bending gets the remainder. */
#define REST_SHARE 0.5f

/* The point of the simpler mesh that stands for a vertex. */
struct anchor {
    uint32_t triangle;
    float u, v;
    float distance; /* at rest */
};

struct trial {
    const struct shot *shot;
    uint32_t object_index;
    const struct mesh *full;
    float error;
    struct shape shape;
    bool *is_kept; /* by triangle */
    bool *strays;  /* by vertex */
    struct anchor *anchors;
    struct error *err;
};

static void try_anchor(const struct mesh *mesh, vec3 point, struct anchor anchor,
                       struct anchor *best) {
    anchor.distance = vec3_distance(
        point, mesh_interpolate(mesh, mesh->positions, anchor.triangle, anchor.u, anchor.v));
    if (anchor.distance < best->distance)
        *best = anchor;
}

static float share_along(vec3 offset, vec3 edge) {
    return float_clamp(vec3_dot(offset, edge) / vec3_dot(edge, edge), 0, 1);
}

/* The nearest point is on an edge, unless it is straight below. */
static void try_triangle(const struct mesh *mesh, uint32_t triangle, vec3 point,
                         struct anchor *best) {
    const uint32_t *vertices = mesh->triangles[triangle];
    vec3 corner = mesh->positions[vertices[0]], offset = vec3_subtract(point, corner),
         first = vec3_subtract(mesh->positions[vertices[1]], corner),
         second = vec3_subtract(mesh->positions[vertices[2]], corner),
         normal = vec3_cross(first, second);
    float u = vec3_dot(vec3_cross(offset, second), normal) / vec3_dot(normal, normal),
          v = vec3_dot(vec3_cross(first, offset), normal) / vec3_dot(normal, normal),
          across = share_along(vec3_subtract(offset, first), vec3_subtract(second, first));
    if (u >= 0 && v >= 0 && u + v <= 1)
        try_anchor(mesh, point, (struct anchor){triangle, u, v, 0}, best);
    try_anchor(mesh, point, (struct anchor){triangle, share_along(offset, first), 0, 0}, best);
    try_anchor(mesh, point, (struct anchor){triangle, 0, share_along(offset, second), 0}, best);
    try_anchor(mesh, point, (struct anchor){triangle, 1 - across, across, 0}, best);
}

static float distance_to_node(const struct box_tree *tree, struct box_node node, vec3 point) {
    const struct box *box = &tree->boxes[node.index];
    return vec3_distance(point, vec3_min(vec3_max(point, box->lower), box->upper));
}

static void find_nearest(const struct box_tree *tree, struct box_node node, vec3 point,
                         struct anchor *best) {
    if (!(distance_to_node(tree, node, point) < best->distance))
        return;
    if (box_node_is_leaf(node)) {
        for (uint32_t place = node.first; place < node.first + node.count; place++)
            try_triangle(tree->mesh, tree->triangles[place], point, best);
        return;
    }
    uint32_t nearer = distance_to_node(tree, box_node_child(node, 1), point) <
                      distance_to_node(tree, box_node_child(node, 0), point);
    find_nearest(tree, box_node_child(node, nearer), point, best);
    find_nearest(tree, box_node_child(node, !nearer), point, best);
}

/* A vertex that is left stands for itself, even where another surface touches it. */
static bool find_anchors(const struct trial *trial, const struct mesh *simple) {
    for (uint32_t vertex = 0; vertex < simple->vertex_count; vertex++)
        trial->anchors[vertex] = (struct anchor){.distance = INFINITY};
    for (uint32_t triangle = 0; triangle < simple->triangle_count; triangle++)
        for (int corner = 0; corner < 3; corner++)
            trial->anchors[simple->triangles[triangle][corner]] =
                (struct anchor){triangle, corner == 1 ? 1.0f : 0, corner == 2 ? 1.0f : 0, 0};
    struct box_tree tree = {0};
    bool has_memory = box_tree_build(&tree, simple);
#pragma omp parallel for schedule(dynamic, 1024)
    for (uint32_t vertex = 0; vertex < (has_memory ? simple->vertex_count : 0); vertex++)
        find_nearest(&tree, box_tree_root(&tree), simple->positions[vertex],
                     &trial->anchors[vertex]);
    box_tree_clear(&tree);
    return has_memory;
}

static bool find_strays(struct trial *trial, const struct mesh *simple) {
    if (!find_anchors(trial, simple))
        return error_out_of_memory(trial->err);
    for (uint32_t pose = 0; pose < poses_count(trial->shot); pose++) {
        if (!shape_set_time(&trial->shape, trial->shot, trial->object_index,
                            poses_time(trial->shot, pose), trial->err))
            return false;
        const vec3 *posed = trial->shape.mesh->positions;
        for (uint32_t vertex = 0; vertex < simple->vertex_count; vertex++) {
            const struct anchor *anchor = &trial->anchors[vertex];
            vec3 point = mesh_interpolate(simple, posed, anchor->triangle, anchor->u, anchor->v);
            trial->strays[vertex] |= vec3_distance(posed[vertex], point) >
                                     anchor->distance + (1 - REST_SHARE) * trial->error;
        }
    }
    return true;
}

/* Returns whether that is any more than were kept before. */
static bool keep_around_strays(const struct trial *trial) {
    bool has_more = false;
    for (uint32_t triangle = 0; triangle < trial->full->triangle_count; triangle++)
        for (int corner = 0; corner < 3 && !trial->is_kept[triangle]; corner++)
            if (trial->strays[trial->full->triangles[triangle][corner]])
                has_more = trial->is_kept[triangle] = true;
    return has_more;
}

static struct mesh *run_rounds(struct trial *trial) {
    for (int round = 0;; round++) {
        for (uint32_t index = 0; round == MOST_ROUNDS && index < trial->full->triangle_count;
             index++)
            trial->is_kept[index] = true;
        struct mesh *simple =
            simplify_triangles(trial->full, trial->is_kept, REST_SHARE * trial->error, 0);
        if (!simple) {
            error_out_of_memory(trial->err);
            return NULL;
        }
        if (round == MOST_ROUNDS || !simple->triangle_count)
            return simple;
        bool is_judged = find_strays(trial, simple);
        if (is_judged && !keep_around_strays(trial))
            return simple;
        mesh_destroy(simple);
        if (!is_judged)
            return NULL;
    }
}

struct mesh *deforming_simplify(const struct shot *shot, uint32_t object_index, float error,
                                struct error *err) {
    const struct mesh *full = shot->meshes[shot_object(shot, object_index).mesh_index];
    struct trial trial = {.shot = shot,
                          .object_index = object_index,
                          .full = full,
                          .error = error,
                          .is_kept = array_create(full->triangle_count, sizeof(bool)),
                          .strays = array_create(full->vertex_count, sizeof(bool)),
                          .anchors = array_create(full->vertex_count, sizeof(struct anchor)),
                          .err = err};
    struct mesh *result = NULL;
    if (trial.is_kept && trial.strays && trial.anchors)
        result = run_rounds(&trial);
    else
        error_out_of_memory(err);
    shape_clear(&trial.shape);
    free(trial.is_kept);
    free(trial.strays);
    free(trial.anchors);
    return result;
}
