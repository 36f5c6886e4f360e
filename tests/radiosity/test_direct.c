/* Irradiance at a point, against closed forms. */
#include "tests/support/set.h"

#define TOLERANCE 0.01
#define LAMP "color 0 0 0\nlight 1 1 1"
#define BLACK "color 0 0 0"

static const vec3 origin = {{0, 0, 0}}, up = {{0, 0, 1}};

/* Far and black, but so large that the emitters count as lamps and not as broad sources. */
static void add_surroundings(struct set *set) {
    set_add_quad(set, FACING_Z, vec3_make(0, 0, -50), vec3_all(100), BLACK);
}

static void test_sphere_lamps(void **state) {
    static const double cases[][3] = {
        {0.5, 0, 0.1963495408}, {0.5, 60, 0.0981747704}, {1, 45, 0.5553603673}};
    for (int index = 0; index < 6; index++) {
        const double *row = cases[index / 2];
        set_begin(*state, 1);
        if (index % 2)
            add_surroundings(*state);
        set_add(*state, "object lamp sphere\nsize %g\nat %.9f 0 %.9f\n" LAMP, 2 * row[0],
                2 * sin(row[1] * PI / 180), 2 * cos(row[1] * PI / 180));
        assert_within(set_probe(*state, origin, up).x, row[2], TOLERANCE);
    }
}

/* Not quite round, so its thousands of triangles go through the tree of clusters. */
static void test_a_mesh_lamp(void **state) {
    add_surroundings(*state);
    set_add(*state, "object lamp sphere\nsize 1 1 1.001\nat 0 0 2\n" LAMP);
    assert_within(set_probe(*state, origin, up).x, 0.1963495408, 0.03);
}

static void test_many_lamps_give_what_one_does(void **state) {
    add_surroundings(*state);
    for (int row = 0; row < 20; row++)
        for (int column = 0; column < 20; column++)
            set_add_quad(*state, FACING_MINUS_Z,
                         vec3_make(0.1f * (float)column - 0.95f, 0.1f * (float)row - 0.95f, 1),
                         vec3_all(0.1f), LAMP);
    assert_within(set_probe(*state, origin, up).x, PI * 0.5541264240, TOLERANCE);
}

static void test_a_lamp_shines_from_its_front_only(void **state) {
    add_surroundings(*state);
    set_add_quad(*state, FACING_MINUS_Z, up, vec3_all(1), LAMP);
    assert_within(set_probe(*state, origin, up).x, PI * 0.2394564705, TOLERANCE);
    assert_near(set_probe(*state, vec3_make(0, 0, 2), vec3_negate(up)).x, 0, 0);
}

static void test_a_point_and_a_sun(void **state) {
    set_add(*state,
            "object bulb point\nat 0 3 4\nlight 50 0 0\nobject sun point\nat 3 0 4 0\nlight 0 2 0");
    add_surroundings(*state);
    vec3 irradiance = set_probe(*state, origin, up);
    assert_within(irradiance.x, 50 * 0.8 / 25, TOLERANCE);
    assert_within(irradiance.y, 2 * 0.8, TOLERANCE);
}

static void add_mirror_case(struct set *set, const char *mirror) {
    set_begin(set, 1);
    add_surroundings(set);
    set_add_quad(set, FACING_MINUS_Z, up, vec3_all(1), LAMP);
    set_add_quad(set, FACING_Z, vec3_make(0, 0, 0.5f), vec3_all(0.6f), BLACK);
    set_add_quad(set, FACING_MINUS_X, vec3_make(1, 0, 0.5f), vec3_make(0, 2, 1), mirror);
}

static void test_light_by_way_of_a_mirror(void **state) {
    add_mirror_case(*state, BLACK "\nmirror 1 0.5 0");
    vec3 irradiance = set_probe(*state, origin, up);
    assert_within(irradiance.x, 0.0437426483, TOLERANCE);
    assert_within(irradiance.y, 0.0437426483 / 2, TOLERANCE);
    assert_near(irradiance.z, 0, 0);
    /* With the least roughness, the same light must come through the hemicube instead. */
    add_mirror_case(*state, BLACK "\nmirror 1\nrough 0.04");
    assert_within(set_probe(*state, origin, up).x, 0.0437426483, 0.03);
}

/* CIE 171:2006, case 5.7, with an emitter for the lit wall. The values are 100 E / (pi L). */
static void test_a_wall_behind_an_obstruction(void **state) {
    static const float cases[][3] = {
        {0, 2.75f, 16.0706f}, {0, 2.25f, 16.3297f}, {0, 1.75f, 15.3988f}, {0, 1.25f, 13.3220f},
        {0, 0.75f, 10.3169f}, {0, 0.25f, 7.0790f},  {0.25f, 0, 3.3823f},  {0.75f, 0, 3.6290f},
        {1.25f, 0, 3.0130f},  {1.75f, 0, 0},        {2.25f, 0, 0}};
    set_add_quad(*state, FACING_MINUS_Y, vec3_make(2, 4, 1.5f), vec3_make(4, 0, 3), LAMP);
    set_add(*state, "object obstruction cube\nat 2 2.6 0.5\nsize 4 0.2 1\n" BLACK);
    for (int index = 0; index < 11; index++) {
        const float *row = cases[index];
        vec3 irradiance =
            set_probe(*state, vec3_make(2, row[0], row[1]), row[1] > 0 ? vec3_make(0, 1, 0) : up);
        assert_near(100 * irradiance.x / PI, row[2], TOLERANCE * row[2] + 1e-3);
    }
}

/* At normal incidence a pane of index 1.5 passes (1 - r) / (1 + r), with r = 0.04 at each face. */
static void test_light_through_a_pane(void **state) {
    add_surroundings(*state);
    set_add(*state, "object sun point\nat 0 0 1 0\nlight 1 0 0\nobject pane cube\nat 0 0 1\nsize 4 "
                    "4 0.01\nglass 1.5");
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(0.3f, 0, 10), vec3_all(0.1f),
                 BLACK "\nlight 0 10000 0");
    vec3 irradiance = set_probe(*state, origin, up);
    assert_within(irradiance.x, 0.96 / 1.04, TOLERANCE);
    assert_within(irradiance.y, 0.96 / 1.04, TOLERANCE);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_sphere_lamps),
                                       SET_TEST(test_a_mesh_lamp),
                                       SET_TEST(test_many_lamps_give_what_one_does),
                                       SET_TEST(test_a_lamp_shines_from_its_front_only),
                                       SET_TEST(test_a_point_and_a_sun),
                                       SET_TEST(test_light_by_way_of_a_mirror),
                                       SET_TEST(test_a_wall_behind_an_obstruction),
                                       SET_TEST(test_light_through_a_pane)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
