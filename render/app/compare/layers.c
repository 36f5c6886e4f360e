#include "render/app/compare/layers.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/text.h"
#include "render/app/files/exr_file.h"

enum { GROUP_SIZE = 4 /* as exr_read gives them */ };

struct layered_file {
    struct text text;
    struct exr_input *input;
    const struct exr_part *part;
    float *values; /* of the group at hand */
};

struct judgement {
    struct layered_file image, reference;
    struct layer_limits limits;
    char *cause;
    size_t capacity;
};

/* PASS_COUNT if it is not one that we write. */
static enum pass pass_of(const char *channel) {
    if (strcmp(channel, "Z") == 0)
        return PASS_DEPTH;
    for (enum pass pass = 0; pass < PASS_COUNT; pass++) {
        const char *layer = exr_file_layer_name(pass);
        if (strncmp(channel, layer, strlen(layer)) == 0 && strchr(channel, '.'))
            return pass;
    }
    return PASS_COUNT;
}

/* Ids are in red and blue, and their coverages in green and alpha. */
static bool holds_ids(const char *channel) {
    enum pass pass = pass_of(channel);
    return (pass == PASS_OBJECT_ID || pass == PASS_MATERIAL_ID) &&
           strchr("RB", channel[strlen(channel) - 1]);
}

static bool has_channel(const struct exr_part *part, const char *name) {
    for (size_t index = 0; index < part->channel_count; index++)
        if (strcmp(part->channels[index], name) == 0)
            return true;
    return false;
}

static size_t pixel_count(const struct layered_file *file) {
    return (size_t)(file->part->data.width * file->part->data.height);
}

static bool read_group(struct layered_file *file, const char *const names[GROUP_SIZE],
                       struct error *err) {
    if (!file->values)
        file->values = array_create(pixel_count(file), GROUP_SIZE * sizeof *file->values);
    return (file->values || error_out_of_memory(err)) &&
           exr_read(file->input, 0, names, file->values);
}

static void judge_channel(const struct judgement *judgement, const char *name, size_t place) {
    size_t count = pixel_count(&judgement->image), off_count = 0;
    double tolerance = judgement->limits.threshold / 255;
    bool is_id = holds_ids(name);
    for (size_t index = place; index < GROUP_SIZE * count; index += GROUP_SIZE) {
        double value = judgement->image.values[index],
               reference = judgement->reference.values[index];
        off_count += value != reference &&
                     (is_id || !(fabs(value - reference) <= tolerance * fmax(fabs(reference), 1)));
    }
    double percent = 100.0 * (double)off_count / (double)count;
    if (percent > judgement->limits.most_over)
        (void)snprintf(judgement->cause, judgement->capacity,
                       "%.2f%% of the channel %.80s is off, which is over %g%%", percent, name,
                       judgement->limits.most_over);
}

static bool judge_group(struct judgement *judgement, const char *const names[GROUP_SIZE],
                        struct error *err) {
    for (size_t place = 0; place < GROUP_SIZE && names[place]; place++)
        if (!has_channel(judgement->image.part, names[place]) ||
            memcmp(&judgement->image.part->data, &judgement->reference.part->data,
                   sizeof(struct exr_window)) != 0)
            return snprintf(judgement->cause, judgement->capacity,
                            "it lacks the reference's channel %.80s", names[place]) > 0;
    if (!read_group(&judgement->image, names, err) ||
        !read_group(&judgement->reference, names, err))
        return false;
    for (size_t place = 0; place < GROUP_SIZE && names[place] && !*judgement->cause; place++)
        judge_channel(judgement, names[place], place);
    return true;
}

static bool judge(struct judgement *judgement, struct error *err) {
    const struct exr_part *part = judgement->reference.part;
    for (size_t index = 0; index < part->channel_count && !*judgement->cause;) {
        const char *names[GROUP_SIZE] = {0};
        for (size_t count = 0; count < GROUP_SIZE && index < part->channel_count; index++)
            if (pass_of(part->channels[index]) != PASS_COUNT)
                names[count++] = part->channels[index];
        if (names[0] && !judge_group(judgement, names, err))
            return false;
    }
    return true;
}

static bool open_file(struct layered_file *file, const char *path, struct error *err) {
    size_t part_count = 0;
    if (!text_open_binary(&file->text, path, err))
        return false;
    file->input =
        exr_open(file->text.rest.begin, span_length(file->text.rest), (struct place){path, 0}, err);
    file->part = file->input ? exr_parts(file->input, &part_count) : NULL;
    return file->part;
}

static void close_file(struct layered_file *file) {
    free(file->values);
    exr_close(file->input);
    text_close(&file->text);
}

bool layers_compare(const char *image_path, const char *reference_path, struct layer_limits limits,
                    char *cause, size_t capacity, struct error *err) {
    struct judgement judgement = {.limits = limits, .capacity = capacity};
    judgement.cause = cause;
    bool is_judged = open_file(&judgement.image, image_path, err) &&
                     open_file(&judgement.reference, reference_path, err) && judge(&judgement, err);
    close_file(&judgement.image);
    close_file(&judgement.reference);
    return is_judged;
}
