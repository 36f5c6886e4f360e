#include "radiosity/lights/bearings.h"

#include "radiosity/base/tolerances.h"

/* About its fluence, with nothing in the way. */
static struct lamp_bearing bearing_of(const struct lamp *lamp, vec3 position) {
    if (lamp->shape == LAMP_SUN)
        return (struct lamp_bearing){lamp->center, lamp->power, lamp->color};
    vec3 offset = vec3_subtract(lamp->center, position);
    float distance = vec3_length(offset) + 1e-12f;
    vec3 toward = vec3_scale(offset, 1 / distance);
    float projection =
        float_max(-vec3_dot(lamp->axis, toward), 0) + (1 - vec3_length(lamp->axis)) / 4;
    if (lamp->beam && lamp->shape != LAMP_CLUSTER)
        projection *= beam_factor(lamp->beam, vec3_negate(toward), distance);
    return (struct lamp_bearing){toward,
                                 lamp->power * float_max(projection, 0) /
                                     (distance * distance + lamp->radius * lamp->radius),
                                 lamp->color};
}

/* The same nodes serve every point, so no seam shows where a cluster would open. */
static void add_lamp(struct bearings *bearings, const struct lamps *lamps, const struct lamp *lamp,
                     const vec3 place[2], int depth) {
    if (lamp->shape == LAMP_CLUSTER && depth < BEARING_DEPTH) {
        for (uint32_t half = 0; half < 2; half++)
            add_lamp(bearings, lamps, &lamps->nodes[lamp->first_child + half], place, depth + 1);
        return;
    }
    struct lamp_bearing bearing = bearing_of(lamp, place[0]);
    bearing.fluence *= float_ramp(vec3_dot(bearing.direction, place[1]), BEARING_HORIZON_RAMP);
    if (isnormal(bearing.fluence))
        bearings->items[bearings->count++] = bearing;
}

/* Makes the fluences add up to 1, and returns the mean direction. */
static vec3 normalize(struct bearings *bearings) {
    float total = 0;
    vec3 mean = vec3_all(0);
    for (uint32_t index = 0; index < bearings->count; index++)
        total += bearings->items[index].fluence;
    for (struct lamp_bearing *item = bearings->items; item < bearings->items + bearings->count;
         item++) {
        item->fluence /= total;
        mean = vec3_add_scaled(mean, item->direction, item->fluence);
    }
    return mean;
}

/* With the covariance C of the directions d, the factors 1 + (d - from) . C^-1 (to - from) are the
 * least change of the weights that moves their mean (Deville and Sarndal 1992). */
static void calibrate(struct bearings *bearings, vec3 from, vec3 to) {
    vec3 rows[3] = {vec3_make(LEAST_BEARING_VARIANCE, 0, 0),
                    vec3_make(0, LEAST_BEARING_VARIANCE, 0),
                    vec3_make(0, 0, LEAST_BEARING_VARIANCE)},
         slope;
    for (struct lamp_bearing *item = bearings->items; item < bearings->items + bearings->count;
         item++) {
        vec3 offset = vec3_subtract(item->direction, from);
        for (int axis = 0; axis < 3; axis++)
            rows[axis] = vec3_add_scaled(rows[axis], offset, item->fluence * offset.axis[axis]);
    }
    float inverse = 1 / vec3_dot(rows[0], vec3_cross(rows[1], rows[2]));
    for (int axis = 0; axis < 3; axis++)
        slope.axis[axis] =
            inverse * vec3_dot(vec3_subtract(to, from),
                               vec3_cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3]));
    for (struct lamp_bearing *item = bearings->items; item < bearings->items + bearings->count;
         item++)
        item->fluence *= float_max(1 + vec3_dot(slope, vec3_subtract(item->direction, from)), 0);
}

/* The rest of the difference is that of light which mirrors and glass have turned. Unit directions
 * about a mean m have the variance 1 - m^2, and these are given no more. */
static void fit(struct bearings *bearings, vec3 from, vec3 to) {
    float spread = sqrtf(
        float_clamp((1 - vec3_dot(to, to)) / float_max(1 - vec3_dot(from, from), 1e-6f), 0, 1));
    for (struct lamp_bearing *item = bearings->items; item < bearings->items + bearings->count;
         item++)
        item->direction = vec3_add_scaled(to, vec3_subtract(item->direction, from), spread);
}

void bearings_find(struct bearings *bearings, const struct lamps *lamps, vec3 position, vec3 normal,
                   vec3 mean) {
    bearings->count = 0;
    if (1 - vec3_dot(mean, mean) > LEAST_BEARING_VARIANCE)
        for (size_t root = 0; root < lamps_root_count(lamps); root++)
            add_lamp(bearings, lamps, &lamps->nodes[root], (vec3[]){position, normal}, 0);
    if (bearings->count < 2) {
        bearings_from_mean(bearings, mean);
        return;
    }
    calibrate(bearings, normalize(bearings), mean);
    fit(bearings, normalize(bearings), mean);
}
