/* How a texture is stored: at the depth of its file, each level half the size of the one before.
 * Private to this folder. */
#ifndef GEOMETRY_TEXTURE_PYRAMID_H
#define GEOMETRY_TEXTURE_PYRAMID_H
#include "geometry/texture/picture.h"
#include "geometry/texture/texture.h"

enum { MOST_TEXTURE_LEVELS = 16, ALPHA_CHANNEL = 3 };

typedef float rgba __attribute__((vector_size(16)));

struct texture_level {
    uint32_t width, height;
    void *channels; /* colours are not multiplied by alpha */
};

struct texture {
    enum picture_depth depth;
    bool has_alpha, is_blocky;
    float cutoff; /* the first level holds alpha before the cut, and the others after it */
    uint32_t level_count;
    struct texture_level levels[MOST_TEXTURE_LEVELS];
    float byte_values[256]; /* bytes may be sRGB; words and floats are linear */
};

static inline rgba pyramid_fetch(const struct texture *texture, enum picture_depth depth,
                                 const struct texture_level *level, size_t index) {
    if (depth == DEPTH_BYTE) {
        const uint8_t *bytes = (const uint8_t *)level->channels + 4 * index;
        const float *values = texture->byte_values;
        return (rgba){values[bytes[0]], values[bytes[1]], values[bytes[2]],
                      (float)bytes[3] * (1.0f / UINT8_MAX)};
    }
    if (depth == DEPTH_WORD) {
        const uint16_t *words = (const uint16_t *)level->channels + 4 * index;
        return (rgba){words[0], words[1], words[2], words[3]} / (float)UINT16_MAX;
    }
    const float *floats = (const float *)level->channels + 4 * index;
    return (rgba){floats[0], floats[1], floats[2], floats[3]};
}

static inline rgba rgba_weighted(rgba value) {
    float alpha = value[ALPHA_CHANNEL];
    return value * (rgba){alpha, alpha, alpha, 1};
}

/* Undoes rgba_weighted. What is wholly clear has no colour. */
static inline rgba rgba_unweighted(rgba value) {
    float alpha = value[ALPHA_CHANNEL];
    return alpha > 0 ? value / (rgba){alpha, alpha, alpha, 1} : (rgba){0};
}
#endif
