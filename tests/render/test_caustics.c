/* The light of points, suns and small lamps by way of mirrors, gloss and glass. */
#include <stdio.h>

#include "geometry/base/array.h"
#include "tests/support/set.h"

enum { SIZE = 32 };

#define SILVER "color 0 0 0\nmirror 1"
/* So dark that what bounces from it again is lost in every tolerance here. */
#define DIM 0.01
#define DIM_LOOK "color 0.01 0.01 0.01"

static const vec3 origin = {{0, 0, 0}}, up = {{0, 0, 1}};

/* The irradiance on a dim floor at z = 0, in a picture of a square that is this wide. */
static struct range floor_light(struct set *set, vec3 center, float width, float height) {
    set_add_camera(set, vec3_add_scaled(center, up, height), center,
                   2 * atan(width / 2.0 / height) * 180 / PI);
    struct range range = image_whole_range(set_draw(set, 1, SIZE, SIZE));
    float scale = (float)(PI / DIM);
    return (struct range){range.least * scale, range.most * scale, vec3_scale(range.mean, scale)};
}

/* A silver ball of radius R scatters a beam evenly, with the intensity E R^2 / 4. Rays that turn
 * straight down seem to come from the height of its centre in one plane, and from R / sqrt 8 below
 * it in the other. The sun only skims the floor. */
static void test_a_silver_ball_scatters_the_sun_evenly(void **state) {
    set_add(*state, "object sun point\nat 1 0 0 0\nsize 0\nlight 4e4 4e4 4e4\n"
                    "object ball sphere\nat 0 0 4\n" SILVER);
    set_add_quad(*state, FACING_Z, origin, vec3_all(6), DIM_LOOK);
    double expected = 4e4 * 0.25 / 4 / (4 * (4 - 0.5 / sqrt(8)));
    vec3 below = vec3_make(0.35f, 0, 0);
    assert_all_within(floor_light(*state, below, 0.3f, 2), expected, 0.04);
    assert_within(set_probe(*state, below, up).x, expected, 0.04);
}

/* Shadow rays follow one mirror, so only photons can follow two. */
static void test_a_periscope_passes_the_sun_on(void **state) {
    set_add(*state, "object sun point\nat 0 0 1 0\nlight 200 200 200\n"
                    "object first quad\nat 2 0 1\nangle 0 -45 0\ncolor 0 0 0\nmirror 0.8\n"
                    "object second first\nat 0 0 1\nangle 0 -45 0");
    set_add_quad(*state, FACING_Z, vec3_make(0, 0, 1.5f), vec3_all(1.5f), "color 0 0 0");
    set_add_quad(*state, FACING_Z, origin, vec3_all(6), DIM_LOOK);
    assert_all_within(floor_light(*state, origin, 0.3f, 0.3f), 200 * 0.8 * 0.8, 0.03);
    assert_within(set_probe(*state, vec3_make(1, 0, 1), vec3_make(1, 0, 0)).x, 200 * 0.8, 0.01);
    assert_within(set_probe(*state, vec3_make(0, 0, 0.4f), up).x, 200 * 0.8 * 0.8, 0.03);
    assert_near(set_probe(*state, vec3_make(0.6f, 0, 0), up).x, 0, 1);
}

/* Near its axis a ball of index n focuses at f = n R / (2 (n - 1)) from its centre, so at the
 * distance d the beam is (f / (d - f))^2 times as bright. Each face passes 96%. */
static void test_a_glass_ball_is_a_lens(void **state) {
    static const char *const lamps[] = {"point\nat 0 0 1 0\nsize 0\nlight 300 300 300",
                                        "point\nat 0 0 200\nlight 1 1 1 intensity 11761200",
                                        "sphere\nat 0 0 200\nlight 1 1 1 intensity 14974800"};
    for (size_t index = 0; index < ARRAY_COUNT(lamps); index++) {
        set_begin(*state, 1);
        set_add(*state, "object lamp %s\nobject ball sphere\nglass 1.5\nat 0 0 2", lamps[index]);
        set_add_quad(*state, FACING_Z, origin, vec3_all(6), DIM_LOOK);
        double gain = 0.75 / (2 - 0.75);
        /* The ball has facets, and its rim focuses shorter. */
        assert_within(floor_light(*state, origin, 0.1f, 1).mean.x, 300 * 0.96 * 0.96 * gain * gain,
                      0.06);
    }
}

/* Shadow rays carry the light through thin glass and photons through thick, with both at work in
 * between. A slab that reflects R at each face passes (1 - R) / (1 + R); R is 0.0503 at 45 degrees.
 */
static void test_no_light_is_lost_or_doubled_as_glass_thickens(void **state) {
    static const float thicknesses[] = {0.005f, 0.015f, 0.02f, 0.3f};
    for (size_t index = 0; index < ARRAY_COUNT(thicknesses); index++) {
        set_begin(*state, 1);
        /* With no rim, which would throw light of its own. */
        scratch_write(&((struct set *)*state)->scratch, "slab.obj",
                      "v -.5 -.5 .5\nv .5 -.5 .5\nv .5 .5 .5\nv -.5 .5 .5\nf 1 2 3 4\n"
                      "v -.5 -.5 -.5\nv .5 -.5 -.5\nv .5 .5 -.5\nv -.5 .5 -.5\nf 8 7 6 5\n");
        set_add(*state,
                "object sun point\nat 1 0 1 0\nlight 300 300 300\n"
                "object slab slab.obj\nglass 1.5\nsize 2.4 2.4 %g\nat 1 0 1",
                (double)thicknesses[index]);
        set_add_quad(*state, FACING_Z, origin, vec3_all(6), DIM_LOOK);
        assert_all_within(floor_light(*state, origin, 0.4f, 0.5f),
                          300 * sqrt(0.5) * 0.9497 / 1.0503, 0.02);
    }
}

/* A point at the centre of a glass ball loses no light. A small lamp looks n times as wide and
 * n^2 times as dim, and absorbs what the glass reflects. */
static void test_a_lamp_inside_glass(void **state) {
    static const struct {
        const char *lamp;
        double intensity;
    } cases[] = {
        {"point\nlight 200 200 200", 200},
        {"sphere\nsize 0.04\ncolor 0 0 0\nlight 1e5 1e5 1e5", 0.96 * 1e5 * PI * 0.02 * 0.02},
        {"sphere\nsize 0.002\ncolor 0 0 0\nlight 4e7 4e7 4e7", 0.96 * 4e7 * PI * 0.001 * 0.001}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        set_begin(*state, 1);
        set_add(*state,
                "object lamp %s\nat 0 0 1\nobject globe sphere\nglass 1.5\nsize 0.4\nat 0 0 1",
                cases[index].lamp);
        set_add_quad(*state, FACING_Z, origin, vec3_all(6), DIM_LOOK);
        assert_all_within(floor_light(*state, origin, 0.1f, 0.5f), cases[index].intensity, 0.04);
    }
}

/* A wide sun, which the path tracer can find in the gloss. */
static void test_a_glossy_floor_throws_sunlight_on(void **state) {
    struct set *set = *state;
    const vec3 place = {{-1, 0, 1}}, down = {{0, 0, -1}};
    set_add(set, "object sun point\nat 1 0 1 0\nsize 5\nlight 1 1 1");
    set_add_quad(set, FACING_Z, origin, vec3_all(2), SILVER "\nrough 0.5");
    set_add_camera(set, vec3_make(0, -3, 1), origin, 40);
    float thrown = set_probe(set, place, down).x;
    set_forget_renderer(set);
    set->options.level = LEVEL_PATH;
    assert_true(thrown > 0.2);
    assert_within(thrown, set_probe(set, place, down).x, 0.04);
}

/* The ball scatters all the light that it takes, so each wall's mean is known to gain it back. */
static void test_thrown_light_bounces_on(void **state) {
    float means[2];
    for (int has_ball = 0; has_ball < 2; has_ball++) {
        set_begin(*state, 1);
        set_add(*state,
                "object lamp point\nat 0 0 1\nlookat 0 0 -1\nlight 50 50 50 spot 10 2\n"
                "object hollow sphere\nsize 4\ncolor 0.8 0.8 0.8\n%s",
                has_ball ? "object ball sphere\nsize 0.4\n" SILVER : "");
        /* No lamp and no mirror is in view from here, only light that has bounced in the hollow. */
        set_add_camera(*state, vec3_make(1, 0, 0), vec3_make(2, 0, 0), 30);
        means[has_ball] = image_whole_range(set_draw(*state, 1, SIZE, SIZE)).mean.x;
    }
    /* In a sphere, each bounce is even: the first adds 1 to the rho / (1 - rho) of the rest. */
    assert_within(means[1], means[0] / 0.8, 0.04);
}

static void test_photons_do_not_cross_a_wall(void **state) {
    set_add_room(*state, vec3_make(0, 0, 1), vec3_make(4, 2, 2), "");
    set_add_quad(*state, FACING_X, vec3_make(0.13f, 0, 1), vec3_all(2), "");
    set_add(*state, "object lamp point\nat -1 0 1\nlight 99 99 99\n"
                    "object globe sphere\nglass 1.5\nrough 0.4\nat -1 0 1");
    set_add_camera(*state, vec3_make(1.9f, 0.2f, 1), vec3_make(0, 0, 1), 100);
    assert_near(image_whole_range(set_draw(*state, 1, 2 * SIZE, 2 * SIZE)).most, 0, 0);
}

/* The kernel hangs over the rim of the table, and finds no photons there. */
static void test_the_rim_of_a_table_is_as_bright_as_its_middle(void **state) {
    set_add(*state, "object lamp point\nat 0 0 3\nlookat 0 0 0\nlight 2000 2000 2000 spot 25 0\n"
                    "object globe sphere\nglass 1.5\nrough 0.2\nat 0 0 3");
    set_add_quad(*state, FACING_Z, origin, vec3_all(0.7f), DIM_LOOK);
    set_add_quad(*state, FACING_Z, vec3_make(0, 0, -1), vec3_all(6), "color 0 0 0");
    struct range range = floor_light(*state, origin, 0.69f, 1);
    assert_all_within(range, range.mean.x, 0.06);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_a_silver_ball_scatters_the_sun_evenly),
        SET_TEST(test_a_periscope_passes_the_sun_on),
        SET_TEST(test_a_glass_ball_is_a_lens),
        SET_TEST(test_no_light_is_lost_or_doubled_as_glass_thickens),
        SET_TEST(test_a_lamp_inside_glass),
        SET_TEST(test_a_glossy_floor_throws_sunlight_on),
        SET_TEST(test_thrown_light_bounces_on),
        SET_TEST(test_photons_do_not_cross_a_wall),
        SET_TEST(test_the_rim_of_a_table_is_as_bright_as_its_middle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
