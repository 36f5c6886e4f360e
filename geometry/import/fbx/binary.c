/* An element is where it ends, the count and the size of its values, its name, the values, and its
 * children. A value is a letter for its type, and then its bytes. */
#include <libdeflate.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/common/binary.h"
#include "geometry/import/fbx/document.h"

enum {
    VERSION_PLACE = 23,
    FIRST_ELEMENT_PLACE = 27,
    FIRST_WIDE_VERSION = 7500, /* from which sizes have 64 bits */
    ARRAY_HEAD_SIZE = 12,      /* its count, whether it is deflated, and its size in the file */
    /* Of all the arrays together. Those of real models inflate to under ten times the file. */
    BASE_INFLATED_MEBIBYTES = 64,
    INFLATED_BYTES_PER_BYTE = 64,
};

struct parser {
    struct reader *reader;
    const char *file;
    size_t word_size, inflated_bytes_left;
};

/* Of a number, or of one item of an array, whose letter is the small one. Else 0. */
static size_t number_size(char type) {
    static const char types[] = "CBcbYIFifLDld", sizes[] = {1, 1, 1, 1, 2, 4, 4, 4, 4, 8, 8, 8, 8};
    const char *found = type ? strchr(types, type) : NULL;
    return found ? (size_t)sizes[found - types] : 0;
}

static bool is_array(char type) {
    return type >= 'a';
}

static size_t read_size(const char *bytes) {
    return binary_unsigned(bytes, sizeof(uint32_t), false);
}

static double read_number(char type, const char *bytes) {
    return strchr("FDfd", type) ? binary_real(bytes, number_size(type), false)
                                : binary_signed(bytes, number_size(type), false);
}

/* Takes the next value, with its letter. False if there is no whole one. */
static bool take_value(struct span *rest, struct span *value) {
    if (span_length(*rest) == 0)
        return false;
    char type = *rest->begin;
    bool is_string = type == 'S' || type == 'R';
    size_t size = 1 + (is_string ? 4 : is_array(type) ? ARRAY_HEAD_SIZE : number_size(type));
    if ((!is_string && number_size(type) == 0) || size > span_length(*rest))
        return false;
    if (is_string || is_array(type))
        size += read_size(rest->begin + size - 4);
    if (size > span_length(*rest))
        return false;
    *value = (struct span){rest->begin, rest->begin + size};
    rest->begin += size;
    return true;
}

static bool check_values(struct parser *parser, const struct fbx_element *element) {
    struct span rest = element->values, value;
    while (take_value(&rest, &value)) {
        size_t size =
            is_array(*value.begin) ? read_size(value.begin + 1) * number_size(*value.begin) : 0;
        if (size > parser->inflated_bytes_left)
            return fbx_fail(parser->reader, element,
                            "the arrays would inflate to over the limit of %d MiB and %d times "
                            "the file's size",
                            BASE_INFLATED_MEBIBYTES, INFLATED_BYTES_PER_BYTE);
        parser->inflated_bytes_left -= size;
    }
    return span_length(rest) == 0 ||
           fbx_fail(parser->reader, element, "the FBX file has a damaged value");
}

static bool parse_children(struct parser *parser, struct span rest, struct fbx_element *parent,
                           int depth) {
    size_t word = parser->word_size, head_size = 3 * word + 1;
    struct fbx_element **link = &parent->first_child;
    for (; span_length(rest) >= head_size; link = &(*link)->next) {
        size_t start = (size_t)(rest.begin - parser->file),
               name_size = (uint8_t)rest.begin[3 * word];
        size_t end = binary_unsigned(rest.begin, word, false), size = end - start;
        size_t values_size = binary_unsigned(rest.begin + 2 * word, word, false);
        if (end == 0)
            return true;
        struct fbx_element *element = *link = calloc(1, sizeof *element);
        if (!element)
            return error_out_of_memory(parser->reader->err);
        const char *name = element->name.begin = rest.begin + head_size;
        if (end < start || size > span_length(rest) || size < head_size + name_size ||
            values_size > size - head_size - name_size)
            return fbx_fail(parser->reader, element, "the FBX file is cut short or damaged");
        if (depth == FBX_MAX_DEPTH)
            return fbx_fail(parser->reader, element,
                            "the elements nest deeper than the limit of %d", FBX_MAX_DEPTH);
        element->name.end = name + name_size;
        element->values = (struct span){name + name_size, name + name_size + values_size};
        rest.begin += size;
        if (!check_values(parser, element) ||
            !parse_children(parser, (struct span){element->values.end, rest.begin}, element,
                            depth + 1))
            return false;
    }
    return true;
}

bool fbx_parse_binary(struct reader *reader, struct fbx_element *root) {
    struct span file = reader->text.rest;
    if (span_length(file) < FIRST_ELEMENT_PLACE)
        return READER_FAIL(reader, "the FBX file ends inside its header");
    struct parser parser = {
        reader, file.begin, read_size(file.begin + VERSION_PLACE) >= FIRST_WIDE_VERSION ? 8 : 4,
        ((size_t)BASE_INFLATED_MEBIBYTES << 20) + INFLATED_BYTES_PER_BYTE * span_length(file)};
    return parse_children(&parser, (struct span){file.begin + FIRST_ELEMENT_PLACE, file.end}, root,
                          0);
}

struct fbx_value fbx_binary_value(struct span values, size_t index) {
    struct fbx_value result = {.text = span_of("")};
    struct span value;
    do {
        if (!take_value(&values, &value))
            return result;
    } while (index-- > 0);
    char type = *value.begin;
    if (type == 'S')
        result.text = (struct span){value.begin + 1 + sizeof(uint32_t), value.end};
    if (number_size(type) > 0 && !is_array(type)) {
        result.number = read_number(type, value.begin + 1);
        result.integer = (int64_t)binary_unsigned(value.begin + 1, number_size(type), false);
    }
    return result;
}

static bool unpack(struct span array, char *bytes, size_t size) {
    struct span packed = {array.begin + 1 + ARRAY_HEAD_SIZE, array.end};
    if (read_size(array.begin + 1 + sizeof(uint32_t)) == 0)
        return span_length(packed) == size && memcpy(bytes, packed.begin, size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool is_whole =
        inflater && libdeflate_zlib_decompress(inflater, packed.begin, span_length(packed), bytes,
                                               size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return is_whole;
}

double *fbx_binary_array(struct reader *reader, const struct fbx_element *element, size_t *count) {
    struct span rest = element->values, array;
    if (!take_value(&rest, &array) || !is_array(*array.begin)) {
        fbx_fail(reader, element, "%.*s is no array", SPAN_ARGUMENTS(element->name));
        return NULL;
    }
    *count = read_size(array.begin + 1);
    size_t item_size = number_size(*array.begin);
    char *bytes = array_create(*count, item_size);
    double *numbers = array_create(*count, sizeof *numbers);
    bool is_read = bytes && numbers && unpack(array, bytes, *count * item_size);
    if (!bytes || !numbers)
        error_out_of_memory(reader->err);
    else if (!is_read)
        fbx_fail(reader, element, "the array %.*s is damaged", SPAN_ARGUMENTS(element->name));
    for (size_t index = 0; is_read && index < *count; index++)
        numbers[index] = read_number(*array.begin, bytes + index * item_size);
    free(bytes);
    if (is_read)
        return numbers;
    free(numbers);
    return NULL;
}
