/* How far the points of a posed scene move in the picture by the next frame. */
#ifndef RENDER_INTEGRATORS_COMPOSITING_MOTION_H
#define RENDER_INTEGRATORS_COMPOSITING_MOTION_H
#include "geometry/scene/shape.h"
#include "render/camera/lens.h"

struct motion_field {
    const struct scene *scene;
    struct view now, next;
    struct next_pose {
        struct affine to_scene;
        struct shape shape; /* has no mesh if the vertices stay, or cannot be followed */
    } * poses;              /* by instance */
};

/* On failure fills err. Either way, motion_field_clear must follow. */
bool motion_field_prepare(struct motion_field *field, const struct scene *scene,
                          const struct film *film, struct error *err);
void motion_field_clear(struct motion_field *field);
/* Of what a traced ray found, in pixels right and down. */
void motion_field_find(const struct motion_field *field, const struct packet *packet, int lane,
                       float pixels[2]);
#endif
