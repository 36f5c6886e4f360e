#include "geometry/import/sequence/survey.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/isolation.h"
#include "geometry/import/mesh_file.h"

/* Few enough that a long sequence needs no more memory than a short one. */
enum { MOST_READ_AT_ONCE = 4 };
/* Of different texts. The files of a sequence mostly repeat the first one's. */
enum { MOST_MESSAGES = 100 };

struct reading {
    struct sketch *sketch; /* NULL after a failure */
    struct fields fields;
    struct inputs inputs;
    struct messages messages;
    struct digest digest;
    struct error err;
};

static int compare_inputs(const void *first, const void *second) {
    return strcmp(((const struct input *)first)->digest.text,
                  ((const struct input *)second)->digest.text);
}

static struct digest digest_of_both(struct digest first, struct digest second) {
    const struct digest both[2] = {first, second};
    return digest_of_bytes(both, sizeof both);
}

/* Those that are not `skipped_path`, which may be NULL. Empty if there are none. */
static struct digest digest_of_inputs(const struct inputs *inputs, const char *skipped_path) {
    struct digest digest = {{0}};
    for (size_t index = 0; index < inputs->count; index++)
        if (!skipped_path || strcmp(inputs->items[index].path, skipped_path) != 0)
            digest = digest_of_both(digest, inputs->items[index].digest);
    return digest;
}

static void read_step(const struct sequence *sequence, uint32_t index, struct interval table_span,
                      bool needs_textures, struct reading *reading) {
    const struct sequence_step *step = &sequence->steps[index];
    *reading = (struct reading){.fields = fields_default()};
    reading->fields.wanted = sequence->options.field;
    reading->fields.component = sequence->options.component;
    reading->fields.table_span = table_span;
    reading->sketch =
        mesh_file_sketch((struct sketch_request){step->paths, step->path_count,
                                                 sequence->options.takes_lines, !needs_textures},
                         &reading->fields, &reading->inputs, &reading->messages, &reading->err);
    struct inputs *inputs = &reading->inputs;
    if (inputs->count > 0) /* textures load on several threads, in any order */
        qsort(inputs->items, inputs->count, sizeof *inputs->items, compare_inputs);
    reading->digest = digest_of_inputs(inputs, NULL);
}

static void clear_reading(struct reading *reading) {
    sketch_destroy(reading->sketch);
    field_names_clear(&reading->fields.names);
    inputs_release(&reading->inputs);
    messages_clear(&reading->messages);
}

struct sketch *survey_read_again(const struct sequence *sequence, uint32_t step,
                                 bool needs_textures, struct error *err) {
    struct reading reading;
    read_step(sequence, step, sequence->fields.table_range, needs_textures, &reading);
    struct sketch *sketch = NULL;
    if (!reading.sketch) {
        *err = reading.err;
    } else if (reading.inputs.lacks_some) {
        (void)error_out_of_memory(err);
    } else if (!digest_equal(reading.digest, sequence->steps[step].digest)) {
        (void)error_set(err, ERROR_INPUT, (struct place){sequence->steps[step].paths[0], 0},
                        "the file, or one that it names, has changed since this run began");
    } else {
        sketch = reading.sketch;
        reading.sketch = NULL;
    }
    clear_reading(&reading);
    return sketch;
}

/* Pictures count in the look: by their files, or by the model's own if they are inside it. */
static bool summarize(struct sequence_step *step, struct reading *reading) {
    if (reading->inputs.lacks_some || !sketch_summarize(reading->sketch, &step->summary))
        return error_out_of_memory(&reading->err);
    step->digest = reading->digest;
    bool has_maps = false;
    for (uint32_t index = 0; index < reading->sketch->material_count; index++)
        has_maps |= reading->sketch->materials[index].maps != NULL;
    struct digest others = digest_of_inputs(&reading->inputs, step->paths[0]);
    if (has_maps)
        step->summary.look =
            digest_of_both(step->summary.look, *others.text ? others : step->digest);
    return true;
}

struct survey {
    struct sequence *sequence;
    struct inputs *inputs;
    struct messages *messages;
    struct error *err;
    struct sketch **first;
    size_t first_message;
    const char *path_without_field; /* the first that has a surface */
    bool has_failed;
};

static void pass_on(struct survey *survey, const struct message *message) {
    const struct messages *messages = survey->messages;
    for (size_t index = survey->first_message; index < messages->count; index++)
        if (strcmp(messages->items[index].text, message->text) == 0)
            return;
    if (messages->count - survey->first_message < MOST_MESSAGES)
        messages_add(survey->messages, message->kind, (struct place){message->file, message->line},
                     "%s", message->text);
}

static bool take_in(struct survey *survey, const struct sequence_step *step,
                    const struct reading *reading) {
    struct fields *all = &survey->sequence->fields;
    bool lacks_field = !reading->fields.is_found && step->summary.has_surface;
    /* A solver's first files may hold only what it starts from. */
    if (lacks_field && all->is_found)
        return error_set(
            survey->err, ERROR_INPUT, (struct place){step->paths[0], 0},
            "the file lacks the field '%s', which an earlier one has; is it cut short?",
            survey->sequence->options.field);
    all->is_found |= reading->fields.is_found;
    all->range = interval_join(all->range, reading->fields.range);
    all->table_range = interval_join(all->table_range, reading->fields.table_range);
    if (!survey->path_without_field && lacks_field)
        survey->path_without_field = step->paths[0];
    for (size_t index = 0; index < reading->messages.count; index++)
        pass_on(survey, &reading->messages.items[index]);
    inputs_name_all(survey->inputs, &reading->inputs);
    for (size_t index = 0; index < reading->fields.names.count; index++)
        if (!field_names_add(&all->names, span_of(reading->fields.names.items[index])))
            return error_out_of_memory(survey->err);
    return true;
}

/* In the order of the steps, so that the same fault is reported whatever the threads. */
static void survey_step(struct survey *survey, uint32_t index) {
    struct sequence_step *step = &survey->sequence->steps[index];
    struct reading reading;
    bool has_failed = false;
#pragma omp atomic read
    has_failed = survey->has_failed;
    if (has_failed)
        return;
    isolation_begin_work();
    read_step(survey->sequence, index, interval_empty(), index == 0, &reading);
    bool is_read = reading.sketch && summarize(step, &reading);
    /* The colours of a lookup table wait for the range of all the steps. */
    if (index == 0 && reading.fields.table_range.low > reading.fields.table_range.high)
        *survey->first = reading.sketch;
    else
        sketch_destroy(reading.sketch);
    reading.sketch = NULL;
    isolation_end_work();
#pragma omp ordered
    {
        isolation_begin_work();
        if (!survey->has_failed && !is_read)
            *survey->err = reading.err;
        has_failed = survey->has_failed || !is_read || !take_in(survey, step, &reading);
#pragma omp atomic write
        survey->has_failed = has_failed;
        clear_reading(&reading);
        isolation_end_work();
    }
}

/* A mesh lacks the triangles that have no area, so it cannot serve a step that has more. */
static bool can_serve(const struct sketch_summary *rest, const struct sketch_summary *summary) {
    return digest_equal(rest->topology, summary->topology) &&
           digest_equal(rest->look, summary->look) &&
           rest->collapsed_count <= summary->collapsed_count;
}

static void compare_steps(struct sequence *sequence) {
    for (uint32_t index = 0; index < sequence->step_count; index++) {
        struct sequence_step *step = &sequence->steps[index];
        const struct sequence_step *before = index > 0 ? step - 1 : step;
        const struct sketch_summary *summary = &step->summary;
        step->rest_step = summary->has_surface ? index : SEQUENCE_NO_STEP;
        if (summary->has_surface && before->rest_step != SEQUENCE_NO_STEP &&
            can_serve(&sequence->steps[before->rest_step].summary, summary))
            step->rest_step = before->rest_step;
        sequence->changes_mesh |= step->rest_step != before->rest_step;
        if (digest_equal(before->summary.topology, summary->topology)) {
            sequence->changes_shape |= !digest_equal(before->summary.shape, summary->shape);
            sequence->changes_vertex_data |=
                !digest_equal(before->summary.vertex_data, summary->vertex_data) ||
                sequence->fields.table_range.low <= sequence->fields.table_range.high;
        }
        for (int axis = 0; axis < 3; axis++)
            sequence->bounds[axis] = interval_join(sequence->bounds[axis], summary->bounds[axis]);
    }
}

static inline int reader_count(void) {
    return omp_get_max_threads() < MOST_READ_AT_ONCE ? omp_get_max_threads() : MOST_READ_AT_ONCE;
}

bool survey_steps(struct sequence *sequence, struct inputs *inputs, struct messages *messages,
                  struct sketch **first, struct error *err) {
    struct survey survey = {sequence, inputs, messages,
                            err,      first,  .first_message = messages->count};
    /* A lone step gets no region, for the reason in isolation.h. */
    if (sequence->step_count == 1) {
        survey_step(&survey, 0);
    } else {
#pragma omp parallel for ordered schedule(dynamic) num_threads(reader_count())
        for (uint32_t index = 0; index < sequence->step_count; index++)
            survey_step(&survey, index);
    }
    if (survey.has_failed)
        return false;
    compare_steps(sequence);
    if (sequence->fields.is_found && survey.path_without_field)
        messages_add(messages, MESSAGE_WARNING, (struct place){survey.path_without_field, 0},
                     "the file lacks the field '%s', so the model is grey until one has it",
                     sequence->options.field);
    /* One digest stands for all, since each frame's record lists the inputs. */
    struct digest digest = {{0}};
    for (uint32_t index = 0; index < sequence->step_count; index++)
        digest = digest_of_both(digest, sequence->steps[index].digest);
    inputs_note_digest(inputs, sequence->options.path, digest);
    return true;
}
