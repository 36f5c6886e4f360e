#include "geometry/scene/still_set.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/deformation.h"

enum { HAS_EMITTER = 1, HAS_SOLID_GLASS = 2 };

static unsigned contents_of(const struct instance *instance) {
    unsigned contents = 0;
    for (const struct bsdf *bsdf = instance->bsdfs;
         bsdf < instance->bsdfs + instance->mesh->material_count; bsdf++)
        contents |= (vec3_largest(bsdf->emission) > 0 && !bsdf->only_shows ? HAS_EMITTER : 0u) |
                    (bsdf_is_solid(bsdf) ? HAS_SOLID_GLASS : 0u);
    return contents;
}

static bool has_steady_lamps(const struct shot *shot) {
    for (uint32_t index = 0; index < shot->object_count; index++) {
        struct shot_object object = shot_object(shot, index);
        if ((object.kind == OBJECT_POINT && object.changes) ||
            (object.kind == OBJECT_SURFACE && object.changes & (CHANGE_LIGHT | CHANGE_MESH)))
            return false;
    }
    return !shot->has_changing_sky;
}

/* A body of glass that moves may come to hold the set's own glass or lamps, which changes them. */
bool still_set_holds(const struct scene *scene) {
    unsigned moving = 0, still = 0;
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++) {
        if ((instance->is_changing && !instance->is_moving) ||
            (instance->deformation && instance->deformation->is_own_rest))
            return false;
        *(instance->is_moving ? &moving : &still) |= contents_of(instance);
    }
    return scene->moving_count && scene->moving_count < scene->instance_count &&
           has_steady_lamps(&scene->shot) && !(moving & HAS_EMITTER) &&
           !(moving & HAS_SOLID_GLASS && still);
}

static void leave_out_movers(struct scene *set) {
    unsigned contents = 0;
    for (struct instance *instance = set->instances;
         instance < set->instances + set->instance_count; instance++) {
        instance->is_visible &= !instance->is_moving;
        instance->mesh = instance_rest_mesh(instance);
        contents |= instance->is_visible ? contents_of(instance) : 0;
    }
    set->moving_count = 0;
    set->is_swept = false;
    scene_survey_materials(set);
    set->media = contents & HAS_SOLID_GLASS ? set->media : NULL;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < set->mirrors.count; index++)
        if (!set->mirrors.items[index].instance->is_moving)
            set->mirrors.items[kept++] = set->mirrors.items[index];
    set->mirrors.count = kept;
}

struct scene *still_set_create(const struct scene *scene) {
    struct scene *set = malloc(sizeof *set);
    if (!set)
        return NULL;
    *set = *scene;
    set->instances = array_create(scene->instance_count, sizeof *set->instances);
    set->point_lights = array_create(scene->point_light_count, sizeof *set->point_lights);
    if (!set->instances || !set->point_lights) {
        still_set_destroy(set);
        return NULL;
    }
    memcpy(set->instances, scene->instances, scene->instance_count * sizeof *set->instances);
    memcpy(set->point_lights, scene->point_lights,
           scene->point_light_count * sizeof *set->point_lights);
    leave_out_movers(set);
    return set;
}

void still_set_destroy(struct scene *set) {
    if (!set)
        return;
    free(set->instances);
    free(set->point_lights);
    free(set);
}

void still_set_follow(struct scene *set, const struct scene *scene) {
    set->timing = scene->timing;
    set->viewing = scene->viewing;
    set->fog_color = scene->fog_color;
    set->fog_density = scene->fog_density;
}
