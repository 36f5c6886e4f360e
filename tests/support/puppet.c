#include "tests/support/puppet.h"

#include "geometry/base/affine.h"
#include "geometry/mesh/prototype.h"

/* Of the rest mesh's units: the step by which the slopes of a motion are taken. */
#define SLOPE_STEP 0x1p-8f

static struct shot_object object_of(const void *source, uint32_t index) {
    const struct puppet *puppet = source;
    struct shot_object object = movie_shot(&puppet->movie).object(source, index);
    if (index == 0)
        object.changes |= (puppet->puppetry.move ? CHANGE_SHAPE : 0u) |
                          (puppet->puppetry.paint ? CHANGE_VERTEX_DATA : 0u) |
                          (puppet->puppetry.replace ? CHANGE_MESH : 0u);
    return object;
}

static bool find_rest_mesh(const void *source, uint32_t index, double time, uint32_t *number,
                           struct error *err) {
    (void)index;
    (void)err;
    *number = ((const struct puppet *)source)->puppetry.replace(time);
    return true;
}

static struct mesh *make_rest_mesh(const void *source, uint32_t index, uint32_t number,
                                   struct error *err) {
    (void)source;
    (void)index;
    if (number <= PROTOTYPE_COUNT)
        return prototype_create((enum prototype)(number - 1), err);
    error_set(err, ERROR_INPUT, (struct place){0}, "mesh %u is missing", number);
    return NULL;
}

static vec3 moved_normal(const struct puppetry *puppetry, vec3 point, vec3 normal, double time) {
    if (vec3_equal(normal, vec3_all(0)))
        return normal;
    struct affine frame = affine_about(point, normal);
    vec3 slopes[2];
    for (int side = 0; side < 2; side++)
        slopes[side] = vec3_subtract(
            puppetry->move(vec3_add_scaled(point, frame.column[side], SLOPE_STEP), time),
            puppetry->move(vec3_add_scaled(point, frame.column[side], -SLOPE_STEP), time));
    return vec3_normalize(vec3_cross(slopes[0], slopes[1]));
}

static bool pose_vertices(const void *source, uint32_t index, double time, const struct mesh *rest,
                          struct mesh *posed, struct error *err) {
    (void)index;
    (void)err;
    const struct puppetry *puppetry = &((const struct puppet *)source)->puppetry;
    vec3 origin = vec3_make((float)rest->origin[0], (float)rest->origin[1], (float)rest->origin[2]);
    for (uint32_t vertex = 0; vertex < rest->vertex_count; vertex++) {
        vec3 point = vec3_add(rest->positions[vertex], origin);
        if (puppetry->move)
            posed->positions[vertex] = vec3_subtract(puppetry->move(point, time), origin);
        if (puppetry->move && rest->normals)
            posed->normals[vertex] = moved_normal(puppetry, point, rest->normals[vertex], time);
        if (puppetry->paint)
            posed->colors[vertex] = puppetry->paint(point, time);
    }
    return true;
}

struct shot puppet_shot(struct puppet *puppet, struct set *set, struct puppetry puppetry) {
    *puppet = (struct puppet){*set_movie(set), puppetry};
    struct shot shot = movie_shot(&puppet->movie);
    shot.object = object_of;
    shot.find_rest_mesh = find_rest_mesh;
    shot.make_rest_mesh = make_rest_mesh;
    shot.pose_vertices = pose_vertices;
    return shot;
}

void puppet_perform(struct puppet *puppet, struct set *set, struct puppetry puppetry) {
    struct error err = {0};
    set_forget_renderer(set);
    set->renderer =
        renderer_create(puppet_shot(puppet, set, puppetry), set->options, &set->messages, &err);
    assert_non_null(set->renderer);
}
