#include "geometry/motion/formula.h"

#include <math.h>

#include "geometry/motion/rotation.h"

static double trigonometry(enum operation operation, double degrees) {
    double sine = 0, cosine = 1;
    rotation_sine_cosine(degrees, &sine, &cosine);
    return operation == OPERATION_SIN ? sine : operation == OPERATION_COS ? cosine : sine / cosine;
}

static double modulo(double value, double modulus) {
    double rest = fmod(value, modulus);
    return rest < 0 ? rest + fabs(modulus) : rest;
}

static double calculate(enum operation operation, double left, double right) {
    switch (operation) {
    case OPERATION_ADD:
        return left + right;
    case OPERATION_SUBTRACT:
        return left - right;
    case OPERATION_MULTIPLY:
        return left * right;
    case OPERATION_DIVIDE:
        return left / right;
    case OPERATION_POWER:
        return pow(left, right);
    case OPERATION_MODULO:
        return modulo(left, right);
    case OPERATION_MIN:
        return fmin(left, right);
    case OPERATION_MAX:
        return fmax(left, right);
    case OPERATION_SQRT:
        return sqrt(left);
    case OPERATION_ABS:
        return fabs(left);
    case OPERATION_FLOOR:
        return floor(left);
    case OPERATION_EXP:
        return exp(left);
    default:
        return trigonometry(operation, left);
    }
}

double operation_apply(enum operation operation, double left, double right) {
    if (!isfinite(left) || !isfinite(right))
        return NAN;
    double result = calculate(operation, left, right);
    return isfinite(result) ? result + 0.0 : NAN;
}

double number_at(struct number number, double time) {
    const struct formula *formula = number.formula;
    if (!formula)
        return number.value;
    if (formula->operation == OPERATION_TIME)
        return time;
    return operation_apply(formula->operation, number_at(formula->left, time),
                           number_at(formula->right, time));
}

static bool holds_zero(struct interval interval) {
    return interval.low <= 0 && interval.high >= 0;
}

/* Bounds an operation that is monotonic in each argument. */
static struct interval range_of_corners(enum operation operation, struct interval left,
                                        struct interval right) {
    struct interval range = interval_empty();
    for (int corner = 0; corner < 4; corner++) {
        double value = operation_apply(operation, corner & 1 ? left.high : left.low,
                                       corner & 2 ? right.high : right.low);
        range = interval_join(range, interval_of(value));
    }
    return range;
}

/* The same, for one that may turn about where its first argument is 0. */
static struct interval range_about_zero(enum operation operation, struct interval left,
                                        struct interval right) {
    struct interval range = range_of_corners(operation, left, right);
    return holds_zero(left)
               ? interval_join(range, range_of_corners(operation, interval_of(0), right))
               : range;
}

/* Twice the ends' magnitude is far more than rounding can add between them. */
static struct interval tangent_range(struct interval degrees) {
    double reach = 2 * interval_magnitude(range_of_corners(OPERATION_TAN, degrees, interval_of(0)));
    bool is_one_branch = round(degrees.low / 180) == round(degrees.high / 180);
    return is_one_branch ? (struct interval){-reach, reach} : interval_unknown();
}

static struct interval operation_range(enum operation operation, struct interval left,
                                       struct interval right) {
    switch (operation) {
    case OPERATION_SIN:
    case OPERATION_COS:
        return (struct interval){-1, 1};
    case OPERATION_TAN:
        return tangent_range(left);
    case OPERATION_MODULO:
        return holds_zero(right) ? interval_unknown()
                                 : (struct interval){0, interval_magnitude(right)};
    case OPERATION_DIVIDE:
        return holds_zero(right) ? interval_unknown() : range_of_corners(operation, left, right);
    case OPERATION_POWER:
        return left.low < 0 && right.low < right.high ? interval_unknown()
                                                      : range_about_zero(operation, left, right);
    default:
        return range_about_zero(operation, left, right);
    }
}

struct interval number_range(struct number number, struct interval times) {
    const struct formula *formula = number.formula;
    if (!formula)
        return interval_of(number.value);
    if (formula->operation == OPERATION_TIME)
        return times;
    struct interval left = number_range(formula->left, times),
                    right = number_range(formula->right, times);
    if (!interval_is_finite(left) || !interval_is_finite(right))
        return interval_unknown();
    if (left.low == left.high && right.low == right.high)
        return interval_of(operation_apply(formula->operation, left.low, right.low));
    return operation_range(formula->operation, left, right);
}
