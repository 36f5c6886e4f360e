#include "render/film/tone.h"

#include <float.h>

#include "geometry/base/srgb.h"
#include "render/film/agx.h"
#include "render/film/srgb.h"
#include "render/film/tone_table.h"

struct tone tone_of_movie(const struct movie *movie, double time) {
    return (struct tone){movie_atmosphere(movie, time).exposure_stops, movie->tonemap,
                         movie->tone_table};
}

/* Khronos PBR Neutral. Colours up to the knee stay true, less what a coat of paint reflects. */
static vec3 neutral(vec3 color) {
    const float coat = 0.04f, knee = 0.8f - coat, room = 1 - knee, fading = 0.15f;
    color = vec3_min(vec3_max(color, vec3_all(0)), vec3_all(1e12f));
    float least = float_min(-vec3_largest(vec3_negate(color)), 2 * coat);
    color = vec3_subtract(color, vec3_all(least - least * least / (4 * coat)));
    float peak = vec3_largest(color);
    if (peak <= knee)
        return color;
    float shown = 1 - room * room / (peak + room - knee);
    return vec3_blend(vec3_all(shown), vec3_scale(color, shown / peak),
                      1 / (fading * (peak - shown) + 1));
}

void tone_apply(struct tone tone, struct image *image) {
    if (tone.exposure_stops == 0 && tone.tonemap == TONEMAP_CLIP && !tone.table)
        return;
    float gain = fminf(exp2f(tone.exposure_stops), FLT_MAX);
    struct agx agx = {0};
    for (size_t index = 0; index < (size_t)image->width * image->height; index++) {
        vec3 color = vec3_scale(image->pixels[index], gain);
        if (tone.table)
            color = tone_table_show(tone.table, color);
        else if (tone.tonemap == TONEMAP_FILMIC)
            color = vec3_make(viewing_filmic(color.x), viewing_filmic(color.y),
                              viewing_filmic(color.z));
        else if (tone.tonemap == TONEMAP_AGX)
            color = agx_show(&agx, color);
        else if (tone.tonemap == TONEMAP_NEUTRAL)
            color = neutral(color);
        image->pixels[index] = color;
    }
}

/* The thresholds are Roberts' R2 sequence over the pixels (2018), which is even within any small
 * block and has no coarse grain. They are the same in every frame, so that nothing crawls. */
void tone_dither(struct image *image, uint32_t left, uint32_t top) {
    const uint32_t across = 3242174889U,
                   down = 2447445414U; /* 2^32 over the plastic number, and its square */
    struct srgb_encoder encoder;
    float lights[SRGB_LEVEL_COUNT];
    srgb_encoder_fill(&encoder);
    for (int level = 0; level < SRGB_LEVEL_COUNT; level++)
        lights[level] = (float)srgb_to_linear(level / (SRGB_LEVEL_COUNT - 1.0));
    vec3 *pixel = image->pixels;
    for (uint32_t y = top; y < top + image->height; y++)
        for (uint32_t x = left; x < left + image->width; x++, pixel++) {
            float threshold = (float)((x * across + y * down) >> 16) * 0x1p-16f + 0x1p-17f;
            for (float *light = pixel->axis; light < pixel->axis + 3; light++) {
                int level = srgb_encode(&encoder, *light);
                level -= level == SRGB_LEVEL_COUNT - 1 || (level > 0 && *light < lights[level]);
                *light = lights[level + (*light - lights[level] >
                                         threshold * (lights[level + 1] - lights[level]))];
            }
        }
}
