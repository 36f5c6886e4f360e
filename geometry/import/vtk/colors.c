#include "geometry/import/vtk/colors.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

/* A colour is bytes in a binary file. In an ASCII file it is those bytes over 255. */
static const struct vtk_type byte_type = {VTK_UNSIGNED, 1};

bool vtk_read_color_scalars(struct vtk_scanner *scanner, struct vtk_owner *owner) {
    struct vtk_array array = {"COLOR_SCALARS", byte_type, .tuple_count = owner->count};
    struct span name;
    if (!vtk_expect_word(scanner, array.section, &name) ||
        !vtk_read_count(scanner, array.section, &array.component_count) ||
        !vtk_array_begin_named(scanner, &array, name, owner))
        return false;
    bool is_kept = !owner->data->colors && array.component_count >= 1 && array.component_count <= 4;
    return (!is_kept || vtk_read_colors(scanner->reader, vtk_array_source(&array),
                                        scanner->is_binary ? 255 : 1, &owner->data->colors)) &&
           vtk_array_end(scanner, &array);
}

/* type [components], then perhaps LOOKUP_TABLE name. */
static bool read_scalars_header(struct vtk_scanner *scanner, struct vtk_array *array,
                                struct span *table_name) {
    if (!vtk_read_type(scanner, array->section, &array->type))
        return false;
    struct span rest = span_trim(scanner->line);
    if (span_length(rest) > 0 && !span_starts_with(rest, "LOOKUP_TABLE") &&
        !vtk_read_count(scanner, array->section, &array->component_count))
        return false;
    return !vtk_take_keyword(scanner, "LOOKUP_TABLE") ||
           vtk_expect_word(scanner, array->section, table_name);
}

bool vtk_read_scalars(struct vtk_scanner *scanner, struct vtk_owner *owner) {
    struct vtk_array array = {"SCALARS", .tuple_count = owner->count, .component_count = 1};
    struct span name, table_name = span_of("default");
    if (!vtk_expect_word(scanner, array.section, &name) ||
        !read_scalars_header(scanner, &array, &table_name) ||
        !vtk_array_begin_named(scanner, &array, name, owner))
        return false;
    struct vtk_color **colors = &owner->data->colors;
    bool is_bytes = array.type.kind == VTK_UNSIGNED && array.type.size == 1;
    if (!*colors && is_bytes && (array.component_count == 3 || array.component_count == 4))
        return vtk_read_colors(scanner->reader, vtk_array_source(&array), 255, colors) &&
               vtk_array_end(scanner, &array);
    if (*colors || owner->scalars || span_is(table_name, "default") || array.component_count != 1)
        return vtk_array_end(scanner, &array);
    owner->table_name = table_name;
    owner->scalars = array_create(owner->count, sizeof *owner->scalars);
    if (!owner->scalars)
        return error_out_of_memory(scanner->reader->err);
    return vtk_array_read(scanner, &array, owner->scalars, owner->count) &&
           vtk_array_end(scanner, &array);
}

/* The table spans 0 to 1, as in VTK, unless the scalars leave that; then it spans their range. */
static void map_scalars(struct fields *fields, struct vtk_owner *owner,
                        const struct vtk_color *table, size_t table_size) {
    struct interval span = interval_empty();
    for (size_t index = 0; index < owner->count; index++)
        if (isfinite(owner->scalars[index]))
            interval_include(&span, owner->scalars[index]);
    /* The colours of points win over those of cells. */
    if (owner->is_of_points || fields->table_range.low > fields->table_range.high)
        fields->table_range = span;
    span = interval_join(span, fields->table_span);
    if (span.low >= 0 && span.high <= 1)
        span = (struct interval){0, 1};
    for (size_t index = 0; index < owner->count; index++) {
        double scalar = owner->scalars[index];
        double entry = span.high > span.low
                           ? (scalar - span.low) / (span.high - span.low) * (double)table_size
                           : 0;
        owner->data->colors[index] = isfinite(scalar)
                                         ? table[(size_t)fmin(entry, (double)table_size - 1)]
                                         : (struct vtk_color){material_default().color, 1};
    }
}

static bool is_awaited(const struct vtk_owner *owner, struct span name) {
    return owner->scalars && !owner->data->colors &&
           span_length(name) == span_length(owner->table_name) &&
           memcmp(name.begin, owner->table_name.begin, span_length(name)) == 0;
}

bool vtk_read_lookup_table(struct vtk_scanner *scanner, struct vtk_owner *owner) {
    struct vtk_array array = {"LOOKUP_TABLE", byte_type, .component_count = 4};
    struct span name;
    if (!vtk_expect_word(scanner, array.section, &name) ||
        !vtk_read_count(scanner, array.section, &array.tuple_count) ||
        !vtk_array_begin(scanner, &array))
        return false;
    if (!is_awaited(owner, name) || array.tuple_count == 0)
        return vtk_array_end(scanner, &array);
    owner->data->colors = array_create(owner->count, sizeof *owner->data->colors);
    if (!owner->data->colors)
        return error_out_of_memory(scanner->reader->err);
    struct vtk_color *table = NULL;
    bool is_read = vtk_read_colors(scanner->reader, vtk_array_source(&array),
                                   scanner->is_binary ? 255 : 1, &table);
    if (is_read)
        map_scalars(&scanner->reader->fields, owner, table, array.tuple_count);
    free(table);
    return is_read && vtk_array_end(scanner, &array);
}

void vtk_warn_of_missing_table(struct reader *reader, const struct vtk_owner *owner) {
    if (owner->scalars && !owner->data->colors)
        messages_add(
            reader->messages, MESSAGE_WARNING, reader->text.place,
            "no lookup table \"%.*s\" follows the scalars that name it; they give no colour",
            SPAN_ARGUMENTS(owner->table_name));
}
