/* The light of specks, in a table of fixed size where a newcomer takes the place of whatever was
 * there. Threads share it without a lock. */
#ifndef RADIOSITY_ELEMENTS_SPECK_TABLE_H
#define RADIOSITY_ELEMENTS_SPECK_TABLE_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/vector.h"

/* Starts zeroed, and then remembers nothing. */
struct speck_table {
    struct speck_row *rows;
    size_t row_count;
};

/* Makes room for about `count`, unless it has some. False if memory runs out. */
bool speck_table_reserve(struct speck_table *table, size_t count, size_t limit_bytes);
size_t speck_table_bytes(const struct speck_table *table);
void speck_table_clear(struct speck_table *table);
/* A key is a well-mixed digest, and not 0. */
bool speck_table_find(const struct speck_table *table, uint64_t key, vec3 *light);
void speck_table_keep(struct speck_table *table, uint64_t key, vec3 light);
#endif
