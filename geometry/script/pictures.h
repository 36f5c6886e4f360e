/* The pictures that a script names, and the statement `sky`. */
#ifndef GEOMETRY_SCRIPT_PICTURES_H
#define GEOMETRY_SCRIPT_PICTURES_H
#include "geometry/script/reader.h"

bool pictures_read_sky(struct reader *reader);
bool pictures_read_tone_table(struct reader *reader);
/* For --sky, whose file is named from the current folder. */
bool pictures_choose_sky(struct reader *reader, const char *path);

/* A file's name, up to the first of these keywords, of which the last is NULL. */
bool pictures_take_file_name(struct reader *reader, const char *const *keywords, struct span *name);
/* Reads each file once. One that may be missing gives a warning and NULL. */
bool pictures_find(struct reader *reader, struct span name, enum texture_meaning meaning,
                   bool may_be_missing, const struct texture **texture);
/* Gives the texture to the movie, even on failure, and lists it among the reader's. */
bool pictures_keep(struct reader *reader, const char *identity, struct texture *texture);
#endif
