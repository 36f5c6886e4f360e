/* Eye rays spread over the lens and the shutter. */
#ifndef RENDER_CAMERA_LENS_H
#define RENDER_CAMERA_LENS_H
#include "geometry/base/sampling.h"
#include "geometry/scene/scene.h"
#include "render/camera/eye.h"

struct lens {
    struct affine views[SWEEP_STEP_COUNT + 1]; /* as eye_view gives them, through the sweep */
    float focus_distance, aperture_radius;
    bool blurs; /* by its aperture, or because the camera or an instance moves */
};

struct lens_sample {
    float x, y; /* in pixels */
    struct square_point aperture;
    float time; /* a share of the sweep */
};

/* For the scene's timing. */
struct lens lens_at(const struct scene *scene, const struct film *film);
/* The pinhole camera at one point of the aperture and one time, as eye_view gives it. */
struct affine lens_view(const struct lens *lens, struct square_point aperture, float time);
/* Where a point shows in such a view: across and down in pixels, and then its depth. */
vec3 lens_project(const struct affine *view, vec3 point);
void lens_aim(const struct lens *lens, struct lens_sample sample, struct packet *packet, int lane);
/* The radius in pixels to which the aperture spreads a point this far along a ray. */
float lens_blur_pixels(const struct lens *lens, float x, float y, float distance);
#endif
