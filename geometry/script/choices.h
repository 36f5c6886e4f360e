/* What the command line chooses, and a model file as a whole shot. */
#ifndef GEOMETRY_SCRIPT_CHOICES_H
#define GEOMETRY_SCRIPT_CHOICES_H
#include "geometry/script/reader.h"

/* Before the meshes are loaded. */
bool choices_apply(struct reader *reader);
/* After: picks the clip of a lone model, if none was chosen. */
void choices_pick_clip(struct reader *reader);
/* Once that is found: gives a lone model its frames. */
bool choices_span_clip(struct reader *reader);
/* Once the span is known: fits --turntable to it. Returns the time of one turn, or 0. */
double choices_span_turntable(struct reader *reader);

/* Once the files' parts are objects: the camera that --camera names, or NULL without it. */
bool choices_find_camera(struct reader *reader, const struct movie_object **camera);
/* Once the objects are ordered: if the plan has no camera, gives it `chosen` or else a file's
 * first. A lone model's picture takes that camera's shape. */
bool choices_use_file_camera(struct reader *reader, const struct movie_object *chosen);
#endif
