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

/* A mesh like the prototype `quad`, with a picture that is red where x < 0 and blue elsewhere.
 * `material` is the lines of its MTL file, up to the picture's name. Returns the mesh's name. */
static inline const char *write_halved_card(struct scratch *scratch, const char *material) {
    enum { WIDTH = 64 };
    uint8_t pixels[WIDTH][3] = {{0}};
    for (int x = 0; x < WIDTH; x++)
        pixels[x][x < WIDTH / 2 ? 0 : 2] = 255;
    write_png(scratch, "halves.png", WIDTH, 1, PNG_FORMAT_RGB, pixels);
    char library[256];
    assert_true(
        snprintf(library, sizeof library, "newmtl card\n%s -clamp on halves.png\n", material) > 0);
    scratch_write(scratch, "card.mtl", library);
    scratch_write(scratch, "card.obj",
                  "mtllib card.mtl\nusemtl card\n"
                  "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\n"
                  "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    return "card.obj";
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
