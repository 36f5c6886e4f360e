#include "geometry/script/maps.h"

#include <string.h>

#include "geometry/base/array.h"
#include "geometry/script/colors.h"
#include "geometry/script/labels.h"
#include "geometry/script/numbers.h"
#include "geometry/script/pictures.h"
#include "geometry/script/settings.h"

enum { ONE = NUMBERS_COUNT(1), TWO = NUMBERS_COUNT(2), SIX = NUMBERS_COUNT(6) };

static const char *const picture_keywords[] = {"tile", "at", "angle", "mix", "order", NULL};
static const char *const text_keywords[] = {"tile", "at", "angle", "mix", "order", "color", NULL};

/* The colours are those of an image that gives none. Other kinds of map go from black to white. */
static const struct {
    const char *keyword;
    double colors[6];
} patterns[PATTERN_COUNT] = {[PATTERN_NONE] = {"checker", {0}},
                             [PATTERN_TEXT] = {"text", {0}},
                             [PATTERN_GRADIENT] = {"gradient", {0, 0, 0, 1, 1, 1}},
                             [PATTERN_NOISE] = {"noise", {0, 0, 0, 1, 1, 1}},
                             [PATTERN_MARBLE] = {"marble", {0.85, 0.84, 0.81, 0.03, 0.035, 0.045}},
                             [PATTERN_WOOD] = {"wood", {0.55, 0.31, 0.13, 0.13, 0.045, 0.015}}};

/* What the line says, while it is read. */
struct statement {
    struct layer_plan plan;
    bool is_picture;
    struct span name, font; /* the former is a file's, or the words of a text */
};

/* A file may be named "wood floor.png". */
static bool names_file(struct span rest) {
    struct span word;
    if (!reader_split_word(&rest, &word) || *word.begin == '"' || *word.begin == '\'' ||
        span_is(word, "colors"))
        return false;
    for (const char *const *keyword = text_keywords; *keyword; keyword++)
        if (span_is(word, *keyword))
            return false;
    return memchr(word.begin, '.', (size_t)(rest.end - word.begin));
}

static bool accept_pattern(struct reader *reader, enum layer_pattern *pattern) {
    if (names_file((struct span){reader_peek_word(reader).end, reader->rest.end}) &&
        !span_is(reader_peek_word(reader), "checker"))
        return false;
    for (enum layer_pattern next = 0; next < PATTERN_COUNT; next++)
        if (reader_accept(reader, patterns[next].keyword)) {
            *pattern = next;
            return true;
        }
    return false;
}

/* `map checker` is short for `map image checker`, and so for the other patterns. */
static bool read_kind_and_source(struct reader *reader, struct statement *statement) {
    struct layer_plan *plan = &statement->plan;
    while (plan->kind < LAYER_KIND_COUNT && !reader_accept(reader, layer_keyword(plan->kind)))
        plan->kind++;
    bool has_kind = plan->kind < LAYER_KIND_COUNT;
    plan->kind = has_kind ? plan->kind : LAYER_IMAGE;
    if (plan->kind == LAYER_METAL && !settings_check_rival(reader, ATTRIBUTE_METAL, "map metal"))
        return false;
    statement->is_picture = !accept_pattern(reader, &plan->pattern);
    if (statement->is_picture)
        return has_kind ? pictures_take_file_name(reader, picture_keywords, &statement->name)
                        : reader_fail_to_accept(reader, "'map image', 'bump', 'reflect', 'metal', "
                                                        "'rough', 'normal', 'light' or 'alpha'");
    if (plan->kind == LAYER_NORMAL)
        return READER_FAIL(reader, "a %s has no normals; write 'map bump %s'",
                           patterns[plan->pattern].keyword, patterns[plan->pattern].keyword);
    for (int part = 0; part < 6; part++)
        plan->numbers[LAYER_COLORS + part] =
            number_of(plan->kind == LAYER_IMAGE ? patterns[plan->pattern].colors[part]
                                                : part >= 3 || plan->pattern == PATTERN_TEXT);
    return plan->pattern != PATTERN_TEXT || reader_take_name(reader, &statement->name);
}

static bool read_text_color(struct reader *reader, struct layer_plan *plan) {
    struct attribute_value value;
    if (!colors_read(reader, &value) || !numbers_check_value(reader, ATTRIBUTE_COLOR, &value))
        return false;
    memcpy(&plan->numbers[LAYER_COLORS], value.parts, 3 * sizeof *value.parts);
    return value.given >> 3 == 0 ||
           READER_FAIL(reader, "the colour of a text has no alpha; use 'mix'");
}

/* Among the clauses of numbers, in any order. */
static bool read_clauses(struct reader *reader, struct statement *statement, struct clause *clauses,
                         size_t count) {
    bool is_read = numbers_read_clauses(reader, clauses, count);
    while (is_read && statement->plan.pattern == PATTERN_TEXT) {
        if (reader_accept(reader, "font"))
            is_read = reader_take_name_before(reader, text_keywords, &statement->font);
        else if (reader_accept(reader, "color"))
            is_read = read_text_color(reader, &statement->plan);
        else
            break;
        is_read = is_read && numbers_read_clauses(reader, clauses, count);
    }
    return is_read && reader_end_line(reader);
}

static bool read_numbers(struct reader *reader, struct statement *statement) {
    enum { TILE, AT, ANGLE, MIX, ORDER, COLORS };
    struct layer_plan *plan = &statement->plan;
    struct clause clauses[] = {{"tile", "'tile U V'", ONE | TWO, true, {.values = {1, 1}}},
                               {"at", "'at U V'", TWO, true, {.count = 0}},
                               {"angle", "'angle A'", ONE, true, {.count = 0}},
                               {"mix", "'mix N'", ONE, true, {.values = {1}}},
                               {"order", "'order N'", ONE, false, {.count = 0}},
                               {"colors", "'colors R G B R G B'", SIX, true, {.count = 0}}};
    if (!read_clauses(reader, statement, clauses, COLORS + (plan->pattern >= PATTERN_GRADIENT)))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        plan->numbers[LAYER_TILE + axis] = numbers_as_value(&clauses[TILE].numbers, 2).parts[axis];
        plan->numbers[LAYER_AT + axis] = numbers_item(&clauses[AT].numbers, (size_t)axis);
    }
    plan->numbers[LAYER_ANGLE] = numbers_item(&clauses[ANGLE].numbers, 0);
    plan->numbers[LAYER_MIX] = numbers_item(&clauses[MIX].numbers, 0);
    plan->order = clauses[ORDER].numbers.values[0];
    for (size_t part = 0; part < clauses[COLORS].numbers.count; part++) {
        plan->numbers[LAYER_COLORS + part] = numbers_item(&clauses[COLORS].numbers, part);
        if (!numbers_check_attribute(reader, ATTRIBUTE_COLOR, clauses[COLORS].numbers.values[part]))
            return false;
    }
    return layer_is_relief(plan->kind) ||
           numbers_check_range(reader, "mix", plan->numbers[LAYER_MIX].value,
                               (struct interval){0, 1});
}

static enum texture_meaning meaning_of(enum layer_kind kind) {
    if (kind == LAYER_ALPHA)
        return TEXTURE_OPACITY;
    return layer_is_relief(kind) || kind == LAYER_METAL || kind == LAYER_ROUGH ? TEXTURE_DATA
                                                                               : TEXTURE_COLOR;
}

bool maps_read(struct reader *reader) {
    struct statement statement = {0};
    struct layer_plan *plan = &statement.plan;
    if (!read_kind_and_source(reader, &statement) || !read_numbers(reader, &statement) ||
        (statement.is_picture &&
         !pictures_find(reader, statement.name, meaning_of(plan->kind), true, &plan->texture)) ||
        (plan->pattern == PATTERN_TEXT &&
         !labels_find(reader, statement.name, statement.font, &plan->texture)))
        return false;
    if (statement.is_picture && !plan->texture)
        return true;
    const struct layer_plan *kept = reader_keep(reader, plan, sizeof *plan);
    return kept && (layering_add(&reader_looks(reader)->layering, kept) ||
                    READER_FAIL(reader, "an object may have at most %d maps", MOST_LAYERS_OF_MAPS));
}
