#include "tests/geometry/movie_checks.h"

#define SHOW_TIME "at (t) 0 0\n"

static void a_clock_shifts_loops_and_scales(void **state) {
    static const struct position cases[] = {
        {SHOW_TIME "clock c\nclock c offset -15 modulus 10", 29, {4, 0, 0}},
        {SHOW_TIME "clock c offset -15 modulus 10\nclock C", 2, {7, 0, 0}},
        {SHOW_TIME "clock c\nclock c scale -2 offset 1", 29, {-60, 0, 0}},
        {SHOW_TIME "clock c\nclock c from d modulus 4 scale 3\nclock d offset 1 scale 2",
         2,
         {6, 0, 0}},
        {SHOW_TIME "clock c\nclock c modulus .1", 0.3, {0, 0, 0}},
        {SHOW_TIME "clock c\nclock c offset (t*t)", 3, {12, 0, 0}},
        {"clock c modulus 1\nclock c\nkey 0 at 0\nkey 1 at 8", 2.25, {2, 2, 2}},
        {SHOW_TIME "parent b\nobject b point\nparent c\nobject c point\nclock k\nclock k scale 2",
         3,
         {6, 0, 0}},
        {SHOW_TIME "parent b\nclock own\nobject b point\nat 0 (t) 0\nclock k\nclock k scale "
                   "2\nclock own scale 5",
         1,
         {5, 2, 0}},
    };
    assert_columns(*state, 3, cases, ARRAY_COUNT(cases));
}

static void presence_is_on_the_objects_clock(void **state) {
    static const char lines[] = "visible .25 .5\nclock blink\nclock blink modulus 1";
    assert_false(pose_of_cube(*state, lines, 3.2).visible);
    assert_true(pose_of_cube(*state, lines, 3.25).visible);
    assert_true(pose_of_cube(*state, lines, 3.5).visible);
    assert_false(pose_of_cube(*state, lines, 3.6).visible);
}

static void curves_blend_keys_and_classic_vertices(void **state) {
    static const struct position cases[] = {
        {"curve step\nkey 0 at 1\nkey 1 at 2", 0.99, {1, 1, 1}},
        {"curve step\nkey 0 at 1\nkey 1 at 2", 1, {2, 2, 2}},
        {"key 0 at 0\nkey 1 at 32 0 0\ncurve smooth", 0.25, {5, 0, 0}},
        {"curve smooth\nkey 0 at 0\nkey 1 at 1 0 0\nkey 2 at 2 0 0\nkey 3 at 3 0 0",
         1.25,
         {1.25, 0, 0}},
    };
    assert_columns(*state, 3, cases, ARRAY_COUNT(cases));
    const struct movie *movie =
        stage_load(*state, "t\n9\n1\nbox\n\ncube\n3\n0 1 1 1 1 0 0 0 0 0 0\n1 1 1 1 1 1 4 0 0 0 "
                           "0\n3 1 1 1 1 9 0 0 0 0 0\nobject box\ncurve smooth\n");
    assert_position(movie_pose_object(movie, 0, 1), 1, 4, 0);
    /* The parabola through the three keys of X has slope 2 at the middle one, where Y turns. */
    for (int side = -1; side <= 1; side += 2) {
        struct transform near = movie_pose_object(movie, 0, 1 + side * 1e-7).to_world;
        assert_near((near.row[0][3] - 1) / (side * 1e-7), 2, 1e-5);
        assert_near((near.row[1][3] - 4) / (side * 1e-7), 0, 1e-5);
    }
}

static void placement_follows_centres_and_parents(void **state) {
    static const struct position positions[] = {
        {"center 1 0 0\nangle 0 0 90", 0, {1, -1, 0}},
        {"center 0 0 -.5\nsize 3\nat 1 0 0", 0, {1, 0, 1}},
        {"at 1 0 0\nparent b\nobject b point\nat 0 0 5\nsize 2\nangle 0 0 (90*t)", 1, {0, 2, 5}},
    };
    static const struct position x_axes[] = {
        {"angle 120 axis 1 1 1", 0, {0, 1, 0}},
        {"angle 90 axis 1 1 1\nangle 0 0 180", 0, {-1, 0, 0}},
        {"key 0 angle 0 axis 0 0 2\nkey 1 angle 360 axis 0 0 2", 0.25, {0, 1, 0}},
    };
    static const struct position z_axes[] = {
        {"up y", 0, {0, -1, 0}},
        {"lookat b\nobject b point\nat (3*t) 0 4", 1, {0.6, 0, 0.8}},
        {"lookat b\nlookat 0 1 0\nobject b point\nat 1 0 0", 0, {0, 1, 0}},
        {"at 9 9 9\nlookat sun\nobject sun point\nat 0 3 4 0", 0, {0, 0.6, 0.8}},
        {"lookat viewer\nobject b camera\nat 0 -2 0\nlookat a\nvisible 0 .5\nobject c camera\nat 2 "
         "0 0",
         0,
         {0, -1, 0}},
        {"lookat viewer\nobject b camera\nat 0 -2 0\nvisible 0 .5\nobject c camera\nat 2 0 0",
         1,
         {1, 0, 0}},
    };
    assert_columns(*state, 3, positions, ARRAY_COUNT(positions));
    assert_columns(*state, 0, x_axes, ARRAY_COUNT(x_axes));
    assert_columns(*state, 2, z_axes, ARRAY_COUNT(z_axes));
}

static void cycles_are_errors_with_their_lines(void **state) {
    static const struct fault faults[] = {
        {"clock c from c", "cycle"},
        {"clock c from d\nclock d from e\nclock e from c\nclock c", "by way of 'e' on line 6"},
        {"clock c", "no clock is named 'c'"},
        {"clock c modulus -1", "modulus must be"},
        {"parent thing", "cycle"},
        {"lookat thing", "cycle"},
    };
    struct stage *stage = *state;
    assert_faults(stage, "cube", faults, ARRAY_COUNT(faults));
    assert_refused(stage, "t\n1\nobject a cube\nparent b\nobject b cube\nparent a\n", 6,
                   "the parent of 'b' on line 6, the parent of 'a' on line 4");
    assert_refused(stage, "t\n1\nobject a cube\nlookat b\nobject b cube\nlookat a\n", 6, "cycle");
    assert_refused(stage, "t\n1\nobject a cube\nlookat viewer\nobject b camera\nparent a\n", 6,
                   "cycle");
    assert_refused(stage, "t\n1\nobject a camera\nlookat viewer\n", 4, "itself");
    assert_refused(stage, "t\n1\nclock c scale 1\nclock c scale 2\n", 4, "line 3 already");
}

static const struct movie *try_chain(struct stage *stage, int count, const char *link) {
    const char *path = scratch_path(&stage->scratch, "chain.movie");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fputs("t\n1\n", file);
    for (int index = 0; index < count; index++)
        (void)fprintf(file, "object n%d point\nat 1 0 0\n%s n%d\n", index, link, index + 1);
    (void)fprintf(file, "object n%d point\n", count);
    assert_int_equal(fclose(file), 0);
    return stage_try_file(stage, path);
}

static void long_chains_work_up_to_their_limit(void **state) {
    struct stage *stage = *state;
    assert_non_null(try_chain(stage, 20000, "lookat"));
    assert_non_null(try_chain(stage, 999, "parent"));
    assert_position(movie_pose_object(stage->movie, 0, 0), 999, 0, 0);
    assert_null(try_chain(stage, 1000, "parent"));
    assert_contains(stage->err.cause, "limit of 1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_clock_shifts_loops_and_scales),
        STAGE_TEST(presence_is_on_the_objects_clock),
        STAGE_TEST(curves_blend_keys_and_classic_vertices),
        STAGE_TEST(placement_follows_centres_and_parents),
        STAGE_TEST(cycles_are_errors_with_their_lines),
        STAGE_TEST(long_chains_work_up_to_their_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
