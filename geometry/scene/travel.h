/* How objects and the camera change while the shutter is open, from their poses alone. */
#ifndef GEOMETRY_SCENE_TRAVEL_H
#define GEOMETRY_SCENE_TRAVEL_H
#include "geometry/scene/scene.h"

struct travel_query {
    const struct scene *scene; /* set to the frame's own time */
    struct interval shutter;
    struct pixel_cone cone;
    float reach; /* a typical distance: from the camera to what it sees, or a lamp to what it lights
                  */
    uint32_t most_sweep_count;
};

struct travel {
    float distance; /* the farthest that a part of it gets from where it started */
    float pixels;   /* the length of that part's way, as it would look from the camera */
    /* Sweeps go straight from step to step. This many in a row, a power of two, follow its curves
     * to a fraction of a pixel. */
    uint32_t sweep_count;
    float beam_widths; /* by which a spot's beam has moved */
    float strength;    /* the mean of its light */
    float flicker;     /* all the rises and falls of its light, over its mean */
    bool comes_or_goes;
};

/* `instance` is the object's own, or NULL if it is a point. */
struct travel travel_of_object(const struct travel_query *query, uint32_t object_index,
                               const struct instance *instance);
struct travel travel_of_camera(const struct travel_query *query);
#endif
