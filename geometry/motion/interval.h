/* A closed range of numbers. */
#ifndef GEOMETRY_MOTION_INTERVAL_H
#define GEOMETRY_MOTION_INTERVAL_H

/* Both ends are included. Empty if low > high. */
struct interval {
    double low, high;
};
#endif
