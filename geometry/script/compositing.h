/* Statements for frames that will be laid over others. */
#ifndef GEOMETRY_SCRIPT_COMPOSITING_H
#define GEOMETRY_SCRIPT_COMPOSITING_H
#include "geometry/script/reader.h"

bool compositing_read_hide(struct reader *reader);
bool compositing_read_holdout(struct reader *reader);
bool compositing_read_catcher(struct reader *reader);
bool compositing_read_background(struct reader *reader);
bool compositing_read_antialias(struct reader *reader);

#endif
