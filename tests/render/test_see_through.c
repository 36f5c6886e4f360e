/* Layers, decals, and glass that holds or touches other things. */
#include "geometry/base/array.h"
#include "tests/support/set.h"

enum { SIZE = 8 };

#define SHEET "object sheet quad\nsize 20\ncolor 0 0 0\nlight 1 1 1\n"
#define SUNLIT_FLOOR                                                                               \
    "object floor quad\nsize 6\ncolor 0.8 0.8 0.8\n"                                               \
    "object sun point\nat 0 0 1 0\nlight 1 1 1 intensity (pi)\n"
/* Head on, what one face passes; and a plate, with all its inner reflections. */
#define FACE(ratio) (1 - ((ratio)-1) * ((ratio)-1) / (((ratio) + 1) * ((ratio) + 1)))
#define PLATE (0.96 / 1.04)

/* Of the script so far, from straight above. */
static void assert_mean(struct set *set, float height, double expected, double fraction) {
    set_add_camera(set, vec3_make(0.11f, 0.07f, height), vec3_make(0.11f, 0.07f, 0), 1);
    for (int is_path = 0; is_path < 2; is_path++) {
        set_forget_renderer(set);
        set->options.level = is_path ? LEVEL_PATH : LEVEL_TWO_PASS;
        assert_within(image_whole_range(set_draw(set, 1, SIZE, SIZE)).mean.x, expected, fraction);
    }
}

/* Faces in a row pass 1 / (1 + sum of R / T). */
static void test_glass_in_and_against_glass(void **state) {
    const double wet = 1 / FACE(1.5 / 1.33) - 1, water = 1 / FACE(1.33) - 1, dry = 1 / 0.96 - 1;
    const struct {
        const char *second;
        double expected;
    } cases[] = {{"size 1.5 1.5 0.5\nat 0 0 2\nglass 1.5", PLATE},
                 {"size 1.5 1.5 0.5\nat 0 0 2\nglass 1", 1 / (1 + 4 * dry)},
                 {"size 1.5 1.5 0.5\nat 0 0 2\nglass 1.33", 1 / (1 + 2 * dry + 2 * wet)},
                 {"size 2 2 1\nat 0 0 3\nglass 1.5", PLATE},
                 {"size 1 1 1\nat 0 0 3\nglass 1.33", 1 / (1 + dry + wet + water)},
                 {"size 1 1 1\nat 0 0 2.9\nglass 1.33", 1 / (1 + dry + wet + water)},
                 {"size 1 1 0.5\nat 0 0 2.25\nglass 1.33", 1 / (1 + dry + wet + water)}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        set_begin(*state, 1);
        set_add(*state,
                SHEET "object first cube\nsize 2 2 1\nat 0 0 2\nglass 1.5\nobject second cube\n%s",
                cases[index].second);
        assert_mean(*state, 10, cases[index].expected, 0.008);
    }
}

/* Half of the way through the tinted block lies in a clear one. */
static void test_absorption_resumes_beyond_an_inner_body(void **state) {
    set_add(*state, SHEET "object outer cube\nsize 2\nat 0 0 2\nglass 1.5\nabsorb 0.5 0.5 0.5 1\n"
                          "object inner cube\nat 0 0 2\nglass 1.5");
    assert_mean(*state, 10, 0.96 * 0.96 * 0.5, 0.01);
}

/* A lamp keeps its radiance in its own medium, and loses n^2 of it on the way out. */
static void test_a_lamp_and_a_camera_under_water(void **state) {
    for (int is_under = 0; is_under < 2; is_under++) {
        set_begin(*state, 1);
        set_add(*state, "object lamp quad\nsize 2\ncolor 0 0 0\nlight 1 1 1\n"
                        "object pool cube\nsize 4\nglass 1.33");
        assert_mean(*state, is_under ? 1 : 5, is_under ? 1 : FACE(1.33) / (1.33 * 1.33), 0.01);
    }
}

static void test_a_pile_of_panes(void **state) {
    set_add(*state, SHEET);
    for (int pane = 0; pane < 10; pane++)
        set_add(*state, "object pane%d cube\nsize 2 2 0.02\nat 0 0 %g\nglass 1.5", pane,
                1 + 0.1 * pane);
    assert_mean(*state, 10, 0.96 / (1 + 19 * 0.04), 0.025);
}

/* The eye, the sun and a hemicube's view of the sky each pass them all. The floor is so close under
 * them that it sees nothing else. */
static void test_a_hundred_veils(void **state) {
    struct set *set = *state;
    set->options.quality = QUALITY_DRAFT;
    set_add(set, "sky 0.5 0.5 0.5\nobject floor quad\nsize 0.5\ncolor 1 1 1\n"
                 "object sun point\nat 0 0 1 0\nlight 1 1 1 intensity (pi / 2)");
    for (int veil = 1; veil <= 100; veil++)
        set_add(set, "object veil%d quad\nsize 20\nat 0 0 %g\ncolor 0 0 0 0.005", veil,
                0.005 * veil);
    set_add_camera(set, vec3_make(0, 0, 10), vec3_all(0), 1);
    assert_all_within(image_whole_range(set_draw(set, 1, 2, 2)), pow(0.995, 200), 0.03);
}

static void test_a_decal_lies_on_its_floor(void **state) {
    static const struct {
        const char *decals;
        double expected;
    } cases[] = {{"object clear quad\nsize 2\ncolor 0 0 0 0", 0.8},
                 {"object dark quad\nsize 2\ncolor 0.2 0.2 0.2 0.9999", 0.2},
                 {"object turned quad\nsize 2\nangle 180 0 0\ncolor 0.2 0.2 0.2 0.9999", 0.2},
                 {"object lower quad\nsize 2\ncolor 0.2 0.2 0.2 0.9999\n"
                  "object upper quad\ncolor 0.5 0.5 0.5 0.9999",
                  0.5}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        set_begin(*state, 1);
        set_add(*state, SUNLIT_FLOOR "%s", cases[index].decals);
        assert_mean(*state, 5, cases[index].expected, 0.005);
    }
}

static void test_a_decal_in_the_same_file_as_its_floor(void **state) {
    struct set *set = *state;
    scratch_write(&set->scratch, "signed.mtl",
                  "newmtl floor\nKd 0.8 0.8 0.8\nnewmtl sign\nKd 0.2 0.2 0.2\nd 0.9999\n");
    scratch_write(&set->scratch, "signed.obj",
                  "mtllib signed.mtl\nv -3 -3 0\nv 3 -3 0\nv 0 3 0\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\n"
                  "usemtl floor\nf 1 2 3\nusemtl sign\nf 4 5 6\n");
    set_add(
        set,
        "object both signed.obj\nup z\nobject sun point\nat 0 0 1 0\nlight 1 1 1 intensity (pi)");
    assert_mean(set, 5, 0.2, 0.005);
}

static void test_glass_rests_on_a_glowing_floor(void **state) {
    set_add(*state, SHEET "object block cube\nat 0 0 0.5\nglass 1.5");
    assert_mean(*state, 5, PLATE, 0.008);
}

/* The surface brings the lamp to 0.5 + 2 / n. */
static void test_the_bottom_of_a_pool_under_a_lamp(void **state) {
    set_add(*state,
            "object bottom quad\nsize 6\ncolor 0.02 0.02 0.02\n"
            "object water cube\nsize 6 6 2.5\nat 0 0 0.75\nglass 1.33\n"
            "object lamp point\nat 0 0 2.5\nlight 1 1 1 intensity (50 * pi * (0.5 + 2 / 1.33)^2)");
    set_add_camera(*state, vec3_make(0, 0, 6), vec3_all(0), 0.4);
    assert_all_within(image_whole_range(set_draw(*state, 1, SIZE, SIZE)),
                      FACE(1.33) * FACE(1.33) / (1.33 * 1.33), 0.04);
}

/* Its wall bends the light by about as much as shadow rays may ignore, so they share it with
 * photons. Most of what the wall reflects falls back on the filament. The view is wide, as the
 * facets of the bulb make its light a little uneven. Draft's few photons blur it by several per
 * cent. */
static void test_a_filament_in_a_hollow_bulb(void **state) {
    struct set *set = *state;
    float means[2];
    for (int has_bulb = 0; has_bulb < 2; has_bulb++) {
        set_begin(set, 1);
        set->options.quality = QUALITY_DRAFT;
        set_add(set, "object floor quad\nsize 10\ncolor 0.01 0.01 0.01\n"
                     "object filament sphere\nsize 0.04\nat 0 0 2\ncolor 0 0 0\nlight 1e6 1e6 1e6");
        if (has_bulb)
            set_add(set, "object bulb sphere\nsize 0.3\nat 0 0 2\nglass 1.5\n"
                         "object hollow sphere\nsize 0.28\nat 0 0 2\nglass 1");
        set_add_camera(set, vec3_make(0, 0, 1), vec3_all(0), 130);
        means[has_bulb] = image_whole_range(set_draw(set, 1, 48, 48)).mean.x;
    }
    assert_within(means[1] / means[0], PLATE, 0.06);
}

/* Seen from afar, it gives what the bare point does, less what the frost keeps going round. */
static void test_a_point_shines_out_of_a_frosted_ball(void **state) {
    set_add(*state,
            "object ball sphere\nsize 2\nglass 1.5\nrough 0.5\nobject lamp point\nlight 4 4 4");
    set_add_camera(*state, vec3_make(0, -100, 0), vec3_all(0), 2 * atan(0.01) * 180 / PI);
    assert_within(image_whole_range(set_draw(*state, 1, 24, 24)).mean.x, 0.96, 0.06);
}

/* Rays are counted, since times vary. */
static void test_light_that_cannot_show_costs_few_rays(void **state) {
    struct set *set = *state;
    scratch_write(&set->scratch, "sliver.obj", "v -1 -1 0\nv 1 1 0\nv 0 0 1e-7\nf 1 2 3\n");
    static const char *const objects[] = {"sphere\nmirror 1", "sliver.obj"};
    for (size_t index = 0; index < ARRAY_COUNT(objects); index++) {
        set_begin(set, 1);
        set_add(set, "sky 1 1 1\nobject thing %s", objects[index]);
        set_add_camera(set, vec3_make(0, -3, 0), vec3_all(0), 40);
        assert_all_within(image_whole_range(set_draw(set, 1, SIZE, SIZE)), 1, 0.001);
        assert_in_range(renderer_statistics(set->renderer).ray_count[STAGE_FORM_FACTORS], 1,
                        100000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_glass_in_and_against_glass),
                                       SET_TEST(test_absorption_resumes_beyond_an_inner_body),
                                       SET_TEST(test_a_lamp_and_a_camera_under_water),
                                       SET_TEST(test_a_pile_of_panes),
                                       SET_TEST(test_a_hundred_veils),
                                       SET_TEST(test_a_decal_lies_on_its_floor),
                                       SET_TEST(test_a_decal_in_the_same_file_as_its_floor),
                                       SET_TEST(test_glass_rests_on_a_glowing_floor),
                                       SET_TEST(test_the_bottom_of_a_pool_under_a_lamp),
                                       SET_TEST(test_a_filament_in_a_hollow_bulb),
                                       SET_TEST(test_a_point_shines_out_of_a_frosted_ball),
                                       SET_TEST(test_light_that_cannot_show_costs_few_rays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
