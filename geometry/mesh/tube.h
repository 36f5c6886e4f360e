/* A line drawn as a tube with round ends, which for a line of one point is a ball. Its vertices
 * stand in rings, from one pole to the other. */
#ifndef GEOMETRY_MESH_TUBE_H
#define GEOMETRY_MESH_TUBE_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/vector.h"

struct tube {
    uint32_t point_count;
    uint32_t side_count; /* a multiple of 4 */
};

/* Fewer sides for more tubes, which are then thinner in the picture. */
uint32_t tube_choose_sides(size_t point_count_of_all);
uint32_t tube_vertex_count(struct tube tube);
uint32_t tube_triangle_count(struct tube tube);
/* Wound to face outward. Half of those at the poles have no area. */
void tube_triangle(struct tube tube, uint32_t triangle, uint32_t vertices[3]);
/* The point of the line that a vertex belongs to. */
uint32_t tube_point_of(struct tube tube, uint32_t vertex);
/* On entry the first `point_count` positions are the points of the line. */
void tube_pose(struct tube tube, float radius, vec3 *positions, vec3 *normals);
#endif
