/* Hands the tiles of one picture to threads as they become free, on one rank or on several.
 * Each rank draws a compact part, since an element that two of them need is worked out by both. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_TILES_H
#define RENDER_INTEGRATORS_TWO_PASS_TILES_H
#include "render/app/farm/ranks.h"
#include "render/film/image.h"

enum { TILE_SIZE = 16 };

struct tiles;

/* Only the size of the image is used. On failure fills err and returns NULL. */
struct tiles *tiles_create(struct ranks *ranks, const struct image *image, struct error *err);
/* Gives the corner of a tile, in pixels. False once none is left. Any thread may call. */
bool tiles_take(struct tiles *tiles, uint32_t *left, uint32_t *top);
/* When all are drawn, on every rank: gives all of them each pixel's item as the rank that drew it
 * has it. `items` may be NULL on all. */
void tiles_share(const struct tiles *tiles, void *items, size_t item_size);
void tiles_destroy(struct tiles *tiles); /* accepts NULL */
#endif
