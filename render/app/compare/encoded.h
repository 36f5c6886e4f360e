/* A picture in the scale in which errors are measured: sRGB levels that are not rounded, from 0 to
 * 255 for light from 0 to 1. Brighter light goes on by its logarithm, and negative light mirrors
 * positive. Alpha is linear, with 255 for opaque. */
#ifndef RENDER_APP_COMPARE_ENCODED_H
#define RENDER_APP_COMPARE_ENCODED_H
#include "render/film/image.h"

#define ENCODED_FULL_LEVEL 255.0f

/* Starts zeroed. */
struct encoded {
    uint32_t width, height;
    vec3 *pixels; /* by rows, from the top */
    float *alpha; /* NULL if it is opaque all over */
};

/* Takes over the image's memory, and destroys the image even on failure. Fails if a value is NaN or
 * infinite; `path` is for that message. */
bool encoded_take(struct encoded *encoded, struct image *image, const char *path,
                  struct error *err);
/* To what a PNG can hold. True if that changed anything. */
bool encoded_clip(struct encoded *encoded);
void encoded_release(struct encoded *encoded);

static inline float encoded_alpha(const struct encoded *encoded, size_t index) {
    return encoded->alpha ? encoded->alpha[index] : ENCODED_FULL_LEVEL;
}

static inline bool encoded_sizes_match(const struct encoded *first, const struct encoded *second) {
    return first->width == second->width && first->height == second->height;
}
#endif
