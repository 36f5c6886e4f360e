/* A picture as a screen shows it, which is where errors are measured: light clipped to 0..1, in
 * sRGB levels from 0 to 255 that are not rounded. */
#ifndef RENDER_APP_COMPARE_ENCODED_H
#define RENDER_APP_COMPARE_ENCODED_H
#include "render/film/image.h"

/* Starts zeroed. */
struct encoded {
    uint32_t width, height;
    vec3 *pixels; /* by rows, from the top */
};

/* Takes over the image's memory, and destroys the image even on failure. Fails if a value is NaN or
 * infinite, which clipping would hide; `path` is for that message. */
bool encoded_take(struct encoded *encoded, struct image *image, const char *path,
                  struct error *err);
void encoded_release(struct encoded *encoded);

static inline bool encoded_sizes_match(const struct encoded *first, const struct encoded *second) {
    return first->width == second->width && first->height == second->height;
}
#endif
