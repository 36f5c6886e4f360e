#include "geometry/scene/deformation.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

/* Light is laid out on the rest pose unless more than this share of the surface has grown by this
 * factor in area: a patch would then be too large to tell one place from another. */
#define OVERSTRETCHED_SHARE 0.05
#define OVERSTRETCHED_FACTOR 16
/* Of the mesh's diagonal. The steps of the shutter are halved until the last halving moved no
 * vertex by more; what is left is a quarter of that, about a pixel if the mesh fills the picture.
 */
#define SWEEP_DEVIATION 0.004f

static size_t position_bytes(const struct mesh *mesh) {
    return mesh->vertex_count * sizeof(vec3);
}

static float edge_squares(const struct mesh *mesh, uint32_t triangle) {
    const uint32_t *vertices = mesh->triangles[triangle];
    float sum = 0;
    for (int corner = 0; corner < 3; corner++) {
        vec3 edge = vec3_subtract(mesh->positions[vertices[(corner + 1) % 3]],
                                  mesh->positions[vertices[corner]]);
        sum += vec3_dot(edge, edge);
    }
    return sum;
}

static bool is_overstretched(const struct mesh *posed, const struct mesh *rest) {
    double area = 0, stretched_area = 0;
    for (uint32_t triangle = 0; triangle < rest->triangle_count; triangle++) {
        float now = vec3_length(mesh_triangle_normal(posed, triangle));
        area += now;
        if (now > OVERSTRETCHED_FACTOR * vec3_length(mesh_triangle_normal(rest, triangle)) ||
            edge_squares(posed, triangle) > OVERSTRETCHED_FACTOR * edge_squares(rest, triangle))
            stretched_area += now;
    }
    return stretched_area > OVERSTRETCHED_SHARE * area;
}

/* A mesh that was made for this very time is not deformed, and needs no second tree. */
static bool needs_rest(const struct shape *shape) {
    return shape->mesh->positions != shape->rest->positions &&
           !(shape->made && memcmp(shape->mesh->positions, shape->rest->positions,
                                   position_bytes(shape->rest)) == 0);
}

static void clear_sweep(struct deformation *deformation) {
    for (int step = 0; step <= MOST_VERTEX_STEPS; step++) {
        free(deformation->sweep[step]);
        deformation->sweep[step] = NULL;
    }
    deformation->step_count = 0;
}

struct sweeper {
    const struct instance *instance;
    const struct shot *shot;
    struct interval shutter;
    struct shape then; /* borrows the instance's rest mesh */
    struct error *err;
};

/* While another mesh stands in the object's place, this one holds the pose of the frame. */
static bool add_step(struct sweeper *sweeper, uint32_t step) {
    struct deformation *deformation = sweeper->instance->deformation;
    const struct mesh *mesh = deformation->shape.mesh;
    uint32_t object_index = sweeper->instance->object_index, number = 0;
    double time = timing_within(sweeper->shutter, (double)step / MOST_VERTEX_STEPS);
    if (!shape_find_rest(sweeper->shot, object_index, time, &number, sweeper->err))
        return false;
    if (number == sweeper->then.rest_number) {
        if (!shape_set_time(&sweeper->then, sweeper->shot, object_index, time, sweeper->err))
            return false;
        mesh = sweeper->then.mesh;
    }
    deformation->sweep[step] = array_create((size_t)mesh->vertex_count + 1, sizeof(vec3));
    if (!deformation->sweep[step])
        return error_out_of_memory(sweeper->err);
    memcpy(deformation->sweep[step], mesh->positions, position_bytes(mesh));
    return true;
}

/* Whether every other step lies close to the line between its neighbours. */
static bool is_straight(const struct deformation *deformation, uint32_t stride) {
    const struct mesh *mesh = deformation->shape.mesh;
    float limit = SWEEP_DEVIATION * vec3_distance(mesh->lower, mesh->upper);
    for (uint32_t step = stride; step < MOST_VERTEX_STEPS; step += 2 * stride) {
        const vec3 *before = deformation->sweep[step - stride], *middle = deformation->sweep[step],
                   *after = deformation->sweep[step + stride];
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
            if (vec3_distance(vec3_blend(before[vertex], after[vertex], 0.5f), middle[vertex]) >
                limit)
                return false;
    }
    return true;
}

/* Moves the steps to the front of the list, or drops them if nothing moves. */
static void pack_steps(struct deformation *deformation, uint32_t stride) {
    const struct mesh *mesh = deformation->shape.mesh;
    bool moves = false;
    deformation->step_count = MOST_VERTEX_STEPS / stride;
    for (size_t step = 0; step <= deformation->step_count; step++) {
        vec3 *positions = deformation->sweep[step * stride];
        deformation->sweep[step * stride] = NULL;
        deformation->sweep[step] = positions;
        moves = moves || memcmp(positions, mesh->positions, position_bytes(mesh)) != 0;
    }
    if (!moves)
        clear_sweep(deformation);
}

static bool sweep_vertices(const struct instance *instance, const struct shot *shot,
                           struct interval shutter, struct error *err) {
    struct deformation *deformation = instance->deformation;
    struct sweeper sweeper = {
        instance,
        shot,
        shutter,
        {.rest = deformation->shape.rest, .rest_number = deformation->shape.rest_number},
        err};
    bool is_posed = add_step(&sweeper, 0) && add_step(&sweeper, MOST_VERTEX_STEPS);
    uint32_t stride = MOST_VERTEX_STEPS;
    do {
        stride /= 2;
        for (uint32_t step = stride; is_posed && step < MOST_VERTEX_STEPS; step += 2 * stride)
            is_posed = add_step(&sweeper, step);
    } while (is_posed && stride > 1 && !is_straight(deformation, stride));
    shape_clear(&sweeper.then);
    if (is_posed)
        pack_steps(deformation, stride);
    return is_posed;
}

static void add_to_digest(struct digest *digest, const void *bytes, size_t size) {
    struct digest both[2] = {*digest, digest_of_bytes(bytes, bytes ? size : 0)};
    *digest = digest_of_bytes(both, sizeof both);
}

/* Returns whether it differs from the one that it replaces. */
static bool replace_digest(struct digest *kept, struct digest digest) {
    bool differs = strcmp(kept->text, digest.text) != 0;
    *kept = digest;
    return differs;
}

static bool has_new_pose(struct deformation *deformation) {
    const struct mesh *mesh = deformation->shape.mesh;
    struct digest digest = {0};
    if (deformation->shape.posed_changes & CHANGE_SHAPE) {
        add_to_digest(&digest, mesh->positions, position_bytes(mesh));
        add_to_digest(&digest, mesh->normals, position_bytes(mesh));
        add_to_digest(&digest, mesh->extras, mesh->vertex_count * sizeof *mesh->extras);
        for (int step = 0; step <= MOST_VERTEX_STEPS; step++)
            add_to_digest(&digest, deformation->sweep[step], position_bytes(mesh));
    }
    return replace_digest(&deformation->pose_digest, digest);
}

static bool has_new_data(struct deformation *deformation) {
    const struct mesh *mesh = deformation->shape.mesh;
    struct digest digest = {0};
    if (deformation->shape.posed_changes & CHANGE_VERTEX_DATA) {
        add_to_digest(&digest, mesh->colors, mesh->vertex_count * sizeof *mesh->colors);
        add_to_digest(&digest, mesh->coordinates, mesh->vertex_count * sizeof *mesh->coordinates);
    }
    return replace_digest(&deformation->data_digest, digest);
}

/* An object that is absent reads no files. */
static bool pose_shape(const struct instance *instance, const struct shot *shot,
                       const struct timing *timing, struct error *err) {
    struct deformation *deformation = instance->deformation;
    clear_sweep(deformation);
    if (!timing_pose_object(shot, instance->object_index, timing).visible) {
        shape_clear(&deformation->shape);
        deformation->shape.rest_number = REST_MESH_NONE;
        return true;
    }
    return shape_set_time(&deformation->shape, shot, instance->object_index, timing->time, err) &&
           (!(timing->sweep.low < timing->sweep.high) ||
            !(deformation->shape.posed_changes & CHANGE_SHAPE) ||
            sweep_vertices(instance, shot, timing->sweep, err));
}

/* While it has no mesh, its own stands in, unseen. */
static uint32_t shown_rest_number(const struct shape *shape) {
    return shape->rest_number == REST_MESH_NONE ? REST_MESH_OWN : shape->rest_number;
}

static void choose_meshes(struct instance *instance, const struct shot *shot) {
    struct deformation *deformation = instance->deformation;
    const struct shape *shape = &deformation->shape;
    bool is_deformed = shape->mesh && needs_rest(shape);
    deformation->is_own_rest = is_deformed && is_overstretched(shape->mesh, shape->rest);
    instance->is_empty = !shape->mesh;
    instance->mesh = shape->mesh ? shape->mesh : shot->meshes[instance->mesh_index];
    instance->rest = is_deformed && !deformation->is_own_rest ? shape->rest : NULL;
}

static bool is_same_timing(const struct timing *first, const struct timing *second) {
    return first->time == second->time && first->sweep.low == second->sweep.low &&
           first->sweep.high == second->sweep.high && first->mean.low == second->mean.low &&
           first->mean.high == second->mean.high;
}

bool deformation_set_timing(struct instance *instance, const struct shot *shot,
                            const struct timing *timing, unsigned *changes, struct error *err) {
    struct deformation *deformation = instance->deformation;
    if (deformation->is_set && is_same_timing(timing, &deformation->timing))
        return true;
    uint32_t old_number = shown_rest_number(&deformation->shape);
    bool was_own_rest = deformation->is_own_rest;
    if (!pose_shape(instance, shot, timing, err))
        return false;
    choose_meshes(instance, shot);
    bool is_replaced = !deformation->is_set || shown_rest_number(&deformation->shape) != old_number,
         has_moved = has_new_pose(deformation) || is_replaced;
    deformation->is_set = true;
    deformation->timing = *timing;
    deformation->pose_version += has_moved;
    deformation->rest_version +=
        is_replaced || (has_moved && (was_own_rest || deformation->is_own_rest));
    *changes |= has_moved ? CHANGE_PLACEMENT : 0u;
    if (has_new_data(deformation))
        *changes |= CHANGE_COLOR | (instance->is_moving ? CHANGE_OPTICS : 0u);
    return !is_replaced || instance_allocate_materials(instance) || error_out_of_memory(err);
}

void deformation_destroy(struct deformation *deformation) {
    if (!deformation)
        return;
    clear_sweep(deformation);
    shape_clear(&deformation->shape);
    free(deformation);
}

/* Along its first edge, across that, and along its normal. The last is zero if it has no area. */
static struct affine triangle_frame(const vec3 corners[3]) {
    struct affine edges = {.column = {vec3_subtract(corners[1], corners[0]),
                                      vec3_normalize(vec3_subtract(corners[2], corners[0]))}};
    return affine_without_scale(&edges);
}

vec3 deformation_settle_hit(const struct instance *instance, struct packet *packet, int lane,
                            vec3 direction) {
    const struct deformation *deformation = instance->deformation;
    uint32_t triangle = packet->triangle[lane];
    float place = packet->times[lane] * (float)deformation->step_count;
    uint32_t step = (uint32_t)float_min(place, (float)deformation->step_count - 1);
    vec3 swept[3], posed[3];
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = instance->mesh->triangles[triangle][corner];
        swept[corner] =
            affine_point(&instance->to_scene,
                         vec3_blend(deformation->sweep[step][vertex],
                                    deformation->sweep[step + 1][vertex], place - (float)step));
    }
    instance_triangle_corners(instance, triangle, posed);
    struct affine then = triangle_frame(swept), now = triangle_frame(posed);
    if (vec3_equal(then.column[2], vec3_all(0)) || vec3_equal(now.column[2], vec3_all(0)))
        return direction;
    lane_set(packet->normal, lane, vec3_scale(now.column[2], instance->is_mirrored ? -1 : 1));
    return vec3_normalize(affine_direction(&now, affine_transposed(&then, direction)));
}
