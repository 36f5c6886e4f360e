/* A closed range of numbers. */
#ifndef GEOMETRY_BASE_INTERVAL_H
#define GEOMETRY_BASE_INTERVAL_H
#include <stdbool.h>

/* Both ends are included. Empty if low > high. */
struct interval {
    double low, high;
};

struct interval interval_empty(void);
/* From minus to plus infinity. As a bound it also stands for a result that may be no number. */
struct interval interval_unknown(void);
/* The one number, or unknown if it is not finite. */
struct interval interval_of(double value);
bool interval_is_finite(struct interval interval);
void interval_include(struct interval *interval, double value);
struct interval interval_join(struct interval a, struct interval b);
/* Rounding is monotonic, so these two bound the rounded results too. */
struct interval interval_add(struct interval a, struct interval b);
struct interval interval_multiply(struct interval a, struct interval b);
/* The largest absolute value in it. */
double interval_magnitude(struct interval interval);
/* The nearest number in it. NaN gives the one nearest to 0. */
double interval_clamp(struct interval interval, double value);
#endif
