/* The path tracer against exact answers. Its noise is seeded, and each tolerance is about three
 * standard errors of the mean that is compared, or more. */
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "geometry/base/array.h"
#include "tests/geometry/pictures.h"
#include "tests/support/set.h"

#define TOLERANCE 0.01

static const vec3 origin = {{0, 0, 0}}, unit = {{1, 1, 1}}, up = {{0, 0, 1}};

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

/* Under a corner of a rectangle of unit radiance, with sides in units of its height. */
static double corner_irradiance(double width, double length) {
    double first = hypot(1, width), second = hypot(1, length);
    return (width / first * atan(length / first) + length / second * atan(width / second)) / 2;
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

static void test_irradiance_from_each_kind_of_lamp(void **state) {
    static const struct {
        const char *lamp;
        double irradiance;
    } cases[] = {{"quad\nat 0 0 1\nangle 180 0 0\nlight 1 1 1", PI * 0.2394564705},
                 {"quad\nat 0 0 1\nlight 1 1 1", 0},
                 {"sphere\nsize 2\nat 1.41421356 0 1.41421356\nlight 1 1 1", 0.5553603673},
                 {"point\nat 0 3 4\nlight 50 50 50", 2 * 0.8},
                 {"point\nat 0 3 4\nlight 50 50 50 fade 1", 10 * 0.8},
                 {"point\nat 0 3 4\nlight 50 50 50 limit 4.9", 0},
                 {"point\nat 0 3 4\nlookat 0 0 0\nlight 50 50 50 spot 5 1", 2 * 0.8},
                 {"point\nat 0 3 4\nlookat 0 1 0\nlight 50 50 50 spot 5 1", 0},
                 /* Each leaves a disc of the lamp, which gives pi times its squared sine. */
                 {"quad\nat 0 0 1\nsize 1.3\nangle 180 0 0\nlight 1 1 1 spot 30 0", PI / 4},
                 {"quad\nat 0 0 1\nsize 2.1\nangle 180 0 0\nlight 1 1 1 limit 1.41421356", PI / 2},
                 {"quad\nat 0 0 1\nangle 180 0 0\nlight 1 1 1 limit 0", 0},
                 {"point\nat 0 3 4 0\nlight 2 2 2", 2 * 0.8},
                 {"point\nat 0 3 4 0\nsize 0\nlight 2 2 2", 2 * 0.8},
                 {"point\nat 0 3 4 0\nsize 80\nlight 2 2 2", 2 * 0.8}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct set *set = begin(state, 1 << 14);
        set_add(set, "object ground quad\nsize 50\nat 0 0 -1\ncolor 0 0 0");
        set_add(set, "object lamp %s\ncolor 0 0 0", cases[index].lamp);
        assert_within(set_probe(set, origin, up).x, cases[index].irradiance, 0.003);
    }
}

static void test_lamps_of_unequal_power(void **state) {
    struct set *set = begin(state, 1 << 14);
    set_add(set, "sky 0.1 0.1 0.1");
    set_add(set,
            "object near point\nat 0 0 1\nlight 1 0 0\nobject far point\nat 0 0 3\nlight 9 9 0");
    set_add(set, "object high point\nat 0 0 1 0\nlight 0 0 1");
    set_add(set, "object low point\nat 4 0 3 0\nlight 0 0 5");
    vec3 irradiance = set_probe(set, origin, up);
    assert_within(irradiance.x, 0.1 * PI + 2, 0.003);
    assert_within(irradiance.y, 0.1 * PI + 1, 0.003);
    assert_within(irradiance.z, 0.1 * PI + 4, 0.003);
}

static void test_light_by_way_of_a_mirror(void **state) {
    static const char *const lamps[] = {"quad\nangle 180 0 0", "point"};
    const double irradiances[] = {0.0437426483, pow(5, -1.5)};
    for (int index = 0; index < 2; index++) {
        struct set *set = begin(state, 1 << 14);
        set_add(set, "object ground quad\nsize 50\nat 0 0 -1\ncolor 0 0 0");
        set_add(set, "object lamp %s\nat 0 0 1\nlight 1 1 1\ncolor 0 0 0", lamps[index]);
        set_add(set, "object blocker quad\nat 0 0 0.5\nsize 0.6\ncolor 0 0 0");
        set_add_quad(set, FACING_X, vec3_make(1, 0, 0.5f), vec3_make(0, 2, 1), "mirror 1");
        assert_within(set_probe(set, origin, up).x, irradiances[index], 0.003);
    }
}

/* A lamp as bright as the sky changes nothing, though shadow rays then find part of the light. */
static void test_both_ways_to_a_rough_reflection_agree(void **state) {
    static const char *const looks[] = {"mirror 1\nrough 0.6", "mirror 0.5\nrough 0.3",
                                        "glass 1.5\nrough 0.4\ncolor 0 0 0"};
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

/* The probe is under the middle of the red half, so the blue half is a rectangle that starts a
 * quarter away. Both follow from the form factor of a rectangle above one of its corners. */
static void test_a_painted_lamp_throws_each_colour_from_its_place(void **state) {
    struct set *set = begin(state, 1 << 15);
    set_add(set, "object screen %s\nat 0 0 0.25\nangle 180 0 0",
            write_halved_card(&set->scratch, "Kd 0 0 0\nKe 1 1 1\nmap_Ke"));
    vec3 irradiance = set_probe(set, vec3_make(-0.25f, 0, 0), up);
    assert_within(irradiance.x, 4 * corner_irradiance(1, 2), TOLERANCE);
    assert_near(irradiance.y, 0, 0);
    assert_within(irradiance.z, 2 * (corner_irradiance(3, 2) - corner_irradiance(1, 2)), TOLERANCE);
}

static void test_panes_tint_the_light_of_every_lamp(void **state) {
    static const char *const lights[] = {
        "sky 1 1 1", "object bulb point\nat 0 0 1\nlight 3.14159 3.14159 3.14159",
        "object lamp sphere\nsize 2\nat 0 0 2\ncolor 0 0 0\nlight 4 4 4"};
    for (size_t index = 0; index < ARRAY_COUNT(lights); index++) {
        struct set *set = begin(state, 1 << 14);
        set_add(set, "%s\nobject gel quad\nsize 500\nat 0 0 0.5\ncolor 0 0 0\nfilter 0.9 0.5 0.1",
                lights[index]);
        set_add_camera(set, unit, origin, 30);
        vec3 irradiance = set_probe(set, origin, up);
        assert_within(irradiance.x, 0.9 * PI, TOLERANCE);
        assert_within(irradiance.z, 0.1 * PI, TOLERANCE);
    }
}

static void test_fog_veils_a_reflection_and_unlit_things_light_nothing(void **state) {
    struct set *set = begin(state, 16);
    set_add(set, "sky 0 0 0\nfog 0 1 0 0.2\nobject glass quad\nmirror 1");
    set_add(set, "object sign quad\nsize 9\nat 0 0 3\ncolor 0.5 0 0\nunlit");
    set_add_camera(set, vec3_make(0, 0, 2), origin, 1);
    vec3 seen = image_whole_range(set_draw(set, 1, 2, 2)).mean;
    assert_within(seen.x, 0.5 * exp(-1), 1e-3);
    assert_within(seen.y, 1 - exp(-1), 1e-3);
    assert_near(vec3_largest(set_probe(set, vec3_make(0, 0, 1), up)), 0, 0);
}

/* The camera looks at a spot a quarter of a unit inside the edge of a white card. */
static float blurred_edge(struct set *set, const char *card, const char *camera) {
    set_add(set, "sky 0 0 0\nobject card quad\nsize 10\ncolor 1 1 1\nunlit\n%s", card);
    set_add(set, "object view camera\nat 0 0 4\nlens 0.01\n%s", camera);
    return image_whole_range(set_draw(set, 2, 2, 2)).mean.x;
}

static void test_a_lens_and_a_shutter_blur_an_edge(void **state) {
    struct set *set = begin(state, 4096);
    set_begin(set, 3);
    /* The edge cuts a circle of radius 0.5 at half its radius. */
    assert_within(blurred_edge(set, "at 4.75 0 0", "focus 2 0.5"), 2.0 / 3 + sqrt(3) / 4 / PI,
                  TOLERANCE);
    set_begin(set, 3);
    set_add(set, "shutter 0.5");
    assert_within(blurred_edge(set, "key 0 at 2.75 0 0\nkey 1 at 6.75 0 0", ""), 0.75, TOLERANCE);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_furnaces),
        SET_TEST(test_lossless_things_vanish),
        SET_TEST(test_irradiance_from_each_kind_of_lamp),
        SET_TEST(test_lamps_of_unequal_power),
        SET_TEST(test_light_by_way_of_a_mirror),
        SET_TEST(test_both_ways_to_a_rough_reflection_agree),
        SET_TEST(test_a_painted_lamp_throws_each_colour_from_its_place),
        SET_TEST(test_panes_tint_the_light_of_every_lamp),
        SET_TEST(test_fog_veils_a_reflection_and_unlit_things_light_nothing),
        SET_TEST(test_a_lens_and_a_shutter_blur_an_edge),
        SET_TEST(test_a_sealed_room_is_black),
        SET_TEST(test_a_room_that_absorbs_nothing_ends),
        SET_TEST(test_bytes_depend_on_neither_threads_nor_earlier_frames)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
