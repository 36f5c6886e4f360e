#include "geometry/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/geometry/mesh_checks.h"

static void lines_end_in_any_of_three_ways(void **state) {
    struct reading *reading = *state;
    const char *path =
        scratch_write(&reading->scratch, "a", "\xEF\xBB\xBFone\ntwo\r\n\rfour\n\nsix");
    static const char *const expected[] = {"one", "two", "", "four", "", "six"};
    struct text text;
    struct span line;
    assert_true(text_open(&text, path, &reading->err));
    for (size_t index = 0; index < ARRAY_COUNT(expected); index++) {
        assert_true(text_next_line(&text, &line) && span_is(line, expected[index]));
        assert_int_equal(text.place.line, index + 1);
    }
    assert_false(text_next_line(&text, &line));
    text_close(&text);
}

static void a_line_may_have_any_length(void **state) {
    (void)state;
    char bytes[600];
    for (size_t length = 0; length + 3 <= sizeof bytes; length++) {
        memset(bytes, 'x', sizeof bytes);
        bytes[length] = '\r';
        bytes[length + 1] = '\n';
        struct text text = {.rest = {bytes, bytes + length + 3}};
        struct span line;
        assert_true(text_next_line(&text, &line) && span_length(line) == length);
        assert_true(text_next_line(&text, &line) && span_is(line, "x"));
    }
}

static void assert_not_opened(const char *path, const char *cause) {
    struct text text;
    struct error err;
    assert_false(text_open(&text, path, &err));
    assert_contains(err.cause, cause);
    assert_string_equal(err.file, path);
    assert_int_equal(err.kind, ERROR_INPUT);
}

static void what_is_not_a_text_file_is_refused(void **state) {
    struct scratch *scratch = &((struct reading *)*state)->scratch;
    assert_not_opened(scratch_path(scratch, "gone"), "No such file");
    assert_not_opened(scratch->folder, "a folder");
    assert_not_opened(scratch_write(scratch, "little", "\xFF\xFEv"), "UTF-16");
    assert_not_opened(scratch_write(scratch, "big", "\xFE\xFF"), "UTF-16");
    assert_int_equal(mkfifo(scratch_path(scratch, "pipe"), 0600), 0);
    assert_not_opened(scratch_path(scratch, "pipe"), "a pipe");
    const char *sparse = scratch_write(scratch, "sparse", "");
    assert_int_equal(truncate(sparse, ((off_t)8 << 30) + 1), 0);
    assert_not_opened(sparse, "limit of 8 GiB");
}

static void words_are_split_at_blanks_and_compared_in_any_case(void **state) {
    (void)state;
    struct span rest = span_of(" \tOne  two\t"), word;
    assert_true(span_is(span_trim(rest), "one  TWO"));
    assert_true(span_next_word(&rest, &word) && span_is(word, "oNE"));
    assert_false(span_is(word, "on") || span_is(word, "ones") || span_starts_with(word, "ones"));
    assert_true(span_next_word(&rest, &word) && span_starts_with(word, "TW"));
    assert_false(span_next_word(&rest, &word));
}

static void assert_read_as_strtod_does(const char *number) {
    double value = NAN;
    assert_true(span_to_double(span_of(number), &value));
    assert_near(value, strtod(number, NULL), 0);
}

static void decimals_are_correctly_rounded(void **state) {
    (void)state;
    static const char *const numbers[] = {"0",
                                          "-0.0",
                                          "+3",
                                          "5.",
                                          ".4E+01",
                                          "0.000E+000",
                                          "0.1",
                                          "1e22",
                                          "1e23",
                                          "1e-400",
                                          "4.9e-324",
                                          "9007199254740993",
                                          "18446744073709551617",
                                          "1.7976931348623157e308",
                                          "0.00000000000000000000000001",
                                          "1e0000000000000000000001"};
    for (size_t index = 0; index < ARRAY_COUNT(numbers); index++)
        assert_read_as_strtod_does(numbers[index]);
    uint64_t seed = 1;
    for (int trial = 0; trial < 20000; trial++) {
        char number[128];
        double value = random_below(&seed, 2000000000) / 999983.0 - 1000;
        value *= pow(10, random_below(&seed, 50) - 25.0);
        (void)snprintf(number, sizeof number, trial % 2 ? "%.*g" : "%.*f", trial % 19, value);
        assert_read_as_strtod_does(number);
    }
}

static void only_whole_finite_decimals_are_numbers(void **state) {
    (void)state;
    static const char *const words[] = {
        "",   "-",  ".",   "e5",  "1e",  "1e+",  "1,5",   "1.2.3",
        "1 ", " 1", "--1", "nan", "inf", "0x10", "1e999", "1e99999999999999999999"};
    for (size_t index = 0; index < ARRAY_COUNT(words); index++) {
        double value = 7;
        assert_false(span_to_double(span_of(words[index]), &value));
        assert_near(value, 7, 0);
    }
}

static void integers_do_not_overflow(void **state) {
    (void)state;
    int64_t value = 0;
    assert_true(span_to_integer(span_of("-000000000000000000000012"), &value) && value == -12);
    assert_true(span_to_integer(span_of("+9223372036854775807"), &value) && value == INT64_MAX);
    static const char *const words[] = {
        "", "-", "1.0", "1e3", "9223372036854775808", "18446744073709551617"};
    for (size_t index = 0; index < ARRAY_COUNT(words); index++)
        assert_false(span_to_integer(span_of(words[index]), &value));
}

static void a_number_is_taken_off_the_front(void **state) {
    (void)state;
    struct span rest = span_of("1.5e2end");
    double real = 0;
    int64_t whole = 0;
    assert_true(span_take_double(&rest, &real) && real == 150 && span_is(rest, "end"));
    rest = span_of("-12/-x");
    assert_true(span_take_integer(&rest, &whole) && whole == -12);
    rest.begin++;
    assert_true(!span_take_integer(&rest, &whole) && span_is(rest, "-x"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(lines_end_in_any_of_three_ways),
        cmocka_unit_test(a_line_may_have_any_length),
        READING_TEST(what_is_not_a_text_file_is_refused),
        cmocka_unit_test(words_are_split_at_blanks_and_compared_in_any_case),
        cmocka_unit_test(decimals_are_correctly_rounded),
        cmocka_unit_test(only_whole_finite_decimals_are_numbers),
        cmocka_unit_test(integers_do_not_overflow),
        cmocka_unit_test(a_number_is_taken_off_the_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
