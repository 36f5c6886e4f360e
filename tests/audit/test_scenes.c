/* Some scenes of `make audit`, at default settings and with few samples. */
#include "geometry/base/array.h"
#include "tests/audit/trial.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

/* From among the quickest to draw, with every setting and scale. */
static const uint32_t seeds[] = {8,   152, 150, 29, 121, 18, 144, 101, 25,  1,  113, 132,
                                 110, 38,  43,  21, 117, 30, 47,  33,  130, 31, 109, 3};

/* A twin costs as much as its scene, so only the first have one. A sanitizer is several times
 * slower, and looks for other faults. */
enum { TWIN_COUNT = 6, MOST_SAMPLES = 32 };
#ifdef __SANITIZE_ADDRESS__
enum { SCENE_COUNT = 2 };
#else
enum { SCENE_COUNT = ARRAY_COUNT(seeds) };
#endif

static void test_generated_scenes_are_right_and_do_not_pop(void **state) {
    struct trial_options options = {((struct scratch *)*state)->folder, MOST_SAMPLES,
                                    .quality = QUALITY_GOOD};
    struct error err = {0};
    int failure_count = 0;
    assert_true(generate_pictures(options.folder, &err));
    for (int index = 0; index < SCENE_COUNT; index++) {
        uint32_t seed = seeds[index];
        struct trial trial;
        options.skips_twin = index >= TWIN_COUNT;
        if (!trial_run(&trial, seed, &options, &err))
            fail_msg("seed %u: %s", seed, err.cause);
        if (trial.verdict != VERDICT_WRONG && trial.step <= POP_TOLERANCE)
            continue;
        print_error("%+.1f%% off, and a step of %.1f%%: see `make audit SEEDS=%u`\n",
                    100.0 * trial.blocks[trial.worst_block].error, 100.0 * trial.step, seed);
        failure_count++;
    }
    assert_int_equal(failure_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_generated_scenes_are_right_and_do_not_pop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
