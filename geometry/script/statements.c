#include "geometry/script/statements.h"

#include "geometry/base/array.h"
#include "geometry/motion/motion.h"
#include "geometry/script/numbers.h"
#include "geometry/script/objects.h"
#include "geometry/script/settings.h"

enum { MAX_IMAGE_SIDE = 16384 };

enum scope { SCOPE_MOVIE, SCOPE_OBJECT };

/* Numeric attributes have their own table, in settings.c, which `key` shares. */
struct statement {
    const char *keyword;
    enum scope scope;
    bool (*read)(struct reader *reader); /* NULL if this version does not support it */
};

static const struct statement *find_statement(struct span keyword);

static bool read_image(struct reader *reader) {
    const struct interval sides = {1, MAX_IMAGE_SIDE};
    struct numbers numbers;
    if (!numbers_read(reader, NUMBERS_COUNT(2), "'image W H'", &numbers) ||
        !numbers_check_whole(reader, "the image width", numbers.values[0], sides) ||
        !numbers_check_whole(reader, "the image height", numbers.values[1], sides))
        return false;
    reader->movie->width = (uint32_t)numbers.values[0];
    reader->movie->height = (uint32_t)numbers.values[1];
    return true;
}

static bool read_time(struct reader *reader) {
    struct numbers numbers;
    if (!numbers_read(reader, NUMBERS_COUNT(2), "'time T0 T1'", &numbers))
        return false;
    if (numbers.values[1] < numbers.values[0])
        return READER_FAIL(reader, "the time span ends at %.10g, before its start at %.10g",
                           numbers.values[1], numbers.values[0]);
    reader->movie->start_time = numbers.values[0];
    reader->movie->end_time = numbers.values[1];
    reader->has_time = true;
    return true;
}

static bool read_sky(struct reader *reader) {
    struct span first = reader_peek_word(reader);
    if (span_length(first) > 0 && numbers_count_leading(first) == 0 && *first.begin != '(')
        return reader_refuse(reader, "'sky FILE'; give R G B");
    struct numbers numbers;
    if (!numbers_read(reader, NUMBERS_COUNT(3), "'sky R G B'", &numbers))
        return false;
    for (int component = 0; component < 3; component++) {
        if (!numbers_check_range(reader, "sky", numbers.values[component],
                                 attribute_traits(ATTRIBUTE_LIGHT)->allowed))
            return false;
        reader->movie->sky.axis[component] = (float)numbers.values[component];
    }
    reader->has_sky = true;
    return true;
}

static bool read_one(struct reader *reader, const char *what, struct interval allowed,
                     double *value) {
    struct numbers numbers;
    if (!numbers_read(reader, NUMBERS_COUNT(1), "one number", &numbers))
        return false;
    *value = numbers.values[0];
    return numbers_check_range(reader, what, *value, allowed);
}

static bool read_fps(struct reader *reader) {
    return read_one(reader, "fps", (struct interval){0.001, 1000},
                    &reader->movie->frames_per_second);
}

static bool read_shutter(struct reader *reader) {
    return read_one(reader, "shutter", (struct interval){0, 1}, &reader->movie->shutter);
}

static bool read_exposure(struct reader *reader) {
    double stops = 0;
    bool is_read = read_one(reader, "exposure", (struct interval){-60, 60}, &stops);
    reader->movie->exposure_stops = (float)stops;
    return is_read;
}

static bool read_tonemap(struct reader *reader) {
    bool is_filmic = reader_accept(reader, "filmic");
    reader->movie->tonemap = is_filmic ? TONEMAP_FILMIC : TONEMAP_CLIP;
    return is_filmic || reader_accept(reader, "clip") ||
           READER_FAIL(reader, "expected 'tonemap clip' or 'tonemap filmic'");
}

static bool read_fog(struct reader *reader) {
    struct numbers numbers;
    if (!numbers_read(reader, NUMBERS_COUNT(4), "'fog R G B DENSITY'", &numbers))
        return false;
    for (int index = 0; index < 4; index++) {
        if (!numbers_check_range(reader, "fog", numbers.values[index],
                                 attribute_traits(ATTRIBUTE_LIGHT)->allowed))
            return false;
        *(index < 3 ? &reader->movie->fog_color.axis[index] : &reader->movie->fog_density) =
            (float)numbers.values[index];
    }
    return true;
}

static bool read_unlit(struct reader *reader) {
    reader->object->motion->is_unlit = true;
    return true;
}

static bool read_detail(struct reader *reader) {
    struct detail_choice *detail = &reader->object->detail;
    struct span word = reader_take_word(reader);
    double percent = 0;
    if (span_is(word, "auto") || span_is(word, "full") || span_is(word, "box"))
        detail->kind = span_is(word, "auto")   ? DETAIL_AUTO
                       : span_is(word, "full") ? DETAIL_FULL
                                               : DETAIL_BOX;
    else if (span_take_double(&word, &percent) && span_is(word, "%") && percent > 0 &&
             percent <= 100)
        *detail = (struct detail_choice){DETAIL_SHARE, (float)(percent / 100)};
    else
        return READER_FAIL(reader,
                           "expected 'detail auto', 'full', 'box' or a share such as '25%%'");
    return true;
}

static bool read_object(struct reader *reader) {
    struct span name = span_trim(reader->rest), prototype;
    uint32_t index = 0;
    /* A classic name may hold spaces, and is not to be taken for a new name and a prototype. */
    if (names_find(&reader->object_names, name, &index)) {
        reader->rest.begin = reader->rest.end;
        return objects_reopen(reader, name);
    }
    if (!reader_take_name(reader, &name))
        return false;
    if (span_length(reader_peek_word(reader)) == 0)
        return objects_reopen(reader, name);
    return reader_take_last_name(reader, &prototype) && objects_define(reader, name) &&
           objects_set_prototype(reader, prototype);
}

static bool read_enabled(struct reader *reader) {
    bool is_enabled = reader_accept(reader, "true");
    if (!is_enabled && !reader_accept(reader, "false"))
        return READER_FAIL(reader, "expected 'enabled true' or 'enabled false'");
    if (reader->object->kind != OBJECT_CAMERA)
        READER_REPORT(reader, MESSAGE_WARNING,
                      "'enabled' has no effect on '%s', which is not a camera",
                      reader->object->name);
    reader->object->motion->is_enabled = is_enabled;
    return true;
}

static bool refuse_statement(struct reader *reader, const struct statement *statement) {
    return READER_FAIL(reader, "this version does not support '%s'", statement->keyword);
}

static bool fail_to_key(struct reader *reader, struct span keyword) {
    const struct statement *statement = find_statement(keyword);
    if (span_length(keyword) == 0)
        return READER_FAIL(reader, "the key sets nothing; expected 'key T ATTRIBUTE VALUES...'");
    if (statement && !statement->read)
        return refuse_statement(reader, statement);
    struct nearest nearest = nearest_start(keyword);
    if (!statement)
        settings_offer_keywords(&nearest);
    return READER_FAIL(reader, "'%.*s' is not an attribute that a key can set%s",
                       SPAN_ARGUMENTS(keyword), nearest.hint);
}

static bool read_key(struct reader *reader) {
    struct numbers time;
    if (!numbers_read(reader, NUMBERS_COUNT(1), "one time after 'key'", &time))
        return false;
    do {
        struct span keyword = reader_take_word(reader);
        if (!settings_has_keyword(keyword))
            return fail_to_key(reader, keyword);
        if (!settings_read(reader, keyword, &time.values[0]))
            return false;
    } while (span_length(reader_peek_word(reader)) > 0);
    return true;
}

static const struct statement statements[] = {
    {"object", SCOPE_MOVIE, read_object},
    {"key", SCOPE_OBJECT, read_key},
    {"image", SCOPE_MOVIE, read_image},
    {"time", SCOPE_MOVIE, read_time},
    {"sky", SCOPE_MOVIE, read_sky},
    {"enabled", SCOPE_OBJECT, read_enabled},
    {"fps", SCOPE_MOVIE, read_fps},
    {"exposure", SCOPE_MOVIE, read_exposure},
    {"tonemap", SCOPE_MOVIE, read_tonemap},
    {"fog", SCOPE_MOVIE, read_fog},
    {"shutter", SCOPE_MOVIE, read_shutter},
    {"let", SCOPE_MOVIE, NULL},
    {"include", SCOPE_MOVIE, NULL},
    {"clock", SCOPE_MOVIE, NULL},
    {"bookmark", SCOPE_MOVIE, NULL},
    {"interpolate", SCOPE_MOVIE, NULL},
    {"center", SCOPE_OBJECT, NULL},
    {"up", SCOPE_OBJECT, NULL},
    {"smooth", SCOPE_OBJECT, NULL},
    {"parent", SCOPE_OBJECT, NULL},
    {"visible", SCOPE_OBJECT, NULL},
    {"unlit", SCOPE_OBJECT, read_unlit},
    {"map", SCOPE_OBJECT, NULL},
    {"points", SCOPE_OBJECT, NULL},
    {"colors", SCOPE_OBJECT, NULL},
    {"normals", SCOPE_OBJECT, NULL},
    {"detail", SCOPE_OBJECT, read_detail},
    {"curve", SCOPE_OBJECT, NULL},
    {"move", SCOPE_OBJECT, NULL},
    {"turn", SCOPE_OBJECT, NULL},
    {"resize", SCOPE_OBJECT, NULL},
    {"coloring", SCOPE_OBJECT, NULL},
};

static const struct statement *find_statement(struct span keyword) {
    for (size_t index = 0; index < ARRAY_COUNT(statements); index++)
        if (span_is(keyword, statements[index].keyword))
            return &statements[index];
    return NULL;
}

static bool fail_unknown(struct reader *reader, struct span keyword) {
    struct nearest nearest = nearest_start(keyword);
    settings_offer_keywords(&nearest);
    for (size_t index = 0; index < ARRAY_COUNT(statements); index++)
        nearest_offer(&nearest, statements[index].keyword);
    return READER_FAIL(reader, "unknown statement '%.*s'%s", SPAN_ARGUMENTS(keyword), nearest.hint);
}

static bool require_object(struct reader *reader, struct span keyword) {
    return reader->object ||
           READER_FAIL(reader, "'%.*s' needs an 'object' line before it", SPAN_ARGUMENTS(keyword));
}

static bool read_statement(struct reader *reader) {
    struct span keyword = reader_take_word(reader);
    if (settings_has_keyword(keyword))
        return require_object(reader, keyword) && settings_read(reader, keyword, NULL);
    const struct statement *statement = find_statement(keyword);
    if (!statement)
        return fail_unknown(reader, keyword);
    if (!statement->read)
        return refuse_statement(reader, statement);
    return (statement->scope == SCOPE_MOVIE || require_object(reader, keyword)) &&
           statement->read(reader);
}

bool statements_read(struct reader *reader) {
    while (reader_has_line(reader))
        if (!reader_take_line(reader, "a statement") || !read_statement(reader) ||
            !reader_end_line(reader))
            return false;
    return true;
}
