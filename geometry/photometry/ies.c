#include "geometry/photometry/ies.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ANGLE_COUNT = 10000 }; /* a whole turn in steps of a twentieth of a degree needs 7,201 */
#define MAX_CANDELA 1e12

/* The numbers between the tilt and the angles. */
enum {
    LAMP_COUNT,
    LUMENS,
    MULTIPLIER,
    VERTICAL_COUNT,
    HORIZONTAL_COUNT,
    TYPE,
    UNITS,
    WIDTH,
    LENGTH,
    HEIGHT,
    BALLAST_FACTOR,
    BALLAST_LAMP_FACTOR,
    WATTS,
    HEAD_COUNT
};

struct ies {
    struct text text;
    struct span line; /* what is left of it */
    struct error *err;
    bool has_ballast_lamp_factor; /* from 1995 on, that number means something else, or nothing */
    double head[HEAD_COUNT];
};

#define FAIL(ies, ...) (error_set((ies)->err, ERROR_INPUT, (ies)->text.place, __VA_ARGS__), false)

/* DOS ended its files with Ctrl-Z. */
static bool is_separator(char byte) {
    return byte_is_blank(byte) || byte == ',' || byte == '\x1A';
}

/* False at the end of the file. */
static bool next_word(struct ies *ies, struct span *word) {
    struct span *line = &ies->line;
    while (line->begin == line->end || is_separator(*line->begin))
        if (line->begin != line->end)
            line->begin++;
        else if (!text_next_line(&ies->text, line))
            return false;
    word->begin = line->begin;
    while (line->begin != line->end && !is_separator(*line->begin))
        line->begin++;
    word->end = line->begin;
    return true;
}

static bool read_number(struct ies *ies, const char *what, double *value) {
    struct span word;
    if (!next_word(ies, &word))
        return FAIL(ies, "the file ends before its %s do", what);
    return span_to_double(word, value) ||
           FAIL(ies, "expected a number among the %s, but found \"%.*s\"", what,
                SPAN_ARGUMENTS(word));
}

static bool check_count(struct ies *ies, const char *what, double count, int least) {
    return (count >= least && count <= MAX_ANGLE_COUNT && count == floor(count)) ||
           FAIL(ies, "the count of %s must be a whole number from %d to %d, not %g", what, least,
                MAX_ANGLE_COUNT, count);
}

/* How a lamp's output changes when it is tilted. The candela are those at its usual tilt. */
static bool skip_tilt(struct ies *ies) {
    double geometry = 0, count = 0, ignored = 0;
    if (!read_number(ies, "tilt factors", &geometry) || !read_number(ies, "tilt factors", &count) ||
        !check_count(ies, "tilt factors", count, 0))
        return false;
    for (int index = 0; index < 2 * (int)count; index++)
        if (!read_number(ies, "tilt factors", &ignored))
            return false;
    return true;
}

/* The version, and free text or keywords, up to the line of the tilt. */
static bool read_labels(struct ies *ies) {
    ies->has_ballast_lamp_factor = true;
    for (struct span line; text_next_line(&ies->text, &line);) {
        line = span_trim(line);
        if (span_starts_with(line, "IES") && memchr(line.begin, ':', span_length(line)))
            ies->has_ballast_lamp_factor &= memmem(line.begin, span_length(line), "1991", 4) ||
                                            memmem(line.begin, span_length(line), "1986", 4);
        if (!span_starts_with(line, "TILT"))
            continue;
        line.begin += strlen("TILT");
        if (span_skip_blanks(&line) && *line.begin++ == '=')
            return !span_is(span_trim(line), "INCLUDE") || skip_tilt(ies);
    }
    ies->text.place.line = 0;
    return FAIL(ies, "this is not an IES LM-63 file: no line begins with TILT=");
}

static bool read_head(struct ies *ies) {
    double *head = ies->head;
    for (int index = 0; index < HEAD_COUNT; index++)
        if (!read_number(ies, "first 13 numbers", &head[index]))
            return false;
    if (head[TYPE] != PROFILE_C && head[TYPE] != PROFILE_B && head[TYPE] != PROFILE_A)
        return FAIL(ies, "the photometric type must be 1, 2 or 3, not %g", head[TYPE]);
    if (!(head[MULTIPLIER] > 0 && head[BALLAST_FACTOR] >= 0))
        return FAIL(ies, "the candela multiplier and the ballast factor must be above 0");
    if (!check_count(ies, "vertical angles", head[VERTICAL_COUNT], 2) ||
        !check_count(ies, "horizontal angles", head[HORIZONTAL_COUNT], 1))
        return false;
    return head[VERTICAL_COUNT] * head[HORIZONTAL_COUNT] <=
               (double)(span_length(ies->text.rest) + span_length(ies->line)) ||
           FAIL(ies, "the file is too short for %g by %g candela values", head[VERTICAL_COUNT],
                head[HORIZONTAL_COUNT]);
}

/* A half may be written as 270 to 90, through 0. */
static bool read_angles(struct ies *ies, const char *what, float *angles, uint32_t count,
                        double low, double high) {
    for (uint32_t index = 0; index < count; index++) {
        double angle = 0;
        if (!read_number(ies, what, &angle))
            return false;
        if (angle < low || angle > high)
            return FAIL(ies, "the %s must be from %g to %g, not %g", what, low, high, angle);
        angles[index] = (float)angle + (index > 0 && angles[0] == 270 && angle <= 90 ? 360.0f : 0);
        if (index > 0 && angles[index] <= angles[index - 1])
            return FAIL(ies, "the %s must rise, but %g follows %g", what, angle, angles[index - 1]);
    }
    return true;
}

static bool read_all_angles(struct ies *ies, struct profile *profile) {
    bool is_c = profile->type == PROFILE_C;
    float *horizontals = profile->numbers + profile->vertical_count;
    if (!read_angles(ies, "vertical angles", profile->numbers, profile->vertical_count,
                     is_c ? 0 : -180, 180) ||
        !read_angles(ies, "horizontal angles", horizontals, profile->horizontal_count, -180,
                     is_c ? 360 : 180))
        return false;
    float span = horizontals[profile->horizontal_count - 1] - horizontals[0];
    return !is_c || span == 0 || span == 90 || (span >= 180 && span <= 360) ||
           FAIL(ies,
                "the horizontal angles span %g degrees, which is no quadrant, half or whole turn",
                span);
}

/* Writers put 0 for a factor that they do not know. */
static double factor_of(const struct ies *ies, int index) {
    return ies->head[index] > 0 ? ies->head[index] : 1;
}

/* Noise in the dark leaves some readings just below 0. */
static bool read_candela(struct ies *ies, struct profile *profile) {
    uint32_t columns = profile->vertical_count, count = columns * profile->horizontal_count,
             last_lit = 0;
    float *shares = profile->numbers + columns + profile->horizontal_count;
    double scale = ies->head[MULTIPLIER] * factor_of(ies, BALLAST_FACTOR) *
                   (ies->has_ballast_lamp_factor ? factor_of(ies, BALLAST_LAMP_FACTOR) : 1);
    for (uint32_t index = 0; index < count; index++) {
        double candela = 0;
        if (!read_number(ies, "candela values", &candela))
            return false;
        if (!(candela * scale <= MAX_CANDELA))
            return FAIL(ies, "an intensity is over the limit of %g candela", MAX_CANDELA);
        shares[index] = (float)fmax(candela * scale, 0);
        profile->peak_candela = float_max(profile->peak_candela, shares[index]);
        if (shares[index] > 0 && index % columns > last_lit)
            last_lit = index % columns;
    }
    for (uint32_t index = 0; profile->peak_candela > 0 && index < count; index++)
        shares[index] /= profile->peak_candela;
    profile->reach_radians =
        profile->type == PROFILE_C
            ? profile->numbers[last_lit + (last_lit + 1 < columns)] * (PI_F / 180)
            : PI_F;
    return profile->peak_candela > 0 || FAIL(ies, "no candela value is above 0");
}

/* Words may follow, but a number shows that the counts are wrong. */
static bool check_end(struct ies *ies) {
    struct span word;
    double number = 0;
    return !next_word(ies, &word) || !span_to_double(word, &number) ||
           FAIL(ies, "there are more numbers than %g by %g angles need", ies->head[VERTICAL_COUNT],
                ies->head[HORIZONTAL_COUNT]);
}

static struct profile *read_table(struct ies *ies) {
    struct profile head = {.type = (enum profile_type)ies->head[TYPE],
                           .vertical_count = (uint32_t)ies->head[VERTICAL_COUNT],
                           .horizontal_count = (uint32_t)ies->head[HORIZONTAL_COUNT]};
    struct profile *profile = calloc(1, profile_size(&head));
    if (!profile) {
        (void)error_out_of_memory(ies->err);
        return NULL;
    }
    *profile = head;
    if (read_all_angles(ies, profile) && read_candela(ies, profile) && check_end(ies))
        return profile;
    free(profile);
    return NULL;
}

struct profile *ies_read(const char *path, struct inputs *inputs, struct error *err) {
    struct ies ies = {.err = err};
    if (!inputs_open(inputs, &ies.text, path, err))
        return NULL;
    struct profile *profile =
        text_check_encoding(&ies.text, err) && read_labels(&ies) && read_head(&ies)
            ? read_table(&ies)
            : NULL;
    text_close(&ies.text);
    return profile;
}
