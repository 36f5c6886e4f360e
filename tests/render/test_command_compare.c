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
    assert_true(image_file_write(&(struct image){5, 2, pixels}, path, format, &err));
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
                 {"--threshold=0", "--max-flicker=9", "no three evenly numbered frames"}};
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
    assert_ends(PROGRAM_RUN(*state, "compare", "a.exr", "b.pfm", "--diff", "new/heat.png"), 0, "");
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
    write_picture(*state, "old/f9.pfm", 100);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--min-psnr=40"), 1, "2 of 3");
    assert_string_equal(scratch_list(*state, "old"), "f8.png f9.pfm");
    struct program_result result =
        PROGRAM_RUN(*state, "compare", "new", "old", "--min-psnr=40", "--update");
    assert_ends(result, 0, "");
    assert_contains(result.output, "2 of 3 references updated");
    assert_memory_equal(scratch_read(*state, "old/f9.pfm", NULL), "PF", 2);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--max-error=0.5"), 1, "1 of 3");
    assert_contains(PROGRAM_RUN(*state, "compare", "new", "old", "--update").output, "1 of 3 ref");
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--max-error=0"), 0, "");

    write_picture(*state, "new/nan.pfm", NAN);
    write_picture(*state, "old/gone.png", 100);
    assert_ends(PROGRAM_RUN(*state, "compare", "new", "old", "--update"), 1, "2 of 5");
    assert_string_equal(scratch_list(*state, "old"), "f10.png f8.png f9.pfm gone.png");
    assert_ends(PROGRAM_RUN(*state, "compare", "new/f8.png", "first/a.png", "--update"), 0, "");
    assert_string_equal(scratch_list(*state, "first"), "a.png");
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
        SCRATCH_TEST(bad_usage_is_no_failed_comparison),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
