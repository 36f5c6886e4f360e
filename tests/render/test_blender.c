/* Shots that come through Blender. A script stands in for it, and a .blend here is only the movie
 * that it should give. tests/blender/ tries the real program. */
#include <errno.h>
#include <sys/stat.h>

#include "geometry/base/array.h"
#include "tests/render/farm_checks.h"

/* It notes each run and its arguments, and then does what the file `quirk` says, if there is one.
 */
static const char mock[] =
    "#!/bin/sh\nPATH=/usr/bin:/bin\necho >>runs\nprintf '%s\\n' \"$@\" >arguments\n"
    "echo 'Blender 3.4.1'\n"
    "while [ \"$1\" != -- ]; do script=$1; shift; done\n"
    "files=$3/$4_files inputs=\\\"$PWD/wood.png\\\" warnings= error=null\n"
    "cp \"$script\" \"${script%/*}/exporter/shapes.py\" . || exit\n"
    "[ ! -e quirk ] || . ./quirk\n"
    "mkdir -p \"$files\"\ncp sail.obj sail.mtl \"$files\"\n"
    "sed 's|sail.obj|shot_files/&|' \"$2\" >\"$3/$4.movie\"\n"
    "printf '{\"inputs\": [%s], \"warnings\": [%s], \"error\": %s}' \"$inputs\" \"$warnings\" "
    "\"$error\" >\"$files/export.json\"\n";

#define BARE_MOVIE "A cube\n1\nimage 4 4\nobject box cube\nobject view camera\nat 0 -6 0\n"
#define WITHOUT_BLENDER ((struct program_setting){.variable = "PATH=nowhere"})
#define RUN(scratch, ...)                                                                          \
    PROGRAM_RUN_WITH(scratch, (struct program_setting){.variable = "PATH=nowhere:bin"}, __VA_ARGS__)

static int setup(void **state) {
    scratch_setup(state);
    write_farm_movie(*state, ".");
    scratch_write(*state, "shot.blend", FARM_MOVIE);
    scratch_write(*state, "runs", "");
    return chmod(scratch_write(*state, "bin/blender", mock), S_IRWXU) ||
           setenv("XDG_CACHE_HOME", scratch_path(*state, "cache"), 1);
}

static size_t run_count(struct scratch *scratch) {
    return strlen(scratch_read(scratch, "runs", NULL));
}

/* Beside them lies one lock for each source. */
static size_t export_count(struct scratch *scratch) {
    size_t count = 0;
    for (const char *rest = scratch_list(scratch, "cache/patchlight/exports");
         (rest = strchr(rest, '-')); rest++)
        count++;
    return count;
}

static void an_export_renders_the_same_bytes_without_blender(void **state) {
    assert_ends(RUN(*state, RENDER_QUICKLY, "shot.blend", "-o", "whole"), 0,
                "exporting shot.blend");
    assert_ends(RUN(*state, "export", "shot.blend", "-o", "farm/"), 0, "3 of 3 files written");
    assert_string_equal(scratch_list(*state, "farm"), "shot.movie shot_files");
    assert_ends(PROGRAM_RUN_WITH(*state, WITHOUT_BLENDER, RENDER_QUICKLY, "farm/shot.movie"), 0,
                "");
    assert_same_as_whole(*state, "out/shot");
    assert_ends(RUN(*state, RENDER_QUICKLY, "shot.blend", "--resume"), 0, "keeping 12 of 12");
    assert_ends(RUN(*state, RENDER_QUICKLY, "shot.blend", "-o", "still.png"), 0,
                "frame 1 (1 of 1)");
    assert_int_equal(run_count(*state), 1);
    assert_string_equal(scratch_read(*state, "shot.blend", NULL), FARM_MOVIE);
}

static void blender_gets_the_exporter_and_names_stay_text(void **state) {
    const char *name = "-a 'b' $(touch c);#1.blend";
    scratch_write(*state, name, BARE_MOVIE);
    struct program_result result = RUN(*state, "check", "--", name);
    assert_ends(result, 0, "");
    assert_contains(result.output, "#1.blend: 1 frame of 4x4");
    assert_int_equal(access(scratch_path(*state, "c"), F_OK), -1);
    const char *arguments = scratch_read(*state, "arguments", NULL),
               *guard = strstr(arguments, "--disable-autoexec\n");
    assert_true(guard && guard < strstr(arguments, name));
    assert_contains(arguments, "--factory-startup\n");
    assert_contains(scratch_read(*state, "export.py", NULL), "exporter.export_scene(");
    assert_contains(scratch_read(*state, "shapes.py", NULL), "import ");

    scratch_write(*state, "stage.USDA", BARE_MOVIE);
    assert_ends(RUN(*state, "inspect", "stage.USDA"), 0, "");
    arguments = scratch_read(*state, "arguments", NULL);
    assert_true(strstr(arguments, "stage.USDA") > strstr(arguments, "\n--\n"));
}

static void only_a_change_exports_again(void **state) {
    /* The picture is missing at first. Writing the same bytes is no change. */
    static const struct {
        const char *name, *text;
        size_t run_count;
    } steps[] = {{"shot.blend", FARM_MOVIE, 1}, {"shot.blend", FARM_MOVIE, 1},
                 {"shot.blend", BARE_MOVIE, 2}, {"wood.png", "oak", 3},
                 {"wood.png", "oak", 3},        {"wood.png", "elm", 4}};
    for (size_t index = 0; index < ARRAY_COUNT(steps); index++) {
        scratch_write(*state, steps[index].name, steps[index].text);
        assert_ends(RUN(*state, "check", "shot.blend"), 0, "");
        assert_int_equal(run_count(*state), steps[index].run_count);
    }
    assert_ends(PROGRAM_RUN_WITH(*state, WITHOUT_BLENDER, "check", "shot.blend"), 0, "");
    assert_ends(PROCESS_RUN(*state, "sh", "-c", "echo '#' >>bin/blender"), 0, "");
    assert_ends(RUN(*state, "check", "shot.blend"), 0, "exporting");
    assert_ends(PROCESS_RUN(*state, "sh", "-c", "rm cache/*/*/*/shot_files/sail.mtl"), 0, "");
    assert_ends(RUN(*state, "check", "shot.blend"), 0, "exporting");
    assert_int_equal(export_count(*state), 1);
}

static void a_file_that_is_saved_during_its_export_is_exported_again(void **state) {
    scratch_write(*state, "quirk", "sleep 0.02; echo oak >wood.png; rm quirk\n");
    assert_ends(RUN(*state, "check", "shot.blend"), 0, "exporting");
    assert_ends(RUN(*state, "check", "shot.blend"), 0, "exporting");
}

static void warnings_and_inputs_outlast_the_export(void **state) {
    scratch_write(*state, "quirk", "warnings='\"Smoke: left out\"'\n");
    scratch_write(*state, "wood.png", "oak");
    assert_ends(RUN(*state, "check", "shot.blend"), 0, "shot.blend: warning: Smoke: left out");
    assert_ends(RUN(*state, "export", "shot.blend", "-o", "farm", "--strict"), 2,
                "Smoke: left out");
    assert_int_equal(access(scratch_path(*state, "farm"), F_OK), -1);
    assert_ends(RUN(*state, RENDER_QUICKLY, "shot.blend", "-o", "wood.png"), 2,
                "write over the input");
    assert_ends(RUN(*state, RENDER_QUICKLY, "shot.blend", "--stats", "shot.blend"), 2,
                "write over the input");
    assert_int_equal(run_count(*state), 1);
}

static void an_export_never_costs_the_user_a_file(void **state) {
    scratch_write(*state, "mine/shot.movie", "my own");
    assert_ends(RUN(*state, "export", "shot.blend", "-o", "mine"), 2, "no export made it");
    assert_string_equal(scratch_list(*state, "mine"), "shot.movie");

    assert_ends(RUN(*state, "export", "shot.blend", "-o", "farm"), 0, "");
    scratch_write(*state, "farm/shot.movie", "edited");
    scratch_write(*state, "farm/shot_files/notes.txt", "my own");
    assert_ends(RUN(*state, "export", "shot.blend", "-o", "farm"), 0, "edited, and is kept");
    scratch_write(*state, "shot.blend", BARE_MOVIE);
    scratch_write(*state, "bin/blender",
                  "#!/bin/sh\nPATH=/usr/bin:/bin\nshift 13\n"
                  "mkdir $1/shot_files; cp shot.blend $1/shot.movie\n"
                  "echo '{\"warnings\": []}' >$1/shot_files/export.json\n");
    assert_ends(RUN(*state, "export", "shot.blend", "-o", "farm"), 2, "it has been edited");
    assert_string_equal(scratch_read(*state, "farm/shot.movie", NULL), "edited");

    assert_int_equal(unlink(scratch_path(*state, "farm/shot.movie")), 0);
    assert_ends(RUN(*state, "export", "shot.blend", "-o", "farm"), 0, "1 of 1 file");
    assert_string_equal(scratch_list(*state, "farm/shot_files"), "export.json notes.txt");
}

static void errors_say_what_to_do(void **state) {
    assert_ends(PROGRAM_RUN_WITH(*state, WITHOUT_BLENDER, "render", "shot.blend"), 3,
                "apt install blender");
    assert_ends(RUN(*state, "check", "shot.blend", "--blender=bin"), 3, "'bin' is not a program");
    assert_ends(RUN(*state, "check", "none.blend"), 2, "none.blend: error: cannot read");
    assert_ends(RUN(*state, "export", "a.movie", "-o", "farm"), 2, "export needs a .blend");
    assert_ends(RUN(*state, "export", "shot.blend"), 2, "-o DIR");
    assert_ends(RUN(*state, "export", "shot.blend", "-o", ""), 2, "-o");
    assert_ends(PROGRAM_RUN_WITH(*state,
                                 (struct program_setting){.variable = "XDG_CACHE_HOME=/dev/null"},
                                 "check", "shot.blend", "--blender=bin/blender"),
                3, "set XDG_CACHE_HOME");
    assert_int_equal(run_count(*state), 0);
}

static void a_failure_of_blender_has_its_cause_and_leaves_nothing(void **state) {
    static const struct {
        const char *quirk, *cause;
        int status;
    } failures[] = {
        {"error='\"no frames\"'", "shot.blend: error: no frames", 2},
        {"error='\"[Errno 28] No space\"'", "No space", 3},
        {"echo 'Error: File format is not supported'; exit 1", "cannot read it: File format", 2},
        {"echo 'Warning: File written by newer Blender binary (403.32)'", "needs a newer Blender",
         2},
        {"echo \"ModuleNotFoundError: No module named 'numpy'\"; exit 1", "python3-numpy", 3},
        {"ulimit -c 0; kill -SEGV $$", "the file may be damaged", 2},
        {"kill -KILL $$", "the memory may have run out", 3},
        {"echo Goodbye; exit 0", "left no export; the last that it said was: Goodbye", 3},
        {"printf BLENDER-v403 >shot.blend; exit 1", "saved by Blender 4.3", 2}};
    for (size_t index = 0; index < ARRAY_COUNT(failures); index++) {
        scratch_write(*state, "quirk", failures[index].quirk);
        assert_ends(RUN(*state, "render", "shot.blend"), failures[index].status,
                    failures[index].cause);
    }
    scratch_write(*state, "bin/blender", "#!/bin/sh\necho Blender 2.93.5\nexit 1\n");
    assert_ends(RUN(*state, "render", "shot.blend"), 3, "this is Blender 2.93; install 3.4");
    assert_int_equal(export_count(*state), 0);
}

#define START(scratch, ...)                                                                        \
    PROCESS_START(scratch, process_patchlight(), __VA_ARGS__, "shot.blend", "--blender=bin/blender")

static void a_signal_ends_blender_and_leaves_no_export(void **state) {
    scratch_write(*state, "quirk", "echo $$ >id; mkdir busy; exec sleep 1000\n");
    struct process process = START(*state, "check");
    process_await_names(process, "busy", 0);
    assert_int_equal(kill(process.id, SIGINT), 0);
    assert_ends(process_wait(process), 128 + SIGINT, "");
    assert_int_equal(export_count(*state), 0);
    pid_t blender = (pid_t)strtol(scratch_read(*state, "id", NULL), NULL, 10);
    assert_true(kill(blender, 0) != 0 && errno == ESRCH);
}

static void jobs_that_start_together_share_one_export(void **state) {
    scratch_write(*state, "quirk", "sleep 0.2\n");
    struct process first = START(*state, "check"), second = START(*state, "check");
    assert_ends(process_wait(first), 0, "");
    assert_ends(process_wait(second), 0, "");
    assert_int_equal(run_count(*state), 1);
}

static void a_watch_follows_the_blend(void **state) {
    struct process process = START(*state, RENDER_QUICKLY, "--watch");
    process_await_words(process, "waiting for a change", 1);
    assert_int_equal(
        rename(scratch_write(*state, "new", BARE_MOVIE), scratch_path(*state, "shot.blend")), 0);
    const char *said = process_await_words(process, "waiting for a change", 2);
    assert_int_equal(kill(process.id, SIGTERM), 0);
    assert_ends(process_wait(process), 128 + SIGTERM, "");
    assert_contains(said, "frame 1 (1 of 1)");
    assert_int_equal(run_count(*state), 2);
}

#define BLENDER_TEST(test) cmocka_unit_test_setup_teardown(test, setup, scratch_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        BLENDER_TEST(an_export_renders_the_same_bytes_without_blender),
        BLENDER_TEST(blender_gets_the_exporter_and_names_stay_text),
        BLENDER_TEST(only_a_change_exports_again),
        BLENDER_TEST(a_file_that_is_saved_during_its_export_is_exported_again),
        BLENDER_TEST(warnings_and_inputs_outlast_the_export),
        BLENDER_TEST(an_export_never_costs_the_user_a_file),
        BLENDER_TEST(errors_say_what_to_do),
        BLENDER_TEST(a_failure_of_blender_has_its_cause_and_leaves_nothing),
        BLENDER_TEST(a_signal_ends_blender_and_leaves_no_export),
        BLENDER_TEST(jobs_that_start_together_share_one_export),
        BLENDER_TEST(a_watch_follows_the_blend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
