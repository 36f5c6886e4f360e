/* Hands the tiles of one picture to threads as they become free, on one rank or on several.
 * Each rank draws a compact part, since an element that two of them need is worked out by both. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_TILES_H
#define RENDER_INTEGRATORS_TWO_PASS_TILES_H
#include "radiosity/base/team.h"
#include "render/film/film.h"

enum { TILE_SIZE = 16 };

struct tiles;

/* Borrows the team. Only the size of the film is used. On failure fills err and returns NULL. */
struct tiles *tiles_create(const struct team *team, const struct film *film, struct error *err);
/* Gives the corner of a tile, in pixels. False once none is left. Any thread may call. */
bool tiles_take(struct tiles *tiles, uint32_t *left, uint32_t *top);
/* When all are drawn, on every rank: gives all of them each pixel as the rank that drew it has it.
 */
void tiles_share(const struct tiles *tiles, const struct film *film);
void tiles_destroy(struct tiles *tiles); /* accepts NULL */
#endif
