/* Irradiance as it is summed up from several sources. */
#ifndef RADIOSITY_ELEMENTS_SUPPLY_H
#define RADIOSITY_ELEMENTS_SUPPLY_H
#include "radiosity/lights/direct.h"

/* Light so far, and the share that no level has yet supplied. */
struct supply {
    vec3 irradiance;
    vec3 tilt; /* this and the slant are times the irradiance */
    float slant;
    float remaining;
    vec3 direct; /* the part of the irradiance that has not bounced */
};

static inline void supply_add(struct supply *sum, const struct supply *part, float share) {
    sum->irradiance = vec3_add_scaled(sum->irradiance, part->irradiance, share);
    sum->tilt = vec3_add_scaled(sum->tilt, part->tilt, share);
    sum->slant += part->slant * share;
    sum->direct = vec3_add_scaled(sum->direct, part->direct, share);
}

/* Moves toward another by a share. */
static inline void supply_blend(struct supply *supply, const struct supply *other, float share) {
    struct supply sum = {0};
    supply_add(&sum, supply, 1 - share);
    supply_add(&sum, other, share);
    *supply = sum;
}

static inline void supply_tint(struct supply *supply, vec3 factor) {
    supply->irradiance = vec3_multiply(supply->irradiance, factor);
    supply->tilt = vec3_scale(supply->tilt, vec3_mean(factor));
    supply->slant *= vec3_mean(factor);
    supply->direct = vec3_multiply(supply->direct, factor);
}
#endif
