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

enum { ONE = NUMBERS_COUNT(1) };

bool pictures_keep(struct reader *reader, const char *identity, struct texture *texture) {
    struct movie *movie = reader->movie;
    if (!ARRAY_RESERVE(movie->textures, reader->texture_capacity,
                       (size_t)movie->texture_count + 1)) {
        texture_destroy(texture);
        return error_out_of_memory(reader->err);
    }
    movie->textures[movie->texture_count++] = texture;
    return dictionary_put(&reader->textures, span_of(identity), texture) ||
           error_out_of_memory(reader->err);
}

static bool load(struct reader *reader, const char *path, const char *identity,
                 enum texture_meaning meaning, const struct texture **texture) {
    if ((*texture = dictionary_find(&reader->textures, span_of(identity))) != NULL)
        return true;
    struct error cause = {0};
    struct texture *loaded = texture_read(path, meaning, reader->inputs, &cause);
    if (!loaded) {
        struct nearest file = nearest_file(path);
        return error_set(reader->err, cause.kind, reader->text.place, "the picture '%s': %s%s",
                         path, cause.cause, file.hint);
    }
    *texture = loaded;
    return pictures_keep(reader, identity, loaded);
}

bool pictures_find(struct reader *reader, struct span name, enum texture_meaning meaning,
                   bool may_be_missing, const struct texture **texture) {
    char *path = path_resolve(reader->text.place.file, name), *identity = NULL;
    if (!path || asprintf(&identity, "%d %s", meaning, path) < 0) {
        free(path);
        return error_out_of_memory(reader->err);
    }
    inputs_announce(reader->inputs, path);
    bool is_missing = may_be_missing && access(path, F_OK) != 0;
    if (is_missing) {
        struct nearest nearest = nearest_start(name);
        static const char *const patterns[] = {"checker", "noise", "marble", "wood", "gradient"};
        for (size_t index = 0; index < ARRAY_COUNT(patterns); index++)
            nearest_offer(&nearest, patterns[index]);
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
bool pictures_take_file_name(struct reader *reader, const char *const *keywords,
                             struct span *name) {
    struct span word = reader_peek_word(reader), after = {word.end, reader->rest.end}, next;
    if (span_length(word) > 0 && reader_split_word(&after, &next) &&
        reader_split_word(&after, &next) &&
        (formulas_is_one(next) || numbers_count_leading(next) > 0) &&
        memchr(word.begin, '.', span_length(word)))
        return reader_take_name(reader, name);
    return reader_take_name_before(reader, keywords, name);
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
            ? pictures_take_file_name(reader, keywords, &name) &&
                  numbers_read_clauses(reader, clauses, ARRAY_COUNT(clauses)) &&
                  reader_end_line(reader) &&
                  pictures_find(reader, name, TEXTURE_OPAQUE_COLOR, false, &movie->sky_map)
            : numbers_read_changing(reader, NUMBERS_COUNT(3), "'sky R G B' or 'sky FILE'",
                                    radiance);
    return is_read &&
           settings_store(reader, movie->air, ATTRIBUTE_SKY, numbers_as_value(radiance, 3), NULL) &&
           settings_store(reader, movie->air, ATTRIBUTE_SKY_ANGLE,
                          numbers_as_value(&clauses[1].numbers, 1), NULL);
}

bool pictures_read_tone_table(struct reader *reader) {
    struct span name;
    const struct texture *table = NULL;
    if (!reader_take_last_name(reader, &name) ||
        !pictures_find(reader, name, TEXTURE_DATA, false, &table))
        return false;
    uint32_t side = texture_width(table);
    if (side < 2 || texture_height(table) != side * side)
        return READER_FAIL(
            reader, "a table of tones is N by N squared pixels, from N = 2; this is %u by %u", side,
            texture_height(table));
    reader->movie->tone_table = table;
    reader->movie->tonemap = TONEMAP_AGX; /* errors are judged as under that film-like curve */
    return true;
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
