/* Eye rays for one tile of the picture. */
#ifndef RENDER_CAMERA_EYE_H
#define RENDER_CAMERA_EYE_H
#include "geometry/base/affine.h"
#include "geometry/scene/packet.h"
#include "render/film/film.h"

/* Sixteen positions, in pixels. */
struct pattern {
    float x[PACKET_SIZE], y[PACKET_SIZE];
};

/* Maps a position in the tile, in pixels and with z = 1, to a direction. `camera` is as
 * scene_camera gives it. */
struct affine eye_view(const struct affine *camera, const struct film *film, uint32_t left,
                       uint32_t top);
void eye_aim(const struct affine *view, float left, float top, const struct pattern *pattern,
             struct packet *packet);
/* The angle that a pixel subtends, which is less toward the edge of a wide view. */
float eye_pixel_angle(const struct affine *view, uint32_t x, uint32_t y);
#endif
