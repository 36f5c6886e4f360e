/* The statements that can name a picture: `map` and `sky`. Each picture is read once. */
#ifndef GEOMETRY_SCRIPT_PICTURES_H
#define GEOMETRY_SCRIPT_PICTURES_H
#include "geometry/script/reader.h"

bool pictures_read_map(struct reader *reader);
bool pictures_read_sky(struct reader *reader);
/* For --sky, whose file is named from the current folder. */
bool pictures_choose_sky(struct reader *reader, const char *path);
#endif
