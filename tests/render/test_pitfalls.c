/* Kinds of fault that renderers are known for: leaks, blotches, cracks and lost precision. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "tests/support/set.h"

enum { SIZE = 64 };

static const vec3 origin = {{0, 0, 0}}, up = {{0, 0, 1}};

static void test_no_light_enters_a_closed_box(void **state) {
    static const float scales[] = {1, 0.001f, 1000};
    for (int index = 0; index < 3; index++) {
        float scale = scales[index];
        set_begin(*state, 1);
        set_add(*state,
                "sky 1000 1000 1000\nobject lamp sphere\nsize %g\nat %g %g %g\nlight 1e6 1e6 1e6",
                scale / 4, scale, scale, scale);
        set_add_room(*state, origin, vec3_all(scale), "");
        set_add_camera(*state, vec3_scale(vec3_make(-0.3f, -0.2f, -0.1f), scale), vec3_all(scale),
                       100);
        assert_near(image_whole_range(set_draw(*state, 1, SIZE, SIZE)).most, 0, 0);
    }
}

static void test_a_bright_spot_lights_walls_smoothly(void **state) {
    enum { HEIGHT = 96 };
    float means[4];
    for (int wall = 0; wall < 4; wall++) {
        set_begin(*state, 1);
        set_add_room(*state, origin, vec3_all(4), "color 0.6 0.6 0.6");
        set_add_quad(*state, FACING_Z, vec3_make(0, 0, 1.9f), vec3_all(0.05f),
                     "color 0 0 0\nlight 6000 6000 6000");
        set_add_camera(*state, origin,
                       vec3_make((float)cos(wall * PI / 2), (float)sin(wall * PI / 2), 0), 70);
        const struct image *image = set_draw(*state, 1, HEIGHT, HEIGHT);
        means[wall] = image_whole_range(image).mean.x;
        assert_within(means[wall], means[0], 0.01);
        /* The wall is symmetric, so any difference between its halves is a blotch. 4% is two
         * levels. */
        for (size_t index = 0; index < (size_t)HEIGHT * HEIGHT; index++)
            assert_within(image->pixels[index].x,
                          image->pixels[index - index % HEIGHT + HEIGHT - 1 - index % HEIGHT].x,
                          0.04);
    }
}

/* Along a corner the cells are small and gather quickly. The light there changes slowly, so what
 * departs from the mean of the pixels above and below is noise. */
static double mottle(const struct image *image, uint32_t left, uint32_t right) {
    enum { SPAN = 6 };
    size_t step = (size_t)SPAN * image->width, count = 0;
    double sum = 0;
    for (uint32_t y = SPAN; y < image->height - SPAN; y++)
        for (uint32_t x = left; x < right; x++, count++) {
            const vec3 *pixel = &image->pixels[(size_t)y * image->width + x];
            sum += pow(1 - ((pixel - step)->x + (pixel + step)->x) / (2 * pixel->x), 2);
        }
    return sqrt(sum / (double)count);
}

static void add_sunlit_room(void **state) {
    const char *wall = "color 0.8 0.8 0.8";
    set_add_walls(*state, origin, vec3_all(4),
                  (const char *const[]){NULL, wall, wall, wall, wall, wall});
    for (int pier = -1; pier <= 1; pier++)
        set_add_quad(*state, FACING_X, vec3_make(-2, 1.5f * (float)pier, 0), vec3_make(0, 1, 4),
                     wall);
    set_add(*state, "sky 2 2 2\nobject sun point\nat -1 0.2 1.5 0\nlight 12 12 12");
}

static void test_sunlight_does_not_mottle_a_corner(void **state) {
    add_sunlit_room(state);
    set_add_camera(*state, vec3_make(-1.5f, -1.5f, 0.5f), vec3_make(2, 2, 0.5f), 25);
    /* Half a level at middle grey. */
    assert_near(mottle(set_draw(*state, 1, 32, 256), 0, 32), 0, 0.006);
}

/* This wall leaves a row of elements so close to the corner that their surveys cannot see along it.
 */
static void test_a_corner_has_no_dots(void **state) {
    add_sunlit_room(state);
    set_add_quad(*state, FACING_MINUS_X, vec3_make(1.95f, 0, 0), vec3_all(4), "color 0.8 0.8 0.8");
    set_add_camera(*state, vec3_make(-1.5f, -1.5f, 0.5f), vec3_make(1.95f, 2, 0.5f), 25);
    /* A level at middle grey. */
    assert_near(mottle(set_draw(*state, 1, 32, 256), 13, 19), 0, 0.012);
}

static void test_a_contact_shadow_is_even_along_its_edge(void **state) {
    add_sunlit_room(state);
    set_add(*state, "object panel cube\nat -0.5 1.97 0\nsize 1 0.06 3");
    set_add_camera(*state, vec3_make(0, -1.9f, 0), vec3_make(0, 2, 0), 28);
    /* A level at middle grey. */
    assert_near(mottle(set_draw(*state, 1, 32, 128), 16, 22), 0, 0.012);
}

/* Behind a straight edge, the lit part of a row grows evenly from top to bottom. The roof is too
 * high to hide the sky, so the second shadow is faint. */
static void test_a_sharp_shadow_has_no_steps(void **state) {
    static const double suns[] = {1, 0.3};
    for (size_t index = 0; index < ARRAY_COUNT(suns); index++) {
        double sun = suns[index], sky = (1 - sun) / PI;
        set_begin(*state, 1);
        set_add(*state,
                "sky %g %g %g\nobject sun point\nat 0 0 1 0\nsize 0\nlight %g %g %g\n"
                "object roof quad\nsize 4\nat 2 0 200\nangle 0 0 7\ncolor 0 0 0",
                sky, sky, sky, sun, sun, sun);
        set_add_quad(*state, FACING_Z, origin, vec3_all(4), "color 1 1 1");
        set_add_camera(*state, up, origin, 30);
        const struct image *image = set_draw(*state, 1, SIZE, SIZE);
        double middle = image_whole_range(image).mean.x;
        for (uint32_t y = 0; y < SIZE; y++) {
            double lit_pixels =
                (image_range(image, 0, y, SIZE, 1).mean.x - middle) * SIZE * PI / sun;
            /* To two of a pixel's sixteen samples. */
            assert_near(lit_pixels, (y + 0.5 - SIZE / 2.0) * tan(7 * PI / 180), 2.0 / 16);
        }
    }
}

static void add_two_rooms(struct set *set, float camera_x) {
    set_begin(set, 1);
    set_add_room(set, origin, vec3_make(8, 4, 3), "color 0.7 0.7 0.7");
    set_add_quad(set, FACING_X, vec3_make(0.137f, 0, 0), vec3_make(0, 4, 3), "color 0.7 0.7 0.7");
    set_add_quad(set, FACING_MINUS_Z, vec3_make(2, 0, 1.49f), vec3_all(0.5f), "light 40 40 40");
    set_add_camera(set, vec3_make(camera_x, 0, -0.5f), vec3_make(0.137f, 0, -1.5f), 40);
}

static void test_a_floor_under_a_thin_wall(void **state) {
    add_two_rooms(*state, -1);
    assert_near(image_whole_range(set_draw(*state, 1, SIZE, SIZE)).most, 0, 1e-5);
    add_two_rooms(*state, 1.274f);
    const struct image *image = set_draw(*state, 1, SIZE, SIZE);
    float beside_wall = image_range(image, SIZE / 2 - 8, SIZE / 2 + 1, 16, 1).mean.x;
    assert_within(beside_wall, 0.7 / PI * set_probe(*state, vec3_make(0.16f, 0, -1.5f), up).x,
                  0.03);
    assert_within(beside_wall, image_range(image, SIZE / 2 - 8, SIZE / 2 + 6, 16, 1).mean.x, 0.06);
}

/* The corners and centres of the pixels fall exactly on the edges and vertices. */
static void test_no_sky_shows_through_a_grid(void **state) {
    enum { CELL_COUNT = 16 };
    struct set *set = *state;
    static char text[CELL_COUNT * CELL_COUNT * 80];
    int length = 0;
    for (int vertex = 0; vertex < (CELL_COUNT + 1) * (CELL_COUNT + 1); vertex++)
        length += sprintf(text + length, "v %d %d 0\n", vertex % (CELL_COUNT + 1) - CELL_COUNT / 2,
                          vertex / (CELL_COUNT + 1) - CELL_COUNT / 2);
    for (int cell = 0; cell < CELL_COUNT * CELL_COUNT; cell++) {
        int first = cell + cell / CELL_COUNT + 1;
        length += sprintf(text + length, "f %d %d %d %d\n", first, first + 1,
                          first + CELL_COUNT + 2, first + CELL_COUNT + 1);
    }
    scratch_write(&set->scratch, "grid.obj", text);
    set_add(set, "sky 1 1 1\nobject grid grid.obj\ncolor 0 0 0");
    set_add_camera(set, vec3_make(0, 0, 4), origin, 90);
    assert_near(image_whole_range(set_draw(set, 1, SIZE, SIZE)).most, 0, 0);
}

static void test_a_pane_halves_light_on_its_diagonal_too(void **state) {
    set_add(*state, "object sun point\nat 0 0 1 0\nsize 0.001\nlight 1 1 1");
    set_add_quad(*state, FACING_Z, origin, vec3_all(4), "color 1 1 1");
    set_add_quad(*state, FACING_Z, vec3_make(0, 0, 2), vec3_all(4), "color 0 0 0 0.5");
    set_add_camera(*state, up, origin, 90);
    struct range range = image_whole_range(set_draw(*state, 1, SIZE, SIZE));
    assert_all_within(range, 0.5 / PI, 0.001);
    assert_within(set_probe(*state, origin, up).x, 0.5, 0.001);
}

static void test_degenerate_lamps_give_numbers(void **state) {
    struct set *set = *state;
    scratch_write(
        &set->scratch, "lamp.obj",
        "v 0 0 1\nv 0 .2 1\nv .2 0 1\nv .4 0 1\nv .3 1e-30 1\nf 1 2 3\nf 1 3 4\nf 1 4 5\n");
    set_begin(set, 3);
    set_add(set, "object lamp lamp.obj\nlight 9 9 9\nobject bulb sphere\nat 0 0 .5\nlight 5 5 "
                 "5\nkey 0 size .2\nkey 1 size -.2");
    set_add(set,
            "object tile cube\nat .5 0 .5\nlight 5 5 5\nkey 0 size .2 .2 .2\nkey 1 size .2 .2 -.2");
    set_add_quad(set, FACING_Z, origin, vec3_all(4), "");
    set_add_camera(set, vec3_make(0, -3, 0.8f), origin, 50);
    for (uint32_t frame = 1; frame <= 3; frame++) {
        struct range range = image_whole_range(set_draw(set, frame, SIZE, SIZE));
        assert_true(range.least >= 0 && range.mean.x > 0);
    }
}

static void test_a_mirrored_lamp_shines_the_same_way(void **state) {
    static const char *const sizes[] = {"size 1", "size -1 1 1",
                                        "key 0 size -1 1 1\nkey 1 size -2 1 1", "size 1 1 0"};
    float radiances[4];
    for (int index = 0; index < 4; index++) {
        set_begin(*state, 1);
        set_add(*state, "object lamp quad\nat 0 0 1\nangle 180 0 0\nlight 1 1 1\ncolor 0 0 0\n%s",
                sizes[index]);
        set_add_quad(*state, FACING_Z, origin, vec3_all(20), "");
        set_add_camera(*state, vec3_make(0, -3, 0.5f), vec3_make(0, 0, 0.5f), 40);
        radiances[index] = image_whole_range(set_draw(*state, 1, SIZE, SIZE)).mean.x;
        assert_within(radiances[index], radiances[0], 0.01);
        assert_within(set_probe(*state, origin, up).x, PI * 0.2394564705, 0.01);
    }
}

static void test_a_wall_of_two_colours_bleeds_each(void **state) {
    struct set *set = *state;
    scratch_write(&set->scratch, "wall.obj",
                  "v -2 0 0 1 0 0\nv 0 0 0 1 0 0\nv 0 0 2 1 0 0\nv -2 0 2 1 0 0\nv 0 0 0 0 0 1\nv "
                  "2 0 0 0 0 1\nv 2 0 2 0 0 1\nv 0 0 2 0 0 1\nf 1 2 3 4\nf 5 6 7 8\n");
    set_add(set, "sky 1 1 1\nobject wall wall.obj");
    set_add_quad(set, FACING_Z, origin, vec3_all(4), "color 1 1 1");
    vec3 left = set_probe(set, vec3_make(-1, -0.1f, 0), up),
         right = set_probe(set, vec3_make(1, -0.1f, 0), up);
    assert_true(left.x > 1.4 * left.z);
    assert_within(right.z, left.x, 0.02);
    assert_within(right.x, left.z, 0.02);
}

static void test_a_room_that_loses_no_light_ends_with_a_warning(void **state) {
    struct set *set = *state;
    set_add_room(set, origin, vec3_all(2), "color 1 1 1");
    set_add(set, "object bulb point\nlight 1 1 1");
    set_add_camera(set, vec3_make(0, -0.9f, 0), origin, 60);
    assert_true(image_whole_range(set_draw(set, 1, 16, 16)).least > 0);
    assert_int_equal(set->messages.warning_count, 1);
    assert_contains(set->messages.items[set->messages.count - 1].text, "no steady state");
}

static void add_model(struct set *set, double east, double north) {
    char text[400];
    assert_true(sprintf(text, "v %.3f %.3f 0\nv %.3f %.3f 0\nv %.3f %.3f 0.25\nf 1 2 3\n",
                        east - 0.125, north, east + 0.125, north, east, north + 0.125) > 0);
    scratch_write(&set->scratch, "model.obj", text);
    set_begin(set, 1);
    set_add(set,
            "object model model.obj\nobject ground quad\nat %.3f %.3f 0\nobject ball sphere\nsize "
            "0.125\nat %.3f %.3f 0.0625",
            east, north, east + 0.25, north);
    set_add(set, "object view camera\nat %.3f %.3f 0.5\nlookat %.3f %.3f 0", east, north - 1, east,
            north);
}

static double mean_difference(const vec3 *first, const struct image *second) {
    double sum = 0;
    for (size_t index = 0; index < (size_t)second->width * second->height; index++)
        sum += vec3_mean(vec3_abs(vec3_subtract(first[index], second->pixels[index])));
    return sum / second->width / second->height;
}

static void test_map_coordinates_give_the_same_picture(void **state) {
    static vec3 at_origin[SIZE * SIZE];
    add_model(*state, 0, 0);
    memcpy(at_origin, set_draw(*state, 1, SIZE, SIZE)->pixels, sizeof at_origin);
    add_model(*state, 500000.125, 6200000.25);
    /* Patches may round apart, which changes the noise by far less than a level. */
    assert_near(mean_difference(at_origin, set_draw(*state, 1, SIZE, SIZE)), 0, 0.001);
}

static void test_a_vast_ground_gives_the_same_picture(void **state) {
    static vec3 on_small_ground[SIZE * SIZE];
    for (int index = 0; index < 2; index++) {
        set_begin(*state, 1);
        set_add(*state, "object ground quad\nsize %d\nobject ball sphere\nat 0 0 0.5",
                index ? 10000 : 100);
        set_add_camera(*state, vec3_make(0, -2.5f, 2), vec3_make(0, 0, 0.4f), 35);
        const struct image *image = set_draw(*state, 1, SIZE, SIZE);
        if (!index)
            memcpy(on_small_ground, image->pixels, sizeof on_small_ground);
        assert_near(mean_difference(on_small_ground, image), 0, 0.005);
    }
}

/* An element of the floor's lattice may land inside the ball, where it is dark. */
static void test_no_darkness_leaks_from_inside_a_solid(void **state) {
    enum { WIDTH = 160 };
    set_add(*state, "sky 1 1 1\nobject ground quad\nsize 3\ncolor 1 1 1\nobject ball sphere\nat 0 "
                    "0 0.5\ncolor 1 1 1");
    set_add_camera(*state, vec3_make(0.3f, -2, 0.5f), vec3_make(0, 0, 0.1f), 40);
    struct range range = image_whole_range(set_draw(*state, 1, WIDTH, WIDTH));
    assert_all_within(range, 1, 0.03);
}

static void test_an_empty_scene_shows_its_sky(void **state) {
    set_add(*state, "sky 0.25 0.25 0.25");
    struct range range = image_whole_range(set_draw(*state, 1, 5, 3));
    assert_all_within(range, 0.25, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_no_light_enters_a_closed_box),
        SET_TEST(test_a_bright_spot_lights_walls_smoothly),
        SET_TEST(test_sunlight_does_not_mottle_a_corner),
        SET_TEST(test_a_corner_has_no_dots),
        SET_TEST(test_a_contact_shadow_is_even_along_its_edge),
        SET_TEST(test_a_sharp_shadow_has_no_steps),
        SET_TEST(test_a_floor_under_a_thin_wall),
        SET_TEST(test_no_sky_shows_through_a_grid),
        SET_TEST(test_a_pane_halves_light_on_its_diagonal_too),
        SET_TEST(test_degenerate_lamps_give_numbers),
        SET_TEST(test_a_mirrored_lamp_shines_the_same_way),
        SET_TEST(test_a_wall_of_two_colours_bleeds_each),
        SET_TEST(test_a_room_that_loses_no_light_ends_with_a_warning),
        SET_TEST(test_map_coordinates_give_the_same_picture),
        SET_TEST(test_a_vast_ground_gives_the_same_picture),
        SET_TEST(test_no_darkness_leaks_from_inside_a_solid),
        SET_TEST(test_an_empty_scene_shows_its_sky)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
