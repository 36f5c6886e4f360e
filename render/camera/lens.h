/* Eye rays spread over the lens and the shutter. */
#ifndef RENDER_CAMERA_LENS_H
#define RENDER_CAMERA_LENS_H
#include "geometry/base/sampling.h"
#include "geometry/scene/scene.h"
#include "render/camera/eye.h"

struct lens {
    struct view views[SWEEP_STEP_COUNT + 1]; /* as eye_view gives them, through the sweep */
    float focus_distance, aperture_radius;
    float shift,
        turn_radians; /* the most of each from the sweep's start; a zoom counts as a turn */
    bool blurs;       /* by its aperture, or because the camera or an instance moves */
};

struct lens_sample {
    float x, y; /* in pixels */
    struct square_point aperture;
    float time; /* a share of the sweep */
};

/* In pixels, and perhaps far beyond the picture. It is empty if left > right. */
struct pixel_box {
    float left, top, right, bottom;
};

/* Of a sequence, with x and y in the unit square. The lens takes Sobol's points, the square those
 * of the plastic number, and time those of the golden ratio. */
static inline struct lens_sample lens_sample_at(uint32_t index, uint32_t seed) {
    struct square_point place = plastic_point(index, seed);
    return (struct lens_sample){place.u, place.v, sample_sobol(index, seed),
                                bits_to_unit(seed * 0x2545f491u + index * 0x9e3779b9u)};
}

/* For the scene's timing. */
struct lens lens_at(const struct scene *scene, const struct film *film);
/* The sharp camera at one point of the aperture and one time, as eye_view gives it. */
struct view lens_view(const struct lens *lens, struct square_point aperture, float time);
/* Where a point shows in such a view: across and down in pixels, and then its depth. */
vec3 lens_project(const struct view *view, vec3 point);
void lens_aim(const struct lens *lens, struct lens_sample sample, struct packet *packet, int lane);
/* All that a box of the scene may cover, through the aperture and during the sweep. */
struct pixel_box lens_cover(const struct lens *lens, vec3 lower, vec3 upper);
/* The radius in pixels to which the aperture spreads a point at this depth. */
float lens_blur_at(const struct lens *lens, float depth);
/* The same for a point this far along a ray. */
float lens_blur_pixels(const struct lens *lens, float x, float y, float distance);
#endif
