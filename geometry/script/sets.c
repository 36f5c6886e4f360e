#include "geometry/script/sets.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/motion/motion.h"

bool sets_overrule(struct reader *reader, struct span keyword) {
    static const char *const settings[] = {"image",     "time",      "fps",      "shutter",
                                           "sky",       "fog",       "exposure", "tonemap",
                                           "antialias", "background"};
    for (size_t index = 0; index < ARRAY_COUNT(settings); index++) {
        if (!span_is(keyword, settings[index]))
            continue;
        if (reader->sets.depth > 0)
            return reader->sets.said >> index & 1;
        reader->sets.said |= 1U << index;
    }
    return false;
}

bool sets_note_cameras(struct reader *reader, uint32_t first_index) {
    struct sets *sets = &reader->sets;
    /* Those of the sets within it are listed again in their turn. */
    while (sets->camera_count > 0 && sets->cameras[sets->camera_count - 1] >= first_index)
        sets->camera_count--;
    for (uint32_t index = first_index; index < reader->movie->object_count; index++) {
        if (reader->movie->objects[index].kind != OBJECT_CAMERA)
            continue;
        if (!ARRAY_RESERVE(sets->cameras, sets->camera_capacity, sets->camera_count + 1))
            return error_out_of_memory(reader->err);
        sets->cameras[sets->camera_count++] = index;
    }
    return true;
}

static int compare_indices(const void *first, const void *second) {
    uint32_t one = *(const uint32_t *)first, other = *(const uint32_t *)second;
    return (one > other) - (one < other);
}

bool sets_is_camera(const struct reader *reader, const struct movie_object *object) {
    uint32_t index = (uint32_t)(object - reader->movie->objects);
    return reader->sets.camera_count > 0 &&
           bsearch(&index, reader->sets.cameras, reader->sets.camera_count, sizeof index,
                   compare_indices);
}

static bool has_own_camera(const struct reader *reader, uint32_t first_index) {
    for (uint32_t index = first_index; index < reader->movie->object_count; index++) {
        const struct movie_object *object = &reader->movie->objects[index];
        if (object->kind == OBJECT_CAMERA && object->motion->is_enabled &&
            !sets_is_camera(reader, object))
            return true;
    }
    return false;
}

/* Nor do their keys then set the movie's span. */
void sets_yield_cameras(struct reader *reader, uint32_t first_index) {
    if (!has_own_camera(reader, first_index))
        return;
    for (size_t index = 0; index < reader->sets.camera_count; index++) {
        struct object_motion *motion = reader->movie->objects[reader->sets.cameras[index]].motion;
        if (reader->sets.cameras[index] < first_index)
            continue;
        motion->is_enabled = false;
        motion->key_times = interval_empty();
    }
}
