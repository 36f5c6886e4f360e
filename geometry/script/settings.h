/* The statements that set an object's numeric attributes, plainly or in a key. */
#ifndef GEOMETRY_SCRIPT_SETTINGS_H
#define GEOMETRY_SCRIPT_SETTINGS_H
#include "geometry/script/nearest.h"
#include "geometry/script/reader.h"

bool settings_has_keyword(struct span keyword);
void settings_offer_keywords(struct nearest *nearest);
/* Reads the values after one of those keywords into the current object: as a key at `*key_time`,
 * or as its plain value if that is NULL. */
bool settings_read(struct reader *reader, struct span keyword, const double *key_time);
#endif
