/* All that bears on a picture but the scene's things and their light. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_STAGING_H
#define RENDER_INTEGRATORS_TWO_PASS_STAGING_H
#include "geometry/scene/scene.h"
#include "render/film/film.h"

struct staging {
    struct view camera;
    float focus_distance, aperture_radius, exposure_stops, fog_density;
    vec3 fog_color;
    uint32_t width, height;
    struct region region;
    bool has_parts;
};

/* At the scene's time. */
struct staging staging_of(const struct scene *scene, const struct film *film);
bool staging_equal(struct staging first, struct staging second);
/* Whether the frame before or the one after has the same. That depends on the shot alone. */
bool staging_rests(const struct scene *scene, const struct film *film);

/* A picture with the parts of its light, kept for later frames. Starts zeroed. */
struct kept_picture {
    struct staging staging;
    struct film film; /* it has an image while there is a picture */
};

/* Makes a black one for the film. On failure fills err. */
bool kept_picture_begin(struct kept_picture *kept, const struct scene *scene,
                        const struct film *film, struct error *err);
bool kept_picture_fits(const struct kept_picture *kept, const struct scene *scene,
                       const struct film *film);
void kept_picture_clear(struct kept_picture *kept);
/* The colour and the parts, between films of one staging. */
void staging_copy_picture(const struct film *from, struct film *to);
#endif
