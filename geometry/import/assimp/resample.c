#include "geometry/import/assimp/resample.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

/* Keys this close were baked, one to a frame, and say nothing of what lies between. Their angles
 * may even leap by a half turn, which only a quaternion takes the short way. */
#define BAKED_SECONDS (1 / 23.0)
/* Between other keys. Frames at 24, 30, 60 and 120 a second then fall on samples. */
#define SAMPLE_SECONDS (1 / 120.0)
/* What a float's rounding may leave of no motion, as a share of the value. */
#define STILL_SHARE 1e-6
/* In all clips together: over an hour of a hundred joints, baked at 24 frames a second. */
enum { MAX_CLIP_NUMBERS = 100000000 };

struct sampling {
    struct session *session;
    const struct curve_track *track;
    struct time_range range;
    size_t width;
    double *values, *result, *rest; /* of the parameters; what they give; and the same at rest */
    float *times, *rows;
    size_t count, time_capacity, row_capacity;
};

void resample_cover(struct time_range *range, const struct fcurve *curve) {
    range->start = fmin(range->start, curve->keys->point.seconds);
    range->end = fmax(range->end, curve->keys[curve->key_count - 1].point.seconds);
}

bool resample_count_numbers(struct session *session, double count) {
    session->clip_number_count += count;
    return session->clip_number_count <= MAX_CLIP_NUMBERS ||
           READER_FAIL(session->reader, "the clips are over the limit of %d numbers in all",
                       MAX_CLIP_NUMBERS);
}

void resample_rest_values(const struct parameter *parameters, size_t count, double *values) {
    for (size_t index = 0; index < count; index++)
        values[index] = parameters[index].rest;
}

void resample_begin_clip(struct session *session, const char *name, struct time_range range) {
    double seconds = range.end - range.start;
    records_write_parts(session->records, RECORD_CLIP, &seconds, sizeof seconds, name,
                        strlen(name) + 1);
}

static void evaluate(const struct sampling *sampling, double *result) {
    const struct curve_track *track = sampling->track;
    if (track->evaluate)
        track->evaluate(track->context, sampling->values, result);
    for (size_t index = 0; !track->evaluate && index < sampling->width; index++)
        result[index] = sampling->values[index] * track->factor;
}

/* A sample that repeats the last, time and all, is left out. */
static bool add_sample(struct sampling *sampling, double seconds, bool is_before) {
    const struct curve_track *track = sampling->track;
    struct reader *reader = sampling->session->reader;
    size_t width = sampling->width, count = sampling->count;
    bool is_new = count == 0 || is_before;
    for (size_t index = 0; index < track->parameter_count; index++) {
        const struct parameter *parameter = &track->parameters[index];
        double value =
            parameter->curve ? fcurve_value(parameter->curve, seconds, is_before) : parameter->rest;
        is_new |= value != sampling->values[index];
        sampling->values[index] = value;
    }
    if (!is_new)
        return true;
    if (!ARRAY_RESERVE(sampling->times, sampling->time_capacity, count + 1) ||
        !ARRAY_RESERVE(sampling->rows, sampling->row_capacity, (count + 1) * width))
        return error_out_of_memory(reader->err);
    evaluate(sampling, sampling->result);
    for (size_t index = 0; index < width; index++) {
        if (!(fabs(sampling->result[index]) <= FLT_MAX))
            return READER_FAIL(reader, "an animated value is not finite at %g seconds", seconds);
        sampling->rows[count * width + index] = (float)sampling->result[index];
    }
    sampling->times[sampling->count++] = (float)(seconds - sampling->range.start);
    return true;
}

/* Between two times that have no key between them. */
static bool is_straight(const struct curve_track *track, double from, double to) {
    for (size_t index = 0; to - from > BAKED_SECONDS && index < track->parameter_count; index++) {
        const struct fcurve *curve = track->parameters[index].curve;
        if (!curve || to <= curve->keys->point.seconds ||
            from >= curve->keys[curve->key_count - 1].point.seconds)
            continue;
        const struct fcurve_key *key = fcurve_key_at(curve, from, false);
        if (key->way == FCURVE_BEZIER ||
            (key->way == FCURVE_LINE && track->is_bent && key->point.value != key[1].point.value))
            return false;
    }
    return true;
}

static bool sample_stretch(struct sampling *sampling, double from, double to) {
    struct session *session = sampling->session;
    double step_count =
        is_straight(sampling->track, from, to) ? 1 : round((to - from) / SAMPLE_SECONDS);
    if (!resample_count_numbers(session, step_count * (double)sampling->width))
        return false;
    for (size_t step = 1; step < (size_t)step_count; step++)
        if (!add_sample(sampling, from + (to - from) * (double)step / step_count, true))
            return false;
    return add_sample(sampling, to, true) && add_sample(sampling, to, false);
}

/* Of any curve, after the time. The end of the range if there is none before that. */
static double next_key(const struct sampling *sampling, double seconds, bool *are_keys_left) {
    double next = sampling->range.end;
    *are_keys_left = false;
    for (size_t index = 0; index < sampling->track->parameter_count; index++) {
        const struct fcurve *curve = sampling->track->parameters[index].curve;
        if (!curve || seconds >= curve->keys[curve->key_count - 1].point.seconds)
            continue;
        const struct fcurve_key *key = fcurve_key_at(curve, seconds, false);
        next = fmin(next, (key->point.seconds > seconds ? key : key + 1)->point.seconds);
        *are_keys_left = true;
    }
    return next;
}

static bool sample(struct sampling *sampling) {
    double seconds = sampling->range.start;
    bool is_sampled = add_sample(sampling, seconds, false), are_keys_left = true;
    while (is_sampled && seconds < sampling->range.end) {
        double next = next_key(sampling, seconds, &are_keys_left);
        if (!are_keys_left)
            break;
        is_sampled = sample_stretch(sampling, seconds, next);
        seconds = next;
    }
    return is_sampled;
}

static bool stays_at_rest(const struct sampling *sampling, size_t first, size_t width) {
    const double *rest = sampling->rest + first;
    double size = 0;
    for (size_t index = 0; index < width; index++)
        size += fabs(rest[index]);
    for (size_t row = 0; row < sampling->count; row++)
        for (size_t index = 0; index < width; index++)
            if (fabs(sampling->rows[row * sampling->width + first + index] - rest[index]) >
                STILL_SHARE * size)
                return false;
    return true;
}

/* Of some columns of the rows. */
static bool write_channel(const struct sampling *sampling, enum asset_target target, size_t first,
                          size_t width) {
    if (stays_at_rest(sampling, first, width))
        return true;
    size_t count = sampling->count;
    float *numbers = array_create(count * (1 + width), sizeof *numbers);
    if (!numbers)
        return error_out_of_memory(sampling->session->reader->err);
    memcpy(numbers, sampling->times, count * sizeof *numbers);
    for (size_t row = 0; row < count; row++)
        memcpy(numbers + count + row * width, sampling->rows + row * sampling->width + first,
               width * sizeof *numbers);
    struct channel_record head = {target, sampling->track->index,
                                  target == TARGET_VISIBILITY ? KEYS_STEP : KEYS_LINEAR,
                                  (uint32_t)width};
    records_write_parts(sampling->session->records, RECORD_CHANNEL, &head, sizeof head, numbers,
                        count * (1 + width) * sizeof *numbers);
    free(numbers);
    return true;
}

static bool write_channels(const struct sampling *sampling) {
    if (sampling->track->target != TARGET_TRANSLATION)
        return write_channel(sampling, sampling->track->target, 0, sampling->width);
    return write_channel(sampling, TARGET_TRANSLATION, 0, 3) &&
           write_channel(sampling, TARGET_ROTATION, 3, 4) &&
           write_channel(sampling, TARGET_SCALE, 3 + 4, 3);
}

bool resample_write(struct session *session, const struct curve_track *track,
                    struct time_range range) {
    bool has_curve = false;
    for (size_t index = 0; index < track->parameter_count; index++)
        has_curve |= track->parameters[index].curve != NULL;
    if (!has_curve)
        return true;
    size_t width = track->target == TARGET_TRANSLATION ? PLACEMENT_WIDTH
                   : track->evaluate                   ? 1
                                                       : track->parameter_count;
    double *numbers = array_create(2 * width + track->parameter_count, sizeof *numbers);
    if (!numbers)
        return error_out_of_memory(session->reader->err);
    struct sampling sampling = {session,
                                track,
                                range,
                                width,
                                .result = numbers,
                                .rest = numbers + width,
                                .values = numbers + 2 * width};
    resample_rest_values(track->parameters, track->parameter_count, sampling.values);
    evaluate(&sampling, sampling.rest);
    bool is_written = sample(&sampling) && write_channels(&sampling);
    free(numbers);
    free(sampling.times);
    free(sampling.rows);
    return is_written;
}

bool resample_write_all(struct session *session, const struct curve_track *tracks, size_t count,
                        struct time_range range) {
    for (size_t index = 0; index < count; index++)
        if (!resample_write(session, &tracks[index], range))
            return false;
    return true;
}
