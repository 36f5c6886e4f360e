/* Lamps and skies. Each lights the stage about as much as any other, so that none is swamped. */
#ifndef TESTS_AUDIT_LAMPS_H
#define TESTS_AUDIT_LAMPS_H
#include "tests/audit/writer.h"

/* A lamp hangs within this reach of the stage's middle, and below the ceiling. */
#define LAMP_REACH 1.6
#define CEILING_HEIGHT 2.8

/* It travels about `stride` metres over the movie; 0 for a still one. */
void add_lamp(struct writer *writer, double stride);
/* A sun stands on the side of +X, where the windows are. */
void add_sun(struct writer *writer, double strength, bool moves);
void add_sky(struct writer *writer, double strength);
/* Keys that pass through the point at the middle of the movie. */
void add_travel(struct writer *writer, struct triple middle, double stride);
#endif
