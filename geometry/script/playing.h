/* The statements `play`, `morph` and `lamps`, and the names that they take from a file. */
#ifndef GEOMETRY_SCRIPT_PLAYING_H
#define GEOMETRY_SCRIPT_PLAYING_H
#include "geometry/script/reader.h"

bool playing_read_play(struct reader *reader);
bool playing_read_lamps(struct reader *reader);
bool playing_read_morph(struct reader *reader);
bool playing_read_morph_key(struct reader *reader, double time);

/* Once the files are loaded: finds the clips and morphs. A wrong name becomes an error among the
 * messages. */
void playing_resolve(struct reader *reader);
#endif
