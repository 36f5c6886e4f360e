#include "render/film/digits.h"

#include <string.h>

enum { GLYPH_WIDTH = 3, GLYPH_HEIGHT = 5, GLYPH_PITCH = GLYPH_WIDTH + 1 };

static const char characters[] = "0123456789.e+-";
static const char *const glyph_rows[GLYPH_HEIGHT] = {
    "###  #  ### ### # # ### ### ### ### ###     ###         ",
    "# # ##    #   # # # #   #     # # # # #     #    #      ",
    "# #  #  ###  ## ### ### ###   # ### ###     ##  ### ### ",
    "# #  #  #     #   #   # # #  #  # #   #     #    #      ",
    "### ### ### ###   # ### ###  #  ### ###  #  ###         "};

void digits_fill(struct image *image, struct box box, vec3 color) {
    for (int y = box.top; y < box.top + box.height; y++)
        for (int x = box.left; x < box.left + box.width; x++)
            if ((uint32_t)x < image->width && (uint32_t)y < image->height) {
                size_t index = (size_t)y * image->width + (size_t)x;
                image->pixels[index] = color;
                if (image->alpha)
                    image->alpha[index] = 1;
            }
}

int digits_width(const char *text) {
    return (int)strlen(text) * GLYPH_PITCH - 1;
}

void digits_draw(struct image *image, const char *text, int left, int top, int dot) {
    for (; *text; text++, left += GLYPH_PITCH * dot) {
        const char *found = strchr(characters, *text);
        for (int row = 0; found && row < GLYPH_HEIGHT; row++)
            for (int column = 0; column < GLYPH_WIDTH; column++)
                if (glyph_rows[row][(found - characters) * GLYPH_PITCH + column] == '#')
                    digits_fill(image, (struct box){left + column * dot, top + row * dot, dot, dot},
                                vec3_all(1));
    }
}
