/* How many samples rough reflections are given. */
#include "render/integrators/two_pass/gloss.h"
#include "tests/support/check.h"

enum { SIDE = 16, PIXEL_COUNT = SIDE * SIDE, MIDDLE = SIDE / 2 * (SIDE + 1), FIRST_COUNT = 16 };

static struct gloss noisy(uint64_t bsdf_number, float variance) {
    return (struct gloss){.bsdf_number = bsdf_number,
                          .coverage = 1,
                          .normal = {{0, 0, 1}},
                          .roughness = 0.2f,
                          .variance = variance,
                          .sample_count = FIRST_COUNT};
}

/* For the middle pixel, whose own samples all agreed. */
static uint32_t wanted_among(struct gloss neighbour) {
    struct gloss glosses[PIXEL_COUNT];
    uint32_t wanted_counts[PIXEL_COUNT];
    for (int index = 0; index < PIXEL_COUNT; index++)
        glosses[index] = neighbour;
    glosses[MIDDLE] = noisy(1, 0);
    struct pixel_settings settings = {.most_sample_count = 256, .noise_levels = 1};
    gloss_plan_samples(glosses, &(struct film){.width = SIDE, .height = SIDE}, &settings,
                       wanted_counts);
    return wanted_counts[MIDDLE];
}

/* A fifth of a level is allowed, so a variance of 0.32 is 8 times too much, and 8^(2/3) = 4. */
static void test_a_pixel_that_missed_the_noise_samples_as_its_neighbours_need(void **state) {
    (void)state;
    assert_int_equal(wanted_among(noisy(1, 0.32f)), 4 * FIRST_COUNT);
    assert_int_equal(wanted_among(noisy(1, 1e6f)), 256);
}

static void test_quiet_neighbours_and_other_surfaces_ask_for_nothing(void **state) {
    (void)state;
    assert_int_equal(wanted_among(noisy(1, 0.04f)), 0);
    assert_int_equal(wanted_among(noisy(2, 1e6f)), 0);
    struct gloss turned = noisy(1, 1e6f);
    turned.normal = vec3_make(0, 0.6f, 0.8f);
    assert_int_equal(wanted_among(turned), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_pixel_that_missed_the_noise_samples_as_its_neighbours_need),
        cmocka_unit_test(test_quiet_neighbours_and_other_surfaces_ask_for_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
