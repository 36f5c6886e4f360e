/* The statement `let`, and the values that --set puts in place of its own. */
#ifndef GEOMETRY_SCRIPT_LETS_H
#define GEOMETRY_SCRIPT_LETS_H
#include "geometry/script/reader.h"

bool lets_read(struct reader *reader);
/* Once the script is read: whether an override met no `let` only because of its letter case. Such
 * ones are marked in `choices`, with which the script is to be read again. */
bool lets_loosen_overrides(const struct reader *reader, struct script_choices *choices);
/* Fails if one met no `let`. */
bool lets_check_overrides(struct reader *reader);
#endif
