/* Names of objects that may be defined further down. */
#ifndef GEOMETRY_SCRIPT_LINKS_H
#define GEOMETRY_SCRIPT_LINKS_H
#include "geometry/script/reader.h"

struct link {
    enum link_kind {
        LINK_PARENT,
        LINK_LOOKAT,
        LINK_VIEWER,
        LINK_CUE,
        LINK_BOOKMARK,
        LINK_FOCUS,
        LINK_FOCUS_KEY
    } kind;
    uint32_t object_index;
    const char *name;
    struct place place;
    size_t index; /* of the cue, or the mark of focus */
    double key_time;
};

/* Gives the link the name, the current object and the current line. */
bool links_add(struct reader *reader, struct span name, struct link link);
bool links_read_parent(struct reader *reader);
bool links_read_lookat(struct reader *reader);
/* Once the script is read. Lists what cannot be found as errors; false if reading must stop. */
bool links_resolve(struct reader *reader);
#endif
