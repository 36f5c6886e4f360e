#include "geometry/script/simulations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/name_list.h"
#include "geometry/motion/simulation.h"
#include "geometry/script/numbers.h"
#include "geometry/script/objects.h"
#include "geometry/script/settings.h"
#include "geometry/text/font.h"

enum { MAX_COMPONENT = 1000000, MAX_CAPTIONS = 100 };
/* Beyond two seconds for each step, its times are hardly meant as seconds. */
enum { MOST_FRAMES_PER_STEP = 48 };

static bool read_component(struct reader *reader, int *component) {
    static const char *const axes[] = {"x", "y", "z"};
    for (int axis = 0; axis < 3; axis++)
        if (reader_accept(reader, axes[axis])) {
            *component = axis;
            return true;
        }
    struct numbers numbers;
    if (!numbers_read(reader, NUMBERS_COUNT(1), "'component N'", &numbers) ||
        !numbers_check_whole(reader, "the component", numbers.values[0],
                             (struct interval){0, MAX_COMPONENT}))
        return false;
    *component = (int)numbers.values[0];
    return true;
}

static bool read_colormap(struct reader *reader, enum colormap_name *name) {
    for (*name = 0; *name < COLORMAP_COUNT; ++*name)
        if (reader_accept(reader, colormap_keyword(*name)))
            return true;
    *name = COLORMAP_GRAY;
    return reader_accept(reader, "grey") ||
           reader_fail_to_accept(reader, "'viridis', 'inferno', 'coolwarm', 'turbo' or 'gray'");
}

bool simulations_read_shade(struct reader *reader) {
    static const char *const clauses[] = {"component", "range", "colormap", NULL};
    struct shading *shading = &reader->object->motion->shading;
    struct span name;
    /* A field may have the name of a clause. */
    if (!(span_is(reader_peek_word(reader), "range")
              ? reader_take_name(reader, &name)
              : reader_take_name_before(reader, clauses, &name)) ||
        !(shading->field = reader_keep_text(reader, name)))
        return false;
    shading->component = FIELD_LENGTH;
    shading->colormap = COLORMAP_VIRIDIS;
    shading->place = reader->text.place;
    for (bool is_read = true; is_read;) {
        if (reader_accept(reader, "component"))
            is_read = read_component(reader, &shading->component);
        else if (reader_accept(reader, "range"))
            is_read = settings_read(reader, ATTRIBUTE_RANGE, NULL);
        else if (reader_accept(reader, "colormap"))
            is_read = read_colormap(reader, &shading->colormap);
        else
            return true;
    }
    return false;
}

static bool keep_words(struct reader *reader, struct span words, const char **kept) {
    struct movie *movie = reader->movie;
    struct error cause = {0};
    if (span_length(words) > 0 && !objects_is_valid_name(words))
        return READER_FAIL(reader, "the text must be UTF-8, of at most 255 bytes");
    if (!movie->font) {
        if (!(movie->font = font_read(NULL, reader->inputs, &cause)))
            return error_set(reader->err, cause.kind, reader->text.place, "the font '%s': %s",
                             cause.file, cause.cause);
        inputs_set_last_bearing(reader->inputs, ON_SCREEN);
    }
    return (*kept = reader_keep_text(reader, words)) != NULL;
}

bool simulations_read_legend(struct reader *reader) {
    struct shading *shading = &reader->object->motion->shading;
    struct span title = span_of("");
    shading->legend_place = reader->text.place;
    return (span_length(reader_peek_word(reader)) == 0 || reader_take_last_name(reader, &title)) &&
           keep_words(reader, title, &shading->legend);
}

bool simulations_read_caption(struct reader *reader) {
    struct caption caption = {.earlier = reader->movie->last_caption};
    struct clause at = {"at", "'at U V'", NUMBERS_COUNT(2), true, {.values = {0, 1}}};
    struct span text;
    int count = 1;
    for (const struct caption *earlier = caption.earlier; earlier; earlier = earlier->earlier)
        if (++count > MAX_CAPTIONS)
            return READER_FAIL(reader, "a movie may have at most %d captions", MAX_CAPTIONS);
    if (!reader_take_name_before(reader, (const char *const[]){"at", NULL}, &text) ||
        !keep_words(reader, text, &caption.text) || !numbers_read_clauses(reader, &at, 1))
        return false;
    for (size_t axis = 0; axis < 2; axis++) {
        caption.at[axis] = numbers_item(&at.numbers, axis);
        if (!numbers_check_range(reader, "a caption's place", caption.at[axis].value,
                                 (struct interval){0, 1}))
            return false;
    }
    const struct caption *kept = reader_keep(reader, &caption, sizeof caption);
    reader->movie->last_caption = kept ? kept : caption.earlier;
    return kept;
}

bool simulations_choose(struct reader *reader, struct movie_object *object) {
    const struct script_choices *choices = &reader->choices;
    if (!object)
        return !(choices->field || choices->has_legend || choices->rate > 0 ||
                 choices->radius > 0) ||
               READER_FAIL(reader,
                           "--shade, --legend, --rate and --radius are for a model file; in "
                           "a script, write them under the object");
    if (choices->has_legend && !choices->field)
        return READER_FAIL(reader, "--legend needs --shade");
    struct object_motion *motion = object->motion;
    struct shading *shading = &motion->shading;
    *shading = (struct shading){.component = FIELD_LENGTH, .place = reader->text.place};
    if ((choices->field && !(shading->field = reader_keep_text(reader, span_of(choices->field)))) ||
        (choices->has_legend && !keep_words(reader, span_of(""), &shading->legend)))
        return false;
    return ((choices->rate <= 0 ||
             motion_set_plain(motion, ATTRIBUTE_RATE, 0, number_of(choices->rate))) &&
            (choices->radius <= 0 ||
             motion_set_plain(motion, ATTRIBUTE_RADIUS, 0, number_of(choices->radius)))) ||
           error_out_of_memory(reader->err);
}

void simulations_check_frames(struct reader *reader, const struct movie_object *object) {
    const struct movie *movie = reader->movie;
    if (!object || !object->simulation || reader->messages->error_count > 0)
        return;
    uint32_t step_count = object->simulation->sequence->step_count;
    if (step_count > 1 && reader->choices.rate <= 0 &&
        (movie->frame_count < step_count || movie->frame_count / step_count > MOST_FRAMES_PER_STEP))
        messages_add(reader->messages, MESSAGE_NOTE, (struct place){movie->path, 0},
                     "its %u steps, up to time %g, make %u frame%s; --rate %g gives each one frame",
                     step_count, object->motion->key_times.high, movie->frame_count,
                     movie->frame_count == 1 ? "" : "s", movie->frames_per_second);
}

/* Motions have not yet borrowed from their lenders. NULL if none sets it. */
static const struct channel *find_channel(const struct object_motion *motion,
                                          enum attribute attribute) {
    while (motion && !motion_has(motion, attribute))
        motion = motion->lender;
    return motion ? motion_channel(motion, attribute, 0) : NULL;
}

/* Its path is NULL if the object needs no simulation. */
static struct sequence_options options_of(const struct reader *reader,
                                          const struct movie_object *object) {
    const struct shading *shading = &object->motion->shading;
    struct sequence_options options = {
        object->kind == OBJECT_SURFACE ? mesh_list_path(&reader->meshes, object->mesh_index) : NULL,
        shading->field, shading->field ? shading->component : FIELD_LENGTH,
        find_channel(object->motion, ATTRIBUTE_RADIUS)};
    if (options.path && !options.field && !options.takes_lines &&
        !listing_is_sequence(options.path))
        options.path = NULL;
    return options;
}

static void borrow_shading(struct object_motion *motion) {
    struct shading own = motion->shading;
    if (own.field || !motion->lender)
        return;
    motion->shading = motion->lender->shading;
    motion->shading.legend = own.legend;
    motion->shading.legend_place = own.legend_place;
}

static void check_statements(struct reader *reader, const struct movie_object *object,
                             const char *path) {
    const struct object_motion *motion = object->motion;
    struct place place = {object->file, object->line};
    if (object->kind != OBJECT_SURFACE)
        return;
    if (motion->shading.legend && !motion->shading.field)
        messages_add(reader->messages, MESSAGE_ERROR, motion->shading.legend_place,
                     "'legend' needs a 'shade' on '%s'", object->name);
    if (motion->shading.field && !path)
        messages_add(reader->messages, MESSAGE_ERROR, motion->shading.place,
                     "'%s' has no fields to shade, since it is not from a file", object->name);
    if (motion_has(motion, ATTRIBUTE_RANGE) && !motion->shading.field)
        messages_add(reader->messages, MESSAGE_WARNING, place,
                     "'range' has no effect on '%s', which has no 'shade'", object->name);
    if (motion_has(motion, ATTRIBUTE_RATE) && !(path && listing_is_sequence(path)))
        messages_add(reader->messages, MESSAGE_WARNING, place,
                     "'rate' has no effect on '%s', which is not a sequence", object->name);
    if (motion_has(motion, ATTRIBUTE_RADIUS) && !path)
        messages_add(reader->messages, MESSAGE_WARNING, place,
                     "'radius' is for the lines and points of a file; '%s' takes 'size'",
                     object->name);
}

static bool fail_to_find_field(const struct sequence *sequence, struct place place,
                               struct error *err) {
    const struct field_names *names = &sequence->fields.names;
    struct name_list known = {0};
    for (size_t index = 0; index < names->count; index++)
        name_list_add(&known, names->items[index], "");
    return error_set(err, ERROR_INPUT, place, "'%s' has no field named '%s'; it has %s",
                     sequence->options.path, sequence->options.field,
                     known.count > 0 ? known.text : "none");
}

static struct sequence *find_sequence(struct reader *reader, struct dictionary *sequences,
                                      struct sequence_options options,
                                      struct simulation *simulation) {
    char *identity = NULL;
    if (asprintf(&identity, "%d %d %zu %s%s", options.component, options.takes_lines,
                 strlen(options.path), options.path, options.field ? options.field : "") < 0) {
        (void)error_out_of_memory(reader->err);
        return NULL;
    }
    const struct simulation *first = dictionary_find(sequences, span_of(identity));
    simulation->owns_sequence = !first;
    if (first)
        simulation->sequence = first->sequence;
    else if (!dictionary_put(sequences, span_of(identity), simulation))
        (void)error_out_of_memory(reader->err);
    else if ((options.path = reader_keep_text(reader, span_of(options.path))) != NULL)
        simulation->sequence =
            sequence_open(options, reader->inputs, reader->messages, reader->err);
    free(identity);
    return simulation->sequence;
}

/* The times of its files count as keys, which set the span of a movie that has no `time`. */
static void add_key_times(struct object_motion *motion, const struct sequence *sequence) {
    const struct channel *rate = find_channel(motion, ATTRIBUTE_RATE);
    struct interval times = {sequence->steps->time, sequence->steps[sequence->step_count - 1].time};
    if (rate || !sequence->listing.has_times)
        times = (struct interval){0, (sequence->step_count - 1) /
                                         (rate && rate->has_plain && rate->plain.value > 0
                                              ? rate->plain.value
                                              : attribute_traits(ATTRIBUTE_RATE)->fallback)};
    times.high = fmin(times.high, MOTION_MAX_VALUE);
    if (sequence->step_count > 1)
        motion->key_times = interval_join(motion->key_times, times);
}

/* The mesh only stands in until the movie's times are known. NULL without an error if the fault was
 * reported for an earlier object. */
static struct mesh *open_simulation(struct reader *reader, struct dictionary *sequences,
                                    struct movie_object *object, struct sequence_options options) {
    struct simulation *simulation = object->simulation = calloc(1, sizeof *simulation);
    if (!simulation) {
        (void)error_out_of_memory(reader->err);
        return NULL;
    }
    struct sequence *sequence = find_sequence(reader, sequences, options, simulation);
    if (!sequence)
        return NULL;
    struct sketch_blend style = {.radius = 1};
    while (simulation->own_step < sequence->step_count &&
           sequence->steps[simulation->own_step].rest_step == SEQUENCE_NO_STEP)
        simulation->own_step++;
    for (int axis = 0; axis < 3; axis++)
        style.radius = fmax(style.radius, sequence->bounds[axis].high - sequence->bounds[axis].low);
    colormap_fill(&simulation->colormap, object->motion->shading.colormap);
    add_key_times(object->motion, sequence);
    object->fields = &sequence->fields.names;
    if (simulation->own_step == sequence->step_count)
        (void)error_set(reader->err, ERROR_INPUT, (struct place){options.path, 0},
                        "there is no surface to draw");
    else if (options.field && !sequence->fields.is_found)
        (void)fail_to_find_field(sequence, object->motion->shading.place, reader->err);
    else if (sequence_add_user(sequence) || error_out_of_memory(reader->err))
        return sequence_make_mesh(sequence, simulation->own_step, style, reader->err);
    return NULL;
}

/* A file's place among the meshes goes to its first simulation, unless it is also used plain. */
static bool open_all(struct reader *reader, struct dictionary *sequences, bool *is_taken) {
    struct movie *movie = reader->movie;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct movie_object *object = &movie->objects[index];
        borrow_shading(object->motion);
        const char *path = options_of(reader, object).path;
        check_statements(reader, object, path);
        if (object->kind == OBJECT_SURFACE && !path)
            is_taken[object->mesh_index] = true;
    }
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct movie_object *object = &movie->objects[index];
        struct sequence_options options = options_of(reader, object);
        if (!options.path)
            continue;
        struct mesh *mesh = open_simulation(reader, sequences, object, options);
        bool is_new = is_taken[object->mesh_index];
        is_taken[object->mesh_index] = true;
        if (!mesh_list_supply(&reader->meshes, mesh, is_new, &object->mesh_index))
            return error_out_of_memory(reader->err);
        if (reader->err->kind != ERROR_NONE && !reader_recover(reader) &&
            reader->err->kind != ERROR_NONE)
            return false;
    }
    return true;
}

bool simulations_open(struct reader *reader) {
    struct dictionary sequences = {0};
    bool *is_taken = array_create(reader->meshes.count, sizeof *is_taken);
    bool is_open =
        is_taken ? open_all(reader, &sequences, is_taken) : error_out_of_memory(reader->err);
    free(is_taken);
    dictionary_clear(&sequences);
    return is_open;
}

bool simulations_settle(struct movie *movie, struct error *err) {
    for (uint32_t index = 0; index < movie->object_count; index++)
        if (movie->objects[index].simulation &&
            !simulation_settle(movie, &movie->objects[index], err))
            return false;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->simulation && object->simulation->sequence->step_count == 1)
            sequence_forget(object->simulation->sequence);
    }
    return true;
}
