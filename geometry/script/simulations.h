/* The statements for fields and captions, and the opening of the sequences that a script names. */
#ifndef GEOMETRY_SCRIPT_SIMULATIONS_H
#define GEOMETRY_SCRIPT_SIMULATIONS_H
#include "geometry/script/reader.h"

bool simulations_read_shade(struct reader *reader);
bool simulations_read_legend(struct reader *reader);
bool simulations_read_caption(struct reader *reader);

/* Applies what the command line chooses to a lone model. `object` is NULL for a script. */
bool simulations_choose(struct reader *reader, struct movie_object *object);
/* Notes it if a lone model's frames do not suit the times of its files. */
void simulations_check_frames(struct reader *reader, const struct movie_object *object);

/* Before the mesh list is loaded: gives a simulation, and a mesh of its own, to each object that
 * needs one. Faults of the input become messages. False only if the system fails. */
bool simulations_open(struct reader *reader);
/* Once the objects' changes are found. */
bool simulations_settle(struct movie *movie, struct error *err);
#endif
