/* Lamps that a surface or the eye gets by an awkward way: moving, by photons, or in gloss. */
#include "render/integrators/two_pass/gloss/points.h"
#include "tests/support/set.h"

/* A ball of radiance L and radius r gives white the radiance L r^2 cos / d^2. */
static void test_a_moving_lamp_casts_no_shadow_on_itself(void **state) {
    set_begin(*state, 2);
    set_add(*state,
            "time 0 1\nshutter 1\nobject floor quad\nsize 10\ncolor 1 1 1\n"
            "object lamp sphere\nsize 0.1\nat 3 0 (3+0.05*t)\ncolor 0 0 0\nlight 2500 2500 2500");
    set_add_camera(*state, vec3_make(0, 0, 2), vec3_all(0), 5);
    assert_within(image_whole_range(set_draw(*state, 1, 8, 8)).mean.x,
                  2500 * 0.05 * 0.05 * sqrt(0.5) / 18, 0.02);
}

/* Only photons follow the two mirrors of a periscope. A very rough metal casts no rays, so it must
 * learn from them where the light comes from. */
static void test_a_caustic_has_a_direction(void **state) {
    float radiances[2];
    for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
        set_begin(*state, 1);
        set_add(*state, "object sun point\nat 0 0 1 0\nlight 20 20 20\nobject floor quad\nsize "
                        "6\nangle 0 50 0\n"
                        "color 0.05 0.05 0.05\nmetal 1\nrough 0.9");
        if (is_mirrored)
            set_add(*state, "object first quad\nat 2 0 4\nangle 0 -45 0\ncolor 0 0 0\nmirror 1\n"
                            "object second first\nat 0 0 4\nangle 0 -45 0");
        set_add_camera(*state, vec3_make(1, 0, -0.2f), vec3_all(0), 10);
        radiances[is_mirrored] = image_whole_range(set_draw(*state, 1, 8, 8)).mean.x;
    }
    assert_within(radiances[1], radiances[0], 0.05);
}

/* The globe is far smaller than the lobe, and absorbs nothing. Rays alone seldom find it. */
static void test_a_lamp_in_a_frosted_globe_has_its_highlight(void **state) {
    static const char *const lamps[] = {"point\nlight 1 1 1",
                                        "sphere\nsize 0.03\nlight 1400 1400 1400"};
    for (int lamp = 0; lamp < 2; lamp++) {
        float radiances[2];
        for (int has_globe = 0; has_globe < 2; has_globe++) {
            set_begin(*state, 1);
            set_add(*state,
                    "object floor quad\nsize 9\nmetal 1\nrough 0.4\nobject lamp %s\nat 1 2 2",
                    lamps[lamp]);
            if (has_globe)
                set_add(*state,
                        "object globe sphere\nat 1 2 2\nsize 0.15\nglass 1.5\nthin\nrough 0.5");
            set_add_camera(*state, vec3_make(0, -2, 2), vec3_all(0), 2);
            struct range range = image_whole_range(set_draw(*state, 1, 16, 16));
            radiances[has_globe] = range.mean.x;
        }
        /* What the inside reflects, 4%, comes out in the end, but is not followed. */
        assert_within(radiances[1], radiances[0], 0.06);
    }
}

/* It stands in for a narrow lobe, and must neither lose light nor make any. */
static void test_the_kernel_that_looks_for_lamps_keeps_energy(void **state) {
    enum { STEP_COUNT = 200 };
    (void)state;
    for (int index = 0; index < 2; index++) {
        struct glossy_point point = {.surface.normal = vec3_make(0, 0, 1)};
        /* The second reaches below the surface, and is folded back. */
        glossy_point_become_kernel(&point, vec3_normalize(vec3_make((float)index * 9, 0, 1)), 0.2f);
        double sum = 0;
        for (int cell = 0; cell < STEP_COUNT * STEP_COUNT; cell++) {
            int row = cell / STEP_COUNT;
            float height = ((float)row + 0.5f) / STEP_COUNT, radius = sqrtf(1 - height * height);
            struct square_point circle = circle_point((float)(cell % STEP_COUNT) / STEP_COUNT);
            sum += glossy_point_evaluate(&point, point.sight.direction,
                                         vec3_make(radius * circle.u, radius * circle.v, height))
                       .value.x;
        }
        assert_within(sum * 2 * PI / (STEP_COUNT * STEP_COUNT), 1, 0.005);
    }
}

/* The coat reflects 4%, so by its albedo half of the pixels would have no sample of the card. */
static void test_the_path_tracer_shows_what_a_smooth_coat_reflects(void **state) {
    struct set *set = *state;
    set->options.level = LEVEL_PATH;
    set->options.path_sample_count = 16;
    set_add(set, "sky 0 0 0\nobject floor quad\nsize 9\ncolor 1 1 1\nmetal 0\nrough 0\n"
                 "object card quad\nat 0 0 3\nunlit\ncolor 1 1 1");
    set_add_camera(set, vec3_make(0, 0, 1), vec3_all(0), 5);
    struct range range = image_whole_range(set_draw(set, 1, 8, 8));
    assert_within(range.mean.x, 0.04, 0.05);
    assert_true(range.least > 0.01f);
}

/* From straight below, only the bottom of the tube shows. */
static void test_a_tube_has_the_highlight_of_the_side_that_shows(void **state) {
    static const char *const lamps[] = {"quad\nat 0 0 2\nangle 180 0 0\nsize 0.03 0.3 1",
                                        "cube\nat 0 0 2.005\nsize 0.03 0.3 0.01"};
    float radiances[2];
    for (int index = 0; index < 2; index++) {
        set_begin(*state, 1);
        set_add(*state,
                "object floor quad\nsize 9\nmetal 1\nrough 0.5\nobject lamp %s\nlight 200 200 200",
                lamps[index]);
        set_add_camera(*state, vec3_make(0, -0.01f, 1), vec3_all(0), 2);
        radiances[index] = image_whole_range(set_draw(*state, 1, 16, 16)).mean.x;
    }
    assert_within(radiances[1], radiances[0], 0.04);
}

/* A coat this rough casts no rays, and reads the light of both as one. */
static void test_a_sun_keeps_its_highlight_under_a_sky(void **state) {
    float radiances[4] = {0};
    for (int lights = 1; lights < 4; lights++) {
        set_begin(*state, 1);
        set_add(*state, "object floor quad\nsize 9\ncolor 0 0 0\nmetal 0\nrough 0.66\n%s\n%s",
                lights & 1 ? "sky 0.3 0.3 0.3" : "",
                lights & 2 ? "object sun point\nat 0 1 1 0\nlight 2 2 2" : "");
        set_add_camera(*state, vec3_make(0, -2, 2), vec3_all(0), 2);
        radiances[lights] = image_whole_range(set_draw(*state, 1, 8, 8)).mean.x;
    }
    assert_within(radiances[3], radiances[1] + radiances[2], 0.04);
}

/* Two lamps are one cluster from afar, and the view crosses the line where that would open. */
static void test_the_highlights_of_two_lamps_add_up(void **state) {
    enum { SIDE = 24 };
    float sums[SIDE * SIDE] = {0};
    for (int lamps = 1; lamps < 4; lamps++) {
        set_begin(*state, 1);
        set_add(*state, "object floor quad\nsize 20\nmetal 1\nrough 0.65\n%s\n%s",
                lamps & 1 ? "object left point\nat -0.7 1 2\nlight 5 5 5" : "",
                lamps & 2 ? "object right point\nat 0.7 1 2\nlight 5 5 5" : "");
        set_add_camera(*state, vec3_make(0, -2, 2), vec3_all(0), 20);
        const struct image *image = set_draw(*state, 1, SIDE, SIDE);
        for (int index = 0; index < SIDE * SIDE; index++) {
            if (lamps == 3)
                assert_within(image->pixels[index].x, sums[index], 0.04);
            sums[index] += image->pixels[index].x;
        }
    }
}

/* Only photons pass a slab this thick. The card's shadow ends in the middle of the picture. */
static void test_a_shadow_under_thick_glass_is_sharp(void **state) {
    set_add(*state, "object sun point\nat 0 0 1 0\nlight 3 3 3\nobject floor quad\nsize 1\n"
                    "object slab cube\nsize 0.6 0.6 0.3\nat 0 0 3\nglass 1.5\n"
                    "object card quad\nsize 1\nat -0.5 0 2.5\ncolor 0 0 0");
    set_add_camera(*state, vec3_make(0, -0.001f, 2), vec3_all(0), 14);
    const struct image *image = set_draw(*state, 1, 32, 32);
    assert_near(image_range(image, 14, 0, 1, 32).mean.x / image_range(image, 24, 0, 4, 32).mean.x,
                0, 0.05);
}

/* Only photons pass the slab, which is square to the sun and lets 2 n / (n^2 + 1) through. */
static void test_a_coat_throws_a_caustic_onward(void **state) {
    float irradiances[2];
    for (int has_slab = 0; has_slab < 2; has_slab++) {
        set_begin(*state, 1);
        set_add(*state,
                "object sun point\nat 1 0 1 0\nlight 3 3 3\n"
                "object floor quad\nsize 1\ncolor 0 0 0\nmetal 0\nrough 0.1\n%s",
                has_slab ? "object slab cube\nsize 2 2 0.5\nat 3 0 3\nangle 0 45 0\nglass 1.5"
                         : "");
        set_add_camera(*state, vec3_make(0, -3, 2), vec3_all(0), 40);
        irradiances[has_slab] =
            set_probe(*state, vec3_make(-1, 0, 1), vec3_normalize(vec3_make(1, 0, -1))).x;
    }
    assert_within(irradiances[1], irradiances[0] * 3 / 3.25, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_a_moving_lamp_casts_no_shadow_on_itself),
        SET_TEST(test_a_caustic_has_a_direction),
        SET_TEST(test_a_lamp_in_a_frosted_globe_has_its_highlight),
        SET_TEST(test_the_kernel_that_looks_for_lamps_keeps_energy),
        SET_TEST(test_the_path_tracer_shows_what_a_smooth_coat_reflects),
        SET_TEST(test_a_tube_has_the_highlight_of_the_side_that_shows),
        SET_TEST(test_a_sun_keeps_its_highlight_under_a_sky),
        SET_TEST(test_the_highlights_of_two_lamps_add_up),
        SET_TEST(test_a_shadow_under_thick_glass_is_sharp),
        SET_TEST(test_a_coat_throws_a_caustic_onward)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
