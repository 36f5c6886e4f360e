/* A picture in linear light, with a pyramid of smaller copies. Read-only once made. */
#ifndef GEOMETRY_TEXTURE_TEXTURE_H
#define GEOMETRY_TEXTURE_TEXTURE_H
#include <stdint.h>

#include "geometry/base/inputs.h"
#include "geometry/base/vector.h"

/* How the whole numbers of a PNG or JPEG are meant. HDR and EXR are always linear. */
enum texture_meaning {
    TEXTURE_COLOR,        /* sRGB, with alpha */
    TEXTURE_DATA,         /* linear; alpha is ignored */
    TEXTURE_OPAQUE_COLOR, /* sRGB; alpha is ignored */
    TEXTURE_OPACITY       /* only alpha counts; a mask, which has none, lends its first channel */
};

struct texture_options {
    enum texture_meaning meaning;
    float cutoff;   /* if above 0, alpha is 1 from here up and 0 below, before it is filtered */
    bool is_blocky; /* when enlarged, its texels are squares that do not blend */
    bool is_blank;  /* it will never be seen, so it is not decoded: one white texel stands in */
};

struct texel {
    vec3 color; /* finite and not negative */
    float alpha;
};

enum texture_wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR };

/* A parallelogram in texture space, where the picture spans 0 to 1 rightward and upward. */
struct footprint {
    float center[2];
    float sides[2][2];
};

struct texture;

/* Reads PNG, JPEG, WebP, HDR, EXR, TGA or BMP, on any thread. On failure fills err and returns
 * NULL. */
struct texture *texture_read(const char *path, enum texture_meaning meaning, struct inputs *inputs,
                             struct error *err);
/* The same from a file's bytes. Errors blame `name`. */
struct texture *texture_decode(struct span bytes, const char *name, struct texture_options options,
                               struct error *err);
/* White, with that alpha, which is given by rows from the top. */
struct texture *texture_from_coverage(const uint8_t *coverage, uint32_t width, uint32_t height,
                                      struct error *err);
void texture_destroy(struct texture *texture); /* accepts NULL */
uint32_t texture_width(const struct texture *texture);
uint32_t texture_height(const struct texture *texture);
/* Whether any texel is less than opaque. */
bool texture_has_alpha(const struct texture *texture);
/* At full size. Row 0 is the top. */
struct texel texture_texel(const struct texture *texture, uint32_t column, uint32_t row);
/* The mean over the footprint, in which colours are weighted by their alpha. */
struct texel texture_filter(const struct texture *texture, const enum texture_wrap wrap[2],
                            const struct footprint *footprint);
#endif
