#include "tests/render/farm_checks.h"

#include <sys/stat.h>

#include "geometry/base/array.h"
#include "render/app/files/image_file.h"

/* One stop makes this sky 0.5, 0.2, 0.05, which is 188, 124, 63 in sRGB. Both sides are odd. */
static const char movie[] = "Dusk\n5\nimage 17 11\nfps 25\nsky 0.25 0.1 0.025\nexposure 1\n"
                            "object view camera\nat 0 -6 0\n";

static const char *describe(struct scratch *scratch, const char *name) {
    struct program_result result = PROCESS_RUN(scratch, "ffprobe", "-v", "error", "-count_frames",
                                               "-show_streams", "-i", name);
    assert_ends(result, 0, "");
    return result.output;
}

/* Two levels are lost at most to the limited range of 8-bit YUV, and one to the encoder. Converting
 * by the wrong matrix would move red by over five. */
static void assert_shows_the_sky(struct scratch *scratch, const char *name) {
    static const uint8_t expected[] = {188, 124, 63};
    struct program_result result =
        PROCESS_RUN(scratch, "ffmpeg", "-v", "error", "-i", name, "-frames:v", "1", "-pix_fmt",
                    "rgb24", "-f", "rawvideo", "-");
    assert_ends(result, 0, "");
    assert_true(strlen(result.output) >= sizeof expected * 17 * 11);
    for (size_t index = 0; result.output[index]; index++)
        assert_near((uint8_t)result.output[index], expected[index % 3], 3);
}

static void each_kind_has_the_rate_colours_and_every_frame(void **state) {
    static const char *const cases[][3] = {{"file:-a b%d$(x).mp4", "png", "width=18\nheight=12\n"},
                                           {"file:a.WEBM", "exr", "width=17\nheight=11\n"},
                                           {"file:films/a.gif", "pfm", "width=17\nheight=11\n"}};
    scratch_write(*state, "a.movie", movie);
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        const char *address = cases[index][0];
        char option[64];
        (void)snprintf(option, sizeof option, "--video=%s", strchr(address, ':') + 1);
        assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--format", cases[index][1], option),
                    0, "encoding");
        const char *stream = describe(*state, address);
        assert_contains(stream, cases[index][2]);
        assert_contains(stream, "r_frame_rate=25/1\n");
        assert_contains(stream, "nb_read_frames=5\n");
        if (!strstr(address, ".gif"))
            assert_contains(stream, "color_range=tv\ncolor_space=bt709\n"
                                    "color_transfer=iec61966-2-1\ncolor_primaries=bt709\n");
        assert_shows_the_sky(*state, address);
    }
}

static void exposure_reaches_png_but_not_exr_or_pfm(void **state) {
    static const char *const formats[][2] = {
        {"png", "a.png"}, {"png16", "a.png"}, {"exr", "a.exr"}, {"pfm", "a.pfm"}};
    static const double expected[][2] = {{0.5, 0.003}, {0.5, 2e-5}, {0.25, 1e-6}, {0.25, 1e-6}};
    scratch_write(*state, "a.movie", movie);
    for (size_t index = 0; index < ARRAY_COUNT(formats); index++) {
        assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--frames", "1", "--format",
                                formats[index][0], "-o", formats[index][1]),
                    0, "");
        struct error err;
        struct image *image = image_file_read(scratch_path(*state, formats[index][1]), &err);
        assert_non_null(image);
        assert_near(image->pixels[0].x, expected[index][0], expected[index][1]); /* half a level */
        image_destroy(image);
    }
}

static void what_would_fail_is_found_before_rendering(void **state) {
    scratch_write(*state, "a.movie", movie);
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--video", "a.avi"), 2, ".mov, .webm or");
    assert_ends(PROGRAM_RUN_WITH(*state, (struct program_setting){.variable = "PATH=bin"}, "render",
                                 "a.movie", "--video", "a.mp4"),
                3, "cannot start ffmpeg");
    const char *fake = scratch_write(*state, "bin/ffmpeg", "#!/bin/sh\necho No x264 >&2\nexit 1\n");
    assert_int_equal(chmod(fake, S_IRWXU), 0);
    assert_ends(PROGRAM_RUN_WITH(*state, (struct program_setting){.variable = "PATH=bin"}, "render",
                                 "a.movie", "--video", "a.mp4"),
                3, "ffmpeg failed: No x264");
    assert_int_equal(access(scratch_path(*state, "out"), F_OK), -1);
}

static void a_missing_frame_or_a_full_disk_makes_no_short_film(void **state) {
    scratch_write(*state, "a.movie", movie);
    scratch_write(*state, "films/a.mp4", "earlier");
    assert_int_equal(symlink("/dev/null", scratch_path(*state, "4.png")), 0);
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "-o", "#.png", "--video", "films/a.mp4"),
                3, "4.png: error: the video lacks frame 4");
    assert_string_equal(scratch_list(*state, "films"), "a.mp4");
    assert_string_equal(scratch_read(*state, "films/a.mp4", NULL), "earlier");

    assert_int_equal(symlink("/dev/full", scratch_path(*state, "full.gif")), 0);
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--video", "full.gif"), 3,
                "No space left");
}

/* This ffmpeg passes the trial, and then never ends. */
static void a_signal_stops_the_encoder_and_leaves_no_temporary(void **state) {
    scratch_write(*state, "a.movie", movie);
    const char *fake = scratch_write(*state, "bin/ffmpeg",
                                     "#!/bin/sh\nPATH=/usr/bin:/bin\ncat >/dev/null\n"
                                     "[ -d out ] || exit 0\nmkdir encoding\nexec sleep 1000\n");
    assert_int_equal(chmod(fake, S_IRWXU), 0);
    struct process process = PROCESS_START(*state, "env", "PATH=bin", process_patchlight(),
                                           "render", "a.movie", "--video", "films/a.mp4");
    process_await_names(process, "encoding", 0);
    assert_int_equal(kill(process.id, SIGTERM), 0);
    assert_ends(process_wait(process), 128 + SIGTERM, "stopped");
    assert_string_equal(scratch_list(*state, "films"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_kind_has_the_rate_colours_and_every_frame),
        SCRATCH_TEST(exposure_reaches_png_but_not_exr_or_pfm),
        SCRATCH_TEST(what_would_fail_is_found_before_rendering),
        SCRATCH_TEST(a_missing_frame_or_a_full_disk_makes_no_short_film),
        SCRATCH_TEST(a_signal_stops_the_encoder_and_leaves_no_temporary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
