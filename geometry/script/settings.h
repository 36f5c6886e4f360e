/* The statements that set numeric attributes, plainly or in a key. */
#ifndef GEOMETRY_SCRIPT_SETTINGS_H
#define GEOMETRY_SCRIPT_SETTINGS_H
#include "geometry/script/reader.h"

/* False if no attribute of an object has that name. */
bool settings_find(struct span keyword, enum attribute *attribute);
/* Our keyword for what other renderers call by this word, or else the word itself. For hints. */
struct span settings_translate(struct span word);
void settings_offer_keywords(struct nearest *nearest);
/* Fails if the statement `keyword`, by setting the attribute, would make the current object both a
 * mirror and a metal-roughness surface. */
bool settings_check_rival(struct reader *reader, enum attribute attribute, const char *keyword);
/* Reads the values after its keyword into the current object: as a key at `*key_time`, or as its
 * plain value if that is NULL. */
bool settings_read(struct reader *reader, enum attribute attribute, const double *key_time);
/* Only reads them, in any of their forms. A position is divided by its W. */
bool settings_read_value(struct reader *reader, enum attribute attribute,
                         struct attribute_value *value);
/* Checks a value and stores it in the same way. In a key, t is the key's time. */
bool settings_store(struct reader *reader, struct object_motion *motion, enum attribute attribute,
                    struct attribute_value value, const double *key_time);
/* Whether a word such as z=3 is next. */
bool settings_axis_is_next(const struct reader *reader);
/* Warns unless the current object is of one of the kinds, each a bit. */
void settings_expect_kinds(struct reader *reader, const char *keyword, unsigned kinds);
/* The words that follow `curve` or `algorithm`, and `enabled`. */
bool settings_read_curve(struct reader *reader, enum curve *curve);
bool settings_read_enabled(struct reader *reader, bool *is_enabled);
#endif
