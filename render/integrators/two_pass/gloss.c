#include "render/integrators/two_pass/gloss.h"

#include "geometry/scene/packet.h"

enum { SURVEY_REACH_PIXELS = 3 };

/* Pixels pooled, for each square pixel of the blur. */
#define POOLED_PER_SQUARE 8
/* Where more grain than this would be left, a blur may grow by this ratio, up to this size. */
#define GRAIN_LEVELS 0.6f
#define WIDENING_RATIO 5
#define WIDEST_WIDENED_PIXELS 7.0f
/* Against the noise allowed in one pixel: pooled noise is mottle, which is easier to see. */
#define POOLED_NOISE_SHARE 0.2f

float gloss_pooled_pixels(float blur_pixels) {
    float blur = float_min(blur_pixels, WIDEST_BLUR_PIXELS);
    return 1 + POOLED_PER_SQUARE * blur * blur;
}

/* A normal that differs by a part of the roughness already reflects something else, and so does
 * the same surface seen in a mirror. */
static float kinship(const struct gloss *gloss, const struct gloss *other) {
    return float_ramp(vec3_distance(gloss->normal, other->normal), 0.5f * gloss->roughness, 0) *
           float_ramp(fabsf(gloss->depth - other->depth), 0.3f, 0);
}

/* Close to a Gaussian of the smaller of the two blurs, and zero past 2.5 deviations. */
static float neighbour_weight(const struct gloss *gloss, const struct gloss *other,
                              int square_distance) {
    float blur = float_min(gloss->blur_pixels, other->blur_pixels);
    if (other->bsdf_number != gloss->bsdf_number || blur <= 0)
        return 0;
    float falloff = float_max(1 - (float)square_distance / (6.25f * blur * blur), 0);
    return falloff * falloff * falloff * kinship(gloss, other);
}

static vec3 filter_pixel(const struct gloss *glosses, const struct film *film, int x, int y) {
    const struct gloss *gloss = &glosses[(size_t)y * film->width + (size_t)x];
    if (gloss->blur_pixels <= 0 || gloss->coverage <= 0)
        return gloss->radiance;
    int reach = (int)(2.3f * gloss->blur_pixels);
    vec3 sum = vec3_all(0);
    float coverage = 0;
    for (int row = y > reach ? y - reach : 0; row <= y + reach && row < (int)film->height; row++)
        for (int column = x > reach ? x - reach : 0;
             column <= x + reach && column < (int)film->width; column++) {
            const struct gloss *other = &glosses[(size_t)row * film->width + (size_t)column];
            float weight =
                neighbour_weight(gloss, other, (row - y) * (row - y) + (column - x) * (column - x));
            sum = vec3_add_scaled(sum, other->radiance, weight);
            coverage += weight * other->coverage;
        }
    return coverage > 0 ? vec3_scale(sum, gloss->coverage / coverage) : gloss->radiance;
}

/* Means over the nearby pixels of the same BSDF. */
struct survey {
    float sharpness, variance, kinship;
    float sample_variance; /* that one sample would leave: variance falls with count^(3/2) */
};

static struct survey survey_around(const struct gloss *glosses, const struct film *film, int x,
                                   int y) {
    const struct gloss *gloss = &glosses[(size_t)y * film->width + (size_t)x];
    const int reach = SURVEY_REACH_PIXELS;
    struct survey sum = {0};
    float count = 0;
    for (int row = y > reach ? y - reach : 0; row <= y + reach && row < (int)film->height; row++)
        for (int column = x > reach ? x - reach : 0;
             column <= x + reach && column < (int)film->width; column++) {
            const struct gloss *other = &glosses[(size_t)row * film->width + (size_t)column];
            if (other->bsdf_number != gloss->bsdf_number)
                continue;
            sum.sharpness += 1 / float_clamp(other->blur_pixels, 0.1f, WIDEST_BLUR_PIXELS);
            sum.variance += other->variance;
            sum.sample_variance +=
                other->variance * other->sample_count * sqrtf(other->sample_count);
            sum.kinship += kinship(gloss, other);
            count++;
        }
    return (struct survey){sum.sharpness / count, sum.variance / count, sum.kinship / count,
                           sum.sample_variance / count};
}

static float widened_blur(const struct gloss *glosses, const struct film *film, int x, int y) {
    if (glosses[(size_t)y * film->width + (size_t)x].blur_pixels <= 0)
        return 0;
    struct survey survey = survey_around(glosses, film, x, y);
    float blur = 1 / survey.sharpness,
          wanted_pixels = survey.variance / (GRAIN_LEVELS * GRAIN_LEVELS);
    return float_clamp(sqrtf(wanted_pixels / POOLED_PER_SQUARE), blur,
                       float_min(WIDENING_RATIO * blur, WIDEST_WIDENED_PIXELS));
}

void gloss_widen(struct gloss *glosses, const struct film *film) {
#pragma omp parallel for schedule(dynamic)
    for (uint32_t y = 0; y < film->height; y++)
        for (uint32_t x = 0; x < film->width; x++)
            glosses[(size_t)y * film->width + x].widened_pixels =
                widened_blur(glosses, film, (int)x, (int)y);
#pragma omp parallel for
    for (size_t index = 0; index < film_pixel_count(film); index++)
        glosses[index].blur_pixels = glosses[index].widened_pixels;
}

static uint16_t wanted_samples(const struct gloss *glosses, const struct film *film,
                               const struct pixel_settings *settings, int x, int y) {
    const struct gloss *gloss = &glosses[(size_t)y * film->width + (size_t)x];
    if (gloss->coverage <= 0)
        return 0;
    struct survey survey = survey_around(glosses, film, x, y);
    /* On a small, curved thing, the neighbours reflect something else and say nothing of this. */
    float pooling = float_ramp(survey.kinship, 0.3f, 0.7f);
    if (pooling <= 0)
        return 0;
    /* A noisy pixel's blur will be widened, to about twice its size. */
    float noise_levels = (1 + pooling * (POOLED_NOISE_SHARE - 1)) * settings->noise_levels,
          allowed = noise_levels * noise_levels * gloss_pooled_pixels(2 * gloss->blur_pixels),
          needed = powf(survey.sample_variance / allowed, 2.0f / 3);
    uint32_t wanted = PACKET_SIZE;
    while ((float)wanted < needed && wanted < settings->most_sample_count)
        wanted *= 2;
    bool is_far_short = needed > 2 * gloss->sample_count && (float)wanted > gloss->sample_count;
    return is_far_short ? (uint16_t)wanted : 0;
}

void gloss_plan_samples(const struct gloss *glosses, const struct film *film,
                        const struct pixel_settings *settings, uint32_t *wanted_counts) {
#pragma omp parallel for schedule(dynamic)
    for (uint32_t y = 0; y < film->height; y++)
        for (uint32_t x = 0; x < film->width; x++)
            wanted_counts[(size_t)y * film->width + x] =
                wanted_samples(glosses, film, settings, (int)x, (int)y);
}

void gloss_add_to_image(const struct gloss *glosses, struct film *film) {
#pragma omp parallel for schedule(dynamic)
    for (uint32_t y = 0; y < film->height; y++)
        for (uint32_t x = 0; x < film->width; x++) {
            vec3 *pixel = &film_color(film)[(size_t)y * film->width + x];
            *pixel = vec3_add(*pixel, filter_pixel(glosses, film, (int)x, (int)y));
        }
}
