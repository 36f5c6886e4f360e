#include "render/app/files/image_file.h"

#include <png.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

/* One column: an orange pixel that is too bright for PNG, above a grey one. */
static void write_sample(const char *path, enum image_format format) {
    vec3 pixels[] = {vec3_make(2, 0.5f, 0), vec3_all(0.18f)};
    struct error err;
    assert_true(image_file_write(&(struct image){1, 2, .pixels = pixels}, path, format, &err));
}

static void png_holds_srgb_from_the_top_and_is_tagged(void **state) {
    write_sample(scratch_path(*state, "a.png"), IMAGE_FORMAT_PNG);
    size_t size = 0;
    const char *bytes = scratch_read(*state, "a.png", &size);
    assert_non_null(memmem(bytes, size, "sRGB", 4));

    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, bytes, size));
    assert_true(png.width == 1 && png.height == 2 && png.format == PNG_FORMAT_RGB);
    uint8_t levels[6], expected[] = {255, 188, 0, 118, 118, 118};
    assert_true(png_image_finish_read(&png, NULL, levels, 0, NULL));
    assert_memory_equal(levels, expected, sizeof expected);
    assert_string_equal(scratch_list(*state, "."), "a.png");
}

static void pfm_holds_radiance_from_the_bottom_and_reads_back(void **state) {
    static const char header[] = "PF\n1 2\n-1.0\n";
    static const float rows[] = {0.18f, 0.18f, 0.18f, 2, 0.5f, 0};
    const char *path = scratch_path(*state, "a.pfm");
    write_sample(path, IMAGE_FORMAT_PFM);
    size_t size = 0;
    const char *bytes = scratch_read(*state, "a.pfm", &size);
    assert_int_equal(size, strlen(header) + sizeof rows);
    assert_memory_equal(bytes, header, strlen(header));
    assert_memory_equal(bytes + strlen(header), rows, sizeof rows);

    struct error err;
    struct image *image = image_file_read(path, &err);
    assert_non_null(image);
    assert_true(image->width == 1 && image->height == 2);
    assert_true(vec3_equal(image->pixels[0], vec3_make(2, 0.5f, 0)));
    assert_true(vec3_equal(image->pixels[1], vec3_all(0.18f)));
    image_destroy(image);
}

static void big_endian_pfm_may_start_its_pixels_with_a_blank_byte(void **state) {
    static const char bytes[] = "PF 1\n1 1.0\n\x20\0\0\0\x3f\x80\0\0\xc0\0\0\0";
    struct error err;
    struct image *image =
        image_file_read(scratch_write_bytes(*state, "a.pfm", bytes, sizeof bytes - 1), &err);
    assert_non_null(image);
    assert_true(vec3_equal(image->pixels[0], vec3_make(0x1p-63f, 1, -2)));
    image_destroy(image);
}

static void bad_pfm_is_refused_with_its_cause(void **state) {
    static const char *const cases[][2] = {
        {"Pf\n1 1\n-1\nabcd", "not a colour PFM"},
        {"PF\n0 1\n-1\n", "width and height"},
        {"PF\n99999 1\n-1\n", "width and height"},
        {"PF\n1 1\nnan\nabcdabcdabcd", "scale"},
        {"PF\n16384 16384\n-1\nabcd", "the file has 4"},
        {"PF\n1 1\n-1\r\nabcdabcdabcd", "the file has 13"},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct error err;
        assert_null(image_file_read(scratch_write(*state, "a.pfm", cases[index][0]), &err));
        assert_int_equal(err.kind, ERROR_INPUT);
        assert_contains(err.cause, cases[index][1]);
    }
}

/* A PNG's last 12 bytes only mark its end, after every pixel and its checksum. */
static void file_cut_anywhere_is_refused(void **state) {
    for (enum image_format format = 0; format < IMAGE_FORMAT_COUNT; format++) {
        write_sample(scratch_path(*state, "whole"), format);
        size_t size = 0;
        const char *bytes = scratch_read(*state, "whole", &size);
        size -= image_format_holds_radiance(format) ? 0 : 12;
        for (size_t cut = 0; cut < size; cut++) {
            struct error err;
            assert_null(image_file_read(scratch_write_bytes(*state, "cut", bytes, cut), &err));
            assert_int_equal(err.kind, ERROR_INPUT);
        }
    }
}

static struct image *write_and_read(struct scratch *scratch, const struct image *image,
                                    enum image_format format) {
    struct error err;
    assert_true(image_file_write(image, scratch_path(scratch, "a"), format, &err));
    struct image *back = image_file_read(scratch_path(scratch, "a"), &err);
    assert_non_null(back);
    assert_true(back->width == image->width && back->height == image->height);
    return back;
}

static void radiance_formats_keep_every_bit(void **state) {
    vec3 pixels[40 * 3];
    for (size_t index = 0; index < ARRAY_COUNT(pixels); index++)
        pixels[index] = vec3_make((float)index / 7, 1e30f, -1e-30f);
    pixels[5] = vec3_make(NAN, INFINITY, -0.0f);
    for (enum image_format format = IMAGE_FORMAT_EXR; format <= IMAGE_FORMAT_PFM; format++) {
        struct image *back =
            write_and_read(*state, &(struct image){3, 40, .pixels = pixels}, format);
        assert_memory_equal(back->pixels, pixels, sizeof pixels);
        image_destroy(back);
    }
}

static void every_png_level_survives_writing_and_reading(void **state) {
    for (uint32_t side = 16; side <= 256; side *= 16) {
        struct error err;
        struct image *image = image_create(side, side, &err);
        assert_non_null(image);
        uint32_t last = side * side - 1;
        for (uint32_t level = 0; level <= last; level++)
            image->pixels[level] = vec3_make((float)srgb_to_linear((double)level / last), 0, 1);
        struct image *back =
            write_and_read(*state, image, side == 16 ? IMAGE_FORMAT_PNG : IMAGE_FORMAT_PNG16);
        assert_memory_equal(back->pixels, image->pixels, (last + 1) * sizeof(vec3));
        image_destroy(back);
        image_destroy(image);
    }
}

static void grey_palette_and_alpha_pngs_give_their_colours(void **state) {
    static const uint8_t palette[] = {0, 0, 0, 9, 188, 188, 188, 9};
    static const struct {
        uint32_t format;
        uint8_t pixel[4];
    } cases[] = {{PNG_FORMAT_GRAY, {188}},
                 {PNG_FORMAT_GA, {188, 9}},
                 {PNG_FORMAT_RGBA, {188, 188, 188, 9}},
                 {PNG_FORMAT_RGBA_COLORMAP, {1}}};
    const char *path = scratch_path(*state, "a.png");
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        png_image png = {.version = PNG_IMAGE_VERSION,
                         .width = 1,
                         .height = 1,
                         .format = cases[index].format,
                         .colormap_entries = 2};
        assert_true(png_image_write_to_file(&png, path, 0, cases[index].pixel, 0, palette));
        struct error err;
        struct image *image = image_file_read(path, &err);
        assert_non_null(image);
        assert_true(vec3_equal(image->pixels[0], vec3_all((float)srgb_to_linear(188 / 255.0))));
        image_destroy(image);
    }
}

static void oversized_png_and_exr_are_refused(void **state) {
    static vec3 pixels[IMAGE_SIDE_LIMIT + 1];
    const char *path = scratch_path(*state, "a");
    for (enum image_format format = IMAGE_FORMAT_PNG; format <= IMAGE_FORMAT_EXR; format++) {
        struct error err;
        assert_true(image_file_write(&(struct image){ARRAY_COUNT(pixels), 1, .pixels = pixels},
                                     path, format, &err));
        assert_null(image_file_read(path, &err));
        assert_contains(err.cause, "16385 by 1 pixels");
    }
}

static bool write_on_full_disk(const struct image *image, const char *path,
                               enum image_format format, struct error *err) {
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, before.rlim_max}), 0);
    bool written = image_file_write(image, path, format, err);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    return written;
}

/* The small picture fails when the file is closed, and the large one while it is written. */
static void full_disk_leaves_the_earlier_file_and_no_temporary(void **state) {
    const char *path = scratch_write(*state, "frame", "earlier");
    for (uint32_t side = 2; side <= 200; side *= 100) {
        struct error err;
        struct image *image = image_create(side, side, &err);
        assert_non_null(image);
        for (uint32_t index = 0; index < side * side; index++)
            image->pixels[index] = vec3_all((float)(index * index * 2654435761U >> 24) / 255);
        for (enum image_format format = 0; format < IMAGE_FORMAT_COUNT; format++) {
            assert_false(write_on_full_disk(image, path, format, &err));
            assert_int_equal(err.kind, ERROR_SYSTEM);
            assert_string_equal(err.file, path);
            assert_string_equal(err.cause, "cannot write: File too large");
            assert_string_equal(scratch_list(*state, "."), "frame");
            assert_string_equal(scratch_read(*state, "frame", NULL), "earlier");
        }
        image_destroy(image);
    }
}

static void files_follow_the_umask_and_links_stay_links(void **state) {
    const char *target = scratch_path(*state, "target"), *link = scratch_path(*state, "link");
    mode_t before = umask(027);
    write_sample(target, IMAGE_FORMAT_PNG);
    umask(before);
    struct stat status;
    assert_int_equal(stat(target, &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0640);

    assert_int_equal(symlink(target, link), 0);
    write_sample(link, IMAGE_FORMAT_PFM);
    assert_true(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    assert_memory_equal(scratch_read(*state, "target", NULL), "PF\n", 3);
}

static void sizes_outside_the_limits_are_refused(void **state) {
    (void)state;
    struct error err;
    assert_null(image_create(0, 1, &err));
    assert_null(image_create(1, IMAGE_SIDE_LIMIT + 1, &err));
    assert_int_equal(err.kind, ERROR_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(png_holds_srgb_from_the_top_and_is_tagged),
        SCRATCH_TEST(pfm_holds_radiance_from_the_bottom_and_reads_back),
        SCRATCH_TEST(big_endian_pfm_may_start_its_pixels_with_a_blank_byte),
        SCRATCH_TEST(bad_pfm_is_refused_with_its_cause),
        SCRATCH_TEST(file_cut_anywhere_is_refused),
        SCRATCH_TEST(radiance_formats_keep_every_bit),
        SCRATCH_TEST(every_png_level_survives_writing_and_reading),
        SCRATCH_TEST(grey_palette_and_alpha_pngs_give_their_colours),
        SCRATCH_TEST(oversized_png_and_exr_are_refused),

        SCRATCH_TEST(full_disk_leaves_the_earlier_file_and_no_temporary),
        SCRATCH_TEST(files_follow_the_umask_and_links_stay_links),
        cmocka_unit_test(sizes_outside_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
