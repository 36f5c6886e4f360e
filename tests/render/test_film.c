#include "render/film/film.h"

#include "tests/support/check.h"

enum { WIDTH = 3, HEIGHT = 2, PIXEL_COUNT = WIDTH * HEIGHT };

static void the_first_channel_is_the_image(void **state) {
    (void)state;
    vec3 pixels[PIXEL_COUNT] = {0};
    struct film film = film_over(&(struct image){WIDTH, HEIGHT, .pixels = pixels});
    assert_int_equal(film_pixel_count(&film), PIXEL_COUNT);
    assert_ptr_equal(film_color(&film), pixels);
    assert_ptr_equal(FILM_CHANNEL(&film, "color", vec3), pixels);
    assert_int_equal(film.channel_count, 1);
}

static void a_channel_starts_zeroed_and_is_found_by_its_name(void **state) {
    (void)state;
    vec3 pixels[PIXEL_COUNT] = {0};
    struct film film = film_over(&(struct image){WIDTH, HEIGHT, .pixels = pixels});
    float *depths = FILM_CHANNEL(&film, "depth", float);
    vec3 *normals = FILM_CHANNEL(&film, "normal", vec3);
    assert_non_null(depths);
    assert_non_null(normals);
    for (int index = 0; index < PIXEL_COUNT; index++)
        depths[index] = 7;
    for (int index = 0; index < PIXEL_COUNT; index++)
        assert_true(vec3_equal(normals[index], vec3_all(0)));
    char name[] = "depth";
    assert_ptr_equal(FILM_CHANNEL(&film, name, float), depths);
    assert_int_equal(film.channel_count, 3);
    film_drop_channels(&film, 1);
}

static void dropping_forgets_only_the_later_channels(void **state) {
    (void)state;
    vec3 pixels[PIXEL_COUNT] = {0};
    struct film film = film_over(&(struct image){WIDTH, HEIGHT, .pixels = pixels});
    FILM_CHANNEL(&film, "kept", float)[PIXEL_COUNT - 1] = 1;
    FILM_CHANNEL(&film, "dropped", float)[PIXEL_COUNT - 1] = 2;
    film_drop_channels(&film, 2);
    assert_near(FILM_CHANNEL(&film, "kept", float)[PIXEL_COUNT - 1], 1, 0);
    assert_near(FILM_CHANNEL(&film, "dropped", float)[PIXEL_COUNT - 1], 0, 0);
    film_drop_channels(&film, 1);
    assert_ptr_equal(film_color(&film), pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_channel_is_the_image),
        cmocka_unit_test(a_channel_starts_zeroed_and_is_found_by_its_name),
        cmocka_unit_test(dropping_forgets_only_the_later_channels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
