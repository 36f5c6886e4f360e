#include "tests/geometry/movie_checks.h"

struct fault {
    const char *line, *cause;
};

static void assert_faults(struct stage *stage, const char *prototype, const struct fault *faults,
                          size_t count) {
    for (size_t index = 0; index < count; index++) {
        char script[256];
        (void)snprintf(script, sizeof script, "t\n1\nobject thing %s\n%s\n", prototype,
                       faults[index].line);
        assert_refused(stage, script, 4, faults[index].cause);
    }
}

static void movie_statements_set_the_movie(void **state) {
    const struct movie *movie = stage_load(*state, "t\n3\nIMAGE 320,200\nsky .5 1 7\ntime -1 3\n");
    assert_int_equal(movie->width, 320);
    assert_int_equal(movie->height, 200);
    assert_triple(movie_atmosphere(movie, 0).sky.axis, 0.5, 1, 7, 0);
    assert_near(movie_frame_time(movie, 2), 1, 0);
}

static void at_has_four_forms(void **state) {
    const struct movie *movie = stage_load(*state, "t\n1\nobject a cube\nat 2 4 6 -2\n"
                                                   "object b cube\nat 5\n"
                                                   "object c cube\nat 1,2 3\nat Z=7 x=-1\n");
    assert_position(movie_pose_object(movie, 0, 0), -1, -2, -3);
    assert_position(movie_pose_object(movie, 1, 0), 5, 5, 5);
    assert_position(movie_pose_object(movie, 2, 0), -1, 2, 7);
}

static void a_point_at_infinity_is_a_sun(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n1\nobject sun point\nat 0 3 4 0\nlight 1 .5 .25 intensity 4\n"
                           "object wide sun\nsize 10\nkey 0 at 1 0 0 0\nkey 1 at -1 0 0 0\n"
                           "object bulb sun\nat 0 3 4\n");
    struct object_pose sun = movie_pose_object(movie, 0, 0);
    assert_true(sun.at_infinity);
    assert_position(sun, 0, 0.6, 0.8);
    assert_near(sun.sun_width_degrees, 0.53, 0);
    assert_triple(sun.look.light.axis, 4, 2, 1, 0);
    assert_near(movie_pose_object(movie, 1, 0).sun_width_degrees, 10, 0);
    assert_position(movie_pose_object(movie, 1, 0.5), 0, 0, 1);
    assert_false(movie_pose_object(movie, 2, 0).at_infinity);
    assert_near(movie_pose_object(movie, 2, 0).look.light.x, 4, 0);
}

static void keys_come_in_any_order_and_hold_their_ends(void **state) {
    const struct movie *movie = stage_load(*state, "t\n1\nobject a cube\nat 9 9 9\n"
                                                   "key 3 at 4 0 0  size 3\nkey 1 at 0 0 0\n"
                                                   "object b cube\nat 1 2 3\nkey 1 at z=5\n"
                                                   "object A\nkey 2 size 1 1 2\nkey 3 at 6 0 0\n");
    assert_position(movie_pose_object(movie, 0, 0), 0, 0, 0);
    assert_position(movie_pose_object(movie, 0, 2), 2, 0, 0);
    assert_position(movie_pose_object(movie, 0, 7), 6, 0, 0);
    assert_column(movie_pose_object(movie, 0, 1), 2, 0, 0, 2);
    assert_column(movie_pose_object(movie, 0, 2.5), 2, 0, 0, 2.5);
    assert_true(movie_pose_object(movie, 0, 7).visible);
    assert_position(movie_pose_object(movie, 1, 0), 1, 2, 5);
}

static void every_look_can_be_keyed(void **state) {
    const struct movie *movie = stage_load(
        *state, "t\n1\nobject a cube\n"
                "key 0 color 0 0 0 mirror 0 rough 0 glass 1 translucent 0 light 0 0 0\n"
                "key 1 light 1 2 3 intensity 2 color 1 .5 0 0 mirror 1 .5 0 rough .5 glass 2 "
                "translucent 1\n");
    struct look look = movie_pose_object(movie, 0, 0.5).look;
    struct material material = look_apply(&look, material_default());
    assert_triple(material.color.axis, 0.5, 0.25, 0, 0);
    assert_near(material.alpha, 0.5, 0);
    assert_triple(material.mirror.axis, 0.5, 0.25, 0, 0);
    assert_triple(material.emission.axis, 1, 2, 3, 0);
    assert_near(material.rough, 0.25, 0);
    assert_near(material.glass_index, 1.5, 0);
    assert_near(material.translucent, 0.5, 0);
}

static void an_attribute_without_effect_gets_a_warning(void **state) {
    struct stage *stage = *state;
    stage_load(stage,
               "t\n1\nobject a cube\nlens 40\nenabled false\nobject b camera\nlight 1 1 1\n");
    assert_message(stage, 0, MESSAGE_WARNING, 4, "'lens' has no effect on the surface 'a'");
    assert_message(stage, 1, MESSAGE_WARNING, 5, "not a camera");
    assert_message(stage, 2, MESSAGE_WARNING, 7, "'light' has no effect on the camera 'b'");
    assert_true(stage->movie->has_default_light);
}

static void bad_values_are_refused(void **state) {
    static const struct fault faults[] = {
        {"color 255 0 0", "8-bit"},
        {"color -1 0 0", "color must be from 0 to 1, not -1"},
        {"color 1 1 1 2", "alpha must be"},
        {"color 1 1", "expected 'color R G B [A]', but found 2 numbers"},
        {"color 0,5 0,2 0,1", "decimal comma"},
        {"at 1,5 2 3", "decimal comma"},
        {"at z=1,5", "decimal comma"},
        {"key 0,5 at 1", "decimal comma"},
        {"at 1e39", "must be from -1e+12 to 1e+12"},
        {"at 1e999", "not a finite number"},
        {"at nan", "not a finite number"},
        {"at 1 1 1 1e-320", "at must be"},
        {"at 1 2 3 0", "only a point"},
        {"at z=", "found 0 numbers"},
        {"at 1 size 2", "unexpected 'size'"},
        {"mirror 1.5", "mirror must be"},
        {"rough -1", "rough must be"},
        {"glass 0", "glass must be"},
        {"translucent 2", "translucent must be"},
        {"lens 0", "lens must be"},
        {"lens 180", "lens must be"},
        {"light -1 0 0 intensity 0", "light must be"},
        {"light 1 1 1 intensity -1", "intensity must be"},
        {"light 1e9 0 0 intensity 1e9", "light must be"},
        {"image 0 10", "image width"},
        {"image 10 20000", "image height"},
        {"image 640x480", "'640x480' is not"},
        {"sky -1 0 0", "sky must be"},
        {"time 2 1", "before its start"},
        {"enabled yes", "'enabled true' or"},
        {"key 1", "sets nothing"},
        {"key at 1", "one time after 'key'"},
        {"key 1 enabled true", "not an attribute that a key can set"},
        {"object", "name is missing"},
        {"object \"a cube", "closing quote"},
        {"object THING cube", "line 3 already defines"},
        {"object caf\xE9 cube", "UTF-8"},
        {"object \xED\xA0\x80 cube", "UTF-8"},
        {"object \xF4\x90\x80\x80 cube", "UTF-8"},
        {"object self self", "not a prototype"},
        {"size \x01", "control byte"},
    };
    assert_faults(*state, "cube", faults, ARRAY_COUNT(faults));
    assert_refused(*state, "t\n1\nobject a cube\nsize 1e10\n", 3, "wider than the limit");
    assert_refused(*state, "t\n1\nobject a point\nat 0 0 0 0\n", 4, "no direction");
    assert_refused(*state, "t\n1\nobject a point\nat 0 0 1 0\nsize 200\n", 3, "0 to 180 degrees");
    assert_refused(*state, "t\n1\nobject a point\nkey 0 at 0 0 1 0\nkey 1 at 1\n", 5,
                   "all be at infinity");
}

static void a_slip_suggests_the_nearest_word(void **state) {
    static const struct fault faults[] = {
        {"colour 1 1 1", "unknown statement 'colour'; did you mean 'color'?"},
        {"objetc a cube", "did you mean 'object'?"},
        {"key 0 at 1 angel 0 0 0", "did you mean 'angle'?"},
        {"object thign", "did you mean 'thing'?"},
        {"object a Spere", "did you mean 'sphere'?"},
        {"object a things", "did you mean 'thing'?"},
    };
    struct stage *stage = *state;
    assert_faults(stage, "cube", faults, ARRAY_COUNT(faults));
    assert_refused(stage, "t\n1\nxylophone\n", 3, "unknown statement");
    assert_null(strstr(stage->err.cause, "did you mean"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(movie_statements_set_the_movie),
        STAGE_TEST(at_has_four_forms),
        STAGE_TEST(a_point_at_infinity_is_a_sun),
        STAGE_TEST(keys_come_in_any_order_and_hold_their_ends),
        STAGE_TEST(every_look_can_be_keyed),
        STAGE_TEST(an_attribute_without_effect_gets_a_warning),
        STAGE_TEST(bad_values_are_refused),
        STAGE_TEST(a_slip_suggests_the_nearest_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
