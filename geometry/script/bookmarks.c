#include "geometry/script/bookmarks.h"

#include "geometry/base/array.h"
#include "geometry/script/lenses.h"
#include "geometry/script/links.h"
#include "geometry/script/numbers.h"
#include "geometry/script/objects.h"
#include "geometry/script/settings.h"

static const enum attribute attributes[] = {ATTRIBUTE_AT, ATTRIBUTE_LOOKAT};

struct bookmark {
    char *name;
    struct place place;
    struct attribute_value values[ARRAY_COUNT(attributes)], lens;
    enum attribute lens_attribute;
};

static bool read_values(struct reader *reader, struct bookmark *bookmark) {
    struct clause clauses[] = {{"at", "'at X Y Z'", NUMBERS_COUNT(3), true, {.count = 0}},
                               {"lookat", "'lookat X Y Z'", NUMBERS_COUNT(3), true, {.count = 0}}};
    for (bool has_lens = true; has_lens;) {
        if (!numbers_read_clauses(reader, clauses, ARRAY_COUNT(clauses)))
            return false;
        has_lens = reader_accept(reader, "lens");
        if (has_lens && !lenses_read_value(reader, &bookmark->lens_attribute, &bookmark->lens))
            return false;
    }
    if (clauses[0].numbers.count == 0 || clauses[1].numbers.count == 0)
        return reader_fail_to_accept(reader, "'bookmark NAME at X Y Z lookat X Y Z [lens A]'");
    for (size_t index = 0; index < ARRAY_COUNT(attributes); index++) {
        struct attribute_value value = numbers_as_value(&clauses[index].numbers, 3);
        if (!numbers_check_value(reader, attributes[index], &value))
            return false;
        bookmark->values[index] = value;
    }
    if (numbers_check_value(reader, bookmark->lens_attribute, &bookmark->lens))
        return true;
    bookmark->lens.given = 0; /* so that its uses cause no more errors */
    return false;
}

bool bookmarks_read(struct reader *reader) {
    struct span name;
    if (!reader_take_name(reader, &name) || !objects_check_name(reader, name))
        return false;
    struct bookmark *bookmark = dictionary_find(&reader->bookmarks, name);
    if (bookmark)
        return READER_FAIL(reader, "line %zu already defines a bookmark named '%s'",
                           bookmark->place.line, bookmark->name);
    bookmark = reader_keep(
        reader,
        &(struct bookmark){.name = reader_keep_text(reader, name), .place = reader->text.place},
        sizeof *bookmark);
    if (!bookmark || !bookmark->name || !dictionary_put(&reader->bookmarks, name, bookmark))
        return error_out_of_memory(reader->err);
    return read_values(reader, bookmark);
}

/* A bookmark bears on nothing until it is used, which may be after the last line is read. */
static void count_use(const struct reader *reader, const struct bookmark *bookmark) {
    struct meaning use = reader->meaning;
    use.bearing = ON_SHAPES;
    for (const struct attribute_value *value = bookmark->values;
         value < bookmark->values + ARRAY_COUNT(attributes); value++)
        for (int part = 0; part < ATTRIBUTE_PART_COUNT; part++)
            meaning_add_number(&use, (struct span){0},
                               value->given >> part & 1 ? value->parts[part] : number_of(INFINITY));
    meaning_add_number(&use, (struct span){0}, number_of(bookmark->lens_attribute));
    meaning_add_number(&use, (struct span){0}, bookmark->lens.parts[0]);
}

static const struct bookmark *apply(struct reader *reader, struct span name,
                                    struct object_motion *motion, const double *key_time) {
    const struct bookmark *bookmark = dictionary_find(&reader->bookmarks, name);
    if (!bookmark) {
        struct nearest nearest = nearest_start(name);
        dictionary_offer(&reader->bookmarks, &nearest);
        (void)READER_FAIL(reader, "no bookmark is named '%.*s'%s%s", SPAN_ARGUMENTS(name),
                          key_time ? "" : " (for --view)", nearest.hint);
        return NULL;
    }
    count_use(reader, bookmark);
    for (size_t index = 0; index < ARRAY_COUNT(attributes); index++)
        if (!settings_store(reader, motion, attributes[index], bookmark->values[index], key_time))
            return NULL;
    return !bookmark->lens.given ||
                   lenses_store(reader, motion, bookmark->lens_attribute, bookmark->lens, key_time)
               ? bookmark
               : NULL;
}

bool bookmarks_add_key(struct reader *reader, struct span name, double time) {
    return apply(reader, name, reader->object->motion, &time);
}

bool bookmarks_read_key(struct reader *reader, double time) {
    struct span name;
    if (!reader_take_name(reader, &name))
        return false;
    reader->object->motion->lookat_place = (struct place){0};
    if (dictionary_find(&reader->bookmarks, name))
        return bookmarks_add_key(reader, name, time);
    return links_add(reader, name, (struct link){.kind = LINK_BOOKMARK, .key_time = time});
}

bool bookmarks_make_view(struct reader *reader, const char *name) {
    struct movie_object *view = &reader->movie->view;
    *view = (struct movie_object){.kind = OBJECT_CAMERA, .motion = motion_create()};
    if (!view->motion)
        return error_out_of_memory(reader->err);
    reader->text.place = (struct place){reader->movie->path, 0};
    const struct bookmark *bookmark = apply(reader, span_of(name), view->motion, NULL);
    if (!bookmark)
        return false;
    view->name = bookmark->name;
    view->file = bookmark->place.file;
    view->line = bookmark->place.line;
    return true;
}
