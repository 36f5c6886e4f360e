#include "render/integrators/compositing/bare_set.h"

#include "geometry/base/array.h"

static bool may_shine(const struct scene *scene, const struct instance *instance) {
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        if (vec3_largest(instance->materials[index].emission) > 0 ||
            vec3_largest(instance->bsdfs[index].emission) > 0)
            return true;
    return shot_object(&scene->shot, instance->object_index).changes & (CHANGE_LIGHT | CHANGE_MESH);
}

bool *bare_set_choose(const struct scene *scene) {
    bool *is_cleared = array_create(scene->shot.object_count, sizeof *is_cleared);
    for (uint32_t index = 0; is_cleared && index < scene->instance_count; index++) {
        const struct instance *instance = &scene->instances[index];
        is_cleared[instance->object_index] =
            !(instance_visibility(instance) & VISIBLE_AS_CATCHER) && !may_shine(scene, instance);
    }
    return is_cleared;
}
