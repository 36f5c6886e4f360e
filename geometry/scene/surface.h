/* The surface at a ray's hit. */
#ifndef GEOMETRY_SCENE_SURFACE_H
#define GEOMETRY_SCENE_SURFACE_H
#include "geometry/material/lobes.h"
#include "geometry/scene/scene.h"

/* The normals are unit and point to the side that the ray came from. */
struct surface {
    vec3 position;
    vec3 normal, shading_normal;
    vec3 bump; /* what bump maps have added to the shading normal */
    vec3 vertex_color;
    float offset; /* from the plane, for a ray that leaves it */
    bool is_back;
    uint32_t instance_index, triangle;
    float u, v; /* the weights of its second and third corners */
    const struct bsdf *bsdf;
};

/* Only for a lane with a hit. No map is applied yet. */
struct surface rays_surface(const struct scene *scene, const struct packet *packet, int lane);
/* The front of a triangle, at a point of it in scene space. */
struct surface surface_on_triangle(const struct scene *scene, uint32_t instance_index,
                                   uint32_t triangle, vec3 point);
/* One side of a triangle, where its second and third corners have the weights u and v. */
struct surface surface_at(const struct scene *scene, uint32_t instance_index, uint32_t triangle,
                          float u, float v, bool is_back);
void surface_apply_maps(const struct scene *scene, struct surface *surface, vec3 direction,
                        float width, struct bsdf *textured);

/* Names its instance and material alike in every process. It is never 0. */
static inline uint64_t surface_bsdf_number(const struct scene *scene,
                                           const struct surface *surface) {
    return (surface->instance_index + 1ull) << 32 |
           (uint64_t)(surface->bsdf->plain - scene->instances[surface->instance_index].bsdfs);
}

/* For the shadow rays of a face that is narrower than a pixel. With the same ones all along it, a
 * moulding is an even line, where noise would break it into dashes. */
static inline uint32_t surface_seed(const struct surface *surface) {
    return hash_combine(surface->instance_index, surface->triangle);
}

/* Applies the maps, averaged over where a beam of this width along `direction` lands. If there are
 * any, or if it is glass that meets other glass, the surface's BSDF then points to `textured`,
 * which must outlive it. */
static inline void surface_texture(const struct scene *scene, struct surface *surface,
                                   vec3 direction, float width, struct bsdf *textured) {
    if (surface->bsdf->variations || surface->bsdf->body)
        surface_apply_maps(scene, surface, direction, width, textured);
}

/* What a veil lets straight through, at less cost than all its maps. */
vec3 surface_filter(const struct scene *scene, const struct surface *surface, vec3 direction,
                    float width);

static inline vec3 surface_smooth_normal(const struct surface *surface) {
    return vec3_subtract(surface->shading_normal, surface->bump);
}

/* Whether all of its triangle has one normal. */
static inline bool surface_is_flat(const struct scene *scene, const struct surface *surface) {
    const struct mesh *mesh = scene->instances[surface->instance_index].mesh;
    const uint32_t *vertices = mesh->triangles[surface->triangle];
    return !(surface->bsdf->plain->variations & VARIES_NORMAL) &&
           (!mesh->normals || (vec3_equal(mesh->normals[vertices[0]], mesh->normals[vertices[1]]) &&
                               vec3_equal(mesh->normals[vertices[0]], mesh->normals[vertices[2]])));
}

/* Turns a BSDF, which is the surface's own or made from it, toward a ray along `direction`. */
static inline void surface_lobes(const struct surface *surface, const struct bsdf *bsdf,
                                 vec3 direction, struct lobes *lobes) {
    lobes_prepare(lobes, bsdf,
                  &(struct incidence){direction, surface->normal, surface->shading_normal,
                                      surface_smooth_normal(surface), surface->vertex_color,
                                      surface->is_back});
}

/* The absorption along a ray that ends here. `known` is that of the glass which it entered last, or
 * black; but one that leaves glass was in it, wherever it began. */
static inline vec3 surface_medium_before(const struct surface *surface, vec3 known) {
    return surface->is_back && bsdf_is_solid(surface->bsdf) ? surface->bsdf->absorption : known;
}

/* Beer's law. */
static inline vec3 medium_transmittance(vec3 absorption, float distance) {
    return vec3_largest(absorption) > 0
               ? vec3_make(expf(-absorption.x * distance), expf(-absorption.y * distance),
                           expf(-absorption.z * distance))
               : vec3_all(1);
}

/* The absorption along a ray that goes on in `direction`. */
static inline vec3 surface_medium_after(const struct surface *surface, vec3 known, vec3 direction) {
    if (!bsdf_is_solid(surface->bsdf))
        return known;
    bool crosses = vec3_dot(direction, surface->normal) < 0;
    return crosses != surface->is_back ? surface->bsdf->absorption
           : crosses                   ? surface->bsdf->outer_absorption
                                       : known;
}

/* Where a ray that leaves in `direction` starts. */
static inline vec3 surface_ray_origin(const struct surface *surface, vec3 direction) {
    return vec3_add_scaled(surface->position, surface->normal,
                           copysignf(surface->offset, vec3_dot(direction, surface->normal)));
}

static inline struct surface surface_other_side(struct surface surface) {
    surface.normal = vec3_negate(surface.normal);
    surface.shading_normal = vec3_negate(surface.shading_normal);
    surface.bump = vec3_negate(surface.bump);
    surface.is_back = !surface.is_back;
    return surface;
}
#endif
