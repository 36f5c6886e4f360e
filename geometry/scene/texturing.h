/* A material at one spot of a mesh, with its maps applied. */
#ifndef GEOMETRY_SCENE_TEXTURING_H
#define GEOMETRY_SCENE_TEXTURING_H
#include "geometry/material/bsdf.h"
#include "geometry/mesh/mesh.h"
#include "geometry/texture/layer.h"

struct texturing {
    const struct mesh *mesh;
    const struct material *material; /* after look_apply */
    const struct layers *layers;     /* the object's own, laid over the material's maps */
};

struct mesh_point {
    uint32_t triangle;
    float u, v;   /* the weights of its second and third corners */
    vec3 axes[2]; /* in local space, the sides of the parallelogram to average over; may be zero */
};

unsigned texturing_variations(const struct texturing *texturing);
/* Vertex colours are folded in too, so the result's vertex_color_share is zero. */
struct material texturing_material(const struct texturing *texturing,
                                   const struct mesh_point *spot);
/* With the lobes and layers that the maps give it on average. Its colours are left as they are. */
struct material texturing_mean(const struct texturing *texturing);
/* The same as texturing_material's alpha, at less cost. */
float texturing_alpha(const struct texturing *texturing, const struct mesh_point *spot);
/* Bends a unit normal on the front side by the bump and normal maps. Both are in local space. */
vec3 texturing_normal(const struct texturing *texturing, const struct mesh_point *spot,
                      vec3 normal);
/* A clear coat lies smooth over the relief beneath it, unless it has a normal map of its own. */
bool texturing_has_clearcoat_normal(const struct texturing *texturing);
/* Bends the smooth normal by that map, which it must have, as texturing_normal does. */
vec3 texturing_clearcoat_normal(const struct texturing *texturing, const struct mesh_point *spot,
                                vec3 normal);
#endif
