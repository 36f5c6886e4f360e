#include "tests/render/farm_checks.h"

#include "geometry/base/array.h"

#define RESUME(scratch, ...)                                                                       \
    PROGRAM_RUN(scratch, RENDER_QUICKLY, "a.movie", "--resume", "-o", __VA_ARGS__)

static void only_whole_frames_are_kept(void **state) {
    render_whole(*state);
    assert_ends(RESUME(*state, "x"), 0, "keeping 0 of 12 frames");
    size_t size = 0;
    const char *bytes = scratch_read(*state, "x/frame_0003.png", &size);
    scratch_write(*state, "x/frame_0002.png", "");
    scratch_write_bytes(*state, "x/frame_0003.png", bytes, size / 2);
    assert_int_equal(unlink(scratch_path(*state, "x/frame_0005.png")), 0);
    scratch_write(*state, "x/.patchlight/frame_0007.png.json", "{\"version\": 1, \"fra");
    scratch_write(*state, "x/.patchlight/frame_0009.png.json", "{\"version\": 2}");

    struct program_result result = RESUME(*state, "x");
    assert_ends(result, 0, "keeping 7 of 12 frames, and rendering 5");
    assert_contains(result.errors, "frames 2 to 3 again: the file is cut short or altered");
    assert_contains(result.errors, "frame 7 again: there is no record");
    assert_contains(result.errors, "frame 9 again: the record is from a later release");
    assert_contains(result.errors, "frame 5 (3 of 5)");
    assert_same_as_whole(*state, "x");
    assert_ends(RESUME(*state, "x", "--stats", "s.json"), 0, "keeping 12 of 12 frames");
    assert_contains(scratch_read(*state, "s.json", NULL), "\"kept_frames\": 12");
}

static void any_changed_input_is_named(void **state) {
    static const char *const edits[][3] = {
        {"a.movie", FARM_MOVIE "lens 40\n", "again: a.movie differs"},
        {"sail.obj", FARM_MESH "f 3 2 1\n", "again: sail.obj differs"},
        {"sail.mtl", "newmtl cloth\nKd 0.2 0.8 0.1\n", "again: sail.mtl differs"}};
    render_whole(*state);
    for (size_t index = 0; index < ARRAY_COUNT(edits); index++) {
        scratch_write(*state, edits[index][0], edits[index][1]);
        assert_ends(RESUME(*state, "whole", "--frames", "1"), 0, edits[index][2]);
    }
    assert_int_equal(unlink(scratch_path(*state, "sail.mtl")), 0);
    assert_ends(RESUME(*state, "whole", "--frames", "1"), 0, "again: sail.mtl is not read");
}

static void any_changed_setting_is_named(void **state) {
    static const char *const settings[][2] = {
        {"--size", "8x12"}, {"--format", "png16"}, {"--quality", "draft"}, {"--level", "wire"},
        {"--spp", "2"},     {"--detail", "1"},     {"--region", "0,0,4,4"}};
    render_whole(*state);
    for (size_t index = 0; index < ARRAY_COUNT(settings); index++) {
        char frame[] = {(char)('1' + index), '\0'}, expected[64];
        (void)snprintf(expected, sizeof expected, "again: %s differs", settings[index][0]);
        assert_ends(
            RESUME(*state, "whole", "--frames", frame, settings[index][0], settings[index][1]), 0,
            expected);
    }
}

static void an_option_that_is_left_out_is_a_change_too(void **state) {
    write_farm_movie(*state, ".");
    assert_ends(RESUME(*state, "x", "--frames=1", "--turntable=12"), 0, "");
    assert_ends(RESUME(*state, "x", "--frames=1"), 0, "again: --turntable differs");
}

static void only_what_shows_in_the_file_counts(void **state) {
    write_farm_movie(*state, ".");
    assert_ends(RESUME(*state, "x/#.png", "--frames=1"), 0, "");
    assert_ends(RESUME(*state, "x/#.pfm", "--frames=1"), 0, "");
    scratch_write(*state, "a.movie", FARM_MOVIE "# A comment\nfps 30\n");
    assert_ends(RESUME(*state, "x/#.png", "--frames=1"), 0, "keeping 1 of 1");
    scratch_write(*state, "a.movie", FARM_MOVIE "caption Hello\n");
    assert_ends(RESUME(*state, "x/#.png", "--frames=1"), 0, "keeping 0 of 1");
    assert_ends(RESUME(*state, "x/#.pfm", "--frames=1"), 0, "keeping 1 of 1");
}

static void the_frames_of_another_release_or_source_are_not_kept(void **state) {
    static const char *const keys[] = {"the release of patchlight", "the source of patchlight"};
    render_whole(*state);
    for (size_t index = 0; index < ARRAY_COUNT(keys); index++) {
        const char *name = "whole/.patchlight/frame_0001.png.json";
        char *record = (char *)scratch_read(*state, name, NULL);
        assert_contains(record, "\"version\": 1");
        strstr(record, keys[index])[strlen(keys[index]) + strlen("\": \"")] = 'x';
        scratch_write(*state, name, record);
        assert_ends(RESUME(*state, "whole", "--frames=1"), 0, keys[index]);
    }
}

static void moving_the_project_or_changing_the_machine_keeps_frames(void **state) {
    render_whole(*state);
    write_farm_movie(*state, "elsewhere");
    assert_ends(PROGRAM_RUN(*state, RENDER_QUICKLY, "elsewhere/a.movie", "-o", "whole", "--resume",
                            "--threads", "2", "--memory", "64M"),
                0, "keeping 12 of 12");
}

static void a_lone_picture_is_kept_only_as_the_same_frame(void **state) {
    write_farm_movie(*state, ".");
    assert_ends(PROGRAM_RUN(*state, RENDER_QUICKLY, "a.movie", "-o", "x/a.png", "--frames", "1"), 0,
                "");
    assert_string_equal(scratch_list(*state, "x"), "a.png");
    assert_ends(RESUME(*state, "x/a.png", "--frames", "1"), 0, "no record");
    assert_ends(RESUME(*state, "x/a.png", "--frames", "1"), 0, "keeping 1 of 1 frame,");
    assert_ends(RESUME(*state, "x/a.png", "--frames", "2"), 0, "holds another frame");
}

static void kills_at_seeded_moments_lose_nothing(void **state) {
    render_whole(*state);
    unsigned short seed[3] = {1, 2, 3};
    int broken_count = 0;
    for (int trial = 0; trial < KILL_COUNT; trial++) {
        char folder[] = {(char)('A' + trial), '\0'};
        struct process process =
            PROCESS_START(*state, process_patchlight(), RENDER_QUICKLY, "a.movie", "-o", folder,
                          "--threads", trial % 2 ? "1" : "2");
        await_seeded_moment(process, folder, seed);
        assert_int_equal(kill(process.id, SIGKILL), 0);
        broken_count += process_wait(process).status == 128 + SIGKILL;
        assert_ends(RESUME(*state, folder), 0, "");
        assert_same_as_whole(*state, folder);
    }
    assert_true(broken_count > 0);
}

/* The frame would take days. */
static void signals_stop_within_a_frame(void **state) {
    static const int signal_numbers[] = {SIGINT, SIGTERM};
    write_farm_movie(*state, ".");
    for (size_t index = 0; index < ARRAY_COUNT(signal_numbers); index++) {
        char folder[] = {(char)('A' + index), '\0'};
        struct process process =
            PROCESS_START(*state, process_patchlight(), RENDER_QUICKLY, "a.movie", "-o", folder,
                          "--level", "path", "--spp", "1000000", "--size", "1000x1000");
        process_await_names(process, folder, 0);
        (void)usleep(50000);
        assert_int_equal(kill(process.id, signal_numbers[index]), 0);
        assert_ends(process_wait(process), 128 + signal_numbers[index], "stopped; --resume");
        assert_string_equal(scratch_list(*state, folder), "");
    }
}

/* Large frames of nothing but sky spend most of their time being written. */
static void signals_leave_whole_frames_and_no_temporary(void **state) {
    scratch_write(*state, "a.movie",
                  "Sky\n9999\nimage 200 200\nsky 1 1 1\nobject view camera\n"
                  "at 0 -6 0\n");
    struct process process = PROCESS_START(*state, process_patchlight(), RENDER_QUICKLY, "a.movie",
                                           "-o", "x/#.exr", "--threads", "2");
    process_await_names(process, "x", 3);
    assert_int_equal(kill(process.id, SIGTERM), 0);
    assert_ends(process_wait(process), 128 + SIGTERM, "stopped");
    assert_null(strstr(scratch_list(*state, "x"), ".tmp"));
    assert_null(strstr(scratch_list(*state, "x/.patchlight"), ".tmp"));
    assert_ends(RESUME(*state, "x/#.exr", "--frames", "1-2"), 0, "keeping 2 of 2");
}

static void jobs_share_a_folder_even_where_they_overlap(void **state) {
    static const char *const choices[] = {"1-12x2", "2-12x2", "1-12", "1-12"};
    render_whole(*state);
    struct process jobs[ARRAY_COUNT(choices)];
    for (size_t index = 0; index < ARRAY_COUNT(jobs); index++)
        jobs[index] = PROCESS_START(*state, process_patchlight(), RENDER_QUICKLY, "a.movie", "-o",
                                    "x", "--frames", choices[index], "--resume");
    for (size_t index = 0; index < ARRAY_COUNT(jobs); index++)
        assert_ends(process_wait(jobs[index]), 0, "");
    assert_same_as_whole(*state, "x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_whole_frames_are_kept),
        SCRATCH_TEST(any_changed_input_is_named),
        SCRATCH_TEST(any_changed_setting_is_named),
        SCRATCH_TEST(an_option_that_is_left_out_is_a_change_too),
        SCRATCH_TEST(only_what_shows_in_the_file_counts),
        SCRATCH_TEST(the_frames_of_another_release_or_source_are_not_kept),
        SCRATCH_TEST(moving_the_project_or_changing_the_machine_keeps_frames),
        SCRATCH_TEST(a_lone_picture_is_kept_only_as_the_same_frame),
        SCRATCH_TEST(kills_at_seeded_moments_lose_nothing),
        SCRATCH_TEST(signals_stop_within_a_frame),
        SCRATCH_TEST(signals_leave_whole_frames_and_no_temporary),
        SCRATCH_TEST(jobs_share_a_folder_even_where_they_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
