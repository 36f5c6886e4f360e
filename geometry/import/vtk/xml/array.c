#include "geometry/import/vtk/xml/array.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/common/binary.h"
#include "geometry/import/vtk/xml/binary.h"

static bool is_array(const struct xml_element *element) {
    return xml_is(element, "DataArray") || xml_is(element, "Array");
}

static const char *name_of(const struct xml_element *element) {
    const char *name = xml_attribute(element, "Name");
    return name ? name : element->parent->strings;
}

/* False for strings, bits and what is not known. */
static bool find_type(const struct xml_element *element, struct vtk_type *type) {
    static const struct {
        const char *name;
        struct vtk_type type;
    } types[] = {{"Float32", {VTK_REAL, 4}}, {"Float64", {VTK_REAL, 8}},
                 {"Int8", {VTK_SIGNED, 1}},  {"UInt8", {VTK_UNSIGNED, 1}},
                 {"Int16", {VTK_SIGNED, 2}}, {"UInt16", {VTK_UNSIGNED, 2}},
                 {"Int32", {VTK_SIGNED, 4}}, {"UInt32", {VTK_UNSIGNED, 4}},
                 {"Int64", {VTK_SIGNED, 8}}, {"UInt64", {VTK_UNSIGNED, 8}}};
    for (size_t index = 0; index < ARRAY_COUNT(types); index++)
        if (xml_attribute_is(element, "type", types[index].name)) {
            *type = types[index].type;
            return true;
        }
    return false;
}

static bool check_count(struct reader *reader, const struct xml_element *element, size_t count,
                        size_t needed) {
    return needed == XML_ANY_COUNT || count == needed ||
           XML_FAIL(reader, element, "the array '%.80s' holds %zu numbers, but %zu are needed",
                    name_of(element), count, needed);
}

static bool read_text(struct reader *reader, const struct xml_element *element,
                      struct xml_array *array) {
    double *numbers = NULL;
    size_t capacity = 0;
    bool is_read = true;
    reader->text.place.line = element->text_line;
    struct span rest = element->text
                           ? (struct span){element->text, element->text + element->text_size}
                           : span_of("");
    while (is_read && rest.begin < rest.end)
        if (byte_is_blank(*rest.begin))
            reader->text.place.line += *rest.begin++ == '\n';
        else
            is_read = ARRAY_RESERVE(numbers, capacity, array->count + 1)
                          ? reader_take_number(reader, &rest, &numbers[array->count++])
                          : error_out_of_memory(reader->err);
    array->bytes = (char *)numbers;
    array->type = (struct vtk_type){VTK_REAL, sizeof *numbers};
    array->is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    reader->text.place.line = element->line;
    return is_read;
}

static bool find_binary(const struct xml_file *file, const struct xml_element *element,
                        struct xml_binary *binary) {
    *binary = (struct xml_binary){file, name_of(element), span_of(""), .is_base64 = true};
    if (xml_attribute_is(element, "format", "binary")) {
        if (element->text)
            binary->rest = (struct span){element->text, element->text + element->text_size};
        return true;
    }
    size_t offset = XML_ANY_COUNT;
    if (!xml_attribute_is(element, "format", "appended"))
        return READER_FAIL(file->reader, "the format of '%.80s' must be ascii, binary or appended",
                           binary->name);
    if (!xml_count(file->reader, element, "offset", &offset))
        return false;
    binary->rest = file->appended;
    binary->is_base64 = !file->is_appended_raw;
    if (offset >= span_length(binary->rest))
        return READER_FAIL(file->reader, "the array '%.80s' has no offset within the AppendedData",
                           binary->name);
    binary->rest.begin += offset;
    return true;
}

static bool spend_allowance(const struct xml_file *file, const char *name, size_t count) {
    struct xml_allowance *allowance = file->allowance;
    size_t limit = file->spare_numbers + XML_NUMBERS_PER_BYTE * allowance->byte_count;
    if (count > limit || allowance->number_count > limit - count)
        return READER_FAIL(file->reader,
                           "the array '%.80s' unpacks to %zu numbers, over the limit of %zu for a "
                           "file of this size; save it without compression",
                           name, count, limit);
    allowance->number_count += count;
    return true;
}

static bool read_binary(const struct xml_file *file, const struct xml_element *element,
                        size_t needed, struct xml_array *array) {
    struct xml_binary binary;
    if (!find_binary(file, element, &binary) || !xml_binary_begin(&binary))
        return false;
    array->count = binary.size / array->type.size;
    array->is_big_endian = file->is_big_endian;
    if (!check_count(file->reader, element, array->count, needed) ||
        !spend_allowance(file, binary.name, array->count))
        return false;
    array->bytes = malloc(binary.size + 1);
    return array->bytes ? xml_binary_read(&binary, array->bytes)
                        : error_out_of_memory(file->reader->err);
}

bool xml_array_read(const struct xml_file *file, const struct xml_element *element,
                    size_t tuple_count, size_t component_count, struct xml_array *array) {
    struct reader *reader = file->reader;
    size_t needed = 0;
    reader->text.place.line = element->line;
    if (__builtin_mul_overflow(tuple_count, component_count, &needed) ||
        (needed == XML_ANY_COUNT && component_count > 1))
        return READER_FAIL(reader, "the array '%.80s' is more than the file can hold",
                           name_of(element));
    if (!find_type(element, &array->type))
        return READER_FAIL(reader, "the array '%.80s' needs a type of number, such as Float32",
                           name_of(element));
    if (needed == 0)
        return true;
    if (xml_attribute(element, "format") && !xml_attribute_is(element, "format", "ascii"))
        return read_binary(file, element, needed, array);
    return read_text(reader, element, array) && check_count(reader, element, array->count, needed);
}

const struct xml_element *xml_find_array(const struct xml_element *parent, const char *name) {
    const struct xml_element *child = parent ? parent->first_child : NULL;
    while (child && !(is_array(child) && (!name || xml_attribute_is(child, "Name", name))))
        child = child->next;
    return child;
}

bool xml_array_read_named(const struct xml_file *file, const struct xml_element *parent,
                          const char *name, size_t count, struct xml_array *array) {
    const struct xml_element *element = xml_find_array(parent, name);
    return element
               ? xml_array_read(file, element, count, 1, array)
               : XML_FAIL(file->reader, parent, "<%s> lacks the array '%s'", parent->strings, name);
}

double xml_array_item(const struct xml_array *array, size_t index) {
    size_t size = array->type.size;
    const char *bytes = array->bytes + index * size;
    if (array->type.kind == VTK_REAL)
        return binary_real(bytes, size, array->is_big_endian);
    return array->type.kind == VTK_SIGNED
               ? binary_signed(bytes, size, array->is_big_endian)
               : (double)binary_unsigned(bytes, size, array->is_big_endian);
}

static bool copy_points(struct reader *reader, const struct xml_array *array,
                        double (**points)[3]) {
    if (!(*points = array_create(array->count / 3, sizeof **points)))
        return error_out_of_memory(reader->err);
    for (size_t index = 0; index < array->count; index++) {
        /* Adding 0 makes -0 into 0, so that points in one place have the same bits. */
        double coordinate = (*points)[index / 3][index % 3] = xml_array_item(array, index) + 0.0;
        if (!isfinite(coordinate))
            return READER_FAIL(reader, "point %zu has a coordinate that is not finite", index / 3);
    }
    return true;
}

bool xml_read_points(const struct xml_file *file, const struct xml_element *piece, size_t count,
                     double (**points)[3]) {
    const struct xml_element *element = xml_find_array(xml_child(piece, "Points"), NULL);
    if (count == 0)
        return true;
    if (!element)
        return XML_FAIL(file->reader, piece, "the piece has no array of Points");
    struct xml_array array = {0};
    bool is_read = xml_array_read(file, element, count, 3, &array) &&
                   copy_points(file->reader, &array, points);
    free(array.bytes);
    return is_read;
}

static bool read_next(void *context, double *value) {
    struct xml_array *array = context;
    *value = xml_array_item(array, array->read_count++);
    return true;
}

/* PointData or CellData. */
struct section {
    const struct xml_element *element;
    size_t count;
    struct vtk_data *data;
    bool is_of_points;
};

static struct vtk_source source_of(struct xml_array *array, size_t component_count) {
    array->read_count = 0;
    return (struct vtk_source){read_next, array, array->count / component_count, component_count};
}

/* The section names the arrays that have a role. Bytes by threes or fours are colours. */
static bool read_attribute(const struct xml_file *file, const struct section *section,
                           const struct xml_element *element) {
    struct reader *reader = file->reader;
    struct vtk_data *data = section->data;
    struct xml_array array = {0};
    const char *name = xml_attribute(element, "Name");
    size_t width = 1;
    bool is_named = false;
    if (!name || !find_type(element, &array.type))
        return true;
    if (!xml_count(reader, element, "NumberOfComponents", &width) ||
        !vtk_note_name(reader, data, name, &is_named))
        return false;
    width += width == 0;
    bool is_normals = section->is_of_points && !data->normals && width == 3 &&
                      xml_attribute_is(section->element, "Normals", name);
    bool is_coordinates = section->is_of_points && !data->coordinates && width <= 3 &&
                          xml_attribute_is(section->element, "TCoords", name);
    bool is_colors = array.type.kind == VTK_UNSIGNED && array.type.size == 1 &&
                     (width == 3 || width == 4) && !reader->fields.wanted &&
                     (!data->colors || xml_attribute_is(section->element, "Scalars", name));
    if (is_colors) {
        free(data->colors);
        data->colors = NULL;
    }
    bool is_read =
        !(is_named || is_normals || is_coordinates || is_colors) ||
        (xml_array_read(file, element, section->count, width, &array) &&
         (!is_named || vtk_keep_named(reader, data, name, source_of(&array, width))) &&
         (!is_normals || vtk_keep_normals(reader, data, source_of(&array, width))) &&
         (!is_coordinates || vtk_keep_coordinates(reader, data, source_of(&array, width))) &&
         (!is_colors || vtk_read_colors(reader, source_of(&array, width), 255, &data->colors)));
    free(array.bytes);
    return is_read;
}

bool xml_read_attributes(const struct xml_file *file, const struct xml_element *piece,
                         size_t point_count, size_t cell_count, struct vtk_attributes *attributes) {
    const struct section sections[] = {
        {xml_child(piece, "PointData"), point_count, &attributes->points, true},
        {xml_child(piece, "CellData"), cell_count, &attributes->cells, false}};
    for (size_t index = 0; index < ARRAY_COUNT(sections); index++)
        for (const struct xml_element *element = xml_find_array(sections[index].element, NULL);
             element; element = element->next)
            if (is_array(element) && !read_attribute(file, &sections[index], element))
                return false;
    return true;
}
