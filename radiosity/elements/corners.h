/* Which elements may light a point at each level of a lattice, and how much each counts. */
#ifndef RADIOSITY_ELEMENTS_CORNERS_H
#define RADIOSITY_ELEMENTS_CORNERS_H
#include "radiosity/base/tolerances.h"
#include "radiosity/elements/interpolate.h"
#include "radiosity/elements/lattice.h"

/* Below the top, enough for cells from a thousand pixels down to one. Only caustics go above it. */
enum { LEVELS_ABOVE = 4, MOST_LEVELS = LEVELS_ABOVE + 12 };

struct corners {
    struct cell *cell;
    quad weights;   /* these sum to 1 */
    unsigned used;  /* a bit for each with any weight */
    float support;  /* 1 if all four stand on this surface and see the point */
    float drift;    /* from their weighted centre to the point, in cells; 0 if all are in place */
    float mismatch; /* the weighted mean of how the surface departs from theirs */
};

/* The lattice of one facing, about one point. */
struct blend {
    struct lighting_reader *reader;
    const struct receiver *receiver;
    const struct surface *surface;
    struct element_name name;
    struct lattice_point point;
    float along[2], height, slopes[2]; /* the same across and along the facing axis */
    bool wants_beam;
    float reflectance;
    float smooth_pixels;
    float nearby_direct; /* at the finest level so far */
    /* What the point's own patch receives, to judge by where the elements are on other surfaces.
     * Negative until it is needed. */
    float patch_direct, patch_gathered;
    int top_level;
    float top_pixels;      /* the size of that level's cells */
    unsigned found_depths; /* which of `corners` are filled */
    struct corners corners[MOST_LEVELS];
};

void blend_begin(struct blend *blend, struct lighting_reader *reader,
                 const struct receiver *receiver);
/* Places the point in the lattices of the blend's name. Returns how much each axis's lattice has to
 * say about it. */
vec3 blend_enter_lattices(struct blend *blend, const struct detail_settings *detail);
void blend_face_along(struct blend *blend, int axis);
/* Fills in `patch_direct` and `patch_gathered`. */
void blend_consult_patch(struct blend *blend);
/* For the level that is `depth` below the top. */
const struct corners *blend_find_corners(struct blend *blend, int depth);

/* Smaller cells may err more, as the error covers fewer pixels and lies where contrast hides it. */
static inline float detail_allowed_error(const struct detail_settings *detail, float pixels) {
    return detail->error_fraction *
           (1 + detail->lenient_pixels * detail->lenient_pixels / (pixels * pixels));
}

/* The share of the light that cells with this visible error can supply. */
static inline float detail_trusted_share(const struct detail_settings *detail, float pixels,
                                         const struct corners *corners, float error) {
    return float_ramp(error / detail_allowed_error(detail, pixels), TRUST_RAMP) *
           float_ramp(corners->support, SUPPORT_RAMP);
}

static inline float detail_fade_in(const struct detail_settings *detail, float pixels) {
    return float_ramp(pixels, detail->coarsest_pixels, FADE_BELOW * detail->coarsest_pixels);
}

static inline float detail_fade_in_and_out(const struct detail_settings *detail, float pixels) {
    return detail_fade_in(detail, pixels) *
           float_ramp(pixels, detail->finest_pixels, FADE_ABOVE * detail->finest_pixels);
}

/* NULL if none of its elements can serve the point. */
static inline const struct corners *blend_use_level(struct blend *blend, int depth, float pixels) {
    const struct corners *corners = blend_find_corners(blend, depth);
    if (!corners->used)
        return NULL;
    blend->smooth_pixels = float_min(blend->smooth_pixels, pixels);
    return corners;
}

#endif
