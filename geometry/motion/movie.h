/* A movie: its objects, and their state at any time. Read-only once loaded, so any thread may ask
 * about any time, in any order. */
#ifndef GEOMETRY_MOTION_MOVIE_H
#define GEOMETRY_MOTION_MOVIE_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/transform.h"
#include "geometry/mesh/mesh.h"
#include "geometry/motion/interval.h"
#include "geometry/texture/layer.h"

#define MOVIE_SUN_DEGREES 0.53 /* the width of a sun that has no `size` */
enum { MOVIE_MAX_SUN_DEGREES = 180 };

enum object_kind { OBJECT_SURFACE, OBJECT_POINT, OBJECT_CAMERA };

/* What may differ between two times of the movie. A flag that is not set is a guarantee that the
 * values are the same to the bit at all times from start_time to end_time. */
enum object_change {
    CHANGE_PLACEMENT = 1, /* transform or presence */
    CHANGE_OPTICS = 2,    /* alpha, mirror, rough, glass and its tint, translucent, filter */
    CHANGE_COLOR = 4,
    CHANGE_LIGHT = 8 /* strength or beam, and the turning of a spot */
};

struct object_motion; /* the object's keys and attributes */
struct camera_plan;   /* which camera is used when */
struct clock;
struct pool;

/* An object's `detail` statement. */
struct detail_choice {
    enum { DETAIL_DEFAULT, DETAIL_AUTO, DETAIL_FULL, DETAIL_SHARE, DETAIL_BOX } kind;
    float share; /* of the triangles to keep, above 0 and at most 1; with DETAIL_SHARE only */
};

struct movie_object {
    char *name;
    const char *file; /* the script, or the included file, where it is defined */
    size_t line;
    enum object_kind kind;
    uint32_t mesh_index; /* surfaces only; objects of one shape share a mesh */
    unsigned changes;    /* of enum object_change */
    struct detail_choice detail;
    struct object_motion *motion;
};

enum tonemap { TONEMAP_CLIP, TONEMAP_FILMIC };

struct movie {
    char *path;
    double frames_per_second;
    double shutter; /* the share of a frame's interval for which it is open */
    enum tonemap tonemap;
    const struct texture *sky_map; /* latitude by longitude, or NULL */
    bool has_changing_sky;         /* in radiance or angle */

    uint32_t frame_count, width, height;
    double start_time, end_time;
    bool is_seen_y_up; /* it is a lone model that stands so, and the default camera and sun turn */
    bool has_default_light; /* no emitter at any time and no `sky`: the renderer supplies both */
    uint32_t object_count, mesh_count;
    struct movie_object *objects;
    struct mesh **meshes;
    /* Of the mesh files. They own the pictures, which outlive a smoothed or simplified mesh. */
    uint32_t asset_count;
    struct asset **assets;
    struct camera_plan *camera_plan;
    uint32_t texture_count;
    struct texture **textures; /* of `map` and `sky` statements */
    struct object_motion *air; /* holds the sky, the fog and the exposure */
    struct movie_object view;  /* the bookmark that replaces the cameras; zeroed if none does */
    const struct clock *last_clock;
    struct pool *pool;
};

/* What an object lays over its mesh's materials. A negative number leaves the mesh's own. */
struct look {
    float color[4]; /* R G B alpha */
    vec3 light;     /* with its intensity applied */
    vec3 mirror, filter;
    bool is_unlit;
    float rough, glass_index, translucent;
    /* How much of the mesh's own colour shows through `color` on the way to or from a -1. Always 0
     * for a mesh of one colour, where `color` is the finished blend. */
    float own_color_share[4];
};

/* How an object's light departs from the plain physical one. */
struct beam {
    float limit;        /* the distance at which it ends; INFINITY by default */
    float fade;         /* the exponent of distance; 2 by default */
    float spot_degrees; /* the half angle of its cone about +Z; 180 by default */
    float edge_degrees; /* of the soft rim inside the cone */
};

/* What the movie's own statements say at one time. */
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
    double focus_distance, aperture_radius;  /* both 0 for a pinhole */
};

void movie_destroy(struct movie *movie); /* accepts NULL */
/* Frames count from 1. */
double movie_frame_time(const struct movie *movie, uint32_t frame);
struct object_pose movie_pose_object(const struct movie *movie, uint32_t object_index, double time);
/* The camera in use, or one that frames the whole scene if there is none. */
struct camera_pose movie_pose_camera(const struct movie *movie, double time);
struct atmosphere movie_atmosphere(const struct movie *movie, double time);
/* When the shutter is open for a frame at `time`: within the span, and within the shot that holds
 * `time`. Both ends may be asked about. Without a shutter it is that one instant. */
struct interval movie_shutter_interval(const struct movie *movie, double time);
struct material look_apply(const struct look *look, struct material material);
#endif
