/* Materials, with the values that people give them. */
#ifndef TESTS_AUDIT_LOOKS_H
#define TESTS_AUDIT_LOOKS_H
#include "tests/audit/writer.h"

/* Each writes the statements of the last object. */
void look_of_wall(struct writer *writer);
void look_of_floor(struct writer *writer);
/* Of a closed shape about `size` metres wide, and of a sheet. */
void look_of_solid(struct writer *writer, double size);
void look_of_sheet(struct writer *writer);
/* A pale colour, times the intensity. `beam` is the rest of the line. */
void look_of_light(struct writer *writer, double intensity, const char *beam);
#endif
