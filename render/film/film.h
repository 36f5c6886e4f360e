/* What the integrators draw on: named channels, each with some numbers for every pixel. The first
 * is the picture. An integrator adds the others that it needs, and whatever shares or filters
 * pixels can treat them all alike. Each pixel is the mean over its square: a box filter. */
#ifndef RENDER_FILM_FILM_H
#define RENDER_FILM_FILM_H

#include "render/film/image.h"
#include "render/film/region.h"

enum { FILM_MOST_CHANNELS = 16 };

struct film_channel {
    const char *name; /* static */
    uint32_t component_count;
    float *values; /* by rows from the top, with a pixel's components side by side */
};

struct film {
    uint32_t width, height, channel_count;
    struct film_channel channels[FILM_MOST_CHANNELS];
    struct image *image; /* whose alpha and passes the renderer fills, if it has any */
    /* Unless it is empty, only these pixels are wanted. They come out as in the whole picture, and
     * the rest hold anything. */
    struct region region;
};

/* A film whose one channel, "color", is the image's pixels. */
struct film film_over(struct image *image);
/* The channel of that name, added with zeros if there is none. NULL if memory runs out. */
void *film_channel(struct film *film, const char *name, uint32_t component_count);
/* NULL if there is none. */
void *film_find_channel(const struct film *film, const char *name);
/* Frees the channels from that index on, which is not 0. */
void film_drop_channels(struct film *film, uint32_t first_index);

/* The pixels that are wanted, and those of the film within `reach` of them. */
struct region film_region(const struct film *film, uint32_t reach);

/* For a channel whose pixels are structs of floats. */
#define FILM_CHANNEL(film, name, type)                                                             \
    ((type *)film_channel(film, name, sizeof(type) / sizeof(float)))

static inline vec3 *film_color(const struct film *film) {
    return (vec3 *)film->channels->values;
}

static inline size_t film_pixel_count(const struct film *film) {
    return (size_t)film->width * film->height;
}

#endif
