#include "geometry/import/sequence/listing.h"

#include <dirent.h>
#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"
#include "geometry/import/vtk/xml/file.h"

enum { MOST_DIGITS = 15 }; /* a double holds them exactly */
#define LATEST_TIME 1e12

/* A name is its folder, `before`, a number of at least `width` digits, and `after`. */
struct pattern {
    struct span folder, before;
    const char *after;
    int width; /* 0 if the name has no # */
};

static struct pattern pattern_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *last = strrchr(name, '#'), *first = last;
    if (!last)
        return (struct pattern){{path, name}, span_of(name), "", 0};
    while (first > name && first[-1] == '#')
        first--;
    return (struct pattern){{path, name}, {name, first}, last + 1, (int)(last + 1 - first)};
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && span_is(span_of(dot), extension);
}

bool listing_is_numbered(const char *path) {
    return pattern_of(path).width > 0 && access(path, F_OK) != 0;
}

bool listing_is_sequence(const char *path) {
    return has_extension(path, ".pvd") || has_extension(path, ".series") ||
           listing_is_numbered(path);
}

/* Takes over the path, which is NULL if memory ran out. */
static bool add_file(struct listing *listing, char *path, double time, struct reader *reader) {
    if (!path || !ARRAY_RESERVE(listing->files, listing->capacity, listing->count + 1)) {
        free(path);
        return error_out_of_memory(reader->err);
    }
    listing->files[listing->count] = (struct listed_file){path, time, listing->count};
    return ++listing->count <= LISTING_MAX_FILES ||
           READER_FAIL(reader, "the sequence is over the limit of %d files", LISTING_MAX_FILES);
}

static int compare_files(const void *first, const void *second) {
    const struct listed_file *a = first, *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static bool sort_files(struct listing *listing, struct reader *reader, const char *if_empty) {
    if (listing->count == 0)
        return READER_FAIL(reader, "%s", if_empty);
    qsort(listing->files, listing->count, sizeof *listing->files, compare_files);
    return true;
}

static bool match(const struct pattern *pattern, const char *name, double *number) {
    size_t length = span_length(pattern->before);
    if (strncmp(name, pattern->before.begin, length) != 0)
        return false;
    struct span digits = {name + length, name + strlen(name)};
    if (span_length(digits) <= strlen(pattern->after))
        return false;
    digits.end -= strlen(pattern->after);
    return span_is(span_of(digits.end), pattern->after) && span_length(digits) <= MOST_DIGITS &&
           strspn(digits.begin, "0123456789") >= span_length(digits) &&
           span_to_double(digits, number);
}

static bool list_folder(struct listing *listing, const struct pattern *pattern,
                        struct reader *reader) {
    char *folder = strndup(pattern->folder.begin, span_length(pattern->folder)), reason[128];
    if (!folder)
        return error_out_of_memory(reader->err);
    DIR *entries = opendir(*folder ? folder : ".");
    bool is_listed = entries || READER_FAIL(reader, "cannot read the folder: %s",
                                            strerror_r(errno, reason, sizeof reason));
    for (const struct dirent *entry; is_listed && (entry = readdir(entries)) != NULL;) {
        double number = 0;
        char *path = NULL;
        if (match(pattern, entry->d_name, &number))
            is_listed =
                add_file(listing, asprintf(&path, "%s%s", folder, entry->d_name) < 0 ? NULL : path,
                         number, reader);
    }
    if (entries)
        (void)closedir(entries);
    free(folder);
    return is_listed;
}

/* Solvers number files by their step of time, so numbers may rise by any even amount, and the last
 * by less. Two files alone that are 2 apart more likely lack the one between them. */
static bool check_numbers(const struct listing *listing, const struct pattern *pattern,
                          struct reader *reader) {
    const struct listed_file *files = listing->files;
    double stride = listing->count == 2 && files[1].time - files[0].time == 2 ? 1 : HUGE_VAL;
    for (size_t index = 1; index < listing->count; index++) {
        const char *paths[2] = {files[index - 1].path, files[index].path};
        int first = strcmp(paths[0], paths[1]) > 0;
        if (files[index].time == files[index - 1].time)
            return READER_FAIL(reader, "'%s' and '%s' have the same number", paths[first],
                               paths[!first]);
        if (index + 1 < listing->count || listing->count <= 3)
            stride = fmin(stride, files[index].time - files[index - 1].time);
    }
    for (size_t index = 1; index < listing->count; index++)
        if (files[index].time - files[index - 1].time > stride)
            return READER_FAIL(reader,
                               "the file '%.*s%0*.0f%s' is missing; if the numbers are meant to be "
                               "uneven, list the files in a .series file",
                               (int)(pattern->before.end - pattern->folder.begin),
                               pattern->folder.begin, pattern->width,
                               files[index - 1].time + stride, pattern->after);
    return true;
}

static bool add_named(struct listing *listing, const char *name, double time,
                      struct reader *reader) {
    char reason[128];
    if (fabs(time) > LATEST_TIME)
        return READER_FAIL(reader, "the time %g is beyond the limit of %g", time, LATEST_TIME);
    if (!add_file(listing, path_resolve(reader->text.place.file, span_of(name)), time, reader))
        return false;
    const char *path = listing->files[listing->count - 1].path;
    inputs_announce(reader->inputs, path);
    if (access(path, R_OK) != 0)
        return READER_FAIL(reader, "cannot read '%s': %s", path,
                           strerror_r(errno, reason, sizeof reason));
    return !listing_is_sequence(path) ||
           READER_FAIL(reader, "'%s' is a sequence, which cannot stand in another", path);
}

static bool list_collection(struct listing *listing, const struct xml_element *root,
                            struct reader *reader) {
    const struct xml_element *collection = xml_child(root, "Collection");
    if (!collection)
        return XML_FAIL(reader, root, "a .pvd file must hold a <Collection>");
    for (const struct xml_element *item = collection->first_child; item; item = item->next) {
        const char *name = xml_attribute(item, "file");
        double time = 0;
        if (!xml_is(item, "DataSet"))
            continue;
        reader->text.place.line = item->line;
        if (!name || !*name)
            return READER_FAIL(reader, "the DataSet names no file");
        if (!xml_numbers(reader, item, "timestep", 1, &time) ||
            !add_named(listing, name, time, reader))
            return false;
    }
    return true;
}

static bool read_collection(struct listing *listing, struct reader *reader) {
    struct xml_document document;
    bool is_read = xml_parse(reader, &vtk_xml_kind, &document) &&
                   list_collection(listing, document.root, reader);
    xml_free(&document);
    return is_read;
}

/* ParaView takes a comma before a closing bracket, and solvers that add a line for each step leave
 * one. */
static void blank_last_commas(char *text) {
    bool is_in_string = false;
    for (char *next = text; *next; next++) {
        if (is_in_string && *next == '\\' && next[1]) {
            next++;
        } else if (*next == '"') {
            is_in_string = !is_in_string;
        } else if (!is_in_string && *next == ',') {
            char after = next[1 + strspn(next + 1, " \t\r\n")];
            *next = after == ']' || after == '}' ? ' ' : ',';
        }
    }
}

static bool list_series(struct listing *listing, const json_t *files, struct reader *reader) {
    if (!json_is_array(files))
        return READER_FAIL(reader, "a .series file must hold the list \"files\"");
    for (size_t index = 0; index < json_array_size(files); index++) {
        const json_t *item = json_array_get(files, index), *time = json_object_get(item, "time");
        const char *name = json_string_value(json_object_get(item, "name"));
        if (!name || !*name || !json_is_number(time))
            return READER_FAIL(reader, "files[%zu] needs a \"name\" and a number as its \"time\"",
                               index);
        if (!add_named(listing, name, json_number_value(time), reader))
            return false;
    }
    return true;
}

static bool read_series(struct listing *listing, struct reader *reader) {
    blank_last_commas(reader->text.bytes);
    json_error_t fault;
    json_t *root = json_loadb(reader->text.rest.begin, span_length(reader->text.rest),
                              JSON_DECODE_INT_AS_REAL, &fault);
    reader->text.place.line = root || fault.line < 0 ? 0 : (size_t)fault.line;
    bool is_read = root ? list_series(listing, json_object_get(root, "files"), reader)
                        : READER_FAIL(reader, "the JSON is wrong: %s", fault.text);
    json_decref(root);
    return is_read;
}

/* A run that was started again lists some times twice. Only a .pvd file has parts. */
static void drop_repeats(struct listing *listing, bool has_parts) {
    size_t kept_count = 0;
    for (size_t index = 0; index < listing->count; index++) {
        struct listed_file file = listing->files[index];
        struct listed_file *before = kept_count > 0 ? &listing->files[kept_count - 1] : NULL;
        if (before && before->time == file.time &&
            (!has_parts || strcmp(before->path, file.path) == 0))
            free(listing->files[--kept_count].path);
        listing->files[kept_count++] = file;
    }
    listing->count = kept_count;
}

bool listing_read(struct listing *listing, const char *path, struct inputs *inputs,
                  struct error *err) {
    struct reader reader = {.text.place.file = path, .inputs = inputs, .err = err};
    inputs_announce(inputs, path);
    if (!listing_is_sequence(path))
        return add_file(listing, strdup(path), 0, &reader);
    bool is_collection = has_extension(path, ".pvd");
    listing->has_times = is_collection || has_extension(path, ".series");
    if (!listing->has_times) {
        struct pattern pattern = pattern_of(path);
        return list_folder(listing, &pattern, &reader) &&
               sort_files(listing, &reader, "no file has this name with a number for its #") &&
               check_numbers(listing, &pattern, &reader);
    }
    bool is_read = reader_open(&reader, path, true) &&
                   (is_collection ? read_collection : read_series)(listing, &reader) &&
                   sort_files(listing, &reader, "the sequence lists no files");
    text_close(&reader.text);
    if (is_read)
        drop_repeats(listing, is_collection);
    return is_read;
}

void listing_clear(struct listing *listing) {
    for (size_t index = 0; index < listing->count; index++)
        free(listing->files[index].path);
    free(listing->files);
    *listing = (struct listing){0};
}
