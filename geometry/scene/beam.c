#include "geometry/scene/beam.h"

/* No exponent may carry a float out of its range. */
#define LARGEST_FACTOR 1e12f

struct posed_beam beam_from_pose(const struct object_pose *pose) {
    const struct beam *beam = &pose->beam;
    bool is_spot = beam->spot_degrees < 180;
    struct posed_beam posed = {
        .is_shaped = is_spot || beam->fade != 2 || isfinite(beam->limit),
        .outer_radians = beam->spot_degrees * (PI_F / 180),
        .inner_radians = float_max(beam->spot_degrees - beam->edge_degrees, 0) * (PI_F / 180),
        .limit = beam->limit,
        .fade = beam->fade};
    for (int axis = 0; is_spot && axis < 3; axis++)
        posed.axis.axis[axis] = (float)pose->to_world.row[axis][2];
    posed.axis = vec3_normalize(posed.axis);
    return posed;
}

bool beam_equal(const struct posed_beam *first, const struct posed_beam *second) {
    return vec3_equal(first->axis, second->axis) && first->outer_radians == second->outer_radians &&
           first->inner_radians == second->inner_radians && first->limit == second->limit &&
           first->fade == second->fade;
}

static float angle_from_axis(const struct posed_beam *beam, vec3 direction) {
    return atan2f(vec3_length(vec3_cross(direction, beam->axis)),
                  vec3_dot(direction, beam->axis) + 0.0f);
}

float beam_fading(const struct posed_beam *beam, float distance) {
    return beam->fade == 2 ? 1 : float_min(powf(distance, 2 - beam->fade), LARGEST_FACTOR);
}

float beam_factor(const struct posed_beam *beam, vec3 direction, float distance) {
    float angle = angle_from_axis(beam, direction);
    if (distance >= beam->limit || angle >= beam->outer_radians)
        return 0;
    float inside = angle > beam->inner_radians
                       ? float_ramp(angle, beam->outer_radians, beam->inner_radians)
                       : 1;
    return inside * inside * (3 - 2 * inside) * beam_fading(beam, distance);
}

bool beam_may_reach(const struct posed_beam *beam, vec3 offset, float margin) {
    float distance = vec3_length(offset);
    return distance - margin < beam->limit &&
           (distance <= margin ||
            angle_from_axis(beam, offset) - asinf(margin / distance) < beam->outer_radians);
}
