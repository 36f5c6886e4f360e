/* What `spot`, `limit`, `fade`, `soften` and `ies` do to a light, at one time. */
#ifndef GEOMETRY_SCENE_BEAM_H
#define GEOMETRY_SCENE_BEAM_H
#include "geometry/scene/pose.h"

struct posed_beam {
    bool is_shaped; /* if not, the light is the plain physical one */
    vec3 axis;      /* unit; zero unless it is a spot or has a profile */
    float outer_radians, inner_radians;
    float limit, fade, soft_radius;
    const struct profile *profile; /* or NULL */
    vec3 sides[2];                 /* the unit X and Y of that; else zero */
};

struct posed_beam beam_from_pose(const struct object_pose *pose);
bool beam_equal(const struct posed_beam *first, const struct posed_beam *second);
/* What `fade` and `soften` alone do. */
float beam_fading(const struct posed_beam *beam, float distance);
/* The factor on light that leaves along the unit `direction` and goes this far. */
float beam_factor(const struct posed_beam *beam, vec3 direction, float distance);
/* Whether any of it may fall within `margin` of the point at `offset` from the light. */
bool beam_may_reach(const struct posed_beam *beam, vec3 offset, float margin);
#endif
