/* The light of micropolygons, in a table of fixed size where a newcomer takes the place of whatever
 * was there. Threads share it without a lock. */
#ifndef RADIOSITY_ELEMENTS_MICROPOLYGON_TABLE_H
#define RADIOSITY_ELEMENTS_MICROPOLYGON_TABLE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct packed_light {
    uint64_t color;
    uint32_t beam;
};

/* Starts zeroed, and then remembers nothing. */
struct micropolygon_table {
    struct micropolygon_row *rows;
    size_t row_count;
};

/* Makes room for about `count`, unless it has some. False if memory runs out. */
bool micropolygon_table_reserve(struct micropolygon_table *table, size_t count, size_t limit_bytes);
size_t micropolygon_table_bytes(const struct micropolygon_table *table);
void micropolygon_table_clear(struct micropolygon_table *table);
/* A key is a well-mixed digest, and not 0. */
bool micropolygon_table_find(const struct micropolygon_table *table, uint64_t key,
                             struct packed_light *light);
void micropolygon_table_keep(struct micropolygon_table *table, uint64_t key,
                             struct packed_light light);
#endif
