/* --cache saves the work of lighting and never changes a byte, whatever state its files are in. */
#include <glob.h>
#include <jansson.h>
#include <sys/stat.h>

#include "tests/render/farm_checks.h"

#define RENDER(...)                                                                                \
    "render", "room.movie", "--quality=draft", "--format=pfm", "--stats=s.json", __VA_ARGS__

static json_int_t statistic(struct scratch *scratch, const char *name) {
    json_t *stats = json_load_file(scratch_path(scratch, "s.json"), 0, NULL);
    assert_true(json_is_integer(json_object_get(stats, name)));
    json_int_t value = json_integer_value(json_object_get(stats, name));
    json_decref(stats);
    return value;
}

static void write_and_render_whole(struct scratch *scratch, const char *more) {
    write_room_movie(scratch, more);
    assert_ends(PROGRAM_RUN(scratch, RENDER("-o", "whole")), 0, "");
}

static void render_through_cache(struct scratch *scratch) {
    assert_ends(PROGRAM_RUN(scratch, RENDER("-o", "x", "--cache", "c", "--strict")), 0, "");
    assert_same_as_whole(scratch, "x");
}

static void a_later_job_reuses_the_solution_and_the_elements(void **state) {
    /* The detour brings new elements into view. */
    write_and_render_whole(*state, "object view\nkey 0.5 at 0.8 -1.6 0");
    assert_ends(PROGRAM_RUN(*state, RENDER("-o", "x", "--cache", "c", "--frames", "1")), 0, "");
    json_int_t from_nothing = statistic(*state, "elements");
    render_through_cache(*state);
    assert_int_equal(statistic(*state, "solves"), 0);
    assert_in_range(statistic(*state, "elements"), 1, from_nothing / 2);
    render_through_cache(*state);
    assert_int_equal(statistic(*state, "elements"), 0);
}

static void changing_light_is_kept_for_each_frame(void **state) {
    write_and_render_whole(*state, "object block\nkey 0 angle 0 0 0\nkey 1 angle 0 0 40");
    assert_ends(PROGRAM_RUN(*state, RENDER("-o", "x", "--cache", "c", "--frames", "2")), 0, "");
    render_through_cache(*state);
    assert_int_equal(statistic(*state, "solves"), ROOM_FRAME_COUNT - 1);
}

static void a_mesh_that_deforms_or_is_replaced_is_kept_too(void **state) {
    write_and_render_whole(*state, write_sail_sequence(*state));
    assert_ends(PROGRAM_RUN(*state, RENDER("-o", "x", "--cache", "c", "--frames", "2-3")), 0, "");
    render_through_cache(*state);
    assert_int_equal(statistic(*state, "solves"), 1);
}

static void an_edit_or_another_setting_is_lit_afresh(void **state) {
    write_and_render_whole(*state, "");
    render_through_cache(*state);
    assert_ends(PROGRAM_RUN(*state, RENDER("-o", "y", "--cache", "c", "--level", "radiosity")), 0,
                "");
    assert_int_equal(statistic(*state, "solves"), 1);
    write_and_render_whole(*state, "object block\ncolor 0 1 0");
    render_through_cache(*state);
    assert_int_equal(statistic(*state, "solves"), 1);
}

static void what_does_not_bear_on_the_light_keeps_it(void **state) {
    write_room_movie(*state, "");
    assert_ends(PROGRAM_RUN(*state, RENDER("-o", "x", "--cache", "c")), 0, "");
    write_and_render_whole(
        *state, "# A comment\ntonemap filmic\nfog 1 1 1 0.1\ncaption Hello\nimage 36 10");
    render_through_cache(*state);
    assert_int_equal(statistic(*state, "solves"), 0);
}

enum damage { DAMAGE_CUT, DAMAGE_FLIPPED, DAMAGE_VERSION, DAMAGE_KEY, DAMAGE_EMPTY, DAMAGE_COUNT };

static void spoil(const char *path, enum damage damage) {
    static const long offsets[DAMAGE_COUNT] = {
        [DAMAGE_FLIPPED] = 200, [DAMAGE_VERSION] = 20, [DAMAGE_KEY] = 30};
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    if (!offsets[damage]) {
        assert_int_equal(truncate(path, damage == DAMAGE_CUT ? status.st_size / 2 : 0), 0);
        return;
    }
    FILE *stream = fopen(path, "r+b");
    assert_non_null(stream);
    assert_int_equal(fseek(stream, offsets[damage], SEEK_SET), 0);
    int byte = fgetc(stream);
    assert_int_equal(fseek(stream, offsets[damage], SEEK_SET), 0);
    assert_int_equal(fputc(byte ^ 3, stream), byte ^ 3);
    assert_int_equal(fclose(stream), 0);
}

static void damaged_and_foreign_files_are_rebuilt(void **state) {
    write_and_render_whole(*state, "");
    json_int_t from_nothing = statistic(*state, "elements");
    render_through_cache(*state);
    for (enum damage damage = 0; damage < DAMAGE_COUNT; damage++) {
        glob_t found;
        assert_int_equal(glob(scratch_path(*state, "c/*/*"), 0, NULL, &found), 0);
        for (size_t index = 0; index < found.gl_pathc; index++)
            spoil(found.gl_pathv[index], damage);
        globfree(&found);
        render_through_cache(*state);
        assert_int_equal(statistic(*state, "solves"), 1);
        assert_int_equal(statistic(*state, "elements"), from_nothing);
    }
    render_through_cache(*state);
    assert_int_equal(statistic(*state, "solves"), 0);
}

static void many_processes_share_it_at_once(void **state) {
    enum { JOB_COUNT = 4 };
    write_and_render_whole(*state, "");
    struct process jobs[JOB_COUNT];
    for (int index = 0; index < JOB_COUNT; index++)
        jobs[index] = PROCESS_START(*state, process_patchlight(),
                                    RENDER("-o", "x", "--cache", "c", "--strict", "--threads=1"));
    for (int index = 0; index < JOB_COUNT; index++)
        assert_ends(process_wait(jobs[index]), 0, "");
    assert_same_as_whole(*state, "x");
    render_through_cache(*state);
    assert_int_equal(statistic(*state, "elements"), 0);
}

static void a_cache_that_cannot_be_written_costs_no_frame(void **state) {
    write_and_render_whole(*state, "");
    scratch_write(*state, "c", "not a folder");
    assert_ends(PROGRAM_RUN(*state, RENDER("-o", "x", "--cache", "c")), 0, "c: warning: cannot ");
    assert_same_as_whole(*state, "x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_later_job_reuses_the_solution_and_the_elements),
        SCRATCH_TEST(changing_light_is_kept_for_each_frame),
        SCRATCH_TEST(a_mesh_that_deforms_or_is_replaced_is_kept_too),
        SCRATCH_TEST(an_edit_or_another_setting_is_lit_afresh),
        SCRATCH_TEST(what_does_not_bear_on_the_light_keeps_it),
        SCRATCH_TEST(damaged_and_foreign_files_are_rebuilt),
        SCRATCH_TEST(many_processes_share_it_at_once),
        SCRATCH_TEST(a_cache_that_cannot_be_written_costs_no_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
