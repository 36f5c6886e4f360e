/* Trilinear taps (Williams 1983) in a row along the footprint's longer axis (McCormack et al.
 * 1999).
 */
#include <string.h>

#include "geometry/texture/pyramid.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A footprint is widened until it is at most this many times as long as it is broad. */
#define MOST_STRETCH 8.0f
/* Four taps take over from one as a footprint grows over these widths in texels, and give way to a
 * row of them over these counts of pairs. */
#define QUARTERED_WIDTH_RAMP 1, 2
#define QUARTERED_PAIR_RAMP 0.3f, 0
/* Taps overlap, or stripes as wide as their spacing would pass between them and beat. */
#define TAP_SPACING 0.7f
/* In widths, the length that one tap is taken to cover. Above 1, so most footprints need no more.
 */
#define TAP_REACH 1.1f

/* The two texels about a place along one axis, and the share of the second. */
struct pair {
    uint32_t first, second;
    float share;
};

/* Into 0 to 1. Beyond 2^23 a float has no fraction, so the clamp loses nothing, and removes NaN. */
ALWAYS_INLINE float wrapped(float place, enum texture_wrap wrap) {
    if (wrap == WRAP_CLAMP)
        return float_clamp(place, 0, 1);
    place = float_clamp(wrap == WRAP_MIRROR ? place / 2 : place, -0x1p23f, 0x1p23f);
    float fraction = place - (float)(int32_t)place;
    fraction += fraction < 0 ? 1.0f : 0.0f;
    return wrap == WRAP_MIRROR ? 1 - fabsf(2 * fraction - 1) : fraction;
}

ALWAYS_INLINE struct pair pair_about(float place, uint32_t size, enum texture_wrap wrap) {
    float shifted = place * (float)(int32_t)size + 0.5f;
    uint32_t second = (uint32_t)(int32_t)shifted;
    uint32_t before = wrap == WRAP_REPEAT ? size - 1 : 0, after = size - 1 - before;
    return (struct pair){second > 0 ? second - 1 : before, second < size ? second : after,
                         shifted - (float)(int32_t)second};
}

/* An enlarged cut-out keeps a sharp outline, blurred only over the footprint's width in texels. */
static rgba cut_out(rgba mean, const rgba corners[4], float cutoff, float width) {
    float least = 1, most = 0;
    for (int corner = 0; corner < 4; corner++) {
        least = float_min(least, corners[corner][ALPHA_CHANNEL]);
        most = float_max(most, corners[corner][ALPHA_CHANNEL]);
    }
    float blur = (most - least) * width, excess = mean[ALPHA_CHANNEL] - cutoff;
    mean = rgba_unweighted(mean);
    if (blur > 0 && least < cutoff && most >= cutoff)
        mean[ALPHA_CHANNEL] = float_clamp(0.5f + excess / blur, 0, 1);
    else
        mean[ALPHA_CHANNEL] = excess >= 0 ? 1 : 0;
    return rgba_weighted(mean);
}

/* The share of a footprint, this many texels wide, that lies past the edge between two squares. */
static float blocky_share(float share, float width) {
    return float_clamp(0.5f + (share - 0.5f) / float_clamp(width, 0x1p-20f, 1), 0, 1);
}

ALWAYS_INLINE rgba bilinear(const struct texture *texture, enum picture_depth depth,
                            uint32_t level_index, const enum texture_wrap wrap[2], float right,
                            float down, float width) {
    const struct texture_level *level = &texture->levels[level_index];
    struct pair columns = pair_about(right, level->width, wrap[0]);
    struct pair rows = pair_about(down, level->height, wrap[1]);
    if (texture->is_blocky && level_index == 0) {
        columns.share = blocky_share(columns.share, width);
        rows.share = blocky_share(rows.share, width);
        width = 1;
    }
    size_t top = (size_t)rows.first * level->width, bottom = (size_t)rows.second * level->width;
    rgba corners[4] = {pyramid_fetch(texture, depth, level, top + columns.first),
                       pyramid_fetch(texture, depth, level, top + columns.second),
                       pyramid_fetch(texture, depth, level, bottom + columns.first),
                       pyramid_fetch(texture, depth, level, bottom + columns.second)};
    for (int corner = 0; texture->has_alpha && corner < 4; corner++)
        corners[corner] = rgba_weighted(corners[corner]);
    rgba upper = corners[0] + (corners[1] - corners[0]) * columns.share;
    rgba lower = corners[2] + (corners[3] - corners[2]) * columns.share;
    rgba mean = upper + (lower - upper) * rows.share;
    return level_index == 0 && texture->cutoff > 0 ? cut_out(mean, corners, texture->cutoff, width)
                                                   : mean;
}

/* One in the middle, and pairs about it. The last pair fades in, so that no seam shows. */
struct taps {
    float pair_count;
    float step[2]; /* from each to the next, in texture space */
    float width;   /* of each, in texels of the first level */
    float length;  /* of the footprint, likewise; 0 if it is under a texel or past all measure */
};

/* The rectangle with the parallelogram's second moments: its sides are the roots of the eigenvalues
 * of a a' + b b', where a and b are the parallelogram's sides in texels. */
static struct taps plan_taps(const struct texture *texture, const struct footprint *footprint) {
    float columns = (float)texture->levels[0].width, rows = (float)texture->levels[0].height;
    float ax = footprint->sides[0][0] * columns, ay = footprint->sides[0][1] * rows;
    float bx = footprint->sides[1][0] * columns, by = footprint->sides[1][1] * rows;
    float xx = ax * ax + bx * bx, yy = ay * ay + by * by, xy = ax * ay + bx * by;
    if (xx + yy <= 1)
        return (struct taps){.width = sqrtf(float_max(xx, yy))};
    if (!(xx + yy < 1e18f))
        return (struct taps){.width = 1e9f};
    float half_gap = (xx - yy) / 2, spread = sqrtf(half_gap * half_gap + xy * xy);
    float length = sqrtf((xx + yy) / 2 + spread), breadth = fabsf(ax * by - ay * bx) / length;
    struct taps taps = {.width = float_max(breadth, float_max(length / MOST_STRETCH, 1)), length};
    taps.pair_count = (length / taps.width - TAP_REACH) / (2 * TAP_SPACING);
    if (taps.pair_count <= 0)
        return (struct taps){.width = float_min(taps.width, length), length};
    float x = half_gap > 0 ? half_gap + spread : xy, y = half_gap > 0 ? xy : spread - half_gap;
    float scale = TAP_SPACING * taps.width / sqrtf(x * x + y * y);
    taps.step[0] = x * scale / columns;
    taps.step[1] = y * scale / rows;
    return taps;
}

/* The logarithm is read off the float's bits, and is linear between powers of two. */
static float level_for(const struct texture *texture, float width) {
    int32_t bits;
    memcpy(&bits, &width, sizeof bits);
    float level = (float)(bits - 0x3f800000) * 0x1p-23f;
    return float_clamp(level, 0, (float)(texture->level_count - 1));
}

ALWAYS_INLINE rgba mean_of_taps(const struct texture *texture, enum picture_depth depth,
                                const enum texture_wrap wrap[2], const float center[2],
                                const struct taps *taps) {
    float level = level_for(texture, taps->width);
    uint32_t finer = (uint32_t)(int32_t)level;
    float coarser_share = level - (float)(int32_t)finer;
    rgba sum = {0};
    int last = taps->pair_count > 0 ? (int)taps->pair_count + 1 : 0;
    for (int tap = -last; tap <= last; tap++) {
        float along = (float)tap;
        float right = wrapped(center[0] + along * taps->step[0], wrap[0]);
        float down = 1 - wrapped(center[1] + along * taps->step[1], wrap[1]);
        rgba value = bilinear(texture, depth, finer, wrap, right, down, taps->width);
        if (coarser_share > 0)
            value +=
                (bilinear(texture, depth, finer + 1, wrap, right, down, 0) - value) * coarser_share;
        sum += value * float_min(taps->pair_count + 1 - fabsf(along), 1);
    }
    return last > 0 ? sum / (1 + 2 * taps->pair_count) : sum;
}

static rgba mean_at(const struct texture *texture, const enum texture_wrap wrap[2],
                    const float center[2], const struct taps *taps) {
    /* Bytes are the usual case, and get a loop of their own. */
    return texture->depth == DEPTH_BYTE ? mean_of_taps(texture, DEPTH_BYTE, wrap, center, taps)
                                        : mean_of_taps(texture, texture->depth, wrap, center, taps);
}

/* Blending between texels triples the variance of a texel's own box, so one tap is much softer than
 * its pixel. A tap of half the width in each quarter is about as sharp, and aliases no more. */
static rgba mean_of_quarters(const struct texture *texture, const enum texture_wrap wrap[2],
                             const struct footprint *footprint, float width) {
    rgba sum = {0};
    for (int quarter = 0; quarter < 4; quarter++) {
        float first = quarter & 1 ? 0.25f : -0.25f, second = quarter & 2 ? 0.25f : -0.25f,
              center[2];
        for (int axis = 0; axis < 2; axis++)
            center[axis] = footprint->center[axis] + first * footprint->sides[0][axis] +
                           second * footprint->sides[1][axis];
        sum += mean_at(texture, wrap, center, &(struct taps){.width = width / 2});
    }
    return sum / 4;
}

struct texel texture_filter(const struct texture *texture, const enum texture_wrap wrap[2],
                            const struct footprint *footprint) {
    struct taps taps = plan_taps(texture, footprint);
    float quartered = taps.length > 1 ? float_ramp(taps.length, QUARTERED_WIDTH_RAMP) *
                                            float_ramp(taps.pair_count, QUARTERED_PAIR_RAMP)
                                      : 0;
    rgba mean = quartered < 1 ? mean_at(texture, wrap, footprint->center, &taps) : (rgba){0};
    if (quartered > 0)
        mean += (mean_of_quarters(texture, wrap, footprint, taps.length) - mean) * quartered;
    if (!texture->has_alpha)
        return (struct texel){vec3_make(mean[0], mean[1], mean[2]), 1};
    mean = rgba_unweighted(mean);
    return (struct texel){vec3_make(mean[0], mean[1], mean[2]), float_min(mean[ALPHA_CHANNEL], 1)};
}
