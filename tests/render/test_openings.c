/* Rooms that get all their light through a hole which is smaller than a hemicube's cells. */
#include "tests/support/set.h"

#define BLACK "color 0 0 0"
#define DEPTH 6.0f
#define SIDE 4.0f

/* All is black but the far wall. The hole is opposite. */
static void add_walls(struct set *set, float width, float height) {
    set_add_walls(set, vec3_all(0), vec3_make(DEPTH, SIDE, SIDE),
                  (const char *[]){"color 0.5 0.5 0.5", NULL, BLACK, BLACK, BLACK, BLACK});
    for (int end = -1; end < 2; end += 2) {
        set_add_quad(set, FACING_X, vec3_make(DEPTH / 2, (float)end * (SIDE + width) / 4, 0),
                     vec3_make(0, (SIDE - width) / 2, SIDE), BLACK);
        set_add_quad(set, FACING_X, vec3_make(DEPTH / 2, 0, (float)end * (SIDE + height) / 4),
                     vec3_make(0, width, (SIDE - height) / 2), BLACK);
    }
}

/* The camera sees that wall 1 wide. */
static void add_room(struct set *set, float width, float height) {
    add_walls(set, width, height);
    set_add_camera(set, vec3_all(0), vec3_make(-1, 0, 0), 2 * atan(1 / DEPTH) * 180 / PI);
}

/* At the middle of the wall, under a unit radiance in a hole that is narrow against the depth. */
static double wall_radiance(double width, double height) {
    double angle = atan(height / 2 / DEPTH);
    return 0.5 / PI * width / DEPTH * (angle + sin(2 * angle) / 2);
}

/* The corners of the view get 3% less than its middle. */
static void assert_even(struct set *set, uint32_t frame, double expected) {
    assert_all_within(image_whole_range(set_draw(set, frame, 32, 32)), 0.985 * expected, 0.03);
}

static void test_sky_through_a_slit_or_a_tiny_window_is_even(void **state) {
    static const float sizes[][2] = {{0.04f, 2}, {0.3f, 0.3f}, {2, 0.04f}};
    for (int index = 0; index < 3; index++) {
        float width = sizes[index][0], height = sizes[index][1];
        set_begin(*state, 1);
        set_add(*state, "sky 1000 1000 1000");
        add_room(*state, width, height);
        assert_even(*state, 1, 1000 * wall_radiance(fminf(width, height), fmaxf(width, height)));
    }
}

/* Two black sheets, turned by 30 degrees, leave the slit between them. */
static void test_a_slit_may_run_aslant(void **state) {
    set_add(*state, "sky 1000 1000 1000");
    add_room(*state, 2, 2);
    for (int end = -1; end < 2; end += 2)
        set_add(*state, "object sheet%d cube\nsize 0.001 2 4\nat %g %g %g\nangle 30 0 0\n" BLACK,
                end + 1, DEPTH / 2, end * 1.02 * cos(PI / 6), end * 1.02 * sin(PI / 6));
    assert_even(*state, 1, 1000 * wall_radiance(0.04, 2 / cos(PI / 6)));
}

/* The sun lights a white wall beyond the door, and none of its own light comes in. */
static void test_a_door_ajar_lets_in_the_light_of_the_next_room(void **state) {
    set_add(*state,
            "object sun point\nat -1 0 10 0\nlight 1 1 1 intensity (1000 * pi * sqrt(101))");
    add_room(*state, 0.04f, 2);
    set_add_quad(*state, FACING_MINUS_X, vec3_make(DEPTH / 2 + 1, 0, 0), vec3_all(SIDE),
                 "color 1 1 1");
    assert_even(*state, 1, 1000 * wall_radiance(0.04, 2));
}

/* The hole is found in the dark of the first frame. */
static void test_a_slit_is_ready_for_the_dawn(void **state) {
    set_begin(*state, 2);
    set_add(*state, "time 0 1\nsky (1000 * t) (1000 * t) (1000 * t)");
    add_room(*state, 0.04f, 2);
    assert_even(*state, 2, 1000 * wall_radiance(0.04, 2));
}

/* The wall is rough metal, which casts rays of its own. Head on, it sends back D / 4 of the light,
 * where D = 1 / (pi alpha^2). */
static void test_a_tiny_window_has_a_clean_highlight(void **state) {
    const double alpha = 0.25;
    set_add(*state, "sky 1000 1000 1000");
    add_room(*state, 0.2f, 0.2f);
    set_add_quad(*state, FACING_X, vec3_make(0.01f - DEPTH / 2, 0, 0), vec3_all(0.3f),
                 "color 1 1 1\nmetal 1\nrough 0.5");
    assert_all_within(image_range(set_draw(*state, 1, 32, 32), 14, 14, 4, 4),
                      1000 * 0.04 / (DEPTH * DEPTH) / (4 * PI * alpha * alpha), 0.12);
}

/* The window's edge hides all of the sun's disc but a segment. The view is of the outer tenth of
 * the penumbra. */
static void test_the_patch_of_a_soft_sun_has_a_smooth_fringe(void **state) {
    const double radius = DEPTH * tan(4 * PI / 180), view = radius / 5;
    set_add(*state, "object sun point\nat 1 0 0 0\nlight 100 100 100\nsize 8");
    add_walls(*state, 1, 1);
    set_add_camera(*state, vec3_make(1 - DEPTH / 2, (float)(0.5 + radius - view / 2), 0),
                   vec3_make(-DEPTH, (float)(0.5 + radius - view / 2), 0),
                   2 * atan(view / 2) * 180 / PI);
    const struct image *image = set_draw(*state, 1, 32, 32);
    for (uint32_t x = 0; x < 32; x++) {
        double angle = acos(1 - view / radius * (31.5 - x) / 32),
               segment = (angle - sin(2 * angle) / 2) / PI;
        struct range column = image_range(image, x, 0, 1, 32);
        assert_near(column.least, 50 / PI * segment, 50 / PI * 0.007);
        assert_near(column.most, 50 / PI * segment, 50 / PI * 0.007);
    }
}

/* Whatever takes the directions of a hole must take each of them once. */
static void test_a_furnace_with_windows_stays_even(void **state) {
    const char *look = "light 0.5 0.5 0.5\ncolor 0.5 0.5 0.5";
    set_add(*state, "sky 1 1 1");
    set_add_walls(*state, vec3_all(0), vec3_all(SIDE),
                  (const char *[]){look, NULL, look, look, look, look});
    for (int bar = -1; bar < 2; bar++)
        set_add_quad(*state, FACING_MINUS_X, vec3_make(SIDE / 2, 1.4f * (float)bar, 0),
                     vec3_make(0, 1.2f, SIDE), look);
    set_add_camera(*state, vec3_make(0, -1, 0), vec3_make(1, 1, -1), 100);
    assert_all_within(image_whole_range(set_draw(*state, 1, 24, 24)), 1, 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_sky_through_a_slit_or_a_tiny_window_is_even),
        SET_TEST(test_a_slit_may_run_aslant),
        SET_TEST(test_a_door_ajar_lets_in_the_light_of_the_next_room),
        SET_TEST(test_a_slit_is_ready_for_the_dawn),
        SET_TEST(test_a_tiny_window_has_a_clean_highlight),
        SET_TEST(test_the_patch_of_a_soft_sun_has_a_smooth_fringe),
        SET_TEST(test_a_furnace_with_windows_stays_even)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
