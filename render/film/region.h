/* A box of pixels, from the top left, without its right column and its bottom row. */
#ifndef RENDER_FILM_REGION_H
#define RENDER_FILM_REGION_H
#include <stdbool.h>
#include <stdint.h>

struct region {
    uint32_t left, top, right, bottom;
};

static inline uint32_t region_width(struct region region) {
    return region.right - region.left;
}

static inline uint32_t region_height(struct region region) {
    return region.bottom - region.top;
}

static inline bool region_is_empty(struct region region) {
    return region.left >= region.right || region.top >= region.bottom;
}

/* Whether any of it lies in the square with that corner. */
static inline bool region_meets(struct region region, uint32_t left, uint32_t top, uint32_t side) {
    return left < region.right && left + side > region.left && top < region.bottom &&
           top + side > region.top;
}
#endif
