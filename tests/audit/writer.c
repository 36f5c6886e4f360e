#include "tests/audit/writer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "geometry/base/sampling.h"

static double draw(struct writer *writer) {
    writer->state = hash_combine(writer->state, 1);
    return bits_to_unit(writer->state);
}

uint32_t writer_pick(struct writer *writer, size_t count) {
    return (uint32_t)(draw(writer) * (double)count);
}

bool writer_chance(struct writer *writer, double chance) {
    return draw(writer) < chance;
}

static double as_typed(struct writer *writer, double value) {
    double step = pow(10, floor(log10(fmax(fabs(value), 0.1))) - 2);
    return round(value / step) * step *
           (writer->number_count++ == writer->nudge.index ? 1 + writer->nudge.share : 1);
}

double writer_number(struct writer *writer, double low, double high) {
    return as_typed(writer, low + (high - low) * draw(writer));
}

double writer_magnitude(struct writer *writer, double low, double high) {
    return as_typed(writer, low * pow(high / low, draw(writer)));
}

struct triple writer_triple(struct writer *writer, struct triple low, struct triple high) {
    struct triple triple;
    triple.x = writer_number(writer, low.x, high.x);
    triple.y = writer_number(writer, low.y, high.y);
    triple.z = writer_number(writer, low.z, high.z);
    return triple;
}

void writer_line(struct writer *writer, const char *format, ...) {
    size_t length = strlen(writer->text);
    va_list arguments;
    va_start(arguments, format);
    length += (size_t)vsnprintf(writer->text + length, SCRIPT_CAPACITY - length, format, arguments);
    va_end(arguments);
    assert(length + 2 <= SCRIPT_CAPACITY);
    memcpy(writer->text + length, "\n", 2);
}

void writer_tag(struct writer *writer, const char *word) {
    char spaced[TAGS_CAPACITY];
    size_t length = strlen(writer->tags);
    (void)snprintf(spaced, sizeof spaced, " %s ", word);
    if (!strstr(writer->tags, spaced))
        (void)snprintf(writer->tags + length, TAGS_CAPACITY - length, "%s%s ", length ? "" : " ",
                       word);
}

void writer_object(struct writer *writer, const char *name, const char *prototype) {
    writer_line(writer, "object %s%u %s", name, ++writer->object_count, prototype);
}

static void write_lengths(struct writer *writer, const char *statement, struct triple metres) {
    writer_line(writer, "  %s %.10g %.10g %.10g", statement, metres.x * writer->unit,
                metres.y * writer->unit, metres.z * writer->unit);
}

void writer_place(struct writer *writer, const char *statement, struct triple point) {
    write_lengths(writer, statement, triple_step(writer->origin, point, 1));
}

void writer_size(struct writer *writer, struct triple size) {
    write_lengths(writer, "size", size);
}

void writer_shape(struct writer *writer, const char *name, const char *prototype,
                  struct triple center, struct triple size) {
    writer_object(writer, name, prototype);
    writer_place(writer, "at", center);
    writer_size(writer, size);
}
