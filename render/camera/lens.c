#include "render/camera/lens.h"

#include "geometry/scene/sweep.h"

struct lens lens_at(const struct scene *scene, const struct film *film) {
    double time = scene->timing.time;
    struct camera_pose pose = scene->shot.pose_camera(scene->shot.source, time);
    struct lens lens = {.focus_distance = (float)pose.focus_distance};
    lens.aperture_radius = lens.focus_distance > 0 ? (float)pose.aperture_radius : 0;
    lens.blurs = lens.aperture_radius > 0 || scene->is_swept;
    for (int step = 0; step <= SWEEP_STEP_COUNT; step++) {
        struct affine camera = scene_camera(scene, sweep_time(scene, step));
        if (!(vec3_length(camera.translation) < FARTHEST_COORDINATE))
            camera = scene_camera(scene, time);
        lens.views[step] = eye_view(&camera, film, 0, 0);
        lens.blurs = lens.blurs || !affine_equal(&lens.views[step], lens.views);
    }
    return lens;
}

/* A view's directions are one unit deep, so they meet the plane of focus at its distance. */
void lens_aim(const struct lens *lens, struct lens_sample sample, struct packet *packet, int lane) {
    const struct affine *view = &lens->views[(int)(sample.time * SWEEP_STEP_COUNT)];
    float onward = sample.time * SWEEP_STEP_COUNT - (float)(view - lens->views);
    vec3 pixel = vec3_make(sample.x, sample.y, 1);
    vec3 origin = vec3_blend(view[0].translation, view[1].translation, onward);
    vec3 direction =
        vec3_blend(affine_direction(&view[0], pixel), affine_direction(&view[1], pixel), onward);
    if (lens->aperture_radius > 0) {
        struct square_point circle = circle_point(sample.aperture.v);
        vec3 shift = vec3_scale(affine_direction(view, vec3_make(circle.u, circle.v, 0)),
                                lens->aperture_radius * sqrtf(sample.aperture.u) /
                                    vec3_length(view->column[0]));
        origin = vec3_add(origin, shift);
        direction = vec3_add_scaled(direction, shift, -1 / lens->focus_distance);
    }
    packet_set_ray(packet, lane, origin, vec3_normalize(direction), RAY_FOREVER);
}

float lens_blur_pixels(const struct lens *lens, float x, float y, float distance) {
    if (lens->aperture_radius <= 0)
        return 0;
    float depth = distance / vec3_length(affine_direction(lens->views, vec3_make(x, y, 1)));
    return lens->aperture_radius * fabsf(1 / lens->focus_distance - 1 / float_max(depth, 1e-20f)) /
           vec3_length(lens->views->column[0]);
}
