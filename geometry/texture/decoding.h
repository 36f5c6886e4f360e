/* What the decoders of the formats share. Private to this folder. */
#ifndef GEOMETRY_TEXTURE_DECODING_H
#define GEOMETRY_TEXTURE_DECODING_H
#include "geometry/texture/picture.h"

struct picture_source {
    struct span bytes, rest;
    bool is_overrun;
    struct place place;
    struct error *err;
};

/* Each fills the source's error record if it is false. */
bool picture_fail(const struct picture_source *source, const char *cause);
bool picture_set_size(const struct picture_source *source, int64_t width, int64_t height,
                      struct picture *picture);
bool picture_decode_exr(const struct picture_source *source, struct picture *picture);

/* Applies what a TGA file says of its pixels and stb overlooks. Does nothing for other formats. */
void picture_finish_tga(struct span bytes, struct picture *picture);
#endif
