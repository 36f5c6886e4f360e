#include <jansson.h>
#include <string.h>

#include "render/app/files/image_file.h"
#include "tests/support/check.h"
#include "tests/support/program.h"

static const char movie[] = "A plate slides across the sky\n4\nimage 16 12\nsky 0.25 0.5 1\n"
                            "object plate quad\nangle 90 0 0\nkey 0 at -0.3 0 0\nkey 1 at 0.3 0 0\n"
                            "object view camera\nat 0 -6 0\n";

static void assert_same_bytes(struct scratch *scratch, const char *first, const char *second) {
    size_t first_size = 0, second_size = 0;
    const char *first_bytes = scratch_read(scratch, first, &first_size);
    const char *second_bytes = scratch_read(scratch, second, &second_size);
    assert_int_equal(first_size, second_size);
    assert_memory_equal(first_bytes, second_bytes, first_size);
}

static void frames_go_to_a_folder_named_after_the_scene(void **state) {
    scratch_write(*state, "films/caf\xc3\xa9 $(1).movie", movie);
    struct program_result result = PROGRAM_RUN(*state, "render", "films/caf\xc3\xa9 $(1).movie");
    assert_ends(result, 0, "frame 4 (4 of 4) in ");
    assert_null(strchr(result.errors, '\r'));
    assert_string_equal(result.output, "");
    assert_string_equal(scratch_list(*state, "out/caf\xc3\xa9 $(1)"),
                        ".patchlight frame_0001.png frame_0002.png frame_0003.png frame_0004.png");
}

static void pattern_sets_names_and_format(void **state) {
    scratch_write(*state, "a.movie", movie);
    struct program_result result = PROGRAM_RUN(*state, "render", "a.movie", "-o", "x/y/f_##.pfm",
                                               "--frames", "2-4x2", "--size", "10x6", "--quiet");
    assert_ends(result, 0, "");
    assert_string_equal(result.errors, "");
    assert_string_equal(scratch_list(*state, "x/y"), ".patchlight f_02.pfm f_04.pfm");
    struct error err;
    struct image *image = image_file_read(scratch_path(*state, "x/y/f_02.pfm"), &err);
    assert_non_null(image);
    assert_true(image->width == 10 && image->height == 6);
    assert_near(vec3_distance(image->pixels[0], vec3_make(0.25f, 0.5f, 1)), 0, 1e-5);
    image_destroy(image);
}

static void bytes_do_not_depend_on_frames_threads_or_memory(void **state) {
    scratch_write(*state, "a.movie", movie);
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "-o", "all", "--threads", "3"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "-o", "one.png", "--frames", "3",
                            "--threads", "1", "--memory", "1M"),
                0, "");
    assert_same_bytes(*state, "all/frame_0003.png", "one.png");
}

static void stats_hold_the_run(void **state) {
    scratch_write(*state, "a.movie", movie);
    struct program_setting setting = {.variable = "OMP_NUM_THREADS=3"};
    assert_ends(PROGRAM_RUN_WITH(*state, setting, "render", "a.movie", "--frames", "1,2", "--stats",
                                 "logs/a.json"),
                0, "");
    json_t *stats = json_loads(scratch_read(*state, "logs/a.json", NULL), 0, NULL);
    int frames = 0, threads = 0;
    double load = 0, write = 0, total = 0, rays = 0, residual = 0, peak = 0;
    assert_int_equal(json_unpack(stats, "{s:i, s:i, s:{s:F, s:F, s:F}, s:{s:{s:F}}, s:F, s:F}",
                                 "frames", &frames, "threads", &threads, "seconds", "load", &load,
                                 "write", &write, "total", &total, "stages", "pixels", "rays",
                                 &rays, "residual", &residual, "peak_memory_bytes", &peak),
                     0);
    json_decref(stats);
    assert_int_equal(frames, 2);
    assert_int_equal(threads, 3);
    assert_true(load > 0 && write > 0 && total > load && rays > 0 && residual >= 0 && peak > 1e6);
}

/* No permission stops root, so a file or a folder stands in the way instead. */
static json_int_t triangles_rendered(struct scratch *scratch, const char *size,
                                     const char *detail) {
    assert_ends(
        PROGRAM_RUN(scratch, "render", "a.movie", "--level=flat", size, detail, "--stats=s.json"),
        0, "");
    json_t *stats = json_loads(scratch_read(scratch, "s.json", NULL), 0, NULL);
    json_int_t count = json_integer_value(json_object_get(stats, "triangles"));
    json_decref(stats);
    return count;
}

static void detail_follows_the_option_the_size_and_the_script(void **state) {
    scratch_write(*state, "a.movie", "A ball\n1\nobject ball sphere\n");
    json_int_t full = triangles_rendered(*state, "--size=200x200", "--detail=0"),
               large = triangles_rendered(*state, "--size=200x200", "--detail=1");
    assert_in_range(large, 32, full / 2);
    assert_in_range(triangles_rendered(*state, "--size=20x20", "--detail=1"), 4, large / 2);
    scratch_write(*state, "a.movie", "A ball\n1\nobject ball sphere\ndetail box\n");
    assert_int_equal(triangles_rendered(*state, "--size=20x20", "--detail=0"), 12);
}

static void exposure_spares_what_is_not_radiance(void **state) {
    static const char *const choices[] = {"--level=wire", "--show=patches", "--show=irradiance"};
    scratch_write(*state, "a.movie", "A card\n1\nimage 8 8\nobject card quad\n");
    scratch_write(*state, "b.movie", "A card\n1\nimage 8 8\nexposure -3\nobject card quad\n");
    for (int index = 0; index < 3; index++) {
        assert_ends(PROGRAM_RUN(*state, "render", "a.movie", choices[index], "-o", "a.png"), 0, "");
        assert_ends(PROGRAM_RUN(*state, "render", "b.movie", choices[index], "-o", "b.png"), 0, "");
        assert_same_bytes(*state, "a.png", "b.png");
    }
}

static void unwritable_outputs_are_found_before_rendering(void **state) {
    scratch_write(*state, "a.movie", movie);
    scratch_write(*state, "taken/frame_0004.png/file", "");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "-o", "a.movie/frames"), 3,
                "a.movie/frames: error: cannot make the folder");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "-o", "taken"), 3,
                "taken/frame_0004.png: error: cannot write");
    assert_string_equal(scratch_list(*state, "taken"), "frame_0004.png");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "-o", "free", "--stats", "taken"), 3,
                "taken: error: cannot write");
    assert_string_equal(scratch_list(*state, "free"), "");
}

static void full_disk_has_status_3_and_harms_no_earlier_frame(void **state) {
    scratch_write(*state, "a.movie", movie);
    scratch_write(*state, "x/1.pfm", "earlier");
    struct program_setting full = {.file_size_limit = 2000};
    for (char threads[] = "1"; threads[0] <= '2'; threads[0]++) {
        assert_ends(PROGRAM_RUN_WITH(*state, full, "render", "a.movie", "-o", "x/#.pfm",
                                     "--threads", threads),
                    3, "x/1.pfm: error: cannot write");
        assert_string_equal(scratch_list(*state, "x"), "1.pfm");
        assert_string_equal(scratch_read(*state, "x/1.pfm", NULL), "earlier");
    }
}

static void warnings_from_rendering_are_printed_and_obey_strict(void **state) {
    scratch_write(*state, "a.movie",
                  "A closed white room has no steady state\n1\nimage 4 4\n"
                  "object room cube\nsize 4\ncolor 1 1 1\n"
                  "object lamp quad\nat 0 0 1\ncolor 1 1 1\nlight 1 1 1\n"
                  "object view camera\nat 0 -1 0\n");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--quality=draft", "--strict"), 2,
                "under --strict");
    assert_string_equal(scratch_list(*state, "out/a"), "");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--quality=draft", "--quiet"), 0,
                "warning: ");
    assert_string_equal(scratch_list(*state, "out/a"), ".patchlight frame_0001.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(frames_go_to_a_folder_named_after_the_scene),
        SCRATCH_TEST(pattern_sets_names_and_format),
        SCRATCH_TEST(bytes_do_not_depend_on_frames_threads_or_memory),
        SCRATCH_TEST(stats_hold_the_run),
        SCRATCH_TEST(detail_follows_the_option_the_size_and_the_script),
        SCRATCH_TEST(exposure_spares_what_is_not_radiance),
        SCRATCH_TEST(unwritable_outputs_are_found_before_rendering),
        SCRATCH_TEST(full_disk_has_status_3_and_harms_no_earlier_frame),
        SCRATCH_TEST(warnings_from_rendering_are_printed_and_obey_strict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
