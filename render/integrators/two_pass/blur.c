#include "render/integrators/two_pass/blur.h"

#include "render/integrators/two_pass/supersample.h"

enum { NEIGHBOUR_REACH = 2 };

/* A filter of this deviation, in radii of the blur, widens it by a tenth. */
#define POOLED_SHARE 0.25f
/* Noise over a wide blur shows more than the same noise along an edge. */
#define NOISE_SHARE 0.5f

/* The lens takes Sobol's points, the pixel those of the plastic number, and time those of the
 * golden ratio. */
static struct lens_sample sample_pixel(uint32_t x, uint32_t y, uint32_t index, uint32_t seed) {
    return (struct lens_sample){(float)x + bits_to_unit(0x80000000u + index * 0xc13fa9a9u),
                                (float)y + bits_to_unit(0x80000000u + index * 0x91e10da5u),
                                sample_sobol(index, seed),
                                bits_to_unit(seed * 0x85ebca6bu + index * 0x9e3779b9u)};
}

/* Returns the least blur among the samples. */
static float add_packet(struct shader *shader, const struct lens *lens, uint32_t x, uint32_t y,
                        struct moments *moments) {
    struct packet packet;
    float times[PACKET_SIZE], least_blur = INFINITY;
    packet_clear(&packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        struct lens_sample sample =
            sample_pixel(x, y, moments->count + (uint32_t)lane, shader->seed);
        times[lane] = sample.time;
        lens_aim(lens, sample, &packet, lane);
    }
    packet.is_narrow = true;
    packet.times = shader->reader.lighting->scene->is_swept ? times : NULL;
    supersample_add(shader, &packet, moments);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        least_blur = float_min(least_blur,
                               lens_blur_pixels(lens, (float)x, (float)y, packet.distance[lane]));
    return least_blur;
}

/* Returns the error to expect, in levels. */
static float draw_pixel(struct shader *shader, const struct blur *blur, uint32_t x, uint32_t y,
                        uint32_t count) {
    frustum_begin_pixel(shader, hash_combine(x, y), eye_pixel_angle(blur->lens->views, x, y));
    struct moments moments = {0};
    float least_blur = INFINITY;
    while (moments.count < count) {
        /* The light of a few wide spots would leave noise that more samples do not remove. */
        if (moments.count % (2 * PACKET_SIZE) == 0)
            shader->spot_count = 0;
        least_blur = float_min(least_blur, add_packet(shader, blur->lens, x, y, &moments));
    }
    float error = supersample_error(shader, &moments, 0);
    size_t index = (size_t)y * blur->canvas->film->width + x;
    blur->pools[index] =
        (struct gloss){.radiance = supersample_finish(shader, &moments),
                       .coverage = 1,
                       .roughness = 1,
                       .blur_pixels = float_min(POOLED_SHARE * least_blur, WIDEST_BLUR_PIXELS)};
    if (blur->canvas->glosses)
        blur->canvas->glosses[index] = shader->gloss;
    return error / sqrtf(gloss_pooled_pixels(POOLED_SHARE * least_blur));
}

void blur_pilot_tile(struct shader *shader, const struct blur *blur, uint32_t left, uint32_t top) {
    const struct film *film = blur->canvas->film;
    for (uint32_t y = top; y < top + TILE_SIZE && y < film->height; y++)
        for (uint32_t x = left; x < left + TILE_SIZE && x < film->width; x++) {
            float excess = draw_pixel(shader, blur, x, y, PACKET_SIZE) /
                           (NOISE_SHARE * shader->settings.noise_levels);
            /* The error falls as the count to the power of 3/4. */
            blur->wanted_counts[(size_t)y * film->width + x] =
                (uint16_t)float_min(PACKET_SIZE * excess * cbrtf(excess),
                                    (float)shader->settings.most_blur_sample_count);
        }
}

static uint32_t most_wanted(const struct blur *blur, uint32_t x, uint32_t y) {
    const struct film *film = blur->canvas->film;
    uint32_t most = 0;
    for (uint32_t row = y > NEIGHBOUR_REACH ? y - NEIGHBOUR_REACH : 0;
         row <= y + NEIGHBOUR_REACH && row < film->height; row++)
        for (uint32_t column = x > NEIGHBOUR_REACH ? x - NEIGHBOUR_REACH : 0;
             column <= x + NEIGHBOUR_REACH && column < film->width; column++) {
            size_t index = (size_t)row * film->width + column;
            most = blur->wanted_counts[index] > most ? blur->wanted_counts[index] : most;
        }
    return most;
}

void blur_refine_tile(struct shader *shader, const struct blur *blur, uint32_t left, uint32_t top) {
    const struct film *film = blur->canvas->film;
    for (uint32_t y = top; y < top + TILE_SIZE && y < film->height; y++)
        for (uint32_t x = left; x < left + TILE_SIZE && x < film->width; x++) {
            uint32_t wanted = most_wanted(blur, x, y), count = PACKET_SIZE;
            while (3 * count < 2 * wanted)
                count *= 2;
            if (count > PACKET_SIZE)
                draw_pixel(shader, blur, x, y, count);
        }
}
