/* A material at one spot of a mesh, with its maps applied. */
#ifndef GEOMETRY_TEXTURE_PAINT_H
#define GEOMETRY_TEXTURE_PAINT_H
#include "geometry/mesh/mesh.h"
#include "geometry/texture/layer.h"

struct paint {
    const struct mesh *mesh;
    const struct material *material; /* after look_apply */
    const struct layers *layers;     /* the object's own, laid over the material's maps */
};

struct paint_spot {
    uint32_t triangle;
    float u, v;   /* the weights of its second and third corners */
    vec3 axes[2]; /* in local space, the sides of the parallelogram to average over; may be zero */
};

/* What differs from spot to spot. */
enum paint_variation {
    VARIES_COLOR = 1, /* by a map; vertex colours do not count */
    VARIES_ALPHA = 2,
    VARIES_MIRROR = 4, /* or roughness */
    VARIES_EMISSION = 8,
    VARIES_NORMAL = 16
};

unsigned paint_variations(const struct paint *paint);
/* Vertex colours are folded in too, so the result's vertex_color_share is zero. */
struct material paint_material(const struct paint *paint, const struct paint_spot *spot);
/* The same as paint_material's alpha, at less cost. */
float paint_alpha(const struct paint *paint, const struct paint_spot *spot);
/* Bends a unit normal on the front side by the bump and normal maps. Both are in local space. */
vec3 paint_normal(const struct paint *paint, const struct paint_spot *spot, vec3 normal);
#endif
