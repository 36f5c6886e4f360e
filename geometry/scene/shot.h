/* All that the renderer knows of an animation: a list of objects, and a way to pose them at any
 * time. It does not know whether a script or a file lies behind it. */
#ifndef GEOMETRY_SCENE_SHOT_H
#define GEOMETRY_SCENE_SHOT_H

#include "geometry/base/error.h"
#include "geometry/base/interval.h"
#include "geometry/mesh/mesh.h"
#include "geometry/scene/pose.h"
#include "geometry/scene/viewing.h"

enum object_kind { OBJECT_SURFACE, OBJECT_POINT, OBJECT_CAMERA };

/* What may differ between two times of the shot. A flag that is not set is a guarantee that the
 * values are the same to the bit from the opening of its first frame's shutter to the
 * closing of its last's. */
enum object_change {
    CHANGE_PLACEMENT = 1, /* transform or presence */
    CHANGE_OPTICS = 2,    /* all of a material but its diffuse colour and its light */
    CHANGE_COLOR = 4,
    CHANGE_LIGHT = 8,        /* strength or beam, and the turning of a spot */
    CHANGE_SHAPE = 16,       /* the positions, normals and tangents of its vertices */
    CHANGE_VERTEX_DATA = 32, /* their colours and texture coordinates */
    CHANGE_MESH = 64         /* another mesh, or none, takes the place of its own */
};

/* Numbers of rest meshes. Any other is the source's own name for a mesh that it can make. */
#define REST_MESH_OWN 0u          /* meshes[mesh_index] */
#define REST_MESH_NONE UINT32_MAX /* it has no triangles at this time */

struct shot_object {
    const char *name;
    struct place place; /* for errors to blame */
    enum object_kind kind;
    uint32_t mesh_index;  /* of a surface */
    uint32_t whole_index; /* the parts of one model share the index of its first */
    unsigned changes;     /* of enum object_change */
};

/* What the camera sees where the picture would have alpha. */
struct backdrop {
    enum { BACKDROP_NONE, BACKDROP_SKY, BACKDROP_OWN } kind;
    const struct texture *map; /* of its own, laid out as a sky's; or NULL */
    vec3 factor;               /* the radiance, if there is no map */
};

/* All of it is borrowed. Any thread may ask about any time, in any order. */
struct shot {
    const char *path;
    uint32_t frame_count, width, height;
    uint32_t object_count, mesh_count;
    struct mesh *const *meshes;
    const struct texture *sky_map; /* latitude by longitude, or NULL */
    enum tonemap tonemap;
    bool has_shutter, has_changing_sky;
    bool is_background_transparent;
    bool is_glass_opaque;     /* where it bends a ray, that finds the sky and no background */
    struct backdrop backdrop; /* none if that is so */
    bool has_default_light;   /* nothing gives light, so the scene supplies a sky and a sun */
    bool is_seen_y_up;        /* and turns that sun */

    /* NULL, or by object. The shot is then the bare set: those surfaces are left out, and all
     * others but catchers only give their light. */
    const bool *is_cleared;

    const void *source; /* the first argument of each of these */
    struct shot_object (*object)(const void *source, uint32_t index);
    double (*frame_time)(const void *source, uint32_t frame); /* frames count from 1 */
    struct object_pose (*pose_object)(const void *source, uint32_t index, double time);
    struct camera_pose (*pose_camera)(const void *source, double time);
    struct atmosphere (*atmosphere)(const void *source, double time);
    struct interval (*shutter)(const void *source, double time); /* when it is open */

    /* An object's shape is a rest mesh, and new values for that mesh's vertices. Light is laid out
     * on the rest mesh, so it is steadiest if one serves for long. What these give must depend on
     * their arguments alone, never on what was asked before. They may read files, and on failure
     * fill err. Call them through shape.h. */

    /* Only for objects with CHANGE_MESH: the number of the rest mesh at that time, and the mesh of
     * such a number. The caller owns it; it has its own origin and materials. */
    bool (*find_rest_mesh)(const void *source, uint32_t index, double time, uint32_t *number,
                           struct error *err);
    struct mesh *(*make_rest_mesh)(const void *source, uint32_t index, uint32_t number,
                                   struct error *err);
    /* Only for objects with CHANGE_SHAPE or CHANGE_VERTEX_DATA. `posed` is like `rest`, the rest
     * mesh of that time, but has its own copy of each array that those flags name and `rest` has.
     * This overwrites them: they hold the rest values or those of another time. Positions count
     * from the rest mesh's origin, before `to_world`. The caller finds the bounds, and refuses
     * positions that are not finite. It is called outside any parallel loop, so it may have one. */
    bool (*pose_vertices)(const void *source, uint32_t index, double time, const struct mesh *rest,
                          struct mesh *posed, struct error *err);
};

static inline struct shot_object shot_object(const struct shot *shot, uint32_t index) {
    return shot->object(shot->source, index);
}

#endif
