/* The diffuse light of one moment, as a mesh. Each lit side of a surface has faces of its own. */
#ifndef RENDER_APP_BAKE_BAKED_H
#define RENDER_APP_BAKE_BAKED_H
#include <stddef.h>
#include <stdint.h>

#include "geometry/base/vector.h"

struct baked_vertex {
    double position[3]; /* in world space */
    vec3 normal;        /* unit, toward the side that it stands for */
    vec3 irradiance, radiance;
    float opacity;
};

/* Starts zeroed. */
struct baked {
    struct baked_vertex *vertices;
    uint32_t (*triangles)[3]; /* counter-clockwise from their side */
    size_t vertex_count, triangle_count;
};
#endif
