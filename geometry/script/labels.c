#include "geometry/script/labels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/path.h"
#include "geometry/script/objects.h"
#include "geometry/script/pictures.h"
#include "geometry/text/font.h"
#include "geometry/texture/picture.h"

/* A text that fills a 4K frame has a texel for each pixel, unless it is only a few letters long. */
enum { TRIAL_EM_PIXELS = 16, MOST_EM_PIXELS = 512, WANTED_WIDTH = 4096 };

static bool draw_large(const struct font *font, const char *words, struct lettering *lettering,
                       struct error *err) {
    if (!font_draw(font, words, TRIAL_EM_PIXELS, lettering, err))
        return false;
    int em_pixels = TRIAL_EM_PIXELS * WANTED_WIDTH /
                    (lettering->width > lettering->height ? lettering->width : lettering->height);
    if (em_pixels > TRIAL_EM_PIXELS) {
        free(lettering->coverage);
        if (!font_draw(font, words, em_pixels < MOST_EM_PIXELS ? em_pixels : MOST_EM_PIXELS,
                       lettering, err))
            return false;
    }
    return (lettering->width <= PICTURE_MAX_SIDE && lettering->height <= PICTURE_MAX_SIDE) ||
           error_set(err, ERROR_INPUT, (struct place){0},
                     "its letters are far larger than it declares");
}

static struct texture *draw(struct reader *reader, const char *words, const char *path) {
    struct error cause = {0};
    struct lettering lettering = {0};
    struct font *font = font_read(path, reader->inputs, &cause);
    struct texture *texture =
        font && draw_large(font, words, &lettering, &cause)
            ? texture_from_coverage(lettering.coverage, (uint32_t)lettering.width,
                                    (uint32_t)lettering.height, &cause)
            : NULL;
    if (!texture)
        (void)error_set(reader->err, cause.kind, reader->text.place, "the font '%s': %s%s", path,
                        cause.cause, nearest_file(path).hint);
    else if (lettering.missing_count > 0)
        READER_REPORT(reader, MESSAGE_WARNING,
                      "the font '%s' lacks %d of these letters; name another with 'font FILE'",
                      path, lettering.missing_count);
    free(lettering.coverage);
    font_destroy(font);
    return texture;
}

static bool find(struct reader *reader, struct span words, const char *path,
                 const struct texture **texture) {
    char *identity = NULL;
    if (asprintf(&identity, "text %s\n%.*s", path, (int)span_length(words), words.begin) < 0)
        return error_out_of_memory(reader->err);
    bool is_found = (*texture = dictionary_find(&reader->textures, span_of(identity))) != NULL;
    if (!is_found) {
        struct texture *drawn = draw(reader, strrchr(identity, '\n') + 1, path);
        *texture = drawn;
        is_found = drawn && pictures_keep(reader, identity, drawn);
    }
    free(identity);
    return is_found;
}

bool labels_find(struct reader *reader, struct span words, struct span font_name,
                 const struct texture **texture) {
    if (!objects_is_valid_name(words))
        return READER_FAIL(reader, "a text must be UTF-8 of at most 255 bytes");
    if (span_length(font_name) == 0)
        return find(reader, words, DEFAULT_FONT, texture);
    char *path = path_resolve(reader->text.place.file, font_name);
    bool is_found = path ? find(reader, words, path, texture) : error_out_of_memory(reader->err);
    free(path);
    return is_found;
}
