/* What every command shares, and check, through the real program. */
#include "tests/support/program.h"

#include <string.h>

#include "geometry/base/array.h"
#include "tests/support/check.h"

static void help_and_version_go_to_standard_output(void **state) {
    struct program_result result = PROGRAM_RUN(*state, "--help");
    assert_ends(result, 0, "");
    assert_contains(result.output, "inspect");
    assert_contains(result.output, "--memory SIZE");
    result = PROGRAM_RUN(*state, "inspect", "--help");
    assert_contains(result.output, "--time T");
    assert_null(strstr(result.output, "--memory"));
    result = PROGRAM_RUN(*state, "--version");
    assert_ends(result, 0, "");
    assert_memory_equal(result.output, "patchlight ", 11);
}

static void bad_usage_has_status_2_and_names_the_mistake(void **state) {
    static const struct {
        const char *cause, *arguments[6];
    } cases[] = {
        {"patchlight: error: name a command", {NULL}},
        {"'a.movie' is not a command", {"a.movie"}},
        {"name a movie script", {"render"}},
        {"one scene at a time", {"check", "a.movie", "b.movie"}},
        {"unknown option '--fast'", {"render", "a.movie", "--fast"}},
        {"render does not take --frame", {"render", "a.movie", "--frame", "1"}},
        {"--quiet takes no value", {"render", "a.movie", "--quiet=yes"}},
        {"not both", {"inspect", "a.movie", "--frame=1", "--time=0"}},
        {"past the last frame, which is 2", {"inspect", "a.movie", "--frame", "3"}},
        {"no frame 3", {"render", "a.movie", "--frames", "1-3"}},
        {"missing.movie: error: cannot read", {"render", "missing.movie"}},
        {"a?[2J?b: error: ", {"check", "a\033[2J\nb"}},
    };
    scratch_write(*state, "a.movie", "A cube\n2\nobject box cube\n");
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct program_result result =
            program_run_list(*state, (struct program_setting){0}, cases[index].arguments);
        assert_ends(result, 2, cases[index].cause);
        assert_string_equal(result.output, "");
    }
    assert_string_equal(scratch_list(*state, "."), "a.movie stderr.txt stdin.txt stdout.txt");
}

static void check_sums_up_the_scene(void **state) {
    scratch_write(*state, "a.movie",
                  "Two shapes\n5\nimage 64 48\nobject box cube\nobject floor quad\n"
                  "object view camera\nkey 1 at 0 -5 1\nkey 3 at 1 -5 1\n");
    struct program_result result = PROGRAM_RUN(*state, "check", "a.movie", "--strict");
    assert_ends(result, 0, "note: ");
    assert_string_equal(result.output, "a.movie: 5 frames of 64x48, time 1 to 3, 2 objects, "
                                       "1 camera, 14 triangles, 0 warnings\n");
    assert_string_equal(PROGRAM_RUN(*state, "check", "a.movie", "--quiet").output, "");
}

static void errors_give_the_file_and_line(void **state) {
    scratch_write(*state, "a.movie", "A slip\n1\nobject box cube\nsize big\n");
    assert_ends(PROGRAM_RUN(*state, "check", "a.movie"), 2, "a.movie:4: error: ");
    scratch_write(*state, "b.movie", "A bad mesh\n1\nobject box b.obj\n");
    scratch_write(*state, "b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
    assert_ends(PROGRAM_RUN(*state, "check", "b.movie"), 2, "b.obj:4: error: ");
}

static void strict_makes_warnings_errors(void **state) {
    scratch_write(*state, "a.movie",
                  "Time runs backwards\n2\n1\nbox\n\ncube\n3\n"
                  "0 1 1 1 1 0 0 0 0 0 0\n2 1 1 1 1 0 0 0 0 0 0\n1 1 1 1 1 0 0 0 0 0 0\n");
    assert_ends(PROGRAM_RUN(*state, "check", "a.movie"), 0, "a.movie:10: warning: ");
    assert_ends(PROGRAM_RUN(*state, "check", "a.movie", "--strict"), 2, "a.movie:10: error: ");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--strict"), 2,
                "1 warning under --strict");
    assert_string_equal(scratch_list(*state, "."), "a.movie stderr.txt stdin.txt stdout.txt");
}

static void lost_standard_output_has_status_3(void **state) {
    struct program_setting full = {.file_size_limit = 200};
    assert_ends(PROGRAM_RUN_WITH(*state, full, "--help"), 3,
                "standard output: error: cannot write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(help_and_version_go_to_standard_output),
        SCRATCH_TEST(bad_usage_has_status_2_and_names_the_mistake),
        SCRATCH_TEST(check_sums_up_the_scene),
        SCRATCH_TEST(errors_give_the_file_and_line),
        SCRATCH_TEST(strict_makes_warnings_errors),
        SCRATCH_TEST(lost_standard_output_has_status_3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
