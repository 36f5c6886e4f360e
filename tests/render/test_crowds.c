/* Many small things are lit coarsely, and must still be lit rightly. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/lit.h"

enum { SIDE = 8, COUNT = SIDE * SIDE, SIZE = 24, PIXEL_COUNT = SIZE * SIZE };

/* They stand in a square 2 wide, and by the second frame have risen by `rise`. */
static void add_grid(struct set *set, int count, const char *what, double height, double rise) {
    for (int index = 0; index < count; index++) {
        int column = index % SIDE, row = index / SIDE;
        double x = (column + 0.5) * 2 / SIDE - 1, y = (row + 0.5) * 2 / SIDE - 1;
        set_add(set, "object thing%d %s\n", index, what);
        if (rise == 0)
            set_add(set, "at %g %g %g\n", x, y, height);
        else
            set_add(set, "key 0 at %g %g %g\nkey 1 at %g %g %g\n", x, y, height, x, y,
                    height + rise);
    }
}

static void begin(struct set *set, int frame_count) {
    set_begin(set, frame_count);
    set->options.quality = QUALITY_DRAFT;
}

static void begin_blocks(struct set *set, int count, const char *light) {
    begin(set, 2);
    set_add(set, "%sobject floor quad\nsize 3\ncolor 0.6 0.6 0.6\n", light);
    add_grid(set, count, "cube\nsize 0.14\nangle 20 30 0\ncolor 0.7 0.7 0.7", 0.12, 0.05);
    set_add_camera(set, vec3_make(0, -2, 2.5f), vec3_all(0), 30);
}

static double mean_of(struct set *set, uint32_t frame) {
    return vec3_mean(image_whole_range(set_draw(set, frame, SIZE, SIZE)).mean);
}

/* The path tracer's mean is good to 0.5% with these samples. */
static void assert_mean_is_true(struct set *set, uint32_t frame, double fraction) {
    double mean = mean_of(set, frame);
    set_forget_renderer(set);
    set->options.level = LEVEL_PATH;
    set->options.path_sample_count = 32;
    assert_within(mean, mean_of(set, frame), fraction);
}

static void test_a_white_crowd_vanishes_under_an_even_sky(void **state) {
    begin(*state, 1);
    set_add(*state, "sky 0.5 0.5 0.5\n");
    add_grid(*state, COUNT, "cube\nsize 0.14\nangle 20 30 0\ncolor 1 1 1", 0, 0);
    set_add_camera(*state, vec3_make(0, -2, 2.5f), vec3_all(0), 30);
    assert_all_within(image_whole_range(set_draw(*state, 1, 2 * SIZE, 2 * SIZE)), 0.5, 0.02);
}

static void test_a_crowd_has_the_light_of_the_path_tracer(void **state) {
    begin_blocks(*state, COUNT,
                 "object sun point\nat 1 0 1 0\nlight 1 1 1\nobject lamp quad\nat -1 0 2\nangle "
                 "180 0 0\nlight 9 9 9\n");
    ((struct set *)*state)->options.quality = QUALITY_GOOD;
    assert_mean_is_true(*state, 2, 0.015);
}

static uint32_t count_patches(const struct patch_set *patches, uint32_t instance_index,
                              bool are_idle) {
    uint32_t count = 0;
    for (const struct patch *patch = patches->patches; patch < patches->patches + patches->count;
         patch++)
        count += patch->instance_index == instance_index && patch->is_coarse &&
                 patch_is_idle(patch) == are_idle;
    return count;
}

/* The floor is instance 0. The insides of a block are one idle patch. */
static void test_only_many_small_things_are_a_crowd(void **state) {
    for (int count = 10; count <= COUNT; count += COUNT - 10) {
        begin_blocks(*state, count, "");
        struct lit *lit = lit_create(*state);
        const struct patch_set *patches = lit->lighting->patches;
        assert_int_equal(count_patches(patches, 0, false), 0);
        assert_int_equal(count_patches(patches, 5, false) >= 6, count == COUNT);
        assert_int_equal(count_patches(patches, 5, true), count == COUNT);
        lit_destroy(lit);
    }
}

static void test_a_crowd_has_the_same_bytes_alone_and_on_any_threads(void **state) {
    static vec3 in_turn[PIXEL_COUNT];
    int thread_count = omp_get_max_threads();
    begin_blocks(*state, COUNT, "sky 1 1 1\n");
    omp_set_num_threads(3);
    set_draw(*state, 1, SIZE, SIZE);
    memcpy(in_turn, set_draw(*state, 2, SIZE, SIZE)->pixels, sizeof in_turn);
    set_forget_renderer(*state);
    omp_set_num_threads(1);
    assert_memory_equal(set_draw(*state, 2, SIZE, SIZE)->pixels, in_turn, sizeof in_turn);
    omp_set_num_threads(thread_count);
}

/* From below, they fill the view, and show half of the glowing floor's radiance. */
static void test_cards_that_rise_from_the_floor_are_lit_beneath(void **state) {
    struct set *set = *state;
    begin(set, 2);
    set_add(set, "object floor quad\nsize 200\ncolor 0 0 0\nlight 1 1 1\n");
    add_grid(set, COUNT, "quad\nsize 0.25\ncolor 0.5 0.5 0.5", 1e-4, 3);
    set_add(set, "object view camera\nlens 30\nlookat 0 0 3\nkey 0 at 0 -9 1\nkey 1 at 0 -0.1 1\n");
    assert_all_within(image_whole_range(set_draw(set, 2, 3, 3)), 0.5, 0.03);
}

/* Its own rays name no instance, and the first has far fewer triangles: a sanitizer would tell. */
static void test_a_mover_that_casts_no_shadow_can_look_into_itself(void **state) {
    begin(*state, 2);
    set_add(*state, "sky 1 1 1\nobject card quad\nat 9 0 0\nsize 0.1\nobject ball sphere\n"
                    "color 0.5 0.5 0.5\nhide shadow\nkey 0 at 0 0 0\nkey 1 at 0 0 1\n");
    set_add_camera(*state, vec3_make(0, -4, 0), vec3_all(0), 2);
    assert_all_within(image_whole_range(set_draw(*state, 1, 2, 2)), 0.5, 0.01);
}

/* A copy of the bush has too few leaves to be a thicket by itself. */
static const char *write_bush(struct set *set) {
    enum { LEAF_COUNT = 300 };
    static char text[LEAF_COUNT * 100];
    size_t length = 0;
    for (int leaf = 0; leaf < LEAF_COUNT; leaf++) {
        for (int corner = 0; corner < 3; corner++)
            length += (size_t)snprintf(text + length, sizeof text - length, "v %.3f %.3f %.3f\n",
                                       0.12 * sin(leaf) + 0.02 * sin(2.1 * corner + 7 * leaf),
                                       0.12 * sin(2.3 * leaf) + 0.02 * cos(2.1 * corner + leaf),
                                       0.3 * sin(3.7 * leaf) + 0.02 * sin(2.1 * corner + 3 * leaf));
        length += (size_t)snprintf(text + length, sizeof text - length, "f -3 -2 -1\n");
    }
    return scratch_write(&set->scratch, "bush.obj", text);
}

static void test_a_thicket_has_the_light_of_the_path_tracer(void **state) {
    struct set *set = *state;
    begin(set, 1);
    write_bush(set);
    set_add(set, "object sun point\nat 1 -1 1 0\nlight 3 3 3\n");
    add_grid(set, 2 * SIDE, "bush.obj\ncolor 0.7 0.7 0.7\ntranslucent 0.3", 0, 0);
    set_add_camera(set, vec3_make(0, -3, 0.5f), vec3_make(0, -0.75f, 0), 15);
    assert_mean_is_true(set, 1, 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_a_white_crowd_vanishes_under_an_even_sky),
        SET_TEST(test_a_crowd_has_the_light_of_the_path_tracer),
        SET_TEST(test_only_many_small_things_are_a_crowd),
        SET_TEST(test_a_crowd_has_the_same_bytes_alone_and_on_any_threads),
        SET_TEST(test_cards_that_rise_from_the_floor_are_lit_beneath),
        SET_TEST(test_a_mover_that_casts_no_shadow_can_look_into_itself),
        SET_TEST(test_a_thicket_has_the_light_of_the_path_tracer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
