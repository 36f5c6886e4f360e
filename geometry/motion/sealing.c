#include "geometry/motion/sealing.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/material/maps.h"
#include "geometry/mesh/parts.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/timeline.h"

/* Of the light that leaves a closed surface's back, less than this gets out through its cracks. */
#define MOST_LEAKING_SHARE 0.005
enum { VIEWPOINT_COUNT = 16, MOST_FRAMES = 256 };

/* One mesh that has materials which might be sealed. */
struct candidate {
    struct mesh_parts parts;
    bool *is_sealed; /* by material; NULL in any other mesh */
};

static bool may_be_sealed(const struct material *material) {
    return material->emits_behind && material->alpha == 1 && material->transmission == 0 &&
           material->translucent == 0 && !material->has_vertex_alpha &&
           !material_map(material, MAP_ALPHA);
}

/* Positive from behind (Van Oosterom and Strackee 1983). */
static float solid_angle(const struct mesh *mesh, uint32_t triangle, vec3 point) {
    vec3 ways[3];
    for (int corner = 0; corner < 3; corner++)
        ways[corner] = vec3_normalize(
            vec3_subtract(mesh->positions[mesh->triangles[triangle][corner]], point));
    return 2 * atan2f(vec3_dot(ways[0], vec3_cross(ways[1], ways[2])),
                      1 + vec3_dot(ways[0], ways[1]) + vec3_dot(ways[1], ways[2]) +
                          vec3_dot(ways[2], ways[0]));
}

/* From the middle of any triangle of a closed surface, the backs of the others fill a hemisphere.
 */
static bool is_closed(const struct mesh *mesh, const uint32_t *triangles, uint32_t count) {
    double sum = 0;
    for (uint64_t sample = 0; sample < VIEWPOINT_COUNT; sample++) {
        uint32_t own = triangles[(2 * sample + 1) * count / 2 / VIEWPOINT_COUNT];
        vec3 point = mesh_interpolate(mesh, mesh->positions, own, 1.0f / 3, 1.0f / 3);
        for (uint32_t index = 0; index < count; index++)
            sum += triangles[index] == own ? 0 : solid_angle(mesh, triangles[index], point);
    }
    return sum > (1 - MOST_LEAKING_SHARE) * 2 * PI * VIEWPOINT_COUNT;
}

static bool *seal_of(const struct candidate *candidate, const struct mesh *mesh,
                     const struct mesh_part *part) {
    return &candidate->is_sealed[mesh->triangle_materials[candidate->parts.triangles[part->first]]];
}

static bool examine(const struct mesh *mesh, struct candidate *candidate) {
    bool has_any = false;
    for (uint32_t index = 0; mesh && index < mesh->material_count; index++)
        has_any |= may_be_sealed(&mesh->materials[index]);
    if (!has_any)
        return true;
    candidate->is_sealed = array_create(mesh->material_count, sizeof *candidate->is_sealed);
    if (!candidate->is_sealed || !mesh_parts_find(&candidate->parts, mesh))
        return false;
    for (uint32_t index = 0; index < mesh->material_count; index++)
        candidate->is_sealed[index] = may_be_sealed(&mesh->materials[index]);
    for (uint32_t index = 0; index < candidate->parts.count; index++) {
        const struct mesh_part *part = &candidate->parts.items[index];
        bool *is_sealed = seal_of(candidate, mesh, part);
        *is_sealed =
            *is_sealed && is_closed(mesh, &candidate->parts.triangles[part->first], part->count);
    }
    return true;
}

static bool holds(vec3 lower, vec3 upper, vec3 point) {
    return vec3_equal(point, vec3_min(vec3_max(point, lower), upper));
}

static void let_in(const struct candidate *candidate, const struct mesh *mesh,
                   const struct transform *to_file, const double camera[3]) {
    double place[3];
    transform_point(to_file, camera, place);
    vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.axis[axis] = (float)(place[axis] - mesh->origin[axis]);
    for (uint32_t index = 0;
         holds(mesh->lower, mesh->upper, point) && index < candidate->parts.count; index++) {
        const struct mesh_part *part = &candidate->parts.items[index];
        *seal_of(candidate, mesh, part) &= !holds(part->lower, part->upper, point);
    }
}

static void follow_camera(const struct movie *movie, const struct candidate *candidates) {
    uint32_t count = movie->frame_count < MOST_FRAMES ? movie->frame_count : MOST_FRAMES;
    double times[MOST_FRAMES];
    struct camera_pose cameras[MOST_FRAMES];
    for (uint32_t key = 0; key < count; key++) {
        times[key] =
            movie_frame_time(movie, key > 0 ? 1 + (movie->frame_count - 1) * key / (count - 1) : 1);
        cameras[key] = movie_pose_camera(movie, times[key]);
    }
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->kind != OBJECT_SURFACE || !candidates[object->mesh_index].is_sealed)
            continue;
        struct transform to_file = transform_identity();
        for (uint32_t key = 0; key < count; key++) {
            if (key == 0 || object->changes & CHANGE_PLACEMENT) {
                struct transform to_world =
                    placement_of_mesh(movie, object, timeline_moment(movie, times[key]));
                (void)transform_invert(&to_world, &to_file);
            }
            let_in(&candidates[object->mesh_index], movie->meshes[object->mesh_index], &to_file,
                   cameras[key].position);
        }
    }
}

bool sealing_apply(struct movie *movie) {
    struct candidate *candidates = array_create(movie->mesh_count, sizeof *candidates);
    bool has_memory = candidates, has_any = false;
    for (uint32_t index = 0; has_memory && index < movie->mesh_count; index++) {
        has_memory = examine(movie->meshes[index], &candidates[index]);
        has_any |= candidates[index].is_sealed != NULL;
    }
    if (has_memory && has_any)
        follow_camera(movie, candidates);
    for (uint32_t index = 0; candidates && index < movie->mesh_count; index++) {
        const bool *is_sealed = candidates[index].is_sealed;
        for (uint32_t material = 0; is_sealed && material < movie->meshes[index]->material_count;
             material++)
            movie->meshes[index]->materials[material].emits_behind &= !is_sealed[material];
        mesh_parts_clear(&candidates[index].parts);
        free(candidates[index].is_sealed);
    }
    free(candidates);
    return has_memory;
}
