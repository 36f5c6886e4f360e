/* The statements `move`, `turn`, `resize` and `coloring`. */
#ifndef GEOMETRY_SCRIPT_ACTIONS_H
#define GEOMETRY_SCRIPT_ACTIONS_H
#include "geometry/script/reader.h"

bool actions_read_move(struct reader *reader);
bool actions_read_turn(struct reader *reader);
bool actions_read_resize(struct reader *reader);
bool actions_read_coloring(struct reader *reader);
/* Once all objects are known: finds what a cue of the current object names. */
bool actions_resolve(struct reader *reader, struct cue *cue, struct span name);
/* Once the movie's span is known and its interpolations are laid. */
bool actions_lay(struct reader *reader);
#endif
