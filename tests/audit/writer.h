/* Writes a movie script by seeded choices. Lengths are given in metres, and written in the scene's
 * own unit and place. C leaves the order of a call's arguments open, so each draw must stand in a
 * statement of its own. */
#ifndef TESTS_AUDIT_WRITER_H
#define TESTS_AUDIT_WRITER_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SCRIPT_CAPACITY = 1 << 13, TAGS_CAPACITY = 256 };

struct triple {
    double x, y, z;
};

/* The number of this index, in the order of their drawing, grows by the share. */
struct nudge {
    uint32_t index;
    double share;
};

struct writer {
    uint32_t state;
    struct nudge nudge;
    uint32_t number_count, object_count;
    double unit;          /* of the script, in a metre */
    struct triple origin; /* in metres */
    char text[SCRIPT_CAPACITY], tags[TAGS_CAPACITY];
};

/* Choices never depend on a nudge. */
uint32_t writer_pick(struct writer *writer, size_t count);
bool writer_chance(struct writer *writer, double chance);
/* Even between the bounds, to three digits; then nudged. */
double writer_number(struct writer *writer, double low, double high);
/* Even in its logarithm. */
double writer_magnitude(struct writer *writer, double low, double high);
struct triple writer_triple(struct writer *writer, struct triple low, struct triple high);

__attribute__((format(printf, 2, 3))) void writer_line(struct writer *writer, const char *format,
                                                       ...);
/* Adds a word to those that say what the scene holds, unless it is there. */
void writer_tag(struct writer *writer, const char *word);
/* Starts an object, with a number after its name. */
void writer_object(struct writer *writer, const char *name, const char *prototype);
/* A statement and a point. */
void writer_place(struct writer *writer, const char *statement, struct triple point);
void writer_size(struct writer *writer, struct triple size);
/* An object with its place and size. */
void writer_shape(struct writer *writer, const char *name, const char *prototype,
                  struct triple center, struct triple size);

static inline struct triple triple_all(double value) {
    return (struct triple){value, value, value};
}

static inline struct triple triple_step(struct triple from, struct triple step, double share) {
    return (struct triple){from.x + share * step.x, from.y + share * step.y,
                           from.z + share * step.z};
}
#endif
