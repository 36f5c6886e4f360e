#include "render/integrators/path/aim.h"

#include "geometry/base/wide.h"

/* A narrower cone, under a hundredth of a degree, would be lost in rounding. */
#define LEAST_VERSINE 1e-8f

void aim_add(struct aim *aim, struct sphere sphere) {
    for (int axis = 0; axis < 3; axis++)
        aim->centers[axis][aim->sphere_count] = sphere.center.axis[axis];
    aim->radii[aim->sphere_count++] = sphere.radius;
}

void aim_enclose(struct aim *aim, const struct scene *scene) {
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY);
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (scene->instances[index].is_visible) {
            lower = vec3_min(lower, scene->instances[index].lower);
            upper = vec3_max(upper, scene->instances[index].upper);
        }
    float diagonal = vec3_distance(lower, upper);
    aim->bounds = isnormal(diagonal) ? (struct sphere){vec3_blend(lower, upper, 0.5f), diagonal / 2}
                                     : (struct sphere){.radius = 1};
}

struct sphere aim_sphere(const struct aim *aim, int slot) {
    return slot < aim->sphere_count
               ? (struct sphere){vec3_make(aim->centers[0][slot], aim->centers[1][slot],
                                           aim->centers[2][slot]),
                                 aim->radii[slot]}
               : aim->bounds;
}

vec3 direction_in_cone(vec3 axis, float versine, struct square_point point) {
    float drop = point.u * versine, radius = sqrtf(drop * (2 - drop));
    struct square_point circle = circle_point(point.v);
    struct affine frame = affine_about(vec3_all(0), axis);
    return affine_direction(&frame, vec3_make(radius * circle.u, radius * circle.v, 1 - drop));
}

/* Of the cone about a sphere, from the square of its radius over its distance. */
static inline float sphere_versine(float square) {
    float versine = square / (1 + sqrtf(float_max(1 - square, 0)));
    return square < 1 ? float_max(versine, LEAST_VERSINE) : 2;
}

static float beam_versine(const struct posed_beam *beam) {
    if (!beam || vec3_equal(beam->axis, vec3_all(0)))
        return 2;
    float sine = sinf(beam->outer_radians / 2);
    return float_max(2 * sine * sine, LEAST_VERSINE);
}

vec3 aim_direction(const struct aim *aim, int slot, vec3 origin, const struct posed_beam *beam,
                   struct square_point point) {
    struct sphere sphere = aim_sphere(aim, slot);
    vec3 toward = vec3_subtract(sphere.center, origin);
    float versine = slot < aim->sphere_count
                        ? sphere_versine(sphere.radius * sphere.radius / vec3_dot(toward, toward))
                        : beam_versine(beam);
    vec3 axis = versine >= 2               ? vec3_make(0, 0, 1)
                : slot < aim->sphere_count ? vec3_normalize(toward)
                                           : beam->axis;
    return direction_in_cone(axis, versine, point);
}

static float sum_of(const float parts[AIM_MOST_SPHERES], int count) {
    float sum = 0;
    for (int slot = 0; slot < count; slot++)
        sum += parts[slot];
    return sum;
}

/* Half the square of the chord between two directions is the versine of their angle. */
WIDE static void cone_densities(const struct aim *aim, vec3 origin, vec3 direction,
                                float parts[AIM_MOST_SPHERES]) {
#pragma omp simd
    for (int slot = 0; slot < AIM_MOST_SPHERES; slot++) {
        float x = aim->centers[0][slot] - origin.x, y = aim->centers[1][slot] - origin.y,
              z = aim->centers[2][slot] - origin.z;
        float inverse = 1 / sqrtf(x * x + y * y + z * z), sine = aim->radii[slot] * inverse,
              versine = sphere_versine(sine * sine);
        x = x * inverse - direction.x;
        y = y * inverse - direction.y;
        z = z * inverse - direction.z;
        parts[slot] = x * x + y * y + z * z > 2 * versine ? 0 : 1 / versine;
    }
}

/* A beam sends nothing outside its cone, so its own slots count for every direction. */
float aim_direction_density(const struct aim *aim, vec3 origin, const struct posed_beam *beam,
                            vec3 direction) {
    float parts[AIM_MOST_SPHERES];
    cone_densities(aim, origin, direction, parts);
    return (sum_of(parts, aim->sphere_count) +
            (float)(AIM_SLOT_COUNT - aim->sphere_count) / beam_versine(beam)) /
           (2 * PI_F * AIM_SLOT_COUNT);
}

vec3 aim_origin(const struct aim *aim, int slot, vec3 direction, struct square_point point) {
    struct sphere sphere = aim_sphere(aim, slot);
    struct square_point circle = circle_point(point.v);
    struct affine frame = affine_about(sphere.center, direction);
    float radius = sphere.radius * sqrtf(point.u),
          back = vec3_dot(vec3_subtract(aim->bounds.center, sphere.center), direction) -
                 1.01f * aim->bounds.radius;
    return affine_point(&frame, vec3_make(radius * circle.u, radius * circle.v, back));
}

WIDE static void disc_densities(const struct aim *aim, vec3 origin, vec3 direction,
                                float parts[AIM_MOST_SPHERES]) {
#pragma omp simd
    for (int slot = 0; slot < AIM_MOST_SPHERES; slot++) {
        float x = aim->centers[0][slot] - origin.x, y = aim->centers[1][slot] - origin.y,
              z = aim->centers[2][slot] - origin.z, square = aim->radii[slot] * aim->radii[slot];
        float along = x * direction.x + y * direction.y + z * direction.z;
        x -= along * direction.x;
        y -= along * direction.y;
        z -= along * direction.z;
        parts[slot] = x * x + y * y + z * z < square ? 1 / square : 0;
    }
}

/* Likewise, only light within the bounds meets anything. */
float aim_origin_density(const struct aim *aim, vec3 origin, vec3 direction) {
    float parts[AIM_MOST_SPHERES];
    disc_densities(aim, origin, direction, parts);
    return (sum_of(parts, aim->sphere_count) + (float)(AIM_SLOT_COUNT - aim->sphere_count) /
                                                   (aim->bounds.radius * aim->bounds.radius)) /
           (PI_F * AIM_SLOT_COUNT);
}
