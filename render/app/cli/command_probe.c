/* patchlight probe: points and normals in, irradiance out. */
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/text.h"
#include "render/app/cli/commands.h"

enum { INPUT_LIMIT_MIB = 256, READ_SIZE = 1 << 16, FIELD_COUNT = 6 };

static const char input_name[] = "<stdin>";

struct probe_list {
    struct probe *items;
    size_t count, capacity;
};

/* text_open takes only regular files, and this is often a pipe. */
static bool read_input(struct text *text, struct error *err) {
    size_t size = 0, capacity = 0;
    do {
        if (!ARRAY_RESERVE(text->bytes, capacity, size + READ_SIZE + 1))
            return error_out_of_memory(err);
        size += fread(text->bytes + size, 1, READ_SIZE, stdin);
        if (ferror(stdin))
            return error_set(err, ERROR_SYSTEM, text->place, "cannot read the input");
        if (size > (size_t)INPUT_LIMIT_MIB << 20)
            return error_set(err, ERROR_INPUT, text->place, "the input is over the limit of %d MiB",
                             INPUT_LIMIT_MIB);
    } while (!feof(stdin));
    text->bytes[size] = '\0';
    text->rest = (struct span){text->bytes, text->bytes + size};
    if (memchr(text->bytes, '\0', size))
        return error_set(err, ERROR_INPUT, text->place,
                         "the input is binary or UTF-16; save it as UTF-8 text");
    if (span_starts_with(text->rest, "\xEF\xBB\xBF"))
        text->rest.begin += 3;
    return true;
}

static bool parse_probe(struct span line, struct place place, struct probe *probe,
                        struct error *err) {
    if (memchr(line.begin, ',', span_length(line)))
        return error_set(err, ERROR_INPUT, place,
                         "found a comma; put spaces between numbers and points in decimals");
    double fields[FIELD_COUNT];
    size_t count = 0;
    for (struct span word; span_next_word(&line, &word); count++)
        if (count < FIELD_COUNT && !span_to_double(word, &fields[count]))
            return error_set(err, ERROR_INPUT, place, "'%.*s' is not a finite number",
                             SPAN_ARGUMENTS(word));
    if (count != FIELD_COUNT)
        return error_set(err, ERROR_INPUT, place, "expected 6 numbers, x y z nx ny nz, not %zu",
                         count);
    /* Scaled so that no length, however large or small, is lost in single precision. */
    double largest = fmax(fabs(fields[3]), fmax(fabs(fields[4]), fabs(fields[5])));
    if (largest == 0)
        return error_set(err, ERROR_INPUT, place, "the normal has no length");
    *probe =
        (struct probe){.position = {fields[0], fields[1], fields[2]},
                       .normal = {fields[3] / largest, fields[4] / largest, fields[5] / largest}};
    return true;
}

static bool parse_probes(struct text *text, struct probe_list *list, struct error *err) {
    for (struct span line; text_next_line(text, &line);) {
        const char *comment = memchr(line.begin, '#', span_length(line));
        line = span_trim((struct span){line.begin, comment ? comment : line.end});
        if (span_length(line) == 0)
            continue;
        if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
            return error_out_of_memory(err);
        if (!parse_probe(line, text->place, &list->items[list->count++], err))
            return false;
    }
    return true;
}

static bool measure(struct job *job, double time, struct probe_list *list, struct error *err) {
    if (list->count == 0)
        return true;
    struct renderer *renderer =
        renderer_create(movie_shot(job->movie), job->options.renderer, &job->report.messages, err);
    bool measured = renderer && renderer_probe(renderer, time, list->items, list->count, err);
    renderer_destroy(renderer);
    return measured && report_check(&job->report, err);
}

bool command_probe(struct job *job, struct error *err) {
    double time = 0;
    struct text text = {.place = {input_name, 0}};
    struct probe_list list = {0};
    bool done = guard_add_input(job->guard, "/dev/stdin", err) && job_load(job, err) &&
                job_moment(job, &time, err) && read_input(&text, err) &&
                parse_probes(&text, &list, err) && measure(job, time, &list, err);
    for (size_t index = 0; done && index < list.count; index++) {
        vec3 irradiance = list.items[index].irradiance;
        (void)printf("%.6g %.6g %.6g\n", irradiance.x, irradiance.y, irradiance.z);
    }
    free(list.items);
    text_close(&text);
    return done;
}
