/* The ways to write a colour. */
#ifndef GEOMETRY_SCRIPT_COLORS_H
#define GEOMETRY_SCRIPT_COLORS_H
#include "geometry/motion/attribute.h"
#include "geometry/script/reader.h"

/* Takes numbers, `hsv`, `hex` or a CSS name, and any alpha. The result is linear. */
bool colors_read(struct reader *reader, struct attribute_value *value);
/* False if CSS has no colour of that name. */
bool colors_find(struct span name, struct attribute_value *value);
void colors_offer(struct nearest *nearest);
#endif
