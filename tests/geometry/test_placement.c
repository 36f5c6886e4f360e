#include "tests/geometry/movie_checks.h"

static void the_order_of_turns_is_a_vtk_actors(void **state) {
    static const double rows[3][4] = {{.24620194, -.66341395, .70658796, 1},
                                      {.79341204, .55667040, .24620194, 2},
                                      {-.55667040, .5, .66341395, 3}};
    const struct movie *movie = stage_load(*state, "t\n1\nobject a cube\nat 1 2 3\nangle 30 40 50");
    struct transform matrix = movie_pose_object(movie, 0, 0).to_world;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            assert_near(matrix.row[row][column], rows[row][column], 1e-8);
}

static void quarter_turns_are_exact_and_scale_comes_first(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n1\nobject a cube\nangle -270 180 36000090\nsize 2 -3 4\n");
    struct transform expected = {{{0, 0, -4, 0}, {-2, 0, 0, 0}, {0, -3, 0, 0}}};
    struct transform matrix = movie_pose_object(movie, 0, 0).to_world;
    assert_memory_equal(&matrix, &expected, sizeof matrix);
}

static void keys_at_0_and_360_make_one_turn(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n1\nobject a cube\nkey 0 angle 0 0 0\nkey 1 angle 0 0 360\n");
    for (int step = 0; step <= 24; step++)
        assert_column(movie_pose_object(movie, 0, step / 24.0), 0, cos(step * PI / 12),
                      sin(step * PI / 12), 0);
}

static void lookat_turns_z_and_angles_follow(void **state) {
    const struct movie *movie = stage_load(*state, "t\n1\nobject a quad\nat 1 0 0\nlookat 5 0 0\n"
                                                   "object b quad\nlookat 5 0 0\nangle 0 0 90\n"
                                                   "object c quad\nlookat 0 0 0\n");
    assert_column(movie_pose_object(movie, 0, 0), 2, 1, 0, 0);
    assert_column(movie_pose_object(movie, 0, 0), 1, 0, 0, 1);
    assert_column(movie_pose_object(movie, 1, 0), 2, 1, 0, 0);
    assert_column(movie_pose_object(movie, 1, 0), 0, 0, 0, 1);
    assert_column(movie_pose_object(movie, 2, 0), 2, 0, 0, 1);
}

static void a_camera_aims_and_then_turns_about_its_own_axes(void **state) {
    static const struct {
        const char *lines;
        double direction[3], up[3];
    } cases[] = {
        {"at 0 -5 0", {0, 1, 0}, {0, 0, 1}},
        {"at 0 -5 0\nangle 90 0 0", {0, 0, 1}, {0, -1, 0}},
        {"at 0 -5 0\nangle 0 90 0", {-1, 0, 0}, {0, 0, 1}},
        {"at 0 -5 0\nangle 0 0 90", {0, 1, 0}, {-1, 0, 0}},
        {"at 0 0 5", {0, 0, -1}, {0, 1, 0}},
        {"at 0 0 -5", {0, 0, 1}, {0, 1, 0}},
        {"at 1 1 1\nlookat 4 1 5\nsize 3", {0.6, 0, 0.8}, {-0.8, 0, 0.6}},
        {"at 1e-300 0 0", {-1, 0, 0}, {0, 0, 1}},
        {"at 0 0 0", {0, 1, 0}, {0, 0, 1}},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        char script[128];
        (void)snprintf(script, sizeof script, "t\n1\nobject eye camera\n%s\n", cases[index].lines);
        struct camera_pose camera = movie_pose_camera(stage_load(*state, script), 0);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(camera.direction[axis], cases[index].direction[axis], DOUBLE_ERROR);
            assert_near(camera.up[axis], cases[index].up[axis], DOUBLE_ERROR);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_order_of_turns_is_a_vtk_actors),
        STAGE_TEST(quarter_turns_are_exact_and_scale_comes_first),
        STAGE_TEST(keys_at_0_and_360_make_one_turn),
        STAGE_TEST(lookat_turns_z_and_angles_follow),
        STAGE_TEST(a_camera_aims_and_then_turns_about_its_own_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
