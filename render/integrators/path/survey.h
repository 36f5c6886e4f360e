/* Weighted places that the pilots found, and the spheres that hold them. */
#ifndef RENDER_INTEGRATORS_PATH_SURVEY_H
#define RENDER_INTEGRATORS_PATH_SURVEY_H
#include "render/integrators/path/aim.h"

/* What a point does for the picture: it sends on the light of lamps by a narrow lobe, or by a
 * diffuse one; it is the first that spreads the view; or the sky's light passes it. */
enum role { ROLE_CAUSTIC, ROLE_BOUNCE, ROLE_SEEN, ROLE_PORTAL, ROLE_COUNT };

struct stop {
    struct sphere place; /* as wide as the gaps between pilots there */
    float worth[ROLE_COUNT];
};

struct survey {
    const struct stop *stops;
    size_t count;
    enum role role;
    double total; /* of the worth */
};

/* Moves those with a worth and a size to the front, and counts them. A survey takes no others. */
size_t stops_keep_worthy(struct stop *stops, size_t count);
struct survey survey_of(const struct stop *stops, size_t count, enum role role);
/* The sphere that holds `share` of the worth, about the stop that is `rank` of the way through it.
 * There must be some. */
struct sphere survey_sphere(const struct survey *survey, double rank, double share);
/* Spheres of many sizes about stops that are picked by their worth: an adaptive kernel estimate of
 * where it lies. Adds none if there is no worth. */
void survey_add_spheres(const struct survey *survey, size_t count, struct aim *aim);
#endif
