/* Lines of text as pictures, through FreeType. A font is read-only, so any thread may draw. */
#ifndef GEOMETRY_TEXT_FONT_H
#define GEOMETRY_TEXT_FONT_H
#include "geometry/base/inputs.h"

struct font;

/* How much of each pixel the letters cover, from 0 to 255, by rows from the top. Its height is that
 * of the font's tallest and deepest letters, whichever it holds. */
struct lettering {
    int width, height;
    uint8_t *coverage; /* the caller frees it */
    int missing_count; /* of the letters that the font lacks, which show as boxes */
};

/* NULL for the default font. On failure fills err and returns NULL. */
struct font *font_read(const char *path, struct inputs *inputs, struct error *err);
void font_destroy(struct font *font); /* accepts NULL */
/* One line of UTF-8, from left to right. A byte that is not UTF-8 shows as such. */
bool font_draw(const struct font *font, const char *text, int em_pixels,
               struct lettering *lettering, struct error *err);
#endif
