/* The few shadow rays of one pixel. Whatever the seed, they must leave no speck. */
#include "tests/support/lit.h"

enum { SEED_COUNT = 200 };

#define BLACK "color 0 0 0"

/* Of the irradiance at the origin over the seeds, against that from thousands of rays. */
static struct range irradiance_ratios(struct set *set, bool knows_neighbours) {
    set_add_quad(set, FACING_Z, vec3_make(0, 0, -50), vec3_all(100), BLACK);
    set_add_camera(set, vec3_make(0, -1, 0.5f), vec3_all(0), 40);
    struct lit *lit = lit_create(set);
    vec3 position = scene_from_world(lit->scene, (const double[]){0, 0, 0});
    struct direct_query query = {.position = position,
                                 .normal = {{0, 0, 1}},
                                 .origins = &position,
                                 .origin_count = 1,
                                 .settings = {4096, 4096, 16}};
    uint64_t ray_count = 0;
    float truth =
        direct_light(lit->scene, &lit->lighting->sources.lamps, &query, &ray_count).value.x;
    assert_true(truth > 0);
    query.settings = lit->lighting->settings.pixel_shadows;
    query.expected_irradiance = knows_neighbours ? truth : 0;
    struct range range = {.least = INFINITY};
    for (query.seed = 0; query.seed < SEED_COUNT; query.seed++) {
        float ratio =
            direct_light(lit->scene, &lit->lighting->sources.lamps, &query, &ray_count).value.x /
            truth;
        range = (struct range){float_min(range.least, ratio), float_max(range.most, ratio),
                               vec3_add(range.mean, vec3_all(ratio / SEED_COUNT))};
    }
    lit_destroy(lit);
    return range;
}

static void test_a_weak_lamp_beside_a_strong_one_that_is_hidden(void **state) {
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(3, 0, 2), vec3_all(1),
                 BLACK "\nlight 900 900 900");
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(1.5f, 0, 1), vec3_all(1), BLACK);
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(0, 0, 2), vec3_all(1), BLACK "\nlight 1 1 1");
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(-0.5f, 0, 1), vec3_all(1), BLACK);
    assert_all_within(irradiance_ratios(*state, false), 1, 0.3);
}

/* A twentieth of it shows, in its middle. */
static void test_a_large_lamp_behind_a_small_window(void **state) {
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(0, 0, 4), vec3_all(2), BLACK "\nlight 1 1 1");
    for (int side = -1; side < 2; side += 2) {
        set_add_quad(*state, FACING_MINUS_Z, vec3_make(0.61f * (float)side, 0, 2),
                     vec3_make(1, 3, 1), BLACK);
        set_add_quad(*state, FACING_MINUS_Z, vec3_make(0, 0.61f * (float)side, 2.01f),
                     vec3_make(3, 1, 1), BLACK);
    }
    assert_true(irradiance_ratios(*state, true).least > 0.25f);
}

/* The hidden part is a thousandth of the lamp, and gives half of its light. */
static void test_a_large_lamp_close_by_with_its_nearest_part_hidden(void **state) {
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(0.2f, 0.1f, 0.04f), vec3_all(2),
                 BLACK "\nlight 1 1 1");
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(0, 0, 0.02f), vec3_all(0.036f), BLACK);
    struct range range = irradiance_ratios(*state, false);
    assert_within(range.mean.x, 1, 0.05);
    assert_all_within(range, 1, 0.35);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_a_weak_lamp_beside_a_strong_one_that_is_hidden),
        SET_TEST(test_a_large_lamp_behind_a_small_window),
        SET_TEST(test_a_large_lamp_close_by_with_its_nearest_part_hidden)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
