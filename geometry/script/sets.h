/* A whole movie that another includes as its set. Its cameras and its settings, such as `image` or
 * `sky`, serve only where the other has none of its own. */
#ifndef GEOMETRY_SCRIPT_SETS_H
#define GEOMETRY_SCRIPT_SETS_H
#include "geometry/script/reader.h"

/* Call for each statement. Whether it is a set's, and gives way to one that was read before. */
bool sets_overrule(struct reader *reader, struct span keyword);
/* Call once a set is read, whose objects start at that index. False if memory runs out. */
bool sets_note_cameras(struct reader *reader, uint32_t first_index);
/* Whether a new object may take its name. */
bool sets_is_camera(const struct reader *reader, const struct movie_object *object);
/* Once a movie is read, whose objects start at that index: if it has a camera of its own, those of
 * its sets are disabled. */
void sets_yield_cameras(struct reader *reader, uint32_t first_index);
#endif
