/* Irradiance blended from elements: against closed forms, and free of seams and leaks. */
#include "tests/support/lit.h"

#define GREY "color 0.5 0.5 0.5"

/* A pixel's width, for a near, a middling and a far view of scenes a few units across. */
static const float footprints[] = {0.002f, 0.007f, 0.025f};
enum { FOOTPRINT_COUNT = sizeof footprints / sizeof *footprints };

static struct shading shade(struct lit *lit, double x, double y, double footprint) {
    struct surface surface = lit_floor(lit, x, y);
    return lit_interpolate(&lit->reader, &surface, (float)footprint);
}

static void add_floor_and_bulb(struct set *set) {
    set_add_quad(set, FACING_Z, vec3_all(0), vec3_all(8), GREY);
    set_add(set, "object bulb point\nat 0 0 1\nlight 5 5 5");
}

/* The wall is black, 1 high, and so long that its ends hardly count. */
static void add_wall_under_sky(struct set *set) {
    set_add(set, "sky 1 1 1");
    set_add_quad(set, FACING_Z, vec3_all(0), vec3_all(8), GREY);
    set_add_quad(set, FACING_X, vec3_make(0, 0, 0.5f), vec3_make(0, 40, 1), "color 0 0 0");
}

/* A level is trusted to about 1% as it would show on white, which on grey is up to 3%. */
static void test_the_light_of_a_point(void **state) {
    add_floor_and_bulb(*state);
    struct lit *lit = lit_create(*state);
    for (int index = 0; index < 20 * FOOTPRINT_COUNT; index++) {
        double x = 0.031 * index, y = 0.2;
        struct shading shading = shade(lit, x, y, footprints[index % FOOTPRINT_COUNT]);
        assert_true(shading.smooth_pixels > 0);
        assert_within(shading.light.x, 5 / pow(1 + x * x + y * y, 1.5), 0.03);
    }
    lit_destroy(lit);
}

/* The wall hides (1 - cos a) / 2 of the sky, where a is the elevation of its top. The tolerance is
 * the noise of about 3% that one quick gather is allowed. */
static void test_the_sky_beside_a_wall(void **state) {
    add_wall_under_sky(*state);
    struct lit *lit = lit_create(*state);
    for (int index = 0; index < 20 * FOOTPRINT_COUNT; index++) {
        double x = 0.01 + 0.033 * index;
        assert_within(shade(lit, x, 0, footprints[index % FOOTPRINT_COUNT]).light.x,
                      PI * (1 + x / hypot(x, 1)) / 2, 0.03);
    }
    lit_destroy(lit);
}

/* Every element sees pi E / (1 - rho), so only weights that fail to sum to 1 could change it, as
 * where a corner of the room hides some. The tolerance covers what the solve leaves. */
static void test_even_light_stays_even_into_a_corner(void **state) {
    set_add_room(*state, vec3_make(1, 1, 1), vec3_all(2), GREY "\nlight 1 1 1");
    struct lit *lit = lit_create(*state);
    for (int index = 0; index < 10 * FOOTPRINT_COUNT; index++) {
        double x = pow(0.8, index);
        assert_within(shade(lit, x, 1.3 * x, footprints[index % FOOTPRINT_COUNT]).light.x, 2 * PI,
                      0.001);
    }
    lit_destroy(lit);
}

/* The greatest relative change between steps, as the point shifts and its footprint grows. */
static double largest_jump(struct lit *lit, double x, double shift, double footprint,
                           double growth) {
    double largest = 0, last = shade(lit, x, 0.1, footprint).light.x;
    for (int step = 1; step <= 20000; step++) {
        double light = shade(lit, x + step * shift, 0.1, footprint * pow(growth, step)).light.x;
        assert_true(light > 0);
        largest = fmax(largest, fabs(light / last - 1));
        last = light;
    }
    return largest;
}

/* Cells and levels disagree by up to a few percent, which a seam would show in one step. The true
 * light changes by under 0.01% in a step. */
#define LARGEST_JUMP 0.0003

static void test_light_is_continuous_in_position(void **state) {
    add_wall_under_sky(*state);
    set_add(*state, "object bulb point\nat 1 0 1\nlight 2 2 2");
    struct lit *lit = lit_create(*state);
    for (int index = 0; index < FOOTPRINT_COUNT; index++)
        assert_near(largest_jump(lit, 0.1, 5e-5, footprints[index], 1), 0, LARGEST_JUMP);
    lit_destroy(lit);
}

/* The footprint grows through more than four levels. */
static void test_light_is_continuous_in_footprint(void **state) {
    add_wall_under_sky(*state);
    set_add(*state, "object bulb point\nat 1 0 1\nlight 2 2 2");
    struct lit *lit = lit_create(*state);
    for (int place = 0; place < 3; place++)
        assert_near(largest_jump(lit, 0.05 + 0.4 * place, 0, 0.002, 1.00016), 0, LARGEST_JUMP);
    lit_destroy(lit);
}

/* One floor runs under a wall of no thickness, into a room with no light. Even a thousandth of the
 * lit side would show there. */
static void test_no_light_leaks_under_a_wall(void **state) {
    const double wall = 0.137;
    set_add_room(*state, vec3_make(0, 0, 1), vec3_make(4, 2, 2), GREY);
    set_add_quad(*state, FACING_X, vec3_make((float)wall, 0, 1), vec3_all(2.2f), GREY);
    set_add(*state, "object bulb point\nat 1 0 1\nlight 5 5 5");
    struct lit *lit = lit_create(*state);
    for (int index = 0; index < 10 * FOOTPRINT_COUNT; index++) {
        double gap = 0.5 * pow(0.8, index), y = 0.05 * index - 0.7,
               footprint = footprints[index % FOOTPRINT_COUNT];
        double bright = shade(lit, wall + gap, y, footprint).light.x;
        assert_true(bright > 1);
        assert_near(shade(lit, wall - gap, y, footprint).light.x, 0, 1e-4 * bright);
    }
    lit_destroy(lit);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_the_light_of_a_point),
                                       SET_TEST(test_the_sky_beside_a_wall),
                                       SET_TEST(test_even_light_stays_even_into_a_corner),
                                       SET_TEST(test_light_is_continuous_in_position),
                                       SET_TEST(test_light_is_continuous_in_footprint),
                                       SET_TEST(test_no_light_leaks_under_a_wall)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
