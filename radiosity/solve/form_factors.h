/* The sparse matrix of form factors. Each patch is a task that casts its own hemicube and writes
 * its own row. A translucent patch also casts a backward one, and its row holds the blend of the
 * two. */
#ifndef RADIOSITY_SOLVE_FORM_FACTORS_H
#define RADIOSITY_SOLVE_FORM_FACTORS_H
#include "radiosity/base/team.h"
#include "radiosity/solve/hemicube.h"

struct form_factor {
    uint32_t target;
    float weight;
};

/* By way of a mirror, glass or a see-through surface, which may colour it. */
struct extended_form_factor {
    uint32_t target;
    vec3 weight;
};

/* Roughly where an entry was seen: a direction in scene space. Its length tells whether that was by
 * the cells of an opening. */
struct bearing {
    int8_t axis[3];
};

enum { BEARING_LENGTH = 127, OPENING_BEARING_LENGTH = 60 };

static inline vec3 bearing_direction(struct bearing bearing) {
    return vec3_make(bearing.axis[0], bearing.axis[1], bearing.axis[2]);
}

static inline bool bearing_is_of_opening(struct bearing bearing) {
    vec3 direction = bearing_direction(bearing);
    return vec3_dot(direction, direction) <= OPENING_BEARING_LENGTH * OPENING_BEARING_LENGTH;
}

struct form_factor_row {
    struct form_factor *plain; /* these sum to 1; the next two share the allocation */
    struct extended_form_factor *extended;
    struct bearing *bearings; /* of the plain entries, then the extended */
    uint32_t plain_count, extended_count;
    uint32_t forward_count;        /* the first plain entries, which lie on its own side */
    struct hemicube_memo memos[2]; /* forward and backward */
};

/* Starts zeroed but for the first five fields. */
struct form_factors {
    const struct scene *scene;
    const struct patch_set *patches;
    const struct team *team; /* the rows of the other members stay empty */
    struct memo_budget *budget;
    uint32_t level; /* of the hemicubes */
    struct form_factor_row *rows;
    uint64_t entry_count, ray_count; /* of the last update */
};

/* Makes the rows for the scene as it now stands. False if memory runs out. */
bool form_factors_update(struct form_factors *factors);
void form_factors_clear(struct form_factors *factors);
#endif
