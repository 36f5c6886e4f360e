/* Hands the tiles of one picture to threads as they become free, on one rank or on several.
 * Each rank draws a compact part, since an element that two of them need is worked out by both. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_TILES_H
#define RENDER_INTEGRATORS_TWO_PASS_TILES_H
#include "radiosity/base/team.h"
#include "render/camera/lens.h"

enum { TILE_SIZE = 16 };

static inline uint32_t tiles_across(const struct film *film) {
    return (film->width + TILE_SIZE - 1) / TILE_SIZE;
}

static inline uint32_t tiles_count(const struct film *film) {
    return tiles_across(film) * ((film->height + TILE_SIZE - 1) / TILE_SIZE);
}

/* Columns and rows of tiles, without the right and the bottom one. */
struct tile_range {
    uint32_t left, top, right, bottom;
};

/* Those of the film's tiles that the box touches. */
struct tile_range tiles_under(const struct film *film, struct pixel_box box);

/* One of 2^depth equal parts of the shutter, for the tiles that take so many. */
struct slice {
    const uint8_t *depths; /* of each tile, row by row; NULL stands for zeros */
    uint32_t depth, index;
    /* NULL, or for each tile a bit for each of its blocks that is wanted, row by row. */
    const uint16_t *blocks;
};

/* A packet covers a block of 4 by 4 pixels. */
enum { BLOCK_SIZE = 4, BLOCKS_ALONG = TILE_SIZE / BLOCK_SIZE, ALL_BLOCKS = 0xffff };

static inline unsigned slice_blocks(const struct slice *slice, const struct film *film, uint32_t x,
                                    uint32_t y) {
    return slice->blocks ? slice->blocks[y / TILE_SIZE * tiles_across(film) + x / TILE_SIZE]
                         : ALL_BLOCKS;
}

static inline uint32_t slice_count(const struct slice *slice) {
    return 1u << slice->depth;
}

static inline bool slice_has_pixel(const struct slice *slice, const struct film *film, uint32_t x,
                                   uint32_t y) {
    return slice_blocks(slice, film, x, y) &&
           (!slice->depths ||
            slice->depths[y / TILE_SIZE * tiles_across(film) + x / TILE_SIZE] == slice->depth);
}

struct tiles;

/* Borrows the team. Gives those of the film's tiles that meet the region. On failure fills err and
 * returns NULL. */
struct tiles *tiles_create(const struct team *team, const struct film *film, struct region region,
                           struct error *err);
/* Gives the corner of a tile, in pixels. False once none is left. Any thread may call. */
bool tiles_take(struct tiles *tiles, uint32_t *left, uint32_t *top);
/* When all are drawn, on every rank: gives all of them each pixel as the rank that drew it has it.
 */
void tiles_share(const struct tiles *tiles, const struct film *film);
void tiles_destroy(struct tiles *tiles); /* accepts NULL */
#endif
