/* A tone map that is given as a picture of a lattice of colours, as docs/script.md lays it out. */
#ifndef RENDER_FILM_TONE_TABLE_H
#define RENDER_FILM_TONE_TABLE_H
#include "geometry/texture/texture.h"

/* Gives linear light. The table is N texels wide and N squared high, and holds the screen's signal.
 */
vec3 tone_table_show(const struct texture *table, vec3 radiance);
#endif
