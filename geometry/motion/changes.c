#include "geometry/motion/changes.h"

#include "geometry/motion/camera_plan.h"
#include "geometry/motion/parts.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/timeline.h"

struct survey {
    const struct movie *movie;
    struct period world;
    bool is_viewer_known, viewer_shifts;
};

static bool pivot_shifts(const struct survey *survey, const struct movie_object *object) {
    const struct object_motion *motion = object->motion;
    const struct object_motion *parent = motion->parent ? motion->parent->motion : NULL;
    struct period own = clock_period(motion->clock, survey->world);
    return (parent && (parent->turns || (parent->shifts && !motion_is_at_infinity(motion)))) ||
           motion_varies(motion, ATTRIBUTE_AT, own) || motion_varies(motion, ATTRIBUTE_CENTER, own);
}

static bool comes_or_goes(const struct object_motion *motion, struct period own) {
    return motion_appears_in(motion, own) &&
           !(motion_is_present(motion, own.start) && motion_is_present(motion, own.end));
}

/* Only a camera that is there throughout, with none before it that ever is, is sure to be used. */
static bool find_viewer_shifts(const struct survey *survey) {
    const struct camera_plan *plan = survey->movie->camera_plan;
    if (plan->turntable.period > 0)
        return true;
    if (plan->camera_count <= 1)
        return plan->camera_count == 1 &&
               (plan->cameras[0]->part || pivot_shifts(survey, plan->cameras[0]));
    const struct movie_object *first = NULL;
    for (uint32_t index = 0; index < plan->camera_count; index++) {
        const struct movie_object *camera = plan->cameras[index];
        if ((!first || camera < first) &&
            motion_appears_in(camera->motion, clock_period(camera->motion->clock, survey->world)))
            first = camera;
    }
    return !first ||
           comes_or_goes(first->motion, clock_period(first->motion->clock, survey->world)) ||
           pivot_shifts(survey, first);
}

static bool aim_varies(struct survey *survey, const struct object_motion *motion,
                       struct period own) {
    if (motion->faces_viewer && !survey->is_viewer_known) {
        survey->viewer_shifts = find_viewer_shifts(survey);
        survey->is_viewer_known = true;
    }
    return motion->shifts || (motion->faces_viewer && survey->viewer_shifts) ||
           (motion->target && pivot_shifts(survey, motion->target)) ||
           motion_varies(motion, ATTRIBUTE_LOOKAT, own);
}

/* Glass and metal are tinted by the colour, and a picture laid over a cut-out may fill its holes.
 */
static bool color_turns_rays(const struct movie *movie, const struct movie_object *object) {
    if (object->kind != OBJECT_SURFACE)
        return false;
    const struct mesh *mesh = movie->meshes[object->mesh_index];
    for (uint32_t index = 0; index < mesh->material_count; index++)
        if (mesh->materials[index].transmission > 0 || mesh->materials[index].metal > 0 ||
            (mesh->materials[index].maps && movie_looks(object)->layering.count > 0))
            return true;
    return motion_has(movie_looks(object), ATTRIBUTE_GLASS) ||
           motion_has(movie_looks(object), ATTRIBUTE_METAL) ||
           layering_has(&movie_looks(object)->layering, LAYER_METAL);
}

static unsigned look_changes(const struct object_motion *looks, bool turns, struct period own) {
    unsigned changes = layering_changes(&looks->layering, own);
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        unsigned change = attribute_traits(attribute)->change;
        if (change != CHANGE_PLACEMENT && motion_varies(looks, attribute, own))
            changes |= change;
    }
    return changes |
           (turns && (looks->profile || motion_has(looks, ATTRIBUTE_SPOT)) ? CHANGE_LIGHT : 0U);
}

static unsigned find_changes(struct survey *survey, const struct movie_object *object) {
    struct object_motion *motion = object->motion;
    struct period own = clock_period(motion->clock, survey->world);
    bool resizes = motion_varies(motion, ATTRIBUTE_SIZE, own);
    motion->shifts = pivot_shifts(survey, object);
    motion->turns = resizes || (motion->parent && motion->parent->motion->turns) ||
                    motion_varies(motion, ATTRIBUTE_ANGLE, own) ||
                    motion_varies(motion, ATTRIBUTE_AXIS, own) ||
                    (placement_is_aimed(object) && aim_varies(survey, motion, own));
    unsigned changes = look_changes(motion, motion->turns, own);
    if (motion->shifts || motion->turns ||
        comes_or_goes(motion, clock_period(motion->clock, timeline_period(survey->movie))))
        changes |= CHANGE_PLACEMENT;
    if (resizes && motion_is_at_infinity(motion))
        changes |= CHANGE_LIGHT;
    return changes;
}

void changes_find(struct movie *movie, const uint32_t *order) {
    struct survey survey = {.movie = movie, .world = timeline_exposed_period(movie)};
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct movie_object *object = &movie->objects[order[index]];
        if (!object->owner)
            object->changes = find_changes(&survey, object);
    }
    /* Backward, so that extras see what the script alone does to their owners. */
    for (uint32_t index = movie->object_count; index-- > 0;) {
        struct movie_object *object = &movie->objects[index];
        unsigned changes = (object->owner ? object->owner : object)->changes;
        if (object->looks)
            changes |= look_changes(object->looks, object->motion->turns,
                                    clock_period(object->motion->clock, survey.world));
        if ((changes & CHANGE_COLOR) && color_turns_rays(movie, object))
            changes |= CHANGE_OPTICS;
        object->changes = object->part ? parts_changes(object, changes, survey.world) : changes;
    }
    movie->has_changing_sky = motion_varies(movie->air, ATTRIBUTE_SKY, survey.world) ||
                              motion_varies(movie->air, ATTRIBUTE_SKY_ANGLE, survey.world);
}
