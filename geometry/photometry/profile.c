#include "geometry/photometry/profile.h"

#define DEGREES_PER_RADIAN (180 / PI_F)
/* Rounding must not put a direction on the table's edge outside it. */
#define EDGE_SLACK_DEGREES 1e-4f

struct angles {
    const float *degrees;
    uint32_t count;
};

/* Between two entries of a table. */
struct place_in_table {
    uint32_t before, after;
    float share; /* of the way */
};

static float last_of(struct angles angles) {
    return angles.degrees[angles.count - 1];
}

static bool covers(struct angles angles, float degrees) {
    return degrees >= angles.degrees[0] - EDGE_SLACK_DEGREES &&
           degrees <= last_of(angles) + EDGE_SLACK_DEGREES;
}

static struct place_in_table locate(struct angles angles, float degrees) {
    uint32_t before = 0, after = angles.count - 1;
    while (after - before > 1) {
        uint32_t middle = (before + after) / 2;
        *(angles.degrees[middle] <= degrees ? &before : &after) = middle;
    }
    return (struct place_in_table){
        before, after,
        before == after ? 0 : float_ramp(degrees, angles.degrees[before], angles.degrees[after])};
}

/* The planes that were measured tell the symmetry: one for all, a quadrant, a half, or else a whole
 * turn, whose end may be left out. */
static struct place_in_table locate_around(struct angles angles, float degrees) {
    float first = angles.degrees[0], span = last_of(angles) - first;
    float turn = degrees - first - 360 * floorf((degrees - first) / 360);
    if (span <= 180)
        turn = float_min(turn, 360 - turn);
    if (span <= 90)
        turn = float_min(turn, 180 - turn);
    if (span > 180 && span < 360 && turn > span)
        return (struct place_in_table){angles.count - 1, 0, float_ramp(turn, span, 360)};
    return locate(angles, first + turn);
}

static float blend_along(const float *row, struct place_in_table place) {
    return row[place.before] + (row[place.after] - row[place.before]) * place.share;
}

/* Type C has its pole along the nadir, and turns anticlockwise as seen from above the luminaire.
 * The others look along the beam with +Y up: A has its pole upright, and B has it across. */
float profile_share(const struct profile *profile, vec3 direction) {
    struct angles verticals = {profile->numbers, profile->vertical_count};
    struct angles horizontals = {verticals.degrees + verticals.count, profile->horizontal_count};
    const float *shares = horizontals.degrees + horizontals.count;
    float x = direction.x, y = direction.y, z = direction.z;
    bool is_c = profile->type == PROFILE_C, is_b = profile->type == PROFILE_B;
    float vertical = DEGREES_PER_RADIAN * (is_c ? atan2f(sqrtf(x * x + y * y), z)
                                                : atan2f(y, is_b ? z : sqrtf(x * x + z * z)));
    float horizontal =
        horizontals.count == 1
            ? horizontals.degrees[0]
            : DEGREES_PER_RADIAN *
                  (is_c ? atan2f(-y, x) : atan2f(-x, is_b ? sqrtf(y * y + z * z) : z));
    if (!is_c && horizontals.degrees[0] == 0)
        horizontal = fabsf(horizontal);
    if (!is_c && verticals.degrees[0] == 0)
        vertical = fabsf(vertical);
    if (!covers(verticals, vertical) || (!is_c && !covers(horizontals, horizontal)))
        return 0;
    struct place_in_table down = locate(verticals, vertical),
                          around = (is_c ? locate_around : locate)(horizontals, horizontal);
    float before = blend_along(shares + (size_t)around.before * verticals.count, down);
    return before + (blend_along(shares + (size_t)around.after * verticals.count, down) - before) *
                        around.share;
}
