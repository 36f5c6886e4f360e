/* What the work cost. Nothing here feeds back into a picture. */
#ifndef RADIOSITY_BASE_STATISTICS_H
#define RADIOSITY_BASE_STATISTICS_H
#include <stdint.h>

enum stage {
    STAGE_SCENE,        /* posing objects and building ray trees */
    STAGE_PATCHES,      /* cutting surfaces into patches */
    STAGE_FORM_FACTORS, /* the patches' hemicubes */
    STAGE_LAMPS,        /* light from lamps onto patches, and what mirrors and glass throw */
    STAGE_SOLVE,
    STAGE_ELEMENTS, /* the elements' hemicubes */
    STAGE_SHADOWS,  /* direct light for the picture */
    STAGE_PIXELS,   /* eye rays, reflection frusta and shading */
    STAGE_GLOSS,    /* rough and faint reflections: their rays, highlights and filter */
    STAGE_COUNT
};

/* Totals over all frames so far. */
struct statistics {
    double seconds[STAGE_COUNT]; /* wall time; stages that interleave share it by thread time */
    uint64_t ray_count[STAGE_COUNT];
    uint64_t triangle_count, patch_count, form_factor_count;
    uint64_t element_count; /* hemicubes gathered for elements */
    uint64_t solve_count, sweep_count;
    double residual; /* the largest that a solve ended with */
};

/* In snake case, such as "form_factors". */
const char *stage_name(enum stage stage);
/* Seconds on a monotonic clock. */
double statistics_clock(void);
#endif
