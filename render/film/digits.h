/* A font of three dots by five, with what printf needs for a number. */
#ifndef RENDER_FILM_DIGITS_H
#define RENDER_FILM_DIGITS_H
#include "render/film/image.h"

/* In pixels. What lies outside the image is left out. */
struct box {
    int left, top, width, height;
};

/* Makes the box opaque too. */
void digits_fill(struct image *image, struct box box, vec3 color);
/* In dots. */
int digits_width(const char *text);
/* In white, with dots `dot` pixels wide. Any other character leaves a gap. */
void digits_draw(struct image *image, const char *text, int left, int top, int dot);
#endif
