#include <stb/stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/srgb.h"
#include "geometry/texture/checker.h"
#include "geometry/texture/openexr.h"
#include "geometry/texture/picture.h"
#include "tests/geometry/pictures.h"

enum { SIDE = 16 };

static const struct texture_options as_color = {.meaning = TEXTURE_COLOR},
                                    as_data = {.meaning = TEXTURE_DATA};

static struct texel filter(const struct texture *texture, enum texture_wrap wrap, float right,
                           float up, float width, float height) {
    struct footprint footprint = {{right, up}, {{width, 0}, {0, height}}};
    return texture_filter(texture, (const enum texture_wrap[2]){wrap, wrap}, &footprint);
}

static void assert_first_texel(const char *path, enum texture_meaning meaning, vec3 color,
                               double tolerance) {
    struct error err = {0};
    struct texture *texture = texture_read(path, meaning, NULL, &err);
    assert_string_equal(err.cause, "");
    assert_near(vec3_distance(texture_texel(texture, 0, 0).color, color), 0, tolerance);
    assert_false(texture_has_alpha(texture));
    texture_destroy(texture);
}

static void every_kind_of_png_is_read(void **state) {
    float grey = (float)srgb_to_linear(128 / 255.0);
    const char *path = write_png(*state, "a.png", 1, 1, PNG_FORMAT_GRAY, "\x80");
    assert_first_texel(path, TEXTURE_COLOR, vec3_all(grey), 1e-6);
    assert_first_texel(path, TEXTURE_DATA, vec3_all(128 / 255.0f), 1e-6);
    path = write_png(*state, "a.png", 1, 1, PNG_FORMAT_RGBA, "\xff\x80\x00\x00");
    assert_first_texel(path, TEXTURE_OPAQUE_COLOR, vec3_make(1, grey, 0), 1e-6);
    path = write_png(*state, "a.png", 1, 1, PNG_FORMAT_LINEAR_RGB, (uint16_t[]){258, 32896, 0});
    assert_first_texel(path, TEXTURE_DATA, vec3_make(258 / 65535.0f, 128 / 255.0f, 0), 1e-6);
    assert_first_texel(path, TEXTURE_COLOR, vec3_make(258 / 65535.0f / 12.92f, grey, 0), 2e-5);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = 1,
                       .height = 1,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = 2};
    assert_true(png_image_write_to_file(&image, path, 0, "\1", 0, "\0\0\0\0\xff\x80"));
    assert_first_texel(path, TEXTURE_COLOR, vec3_make(0, 1, grey), 1e-6);
}

static const char *write_exr(struct scratch *scratch, uint32_t side,
                             const struct exr_channel *channels, size_t count) {
    const struct exr_attribute owner = {"owner", "a test"};
    struct exr_output output = {side, side, channels, &owner, count, 1, .camera = NULL};
    size_t size = 0;
    char *bytes = exr_encode(&output, &size, (struct place){0}, &(struct error){0});
    assert_non_null(bytes);
    assert_non_null(memmem(bytes, size, owner.text, strlen(owner.text)));
    const char *path = scratch_write_bytes(scratch, "a.exr", bytes, size);
    free(bytes);
    return path;
}

static const char *const other_names[] = {"a.jpg", "a.hdr", "a.exr", "a.tga", "a.bmp", "a.png"};

/* Each is red in its top half. */
static void write_other_formats(struct scratch *scratch) {
    uint8_t bytes[SIDE * SIDE * 3] = {0};
    float floats[SIDE * SIDE * 3] = {0};
    for (size_t index = 0; index < ARRAY_COUNT(bytes) / 2; index += 3) {
        bytes[index] = 255;
        floats[index] = 64;
    }
    assert_true(stbi_write_jpg(scratch_path(scratch, "a.jpg"), SIDE, SIDE, 3, bytes, 100));
    assert_true(stbi_write_tga(scratch_path(scratch, "a.tga"), SIDE, SIDE, 3, bytes));
    assert_true(stbi_write_bmp(scratch_path(scratch, "a.bmp"), SIDE, SIDE, 3, bytes));
    assert_true(stbi_write_hdr(scratch_path(scratch, "a.hdr"), SIDE, SIDE, 3, floats));
    floats[1] = NAN;
    floats[2] = -1;
    const struct exr_channel channels[] = {
        {"R", floats, 3, false}, {"G", floats + 1, 3, false}, {"B", floats + 2, 3, true}};
    write_exr(scratch, SIDE, channels, ARRAY_COUNT(channels));
    write_png(scratch, "a.png", SIDE, SIDE, PNG_FORMAT_RGB, bytes);
}

static void other_formats_are_read(void **state) {
    write_other_formats(*state);
    for (size_t index = 0; index < ARRAY_COUNT(other_names); index++)
        assert_first_texel(scratch_path(*state, other_names[index]), TEXTURE_COLOR,
                           vec3_make(index == 1 || index == 2 ? 64 : 1, 0, 0),
                           index == 0 ? 0.02 : 1e-6); /* JPEG is off by a level or two */
}

static void a_file_cut_short_is_refused(void **state) {
    enum { PNG_TAIL = 24 }; /* checksums and the end mark */
    write_other_formats(*state);
    for (size_t index = 0; index < ARRAY_COUNT(other_names); index++) {
        size_t size = 0;
        const char *bytes = scratch_read(*state, other_names[index], &size);
        for (size_t kept = 0; kept + PNG_TAIL < size; kept += 3) {
            struct error err = {0};
            assert_null(texture_decode((struct span){bytes, bytes + kept}, "cut", as_color, &err));
            assert_int_equal(err.kind, ERROR_INPUT);
            assert_string_equal(err.file, "cut");
        }
    }
}

static void an_oversized_image_is_refused(void **state) {
    (void)state;
    struct error err = {0};
    struct span header = span_of("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\nabcd");
    assert_null(texture_decode(header, "", as_color, &err));
    assert_contains(err.cause, "30000 by 30000 is over the limit");
}

static void assert_texel(const struct texture *texture, uint32_t column, uint32_t row,
                         const float rgba[4], double tolerance) {
    struct texel texel = texture_texel(texture, column, row);
    assert_near(vec3_distance(texel.color, vec3_make(rgba[0], rgba[1], rgba[2])), 0, tolerance);
    assert_near(texel.alpha, rgba[3], tolerance);
}

/* The channels hold 1/8, 2/8 and so on, in the order that they are named. */
static void the_picture_is_found_among_exr_channels(void **state) {
    static const float values[] = {0.125f, 0.25f, 0.375f, 0.5f, 0.625f, 0.75f};
    static const struct {
        const char *names[ARRAY_COUNT(values) + 1];
        float eighths[4];
        const char *error;
    } cases[] = {{{"Y"}, {1, 1, 1, 8}, NULL},
                 {{"A"}, {1, 1, 1, 8}, NULL},
                 {{"height.V"}, {1, 1, 1, 8}, NULL},
                 {{"Y", "A"}, {4, 4, 4, 2}, NULL},
                 {{"R", "G"}, {1, 2, 0, 8}, NULL},
                 {{"R", "G", "B", "A"}, {2, 4, 6, 4}, NULL},
                 {{"a.R", "a.G", "a.B", "R", "G", "B"}, {4, 5, 6, 8}, NULL},
                 {{"a.red", "a.green", "a.blue", "a.alpha", "b.Z"}, {2, 4, 6, 4}, NULL},
                 {{"a.AO.R", "a.AO.G", "a.AO.B", "a.Combined.R", "a.Combined.G", "a.Combined.B"},
                  {4, 5, 6, 8},
                  NULL},
                 {{"a.R", "a.G", "a.B", "b.R", "b.G", "b.B"}, {0}, "that of a.R or of b.R"},
                 {{"U", "V"}, {0}, "none for colour"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct exr_channel channels[ARRAY_COUNT(values)];
        size_t count = 0;
        for (; cases[index].names[count]; count++)
            channels[count] =
                (struct exr_channel){cases[index].names[count], values + count, 1, count % 2};
        struct error err = {0};
        struct texture *texture =
            texture_read(write_exr(*state, 1, channels, count), TEXTURE_COLOR, NULL, &err);
        const float *eighths = cases[index].eighths;
        if (cases[index].error)
            assert_contains(err.cause, cases[index].error);
        else
            assert_texel(texture, 0, 0,
                         (float[]){eighths[0] / 8, eighths[1] / 8, eighths[2] / 8, eighths[3] / 8},
                         0);
        texture_destroy(texture);
    }
}

static void a_sky_keeps_exr_colour_as_stored(void **state) {
    const struct exr_channel channels[] = {{"Y", &(float){3}, 1, true},
                                           {"A", &(float){0.5f}, 1, true}};
    assert_first_texel(write_exr(*state, 1, channels, 2), TEXTURE_OPAQUE_COLOR, vec3_all(3), 0);
}

/* The lossy compressions, and chroma at half size, are off by a hundredth or two. */
static void every_layout_of_exr_is_read(void **state) {
    (void)state;
    static const float orange[] = {0.8f, 0.4f, 0.1f, 1}, blue[] = {0.1f, 0.2f, 0.6f, 1},
                       black[] = {0, 0, 0, 1}, whole[] = {3, 2, 1, 1};
    static const struct {
        const char *name;
        const float *top_right, *bottom_left;
    } cases[] = {
        {"decreasing_y", orange, blue}, {"data_window", orange, black}, {"uint", whole, whole},
        {"dwaa", blue, orange},         {"dwab", blue, orange},         {"pxr24", blue, orange},
        {"b44", blue, orange},          {"overscan", orange, blue},     {"tiled", orange, blue},
        {"second_part", orange, blue},  {"chroma", orange, orange}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        char path[64];
        (void)snprintf(path, sizeof path, "tests/geometry/cases/exr/%s.exr", cases[index].name);
        struct error err = {0};
        struct texture *texture = texture_read(path, TEXTURE_COLOR, NULL, &err);
        assert_string_equal(err.cause, "");
        assert_texel(texture, texture_width(texture) - 1, 0, cases[index].top_right, 0.02);
        assert_texel(texture, 0, texture_height(texture) - 1, cases[index].bottom_left, 0.02);
        texture_destroy(texture);
    }
}

static void a_tga_file_says_what_its_fourth_byte_is(void **state) {
    (void)state;
    enum { EXTENSION = 26, ALPHA_TYPE = EXTENSION + 494, FOOTER = ALPHA_TYPE + 1 };
    static const struct {
        char descriptor, alpha_type;
        uint8_t first_pixel[4];
    } cases[] = {{0, 0, {30, 20, 10, 255}}, {8, 0, {30, 20, 10, 51}},   {8, 1, {30, 20, 10, 255}},
                 {0, 3, {30, 20, 10, 51}},  {8, 4, {150, 100, 50, 51}}, {0x18, 0, {3, 2, 1, 4}}};
    char file[FOOTER + 26] = {
        [2] = 2, [12] = 2, [14] = 1, [16] = 32, [18] = 10,           20, 30, 51,
        1,       2,        3,        4,         [FOOTER] = EXTENSION};
    memcpy(file + FOOTER + 8, "TRUEVISION-XFILE.", sizeof "TRUEVISION-XFILE.");
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        file[17] = cases[index].descriptor;
        file[ALPHA_TYPE] = cases[index].alpha_type;
        struct picture picture;
        assert_true(picture_decode((struct span){file, file + sizeof file}, "", &picture,
                                   &(struct error){0}));
        assert_memory_equal(picture.channels, cases[index].first_pixel, 4);
        free(picture.channels);
    }
}

static void wrapping_and_orientation(void **state) {
    struct texture *texture =
        make_texture(*state, 2, 2, PNG_FORMAT_GRAY, "\0\xff\x33\x66", as_data);
    assert_near(filter(texture, WRAP_REPEAT, 0.75f, 0.75f, 0, 0).color.x, 1, 1e-6);
    assert_near(filter(texture, WRAP_REPEAT, -0.75f, 3.25f, 0, 0).color.x, 0.2, 1e-6);
    assert_near(filter(texture, WRAP_REPEAT, 1, 0.75f, 0, 0).color.x, 0.5, 1e-6);
    assert_near(filter(texture, WRAP_CLAMP, 1.25f, -7, 0, 0).color.x, 0.4, 1e-6);
    assert_near(filter(texture, WRAP_MIRROR, 1.75f, -0.25f, 0, 0).color.x, 0.2, 1e-6);
    assert_true(isfinite(filter(texture, WRAP_REPEAT, NAN, INFINITY, NAN, 1e30f).color.x));
    texture_destroy(texture);
}

/* The tolerance is a byte's rounding at each of five levels. */
static void every_size_keeps_its_mean(void **state) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 20; trial++) {
        uint32_t width = 1 + random_below(&seed, 40), height = 1 + random_below(&seed, 40);
        uint8_t pixels[40 * 40] = {0};
        double mean = 0;
        for (uint32_t index = 0; index < width * height; index++) {
            pixels[index] = (uint8_t)random_below(&seed, 256);
            mean += srgb_to_linear(pixels[index] / 255.0) / (width * height);
        }
        struct texture *texture =
            make_texture(*state, width, height, PNG_FORMAT_GRAY, pixels, as_color);
        assert_near(filter(texture, WRAP_REPEAT, 0.3f, 0.9f, 4, 4).color.y, mean, 0.006);
        texture_destroy(texture);
    }
}

static void a_long_footprint_blurs_only_along_itself(void **state) {
    uint8_t stripes[SIDE * SIDE];
    for (size_t index = 0; index < sizeof stripes; index++)
        stripes[index] = index % 2 ? 255 : 0;
    struct texture *texture = make_texture(*state, SIDE, SIDE, PNG_FORMAT_GRAY, stripes, as_data);
    assert_near(filter(texture, WRAP_REPEAT, 1.5f / SIDE, 0, 0.01f, 0.5f).color.x, 1, 1e-6);
    texture_destroy(texture);
}

/* A true box over n stripes is off the mean by up to 0.5 / n, from the odd one at its end. The
 * row of taps is a little shorter than the box, and is allowed a fifth more. */
static void stripes_beat_about_as_little_as_under_a_box(void **state) {
    uint8_t stripes[SIDE * SIDE];
    for (size_t index = 0; index < sizeof stripes; index++)
        stripes[index] = index % 2 ? 255 : 0;
    struct texture *texture = make_texture(*state, SIDE, SIDE, PNG_FORMAT_GRAY, stripes, as_data);
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        float count = 2 + (float)random_below(&seed, 3000) / 100;
        float breadth = count * (float)random_below(&seed, 100) / 100;
        float place = (float)random_below(&seed, 1000) / 1000;
        assert_near(filter(texture, WRAP_REPEAT, place, 0, count / SIDE, breadth / SIDE).color.x,
                    0.5, 0.6 / count);
    }
    texture_destroy(texture);
}

static void clear_texels_lend_no_colour(void **state) {
    struct texture *texture =
        make_texture(*state, 2, 1, PNG_FORMAT_RGBA, "\xff\0\0\xff\0\xff\0\0", as_color);
    for (int width = 0; width < 4; width++) {
        struct texel texel = filter(texture, WRAP_REPEAT, 0.5f, 0, (float)width, (float)width);
        assert_vec3(texel.color, 1, 0, 0);
        assert_near(texel.alpha, 0.5, 0.002);
    }
    texture_destroy(texture);
}

static void a_cut_out_is_sharp_near_and_keeps_its_coverage_far(void **state) {
    struct texture_options options = {.meaning = TEXTURE_OPACITY, .cutoff = 0.5f};
    struct texture *texture = make_texture(*state, 4, 1, PNG_FORMAT_GRAY, "\x99\x66\0\0", options);
    assert_near(filter(texture, WRAP_CLAMP, 0.24f, 0, 0, 0).alpha, 1, 0);
    assert_near(filter(texture, WRAP_CLAMP, 0.26f, 0, 0, 0).alpha, 0, 0);
    assert_near(filter(texture, WRAP_CLAMP, 0.5f, 0, 9, 9).alpha, 0.25, 0.002);
    texture_destroy(texture);
}

static void the_checker_is_its_own_mean(void **state) {
    (void)state;
    enum { STEPS = 200 };
    uint64_t seed = 2;
    assert_near(checker_filter(&(struct footprint){.center = {0.25f, 0.25f}}), 0, 0);
    assert_near(checker_filter(&(struct footprint){.center = {-0.25f, 7.25f}}), 1, 0);
    for (int trial = 0; trial < 20; trial++) {
        float right = (float)random_below(&seed, 400) / 99, width = 0.11f * (float)trial;
        double mean = 0;
        for (int step = 0; step < STEPS; step++) {
            float place = right + width * (((float)step + 0.5f) / STEPS - 0.5f);
            mean += checker_filter(&(struct footprint){.center = {place, 0.1f}}) / STEPS;
        }
        struct footprint footprint = {{right, 0.1f}, {{0, 0.1f}, {width, 0}}};
        assert_near(checker_filter(&footprint), mean, 2.5 / STEPS); /* half a step at each edge */
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_kind_of_png_is_read),
        SCRATCH_TEST(other_formats_are_read),
        SCRATCH_TEST(a_file_cut_short_is_refused),
        cmocka_unit_test(an_oversized_image_is_refused),
        SCRATCH_TEST(the_picture_is_found_among_exr_channels),
        SCRATCH_TEST(a_sky_keeps_exr_colour_as_stored),
        cmocka_unit_test(every_layout_of_exr_is_read),
        cmocka_unit_test(a_tga_file_says_what_its_fourth_byte_is),
        SCRATCH_TEST(wrapping_and_orientation),
        SCRATCH_TEST(every_size_keeps_its_mean),
        SCRATCH_TEST(a_long_footprint_blurs_only_along_itself),
        SCRATCH_TEST(stripes_beat_about_as_little_as_under_a_box),
        SCRATCH_TEST(clear_texels_lend_no_colour),
        SCRATCH_TEST(a_cut_out_is_sharp_near_and_keeps_its_coverage_far),
        cmocka_unit_test(the_checker_is_its_own_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
