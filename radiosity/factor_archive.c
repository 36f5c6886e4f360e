#include "radiosity/factor_archive.h"

#include <stdlib.h>

#include "geometry/base/array.h"

/* A ray ends at a surface that is not specular, whatever its colour. */
static void describe_material(const struct instance *instance, uint32_t index,
                              struct digester *digester) {
    const struct bsdf *bsdf = &instance->bsdfs[index];
    const bool flags[] = {bsdf->is_specular, bsdf->is_veil, bsdf->lets_through,
                          bsdf_scatters_diffusely(bsdf), vec3_largest(bsdf->emission) > 0};
    DIGESTER_ADD(digester, flags);
    DIGESTER_ADD(digester, bsdf->variations);
    DIGESTER_ADD(digester, bsdf->opacity);
    if (!bsdf->is_specular)
        return;
    digester_add(digester, (const char *)bsdf + offsetof(struct bsdf, mirror),
                 sizeof *bsdf - offsetof(struct bsdf, mirror));
    if (!bsdf->variations)
        return;
    DIGESTER_ADD(digester, bsdf->diffuse);
    DIGESTER_ADD(digester, instance->materials[index].color);
    DIGESTER_ADD(digester, instance->materials[index].vertex_color_share);
}

static void describe_instance(const struct scene *scene, const struct instance *instance,
                              struct digester *digester) {
    const unsigned facts[] = {instance->is_visible, instance->is_moving,
                              shot_object(&scene->shot, instance->object_index).changes};
    DIGESTER_ADD(digester, facts);
    DIGESTER_ADD(digester, instance->to_scene);
    for (uint32_t index = 0; index < instance->mesh->material_count; index++)
        describe_material(instance, index, digester);
}

static void describe_opening(const struct opening *opening, struct digester *digester) {
    const vec3 facts[] = {opening->face.corner, opening->face.edges[0], opening->face.edges[1],
                          opening->lower, opening->upper};
    DIGESTER_ADD(digester, facts);
}

/* Patches are finer in uneven light, and openings are found by it, so a lamp may change both. */
void factor_archive_describe(const struct lighting *lighting, struct digester *digester) {
    const struct scene *scene = lighting->scene;
    const double whole[] = {lighting->factors.level, scene->dome.cell_count,
                            scene->moving_count ? scene->timing.time : 0};
    DIGESTER_ADD(digester, whole);
    for (uint32_t index = 0; index < lighting->patches->openings.count; index++)
        describe_opening(&lighting->patches->openings.items[index], digester);
    for (uint32_t index = 0; index < scene->instance_count; index++)
        describe_instance(scene, &scene->instances[index], digester);
    for (uint32_t index = 0; index < lighting->patches->count; index++) {
        const struct patch *patch = &lighting->patches->patches[index];
        const uint32_t facts[] = {patch->instance_index, patch->material_index, patch->is_back,
                                  patch->is_small,       patch->outlook,        patch->is_coarse};
        DIGESTER_ADD(digester, facts);
        DIGESTER_ADD(digester, patch->points);
    }
}

static size_t entry_bytes(const struct form_factor_row *row) {
    return row->plain_count * (sizeof *row->plain + sizeof *row->bearings) +
           row->extended_count * (sizeof *row->extended + sizeof *row->bearings);
}

struct archive factor_archive_make(const struct lighting *lighting) {
    const struct form_factor_row *rows = lighting->factors.rows,
                                 *end = rows + lighting->patches->count;
    size_t size = 0;
    for (const struct form_factor_row *row = rows; row < end; row++)
        size += sizeof *row + entry_bytes(row);
    char *bytes = malloc(size + 1), *next = bytes;
    for (const struct form_factor_row *row = rows; bytes && row < end; row++)
        next = mempcpy(mempcpy(next, row, sizeof *row), row->plain, entry_bytes(row));
    return (struct archive){bytes, size};
}

bool factor_archive_restore(struct lighting *lighting, const char *bytes) {
    struct form_factors *factors = &lighting->factors;
    form_factors_clear(factors);
    factors->rows = array_create(lighting->patches->count, sizeof *factors->rows);
    factors->entry_count = 0;
    for (uint32_t index = 0; factors->rows && index < lighting->patches->count; index++) {
        struct form_factor_row *row = memcpy(&factors->rows[index], bytes, sizeof *row);
        memset(row->memos, 0, sizeof row->memos);
        if (!(row->plain = malloc(entry_bytes(row) + 1)))
            return false;
        memcpy(row->plain, bytes + sizeof *row, entry_bytes(row));
        row->extended = (struct extended_form_factor *)(row->plain + row->plain_count);
        row->bearings = (struct bearing *)(row->extended + row->extended_count);
        factors->entry_count += row->plain_count + row->extended_count;
        bytes += sizeof *row + entry_bytes(row);
    }
    lighting->factors_version = lighting->scene->shape_version;
    return factors->rows;
}
