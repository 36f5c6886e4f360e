#include "geometry/script/statements.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"
#include "geometry/script/actions.h"
#include "geometry/script/air.h"
#include "geometry/script/bookmarks.h"
#include "geometry/script/classic.h"
#include "geometry/script/clocks.h"
#include "geometry/script/compositing.h"
#include "geometry/script/dressing.h"
#include "geometry/script/interpolates.h"
#include "geometry/script/lets.h"
#include "geometry/script/links.h"
#include "geometry/script/maps.h"
#include "geometry/script/numbers.h"
#include "geometry/script/objects.h"
#include "geometry/script/photometry.h"
#include "geometry/script/pictures.h"
#include "geometry/script/playing.h"
#include "geometry/script/sets.h"
#include "geometry/script/settings.h"
#include "geometry/script/simulations.h"

enum { MAX_IMAGE_SIDE = 16384, MAX_INCLUDE_DEPTH = 32, DEFAULT_CREASE_DEGREES = 30 };
/* Each inclusion counts as at least this, which bounds how many there are. */
enum { SMALLEST_INCLUSION_BYTES = 4096 };

/* The kinds of object on which a statement has an effect. */
enum {
    FOR_MOVIE = 0,
    FOR_SURFACES = 1U << OBJECT_SURFACE,
    FOR_POINTS = 1U << OBJECT_POINT,
    FOR_OBJECTS = FOR_SURFACES | 1U << OBJECT_POINT | 1U << OBJECT_CAMERA
};

/* Numeric attributes have their own table, in settings.c, which `key` shares. */
struct statement {
    const char *keyword;
    unsigned kinds;
    bool (*read)(struct reader *reader);
};

struct inclusion {
    const struct inclusion *outer;
    struct stat status;
    int depth;
};

static const struct statement *find_statement(struct span keyword);
static bool read_lines(struct reader *reader);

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

static bool read_span(struct reader *reader, const char *usage, struct interval *span) {
    struct numbers numbers;
    if (!numbers_read(reader, NUMBERS_COUNT(2), usage, &numbers))
        return false;
    if (numbers.values[1] < numbers.values[0])
        return READER_FAIL(reader, "the time span ends at %.10g, before its start at %.10g",
                           numbers.values[1], numbers.values[0]);
    *span = (struct interval){numbers.values[0], numbers.values[1]};
    return true;
}

static bool read_time(struct reader *reader) {
    struct interval span;
    if (!read_span(reader, "'time T0 T1 [loop]'", &span))
        return false;
    reader->movie->start_time = span.low;
    reader->movie->end_time = span.high;
    reader->movie->is_loop = reader_accept(reader, "loop");
    reader->has_time = true;
    return true;
}

static bool read_fps(struct reader *reader) {
    return numbers_read_one(reader, "fps", (struct interval){MOVIE_MIN_FPS, MOVIE_MAX_FPS},
                            &reader->movie->frames_per_second);
}

static bool read_shutter(struct reader *reader) {
    return numbers_read_one(reader, "shutter", (struct interval){0, 1}, &reader->movie->shutter);
}

static bool read_tonemap(struct reader *reader) {
    static const char *const names[TONEMAP_COUNT] = {"clip", "filmic", "agx", "neutral"};
    reader->movie->tone_table = NULL;
    for (enum tonemap tonemap = 0; tonemap < TONEMAP_COUNT; tonemap++)
        if (reader_accept(reader, names[tonemap])) {
            reader->movie->tonemap = tonemap;
            return true;
        }
    if (memchr(reader->rest.begin, '.', span_length(reader->rest)))
        return pictures_read_tone_table(reader);
    return reader_fail_to_accept(reader, "'tonemap clip', 'filmic', 'agx' or 'neutral'");
}

static bool read_dither(struct reader *reader) {
    reader->movie->is_dithered = true;
    return true;
}

static bool check_inclusion(struct reader *reader, const struct inclusion *inclusion,
                            const char *path) {
    for (const struct inclusion *outer = inclusion->outer; outer; outer = outer->outer)
        if (outer->status.st_dev == inclusion->status.st_dev &&
            outer->status.st_ino == inclusion->status.st_ino)
            return READER_FAIL(reader, "includes form a cycle: '%s' is already being read", path);
    if (inclusion->depth > MAX_INCLUDE_DEPTH)
        return READER_FAIL(reader, "includes nest deeper than the limit of %d", MAX_INCLUDE_DEPTH);
    reader->included_bytes += (size_t)inclusion->status.st_size + SMALLEST_INCLUSION_BYTES;
    return reader->included_bytes <= (size_t)STATEMENTS_MAX_MIB << 20 ||
           READER_FAIL(reader, "the included files are over the limit of %d MiB in all",
                       STATEMENTS_MAX_MIB);
}

static bool read_set(struct reader *reader) {
    uint32_t first_index = reader->movie->object_count;
    reader->object = NULL;
    reader->part = NULL;
    reader->sets.depth++;
    bool is_read = classic_read(reader) && read_lines(reader);
    reader->sets.depth--;
    reader->object = NULL;
    reader->part = NULL;
    sets_yield_cameras(reader, first_index);
    return is_read && sets_note_cameras(reader, first_index);
}

/* The names in a file count from its folder, and a set ends where its file does. */
static void count_file(struct reader *reader, bool is_set) {
    const char *script = reader->movie->path, *file = reader->text.place.file;
    size_t skipped = (size_t)(basename(script) - script);
    file += strncmp(file, script, skipped) == 0 ? skipped : 0;
    meaning_begin_line(&reader->meaning, span_of(is_set ? "set" : ""), ON_SHAPES);
    meaning_add_text(&reader->meaning, (struct span){file, basename(file)});
    meaning_end_line(&reader->meaning);
}

static bool include(struct reader *reader, const char *path) {
    struct inclusion inclusion = {.outer = reader->inclusion,
                                  .depth = reader->inclusion->depth + 1};
    if (stat(path, &inclusion.status) == 0 && !check_inclusion(reader, &inclusion, path))
        return false;
    struct text outer = reader->text, inner;
    struct error cause = {0};
    if (!reader_open_script(&inner, path, reader->inputs, &cause)) {
        struct nearest file = nearest_file(path);
        return error_set(reader->err, cause.kind, outer.place, "cannot include '%s': %s%s", path,
                         cause.cause, file.hint);
    }
    reader->text = inner;
    reader->inclusion = &inclusion;
    bool is_set = classic_is_ahead(inner);
    bool is_apart = is_set ||
                    basename(path) - path != basename(outer.place.file) - outer.place.file ||
                    strncmp(path, outer.place.file, (size_t)(basename(path) - path)) != 0;
    if (is_apart)
        count_file(reader, is_set);
    bool is_read = is_set ? read_set(reader) : read_lines(reader);
    meaning_end_line(&reader->meaning);
    text_close(&inner);
    reader->text = outer;
    if (is_apart)
        count_file(reader, false);
    reader->inclusion = inclusion.outer;
    reader->rest = (struct span){outer.rest.begin, outer.rest.begin};
    return is_read;
}

static bool read_include(struct reader *reader) {
    struct span name;
    if (!reader_take_last_name(reader, &name))
        return false;
    char *path = path_resolve(reader->text.place.file, name);
    const char *kept = path ? reader_keep_text(reader, span_of(path)) : NULL;
    free(path);
    return kept ? include(reader, kept) : error_out_of_memory(reader->err);
}

static bool read_unlit(struct reader *reader) {
    reader_looks(reader)->is_unlit = true;
    return true;
}

static bool read_thin(struct reader *reader) {
    reader_looks(reader)->is_thin = true;
    return true;
}

static bool read_up(struct reader *reader) {
    bool is_y = reader_accept(reader, "y");
    reader->object->motion->up = is_y ? UP_Y : UP_Z;
    return is_y || reader_accept(reader, "z") || reader_fail_to_accept(reader, "'up y' or 'up z'");
}

static bool read_smooth(struct reader *reader) {
    double *degrees = &reader->object->motion->crease_degrees;
    *degrees = DEFAULT_CREASE_DEGREES;
    return span_length(reader_peek_word(reader)) == 0 ||
           numbers_read_one(reader, "the crease angle", (struct interval){0, 180}, degrees);
}

static bool read_visible(struct reader *reader) {
    return read_span(reader, "'visible T0 T1'", &reader->object->motion->presence);
}

static bool read_curve(struct reader *reader) {
    return settings_read_curve(reader, &reader->object->motion->curve);
}

static bool read_share(struct reader *reader, struct detail_choice *detail) {
    struct numbers percent;
    const char *line_end = reader->rest.end;
    reader->rest.end = memrchr(reader->rest.begin, '%', span_length(reader->rest));
    if (!numbers_read(reader, NUMBERS_COUNT(1), "'detail N%'", &percent) ||
        !reader_end_line(reader))
        return false;
    reader->rest = (struct span){reader->rest.end + 1, line_end};
    if (!(percent.values[0] > 0 && percent.values[0] <= 100))
        return READER_FAIL(reader, "detail must be above 0%% and at most 100%%");
    *detail = (struct detail_choice){DETAIL_SHARE, (float)(percent.values[0] / 100)};
    return true;
}

static bool read_detail(struct reader *reader) {
    struct detail_choice *detail = &reader->object->detail;
    if (reader_accept(reader, "auto"))
        detail->kind = DETAIL_AUTO;
    else if (reader_accept(reader, "full"))
        detail->kind = DETAIL_FULL;
    else if (reader_accept(reader, "box"))
        detail->kind = DETAIL_BOX;
    else if (memchr(reader->rest.begin, '%', span_length(reader->rest)))
        return read_share(reader, detail);
    else
        return reader_fail_to_accept(reader,
                                     "'detail auto', 'full', 'box' or a share such as '25%'");
    return true;
}

static bool read_enabled(struct reader *reader) {
    if (reader->object->kind != OBJECT_CAMERA && !reader->is_kind_unknown)
        READER_REPORT(reader, MESSAGE_WARNING,
                      "'enabled' has no effect on '%s', which is not a camera",
                      reader->object->name);
    return settings_read_enabled(reader, &reader->object->motion->is_enabled);
}

static bool read_coloring(struct reader *reader) {
    return reader->part ? READER_FAIL(reader, "'coloring' is for a whole object; put it before "
                                              "'part', or give the part keys")
                        : actions_read_coloring(reader);
}

static bool fail_to_key(struct reader *reader, struct span keyword) {
    if (span_length(keyword) == 0)
        return READER_FAIL(reader, "the key sets nothing; expected 'key T ATTRIBUTE VALUES...'");
    struct nearest nearest = nearest_start(settings_translate(keyword));
    if (!find_statement(keyword)) {
        settings_offer_keywords(&nearest);
        nearest_offer(&nearest, "bookmark");
        nearest_offer(&nearest, "morph");
    }
    return READER_FAIL(reader, "'%.*s' is not an attribute that a key can set%s",
                       SPAN_ARGUMENTS(keyword), nearest.hint);
}

static bool require_object(struct reader *reader, struct span keyword) {
    return reader->object ||
           READER_FAIL(reader, "'%.*s' needs an 'object' line before it", SPAN_ARGUMENTS(keyword));
}

static bool read_object_key(struct reader *reader, struct span keyword, double time) {
    enum attribute attribute;
    if (!require_object(reader, span_of("key")))
        return false;
    if (reader->part)
        interval_include(&reader->object->motion->key_times, time);
    return settings_find(keyword, &attribute) ? settings_read(reader, attribute, &time)
           : span_is(keyword, "bookmark")     ? bookmarks_read_key(reader, time)
           : span_is(keyword, "morph")        ? playing_read_morph_key(reader, time)
                                              : fail_to_key(reader, keyword);
}

static bool read_key(struct reader *reader) {
    struct numbers time;
    if (!numbers_read(reader, NUMBERS_COUNT(1), "one time after 'key'", &time))
        return false;
    bool is_read = true;
    do {
        struct span keyword = reader_take_word(reader);
        is_read = air_is_keyword(keyword) ? air_read_key(reader, keyword, time.values[0])
                                          : read_object_key(reader, keyword, time.values[0]);
    } while (is_read && span_length(reader_peek_word(reader)) > 0);
    return is_read;
}

static const struct statement statements[] = {
    {"object", FOR_MOVIE, objects_read},
    {"key", FOR_MOVIE, read_key},
    {"image", FOR_MOVIE, read_image},
    {"time", FOR_MOVIE, read_time},
    {"sky", FOR_MOVIE, pictures_read_sky},
    {"enabled", FOR_OBJECTS, read_enabled},
    {"fps", FOR_MOVIE, read_fps},
    {"exposure", FOR_MOVIE, air_read_exposure},
    {"tonemap", FOR_MOVIE, read_tonemap},
    {"dither", FOR_MOVIE, read_dither},
    {"fog", FOR_MOVIE, air_read_fog},
    {"shutter", FOR_MOVIE, read_shutter},
    {"let", FOR_MOVIE, lets_read},
    {"include", FOR_MOVIE, read_include},
    {"clock", FOR_MOVIE, clocks_read},
    {"bookmark", FOR_MOVIE, bookmarks_read},
    {"interpolate", FOR_MOVIE, interpolates_read},
    {"up", FOR_SURFACES, read_up},
    {"smooth", FOR_SURFACES, read_smooth},
    {"parent", FOR_OBJECTS, links_read_parent},
    {"visible", FOR_OBJECTS, read_visible},
    {"unlit", FOR_SURFACES, read_unlit},
    {"part", FOR_SURFACES, dressing_read_part},
    {"thin", FOR_SURFACES, read_thin},
    {"hide", FOR_SURFACES | 1U << OBJECT_POINT, compositing_read_hide},
    {"holdout", FOR_SURFACES, compositing_read_holdout},
    {"catcher", FOR_SURFACES, compositing_read_catcher},
    {"background", FOR_MOVIE, compositing_read_background},
    {"antialias", FOR_MOVIE, compositing_read_antialias},
    {"ies", FOR_POINTS, photometry_read_ies},
    {"map", FOR_SURFACES, maps_read},
    {"shade", FOR_SURFACES, simulations_read_shade},
    {"legend", FOR_SURFACES, simulations_read_legend},
    {"caption", FOR_MOVIE, simulations_read_caption},
    {"points", FOR_OBJECTS, objects_read_points},
    {"colors", FOR_OBJECTS, objects_read_colors},
    {"normals", FOR_OBJECTS, objects_read_normals},
    {"detail", FOR_SURFACES, read_detail},
    {"play", FOR_SURFACES, playing_read_play},
    {"morph", FOR_SURFACES, playing_read_morph},
    {"lamps", FOR_SURFACES, playing_read_lamps},
    {"curve", FOR_OBJECTS, read_curve},
    {"move", FOR_OBJECTS, actions_read_move},
    {"turn", FOR_OBJECTS, actions_read_turn},
    {"resize", FOR_OBJECTS, actions_read_resize},
    {"coloring", FOR_OBJECTS, read_coloring},
};

static const struct statement *find_statement(struct span keyword) {
    for (size_t index = 0; index < ARRAY_COUNT(statements); index++)
        if (span_is(keyword, statements[index].keyword))
            return &statements[index];
    return NULL;
}

static bool fail_unknown(struct reader *reader, struct span keyword) {
    struct nearest nearest = nearest_start(settings_translate(keyword));
    settings_offer_keywords(&nearest);
    for (size_t index = 0; index < ARRAY_COUNT(statements); index++)
        nearest_offer(&nearest, statements[index].keyword);
    /* The lines below a mistyped `object` are not to be blamed on the object above. */
    if (strstr(nearest.hint, "'object'") && !objects_read(reader) &&
        reader->err->kind != ERROR_INPUT)
        return false;
    return READER_FAIL(reader, "unknown statement '%.*s'%s", SPAN_ARGUMENTS(keyword), nearest.hint);
}

static void count_statement(struct reader *reader, struct span line, struct span keyword) {
    const struct movie_object *object = span_is(keyword, "object") ? NULL : reader->object;
    reader->meaning.bearing = meaning_of_statement(line, !object || object->kind == OBJECT_SURFACE);
    meaning_add_text(&reader->meaning, span_of(object ? object->name : ""));
    meaning_add_text(&reader->meaning, span_of(object && reader->part ? "part" : ""));
}

static bool read_statement(struct reader *reader) {
    struct span line = reader->rest, keyword = reader_take_word(reader);
    if (sets_overrule(reader, keyword)) {
        reader->meaning.bearing = ON_NOTHING;
        reader->rest.begin = reader->rest.end;
        return true;
    }
    count_statement(reader, line, keyword);
    const struct statement *statement = find_statement(keyword);
    enum attribute attribute;
    if (!statement)
        return settings_find(keyword, &attribute)
                   ? require_object(reader, keyword) && settings_read(reader, attribute, NULL)
                   : fail_unknown(reader, keyword);
    if (statement->kinds != FOR_MOVIE && !require_object(reader, keyword))
        return false;
    if (statement->kinds != FOR_MOVIE)
        settings_expect_kinds(reader, statement->keyword, statement->kinds);
    return statement->read(reader);
}

static bool end_statement(struct reader *reader) {
    struct span next = reader_peek_word(reader);
    enum attribute attribute;
    if (span_length(next) > 0 && (find_statement(next) || settings_find(next, &attribute)))
        return READER_FAIL(reader, "unexpected '%.*s': a statement needs a line of its own",
                           SPAN_ARGUMENTS(next));
    return reader_end_line(reader);
}

static bool read_lines(struct reader *reader) {
    while (reader_has_line(reader))
        if (!(reader_take_line(reader, "a statement") && read_statement(reader) &&
              end_statement(reader)) &&
            !reader_recover(reader))
            return false;
    return true;
}

bool statements_read(struct reader *reader) {
    struct inclusion script = {0};
    (void)stat(reader->text.place.file, &script.status);
    reader->inclusion = &script;
    bool is_read = read_lines(reader);
    meaning_end_line(&reader->meaning);
    reader->inclusion = NULL;
    reader->part = NULL;
    return is_read;
}
