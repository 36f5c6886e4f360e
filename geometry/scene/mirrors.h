/* The largest flat, sharp mirrors of a scene. A lamp's image in one is as good as another lamp, so
 * the light that they throw has exact edges. */
#ifndef GEOMETRY_SCENE_MIRRORS_H
#define GEOMETRY_SCENE_MIRRORS_H
#include "geometry/scene/instance.h"

enum { MOST_MIRRORS = 8 };

/* All the triangles of one BSDF that lie in one plane. */
struct mirror {
    const struct bsdf *bsdf;
    vec3 normal, center; /* the centre is that of a bounding sphere, and lies in the plane */
    float radius, area;
    float thickness; /* of the plane, by rounding */
    const struct instance *instance;
    vec3 largest_scale; /* of that */
};

struct mirrors {
    struct mirror items[MOST_MIRRORS];
    uint32_t count;
};

struct scene;

/* Chooses them once for the whole movie, so that none comes or goes as things move or grow. The
 * scene shows its first frame. Each is in its instance's local space, stretched to its largest. */
struct mirrors mirrors_plan(const struct scene *scene);
/* Those of the plan that are now there, in scene space. */
struct mirrors mirrors_pose(const struct mirrors *planned);
/* Whether a point of a surface with this BSDF and unit normal is on the mirror. */
bool mirror_holds(const struct mirror *mirror, const struct bsdf *bsdf, vec3 position, vec3 normal);

/* For a ray along the unit direction. */
vec3 mirror_reflectance(const struct mirror *mirror, vec3 direction);

static inline float mirror_height(const struct mirror *mirror, vec3 point) {
    return vec3_dot(vec3_subtract(point, mirror->center), mirror->normal);
}

static inline vec3 mirror_direction(const struct mirror *mirror, vec3 direction) {
    return vec3_reflect(direction, mirror->normal);
}

static inline vec3 mirror_point(const struct mirror *mirror, vec3 point) {
    return vec3_add_scaled(point, mirror->normal, -2 * mirror_height(mirror, point));
}
#endif
