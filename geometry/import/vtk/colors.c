#include "geometry/import/vtk/colors.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"

/* A colour is bytes in a binary file. In an ASCII file it is those bytes over 255. */
static const struct vtk_type byte_type = {VTK_UNSIGNED, 1};

/* The components are grey, grey and alpha, RGB, or RGBA. */
static bool read_color(struct vtk_scanner *scanner, struct vtk_array *array, double full_scale,
                       struct vtk_color *color) {
    size_t count = array->component_count;
    double values[4] = {0};
    if (!vtk_array_read(scanner, array, values, count))
        return false;
    /* Rounding to bytes, as VTK does, makes the two forms of a file give the very same colours. */
    for (size_t index = 0; index < count; index++) {
        double share = builder_reflectance(scanner->reader->builder, values[index] / full_scale);
        values[index] = round(share * 255) / 255;
    }
    for (int channel = 0; channel < 3; channel++)
        color->linear.axis[channel] = (float)srgb_to_linear(values[count < 3 ? 0 : channel]);
    color->alpha = count % 2 == 0 ? (float)values[count - 1] : 1;
    return true;
}

/* The caller frees `items`, even on failure. */
static bool read_colors(struct vtk_scanner *scanner, struct vtk_array *array, double full_scale,
                        struct vtk_color **items) {
    *items = array_create(array->tuple_count, sizeof **items);
    if (!*items)
        return error_out_of_memory(scanner->reader->err);
    for (size_t index = 0; index < array->tuple_count; index++)
        if (!read_color(scanner, array, full_scale, &(*items)[index]))
            return false;
    return true;
}

bool vtk_read_color_scalars(struct vtk_scanner *scanner, size_t count, struct vtk_colors *colors) {
    struct vtk_array array = {"COLOR_SCALARS", byte_type, count, 0, 0};
    struct span name;
    if (!vtk_expect_word(scanner, array.section, &name) ||
        !vtk_read_count(scanner, array.section, &array.component_count) ||
        !vtk_array_begin(scanner, &array))
        return false;
    bool is_kept = !colors->items && array.component_count >= 1 && array.component_count <= 4;
    return (!is_kept ||
            read_colors(scanner, &array, scanner->is_binary ? 255 : 1, &colors->items)) &&
           vtk_array_end(scanner, &array);
}

/* name type [components], then perhaps LOOKUP_TABLE name. */
static bool read_scalars_header(struct vtk_scanner *scanner, struct vtk_array *array,
                                struct span *table_name) {
    struct span name;
    if (!vtk_expect_word(scanner, array->section, &name) ||
        !vtk_read_type(scanner, array->section, &array->type))
        return false;
    struct span rest = span_trim(scanner->line);
    if (span_length(rest) > 0 && !span_starts_with(rest, "LOOKUP_TABLE") &&
        !vtk_read_count(scanner, array->section, &array->component_count))
        return false;
    return !vtk_take_keyword(scanner, "LOOKUP_TABLE") ||
           vtk_expect_word(scanner, array->section, table_name);
}

bool vtk_read_scalars(struct vtk_scanner *scanner, size_t count, struct vtk_colors *colors) {
    struct vtk_array array = {"SCALARS", .tuple_count = count, .component_count = 1};
    struct span table_name = span_of("default");
    if (!read_scalars_header(scanner, &array, &table_name) || !vtk_array_begin(scanner, &array))
        return false;
    bool is_bytes = array.type.kind == VTK_UNSIGNED && array.type.size == 1;
    if (!colors->items && is_bytes && (array.component_count == 3 || array.component_count == 4))
        return read_colors(scanner, &array, 255, &colors->items) && vtk_array_end(scanner, &array);
    if (colors->items || colors->scalars || span_is(table_name, "default") ||
        array.component_count != 1)
        return vtk_array_end(scanner, &array);
    colors->table_name = table_name;
    colors->scalars = array_create(count, sizeof *colors->scalars);
    if (!colors->scalars)
        return error_out_of_memory(scanner->reader->err);
    return vtk_array_read(scanner, &array, colors->scalars, count) &&
           vtk_array_end(scanner, &array);
}

/* The table spans 0 to 1, as in VTK, unless the scalars leave that; then it spans their range. */
static void map_scalars(struct vtk_colors *colors, size_t count, const struct vtk_color *table,
                        size_t table_size) {
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t index = 0; index < count; index++)
        if (isfinite(colors->scalars[index])) {
            lowest = fmin(lowest, colors->scalars[index]);
            highest = fmax(highest, colors->scalars[index]);
        }
    if (lowest >= 0 && highest <= 1) {
        lowest = 0;
        highest = 1;
    }
    for (size_t index = 0; index < count; index++) {
        double scalar = colors->scalars[index];
        double entry =
            highest > lowest ? (scalar - lowest) / (highest - lowest) * (double)table_size : 0;
        colors->items[index] = isfinite(scalar) ? table[(size_t)fmin(entry, (double)table_size - 1)]
                                                : (struct vtk_color){material_default().color, 1};
    }
}

static bool is_awaited(const struct vtk_colors *colors, struct span name) {
    return colors->scalars && !colors->items &&
           span_length(name) == span_length(colors->table_name) &&
           memcmp(name.begin, colors->table_name.begin, span_length(name)) == 0;
}

bool vtk_read_lookup_table(struct vtk_scanner *scanner, size_t count, struct vtk_colors *colors) {
    struct vtk_array array = {"LOOKUP_TABLE", byte_type, 0, 4, 0};
    struct span name;
    if (!vtk_expect_word(scanner, array.section, &name) ||
        !vtk_read_count(scanner, array.section, &array.tuple_count) ||
        !vtk_array_begin(scanner, &array))
        return false;
    if (!is_awaited(colors, name) || array.tuple_count == 0)
        return vtk_array_end(scanner, &array);
    colors->items = array_create(count, sizeof *colors->items);
    if (!colors->items)
        return error_out_of_memory(scanner->reader->err);
    struct vtk_color *table = NULL;
    bool is_read = read_colors(scanner, &array, scanner->is_binary ? 255 : 1, &table);
    if (is_read)
        map_scalars(colors, count, table, array.tuple_count);
    free(table);
    return is_read && vtk_array_end(scanner, &array);
}

void vtk_warn_of_missing_table(struct reader *reader, const struct vtk_colors *colors) {
    if (colors->scalars && !colors->items)
        messages_add(
            reader->messages, MESSAGE_WARNING, reader->text.place,
            "no lookup table \"%.*s\" follows the scalars that name it; they give no colour",
            SPAN_ARGUMENTS(colors->table_name));
}

void vtk_free_colors(struct vtk_colors *colors) {
    free(colors->items);
    free(colors->scalars);
}
