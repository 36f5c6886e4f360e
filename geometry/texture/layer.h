/* One `map` statement of a script, at one time. */
#ifndef GEOMETRY_TEXTURE_LAYER_H
#define GEOMETRY_TEXTURE_LAYER_H
#include "geometry/texture/texture.h"

enum { MOST_LAYERS_OF_MAPS = 8 };
enum layer_kind {
    LAYER_IMAGE,
    LAYER_BUMP,
    LAYER_REFLECT,
    LAYER_METAL,
    LAYER_ROUGH,
    LAYER_NORMAL,
    LAYER_LIGHT,
    LAYER_ALPHA,
    LAYER_KIND_COUNT
};

/* What a layer shows, if it is not a picture or the checker. The last three are solids. */
enum layer_pattern {
    PATTERN_NONE,
    PATTERN_TEXT,
    PATTERN_GRADIENT,
    PATTERN_NOISE,
    PATTERN_MARBLE,
    PATTERN_WOOD,
    PATTERN_COUNT
};

struct layer {
    enum layer_kind kind;
    const struct texture *texture; /* borrowed from the movie; a picture or a text, else NULL */
    float tile[2], at[2], angle_degrees, mix;
    enum layer_pattern pattern;
    vec3 colors[2];    /* a pattern blends from the first to the second; a text has the first */
    float text_box[2]; /* the share of a tile's width and height that a text takes */
};

/* Lowest order first. */
struct layers {
    uint32_t count;
    struct layer items[MOST_LAYERS_OF_MAPS];
};

static inline bool layer_is_checker(const struct layer *layer) {
    return !layer->texture && layer->pattern == PATTERN_NONE;
}

static inline bool pattern_is_solid(enum layer_pattern pattern) {
    return pattern >= PATTERN_NOISE;
}

/* The word after `map`. */
static inline const char *layer_keyword(enum layer_kind kind) {
    static const char *const keywords[LAYER_KIND_COUNT] = {
        [LAYER_IMAGE] = "image", [LAYER_BUMP] = "bump",   [LAYER_REFLECT] = "reflect",
        [LAYER_METAL] = "metal", [LAYER_ROUGH] = "rough", [LAYER_NORMAL] = "normal",
        [LAYER_LIGHT] = "light", [LAYER_ALPHA] = "alpha"};
    return keywords[kind];
}

/* Its `mix` is then a strength, and not a share. */
static inline bool layer_is_relief(enum layer_kind kind) {
    return kind == LAYER_BUMP || kind == LAYER_NORMAL;
}
#endif
