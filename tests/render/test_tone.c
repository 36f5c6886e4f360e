#include "render/film/tone.h"

#include "tests/support/check.h"

static float shown(float radiance, float stops, enum tonemap tonemap) {
    vec3 pixel = vec3_all(radiance);
    tone_apply((struct tone){stops, tonemap}, &(struct image){1, 1, &pixel, NULL});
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stop_doubles_the_light),
        cmocka_unit_test(filmic_keeps_middle_grey_and_rises_towards_white),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
