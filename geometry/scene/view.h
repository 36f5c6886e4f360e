/* How a camera turns places in its picture into rays. */
#ifndef GEOMETRY_SCENE_VIEW_H
#define GEOMETRY_SCENE_VIEW_H
#include "geometry/base/affine.h"

/* The map's columns point across the picture, up or down it, and ahead. A perspective view takes
 * the place (x, y, 1) to a direction from its translation. A parallel one takes (x, y, 0) to the
 * point from which a ray goes straight ahead. */
struct view {
    struct affine map;
    bool is_parallel;
};

static inline bool view_equal(const struct view *first, const struct view *second) {
    bool is_equal = first->is_parallel == second->is_parallel &&
                    vec3_equal(first->map.translation, second->map.translation);
    for (int axis = 0; axis < 3; axis++)
        is_equal &= vec3_equal(first->map.column[axis], second->map.column[axis]);
    return is_equal;
}

/* What a pixel sees widens by its angle, from an apex that lies `lead` behind its rays' origins. */
struct pixel_cone {
    float angle_radians, lead;
};

static inline float pixel_cone_width(struct pixel_cone cone, float distance) {
    return cone.angle_radians * (cone.lead + distance);
}

static inline vec3 view_origin(const struct view *view, float x, float y) {
    return view->is_parallel ? affine_point(&view->map, vec3_make(x, y, 0)) : view->map.translation;
}

/* One unit deep. */
static inline vec3 view_direction(const struct view *view, float x, float y) {
    return view->is_parallel ? view->map.column[2]
                             : affine_direction(&view->map, vec3_make(x, y, 1));
}

/* The same view, with its places counted from this one. */
static inline struct view view_from(struct view view, float x, float y) {
    view.map.translation = view_origin(&view, x, y);
    view.map.column[2] = view_direction(&view, x, y);
    return view;
}

/* The ray that meets a point, from its origin to there. */
static inline vec3 view_way_to(const struct view *view, vec3 point) {
    vec3 way = vec3_subtract(point, view->map.translation), ahead = view->map.column[2],
         out = vec3_cross(view->map.column[0], view->map.column[1]);
    return view->is_parallel ? vec3_scale(ahead, vec3_dot(way, out) / vec3_dot(ahead, out)) : way;
}

/* About how far one step across the picture goes at a point. */
static inline float view_step_at(const struct view *view, vec3 point) {
    return vec3_length(view->map.column[0]) *
           (view->is_parallel ? 1 : vec3_distance(point, view->map.translation));
}
#endif
