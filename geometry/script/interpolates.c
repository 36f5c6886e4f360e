#include "geometry/script/interpolates.h"

#include <string.h>

#include "geometry/base/array.h"
#include "geometry/script/numbers.h"
#include "geometry/script/objects.h"
#include "geometry/script/settings.h"

static const char *const space_names[SPACE_COUNT] = {"scalar", "2d", "3d", "color", "rotation"};

struct interpolate {
    const char *object_name;
    struct place place;
    enum attribute attribute;
    bool is_enabled;
    struct interpolation *interpolation; /* its start is NaN until the movie's is known */
    struct object_motion *motion;        /* NULL until it is found, and if it is not enabled */
};

/* What the line says, while it is read. */
struct statement {
    struct interpolate interpolate;
    struct interpolation interpolation; /* its space is SPACE_COUNT until one is named */
    struct number_list keys, values;
};

/* The likeliest first, and then SPACE_COUNT. */
static const enum space *fitting_spaces(enum attribute attribute) {
    static const enum space angles[] = {SPACE_ROTATION, SPACE_3D, SPACE_COUNT},
                            colors[] = {SPACE_COLOR, SPACE_3D, SPACE_COUNT},
                            mirrors[] = {SPACE_COLOR, SPACE_3D, SPACE_SCALAR, SPACE_COUNT},
                            sizes[] = {SPACE_3D, SPACE_SCALAR, SPACE_COUNT},
                            by_width[][2] = {{SPACE_SCALAR, SPACE_COUNT},
                                             {SPACE_2D, SPACE_COUNT},
                                             {SPACE_3D, SPACE_COUNT}};
    switch (attribute) {
    case ATTRIBUTE_ANGLE:
        return angles;
    case ATTRIBUTE_COLOR:
    case ATTRIBUTE_TINT:
    case ATTRIBUTE_FILTER:
    case ATTRIBUTE_LIGHT:
    case ATTRIBUTE_SHEEN:
    case ATTRIBUTE_ABSORB:
        return colors;
    case ATTRIBUTE_MIRROR:
        return mirrors;
    case ATTRIBUTE_SIZE:
        return sizes;
    default:
        return by_width[attribute_traits(attribute)->width - 1];
    }
}

/* Of those that fit, the first that gives each key one value, or else whole values. */
static enum space choose_space(const struct statement *statement) {
    const enum space *spaces = fitting_spaces(statement->interpolate.attribute);
    for (const enum space *space = spaces; *space != SPACE_COUNT; space++)
        if (statement->values.count == statement->keys.count * (size_t)space_width(*space))
            return *space;
    for (const enum space *space = spaces; *space != SPACE_COUNT; space++)
        if (statement->values.count % (size_t)space_width(*space) == 0)
            return *space;
    return *spaces;
}

static bool read_space(struct reader *reader, struct statement *statement) {
    const enum space *spaces = fitting_spaces(statement->interpolate.attribute);
    enum space space = 0;
    while (space < SPACE_COUNT && !reader_accept(reader, space_names[space]))
        space++;
    if (space == SPACE_COUNT)
        return reader_fail_to_accept(reader,
                                     "the space 'scalar', '2d', '3d', 'color' or 'rotation'");
    statement->interpolation.space = space;
    for (const enum space *fitting = spaces; *fitting != SPACE_COUNT; fitting++)
        if (*fitting == space)
            return true;
    return READER_FAIL(reader, "the space '%s' does not fit '%s', as '%s' does", space_names[space],
                       attribute_traits(statement->interpolate.attribute)->name,
                       space_names[*spaces]);
}

/* The object's name may be in quotes, with or without the field. */
static bool read_subject(struct reader *reader, struct interpolate *interpolate) {
    struct span name, field;
    if (!reader_take_name(reader, &name))
        return false;
    bool is_apart = span_starts_with(reader->rest, ".");
    field = is_apart ? reader_take_word(reader) : name;
    const char *dot = memrchr(field.begin, '.', span_length(field));
    if (!dot)
        return READER_FAIL(reader, "expected OBJECT.FIELD, but found '%.*s'", SPAN_ARGUMENTS(name));
    name.end = is_apart ? name.end : dot;
    field.begin = dot + 1;
    if (settings_find(field, &interpolate->attribute))
        return (interpolate->object_name = reader_keep_text(reader, name)) != NULL;
    struct nearest nearest = nearest_start(settings_translate(field));
    settings_offer_keywords(&nearest);
    return READER_FAIL(reader, "'%.*s' is not a numeric attribute%s", SPAN_ARGUMENTS(field),
                       nearest.hint);
}

static bool read_cycle(struct reader *reader, struct interpolation *interpolation) {
    interpolation->repeats = true;
    return numbers_read_one(reader, "cycle", MOTION_ANY_VALUE, &interpolation->cycle) &&
           (interpolation->cycle > 0 || READER_FAIL(reader, "cycle must be above 0"));
}

static bool read_clause(struct reader *reader, struct statement *statement) {
    if (reader_accept(reader, "space"))
        return read_space(reader, statement);
    if (reader_accept(reader, "algorithm"))
        return settings_read_curve(reader, &statement->interpolation.curve);
    if (reader_accept(reader, "cycle"))
        return read_cycle(reader, &statement->interpolation);
    if (reader_accept(reader, "start"))
        return numbers_read_one(reader, "start", MOTION_ANY_VALUE, &statement->interpolation.start);
    if (reader_accept(reader, "enabled"))
        return settings_read_enabled(reader, &statement->interpolate.is_enabled);
    if (reader_accept(reader, "key"))
        return numbers_read_list(reader, 1, "fractions after 'key'", &statement->keys);
    if (reader_accept(reader, "value"))
        return numbers_read_list(
            reader, attribute_traits(statement->interpolate.attribute)->width == 2 ? 2 : 1,
            "whole values after 'value'", &statement->values);
    return reader_end_line(reader);
}

static bool check_lists(struct reader *reader, const struct statement *statement) {
    enum space space = statement->interpolation.space;
    size_t width = (size_t)space_width(space);
    if (statement->values.count % width != 0)
        return READER_FAIL(reader,
                           "a value in the space '%s' is %zu numbers, but %zu follow 'value'",
                           space_names[space], width, statement->values.count);
    for (size_t index = 0; index < statement->keys.count; index++) {
        double key = statement->keys.values[index];
        if (key < (index ? statement->keys.values[index - 1] : 0) || key > 1)
            return READER_FAIL(
                reader, "keys are fractions of the cycle, and must rise from 0 to 1; found %.10g",
                key);
    }
    for (size_t index = 0; index < statement->values.count && index < statement->keys.count * width;
         index++) {
        const double *value = &statement->values.values[index];
        if (!numbers_check_attribute(reader, statement->interpolate.attribute, *value))
            return false;
        if (space == SPACE_ROTATION && index % width == 0 && value[0] == 0 && value[1] == 0 &&
            value[2] == 0 && value[3] != 0)
            return READER_FAIL(reader, "0 0 0 is no axis; a rotation is X Y Z and then the angle");
    }
    return true;
}

/* Spare keys would repeat the last value, which a track holds anyway. */
static bool keep(struct reader *reader, struct statement *statement) {
    size_t count = statement->values.count / (size_t)space_width(statement->interpolation.space);
    count = count < statement->keys.count ? count : statement->keys.count;
    if (!interpolation_set_keys(&statement->interpolation, statement->keys.values,
                                statement->values.values, count, &reader->movie->pool) ||
        !(statement->interpolate.interpolation =
              reader_keep(reader, &statement->interpolation, sizeof statement->interpolation)) ||
        !ARRAY_RESERVE(reader->interpolates, reader->interpolate_capacity,
                       reader->interpolate_count + 1))
        return error_out_of_memory(reader->err);
    reader->interpolates[reader->interpolate_count++] = statement->interpolate;
    return true;
}

bool interpolates_read(struct reader *reader) {
    struct statement statement = {.interpolate = {.place = reader->text.place, .is_enabled = true},
                                  .interpolation = {.space = SPACE_COUNT, .start = NAN}};
    if (!read_subject(reader, &statement.interpolate))
        return false;
    while (span_length(reader_peek_word(reader)) > 0)
        if (!read_clause(reader, &statement))
            return false;
    if (statement.keys.count == 0 || statement.values.count == 0)
        return READER_FAIL(reader, "'interpolate' needs 'key K...' and 'value V...' on its line");
    if (statement.interpolation.space == SPACE_COUNT)
        statement.interpolation.space = choose_space(&statement);
    return check_lists(reader, &statement) && keep(reader, &statement);
}

static bool resolve(struct reader *reader, struct interpolate *interpolate) {
    const struct attribute_traits *traits = attribute_traits(interpolate->attribute);
    reader->text.place = interpolate->place;
    reader->object = objects_require(reader, nearest_start(span_of(interpolate->object_name)));
    if (!reader->object || !interpolate->is_enabled)
        return reader->object;
    if (!settings_check_rival(reader, interpolate->attribute, traits->name))
        return false;
    settings_expect_kinds(reader, traits->name, traits->kinds);
    interpolate->motion = reader->object->motion;
    return segments_announce(interpolate->motion, interpolate->attribute) ||
           error_out_of_memory(reader->err);
}

bool interpolates_resolve(struct reader *reader) {
    reader->is_kind_unknown = reader->messages->error_count > 0;
    for (size_t index = 0; index < reader->interpolate_count; index++)
        if (!resolve(reader, &reader->interpolates[index]) && !reader_recover(reader))
            return false;
    return true;
}

bool interpolates_lay(struct reader *reader) {
    const struct movie *movie = reader->movie;
    for (size_t index = 0; index < reader->interpolate_count; index++) {
        const struct interpolate *interpolate = &reader->interpolates[index];
        struct interpolation *interpolation = interpolate->interpolation;
        double start = isnan(interpolation->start) ? -HUGE_VAL : interpolation->start;
        if (isnan(interpolation->start))
            interpolation->start = movie->start_time;
        if (!interpolation->repeats)
            interpolation->cycle = movie->end_time - movie->start_time;
        if (interpolate->motion &&
            !segments_lay_interpolation(interpolate->motion, interpolate->attribute, interpolation,
                                        start))
            return error_out_of_memory(reader->err);
    }
    return true;
}
