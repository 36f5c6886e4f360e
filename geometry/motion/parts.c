#include "geometry/motion/parts.h"

#include "geometry/motion/look.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/rotation.h"
#include "geometry/motion/timeline.h"

static struct clip_time clip_time_of(const struct movie_object *object, struct moment moment) {
    return acting_clip_time(&object->motion->acting, clock_moment(object->motion->clock, moment));
}

struct transform parts_to_file(const struct movie_object *object, struct moment moment) {
    const struct model_part *part = object->part;
    struct transform result =
        clips_node_to_whole(&object->model->clips, clip_time_of(object, moment), part->anchor);
    result = transform_compose(&result, &part->to_anchor);
    if (part->kind != PART_LAMP)
        return result;
    const struct asset_lamp *lamp = &object->model->asset->lamps[part->index];
    bool is_area = lamp->kind == ASSET_LAMP_AREA;
    double width = is_area ? lamp->size[0] : 1, height = is_area ? lamp->size[1] : 1;
    return transform_compose(
        &result, &(struct transform){{{width, 0, 0, 0}, {0, -height, 0, 0}, {0, 0, -1, 0}}});
}

bool parts_is_shown(const struct movie_object *object, struct moment moment) {
    return clips_show_node(&object->model->clips, clip_time_of(object, moment),
                           object->part->shown_with);
}

static void column_of(const struct transform *transform, int column, double result[3]) {
    for (int axis = 0; axis < 3; axis++)
        result[axis] = transform->row[axis][column];
}

static void turn_into_sun(struct object_pose *pose) {
    double toward[3];
    column_of(&pose->to_world, 2, toward);
    rotation_normalize(toward, toward);
    pose->to_world = transform_identity();
    for (int axis = 0; axis < 3; axis++)
        pose->to_world.row[axis][3] = 0 - toward[axis];
    pose->at_infinity = true;
    pose->sun_width_degrees = MOVIE_SUN_DEGREES;
}

/* The looks of the script's object are not a lamp's, so it starts from those of the air: none. */
static void pose_lamp(const struct movie *movie, struct asset_lamp lamp, struct moment moment,
                      struct object_pose *pose) {
    pose->look = look_at_moment(movie->air, NULL, moment);
    pose->look.light =
        vec3_min(vec3_scale(lamp.color, (float)lamp.intensity), vec3_all((float)MOTION_MAX_VALUE));
    pose->beam = look_beam(movie->air, moment);
    pose->layers.count = 0;
    if (lamp.range > 0 && lamp.kind != ASSET_LAMP_SUN)
        pose->beam.limit = (float)lamp.range;
    if (lamp.kind == ASSET_LAMP_SPOT) {
        pose->beam.spot_degrees = (float)(lamp.outer_radians * (180 / PI));
        pose->beam.edge_degrees = (float)((lamp.outer_radians - lamp.inner_radians) * (180 / PI));
    }
    if (lamp.kind == ASSET_LAMP_SUN)
        turn_into_sun(pose);
}

void parts_pose(const struct movie *movie, const struct movie_object *object, struct moment moment,
                struct object_pose *pose) {
    const struct model_part *part = object->part;
    const struct clips *clips = &object->model->clips;
    struct clip_time at = clip_time_of(object, moment);
    pose->to_world = placement_of_mesh(movie, object, moment);
    pose->visible = pose->visible && parts_is_shown(object, moment);
    if (part->kind == PART_LAMP)
        pose_lamp(movie, clips_lamp(clips, at, part->index), moment, pose);
    if (part->material_index == ASSET_NONE || object->kind != OBJECT_SURFACE)
        return;
    pose->look.has_base = true;
    pose->look.base = clips_material(clips, at, part->material_index,
                                     movie->meshes[object->mesh_index]->materials[0]);
}

/* The nearest to `up` that is square to the direction; or any, if that is along it. */
static void square_up(const double direction[3], double up[3]) {
    struct transform aim = rotation_aim(direction);
    double across = 0, above = 0;
    for (int axis = 0; axis < 3; axis++) {
        across += up[axis] * aim.row[axis][0];
        above += up[axis] * aim.row[axis][1];
    }
    double angle = atan2(across, above);
    for (int axis = 0; axis < 3; axis++)
        up[axis] = sin(angle) * aim.row[axis][0] + cos(angle) * aim.row[axis][1] + 0.0;
}

struct camera_pose parts_pose_camera(const struct movie *movie, const struct movie_object *object,
                                     struct moment moment) {
    struct transform placement = placement_of_mesh(movie, object, moment);
    struct asset_camera camera =
        clips_camera(&object->model->clips, clip_time_of(object, moment), object->part->index);
    struct camera_pose pose = {.name = object->name};
    column_of(&placement, 3, pose.position);
    column_of(&placement, 2, pose.direction);
    column_of(&placement, 1, pose.up);
    rotation_normalize(pose.direction, pose.direction);
    for (int axis = 0; axis < 3; axis++)
        pose.direction[axis] = 0 - pose.direction[axis];
    square_up(pose.direction, pose.up);
    const struct attribute_traits *lens = attribute_traits(ATTRIBUTE_LENS);
    if (camera.projection == PROJECTION_PERSPECTIVE) {
        pose.lens_degrees = interval_clamp(lens->allowed, camera.lens_radians * (180 / PI));
        return pose;
    }
    struct transform outer = placement_of_file(movie, object, moment);
    pose.lens_degrees = lens->fallback;
    pose.view_height = interval_clamp(attribute_traits(ATTRIBUTE_ORTHO)->allowed,
                                      camera.height * cbrt(fabs(transform_determinant(&outer))));
    return pose;
}

struct weighing {
    const struct acting *acting;
    struct moment moment;
};

static void weigh_morph(const void *context, const char *name, size_t place, double *weight) {
    const struct weighing *weighing = context;
    acting_weigh_morph(weighing->acting, weighing->moment, name, place, weight);
}

bool parts_pose_vertices(const struct movie *movie, const struct movie_object *object, double time,
                         const struct mesh *rest, struct mesh *posed, struct error *err) {
    const struct object_motion *motion = object->motion;
    struct moment moment = timeline_moment(movie, time);
    struct weighing weighing = {&motion->acting, clock_moment(motion->clock, moment)};
    return deformer_pose(object->part->deformer, clip_time_of(object, moment),
                         (struct morph_override){weigh_morph, &weighing},
                         motion->crease_degrees >= 0, rest, posed) ||
           error_out_of_memory(err);
}

/* For the node or any of its ancestors. */
static bool line_varies(const struct clips *clips, uint32_t clip, struct clip_targets targets) {
    for (; targets.index != ASSET_NONE;
         targets.index = clips->asset->nodes[targets.index].parent_index)
        if (clips_vary(clips, clip, targets))
            return true;
    return false;
}

static unsigned material_changes(const struct clips *clips, uint32_t clip, uint32_t index) {
    bool recolors = clips_vary(clips, clip, ONE_TARGET(TARGET_BASE_COLOR, index));
    bool glows = clips_vary(
        clips, clip, (struct clip_targets){TARGET_EMISSION_COLOR, TARGET_EMISSION_STRENGTH, index});
    bool turns_rays =
        clips_vary(clips, clip, (struct clip_targets){TARGET_METAL, TARGET_SHEEN_ROUGH, index});
    /* A base colour holds alpha too, and tints metal and glass. */
    return (recolors || turns_rays ? CHANGE_COLOR | CHANGE_OPTICS : 0U) |
           (glows ? CHANGE_LIGHT : 0U);
}

unsigned parts_changes(const struct movie_object *object, unsigned changes, struct period period) {
    const struct model_part *part = object->part;
    const struct clips *clips = &object->model->clips;
    uint32_t clip =
        acting_running_clip(&object->motion->acting, clock_period(object->motion->clock, period));
    if (part->kind != PART_SURFACE)
        changes &= CHANGE_PLACEMENT;
    if (line_varies(clips, clip, NODE_TARGETS(part->anchor)) ||
        line_varies(clips, clip, ONE_TARGET(TARGET_VISIBILITY, part->shown_with)))
        changes |= CHANGE_PLACEMENT;
    if (part->kind == PART_LAMP && (changes || clips_vary(clips, clip, LAMP_TARGETS(part->index))))
        changes |= CHANGE_LIGHT;
    if (part->material_index != ASSET_NONE)
        changes |= material_changes(clips, clip, part->material_index);
    return changes | (part->deformer ? CHANGE_SHAPE : 0U);
}

bool parts_may_emit(const struct movie_object *object) {
    const struct model_part *part = object->part;
    const struct clips *clips = &object->model->clips;
    struct clip_time start = acting_clip_time(&object->motion->acting, (struct moment){0});
    if (part->kind == PART_LAMP) {
        struct asset_lamp lamp = clips_lamp(clips, start, part->index);
        return (lamp.intensity > 0 && vec3_largest(lamp.color) > 0) ||
               clips_vary(clips, start.clip, LAMP_TARGETS(part->index));
    }
    return part->material_index != ASSET_NONE &&
           material_changes(clips, start.clip, part->material_index) & CHANGE_LIGHT;
}

bool parts_cut(const struct movie_object *object, struct period period) {
    const struct clips *clips = &object->model->clips;
    struct clip_time from = clip_time_of(object, period.start);
    double to = clip_time_of(object, period.end).seconds;
    for (uint32_t node = object->part->anchor; node != ASSET_NONE;
         node = clips->asset->nodes[node].parent_index)
        if (clips_jump(clips, from, to, NODE_TARGETS(node)))
            return true;
    return clips_jump(
               clips, from, to,
               (struct clip_targets){TARGET_LENS, TARGET_VIEW_HEIGHT, object->part->index}) ||
           acting_loops_in(&object->motion->acting, clock_period(object->motion->clock, period));
}
