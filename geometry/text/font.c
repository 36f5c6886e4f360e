#include "geometry/text/font.h"

#include <ft2build.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include FT_FREETYPE_H

#include "geometry/base/array.h"

enum { UNITS_PER_PIXEL = 64, MOST_PIXELS = 1 << 29 };

struct font {
    char *path;
    struct text file;
};

/* FreeType's objects belong to one thread, so each drawing has its own. */
struct pen {
    FT_Library library;
    FT_Face face;
};

static bool open_pen(const struct font *font, struct pen *pen, struct error *err) {
    if (FT_Init_FreeType(&pen->library) != 0)
        return error_out_of_memory(err);
    return (FT_New_Memory_Face(pen->library, (const FT_Byte *)font->file.rest.begin,
                               (FT_Long)span_length(font->file.rest), 0, &pen->face) == 0 &&
            FT_IS_SCALABLE(pen->face)) ||
           error_set(err, ERROR_INPUT, font->file.place, "this is not a TrueType or OpenType font");
}

struct font *font_read(const char *path, struct inputs *inputs, struct error *err) {
    struct font *font = calloc(1, sizeof *font);
    struct pen pen = {0};
    bool is_read =
        font && (font->path = strdup(path ? path : DEFAULT_FONT))
            ? inputs_open(inputs, &font->file, font->path, err) && open_pen(font, &pen, err)
            : error_out_of_memory(err);
    (void)FT_Done_FreeType(pen.library);
    if (is_read)
        return font;
    font_destroy(font);
    return NULL;
}

void font_destroy(struct font *font) {
    if (!font)
        return;
    text_close(&font->file);
    free(font->path);
    free(font);
}

/* Ends with a zero. NULL if memory runs out. */
static wchar_t *decode(const char *text) {
    size_t left = strlen(text), room = left * sizeof(wchar_t);
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        return NULL;
    wchar_t *letters = array_create(left + 1, sizeof *letters);
    char *from = (char *)text, *to = (char *)letters;
    while (letters && iconv(converter, &from, &left, &to, &room) == (size_t)-1) {
        to = mempcpy(to, L"\uFFFD", sizeof *letters);
        room -= sizeof *letters;
        from++;
        left--;
    }
    (void)iconv_close(converter);
    return letters;
}

static void stamp(const FT_Bitmap *bitmap, long left, long top, struct lettering *lettering) {
    for (long row = 0; row < bitmap->rows; row++)
        for (long column = 0; column < bitmap->width; column++) {
            long x = left + column, y = top + row;
            if (x < 0 || x >= lettering->width || y < 0 || y >= lettering->height)
                continue;
            uint8_t *pixel = &lettering->coverage[y * lettering->width + x];
            int sum = *pixel + bitmap->buffer[row * bitmap->pitch + column];
            *pixel = (uint8_t)(sum < UINT8_MAX ? sum : UINT8_MAX);
        }
}

static long whole_pixels(FT_Pos units) {
    return (units + UNITS_PER_PIXEL - 1) / UNITS_PER_PIXEL;
}

/* Gives the width. Without a lettering it only measures. Letters keep their fractions of a pixel
 * across, and are fitted to the pixels only in height. */
static long write_line(FT_Face face, const wchar_t *letters, struct lettering *lettering) {
    FT_Pos place = UNITS_PER_PIXEL; /* a letter may reach a little behind its place */
    for (FT_UInt before = 0; *letters; letters++) {
        FT_UInt glyph = FT_Get_Char_Index(face, *letters == '\t' ? ' ' : (FT_ULong)*letters);
        if (lettering && glyph == 0)
            lettering->missing_count++;
        FT_Vector kerning = {0};
        (void)FT_Get_Kerning(face, before, glyph, FT_KERNING_UNFITTED, &kerning);
        place += kerning.x;
        before = glyph;
        FT_Set_Transform(face, NULL, &(FT_Vector){place % UNITS_PER_PIXEL, 0});
        if (FT_Load_Glyph(face, glyph,
                          FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT |
                              (lettering ? FT_LOAD_RENDER : FT_LOAD_DEFAULT)) != 0)
            continue;
        if (lettering)
            stamp(&face->glyph->bitmap, place / UNITS_PER_PIXEL + face->glyph->bitmap_left,
                  whole_pixels(face->size->metrics.ascender) - face->glyph->bitmap_top, lettering);
        place += face->glyph->linearHoriAdvance / (0x10000 / UNITS_PER_PIXEL);
    }
    return whole_pixels(place) + 1;
}

static bool draw_letters(const struct font *font, FT_Face face, const wchar_t *letters,
                         int em_pixels, struct lettering *lettering, struct error *err) {
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)em_pixels) != 0)
        return error_set(err, ERROR_INPUT, font->file.place, "the font has no size of %d pixels",
                         em_pixels);
    const FT_Size_Metrics *metrics = &face->size->metrics;
    long width = write_line(face, letters, NULL);
    long height = whole_pixels(metrics->ascender) + whole_pixels(-metrics->descender);
    if (width <= 0 || height <= 0 || width > MOST_PIXELS / height)
        return error_set(err, ERROR_INPUT, font->file.place,
                         "the text is empty or over the limit of %d pixels", MOST_PIXELS);
    *lettering =
        (struct lettering){(int)width, (int)height, calloc((size_t)(width * height), 1), 0};
    if (!lettering->coverage)
        return error_out_of_memory(err);
    (void)write_line(face, letters, lettering);
    return true;
}

bool font_draw(const struct font *font, const char *text, int em_pixels,
               struct lettering *lettering, struct error *err) {
    struct pen pen = {0};
    wchar_t *letters = decode(text);
    *lettering = (struct lettering){0};
    bool is_drawn = letters ? open_pen(font, &pen, err) &&
                                  draw_letters(font, pen.face, letters, em_pixels, lettering, err)
                            : error_out_of_memory(err);
    (void)FT_Done_FreeType(pen.library);
    free(letters);
    return is_drawn;
}
