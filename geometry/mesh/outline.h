/* Cuts the outline of a polygon into triangles. It may be concave, and may touch itself, as when a
 * hole is joined to the outside by a doubled edge. */
#ifndef GEOMETRY_MESH_OUTLINE_H
#define GEOMETRY_MESH_OUTLINE_H
#include <stdbool.h>
#include <stdint.h>

enum outline_result { OUTLINE_CUT, OUTLINE_TANGLED, OUTLINE_TOO_INTRICATE, OUTLINE_OUT_OF_MEMORY };

/* Writes corner_count - 2 triangles of corner numbers, wound as the outline is; some may have no
 * area. There must be at least 3 corners. OUTLINE_TANGLED means that the outline was seen to cross
 * itself, so that the triangles are only a guess. */
enum outline_result outline_triangulate(double (*corners)[3], uint32_t corner_count,
                                        uint32_t (*triangles)[3]);

/* Twice the triangle's area, along its normal. */
static inline void outline_area_vector(const double a[3], const double b[3], const double c[3],
                                       double area[3]) {
    area[0] = (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1]);
    area[1] = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
    area[2] = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}
#endif
