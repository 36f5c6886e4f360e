#include "render/camera/eye.h"

#include "geometry/base/wide.h"

struct affine eye_view(const struct affine *camera, const struct film *film, uint32_t left,
                       uint32_t top) {
    float scale = 2 / (float)film->height;
    struct affine view = {{vec3_scale(camera->column[0], scale),
                           vec3_scale(camera->column[1], -scale), camera->column[2]},
                          camera->translation};
    view.column[2] = affine_direction(&view, vec3_make((float)left - (float)film->width / 2,
                                                       (float)top - (float)film->height / 2, 1));
    return view;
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

void eye_aim(const struct affine *view, float left, float top, const struct pattern *pattern,
             struct packet *packet) {
    aim(*view, left, top, pattern, packet);
    packet_reset_options(packet);
    packet->is_narrow = true;
}

float eye_pixel_angle(const struct affine *view, uint32_t x, uint32_t y) {
    return vec3_length(view->column[0]) /
           vec3_length(affine_direction(view, vec3_make((float)x, (float)y, 1)));
}
