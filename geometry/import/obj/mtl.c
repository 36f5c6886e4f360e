#include "geometry/import/obj/mtl.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/path.h"
#include "geometry/import/common/groups.h"
#include "geometry/import/obj/description.h"
#include "geometry/import/obj/syntax.h"

struct mtl_entry {
    struct mtl_description description; /* first, with its `spec` first, for mtl_apply */
    struct span name;                   /* into `name_bytes` */
    bool is_defined;
    size_t selection_line;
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
        entry->description = mtl_description_default();
        slot = (struct mtl_entry **)tsearch(entry, &table->names, compare_names);
    }
    if (!slot || *slot != entry)
        free(entry);
    if (!slot)
        error_out_of_memory(table->obj->err);
    return slot ? *slot : NULL;
}

/* Its exporter has named its version since 3.2. Older files have often been edited since. */
static bool is_from_blender(struct span file) {
    static const char prefix[] = "# Blender ";
    return span_starts_with(file, prefix) && span_length(file) > strlen(prefix) &&
           isdigit((unsigned char)file.begin[strlen(prefix)]);
}

/* The first definition of a name holds; later ones are checked and then dropped. */
static bool read_definitions(struct mtl_table *table, struct reader *library,
                             struct mtl_description *dropped) {
    struct mtl_description *description = NULL;
    struct span keyword, arguments;
    bool has_blender_header = is_from_blender(library->text.rest);
    bool has_meshlab_header = obj_is_signed_by(library->text.rest, "MeshLab");
    while (obj_next_statement(&library->text, &keyword, &arguments)) {
        if (span_is(keyword, "newmtl")) {
            struct mtl_entry *entry = find_or_add(table, obj_name(arguments));
            if (!entry)
                return false;
            description = entry->is_defined ? dropped : &entry->description;
            description->is_from_blender = has_blender_header;
            description->is_from_meshlab = has_meshlab_header;
            entry->is_defined = true;
        } else if (!description) {
            return reader_unexpected(library, keyword, "newmtl");
        } else if (!mtl_describe(description, library, keyword, arguments)) {
            return false;
        }
    }
    return true;
}

static bool read_library_file(struct mtl_table *table, struct span name, const char *path) {
    struct reader *obj = table->obj;
    inputs_announce(obj->inputs, path);
    if (access(path, F_OK) != 0) {
        messages_add(obj->messages, MESSAGE_WARNING, obj->text.place,
                     "cannot find the material library \"%.*s\"; its materials are grey",
                     SPAN_ARGUMENTS(name));
        table->lacks_library = true;
        return true;
    }
    struct reader library = {.inputs = obj->inputs, .messages = obj->messages, .err = obj->err};
    struct mtl_description dropped = mtl_description_default();
    bool is_read = reader_open(&library, path, true) && read_definitions(table, &library, &dropped);
    material_spec_clear(&dropped.spec);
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

bool mtl_current_material(struct mtl_table *table, bool has_vertex_colors, uint32_t *index) {
    return (table->current || mtl_select(table, span_of(""))) &&
           material_spec_use(&table->current->description.spec, &table->used, table->obj->builder,
                             has_vertex_colors, index);
}

/* Blender writes the last two for faces without a material. */
static bool means_no_material(struct span name) {
    return span_length(name) == 0 || span_is(name, "(null)") || span_is(name, "None");
}

bool mtl_apply(struct mtl_table *table) {
    struct reader *obj = table->obj;
    for (struct material_spec *spec = table->used.first; spec; spec = spec->next_used) {
        struct mtl_entry *entry = (struct mtl_entry *)spec;
        if (!entry->is_defined && !table->lacks_library && !means_no_material(entry->name))
            messages_add(obj->messages, MESSAGE_WARNING,
                         (struct place){obj->text.place.file, entry->selection_line},
                         "no library defines the material \"%.*s\"; it is grey",
                         SPAN_ARGUMENTS(entry->name));
        mtl_interpret(&entry->description);
        if (!means_no_material(entry->name) &&
            !groups_name_material(obj->asset, entry->name, &spec->material))
            return error_out_of_memory(obj->err);
    }
    return material_spec_list_finish(&table->used, obj);
}

static void destroy_entry(void *entry) {
    material_spec_clear(&((struct mtl_entry *)entry)->description.spec);
    free(entry);
}

void mtl_clear(struct mtl_table *table) {
    tdestroy(table->names, destroy_entry);
    tdestroy(table->paths, free);
    *table = (struct mtl_table){0};
}
