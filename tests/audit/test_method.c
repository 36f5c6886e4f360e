/* The audit's own parts: that its scripts are sound, and that it tells right from wrong. */
#include <string.h>

#include "geometry/base/sampling.h"
#include "geometry/script/script.h"
#include "tests/audit/blocks.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

static void test_scripts_load_without_a_warning(void **state) {
    static struct writer writer;
    struct scratch *scratch = *state;
    struct error err = {0};
    assert_true(generate_pictures(scratch->folder, &err));
    for (uint32_t seed = 1; seed <= 40; seed++) {
        struct messages messages = {0};
        generate_scene(&writer, seed, (struct nudge){0});
        struct movie *movie =
            script_load(scratch_write(scratch, "scene.movie", writer.text), &messages, &err);
        if (!movie || messages.warning_count)
            fail_msg("%s\n%s", writer.text, movie ? messages.items->text : err.cause);
        movie_destroy(movie);
        messages_clear(&messages);
    }
}

static void test_a_twin_has_other_numbers_and_the_same_things(void **state) {
    (void)state;
    static struct writer scene, twin;
    int changed_count = 0;
    for (uint32_t seed = 1; seed <= 200; seed++) {
        generate_scene(&scene, seed, (struct nudge){0});
        generate_scene(&twin, seed, (struct nudge){seed % scene.number_count, 0.01});
        assert_string_equal(scene.tags, twin.tags);
        assert_int_equal(scene.number_count, twin.number_count);
        changed_count += strcmp(scene.text, twin.text) != 0;
    }
    /* A number that is 0 stays so. */
    assert_in_range(changed_count, 180, 200);
}

/* Grey, with noise that has this deviation in a block of the first batch. */
static void fill(struct thumb *thumb, float grey, float deviation, uint32_t batch) {
    float width = deviation * BLOCK_SIDE *
                  sqrtf(12.0f * (float)batch_sample_count(0) / (float)batch_sample_count(batch));
    for (uint32_t pixel = 0; pixel < THUMB_PIXELS; pixel++)
        thumb->pixels[pixel] =
            vec3_all(grey * (1 + width * (bits_to_unit(hash_combine(batch, pixel)) - 0.5f)));
}

static void test_verdicts_heed_error_noise_and_darkness(void **state) {
    (void)state;
    static const struct {
        float truth, deviation, picture;
        enum verdict verdict;
    } cases[] = {{0.2f, 0.005f, 0.207f, VERDICT_RIGHT},   {0.2f, 0.005f, 0.213f, VERDICT_WRONG},
                 {0.2f, 0.005f, 0.187f, VERDICT_WRONG},   {0.2f, 0.2f, 0.2f, VERDICT_IN_DOUBT},
                 {0.2f, 0.2f, 0.3f, VERDICT_WRONG},       {0.001f, 0.005f, 0.0018f, VERDICT_RIGHT},
                 {0.001f, 0.005f, 0.003f, VERDICT_WRONG}, {50, 0.005f, 40, VERDICT_WRONG},
                 {0.2f, 0.005f, NAN, VERDICT_WRONG}};
    static struct truth truth = {.batch_count = 10};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        struct thumb picture;
        struct block_error errors[BLOCK_COUNT];
        for (uint32_t batch = 0; batch < truth.batch_count; batch++)
            fill(&truth.batches[batch], cases[index].truth, cases[index].deviation, batch);
        fill(&picture, cases[index].picture, 0, 0);
        blocks_compare(&picture, &truth, errors);
        for (int block = 0; block < BLOCK_COUNT; block++)
            assert_int_equal(block_verdict(errors[block]), cases[index].verdict);
    }
}

static void test_a_step_is_that_of_the_block_which_changes_most(void **state) {
    (void)state;
    struct thumb before, after;
    fill(&before, 0.2f, 0, 0);
    after = before;
    after.pixels[THUMB_PIXELS - 1].y = 0.2f - 0.1f * 0.2f * BLOCK_SIDE * BLOCK_SIDE;
    assert_near(blocks_step(&before, &after), 0.1, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_scripts_load_without_a_warning),
        cmocka_unit_test(test_a_twin_has_other_numbers_and_the_same_things),
        cmocka_unit_test(test_verdicts_heed_error_noise_and_darkness),
        cmocka_unit_test(test_a_step_is_that_of_the_block_which_changes_most)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
