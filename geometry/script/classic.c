#include "geometry/script/classic.h"

#include "geometry/motion/motion.h"
#include "geometry/script/numbers.h"
#include "geometry/script/objects.h"

enum { MAX_VERTEX_COUNT = 10000000 };

/* Where each part of a vertex starts. */
enum {
    COLUMN_TIME = 0,
    COLUMN_COLOR = 1,
    COLUMN_ALPHA = 4,
    COLUMN_POSITION = 5,
    COLUMN_ANGLE = 8,
    COLUMN_VELOCITY = 11,
    COLUMN_SPIN = 14,
    COLUMN_END = 17
};

/* How many numbers a coming line starts with. The next line is at distance 1. */
static size_t count_numbers_ahead(struct text text, int distance) {
    struct span line = {0};
    for (; distance > 0; distance--)
        if (!reader_scan_line(&text, &line))
            return 0;
    return numbers_count_leading(line);
}

static bool is_count_ahead(struct text text, int distance) {
    struct span line = {0}, word;
    for (; distance > 0; distance--)
        if (!reader_scan_line(&text, &line))
            return false;
    return numbers_count_leading(line) == 1 && reader_split_word(&line, &word) &&
           !reader_split_word(&line, &word);
}

/* A description is the very next line, and may be blank. A blank line can also be mere spacing
 * before it, which shows in the count that follows coming one line late. */
static void skip_description(struct reader *reader, int count_distance) {
    struct text first_filled = reader->text;
    struct span line;
    bool has_line = reader_scan_line(&first_filled, &line);
    (void)text_next_line(&reader->text, &line);
    if (has_line && !is_count_ahead(reader->text, count_distance) &&
        is_count_ahead(first_filled, count_distance))
        reader->text = first_filled;
}

static bool add_color_key(struct reader *reader, enum attribute attribute, int component,
                          double time, double value) {
    bool is_open = value == -1;
    if (!is_open && !numbers_check_attribute(reader, attribute, value))
        return false;
    struct key key = {.time = time, .value = is_open ? 0 : value, .is_open = is_open};
    return motion_add_key(reader->object->motion, attribute, component, key) ||
           error_out_of_memory(reader->err);
}

static bool add_color_keys(struct reader *reader, const double *values) {
    double time = values[COLUMN_TIME];
    for (int component = 0; component < 3; component++)
        if (!add_color_key(reader, ATTRIBUTE_COLOR, component, time,
                           values[COLUMN_COLOR + component]))
            return false;
    return add_color_key(reader, ATTRIBUTE_ALPHA, 0, time, values[COLUMN_ALPHA]);
}

static bool add_placement_keys(struct object_motion *motion, const struct numbers *vertex) {
    const double *values = vertex->values;
    struct key position = {.time = values[COLUMN_TIME], .has_rate = vertex->count == COLUMN_END};
    struct key angle = position;
    for (int axis = 0; axis < 3; axis++) {
        position.value = values[COLUMN_POSITION + axis];
        position.rate = values[COLUMN_VELOCITY + axis];
        angle.value = values[COLUMN_ANGLE + axis];
        angle.rate = values[COLUMN_SPIN + axis];
        if (!motion_add_key(motion, ATTRIBUTE_AT, axis, position) ||
            !motion_add_key(motion, ATTRIBUTE_ANGLE, axis, angle))
            return false;
    }
    return motion_add_key(motion, ATTRIBUTE_W, 0, (struct key){.time = position.time, .value = 1});
}

static bool read_vertex(struct reader *reader) {
    struct numbers vertex;
    if (!numbers_read(reader, NUMBERS_COUNT(COLUMN_VELOCITY) | NUMBERS_COUNT(COLUMN_END),
                      "a vertex of 11 or 17 numbers, 'time R G B alpha X Y Z RX RY RZ "
                      "[VX VY VZ WX WY WZ]'",
                      &vertex) ||
        !reader_end_line(reader))
        return false;
    struct object_motion *motion = reader->object->motion;
    double time = vertex.values[COLUMN_TIME];
    if (time < motion->key_times.high) {
        READER_REPORT(reader, MESSAGE_WARNING,
                      "the time goes backwards, from %.10g to %.10g; this vertex is skipped",
                      motion->key_times.high, time);
        return true;
    }
    if (!add_placement_keys(motion, &vertex))
        return error_out_of_memory(reader->err);
    motion->presence =
        (struct interval){motion->key_times.low, vertex.count == COLUMN_END ? HUGE_VAL : time};
    return reader->object->kind == OBJECT_CAMERA || add_color_keys(reader, vertex.values);
}

static bool read_counted_vertices(struct reader *reader, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        bool has_line = reader_has_line(reader);
        if (has_line && !reader_take_line(reader, "a vertex"))
            return false;
        /* The second word is looked at so that a row with a mistyped time is still seen as one. */
        struct span rest = reader->rest, word;
        if (!has_line || (numbers_count_leading(rest) == 0 &&
                          !(reader_split_word(&rest, &word) && numbers_count_leading(rest) > 4)))
            return READER_FAIL(reader, "too few vertex rows: '%s' has %u, but its count says %u",
                               reader->object->name, index, count);
        if (!read_vertex(reader) && !reader_recover(reader))
            return false;
    }
    return true;
}

/* One number alone, or before a word, is the next object's name. */
static bool read_spare_vertices(struct reader *reader, uint32_t count) {
    for (bool is_first = true; count_numbers_ahead(reader->text, 1) > 1; is_first = false) {
        if (!reader_take_line(reader, "a vertex"))
            return false;
        if (is_first)
            READER_REPORT(reader, MESSAGE_WARNING,
                          "'%s' has more vertex rows than its count of %u; all are taken",
                          reader->object->name, count);
        if (!read_vertex(reader) && !reader_recover(reader))
            return false;
    }
    return true;
}

static bool read_object(struct reader *reader) {
    struct span name, prototype;
    uint32_t count = 0;
    if (!reader_take_line(reader, "an object's name") || !reader_take_last_name(reader, &name) ||
        !objects_define(reader, name))
        return false;
    reader->object->motion->presence = interval_empty();
    skip_description(reader, 2);
    if (!reader_take_line(reader, "the object's prototype"))
        return false;
    if (is_count_ahead((struct text){.rest = reader->rest}, 1) && !is_count_ahead(reader->text, 1))
        return READER_FAIL(reader,
                           "expected the prototype of '%s', but found a number; a classic object "
                           "has a name, a description and a prototype, each on its own line",
                           reader->object->name);
    return reader_take_last_name(reader, &prototype) &&
           (objects_set_prototype(reader, prototype) || reader_recover(reader)) &&
           numbers_read_count_line(reader, "the number of vertices",
                                   (struct interval){0, MAX_VERTEX_COUNT}, &count) &&
           read_counted_vertices(reader, count) && read_spare_vertices(reader, count);
}

/* Where a classic object is due, the end or an `object` statement means that the count is wrong. */
static bool has_classic_object(const struct reader *reader) {
    struct text ahead = reader->text;
    struct span line, word;
    if (!reader_scan_line(&ahead, &line))
        return false;
    bool is_statement = reader_split_word(&line, &word) && span_is(word, "object") &&
                        reader_split_word(&line, &word);
    return !is_statement || is_count_ahead(ahead, 2) || is_count_ahead(ahead, 3);
}

static bool read_objects(struct reader *reader) {
    uint32_t count = 0;
    if (!numbers_read_count_line(reader, "the number of classic objects",
                                 (struct interval){0, OBJECTS_MAX_COUNT}, &count))
        return false;
    if (reader->movie->object_count == 0)
        reader->classic_count = count;
    struct place count_place = reader->text.place;
    for (uint32_t index = 0; index < count; index++) {
        if (!has_classic_object(reader))
            return error_set(reader->err, ERROR_INPUT, count_place,
                             "too few classic objects: the file has %u, but this count says %u",
                             index, count);
        if (!read_object(reader))
            return false;
    }
    reader->object = NULL;
    if (is_count_ahead(reader->text, 3) || is_count_ahead(reader->text, 4))
        return error_set(reader->err, ERROR_INPUT, count_place,
                         "more classic objects follow than this count of %u", count);
    return true;
}

bool classic_read(struct reader *reader) {
    if (span_length(reader->text.rest) == 0)
        return READER_FAIL(reader, "the file is empty");
    uint32_t unused = 0;
    skip_description(reader, 1);
    if (!numbers_read_count_line(reader, "the number of frames (after one line of description)",
                                 (struct interval){1, MOVIE_MAX_FRAME_COUNT},
                                 reader->sets.depth > 0 ? &unused : &reader->movie->frame_count))
        return false;
    return count_numbers_ahead(reader->text, 1) == 0 || read_objects(reader);
}

/* No statement is a lone number. */
bool classic_is_ahead(struct text text) {
    struct text after_first = text;
    struct span line;
    return is_count_ahead(text, 2) ||
           (text_next_line(&after_first, &line) && is_count_ahead(after_first, 1));
}
