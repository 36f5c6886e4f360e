/* The words of `map KIND text`, as textures. */
#ifndef GEOMETRY_SCRIPT_LABELS_H
#define GEOMETRY_SCRIPT_LABELS_H
#include "geometry/script/reader.h"

/* Draws each text once. An empty `font_name` is the default font. */
bool labels_find(struct reader *reader, struct span words, struct span font_name,
                 const struct texture **texture);
#endif
