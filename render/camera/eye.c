#include "render/camera/eye.h"

#include "geometry/base/sampling.h"
#include "geometry/base/wide.h"

/* A parallel view's pixel is taken for a cone so slender that it is no wider at any depth that
 * matters, and yet well above the rounding of a direction. */
#define PARALLEL_PIXEL_RADIANS 0x1p-19f

/* Flipping these binary digits, 0.00000110 1010, puts the first 16, 64 or 256 points well inside
 * their strata instead of at the corners. */
enum { CENTERING_DIGITS = 0x06a };

struct pattern eye_pattern(uint32_t first) {
    struct pattern pattern;
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        struct square_point point = sample_sobol(first + lane, 0);
        pattern.x[lane] = (float)((uint32_t)(point.u * 4096) ^ CENTERING_DIGITS) / 4096;
        pattern.y[lane] = (float)((uint32_t)(point.v * 4096) ^ CENTERING_DIGITS) / 4096;
    }
    return pattern;
}

struct view eye_view(const struct view *camera, const struct film *film, uint32_t left,
                     uint32_t top) {
    float scale = 2 / (float)film->height;
    struct view view = *camera;
    view.map.column[0] = vec3_scale(view.map.column[0], scale);
    view.map.column[1] = vec3_scale(view.map.column[1], -scale);
    float x = (float)left - (float)film->width / 2, y = (float)top - (float)film->height / 2;
    return view_from(view, x, y);
}

WIDE static void aim(struct affine view, float left, float top, const struct pattern *pattern,
                     struct packet *packet) {
#pragma omp simd
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        float across = left + pattern->x[lane], down = top + pattern->y[lane];
        float x = view.column[2].x + across * view.column[0].x + down * view.column[1].x;
        float y = view.column[2].y + across * view.column[0].y + down * view.column[1].y;
        float z = view.column[2].z + across * view.column[0].z + down * view.column[1].z;
        float inverse = 1 / sqrtf(x * x + y * y + z * z);
        packet->direction[0][lane] = x * inverse;
        packet->direction[1][lane] = y * inverse;
        packet->direction[2][lane] = z * inverse;
        packet->origin[0][lane] = view.translation.x;
        packet->origin[1][lane] = view.translation.y;
        packet->origin[2][lane] = view.translation.z;
        packet->distance[lane] = RAY_FOREVER;
        packet->instance[lane] = NO_INSTANCE;
    }
}

void eye_aim(const struct view *view, float left, float top, const struct pattern *pattern,
             struct packet *packet) {
    aim(view->map, left, top, pattern, packet);
    for (int lane = 0; view->is_parallel && lane < PACKET_SIZE; lane++) {
        lane_set(packet->origin, lane,
                 view_origin(view, left + pattern->x[lane], top + pattern->y[lane]));
        lane_set(packet->direction, lane, view->map.column[2]);
    }
    packet_reset_options(packet);
    packet_set_unseen(packet, HIDDEN_FROM_CAMERA);
    packet->is_narrow = true;
}

struct pixel_cone eye_middle_cone(const struct view *view) {
    float step = vec3_length(view->map.column[0]);
    return view->is_parallel
               ? (struct pixel_cone){PARALLEL_PIXEL_RADIANS, step / PARALLEL_PIXEL_RADIANS}
               : (struct pixel_cone){step, 0};
}

struct pixel_cone eye_pixel_cone(const struct view *view, uint32_t x, uint32_t y) {
    struct pixel_cone cone = eye_middle_cone(view);
    cone.angle_radians /= vec3_length(view_direction(view, (float)x, (float)y));
    return cone;
}
