/* Light from infinity: one colour, or a latitude-longitude map whose middle lies along +X.
 *
 * What is very bright in a map would alias in a hemicube. So all that exceeds a ceiling is given to
 * a few suns, which shadow rays find, and hemicubes see the rest as the cells of a cube. */
#ifndef GEOMETRY_SCENE_SKY_H
#define GEOMETRY_SCENE_SKY_H
#include "geometry/scene/pose.h"
#include "geometry/scene/sky_suns.h"

enum { SKY_CELLS_ALONG = 16, SKY_CELL_COUNT = 6 * SKY_CELLS_ALONG * SKY_CELLS_ALONG };

struct sky {
    const struct texture *map; /* or NULL */
    vec3 factor;               /* the radiance, if there is no map */
    float angle_degrees, cosine, sine;
    struct sky_suns suns; /* of the map as it is stored */
    vec3 *small_map;      /* below the ceiling */
    uint32_t cell_count;  /* 1 if there is no map */
    vec3 *cells;
    vec3 mean; /* of the cells */
};

/* Borrows the map, which may be NULL. The sky is black until it is posed. False if memory runs out.
 */
bool sky_build(struct sky *sky, const struct texture *map);
void sky_clear(struct sky *sky);
/* Returns whether it changed. */
bool sky_set_pose(struct sky *sky, const struct atmosphere *atmosphere);
/* The mean over a cone `width_radians` wide about the unit direction, suns and all. */
vec3 sky_radiance(const struct sky *sky, vec3 direction, float width_radians);
/* Without what the suns carry. */
vec3 sky_radiance_below_ceiling(const struct sky *sky, vec3 direction);
/* The half angle of the sun nearest to the direction; 0 if there is none. */
float sky_nearest_sun_radians(const struct sky *sky, vec3 direction);
/* One of the map's suns, turned and scaled. */
struct sky_sun sky_posed_sun(const struct sky *sky, uint32_t index);

/* About the zenith. */
static inline vec3 sky_turn(vec3 direction, float cosine, float sine) {
    return vec3_make(cosine * direction.x - sine * direction.y,
                     sine * direction.x + cosine * direction.y, direction.z);
}

static inline uint32_t sky_cell(const struct sky *sky, vec3 direction) {
    if (!sky->map)
        return 0;
    int axis = vec3_largest_axis(vec3_abs(direction));
    uint32_t cell = 2 * (uint32_t)axis + (direction.axis[axis] < 0);
    float scale = 0.5f * SKY_CELLS_ALONG / fabsf(direction.axis[axis]);
    for (int side = 1; side < 3; side++)
        cell = cell * SKY_CELLS_ALONG +
               (uint32_t)float_clamp(direction.axis[(axis + side) % 3] * scale +
                                         0.5f * SKY_CELLS_ALONG,
                                     0, SKY_CELLS_ALONG - 1);
    return cell;
}
#endif
