#include "render/film/image.h"

#include <stdlib.h>

#include "geometry/base/array.h"

bool image_check_size(int64_t width, int64_t height, const char *path, struct error *err) {
    if (width > 0 && height > 0 && width <= IMAGE_SIDE_LIMIT && height <= IMAGE_SIDE_LIMIT)
        return true;
    return error_set(err, ERROR_INPUT, (struct place){path, 0},
                     "a picture of %lld by %lld pixels: each side must be from 1 to %d",
                     (long long)width, (long long)height, IMAGE_SIDE_LIMIT);
}

struct image *image_create(uint32_t width, uint32_t height, struct error *err) {
    if (!image_check_size(width, height, NULL, err))
        return NULL;
    struct image *image = malloc(sizeof *image);
    vec3 *pixels = array_create((size_t)width * height, sizeof *pixels);
    if (!image || !pixels) {
        free(image);
        free(pixels);
        error_out_of_memory(err);
        return NULL;
    }
    *image = (struct image){width, height, pixels, NULL};
    return image;
}

bool image_has_transparency(const struct image *image) {
    for (size_t index = 0; image->alpha && index < (size_t)image->width * image->height; index++)
        if (image->alpha[index] != 1)
            return true;
    return false;
}

void image_destroy(struct image *image) {
    if (!image)
        return;
    free(image->pixels);
    free(image->alpha);
    free(image);
}
