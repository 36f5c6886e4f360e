#include "radiosity/lights/lamp.h"

#include "geometry/base/affine.h"
#include "geometry/scene/packet.h"

struct lamp lamp_image(const struct lamp *lamp, const struct mirror *mirror) {
    struct lamp image = *lamp;
    if (!mirror)
        return image;
    image.center = lamp->shape == LAMP_SUN ? mirror_direction(mirror, lamp->center)
                                           : mirror_point(mirror, lamp->center);
    image.axis = mirror_direction(mirror, lamp->axis);
    image.corner = mirror_point(mirror, lamp->corner);
    image.edges[0] = mirror_direction(mirror, lamp->edges[1]);
    image.edges[1] = mirror_direction(mirror, lamp->edges[0]);

    return image;
}

/* Whether the cones from the point to the lamp and to the mirror overlap. */
bool lamp_may_show_in_mirror(const struct lamp *lamp, const struct mirror *mirror, vec3 position,
                             float margin) {
    vec3 to_lamp = lamp->shape == LAMP_SUN ? lamp->center : vec3_subtract(lamp->center, position);
    vec3 to_mirror = vec3_subtract(mirror->center, position);
    float lamp_distance = vec3_length(to_lamp), mirror_distance = vec3_length(to_mirror);
    float lamp_sine = lamp->radius / lamp_distance,
          mirror_sine = (mirror->radius + 2 * margin) / mirror_distance;
    if (!(lamp_sine < 1 && mirror_sine < 1))
        return true;
    float widest_cosine = sqrtf((1 - lamp_sine * lamp_sine) * (1 - mirror_sine * mirror_sine)) -
                          lamp_sine * mirror_sine;
    return vec3_dot(to_lamp, to_mirror) >= widest_cosine * lamp_distance * mirror_distance;
}

int lamp_corners(const struct lamp *lamp, vec3 corners[4]) {
    int count = 0;
    corners[count++] = lamp->corner;
    corners[count++] = vec3_add(lamp->corner, lamp->edges[0]);
    if (lamp->shape == LAMP_PARALLELOGRAM)
        corners[count++] = vec3_add(corners[1], lamp->edges[1]);
    corners[count++] = vec3_add(lamp->corner, lamp->edges[1]);
    return count;
}

/* Most arcs are short, and there the series in the tangent of half the angle is exact to a float.
 */
static float arc_angle(float sine, float cosine) {
    if (cosine < 0.8f)
        return atan2f(sine, cosine);
    float half = sine / (1 + cosine), square = half * half;
    return 2 * half *
           (1 - square * (1.0f / 3 -
                          square * (0.2f - square * (1.0f / 7 -
                                                     square * (1.0f / 9 - square * (1.0f / 11))))));
}

vec3 lamp_arc_vector(vec3 from, vec3 to) {
    vec3 pole = vec3_cross(from, vec3_subtract(to, from));
    float sine = vec3_length(pole);
    return sine > 0 ? vec3_scale(pole, arc_angle(sine, vec3_dot(from, to)) / sine) : vec3_all(0);
}

/* A round source with this sine of its half angle. While it rises, a parabola stands for the cosine
 * and meets it, with the same slope, where the source is wholly up. */
static vec3 round_light_vector(vec3 direction, float sine, float strength, vec3 normal) {
    float cosine = vec3_dot(direction, normal);
    if (cosine >= sine)
        return vec3_scale(direction, strength);
    if (cosine <= -sine)
        return vec3_all(0);
    float risen = (cosine + sine) / (2 * sine);
    vec3 sideways = vec3_scale(vec3_add_scaled(direction, normal, -cosine), risen);
    return vec3_scale(vec3_add_scaled(sideways, normal, sine * risen * risen), strength);
}

static vec3 flat_light_vector(const struct lamp *lamp, vec3 position, vec3 normal) {
    vec3 toward = vec3_subtract(lamp->center, position);
    float height = vec3_dot(vec3_subtract(position, lamp->corner), lamp->axis),
          square = vec3_dot(toward, toward);
    if (height <= 0)
        return vec3_all(0);
    /* From afar the arcs cancel to rounding error, and a point is exact to a part in 10,000. */
    if (square > 1e4f * lamp->radius * lamp->radius) {
        float distance = sqrtf(square);
        return round_light_vector(vec3_scale(toward, 1 / distance), lamp->radius / distance / 2,
                                  lamp->power * height / distance / square, normal);
    }
    vec3 corners[4], outline[6], sum = vec3_all(0);
    int corner_count = lamp_corners(lamp, corners), count = 0;
    for (int corner = 0; corner < corner_count; corner++) {
        vec3 here = vec3_subtract(corners[corner], position),
             next = vec3_subtract(corners[(corner + 1) % corner_count], position);
        float here_height = vec3_dot(here, normal), next_height = vec3_dot(next, normal);
        if (here_height > 0)
            outline[count++] = vec3_normalize(here);
        if ((here_height > 0) != (next_height > 0))
            outline[count++] =
                vec3_normalize(vec3_blend(here, next, here_height / (here_height - next_height)));
    }
    for (int index = 0; index < count; index++)
        sum = vec3_add(sum, lamp_arc_vector(outline[(index + 1) % count], outline[index]));
    return vec3_scale(sum, lamp->radiance / 2);
}

/* The mean of max(0, cosine) over the cluster's normals. It is the axis's own where they all face
 * the point, and a quarter where they face every way. Seen edge on, a shallow cap has 0.3 times the
 * root of 1 - |axis|^2. The rim of a hollow chart leans toward the point. */
static float cluster_projection(const struct lamp *lamp, vec3 direction, float distance) {
    float length = vec3_length(lamp->axis), facing = -vec3_dot(lamp->axis, direction);
    float mean = facing - facing * facing * lamp->bow / distance;
    float spread = lamp->axis_cosine > 0 ? sqrtf(1 - lamp->axis_cosine * lamp->axis_cosine) : 2;
    float straddle = length * spread > fabsf(mean) ? 1 - fabsf(mean) / (length * spread) : 0;
    float scatter = float_max(1 - length * length, 0) * (length > 1e-3f ? straddle : 1) *
                    (0.25f + 0.11f * length);
    return (mean + sqrtf(mean * mean + scatter)) / 2;
}

/* A lamp at the offset t sends t / |t|^n, where n is 4 for those in one plane and 3 for those that
 * face every way. To second order, a spread with the covariance S about the direction u scales that
 * by 1 + n ((n + 2) u'Su - tr S) / 2 d^2, and adds -n Su / d^2. Both are bounded for a close point.
 */
static vec3 cluster_light_vector(const struct lamp *lamp, vec3 direction, float distance,
                                 vec3 normal) {
    const vec3 *rows = lamp->covariance;
    vec3 stretched = vec3_make(vec3_dot(rows[0], direction), vec3_dot(rows[1], direction),
                               vec3_dot(rows[2], direction));
    float power = 3 + vec3_dot(lamp->axis, lamp->axis), square = distance * distance,
          trace = rows[0].x + rows[1].y + rows[2].z;
    vec3 bent = vec3_add_scaled(direction, stretched, -power / (square + power * trace));
    float scaled = float_max(
        square - power / 2 * ((power + 2) * vec3_dot(stretched, direction) - trace), 0.5f * square);
    return round_light_vector(vec3_normalize(bent), 0.7f * lamp->radius / distance,
                              lamp->power * cluster_projection(lamp, direction, distance) *
                                  vec3_length(bent) / scaled,
                              normal);
}

/* Exact on the disc's axis. */
static vec3 disc_light_vector(const struct lamp *lamp, vec3 toward, vec3 normal) {
    vec3 direction = vec3_normalize(toward);
    float facing = float_max(-vec3_dot(direction, lamp->axis), 0);
    return round_light_vector(
        direction, 0,
        lamp->power * facing / (vec3_dot(toward, toward) + lamp->radius * lamp->radius), normal);
}

vec3 lamp_light_vector(const struct lamp *lamp, vec3 position, vec3 normal) {
    if (lamp_is_flat(lamp))
        return flat_light_vector(lamp, position, normal);
    if (lamp->shape == LAMP_SUN)
        return round_light_vector(lamp->center, lamp->radius, lamp->power, normal);
    vec3 toward = vec3_subtract(lamp->center, position);
    float distance = vec3_length(toward);
    if (lamp->shape == LAMP_VIRTUAL)
        return disc_light_vector(lamp, toward, normal);
    if (lamp->shape != LAMP_CLUSTER && distance <= lamp->radius)
        return vec3_all(0);
    vec3 direction = distance > 0 ? vec3_scale(toward, 1 / distance) : normal;
    distance = float_max(distance, float_max(lamp->radius, 1e-12f));
    if (lamp->shape != LAMP_CLUSTER)
        return round_light_vector(direction, lamp->radius / distance,
                                  lamp->power / 4 / (distance * distance), normal);
    return cluster_light_vector(lamp, direction, distance, normal);
}

/* Uniform over the cone; the versine is written so that a narrow cone keeps its digits. */
static vec3 sample_cone(vec3 axis, float sine, struct square_point point) {
    float versine = point.u * sine * sine / (1 + sqrtf(float_max(1 - sine * sine, 0)));
    float radius = sqrtf(versine * (2 - versine));
    struct square_point circle = circle_point(point.v);
    struct affine frame = affine_about(vec3_all(0), axis);
    return affine_direction(&frame, vec3_make(radius * circle.u, radius * circle.v, 1 - versine));
}

static struct lamp_sample sample_flat(const struct lamp *lamp, vec3 position,
                                      struct square_point point) {
    vec3 offset =
        lamp->shape == LAMP_TRIANGLE
            ? sample_triangle(lamp->edges[0], lamp->edges[1], point)
            : vec3_add_scaled(vec3_scale(lamp->edges[0], point.u), lamp->edges[1], point.v);
    vec3 toward = vec3_add(vec3_subtract(lamp->corner, position), offset);
    float distance = float_max(vec3_length(toward), 1e-12f), inverse = 1 / distance;
    vec3 direction = vec3_scale(toward, inverse);
    return (struct lamp_sample){.direction = direction,
                                distance * (1 - 1e-5f),
                                lamp->power * float_max(-vec3_dot(direction, lamp->axis), 0) *
                                    inverse * inverse};
}

static struct lamp_sample sample_shape(const struct lamp *lamp, vec3 position,
                                       struct square_point point) {
    if (lamp_is_flat(lamp))
        return sample_flat(lamp, position, point);
    if (lamp->shape == LAMP_SUN)
        return (struct lamp_sample){
            .direction = sample_cone(lamp->center, lamp->radius, point), RAY_FOREVER, lamp->power};
    vec3 toward = vec3_subtract(lamp->center, position);
    float distance = vec3_length(toward);
    if (lamp->shape == LAMP_VIRTUAL) {
        vec3 direction = vec3_normalize(toward);
        return (struct lamp_sample){.direction = direction,
                                    distance * (1 - 1e-5f),
                                    vec3_length(disc_light_vector(lamp, toward, direction))};
    }
    if (distance <= float_max(lamp->radius, 1e-12f))
        return (struct lamp_sample){.direction = {{0, 0, 1}}, 0, 0};
    vec3 direction = sample_cone(vec3_scale(toward, 1 / distance), lamp->radius / distance, point);
    float along = vec3_dot(toward, direction), miss = vec3_length(vec3_cross(toward, direction));
    /* Stop a little short of the true sphere, which its mesh touches at every vertex. */
    float half_chord = sqrtf(float_max(1.01f * lamp->radius * lamp->radius - miss * miss, 0));
    return (struct lamp_sample){.direction = direction,
                                float_max(along * (1 - 1e-4f) - half_chord, 0),
                                lamp->power / 4 / (distance * distance)};
}

struct lamp_sample lamp_sample(const struct lamp *lamp, const struct mirror *mirror, vec3 position,
                               struct square_point point) {
    struct lamp image;
    if (mirror)
        image = lamp_image(lamp, mirror);
    struct lamp_sample sample = sample_shape(mirror ? &image : lamp, position, point);
    sample.beam = lamp_beam_factor(lamp, mirror, sample);
    return sample;
}
