#include "geometry/script/choices.h"

#include <string.h>
#include <strings.h>

#include "geometry/base/name_list.h"
#include "geometry/import/mesh_file.h"
#include "geometry/motion/camera_plan.h"
#include "geometry/motion/parts.h"
#include "geometry/script/pictures.h"
#include "geometry/script/simulations.h"

/* Of a frame. A last key that is a float's rounding short of a frame's time still gets that frame.
 */
#define FRAME_ROUNDING 0.01
/* A picture is at most this many times as wide as it is high, or as high as it is wide. */
enum { MOST_STRETCH = 8 };

static struct movie_object *lone_model(const struct reader *reader) {
    const struct movie *movie = reader->movie;
    return mesh_file_has_extension(movie->path) && movie->object_count > 0 ? movie->objects : NULL;
}

/* On a turntable the clip repeats. */
static void play(const struct reader *reader, const char *clip_name) {
    reader->movie->objects->motion->acting.playing =
        (struct playing){.clip_name = clip_name,
                         .place = {reader->movie->path, 0},
                         .clip = CLIP_NONE,
                         .speed = number_of(1),
                         .is_once = !reader->choices.turntable_frame_count};
}

bool choices_apply(struct reader *reader) {
    const struct script_choices *choices = &reader->choices;
    struct movie_object *object = lone_model(reader);
    reader->text.place = (struct place){reader->movie->path, 0};
    reader->movie->is_background_transparent |= choices->has_alpha;
    if (choices->frames_per_second > 0)
        reader->movie->frames_per_second = choices->frames_per_second;
    if (choices->clip && !object)
        return READER_FAIL(
            reader, "--play is for a model file; in a script, write 'play' under the object");
    if (choices->clip)
        play(reader, reader_keep_text(reader, span_of(choices->clip)));
    if (object)
        mesh_list_note_uses(
            &reader->meshes, object->mesh_index,
            (struct model_uses){.plays = !choices->clip || strcasecmp(choices->clip, "none") != 0});
    return reader->err->kind == ERROR_NONE && simulations_choose(reader, object) &&
           (!choices->sky_path || pictures_choose_sky(reader, choices->sky_path));
}

static bool has_camera(const struct model *model) {
    for (size_t index = 0; index < model->part_count; index++)
        if (model->parts[index].kind == PART_CAMERA)
            return true;
    return false;
}

/* A sky map cannot turn as the default camera and sun do, so under one the model turns. */
void choices_pick_clip(struct reader *reader) {
    struct movie *movie = reader->movie;
    const struct movie_object *object = lone_model(reader);
    if (!object || !(object->model || movie->meshes[object->mesh_index]))
        return;
    const struct asset *asset = object->model ? object->model->asset : NULL;
    bool is_y_up = asset ? asset->says_y_is_up : movie->meshes[object->mesh_index]->says_y_is_up;
    movie->is_seen_y_up = is_y_up && !movie->sky_map;
    if (is_y_up && movie->sky_map)
        object->motion->up = UP_Y;
    if (reader->choices.clip || reader->choices.turntable_frame_count || !asset ||
        asset->clip_count == 0)
        return;
    play(reader, has_camera(object->model) ? "all" : asset->clips->name);
}

bool choices_span_clip(struct reader *reader) {
    struct movie *movie = reader->movie;
    const struct movie_object *object = lone_model(reader);
    struct interval times = {0, object ? object->motion->acting.playing.seconds : 0};
    if (object && object->simulation)
        times = interval_join(times, object->motion->key_times);
    double first = ceil(times.low * movie->frames_per_second - FRAME_ROUNDING) + 0.0;
    double last = floor(times.high * movie->frames_per_second + FRAME_ROUNDING);
    if (last - first >= MOVIE_MAX_FRAME_COUNT)
        return error_set(
            reader->err, ERROR_INPUT, (struct place){movie->path, 0},
            "its %g seconds of animation are over the limit of %d frames; lower --fps, or give %s",
            times.high - times.low, MOVIE_MAX_FRAME_COUNT,
            object && object->simulation ? "--rate 24" : "--play none");
    if (last > first) {
        movie->frame_count = (uint32_t)(last - first) + 1;
        movie->start_time = first / movie->frames_per_second;
        movie->end_time = last / movie->frames_per_second;
        reader->has_time = true;
    }
    simulations_check_frames(reader, object);
    return true;
}

/* A script keeps its span. A lone model keeps its rate of frames, unless it is a sequence. */
double choices_span_turntable(struct reader *reader) {
    struct movie *movie = reader->movie;
    const struct movie_object *object = lone_model(reader);
    uint32_t count = reader->choices.turntable_frame_count;
    if (count == 0)
        return 0;
    double period = movie->end_time - movie->start_time;
    if (object && (period <= 0 || !object->simulation))
        period = count / movie->frames_per_second;
    else if (period <= 0)
        period = 1;
    movie->frame_count = count;
    movie->end_time = movie->start_time + period;
    movie->is_loop = true;
    return period;
}

static const struct asset_camera *file_camera(const struct movie_object *object) {
    return object->kind == OBJECT_CAMERA && object->part
               ? &object->model->asset->cameras[object->part->index]
               : NULL;
}

/* By its node's name first, then by its own, and then by its number from 1. */
static const struct movie_object *find_camera(const struct movie *movie, const char *name,
                                              struct name_list *known) {
    const struct movie_object *namesake = NULL, *numbered = NULL;
    int64_t number = 0;
    bool is_number = span_to_integer(span_of(name), &number);
    for (const struct movie_object *object = movie->objects;
         object && object < movie->objects + movie->object_count; object++) {
        if (object->kind != OBJECT_CAMERA)
            continue;
        if (strcasecmp(object->name, name) == 0)
            return object;
        const struct asset_camera *own = file_camera(object);
        if (!namesake && own && strncasecmp(own->name, name, sizeof own->name) == 0)
            namesake = object;
        name_list_add(known, object->name, "");
        if (is_number && (uint64_t)number == known->count)
            numbered = object;
    }
    return namesake ? namesake : numbered;
}

bool choices_find_camera(struct reader *reader, const struct movie_object **camera) {
    const char *name = reader->choices.camera;
    struct name_list known = {0};
    *camera = name ? find_camera(reader->movie, name, &known) : NULL;
    return *camera || !name || reader->messages->error_count > 0 ||
           error_set(reader->err, ERROR_INPUT, (struct place){reader->movie->path, 0},
                     "no camera is named '%.80s' (for --camera); %s%s", name,
                     known.count > 0 ? "there are " : "there are none", known.text);
}

/* Ordering has cut all cycles, and bounds the work. */
static bool follows_viewer(const struct movie_object *object) {
    if (!object)
        return false;
    const struct object_motion *motion = object->motion;
    return motion->faces_viewer || follows_viewer(motion->parent) ||
           (motion->target && follows_viewer(motion->target->motion->parent));
}

/* The sides stay even, as video needs. */
static void take_shape(struct movie *movie, double aspect) {
    aspect = fmin(fmax(aspect, 1.0 / MOST_STRETCH), MOST_STRETCH);
    uint32_t longer = movie->width,
             shorter = 2 * (uint32_t)lround(longer * fmin(aspect, 1 / aspect) / 2);
    movie->width = aspect >= 1 ? longer : shorter;
    movie->height = aspect >= 1 ? shorter : longer;
}

bool choices_use_file_camera(struct reader *reader, const struct movie_object *chosen) {
    struct movie *movie = reader->movie;
    struct camera_plan *plan = movie->camera_plan;
    if (plan->camera_count > 0 ||
        (!chosen && mesh_file_has_extension(movie->path) && plan->turntable.period > 0))
        return true;
    if (chosen && follows_viewer(chosen))
        return error_set(
            reader->err, ERROR_INPUT, (struct place){chosen->file, chosen->line},
            "the camera '%s' cannot be used, since its object turns to face the viewer",
            chosen->name);
    for (uint32_t index = 0; !chosen && index < movie->object_count; index++)
        if (file_camera(&movie->objects[index]) && !follows_viewer(&movie->objects[index]))
            chosen = &movie->objects[index];
    if (!chosen)
        return true;
    plan->cameras[plan->camera_count++] = chosen;
    if (lone_model(reader) && file_camera(chosen)->aspect > 0)
        take_shape(movie, file_camera(chosen)->aspect);
    return true;
}
