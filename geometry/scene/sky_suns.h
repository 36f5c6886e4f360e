/* The brightest parts of a sky map, as a few discs. */
#ifndef GEOMETRY_SCENE_SKY_SUNS_H
#define GEOMETRY_SCENE_SKY_SUNS_H
#include "geometry/texture/texture.h"

enum { MOST_SKY_SUNS = 12 };

struct sky_sun {
    vec3 direction, irradiance;
    float half_angle_radians;
};

struct sky_suns {
    struct sky_sun items[MOST_SKY_SUNS];
    uint32_t count;
    float ceiling; /* the suns carry what exceeds this mean of the channels; infinite if there are
                      none */
};

/* False if memory runs out. */
bool sky_suns_find(struct sky_suns *suns, const struct texture *map);

/* `across` runs rightward and `down` from the zenith, each from 0 to 1. */
static inline vec3 sky_map_direction(float across, float down) {
    float longitude = 2 * PI_F * (0.5f - across), radius = sinf(PI_F * down);
    return vec3_make(radius * cosf(longitude), radius * sinf(longitude), cosf(PI_F * down));
}

/* Of one texel in a row. */
static inline float sky_map_solid_angle(uint32_t row, uint32_t width, uint32_t height) {
    double step = PI / height;
    return (float)((cos(row * step) - cos((row + 1) * step)) * 2 * PI / width);
}

static inline vec3 sky_clip(vec3 radiance, float ceiling) {
    return vec3_mean(radiance) > ceiling ? vec3_scale(radiance, ceiling / vec3_mean(radiance))
                                         : radiance;
}
#endif
