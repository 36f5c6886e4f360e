#include "geometry/check/actor.h"

#include "geometry/base/array.h"

enum { SPARE_FIGURE = 2 };

static void clear_tree(struct figure *figure) {
    box_tree_clear(&figure->tree);
    figure->tree = (struct box_tree){0};
}

/* While the object has no mesh, the tree is that of its own. */
static bool pose_figure(struct actor *actor, struct figure *figure, double time) {
    if (figure->tree.mesh && figure->time == time)
        return true;
    clear_tree(figure);
    figure->time = time;
    return shape_set_time(&figure->shape, actor->shot, actor->object_index, time,
                          actor->failure->err) &&
           (box_tree_build(&figure->tree,
                           figure->shape.mesh ? figure->shape.mesh : actor->tree->mesh) ||
            error_out_of_memory(actor->failure->err));
}

static struct solid solid_of(struct actor *actor, struct figure *figure, double time) {
    struct object_pose pose =
        actor->shot->pose_object(actor->shot->source, actor->object_index, time);
    if (!actor->is_reshaped || !pose.visible)
        return solid_place(actor->tree, &pose);
    bool *has_failed = &actor->failure->has_failed;
    *has_failed = *has_failed || !pose_figure(actor, figure, time);
    pose.visible = !*has_failed && figure->shape.mesh;
    return solid_place(pose.visible ? &figure->tree : actor->tree, &pose);
}

struct solid actor_at(struct actor *actor, double time) {
    return solid_of(actor, &actor->figures[SPARE_FIGURE], time);
}

void actor_begin(struct actor *actor, double time) {
    unsigned changes = shot_object(actor->shot, actor->object_index).changes;
    actor->is_reshaped = changes & (CHANGE_SHAPE | CHANGE_MESH);
    actor->is_moving = actor->is_reshaped || changes & CHANGE_PLACEMENT;
    actor->now = solid_of(actor, &actor->figures[actor->turn], time);
}

static void place_vertex(const struct solid *solid, uint32_t vertex, double world[3]) {
    vec3 point = solid->tree->mesh->positions[vertex];
    transform_point(&solid->to_world, (double[3]){point.x, point.y, point.z}, world);
}

static double farthest_travel(const struct actor *actor) {
    if (!solid_is_present(&actor->now) || !solid_is_present(&actor->before) ||
        actor->figures[0].shape.rest_number != actor->figures[1].shape.rest_number)
        return 0;
    double most = 0;
    for (uint32_t vertex = 0; vertex < actor->now.tree->mesh->vertex_count; vertex++) {
        double from[3], to[3], square = 0;
        place_vertex(&actor->before, vertex, from);
        place_vertex(&actor->now, vertex, to);
        for (int axis = 0; axis < 3; axis++)
            square += (to[axis] - from[axis]) * (to[axis] - from[axis]);
        most = fmax(most, square);
    }
    return sqrt(most);
}

void actor_advance(struct actor *actor, double time) {
    actor->before = actor->now;
    actor->turn ^= 1;
    if (actor->is_moving)
        actor->now = solid_of(actor, &actor->figures[actor->turn], time);
    if (actor->is_reshaped)
        actor->travel = farthest_travel(actor);
    for (int axis = 0; axis < 3; axis++)
        actor->swept[axis] = interval_join(actor->now.bounds[axis], actor->before.bounds[axis]);
}

void actor_clear(struct actor *actor) {
    for (size_t index = 0; index < ARRAY_COUNT(actor->figures); index++) {
        clear_tree(&actor->figures[index]);
        shape_clear(&actor->figures[index].shape);
    }
}
