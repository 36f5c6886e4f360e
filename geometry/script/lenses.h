/* The forms of `lens` and `focus` that are more than numbers. */
#ifndef GEOMETRY_SCRIPT_LENSES_H
#define GEOMETRY_SCRIPT_LENSES_H
#include "geometry/script/links.h"

/* Each reads what follows its keyword into the current object: as a key at `*key_time`, or as its
 * plain value if that is NULL. */
bool lenses_read_lens(struct reader *reader, const double *key_time);
bool lenses_read_focus(struct reader *reader, const double *key_time);
/* Stores an angle or a focal length in the same way. */
bool lenses_store(struct reader *reader, struct object_motion *motion, enum attribute attribute,
                  struct attribute_value value, const double *key_time);
/* Takes `A` or `MM mm`, and tells which it was. */
bool lenses_read_value(struct reader *reader, enum attribute *attribute,
                       struct attribute_value *value);
/* Once the script is read: finds the object that a `focus` names. */
bool lenses_resolve(struct reader *reader, const struct link *link);
#endif
