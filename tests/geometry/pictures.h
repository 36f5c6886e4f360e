/* Small textures for tests. */
#ifndef TESTS_GEOMETRY_PICTURES_H
#define TESTS_GEOMETRY_PICTURES_H
#include <png.h>

#include "geometry/texture/texture.h"
#include "tests/geometry/mesh_checks.h"

/* `format` is one of libpng's PNG_FORMAT_ values. */
static inline const char *write_png(struct scratch *scratch, const char *name, uint32_t width,
                                    uint32_t height, uint32_t format, const void *pixels) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = format};
    const char *path = scratch_write(scratch, name, "");
    assert_true(png_image_write_to_file(&image, path, 0, pixels, 0, NULL));
    return path;
}

static inline struct texture *make_texture(struct scratch *scratch, uint32_t width, uint32_t height,
                                           uint32_t format, const void *pixels,
                                           struct texture_options options) {
    write_png(scratch, "made.png", width, height, format, pixels);
    size_t size = 0;
    const char *bytes = scratch_read(scratch, "made.png", &size);
    struct error err = {0};
    struct texture *texture = texture_decode((struct span){bytes, bytes + size}, "", options, &err);
    assert_non_null(texture);
    return texture;
}
#endif
