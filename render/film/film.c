#include "render/film/film.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "geometry/base/array.h"

struct film film_over(struct image *image) {
    return (struct film){
        image->width, image->height, 1, {{"color", 3, image->pixels->axis}}, .image = image};
}

void *film_find_channel(const struct film *film, const char *name) {
    for (uint32_t index = 0; index < film->channel_count; index++)
        if (strcmp(film->channels[index].name, name) == 0)
            return film->channels[index].values;
    return NULL;
}

void *film_channel(struct film *film, const char *name, uint32_t component_count) {
    void *found = film_find_channel(film, name);
    if (found)
        return found;
    assert(film->channel_count < FILM_MOST_CHANNELS);
    float *values = array_create(film_pixel_count(film), component_count * sizeof *values);
    if (values)
        film->channels[film->channel_count++] =
            (struct film_channel){name, component_count, values};
    return values;
}

void film_drop_channels(struct film *film, uint32_t first_index) {
    while (film->channel_count > first_index)
        free(film->channels[--film->channel_count].values);
}

struct region film_region(const struct film *film, uint32_t reach) {
    struct region region = film->region;
    if (region_is_empty(region))
        return (struct region){0, 0, film->width, film->height};
    return (struct region){
        region.left - MIN(region.left, reach), region.top - MIN(region.top, reach),
        MIN(region.right + reach, film->width), MIN(region.bottom + reach, film->height)};
}
