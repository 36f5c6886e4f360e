/* The still set's light and its clean plate: they give the picture that lighting a frame from
 * nothing gives, for less work. */
#include <string.h>

#include "geometry/base/array.h"
#include "tests/support/set.h"

enum { WIDTH = 96, HEIGHT = 64, AREA = WIDTH * HEIGHT, FRAME_COUNT = 5, SIDE = 8 };

/* The ball is half way in frame 2, and rests from frame 3. */
#define ROLLS "key 0 at -1.2 0.5 0.25\nkey 0.5 at -0.6 0.5 0.25\nkey 1 at -0.6 0.5 0.25"
/* A movie of one frame has no still set. */
#define HALF_WAY "key 0 at -0.9 0.5 0.25\nkey 1 at 0 0 1"

static void add_room(struct set *set, int frame_count, const char *ball, const char *more) {
    set_begin(set, frame_count);
    set_add_room(set, vec3_make(0, 0, 1), vec3_make(5, 5, 2), "color 0.6 0.6 0.6");
    set_add_quad(set, FACING_MINUS_Y, vec3_make(0, 2.4f, 0.6f), vec3_all(1.2f), "mirror 0.9");
    set_add(set, "object bulb point\nat -2 0 1.5\nlight 5 5 5");
    set_add(set, "object ball sphere\nsize 0.5\ncolor 0.9 0.1 0.1\n%s", ball);
    set_add(set, "object view camera\nlens 50\nlookat 0 1 0.4\nat 0 -2.4 1.2\n%s", more);
    set->options.quality = QUALITY_DRAFT;
}

static uint64_t rays_of_frame(struct set *set, uint32_t frame, enum stage stage) {
    uint64_t before = set->renderer ? renderer_statistics(set->renderer).ray_count[stage] : 0;
    set_draw(set, frame, WIDTH, HEIGHT);
    return renderer_statistics(set->renderer).ray_count[stage] - before;
}

static void green_means(const struct image *image, float means[AREA / SIDE / SIDE]) {
    for (uint32_t top = 0; top < HEIGHT; top += SIDE)
        for (uint32_t left = 0; left < WIDTH; left += SIDE)
            *means++ = image_range(image, left, top, SIDE, SIDE).mean.y;
}

/* The ball, its shadow, its image in the mirror and the light that it takes are all there. */
static void test_a_frame_with_a_mover_matches_a_still_of_it(void **state) {
    static const char *const cameras[] = {"", "key 0 at -0.1 -2.4 1.2\nkey 1 at 0.3 -2.4 1.2"};
    struct set *set = *state;
    float still[AREA / SIDE / SIDE], moving[AREA / SIDE / SIDE];
    add_room(set, 1, HALF_WAY, "");
    set->options.quality = QUALITY_GOOD;
    green_means(set_draw(set, 1, WIDTH, HEIGHT), still);
    for (size_t camera = 0; camera < ARRAY_COUNT(cameras); camera++) {
        add_room(set, FRAME_COUNT, ROLLS, cameras[camera]);
        set->options.quality = QUALITY_GOOD;
        green_means(set_draw(set, 2, WIDTH, HEIGHT), moving);
        for (size_t block = 0; block < ARRAY_COUNT(still); block++)
            assert_within(moving[block], still[block], 0.03);
    }
}

/* Frame 1 over a plate, against the same as a movie of one frame, by the green of each block. The
 * whole has less noise. */
static void check_plate(struct set *set, const char *script, double fraction) {
    float means[2][AREA / SIDE / SIDE];
    for (int has_plate = 0; has_plate < 2; has_plate++) {
        set_begin(set, 1 + has_plate);
        set->options.quality = QUALITY_DRAFT;
        set_add(set, "%s", script);
        green_means(set_draw(set, 1, WIDTH, HEIGHT), means[has_plate]);
    }
    double sums[2] = {0};
    for (size_t block = 0; block < ARRAY_COUNT(means[0]); block++) {
        assert_near(means[1][block], means[0][block], fraction * means[0][block] + 1e-4);
        sums[0] += means[0][block];
        sums[1] += means[1][block];
    }
    assert_within(sums[1], sums[0], fraction / 3);
}

/* The steel shows mostly the lamp, and so does not turn red with the light that it gathers. */
static void test_gloss_does_not_take_the_tint_of_the_room(void **state) {
    check_plate(*state,
                "object room cube\nsize 4\ncolor 0.7 0.7 0.7\n"
                "object steel quad\nsize 2\nat 0 1.9 0\nangle 90 0 0\nmetal 1\nrough 0.3\n"
                "object lamp quad\nsize 1.5\nat 0 -1.9 0\nangle -90 0 0\nlight 1 1 1\n"
                "object flag cube\nsize 0.1 2 2\ncolor 1 0 0\nkey 0 at 1.8 0 0\nkey 1 at 1.7 0 0\n"
                "object view camera\nat 0 0 0\nlookat 0 1 0\nlens 10",
                0.015);
}

static void test_rough_metal_shows_a_mover(void **state) {
    check_plate(
        *state,
        "sky 0.4 0.4 0.4\nobject steel quad\nsize 4\nat 0 2 0\nangle 90 0 0\nmetal 1\nrough 0.15\n"
        "object ball sphere\nsize 0.3\ncolor 0.6 0 0.6\nunlit\nkey 0 at 0 -1 0\nkey 1 at 1 -1 0\n"
        "object view camera\nat 0 0 0\nlookat 0 1 0\nlens 20",
        0.03);
}

/* It is a third of a pixel wide, and lies between the middles of the squares. */
static void test_a_shadow_falls_on_a_wire(void **state) {
    check_plate(*state,
                "object sun point\nat 0 -1 1 0\nlight 3 3 3\nobject wire cylinder\nsize 0.01 9 "
                "0.01\nangle 0 0 90\n"
                "object card cube\nsize 1 1 0.1\nkey 0 at 0 -3 3\nkey 1 at 1 -3 3\n"
                "object view camera\nat 0 -4 0\nlookat 0 0 0\nlens 30",
                0.03);
}

static void test_a_door_keeps_out_the_light_of_the_set(void **state) {
    struct set *set = *state;
    const char *wall = "color 0.7 0.7 0.7";
    set_add_walls(set, vec3_all(0), vec3_all(4),
                  (const char *const[]){NULL, wall, wall, wall, wall, wall});
    set_add(set, "sky 30 30 30\nobject bulb point\nat 0 0 1\nlight 0.5 0.5 0.5\nobject ball "
                 "sphere\nat 0 1 -1\n"
                 "object door cube\nsize 0.1 5 5\nkey 0 at -2 0 0\nkey 1 at -2 1 0\n"
                 "object view camera\nat -1 -1.5 0\nlookat 0 1 -1\nlens 50");
    static char script[SET_SCRIPT_CAPACITY];
    memcpy(script, strstr(set->script, "object"), set->length);
    check_plate(set, script, 0.01);
}

static void test_a_resting_camera_draws_only_what_may_have_changed(void **state) {
    struct set *set = *state;
    add_room(set, 1, "size 0.1\n" HALF_WAY, "");
    uint64_t whole = rays_of_frame(set, 1, STAGE_PIXELS);
    add_room(set, FRAME_COUNT, "size 0.1\n" ROLLS, "");
    set_draw(set, 1, WIDTH, HEIGHT);
    assert_in_range(rays_of_frame(set, 2, STAGE_PIXELS), 1, whole * 2 / 3);
    set_draw(set, 3, WIDTH, HEIGHT);
    assert_int_equal(rays_of_frame(set, 4, STAGE_PIXELS), 0);
}

static void test_a_mover_at_rest_needs_no_solve(void **state) {
    struct set *set = *state;
    add_room(set, FRAME_COUNT, ROLLS, "key 0 at 0 -2.4 1.2\nkey 1 at 0.1 -2.4 1.2");
    set_draw(set, 3, WIDTH, HEIGHT);
    uint64_t solve_count = renderer_statistics(set->renderer).solve_count;
    assert_int_equal(rays_of_frame(set, 4, STAGE_FORM_FACTORS), 0);
    assert_int_equal(renderer_statistics(set->renderer).solve_count, solve_count);
}

/* The plate of one resting place must never serve another, nor a frame between them. */
static void test_a_camera_that_rests_twice_leaves_no_trace(void **state) {
    static vec3 frames[FRAME_COUNT][AREA];
    struct set *set = *state;
    add_room(set, FRAME_COUNT, ROLLS,
             "key 0 at 0 -2.4 1.2\nkey 0.3 at 0 -2.4 1.2\nkey 0.7 at 1 -2.4 1\nkey 1 at 1 -2.4 1");
    for (uint32_t frame = 1; frame <= FRAME_COUNT; frame++)
        memcpy(frames[frame - 1], set_draw(set, frame, WIDTH, HEIGHT)->pixels, sizeof *frames);
    for (uint32_t frame = 2; frame <= FRAME_COUNT; frame++) {
        set_forget_renderer(set);
        assert_memory_equal(set_draw(set, frame, WIDTH, HEIGHT)->pixels, frames[frame - 1],
                            sizeof *frames);
    }
}

/* The far floor gathers next to nothing from the set, and a mover gives it a little. */
static void test_a_gain_on_no_light_makes_no_spark(void **state) {
    check_plate(
        *state,
        "object floor quad\nsize 7.93\ncolor 0.2 0.13 0.12\n"
        "object veil sphere\nat -1.192 -0.573 0.329\nsize 0.658\nalpha 0.3\nturn by 0 0 500 time "
        "1\n"
        "object ball sphere\nat -0.078 -0.592 0.2845\nsize 0.569\n"
        "object panel quad\nat -0.837 1.37 2.28\nsize 0.887 0.3 1\nlight 8 8 8\nlookat 0.7 0 0.2\n"
        "object tube cube\nat -0.115 -1.54 2.28\nsize 0.03 1.02 0.03\nlight 110 110 110\n"
        "object view camera\nat 1.01 -2.34 1.7\nlookat 0.415 0.281 0.368\nlens 36",
        0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_a_frame_with_a_mover_matches_a_still_of_it),
        SET_TEST(test_a_resting_camera_draws_only_what_may_have_changed),
        SET_TEST(test_gloss_does_not_take_the_tint_of_the_room),
        SET_TEST(test_rough_metal_shows_a_mover),
        SET_TEST(test_a_shadow_falls_on_a_wire),
        SET_TEST(test_a_door_keeps_out_the_light_of_the_set),
        SET_TEST(test_a_mover_at_rest_needs_no_solve),
        SET_TEST(test_a_camera_that_rests_twice_leaves_no_trace),
        SET_TEST(test_a_gain_on_no_light_makes_no_spark)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
