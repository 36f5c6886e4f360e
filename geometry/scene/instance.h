/* An object with a surface, posed at one time. Scene space is world space less the scene's origin;
 * local space is that of the mesh's positions. */
#ifndef GEOMETRY_SCENE_INSTANCE_H
#define GEOMETRY_SCENE_INSTANCE_H
#include "geometry/base/affine.h"
#include "geometry/material/bsdf.h"
#include "geometry/scene/beam.h"
#include "geometry/scene/shot.h"
#include "geometry/scene/texturing.h"

enum { SWEEP_STEP_COUNT = 16 };

struct deformation;

struct instance {
    const struct mesh *mesh; /* as it is posed */
    const struct mesh *rest; /* on which its light is laid out; NULL unless it is deformed */
    uint32_t object_index, mesh_index;
    bool is_moving;   /* at some time in the movie it changes where rays go */
    bool is_reshaped; /* at some time its vertices move, or its mesh is replaced */
    bool is_empty;    /* it has no mesh now, and `mesh` only stands in */
    bool is_changing; /* in any way */
    bool is_visible, is_mirrored;
    float clearance; /* about how far its see-through faces were drawn aside */
    struct affine to_scene, to_local;
    struct affine rigid; /* to_scene without its scale */
    vec3 lower, upper;   /* bounds in scene space */
    vec3 center;         /* of a bounding sphere */
    float radius;
    /* The scene owns these four. */
    struct deformation *deformation; /* NULL if nothing about its mesh ever changes */
    struct bsdf *bsdfs;              /* one for each material of the mesh */
    struct material *materials;      /* the same, with the object's look laid over them */
    struct affine *sweep; /* to_scene at each step of the shutter and at its end; NULL if it is
                             never blurred */
    struct posed_beam beam;
    struct layers layers;
};

/* Makes blank BSDFs and materials for its mesh. False if memory runs out. */
bool instance_allocate_materials(struct instance *instance);
/* Takes on only the transform and presence of a pose. */
void instance_place(struct instance *instance, const struct object_pose *pose,
                    const double origin[3]);
/* Takes on a pose. Returns what differs from before, as flags of enum object_change. */
unsigned instance_set_pose(struct instance *instance, const struct object_pose *pose,
                           const double origin[3]);

static inline const struct mesh *instance_rest_mesh(const struct instance *instance) {
    return instance->rest ? instance->rest : instance->mesh;
}

/* Where a point of a deformed instance lies in its rest pose, in local space. */
static inline vec3 instance_rest_point(const struct instance *instance, uint32_t triangle, float u,
                                       float v) {
    return mesh_interpolate(instance->rest, instance->rest->positions, triangle, u, v);
}

static inline void instance_triangle_corners(const struct instance *instance, uint32_t triangle,
                                             vec3 corners[3]) {
    for (int corner = 0; corner < 3; corner++)
        corners[corner] =
            affine_point(&instance->to_scene,
                         instance->mesh->positions[instance->mesh->triangles[triangle][corner]]);
}

/* How far from the triangle's plane a ray must start so as not to hit it again. The tracer rounds
 * each coordinate of a corner at 2^-24 of its size, and only the part along the normal moves the
 * plane: so a vast level floor needs no more offset than a small one. The corners take a few such
 * roundings, and the ray a dozen on its way into an instance's own space. */
static inline float instance_ray_offset(const struct instance *instance, const vec3 corners[3],
                                        vec3 point, vec3 normal) {
    vec3 largest =
        vec3_max(vec3_abs(corners[0]), vec3_max(vec3_abs(corners[1]), vec3_abs(corners[2])));
    vec3 shift = vec3_abs(instance->to_scene.translation);
    return 0x1p-21f * vec3_dot(vec3_add(largest, shift), vec3_abs(normal)) +
           0x1p-19f *
               (vec3_largest(vec3_abs(point)) + 0x1p-8f * vec3_largest(vec3_add(largest, shift)));
}

static inline const struct bsdf *instance_bsdf(const struct instance *instance, uint32_t triangle) {
    return &instance->bsdfs[instance->mesh->material_count > 1
                                ? instance->mesh->triangle_materials[triangle]
                                : 0];
}

/* The flags of enum visibility that any of its materials has. */
static inline unsigned instance_visibility(const struct instance *instance) {
    unsigned flags = 0;
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        flags |= instance->bsdfs[index].visibility;
    return flags;
}

/* For one of the instance's own BSDFs. */
static inline struct texturing instance_texturing(const struct instance *instance,
                                                  const struct bsdf *bsdf) {
    return (struct texturing){instance->mesh, &instance->materials[bsdf - instance->bsdfs],
                              &instance->layers};
}

static inline vec3 instance_normal_to_scene(const struct instance *instance, vec3 normal_local) {
    return vec3_normalize(affine_transposed(&instance->to_local, normal_local));
}

/* In scene space. Zero if the triangle has no area. */
static inline vec3 instance_front_normal(const struct instance *instance, uint32_t triangle) {
    vec3 normal = mesh_triangle_normal(instance->mesh, triangle);
    return instance_normal_to_scene(
        instance, vec3_scale(normal, 1 / float_max(vec3_largest(vec3_abs(normal)), 1e-36f)));
}
#endif
