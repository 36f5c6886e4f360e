/* One source of direct light, or a cluster of them, and what it gives a point if nothing is in the
 * way. All in scene space. */
#ifndef RADIOSITY_LIGHTS_LAMP_H
#define RADIOSITY_LIGHTS_LAMP_H
#include "geometry/base/sampling.h"
#include "geometry/material/coat_curve.h"
#include "geometry/scene/mirrors.h"

enum lamp_shape {
    LAMP_CLUSTER,
    LAMP_TRIANGLE,
    LAMP_PARALLELOGRAM,
    LAMP_SPHERE,
    LAMP_POINT,
    LAMP_SUN,
    LAMP_VIRTUAL /* a small disc, of which rays aim at the centre */

};

struct lamp {
    enum lamp_shape shape;
    uint32_t first_child,
        end_child;      /* of a cluster: all its lamps lie between, its two halves first */
    vec3 center;        /* of a sun, the unit direction to it */
    float radius;       /* of a bounding sphere; of a sun, the sine of its half angle */
    vec3 color;         /* with a mean of 1 */
    float color_spread; /* of a cluster: the mean distance of its lamps' colours from that */
    vec3 covariance[3]; /* of a cluster's emitting points about its centre, by power */
    float bow;   /* of a cluster: the mean of normal . offset from the centre; below 0 if hollow */
    float power; /* radiance times area, which is flux over pi; of a sun, irradiance */
    vec3 axis;   /* the mean front normal, weighted by power; shorter if normals differ */
    float axis_cosine;     /* of the widest angle from the axis to a normal */
    vec3 corner, edges[2]; /* of a flat lamp, lifted clear of its own surface */
    float area, radiance;  /* of a flat lamp or a sphere */
    /* The greatest of its lamps' radiances; infinite if a ray that hits one cannot tell that. */
    float peak_radiance;
    float face_area; /* of a flat lamp: twice that of the mesh's triangle that it comes from */
    const struct posed_beam
        *beam; /* NULL for plain light, and for a cluster unless all its lamps share one */
    struct coat_curve coat;         /* over a virtual light */
    const struct instance *carrier; /* of a leaf that may move while the shutter is open */
    float small_share;              /* of a cluster's power, that of the leaves that cast photons */
    bool casts_photons;  /* a leaf that hemicubes do not look for by way of mirrors and glass */
    bool keeps_flux;     /* a point or a sun in no body of glass, for rays_glass_gain */
    bool is_in_sky;      /* a sun that stands for a bright part of the sky's map */
    bool is_unreflected; /* a leaf that makes no highlights */
    bool mixes_beams;    /* a cluster whose lamps do not */
};

/* The integral of radiance times direction over the part above the horizon. Its dot product with
 * the normal is the irradiance, to be multiplied by the lamp's colour. Exact, but for clusters and
 * for round lamps that the horizon cuts. */
vec3 lamp_light_vector(const struct lamp *lamp, vec3 position, vec3 normal);

struct lamp_sample {
    vec3 direction;
    float distance; /* for a shadow ray, which stops just short */
    float weight; /* in proportion to the light that comes this way, before the receiver's cosine */
    float beam;   /* the factor on that */
};

/* The one way to aim at a lamp, or at its image if there is a mirror. Not for clusters. */
struct lamp_sample lamp_sample(const struct lamp *lamp, const struct mirror *mirror, vec3 position,
                               struct square_point point);

/* Its image in the mirror, or itself if that is NULL. The mirror's reflectance is left out. */
struct lamp lamp_image(const struct lamp *lamp, const struct mirror *mirror);
/* To any point within `margin` of one whose image in the mirror is at `position`. */
bool lamp_may_show_in_mirror(const struct lamp *lamp, const struct mirror *mirror, vec3 position,
                             float margin);
/* The corners of a flat lamp, in turn. Returns how many. */
int lamp_corners(const struct lamp *lamp, vec3 corners[4]);
/* The signed angle of the arc between two unit vectors, along its pole. Half the sum of these
 * around a polygon is its light vector at unit radiance (Lambert 1760). */
vec3 lamp_arc_vector(vec3 from, vec3 to);

/* No ray can meet it by chance. */
static inline bool lamp_is_unseen(const struct lamp *lamp) {
    return lamp->shape == LAMP_POINT || lamp->shape == LAMP_SUN;
}

/* What its beam leaves of a sample, which may be one of its image in the mirror. */
static inline float lamp_beam_factor(const struct lamp *lamp, const struct mirror *mirror,
                                     struct lamp_sample sample) {
    if (!lamp->beam)
        return 1;
    return beam_factor(
        lamp->beam,
        vec3_negate(mirror ? mirror_direction(mirror, sample.direction) : sample.direction),
        sample.distance);
}

static inline bool lamp_is_flat(const struct lamp *lamp) {
    return lamp->shape == LAMP_TRIANGLE || lamp->shape == LAMP_PARALLELOGRAM;
}

/* How far along one edge of a flat lamp an offset from its corner lies, held within the lamp. */
static inline float lamp_edge_share(const struct lamp *lamp, vec3 offset, int side) {
    float whole = vec3_dot(vec3_cross(lamp->edges[0], lamp->edges[1]), lamp->axis);
    return float_clamp(vec3_dot(vec3_cross(offset, lamp->edges[!side]), lamp->axis) /
                           (side ? -whole : whole),
                       0, 1);
}

/* How large the face or the sphere that a sample lies on looks from where it was taken. */
static inline float lamp_face_solid_angle(const struct lamp *lamp, struct lamp_sample sample) {
    return lamp_is_unseen(lamp) ? 0
                                : sample.weight / lamp->radiance *
                                      (lamp_is_flat(lamp) ? lamp->face_area / lamp->area : 1);
}
#endif
