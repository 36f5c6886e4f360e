#include "geometry/scene/timing.h"

/* A mean takes enough instants to find a short flash, but fewer among thousands of objects. */
enum { MOST_INSTANTS = 1024, FEWEST_INSTANTS = 8, MOST_POSES = 1 << 16 };

static uint32_t instant_count(const struct shot *shot) {
    uint32_t count = MOST_POSES / (shot->object_count + 1);
    return count > MOST_INSTANTS     ? MOST_INSTANTS
           : count < FEWEST_INSTANTS ? FEWEST_INSTANTS
                                     : count;
}

/* Sums are double, so that the mean of a constant is that constant to the bit. */
static void add_channels(double *sums, const float *values, int count) {
    for (int channel = 0; channel < count; channel++)
        sums[channel] += values[channel];
}

static void take_means(float *means, const double *sums, int count, uint32_t instants) {
    for (int channel = 0; channel < count; channel++)
        means[channel] = (float)(sums[channel] / instants);
}

bool timing_may_fade(const struct shot *shot, uint32_t object_index, const struct look *look) {
    unsigned changes = shot_object(shot, object_index).changes;
    return changes & (CHANGE_LIGHT | CHANGE_COLOR) || (changes && vec3_largest(look->light) > 0);
}

/* A negative number leaves the mesh's own value, and has no mean with others. */
static bool is_set_alike(const struct look *first, const struct look *second) {
    bool is_alike = true;
    for (int channel = 0; channel < 3; channel++)
        is_alike &= (first->light.axis[channel] < 0) == (second->light.axis[channel] < 0) &&
                    (first->color[channel] < 0) == (second->color[channel] < 0);
    return is_alike;
}

struct object_pose timing_pose_object(const struct shot *shot, uint32_t object_index,
                                      const struct timing *timing) {
    struct object_pose pose = shot->pose_object(shot->source, object_index, timing->time);
    pose.look.visibility |= shot->is_cleared ? HIDDEN_UNLESS_CATCHER : 0u;
    if (!(timing->mean.low < timing->mean.high) || !timing_may_fade(shot, object_index, &pose.look))
        return pose;
    double light[3] = {0}, color[3] = {0};
    uint32_t count = instant_count(shot), present_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        struct object_pose then = shot->pose_object(
            shot->source, object_index, timing_within(timing->mean, (index + 0.5) / count));
        if (!then.visible)
            continue;
        const struct look *look = is_set_alike(&then.look, &pose.look) ? &then.look : &pose.look;
        add_channels(light, look->light.axis, 3);
        add_channels(color, look->color, 3);
        present_count++;
    }
    if (present_count)
        take_means(pose.look.color, color, 3, present_count);
    if (vec3_largest(pose.look.light) >= 0)
        take_means(pose.look.light.axis, light, 3, count);
    pose.visible |= vec3_largest(pose.look.light) > 0 && present_count;
    return pose;
}

struct atmosphere timing_atmosphere(const struct shot *shot, const struct timing *timing) {
    struct atmosphere atmosphere = shot->atmosphere(shot->source, timing->time);
    if (!(timing->mean.low < timing->mean.high) || !shot->has_changing_sky)
        return atmosphere;
    double sky[3] = {0};
    for (uint32_t index = 0; index < MOST_INSTANTS; index++) {
        struct atmosphere then = shot->atmosphere(
            shot->source, timing_within(timing->mean, (index + 0.5) / MOST_INSTANTS));
        add_channels(sky, then.sky.axis, 3);
    }
    take_means(atmosphere.sky.axis, sky, 3, MOST_INSTANTS);
    return atmosphere;
}
