#include "geometry/script/numbers.h"

#include <string.h>

#include "geometry/motion/pool.h"
#include "geometry/script/formulas.h"

size_t numbers_count_leading(struct span text) {
    size_t count = 0;
    struct span word;
    double value = 0;
    while (reader_split_word(&text, &word) && span_to_double(word, &value))
        count++;
    return count;
}

static bool looks_like_formula(struct span word) {
    for (const char *symbol = "*/^("; *symbol; symbol++)
        if (memchr(word.begin, *symbol, span_length(word)))
            return true;
    return false;
}

/* A minus sign from a word processor looks right, and is not. */
static bool fail_to_parse(struct reader *reader, struct span word, const char *what) {
    const char *hint = looks_like_formula(word) ? "; a formula goes in parentheses" : "";
    for (const char *cursor = word.begin; cursor < word.end; cursor++)
        if (*cursor & 0x80)
            hint = "; it holds a character beyond ASCII, such as a typeset minus";
    return READER_FAIL(reader, "'%.*s' is not a finite number (in %s)%s", SPAN_ARGUMENTS(word),
                       what, hint);
}

static bool parse(struct reader *reader, struct span word, const char *what, bool may_change,
                  struct number *number) {
    *number = number_of(0);
    if (!span_to_double(word, &number->value) &&
        !(formulas_is_one(word) ? formulas_parse(reader, word, number)
                                : fail_to_parse(reader, word, what)))
        return false;
    if (number->formula && !may_change)
        return READER_FAIL(reader, "'%.*s' uses t, but this number cannot change with time (in %s)",
                           SPAN_ARGUMENTS(word), what);
    number->value += 0.0; /* -0 becomes 0, so that equal numbers have equal bits */
    if (!formulas_is_one(word))
        meaning_add_number(&reader->meaning, word, *number);
    return numbers_check_range(reader, "a number", number->value, MOTION_ANY_VALUE);
}

/* Anything that cannot start a keyword was meant as a number. */
static bool is_meant_as_number(struct span word) {
    return span_length(word) > 0 &&
           (names_fold(*word.begin) < 'a' || names_fold(*word.begin) > 'z' ||
            span_is(word, "nan") || span_is(word, "inf"));
}

bool numbers_name_is_next(const struct reader *reader) {
    struct span word = reader_peek_word(reader), rest = word;
    double value = 0;
    if (span_length(word) == 0 || formulas_is_one(word))
        return false;
    if (span_take_double(&rest, &value))
        return span_length(rest) > 0 && byte_is_letter(rest.end[-1]);
    return !span_starts_with(word, "-") && !span_starts_with(word, "\xE2\x88\x92");
}

/* Counts the words of the form 12,5 in a run of numbers that has no decimal point. */
static size_t count_decimal_commas(struct span run) {
    if (!memchr(run.begin, ',', span_length(run)) || memchr(run.begin, '.', span_length(run)))
        return 0;
    size_t count = 0;
    struct span word, last = {0};
    /* `length` counts the numbers that bare commas have joined so far. */
    for (size_t length = 0; reader_split_word(&run, &word); last = word) {
        bool is_joined = last.end && last.end + 1 == word.begin && *last.end == ',';
        length = is_joined ? length + 1 : 1;
        bool goes_on = span_length(run) > 1 && *run.begin == ',' && !byte_is_blank(run.begin[1]) &&
                       run.begin[1] != ',';
        count += is_joined && length == 2 && !goes_on && byte_is_digit(last.end[-1]) &&
                 byte_is_digit(*word.begin);
    }
    return count;
}

static bool is_among(size_t count, unsigned counts) {
    return count <= NUMBERS_CAPACITY && (counts & NUMBERS_COUNT(count));
}

static bool fail_to_count(struct reader *reader, size_t count, const char *usage) {
    struct span next = reader_peek_word(reader);
    const char *ending = count == 1 ? "" : "s";
    if (span_length(next) == 0)
        return READER_FAIL(reader, "expected %s, but found %zu number%s", usage, count, ending);
    bool is_formula = span_is(next, "t") || span_is(next, "pi") ||
                      formulas_find_name(reader, next) || looks_like_formula(next);
    return READER_FAIL(reader, "expected %s, but found %zu number%s and then '%.*s'%s", usage,
                       count, ending, SPAN_ARGUMENTS(next),
                       is_formula ? "; a formula or a 'let' name goes in parentheses" : "");
}

/* Commas separate numbers. But where the count is also right with them read as decimal commas, as
 * in `at 1,5 2 3`, taking them so could misread the line without a sign. */
static bool check_count(struct reader *reader, struct span run, size_t count, unsigned counts,
                        const char *usage) {
    size_t comma_count = count_decimal_commas(run);
    if (comma_count > 0 && is_among(count - comma_count, counts))
        return reader_fail_decimal_comma(reader, run);
    return is_among(count, counts) || fail_to_count(reader, count, usage);
}

static bool read_run(struct reader *reader, unsigned counts, const char *usage, bool may_change,
                     struct numbers *numbers) {
    const char *begin = reader->rest.begin;
    *numbers = (struct numbers){0};
    for (struct span word; is_meant_as_number(word = reader_peek_word(reader)); numbers->count++) {
        reader->rest.begin = word.end;
        struct number number;
        if (!parse(reader, word, usage, may_change, &number))
            return false;
        if (numbers->count < NUMBERS_CAPACITY) {
            numbers->values[numbers->count] = number.value;
            numbers->formulas[numbers->count] = number.formula;
        }
    }
    return check_count(reader, (struct span){begin, reader->rest.begin}, numbers->count, counts,
                       usage);
}

bool numbers_read(struct reader *reader, unsigned counts, const char *usage,
                  struct numbers *numbers) {
    return read_run(reader, counts, usage, false, numbers);
}

bool numbers_read_changing(struct reader *reader, unsigned counts, const char *usage,
                           struct numbers *numbers) {
    return read_run(reader, counts, usage, true, numbers);
}

/* No count can show a decimal comma in a list. So commas that join two numbers must join all. */
bool numbers_read_list(struct reader *reader, size_t width, const char *usage,
                       struct number_list *list) {
    struct span run = {reader->rest.begin, reader->rest.begin}, rest = reader->rest, word;
    size_t count = 0;
    for (; reader_split_word(&rest, &word) && is_meant_as_number(word); count++)
        run.end = word.end;
    size_t comma_count = count_decimal_commas(run);
    if (comma_count > 0 && !(2 * comma_count == count && (width == 2 || count == 2)))
        return reader_fail_decimal_comma(reader, run);
    double *values = pool_take(&reader->movie->pool, count, sizeof *values);
    if (!values)
        return error_out_of_memory(reader->err);
    for (size_t index = 0; index < count; index++) {
        struct number number;
        if (!parse(reader, reader_take_word(reader), usage, false, &number))
            return false;
        values[index] = number.value;
    }
    *list = (struct number_list){values, count};
    return (count > 0 && count % width == 0) || fail_to_count(reader, count, usage);
}

bool numbers_read_one(struct reader *reader, const char *what, struct interval allowed,
                      double *value) {
    struct numbers numbers;
    if (!numbers_read(reader, NUMBERS_COUNT(1), "one number", &numbers) ||
        !numbers_check_range(reader, what, numbers.values[0], allowed))
        return false;
    *value = numbers.values[0];
    return true;
}

bool numbers_read_clauses(struct reader *reader, struct clause *clauses, size_t count) {
    for (struct clause *clause = clauses; clause < clauses + count;)
        if (!reader_accept(reader, clause->keyword))
            clause++;
        else if (read_run(reader, clause->counts, clause->usage, clause->may_change,
                          &clause->numbers))
            clause = clauses;
        else
            return false;
    return true;
}

struct attribute_value numbers_as_value(const struct numbers *numbers, int width) {
    struct attribute_value value = {.given = (1U << width) - 1};
    for (int part = 0; part < width; part++)
        value.parts[part] = numbers_item(numbers, numbers->count == 1 ? 0 : (size_t)part);
    return value;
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

bool numbers_check_value(struct reader *reader, enum attribute attribute,
                         const struct attribute_value *value) {
    for (int part = 0; part < ATTRIBUTE_PART_COUNT; part++)
        if (value->given & 1U << part && !value->parts[part].formula &&
            !numbers_check_attribute(reader, attribute_part(attribute, part).attribute,
                                     value->parts[part].value))
            return false;
    return true;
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
