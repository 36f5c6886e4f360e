/* Bounced light where a short cut would lose some: on vast ground, off coats, through small windows
 * and in small pictures. */
#include "geometry/material/fresnel.h"
#include "tests/support/set.h"

#define BLACK "color 0 0 0"

/* Nothing absorbs, so all is as bright as the sky. */
static void test_the_solve_ends_by_what_is_in_view(void **state) {
    set_add(*state, "sky 1 1 1\nobject ground quad\nsize 2000\ncolor 1 1 1");
    set_add_quad(*state, FACING_Y, vec3_make(0, 1, 1.5f), vec3_make(6, 0, 3), "color 1 1 1");
    set_add_camera(*state, vec3_make(0, -2, 1), vec3_make(0, 1, 0), 40);
    assert_all_within(image_whole_range(set_draw(*state, 1, 8, 8)), 1, 0.005);
}

/* A wall sees the floor at the cosine c with the weight 2 sqrt(1 - c^2), and the coat passes 1 - F
 * of the paint's light. The sun's own reflection goes straight up. */
static void test_a_wall_sees_a_coated_floor_at_a_graze(void **state) {
    enum { STEP_COUNT = 200 };
    double expected = 0;
    for (int step = 0; step < STEP_COUNT; step++) {
        float cosine = ((float)step + 0.5f) / STEP_COUNT;
        expected +=
            2 * sqrt(1 - cosine * cosine) * (1 - fresnel_dielectric(cosine, 1.5f)) / STEP_COUNT;
    }
    set_add(*state, "object sun point\nat 0 0 1 0\nlight 1 1 1 intensity (2*pi)\n"
                    "object floor quad\nsize 400\ncolor 0.5 0.5 0.5\nmetal 0\nrough 0");
    set_add_camera(*state, vec3_make(0, -2, 1), vec3_all(0), 40);
    assert_within(set_probe(*state, vec3_make(0, 0, 0.1f), vec3_make(1, 0, 0)).x, expected, 0.02);
}

/* The window is 0.2% of what the far wall sees, which is about one ray for each patch. */
static void test_sky_through_a_small_window_is_not_lost(void **state) {
    const float width = 0.5f, distance = 6, side = (4 - width) / 2, middle = (width + side) / 2;
    set_add(*state, "sky 500 500 500");
    set_add_walls(*state, vec3_all(0), vec3_make(distance, 4, 4),
                  (const char *[]){"color 0.5 0.5 0.5", NULL, BLACK, BLACK, BLACK, BLACK});
    for (int end = -1; end < 2; end += 2) {
        set_add_quad(*state, FACING_X, vec3_make(distance / 2, (float)end * middle, 0),
                     vec3_make(0, side, 4), BLACK);
        set_add_quad(*state, FACING_X, vec3_make(distance / 2, 0, (float)end * middle),
                     vec3_make(0, width, side), BLACK);
    }
    set_add_camera(*state, vec3_all(0), vec3_make(-1, 0, 0), 2 * atan(2 / distance) * 180 / PI);
    /* The mean of cos^4 over a square 2 wide, to second order. */
    double slant = 1 - 2 * (2.0 / 3) / (distance * distance);
    assert_within(image_whole_range(set_draw(*state, 1, 32, 32)).mean.x,
                  0.5 / PI * 500 * slant * width * width / (distance * distance), 0.05);
}

/* The foot of a wall behind a lamp, where the light of the floor rises steeply. */
static void test_a_thumbnail_is_lit_like_a_larger_picture(void **state) {
    set_add(*state,
            "exposure 2\nobject floor quad\nsize 8\ncolor 0.6 0.6 0.6\n"
            "object room cube\nat 0 0 1.3\nsize 4.8 6.5 3\ncolor 0.55 0.55 0.55\n"
            "object lamp quad\nat -0.7 1.2 1.9\nsize 0.9 0.65 1\nlight 3 3 3\nlookat -0.9 0.2 0.2");
    set_add_camera(*state, vec3_make(-0.3f, -2.2f, 1.3f), vec3_make(-0.1f, -0.1f, 0.6f), 34);
    float large = image_range(set_draw(*state, 1, 192, 144), 48, 0, 48, 48).mean.x;
    assert_within(image_range(set_draw(*state, 1, 64, 48), 16, 0, 16, 16).mean.x, large, 0.03);
}

/* The sky is right after one sweep, and the room has a millionth of its light. */
static void test_a_dim_room_is_solved_under_a_bright_sky(void **state) {
    set_add(*state, "sky 1e5 1e5 1e5");
    set_add_room(*state, vec3_all(0), vec3_all(1), "light 0.1 0.1 0.1\ncolor 0.8 0.8 0.8");
    set_add_camera(*state, vec3_all(0), vec3_make(1, 0.3f, 0.2f), 30);
    assert_all_within(image_whole_range(set_draw(*state, 1, 8, 8)), 0.5, 0.01);
}

/* The probe looks down at black lacquer, in which it sees the panel. */
static void test_a_coat_throws_a_large_lamp_onward(void **state) {
    struct set *set = *state;
    float irradiances[2];
    for (int is_traced = 0; is_traced < 2; is_traced++) {
        set_begin(set, 1);
        set->options.level = is_traced ? LEVEL_PATH : LEVEL_TWO_PASS;
        set_add(set, "object floor quad\nsize 8\n" BLACK "\nmetal 0\nrough 0.2");
        set_add_quad(set, FACING_MINUS_X, vec3_make(3, 0, 1.5f), vec3_make(0, 2, 1.5f),
                     "light 9 9 9\n" BLACK);
        set_add_camera(set, vec3_make(0, -4, 3), vec3_all(0), 60);
        irradiances[is_traced] = set_probe(set, vec3_make(-2, 0, 1), vec3_make(0, 0, -1)).x;
    }
    assert_within(irradiances[0], irradiances[1], 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_the_solve_ends_by_what_is_in_view),
                                       SET_TEST(test_a_wall_sees_a_coated_floor_at_a_graze),
                                       SET_TEST(test_sky_through_a_small_window_is_not_lost),
                                       SET_TEST(test_a_thumbnail_is_lit_like_a_larger_picture),
                                       SET_TEST(test_a_dim_room_is_solved_under_a_bright_sky),
                                       SET_TEST(test_a_coat_throws_a_large_lamp_onward)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
