/* The OpenEXR library, which is C++, for C. It knows channels by name, and not what they mean. */
#ifndef GEOMETRY_TEXTURE_OPENEXR_H
#define GEOMETRY_TEXTURE_OPENEXR_H
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#endif
#include "geometry/base/error.h"

/* In pixels, with y running down. */
struct exr_window {
    int64_t left, top, width, height;
};

/* One of the pictures in a file. Most files have one. */
struct exr_part {
    struct exr_window display, data;
    int64_t tile_width, tile_height; /* 1 if it is stored by rows */
    const char *const *channels;
    size_t channel_count;
};

struct exr_input;

/* Reads the headers. The bytes, the place and err are borrowed until it is closed. Any of these
 * that fails fills err. */
struct exr_input *exr_open(const char *bytes, size_t size, struct place place, struct error *err);
void exr_close(struct exr_input *input); /* accepts NULL */
const struct exr_part *exr_parts(const struct exr_input *input, size_t *count);
/* Gives four floats for each pixel of the data window. A NULL name leaves its float alone. */
bool exr_read(struct exr_input *input, size_t part_index, const char *const names[4], float *rgba);
/* The same for the first part, if it holds luminance and chroma: Y, RY and BY. */
bool exr_read_chroma(struct exr_input *input, float *rgba);

struct exr_channel {
    const char *name;
    const float *values; /* by rows from the top */
    size_t stride;       /* in floats, from one pixel's to the next */
    bool is_half;        /* in the file */
};

struct exr_attribute {
    const char *name, *text;
};

/* For points as rows, by OpenEXR's conventions. */
struct exr_camera {
    float world_to_camera[4][4], world_to_ndc[4][4];
};

struct exr_output {
    uint32_t width, height;
    const struct exr_channel *channels;
    const struct exr_attribute *attributes;
    size_t channel_count, attribute_count;
    /* NULL, or those of a rendered frame, which then also says that its primaries are sRGB's. */
    const struct exr_camera *camera;
    double frames_per_second;
};

/* A whole file, compressed without loss, which the caller frees. On failure returns NULL. */
char *exr_encode(const struct exr_output *output, size_t *size, struct place place,
                 struct error *err);

#ifdef __cplusplus
}
#endif
#endif
