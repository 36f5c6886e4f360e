#include "tests/geometry/movie_checks.h"

static void a_move_goes_from_the_value_at_its_start(void **state) {
    static const struct position cases[] = {
        {"at 1 1 1\nmove to 5 1 1 time 2", 0.5, {2, 1, 1}},
        {"at 1 1 1\nmove by 4 0 0 time 2", 9, {5, 1, 1}},
        {"move to 3 4 0 speed 10", 0.25, {1.5, 2, 0}},
        {"at 1 2 3\nmove to z=5 time 1", 0.5, {1, 2, 4}},
        {"time 10 20\nmove by 4 0 0 time 2", 11, {2, 0, 0}},
        {"move by 4 0 0 time 1 start 2", 1, {0, 0, 0}},
        {"move by 4 0 0 time 0 start .3", 0.3, {4, 0, 0}},
        {"move by 2 0 0 time 1\nmove by 0 0 2 time 2", 1, {2, 0, 1}},
        {"move by 2 0 0 time 1\nmove by 1 0 0 time 1 start .5", 2, {2, 0, 0}},
        {"move to 9 9 9 time 1 start 2\nmove to 1 0 0 time 1", 5, {1, 0, 0}},
        {"key 0 at 0\nkey 4 at 4 8 0\nmove by -1 0 0 time 1 start 1", 2, {0, 4, 0}},
        {"at (t) 0 0\nmove to 0 0 0 time 1 start 2", 2.5, {1, 0, 0}},
        {"clock c offset .25 modulus 1\nclock c\nmove by 4 0 0 time 1", 3, {1, 0, 0}},
        {"move to b time 1\nobject b point\nat 2 4 6", 0.5, {1, 2, 3}},
        {"move to b time 1 start 2\nobject b point\nmove by 3 0 0 time 1", 3, {3, 0, 0}},
        {"at 1 0 0\nmove to b time 1\nobject b point\nat 7 0 0\nmove to a time 1", 1, {7, 0, 0}},
        {"parent c\nmove to b time 1\nobject b point\nat 1 2 3\nobject c point\nat 5 5 5\nsize "
         "2\nangle 0 0 90",
         1,
         {1, 2, 3}},
    };
    assert_columns(*state, 3, cases, ARRAY_COUNT(cases));
}

#define MOVE "move by 32 0 0 time 1 "

static void an_action_can_vary_loop_and_return(void **state) {
    static const struct position cases[] = {
        {MOVE "vary linear", 0.25, {8, 0, 0}},
        {MOVE "vary ease", 0.25, {5, 0, 0}},
        {MOVE "vary ease-in", 0.25, {2, 0, 0}},
        {MOVE "vary ease-out", 0.25, {14, 0, 0}},
        {MOVE "vary (t ^ 3) start 1", 1.5, {4, 0, 0}},
        {MOVE "vary 0 0  .5 1.5  1 1", 0.25, {24, 0, 0}},
        {MOVE "vary .5 .25", 0.75, {20, 0, 0}},
        {MOVE "loop 3", 2.25, {8, 0, 0}},
        {MOVE "loop 3", 7, {32, 0, 0}},
        {MOVE "loop 1.5", 7, {16, 0, 0}},
        {MOVE "pingpong 2", 3.25, {24, 0, 0}},
        {MOVE "pingpong 2", 7, {0, 0, 0}},
        {MOVE "pingpong 1.5", 7, {32, 0, 0}},
        {MOVE "pingpong 1 vary ease-in", 1.75, {2, 0, 0}},
    };
    assert_columns(*state, 3, cases, ARRAY_COUNT(cases));
}

static void turning_and_resizing_carry_the_x_axis(void **state) {
    static const struct position cases[] = {
        {"turn by 0 0 720 time 1", 0.125, {0, 1, 0}},
        {"angle 0 0 10\nturn to 0 0 190 speed 80", 1, {0, 1, 0}},
        {"turn by 180 axis 0 0 1 speed 90", 1, {0, 1, 0}},
        {"angle 0 0 90\nturn by 90 axis 1 0 0 time 1", 1, {0, 0, 1}},
        {"turn by 90 axis 0 0 1 time 1\nturn by 90 axis 1 0 0 time 1 start 1",
         1.5,
         {0, HALF_ROOT_2, HALF_ROOT_2}},
        {"angle 30 axis 0 0 -1\nturn to 90 axis 0 0 1 time 1", 0.5, {HALF_ROOT_3, 0.5, 0}},
        {"angle 40 axis 1 2 3\nturn to 0 0 90 time 1", 1, {0, 1, 0}},
        {"angle 10 20 30\nturn to b time 1\nobject b point\nangle 120 axis 1 1 1", 1, {0, 1, 0}},
        {"size 2\nresize to 4 time 1", 0.5, {3, 0, 0}},
        {"size 2\nresize by 3 1 1 time 1", 1, {6, 0, 0}},
        {"resize to 5 speed 2", 1, {3, 0, 0}},
        {"resize to b time 1\nobject b cube\nsize 7", 0.5, {4, 0, 0}},
    };
    assert_columns(*state, 0, cases, ARRAY_COUNT(cases));
}

static void colours_change_by_action_and_by_interpolation(void **state) {
    static const struct {
        const char *lines;
        double red, green, blue, alpha;
    } cases[] = {
        {"color 1 0 0\ncoloring to blue time 1", 0.5, 0, 0.5, 1},
        {"coloring to 0 0 0 0 time 1", 0.4, 0.4, 0.4, 0.5},
        {"coloring by -.4 0 0 time 1", 0.6, 0.8, 0.8, 1},
        {"color 0 0 0\ncoloring to hsv 120 1 1 speed .5", 0, 0.25, 0, 1},
        {"color 0 0 0\ncoloring to b time 1\nobject b cube\ncolor 1 .5 0", 0.5, 0.25, 0, 1},
        {"interpolate a.color key 0 1 value 1 0 0  0 1 0", 1, 1, 0, 1},
        {"interpolate a.color key 0 1 value 1 0 0  0 0 1", 1, 0, 1, 1},
        {"interpolate a.color key 0 1 value 1 1 1  0 0 1", 0.5, 0.5, 1, 1},
        {"interpolate a.color space 3d key 0 1 value 1 0 0  0 1 0", 0.5, 0.5, 0, 1},
        {"interpolate a.alpha key 0 1 value 1 0", 0.8, 0.8, 0.8, 0.5},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct look look = pose_of_cube(*state, cases[index].lines, 0.5).look;
        struct material material = look_apply(&look, material_default());
        assert_triple(material.color.axis, cases[index].red, cases[index].green, cases[index].blue,
                      FLOAT_ERROR);
        assert_near(material.alpha, cases[index].alpha, FLOAT_ERROR);
    }
}

#define PATH " key 0 .5 1 value 0 0 0  4 0 0  4 8 0"

static void an_interpolation_runs_over_its_cycle(void **state) {
    static const struct position positions[] = {
        {"interpolate a.at" PATH, 0.25, {2, 0, 0}},
        {"interpolate a.at" PATH, 3, {4, 8, 0}},
        {"time 2 6\ninterpolate \"a\".at space 3d" PATH, 5, {4, 4, 0}},
        {"interpolate a.at cycle 2" PATH, 5.5, {4, 4, 0}},
        {"interpolate a.at cycle 2 start 1" PATH, 1.5, {2, 0, 0}},
        {"at 7\ninterpolate a.at start 1" PATH, 0.5, {7, 7, 7}},
        {"at 7\ninterpolate a.at enabled false" PATH, 0.5, {7, 7, 7}},
        {"interpolate a.at algorithm step" PATH, 0.9, {4, 0, 0}},
        {"interpolate a.at algorithm smooth key 0 1 value 0 0 0 32 0 0", 0.25, {5, 0, 0}},
        {"interpolate a.at key 0 .5 1 value 0 0 0  4 0 0", 0.75, {4, 0, 0}},
        {"interpolate a.at key 0 .5 value 0 0 0  4 0 0  9 9 9", 0.75, {4, 0, 0}},
        {"interpolate a.at" PATH "\nkey 0 at 9\nkey 1 at 8\nmove by 1 time 1", 0.25, {2, 0, 0}},
        {"clock c scale .5\nclock c\ninterpolate a.at" PATH, 0.5, {2, 0, 0}},
    };
    static const struct position x_axes[] = {
        {"interpolate a.size key 0 .5 1 value 1 3 1", 0.25, {2, 0, 0}},
        {"interpolate a.angle space rotation key 0 1 value 0 0 1 0  0 0 1 270",
         0.5,
         {HALF_ROOT_2, -HALF_ROOT_2, 0}},
        {"angle 9 9 9\ninterpolate a.angle key 0 1 value 1 0 0 0  0 0 5 120",
         0.25,
         {HALF_ROOT_3, 0.5, 0}},
        {"interpolate a.angle key 0 1 value 0 0 0  0 0 360", 0.25, {0, 1, 0}},
    };
    assert_columns(*state, 3, positions, ARRAY_COUNT(positions));
    assert_columns(*state, 0, x_axes, ARRAY_COUNT(x_axes));
    const struct movie *movie = stage_load(
        *state,
        "t\n2\ninterpolate my.eye.focus space 2d key 0,1 value 2,0 6,1\nobject my.eye camera\n");
    assert_near(movie_pose_camera(movie, 0.5).focus_distance, 4, 0);
    assert_near(movie_pose_camera(movie, 0.5).aperture_radius, 0.5, 0);
}

static void bad_actions_and_interpolations_are_refused(void **state) {
    static const struct fault faults[] = {
        {"move 1 0 0 time 1", "'to' or 'by'"},
        {"move by 1 0 0", "either 'time D' or 'speed V'"},
        {"move by 1 0 0 time 1 speed 1", "either"},
        {"move by 1 0 0 speed 0", "above 0"},
        {"move by 1 0 0 time -1", "time must be"},
        {"move by 1 0 0 time 0,5", "decimal comma"},
        {"move to time 1", "found 0 numbers"},
        {"move by 1 time 1 loop 1 pingpong 1", "not both"},
        {"move by 1 time 1 vary .5 1 .2 0", "must rise"},
        {"move to sun time 1\nobject sun point\nat 0 0 1 0", "at infinity"},
        {"coloring to 2 0 0 time 1", "color must be"},
        {"interpolate thing key 0 value 1", "OBJECT.FIELD"},
        {"interpolate thing.at space color key 0 value 1 1 1", "does not fit"},
        {"interpolate thing.rough space 3d key 0 value 1 1 1", "does not fit"},
        {"interpolate thing.at key 0 1 value 1 2 3 4", "is 3 numbers"},
        {"interpolate thing.rough key 0 2 value 0 1", "from 0 to 1"},
        {"interpolate thing.rough key 1 0 value 0 1", "must rise"},
        {"interpolate thing.rough key 0 1 value 0 2", "rough must be"},
        {"interpolate thing.rough key 0 1 value 0,1 0,1", "decimal comma"},
        {"interpolate thing.rough cycle 0 key 0 value 0", "above 0"},
        {"interpolate thing.rough key 0 1", "needs"},
    };
    assert_faults(*state, "cube", faults, ARRAY_COUNT(faults));
}

static void an_action_that_outlasts_a_span_nobody_set_gets_a_note(void **state) {
    struct stage *stage = *state;
    pose_of_cube(stage, "move by 1 0 0 time 1\nturn by 0 0 90 speed 30", 0);
    assert_message(stage, 0, MESSAGE_NOTE, 5, "lasts until time 3, but the movie ends at 1");
    pose_of_cube(stage, "time 0 1\nturn by 0 0 90 speed 30", 0);
    assert_message(stage, 0, MESSAGE_NOTE, 0, "no camera");
    pose_of_cube(stage, "move by 1 0 0 time .3 start .7 loop 9", 0);
    assert_message(stage, 0, MESSAGE_NOTE, 0, "no camera");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_move_goes_from_the_value_at_its_start),
        STAGE_TEST(an_action_can_vary_loop_and_return),
        STAGE_TEST(turning_and_resizing_carry_the_x_axis),
        STAGE_TEST(colours_change_by_action_and_by_interpolation),
        STAGE_TEST(an_interpolation_runs_over_its_cycle),
        STAGE_TEST(bad_actions_and_interpolations_are_refused),
        STAGE_TEST(an_action_that_outlasts_a_span_nobody_set_gets_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
