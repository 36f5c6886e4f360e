#include "geometry/script/formulas.h"

#include <string.h>

#include "geometry/base/array.h"

/* Names can double a formula with each line, so its steps are counted as if written out. */
enum { MAX_STEP_COUNT = 1000, MAX_NESTING = 100 };

static const struct function {
    const char *name;
    enum operation operation;
} functions[] = {{"sin", OPERATION_SIN},   {"cos", OPERATION_COS},     {"tan", OPERATION_TAN},
                 {"sqrt", OPERATION_SQRT}, {"abs", OPERATION_ABS},     {"min", OPERATION_MIN},
                 {"max", OPERATION_MAX},   {"floor", OPERATION_FLOOR}, {"exp", OPERATION_EXP}};

struct parser {
    struct reader *reader;
    struct span whole, rest;
    int nesting;
};

static bool parse_sum(struct parser *parser, struct number *number);
static bool parse_signed(struct parser *parser, struct number *number);

static uint32_t step_count(struct number number) {
    return number.formula ? number.formula->step_count : 0;
}

static bool make_step(struct reader *reader, enum operation operation, struct number *left,
                      struct number right) {
    uint32_t count = step_count(*left) + step_count(right) + 1;
    if (count > MAX_STEP_COUNT)
        return READER_FAIL(reader,
                           "the formula, with its names written out, is over the limit of %d steps",
                           MAX_STEP_COUNT);
    struct formula *formula =
        reader_keep(reader, &(struct formula){operation, count, *left, right, reader->text.place},
                    sizeof *formula);
    *left = (struct number){0, formula};
    return formula;
}

bool formulas_apply(struct reader *reader, struct number *left, enum operation operation,
                    struct number right) {
    if (left->formula || right.formula)
        return make_step(reader, operation, left, right);
    left->value = operation_apply(operation, left->value, right.value);
    return isfinite(left->value) || READER_FAIL(reader, "the formula gives no finite number");
}

static bool take(struct parser *parser, char symbol) {
    parser->rest = span_trim(parser->rest);
    bool is_next = span_length(parser->rest) > 0 && *parser->rest.begin == symbol;
    parser->rest.begin += is_next;
    return is_next;
}

static bool fail_to_find(struct parser *parser, const char *expected) {
    struct span rest = span_trim(parser->rest);
    if (span_length(rest) == 0)
        return READER_FAIL(parser->reader, "expected %s at the end of the formula '%.*s'", expected,
                           SPAN_ARGUMENTS(parser->whole));
    if (span_length(rest) > 1 && *rest.begin == ',' && byte_is_digit(rest.begin[-1]) &&
        byte_is_digit(rest.begin[1]))
        return reader_fail_decimal_comma(parser->reader, parser->whole);
    return READER_FAIL(parser->reader, "expected %s before '%.*s' in the formula '%.*s'", expected,
                       SPAN_ARGUMENTS(rest), SPAN_ARGUMENTS(parser->whole));
}

static bool close_parenthesis(struct parser *parser) {
    return take(parser, ')') || fail_to_find(parser, "an operator or ')'");
}

static struct span take_name(struct span *rest) {
    struct span name = {rest->begin, rest->begin};
    while (name.end < rest->end &&
           (byte_is_letter(*name.end) || (name.end > name.begin && byte_is_digit(*name.end))))
        name.end++;
    rest->begin = name.end;
    return name;
}

static const struct function *find_function(struct span name) {
    for (size_t index = 0; index < ARRAY_COUNT(functions); index++)
        if (span_is(name, functions[index].name))
            return &functions[index];
    return NULL;
}

static bool parse_call(struct parser *parser, enum operation operation, struct number *number) {
    struct number second = number_of(0);
    if (!take(parser, '('))
        return fail_to_find(parser, "'('");
    if (!parse_sum(parser, number))
        return false;
    if ((operation == OPERATION_MIN || operation == OPERATION_MAX) &&
        !(take(parser, ',') ? parse_sum(parser, &second)
                            : fail_to_find(parser, "',' and a second argument")))
        return false;
    return close_parenthesis(parser) && formulas_apply(parser->reader, number, operation, second);
}

/* `R` and `r` may be two names, but either spelling finds one that is alone. */
const struct number *formulas_find_name(const struct reader *reader, struct span name) {
    const struct number *exact = dictionary_find(&reader->exact_lets, name);
    return exact ? exact : dictionary_find(&reader->lets, name);
}

struct name_list formulas_list_names(const struct reader *reader) {
    struct name_list list = {0};
    for (size_t index = 0; index < reader->exact_lets.count; index++)
        name_list_add(&list, reader->exact_lets.definitions[index].name, "");
    return list;
}

static bool parse_name(struct parser *parser, struct span name, struct number *number) {
    const struct function *function = find_function(name);
    if (function)
        return parse_call(parser, function->operation, number);
    *number = number_of(PI);
    if (span_is(name, "pi"))
        return true;
    if (span_is(name, "t"))
        return make_step(parser->reader, OPERATION_TIME, number, number_of(0));
    const struct number *named = formulas_find_name(parser->reader, name);
    if (named) {
        *number = *named;
        return true;
    }
    struct nearest nearest = nearest_start(name);
    dictionary_offer(&parser->reader->lets, &nearest);
    for (size_t index = 0; index < ARRAY_COUNT(functions); index++)
        nearest_offer(&nearest, functions[index].name);
    struct name_list known = formulas_list_names(parser->reader);
    return READER_FAIL(parser->reader,
                       "'%.*s' is not t, pi, a function or a name from an earlier 'let'%s%s%s",
                       SPAN_ARGUMENTS(name), nearest.hint,
                       known.count == 0 ? ""
                       : *nearest.hint  ? " The names are "
                                        : "; the names are ",
                       known.text);
}

static bool parse_atom(struct parser *parser, struct number *number) {
    if (take(parser, '('))
        return parse_sum(parser, number) && close_parenthesis(parser);
    *number = number_of(0);
    if (span_take_double(&parser->rest, &number->value))
        return true;
    struct span name = take_name(&parser->rest);
    return span_length(name) > 0 ? parse_name(parser, name, number)
                                 : fail_to_find(parser, "a finite number or a name");
}

/* As in mathematics, -2^2 is -4 and 2^3^2 is 2^9. */
static bool parse_power(struct parser *parser, struct number *number) {
    struct number exponent = {0};
    return parse_atom(parser, number) &&
           (!take(parser, '^') ||
            (parse_signed(parser, &exponent) &&
             formulas_apply(parser->reader, number, OPERATION_POWER, exponent)));
}

static bool parse_signed(struct parser *parser, struct number *number) {
    if (++parser->nesting > MAX_NESTING)
        return READER_FAIL(parser->reader, "the formula nests deeper than the limit of %d",
                           MAX_NESTING);
    bool is_parsed = take(parser, '-') ? parse_signed(parser, number) &&
                                             formulas_apply(parser->reader, number,
                                                            OPERATION_MULTIPLY, number_of(-1))
                     : take(parser, '+') ? parse_signed(parser, number)
                                         : parse_power(parser, number);
    parser->nesting--;
    return is_parsed;
}

static bool take_operator(struct parser *parser, const char *symbols, enum operation *operation) {
    for (; *symbols; symbols++)
        if (take(parser, *symbols)) {
            *operation = *symbols == '+'   ? OPERATION_ADD
                         : *symbols == '-' ? OPERATION_SUBTRACT
                         : *symbols == '*' ? OPERATION_MULTIPLY
                         : *symbols == '/' ? OPERATION_DIVIDE
                                           : OPERATION_MODULO;
            return true;
        }
    return false;
}

static bool parse_chain(struct parser *parser, const char *symbols,
                        bool (*parse_operand)(struct parser *, struct number *),
                        struct number *number) {
    bool is_parsed = parse_operand(parser, number);
    struct number right = {0};
    for (enum operation operation; is_parsed && take_operator(parser, symbols, &operation);)
        is_parsed = parse_operand(parser, &right) &&
                    formulas_apply(parser->reader, number, operation, right);
    return is_parsed;
}

static bool parse_product(struct parser *parser, struct number *number) {
    return parse_chain(parser, "*/%", parse_signed, number);
}

static bool parse_sum(struct parser *parser, struct number *number) {
    return parse_chain(parser, "+-", parse_product, number);
}

bool formulas_is_one(struct span word) {
    return span_starts_with(word, "(") || span_starts_with(word, "-(") ||
           span_starts_with(word, "+(");
}

bool formulas_parse(struct reader *reader, struct span word, struct number *number) {
    struct parser parser = {reader, word, word, 0};
    if (!parse_sum(&parser, number))
        return false;
    if (span_length(parser.rest) > 0)
        return fail_to_find(&parser, "a space or an operator");
    meaning_add_number(&reader->meaning, word, *number);
    /* A fault is then blamed on this line, even if the formula is only a name. */
    if (!number->formula || (number->formula->place.line == reader->text.place.line &&
                             number->formula->place.file == reader->text.place.file))
        return true;
    return make_step(reader, OPERATION_ADD, number, number_of(0));
}

bool formulas_define(struct reader *reader, struct span name, struct number number) {
    struct span rest = name;
    (void)take_name(&rest);
    if (span_length(rest) > 0)
        return READER_FAIL(reader,
                           "'%.*s' cannot be a name in a formula; use letters, '_' and then digits",
                           SPAN_ARGUMENTS(name));
    if (span_is(name, "t") || span_is(name, "pi") || find_function(name))
        return READER_FAIL(reader, "'%.*s' already has a meaning in formulae",
                           SPAN_ARGUMENTS(name));
    struct number *kept = reader_keep(reader, &number, sizeof number);
    return kept && ((dictionary_put(&reader->lets, name, kept) &&
                     dictionary_put(&reader->exact_lets, name, kept)) ||
                    error_out_of_memory(reader->err));
}
