/* Eye rays for one tile of the picture. */
#ifndef RENDER_CAMERA_EYE_H
#define RENDER_CAMERA_EYE_H
#include "geometry/scene/packet.h"
#include "geometry/scene/view.h"
#include "render/film/film.h"

/* Sixteen positions, in pixels. */
struct pattern {
    float x[PACKET_SIZE], y[PACKET_SIZE];
};

/* A pixel's samples from `first` on. Every pixel takes the same, so that an edge is even along its
 * length and steady in time. */
struct pattern eye_pattern(uint32_t first);
/* The view in which places count right and down from a tile's corner, in pixels. `camera` is as
 * scene_camera gives it. */
struct view eye_view(const struct view *camera, const struct film *film, uint32_t left,
                     uint32_t top);
void eye_aim(const struct view *view, float left, float top, const struct pattern *pattern,
             struct packet *packet);
/* That in the middle of the picture. */
struct pixel_cone eye_middle_cone(const struct view *view);
/* Its angle is less toward the edge of a wide view. */
struct pixel_cone eye_pixel_cone(const struct view *view, uint32_t x, uint32_t y);
#endif
