#include "render/camera/lens.h"

#include "geometry/scene/sweep.h"

struct lens lens_at(const struct scene *scene, const struct film *film) {
    double time = scene->timing.time;
    struct camera_pose pose = scene->shot.pose_camera(scene->shot.source, time);
    struct lens lens = {.focus_distance = (float)pose.focus_distance};
    lens.aperture_radius = lens.focus_distance > 0 ? (float)pose.aperture_radius : 0;
    lens.blurs = lens.aperture_radius > 0 || scene->is_swept;
    for (int step = 0; step <= SWEEP_STEP_COUNT; step++) {
        struct view camera = scene_camera(scene, sweep_time(scene, step));
        if (!(vec3_length(camera.map.translation) < FARTHEST_COORDINATE))
            camera = scene_camera(scene, time);
        lens.views[step] = eye_view(&camera, film, 0, 0);
        lens.shift = float_max(lens.shift, vec3_distance(lens.views[step].map.translation,
                                                         lens.views->map.translation));
        lens.turn_radians =
            float_max(lens.turn_radians,
                      vec3_distance(lens.views[step].map.column[2], lens.views->map.column[2]));
        lens.blurs = lens.blurs || !affine_equal(&lens.views[step].map, &lens.views->map);
    }
    return lens;
}

/* A view's directions are one unit deep, so they meet the plane of focus at its distance. */
struct view lens_view(const struct lens *lens, struct square_point aperture, float time) {
    const struct view *from = &lens->views[(int)(time * SWEEP_STEP_COUNT)];
    struct affine view = affine_blend(&from[0].map, &from[1].map,
                                      time * SWEEP_STEP_COUNT - (float)(from - lens->views));
    if (lens->aperture_radius > 0) {
        struct square_point circle = circle_point(aperture.v);
        vec3 shift =
            vec3_scale(affine_direction(&view, vec3_make(circle.u, circle.v, 0)),
                       lens->aperture_radius * sqrtf(aperture.u) / vec3_length(view.column[0]));
        view.translation = vec3_add(view.translation, shift);
        view.column[2] = vec3_add_scaled(view.column[2], shift, -1 / lens->focus_distance);
    }
    return (struct view){view, from->is_parallel};
}

void lens_aim(const struct lens *lens, struct lens_sample sample, struct packet *packet, int lane) {
    struct view view = lens_view(lens, sample.aperture, sample.time);
    packet->unseen[lane] = HIDDEN_FROM_CAMERA;
    packet_set_ray(packet, lane, view_origin(&view, sample.x, sample.y),
                   vec3_normalize(view_direction(&view, sample.x, sample.y)), RAY_FOREVER);
}

/* By Cramer's rule. */
vec3 lens_project(const struct view *view, vec3 point) {
    const vec3 *column = view->map.column;
    vec3 way = vec3_subtract(point, view->map.translation), parts;
    for (int axis = 0; axis < 3; axis++)
        parts.axis[axis] =
            vec3_dot(way, vec3_cross(column[(axis + 1) % 3], column[(axis + 2) % 3]));
    float whole = vec3_dot(column[2], vec3_cross(column[0], column[1])),
          divisor = view->is_parallel ? whole : parts.z;
    return vec3_make(parts.x / divisor, parts.y / divisor, parts.z / whole);
}

/* One that reaches behind the camera may cover anything. */
struct pixel_box lens_cover(const struct lens *lens, vec3 lower, vec3 upper) {
    vec3 least = vec3_all(INFINITY), most = vec3_all(-INFINITY);
    for (int step = 0; step <= SWEEP_STEP_COUNT; step += SWEEP_STEP_COUNT / 4)
        for (int corner = 0; corner < 8; corner++) {
            vec3 place = lens_project(&lens->views[step], vec3_corner(lower, upper, corner));
            least = vec3_min(place, least);
            most = vec3_max(place, most);
        }
    if (!(least.z > 0)) {
        float end = most.z > 0 ? INFINITY : -INFINITY;
        return (struct pixel_box){-end, -end, end, end};
    }
    float blur = float_max(lens_blur_at(lens, least.z), lens_blur_at(lens, most.z));
    return (struct pixel_box){least.x - blur, least.y - blur, most.x + blur, most.y + blur};
}

float lens_blur_at(const struct lens *lens, float depth) {
    if (lens->aperture_radius <= 0)
        return 0;
    depth = float_max(depth, 1e-20f);
    return lens->aperture_radius * fabsf(1 / lens->focus_distance - 1 / depth) *
           (lens->views->is_parallel ? depth : 1) / vec3_length(lens->views->map.column[0]);
}

float lens_blur_pixels(const struct lens *lens, float x, float y, float distance) {
    return lens_blur_at(lens, distance / vec3_length(view_direction(lens->views, x, y)));
}
