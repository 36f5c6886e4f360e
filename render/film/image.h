/* A picture in linear radiance. */
#ifndef RENDER_FILM_IMAGE_H
#define RENDER_FILM_IMAGE_H
#include <stdint.h>

#include "geometry/base/error.h"
#include "geometry/base/vector.h"

enum { IMAGE_SIDE_LIMIT = 16384 };

struct image {
    uint32_t width, height;
    vec3 *pixels; /* by rows, from the top */
    float *alpha; /* likewise; NULL, as in every rendered frame, stands for 1 */
};

/* `path` is the file to blame, or NULL. */
bool image_check_size(int64_t width, int64_t height, const char *path, struct error *err);
/* Starts black. On failure fills err and returns NULL. */
struct image *image_create(uint32_t width, uint32_t height, struct error *err);
/* Whether any alpha is other than 1. */
bool image_has_transparency(const struct image *image);
void image_destroy(struct image *image); /* accepts NULL */
#endif
