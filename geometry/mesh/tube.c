#include "geometry/mesh/tube.h"

#include "geometry/base/affine.h"

enum { MOST_SIDES = 32, FEWEST_SIDES = 4 };
/* What the tubes of a file would have if each of their points were a ball. */
enum { WANTED_TRIANGLE_COUNT = 1 << 22 };
/* At a bend a ring is stretched into an ellipse, so that the tube keeps its width. This bounds the
 * stretch, which grows without end as the line doubles back. */
#define LONGEST_MITRE 2.0f

uint32_t tube_choose_sides(size_t point_count_of_all) {
    uint32_t count = MOST_SIDES;
    while (count > FEWEST_SIDES && point_count_of_all * count * count > WANTED_TRIANGLE_COUNT)
        count -= 4;
    return count;
}

/* Of one end, from beyond its point to the pole. */
static uint32_t cap_ring_count(struct tube tube) {
    return tube.side_count / 4;
}

uint32_t tube_vertex_count(struct tube tube) {
    return (tube.point_count + 2 * cap_ring_count(tube)) * tube.side_count;
}

uint32_t tube_triangle_count(struct tube tube) {
    return 2 * (tube_vertex_count(tube) - tube.side_count);
}

void tube_triangle(struct tube tube, uint32_t triangle, uint32_t vertices[3]) {
    uint32_t first = triangle / 2, sides = tube.side_count;
    uint32_t beside = first - first % sides + (first + 1) % sides;
    vertices[0] = first;
    vertices[1] = triangle % 2 ? beside + sides : beside;
    vertices[2] = triangle % 2 ? first + sides : beside + sides;
}

uint32_t tube_point_of(struct tube tube, uint32_t vertex) {
    uint32_t ring = vertex / tube.side_count, cap = cap_ring_count(tube);
    return ring < cap ? 0 : ring - cap < tube.point_count ? ring - cap : tube.point_count - 1;
}

/* A cross-section. `across` and `along` are unit and perpendicular, and `bend` is half the change
 * of direction here. */
struct section {
    vec3 center, along, across, bend;
};

static vec3 unit_or(vec3 direction, vec3 fallback) {
    float largest = vec3_largest(vec3_abs(direction));
    return isnormal(largest) ? vec3_normalize(vec3_scale(direction, 1 / largest)) : fallback;
}

/* `step` counts rings toward a pole, and is negative at the start of the line. */
static void pose_ring(struct tube tube, const struct section *section, int step, float radius,
                      vec3 *positions, vec3 *normals) {
    float latitude = 2 * PI_F * (float)step / (float)tube.side_count;
    float width = 4 * (uint32_t)(step < 0 ? -step : step) == tube.side_count ? 0 : cosf(latitude);
    vec3 lift = vec3_scale(section->along, sinf(latitude));
    vec3 third = vec3_cross(section->along, section->across);
    vec3 inward = unit_or(section->bend, vec3_all(0));
    float cosine = sqrtf(float_max(1 - vec3_dot(section->bend, section->bend), 0));
    float stretch = 1 / float_max(cosine, 1 / LONGEST_MITRE) - 1;
    for (uint32_t side = 0; side < tube.side_count; side++) {
        float angle = 2 * PI_F * (float)side / (float)tube.side_count;
        vec3 normal = vec3_add_scaled(vec3_add_scaled(lift, section->across, width * cosf(angle)),
                                      third, width * sinf(angle));
        vec3 arm = vec3_add_scaled(normal, inward, stretch * vec3_dot(normal, inward));
        normals[side] = normal;
        positions[side] = vec3_add_scaled(section->center, arm, radius);
    }
}

/* Moves the section back to `point`, turning it as little as can be, so that the tube does not
 * twist. `out` is the direction of the line after it, and becomes that before it. */
static void step_back(struct section *section, vec3 *out, const vec3 *points, uint32_t point) {
    section->center = points[point];
    while (point > 0 && vec3_equal(points[point], section->center))
        point--;
    vec3 in = unit_or(vec3_subtract(section->center, points[point]), *out);
    section->along = unit_or(vec3_add(in, *out), *out);
    section->bend = vec3_scale(vec3_subtract(*out, in), 0.5f);
    vec3 third = unit_or(vec3_cross(section->along, section->across),
                         affine_about(vec3_all(0), section->along).column[1]);
    section->across = vec3_normalize(vec3_cross(third, section->along));
    *out = in;
}

/* From the last point to the first, so that no ring overwrites a point that is still to come. */
void tube_pose(struct tube tube, float radius, vec3 *positions, vec3 *normals) {
    int cap = (int)cap_ring_count(tube);
    uint32_t last = tube.point_count - 1;
    vec3 out = vec3_make(0, 0, 1);
    for (uint32_t point = 0; point < last; point++)
        out = unit_or(vec3_subtract(positions[point + 1], positions[point]), out);
    struct section section = {.across = affine_about(vec3_all(0), out).column[0]};
    for (uint32_t point = tube.point_count; point-- > 0;) {
        if (point == last || !vec3_equal(positions[point], section.center))
            step_back(&section, &out, positions, point);
        for (int step = point == last ? cap : 0; step >= (point == 0 ? -cap : 0); step--) {
            size_t first = (point + (size_t)(cap + step)) * tube.side_count;
            pose_ring(tube, &section, step, radius, positions + first, normals + first);
        }
    }
}
