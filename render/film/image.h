/* A picture in linear radiance. */
#ifndef RENDER_FILM_IMAGE_H
#define RENDER_FILM_IMAGE_H
#include <stdint.h>

#include "geometry/base/error.h"
#include "geometry/base/vector.h"
#include "render/film/passes.h"

enum { IMAGE_SIDE_LIMIT = 16384 };

struct image {
    uint32_t width, height;
    vec3 *pixels; /* by rows, from the top */
    /* Likewise; NULL stands for 1. Radiance is multiplied by it, and what a screen shows is not. */
    float *alpha;
    float *passes[PASS_COUNT]; /* likewise, with a pixel's components side by side; or NULL */
};

/* `path` is the file to blame, or NULL. */
bool image_check_size(int64_t width, int64_t height, const char *path, struct error *err);
/* Starts black. On failure fills err and returns NULL. */
struct image *image_create(uint32_t width, uint32_t height, struct error *err);
/* Adds those that it lacks, of alpha and a set of passes. */
bool image_add_layers(struct image *image, bool has_alpha, unsigned passes, struct error *err);
/* These two do nothing without alpha. The second leaves black where that is 0. */
void image_premultiply(struct image *image);
void image_unpremultiply(struct image *image);
/* Whether any alpha is other than 1. */
bool image_has_transparency(const struct image *image);
void image_destroy(struct image *image); /* accepts NULL */
#endif
