#include "geometry/import/vtk/scanner.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"
#include "geometry/import/common/binary.h"

static bool next_line(struct vtk_scanner *scanner) {
    struct text *text = &scanner->reader->text;
    bool has_line = text_next_line(text, &scanner->line);
    if (scanner->is_past_binary_data)
        text->place.line = 0;
    return has_line;
}

bool vtk_next_word(struct vtk_scanner *scanner, struct span *word) {
    while (!span_next_word(&scanner->line, word))
        if (!next_line(scanner))
            return false;
    return true;
}

bool vtk_take_keyword(struct vtk_scanner *scanner, const char *keyword) {
    struct text text = scanner->reader->text;
    struct span line = scanner->line, word;
    if (vtk_next_word(scanner, &word) && span_is(word, keyword))
        return true;
    scanner->reader->text = text;
    scanner->line = line;
    return false;
}

bool vtk_expect_keyword(struct vtk_scanner *scanner, const char *keyword) {
    struct span word;
    if (!vtk_next_word(scanner, &word))
        return READER_FAIL(scanner->reader, "the file ends before %s", keyword);
    return span_is(word, keyword) || reader_unexpected(scanner->reader, word, keyword);
}

bool vtk_expect_word(struct vtk_scanner *scanner, const char *section, struct span *word) {
    return vtk_next_word(scanner, word) ||
           READER_FAIL(scanner->reader, "the file ends inside %s", section);
}

static bool check_room(struct vtk_scanner *scanner, const char *section, size_t count,
                       size_t room) {
    return count <= room ||
           READER_FAIL(scanner->reader,
                       "%s count %zu is more than the file can hold; is it cut short?", section,
                       count);
}

bool vtk_read_count(struct vtk_scanner *scanner, const char *section, size_t *count) {
    struct span word;
    int64_t number = 0;
    if (!vtk_expect_word(scanner, section, &word))
        return false;
    if (!span_to_integer(word, &number) || number < 0)
        return reader_unexpected(scanner->reader, word, "a count");
    *count = (size_t)number;
    return check_room(scanner, section, *count, scanner->file_size);
}

bool vtk_read_type(struct vtk_scanner *scanner, const char *section, struct vtk_type *type) {
    /* VTK writes vtkIdType as 32 bits, and long at its native size, which is taken to be 64. */
    static const struct {
        const char *name;
        struct vtk_type type;
    } types[] = {
        {"float", {VTK_REAL, 4}},
        {"double", {VTK_REAL, 8}},
        {"char", {VTK_SIGNED, 1}},
        {"unsigned_char", {VTK_UNSIGNED, 1}},
        {"short", {VTK_SIGNED, 2}},
        {"unsigned_short", {VTK_UNSIGNED, 2}},
        {"int", {VTK_SIGNED, 4}},
        {"unsigned_int", {VTK_UNSIGNED, 4}},
        {"long", {VTK_SIGNED, 8}},
        {"unsigned_long", {VTK_UNSIGNED, 8}},
        {"vtktypeint8", {VTK_SIGNED, 1}},
        {"vtktypeuint8", {VTK_UNSIGNED, 1}},
        {"vtktypeint16", {VTK_SIGNED, 2}},
        {"vtktypeuint16", {VTK_UNSIGNED, 2}},
        {"vtktypeint32", {VTK_SIGNED, 4}},
        {"vtktypeuint32", {VTK_UNSIGNED, 4}},
        {"vtktypeint64", {VTK_SIGNED, 8}},
        {"vtktypeuint64", {VTK_UNSIGNED, 8}},
        {"signed_char", {VTK_SIGNED, 1}},
        {"vtkIdType", {VTK_SIGNED, 4}},
        {"string", {VTK_STRING, 0}},
        {"utf8_string", {VTK_STRING, 0}},
        {"bit", {VTK_BIT, 0}},
        {"variant", {VTK_VARIANT, 0}},
    };
    struct span word;
    if (!vtk_expect_word(scanner, section, &word))
        return false;
    for (size_t index = 0; index < ARRAY_COUNT(types); index++)
        if (span_is(word, types[index].name)) {
            *type = types[index].type;
            return true;
        }
    return reader_unexpected(scanner->reader, word, "a data type such as float");
}

bool vtk_array_begin(struct vtk_scanner *scanner, struct vtk_array *array) {
    array->read_count = 0;
    array->scanner = scanner;
    /* A value takes at least a bit. */
    if (array->component_count > 0 && !check_room(scanner, array->section, array->tuple_count,
                                                  scanner->file_size * 8 / array->component_count))
        return false;
    if (scanner->is_binary) {
        scanner->line.begin = scanner->line.end;
        scanner->is_past_binary_data = true;
        scanner->reader->text.place.line = 0;
    }
    return true;
}

static size_t value_count(const struct vtk_array *array) {
    return array->tuple_count * array->component_count;
}

static bool fail_at_end(struct vtk_scanner *scanner, const struct vtk_array *array) {
    return READER_FAIL(scanner->reader, "the file ends inside %s (%zu of %zu numbers)",
                       array->section, array->read_count, value_count(array));
}

static bool skip_bytes(struct vtk_scanner *scanner, uint64_t size) {
    struct span *rest = &scanner->reader->text.rest;
    if (size > span_length(*rest))
        return false;
    rest->begin += size;
    return true;
}

static bool take_big_endian(struct vtk_scanner *scanner, size_t size, uint64_t *bits) {
    const unsigned char *bytes = (const unsigned char *)scanner->reader->text.rest.begin;
    if (!skip_bytes(scanner, size))
        return false;
    for (size_t index = 0; index < size; index++)
        *bits = *bits << 8 | bytes[index];
    return true;
}

static double decode(struct vtk_type type, const char *bytes) {
    if (type.kind == VTK_REAL)
        return binary_real(bytes, type.size, true);
    return type.kind == VTK_SIGNED ? binary_signed(bytes, type.size, true)
                                   : (double)binary_unsigned(bytes, type.size, true);
}

static bool read_value(struct vtk_scanner *scanner, struct vtk_array *array, double *value) {
    if (scanner->is_binary) {
        const char *bytes = scanner->reader->text.rest.begin;
        if (array->type.size == 0)
            return READER_FAIL(scanner->reader, "%s must hold numbers", array->section);
        if (!skip_bytes(scanner, array->type.size))
            return fail_at_end(scanner, array);
        *value = decode(array->type, bytes);
        return true;
    }
    struct span word;
    if (!vtk_next_word(scanner, &word))
        return fail_at_end(scanner, array);
    if (reader_number(scanner->reader, word, value))
        return true;
    if (*word.begin >= 'A' && *word.begin <= 'Z')
        return READER_FAIL(scanner->reader, "%s ends early, at \"%.*s\" (%zu of %zu numbers)",
                           array->section, SPAN_ARGUMENTS(word), array->read_count,
                           value_count(array));
    return false;
}

bool vtk_array_read(struct vtk_scanner *scanner, struct vtk_array *array, double *values,
                    size_t count) {
    for (size_t index = 0; index < count; index++, array->read_count++)
        if (!read_value(scanner, array, &values[index]))
            return false;
    return true;
}

static bool read_next(void *context, double *value) {
    struct vtk_array *array = context;
    return vtk_array_read(array->scanner, array, value, 1);
}

struct vtk_source vtk_array_source(struct vtk_array *array) {
    return (struct vtk_source){read_next, array, array->tuple_count, array->component_count};
}

/* A field is read ahead, and the array is left at its start for whatever else it is. */
bool vtk_array_begin_named(struct vtk_scanner *scanner, struct vtk_array *array, struct span name,
                           const struct vtk_owner *owner) {
    if (!vtk_array_begin(scanner, array))
        return false;
    if (!owner || array->tuple_count != owner->count || array->type.size == 0 ||
        array->component_count == 0)
        return true;
    struct reader *reader = scanner->reader;
    char *plain = strndup(name.begin, span_length(name));
    if (!plain)
        return error_out_of_memory(reader->err);
    path_undo_escapes(plain);
    struct text text = reader->text;
    struct span line = scanner->line;
    struct vtk_array ahead = *array;
    bool is_needed = false;
    bool is_read =
        vtk_note_name(reader, owner->data, plain, &is_needed) &&
        (!is_needed || vtk_keep_named(reader, owner->data, plain, vtk_array_source(&ahead)));
    free(plain);
    reader->text = text;
    scanner->line = line;
    return is_read;
}

/* The top two bits say whether the length takes 8, 4, 2 or 1 bytes, themselves included. */
static bool skip_binary_string(struct vtk_scanner *scanner) {
    uint64_t length = 0;
    if (!take_big_endian(scanner, 1, &length))
        return false;
    size_t header_size = (size_t)8 >> (length >> 6);
    length &= 0x3F;
    return take_big_endian(scanner, header_size - 1, &length) && skip_bytes(scanner, length);
}

static bool skip_value(struct vtk_scanner *scanner, struct vtk_array *array) {
    bool is_skipped = false;
    if (array->type.kind == VTK_STRING && scanner->is_binary) {
        is_skipped = skip_binary_string(scanner);
    } else if (array->type.kind == VTK_STRING || array->type.kind == VTK_VARIANT) {
        is_skipped = next_line(scanner);
        scanner->line.begin = scanner->line.end;
    } else if (array->type.kind == VTK_BIT && scanner->is_binary) {
        is_skipped = array->read_count % 8 != 0 || skip_bytes(scanner, 1);
    } else {
        double value = 0;
        return read_value(scanner, array, &value);
    }
    return is_skipped || fail_at_end(scanner, array);
}

/* It ends at a blank line, but a component without a name is a blank line too. */
static void skip_metadata(struct vtk_scanner *scanner, size_t component_count) {
    size_t names_left = 0;
    while (next_line(scanner)) {
        struct span line = span_trim(scanner->line);
        scanner->line.begin = scanner->line.end;
        if (names_left > 0)
            names_left--;
        else if (span_is(line, "COMPONENT_NAMES"))
            names_left = component_count;
        else if (span_length(line) == 0)
            return;
    }
}

bool vtk_array_end(struct vtk_scanner *scanner, struct vtk_array *array) {
    for (; array->read_count < value_count(array); array->read_count++)
        if (!skip_value(scanner, array))
            return false;
    if (vtk_take_keyword(scanner, "METADATA"))
        skip_metadata(scanner, array->component_count);
    return true;
}

bool vtk_read_field(struct vtk_scanner *scanner, const struct vtk_owner *owner) {
    struct vtk_array array = {.section = "FIELD"};
    struct span name;
    size_t array_count = 0;
    if (!vtk_expect_word(scanner, array.section, &name) ||
        !vtk_read_count(scanner, array.section, &array_count))
        return false;
    for (size_t index = 0; index < array_count; index++) {
        if (!vtk_expect_word(scanner, array.section, &name))
            return false;
        if (!span_is(name, "NULL_ARRAY") &&
            !(vtk_read_count(scanner, array.section, &array.component_count) &&
              vtk_read_count(scanner, array.section, &array.tuple_count) &&
              vtk_read_type(scanner, array.section, &array.type) &&
              vtk_array_begin_named(scanner, &array, name, owner) &&
              vtk_array_end(scanner, &array)))
            return false;
    }
    return true;
}
