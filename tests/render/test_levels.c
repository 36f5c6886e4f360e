/* The levels and views that leave out part of the two passes. */
#include "geometry/base/array.h"
#include "tests/support/set.h"

static float mean_seen(struct set *set, enum level level, enum show show) {
    set_forget_renderer(set);
    set->options.level = level;
    set->options.show = show;
    return image_whole_range(set_draw(set, 1, 64, 48)).mean.x;
}

/* Walls that emit 1 and reflect a half show 1, and 1/2 after one bounce, and 1/2 after the rest. */
static void test_the_parts_of_a_furnace(void **state) {
    set_add_room(*state, vec3_all(0), vec3_all(1), "light 1 1 1\ncolor 0.5 0.5 0.5");
    set_add_camera(*state, vec3_make(-0.4f, -0.3f, 0.2f), vec3_all(0), 45);
    assert_within(mean_seen(*state, LEVEL_DIRECT, SHOW_PICTURE), 1.5, 0.01);
    assert_within(mean_seen(*state, LEVEL_TWO_PASS, SHOW_DIRECT), 1.5, 0.01);
    assert_within(mean_seen(*state, LEVEL_TWO_PASS, SHOW_INDIRECT), 0.5, 0.02);
    assert_within(mean_seen(*state, LEVEL_RADIOSITY, SHOW_PICTURE), 2, 0.01);
}

static void test_direct_and_indirect_add_up_to_the_picture(void **state) {
    struct set *set = *state;
    set_add(set, "sky 0.2 0.2 0.2\nobject floor quad\nsize 4\nobject block cube\nat 0 0 0.5");
    set_add(set, "object ball sphere\nat 1.2 0 0.5\nmirror 0.6");
    set_add(set, "object lamp quad\nat 0 -1 3\nangle 180 0 0\nlight 9 9 9");
    set_add_camera(set, vec3_make(1, -4, 2), vec3_all(0), 40);
    float indirect = mean_seen(set, LEVEL_TWO_PASS, SHOW_INDIRECT);
    assert_true(indirect > 0.01);
    assert_within(mean_seen(set, LEVEL_TWO_PASS, SHOW_DIRECT) + indirect,
                  mean_seen(set, LEVEL_TWO_PASS, SHOW_PICTURE), 0.01);
}

/* The level has no photons, so its light crosses glass unbent. The views leave that to them. */
static void test_a_lamp_in_a_globe_still_lights_the_direct_level(void **state) {
    set_add(*state,
            "object lamp point\nat 0 0 2\nlight 4 4 4\nobject globe sphere\nglass 1.5\nat 0 0 2\n"
            "object floor quad\ncolor 1 1 1");
    set_add_camera(*state, vec3_make(0, 0, 1), vec3_all(0), 10);
    assert_within(mean_seen(*state, LEVEL_DIRECT, SHOW_PICTURE), 0.96 / PI, 0.02);
    assert_within(mean_seen(*state, LEVEL_TWO_PASS, SHOW_DIRECT) +
                      mean_seen(*state, LEVEL_TWO_PASS, SHOW_INDIRECT),
                  1 / PI, 0.04);
}

static void test_radiosity_shows_a_mirror_as_paint(void **state) {
    set_add(*state, "sky 1 1 1\nobject floor quad\nsize 9\ncolor 0.5 0.5 0.5\nmirror 0.6");
    set_add_camera(*state, vec3_make(0, -1, 3), vec3_all(0), 30);
    assert_within(mean_seen(*state, LEVEL_RADIOSITY, SHOW_PICTURE), 0.8, 0.01);
    /* A small black thing fills the mirror's view, and hardly dims its light. */
    set_begin(*state, 1);
    set_add(*state, "sky 1 1 1\nobject floor quad\nsize 9\ncolor 0.5 0.5 0.5\nmirror 0.6\n"
                    "object blot sphere\nat 0 2 6\nsize 0.5\ncolor 0 0 0");
    set_add_camera(*state, vec3_make(0, -1, 3), vec3_all(0), 0.5);
    assert_within(mean_seen(*state, LEVEL_RADIOSITY, SHOW_PICTURE), 0.8, 0.01);
    assert_within(mean_seen(*state, LEVEL_DIRECT, SHOW_PICTURE), 0.2, 0.01);
}

static void test_patches_and_elements_pattern_an_even_floor(void **state) {
    static const enum show views[] = {SHOW_PATCHES, SHOW_ELEMENTS};
    struct set *set = *state;
    set_add(set, "sky 1 1 1\nobject floor quad\nsize 2");
    set_add_camera(set, vec3_make(0, 0, 3), vec3_all(0), 30);
    for (size_t index = 0; index < ARRAY_COUNT(views); index++) {
        mean_seen(set, LEVEL_TWO_PASS, views[index]);
        const struct image *image = set_draw(set, 1, 96, 96);
        int border_count = 0;
        for (uint32_t x = 1; x < image->width; x++)
            border_count += vec3_distance(image_range(image, x - 1, 40, 1, 1).mean,
                                          image_range(image, x, 40, 1, 1).mean) > 0.05f;
        assert_in_range(border_count, 2, 80);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_the_parts_of_a_furnace),
        SET_TEST(test_direct_and_indirect_add_up_to_the_picture),
        SET_TEST(test_a_lamp_in_a_globe_still_lights_the_direct_level),
        SET_TEST(test_radiosity_shows_a_mirror_as_paint),
        SET_TEST(test_patches_and_elements_pattern_an_even_floor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
