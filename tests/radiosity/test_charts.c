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
                        .lower = {{-2, -2, 0}},
                        .upper = {{2, 2, 0}}};
    struct charts charts;
    assert_true(charts_build(&charts, &mesh, vec3_all(patch_size)));
    uint32_t count = charts.count;
    charts_clear(&charts);
    return count;
}

static void test_loose_parts_share_a_chart_only_if_far_smaller_than_a_patch(void **state) {
    (void)state;
    assert_int_equal(chart_count(1), 4);
    assert_int_equal(chart_count(10), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_loose_parts_share_a_chart_only_if_far_smaller_than_a_patch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
