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
    *image = (struct image){width, height, .pixels = pixels};
    return image;
}

static bool add_layer(const struct image *image, float **values, uint32_t component_count) {
    if (!*values)
        *values =
            array_create((size_t)image->width * image->height, component_count * sizeof(float));
    return *values;
}

bool image_add_layers(struct image *image, bool has_alpha, unsigned passes, struct error *err) {
    bool has_memory = !has_alpha || add_layer(image, &image->alpha, 1);
    for (enum pass pass = 0; pass < PASS_COUNT && has_memory; pass++)
        has_memory = !(passes >> pass & 1) ||
                     add_layer(image, &image->passes[pass], pass_component_count(pass));
    return has_memory || error_out_of_memory(err);
}

void image_premultiply(struct image *image) {
    for (size_t index = 0; image->alpha && index < (size_t)image->width * image->height; index++)
        image->pixels[index] = vec3_scale(image->pixels[index], image->alpha[index]);
}

void image_unpremultiply(struct image *image) {
    for (size_t index = 0; image->alpha && index < (size_t)image->width * image->height; index++)
        image->pixels[index] =
            vec3_scale(image->pixels[index], image->alpha[index] > 0 ? 1 / image->alpha[index] : 0);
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
    for (enum pass pass = 0; pass < PASS_COUNT; pass++)
        free(image->passes[pass]);
    free(image);
}
