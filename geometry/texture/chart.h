/* Where a spot of a mesh lies in texture space. */
#ifndef GEOMETRY_TEXTURE_CHART_H
#define GEOMETRY_TEXTURE_CHART_H
#include "geometry/texture/paint.h"

struct chart {
    float place[2];
    vec3 gradients[2]; /* of each coordinate, in local space */
};

/* A triangle without texture coordinates is projected onto the side of the mesh's bounding box
 * that it faces most. The gradients are left zero unless they are wanted. */
struct chart chart_at(const struct mesh *mesh, const struct paint_spot *spot, bool wants_gradients);

/* The transform's rows are each two factors and an offset. */
static inline struct chart chart_transformed(const struct chart *chart,
                                             const float transform[2][3]) {
    struct chart result;
    for (int axis = 0; axis < 2; axis++) {
        const float *row = transform[axis];
        result.place[axis] = row[0] * chart->place[0] + row[1] * chart->place[1] + row[2];
        result.gradients[axis] =
            vec3_add_scaled(vec3_scale(chart->gradients[0], row[0]), chart->gradients[1], row[1]);
    }
    return result;
}

static inline struct footprint chart_footprint(const struct chart *chart, const vec3 axes[2]) {
    struct footprint footprint = {.center = {chart->place[0], chart->place[1]}};
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < 2; axis++)
            footprint.sides[side][axis] = vec3_dot(axes[side], chart->gradients[axis]);
    return footprint;
}

/* The chart as a script's layer sees it. */
struct chart chart_of_layer(const struct chart *chart, const struct layer *layer);
/* The layer's picture, repeated; the checker is black and white. */
struct texel layer_filter(const struct layer *layer, const struct footprint *footprint);
#endif
