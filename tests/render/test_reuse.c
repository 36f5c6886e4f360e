/* A frame's bytes depend on nothing but the script and its time, while work is still saved. */
#include <omp.h>
#include <string.h>

#include "geometry/base/array.h"
#include "tests/support/set.h"

enum { WIDTH = 40, HEIGHT = 24, FRAME_COUNT = 4 };

static void add_stage(struct set *set, const char *block, const char *lamp, const char *camera) {
    set_begin(set, FRAME_COUNT);
    set->options.quality = QUALITY_DRAFT;
    set_add_room(set, vec3_make(0, 0, 1), vec3_make(4, 4, 2), "color 0.7 0.6 0.5");
    set_add_quad(set, FACING_MINUS_Y, vec3_make(-1, 1.9f, 1), vec3_all(1), "mirror 0.8");
    set_add_quad(set, FACING_Z, vec3_make(1, 0, 0.01f), vec3_all(1), "mirror 0.3\nrough 0.3");
    set_add(set,
            "object globe sphere\nglass 1.5\nsize 0.5\nat -0.8 0 0.4\nobject block cube\nsize "
            "0.6\nat 0 0.5 0.3\n%s",
            block);
    set_add_quad(set, FACING_MINUS_Z, vec3_make(0, 0, 1.98f), vec3_all(0.6f), lamp);
    set_add(set, "object view camera\nlens 60\nlookat 0 0.5 0.5\nat 0 -1.9 1.2\n%s", camera);
}

static void assert_frame(struct set *set, uint32_t frame, const vec3 *expected) {
    assert_memory_equal(set_draw(set, frame, WIDTH, HEIGHT)->pixels, expected,
                        sizeof(vec3) * WIDTH * HEIGHT);
}

/* Returns what the frames after the first cost, when all were drawn in order. */
static struct statistics check_every_order(struct set *set) {
    static vec3 frames[FRAME_COUNT][WIDTH * HEIGHT];
    omp_set_num_threads(1);
    struct statistics first = {0};
    for (uint32_t frame = 1; frame <= FRAME_COUNT; frame++) {
        memcpy(frames[frame - 1], set_draw(set, frame, WIDTH, HEIGHT)->pixels, sizeof *frames);
        first = frame == 1 ? renderer_statistics(set->renderer) : first;
    }
    assert_memory_not_equal(frames[0], frames[FRAME_COUNT - 1], sizeof *frames);
    struct statistics later = renderer_statistics(set->renderer);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        later.ray_count[stage] -= first.ray_count[stage];
    later.solve_count -= first.solve_count;
    later.element_count -= first.element_count;

    omp_set_num_threads(5);
    set_forget_renderer(set);
    assert_frame(set, 4, frames[3]);
    assert_frame(set, 2, frames[1]);
    omp_set_num_threads(2);
    set_forget_renderer(set);
    set->options.memory_bytes = 200000; /* too little, so that it forgets between frames */
    assert_frame(set, 1, frames[0]);
    assert_frame(set, 3, frames[2]);
    assert_frame(set, 4, frames[3]);
    set->options = renderer_default_options();
    return later;
}

static void test_a_moving_camera_needs_no_solve(void **state) {
    add_stage(*state, "", "light 9 9 9", "key 0 at 0 -1.9 1.2\nkey 1 at 0.3 -1.5 1.2");
    struct statistics later = check_every_order(*state);
    assert_int_equal(later.solve_count, 0);
    assert_int_equal(later.ray_count[STAGE_FORM_FACTORS], 0);
}

static void test_changing_colours_need_no_form_factors(void **state) {
    add_stage(*state, "key 0 color 1 0 0\nkey 1 color 0 0 1",
              "key 0 light 9 9 9\nkey 1 light 9 7 5", "");
    struct statistics later = check_every_order(*state);
    assert_int_equal(later.solve_count, FRAME_COUNT - 1);
    assert_int_equal(later.ray_count[STAGE_FORM_FACTORS], 0);
    /* Each gather has at least 128 cells, and only those that are new are cast. */
    assert_true(later.ray_count[STAGE_ELEMENTS] < 128 * later.element_count / 4);
}

static void test_a_moving_instance_retraces_few_cells(void **state) {
    struct set *set = *state;
    add_stage(set, "key 0 at 0 0.5 0.3 angle 0 0 0\nkey 1 at 0.6 0 0.3 angle 0 0 50", "light 9 9 9",
              "");
    struct statistics later = check_every_order(set);
    assert_true(later.ray_count[STAGE_FORM_FACTORS] <
                (FRAME_COUNT - 1) * later.patch_count * 128 / 2);
}

static void test_changing_optics_and_a_moving_lamp(void **state) {
    add_stage(*state, "key 0 mirror 0 color 1 1 1 1\nkey 1 mirror 0.9 color 1 1 1 0.4",
              "light 9 9 9\nkey 0 at 0 0 1.98\nkey 1 at 1 0 1.9", "");
    assert_int_equal(check_every_order(*state).solve_count, FRAME_COUNT - 1);
}

/* An uplighter makes virtual lights, whose shadow rays once depended on what a neighbour had asked
 * first. */
static void test_virtual_lights_do_not_depend_on_the_order(void **state) {
    add_stage(*state, "object bulb point\nat 0.3 1.6 1.9\nlight 9 9 9", "",
              "key 0 at 0 -1.9 1.2\nkey 1 at 0.9 -0.5 1.2");
    ((struct set *)*state)->options.quality = QUALITY_GOOD;
    assert_int_equal(check_every_order(*state).solve_count, 0);
}

/* A sky of two by one texels, which also serves as a map. */
#define PICTURE "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x80\x20\x40\x80\x80"

/* Each changes in one way only, so that nothing else can cause the work to be done again. */
static void test_whatever_a_script_can_change(void **state) {
    static const char *const changes[] = {
        "map image p.hdr at (t/3) 0",
        "mirror .4\nmap image checker angle (40*t)",
        "mirror .8\nmap reflect checker tile (1+t) 1",
        "map bump checker mix (3*t)",
        "sky p.hdr angle (150*t)",
        "sky (t) .2 .3",
        "fog .5 .5 .5 (t/4)",
        "clock c modulus .6\nclock c\nat (t) 0 .5\nvisible .1 1",
        "clock c modulus .9\nclock c\nmove by 1 0 0 time 1\nshutter .5",
        "lookat viewer\nobject view\nat (t) -4 2",
        "parent arm\nobject arm point\nturn by 0 0 50 time 1",
        "interpolate block.color key 0 1 value 1 0 0 0 0 1",
        "unlit\ncoloring to red time 1",
        "filter (t) .5 0",
        "light 2 2 2 limit (3*t)",
        "light 2 2 2 fade (2*t)",
        "object lamp\nlight 9 9 9 spot (20+30*t) 5",
        "object lamp\nlight 9 9 9 spot 30 5\nlookat (t) 0 0",
        "object sun point\nat 1 0 1 0\nlight 2 2 2\nsize (30*t)",
        "object view\nfocus (2+3*t) .2",
        "exposure (t)\nfog .5 .5 .5 (t/9)\nat (t) 0 .5",
        "clearcoat 1\nrough (t)",
        "clearcoat (t)",
        "sheen (t) 0 0",
        "glass (1.1+t)",
        "tint (t) 1 1",
        "translucent (t/2)",
    };
    struct set *set = *state;
    scratch_write(&set->scratch, "p.hdr", PICTURE);
    for (size_t index = 0; index < ARRAY_COUNT(changes); index++) {
        set_begin(set, FRAME_COUNT);
        set->options.quality = QUALITY_DRAFT;
        set_add(set,
                "sky .1 .1 .1\nobject floor quad\nsize 4\nobject lamp point\nat -1 -1 2\nlookat 0 "
                "0 0\nlight 9 9 9\n"
                "object view camera\nat 0 -4 2\nobject block cube\nat 0 0 .5\n%s\n",
                changes[index]);
        check_every_order(set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_a_moving_camera_needs_no_solve),
                                       SET_TEST(test_virtual_lights_do_not_depend_on_the_order),
                                       SET_TEST(test_changing_colours_need_no_form_factors),
                                       SET_TEST(test_a_moving_instance_retraces_few_cells),
                                       SET_TEST(test_changing_optics_and_a_moving_lamp),
                                       SET_TEST(test_whatever_a_script_can_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
