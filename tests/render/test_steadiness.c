/* Pictures that must agree with one another, or be even. */
#include <stdio.h>
#include <string.h>

#include "geometry/base/array.h"
#include "tests/support/set.h"

enum { SIZE = 24, AREA = SIZE * SIZE };

static void add_stage(struct set *set, double strength) {
    set_add(set, "sky %.17g %.17g %.17g", strength / 4, strength / 4, strength / 4);
    set_add(set, "object floor quad\nsize 8\nmirror 0.6\nrough 0.3\nobject box cube\nat 0 0 "
                 "0.5\nangle 0 0 30");
    set_add(set, "object panel quad\nat 1 2 1\nangle 90 0 0\nlight 1 1 1 intensity %.17g",
            4 * strength);
    set_add_camera(set, vec3_make(0, -6, 2), vec3_make(0, 0, 0.5f), 40);
    set->options.quality = QUALITY_DRAFT;
}

static void draw_into(struct set *set, uint32_t frame, vec3 pixels[AREA]) {
    memcpy(pixels, set_draw(set, frame, SIZE, SIZE)->pixels, AREA * sizeof *pixels);
}

static void test_a_dim_scene_gets_the_care_of_its_exposure(void **state) {
    struct set *set = *state;
    vec3 pictures[2][AREA];
    for (int is_dim = 0; is_dim < 2; is_dim++) {
        set_begin(set, 1);
        set_add(set, "tonemap filmic\nexposure %d", 8 * is_dim);
        add_stage(set, is_dim ? 1.0 / 256 : 1);
        draw_into(set, 1, pictures[is_dim]);
    }
    for (int index = 0; index < AREA; index++)
        assert_within(256 * pictures[1][index].x, pictures[0][index].x, 1e-4);
}

static void test_a_keyed_exposure_leaves_no_trace_in_later_frames(void **state) {
    struct set *set = *state;
    vec3 after[AREA], alone[AREA];
    set_begin(set, 2);
    set_add(set, "time 0 1\nexposure (8*t)");
    add_stage(set, 1.0 / 256);
    draw_into(set, 1, after);
    draw_into(set, 2, after);
    set_forget_renderer(set);
    draw_into(set, 2, alone);
    assert_memory_equal(after, alone, sizeof after);
}

static void test_direct_and_indirect_light_add_up_to_the_picture(void **state) {
    static const enum show shows[] = {SHOW_PICTURE, SHOW_DIRECT, SHOW_INDIRECT};
    struct set *set = *state;
    vec3 pictures[3][AREA];
    for (size_t index = 0; index < ARRAY_COUNT(shows); index++) {
        set_begin(set, 1);
        set_add(set, "fog 0.2 0.3 0.5 0.1");
        add_stage(set, 1);
        set->options.show = shows[index];
        draw_into(set, 1, pictures[index]);
    }
    for (int index = 0; index < AREA; index++)
        assert_within(pictures[1][index].z + pictures[2][index].z, pictures[0][index].z, 1e-6);
    assert_near(pictures[2][0].z, 0, 0); /* only fog shows there */
    assert_true(pictures[2][AREA / 2 + SIZE / 2].z > 0.005f);
}

static void test_an_unlit_metal_is_a_solid_color(void **state) {
    struct set *set = *state;
    set_add(set,
            "sky 1 1 1\nobject ball sphere\nmetal 1\nmap rough checker\ncolor 0.5 0.5 0.5\nunlit");
    set_add_camera(set, vec3_make(0, -6, 0), vec3_all(0), 6);
    assert_all_within(image_whole_range(set_draw(set, 1, SIZE, SIZE)), 0.5, 1e-6);
}

/* The ground is a million times as wide as the cube, whose shadow is 1 cm long. */
static void test_a_vast_slope_shows_a_small_shadow_and_none_of_its_own(void **state) {
    struct set *set = *state;
    for (int turn = 0; turn < 8; turn++) {
        set_begin(set, 1);
        set->options.level = turn % 2 ? LEVEL_PATH : LEVEL_DIRECT;
        set->options.path_sample_count = 4;
        set_add(set, "object slope point\nangle %d 0 %d", 10 + turn, 30 + 17 * turn);
        set_add(set, "object ground quad\nparent slope\nsize 10000\ncolor 1 1 1");
        set_add(set, "object die cube\nparent slope\nsize 0.01\nat 0 0 0.005\ncolor 0 0 0");
        set_add(set, "object sun point\nparent slope\nat 1 0 1 0\nsize 0\nlight 1 1 1 intensity "
                     "(pi*sqrt(2))");
        set_add(set, "object view camera\nparent slope\nat -0.01 0 0.1\nlens 22");
        const struct image *image = set_draw(set, 1, SIZE, SIZE);
        assert_near(image_range(image, SIZE / 2 - 1, SIZE / 2 - 1, 2, 2).most, 0, 1e-3);
        assert_all_within(image_range(image, 0, 0, SIZE, SIZE / 6), 1, 1e-3);
    }
}

/* Its faces fold both ways within a pixel. It has no slope that could hide the sun. */
static void test_a_faceted_hill_has_no_dark_pixel(void **state) {
    enum { SIDE = 40, WIDTH = 96 };
    struct set *set = *state;
    FILE *file = fopen(scratch_path(&set->scratch, "hill.vtk"), "w");
    assert_non_null(file);
    assert_true(fprintf(file,
                        "# vtk DataFile Version 3.0\nA hill\nASCII\nDATASET STRUCTURED_GRID\n"
                        "DIMENSIONS %d %d 1\nPOINTS %d float\n",
                        SIDE, SIDE, SIDE * SIDE) > 0);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            double x = 2.0 * column / (SIDE - 1) - 1, y = 2.0 * row / (SIDE - 1) - 1;
            assert_true(fprintf(file, "%g %g %g\n", x, y, 0.25 * exp(-12 * (x * x + y * y))) > 0);
        }
    assert_int_equal(fclose(file), 0);
    set->options.level = LEVEL_DIRECT;
    set_add(set, "object hill hill.vtk\nsmooth 60\ncolor 1 1 1\nobject sun point\nat 0.2 0.1 1 "
                 "0\nlight 3 3 3");
    set_add_camera(set, vec3_make(1, -2, 6), vec3_all(0), 12);
    const struct image *image = set_draw(set, 1, WIDTH, WIDTH);
    for (int index = WIDTH; index < WIDTH * (WIDTH - 1); index++) {
        const vec3 *pixel = &image->pixels[index];
        assert_true(pixel->x > 0.98f * fminf(fminf(pixel[-1].x, pixel[1].x),
                                             fminf(pixel[-WIDTH].x, pixel[WIDTH].x)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_a_dim_scene_gets_the_care_of_its_exposure),
        SET_TEST(test_a_keyed_exposure_leaves_no_trace_in_later_frames),
        SET_TEST(test_direct_and_indirect_light_add_up_to_the_picture),
        SET_TEST(test_an_unlit_metal_is_a_solid_color),
        SET_TEST(test_a_vast_slope_shows_a_small_shadow_and_none_of_its_own),
        SET_TEST(test_a_faceted_hill_has_no_dark_pixel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
