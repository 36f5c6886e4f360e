#include "geometry/scene/shape.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

/* With a spare item, as struct mesh asks for its positions. */
static void *copy_vertex_array(const void *items, const struct mesh *mesh, size_t item_size,
                               bool *has_memory) {
    void *copy = items ? array_create((size_t)mesh->vertex_count + 1, item_size) : NULL;
    if (copy)
        memcpy(copy, items, mesh->vertex_count * item_size);
    *has_memory &= copy || !items;
    return copy;
}

static bool create_posed(struct shape *shape, unsigned changes) {
    const struct mesh *rest = shape->rest;
    struct mesh *posed = shape->posed = array_create(1, sizeof *posed);
    if (!posed)
        return false;
    bool has_memory = true;
    *posed = *rest;
    posed->textures = NULL;
    shape->posed_changes = changes;
    if (changes & CHANGE_SHAPE) {
        posed->is_sphere = false;
        posed->rest = rest;
        posed->positions = copy_vertex_array(rest->positions, rest, sizeof(vec3), &has_memory);
        posed->normals = copy_vertex_array(rest->normals, rest, sizeof(vec3), &has_memory);
        posed->extras = copy_vertex_array(rest->extras, rest, sizeof *rest->extras, &has_memory);
    }
    if (changes & CHANGE_VERTEX_DATA) {
        posed->colors = copy_vertex_array(rest->colors, rest, sizeof(vec3), &has_memory);
        posed->coordinates =
            copy_vertex_array(rest->coordinates, rest, sizeof *rest->coordinates, &has_memory);
    }
    return has_memory;
}

void shape_clear(struct shape *shape) {
    if (shape->posed_changes & CHANGE_SHAPE) {
        free(shape->posed->positions);
        free(shape->posed->normals);
        free(shape->posed->extras);
    }
    if (shape->posed_changes & CHANGE_VERTEX_DATA) {
        free(shape->posed->colors);
        free(shape->posed->coordinates);
    }
    free(shape->posed);
    mesh_destroy(shape->made);
    memset(shape, 0, sizeof *shape);
}

bool shape_find_rest(const struct shot *shot, uint32_t object_index, double time, uint32_t *number,
                     struct error *err) {
    *number = REST_MESH_OWN;
    return !(shot_object(shot, object_index).changes & CHANGE_MESH) ||
           shot->find_rest_mesh(shot->source, object_index, time, number, err);
}

/* The old mesh goes before the new one comes, so that memory never holds both. */
static bool set_rest(struct shape *shape, const struct shot *shot, uint32_t object_index,
                     double time, struct error *err) {
    struct shot_object object = shot_object(shot, object_index);
    uint32_t number = REST_MESH_OWN;
    if (!shape_find_rest(shot, object_index, time, &number, err))
        return false;
    if (shape->rest && number == shape->rest_number)
        return true;
    shape_clear(shape);
    shape->rest_number = number;
    if (number == REST_MESH_NONE)
        return true;
    if (number != REST_MESH_OWN)
        shape->made = shot->make_rest_mesh(shot->source, object_index, number, err);
    shape->mesh = shape->rest =
        number == REST_MESH_OWN ? shot->meshes[object.mesh_index] : shape->made;
    return shape->rest;
}

/* False if a position is not finite. */
static bool find_bounds(struct mesh *mesh) {
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY), zero = vec3_all(0);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (int corner = 0; corner < 3; corner++) {
            vec3 position = mesh->positions[mesh->triangles[triangle][corner]];
            lower = vec3_min(lower, position);
            upper = vec3_max(upper, position);
            zero = vec3_add_scaled(zero, position, 0);
        }
    mesh->lower = lower;
    mesh->upper = upper;
    return vec3_equal(zero, vec3_all(0));
}

static bool pose_vertices(struct shape *shape, const struct shot *shot, uint32_t object_index,
                          double time, struct error *err) {
    struct shot_object object = shot_object(shot, object_index);
    unsigned changes = object.changes & (CHANGE_SHAPE | CHANGE_VERTEX_DATA);
    if (!changes || !shape->rest)
        return true;
    if (!shape->posed && !create_posed(shape, changes))
        return error_out_of_memory(err);
    shape->mesh = shape->posed;
    if (!shot->pose_vertices(shot->source, object_index, time, shape->rest, shape->posed, err))
        return false;
    return !(changes & CHANGE_SHAPE) || find_bounds(shape->posed) ||
           error_set(err, ERROR_INPUT, object.place,
                     "'%s' has a vertex that is not finite at time %g", object.name, time);
}

bool shape_set_time(struct shape *shape, const struct shot *shot, uint32_t object_index,
                    double time, struct error *err) {
    if (set_rest(shape, shot, object_index, time, err) &&
        pose_vertices(shape, shot, object_index, time, err))
        return true;
    shape_clear(shape);
    return false;
}
