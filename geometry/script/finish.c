#include "geometry/script/finish.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/mesh_file.h"
#include "geometry/material/maps.h"
#include "geometry/motion/camera_plan.h"
#include "geometry/motion/changes.h"
#include "geometry/motion/faults.h"
#include "geometry/motion/framing.h"
#include "geometry/motion/ordering.h"
#include "geometry/motion/parts.h"
#include "geometry/motion/sealing.h"
#include "geometry/motion/stretch.h"
#include "geometry/motion/timeline.h"
#include "geometry/script/actions.h"
#include "geometry/script/casting.h"
#include "geometry/script/choices.h"
#include "geometry/script/interpolates.h"
#include "geometry/script/playing.h"
#include "geometry/script/simulations.h"
#include "geometry/script/smoothing.h"

enum { MAX_BLEND_DEPTH = 100 };

static const struct period all_time = {{-MOTION_MAX_VALUE, 0}, {MOTION_MAX_VALUE, 0}};

static bool blends_too_deep(const struct object_motion *motion) {
    for (enum attribute attribute = 0; motion->lender && attribute < ATTRIBUTE_COUNT; attribute++)
        for (int component = 0; component < attribute_traits(attribute)->width; component++)
            if (motion_channel(motion, attribute, component)->lent_count > MAX_BLEND_DEPTH)
                return true;
    return false;
}

static bool finish_motions(struct reader *reader) {
    const struct movie *movie = reader->movie;
    if (!motion_finish(movie->air))
        return error_out_of_memory(reader->err);
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (!motion_finish(object->motion))
            return error_out_of_memory(reader->err);
        if (blends_too_deep(object->motion))
            return error_set(reader->err, ERROR_INPUT, (struct place){object->file, object->line},
                             "the colour of '%s' blends through more than %d earlier objects",
                             object->name, MAX_BLEND_DEPTH);
    }
    return true;
}

static bool mesh_emits(const struct mesh *mesh) {
    for (uint32_t index = 0; index < mesh->triangle_count; index++)
        if (vec3_largest(mesh->materials[mesh->triangle_materials[index]].emission) > 0)
            return true;
    return false;
}

static bool has_emitting_material(const struct mesh *mesh) {
    for (uint32_t index = 0; index < mesh->material_count; index++)
        if (vec3_largest(mesh->materials[index].emission) > 0)
            return true;
    return false;
}

static bool shines_by_itself(const struct movie *movie, const struct movie_object *object) {
    if (object->kind == OBJECT_POINT)
        return object->motion->profile;
    return object->kind == OBJECT_SURFACE &&
           layering_has(&movie_looks(object)->layering, LAYER_LIGHT) &&
           !has_emitting_material(movie->meshes[object->mesh_index]);
}

/* A map of light on a dark surface, and a photometric file, need no `light`. This follows the
 * lending, since a copy may have other maps. */
static bool switch_on_lights(struct reader *reader, bool is_for_parts) {
    const struct movie *movie = reader->movie;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if ((is_for_parts && !object->looks) || motion_has(movie_looks(object), ATTRIBUTE_LIGHT) ||
            !shines_by_itself(movie, object))
            continue;
        for (int channel = 0; channel < 3; channel++)
            if (!motion_set_plain(movie_looks(object), ATTRIBUTE_LIGHT, channel, number_of(1)))
                return error_out_of_memory(reader->err);
    }
    return true;
}

/* All times count, not only the span, so that rendering part of a movie keeps its lighting. */
static bool find_emitter(const struct movie *movie, bool *is_mesh_dark) {
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->kind == OBJECT_CAMERA || !motion_appears_in(object->motion, all_time))
            continue;
        if (object->part && parts_may_emit(object))
            return true;
        if (object->part && object->part->kind == PART_LAMP)
            continue;
        if (motion_has(movie_looks(object), ATTRIBUTE_LIGHT)) {
            if (motion_may_emit(movie_looks(object), all_time))
                return true;
        } else if (object->kind == OBJECT_SURFACE && !is_mesh_dark[object->mesh_index]) {
            if (mesh_emits(movie->meshes[object->mesh_index]))
                return true;
            is_mesh_dark[object->mesh_index] = true;
        }
    }
    return false;
}

static bool has_plain_lamp(const struct mesh *mesh) {
    for (uint32_t index = 0; index < mesh->material_count; index++) {
        const struct material *material = &mesh->materials[index];
        if (vec3_largest(material->emission) > 0 &&
            !(material->maps && material->maps->maps[MAP_EMISSION].texture))
            return true;
    }
    return false;
}

/* A model with dials or screens, shown alone, would be lit by nothing else, and so nearly black. */
static bool is_lone_model_without_lamps(const struct movie *movie) {
    if (!mesh_file_has_extension(movie->path))
        return false;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->part && object->part->kind == PART_LAMP
                ? parts_may_emit(object)
                : object->kind == OBJECT_SURFACE &&
                      has_plain_lamp(movie->meshes[object->mesh_index]))
            return false;
    }
    return true;
}

static bool choose_light(const struct reader *reader) {
    struct movie *movie = reader->movie;
    bool *is_mesh_dark = array_create(movie->mesh_count, sizeof *is_mesh_dark);
    if (!is_mesh_dark)
        return error_out_of_memory(reader->err);
    movie->has_default_light = !reader->has_sky && (is_lone_model_without_lamps(movie) ||
                                                    !find_emitter(movie, is_mesh_dark));
    free(is_mesh_dark);
    if (movie->has_default_light)
        messages_add(reader->messages, MESSAGE_NOTE, (struct place){movie->path, 0},
                     "the scene has no light and no sky, so it gets a default sky and sun");
    return true;
}

static void settle_cameras(struct movie *movie, struct messages *messages) {
    struct place place = {movie->path, 0};
    struct turntable *turntable = &movie->camera_plan->turntable;
    if (turntable->period > 0) {
        double center[3];
        turntable_find_center(movie, center);
        memcpy(turntable->center, center, sizeof center);
    }
    if (movie->camera_plan->camera_count == 0) {
        movie->camera_plan->still = framing_camera(movie);
        if (turntable->period <= 0)
            messages_add(messages, MESSAGE_NOTE, place,
                         "there is no camera to use, so a default one frames the whole scene");
        return;
    }
    uint32_t gap = camera_plan_first_gap(movie);
    if (gap > 0)
        messages_add(messages, MESSAGE_NOTE, place,
                     "no camera is present at frame %u, so '%s' stands in", gap,
                     movie_pose_camera(movie, movie_frame_time(movie, gap)).name);
}

static bool finish_in_order(struct reader *reader, const uint32_t *order) {
    struct movie *movie = reader->movie;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct object_motion *motion = movie->objects[order[index]].motion;
        if (!motion->clock && motion->parent)
            motion->clock = motion->parent->motion->clock;
    }
    for (uint32_t index = 0; index < movie->object_count; index++)
        movie_looks(&movie->objects[index])->clock = movie->objects[index].motion->clock;
    if (!interpolates_lay(reader) || !actions_lay(reader))
        return false;
    (void)faults_find(movie, NULL, reader->messages);
    if (reader->messages->error_count > 0)
        return true;
    changes_find(movie, order);
    if (!simulations_settle(movie, reader->err))
        return false;
    settle_cameras(movie, reader->messages);
    stretch_measure(movie);
    return (sealing_apply(movie) || error_out_of_memory(reader->err)) && choose_light(reader) &&
           smoothing_apply(movie, reader->err);
}

bool finish_movie(struct reader *reader) {
    struct movie *movie = reader->movie;
    movie->film_aspect = reader->choices.film_aspect > 0 ? reader->choices.film_aspect
                                                         : (double)movie->width / movie->height;
    choices_pick_clip(reader);
    playing_resolve(reader);
    if (!choices_span_clip(reader))
        return false;
    if (!reader->has_time) {
        struct interval span = timeline_span_of_keys(movie);
        movie->start_time = span.low;
        movie->end_time = span.high;
    }
    double turn_period = choices_span_turntable(reader);
    const struct movie_object *chosen = NULL;
    if (!finish_motions(reader) || !switch_on_lights(reader, false) || !casting_expand(reader) ||
        !switch_on_lights(reader, true) || !choices_find_camera(reader, &chosen))
        return false;
    movie->camera_plan = camera_plan_create(movie, movie->view.name          ? &movie->view
                                                   : chosen && !chosen->part ? chosen
                                                                             : NULL);
    if (movie->camera_plan)
        movie->camera_plan->turntable.period = turn_period;
    /* A file's camera joins the plan only once it is known not to depend on itself. */
    if (movie->camera_plan && chosen && chosen->part)
        movie->camera_plan->camera_count = 0;
    uint32_t *order = movie->camera_plan ? ordering_find(movie, reader->messages) : NULL;
    bool is_finished =
        order ? choices_use_file_camera(reader, chosen) && finish_in_order(reader, order)
              : error_out_of_memory(reader->err);
    free(order);
    return is_finished;
}
