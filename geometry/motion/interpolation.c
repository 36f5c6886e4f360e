#include "geometry/motion/interpolation.h"

#include "geometry/base/vector.h"
#include "geometry/motion/clock.h"
#include "geometry/motion/rotation.h"

enum { HUE, SATURATION, VALUE };

int space_width(enum space space) {
    static const int widths[SPACE_COUNT] = {1, 2, 3, 3, 4};
    return widths[space];
}

static void append(struct interpolation *interpolation, double fraction, const double *value) {
    for (int index = 0; index < space_width(interpolation->space); index++) {
        struct track *track = &interpolation->tracks[index];
        track->keys[track->count++] = (struct key){.time = fraction, .value = value[index]};
    }
}

static void hsv_from_rgb(const double rgb[3], double hsv[3]) {
    int top = rgb[0] >= rgb[1] && rgb[0] >= rgb[2] ? 0 : rgb[1] >= rgb[2] ? 1 : 2;
    double next = rgb[(top + 1) % 3], last = rgb[(top + 2) % 3],
           chroma = rgb[top] - fmin(next, last);
    hsv[HUE] = chroma > 0 ? 120 * top + 60 * (next - last) / chroma : 0;
    hsv[SATURATION] = chroma > 0 ? chroma / rgb[top] : 0;
    hsv[VALUE] = rgb[top];
}

/* A channel is full within 60 degrees of its own hue, and fades over the next 60. */
static double channel_from_hsv(const double hsv[3], int channel) {
    double away = fabs(remainder(hsv[HUE] - 120 * channel, 360));
    return hsv[VALUE] *
           (1 - hsv[SATURATION] * interval_clamp((struct interval){0, 1}, away / 60 - 1));
}

/* Hues are unwound so that each step is the shorter way round. A grey has no hue: it is reached in
 * that of the key before, and left in that of the key after. */
static void append_color(struct interpolation *interpolation, double fraction,
                         const double rgb[3]) {
    double hsv[3];
    hsv_from_rgb(rgb, hsv);
    size_t count = interpolation->tracks[HUE].count;
    if (count > 0) {
        const struct key *hue = &interpolation->tracks[HUE].keys[count - 1];
        hsv[HUE] = hue->value + (hsv[SATURATION] > 0 ? remainder(hsv[HUE] - hue->value, 360) : 0);
        if (interpolation->tracks[SATURATION].keys[count - 1].value == 0 && hsv[HUE] != hue->value)
            append(
                interpolation, hue->time,
                (const double[3]){hsv[HUE], 0, interpolation->tracks[VALUE].keys[count - 1].value});
    }
    append(interpolation, fraction, hsv);
}

/* Of the two quaternions of a rotation, the one nearer the last key's is on the shortest arc. */
static void append_rotation(struct interpolation *interpolation, double fraction,
                            const double axis_and_angle[4]) {
    double quaternion[4], sine = 0, agreement = 0;
    rotation_normalize(axis_and_angle, quaternion);
    rotation_sine_cosine(axis_and_angle[3] / 2, &sine, &quaternion[3]);
    for (int index = 0; index < 4; index++) {
        const struct track *track = &interpolation->tracks[index];
        quaternion[index] *= index < 3 ? sine : 1;
        agreement += track->count ? quaternion[index] * track->keys[track->count - 1].value : 0;
    }
    for (int index = 0; index < 4 && agreement < 0; index++)
        quaternion[index] = -quaternion[index];
    append(interpolation, fraction, quaternion);
}

bool interpolation_set_keys(struct interpolation *interpolation, const double *fractions,
                            const double *values, size_t count, struct pool **pool) {
    int width = space_width(interpolation->space);
    for (int index = 0; index < width; index++) {
        interpolation->tracks[index].keys = pool_take(
            pool, interpolation->space == SPACE_COLOR ? 2 * count : count, sizeof(struct key));
        if (!interpolation->tracks[index].keys)
            return false;
    }
    for (size_t index = 0; index < count; index++, values += width)
        if (interpolation->space == SPACE_COLOR)
            append_color(interpolation, fractions[index], values);
        else if (interpolation->space == SPACE_ROTATION)
            append_rotation(interpolation, fractions[index], values);
        else
            append(interpolation, fractions[index], values);
    for (int index = 0; index < width; index++)
        track_finish(&interpolation->tracks[index], interpolation->curve);
    return true;
}

static struct moment fraction_at(const struct interpolation *interpolation, struct moment moment) {
    if (interpolation->cycle == 0)
        return (struct moment){0};
    moment.time -= interpolation->start;
    double elapsed =
        interpolation->repeats ? clock_wrap(moment, interpolation->cycle) : moment.time;
    return (struct moment){elapsed / interpolation->cycle, moment.tolerance / interpolation->cycle};
}

/* The fraction at which a straight blend of two quaternions points where an even turn between them
 * would (Shoemake 1985). */
static double even_turn(const struct track tracks[4], struct moment fraction) {
    size_t index = track_find(&tracks[0], fraction);
    const struct key *key = &tracks[0].keys[index];
    if (index + 1 == tracks[0].count || fraction.time - key->time <= fraction.tolerance)
        return fraction.time;
    double cosine = 0, length = key[1].time - key->time,
           share = (fraction.time - key->time) / length;
    for (int part = 0; part < 4; part++)
        cosine += tracks[part].keys[index].value * tracks[part].keys[index + 1].value;
    double arc = acos(fmin(cosine, 1)), gone = sin(share * arc), left = sin((1 - share) * arc);
    return arc > 0 ? key->time + length * gone / (gone + left) : fraction.time;
}

static double rotation_part(const double quaternion[4], int part) {
    if (part != ATTRIBUTE_MAIN_PARTS)
        return part < ATTRIBUTE_MAIN_PARTS ? 0 : quaternion[part - ATTRIBUTE_MAIN_PARTS - 1];
    return atan2(hypot(quaternion[0], hypot(quaternion[1], quaternion[2])), quaternion[3]) *
           (360 / PI);
}

double interpolation_sample(const struct interpolation *interpolation, int part,
                            struct moment moment) {
    struct moment fraction = fraction_at(interpolation, moment);
    enum space space = interpolation->space;
    if (space == SPACE_ROTATION && interpolation->curve == CURVE_LINEAR)
        fraction.time = even_turn(interpolation->tracks, fraction);
    double value[ATTRIBUTE_PART_COUNT] = {0};
    for (int index = 0; index < space_width(space); index++)
        value[index] = track_sample(&interpolation->tracks[index], fraction).value;
    if (space == SPACE_ROTATION)
        return rotation_part(value, part);
    return space == SPACE_COLOR ? channel_from_hsv(value, part)
                                : value[space == SPACE_SCALAR ? 0 : part];
}

struct interval interpolation_range(const struct interpolation *interpolation, int part,
                                    struct period period) {
    struct period fractions = {fraction_at(interpolation, period.start),
                               fraction_at(interpolation, period.end)};
    if (interpolation->repeats) {
        fractions.start.time = 0;
        fractions.end.time = 1;
    }
    struct interval ranges[ATTRIBUTE_PART_COUNT] = {0};
    bool is_constant = true;
    for (int index = 0; index < space_width(interpolation->space); index++) {
        ranges[index] = track_range(&interpolation->tracks[index], fractions).value;
        is_constant &= ranges[index].low == ranges[index].high;
    }
    if (is_constant)
        return interval_of(interpolation_sample(interpolation, part, period.start));
    if (interpolation->space == SPACE_ROTATION)
        return (struct interval){-360, 360};
    if (interpolation->space == SPACE_COLOR)
        return (struct interval){0, ranges[VALUE].high};
    return ranges[interpolation->space == SPACE_SCALAR ? 0 : part];
}
