#include "tests/geometry/movie_checks.h"

#define ONE_CUBE "title\n5\n1\nbox\nabout\ncube\n"

static void the_sample_loads_with_its_warnings(void **state) {
    struct stage *stage = *state;
    const struct movie *movie = stage_load_file(stage, CLASSIC_MOVIE);
    assert_int_equal(movie->frame_count, 100);
    assert_int_equal(movie->width, 640);
    assert_int_equal(movie->height, 480);
    assert_int_equal(movie->object_count, 4);
    assert_int_equal(movie->mesh_count, 2);
    assert_true(movie->has_default_light);
    assert_int_equal(stage->messages.warning_count, 3);
    assert_message(stage, 0, MESSAGE_WARNING, 20, "more vertex rows");
    assert_message(stage, 1, MESSAGE_WARNING, 28, "backwards");
    assert_message(stage, 2, MESSAGE_WARNING, 29, "backwards");
    assert_message(stage, 3, MESSAGE_NOTE, 0, "default sky");

    assert_position(movie_pose_object(movie, 0, 0.375), 0, 0, 1.5);
    assert_true(movie_pose_object(movie, 0, 0.75).visible);
    assert_false(movie_pose_object(movie, 0, 0.76).visible);
    assert_false(movie_pose_object(movie, 1, 0.49).visible);
    assert_position(movie_pose_object(movie, 1, 1), 7, 0, 7);
    assert_false(movie_pose_object(movie, 2, 0.51).visible);
    assert_true(movie_pose_object(movie, 2, 0).look.color[0] < 0);
    struct camera_pose camera = movie_pose_camera(movie, 0.25);
    assert_string_equal(camera.name, "camera1");
    assert_triple(camera.position, 0, -20, 10, 0);
    assert_triple(camera.direction, 0, 2 / sqrt(5), -1 / sqrt(5), DOUBLE_ERROR);
    assert_triple(camera.up, 0, 1 / sqrt(5), 2 / sqrt(5), DOUBLE_ERROR);
    assert_near(camera.lens_degrees, 30, 0);
}

static void all_ten_values_blend(void **state) {
    const struct movie *movie =
        stage_load(*state, ONE_CUBE "2\n0  1 0 0 1  0 0 0  0 0 0\n4  0 1 .4 0  4 8 12  0 0 720\n");
    struct object_pose pose = movie_pose_object(movie, 0, 1);
    assert_position(pose, 1, 2, 3);
    assert_column(pose, 0, -1, 0, 0);
    assert_triple(pose.look.color, 0.75, 0.25, 0.1, FLOAT_ERROR);
    assert_near(pose.look.color[3], 0.75, 0);
}

static void two_vertices_at_one_time_jump(void **state) {
    const struct movie *movie = stage_load(*state, ONE_CUBE "4\n0 1 1 1 1 0 0 0 0 0 0\n"
                                                            "1 1 1 1 1 1 0 0 0 0 0\n"
                                                            "1 1 1 1 1 9 0 0 0 0 0\n"
                                                            "2 1 1 1 1 7 0 0 0 0 0\n");
    assert_position(movie_pose_object(movie, 0, 0.999), 0.999, 0, 0);
    assert_position(movie_pose_object(movie, 0, 1), 9, 0, 0);
    assert_position(movie_pose_object(movie, 0, 1.5), 8, 0, 0);
}

static void a_velocity_replaces_the_blend_until_the_next_vertex(void **state) {
    const struct movie *movie =
        stage_load(*state, ONE_CUBE "2\n0  0 0 0 1  1 0 0  0 0 0  0 2 0  0 0 90\n"
                                    "2  1 1 1 1  9 9 9  0 0 0\n");
    struct object_pose pose = movie_pose_object(movie, 0, 1);
    assert_position(pose, 1, 2, 0);
    assert_column(pose, 0, 0, 1, 0);
    assert_near(pose.look.color[0], 0.5, 0);
    assert_position(movie_pose_object(movie, 0, 2), 9, 9, 9);
    assert_false(movie_pose_object(movie, 0, 2.1).visible);
}

static void a_last_velocity_keeps_the_object_going(void **state) {
    const struct movie *movie =
        stage_load(*state, ONE_CUBE "1\n1  1 1 1 1  0 0 0  0 0 0  0 0 3  0 0 0\ntime 0 5\n");
    assert_false(movie_pose_object(movie, 0, 0.5).visible);
    assert_true(movie_pose_object(movie, 0, 5).visible);
    assert_position(movie_pose_object(movie, 0, 5), 0, 0, 12);
    assert_true(isfinite(movie_pose_object(movie, 0, 1e308).to_world.row[2][3]));
}

static void names_and_descriptions_are_free_text(void **state) {
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "my modèle.obj", TRIANGLE_OBJ);
    const struct movie *movie =
        stage_load(stage, "\n1\n3\n"
                          "Bob's café # comment\n\nmy modèle.obj\n1\n0 1 1 1 1 0 0 0 0 0 0\n"
                          "2\n# 3 \"\n\"my modèle.obj\"\n1\n0 1 1 1 1 0 0 0 0 0 0\n"
                          "object 3\n7\nBOB'S café\n0\n"
                          "object object 3\nsize 2\n");
    assert_string_equal(movie->objects[0].name, "Bob's café");
    assert_string_equal(movie->objects[1].name, "2");
    assert_int_equal(movie->object_count, 3);
    assert_int_equal(movie->mesh_count, 1);
    assert_int_equal(stage->messages.warning_count, 0);
    assert_false(movie_pose_object(movie, 2, 0).visible);
    assert_column(movie_pose_object(movie, 2, 0), 0, 2, 0, 0);
}

static void the_way_a_file_is_saved_does_not_matter(void **state) {
    static const char *const scripts[] = {
        "\xEF\xBB\xBFtitle\r\n5\r\n1\r\nbox\r\nabout\r\nCUBE\r\n1\r\n0 1 0 0 1 1 2 3 0 0 0\r\n",
        "title\r5\r1\rbox\r\rCube\r1\r0\t1\t0\t0\t1\t1\t2\t3\t0\t0\t0",
        "\n\ntitle\n\n5\n\n1\n\nbox\n\nabout\n\ncube\n\n1\n\n0 1 0 0 1 1 2 3 0 0 0\n\n",
        "title,,\n5,,\n1,,\nbox,,\nabout,,\ncube,,\n1,,\n,,\n0,1,0,0,1,1,2,3,0,0,0\n",
        "# a\ntitle\n5 # b\n1\n# c\n box \nabout\n cube # d\n1\n0., 1,0,0,1, +1, 2e0, 3, 0,0,0#",
    };
    for (size_t index = 0; index < ARRAY_COUNT(scripts); index++) {
        const struct movie *movie = stage_load(*state, scripts[index]);
        assert_int_equal(movie->frame_count, 5);
        assert_string_equal(movie->objects[0].name, "box");
        assert_position(movie_pose_object(movie, 0, 0), 1, 2, 3);
    }
}

static void statements_add_to_a_classic_object(void **state) {
    struct stage *stage = *state;
    const struct movie *movie =
        stage_load(stage, ONE_CUBE "2\n0 -1 0 0 1 0 0 0 0 0 0\n2 -1 0 0 1 0 0 0 0 0 0\n"
                                   "object box\ncolor .5 .5 .5\nat 7\nkey 1 at z=4\n");
    assert_position(movie_pose_object(movie, 0, 0.5), 0, 0, 2);
    assert_triple(movie_pose_object(movie, 0, 0.5).look.color, 0.5, 0, 0, 0);
    assert_message(stage, 0, MESSAGE_NOTE, 12, "override this 'at'");
}

static void faults_get_their_line_and_cause(void **state) {
    struct stage *stage = *state;
    assert_refused(stage, "", 0, "empty");
    assert_refused(stage, "title\n", 1, "ends before the number of frames");
    assert_refused(stage, "5\nobject a cube\n", 2, "one line of description");
    assert_refused(stage, "title\n0\n", 2, "from 1 to 1000000, not 0");
    assert_refused(stage, "title\n2.5\n", 2, "whole number");
    assert_refused(stage, "title\n1\n-1\n", 3, "from 0 to 250000");
    assert_refused(stage, "title\n1\n1\nbox\ncube\n1\n0 1 1 1 1 0 0 0 0 0 0\n", 6,
                   "a name, a description and a prototype");
    assert_refused(stage, ONE_CUBE "2\n0 1 1 1 1 0 0 0 0 0 0\n", 8, "has 1, but its count says 2");
    assert_refused(stage, ONE_CUBE "1\nsky 1 1 1\n", 8, "too few vertex rows");
    assert_refused(stage, ONE_CUBE "1\n0 1 1 1 1 0 0 0 0 0\n", 8, "found 10 numbers");
    assert_refused(stage, ONE_CUBE "1\n0 1 1 1 1 0 0 0 0 0 0 1 1 1\n", 8, "found 14 numbers");
    assert_refused(stage, ONE_CUBE "1\n0 1 1 1 1 0 0 0 0 0 0 x\n", 8, "unexpected 'x'");
    assert_refused(stage, ONE_CUBE "1\n0.o 1 1 1 1 0 0 0 0 0 0\n", 8, "'0.o' is not a finite");
    assert_refused(stage, ONE_CUBE "1\n0 255 0 0 1 0 0 0 0 0 0\n", 8, "8-bit");
    assert_refused(stage, ONE_CUBE "1\n0 1 1 1 -2 0 0 0 0 0 0\n", 8, "alpha must be from 0 to 1");
    assert_refused(stage, ONE_CUBE "1\n0,5 0,1 0,1 0,1 1 1,5 2,5 0 0 0 0\n", 8, "decimal comma");
    assert_refused(stage, ONE_CUBE "1\n0 1 1 1 1 0 0 0 0 0 0 1e12 0 0 0 0 0\ntime 0 9\n", 4,
                   "carries it past");
    assert_refused(stage, ONE_CUBE "0\nball\nabout\nsphere\n0\n", 3, "more classic objects");
    assert_refused(stage, ONE_CUBE "0\nsize 2\n", 8, "needs an 'object' line");
    assert_refused(stage, "t\n1\n2\nbox\n\ncube\n0\nobject a cube\n", 3, "too few classic objects");
    assert_refused(stage, "t\n1\n2\nbox\n\ncube\n0\nBox\n\ncube\n0\n", 8, "line 4 already defines");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_sample_loads_with_its_warnings),
        STAGE_TEST(all_ten_values_blend),
        STAGE_TEST(two_vertices_at_one_time_jump),
        STAGE_TEST(a_velocity_replaces_the_blend_until_the_next_vertex),
        STAGE_TEST(a_last_velocity_keeps_the_object_going),
        STAGE_TEST(names_and_descriptions_are_free_text),
        STAGE_TEST(the_way_a_file_is_saved_does_not_matter),
        STAGE_TEST(statements_add_to_a_classic_object),
        STAGE_TEST(faults_get_their_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
