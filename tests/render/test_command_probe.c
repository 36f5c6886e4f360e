#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/vector.h"
#include "tests/support/check.h"
#include "tests/support/program.h"

/* A black roof covers the origin in frame 2 only. */
static struct program_result probe(struct scratch *scratch, const char *input, const char *option) {
    scratch_write(scratch, "a.movie",
                  "Under the sky\n2\nsky 1 2 3\nobject roof quad\nsize 100\ncolor 0 0 0\n"
                  "key 0 at 0 0 -1\nkey 1 at 0 0 1\nobject view camera\nat 0 -5 0\n");
    return PROGRAM_RUN_WITH(scratch, (struct program_setting){.input = input}, "probe", "a.movie",
                            option);
}

/* Each line must show the whole sky, pi times its radiance, or none of it; within 1% of the sky. */
static void assert_sky_shares(struct program_result result, const double *shares, size_t count) {
    assert_ends(result, 0, "");
    const char *cursor = result.output;
    for (size_t index = 0; index < count; index++) {
        for (int radiance = 1; radiance <= 3; radiance++) {
            char *end = NULL;
            assert_near(strtod(cursor, &end) / (PI * radiance), shares[index], 0.01);
            assert_int_equal(*end, radiance < 3 ? ' ' : '\n');
            cursor = end + 1;
        }
    }
    assert_string_equal(cursor, "");
}

static void each_line_gets_its_irradiance_in_order(void **state) {
    static const char input[] = "0 0 0 0 0 1\n0 0 0 0 0 -1e-300\n0 0 2 0 0 1e300\n";
    assert_sky_shares(probe(*state, input, NULL), (double[]){1, 0, 1}, 3);
    assert_sky_shares(probe(*state, input, "--frame=2"), (double[]){0, 1, 1}, 3);
    assert_sky_shares(probe(*state, "", NULL), NULL, 0);
}

static void input_may_be_saved_in_any_ordinary_way(void **state) {
    static const char input[] = "\xEF\xBB\xBF# x, y, z\r\n\r\n 0\t0 0 0 0 1 # up\r0 0 0 0 0 -1";
    assert_sky_shares(probe(*state, input, NULL), (double[]){1, 0}, 2);
}

static void bad_lines_are_refused_with_their_number(void **state) {
    static const char *const cases[][2] = {
        {"0 0 0 0 0 1\n\n0 0 0 0 1\n", "<stdin>:3: error: expected 6 numbers"},
        {"0 0 0 0 0 1 7\n", "<stdin>:1: error: expected 6 numbers"},
        {"0 0 nan 0 0 1\n", "'nan' is not a finite number"},
        {"0,5 0 0 0 0 1\n", "comma"},
        {"1 2 3 0 0 0\n", "the normal has no length"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct program_result result = probe(*state, cases[index][0], NULL);
        assert_ends(result, 2, cases[index][1]);
        assert_string_equal(result.output, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_line_gets_its_irradiance_in_order),
        SCRATCH_TEST(input_may_be_saved_in_any_ordinary_way),
        SCRATCH_TEST(bad_lines_are_refused_with_their_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
