/* Blender tries every action on every object that has any, and writes each pair as a clip named
 * Object|Action. Played together, they would give a door the camera's motion. It does not say which
 * pairs are meant, but it names a new action after its object: DoorAction, or DoorAction.001. */
#include <string.h>

#include "geometry/import/fbx/steps.h"

/* With the bar after it. Empty if the name has none. */
static struct span object_of(const struct fbx_object *stack) {
    const char *name = stack->name.begin,
               *bar = fbx_is(stack, "AnimationStack", NULL) ? strchr(name, '|') : NULL;
    return (struct span){name, bar ? bar + 1 : name};
}

static bool is_own(const struct fbx_object *stack) {
    struct span object = object_of(stack);
    size_t length = span_length(object);
    return length > 0 && strncmp(object.begin, object.end, length - 1) == 0 &&
           span_starts_with(span_of(object.end + length - 1), "Action");
}

static bool is_of_another(const struct fbx_file *file, const struct fbx_object *stack) {
    if (is_own(stack))
        return false;
    for (const struct fbx_object *other = file->objects; other < file->objects + file->object_count;
         other++)
        if (is_own(other) && strcmp(object_of(other).end, object_of(stack).end) == 0)
            return true;
    return false;
}

/* An object that has only the actions of others shares one of them. */
bool fbx_is_stray(const struct session *session, const struct fbx_object *stack) {
    const struct fbx_file *file = session->document;
    struct span object = object_of(stack);
    if (!session_is_from_blender(session) || span_length(object) == 0 ||
        !is_of_another(file, stack))
        return false;
    for (const struct fbx_object *other = file->objects; other < file->objects + file->object_count;
         other++)
        if (span_length(object_of(other)) == span_length(object) &&
            memcmp(other->name.begin, object.begin, span_length(object)) == 0 &&
            !is_of_another(file, other))
            return true;
    return false;
}
