#include "geometry/check/overlap.h"

#include "geometry/mesh/outline.h"

/* The smaller solid is shrunk by this share, which parts faces that only touch, and lets the edges
 * of a box cross the end of an equal one. It shrinks toward a point of no symmetry, so that a ring
 * of its vertices does not stay in the other's plane. */
#define SHRINKAGE 4e-3
static const double shrinking_point[3] = {0.37, 0.41, 0.61};
/* As a share of a segment: rounding must not make it miss a flat box. */
#define BOX_SLACK 1e-9
/* A flat solid keeps its plane. There a crossing must be deeper than the rounding of positions,
 * which are floats. */
#define DEPTH_OF_SMALL 1e-5
#define DEPTH_OF_LARGE 2e-7

struct triangle {
    double corners[3][3];
};

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void place_box(const struct solid *solid, uint32_t node_index, struct interval bounds[3]) {
    const struct box *box = &solid->tree->boxes[node_index];
    for (int row = 0; row < 3; row++) {
        const double *cells = solid->to_world.row[row];
        bounds[row] = (struct interval){cells[3], cells[3]};
        for (int axis = 0; axis < 3; axis++) {
            bounds[row].low += cells[axis] * (cells[axis] < 0 ? box->upper : box->lower).axis[axis];
            bounds[row].high +=
                cells[axis] * (cells[axis] < 0 ? box->lower : box->upper).axis[axis];
        }
    }
}

static struct triangle place_triangle(const struct solid *solid, uint32_t place) {
    const struct mesh *mesh = solid->tree->mesh;
    struct triangle triangle;
    for (int corner = 0; corner < 3; corner++) {
        vec3 point = mesh->positions[mesh->triangles[solid->tree->triangles[place]][corner]];
        transform_point(&solid->to_world, (double[3]){point.x, point.y, point.z},
                        triangle.corners[corner]);
    }
    return triangle;
}

struct solid solid_place(const struct box_tree *tree, const struct object_pose *pose) {
    struct solid solid = {
        tree, pose->to_world, {interval_empty(), interval_empty(), interval_empty()}};
    double origin[3];
    transform_point(&pose->to_world, tree->mesh->origin, origin);
    for (int axis = 0; axis < 3; axis++)
        solid.to_world.row[axis][3] = origin[axis];
    if (pose->visible)
        place_box(&solid, 1, solid.bounds);
    return solid;
}

bool solid_is_present(const struct solid *solid) {
    return solid->bounds[0].low <= solid->bounds[0].high;
}

static double diagonal(const struct interval bounds[3]) {
    double sides[3] = {bounds[0].high - bounds[0].low, bounds[1].high - bounds[1].low,
                       bounds[2].high - bounds[2].low};
    return sqrt(dot(sides, sides));
}

double solid_size(const struct solid *solid) {
    return diagonal(solid->bounds);
}

void solid_center(const struct solid *solid, double center[3]) {
    for (int axis = 0; axis < 3; axis++)
        center[axis] = (solid->bounds[axis].low + solid->bounds[axis].high) / 2;
}

static struct solid shrunk(const struct solid *solid) {
    const struct mesh *mesh = solid->tree->mesh;
    struct transform shrinking = {0};
    for (int axis = 0; axis < 3; axis++) {
        double lower = mesh->lower.axis[axis], upper = mesh->upper.axis[axis];
        shrinking.row[axis][axis] = 1 - SHRINKAGE;
        shrinking.row[axis][3] = SHRINKAGE * (lower + (upper - lower) * shrinking_point[axis]);
    }
    struct solid result = {.tree = solid->tree,
                           .to_world = transform_compose(&solid->to_world, &shrinking)};
    place_box(&result, 1, result.bounds);
    return result;
}

bool overlap_of_bounds(const struct interval first[3], const struct interval second[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (first[axis].low > second[axis].high || second[axis].low > first[axis].high)
            return false;
    return true;
}

/* Times the length of the normal. */
static double height_over(const struct triangle *triangle, const double normal[3],
                          const double point[3]) {
    const double *base = triangle->corners[0];
    return dot(normal, (double[3]){point[0] - base[0], point[1] - base[1], point[2] - base[2]});
}

/* Where on `line` the plane cuts the triangle; empty unless it has corners deep on both sides. */
static struct interval cut(const struct triangle *triangle, const struct triangle *plane,
                           const double normal[3], const double line[3], double depth) {
    struct interval along = interval_empty(), reach = interval_empty();
    double heights[3], margin = depth * sqrt(dot(normal, normal));
    for (int corner = 0; corner < 3; corner++)
        interval_include(&reach,
                         heights[corner] = height_over(plane, normal, triangle->corners[corner]));
    for (int corner = 0; corner < 3 && reach.low < -margin && reach.high > margin; corner++) {
        int next = (corner + 1) % 3;
        double from = dot(line, triangle->corners[corner]), to = dot(line, triangle->corners[next]);
        if ((heights[corner] < 0) != (heights[next] < 0))
            interval_include(&along, from + (to - from) * heights[corner] /
                                                (heights[corner] - heights[next]));
    }
    return along;
}

/* Each cuts a segment from the line that their planes share, and these overlap (Möller 1997). */
static bool triangles_cross(const struct triangle *a, const struct triangle *b, double depth) {
    double a_normal[3], b_normal[3], line[3];
    outline_area_vector(a->corners[0], a->corners[1], a->corners[2], a_normal);
    outline_area_vector(b->corners[0], b->corners[1], b->corners[2], b_normal);
    outline_area_vector((double[3]){0}, a_normal, b_normal, line);
    struct interval a_cut = cut(a, b, b_normal, line, depth),
                    b_cut = cut(b, a, a_normal, line, depth);
    return fmin(a_cut.high, b_cut.high) - fmax(a_cut.low, b_cut.low) >
           depth * sqrt(dot(line, line));
}

static bool triangle_crosses_node(const struct triangle *triangle, const struct interval reach[3],
                                  const struct solid *solid, struct box_node node, double depth) {
    struct interval bounds[3];
    place_box(solid, node.index, bounds);
    if (!overlap_of_bounds(reach, bounds))
        return false;
    if (!box_node_is_leaf(node))
        return triangle_crosses_node(triangle, reach, solid, box_node_child(node, 0), depth) ||
               triangle_crosses_node(triangle, reach, solid, box_node_child(node, 1), depth);
    for (uint32_t index = 0; index < node.count; index++) {
        struct triangle other = place_triangle(solid, node.first + index);
        if (triangles_cross(triangle, &other, depth))
            return true;
    }
    return false;
}

/* Triangle by triangle, since a few walls can have a box that holds a whole room. */
static bool leaf_crosses_node(const struct solid *owner, struct box_node leaf,
                              const struct solid *solid, struct box_node node, double depth) {
    for (uint32_t index = 0; index < leaf.count; index++) {
        struct triangle triangle = place_triangle(owner, leaf.first + index);
        struct interval reach[3] = {interval_empty(), interval_empty(), interval_empty()};
        for (int cell = 0; cell < 9; cell++)
            interval_include(&reach[cell % 3], triangle.corners[cell / 3][cell % 3]);
        if (triangle_crosses_node(&triangle, reach, solid, node, depth))
            return true;
    }
    return false;
}

static bool nodes_cross(const struct solid *a, struct box_node a_node, const struct solid *b,
                        struct box_node b_node, double depth) {
    struct interval a_bounds[3], b_bounds[3];
    place_box(a, a_node.index, a_bounds);
    place_box(b, b_node.index, b_bounds);
    if (!overlap_of_bounds(a_bounds, b_bounds))
        return false;
    if (diagonal(b_bounds) > diagonal(a_bounds))
        return nodes_cross(b, b_node, a, a_node, depth);
    if (box_node_is_leaf(a_node))
        return leaf_crosses_node(a, a_node, b, b_node, depth);
    return nodes_cross(a, box_node_child(a_node, 0), b, b_node, depth) ||
           nodes_cross(a, box_node_child(a_node, 1), b, b_node, depth);
}

bool overlap_of_surfaces(const struct solid *small, const struct solid *large) {
    if (!overlap_of_bounds(small->bounds, large->bounds))
        return false;
    struct solid inner = shrunk(small);
    double depth = fmax(DEPTH_OF_SMALL * solid_size(small), DEPTH_OF_LARGE * solid_size(large));
    return nodes_cross(&inner, box_tree_root(small->tree), large, box_tree_root(large->tree),
                       depth);
}

static bool segment_meets_bounds(const double from[3], const double to[3],
                                 const struct interval bounds[3]) {
    struct interval inside = {0, 1};
    for (int axis = 0; axis < 3; axis++) {
        double step = to[axis] - from[axis], low = bounds[axis].low - from[axis],
               high = bounds[axis].high - from[axis];
        if (step == 0 && (low > 0 || high < 0))
            return false;
        if (step != 0)
            inside = (struct interval){fmax(inside.low, fmin(low / step, high / step)),
                                       fmin(inside.high, fmax(low / step, high / step))};
    }
    return inside.low <= inside.high + BOX_SLACK;
}

/* The segment passes on the same side of all three edges. */
static bool segment_crosses(const double from[3], const double to[3],
                            const struct triangle *triangle) {
    double normal[3], step[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    outline_area_vector(triangle->corners[0], triangle->corners[1], triangle->corners[2], normal);
    if ((height_over(triangle, normal, from) < 0) == (height_over(triangle, normal, to) < 0))
        return false;
    struct interval sides = interval_empty();
    for (int corner = 0; corner < 3; corner++) {
        outline_area_vector(from, triangle->corners[corner], triangle->corners[(corner + 1) % 3],
                            normal);
        interval_include(&sides, dot(normal, step));
    }
    return sides.low >= 0 || sides.high <= 0;
}

static uint32_t count_in_node(const struct solid *solid, struct box_node node, const double from[3],
                              const double to[3]) {
    struct interval bounds[3];
    place_box(solid, node.index, bounds);
    if (!segment_meets_bounds(from, to, bounds))
        return 0;
    if (!box_node_is_leaf(node))
        return count_in_node(solid, box_node_child(node, 0), from, to) +
               count_in_node(solid, box_node_child(node, 1), from, to);
    uint32_t count = 0;
    for (uint32_t index = 0; index < node.count; index++) {
        struct triangle triangle = place_triangle(solid, node.first + index);
        count += segment_crosses(from, to, &triangle);
    }
    return count;
}

uint32_t overlap_count_crossings(const struct solid *solid, const double from[3],
                                 const double to[3]) {
    return count_in_node(solid, box_tree_root(solid->tree), from, to);
}

/* Every way out of a closed surface crosses it an odd number of times. */
bool overlap_encloses(const struct solid *small, const struct solid *large) {
    /* Far apart, and along no axis or diagonal, where a model has its edges. */
    static const double ways[4][3] = {
        {0.71, 0.53, 0.47}, {-0.67, -0.59, 0.43}, {-0.41, 0.73, -0.61}, {0.57, -0.49, -0.69}};
    if (!overlap_of_bounds(small->bounds, large->bounds))
        return false;
    struct solid inner = shrunk(small);
    struct triangle sample = place_triangle(&inner, 0);
    const double *from = sample.corners[0];
    for (int way = 0; way < 4; way++) {
        double to[3];
        for (int axis = 0; axis < 3; axis++)
            to[axis] = from[axis] + 3 * solid_size(large) * ways[way][axis];
        if (overlap_count_crossings(large, from, to) % 2 == 0)
            return false;
    }
    return true;
}
