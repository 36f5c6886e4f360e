#include <string.h>

#include "render/film/digits.h"
#include "render/film/false_color.h"
#include "tests/support/set.h"

static struct image *even_image(struct set *set, uint32_t width, uint32_t height, float value) {
    struct error err = {0};
    image_destroy(set->image);
    set->image = image_create(width, height, &err);
    assert_non_null(set->image);
    digits_fill(set->image, (struct box){-1, -1, 9999, (int)height + 2}, vec3_all(value));
    return set->image;
}

static const struct color_scale wide = {0.01, 10};

static struct color_scale scale_for(struct image *image) {
    struct color_scale scale = {0};
    false_color_widen(&scale, image);
    return scale;
}

static void test_the_scale_spans_one_to_three_decades(void **state) {
    static const double cases[][2] = {{2, 0.3}, {0.2, 0.1}, {0.05, 0.03}, {1e-9, 0.003}};
    for (int index = 0; index < 4; index++) {
        struct image *image = even_image(*state, 10, 10, 2);
        digits_fill(image, (struct box){0, 0, 10, 1}, vec3_all((float)cases[index][0]));
        assert_within(scale_for(image).bottom, cases[index][1], 1e-9);
    }
}

static void test_the_scale_ends_on_a_round_number(void **state) {
    static const double cases[][2] = {{0, 0},       {0.9, 1},    {1.1, 3},   {3.1, 10},
                                      {0.02, 0.03}, {0.04, 0.1}, {2e7, 3e7}, {INFINITY, 0}};
    for (int index = 0; index < 8; index++)
        assert_within(scale_for(even_image(*state, 10, 10, (float)cases[index][0])).top,
                      cases[index][1], 1e-9);
    struct image *image = even_image(*state, 10, 10, 2);
    image->pixels[50] = vec3_all(1000);
    assert_within(scale_for(image).top, 3, 1e-9);
}

static void test_more_light_is_a_lighter_colour(void **state) {
    (void)state;
    float last = 0;
    for (int step = 0; step <= 30; step++) {
        vec3 color = false_color_of(vec3_all(0.01f * powf(10, (float)step / 10)), wide);
        float lightness = vec3_dot(color, vec3_make(0.2126f, 0.7152f, 0.0722f));
        assert_true(lightness > last);
        last = lightness;
    }
    assert_true(vec3_equal(false_color_of(vec3_all(0), wide), vec3_all(0)));
    assert_true(
        vec3_equal(false_color_of(vec3_all(20), wide), false_color_of(vec3_all(1e9f), wide)));
}

/* At this size a dot is a pixel: the bar spans columns 4 to 195, and the numbers start in row 93.
 */
static void test_the_legend_names_the_colour_of_the_picture(void **state) {
    struct image *image = even_image(*state, 200, 100, 1);
    false_color_apply(image, wide);
    assert_near(vec3_distance(image->pixels[0], image->pixels[86 * 200 + 131]), 0, 0.02);
    static const char *const one[] = {"  #  ", " ##  ", "  #  ", "  #  ", " ### "};
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 5; column++)
            assert_near(image->pixels[(93 + row) * 200 + 129 + column].x, one[row][column] == '#',
                        0);
    image = even_image(*state, 30, 20, 1);
    false_color_apply(image, wide);
    assert_true(vec3_equal(image->pixels[0], image->pixels[30 * 20 - 1]));
}

static void test_the_scale_is_the_same_for_all_frames(void **state) {
    enum { WIDTH = 80, HEIGHT = 60, LEGEND_START = (HEIGHT - 17) * WIDTH };
    struct set *set = *state;
    set_begin(set, 4);
    set->options.show = SHOW_IRRADIANCE;
    set->options.quality = QUALITY_DRAFT;
    set_add(set, "object floor quad\nsize 50");
    set_add(set, "object sun point\nat 0 0 1 0\nkey 0 light 1 1 1\nkey 1 light 200 200 200");
    set_add_camera(set, vec3_make(0, -1, 5), vec3_all(0), 30);
    static vec3 first[WIDTH * HEIGHT];
    memcpy(first, set_draw(set, 1, WIDTH, HEIGHT)->pixels, sizeof first);
    set_forget_renderer(set);
    const struct image *last = set_draw(set, 4, WIDTH, HEIGHT);
    assert_memory_not_equal(first, last->pixels, sizeof *first);
    assert_memory_equal(first + LEGEND_START, last->pixels + LEGEND_START,
                        sizeof first - LEGEND_START * sizeof *first);
    assert_memory_equal(first, set_draw(set, 1, WIDTH, HEIGHT)->pixels, sizeof first);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_the_scale_ends_on_a_round_number),
                                       SET_TEST(test_the_scale_spans_one_to_three_decades),
                                       cmocka_unit_test(test_more_light_is_a_lighter_colour),
                                       SET_TEST(test_the_legend_names_the_colour_of_the_picture),
                                       SET_TEST(test_the_scale_is_the_same_for_all_frames)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
