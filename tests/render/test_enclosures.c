/* Closed scenes whose radiance is known. Light that either pass lost or counted twice would show in
 * every one of them. */
#include <stdio.h>

#include "tests/support/set.h"

#define FURNACE_TOLERANCE 0.01
#define SHEET_TOLERANCE 0.03

enum { SIZE = 48 };

static const vec3 origin = {{0, 0, 0}}, unit = {{1, 1, 1}};

static struct range look_into_corner(struct set *set) {
    set_add_camera(set, vec3_make(-0.4f, -0.35f, 0.2f), vec3_make(0.5f, 0.3f, -0.3f), 100);
    return image_whole_range(set_draw(set, 1, SIZE, SIZE));
}

static void test_furnaces(void **state) {
    static const double reflectances[] = {0.2, 0.5, 0.8, 0.95};
    for (int index = 0; index < 4; index++) {
        char look[80];
        double reflectance = reflectances[index];
        assert_true(sprintf(look, "light 1 1 1\ncolor %g %g %g", reflectance, reflectance,
                            reflectance) > 0);
        set_begin(*state, 1);
        set_add_room(*state, origin, unit, look);
        struct range range = look_into_corner(*state);
        assert_all_within(range, 1 / (1 - reflectance), FURNACE_TOLERANCE);
        assert_within(set_probe(*state, origin, unit).x, PI / (1 - reflectance), FURNACE_TOLERANCE);
    }
}

static void test_furnaces_with_a_mirror(void **state) {
    static const struct {
        const char *wall, *mirror;
        double radiance;
    } cases[] = {
        {"light 1 1 1\ncolor 0.5 0.5 0.5", "mirror 1", 2},
        {"light 1 1 1\ncolor 0.8 0.8 0.8", "mirror 1", 5},
        {"light 1 1 1\ncolor 0.5 0.5 0.5", "mirror 0.8\ncolor 0 0 0\nlight 0.4 0.4 0.4", 2}};
    for (int index = 0; index < 3; index++) {
        const char *wall = cases[index].wall;
        set_begin(*state, 1);
        set_add_walls(*state, origin, unit,
                      (const char *const[]){wall, cases[index].mirror, wall, wall, wall, wall});
        struct range range = look_into_corner(*state);
        assert_all_within(range, cases[index].radiance, FURNACE_TOLERANCE);
    }
}

/* What absorbs nothing cannot be seen in a furnace, whichever way it turns the light. */
static void test_lossless_things_vanish(void **state) {
    static const char *const things[] = {
        "sphere\nglass 1.5",     "cube\nglass 1.5",
        "sphere\nmirror 1",      "cube\ncolor 1 1 1\nmirror 0.5",
        "quad\ncolor 1 1 1 0.5", "quad\ncolor 1 1 1\ntranslucent 0.6"};
    for (int index = 0; index < 6; index++) {
        set_begin(*state, 1);
        set_add_room(*state, origin, unit, "light 1 1 1\ncolor 0.5 0.5 0.5");
        set_add(*state, "object thing %s\nsize 0.4\nat 0.1 0.1 -0.1\nangle 20 10 30",
                things[index]);
        struct range range = look_into_corner(*state);
        assert_all_within(range, 2, FURNACE_TOLERANCE);
    }
}

static void test_a_narrow_gap_in_a_furnace(void **state) {
    static const char *const looks[] = {"light 1 1 1\ncolor 0.5 0.5 0.5",
                                        "light 1 1 1\ncolor 0.9 0.9 0.9"};
    for (int index = 0; index < 2; index++) {
        set_begin(*state, 1);
        set_add_room(*state, origin, unit, looks[index]);
        set_add(*state, "object block cube\nsize 0.4\nat 0.299 0 0\n%s", looks[index]);
        set_add_camera(*state, vec3_make(0.4995f, -0.22f, 0), vec3_make(0.4995f, 0, 0), 10);
        struct range range = image_whole_range(set_draw(*state, 1, SIZE, SIZE));
        assert_all_within(range, index ? 10 : 2, FURNACE_TOLERANCE);
        assert_within(set_probe(*state, vec3_make(0.5f, 0, 0), vec3_make(-1, 0, 0)).x,
                      PI * (index ? 10 : 2), FURNACE_TOLERANCE);
    }
}

enum { RING_COUNT = 36, SEGMENT_COUNT = 48 };

/* Facing in, with a cap about +Z. Without its normals, the tilt of each facet would show. */
static void write_capped_sphere(struct set *set, int cap_degrees) {
    static char text[RING_COUNT * SEGMENT_COUNT * 160];
    int length = sprintf(text, "mtllib sphere.mtl\n");
    for (int vertex = 0; vertex < (RING_COUNT + 1) * SEGMENT_COUNT; vertex++) {
        int ring = vertex / SEGMENT_COUNT;
        double polar = PI * ring / RING_COUNT,
               turn = 2 * PI * (vertex % SEGMENT_COUNT) / SEGMENT_COUNT;
        double x = sin(polar) * cos(turn), y = sin(polar) * sin(turn), z = cos(polar);
        length +=
            sprintf(text + length, "v %.7f %.7f %.7f\nvn %.7f %.7f %.7f\n", x, y, z, -x, -y, -z);
    }
    for (int face = 0; face < RING_COUNT * SEGMENT_COUNT; face++) {
        int next = face - face % SEGMENT_COUNT + (face + 1) % SEGMENT_COUNT;
        if (face % SEGMENT_COUNT == 0)
            length +=
                sprintf(text + length, "usemtl %s\n",
                        face / SEGMENT_COUNT * 180 / RING_COUNT < cap_degrees ? "cap" : "wall");
        int corners[] = {face + 1, next + 1, next + SEGMENT_COUNT + 1, face + SEGMENT_COUNT + 1};
        for (int corner = 0; corner < 4; corner++)
            length += sprintf(text + length, "%s %d//%d", corner ? "" : "\nf", corners[corner],
                              corners[corner]);
        length += sprintf(text + length, "\n");
    }
    scratch_write(&set->scratch, "sphere.obj", text);
}

static void test_spheres_with_an_emitting_cap(void **state) {
    /* The cap's half angle, the reflectances of wall and cap, and the radiance of the wall. */
    static const double cases[][4] = {{30, 0.5, 0.5, 0.0669872981},
                                      {30, 0.8, 0.8, 0.2679491924},
                                      {30, 0.8, 0, 0.2113248654},
                                      {60, 0.8, 0.8, 1}};
    struct set *set = *state;
    for (int index = 0; index < 4; index++) {
        char library[120];
        assert_true(sprintf(library, "newmtl wall\nKd %g\nnewmtl cap\nKd %g\nKe 1\n",
                            cases[index][1], cases[index][2]) > 0);
        scratch_write(&set->scratch, "sphere.mtl", library);
        write_capped_sphere(set, (int)cases[index][0]);
        set_begin(set, 1);
        set_add(set, "object ball sphere.obj");
        set_add_camera(set, vec3_make(0, 0, 0.1f), vec3_make(1, 0, -0.6f), 80);
        struct range range = image_whole_range(set_draw(set, 1, SIZE, SIZE));
        assert_within(range.mean.x, cases[index][3], FURNACE_TOLERANCE);
        assert_all_within(range, cases[index][3], SHEET_TOLERANCE);
    }
}

/* Two unit cubes share a sheet at x = 0 that reflects 0.2 and transmits 0.5. The first glows. */
static void add_sheet_case(struct set *set, const char *second) {
    const char *first = "light 1 1 1\ncolor 0 0 0";
    set_begin(set, 1);
    set_add_walls(set, vec3_make(-0.5f, 0, 0), unit,
                  (const char *const[]){first, NULL, first, first, first, first});
    set_add_walls(set, vec3_make(0.5f, 0, 0), unit,
                  (const char *const[]){NULL, second, second, second, second, second});
    set_add_quad(set, FACING_X, origin, unit, "color 0.7 0.7 0.7\ntranslucent 0.714285714");
}

static void check_sheet(struct set *set, const char *second, float camera_x, double lens_degrees,
                        double radiance) {
    add_sheet_case(set, second);
    set_add_camera(set, vec3_make(camera_x, 0, 0), origin, lens_degrees);
    struct range range = image_whole_range(set_draw(set, 1, SIZE, SIZE));
    assert_all_within(range, radiance, SHEET_TOLERANCE);
}

static void test_a_translucent_sheet(void **state) {
    check_sheet(*state, "color 0 0 0", -0.9f, 50, 0.2);
    check_sheet(*state, "color 0 0 0", 0.9f, 50, 0.5);
    assert_within(set_probe(*state, vec3_make(1, 0, 0), vec3_make(-1, 0, 0)).x, 0.3761373442,
                  SHEET_TOLERANCE);
    check_sheet(*state, "color 1 1 1", 0.9f, 110, 0.625);
    check_sheet(*state, "color 1 1 1", -0.9f, 50, 0.5125);
    check_sheet(*state, "color 0.5 0.5 0.5\nlight 0.3125 0.3125 0.3125", 0.9f, 110, 0.625);
}

/* CIE 171:2006, case 5.8. The mean over a wall, by a 4 by 4 Gauss rule, of direct plus indirect. */
static void test_a_point_lamp_in_a_cube(void **state) {
    static const float nodes[] = {-0.8611363f, -0.3399810f, 0.3399810f, 0.8611363f},
                       weights[] = {0.1739274f, 0.3260726f, 0.3260726f, 0.1739274f};
    set_add_room(*state, origin, vec3_all(4), "color 0.1 0.5 0.9");
    set_add(*state, "object bulb point\nlight 1 1 1 intensity %.9g", 10000 / (4 * PI));
    vec3 mean = vec3_all(0);
    for (int point = 0; point < 16; point++)
        mean = vec3_add_scaled(mean,
                               set_probe(*state,
                                         vec3_make(2 * nodes[point % 4], 2 * nodes[point / 4], -2),
                                         vec3_make(0, 0, 1)),
                               weights[point % 4] * weights[point / 4]);
    assert_within(mean.x, 104.167 + 11.5741, FURNACE_TOLERANCE);
    assert_within(mean.y, 104.167 + 104.1667, FURNACE_TOLERANCE);
    assert_within(mean.z, 104.167 + 937.5, FURNACE_TOLERANCE);
}

/* An element in the dark outside looks past the room's corner, and may miss the wall. */
static void test_a_floor_that_runs_under_the_walls_stays_even(void **state) {
    struct set *set = *state;
    for (int index = 0; index < 6; index++) {
        set_begin(set, 1);
        set->options.quality = QUALITY_DRAFT;
        set_add(set, "object floor quad\nsize 9\ncolor 1 1 1");
        vec3 size = vec3_make(6.3f - 0.17f * (float)index, 7.38f - 0.23f * (float)index, 3);
        set_add_room(set, vec3_make(0, 0, 1.3f), size, "color 0.5 0.5 0.5\nlight 1 1 1");
        set_add_camera(set, vec3_make(0, 0, 1.5f), vec3_make(size.x / 2, size.y / 2, 0), 30);
        assert_all_within(image_whole_range(set_draw(set, 1, 96, 64)), 2, 0.05);
    }
}

static void test_a_pipe_through_a_wall_brings_in_no_light(void **state) {
    struct set *set = *state;
    set->options.quality = QUALITY_DRAFT;
    set_add(set, "sky 1 1 1\nobject pipe cylinder\nsize 0.1 3.3 0.1\nangle 0 0 90\nat 1.23 0 0");
    set_add_room(set, vec3_all(0), vec3_all(4), "color 0.7 0.7 0.7");
    set_add_camera(set, vec3_make(1, -0.7f, 0.3f), vec3_make(2, 0, 0), 30);
    assert_near(image_whole_range(set_draw(set, 1, 32, 32)).most, 0, 1e-3);
}

/* A ball of radius r hides r^3 / (r^2 + d^2)^1.5 of the sky from the floor at d from its foot. */
static void test_the_crevice_under_a_ball(void **state) {
    enum { RADIUS = 8 };
    struct set *set = *state;
    set_add(set,
            "sky 1 1 1\nobject floor quad\nsize 200\ncolor 1 1 1\nobject ball sphere\nsize %d\nat "
            "0 0 %d\ncolor 0 0 0\nhide camera\n"
            "object view camera\nat 0 0 50\northo %d",
            2 * RADIUS, RADIUS, SIZE);
    const struct image *image = set_draw(set, 1, SIZE, SIZE);
    for (int x = 0; x < SIZE; x++) {
        double distance = hypot(x + 0.5 - SIZE / 2.0, 0.5) / RADIUS;
        assert_near(image->pixels[SIZE * SIZE / 2 + x].y, 1 - pow(1 + distance * distance, -1.5),
                    0.06);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_furnaces),
                                       SET_TEST(test_furnaces_with_a_mirror),
                                       SET_TEST(test_lossless_things_vanish),
                                       SET_TEST(test_a_narrow_gap_in_a_furnace),
                                       SET_TEST(test_spheres_with_an_emitting_cap),
                                       SET_TEST(test_a_translucent_sheet),
                                       SET_TEST(test_the_crevice_under_a_ball),
                                       SET_TEST(test_a_pipe_through_a_wall_brings_in_no_light),
                                       SET_TEST(test_a_floor_that_runs_under_the_walls_stays_even),
                                       SET_TEST(test_a_point_lamp_in_a_cube)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
