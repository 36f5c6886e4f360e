#include "geometry/scene/sky_suns.h"

#include <stdlib.h>

#include "geometry/base/array.h"

/* The ceiling, against the mean of what lies below it. */
#define CEILING_RATIO 16
/* Less of the light than this is not worth its shadow rays. */
#define LEAST_SHARE 0.02
/* A disc is not split once its power share times its squared spread is below this: then a round sun
 * stays one. */
#define LEAST_MOMENT 3e-4

enum { OCTAVE_COUNT = 280, LOWEST_OCTAVE = -150 };

struct glint {
    vec3 direction, irradiance;
};

struct cluster {
    struct glint *glints;
    size_t count;
    double power, irradiance[3], center[3];
    double spreads[3]; /* variances of direction, by axis */
};

struct histogram {
    double solid_angles[OCTAVE_COUNT], powers[OCTAVE_COUNT];
};

static void fill_histogram(struct histogram *histogram, const struct texture *map) {
    uint32_t width = texture_width(map), height = texture_height(map);
    for (uint32_t row = 0; row < height; row++) {
        double solid_angle = sky_map_solid_angle(row, width, height);
        for (uint32_t column = 0; column < width; column++) {
            float radiance = vec3_mean(texture_texel(map, column, row).color);
            int octave = radiance > 0 ? ilogbf(float_min(radiance, 1e37f)) - LOWEST_OCTAVE : 0;
            histogram->solid_angles[octave] += solid_angle;
            histogram->powers[octave] += solid_angle * radiance;
        }
    }
}

static double power_below(const struct histogram *histogram, double ceiling) {
    double power = 0;
    for (int octave = 0; octave < OCTAVE_COUNT; octave++)
        power += fmin(histogram->powers[octave], histogram->solid_angles[octave] * ceiling);
    return power;
}

static float choose_ceiling(const struct texture *map) {
    struct histogram histogram = {0};
    fill_histogram(&histogram, map);
    double whole = power_below(&histogram, 1e38), below = whole, ceiling = 0;
    for (int round = 0; round < 4; round++) {
        ceiling = CEILING_RATIO * below / (4 * PI);
        below = power_below(&histogram, ceiling);
    }
    return whole - below > LEAST_SHARE * whole ? (float)ceiling : INFINITY;
}

static bool list_glints(struct cluster *all, const struct texture *map, float ceiling) {
    uint32_t width = texture_width(map), height = texture_height(map);
    size_t capacity = 0;
    for (uint32_t row = 0; row < height; row++) {
        float solid_angle = sky_map_solid_angle(row, width, height);
        for (uint32_t column = 0; column < width; column++) {
            vec3 radiance = texture_texel(map, column, row).color;
            if (!(vec3_mean(radiance) > ceiling))
                continue;
            if (!ARRAY_RESERVE(all->glints, capacity, all->count + 1))
                return false;
            all->glints[all->count++] = (struct glint){
                sky_map_direction(((float)column + 0.5f) / (float)width,
                                  ((float)row + 0.5f) / (float)height),
                vec3_scale(vec3_subtract(radiance, sky_clip(radiance, ceiling)), solid_angle)};
        }
    }
    return true;
}

static struct cluster measure(struct glint *glints, size_t count) {
    struct cluster cluster = {.glints = glints, .count = count, .power = 1e-300};
    for (const struct glint *glint = glints; glint < glints + count; glint++) {
        double power = vec3_mean(glint->irradiance);
        cluster.power += power;
        for (int axis = 0; axis < 3; axis++) {
            cluster.irradiance[axis] += glint->irradiance.axis[axis];
            cluster.center[axis] += power * glint->direction.axis[axis];
            cluster.spreads[axis] +=
                power * glint->direction.axis[axis] * glint->direction.axis[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        cluster.center[axis] /= cluster.power;
        cluster.spreads[axis] = fmax(
            cluster.spreads[axis] / cluster.power - cluster.center[axis] * cluster.center[axis], 0);
    }
    return cluster;
}

static double spread(const struct cluster *cluster) {
    return cluster->spreads[0] + cluster->spreads[1] + cluster->spreads[2];
}

/* Across its widest axis, at its centre. Returns the second half. */
static struct cluster split(struct cluster *cluster) {
    int axis = vec3_largest_axis(vec3_make((float)cluster->spreads[0], (float)cluster->spreads[1],
                                           (float)cluster->spreads[2]));
    struct glint *glints = cluster->glints;
    size_t below = 0, count = cluster->count;
    for (size_t index = 0; index < count; index++)
        if (glints[index].direction.axis[axis] < cluster->center[axis]) {
            struct glint glint = glints[index];
            glints[index] = glints[below];
            glints[below++] = glint;
        }
    *cluster = measure(glints, below);
    return measure(glints + below, count - below);
}

/* A disc of radius r has the variance r^2 / 2, and a square texel of side s adds s^2 / 6. */
static struct sky_sun disc(const struct cluster *cluster, double texel_radians) {
    struct sky_sun sun = {.half_angle_radians = (float)fmin(
                              sqrt(2 * spread(cluster) + texel_radians * texel_radians / 3), 1)};
    for (int axis = 0; axis < 3; axis++)
        sun.direction.axis[axis] = (float)cluster->center[axis];
    for (int axis = 0; axis < 3; axis++)
        sun.irradiance.axis[axis] = (float)cluster->irradiance[axis] * vec3_length(sun.direction);
    sun.direction = vec3_normalize(sun.direction);
    return sun;
}

bool sky_suns_find(struct sky_suns *suns, const struct texture *map) {
    *suns = (struct sky_suns){.ceiling = choose_ceiling(map)};
    struct cluster all = {0}, clusters[MOST_SKY_SUNS] = {0};
    bool has_memory = isinf(suns->ceiling) || list_glints(&all, map, suns->ceiling);
    if (has_memory && all.count)
        all = clusters[suns->count++] = measure(all.glints, all.count);
    while (suns->count && suns->count < MOST_SKY_SUNS) {
        struct cluster *worst = clusters;
        for (struct cluster *cluster = clusters; cluster < clusters + suns->count; cluster++)
            worst =
                cluster->power * spread(cluster) > worst->power * spread(worst) ? cluster : worst;
        if (worst->power * spread(worst) < LEAST_MOMENT * all.power)
            break;
        clusters[suns->count++] = split(worst);
    }
    for (uint32_t index = 0; index < suns->count; index++)
        suns->items[index] = disc(&clusters[index], PI / texture_height(map));
    free(all.glints);
    return has_memory;
}
