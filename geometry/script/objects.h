/* Defining objects, finding them by name, and giving them their prototypes. */
#ifndef GEOMETRY_SCRIPT_OBJECTS_H
#define GEOMETRY_SCRIPT_OBJECTS_H
#include "geometry/script/reader.h"

enum { OBJECTS_MAX_COUNT = 250000 };

/* Whether it is UTF-8 of an allowed length. */
bool objects_is_valid_name(struct span name);
bool objects_check_name(struct reader *reader, struct span name);
/* NULL if there is none. */
struct movie_object *objects_find(const struct reader *reader, struct span name);
/* Finds the one that was typed, or fails with a hint. `nearest` may hold other candidates. */
struct movie_object *objects_require(struct reader *reader, struct nearest nearest);
/* Makes the object the reader's current one. It is a point until it gets a prototype. */
bool objects_define(struct reader *reader, struct span name);
/* Gives the object just defined a built-in shape, an earlier object's, or a mesh file's. */
bool objects_set_prototype(struct reader *reader, struct span name);

/* The statements `object`, `points`, `colors` and `normals`. */
bool objects_read(struct reader *reader);
bool objects_read_points(struct reader *reader);
bool objects_read_colors(struct reader *reader);
bool objects_read_normals(struct reader *reader);
#endif
