#include "geometry/script/lenses.h"

#include "geometry/base/array.h"
#include "geometry/script/numbers.h"
#include "geometry/script/objects.h"
#include "geometry/script/settings.h"

static const char focus_usage[] = "'focus DISTANCE APERTURE' or 'focus NAME APERTURE'";

bool lenses_read_value(struct reader *reader, enum attribute *attribute,
                       struct attribute_value *value) {
    struct span word = reader_peek_word(reader);
    const char *line_end = reader->rest.end;
    struct numbers numbers;
    if (span_length(word) > 2 && span_is((struct span){word.end - 2, word.end}, "mm"))
        reader->rest.end = word.end - 2;
    bool is_read =
        numbers_read_changing(reader, NUMBERS_COUNT(1), "'lens A' or 'lens MM mm'", &numbers);
    reader->rest.end = line_end;
    if (!is_read)
        return false;
    *attribute = reader_accept(reader, "mm") ? ATTRIBUTE_FOCAL_LENGTH : ATTRIBUTE_LENS;
    *value = numbers_as_value(&numbers, 1);
    return true;
}

bool lenses_store(struct reader *reader, struct object_motion *motion, enum attribute attribute,
                  struct attribute_value value, const double *key_time) {
    struct channel *other =
        motion->channels[attribute == ATTRIBUTE_LENS ? ATTRIBUTE_FOCAL_LENGTH : ATTRIBUTE_LENS];
    if (other && key_time && other->track.count > 0)
        return READER_FAIL(reader, "a camera's keys of 'lens' must all be in mm, or none of them");
    if (other && !key_time)
        other->has_plain = false;
    return settings_store(reader, motion, attribute, value, key_time);
}

bool lenses_read_lens(struct reader *reader, const double *key_time) {
    enum attribute attribute;
    struct attribute_value value;
    return lenses_read_value(reader, &attribute, &value) &&
           lenses_store(reader, reader->object->motion, attribute, value, key_time);
}

static bool read_focus_on_object(struct reader *reader, const double *key_time) {
    struct object_motion *motion = reader->object->motion;
    struct focusing *focusing = &motion->focusing;
    uint32_t order = (uint32_t)motion_channel(motion, ATTRIBUTE_FOCUS, 0)->track.count;
    struct span name;
    struct numbers aperture;
    if (!reader_take_name(reader, &name) ||
        !numbers_read_changing(reader, NUMBERS_COUNT(1), focus_usage, &aperture) ||
        !settings_store(reader, motion, ATTRIBUTE_FOCUS,
                        (struct attribute_value){{number_of(0), numbers_item(&aperture, 0)}, 3},
                        key_time))
        return false;
    if (!key_time) {
        focusing->has_plain = true;
        return links_add(reader, name, (struct link){.kind = LINK_FOCUS});
    }
    if (!ARRAY_RESERVE(focusing->marks, focusing->mark_capacity, focusing->mark_count + 1))
        return error_out_of_memory(reader->err);
    focusing->marks[focusing->mark_count] = (struct focus_mark){.key_order = order};
    return links_add(reader, name,
                     (struct link){.kind = LINK_FOCUS_KEY, .index = focusing->mark_count++});
}

bool lenses_read_focus(struct reader *reader, const double *key_time) {
    struct numbers numbers;
    if (numbers_name_is_next(reader))
        return read_focus_on_object(reader, key_time);
    if (!key_time)
        reader->object->motion->focusing.has_plain = false;
    return numbers_read_changing(reader, NUMBERS_COUNT(2), focus_usage, &numbers) &&
           settings_store(reader, reader->object->motion, ATTRIBUTE_FOCUS,
                          numbers_as_value(&numbers, 2), key_time);
}

bool lenses_resolve(struct reader *reader, const struct link *link) {
    struct focusing *focusing = &reader->object->motion->focusing;
    const struct movie_object *target = objects_require(reader, nearest_start(span_of(link->name)));
    if (!target)
        return false;
    *(link->kind == LINK_FOCUS ? &focusing->plain_target_index
                               : &focusing->marks[link->index].target_index) =
        (uint32_t)(target - reader->movie->objects);
    return target != reader->object || READER_FAIL(reader, "a camera cannot focus on itself");
}
