/* Small scenes, such as people build: a setting, a few things in it, lamps, a sky, a unit of length
 * and a kind of motion, each drawn by the seed apart from the others. */
#ifndef TESTS_AUDIT_GENERATOR_H
#define TESTS_AUDIT_GENERATOR_H
#include "geometry/base/error.h"
#include "tests/audit/writer.h"

/* The size that the script names, and the frame to judge. */
enum { SCENE_WIDTH = 64, SCENE_HEIGHT = 48, SCENE_FRAME = 3 };

/* Fills in the script, which has no `exposure` yet, its tags, and the count of its numbers. */
void generate_scene(struct writer *writer, uint32_t seed, struct nudge nudge);
/* The sky maps and textures that the scripts name, for the folder in which they will lie. */
bool generate_pictures(const char *folder, struct error *err);
#endif
