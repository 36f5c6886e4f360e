/* One movie in several forms: retyped, with --set, on a turntable, and as the set of another. */
#include <stdio.h>

#include "geometry/base/array.h"
#include "geometry/script/script.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#define HEAD "A movie\n3\nsky 1 1 1\n"
#define BOX HEAD "object view camera\nat 0 -5 1\nlookat 0 1 1\nobject box cube\n"

/* NULL on failure. */
static struct movie *load(struct scratch *scratch, const char *text, struct script_choices choices,
                          struct inputs *inputs, struct error *err) {
    struct messages messages = {0};
    struct movie *movie =
        script_load_with(scratch_write(scratch, "a.movie", text), choices, inputs, &messages, err);
    messages_clear(&messages);
    return movie;
}

static struct movie *load_well(struct scratch *scratch, const char *text,
                               struct script_choices choices, struct inputs *inputs) {
    struct error err = {0};
    struct movie *movie = load(scratch, text, choices, inputs, &err);
    if (!movie)
        fail_msg("line %zu: %s", err.line, err.cause);
    return movie;
}

static void an_edit_bears_on_its_own_stage_and_the_later_ones(void **state) {
    static const struct {
        const char *before, *after;
        enum bearing_on first;
    } edits[] = {
        {BOX "size 2",
         "\xEF\xBB\xBFOther\r\n3\r\nsky 1,1,1 # white\n\nobject  view camera\n at 0 -5 1\nlookat 0 "
         "1 1\nobject box cube\nsize 2.0",
         ON_NOTHING},
        {BOX "size 2", BOX "let a 1\nlet b 7\nsize (a + 1)\nfps 30", ON_NOTHING},
        {BOX "size 2", BOX "include more.inc\nbookmark far at 9 9 9 lookat 0 0 0", ON_NOTHING},
        {BOX "caption \"a b\"", BOX "caption \"a  b\"", ON_SCREEN},
        {BOX, BOX "tonemap filmic\nfog 1 1 1 0.1", ON_PICTURE},
        {BOX "color hex 100e00", BOX "color hex 000100", ON_LIGHT},
        {BOX "key 1 color 1 0 0", BOX "key 1 light 1 0 0", ON_LIGHT},
        {BOX "color 1 0 0\nobject b cube", BOX "object b cube\ncolor 1 0 0", ON_LIGHT},
        {BOX "object b point\nat 0 0 1", BOX "object b point\nat 0 0 2", ON_LIGHT},
        {BOX "key 1 color 1 0 0 size 1", BOX "key 1 color 1 0 0 size 2", ON_SHAPES},
        {BOX "let a (t)\nsize (a*2)", BOX "let a (t*t)\nsize (a*2)", ON_SHAPES},
        {BOX "let a 2\nmove by 1 time 1 vary (t^a)", BOX "let a 3\nmove by 1 time 1 vary (t^a)",
         ON_SHAPES},
        {BOX "let a 2\nat z=(a)", BOX "let a 3\nat z=(a)", ON_SHAPES},
        {BOX "at x=2", BOX "at z=2", ON_SHAPES},
        {BOX "object view\nkey 1 bookmark b\nbookmark b at 1 2 3 lookat 0 0 0",
         BOX "object view\nkey 1 bookmark b\nbookmark b at 1 2 4 lookat 0 0 0", ON_SHAPES},
        {BOX "bookmark b at 1 2 3 lookat 0 0 0 lens 20\nobject view\nkey 1 bookmark b",
         BOX "bookmark b at 1 2 3 lookat 0 0 0 lens 30\nobject view\nkey 1 bookmark b", ON_SHAPES},
        {BOX "bookmark b at 1 2 3 lookat 0 0 0 lens 20\nobject view\nkey 1 bookmark b",
         BOX "bookmark b at 1 2 3 lookat 0 0 0 lens 20 mm\nobject view\nkey 1 bookmark b",
         ON_SHAPES},
        {BOX, BOX "object view\nobject b point\nlight 1 1 1", ON_LIGHT},
        {BOX "object b cube\nthin", BOX "object b cube\nobject box\nthin", ON_SHAPES},
        {BOX, BOX "thin", ON_SHAPES},
        {"A\n3\n", "A\n4\n", ON_SHAPES},
        {"A\n3\n1\nb\n\ncube\n1\n0 1 1 1 1 0 0 0 0 0 0",
         "A\n3\n1\nb\n\ncube\n1\n0 1 1 1 1 0 0 0 0 0 9", ON_SHAPES}};
    scratch_write(*state, "more.inc", "size 2\n");
    for (size_t index = 0; index < ARRAY_COUNT(edits); index++) {
        struct inputs before = {0}, after = {0};
        movie_destroy(load_well(*state, edits[index].before, (struct script_choices){0}, &before));
        movie_destroy(load_well(*state, edits[index].after, (struct script_choices){0}, &after));
        for (enum bearing_on stage = 0; stage < ON_NOTHING; stage++)
            if (digest_equal(before.meanings[stage], after.meanings[stage]) !=
                (stage < edits[index].first))
                fail_msg("edit %zu at stage %d", index, stage);
        inputs_release(&before);
        inputs_release(&after);
    }
}

static struct script_choices setting(const char *name, const char *value) {
    return (struct script_choices){.override_count = 1,
                                   .overrides = {{span_of(name), span_of(value), false}}};
}

#define LETS BOX "let R 1\nlet r 2\nlet Far (10*r)\nat (R) (r) (Far)\n"

static void set_overrides_a_let(void **state) {
    static const struct {
        const char *name, *value;
        double at[3];
    } cases[] = {{"r", "3", {1, 3, 30}}, {"R", "-2*t", {-2, 2, 20}}, {"far", "r+R", {1, 2, 3}}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct movie *movie =
            load_well(*state, LETS, setting(cases[index].name, cases[index].value), NULL);
        for (int axis = 0; axis < 3; axis++)
            assert_near(movie_pose_object(movie, 1, 1).to_world.row[axis][3], cases[index].at[axis],
                        0);
        movie_destroy(movie);
    }
}

static void a_wrong_name_is_answered_with_the_right_ones(void **state) {
    struct error err = {0};
    assert_null(load(*state, LETS, setting("near", "1"), NULL, &err));
    assert_contains(err.cause, "no 'let' is named 'near' (for --set); there are 'R', 'r', 'Far'");
    assert_null(load(*state, LETS "size (near)", (struct script_choices){0}, NULL, &err));
    assert_contains(err.cause, "names are 'R', 'r', 'Far'");
    assert_null(load(*state, LETS, setting("r", "1,5"), NULL, &err));
    assert_contains(err.cause, "--set r: ");
}

static void a_turntable_goes_once_around_what_the_camera_looks_at(void **state) {
    static const double places[][2] = {{0, -5}, {-6, 1}, {0, 7}, {6, 1}};
    struct movie *movie = load_well(*state, BOX "object sign quad\nlookat viewer",
                                    (struct script_choices){.turntable_frame_count = 4}, NULL);
    assert_int_equal(movie->frame_count, 4);
    for (uint32_t frame = 1; frame <= 4; frame++) {
        struct camera_pose camera = movie_pose_camera(movie, movie_frame_time(movie, frame));
        for (int axis = 0; axis < 2; axis++) {
            assert_near(camera.position[axis], places[frame - 1][axis], 1e-12);
            assert_near(camera.position[axis] + 6 * camera.direction[axis], axis, 1e-12);
        }
    }
    assert_int_equal(movie->objects[1].changes, 0);
    assert_true(movie->objects[2].changes & CHANGE_PLACEMENT);
    assert_true(movie_pose_object(movie, 2, 0.25).to_world.row[0][2] < -0.9);
    movie_destroy(movie);
}

static void a_movie_may_be_the_set_of_another(void **state) {
    scratch_write(
        *state, "sets/room.movie",
        "A room, whose title is no statement\n48\n1\ncrate\n\ncube\n1\n0 1 0 0 1 0 0 0 0 0 0\n"
        "image 64 32\nfps 12\nsky 1 1 1\nobject view camera\nkey 0 at 0 -5 0\nkey 8 at 0 -6 0\n");
    struct movie *movie = load_well(*state, "Its own\n2\ninclude sets/room.movie\n",
                                    (struct script_choices){0}, NULL);
    assert_int_equal(movie->frame_count, 2);
    assert_int_equal(movie->width, 64);
    assert_near(movie_pose_camera(movie, movie_frame_time(movie, 2)).position[1], -6, 0);
    movie_destroy(movie);

    movie =
        load_well(*state,
                  "Another shot\n2\nimage 20 10\ninclude sets/room.movie\nobject crate\nsize 2\n"
                  "object view camera\nkey 0 at 3 0 0\nkey 2 at 4 0 0\n",
                  (struct script_choices){0}, NULL);
    assert_int_equal(movie->width, 20);
    assert_near(movie->frames_per_second, 12, 0);
    assert_near(movie->end_time, 2, 0);
    assert_near(movie_pose_camera(movie, 2).position[0], 4, 0);
    assert_near(movie_pose_object(movie, 0, 0).to_world.row[0][0], 2, 0);
    movie_destroy(movie);

    struct error err = {0};
    assert_null(load(*state, "A clash\n2\ninclude sets/room.movie\nobject crate cube\n",
                     (struct script_choices){0}, NULL, &err));
    assert_contains(err.cause, "room.movie already defines an object named 'crate'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(an_edit_bears_on_its_own_stage_and_the_later_ones),
        SCRATCH_TEST(set_overrides_a_let),
        SCRATCH_TEST(a_wrong_name_is_answered_with_the_right_ones),
        SCRATCH_TEST(a_turntable_goes_once_around_what_the_camera_looks_at),
        SCRATCH_TEST(a_movie_may_be_the_set_of_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
