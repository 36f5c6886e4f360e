/* All that the renderer knows of an animation: a list of objects, and a way to pose them at any
 * time. It does not know whether a script or a file lies behind it. */
#ifndef GEOMETRY_SCENE_SHOT_H
#define GEOMETRY_SCENE_SHOT_H

#include "geometry/base/interval.h"
#include "geometry/mesh/mesh.h"
#include "geometry/scene/pose.h"

enum object_kind { OBJECT_SURFACE, OBJECT_POINT, OBJECT_CAMERA };

/* What may differ between two times of the shot. A flag that is not set is a guarantee that the
 * values are the same to the bit from its first frame to its last. */
enum object_change {
    CHANGE_PLACEMENT = 1, /* transform or presence */
    CHANGE_OPTICS = 2,    /* all of a material but its diffuse colour and its light */
    CHANGE_COLOR = 4,
    CHANGE_LIGHT = 8 /* strength or beam, and the turning of a spot */
};

struct shot_object {
    const char *name;
    struct place place; /* for errors to blame */
    enum object_kind kind;
    uint32_t mesh_index; /* of a surface */
    unsigned changes;    /* of enum object_change */
};

/* All of it is borrowed. Any thread may ask about any time, in any order. */
struct shot {
    const char *path;
    uint32_t frame_count, width, height;
    uint32_t object_count, mesh_count;
    struct mesh *const *meshes;
    const struct texture *sky_map; /* latitude by longitude, or NULL */
    bool has_shutter, has_changing_sky;
    bool has_default_light; /* nothing gives light, so the scene supplies a sky and a sun */
    bool is_seen_y_up;      /* and turns that sun */

    const void *source; /* the first argument of each of these */
    struct shot_object (*object)(const void *source, uint32_t index);
    double (*frame_time)(const void *source, uint32_t frame); /* frames count from 1 */
    struct object_pose (*pose_object)(const void *source, uint32_t index, double time);
    struct camera_pose (*pose_camera)(const void *source, double time);
    struct atmosphere (*atmosphere)(const void *source, double time);
    struct interval (*shutter)(const void *source, double time); /* when it is open */
};

static inline struct shot_object shot_object(const struct shot *shot, uint32_t index) {
    return shot->object(shot->source, index);
}

#endif
