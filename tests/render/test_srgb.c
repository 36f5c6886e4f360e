#include "render/film/srgb.h"

#include "tests/support/check.h"

static int exact_level(float linear) {
    double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return (int)lround(255 * encoded);
}

static void known_values_and_clipping(void **state) {
    (void)state;
    struct srgb_encoder encoder;
    srgb_encoder_fill(&encoder);
    assert_int_equal(srgb_encode(&encoder, 0), 0);
    assert_int_equal(srgb_encode(&encoder, 0.18f), 118);
    assert_int_equal(srgb_encode(&encoder, 0.5f), 188);
    assert_int_equal(srgb_encode(&encoder, 1), 255);
    assert_int_equal(srgb_encode(&encoder, -3), 0);
    assert_int_equal(srgb_encode(&encoder, INFINITY), 255);
    assert_int_equal(srgb_encode(&encoder, NAN), 0);
}

static void assert_exact_on_both_sides(const struct srgb_encoder *encoder, float edge) {
    float below = nextafterf(edge, 0);
    assert_int_equal(srgb_encode(encoder, edge), exact_level(edge));
    assert_int_equal(srgb_encode(encoder, below), exact_level(below));
}

/* The table is constant between these edges and the curve rises, so this covers every float. */
static void every_float_rounds_as_the_formula_does(void **state) {
    (void)state;
    struct srgb_encoder encoder;
    srgb_encoder_fill(&encoder);
    for (int level = 0; level < SRGB_LEVEL_COUNT - 1; level++)
        assert_exact_on_both_sides(&encoder, encoder.next_level_from[level]);
    for (int bucket = 0; bucket <= SRGB_BUCKET_COUNT; bucket++)
        assert_exact_on_both_sides(&encoder, (float)bucket / SRGB_BUCKET_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_and_clipping),
        cmocka_unit_test(every_float_rounds_as_the_formula_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
