/* The command line's values: options, frame lists and frame names. */
#include "render/app/cli/options.h"

#include <string.h>

#include "geometry/base/array.h"
#include "render/app/cli/frame_list.h"
#include "render/app/cli/frame_names.h"
#include "render/app/farm/memory.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#define PARSE(options, err, ...)                                                                   \
    options_parse(options, (char *[]){__VA_ARGS__, NULL}, "test", ~0U, err)

static void values_are_read_in_either_spelling(void **state) {
    (void)state;
    struct options options;
    struct error err;
    assert_true(PARSE(&options, &err, "--size=32X24", "a=b.movie", "--quality", "draft", "--time",
                      "-1.5", "--quality=Final", "-o", "x=y", "--strict"));
    assert_string_equal(options.scene_path, "a=b.movie");
    assert_string_equal(options.output, "x=y");
    assert_true(options.width == 32 && options.height == 24 && options.time == -1.5);
    assert_int_equal(options.renderer.quality, QUALITY_FINAL);
    assert_int_equal(options.given,
                     OPTION_SIZE | OPTION_QUALITY | OPTION_TIME | OPTION_OUTPUT | OPTION_STRICT);
    assert_true(PARSE(&options, &err, "--", "--odd.movie"));
    assert_string_equal(options.scene_path, "--odd.movie");
}

static void levels_and_farm_options_reach_their_fields(void **state) {
    (void)state;
    struct options options;
    struct error err;
    assert_true(PARSE(&options, &err, "--level", "Path", "--spp=64", "--show", "indirect",
                      "--detail", "0.5", "--view", "top", "--cache", "lighting", "--video", "a.mp4",
                      "--resume", "--mpi"));
    assert_int_equal(options.renderer.level, LEVEL_PATH);
    assert_int_equal(options.renderer.show, SHOW_INDIRECT);
    assert_true(options.renderer.path_sample_count == 64 && options.detail_pixels == 0.5);
    assert_string_equal(options.choices.view, "top");
    assert_string_equal(options.cache_path, "lighting");
    assert_string_equal(options.video_path, "a.mp4");
    assert_true((options.given & OPTION_RESUME) && (options.given & OPTION_MPI));
}

static void the_lowest_limit_of_a_cgroup_and_those_above_it_counts(void **state) {
    static const char *const files[][2] = {
        {"v1/memory/memory.limit_in_bytes", "9223372036854771712\n"},
        {"v1/memory/slurm/job/memory.limit_in_bytes", "3000\n"},
        {"v1/memory/slurm/job/step/memory.limit_in_bytes", "5000\n"},
        {"docker/memory/memory.limit_in_bytes", "7000\n"},
        {"v2/a/memory.max", "9000\n"},
        {"v2/a/b:c/memory.max", "max\n"},
        {"v2/a/slow/memory.high", "8000\n"},
        {"v2/free/memory.max", "max\n"},
        {"memory.max", "1\n"}};
    static const struct {
        const char *mount, *membership;
        size_t limit;
    } cases[] = {{"v1", "5:cpu,cpuacct:/\n4:memory:/slurm/job/step\n0::/\n", 3000},
                 {"docker", "4:memory:/docker/1234\n", 7000},
                 {"v2", "0::/a/b:c\n", 9000},
                 {"v2", "0::/a/slow\n", 8000},
                 {"v2/a", "0::/\n", 9000},
                 {"v2", "0::/free\n", SIZE_MAX},
                 {"v2", "nonsense\n", SIZE_MAX}};
    for (size_t index = 0; index < ARRAY_COUNT(files); index++)
        scratch_write(*state, files[index][0], files[index][1]);
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        assert_int_equal(
            memory_cgroup_limit(scratch_write(*state, "cgroup", cases[index].membership),
                                scratch_path(*state, cases[index].mount)),
            cases[index].limit);
}

static void the_default_cap_grows_with_the_machine_and_leaves_most_of_it_free(void **state) {
    (void)state;
    for (size_t usable = (size_t)64 << 20; usable < (size_t)1 << 42; usable *= 2) {
        assert_true(memory_default_cap(16 * usable, 1) > memory_default_cap(usable, 1));
        for (uint32_t count = 1; count <= 256; count *= 4)
            assert_in_range(count * memory_default_cap(usable, count), 1, usable / 2);
    }
}

static void memory_sizes_are_powers_of_1024(void **state) {
    (void)state;
    static const struct {
        char *text;
        size_t bytes;
    } cases[] = {{"64k", 65536}, {"512M", 536870912}, {"1.5GB", 1610612736}, {"2GiB", 2147483648}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct options options;
        struct error err;
        assert_true(PARSE(&options, &err, "--memory", cases[index].text));
        assert_int_equal(options.renderer.memory_bytes, cases[index].bytes);
    }
}

static void bad_values_are_refused_by_name(void **state) {
    (void)state;
    static char *const cases[][2] = {{"--size", "640"},        {"--size", "0x4"},
                                     {"--size", "4x16385"},    {"--size", "4x4x4"},
                                     {"--threads", "0"},       {"--threads", "2.5"},
                                     {"--memory", "512"},      {"--memory", "0G"},
                                     {"--memory", "-1G"},      {"--memory", "1Gx"},
                                     {"--memory", "G"},        {"--memory", "99999999999T"},
                                     {"--time", "nan"},        {"--time", "0,5"},
                                     {"--frame", "0"},         {"--format", "jpeg"},
                                     {"--level", "ray"},       {"--show", "all"},
                                     {"--spp", "0"},           {"--detail", "-1"},
                                     {"--quality", "best"},    {"-o", ""},
                                     {"-o", "--quiet"},        {"--stats", NULL},
                                     {"--frame", "4294967296"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct options options;
        struct error err;
        assert_false(PARSE(&options, &err, cases[index][0], cases[index][1]));
        assert_int_equal(err.kind, ERROR_INPUT);
        assert_contains(err.cause, cases[index][0]);
    }
}

static void frame_lists_are_sorted_without_repeats(void **state) {
    (void)state;
    static const uint32_t expected[] = {1, 3, 10, 13, 16, 19, 20};
    struct frame_list list;
    struct error err;
    assert_true(frame_list_parse(&list, "19-20, 10-20x3,1,3-3,1", 20, &err));
    assert_int_equal(list.count, ARRAY_COUNT(expected));
    assert_memory_equal(list.frames, expected, sizeof expected);
    frame_list_release(&list);

    assert_true(frame_list_parse(&list, NULL, 20, &err));
    assert_true(list.count == 20 && list.frames[0] == 1 && list.frames[19] == 20);
    frame_list_release(&list);
}

static void bad_frame_lists_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"0", "no frame 0"},
                                           {"5-21", "no frame 21"},
                                           {"9-3", "backwards"},
                                           {"1,", "needs a list"},
                                           {"-3", "needs a list"},
                                           {"1-", "needs a list"},
                                           {"1 2", "needs a list"},
                                           {"2x2", "needs a list"},
                                           {"1-9x0", "needs a list"},
                                           {"1.5", "needs a list"},
                                           {"1-99999999999999999999", "needs a list"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct frame_list list;
        struct error err;
        assert_false(frame_list_parse(&list, cases[index][0], 20, &err));
        assert_contains(err.cause, cases[index][1]);
    }
}

static void frames_are_named_from_folders_and_patterns(void **state) {
    (void)state;
    static const struct {
        struct options options;
        const char *path;
    } cases[] = {
        {{.scene_path = "a.b/my film.v2.movie"}, "out/my film.v2/frame_0123.png"},
        {{.scene_path = "take#1%s", .format = IMAGE_FORMAT_PFM}, "out/take#1%s/frame_0123.pfm"},
        {{.output = "shots.v2"}, "shots.v2/frame_0123.png"},
        {{.output = "take#1/"}, "take#1/frame_0123.png"},
        {{.output = "c#/beauty_######.png"}, "c#/beauty_000123.png"},
        {{.output = "take#1_##_left.PFM"}, "take#1_123_left.PFM"},
        {{.output = "beauty.####", .format = IMAGE_FORMAT_PFM}, "beauty.0123.pfm"},
        {{.output = "a/still.pfm"}, "a/still.pfm"},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct frame_names names;
        struct error err;
        char path[FRAME_PATH_CAPACITY];
        assert_true(frame_names_choose(&names, &cases[index].options, 1, &err));
        frame_names_path(&names, 123, path);
        assert_string_equal(path, cases[index].path);
        assert_int_equal(names.format,
                         strcasestr(path, ".pfm") ? IMAGE_FORMAT_PFM : IMAGE_FORMAT_PNG);
    }
}

static void ambiguous_names_are_refused(void **state) {
    (void)state;
    char long_name[FRAME_PATH_CAPACITY] = {0};
    memset(long_name, '#', sizeof long_name - 1);
    const char *const cases[][2] = {{"a_##.jpg", "not '.jpg'"},
                                    {"a_##.pfm", "--format is png"},
                                    {"a.png", "put ####"},
                                    {long_name, "over the limit"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct options options = {.given = OPTION_FORMAT, .output = cases[index][0]};
        struct frame_names names;
        struct error err;
        assert_false(frame_names_choose(&names, &options, 2, &err));
        assert_contains(err.cause, cases[index][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_read_in_either_spelling),
        cmocka_unit_test(levels_and_farm_options_reach_their_fields),
        SCRATCH_TEST(the_lowest_limit_of_a_cgroup_and_those_above_it_counts),
        cmocka_unit_test(the_default_cap_grows_with_the_machine_and_leaves_most_of_it_free),
        cmocka_unit_test(memory_sizes_are_powers_of_1024),
        cmocka_unit_test(bad_values_are_refused_by_name),
        cmocka_unit_test(frame_lists_are_sorted_without_repeats),
        cmocka_unit_test(bad_frame_lists_are_refused),
        cmocka_unit_test(frames_are_named_from_folders_and_patterns),
        cmocka_unit_test(ambiguous_names_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
