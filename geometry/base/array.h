/* Growth of plain C arrays. */
#ifndef GEOMETRY_BASE_ARRAY_H
#define GEOMETRY_BASE_ARRAY_H
#include <stdbool.h>
#include <stddef.h>

#define ARRAY_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Makes room for `needed` items behind the pointer `items`, whose size_t `capacity` it updates.
 * False if memory runs out; the array is then as it was. */
#define ARRAY_RESERVE(items, capacity, needed)                                                     \
    ((needed) <= (capacity) || array_grow((void *)&(items), &(capacity), (needed), sizeof *(items)))

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);
/* Zeroed items. NULL only if memory runs out, even for a count of zero. */
void *array_create(size_t count, size_t item_size);
#endif
