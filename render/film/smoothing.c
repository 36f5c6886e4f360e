#include "render/film/smoothing.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "render/film/cryptomatte.h"

enum { WINDOW_SIZE = 9 };

/* A pixel and its neighbours. The picture's rim is repeated. */
struct window {
    size_t indices[WINDOW_SIZE];
};

static struct window window_at(const struct image *image, size_t index) {
    size_t x = index % image->width, y = index / image->width;
    size_t columns[] = {x - (x > 0), x, x + (x + 1 < image->width)},
           rows[] = {y - (y > 0), y, y + (y + 1 < image->height)};
    struct window window;
    for (int place = 0; place < WINDOW_SIZE; place++)
        window.indices[place] = rows[place / 3] * image->width + columns[place % 3];
    return window;
}

/* These add a variance of 1/6 to the square's own 1/12. */
static float weight_at(int place) {
    static const float weights[] = {1.0f / 12, 10.0f / 12, 1.0f / 12};
    return weights[place / 3] * weights[place % 3];
}

/* By differences, so that what is even stays so to the bit. */
static void filter_values(const struct window *window, const float *before, uint32_t count,
                          float *values) {
    for (uint32_t component = 0; component < count; component++) {
        float change = 0;
        for (int place = 0; place < WINDOW_SIZE; place++)
            change += weight_at(place) *
                      (before[window->indices[place] * count + component] - values[component]);
        values[component] += change;
    }
}

static struct id_ranks filter_ids(const struct window *window, const struct id_ranks *before) {
    struct id_ranks ranks = {0};
    for (int place = 0; place < WINDOW_SIZE; place++) {
        const struct id_rank *items = before[window->indices[place]].items;
        for (int rank = 0; rank < ID_RANK_COUNT && items[rank].coverage > 0; rank++)
            id_ranks_add(&ranks, items[rank].id, weight_at(place) * items[rank].coverage);
    }
    return ranks;
}

/* Accepts NULL. False if memory runs out. */
static bool filter_layer(const struct image *image, float *values, uint32_t component_count,
                         bool holds_ids) {
    size_t count = (size_t)image->width * image->height;
    float *before = values ? array_create(count, component_count * sizeof *before) : NULL;
    if (!before)
        return !values;
    memcpy(before, values, count * component_count * sizeof *before);
    for (size_t index = 0; index < count; index++) {
        struct window window = window_at(image, index);
        if (holds_ids)
            ((struct id_ranks *)values)[index] =
                filter_ids(&window, (const struct id_ranks *)before);
        else
            filter_values(&window, before, component_count, &values[index * component_count]);
    }
    free(before);
    return true;
}

bool smoothing_filter(struct image *image, struct error *err) {
    bool has_memory = filter_layer(image, image->pixels->axis, 3, false) &&
                      filter_layer(image, image->alpha, 1, false);
    for (enum pass pass = 0; pass < PASS_COUNT && has_memory; pass++)
        has_memory = pass == PASS_DEPTH || pass == PASS_MOTION ||
                     filter_layer(image, image->passes[pass], pass_component_count(pass),
                                  pass == PASS_OBJECT_ID || pass == PASS_MATERIAL_ID);
    return has_memory || error_out_of_memory(err);
}

/* Takes each pixel for a mix of the darkest and the brightest around it, and leaves in it the
 * latter's share. */
static void unmix(struct image *image, struct image *darkest, struct image *brightest) {
    size_t count = (size_t)image->width * image->height;
    for (size_t index = 0; index < count; index++) {
        struct window window = window_at(image, index);
        vec3 low = image->pixels[index], high = low;
        for (const size_t *other = window.indices; other < window.indices + WINDOW_SIZE; other++)
            if (!image->alpha || image->alpha[*other] > 0) {
                low = vec3_min(low, image->pixels[*other]);
                high = vec3_max(high, image->pixels[*other]);
            }
        darkest->pixels[index] = low;
        brightest->pixels[index] = high;
    }
    for (size_t index = 0; index < count; index++)
        for (int channel = 0; channel < 3; channel++) {
            float low = darkest->pixels[index].axis[channel],
                  span = brightest->pixels[index].axis[channel] - low,
                  *value = &image->pixels[index].axis[channel];
            *value = span > 0 ? (*value - low) / span : 0;
        }
}

static void mix(struct image *image, const struct image *darkest, const struct image *brightest) {
    for (size_t index = 0; index < (size_t)image->width * image->height; index++) {
        vec3 low = vec3_min(darkest->pixels[index], vec3_all(1)),
             high = vec3_min(brightest->pixels[index], vec3_all(1));
        image->pixels[index] =
            vec3_add(low, vec3_multiply(vec3_subtract(high, low), image->pixels[index]));
    }
}

bool smoothing_develop(struct tone tone, struct image *image, struct error *err) {
    struct image *darkest = image_create(image->width, image->height, err),
                 *brightest = darkest ? image_create(image->width, image->height, err) : NULL;
    bool is_done = brightest;
    if (is_done) {
        unmix(image, darkest, brightest);
        tone_apply(tone, darkest);
        tone_apply(tone, brightest);
        mix(image, darkest, brightest);
        image_premultiply(image);
        is_done = smoothing_filter(image, err);
        image_unpremultiply(image);
    }
    image_destroy(darkest);
    image_destroy(brightest);
    return is_done;
}
