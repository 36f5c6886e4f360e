#include "geometry/scene/mirrors.h"

#define PARALLEL_COSINE 0.99999f
/* The facets of a curved mirror are each a tiny part of it, and are left to the hemicubes. */
#define LEAST_AREA_SHARE 0.01f

enum { MOST_CANDIDATES = 32 };

struct candidates {
    struct mirror items[MOST_CANDIDATES];
    uint32_t count;
    float area; /* of all sharp mirrors, flat or not */
};

bool mirror_holds(const struct mirror *mirror, const struct finish *finish, vec3 position,
                  vec3 normal) {
    return finish == mirror->finish && fabsf(vec3_dot(normal, mirror->normal)) > PARALLEL_COSINE &&
           fabsf(mirror_height(mirror, position)) <= mirror->thickness;
}

static bool is_sharp_mirror(const struct finish *finish) {
    return vec3_largest(finish->mirror) > 0 && finish->roughness == 0 && finish->glass == 0 &&
           !(finish->variations & (VARIES_ALPHA | VARIES_MIRROR | VARIES_NORMAL));
}

static bool is_flat_shaded(const struct body *body, uint32_t triangle, vec3 normal) {
    for (int corner = 0; body->mesh->normals && corner < 3; corner++) {
        vec3 shading = body_normal_to_scene(
            body, body->mesh->normals[body->mesh->triangles[triangle][corner]]);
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
        if (mirror_holds(item, triangle->finish, triangle->center, triangle->normal))
            return item;
        smallest = item->area < smallest->area ? item : smallest;
    }
    if (candidates->count < MOST_CANDIDATES)
        smallest = &candidates->items[candidates->count++];
    *smallest = *triangle;
    return smallest;
}

static void add_body(struct candidates *candidates, const struct body *body) {
    for (uint32_t triangle = 0; triangle < body->mesh->triangle_count; triangle++) {
        if (!is_sharp_mirror(body_finish(body, triangle)))
            continue;
        vec3 corners[3];
        body_triangle_corners(body, triangle, corners);
        vec3 across = vec3_cross(vec3_subtract(corners[1], corners[0]),
                                 vec3_subtract(corners[2], corners[0])),
             normal = vec3_normalize(across);
        float area = vec3_length(across) / 2;
        candidates->area += area;
        if (!(area > 0) || !is_flat_shaded(body, triangle, normal))
            continue;
        float thickness =
            4 * body_ray_offset(body, corners,
                                vec3_max(vec3_abs(body->lower), vec3_abs(body->upper)), normal);
        struct mirror *mirror =
            candidate_for(candidates, &(struct mirror){body_finish(body, triangle), normal,
                                                       corners[0], .thickness = thickness});
        mirror->area += area;
        for (int corner = 0; corner < 3; corner++)
            enclose(mirror, corners[corner]);
    }
}

struct mirrors mirrors_find(const struct body *bodies, uint32_t body_count) {
    struct candidates candidates = {0};
    for (const struct body *body = bodies; body < bodies + body_count; body++) {
        bool has_mirror = false;
        for (uint32_t index = 0; index < body->mesh->material_count; index++)
            has_mirror = has_mirror || is_sharp_mirror(&body->finishes[index]);
        if (body->is_visible && has_mirror && !body->mesh->is_sphere)
            add_body(&candidates, body);
    }
    struct mirrors mirrors = {0};
    while (mirrors.count < MOST_MIRRORS) {
        struct mirror *largest = candidates.items;
        /* The margin keeps equal faces in one order, however a turning body rounds them. */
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
