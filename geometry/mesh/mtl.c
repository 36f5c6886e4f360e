#include "geometry/mesh/mtl.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/path.h"
#include "geometry/mesh/obj_syntax.h"

#define MAX_EMISSION 1e12

struct mtl_entry {
    struct span name; /* into `name_bytes` */
    struct material material;
    bool is_defined, has_opacity;
    size_t selection_line;
    struct {
        bool is_used;
        uint32_t index;
    } forms[2]; /* plain, then painted */
    struct mtl_entry *next_used;
    char name_bytes[];
};

static int compare_names(const void *first, const void *second) {
    struct span a = ((const struct mtl_entry *)first)->name;
    struct span b = ((const struct mtl_entry *)second)->name;
    if (span_length(a) != span_length(b))
        return span_length(a) < span_length(b) ? -1 : 1;
    return memcmp(a.begin, b.begin, span_length(a));
}

static int compare_paths(const void *first, const void *second) {
    return strcmp(first, second);
}

static struct mtl_entry *find_or_add(struct mtl_table *table, struct span name) {
    struct mtl_entry *entry = calloc(1, sizeof *entry + span_length(name));
    struct mtl_entry **slot = NULL;
    if (entry) {
        memcpy(entry->name_bytes, name.begin, span_length(name));
        entry->name = (struct span){entry->name_bytes, entry->name_bytes + span_length(name)};
        entry->material = material_default();
        slot = (struct mtl_entry **)tsearch(entry, &table->names, compare_names);
    }
    if (!slot || *slot != entry)
        free(entry);
    if (!slot)
        error_out_of_memory(table->obj->err);
    return slot ? *slot : NULL;
}

static float clamp_and_warn(struct reader *library, struct span keyword, double value, double limit,
                            bool *has_warned) {
    if ((value < 0 || value > limit) && !*has_warned) {
        messages_add(library->messages, MESSAGE_WARNING, library->text.place,
                     "%.*s %g is outside 0 to %g, and is clamped", SPAN_ARGUMENTS(keyword), value,
                     limit);
        *has_warned = true;
    }
    return (float)fmin(fmax(value, 0), limit);
}

/* One number stands for all three. */
static bool read_color(struct reader *library, struct span keyword, struct span arguments,
                       double limit, vec3 *color) {
    struct span form = span_trim(arguments);
    if (span_starts_with(form, "spectral") || span_starts_with(form, "xyz") ||
        span_starts_with(form, "-halo")) {
        messages_add(library->messages, MESSAGE_WARNING, library->text.place,
                     "\"%.*s %.*s\" is ignored: only plain numbers are read",
                     SPAN_ARGUMENTS(keyword), SPAN_ARGUMENTS(form));
        return true;
    }
    double numbers[3];
    size_t count = 0;
    if (!obj_read_numbers(library, arguments, numbers, 3, &count))
        return false;
    /* Some exporters add a fourth number, an alpha that `d` repeats. */
    if (count == 0 || count == 2 || count > 4)
        return READER_FAIL(library, "%.*s needs 1 or 3 numbers, but has %zu",
                           SPAN_ARGUMENTS(keyword), count);
    bool has_warned = false;
    for (int channel = 0; channel < 3; channel++) {
        double value = numbers[count == 1 ? 0 : channel];
        if (isnan(value))
            return READER_FAIL(library, "%.*s is not finite", SPAN_ARGUMENTS(keyword));
        color->axis[channel] = clamp_and_warn(library, keyword, value, limit, &has_warned);
    }
    return true;
}

/* Exporters disagree on the sense of Tr, so d wins wherever it stands. */
static bool read_opacity(struct reader *library, struct span keyword, struct span arguments,
                         struct mtl_entry *entry) {
    bool is_opacity = span_is(keyword, "d");
    vec3 value = vec3_all(is_opacity ? 1 : 0);
    if (!read_color(library, keyword, arguments, 1, &value))
        return false;
    float share = value.x == value.y && value.y == value.z ? value.x : vec3_mean(value);
    if (is_opacity || !entry->has_opacity)
        entry->material.alpha = is_opacity ? share : 1 - share;
    entry->has_opacity |= is_opacity;
    return true;
}

static bool is_texture(struct span keyword) {
    return span_starts_with(keyword, "map_") || span_is(keyword, "bump") ||
           span_is(keyword, "disp") || span_is(keyword, "decal") || span_is(keyword, "refl") ||
           span_is(keyword, "norm");
}

static bool read_property(struct mtl_table *table, struct reader *library, struct span keyword,
                          struct span arguments, struct mtl_entry *entry) {
    if (span_is(keyword, "Kd"))
        return read_color(library, keyword, arguments, 1, &entry->material.color);
    if (span_is(keyword, "Ke"))
        return read_color(library, keyword, arguments, MAX_EMISSION, &entry->material.emission);
    if (span_is(keyword, "d") || span_is(keyword, "Tr"))
        return read_opacity(library, keyword, arguments, entry);
    if (is_texture(keyword) && !table->has_noted_textures) {
        messages_add(library->messages, MESSAGE_NOTE, library->text.place,
                     "textures are not read: %.*s and any other maps are ignored",
                     SPAN_ARGUMENTS(keyword));
        table->has_noted_textures = true;
    }
    return obj_check_keyword(library, keyword);
}

/* The first definition of a name holds; later ones are checked and then dropped. */
static bool read_definitions(struct mtl_table *table, struct reader *library) {
    struct mtl_entry dropped = {0}, *entry = NULL;
    struct span keyword, arguments;
    while (obj_next_statement(&library->text, &keyword, &arguments)) {
        if (span_is(keyword, "newmtl")) {
            entry = find_or_add(table, obj_name(arguments));
            if (!entry)
                return false;
            entry = entry->is_defined ? &dropped : entry;
            entry->is_defined = true;
        } else if (!entry) {
            return reader_unexpected(library, keyword, "newmtl");
        } else if (!read_property(table, library, keyword, arguments, entry)) {
            return false;
        }
    }
    return true;
}

static bool read_library_file(struct mtl_table *table, struct span name, const char *path) {
    struct reader *obj = table->obj;
    if (access(path, F_OK) != 0) {
        messages_add(obj->messages, MESSAGE_WARNING, obj->text.place,
                     "cannot find the material library \"%.*s\"; its materials are grey",
                     SPAN_ARGUMENTS(name));
        table->lacks_library = true;
        return true;
    }
    struct reader library = {.messages = obj->messages, .err = obj->err};
    bool is_read = reader_open(&library, path) && read_definitions(table, &library);
    text_close(&library.text);
    return is_read;
}

static bool read_library_once(struct mtl_table *table, struct span name) {
    char *path = path_resolve(table->obj->text.place.file, name);
    char **slot = path ? (char **)tsearch(path, &table->paths, compare_paths) : NULL;
    if (slot && *slot == path)
        return read_library_file(table, name, path);
    free(path);
    return slot || error_out_of_memory(table->obj->err);
}

/* A name is quoted, or else runs to the next word that ends in ".mtl", since it may hold spaces. */
static struct span take_library_name(struct span *rest) {
    struct span name = *rest, word;
    const char *quote =
        *name.begin == '"' ? memchr(name.begin + 1, '"', span_length(name) - 1) : NULL;
    if (quote) {
        rest->begin = quote + 1;
        return (struct span){name.begin + 1, quote};
    }
    while (span_next_word(rest, &word))
        if (span_length(word) >= 4 && span_is((struct span){word.end - 4, word.end}, ".mtl"))
            break;
    return (struct span){name.begin, rest->begin};
}

bool mtl_read_libraries(struct mtl_table *table, struct span arguments) {
    struct span rest = obj_name(arguments);
    while (span_length(rest) > 0) {
        struct span name = take_library_name(&rest);
        if (span_length(name) > 0 && !read_library_once(table, name))
            return false;
        rest = span_trim(rest);
        if (span_starts_with(rest, "#"))
            break;
    }
    return true;
}

bool mtl_select(struct mtl_table *table, struct span arguments) {
    table->current = find_or_add(table, obj_name(arguments));
    if (table->current && table->current->selection_line == 0)
        table->current->selection_line = table->obj->text.place.line;
    return table->current != NULL;
}

static struct material in_form(struct material material, bool is_painted) {
    if (is_painted)
        material.color = material.vertex_color_share = vec3_all(1);
    return material;
}

bool mtl_current_material(struct mtl_table *table, bool is_painted, uint32_t *index) {
    if (!table->current && !mtl_select(table, span_of("")))
        return false;
    struct mtl_entry *entry = table->current;
    if (!entry->forms[0].is_used && !entry->forms[1].is_used) {
        *(table->last_used ? &table->last_used->next_used : &table->first_used) = entry;
        table->last_used = entry;
    }
    if (!entry->forms[is_painted].is_used &&
        !builder_add_material(table->obj->builder, in_form(entry->material, is_painted),
                              &entry->forms[is_painted].index))
        return false;
    entry->forms[is_painted].is_used = true;
    *index = entry->forms[is_painted].index;
    return true;
}

/* Blender writes the last two for faces without a material. */
static bool means_no_material(struct span name) {
    return span_length(name) == 0 || span_is(name, "(null)") || span_is(name, "None");
}

void mtl_apply(const struct mtl_table *table) {
    const struct reader *obj = table->obj;
    for (const struct mtl_entry *entry = table->first_used; entry; entry = entry->next_used) {
        if (!entry->is_defined && !table->lacks_library && !means_no_material(entry->name))
            messages_add(obj->messages, MESSAGE_WARNING,
                         (struct place){obj->text.place.file, entry->selection_line},
                         "no library defines the material \"%.*s\"; it is grey",
                         SPAN_ARGUMENTS(entry->name));
        for (int form = 0; form < 2; form++)
            if (entry->forms[form].is_used)
                builder_set_material(obj->builder, entry->forms[form].index,
                                     in_form(entry->material, form == 1));
    }
}

void mtl_clear(struct mtl_table *table) {
    tdestroy(table->names, free);
    tdestroy(table->paths, free);
    *table = (struct mtl_table){0};
}
