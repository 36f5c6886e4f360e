/* The table of statements. */
#ifndef GEOMETRY_SCRIPT_STATEMENTS_H
#define GEOMETRY_SCRIPT_STATEMENTS_H
#include "geometry/script/reader.h"

/* Reads one statement a line to the end of the file. */
bool statements_read(struct reader *reader);
#endif
