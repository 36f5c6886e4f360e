#include "geometry/motion/pool.h"

#include <stdint.h>
#include <stdlib.h>

struct pool {
    struct pool *earlier;
    max_align_t items[];
};

void *pool_take(struct pool **pool, size_t count, size_t item_size) {
    if (count > (SIZE_MAX - sizeof **pool) / item_size)
        return NULL;
    struct pool *piece = calloc(1, sizeof *piece + count * item_size);
    if (!piece)
        return NULL;
    piece->earlier = *pool;
    *pool = piece;
    return piece->items;
}

void pool_destroy(struct pool *pool) {
    while (pool) {
        struct pool *earlier = pool->earlier;
        free(pool);
        pool = earlier;
    }
}
