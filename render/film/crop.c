#include "render/film/crop.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

static void pack(void *values, size_t pixel_size, uint32_t width, struct region region) {
    char *bytes = values;
    size_t row_size = region_width(region) * pixel_size;
    for (size_t y = region.top; bytes && y < region.bottom; y++)
        memmove(bytes + (y - region.top) * row_size, bytes + (y * width + region.left) * pixel_size,
                row_size);
}

void crop_pack(struct image *image, struct region region) {
    if (region_width(region) == image->width && region_height(region) == image->height)
        return;
    pack(image->pixels, sizeof *image->pixels, image->width, region);
    pack(image->alpha, sizeof *image->alpha, image->width, region);
    for (enum pass pass = 0; pass < PASS_COUNT; pass++)
        pack(image->passes[pass], pass_component_count(pass) * sizeof(float), image->width, region);
    image->width = region_width(region);
    image->height = region_height(region);
}

/* Frees the values. NULL if they were, or if memory runs out. */
static void *unpack(void *values, size_t pixel_size, uint32_t width, uint32_t height,
                    struct region region) {
    char *whole = values ? array_create((size_t)width * height, pixel_size) : NULL;
    size_t row_size = region_width(region) * pixel_size;
    for (size_t y = region.top; whole && y < region.bottom; y++)
        memcpy(whole + (y * width + region.left) * pixel_size,
               (char *)values + (y - region.top) * row_size, row_size);
    free(values);
    return whole;
}

bool crop_unpack(struct image *image, struct region region, uint32_t width, uint32_t height,
                 struct error *err) {
    bool has_alpha = image->alpha;
    image->pixels = unpack(image->pixels, sizeof *image->pixels, width, height, region);
    image->alpha = unpack(image->alpha, sizeof *image->alpha, width, height, region);
    image->width = width;
    image->height = height;
    return (image->pixels && (image->alpha || !has_alpha)) || error_out_of_memory(err);
}
