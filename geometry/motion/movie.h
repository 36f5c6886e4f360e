/* A movie: its objects, and their state at any time. Read-only once loaded, so any thread may ask
 * about any time, in any order. */
#ifndef GEOMETRY_MOTION_MOVIE_H
#define GEOMETRY_MOTION_MOVIE_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/scene/shot.h"

#define MOVIE_SUN_DEGREES 0.53 /* the width of a sun that has no `size` */
/* From a slow time-lapse to a high-speed camera. */
#define MOVIE_MIN_FPS 0.001
#define MOVIE_MAX_FPS 1000
enum { MOVIE_MAX_SUN_DEGREES = 180, MOVIE_MAX_FRAME_COUNT = 1000000 };

struct object_motion; /* the object's keys and attributes */
struct asset;
struct camera_plan; /* which camera is used when */
struct clock;
struct model;
struct model_part;
struct pool;
struct caption;
struct field_names;
struct font;
struct section;
struct simulation;

/* An object's `detail` statement. */
struct detail_choice {
    enum { DETAIL_DEFAULT, DETAIL_AUTO, DETAIL_FULL, DETAIL_SHARE, DETAIL_BOX } kind;
    float share; /* of the triangles to keep, above 0 and at most 1; with DETAIL_SHARE only */
};

struct movie_object {
    const char *name;
    const char *file; /* the script, or the included file, where it is defined */
    size_t line;
    enum object_kind kind;
    uint32_t mesh_index; /* surfaces only; objects of one shape share a mesh */
    unsigned changes;    /* of enum object_change */
    struct detail_choice detail;
    struct object_motion *motion;
    /* The triangles that `part` statements pick are an extra object, with looks of its own. */
    struct object_motion *looks;      /* NULL if they are those of `motion` */
    bool is_smoothed;                 /* its mesh was, before it was cut */
    float text_stretch;               /* for layering_pose; only if it has text */
    const struct asset *asset;        /* of its mesh file; or NULL */
    struct simulation *simulation;    /* or NULL */
    const struct field_names *fields; /* of its files; or NULL */
    /* A model file may have several parts. The script's object is the first, and the others are
     * extras after all of the script's, which borrow their names and its motion. */
    const struct model *model;        /* or NULL */
    const struct model_part *part;    /* or NULL */
    const struct movie_object *owner; /* of an extra; else NULL */
    uint32_t first_extra, extra_count;
};

struct movie {
    char *path;
    double frames_per_second;
    double shutter; /* the share of a frame's interval for which it is open */
    enum tonemap tonemap;
    bool is_dithered;
    const struct texture *tone_table; /* in place of that; or NULL */
    const struct texture *sky_map;    /* latitude by longitude, or NULL */
    struct backdrop backdrop;
    bool is_background_transparent, is_glass_opaque, has_smooth_filter;
    float filter_deviation; /* in pixels, of a smooth filter that comes before the tone map; or 0 */
    bool has_changing_sky;  /* in radiance or angle */

    uint32_t frame_count, width, height;
    double film_aspect; /* width over height, as it is rendered */
    double start_time, end_time;
    bool is_loop;      /* the end is left out: it is where the frame after the last would be */
    bool is_seen_y_up; /* it is a lone model that stands so, and the default camera and sun turn */
    bool has_default_light; /* no emitter at any time and no `sky`: the renderer supplies both */
    uint32_t object_count, mesh_count;
    struct movie_object *objects;
    struct mesh **meshes;
    /* Of the mesh files. They own the pictures, which outlive a smoothed or simplified mesh. */
    uint32_t asset_count;
    struct asset **assets;
    uint32_t model_count;
    struct model **models; /* of those that have nodes; the rest are NULL */
    struct camera_plan *camera_plan;
    uint32_t texture_count;
    struct texture **textures; /* of `map` and `sky` statements */
    struct object_motion *air; /* holds the sky, the fog and the exposure */
    struct movie_object view;  /* the bookmark that replaces the cameras; zeroed if none does */
    const struct clock *last_clock;
    const struct caption *last_caption;
    struct font *font;          /* NULL without legends and captions */
    struct section *part_looks; /* owns the `looks` of the objects */
    struct pool *pool;
};

static inline struct object_motion *movie_looks(const struct movie_object *object) {
    return object->looks ? object->looks : object->motion;
}

void movie_destroy(struct movie *movie); /* accepts NULL */
/* Frames count from 1. */
double movie_frame_time(const struct movie *movie, uint32_t frame);
struct object_pose movie_pose_object(const struct movie *movie, uint32_t object_index, double time);
/* As the script alone has it, and not as one part of a file. */
struct object_pose movie_pose_whole_object(const struct movie *movie, uint32_t object_index,
                                           double time);
/* The camera in use, or one that frames the whole scene if there is none. */
struct camera_pose movie_pose_camera(const struct movie *movie, double time);
struct atmosphere movie_atmosphere(const struct movie *movie, double time);
/* When the shutter is open for a frame at `time`: centred on it, but within the shot that holds
 * `time`. Both ends may be asked about. Without a shutter it is that one instant. */
struct interval movie_shutter_interval(const struct movie *movie, double time);
/* The movie as the renderer takes it. Borrows the movie. */
struct shot movie_shot(const struct movie *movie);
#endif
