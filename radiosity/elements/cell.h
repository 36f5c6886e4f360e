/* One square of a lattice: the elements at its four corners, copied field by field so that a point
 * weighs them all at once. Neighbouring pixels fall in the same cells, so each thread keeps those
 * that it met last. */
#ifndef RADIOSITY_ELEMENTS_CELL_H
#define RADIOSITY_ELEMENTS_CELL_H
#include "radiosity/elements/element.h"

enum { CORNER_COUNT = 4, KEPT_CELL_COUNT = 256 };

/* A number for each corner. */
typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_mask __attribute__((vector_size(16)));

struct cell_light {
    quad value[3], tilt[3], slant, error, noise;
};

struct cell {
    struct element_name name; /* of the first corner, but for the slab */
    quad_mask slabs;
    bool is_filled;
    uint8_t loaded[PART_COUNT]; /* a bit for each corner whose part is copied here */
    struct element *elements[CORNER_COUNT];
    quad exists; /* 1 or 0 */
    quad position[3], normal[3], shading_normal[3];
    quad clear_square, ambient;
    struct cell_light lights[PART_COUNT - PART_DIRECT];
};

struct lighting_reader;

/* The cell with its sites loaded. It is good until the next call for the same level. */
struct cell *cell_find(struct lighting_reader *reader, const struct element_name *name,
                       quad_mask slabs);
void cell_load(struct lighting_reader *reader, struct cell *cell, enum element_part part,
               unsigned corners);

/* `corners` has a bit for each. */
static inline void cell_need(struct lighting_reader *reader, struct cell *cell,
                             enum element_part part, unsigned corners) {
    if (corners & ~(unsigned)cell->loaded[part])
        cell_load(reader, cell, part, corners & ~(unsigned)cell->loaded[part]);
}

static inline float quad_sum(quad values) {
    return (values[0] + values[2]) + (values[1] + values[3]);
}

static inline quad quad_where(quad_mask condition, quad values) {
    return (quad)(condition & (quad_mask)values);
}

static inline quad quad_abs(quad values) {
    return (quad)((quad_mask)values & INT32_MAX);
}

/* 1 up to `from`, falling to 0 at `to`. */
static inline quad quad_fall(quad values, float from, float to) {
    quad fallen = (values - from) * (1 / (to - from));
    quad left = 1 - quad_where(fallen > 0, fallen);
    return quad_where(left > 0, left);
}

static inline quad quad_dot(const quad vectors[3], vec3 other) {
    return vectors[0] * other.x + vectors[1] * other.y + vectors[2] * other.z;
}

static inline unsigned quad_bits(quad_mask condition) {
#ifdef __SSE__
    return (unsigned)_mm_movemask_ps((quad)condition);
#else
    return (unsigned)((condition[0] & 1) | (condition[1] & 2) | (condition[2] & 4) |
                      (condition[3] & 8));
#endif
}
#endif
