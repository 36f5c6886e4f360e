/* How a surface reflects, transmits and emits. All colours are linear. */
#ifndef GEOMETRY_MATERIAL_MATERIAL_H
#define GEOMETRY_MATERIAL_MATERIAL_H
#include "geometry/base/vector.h"

struct material_maps;

struct material {
    vec3 color;              /* diffuse reflectance, or the tint of glass; 0..1 */
    vec3 vertex_color_share; /* per channel, 1 where the mesh's vertex colours and a colour map
                                multiply `color` */
    float alpha;             /* opacity, 0..1 */
    vec3 emission;           /* radiance from the front side */
    vec3 mirror;             /* specular reflectance, 0..1 */
    float rough;             /* 0..1; GGX alpha is its square */
    float glass_index;       /* index of refraction, or 0 for no glass */
    float translucent;       /* share of the diffuse light that leaves by the other side */
    vec3 filter;             /* tinted light that passes straight through; black for none */
    bool is_unlit;           /* shows `color` as it is, and takes no part in radiosity */
    const struct material_maps *maps; /* borrowed from the mesh; NULL if it has none */
};

static inline struct material material_default(void) {
    return (struct material){.color = vec3_all(0.8f), .alpha = 1};
}
#endif
