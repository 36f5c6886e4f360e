#include "geometry/script/links.h"

#include "geometry/base/array.h"
#include "geometry/script/actions.h"
#include "geometry/script/bookmarks.h"
#include "geometry/script/lenses.h"
#include "geometry/script/objects.h"

bool links_add(struct reader *reader, struct span name, struct link link) {
    link.name = reader_keep_text(reader, name);
    link.object_index = reader_object_index(reader);
    link.place = reader->text.place;
    if (!link.name || !ARRAY_RESERVE(reader->links, reader->link_capacity, reader->link_count + 1))
        return error_out_of_memory(reader->err);
    reader->links[reader->link_count++] = link;
    return true;
}

bool links_read_parent(struct reader *reader) {
    struct span name;
    return reader_take_last_name(reader, &name) &&
           links_add(reader, name, (struct link){.kind = LINK_PARENT});
}

/* In quotes, "viewer" is an object's name. */
bool links_read_lookat(struct reader *reader) {
    bool is_bare = span_is(reader_peek_word(reader), "viewer");
    struct span name;
    if (!reader_take_last_name(reader, &name))
        return false;
    bool is_viewer = is_bare && span_is(name, "viewer");
    if (is_viewer && reader->object->kind == OBJECT_CAMERA)
        return READER_FAIL(reader, "a camera cannot look at the viewer, which is itself");
    reader->object->motion->lookat_place = reader->text.place;
    return links_add(reader, name, (struct link){.kind = is_viewer ? LINK_VIEWER : LINK_LOOKAT});
}

/* A later `lookat` replaces it, and so do keys, wherever they stand. */
static bool is_last_lookat(const struct object_motion *motion, struct place place) {
    for (int axis = 0; axis < 3; axis++)
        if (motion_channel(motion, ATTRIBUTE_LOOKAT, axis)->track.count > 0 ||
            motion_channel(motion, ATTRIBUTE_LOOKAT, axis)->is_driven)
            return false;
    return motion->lookat_place.file == place.file && motion->lookat_place.line == place.line;
}

static bool resolve_lookat(struct reader *reader, const struct link *link) {
    struct object_motion *motion = reader->object->motion;
    struct movie_object *target = NULL;
    struct nearest nearest = nearest_start(span_of(link->name));
    nearest_offer(&nearest, "viewer");
    if (link->kind == LINK_LOOKAT && !(target = objects_require(reader, nearest)))
        return false;
    if (is_last_lookat(motion, link->place)) {
        motion->target = target;
        motion->faces_viewer = !target;
    } else if (!motion_channel(motion, ATTRIBUTE_LOOKAT, 0)->has_plain &&
               !motion->lookat_place.line) {
        READER_REPORT(reader, MESSAGE_NOTE, "the keys of '%s' override this 'lookat'",
                      reader->object->name);
    }
    return true;
}

static bool resolve(struct reader *reader, const struct link *link) {
    struct object_motion *motion = reader->object->motion;
    struct span name = span_of(link->name);
    switch (link->kind) {
    case LINK_PARENT:
        motion->parent_place = link->place;
        motion->parent = objects_require(reader, nearest_start(name));
        return motion->parent;
    case LINK_CUE:
        return actions_resolve(reader, &reader->cues[link->index], name);
    case LINK_BOOKMARK:
        return bookmarks_add_key(reader, name, link->key_time);
    case LINK_FOCUS:
    case LINK_FOCUS_KEY:
        return lenses_resolve(reader, link);
    default:
        return resolve_lookat(reader, link);
    }
}

bool links_resolve(struct reader *reader) {
    for (size_t index = 0; index < reader->link_count; index++) {
        const struct link *link = &reader->links[index];
        reader->text.place = link->place;
        reader->object = &reader->movie->objects[link->object_index];
        if (!resolve(reader, link) && !reader_recover(reader))
            return false;
    }
    return true;
}
