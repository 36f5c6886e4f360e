/* The path tracer against exact answers. Its noise is seeded, and each tolerance is about three
 * standard errors of the mean that is compared, or more. */
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "geometry/base/array.h"
#include "tests/support/set.h"

#define TOLERANCE 0.01

static const vec3 origin = {{0, 0, 0}}, unit = {{1, 1, 1}};

static struct set *begin(void **state, uint32_t sample_count) {
    struct set *set = *state;
    set_begin(set, 1);
    set->options.level = LEVEL_PATH;
    set->options.path_sample_count = sample_count;
    return set;
}

static float mean_in_corner(struct set *set) {
    set_add_camera(set, vec3_make(-0.4f, -0.35f, 0.2f), vec3_make(0.1f, 0.1f, -0.1f), 45);
    return image_whole_range(set_draw(set, 1, 18, 15)).mean.x;
}

static void test_furnaces(void **state) {
    static const double reflectances[] = {0.2, 0.8, 0.95};
    for (size_t index = 0; index < ARRAY_COUNT(reflectances); index++) {
        char look[80];
        assert_true(sprintf(look, "light 1 1 1\ncolor %g 0.1 0.1", reflectances[index]) > 0);
        struct set *set = begin(state, 64);
        set_add_room(set, origin, unit, look);
        assert_within(mean_in_corner(set), 1 / (1 - reflectances[index]), TOLERANCE);
    }
}

/* The bulbs are lamps as bright as the room, so both ways to find them must add up to one. */
static void test_lossless_things_vanish(void **state) {
    static const char *const things[] = {"sphere\nglass 1.5", "cube\ncolor 1 1 1\nmirror 0.5",
                                         "quad\ncolor 1 1 1 0.5", "sphere\ncolor 1 1 1",
                                         "quad\ncolor 1 1 1\ntranslucent 0.6"};
    for (size_t index = 0; index < ARRAY_COUNT(things); index++) {
        struct set *set = begin(state, 64);
        set_add_room(set, origin, unit, "light 0.2 0.2 0.2\ncolor 0.8 0.8 0.8");
        set_add(set, "object bulb sphere\nsize 0.2\nat -0.2 0.3 0.3\ncolor 0 0 0\nlight 1 1 1");
        set_add(set, "object box cube\nsize 0.15\nat 0.3 -0.3 0.3\ncolor 0 0 0\nlight 1 1 1");
        set_add(set, "object thing %s\nsize 0.4\nat 0.1 0.1 -0.1\nangle 20 10 30", things[index]);
        assert_within(mean_in_corner(set), 1, TOLERANCE);
    }
}

/* A lamp as bright as the sky changes nothing, though shadow rays then find part of the light. */
static void test_both_ways_to_a_rough_reflection_agree(void **state) {
    static const char *const looks[] = {"mirror 1\nrough 0.6", "mirror 0.5\nrough 0.3",
                                        "glass 1.5\nrough 0.4\ncolor 0 0 0",
                                        "metal 0\nrough 0.3\nclearcoat 1 0.2"};
    for (size_t index = 0; index < ARRAY_COUNT(looks); index++) {
        float means[2];
        for (int has_lamp = 0; has_lamp < 2; has_lamp++) {
            struct set *set = begin(state, 1 << 15);
            set_add(set, "sky 1 1 1\nobject floor quad\nsize 100\n%s", looks[index]);
            if (has_lamp)
                set_add(set, "object lamp sphere\nat 0 2 1\ncolor 0 0 0\nlight 1 1 1");
            set_add_camera(set, vec3_make(0, -2, 1), origin, 1);
            means[has_lamp] = image_whole_range(set_draw(set, 1, 2, 2)).mean.x;
        }
        assert_within(means[1], means[0], TOLERANCE);
    }
}

/* One path in twelve takes the coat. Left to those, pixels would be off by up to half. */
static void test_a_faint_coat_has_a_clean_highlight(void **state) {
    struct set *set = begin(state, 64);
    set_add(set, "object floor quad\nsize 20\ncolor 0.5 0.5 0.5\nmetal 0\nrough 0.2");
    set_add(set, "object lamp quad\nsize 0.7\nat 0 3 3\nangle 180 0 0\nlight 40 40 40");
    set_add_camera(set, vec3_make(0, -3, 3), origin, 0.1);
    struct range range = image_whole_range(set_draw(set, 1, 8, 8));
    assert_all_within(range, range.mean.x, 0.1);
}

/* A plate passes (1 - R) / (1 + R) at normal incidence. Under water the lamp seems to stand at
 * 0.5 + 2 / n, and radiance loses n^2 and a reflection on its way out. The dark floor bounces next
 * to nothing. */
static void test_points_and_suns_shine_through_glass(void **state) {
    static const char plate[] = "object plate cube\nsize 1 1 0.3\nat 0 0 1.3\nglass 1.5\n"
                                "object sun point\nat 0 0 1 0\nlight 1 1 1\nsize ";
    static const struct {
        const char *scene, *size;
        float eye_height, irradiance;
    } cases[] = {{plate, "0", 1, 0.96f / 1.04f},
                 {plate, "0.53", 1, 0.96f / 1.04f},
                 {plate, "10", 1, 0.96f / 1.04f},
                 {"object water cube\nsize 20 20 2.5\nat 0 0 0.75\nglass 1.33\n"
                  "object lamp point\nat 0 0 2.5\nlight 1 1 1 intensity ((0.5+2/1.33)^2)",
                  "", 3, 0.98f * 0.98f / (1.33f * 1.33f)}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct set *set = begin(state, 512);
        set_add(set, "object floor quad\nsize 19\ncolor 0.002 0.002 0.002\n%s%s",
                cases[index].scene, cases[index].size);
        set_add_camera(set, vec3_make(0, 0, cases[index].eye_height), origin,
                       30 / cases[index].eye_height);
        assert_within(image_whole_range(set_draw(set, 1, 8, 8)).mean.x * PI / 0.002,
                      cases[index].irradiance, 5 * TOLERANCE);
        set_forget_renderer(set);
        set->options.path_sample_count = 1 << 15;
        if (cases[index].scene == plate)
            assert_within(set_probe(set, origin, vec3_make(0, 0, 1)).x, cases[index].irradiance,
                          10 * TOLERANCE);
    }
}

/* In a globe, all light after the first bounce is even: L = flux rho^2 / (pi area (1 - rho)). What
 * the beam meets on its way sends next to nothing into the view. */
static void test_a_narrow_spot_lights_a_globe_evenly(void **state) {
    static const char *const looks[] = {"alpha 0", "mirror 1\nrough 0.2", "mirror 1",
                                        "glass 1.05\nthin\nrough 0.3"};
    for (size_t index = 0; index < ARRAY_COUNT(looks); index++) {
        struct set *set = begin(state, 256);
        set_add(set, "object globe sphere\nsize 4\ncolor 0.5 0.5 0.5\nobject torch point\n"
                     "light 1 1 1 intensity 66006.4 spot 1 0");
        set_add(set, "object thing quad\nsize 0.2\nat 0 0 1\nangle 45 0 0\n%s", looks[index]);
        set_add_camera(set, vec3_make(0, 0, -0.5f), vec3_make(0, -1, -1), 30);
        struct range range = image_whole_range(set_draw(set, 1, 6, 6));
        assert_within(range.mean.x, 0.2, 3 * TOLERANCE);
        /* Left to chance, nearly every pixel would be black. */
        assert_all_within(range, 0.2, 0.4);
    }
}

/* The floor of a black room sees the sky through a square hole, with the form factor of four
 * corner rectangles (Howell's catalogue, B-3). By chance alone, pixels would be off by half. */
static void test_the_sky_comes_cleanly_through_a_window(void **state) {
    struct set *set = begin(state, 512);
    const char *black = "color 0 0 0";
    set_add_walls(set, vec3_make(0, 0, 1), vec3_make(4, 4, 2),
                  (const char *const[]){black, black, black, black, "color 1 1 1", NULL});
    set_add(set,
            "sky 1 1 1\nobject roof polygon\ncolor 0 0 0\npoints -2 -2 2  2 -2 2  2 2 2  -2 2 2  "
            "-2 -2 2  -.2 -.2 2  -.2 .2 2  .2 .2 2  .2 -.2 2  -.2 -.2 2");
    set_add_camera(set, vec3_make(0, -1, 1), origin, 1);
    double sine = 0.1 / hypot(1, 0.1), expected = 4 / PI * sine * atan(sine);
    struct range range = image_whole_range(set_draw(set, 1, 6, 6));
    assert_within(range.mean.x, expected, 4 * TOLERANCE);
    assert_all_within(range, expected, 0.3);
}

/* The hole is small enough for shadow rays to aim at, and they must not clear the fog. */
static void test_fog_hides_the_sky_from_a_rough_mirror(void **state) {
    struct set *set = begin(state, 64);
    set_add(set, "sky 100 100 100\nfog 0 0 0 0.01\nobject floor quad\nsize 4\nmirror 1\nrough 0.5\n"
                 "object roof polygon\ncolor 0 0 0\npoints -99 -99 2  99 -99 2  99 99 2  -99 99 2  "
                 "-99 -99 2  -.4 -.4 2  -.4 .4 2  .4 .4 2  .4 -.4 2  -.4 -.4 2");
    set_add_camera(set, vec3_make(0, -0.1f, 1), origin, 1);
    assert_near(image_whole_range(set_draw(set, 1, 4, 4)).most, 0, 0);
}

static void test_a_sealed_room_is_black(void **state) {
    struct set *set = begin(state, 16);
    set_add_room(set, origin, unit, "color 0.9 0.9 0.9");
    set_add(set, "sky 100 100 100\nobject bulb point\nat 1 2 3\nlight 1e6 1e6 1e6");
    assert_near(mean_in_corner(set), 0, 0);
}

static void test_a_room_that_absorbs_nothing_ends(void **state) {
    struct set *set = begin(state, 4);
    set_add_room(set, origin, unit, "color 1 1 1\nlight 1 1 1");
    assert_true(mean_in_corner(set) > 64);
}

static void test_bytes_depend_on_neither_threads_nor_earlier_frames(void **state) {
    enum { WIDTH = 21, HEIGHT = 13 };
    struct set *set = begin(state, 5);
    set_begin(set, 3);
    set_add(set, "object floor quad\nsize 6\nmirror 0.3\nrough 0.3");
    set_add(set, "object ball sphere\nglass 1.5\nkey 0 at -1 0 1\nkey 1 at 1 0 1");
    set_add_camera(set, vec3_make(0, -5, 3), origin, 40);
    vec3 alone[WIDTH * HEIGHT];
    int thread_count = omp_get_max_threads();
    omp_set_num_threads(1);
    memcpy(alone, set_draw(set, 2, WIDTH, HEIGHT)->pixels, sizeof alone);
    set_forget_renderer(set);
    omp_set_num_threads(5);
    assert_memory_not_equal(alone, set_draw(set, 3, WIDTH, HEIGHT)->pixels, sizeof alone);
    assert_memory_equal(alone, set_draw(set, 2, WIDTH, HEIGHT)->pixels, sizeof alone);
    omp_set_num_threads(thread_count);
    assert_int_equal(renderer_statistics(set->renderer).patch_count, 0);
}

/* Photons of the sky come in by the window, and share its light with the eye's walks. */
static void test_a_furnace_with_a_window_on_the_sky(void **state) {
    const char *white = "color 1 1 1";
    struct set *set = begin(state, 64);
    set_add(set, "sky 1 1 1");
    set_add_walls(set, origin, unit, (const char *[]){white, NULL, white, white, white, white});
    set_add_quad(set, FACING_X, vec3_make(0.5f, 0.35f, 0), vec3_make(0, 0.3f, 1), white);
    assert_within(mean_in_corner(set), 1, 3 * TOLERANCE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_furnaces),
        SET_TEST(test_lossless_things_vanish),
        SET_TEST(test_both_ways_to_a_rough_reflection_agree),
        SET_TEST(test_a_faint_coat_has_a_clean_highlight),
        SET_TEST(test_points_and_suns_shine_through_glass),
        SET_TEST(test_a_narrow_spot_lights_a_globe_evenly),
        SET_TEST(test_the_sky_comes_cleanly_through_a_window),
        SET_TEST(test_fog_hides_the_sky_from_a_rough_mirror),
        SET_TEST(test_a_sealed_room_is_black),
        SET_TEST(test_a_room_that_absorbs_nothing_ends),
        SET_TEST(test_bytes_depend_on_neither_threads_nor_earlier_frames),
        SET_TEST(test_a_furnace_with_a_window_on_the_sky)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
