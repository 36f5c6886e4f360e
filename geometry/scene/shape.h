/* The mesh of one object of a shot at one time, whether it is rigid, deforms or is replaced. */
#ifndef GEOMETRY_SCENE_SHAPE_H
#define GEOMETRY_SCENE_SHAPE_H
#include "geometry/scene/shot.h"

enum { CHANGES_OF_SHAPE = CHANGE_SHAPE | CHANGE_VERTEX_DATA | CHANGE_MESH };

/* Starts as all zeros, and then serves one object. Its meshes last until it is set again. */
struct shape {
    const struct mesh *mesh; /* as posed, with its bounds; NULL while the object has no triangles */
    const struct mesh *rest; /* the same triangles, materials and origin, at rest */
    uint32_t rest_number;
    struct mesh *made, *posed; /* owned; either may be NULL */
    unsigned posed_changes;    /* say which arrays of `posed` are its own */
};

/* For a surface. On failure fills err and leaves the shape cleared. */
bool shape_set_time(struct shape *shape, const struct shot *shot, uint32_t object_index,
                    double time, struct error *err);
/* The number of the object's rest mesh at that time, without making it. */
bool shape_find_rest(const struct shot *shot, uint32_t object_index, double time, uint32_t *number,
                     struct error *err);
void shape_clear(struct shape *shape);
#endif
