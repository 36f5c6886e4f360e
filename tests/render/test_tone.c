#include "render/film/tone.h"

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "tests/support/check.h"

static float shown(float radiance, float stops, enum tonemap tonemap) {
    vec3 pixel = vec3_all(radiance);
    tone_apply((struct tone){stops, tonemap, NULL}, &(struct image){1, 1, .pixels = &pixel});
    return pixel.y;
}

static void each_stop_doubles_the_light(void **state) {
    (void)state;
    assert_near(shown(0.1f, 0, TONEMAP_CLIP), 0.1f, 0);
    assert_near(shown(0.1f, 2, TONEMAP_CLIP), 0.4f, 0);
    assert_near(shown(0.1f, -1, TONEMAP_CLIP), 0.05f, 0);
    assert_near(shown(0, 1000, TONEMAP_CLIP), 0, 0);
}

static void filmic_keeps_middle_grey_and_rises_towards_white(void **state) {
    (void)state;
    assert_near(shown(0.18f, 0, TONEMAP_FILMIC), 0.18, 1e-6); /* a few roundings of a float */
    assert_near(shown(0.09f, 1, TONEMAP_FILMIC), 0.18, 1e-6);
    assert_near(shown(0, 0, TONEMAP_FILMIC), 0, 0);
    assert_near(shown(INFINITY, 0, TONEMAP_FILMIC), 1, 0);
    for (int stops = -10; stops < 10; stops++)
        assert_true(shown(1, (float)stops, TONEMAP_FILMIC) <
                    shown(1, (float)stops + 1, TONEMAP_FILMIC));
}

static vec3 toned(vec3 pixel, enum tonemap tonemap) {
    tone_apply((struct tone){.tonemap = tonemap},
               &(struct image){.width = 1, .height = 1, .pixels = &pixel});
    return pixel;
}

/* The sRGB levels that Blender 4.3 shows, to one decimal. */
static void agx_is_that_of_blender(void **state) {
    (void)state;
    static const struct {
        vec3 radiance;
        double levels[3];
    } cases[] = {{{{0.0f, 0.0f, 0.0f}}, {0.0, 0.0, 0.0}},
                 {{{0.01f, 0.01f, 0.01f}}, {18.5, 18.5, 18.5}},
                 {{{0.18f, 0.18f, 0.18f}}, {117.6, 117.6, 117.6}},
                 {{{1.0f, 1.0f, 1.0f}}, {196.6, 196.6, 196.6}},
                 {{{8.0f, 8.0f, 8.0f}}, {245.2, 245.2, 245.2}},
                 {{{100.0f, 100.0f, 100.0f}}, {255.0, 255.0, 255.0}},
                 {{{1.0f, 0.0f, 0.0f}}, {218.8, 57.1, 32.9}},
                 {{{0.0f, 1.0f, 0.0f}}, {110.3, 197.0, 81.2}},
                 {{{0.0f, 0.0f, 1.0f}}, {20.2, 86.1, 209.5}},
                 {{{0.0f, 0.0f, 0.25f}}, {0.0, 42.0, 130.7}},
                 {{{0.3f, 0.0f, 0.012f}}, {144.9, 0.2, 10.1}},
                 {{{10.0f, 2.0f, 0.1f}}, {255.0, 215.6, 194.7}},
                 {{{0.0f, 6.0f, 6.0f}}, {211.5, 241.1, 241.4}},
                 {{{0.02f, 0.05f, 0.01f}}, {33.5, 54.5, 17.2}},
                 {{{30.0f, 0.0f, 30.0f}}, {255.0, 239.9, 255.0}}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        for (int channel = 0; channel < 3; channel++)
            assert_near(
                255 * srgb_from_linear(toned(cases[index].radiance, TONEMAP_AGX).axis[channel]),
                cases[index].levels[channel], 0.15);
    assert_near(shown(INFINITY, 0, TONEMAP_AGX), 1, 1e-3);
    assert_near(shown(NAN, 0, TONEMAP_AGX), 0, 1e-6);
}

/* By hand from Khronos' formula. A peak of 2 - 0.04 shows as 1 - 0.24^2 / 1.44 = 0.96, and is then
 * 1 / (0.15 + 1) of itself and the rest white. */
static void neutral_is_that_of_khronos(void **state) {
    (void)state;
    assert_near(shown(0.04f, 0, TONEMAP_NEUTRAL), 0.01, 1e-6);
    assert_near(toned(vec3_make(0.8f, 0.3f, 0.1f), TONEMAP_NEUTRAL).y, 0.26, 1e-6);
    vec3 bright = toned(vec3_make(2, 1.02f, 0.5f), TONEMAP_NEUTRAL);
    assert_near(bright.x, 0.96, 1e-6);
    assert_near(bright.y, (0.48 + 0.15 * 0.96) / 1.15, 1e-6);
}

/* Rounding alone errs by up to half a level. */
static void dither_keeps_the_mean_of_a_block_and_leaves_black_and_white(void **state) {
    (void)state;
    enum { SIDE = 16, COUNT = SIDE * SIDE };
    for (int tenth = 0; tenth < 10; tenth++) {
        vec3 pixels[COUNT];
        double level = 40 + tenth / 10.0, sum = 0;
        for (int index = 0; index < COUNT; index++)
            pixels[index] = vec3_make(0, (float)srgb_to_linear(level / 255), 2);
        tone_dither(&(struct image){.width = SIDE, .height = SIDE, .pixels = pixels}, 5, 7);
        for (int index = 0; index < COUNT; index++) {
            double own = 255 * srgb_from_linear(pixels[index].y);
            assert_near(fabs(own - 40.5), 0.5, 1e-4);
            assert_true(pixels[index].x == 0 && pixels[index].z == 1);
            sum += own;
        }
        assert_near(sum / COUNT, level, 0.03);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stop_doubles_the_light),
        cmocka_unit_test(filmic_keeps_middle_grey_and_rises_towards_white),
        cmocka_unit_test(agx_is_that_of_blender),
        cmocka_unit_test(neutral_is_that_of_khronos),
        cmocka_unit_test(dither_keeps_the_mean_of_a_block_and_leaves_black_and_white),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
