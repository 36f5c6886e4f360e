/* Things under a level surface of water, lit from above it. */
#include "geometry/scene/waterline.h"
#include "tests/support/set.h"

#define IOR 1.33f

static const struct bsdf water = {.ior = IOR};
static const struct waterline level = {&water, .upper = {{9, 9, 1}}, .thickness = 1e-6f};

/* The water's depth counts as 1 / n of itself, and rays carry radiance over n^2. */
static void test_a_lamp_overhead_seems_nearer(void **state) {
    (void)state;
    struct water_crossing crossing =
        waterline_cross(&level, vec3_all(0), vec3_make(0, 0, 3), false);
    assert_near(crossing.position.z, 1, 1e-6);
    assert_within(crossing.gain, pow(2 / (2 + 1 / IOR) / IOR, 2), 1e-5);
}

/* What a ring of the surface gets, the ring of the floor under its rays gets too. */
static void test_a_crossing_obeys_snell_and_keeps_flux(void **state) {
    (void)state;
    for (int index = 0; index < 12; index++) {
        float way = 0.5f + (float)index, step = 0.01f * way;
        vec3 lamp = vec3_make(0, 0, 1.2f + (float)(index % 3));
        struct water_crossing crossings[3];
        for (int side = 0; side < 3; side++)
            crossings[side] = waterline_cross(
                &level, vec3_make(way + step * (float)(side - 1), 0, 0), lamp, false);
        vec3 in_air = vec3_normalize(vec3_subtract(lamp, crossings[1].position));
        assert_near(in_air.x, IOR * crossings[1].direction.x, 1e-4);
        float upper_area =
            crossings[1].position.x * (crossings[2].position.x - crossings[0].position.x);
        assert_within(IOR * IOR * crossings[1].gain * crossings[1].direction.z * way * 2 * step,
                      in_air.z * upper_area, 0.005);
    }
}

static void test_a_lamp_under_water_has_no_crossing(void **state) {
    (void)state;
    assert_near(waterline_cross(&level, vec3_all(0), vec3_make(1, 0, 0.5f), false).gain, 0, 0);
    assert_near(waterline_cross(&level, vec3_all(0), vec3_make(0.8f, 0, -0.6f), true).gain, 0, 0);
}

static void add_metal_pool(struct set *set, const char *water_lines) {
    set_begin(set, 1);
    set_add(set,
            "object floor quad\nsize 9\ncolor 0.5 0.5 0.5\nmetal 1\nrough 0.4\n"
            "object water %s\nglass 1.33\nobject sun point\nat 0 0.6 0.8 0\nlight 1 1 1",
            water_lines);
}

/* Clear water bends a sun alike at any depth. The last is no waterline, as it is not level. */
static void test_a_highlight_is_the_same_at_any_depth(void **state) {
    static const char *const pools[] = {"cube\nsize 8 8 1", "quad\nsize 8\nat 0 0 0.5",
                                        "cube\nsize 3 3 0.1\nat 0 0 -0.048",
                                        "cube\nsize 3 3 0.1\nat 0 0 -0.048\nangle 0.03 0 0"};
    float first = 0;
    for (int index = 0; index < 4; index++) {
        add_metal_pool(*state, pools[index]);
        set_add_camera(*state, vec3_make(0, -1.5f, 2), vec3_all(0), 2);
        float radiance = image_whole_range(set_draw(*state, 1, 8, 8)).mean.x;
        first = index ? first : radiance;
        assert_true(first > 0.05f);
        assert_within(radiance, first, index < 3 ? 0.03 : 0.15);
    }
}

/* The card's shadow ends a quarter of a pixel short of the picture's middle. */
static void test_a_shadow_on_metal_is_sharp_and_smooth(void **state) {
    add_metal_pool(*state, "cube\nsize 8 8 1");
    set_add(*state, "object card quad\nsize 2 1 1\nat -1.0028 1 1.5\ncolor 0 0 0");
    set_add_camera(*state, vec3_make(0, -1.5f, 2), vec3_make(0, -0.375f, 0.5f), 4);
    const struct image *image = set_draw(*state, 1, 16, 16);
    float lit = image_range(image, 8, 0, 1, 16).mean.x,
          shade = image_range(image, 6, 0, 1, 16).mean.x;
    assert_near(shade / lit, 0, 0.1);
    assert_near((image_range(image, 7, 0, 1, 16).mean.x - shade) / (lit - shade), 0.25, 0.15);
}

/* No floor takes photons, so a kernel that is wider than the ball may find none on its dim side. */
static void test_a_ball_over_metal_has_no_dark_bands(void **state) {
    set_add(*state, "object floor quad\nsize 14\ncolor 0.3 0.3 0.3\nmetal 1\nrough 0.3\n"
                    "object water cube\nat 0 0 0.25\nsize 4.5 3.6 0.7\nglass 1.33\n"
                    "object ball sphere\nat 0 0.3 0.25\nsize 0.45\n"
                    "object lamp point\nat 0.3 1.9 2.2\nlight 14 14 14");
    set_add_camera(*state, vec3_make(0.3f, -1.7f, 1.4f), vec3_make(0, 0.3f, 0.4f), 15);
    const struct image *image = set_draw(*state, 1, 48, 36);
    for (uint32_t y = 9; y < 15; y++)
        assert_true(image_range(image, 22, y, 4, 1).mean.x >
                    image_range(image, 22, y + 1, 4, 1).mean.x);
}

/* A ball bends light by the ratio of its index to that around it. The sun and the view are square
 * to the water, which passes 98% at each face and spreads the radiance by n^2. Only photons bring
 * the sun through it. */
static void test_the_path_tracer_lights_frosted_glass_in_water(void **state) {
    struct set *set = *state;
    float radiances[2];
    for (int is_wet = 0; is_wet < 2; is_wet++) {
        set_begin(set, 1);
        set->options.level = LEVEL_PATH;
        set->options.path_sample_count = 256;
        set_add(set,
                "object ball sphere\nsize 0.6\nglass %g\nrough 0.7\n"
                "object sun point\nat 0 0 -1 0\nlight 1 1 1\n%s",
                is_wet ? 1.5 * IOR : 1.5, is_wet ? "object water cube\nglass 1.33" : "");
        set_add_camera(set, vec3_make(0, -0.01f, 20), vec3_all(0), 1.8);
        radiances[is_wet] = image_whole_range(set_draw(set, 1, 12, 12)).mean.x;
    }
    assert_within(radiances[1], radiances[0] * pow(0.98 / IOR, 2), 0.15);
}

/* The floor is seen on both sides of the wall, and has its light on one side only. */
static void test_the_foot_of_a_see_through_wall_is_smooth(void **state) {
    set_add(*state, "object floor quad\nsize 9\ncolor 1 1 1\n"
                    "object box cube\nsize 2\nat 0 1 0.5\nfilter 0.5 0.5 0.5\ncolor 0 0 0\n"
                    "object sun point\nat 0 0 1 0\nlight 3 3 3");
    set_add_camera(*state, vec3_make(0.1f, -2, 2), vec3_all(0), 10);
    const struct image *image = set_draw(*state, 1, 32, 16);
    float step = image_range(image, 0, 15, 32, 1).mean.x - image_range(image, 0, 0, 32, 1).mean.x;
    for (uint32_t x = 1; x < 32; x++)
        assert_near(16 * image_range(image, x, 0, 1, 16).mean.x,
                    16 * image_range(image, x - 1, 0, 1, 16).mean.x, 0.15 * step);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_lamp_overhead_seems_nearer),
                                       cmocka_unit_test(test_a_crossing_obeys_snell_and_keeps_flux),
                                       cmocka_unit_test(test_a_lamp_under_water_has_no_crossing),
                                       SET_TEST(test_a_highlight_is_the_same_at_any_depth),
                                       SET_TEST(test_a_shadow_on_metal_is_sharp_and_smooth),
                                       SET_TEST(test_a_ball_over_metal_has_no_dark_bands),
                                       SET_TEST(test_the_path_tracer_lights_frosted_glass_in_water),
                                       SET_TEST(test_the_foot_of_a_see_through_wall_is_smooth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
