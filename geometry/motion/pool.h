/* Pieces of memory that all last as long as one movie. */
#ifndef GEOMETRY_MOTION_POOL_H
#define GEOMETRY_MOTION_POOL_H
#include <stddef.h>

struct pool; /* NULL is an empty one */

/* Zeroed items. NULL if memory runs out. */
void *pool_take(struct pool **pool, size_t count, size_t item_size);
void pool_destroy(struct pool *pool);
#endif
