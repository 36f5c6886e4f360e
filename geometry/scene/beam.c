#include "geometry/scene/beam.h"

#include "geometry/photometry/profile.h"

/* No exponent may carry a float out of its range. */
#define LARGEST_FACTOR 1e12f

/* A cone about a profile is wider by this, so that it holds the profile's very edge. */
#define REACH_SLACK_RADIANS 1e-4f

static vec3 unit_column(const struct transform *transform, int column) {
    const double(*rows)[4] = transform->row;
    return vec3_normalize(
        vec3_make((float)rows[0][column], (float)rows[1][column], (float)rows[2][column]));
}

/* A scale leaves a profile's shape alone, but may mirror it. */
static void pose_profile(struct posed_beam *beam, const struct transform *to_world) {
    vec3 up = vec3_normalize(vec3_cross(beam->axis, unit_column(to_world, 0)));
    beam->sides[0] = vec3_cross(up, beam->axis);
    beam->sides[1] = transform_determinant(to_world) < 0 ? vec3_negate(up) : up;
}

struct posed_beam beam_from_pose(const struct object_pose *pose) {
    const struct beam *beam = &pose->beam;
    bool is_spot = beam->spot_degrees < 180;
    struct posed_beam posed = {
        .is_shaped = is_spot || beam->profile || beam->fade != 2 || beam->soft_radius > 0 ||
                     isfinite(beam->limit),
        .axis = is_spot || beam->profile ? unit_column(&pose->to_world, 2) : vec3_all(0),
        .outer_radians = beam->spot_degrees * (PI_F / 180),
        .inner_radians = float_max(beam->spot_degrees - beam->edge_degrees, 0) * (PI_F / 180),
        .limit = beam->limit,
        .fade = beam->fade,
        .soft_radius = beam->soft_radius,
        .profile = beam->profile};
    if (beam->profile)
        pose_profile(&posed, &pose->to_world);
    if (beam->profile && !is_spot)
        posed.outer_radians = posed.inner_radians =
            beam->profile->reach_radians + REACH_SLACK_RADIANS;
    return posed;
}

bool beam_equal(const struct posed_beam *first, const struct posed_beam *second) {
    return vec3_equal(first->axis, second->axis) && first->outer_radians == second->outer_radians &&
           first->inner_radians == second->inner_radians && first->limit == second->limit &&
           first->fade == second->fade && first->soft_radius == second->soft_radius &&
           first->profile == second->profile && vec3_equal(first->sides[0], second->sides[0]) &&
           vec3_equal(first->sides[1], second->sides[1]);
}

static float angle_from_axis(const struct posed_beam *beam, vec3 direction) {
    return atan2f(vec3_length(vec3_cross(direction, beam->axis)),
                  vec3_dot(direction, beam->axis) + 0.0f);
}

/* A disc that faces the receiver gives 1 / (d^2 + r^2) where a ball gives 1 / d^2. The ball's light
 * starts, in the mean, some three quarters of its radius short of its middle. */
static float softening(float radius, float distance) {
    float ratio = radius / (distance + 0.75f * radius);
    return 1 / (1 + ratio * ratio);
}

float beam_fading(const struct posed_beam *beam, float distance) {
    float share = beam->soft_radius > 0 ? softening(beam->soft_radius, distance) : 1;
    return beam->fade == 2 ? share
                           : share * float_min(powf(distance, 2 - beam->fade), LARGEST_FACTOR);
}

float beam_factor(const struct posed_beam *beam, vec3 direction, float distance) {
    float angle = angle_from_axis(beam, direction);
    if (distance >= beam->limit || angle >= beam->outer_radians)
        return 0;
    float inside = angle > beam->inner_radians
                       ? float_ramp(angle, beam->outer_radians, beam->inner_radians)
                       : 1;
    float share = beam->profile
                      ? profile_share(beam->profile, vec3_make(vec3_dot(direction, beam->sides[0]),
                                                               vec3_dot(direction, beam->sides[1]),
                                                               vec3_dot(direction, beam->axis)))
                      : 1;
    return share * inside * inside * (3 - 2 * inside) * beam_fading(beam, distance);
}

bool beam_may_reach(const struct posed_beam *beam, vec3 offset, float margin) {
    float distance = vec3_length(offset);
    return distance - margin < beam->limit &&
           (distance <= margin ||
            angle_from_axis(beam, offset) - asinf(margin / distance) < beam->outer_radians);
}
