#include "radiosity/patches/outlooks.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/plan.h"
#include "radiosity/base/tolerances.h"

void outlook_aim(const struct patch *patch, const struct scene *scene, uint32_t seed,
                 struct packet *packet) {
    packet_clear(packet);
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        struct surface surface =
            patch_surface(patch, scene, patch->is_coarse ? patch_stand_in(patch, point) : point);
        struct affine frame =
            affine_about(surface_ray_origin(&surface, surface.normal), surface.normal);
        if (patch->is_coarse)
            patch_turn_frame(&frame, &scene->instances[patch->instance_index].rigid, 0);
        vec3 direction = sample_cosine(sample_lattice(point, PATCH_POINT_COUNT, seed));
        packet_set_ray(packet, (int)point, frame.translation, affine_direction(&frame, direction),
                       RAY_FOREVER);
    }
}

static bool bounds_hold(const struct instance *instance, vec3 point) {
    return vec3_largest(vec3_max(vec3_subtract(instance->lower, point),
                                 vec3_subtract(point, instance->upper))) <=
           WALL_CLEARANCE * instance->radius;
}

static bool has_plain_view(const struct patch *patch, const struct scene *scene,
                           const struct packet *packet) {
    int close_count = 0, sky_count = 0;
    for (int lane = 0; lane < PATCH_POINT_COUNT; lane++) {
        if (packet->instance[lane] == NO_INSTANCE) {
            sky_count++;
            continue;
        }
        /* Only within a solid: in a crevice, all the light comes by the few rays that escape. */
        const struct instance *other = &scene->instances[packet->instance[lane]];
        const struct bsdf *bsdf = instance_bsdf(other, packet->triangle[lane]);
        close_count += (patch->is_back || packet_hits_back(packet, lane)) && !other->is_moving &&
                       packet->distance[lane] < SHUT_IN_WIDTHS * sqrtf(patch->area) &&
                       !bsdf->lets_through && bsdf->glass <= 0;
    }
    /* A patch in the open may yet see a moving instance, or a map on the sky. The back of a wall is
     * seldom in view. */
    return close_count == PATCH_POINT_COUNT ||
           (sky_count == PATCH_POINT_COUNT && !scene->dome.map &&
            (patch->is_back || !scene->moving_count));
}

/* What covers a mover at the start may not later: a card is lifted from the floor. */
static bool leaves_own_mesh(const struct scene *scene, uint32_t instance_index,
                            struct packet *packet) {
    const struct affine *to_local = &scene->instances[instance_index].to_local;
    for (int lane = 0; lane < PATCH_POINT_COUNT; lane++)
        packet_set_ray(packet, lane, affine_point(to_local, packet_origin(packet, lane)),
                       vec3_normalize(affine_direction(to_local, packet_direction(packet, lane))),
                       RAY_FOREVER);
    tracer_intersect_local(scene->tracer, instance_index, packet, packet_active_lanes(packet));
    for (int lane = 0; lane < PATCH_POINT_COUNT; lane++)
        if (packet->instance[lane] == NO_INSTANCE)
            return true;
    return false;
}

/* Returns whether it is a back that sees beyond the bounds of its instance. */
static bool look_out(struct patch *patch, const struct scene *scene, bool may_be_sealed) {
    const struct instance *instance = &scene->instances[patch->instance_index];
    bool may_be_plain = !patch->is_small && !patch->is_coarse && instance->is_visible &&
                        !instance->is_moving && patch_bsdf(patch, scene)->translucent == 0,
         is_inner = may_be_sealed && patch->is_back, escapes = false;
    if (!may_be_plain && !is_inner)
        return false;
    struct packet packet;
    outlook_aim(patch, scene, 1u << 31, &packet);
    packet_set_unseen(&packet, is_inner ? 0 : HIDDEN_FROM_SHADOW);
    if (instance->is_moving)
        return leaves_own_mesh(scene, patch->instance_index, &packet);
    rays_intersect_still(scene, &packet);
    if (may_be_plain && has_plain_view(patch, scene, &packet))
        patch->outlook = OUTLOOK_PLAIN;
    for (int lane = 0; lane < PATCH_POINT_COUNT && is_inner; lane++)
        escapes |= !bounds_hold(instance, packet_hit_point(&packet, lane));
    return escapes;
}

static bool is_opaque(const struct instance *instance) {
    for (const struct bsdf *bsdf = instance->bsdfs;
         bsdf < instance->bsdfs + instance->mesh->material_count; bsdf++)
        if (bsdf->lets_through || bsdf->glass > 0 || bsdf->translucent > 0 || bsdf->emits_behind)
            return false;
    return true;
}

/* Where the lamps start, and then the camera at each key. */
struct visitors {
    vec3 *places;
    size_t lamp_count;
};

static bool find_visitors(struct visitors *visitors, const struct scene *scene) {
    visitors->places = array_create(
        (size_t)scene->instance_count + scene->point_light_count + PLAN_MOST_KEYS, sizeof(vec3));
    if (!visitors->places)
        return false;
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++) {
        bool emits = false;
        for (uint32_t index = 0; index < instance->mesh->material_count; index++)
            emits |= vec3_largest(instance->bsdfs[index].emission) > 0;
        if (emits)
            visitors->places[visitors->lamp_count++] = instance->center;
    }
    for (uint32_t index = 0; index < scene->point_light_count; index++)
        if (!scene->point_lights[index].is_sun)
            visitors->places[visitors->lamp_count++] = scene->point_lights[index].position;
    for (uint32_t key = 0; key < plan_key_count(scene); key++)
        visitors->places[visitors->lamp_count + key] = plan_camera(scene, key).map.translation;
    return true;
}

static bool may_be_sealed(const struct scene *scene, const struct instance *instance,
                          const struct visitors *visitors) {
    if (!instance->is_visible || instance->is_reshaped || !is_opaque(instance) ||
        shot_object(&scene->shot, instance->object_index).changes & CHANGE_OPTICS)
        return false;
    for (size_t index = 0; index < visitors->lamp_count; index++)
        if (bounds_hold(instance, visitors->places[index]))
            return false;
    for (uint32_t key = 0; key < plan_key_count(scene); key++) {
        struct instance placed =
            instance->is_moving ? plan_instance(scene, instance, key) : *instance;
        if (bounds_hold(&placed, visitors->places[visitors->lamp_count + key]))
            return false;
    }
    return true;
}

/* Gives every member of the team what look_out found for the patches of the others. */
static bool share_findings(const struct team *team, struct patch_set *set, bool *escapes) {
    uint8_t *outlooks = array_create(set->count, sizeof *outlooks);
    if (!outlooks)
        return false;
    for (uint32_t index = 0; index < set->count; index++)
        outlooks[index] = set->patches[index].outlook;
    team_share_patches(team, outlooks, sizeof *outlooks, set->count);
    team_share_patches(team, escapes, sizeof *escapes, set->count);
    for (uint32_t index = 0; index < set->count; index++)
        set->patches[index].outlook = outlooks[index];
    free(outlooks);
    return true;
}

bool outlooks_find(struct patch_set *set, const struct scene *scene, struct team team) {
    struct visitors visitors = {0};
    bool *are_sealed = array_create(scene->instance_count, sizeof *are_sealed),
         *escapes = array_create(set->count, sizeof *escapes);
    bool has_memory = are_sealed && escapes && find_visitors(&visitors, scene);
    uint32_t count = has_memory ? set->count : 0;
#pragma omp parallel for schedule(dynamic, 16)
    for (uint32_t index = 0; index < (has_memory ? scene->instance_count : 0); index++)
        are_sealed[index] = may_be_sealed(scene, &scene->instances[index], &visitors);
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t index = 0; index < count; index++)
        escapes[index] =
            team_owns(&team, index) &&
            look_out(&set->patches[index], scene, are_sealed[set->patches[index].instance_index]);
    has_memory = has_memory && (team.count <= 1 || share_findings(&team, set, escapes));
    for (uint32_t index = 0; index < count; index++)
        are_sealed[set->patches[index].instance_index] &= !escapes[index];
    for (uint32_t index = 0; index < count; index++)
        if (set->patches[index].is_back && are_sealed[set->patches[index].instance_index])
            set->patches[index].outlook = OUTLOOK_SEALED;
    free(visitors.places);
    free(are_sealed);
    free(escapes);
    return has_memory;
}
