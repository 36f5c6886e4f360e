#include "geometry/scene/clearance.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "geometry/scene/plan.h"

/* Sheets of few triangles are taken for decals. Each instance moves further than the last few that
 * it meets, so decals stack in the order of the script, and flush faces of glass part. */
enum {
    MOST_DECAL_TRIANGLES = 64,
    REMEMBERED_COUNT = 32,
    MOST_DECAL_STEPS = 64,
    MOST_OTHER_STEPS = 8
};
/* Of the mean thickness of a solid. A thin wall must not be turned inside out. */
#define MOST_THICKNESS_SHARE 0.15f
/* Projected over true area, from which triangles make a sheet and enclose nothing. */
#define SHEET_AREA_SHARE 0.5f
/* A vertex moves further to carry faces that lean from it, but no further than for this cosine. */
#define LEAST_CORNER_COSINE 0.3f

/* Instances that want the same moves share one copy. */
struct moved_mesh {
    struct mesh mesh; /* it borrows all but its positions */
    uint32_t source_index;
    vec3 steps;     /* along each local axis, in powers of two; negative to turn a decal over */
    uint32_t kinds; /* a hash of which materials are clear, and which solid */
};

struct clearance {
    struct mesh **meshes; /* the shot's own, and then the copies */
    size_t count, capacity, own_count;
};

static bool is_clear(const struct bsdf *bsdf) {
    return bsdf->lets_through || bsdf->glass > 0;
}

/* 0 if nothing of it is clear. */
static uint32_t material_kinds(const struct instance *instance) {
    uint32_t kinds = 0;
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        if (is_clear(&instance->bsdfs[index]))
            kinds = hash_combine(kinds, 2 * index + bsdf_is_solid(&instance->bsdfs[index])) | 1;
    return kinds;
}

/* Twice the area along the normal, in a space where each step is 1 long. */
static vec3 area_in_steps(const struct mesh *mesh, uint32_t triangle, vec3 steps) {
    return vec3_scale(vec3_multiply(mesh_triangle_normal(mesh, triangle), steps),
                      1 / (steps.x * steps.y * steps.z));
}

/* In steps, along the normals of this material's faces. */
static float material_shift(const struct instance *instance, const struct bsdf *bsdf, vec3 steps,
                            float earlier_shifts) {
    const struct mesh *mesh = instance->mesh;
    double area = 0, volume = 0;
    vec3 projected = vec3_all(0);
    for (uint32_t triangle = 0; bsdf_is_solid(bsdf) && triangle < mesh->triangle_count; triangle++)
        if (instance_bsdf(instance, triangle) == bsdf) {
            vec3 across = area_in_steps(mesh, triangle, steps);
            area += vec3_length(across) / 2;
            projected = vec3_add_scaled(projected, across, 0.5f);
            volume += vec3_dot(mesh_triangle_normal(mesh, triangle),
                               mesh->positions[mesh->triangles[triangle][0]]) /
                      (6.0 * steps.x * steps.y * steps.z);
        }
    if (vec3_length(projected) < SHEET_AREA_SHARE * area)
        return -float_min((float)(MOST_THICKNESS_SHARE * 2 * fabs(volume) / area), 1);
    return 1 + fmodf(earlier_shifts, 4);
}

struct vertex_move {
    vec3 direction;
    float shift, least_cosine;
    bool is_pinned; /* an opaque face shares it */
};

static void plan_moves(const struct instance *instance, vec3 steps, const float *shifts,
                       struct vertex_move *moves) {
    const struct mesh *mesh = instance->mesh;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            float shift = shifts[instance_bsdf(instance, triangle) - instance->bsdfs];
            vec3 normal =
                shift != 0 ? vec3_normalize(area_in_steps(mesh, triangle, steps)) : vec3_all(0);
            for (int corner = 0; corner < 3; corner++) {
                struct vertex_move *move = &moves[mesh->triangles[triangle][corner]];
                move->is_pinned |= shift == 0;
                if (!pass)
                    *move = (struct vertex_move){vec3_add(move->direction, normal), shift, 1,
                                                 move->is_pinned};
                else if (vec3_dot(normal, normal) > 0)
                    move->least_cosine = float_min(
                        move->least_cosine, vec3_dot(normal, vec3_normalize(move->direction)));
            }
        }
}

static void move_vertices(struct moved_mesh *copy, const struct vertex_move *moves) {
    struct mesh *mesh = &copy->mesh;
    for (uint32_t index = 0; index < mesh->vertex_count; index++) {
        const struct vertex_move *move = &moves[index];
        if (move->is_pinned || move->shift == 0)
            continue;
        vec3 *position = &mesh->positions[index];
        *position =
            vec3_add_scaled(*position, vec3_multiply(vec3_normalize(move->direction), copy->steps),
                            move->shift / float_max(move->least_cosine, LEAST_CORNER_COSINE));
        mesh->lower = vec3_min(mesh->lower, *position);
        mesh->upper = vec3_max(mesh->upper, *position);
    }
}

static bool fill_copy(struct moved_mesh *copy, const struct instance *instance) {
    const struct mesh *mesh = instance->mesh;
    copy->mesh = *mesh;
    copy->mesh.positions = array_create((size_t)mesh->vertex_count + 1, sizeof(vec3));
    float *shifts = array_create(mesh->material_count, sizeof *shifts), outward_count = 0;
    struct vertex_move *moves = array_create(mesh->vertex_count, sizeof *moves);
    bool has_memory = copy->mesh.positions && shifts && moves;
    for (uint32_t index = 0; has_memory && index < mesh->material_count; index++)
        if (is_clear(&instance->bsdfs[index])) {
            shifts[index] = material_shift(instance, &instance->bsdfs[index], vec3_abs(copy->steps),
                                           outward_count);
            outward_count += (float)(shifts[index] > 0);
        }
    if (has_memory) {
        memcpy(copy->mesh.positions, mesh->positions, mesh->vertex_count * sizeof(vec3));
        plan_moves(instance, vec3_abs(copy->steps), shifts, moves);
        move_vertices(copy, moves);
    }
    free(shifts);
    free(moves);
    return has_memory;
}

static bool take_copy(struct clearance *clearance, struct instance *instance, vec3 steps,
                      uint32_t kinds) {
    size_t index = clearance->own_count;
    for (; index < clearance->count; index++) {
        const struct moved_mesh *copy = (const struct moved_mesh *)clearance->meshes[index];
        if (copy->source_index == instance->mesh_index && copy->kinds == kinds &&
            vec3_equal(copy->steps, steps))
            break;
    }
    if (index == clearance->count) {
        struct moved_mesh *copy =
            ARRAY_RESERVE(clearance->meshes, clearance->capacity, clearance->count + 1)
                ? array_create(1, sizeof *copy)
                : NULL;
        if (!copy)
            return false;
        *copy = (struct moved_mesh){.source_index = instance->mesh_index, steps, kinds};
        clearance->meshes[clearance->count++] = &copy->mesh;
        if (!fill_copy(copy, instance))
            return false;
    }
    instance->mesh = clearance->meshes[index];
    instance->mesh_index = (uint32_t)index;
    return true;
}

/* A quarter more than instance_ray_offset can be, wherever the instance goes. */
static float least_step(struct plan_reach reach) {
    return 1.25f * 0x1p-19f * (2.75f * reach.farthest_point + 1.75f * reach.farthest_origin);
}

/* The normal that all of a small mesh's faces share, in scene space; or zero. */
static vec3 decal_normal(const struct instance *instance) {
    const float parallel_cosine = 0.999f;
    if (instance->mesh->triangle_count > MOST_DECAL_TRIANGLES)
        return vec3_all(0);
    vec3 normal = instance_front_normal(instance, 0);
    for (uint32_t triangle = 1; triangle < instance->mesh->triangle_count; triangle++)
        if (vec3_dot(normal, instance_front_normal(instance, triangle)) < parallel_cosine)
            return vec3_all(0);
    return normal;
}

struct stack {
    const struct instance *items[REMEMBERED_COUNT];
    size_t count;
    vec3 cameras[PLAN_MOST_KEYS];
    uint32_t camera_count;
};

/* A script need not care which way a quad faces. */
static bool is_seen_only_from_behind(const struct stack *stack, const struct instance *instance,
                                     vec3 normal) {
    bool is_behind = !instance->is_moving;
    for (uint32_t index = 0; index < stack->camera_count && is_behind; index++)
        is_behind = vec3_dot(vec3_subtract(stack->cameras[index], instance->center), normal) < 0;
    return is_behind;
}

/* Returns the step that lifts it clear of those beneath. */
static float stack_up(struct stack *stack, const struct instance *instance, float step,
                      float most_steps) {
    float lift = step;
    for (size_t index = 0; index < stack->count && index < REMEMBERED_COUNT; index++) {
        const struct instance *other = stack->items[index];
        if (vec3_largest(vec3_max(vec3_subtract(other->lower, instance->upper),
                                  vec3_subtract(instance->lower, other->upper))) < step)
            lift = float_max(lift, other->clearance + step);
    }
    stack->items[stack->count++ % REMEMBERED_COUNT] = instance;
    return lift < most_steps * step ? lift : step;
}

static bool clear_instance(struct scene *scene, struct instance *instance, struct stack *stack) {
    uint32_t kinds = instance->deformation ? 0 : material_kinds(instance);
    if (!kinds || !(instance->is_visible || instance->is_moving))
        return true;
    struct plan_reach reach = plan_reach(scene, instance);
    vec3 normal = decal_normal(instance), scale = plan_largest_scale(scene, instance), steps;
    bool is_decal = vec3_dot(normal, normal) > 0;
    float step = stack_up(stack, instance, least_step(reach),
                          is_decal ? MOST_DECAL_STEPS : MOST_OTHER_STEPS);
    if (!isnormal(step))
        return true;
    for (int axis = 0; axis < 3; axis++)
        steps.axis[axis] =
            float_clamp(ldexpf(2, ilogbf(step / scale.axis[axis])), 0x1p-40f, 0x1p40f);
    instance->clearance = vec3_largest(vec3_multiply(steps, scale));
    if (is_decal && is_seen_only_from_behind(stack, instance, normal))
        steps = vec3_negate(steps);
    return take_copy(scene->clearance, instance, steps, kinds);
}

bool clearance_apply(struct scene *scene) {
    struct clearance *clearance = scene->clearance = array_create(1, sizeof *clearance);
    if (!clearance)
        return false;
    for (; clearance->count < scene->shot.mesh_count; clearance->own_count = ++clearance->count) {
        if (!ARRAY_RESERVE(clearance->meshes, clearance->capacity, clearance->count + 1))
            return false;
        clearance->meshes[clearance->count] = scene->shot.meshes[clearance->count];
    }
    struct stack stack = {.camera_count = plan_key_count(scene)};
    for (uint32_t index = 0; index < stack.camera_count; index++)
        stack.cameras[index] = plan_camera(scene, index).map.translation;
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (!clear_instance(scene, &scene->instances[index], &stack))
            return false;
    scene->shot.meshes = clearance->meshes;
    scene->shot.mesh_count = (uint32_t)clearance->count;
    return true;
}

void clearance_destroy(struct clearance *clearance) {
    if (!clearance)
        return;
    for (size_t index = clearance->own_count; index < clearance->count; index++) {
        free(clearance->meshes[index]->positions);
        free(clearance->meshes[index]);
    }
    free(clearance->meshes);
    free(clearance);
}
