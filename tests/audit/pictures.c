#include <limits.h>
#include <stdio.h>

#include "geometry/base/array.h"
#include "render/app/files/image_file.h"
#include "tests/audit/generator.h"

/* Each takes a place in the picture, from its top left. In a sky map, +X is at the middle. */

static bool is_within(float u, float v, float middle_u, float middle_v, float radius) {
    return hypotf(2 * (u - middle_u), v - middle_v) < radius;
}

static vec3 overcast(float u, float v) {
    (void)u;
    return v > 0.5f ? vec3_all(0.05f)
                    : vec3_scale(vec3_make(0.13f, 0.14f, 0.16f), 1 + 2 * cosf(PI_F * v));
}

static vec3 sunny(float u, float v) {
    return is_within(u, v, 0.5f, 0.28f, 0.01f)
               ? vec3_make(700, 640, 540)
               : vec3_multiply(overcast(u, v), vec3_make(0.4f, 0.6f, 1));
}

static vec3 studio(float u, float v) {
    return is_within(u, v, 0.55f, 0.33f, 0.07f)   ? vec3_make(10, 9, 8)
           : is_within(u, v, 0.95f, 0.25f, 0.04f) ? vec3_make(8, 10, 14)
                                                  : vec3_all(0.04f);
}

static vec3 waves(float u, float v) {
    return vec3_all(0.3f + 0.25f * sinf(4 * PI_F * u) * sinf(4 * PI_F * v));
}

static vec3 dots(float u, float v) {
    return vec3_all(waves(u, v).x > 0.33f);
}

bool generate_pictures(const char *folder, struct error *err) {
    static const struct {
        const char *name;
        vec3 (*color)(float u, float v);
        enum image_format format;
        uint32_t height;
    } pictures[] = {{"overcast", overcast, IMAGE_FORMAT_EXR, 32},
                    {"sunny", sunny, IMAGE_FORMAT_EXR, 128},
                    {"studio", studio, IMAGE_FORMAT_EXR, 64},
                    {"waves", waves, IMAGE_FORMAT_PNG, 64},
                    {"dots", dots, IMAGE_FORMAT_PNG, 64}};
    bool is_written = true;
    for (size_t index = 0; is_written && index < ARRAY_COUNT(pictures); index++) {
        uint32_t height = pictures[index].height, width = 2 * height;
        struct image *image = image_create(width, height, err);
        for (uint32_t y = 0; image && y < height; y++)
            for (uint32_t x = 0; x < width; x++)
                image->pixels[y * width + x] = pictures[index].color(
                    ((float)x + 0.5f) / (float)width, ((float)y + 0.5f) / (float)height);
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s.%s", folder, pictures[index].name,
                       image_format_extension(pictures[index].format));
        is_written = image && image_file_write(image, path, pictures[index].format, err);
        image_destroy(image);
    }
    return is_written;
}
