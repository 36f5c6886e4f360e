/* The `clock` statement and attribute. A clock may be used above its definition. */
#ifndef GEOMETRY_SCRIPT_CLOCKS_H
#define GEOMETRY_SCRIPT_CLOCKS_H
#include "geometry/script/reader.h"

bool clocks_read(struct reader *reader);
/* Once the script is read: lists undefined clocks and cycles as errors, and cuts the cycles. False
 * if reading must stop. */
bool clocks_resolve(struct reader *reader);
#endif
