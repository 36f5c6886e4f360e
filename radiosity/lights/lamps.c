#include "radiosity/lights/lamps.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/lights/lamp_tree.h"

bool lamps_include(const struct lamps *lamps, const struct bsdf *bsdf) {
    bsdf = bsdf->plain ? bsdf->plain : bsdf;
    return emitter_gives_light(bsdf) && emitter_kind_of(&lamps->kinds, bsdf) != EMITTER_BROAD;
}

bool lamps_cast_photons(const struct lamps *lamps, const struct bsdf *bsdf) {
    bsdf = bsdf->plain ? bsdf->plain : bsdf;
    return emitter_gives_light(bsdf) && emitter_kind_of(&lamps->kinds, bsdf) == EMITTER_SMALL;
}

bool lamp_leaves_add(struct lamp_leaves *leaves, struct lamp lamp, vec3 strength,
                     float power_per_strength) {
    lamp.radiance = vec3_mean(strength);
    lamp.peak_radiance =
        lamp.beam || lamp_is_unseen(&lamp) || lamp.peak_radiance > 0 ? INFINITY : lamp.radiance;
    lamp.power = lamp.radiance * power_per_strength;
    lamp.casts_photons |= lamp.beam || lamp_is_unseen(&lamp);
    if (!isnormal(lamp.power))
        return true;
    lamp.color = vec3_scale(strength, 1 / lamp.radiance);
    if (!ARRAY_RESERVE(leaves->items, leaves->capacity, leaves->count + 1))
        return false;
    leaves->items[leaves->count++] = lamp;
    return true;
}

/* Whether the next triangle completes a parallelogram with this one; if so, turns the corners so
 * that the first is opposite the shared edge. */
static bool joins_next(const struct instance *instance, uint32_t triangle, vec3 corners[3]) {
    if (triangle + 1 == instance->mesh->triangle_count ||
        instance_bsdf(instance, triangle + 1) != instance_bsdf(instance, triangle))
        return false;
    vec3 next[3];
    instance_triangle_corners(instance, triangle + 1, next);
    for (int pair = 0; pair < 9; pair++) {
        vec3 apex = corners[pair / 3], left = corners[(pair / 3 + 1) % 3],
             right = corners[(pair / 3 + 2) % 3];
        vec3 opposite = vec3_add(left, vec3_subtract(right, apex));
        if (vec3_equal(left, next[(pair + 2) % 3]) && vec3_equal(right, next[(pair + 1) % 3]) &&
            vec3_distance(opposite, next[pair % 3]) <
                PARALLELOGRAM_SLACK * vec3_distance(left, right)) {
            corners[0] = apex;
            corners[1] = left;
            corners[2] = right;
            return true;
        }
    }
    return false;
}

static struct lamp flat_lamp(const struct instance *instance, const vec3 corners[3],
                             enum lamp_shape shape) {
    struct lamp lamp = {.shape = shape, .axis_cosine = 1, .beam = instance->bsdfs->beam};
    lamp.edges[instance->is_mirrored] = vec3_subtract(corners[1], corners[0]);
    lamp.edges[!instance->is_mirrored] = vec3_subtract(corners[2], corners[0]);
    vec3 normal = vec3_cross(lamp.edges[0], lamp.edges[1]);
    lamp.axis = vec3_normalize(normal);
    lamp.face_area = vec3_length(normal);
    lamp.area = lamp.face_area / (shape == LAMP_TRIANGLE ? 2.0f : 1.0f);
    lamp.corner = vec3_add_scaled(
        corners[0], lamp.axis, 2 * instance_ray_offset(instance, corners, corners[0], lamp.axis));
    lamp.center = vec3_add_scaled(lamp.corner, vec3_add(lamp.edges[0], lamp.edges[1]),
                                  shape == LAMP_TRIANGLE ? 1.0f / 3 : 0.5f);
    for (int corner = 0; corner < 3; corner++)
        lamp.radius = float_max(lamp.radius, vec3_distance(lamp.center, corners[corner]));
    return lamp;
}

/* Each side that shines is a lamp. */
static bool add_flat(struct lamp_leaves *leaves, const struct instance *instance,
                     const struct bsdf *bsdf, const vec3 corners[3], struct lamp front,
                     vec3 emission) {
    front.is_unreflected = bsdf->visibility & HIDDEN_FROM_REFLECTION;
    front.casts_photons |= (bsdf->visibility & HIDDEN_FROM_SHADOW) != 0;
    if (!lamp_leaves_add(leaves, front, emission, front.area))
        return false;
    if (!bsdf->emits_behind)
        return true;
    struct lamp back =
        flat_lamp(instance, (const vec3[3]){corners[0], corners[2], corners[1]}, front.shape);
    back.face_area = front.face_area;
    back.peak_radiance = front.peak_radiance;
    back.casts_photons = front.casts_photons;
    back.is_unreflected = front.is_unreflected;
    return lamp_leaves_add(leaves, back, emission, back.area);
}

/* 0 unless the instance is the sphere prototype, still round, and evenly bright. */
static float sphere_radius(const struct instance *instance) {
    const vec3 *column = instance->to_scene.column;
    float square = vec3_dot(column[0], column[0]);
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(vec3_dot(column[axis], column[axis]) - square) +
                fabsf(vec3_dot(column[axis], column[(axis + 1) % 3])) >
            SPHERE_SLACK * square)
            return 0;
    return instance->mesh->is_sphere &&
                   !(instance->bsdfs->variations & (VARIES_EMISSION | VARIES_ALPHA))
               ? sqrtf(square) / 2
               : 0;
}

float lamps_face_solid_angle(const struct scene *scene, const struct surface *surface,
                             vec3 direction, float distance) {
    const struct instance *instance = &scene->instances[surface->instance_index];
    float radius = sphere_radius(instance);
    vec3 corners[3], toward = vec3_add_scaled(vec3_subtract(instance->center, surface->position),
                                              direction, distance);
    if (radius > 0)
        return PI_F * radius * radius / vec3_dot(toward, toward);
    instance_triangle_corners(instance, surface->triangle, corners);
    vec3 area =
        vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0]));
    return fabsf(vec3_dot(area, direction)) / (distance * distance + 1e-30f);
}

/* The mean over a small triangle, from the centres of its quarters. `corner` is its first corner
 * within the mesh's triangle, and `step` its size against that one's. */
static vec3 mean_emission(const struct instance *instance, struct mesh_point corner, float step) {
    static const float sixths[4][2] = {{1, 1}, {4, 1}, {1, 4}, {2, 2}};
    const struct bsdf *plain = instance_bsdf(instance, corner.triangle);
    const uint32_t *vertices = instance->mesh->triangles[corner.triangle];
    struct texturing texturing = instance_texturing(instance, plain);
    struct mesh_point spot = corner;
    for (int side = 0; side < 2; side++)
        spot.axes[side] = vec3_scale(vec3_subtract(instance->mesh->positions[vertices[side + 1]],
                                                   instance->mesh->positions[vertices[0]]),
                                     EMISSION_FILTER_SHARE * step);
    vec3 mean = vec3_all(0);
    for (int quarter = 0; quarter < 4; quarter++) {
        spot.u = corner.u + sixths[quarter][0] * step / 6;
        spot.v = corner.v + sixths[quarter][1] * step / 6;
        struct material material = texturing_material(&texturing, &spot);
        mean = vec3_add_scaled(mean, bsdf_textured(plain, &material).emission, 0.25f);
    }
    return mean;
}

/* A screen of two triangles still throws each colour from its own place, so a small mesh is cut
 * finer. */
static bool add_textured(const struct lamps *lamps, struct lamp_leaves *leaves,
                         const struct instance *instance, uint32_t triangle,
                         const vec3 corners[3]) {
    int count = (int)fmax(sqrt((double)TEXTURED_LAMP_COUNT / instance->mesh->triangle_count), 1);
    for (int part = 0; part < count * count; part++) {
        /* Those past the diagonal are turned about, and fill the gaps between the others. */
        int column = part % count, row = part / count;
        bool is_turned = column + row >= count;
        float step = (is_turned ? -1.0f : 1.0f) / (float)count;
        float u = (float)is_turned + (float)column * step, v = (float)is_turned + (float)row * step;
        struct mesh_point spot = {.triangle = triangle, .u = u, .v = v};
        vec3 first = vec3_subtract(corners[1], corners[0]),
             second = vec3_subtract(corners[2], corners[0]), small[3];
        small[0] = vec3_add_scaled(vec3_add_scaled(corners[0], first, u), second, v);
        small[1] = vec3_add_scaled(small[0], first, step);
        small[2] = vec3_add_scaled(small[0], second, step);
        struct lamp lamp = flat_lamp(instance, small, LAMP_TRIANGLE);
        lamp.face_area /= step * step;
        lamp.peak_radiance = INFINITY;
        lamp.casts_photons = lamps_cast_photons(lamps, instance_bsdf(instance, triangle));
        if (!add_flat(leaves, instance, instance_bsdf(instance, triangle), small, lamp,
                      mean_emission(instance, spot, step)))
            return false;
    }
    return true;
}

static bool add_instance(const struct lamps *lamps, struct lamp_leaves *leaves,
                         const struct instance *instance) {
    bool any_emits = false;
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        any_emits = any_emits || lamps_include(lamps, &instance->bsdfs[index]);
    if (!instance->is_visible || !any_emits)
        return true;
    float radius = sphere_radius(instance), area = 4 * PI_F * radius * radius;
    if (radius > 0)
        return lamp_leaves_add(
            leaves,
            (struct lamp){.shape = LAMP_SPHERE,
                          .center = instance->center,
                          .radius = radius,
                          .axis_cosine = -1,
                          .area = area,
                          .beam = instance->bsdfs->beam,
                          .is_unreflected = instance->bsdfs->visibility & HIDDEN_FROM_REFLECTION,
                          .casts_photons = lamps_cast_photons(lamps, instance->bsdfs)},
            instance->bsdfs->emission, area);
    for (uint32_t triangle = 0; triangle < instance->mesh->triangle_count; triangle++) {
        const struct bsdf *bsdf = instance_bsdf(instance, triangle);
        if (!lamps_include(lamps, bsdf))
            continue;
        vec3 corners[3];
        instance_triangle_corners(instance, triangle, corners);
        if (bsdf->variations & (VARIES_EMISSION | VARIES_ALPHA) && !lamps->ignores_maps) {
            if (!add_textured(lamps, leaves, instance, triangle, corners))
                return false;
            continue;
        }
        bool is_pair = joins_next(instance, triangle, corners);
        struct lamp lamp =
            flat_lamp(instance, corners, is_pair ? LAMP_PARALLELOGRAM : LAMP_TRIANGLE);
        lamp.casts_photons = lamps_cast_photons(lamps, bsdf);
        triangle += is_pair;
        if (!add_flat(leaves, instance, bsdf, corners, lamp, bsdf->emission))
            return false;
    }
    return true;
}

static bool add_point_lights(struct lamp_leaves *leaves, const struct scene *scene, uint32_t count,
                             bool wants_suns) {
    for (uint32_t index = 0; index < count; index++) {
        const struct point_light *light = &scene->point_lights[index];
        struct lamp lamp = {.shape = light->is_sun ? LAMP_SUN : LAMP_POINT,
                            .center = light->position,
                            .radius = sinf(float_clamp(light->half_angle_radians, 0, PI_F / 2)),
                            .axis_cosine = -1,
                            .is_unreflected = light->is_unreflected,
                            .keeps_flux = light->immersion == 0,
                            .is_in_sky = index + scene->dome.suns.count >= scene->point_light_count,
                            .beam = light->beam.is_shaped && !light->is_sun ? &light->beam : NULL};
        if (light->is_sun == wants_suns && !(light->beam.is_shaped && light->beam.limit <= 0) &&
            !lamp_leaves_add(leaves, lamp, light->strength,
                             light->is_sun ? 1 : 4 * (1 - light->immersion)))
            return false;
    }
    return true;
}

bool lamps_build_from_leaves(struct lamps *lamps, const struct scene *scene,
                             struct lamp_leaves *leaves, size_t sun_count) {
    free(lamps->nodes);
    free(lamps->forks);
    lamps->mirrors = &scene->mirrors;
    lamps->sun_count = sun_count;
    lamps->leaf_count = leaves->count - sun_count;
    lamps->node_count = sun_count + (lamps->leaf_count ? 2 * lamps->leaf_count - 1 : 0);
    lamps->nodes = array_create(lamps->node_count, sizeof *lamps->nodes);
    lamps->forks = array_create(lamps->node_count, sizeof *lamps->forks);
    if (!lamps->nodes || !lamps->forks)
        return false;
    for (size_t index = lamps->leaf_count; index < leaves->count; index++)
        lamps->nodes[index - lamps->leaf_count] = leaves->items[index];
    if (lamps->leaf_count)
        lamp_tree_build(lamps->nodes, sun_count, leaves->items, lamps->leaf_count);
    for (size_t index = 0; index < lamps->node_count; index++)
        if (lamps->nodes[index].shape == LAMP_CLUSTER) {
            const struct lamp *children = &lamps->nodes[lamps->nodes[index].first_child];
            lamps->forks[index] =
                (struct lamp_fork){lamps->nodes[index].first_child,
                                   children[0].power / (children[0].power + children[1].power)};
        }
    return true;
}

bool lamps_build(struct lamps *lamps, const struct scene *scene, double surface_area) {
    struct lamp_leaves leaves = {0};
    bool has_memory = emitter_kinds_find(&lamps->kinds, scene, surface_area, lamps->area_in_view);
    for (uint32_t index = 0; index < scene->instance_count; index++) {
        const struct instance *instance = &scene->instances[index];
        size_t first = leaves.count;
        has_memory = has_memory && add_instance(lamps, &leaves, instance);
        for (; first < leaves.count && instance->sweep; first++)
            leaves.items[first].carrier = instance;
    }
    uint32_t point_count =
        scene->point_light_count - (lamps->ignores_maps ? scene->dome.suns.count : 0);
    has_memory = has_memory && add_point_lights(&leaves, scene, point_count, false);
    size_t near_count = leaves.count;
    has_memory = has_memory && add_point_lights(&leaves, scene, point_count, true) &&
                 lamps_build_from_leaves(lamps, scene, &leaves, leaves.count - near_count);
    free(leaves.items);
    return has_memory;
}

bool lamps_select_photon_sources(const struct lamps *lamps, const struct scene *scene,
                                 struct lamps *sources) {
    struct lamp_leaves leaves = {.items = array_create(lamps->node_count, sizeof *leaves.items)};
    if (!leaves.items)
        return false;
    /* Backward, so that the suns come last. */
    for (size_t index = lamps->node_count; index-- > 0;)
        if (lamps->nodes[index].casts_photons)
            leaves.items[leaves.count++] = lamps->nodes[index];
    bool has_memory = lamps_build_from_leaves(sources, scene, &leaves, lamps->sun_count);
    free(leaves.items);
    return has_memory;
}

void lamps_clear(struct lamps *lamps) {
    free(lamps->nodes);
    free(lamps->forks);
    free(lamps->kinds.changing);
    *lamps = (struct lamps){0};
}
