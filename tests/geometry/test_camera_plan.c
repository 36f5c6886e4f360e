#include "tests/geometry/movie_checks.h"

#define CAMERA(name, first, last)                                                                  \
    name "\n\ncamera\n2\n" first " 0 0 0 0 1 0 0 0 0 0\n" last " 0 0 0 0 2 0 0 0 0 0\n"

static void the_first_enabled_camera_that_is_present_is_used(void **state) {
    struct stage *stage = *state;
    const struct movie *movie =
        stage_load(stage, "t\n9\n3\n" CAMERA("off", "0", "4") CAMERA("insert", "1", "2")
                              CAMERA("wide", "0", "4") "object off\nenabled false\nobject wide\n"
                                                       "key 0 lens 20\nkey 4 lens 60\nsky 1 1 1\n");
    assert_string_equal(movie_pose_camera(movie, 0.5).name, "wide");
    assert_string_equal(movie_pose_camera(movie, 1).name, "insert");
    assert_string_equal(movie_pose_camera(movie, 2).name, "insert");
    assert_string_equal(movie_pose_camera(movie, 3).name, "wide");
    assert_near(movie_pose_camera(movie, 3).lens_degrees, 50, 0);
    assert_int_equal(stage->messages.count, 0);
}

static void in_a_gap_the_last_camera_holds(void **state) {
    struct stage *stage = *state;
    const struct movie *movie =
        stage_load(stage, "t\n7\n2\n" CAMERA("late", "5", "6") CAMERA("early", "0", "2"));
    assert_message(stage, 0, MESSAGE_NOTE, 0, "at frame 4, so 'early' stands in");
    assert_string_equal(movie_pose_camera(movie, 4.9).name, "early");
    assert_near(movie_pose_camera(movie, 4.9).position[0], 2, 0);
    assert_string_equal(movie_pose_camera(movie, -1).name, "early");
    assert_string_equal(movie_pose_camera(movie, 7).name, "late");
}

static void the_default_camera_fits_the_sphere_about_a_cube(void **state) {
    struct stage *stage = *state;
    const struct movie *movie =
        stage_load(stage, "t\n1\nobject a cube\nat 5e6 0 0\nobject b camera\nenabled false\n");
    assert_message(stage, 0, MESSAGE_NOTE, 0, "frames the whole scene");
    struct camera_pose camera = movie_pose_camera(movie, 0);
    double step = 1.05 * sqrt(0.75) / sin(PI / 12) / sqrt(6);
    assert_triple(camera.position, 5e6 + step, -2 * step, step, FLOAT_ERROR);
    assert_triple(camera.direction, -1 / sqrt(6), 2 / sqrt(6), -1 / sqrt(6), DOUBLE_ERROR);
}

static void assert_in_view(const struct camera_pose *camera, const double point[3],
                           double half_angle) {
    double along = 0, distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        along += (point[axis] - camera->position[axis]) * camera->direction[axis];
        distance = hypot(distance, point[axis] - camera->position[axis]);
    }
    assert_true(acos(along / distance) < half_angle);
}

static void the_default_camera_is_still_and_sees_all_motion(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n40\nimage 100 200\nobject a cube\nkey 0 size 1 angle 0 0 0\n"
                           "key 1 size 30 1 1 angle 0 200 500\n"
                           "object b cube\nkey 0 at 0\nkey .3 at 0 9 40\nkey 1 at 0\n");
    struct camera_pose first = movie_pose_camera(movie, 0);
    for (uint32_t frame = 1; frame <= movie->frame_count; frame++) {
        double time = movie_frame_time(movie, frame);
        struct camera_pose camera = movie_pose_camera(movie, time);
        assert_memory_equal(camera.position, first.position, sizeof first.position);
        for (uint32_t corner = 0; corner < 16; corner++) {
            struct object_pose pose = movie_pose_object(movie, corner / 8, time);
            double local[3], world[3];
            for (int axis = 0; axis < 3; axis++)
                local[axis] = (corner >> axis & 1) - 0.5;
            transform_point(&pose.to_world, local, world);
            assert_in_view(&camera, world, atan(tan(PI / 12) / 2));
        }
    }
}

static void the_default_camera_never_sees_a_flat_model_edge_on(void **state) {
    static const struct {
        const char *script;
        double normal[3];
    } cases[] = {{"t\n1\nobject a polygon\npoints 1 0 0  0 1 0  0 0 1\n", {1, 1, 1}},
                 {"t\n1\nobject a quad\nangle 0 -45 0\n", {-1, 0, 1}},
                 {"t\n1\nobject a polygon\npoints 0 0 0  1 -2 1  2 -1 1\n", {-1, 1, 3}}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct camera_pose camera = movie_pose_camera(stage_load(*state, cases[index].script), 0);
        const double *normal = cases[index].normal, *view = camera.direction;
        double along = normal[0] * view[0] + normal[1] * view[1] + normal[2] * view[2];
        assert_true(fabs(along) > 0.2 * hypot(normal[0], hypot(normal[1], normal[2])));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_first_enabled_camera_that_is_present_is_used),
        STAGE_TEST(in_a_gap_the_last_camera_holds),
        STAGE_TEST(the_default_camera_fits_the_sphere_about_a_cube),
        STAGE_TEST(the_default_camera_is_still_and_sees_all_motion),
        STAGE_TEST(the_default_camera_never_sees_a_flat_model_edge_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
