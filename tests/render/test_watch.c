/* --watch follows edits, and ends on the bytes that a plain run gives. */
#include <jansson.h>
#include <sys/wait.h>

#include "tests/render/farm_checks.h"

#define WAITING "waiting for a change"
#define CARD                                                                                       \
    "A card\n1\nimage 12 8\nobject floor quad\nsize 3\nobject card cube\nat 0 0 0.5\n"             \
    "object bulb point\nat 1 -1 3\nlight 9 9 9\nobject view camera\nat 0 -6 3\n"

struct session {
    struct scratch *scratch;
    struct process process;
    int round_count;
};

static pid_t watcher;

static struct process note_watcher(struct process process) {
    watcher = process.id;
    return process;
}

#define WATCH(scratch, ...)                                                                        \
    note_watcher(PROCESS_START(scratch, process_patchlight(), __VA_ARGS__, "a.movie", "--watch",   \
                               "-o", "x"))

/* As many editors do. Returns what the watch has said, once it waits again. */
static const char *save(struct session *session, const char *name, const char *text) {
    assert_int_equal(
        rename(scratch_write(session->scratch, "new", text), scratch_path(session->scratch, name)),
        0);
    return process_await_words(session->process, WAITING, ++session->round_count);
}

static double form_factor_rays(struct scratch *scratch) {
    json_t *stats = json_load_file(scratch_path(scratch, "s.json"), 0, NULL);
    assert_non_null(stats);
    double count = json_number_value(
        json_object_get(json_object_get(json_object_get(stats, "stages"), "form_factors"), "rays"));
    json_decref(stats);
    return count;
}

static void assert_as_plain_run(struct scratch *scratch) {
    assert_ends(PROGRAM_RUN(scratch, "render", "a.movie", "--format=pfm", "-o", "whole"), 0, "");
    assert_same_as_whole(scratch, "x");
}

static void lamps_and_colours_keep_the_form_factors(void **state) {
    scratch_write(*state, "a.movie", CARD);
    struct session session = {*state, WATCH(*state, "render", "--format=pfm", "--stats=s.json"), 1};
    const char *said = process_await_words(session.process, WAITING, 1);
    assert_contains(strstr(strstr(said, "a draft first"), "frame 1"), "now as chosen\nframe 1");
    assert_true(form_factor_rays(*state) > 0);

    save(&session, "a.movie", CARD "object card\ncolor 0.9 0.1 0.1\nobject bulb\nlight 9 4 2\n");
    assert_near(form_factor_rays(*state), 0, 0);
    assert_as_plain_run(*state);
    save(&session, "a.movie",
         CARD "object bulb\nat 1.2 0.1 0.3\nangle 180 0 0\nlight 90 90 90 spot 20 2\n");
    assert_near(form_factor_rays(*state), 0, 0);
    assert_as_plain_run(*state);
    save(&session, "a.movie", CARD "object card\nmirror 0.5\n");
    assert_true(form_factor_rays(*state) > 0);
    assert_contains(save(&session, "a.movie", CARD "# A note\nobject card\nmirror .50\n"),
                    "keeping 1 of 1");

    assert_int_equal(kill(session.process.id, SIGINT), 0);
    assert_ends(process_wait(session.process), 128 + SIGINT, "stopped watching");
}

static void errors_leave_it_waiting_for_the_files_that_it_lacks(void **state) {
    scratch_write(*state, "a.movie", FARM_MOVIE "colour 1\n");
    struct session session = {*state, WATCH(*state, RENDER_QUICKLY), 1};
    assert_contains(process_await_words(session.process, WAITING, 1), "a.movie:10: error: ");
    save(&session, "a.movie", FARM_MOVIE);
    assert_contains(save(&session, "sail.obj", FARM_MESH), "cannot find the material library");
    assert_contains(save(&session, "sail.mtl", FARM_MATERIAL), "again: sail.mtl differs");
    assert_int_equal(kill(session.process.id, SIGTERM), 0);
    assert_ends(process_wait(session.process), 128 + SIGTERM, "");
    render_whole(*state);
    assert_same_as_whole(*state, "x");
    assert_ends(PROGRAM_RUN(*state, "render", "none.movie", "--watch"), 2, "that exists");
}

/* The first frame would take days. */
static void an_edit_ends_the_frame_in_progress(void **state) {
    scratch_write(*state, "a.movie", CARD "image 96 64\n");
    struct session session = {*state, WATCH(*state, "render", "--level=path", "--spp=16000000"), 0};
    process_await_words(session.process, "now as chosen", 1);
    assert_contains(save(&session, "a.movie", CARD "oops\n"), "unknown statement 'oops'");
    assert_int_equal(kill(session.process.id, SIGHUP), 0);
    assert_ends(process_wait(session.process), 128 + SIGHUP, "");
    assert_string_equal(scratch_list(*state, "x"), ".patchlight frame_0001.png");
    assert_contains(scratch_read(*state, "x/.patchlight/frame_0001.png.json", NULL),
                    "being a draft");
}

/* A watch never ends by itself, so it must not outlive a test that fails. */
static int end_watch(void **state) {
    if (watcher > 0 && waitpid(watcher, NULL, WNOHANG) == 0 && kill(watcher, SIGTERM) == 0)
        (void)waitpid(watcher, NULL, 0);
    return scratch_teardown(state);
}

#define WATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_setup, end_watch)

int main(void) {
    const struct CMUnitTest tests[] = {
        WATCH_TEST(lamps_and_colours_keep_the_form_factors),
        WATCH_TEST(errors_leave_it_waiting_for_the_files_that_it_lacks),
        WATCH_TEST(an_edit_ends_the_frame_in_progress)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
