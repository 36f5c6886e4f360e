#include "geometry/scene/mirrors.h"

#include "geometry/material/lobes.h"
#include "geometry/scene/plan.h"

#define PARALLEL_COSINE 0.99999f
/* The facets of a curved mirror are each a tiny part of it, and are left to the hemicubes. */
#define LEAST_AREA_SHARE 0.01f

/* Of the square of its instance's radius. Every point pays for each mirror, so a bit of trim in a
 * whole room's model is left to photons and hemicubes. */
#define LEAST_PART_AREA 3e-4f

enum { MOST_CANDIDATES = 32 };

struct candidates {
    struct mirror items[MOST_CANDIDATES];
    uint32_t count;
    float area; /* of all sharp mirrors, flat or not */
};

bool mirror_holds(const struct mirror *mirror, const struct bsdf *bsdf, vec3 position,
                  vec3 normal) {
    return bsdf == mirror->bsdf && fabsf(vec3_dot(normal, mirror->normal)) > PARALLEL_COSINE &&
           fabsf(mirror_height(mirror, position)) <= mirror->thickness;
}

/* Pass one takes a layer's reflection for diffuse, so a lamp's image must have none of that. */
static bool is_sharp_mirror(const struct bsdf *bsdf) {
    unsigned unsteady =
        VARIES_ALPHA | VARIES_MIRROR | VARIES_NORMAL | (bsdf->metal > 0 ? VARIES_COLOR : 0);
    return bsdf->is_sharp && !(bsdf->visibility & HIDDEN_FROM_SHADOW) && bsdf->glass == 0 &&
           bsdf->coat == 0 && bsdf->clearcoat == 0 && vec3_largest(bsdf->sheen) == 0 &&
           !(bsdf->variations & unsteady);
}

vec3 mirror_reflectance(const struct mirror *mirror, vec3 direction) {
    vec3 normal = vec3_scale(mirror->normal, -copysignf(1, vec3_dot(direction, mirror->normal)));
    struct lobes lobes;
    lobes_prepare(&lobes, mirror->bsdf,
                  &(struct incidence){direction, normal, normal, normal, vec3_all(1), false});
    return lobes.albedos[LOBE_REFLECTION];
}

static bool is_flat_shaded(const struct instance *instance, uint32_t triangle, vec3 normal) {
    for (int corner = 0; instance->mesh->normals && corner < 3; corner++) {
        vec3 shading = instance_normal_to_scene(
            instance, instance->mesh->normals[instance->mesh->triangles[triangle][corner]]);
        if (vec3_dot(shading, shading) > 0 && fabsf(vec3_dot(shading, normal)) <= PARALLEL_COSINE)
            return false;
    }
    return true;
}

static void enclose(struct mirror *mirror, vec3 point) {
    float distance = vec3_distance(point, mirror->center);
    if (distance <= mirror->radius)
        return;
    float growth = (distance - mirror->radius) / 2;
    mirror->center = vec3_blend(mirror->center, point, growth / distance);
    mirror->radius += growth;
}

/* The candidate that holds the triangle, or else a new one in place of the smallest. */
static struct mirror *candidate_for(struct candidates *candidates, const struct mirror *triangle) {
    struct mirror *smallest = candidates->items;
    for (struct mirror *item = candidates->items; item < candidates->items + candidates->count;
         item++) {
        if (mirror_holds(item, triangle->bsdf, triangle->center, triangle->normal))
            return item;
        smallest = item->area < smallest->area ? item : smallest;
    }
    if (candidates->count < MOST_CANDIDATES)
        smallest = &candidates->items[candidates->count++];
    *smallest = *triangle;
    return smallest;
}

static float plane_thickness(const struct instance *instance, const vec3 corners[3], vec3 normal) {
    return 4 * instance_ray_offset(instance, corners,
                                   vec3_max(vec3_abs(instance->lower), vec3_abs(instance->upper)),
                                   normal);
}

/* The instance at its largest, neither turned nor moved. */
static struct instance stretched(const struct instance *instance, vec3 scale) {
    struct instance copy = *instance;
    copy.to_scene = copy.to_local = (struct affine){0};
    for (int axis = 0; axis < 3; axis++) {
        copy.to_scene.column[axis].axis[axis] = scale.axis[axis];
        copy.to_local.column[axis].axis[axis] = 1 / scale.axis[axis];
    }
    copy.lower = vec3_multiply(instance->mesh->lower, scale);
    copy.upper = vec3_multiply(instance->mesh->upper, scale);
    copy.radius = vec3_distance(copy.lower, copy.upper) / 2;
    return copy;
}

static void add_instance(struct candidates *candidates, const struct instance *owner, vec3 scale) {
    const struct instance largest = stretched(owner, scale), *instance = &largest;
    for (uint32_t triangle = 0; triangle < instance->mesh->triangle_count; triangle++) {
        if (!is_sharp_mirror(instance_bsdf(instance, triangle)))
            continue;
        vec3 corners[3];
        instance_triangle_corners(instance, triangle, corners);
        vec3 across = vec3_cross(vec3_subtract(corners[1], corners[0]),
                                 vec3_subtract(corners[2], corners[0])),
             normal = vec3_normalize(across);
        float area = vec3_length(across) / 2;
        candidates->area += area;
        if (!(area > 0) || !is_flat_shaded(instance, triangle, normal))
            continue;
        struct mirror *mirror = candidate_for(
            candidates, &(struct mirror){instance_bsdf(instance, triangle), normal, corners[0],
                                         .thickness = plane_thickness(instance, corners, normal),
                                         owner, scale});
        mirror->area += area;
        for (int corner = 0; corner < 3; corner++)
            enclose(mirror, corners[corner]);
    }
    for (struct mirror *item = candidates->items; item < candidates->items + candidates->count;
         item++)
        if (item->instance == owner &&
            item->area < LEAST_PART_AREA * instance->radius * instance->radius)
            item->area = 0;
}

struct mirrors mirrors_plan(const struct scene *scene) {
    struct candidates candidates = {0};
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++) {
        bool has_mirror = false;
        for (uint32_t index = 0; index < instance->mesh->material_count; index++)
            has_mirror = has_mirror || is_sharp_mirror(&instance->bsdfs[index]);
        if ((instance->is_visible || instance->is_moving) && has_mirror &&
            !instance->mesh->is_sphere && !instance->is_reshaped)
            add_instance(&candidates, instance, plan_largest_scale(scene, instance));
    }
    struct mirrors mirrors = {0};
    while (mirrors.count < MOST_MIRRORS) {
        struct mirror *largest = candidates.items;
        /* The margin keeps equal faces in their order, however they are rounded. */
        for (struct mirror *item = candidates.items; item < candidates.items + candidates.count;
             item++)
            largest = item->area > 1.001f * largest->area ? item : largest;
        if (!(largest->area > LEAST_AREA_SHARE * candidates.area))
            break;
        mirrors.items[mirrors.count++] = *largest;
        largest->area = 0;
    }
    return mirrors;
}

static struct mirror pose_mirror(struct mirror mirror) {
    const struct instance *instance = mirror.instance;
    vec3 scale = mirror.largest_scale, local = mirror.center;
    float growth = 0;
    for (int axis = 0; axis < 3; axis++) {
        local.axis[axis] /= scale.axis[axis];
        growth = float_max(growth, vec3_length(instance->to_scene.column[axis]) / scale.axis[axis]);
    }
    mirror.center = affine_point(&instance->to_scene, local);
    mirror.normal =
        instance_normal_to_scene(instance, vec3_normalize(vec3_multiply(mirror.normal, scale)));
    mirror.radius *= growth;
    vec3 rim = vec3_min(vec3_add(vec3_abs(mirror.center), vec3_all(mirror.radius)),
                        vec3_max(vec3_abs(instance->lower), vec3_abs(instance->upper)));
    mirror.thickness = plane_thickness(instance, (vec3[3]){rim, rim, rim}, mirror.normal);
    return mirror;
}

struct mirrors mirrors_pose(const struct mirrors *planned) {
    struct mirrors mirrors = {0};
    for (const struct mirror *mirror = planned->items; mirror < planned->items + planned->count;
         mirror++)
        if (mirror->instance->is_visible && is_sharp_mirror(mirror->bsdf))
            mirrors.items[mirrors.count++] = pose_mirror(*mirror);
    return mirrors;
}
