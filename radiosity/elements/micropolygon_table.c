#include "radiosity/elements/micropolygon_table.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A row fills one line of the processor's cache. */
enum { ROW_LENGTH = 3 };

/* The check is the key with both words mixed in, so an entry that two threads wrote at once, or
 * that is read while being written, matches no key (Hyatt and Mann 2002). */
struct micropolygon_row {
    _Atomic uint64_t checks[ROW_LENGTH], colors[ROW_LENGTH];
    _Atomic uint32_t beams[ROW_LENGTH], next;
};

static uint64_t check_of(uint64_t key, struct packed_light words) {
    return key ^ words.color ^ words.beam * 0x9e3779b97f4a7c15u;
}

static struct micropolygon_row *row_of(const struct micropolygon_table *table, uint64_t key) {
    return &table->rows[(key >> 32) * table->row_count >> 32];
}

bool micropolygon_table_reserve(struct micropolygon_table *table, size_t count,
                                size_t limit_bytes) {
    size_t row_count = MIN(count / ROW_LENGTH, limit_bytes / sizeof *table->rows);
    if (table->rows || !row_count)
        return true;
    table->rows = aligned_alloc(sizeof *table->rows, row_count * sizeof *table->rows);
    if (!table->rows)
        return false;
    memset(table->rows, 0, row_count * sizeof *table->rows);
    table->row_count = row_count;
    return true;
}

size_t micropolygon_table_bytes(const struct micropolygon_table *table) {
    return table->row_count * sizeof *table->rows;
}

void micropolygon_table_clear(struct micropolygon_table *table) {
    free(table->rows);
    *table = (struct micropolygon_table){0};
}

bool micropolygon_table_find(const struct micropolygon_table *table, uint64_t key,
                             struct packed_light *light) {
    for (int place = 0; table->rows && place < ROW_LENGTH; place++) {
        struct micropolygon_row *row = row_of(table, key);
        struct packed_light words = {row->colors[place], row->beams[place]};
        if (row->checks[place] == check_of(key, words)) {
            *light = words;
            return true;
        }
    }
    return false;
}

void micropolygon_table_keep(struct micropolygon_table *table, uint64_t key,
                             struct packed_light light) {
    if (!table->rows)
        return;
    struct micropolygon_row *row = row_of(table, key);

    uint32_t place = row->next++ % ROW_LENGTH;
    atomic_store_explicit(&row->colors[place], light.color, memory_order_relaxed);
    atomic_store_explicit(&row->beams[place], light.beam, memory_order_relaxed);
    atomic_store_explicit(&row->checks[place], check_of(key, light), memory_order_relaxed);
}
