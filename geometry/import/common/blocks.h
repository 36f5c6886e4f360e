/* Blocks of memory that are all freed together. */
#ifndef GEOMETRY_IMPORT_COMMON_BLOCKS_H
#define GEOMETRY_IMPORT_COMMON_BLOCKS_H
#include <stdlib.h>

#include "geometry/base/array.h"

/* Starts zeroed. */
struct blocks {
    void **items;
    size_t count, capacity;
};

/* Takes over a block from malloc. If memory runs out it frees the block, and is false. */
static inline bool blocks_add(struct blocks *blocks, void *block) {
    if (!ARRAY_RESERVE(blocks->items, blocks->capacity, blocks->count + 1)) {
        free(block);
        return false;
    }
    blocks->items[blocks->count++] = block;
    return true;
}

static inline void blocks_clear(struct blocks *blocks) {
    for (size_t index = 0; index < blocks->count; index++)
        free(blocks->items[index]);
    free((void *)blocks->items);
    *blocks = (struct blocks){0};
}
#endif
