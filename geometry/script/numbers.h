/* The numbers on a line of a script. */
#ifndef GEOMETRY_SCRIPT_NUMBERS_H
#define GEOMETRY_SCRIPT_NUMBERS_H
#include "geometry/motion/attribute.h"
#include "geometry/script/reader.h"

enum { NUMBERS_CAPACITY = 17 };

#define NUMBERS_COUNT(count) (1U << (count))

struct numbers {
    double values[NUMBERS_CAPACITY]; /* 0 where there is a formula */
    const struct formula *formulas[NUMBERS_CAPACITY];
    size_t count;
};

/* Any count of numbers, which last as long as the movie. */
struct number_list {
    const double *values;
    size_t count;
};

/* A keyword that may follow a statement's first words, with its numbers. */
struct clause {
    const char *keyword, *usage;
    unsigned counts;
    bool may_change;        /* with the time */
    struct numbers numbers; /* stay as they are if it is absent */
};

static inline struct number numbers_item(const struct numbers *numbers, size_t index) {
    return (struct number){numbers->values[index], numbers->formulas[index]};
}

/* The first `width` parts. One number sets them all. */
struct attribute_value numbers_as_value(const struct numbers *numbers, int width);
/* Whether a word stands next that cannot be meant as a number. */
bool numbers_name_is_next(const struct reader *reader);
/* How many numbers the text starts with. */
size_t numbers_count_leading(struct span text);
/* Takes numbers up to the next word. `counts` has a NUMBERS_COUNT for each count that is right,
 * and `usage` shows the form for a message. */
bool numbers_read(struct reader *reader, unsigned counts, const char *usage,
                  struct numbers *numbers);
/* The same, where formulae may use the time. */
bool numbers_read_changing(struct reader *reader, unsigned counts, const char *usage,
                           struct numbers *numbers);
/* Takes at least one group of `width` numbers, up to the next word. */
bool numbers_read_list(struct reader *reader, size_t width, const char *usage,
                       struct number_list *list);
/* Takes one number within the range. */
bool numbers_read_one(struct reader *reader, const char *what, struct interval allowed,
                      double *value);
/* Takes clauses in any order, up to a word that is none of them. */
bool numbers_read_clauses(struct reader *reader, struct clause *clauses, size_t count);
bool numbers_check_range(struct reader *reader, const char *what, double value,
                         struct interval allowed);
bool numbers_check_attribute(struct reader *reader, enum attribute attribute, double value);
/* Checks the parts that are constant. Formulae are held within range when they are used. */
bool numbers_check_value(struct reader *reader, enum attribute attribute,
                         const struct attribute_value *value);
bool numbers_check_whole(struct reader *reader, const char *what, double value,
                         struct interval allowed);
/* Takes a line that holds one whole number. */
bool numbers_read_count_line(struct reader *reader, const char *what, struct interval allowed,
                             uint32_t *count);
#endif
