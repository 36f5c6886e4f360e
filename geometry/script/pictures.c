#include "geometry/script/pictures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"
#include "geometry/script/formulas.h"
#include "geometry/script/numbers.h"
#include "geometry/script/settings.h"

enum { ONE = NUMBERS_COUNT(1), TWO = NUMBERS_COUNT(2) };

static bool load(struct reader *reader, const char *path, const char *identity,
                 enum texture_meaning meaning, const struct texture **texture) {
    struct movie *movie = reader->movie;
    if ((*texture = dictionary_find(&reader->textures, span_of(identity))) != NULL)
        return true;
    if (!ARRAY_RESERVE(movie->textures, reader->texture_capacity, (size_t)movie->texture_count + 1))
        return error_out_of_memory(reader->err);
    struct error cause = {0};
    struct texture *loaded = texture_read(path, meaning, reader->inputs, &cause);
    if (!loaded) {
        struct nearest file = nearest_file(path);
        return error_set(reader->err, cause.kind, reader->text.place, "the picture '%s': %s%s",
                         path, cause.cause, file.hint);
    }
    *texture = movie->textures[movie->texture_count++] = loaded;
    return dictionary_put(&reader->textures, span_of(identity), loaded) ||
           error_out_of_memory(reader->err);
}

/* One that may be missing gives a warning and NULL. */
static bool find_picture(struct reader *reader, struct span name, enum texture_meaning meaning,
                         bool may_be_missing, const struct texture **texture) {
    char *path = path_resolve(reader->text.place.file, name), *identity = NULL;
    if (!path || asprintf(&identity, "%d %s", meaning, path) < 0) {
        free(path);
        return error_out_of_memory(reader->err);
    }
    bool is_missing = may_be_missing && access(path, F_OK) != 0;
    if (is_missing) {
        struct nearest nearest = nearest_start(name);
        nearest_offer(&nearest, "checker");
        /* Warnings have no limit, and a long folder is slow to list. */
        if (!*nearest.hint && reader->messages->warning_count < MESSAGES_MAX_ERRORS)
            nearest = nearest_file(path);
        READER_REPORT(reader, MESSAGE_WARNING,
                      "the texture '%s' is missing, so this map is left out%s", path, nearest.hint);
    }
    bool is_found = is_missing || load(reader, path, identity, meaning, texture);
    free(identity);
    free(path);
    return is_found;
}

/* A name ends at the first clause. After an extension, a number shows that the word before it was
 * meant as one too. */
static bool take_file_name(struct reader *reader, const char *const *keywords, struct span *name) {
    struct span word = reader_peek_word(reader), after = {word.end, reader->rest.end}, next;
    if (span_length(word) > 0 && reader_split_word(&after, &next) &&
        reader_split_word(&after, &next) &&
        (formulas_is_one(next) || numbers_count_leading(next) > 0) &&
        memchr(word.begin, '.', span_length(word)))
        return reader_take_name(reader, name);
    return reader_take_name_before(reader, keywords, name);
}

static bool read_layer_numbers(struct reader *reader, struct layer_plan *plan) {
    enum { TILE, AT, ANGLE, MIX, ORDER };
    struct clause clauses[] = {{"tile", "'tile U V'", ONE | TWO, true, {.values = {1, 1}}},
                               {"at", "'at U V'", TWO, true, {.count = 0}},
                               {"angle", "'angle A'", ONE, true, {.count = 0}},
                               {"mix", "'mix N'", ONE, true, {.values = {1}}},
                               {"order", "'order N'", ONE, false, {.count = 0}}};
    if (!numbers_read_clauses(reader, clauses, ARRAY_COUNT(clauses)) || !reader_end_line(reader))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        plan->numbers[LAYER_TILE + axis] = numbers_as_value(&clauses[TILE].numbers, 2).parts[axis];
        plan->numbers[LAYER_AT + axis] = numbers_item(&clauses[AT].numbers, (size_t)axis);
    }
    plan->numbers[LAYER_ANGLE] = numbers_item(&clauses[ANGLE].numbers, 0);
    plan->numbers[LAYER_MIX] = numbers_item(&clauses[MIX].numbers, 0);
    plan->order = clauses[ORDER].numbers.values[0];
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

/* `map checker` is short for `map image checker`. */
static bool read_kind(struct reader *reader, enum layer_kind *kind) {
    for (*kind = 0; *kind < LAYER_KIND_COUNT; ++*kind)
        if (reader_accept(reader, layer_keyword(*kind)))
            return *kind != LAYER_METAL ||
                   settings_check_rival(reader, ATTRIBUTE_METAL, "map metal");
    *kind = LAYER_IMAGE;
    return span_is(reader_peek_word(reader), "checker") ||
           reader_fail_to_accept(
               reader,
               "'map image', 'bump', 'reflect', 'metal', 'rough', 'normal', 'light' or 'alpha'");
}

bool pictures_read_map(struct reader *reader) {
    static const char *const keywords[] = {"tile", "at", "angle", "mix", "order", NULL};
    struct layer_plan plan = {0};
    if (!read_kind(reader, &plan.kind))
        return false;
    bool is_checker = reader_accept(reader, "checker");
    if (is_checker && plan.kind == LAYER_NORMAL)
        return READER_FAIL(reader, "a checker has no normals; write 'map bump checker'");
    struct span name = {0};
    if ((!is_checker && !take_file_name(reader, keywords, &name)) ||
        !read_layer_numbers(reader, &plan) ||
        (!is_checker && !find_picture(reader, name, meaning_of(plan.kind), true, &plan.texture)))
        return false;
    if (!is_checker && !plan.texture)
        return true;
    const struct layer_plan *kept = reader_keep(reader, &plan, sizeof plan);
    return kept && (layering_add(&reader->object->motion->layering, kept) ||
                    READER_FAIL(reader, "an object may have at most %d maps", MOST_LAYERS_OF_MAPS));
}

bool pictures_read_sky(struct reader *reader) {
    static const char *const keywords[] = {"intensity", "angle", NULL};
    struct clause clauses[] = {
        {"intensity", "'intensity N'", ONE, true, {.values = {1}, .count = 1}},
        {"angle", "'angle A'", ONE, true, {.count = 1}}};
    struct movie *movie = reader->movie;
    struct numbers *radiance = &clauses[0].numbers;
    struct span name;
    reader->has_sky = true;
    movie->sky_map = NULL;
    bool is_read =
        numbers_name_is_next(reader)
            ? take_file_name(reader, keywords, &name) &&
                  numbers_read_clauses(reader, clauses, ARRAY_COUNT(clauses)) &&
                  reader_end_line(reader) &&
                  find_picture(reader, name, TEXTURE_OPAQUE_COLOR, false, &movie->sky_map)
            : numbers_read_changing(reader, NUMBERS_COUNT(3), "'sky R G B' or 'sky FILE'",
                                    radiance);
    return is_read &&
           settings_store(reader, movie->air, ATTRIBUTE_SKY, numbers_as_value(radiance, 3), NULL) &&
           settings_store(reader, movie->air, ATTRIBUTE_SKY_ANGLE,
                          numbers_as_value(&clauses[1].numbers, 1), NULL);
}

bool pictures_choose_sky(struct reader *reader, const char *path) {
    const struct numbers one = {.values = {1}, .count = 1}, zero = {.count = 1};
    struct movie *movie = reader->movie;
    reader->has_sky = true;
    return load(reader, path, "--sky", TEXTURE_OPAQUE_COLOR, &movie->sky_map) &&
           settings_store(reader, movie->air, ATTRIBUTE_SKY, numbers_as_value(&one, 3), NULL) &&
           settings_store(reader, movie->air, ATTRIBUTE_SKY_ANGLE, numbers_as_value(&zero, 1),
                          NULL);
}
