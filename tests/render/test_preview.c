/* The levels wire and flat. The camera is 10 units up and shows 4 by 4 units of the plane z = 0, at
 * ten pixels to the unit. */
#include "tests/geometry/pictures.h"
#include "tests/support/set.h"

enum { SIDE = 40 };

static const struct image *draw_from_above(struct set *set, enum level level) {
    set->options.level = level;
    set_add_camera(set, vec3_make(0, 0, 10), vec3_all(0), 360 / PI * atan(0.2));
    const struct image *image = set_draw(set, 1, SIDE, SIDE);
    assert_int_equal(renderer_statistics(set->renderer).patch_count, 0);
    return image;
}

static vec3 pixel(const struct image *image, uint32_t x, uint32_t y) {
    return image_range(image, x, y, 1, 1).mean;
}

static void test_wire_shows_edges_and_hides_those_behind(void **state) {
    set_add(*state, "object front quad\nsize 3\nobject behind quad\nsize 1\nat 0.9 0 -1");
    const struct image *image = draw_from_above(*state, LEVEL_WIRE);
    assert_near(image_range(image, 0, 0, SIDE, 4).least, 1, 0);
    assert_true(image_range(image, 5, 10, 1, 20).most < 0.5);
    assert_true(image_range(image, 10, 34, 20, 1).most < 0.5);
    /* Only the diagonal, whichever it is, crosses the middle. */
    assert_true(image_range(image, 19, 19, 2, 2).least < 0.2);
    assert_true(image_range(image, 27, 17, 6, 6).least > 0.85);
    assert_true(image_range(image, 22, 20, 11, 1).least > 0.85);
}

static void test_a_dense_wire_mesh_is_grey(void **state) {
    set_add(*state, "object ball sphere\nsize 2");
    struct range range = image_range(draw_from_above(*state, LEVEL_WIRE), 15, 15, 10, 10);
    assert_near(range.mean.x, 0.4, 0.25);
}

static void test_flat_shows_the_nearest_colour_without_light(void **state) {
    set_add(*state, "object back quad\nsize 9\nat 0 0 -1\ncolor 0 0.6 0");
    set_add(*state, "object front quad\nsize 1.1\ncolor 0.5 0 0");
    set_add(*state, "object veil quad\nat 1.5 0 0\ncolor 0 0 1 0.25");
    set_add(*state, "object lamp quad\nat -1.5 0 0\nlight 40 20 10");
    const struct image *image = draw_from_above(*state, LEVEL_FLAT);
    /* Two percent covers the slant of the view. */
    assert_within(pixel(image, 20, 20).x, 0.5, 0.02);
    assert_near(pixel(image, 20, 20).y, 0, 0);
    assert_within(pixel(image, 20, 10).y, 0.6, 0.02);
    assert_within(pixel(image, 25, 20).x, 0.25, 0.02); /* half covered */
    assert_within(pixel(image, 35, 20).y, 0.45, 0.02);
    assert_within(pixel(image, 35, 20).z, 0.25, 0.02);
    assert_within(pixel(image, 5, 20).y, 0.5, 1e-6);
}

static void test_flat_darkens_a_face_that_turns_away(void **state) {
    set_add(*state, "object card quad\nangle 60 0 0\ncolor 1 1 1");
    assert_within(pixel(draw_from_above(*state, LEVEL_FLAT), 20, 20).x, 0.6, 0.02);
}

static void test_flat_shows_maps_tints_and_unlit_colours(void **state) {
    struct set *set = *state;
    set_add(set, "object card %s\nsize 2", write_halved_card(&set->scratch, "Kd 1 1 1\nmap_Kd"));
    set_add(set, "object sign quad\nat 0 1.5 0\nangle 240 0 0\ncolor 0.2 0.4 0.1\nunlit");
    set_add(set, "object paper quad\nat 0 -1.5 0\ncolor 1 1 1");
    set_add(set, "object gel quad\nat 0 -1.5 0.1\ncolor 0 0 0\nfilter 0.9 0.5 0");
    const struct image *image = draw_from_above(set, LEVEL_FLAT);
    assert_near(vec3_distance(pixel(image, 15, 20), vec3_make(1, 0, 0)), 0, 0.02);
    assert_near(vec3_distance(pixel(image, 25, 20), vec3_make(0, 0, 1)), 0, 0.02);
    assert_near(vec3_distance(pixel(image, 20, 5), vec3_make(0.2f, 0.4f, 0.1f)), 0, 1e-6);
    assert_near(vec3_distance(pixel(image, 20, 35), vec3_make(0.9f, 0.5f, 0)), 0, 0.02);
}

static void test_views_and_probes_are_refused(void **state) {
    struct set *set = *state;
    struct error err = {0};
    set_add(set, "object card quad");
    struct renderer_options options = {.level = LEVEL_FLAT, .show = SHOW_PATCHES};
    assert_null(renderer_create(movie_shot(set_movie(set)), options, &set->messages, &err));
    assert_contains(err.cause, "--show explains the two passes");
    options.show = SHOW_PICTURE;
    set->renderer = renderer_create(movie_shot(set->movie), options, &set->messages, &err);
    assert_false(renderer_probe(set->renderer, 0, &(struct probe){.normal = {0, 0, 1}}, 1, &err));
    assert_contains(err.cause, "no light to probe");
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_wire_shows_edges_and_hides_those_behind),
                                       SET_TEST(test_a_dense_wire_mesh_is_grey),
                                       SET_TEST(test_flat_shows_the_nearest_colour_without_light),
                                       SET_TEST(test_flat_darkens_a_face_that_turns_away),
                                       SET_TEST(test_flat_shows_maps_tints_and_unlit_colours),
                                       SET_TEST(test_views_and_probes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
