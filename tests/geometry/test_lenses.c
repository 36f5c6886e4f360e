/* Lenses in millimetres, focus that follows objects, and spans that loop. */
#include "tests/geometry/movie_checks.h"

static struct camera_pose camera_at(struct stage *stage, const char *lines, double time) {
    char script[1024];
    (void)snprintf(script, sizeof script,
                   "t\n11\nobject view camera\nat 0 -10 0\n%s\nimage 300 200\nobject near cube\nat "
                   "3 -6 1\nobject far cube\nkey 0 at 0 0 0\nkey 1 at 0 4 0\n",
                   lines);
    return movie_pose_camera(stage_load(stage, script), time);
}

/* The film is 36 by 24, so 12 mm sees a right angle from top to bottom. */
static void a_focal_length_is_on_a_film_36_mm_wide(void **state) {
    static const struct {
        const char *lines;
        double degrees;
    } cases[] = {{"lens 12 mm", 90},
                 {"lens 40\nlens 12MM", 90},
                 {"lens 12 mm\nlens 40", 40},
                 {"key 0 lens 4 mm\nkey 1 lens 20 mm at 0 -9 0", 90},
                 {"lens (24*t) mm", 90},
                 {"lens 12 mm\nkey 0 lens 10\nkey 1 lens 20", 15},
                 {"bookmark wide lens 12 mm at 0 -5 0 lookat 0 0 0\nkey 0 bookmark wide", 90},
                 {"lens 12 mm\nenabled false\nobject copy view", 90},
                 {"lens 12 mm\nenabled false\nobject copy view\nlens 20", 20}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        assert_near(camera_at(*state, cases[index].lines, 0.5).lens_degrees, cases[index].degrees,
                    DOUBLE_ERROR);
    assert_near(camera_at(*state, "lens 600 mm", 0).lens_degrees, atan(0.02) * 360 / PI,
                DOUBLE_ERROR);
}

static void focus_follows_an_object_along_the_view(void **state) {
    static const struct {
        const char *lines;
        double distance;
    } cases[] = {
        {"focus near 0.2", 4},
        {"focus far (0.8*t)", 11},
        {"focus far 1\nfocus 7 0.2", 7},
        {"key 1 focus far 0.5\nkey 0 focus near 0.1", 0.75 * 4 + 0.25 * 11},
        {"key 0 focus 8 0.2\nkey 1 focus near 0.2", 7},
        {"curve smooth\nkey -1 focus far 0.2\nkey 0 focus near 0.2\nkey 1 focus near 0.2", 4},
        {"focus near 0.2\nenabled false\nobject copy view\nat 0 -20 0", 14}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct camera_pose pose = camera_at(*state, cases[index].lines, 0.25);
        assert_near(pose.focus_distance, cases[index].distance, DOUBLE_ERROR);
        assert_near(pose.aperture_radius, 0.2, DOUBLE_ERROR);
    }
}

static void wrong_lenses_are_refused(void **state) {
    static const struct fault faults[] = {{"lens 0 mm", "the focal length must be from"},
                                          {"focus thng 0.1", "did you mean 'thing'"},
                                          {"focus thing 0.1", "cannot focus on itself"},
                                          {"focus other", "'focus NAME APERTURE'"},
                                          {"key 0 lens 30 lens 50 mm", "must all be in mm"},
                                          {"tonemap aces", "'agx' or 'neutral'"}};
    assert_faults(*state, "camera", faults, ARRAY_COUNT(faults));
}

static void a_loop_leaves_out_its_end(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n4\ntime 1 3 loop\nshutter 1\nobject a cube\n");
    for (uint32_t frame = 1; frame <= 4; frame++)
        assert_near(movie_frame_time(movie, frame), 0.5 + 0.5 * frame, DOUBLE_ERROR);
    assert_near(movie_shutter_interval(movie, 1).low, 0.75, DOUBLE_ERROR);
}

static void the_air_has_keys(void **state) {
    const struct movie *movie = stage_load(
        *state, "t\n3\nkey 2 sky 0 0 1 exposure 0\nkey 6 sky 1 0 1 exposure 4\nobject a cube\n");
    struct atmosphere middle = movie_atmosphere(movie, movie_frame_time(movie, 2));
    assert_triple(middle.sky.axis, 0.5, 0, 1, 0);
    assert_near(middle.exposure_stops, 2, 0);
    assert_true(movie->has_changing_sky);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_air_has_keys),

        STAGE_TEST(a_focal_length_is_on_a_film_36_mm_wide),
        STAGE_TEST(focus_follows_an_object_along_the_view),
        STAGE_TEST(wrong_lenses_are_refused),
        STAGE_TEST(a_loop_leaves_out_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
