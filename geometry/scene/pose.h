/* Plain data: objects, the camera and the air at one time. */
#ifndef GEOMETRY_SCENE_POSE_H
#define GEOMETRY_SCENE_POSE_H

#include "geometry/base/transform.h"
#include "geometry/material/look.h"
#include "geometry/texture/layer.h"

struct profile;

/* How an object's light departs from the plain physical one. */
struct beam {
    float limit;                   /* the distance at which it ends; INFINITY by default */
    float fade;                    /* the exponent of distance; 2 by default */
    float soft_radius;             /* of a ball whose near light is dimmed; 0 by default */
    float spot_degrees;            /* the half angle of its cone about +Z; 180 by default */
    float edge_degrees;            /* of the soft rim inside the cone */
    const struct profile *profile; /* borrowed, or NULL; the light is that at its peak */
};

/* What belongs to no object. */
struct atmosphere {
    vec3 sky;                /* radiance, or with a map the factor on it */
    float sky_angle_degrees; /* of the map, anticlockwise about Z */
    vec3 fog_color;
    float fog_density;
    float exposure_stops;
};

struct object_pose {
    bool visible;
    bool at_infinity;          /* a point with W = 0: the translation is its direction */
    double sun_width_degrees;  /* of a point at infinity */
    struct transform to_world; /* from the file's coordinates; finite, but it may be singular */
    struct look look;
    struct beam beam;
    struct layers layers;
};

struct camera_pose {
    const char *name;                        /* borrowed from the movie, or static */
    double position[3], direction[3], up[3]; /* the last two are unit and perpendicular */
    double lens_degrees;                     /* vertical */
    double view_height;                      /* of a parallel camera, which has no lens; else 0 */
    double focus_distance, aperture_radius;  /* both 0 for a pinhole */
    double shift[2]; /* of the picture's middle from the direction, right and up, in its heights */
};

#endif
