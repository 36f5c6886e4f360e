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

struct layer {
    enum layer_kind kind;
    const struct texture *texture; /* borrowed from the movie; NULL for the checker */
    float tile[2], at[2], angle_degrees, mix;
};

/* Lowest order first. */
struct layers {
    uint32_t count;
    struct layer items[MOST_LAYERS_OF_MAPS];
};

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
