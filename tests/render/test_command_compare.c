#include <jansson.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "render/app/compare/pairs.h"
#include "render/app/files/output_file.h"
#include "tests/support/check.h"
#include "tests/support/program.h"

/* Ten pixels of level 100, of which the first has its own. */
static void write_picture(struct scratch *scratch, const char *name, double first_level) {
    vec3 pixels[10];
    for (size_t index = 0; index < ARRAY_COUNT(pixels); index++)
        pixels[index] = vec3_all((float)srgb_to_linear((index ? 100 : first_level) / 255));
    const char *path = scratch_path(scratch, name);
    enum image_format format;
    struct error err;
    assert_true(pairs_format_of(name, &format) && output_file_prepare(path, &err));
    assert_true(image_file_write(&(struct image){5, 2, .pixels = pixels}, path, format, &err));
}

static void write_frames(struct scratch *scratch, const char *folder, const double *levels,
                         int count) {
    for (int index = 0; index < count; index++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s/f%d.png", folder, index + 8);
        write_picture(scratch, name, levels ? levels[index] : 100);
    }
}

static void assert_in_order(const char *text, const char *first, const char *second) {
    assert_contains(text, first);
    assert_contains(strstr(text, first), second);
}

static void each_limit_passes_and_fails(void **state) {
    static const struct {
        const char *passing, *failing, *cause;
    } cases[] = {{"--min-psnr=32.1", "--min-psnr=32.2", "PSNR 32.11 dB is under 32.2"},
                 {"--max-rmse=6.4", "--max-rmse=6.3", "RMSE 6.325 is beyond 6.3"},
                 {"--min-ssim=0.5", "--min-ssim=0.99", "is under 0.99"},
                 {"--max-error=20", "--max-error=19.9", "largest error 20.0 is beyond"},
                 {"--max-over=10", "--max-over=9", "over threshold 10.000% is beyond 9"},
                 {"--max-bias=2", "--max-bias=1.9", "bias -2.00% is beyond 1.9"},
                 {"--max-block-error=0.01", "--max-flicker=9", "no three evenly numbered frames"}};
    write_picture(*state, "a.pfm", 80);
    write_picture(*state, "b.png", 100);
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct program_result result =
            PROGRAM_RUN(*state, "compare", "a.pfm", "b.png", cases[index].passing);
        assert_ends(result, 0, "");
        assert_contains(result.output, "PSNR 32.11 dB, RMSE 6.325, SSIM ");
        assert_ends(PROGRAM_RUN(*state, "compare", "a.pfm", "b.png", cases[index].failing), 1,
                    cases[index].cause);
    }
    assert_ends(PROGRAM_RUN(*state, "compare", "a.pfm", "b.png", "--max-over=0", "--threshold=20"),
                0, "");
    assert_ends(PROGRAM_RUN(*state, "compare", "b.png", "b.png", "--min-psnr=999", "--min-ssim=1",
                            "--max-error=0"),
                0, "");
}

static void the_heat_map_is_black_where_the_pictures_agree(void **state) {
    write_picture(*state, "a.exr", 255);
    write_picture(*state, "b.pfm", 100);
    assert_ends(PROGRAM_RUN(*state, "compare", "a.exr", "b.pfm", "--diff", "new/heat.png"), 1,
                "over threshold");
    struct error err;
    struct image *map = image_file_read(scratch_path(*state, "new/heat.png"), &err);
    assert_non_null(map);
    assert_near(map->pixels[0].x, 1, 1e-6);
    assert_near(vec3_largest(map->pixels[9]), 0, 0);
    image_destroy(map);
}

static void missing_cut_odd_sized_and_nan_frames_fail_without_a_limit(void **state) {
    static const char one_pixel[] = "PF\n1 1\n-1\n\0\0\0\0\0\0\0\0\0\0\0\0";
    write_frames(*state, "old", NULL, 6);
    write_picture(*state, "new/f8.pfm", NAN);
    write_picture(*state, "new/f9.exr", INFINITY);
    scratch_write_bytes(*state, "new/f10.pfm", one_pixel, sizeof one_pixel - 1);
    scratch_write(*state, "new/f11.png", "");
    write_picture(*state, "new/f13.PNG", 100);
    write_picture(*state, "new/f13.png", 100);
    scratch_write(*state, "new/._f13.png", "hidden");
    scratch_write(*state, "new/notes.txt", "no picture");
    struct program_result result = PROGRAM_RUN(*state, "compare", "new/", "old", "--diff", "heat");
    assert_ends(result, 1, "6 of 7 frames failed");
    assert_contains(result.errors,
                    "new/f8.pfm: error: image: a NaN or an infinity, first in column 0");
    assert_in_order(result.errors, "f9.exr: error: image: a NaN",
                    "f10.pfm: error: its size is 1x1");
    assert_contains(result.errors, "f11.png: error: image: the file is empty");
    assert_contains(result.errors, "f12.png: error: image: the file is missing");
    assert_contains(result.errors, "f13.PNG: error: reference: the file is missing");
    assert_string_equal(scratch_list(*state, "heat"), "f13.png");
    assert_ends(PROGRAM_RUN(*state, "compare", "new/f8.pfm", "new/f8.pfm"), 1, "a NaN");
    assert_ends(PROGRAM_RUN(*state, "compare", "new/f10.pfm", "old/f8.png"), 1, "its size");
}

static void a_sequence_has_flicker_and_a_worst_frame(void **state) {
    write_frames(*state, "new", (const double[]){100, 100, 110, 100, 100}, 5);
    write_frames(*state, "old", NULL, 5);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--max-flicker=4.5", "--threads=1",
                            "--json=one.json"),
                0, "");
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--max-flicker=4.5", "--threads=3",
                            "--json=three.json"),
                0, "");
    assert_string_equal(scratch_read(*state, "one.json", NULL),
                        scratch_read(*state, "three.json", NULL));
    json_t *result = json_loads(scratch_read(*state, "one.json", NULL), 0, NULL), *frames = NULL;
    double flicker = 0, rmse = 0;
    const char *worst = NULL;
    assert_int_equal(json_unpack(result, "{s:F, s:F, s:s, s:o}", "flicker", &flicker, "rmse", &rmse,
                                 "worst_frame", &worst, "frames", &frames),
                     0);
    /* One pixel in ten has the second differences 10, -20 and 10. */
    assert_near(flicker, sqrt(600 / 30.0), 1e-3);
    assert_near(rmse, sqrt(100 / 50.0), 1e-3);
    assert_string_equal(worst, "f10.png");
    assert_int_equal(json_array_size(frames), 5);
    json_decref(result);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--max-flicker=4.4", "--junit=j.xml"),
                1, "flicker 4.472 is beyond 4.4");
    assert_contains(scratch_read(*state, "j.xml", NULL), "tests=\"6\" failures=\"1\"");

    write_picture(*state, "new/f14.png", 0); /* after a gap */
    write_picture(*state, "old/f14.png", 100);
    write_picture(*state, "new/g15.png", 200); /* of another sequence */
    write_picture(*state, "old/g15.png", 100);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--max-flicker=4.5"), 0, "");
}

static void reports_put_failures_first_and_keep_names_as_text(void **state) {
    write_frames(*state, "new", (const double[]){100, 100, 100}, 3);
    write_frames(*state, "<i>old", NULL, 3);
    write_picture(*state, "new/z<script>\"'&{}%s\xff\n.png", 0);
    write_picture(*state, "<i>old/z<script>\"'&{}%s\xff\n.png", 100);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "<i>old", "--min-psnr=40", "--report=r"), 1,
                "1 of 4 frames failed");
    assert_string_equal(scratch_list(*state, "r"), "compare.json index.html junit.xml pictures");
    assert_contains(scratch_list(*state, "r/pictures"),
                    "0004-heat.png 0004-image.png 0004-reference.png");
    const char *page = scratch_read(*state, "r/index.html", NULL),
               *junit = scratch_read(*state, "r/junit.xml", NULL);
    const char *escaped = "z&lt;script&gt;&#34;&#39;&amp;{}%s??.png";
    assert_in_order(strstr(page, "<tbody>"), escaped, "<td>f8.png");
    assert_in_order(junit, escaped, "<failure message=\"PSNR 18.13 dB is under 40\"/>");
    assert_true(!strstr(page, "z<script>") && !strstr(page, "<i>") && !strstr(junit, "<i>") &&
                !strstr(page, "http"));
}

static void references_change_only_when_asked(void **state) {
    write_frames(*state, "new", (const double[]){101, 140, 100}, 3);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old"), 2, "old: error: cannot read");
    write_picture(*state, "old/f8.png", 100);
    write_picture(*state, "old/f9.exr", 100);
    write_picture(*state, "new/f9.pfm", 140);
    assert_int_equal(remove(scratch_path(*state, "new/f9.png")), 0);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--min-psnr=40"), 1, "2 of 3");
    assert_string_equal(scratch_list(*state, "old"), "f8.png f9.exr");
    struct program_result result =
        PROGRAM_RUN(*state, "compare", "new", "old", "--min-psnr=40", "--update");
    assert_ends(result, 0, "");
    assert_contains(result.output, "2 of 3 references updated");
    assert_memory_equal(scratch_read(*state, "old/f9.exr", NULL), "v/", 2);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--max-error=0.5"), 1, "1 of 3");
    assert_contains(PROGRAM_RUN(*state, "compare", "new", "old", "--update").output, "1 of 3 ref");
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--max-error=0"), 0, "");

    write_picture(*state, "new/nan.pfm", NAN);
    write_picture(*state, "old/gone.png", 100);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--update"), 1, "2 of 5");
    assert_string_equal(scratch_list(*state, "old"), "f10.png f8.png f9.exr gone.png");
    assert_ends(PROGRAM_RUN(*state, "compare", "new/f8.png", "first/a.png", "--update"), 0, "");
    assert_string_equal(scratch_list(*state, "first"), "a.png");
}

enum { SIDE = 40, OPAQUE = -1 };

/* Even light and alpha; OPAQUE leaves the channel out. A name with 16 in it has as many bits. */
static void write_even(struct scratch *scratch, const char *name, float light, float alpha) {
    vec3 pixels[6];
    float alphas[6];
    for (size_t index = 0; index < ARRAY_COUNT(pixels); index++) {
        pixels[index] = vec3_all(light);
        alphas[index] = alpha;
    }
    enum image_format format;
    struct error err;
    assert_true(pairs_format_of(name, &format));
    assert_true(image_file_write(&(struct image){3, 2, pixels, .alpha = alpha < 0 ? NULL : alphas},
                                 scratch_path(scratch, name),
                                 strstr(name, "16") ? IMAGE_FORMAT_PNG16 : format, &err));
}

static void with_no_limit_stray_pixels_pass_and_a_small_object_fails(void **state) {
    static const struct {
        int count, places[4], status;
    } cases[] = {{0, {0}, 0}, {4, {0, 41, 42, 900}, 0}, {4, {1558, 1559, 1598, 1599}, 1}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        vec3 pixels[SIDE * SIDE];
        for (size_t pixel = 0; pixel < ARRAY_COUNT(pixels); pixel++)
            pixels[pixel] = vec3_all(0.5f);
        for (int place = 0; place < cases[index].count; place++)
            pixels[cases[index].places[place]] = vec3_all(0.1f);
        struct error err;
        assert_true(image_file_write(&(struct image){SIDE, SIDE, .pixels = pixels},
                                     scratch_path(*state, index ? "a.pfm" : "b.pfm"),
                                     IMAGE_FORMAT_PFM, &err));
        assert_ends(PROGRAM_RUN(*state, "compare", index ? "a.pfm" : "b.pfm", "b.pfm", "--json=j"),
                    cases[index].status, cases[index].status ? "block error" : "");
    }
    assert_contains(scratch_read(*state, "j", NULL), "\"default_limits\": true");
}

static void the_default_limits_miss_no_small_ball_in_a_render(void **state) {
#define STAGE                                                                                      \
    "A\n1\nimage 96 64\nsky 0.5 0.5 0.5\nobject floor quad\nsize 9\nobject view camera\nat 0 -4 "  \
    "3\nlookat 0 0 0\n"
    scratch_write(*state, "a.movie", STAGE);
    scratch_write(*state, "b.movie",
                  STAGE "object ball sphere\nsize 0.2\nat 0 0 0.1\ncolor 0.3 0.3 0.3\n");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--quality=draft", "-o", "a.exr"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "render", "b.movie", "--quality=draft", "-o", "b.exr"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "render", "b.movie", "--quality=draft", "-o", "b.png"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "compare", "b.exr", "b.png"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "compare", "a.exr", "b.png"), 1, "block error");
}

struct even_pair {
    const char *image;
    float light, alpha;
    const char *reference;
    float reference_light, reference_alpha;
    const char *cause; /* NULL if it passes */
};

static void write_pair(struct scratch *scratch, const struct even_pair *pair) {
    write_even(scratch, pair->image, pair->light, pair->alpha);
    write_even(scratch, pair->reference, pair->reference_light, pair->reference_alpha);
}

static void all_that_both_files_can_hold_counts(void **state) {
    static const struct even_pair cases[] = {
        {"a.png", 0, OPAQUE, "b.png", 1, OPAQUE, "block error 255.0"},
        {"a.pfm", 2, OPAQUE, "b.exr", 200, OPAQUE, "block error 516.2"}, /* 112.09 ln 100 */
        {"a.pfm", -1, OPAQUE, "b.pfm", 0, OPAQUE, "block error 255.0"},
        {"a.pfm", 200.001f, OPAQUE, "b.pfm", 200, OPAQUE, NULL},
        {"a.pfm", 200, OPAQUE, "b.png", 200, OPAQUE, NULL},
        {"a16.png", 200, OPAQUE, "b.exr", 200, OPAQUE, NULL},
        {"a.pfm", 0.001f, OPAQUE, "b.png", 0.001f, OPAQUE, NULL}, /* level 3.3 against 3 */
        {"a.png", 1, 0.2f, "b16.png", 1, 0.8f, "block error 153.0"},
        {"a.png", 1, OPAQUE, "b.exr", 1, 0.2f, "block error 204.0"},
        {"a.exr", 1, NAN, "b.exr", 1, 1, "a NaN"},
        {"a.png", 1, OPAQUE, "b.exr", 1, 1, NULL}};
    for (const struct even_pair *pair = cases; pair < cases + ARRAY_COUNT(cases); pair++) {
        write_pair(*state, pair);
        assert_ends(PROGRAM_RUN(*state, "compare", pair->image, pair->reference),
                    pair->cause != NULL, pair->cause ? pair->cause : "");
    }
    write_pair(*state, &cases[4]);
    assert_contains(PROGRAM_RUN(*state, "compare", "a.pfm", "b.png").output, "clipped");
}

static void the_heat_map_shows_alpha_and_highlights(void **state) {
    static const struct even_pair cases[] = {{"a.exr", 2, 1, "b.exr", 200, 1, "block"},
                                             {"a.exr", 1, 0, "b.exr", 1, 1, "block"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        write_pair(*state, &cases[index]);
        assert_ends(PROGRAM_RUN(*state, "compare", "a.exr", "b.exr", "--diff=h.png"), 1,
                    cases[index].cause);
        struct error err;
        struct image *map = image_file_read(scratch_path(*state, "h.png"), &err);
        assert_non_null(map);
        assert_near(map->pixels[0].x, 1, 1e-6);
        image_destroy(map);
    }
}

static void an_update_loses_no_depth_and_no_alpha(void **state) {
    static const struct even_pair cases[] = {
        {"a.png", 0.5f, OPAQUE, "b.exr", 9, OPAQUE, "lose depth"},
        {"a16.png", 0.5f, OPAQUE, "b.pfm", 9, OPAQUE, "lose depth"},
        {"a.png", 0.5f, OPAQUE, "b16.png", 1, OPAQUE, "lose depth"},
        {"a.exr", 1, OPAQUE, "b.exr", 1, 0.5f, "lose its alpha"},
        {"a.exr", 1, 0.5f, "b.pfm", 1, OPAQUE, "cannot hold"},
        {"a.pfm", 2, OPAQUE, "b.exr", 200, OPAQUE, NULL},
        {"a.exr", 0.3f, 0.7f, "b16.png", 1, 0.5f, NULL},
        {"a.exr", 1, 0.2f, "b.png", 1, OPAQUE, NULL},
        {"a.png", 1, 1, "b.png", 1, 0.5f, NULL}};
    for (const struct even_pair *pair = cases; pair < cases + ARRAY_COUNT(cases); pair++) {
        write_pair(*state, pair);
        size_t size = 0;
        const char *before = scratch_read(*state, pair->reference, &size);
        assert_ends(PROGRAM_RUN(*state, "compare", pair->image, pair->reference, "--update"),
                    pair->cause != NULL, pair->cause ? pair->cause : "");
        if (pair->cause)
            assert_memory_equal(scratch_read(*state, pair->reference, NULL), before, size);
        else /* 16 bits round to 0.002 of a level, and 8 bits would to 0.5 */
            assert_ends(
                PROGRAM_RUN(*state, "compare", pair->image, pair->reference, "--max-error=0.01"), 0,
                "");
    }
}

static void bad_usage_is_no_failed_comparison(void **state) {
    static const struct {
        const char *cause, *arguments[6];
    } cases[] = {{"name two images", {"compare", "a.png"}},
                 {"is a third", {"compare", "a.png", "a.png", "a.png"}},
                 {"none.png: error: cannot read", {"compare", "none.png", "a.png"}},
                 {"not a PNG, EXR or PFM", {"compare", "a.png", "empty/a.txt"}},
                 {"only one of", {"compare", "a.png", "empty"}},
                 {"neither this folder", {"compare", "empty", "empty"}},
                 {"would write over", {"compare", "a.png", "a.png", "--diff=./a.png"}},
                 {"must end in .png", {"compare", "a.png", "a.png", "--diff=a.jpg"}},
                 {"from 0 to 1, not '98'", {"compare", "a.png", "a.png", "--min-ssim=98"}}};
    write_picture(*state, "a.png", 100);
    scratch_write(*state, "empty/a.txt", "text");
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        assert_ends(program_run_list(*state, (struct program_setting){0}, cases[index].arguments),
                    2, cases[index].cause);
    struct program_setting full = {.file_size_limit = 3000};
    assert_ends(PROGRAM_RUN_WITH(*state, full, "compare", "a.png", "a.png", "--report=r"), 3,
                "index.html: error: cannot write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_limit_passes_and_fails),
        SCRATCH_TEST(the_heat_map_is_black_where_the_pictures_agree),
        SCRATCH_TEST(missing_cut_odd_sized_and_nan_frames_fail_without_a_limit),
        SCRATCH_TEST(a_sequence_has_flicker_and_a_worst_frame),
        SCRATCH_TEST(reports_put_failures_first_and_keep_names_as_text),
        SCRATCH_TEST(references_change_only_when_asked),
        SCRATCH_TEST(with_no_limit_stray_pixels_pass_and_a_small_object_fails),
        SCRATCH_TEST(the_default_limits_miss_no_small_ball_in_a_render),
        SCRATCH_TEST(all_that_both_files_can_hold_counts),
        SCRATCH_TEST(the_heat_map_shows_alpha_and_highlights),
        SCRATCH_TEST(an_update_loses_no_depth_and_no_alpha),
        SCRATCH_TEST(bad_usage_is_no_failed_comparison),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
