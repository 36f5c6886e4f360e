#include "geometry/script/numbers.h"

#include <string.h>

static const struct interval any_value = {-MOTION_MAX_VALUE, MOTION_MAX_VALUE};

size_t numbers_count_leading(struct span text) {
    size_t count = 0;
    struct span word;
    double value = 0;
    while (reader_split_word(&text, &word) && span_to_double(word, &value))
        count++;
    return count;
}

bool numbers_parse(struct reader *reader, struct span word, const char *what, double *value) {
    if (span_starts_with(word, "("))
        return reader_refuse(reader, "formulae in parentheses");
    if (!span_to_double(word, value))
        return READER_FAIL(reader, "'%.*s' is not a finite number (in %s)", SPAN_ARGUMENTS(word),
                           what);
    *value += 0.0; /* -0 becomes 0, so that equal numbers have equal bits */
    return numbers_check_range(reader, "a number", *value, any_value);
}

/* Anything that cannot start a keyword was meant as a number. */
static bool is_meant_as_number(struct span word) {
    return span_length(word) > 0 &&
           (names_fold(*word.begin) < 'a' || names_fold(*word.begin) > 'z' ||
            span_is(word, "nan") || span_is(word, "inf"));
}

/* Counts the words of the form 12,5 in a run of numbers that has no decimal point. */
static size_t count_decimal_commas(struct span run) {
    if (memchr(run.begin, '.', span_length(run)))
        return 0;
    size_t count = 0;
    struct span word, whole, fraction, more;
    while (span_next_word(&run, &word))
        count += reader_split_word(&word, &whole) && reader_split_word(&word, &fraction) &&
                 *fraction.begin >= '0' && *fraction.begin <= '9' &&
                 !reader_split_word(&word, &more);
    return count;
}

static bool is_among(size_t count, unsigned counts) {
    return count <= NUMBERS_CAPACITY && (counts & NUMBERS_COUNT(count));
}

/* Commas separate numbers. But where the count is also right with them read as decimal commas, as
 * in `at 1,5 2 3`, taking them so could misread the line without a sign. */
static bool check_count(struct reader *reader, struct span run, size_t count, unsigned counts,
                        const char *usage) {
    size_t comma_count = count_decimal_commas(run);
    if (comma_count > 0 && is_among(count - comma_count, counts))
        return READER_FAIL(reader,
                           "'%.*s' seems to have a decimal comma; write decimals with a point, "
                           "since commas separate numbers",
                           SPAN_ARGUMENTS(span_trim(run)));
    if (is_among(count, counts))
        return true;
    struct span next = reader_peek_word(reader);
    if (span_length(next) > 0)
        return READER_FAIL(reader, "expected %s, but found %zu number%s and then '%.*s'", usage,
                           count, count == 1 ? "" : "s", SPAN_ARGUMENTS(next));
    return READER_FAIL(reader, "expected %s, but found %zu number%s", usage, count,
                       count == 1 ? "" : "s");
}

bool numbers_read(struct reader *reader, unsigned counts, const char *usage,
                  struct numbers *numbers) {
    const char *begin = reader->rest.begin;
    *numbers = (struct numbers){0};
    for (struct span word = reader_peek_word(reader); is_meant_as_number(word);
         word = reader_peek_word(reader)) {
        reader->rest.begin = word.end;
        double value = 0;
        if (!numbers_parse(reader, word, usage, &value))
            return false;
        if (numbers->count < NUMBERS_CAPACITY)
            numbers->values[numbers->count] = value;
        numbers->count++;
    }
    return check_count(reader, (struct span){begin, reader->rest.begin}, numbers->count, counts,
                       usage);
}

bool numbers_check_range(struct reader *reader, const char *what, double value,
                         struct interval allowed) {
    return (value >= allowed.low && value <= allowed.high) ||
           READER_FAIL(reader, "%s must be from %.10g to %.10g, not %.10g", what, allowed.low,
                       allowed.high, value);
}

bool numbers_check_attribute(struct reader *reader, enum attribute attribute, double value) {
    const struct attribute_traits *traits = attribute_traits(attribute);
    if (attribute == ATTRIBUTE_COLOR && value > 1 && value <= UINT8_MAX && value == floor(value))
        return READER_FAIL(reader,
                           "color must be from 0 to 1, not %g; it is a linear reflectance, not an "
                           "8-bit value",
                           value);
    return numbers_check_range(reader, traits->name, value, traits->allowed);
}

bool numbers_check_whole(struct reader *reader, const char *what, double value,
                         struct interval allowed) {
    if (value != floor(value))
        return READER_FAIL(reader, "%s must be a whole number, not %.10g", what, value);
    return numbers_check_range(reader, what, value, allowed);
}

bool numbers_read_count_line(struct reader *reader, const char *what, struct interval allowed,
                             uint32_t *count) {
    if (!reader_take_line(reader, what))
        return false;
    struct span line = reader->rest;
    double value = 0;
    if (!span_to_double(reader_take_word(reader), &value) ||
        span_length(reader_peek_word(reader)) > 0)
        return READER_FAIL(reader, "expected %s alone on this line, but found '%.*s'", what,
                           SPAN_ARGUMENTS(line));
    if (!numbers_check_whole(reader, what, value, allowed))
        return false;
    *count = (uint32_t)value;
    return true;
}
