/* Numbers that may follow the time. */
#ifndef GEOMETRY_MOTION_FORMULA_H
#define GEOMETRY_MOTION_FORMULA_H
#include <stdint.h>

#include "geometry/base/error.h"
#include "geometry/base/interval.h"

enum operation {
    OPERATION_TIME,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_POWER,
    OPERATION_MODULO,
    OPERATION_MIN,
    OPERATION_MAX,
    OPERATION_SIN,
    OPERATION_COS,
    OPERATION_TAN,
    OPERATION_SQRT,
    OPERATION_ABS,
    OPERATION_FLOOR,
    OPERATION_EXP
};

/* The constant `value`, unless it has a formula. */
struct number {
    double value;
    const struct formula *formula;
};

/* Every formula uses the time: parts that do not are worked out when they are read. */
struct formula {
    enum operation operation;
    uint32_t step_count;       /* of one evaluation */
    struct number left, right; /* a function of one argument has it on the left */
    struct place place;
};

static inline struct number number_of(double value) {
    return (struct number){value, NULL};
}

/* NaN unless the arguments and the result are all finite. */
double operation_apply(enum operation operation, double left, double right);
/* NaN if any step gives no finite number. */
double number_at(struct number number, double time);
/* Bounds the number at all of those times. Where low equals high, it always has the same bits. */
struct interval number_range(struct number number, struct interval times);
#endif
