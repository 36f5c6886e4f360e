/* Where a spot of a mesh lies in texture space. */
#ifndef GEOMETRY_SCENE_UV_H
#define GEOMETRY_SCENE_UV_H
#include "geometry/material/maps.h"
#include "geometry/scene/texturing.h"

struct uv {
    float place[2];
    vec3 gradients[2]; /* of each coordinate, in local space */
};

/* A triangle without texture coordinates is projected onto the side of the mesh's bounding box
 * that it faces most. The gradients are left zero unless they are wanted. */
struct uv uv_at(const struct mesh *mesh, int set, const struct mesh_point *spot,
                bool wants_gradients);

/* The transform's rows are each two factors and an offset. */
static inline struct uv uv_transformed(const struct uv *uv, const float transform[2][3]) {
    struct uv result;
    for (int axis = 0; axis < 2; axis++) {
        const float *row = transform[axis];
        result.place[axis] = row[0] * uv->place[0] + row[1] * uv->place[1] + row[2];
        result.gradients[axis] =
            vec3_add_scaled(vec3_scale(uv->gradients[0], row[0]), uv->gradients[1], row[1]);
    }
    return result;
}

/* The uv as a material's map sees it. `first` is that of the spot in the first set. */
static inline struct uv uv_of_map(const struct mesh *mesh, const struct mesh_point *spot,
                                  const struct uv *first, const struct map *map) {
    if (map->coordinate_set == 0)
        return uv_transformed(first, map->transform);
    struct uv other = uv_at(mesh, map->coordinate_set, spot, true);
    return uv_transformed(&other, map->transform);
}

static inline struct footprint uv_footprint(const struct uv *uv, const vec3 axes[2]) {
    struct footprint footprint = {.center = {uv->place[0], uv->place[1]}};
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < 2; axis++)
            footprint.sides[side][axis] = vec3_dot(axes[side], uv->gradients[axis]);
    return footprint;
}

/* The uv as a script's layer sees it. */
struct uv uv_of_layer(const struct uv *uv, const struct layer *layer);
/* The layer's picture or pattern, repeated; the checker is black and white. A solid pattern gives
 * its mean. */
struct texel layer_filter(const struct layer *layer, const struct footprint *footprint);

/* Where a spot lies in a solid pattern, which is fixed in the mesh at rest. */
struct solid_place {
    vec3 place;
    vec3 gradients[3]; /* of each coordinate, in local space */
};

/* Before the layer's own numbers, the largest side of the bounding box is one tile long. */
struct solid_place solid_place_at(const struct mesh *mesh, const struct mesh_point *spot,
                                  const struct layer *layer);
struct texel solid_filter(const struct layer *layer, const struct solid_place *solid,
                          const vec3 axes[2]);
#endif
