#include "render/film/smoothing.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "render/film/cryptomatte.h"

enum { WINDOW_SIZE = 9 };

/* A pixel and its neighbours. The picture's rim is repeated. */
struct window {
    size_t indices[WINDOW_SIZE];
    float side_weight; /* along one axis, of each neighbour */
};

static struct window window_at(const struct image *image, size_t index) {
    size_t x = index % image->width, y = index / image->width;
    size_t columns[] = {x - (x > 0), x, x + (x + 1 < image->width)},
           rows[] = {y - (y > 0), y, y + (y + 1 < image->height)};
    struct window window = {0};
    for (int place = 0; place < WINDOW_SIZE; place++)
        window.indices[place] = rows[place / 3] * image->width + columns[place % 3];
    return window;
}

static float weight_at(const struct window *window, int place) {
    const float weights[] = {window->side_weight, 1 - 2 * window->side_weight, window->side_weight};
    return weights[place / 3] * weights[place % 3];
}

/* By differences, so that what is even stays so to the bit. */
static void filter_values(const struct window *window, const float *before, uint32_t count,
                          float *values) {
    for (uint32_t component = 0; component < count; component++) {
        float change = 0;
        for (int place = 0; place < WINDOW_SIZE; place++)
            change += weight_at(window, place) *
                      (before[window->indices[place] * count + component] - values[component]);
        values[component] += change;
    }
}

static struct id_ranks filter_ids(const struct window *window, const struct id_ranks *before) {
    struct id_ranks ranks = {0};
    for (int place = 0; place < WINDOW_SIZE; place++) {
        const struct id_rank *items = before[window->indices[place]].items;
        for (int rank = 0; rank < ID_RANK_COUNT && items[rank].coverage > 0; rank++)
            id_ranks_add(&ranks, items[rank].id, weight_at(window, place) * items[rank].coverage);
    }
    return ranks;
}

/* Accepts NULL. False if memory runs out. */
static bool filter_layer(const struct image *image, float *values, uint32_t component_count,
                         bool holds_ids, float side_weight) {
    size_t count = (size_t)image->width * image->height;
    float *before = values ? array_create(count, component_count * sizeof *before) : NULL;
    if (!before)
        return !values;
    memcpy(before, values, count * component_count * sizeof *before);
    for (size_t index = 0; index < count; index++) {
        struct window window = window_at(image, index);
        window.side_weight = side_weight;
        if (holds_ids)
            ((struct id_ranks *)values)[index] =
                filter_ids(&window, (const struct id_ranks *)before);
        else
            filter_values(&window, before, component_count, &values[index * component_count]);
    }
    free(before);
    return true;
}

/* Neighbours add twice their weight to the variance of the pixel's square, which is 1/12. */
bool smoothing_filter(struct image *image, float deviation, struct error *err) {
    float weight = ((deviation > 0 ? deviation * deviation : 0.25f) - 1.0f / 12) / 2;
    bool has_memory = filter_layer(image, image->pixels->axis, 3, false, weight) &&
                      filter_layer(image, image->alpha, 1, false, weight);
    for (enum pass pass = 0; pass < PASS_COUNT && has_memory; pass++)
        has_memory = pass == PASS_DEPTH || pass == PASS_MOTION ||
                     filter_layer(image, image->passes[pass], pass_component_count(pass),
                                  pass == PASS_OBJECT_ID || pass == PASS_MATERIAL_ID, weight);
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
        is_done = smoothing_filter(image, 0, err);
        image_unpremultiply(image);
    }
    image_destroy(darkest);
    image_destroy(brightest);
    return is_done;
}
