/* A picture in linear light, with a pyramid of smaller copies. Read-only once made. */
#ifndef GEOMETRY_TEXTURE_TEXTURE_H
#define GEOMETRY_TEXTURE_TEXTURE_H
#include <stdint.h>

#include "geometry/base/error.h"
#include "geometry/base/vector.h"

/* How the whole numbers of a PNG or JPEG are meant. HDR and EXR are always linear. */
enum texture_meaning { TEXTURE_COLOR, TEXTURE_DATA };

struct texel {
    vec3 color; /* finite and not negative */
    float alpha;
};

struct texture;

/* Reads PNG, JPEG, HDR or EXR, on any thread. On failure fills err and returns NULL. */
struct texture *texture_read(const char *path, enum texture_meaning meaning, struct error *err);
void texture_destroy(struct texture *texture); /* accepts NULL */
uint32_t texture_width(const struct texture *texture);
uint32_t texture_height(const struct texture *texture);
/* At full size. Row 0 is the top. */
struct texel texture_texel(const struct texture *texture, uint32_t column, uint32_t row);
#endif
