/* The numbers on a line of a script. */
#ifndef GEOMETRY_SCRIPT_NUMBERS_H
#define GEOMETRY_SCRIPT_NUMBERS_H
#include "geometry/motion/attribute.h"
#include "geometry/script/reader.h"

enum { NUMBERS_CAPACITY = 17 };

#define NUMBERS_COUNT(count) (1U << (count))

struct numbers {
    double values[NUMBERS_CAPACITY];
    size_t count;
};

/* How many numbers the text starts with. */
size_t numbers_count_leading(struct span text);
/* `what` names the place of the number for a message. */
bool numbers_parse(struct reader *reader, struct span word, const char *what, double *value);
/* Takes numbers up to the next word. `counts` has a NUMBERS_COUNT for each count that is right,
 * and `usage` shows the form for a message. */
bool numbers_read(struct reader *reader, unsigned counts, const char *usage,
                  struct numbers *numbers);
bool numbers_check_range(struct reader *reader, const char *what, double value,
                         struct interval allowed);
bool numbers_check_attribute(struct reader *reader, enum attribute attribute, double value);
bool numbers_check_whole(struct reader *reader, const char *what, double value,
                         struct interval allowed);
/* Takes a line that holds one whole number. */
bool numbers_read_count_line(struct reader *reader, const char *what, struct interval allowed,
                             uint32_t *count);
#endif
