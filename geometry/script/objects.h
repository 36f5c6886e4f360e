/* Defining objects, finding them by name, and giving them their prototypes. */
#ifndef GEOMETRY_SCRIPT_OBJECTS_H
#define GEOMETRY_SCRIPT_OBJECTS_H
#include "geometry/script/reader.h"

enum { OBJECTS_MAX_COUNT = 250000 };

/* Whether it is UTF-8 of an allowed length. */
bool objects_is_valid_name(struct span name);
/* Both make the object the reader's current one. */
bool objects_define(struct reader *reader, struct span name);
bool objects_reopen(struct reader *reader, struct span name);
/* Gives the object just defined a built-in shape, an earlier object's, or a mesh file's. */
bool objects_set_prototype(struct reader *reader, struct span name);
#endif
