#include "geometry/import/ply/record.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/common/binary.h"

struct cursor {
    struct reader *reader;
    const struct ply_header *header;
    const struct ply_element *element;
    size_t index;
    struct span rest; /* of the line, or of a binary file */
};

static bool fail_at_end(const struct cursor *cursor) {
    static const char *const things[] = {"vertices", "faces", "strips", "other elements"};
    struct reader *reader = cursor->reader;
    if (!cursor->header->is_binary && span_length(span_trim(reader->text.rest)) > 0)
        return READER_FAIL(reader, "the line has fewer numbers than the header gives to %s",
                           things[cursor->element->kind]);
    return READER_FAIL(reader, "the file ends after %zu of %zu %s", cursor->index,
                       cursor->element->count, things[cursor->element->kind]);
}

/* Most of an ASCII file is indices, which need none of the steps that a decimal takes. A line
 * is followed by a byte that is no digit. */
static inline bool take_plain_digits(struct span *rest, double *value) {
    enum { MOST_DIGITS = 9 };
    const char *next = rest->begin;
    uint32_t number = 0;
    for (; *next >= '0' && *next <= '9' && next - rest->begin < MOST_DIGITS; next++)
        number = 10 * number + (uint32_t)(*next - '0');
    if (next != rest->end && *next != ' ')
        return false;
    rest->begin = next;
    *value = number;
    return true;
}

static inline bool take_value(struct cursor *cursor, struct ply_type type, double *value) {
    struct span *rest = &cursor->rest;
    if (!cursor->header->is_binary) {
        if (!span_skip_blanks(rest))
            return fail_at_end(cursor);
        return (type.kind != PLY_REAL && take_plain_digits(rest, value)) ||
               reader_take_number(cursor->reader, rest, value);
    }
    if (span_length(*rest) < type.size)
        return fail_at_end(cursor);
    bool is_big_endian = cursor->header->is_big_endian;
    if (type.kind == PLY_REAL)
        *value = binary_real(rest->begin, type.size, is_big_endian);
    else if (type.kind == PLY_SIGNED)
        *value = binary_signed(rest->begin, type.size, is_big_endian);
    else
        *value = (double)binary_unsigned(rest->begin, type.size, is_big_endian);
    rest->begin += type.size;
    return true;
}

/* `list` is NULL for one that is not kept. */
static bool take_list(struct cursor *cursor, const struct ply_property *property,
                      struct ply_list *list) {
    double length = 0, value = 0;
    if (!take_value(cursor, property->count_type, &length))
        return false;
    if (length > (double)span_length(cursor->rest))
        return fail_at_end(cursor);
    if (!(length >= 0) || length != (double)(int64_t)length)
        return READER_FAIL(cursor->reader, "a list has the length %g", length);
    size_t count = (size_t)(int64_t)length;
    if (list && !ARRAY_RESERVE(list->values, list->capacity, count))
        return error_out_of_memory(cursor->reader->err);
    for (size_t index = 0; index < count; index++)
        if (!take_value(cursor, property->type, list ? &list->values[index] : &value))
            return false;
    if (list)
        list->count = count;
    return true;
}

bool ply_read_record(struct reader *reader, const struct ply_header *header,
                     const struct ply_element *element, size_t index, struct ply_record *record) {
    struct cursor cursor = {reader, header, element, index, reader->text.rest};
    if (!header->is_binary)
        do {
            if (!text_next_line(&reader->text, &cursor.rest))
                return fail_at_end(&cursor);
        } while (!span_skip_blanks(&cursor.rest));
    for (size_t place = 0; place < element->property_count; place++) {
        const struct ply_property *property = &element->properties[place];
        struct ply_list *list = property->role == PLY_INDICES       ? &record->indices
                                : property->role == PLY_COORDINATES ? &record->coordinates
                                                                    : NULL;
        if (property->role <= PLY_UNUSED
                ? !take_value(&cursor, property->type, &record->values[property->role])
                : !take_list(&cursor, property, list))
            return false;
    }
    if (header->is_binary)
        reader->text.rest.begin = cursor.rest.begin;
    else if (span_skip_blanks(&cursor.rest))
        return READER_FAIL(reader, "the line has more numbers than the header allows; is a count "
                                   "or a property wrong there?");
    return true;
}

void ply_free_record(struct ply_record *record) {
    free(record->indices.values);
    free(record->coordinates.values);
}
