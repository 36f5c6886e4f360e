/* Saved views. */
#ifndef GEOMETRY_SCRIPT_BOOKMARKS_H
#define GEOMETRY_SCRIPT_BOOKMARKS_H
#include "geometry/script/reader.h"

bool bookmarks_read(struct reader *reader);
/* What follows `key T bookmark`. The bookmark may be defined further down. */
bool bookmarks_read_key(struct reader *reader, double time);
/* Keys the current object to a bookmark that must be known by now. */
bool bookmarks_add_key(struct reader *reader, struct span name, double time);
/* Makes the movie's `view` of it. */
bool bookmarks_make_view(struct reader *reader, const char *name);
#endif
