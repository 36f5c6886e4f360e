/* The table of statements. */
#ifndef GEOMETRY_SCRIPT_STATEMENTS_H
#define GEOMETRY_SCRIPT_STATEMENTS_H
#include "geometry/script/reader.h"

enum { STATEMENTS_MAX_MIB = 256 }; /* of a script, and of all that it includes */

/* Reads one statement a line to the end of the file, and lists the errors of each among the
 * messages. False if reading had to stop. */
bool statements_read(struct reader *reader);
#endif
