/* Things smaller than a pixel keep their light, however they are seen. The camera looks down from a
 * height of 4, and a pixel is 0.1 wide on the ground. */
#include "geometry/base/array.h"
#include "geometry/mesh/parts.h"
#include "tests/support/set.h"

enum { SIZE = 8, STEP_COUNT = 3 };

#define PANE "object pane quad\nsize 9\nat 0 0 1\ncolor 0 0 0\nfilter 0.5 0.5 0.5\n"
/* It passes (1 - R) / (1 + R), and what lies beyond seems nearer by a third of its thickness. */
#define SLAB "object slab cube\nsize 9 9 0.6\nat 0 0 1\nglass 1.5\n"
#define SLAB_PASSED (0.96 / 1.04)
#define SLAB_GROWTH (4 / 3.8)
/* The thing then stands behind the camera, and seems twice as far. */
#define MIRROR "object glass quad\nsize 9\nat 0 0 0.5\nmirror 1\n"

struct sight_case {
    const char *scene, *camera;
    double height, passed, growth, tolerance;
};

/* The sum of the picture's pixels. Each step moves the thing by a part of a pixel. */
static double total_seen(struct set *set, const struct sight_case *sight, const char *thing,
                         int step) {
    set_begin(set, 2);
    set->options.level = LEVEL_DIRECT;
    set_add(set, "time 0 1\nsky 0 0 0\n%s", sight->scene);
    set_add(set, "object holder point\nat %g %g %g\nangle %d 0 0", 0.013 + 0.031 * step,
            0.007 * step, sight->height, sight->height > 4 ? 180 : 0);
    set_add(set, "object thing %s\nparent holder", thing);
    set_add(set, "object view camera\nlens 11.4212\nat 0 0 4\n%s", sight->camera);
    return image_whole_range(set_draw(set, 1, SIZE, SIZE)).mean.x * SIZE * SIZE;
}

static void test_a_wire_covers_its_width(void **state) {
    static const struct sight_case sights[] = {
        {"", "", 0, 1, 1, 0.04},
        {PANE, "", 0, 0.5, 1, 0.04},
        {SLAB, "", 0, SLAB_PASSED, SLAB_GROWTH, 0.04},
        {MIRROR, "", 5, 1, 0.5, 0.04},
        {"shutter 1", "at (0.3*t) 0 4\nlookat (0.3*t) 0 0", 0, 1, 1, 0.12}};
    static const struct {
        const char *thing;
        double pixels;
    } wires[] = {{"quad\nsize 0.01 9 1\ncolor 1 1 1\nunlit", 0.1},
                 {"cylinder\nsize 0.002 0.002 9\nangle 90 0 0\ncolor 1 1 1\nunlit", 0.02}};
    for (size_t index = 0; index < ARRAY_COUNT(sights) * ARRAY_COUNT(wires); index++) {
        int step = (int)index % STEP_COUNT;
        const struct sight_case *sight = &sights[index / ARRAY_COUNT(wires)];
        assert_within(total_seen(*state, sight, wires[index % ARRAY_COUNT(wires)].thing, step),
                      SIZE * wires[index % ARRAY_COUNT(wires)].pixels * sight->passed *
                          sight->growth,
                      sight->tolerance);
    }
}

/* Each lamp is a fiftieth of a pixel wide, and gives one pixel's worth of light. */
static void test_a_tiny_lamp_keeps_its_light(void **state) {
    static const struct sight_case sights[] = {
        {"", "", 0, 1, 1, 0.03},
        {PANE, "", 0, 0.5, 1, 0.03},
        {SLAB, "", 0, SLAB_PASSED, SLAB_GROWTH, 0.03},
        {MIRROR, "", 5, 1, 0.5, 0.03},
        {"", "focus 2 0.1", 0, 1, 1, 0.02},
        {"shutter 1", "at (0.4*t) 0 4\nlookat (0.4*t) 0 0", 0, 1, 1, 0.02},
        {PANE, "focus 2 0.1", 0, 0.5, 1, 0.02},
        {MIRROR, "focus 2 0.05", 5, 1, 0.5, 0.03},
        {SLAB, "focus 2 0.1", 0, SLAB_PASSED, SLAB_GROWTH, 0.03}};
    static const char *const lamps[] = {
        "quad\nsize 0.002\ncolor 0 0 0\nlight 1 1 1 intensity 2500",
        "sphere\nsize 0.002\ncolor 0 0 0\nlight 1 1 1 intensity (10000/pi)"};
    for (size_t index = 0; index < ARRAY_COUNT(sights) * ARRAY_COUNT(lamps); index++) {
        const struct sight_case *sight = &sights[index / ARRAY_COUNT(lamps)];
        double seen =
            total_seen(*state, sight, lamps[index % ARRAY_COUNT(lamps)], (int)index % STEP_COUNT);
        assert_within(seen, sight->passed * sight->growth * sight->growth, sight->tolerance);
    }
}

/* Both lie on the axis. The ball's image of the lamp is R / (2 d + R) as wide, and d R / (2 d + R)
 * behind its top. */
static void test_a_lamp_glints_steadily_in_a_mirror_ball(void **state) {
    const double radius = 0.25, distance = 4.75, shrinking = radius / (2 * distance + radius),
                 width = 0.1 * shrinking * 4 / (3.75 + distance * shrinking) / 0.1;
    const struct sight_case sight = {"object ball sphere\nsize 0.5\nmirror 1", "", .height = 5};
    for (int step = 0; step < STEP_COUNT; step++)
        assert_within(total_seen(*state, &sight,
                                 "quad\nsize 0.1\ncolor 0 0 0\nlight 1 1 1 intensity 1000", step),
                      1000 * width * width, 0.05);
}

static void test_a_part_is_about_as_wide_as_it_looks(void **state) {
    static const char *const shapes[] = {"quad", "cube", "cylinder", "sphere"};
    static const vec3 scales[] = {
        {{0.01f, 5, 1}}, {{0.01f, 5, 0.01f}}, {{0.01f, 0.01f, 5}}, {{0.01f, 0.01f, 0.01f}}};
    struct set *set = *state;
    for (size_t index = 0; index < ARRAY_COUNT(shapes); index++) {
        set_begin(set, 1);
        set_add(set, "object thing %s", shapes[index]);
        struct mesh_parts parts = {0};
        assert_true(mesh_parts_find(&parts, set_movie(set)->meshes[0]));
        struct affine map = {0};
        for (int axis = 0; axis < 3; axis++)
            map.column[axis].axis[axis] = scales[index].axis[axis];
        assert_int_equal(parts.count, 1);
        assert_within(mesh_part_width(parts.items, &map), 0.011, 0.5);
        mesh_parts_clear(&parts);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_a_wire_covers_its_width),
                                       SET_TEST(test_a_tiny_lamp_keeps_its_light),
                                       SET_TEST(test_a_lamp_glints_steadily_in_a_mirror_ball),
                                       SET_TEST(test_a_part_is_about_as_wide_as_it_looks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
