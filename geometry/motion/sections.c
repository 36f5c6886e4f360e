#include "geometry/motion/sections.h"

#include <stdlib.h>
#include <string.h>

struct section *sections_add(struct section **list, const char *name, struct place place) {
    struct section *section = malloc(sizeof *section);
    if (!section)
        return NULL;
    *section = (struct section){name, place, motion_create(), *list};
    *list = section;
    return section->motion ? section : NULL;
}

void sections_destroy(struct section *list) {
    while (list) {
        struct section *next = list->next;
        motion_destroy(list->motion);
        free(list);
        list = next;
    }
}

static bool copy_channel(struct object_motion *motion, enum attribute attribute, int component,
                         const struct channel *said) {
    if (said->has_plain && !motion_set_plain(motion, attribute, component, said->plain))
        return false;
    for (size_t index = 0; index < said->track.count; index++)
        if (!motion_add_key(motion, attribute, component, said->track.keys[index]))
            return false;
    return true;
}

/* A part takes what it does not say from beneath, just as a copy does from its prototype. */
struct object_motion *sections_lay(struct section **list, const struct section *section,
                                   const struct object_motion *under) {
    if (!sections_add(list, section->name, section->place))
        return NULL;
    struct object_motion *motion = (*list)->motion;
    *motion = *section->motion;
    memset((void *)motion->channels, 0, sizeof motion->channels);
    motion->lender = under;
    motion->curve = under->curve;
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        for (int component = 0; component < attribute_traits(attribute)->width; component++)
            if (!copy_channel(motion, attribute, component,
                              motion_channel(section->motion, attribute, component)))
                return NULL;
    return motion_finish(motion) ? motion : NULL;
}
