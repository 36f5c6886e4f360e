#include "radiosity/patches/charts.h"
#include "tests/support/check.h"

/* Four loose triangles that face up, one in each quarter about the origin. */
static uint32_t chart_count(float patch_size) {
    vec3 positions[12];
    uint32_t triangles[4][3], materials[4] = {0};
    for (uint32_t vertex = 0; vertex < 12; vertex++) {
        uint32_t quarter = vertex / 3, corner = vertex % 3;
        positions[vertex] = vec3_make((quarter & 1 ? 1.0f : -2.0f) + (float)(corner == 1),
                                      (quarter & 2 ? 1.0f : -2.0f) + (float)(corner == 2), 0);
        triangles[quarter][corner] = vertex;
    }
    struct mesh mesh = {.positions = positions,
                        .vertex_count = 12,
                        .triangles = triangles,
                        .triangle_materials = materials,
                        .triangle_count = 4,
                        .material_count = 1,
                        .lower = {{-2, -2, 0}},
                        .upper = {{2, 2, 0}}};
    struct charts charts;
    assert_true(charts_build(&charts, &mesh, vec3_all(patch_size), 1));
    uint32_t count = charts.count;
    charts_clear(&charts);
    return count;
}

static void test_loose_parts_share_a_chart_only_if_far_smaller_than_a_patch(void **state) {
    (void)state;
    assert_int_equal(chart_count(1), 4);
    assert_int_equal(chart_count(10), 1);
}

/* A row of triangles, loose or joined at their corners. */
static bool is_thicket(uint32_t count, bool is_joined, float patch_size, uint32_t copy_count) {
    enum { MOST = 500 };
    static vec3 positions[3 * MOST];
    static uint32_t triangles[MOST][3], materials[MOST];
    for (uint32_t vertex = 0; vertex < 3 * count; vertex++) {
        uint32_t triangle = vertex / 3, corner = vertex % 3;
        positions[vertex] = vec3_make((float)(triangle * (is_joined ? 1 : 2) + (corner == 1)),
                                      (float)(corner == 2), 0);
        triangles[triangle][corner] = vertex;
    }
    struct mesh mesh = {.positions = positions,
                        .vertex_count = 3 * count,
                        .triangles = triangles,
                        .triangle_materials = materials,
                        .triangle_count = count,
                        .material_count = 1,
                        .upper = {{2 * MOST, 1, 0}}};
    struct charts charts;
    assert_true(charts_build(&charts, &mesh, vec3_all(patch_size), copy_count));
    bool is_one = charts.are_thickets && charts.are_thickets[0];
    charts_clear(&charts);
    return is_one;
}

static void test_a_thicket_is_thousands_of_small_loose_parts(void **state) {
    (void)state;
    assert_true(is_thicket(500, false, 5, 20));
    assert_false(is_thicket(500, false, 5, 1));
    assert_false(is_thicket(500, true, 5, 20));
    assert_false(is_thicket(500, false, 1, 20));
    assert_false(is_thicket(2, false, 5, 5000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_thicket_is_thousands_of_small_loose_parts),
        cmocka_unit_test(test_loose_parts_share_a_chart_only_if_far_smaller_than_a_patch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
