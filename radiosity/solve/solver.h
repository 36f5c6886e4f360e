/* The diffuse balance L_i = rho_i (E_i / pi + sum_j F_ij (L_j + Le_j)) (Goral et al. 1984, in
 * radiance), where E is the light of lamps and their photons. It is solved by Jacobi gathering with
 * Anderson's acceleration, always from darkness and with sums in a fixed order. */
#ifndef RADIOSITY_SOLVE_SOLVER_H
#define RADIOSITY_SOLVE_SOLVER_H
#include "radiosity/lights/color_share.h"
#include "radiosity/solve/form_factors.h"

/* Red, green, blue and a spare lane, so that gathering is one vector operation for each entry. */
typedef float color4 __attribute__((vector_size(16)));

static inline color4 color4_from(vec3 color) {
    return (color4){color.x, color.y, color.z, 0};
}
static inline vec3 color4_to_vec3(color4 color) {
    return vec3_make(color[0], color[1], color[2]);
}

struct patch_terms {
    color4 reflectance;
    color4 lamp_radiance;          /* E / pi */
    color4 caustic_radiance;       /* E / pi from photons, but for what goes on as photons */
    color4 landed_radiance;        /* the same with that */
    color4 lamp_photon_radiance;   /* the part of the first from lamps, not from virtual lights */
    color4 virtual_light_radiance; /* E / pi from the virtual lights of other patches */
    color4 virtual_light;          /* the part of what it reflects that hemicubes do not see */
    color4 broad_emission;         /* what hemicubes see of its emission */
    color4 emission;               /* what they see of it by way of mirrors and glass */
    color4 thrown_share;           /* of its reflectance, what photons take on for small lamps */
    color4 passed_share;           /* the same for photons that land on it */
    color4 rough_gathered;         /* as a rough solve found it */
    float viewer_radiance;         /* about that which is gathered by the patches that see it */
    float room_radiance;           /* the same, or that of the whole scene in the open air */
    float photon_fineness;         /* how many times lighter than usual its room wants them */
    float point_irradiance;        /* the mean from lamps, as its points alone found it */
    float small_irradiance;        /* the part of that from small lamps */
    vec3
        large_lamp_vector; /* the sum of E / pi times direction, for the lamps that are not small */
    float virtual_light_threshold; /* a radiance */
    color_share direct_share;      /* of what it gathers, if the settings ask */
};

struct solver_input {
    const struct form_factors *factors;
    const struct patch_terms *terms;

    /* Stop when a sweep changes the mean patch by less than this share of its light, over the
     * number of times that light bounces. */
    double residual_fraction;
};

struct solution {
    color4
        *sent; /* radiance by target; in the end, the spare lane has the mean of its bounced part */
    color4 *gathered; /* by patch: the mean radiance that its hemicube sees */
    uint32_t sweep_count;
    double residual;
    bool is_steady; /* if not, light cannot escape, and the solution has it fade a little */
};

/* The caller allocates the solution's arrays. False if memory runs out. */
bool solver_run(const struct solver_input *input, struct solution *solution);
#endif
