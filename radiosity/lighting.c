#include "radiosity/lighting.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/elements/gather.h"

static bool check_suns(const struct scene *scene, struct error *err) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < scene->point_light_count; index++)
        count += scene->point_lights[index].is_sun;
    return count <= LAMPS_MOST_SUNS ||
           error_set(err, ERROR_INPUT, (struct place){scene->movie->path, 0},
                     "there are %u points at infinity, and the limit is %d", count,
                     LAMPS_MOST_SUNS);
}

static bool cut_patches(struct lighting *lighting, struct error *err) {
    struct patch_set *patches =
        patch_set_create(lighting->scene, lighting->settings.patch_count, err);
    if (!patches)
        return false;
    lighting->patches = patches;
    lighting->factors = (struct form_factors){.scene = lighting->scene,
                                              .patches = patches,
                                              .budget = &lighting->budget,
                                              .level = lighting->settings.patch_level};
    lighting->terms = array_create(patches->count, sizeof *lighting->terms);
    lighting->solution.sent = array_create(target_count(patches), sizeof(color4));
    lighting->solution.gathered = array_create(patches->count, sizeof(color4));

    return (lighting->terms && lighting->solution.sent && lighting->solution.gathered) ||
           error_out_of_memory(err);
}

struct lighting *lighting_create(const struct scene *scene, struct lighting_settings settings,
                                 size_t memory_bytes, struct error *err) {
    struct lighting *lighting = array_create(1, sizeof *lighting);
    if (!lighting) {
        error_out_of_memory(err);
        return NULL;
    }
    lighting->scene = scene;
    lighting->settings = settings;
    lighting->memory_bytes = memory_bytes;
    lighting->budget.limit_bytes =
        memory_bytes / 4 * 3; /* the rest is for the elements themselves */
    lighting->elements.budget = &lighting->budget;
    for (uint32_t index = 0; index < scene->movie->object_count; index++)
        lighting->changes_over_time |= scene->movie->objects[index].kind != OBJECT_CAMERA &&
                                       scene->movie->objects[index].changes;
    if (check_suns(scene, err) && cut_patches(lighting, err))
        return lighting;
    lighting_destroy(lighting);
    return NULL;
}

void lighting_destroy(struct lighting *lighting) {
    if (!lighting)
        return;
    element_store_clear(&lighting->elements);
    form_factors_clear(&lighting->factors);
    lamps_clear(&lighting->lamps);
    patch_set_destroy(lighting->patches);
    free(lighting->terms);
    free(lighting->solution.sent);
    free(lighting->solution.gathered);
    free(lighting);
}

static vec3 lamp_irradiance_at(const struct lighting *lighting, const struct surface *surface,
                               uint32_t seed, uint64_t *ray_count) {
    vec3 origin = surface_ray_origin(surface, surface->normal);
    struct direct_query query = {.position = origin,
                                 .normal = surface->normal,
                                 .origins = &origin,
                                 .origin_count = 1,
                                 .seed = seed,
                                 .settings = lighting->settings.patch_shadows};
    return direct_light(lighting->scene, &lighting->lamps, &query, ray_count).value;
}

/* Returns the mean over the patch of what a white surface would send back, with a translucent one's
 * share from behind. Until the solve is done, the targets of its points hold their own. */
static color4 light_points(const struct lighting *lighting, uint32_t patch_index,
                           uint64_t *ray_count) {
    const struct patch *patch = &lighting->patches->patches[patch_index];
    color4 *points = &lighting->solution.sent[target_point(lighting->patches, patch_index, 0)],
           sum = {0};
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        if (patch->is_small && point % 2) {
            points[point] = points[point - 1];
        } else {
            struct surface front = patch_surface(patch, lighting->scene, point),
                           back = surface_other_side(front);
            uint32_t seed = hash_combine(patch_index, point);
            vec3 irradiance = lamp_irradiance_at(lighting, &front, seed, ray_count);
            if (front.finish->translucent > 0)
                irradiance =
                    vec3_blend(irradiance, lamp_irradiance_at(lighting, &back, seed, ray_count),
                               front.finish->translucent);
            points[point] = color4_from(radiance_from_irradiance(irradiance));
        }
        sum += points[point];
    }
    return sum / PATCH_POINT_COUNT;
}

/* Each point sends its own direct light, and the rest as its patch does. */
static void finish_points(const struct lighting *lighting) {
#pragma omp parallel for
    for (uint32_t index = 0; index < lighting->patches->count; index++) {
        const struct patch_terms *terms = &lighting->terms[index];
        color4 *points = &lighting->solution.sent[target_point(lighting->patches, index, 0)];
        for (int point = 0; point < PATCH_POINT_COUNT; point++)
            points[point] =
                terms->broad_emission +
                terms->reflectance * (points[point] + lighting->solution.gathered[index]);
    }
}

static struct patch_terms patch_terms(const struct lighting *lighting, uint32_t patch_index,
                                      uint64_t *ray_count) {
    const struct patch *patch = &lighting->patches->patches[patch_index];
    struct patch_terms terms = {0};
    memset(&lighting->solution.sent[target_point(lighting->patches, patch_index, 0)], 0,
           PATCH_POINT_COUNT * sizeof(color4));
    if (!lighting->scene->bodies[patch->body_index].is_visible)
        return terms;
    const struct finish *finish = patch_finish(patch, lighting->scene);
    vec3 reflectance = finish_diffuse(finish, patch->vertex_color);
    terms.reflectance = color4_from(reflectance);
    if (lighting->lamps.node_count && vec3_largest(reflectance) > 0)
        terms.lamp_radiance = light_points(lighting, patch_index, ray_count);
    if (!patch->is_back)
        terms.emission = color4_from(finish->emission);
    if (!lamps_include(&lighting->lamps, finish))
        terms.broad_emission = terms.emission;
    return terms;
}

static bool light_patches(struct lighting *lighting, struct statistics *statistics) {
    const struct patch_set *patches = lighting->patches;
    if (!lamps_build(&lighting->lamps, lighting->scene, patches->area))
        return false;
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : ray_count)
    for (uint32_t index = 0; index < patches->count; index++)
        lighting->terms[index] = patch_terms(lighting, index, &ray_count);
    statistics->ray_count[STAGE_LAMPS] += ray_count;
    return true;
}

static bool update_form_factors(struct lighting *lighting, struct statistics *statistics) {
    if (!form_factors_update(&lighting->factors))
        return false;
    statistics->ray_count[STAGE_FORM_FACTORS] += lighting->factors.ray_count;
    statistics->form_factor_count = lighting->factors.entry_count;
    return true;
}

static bool solve(struct lighting *lighting, struct statistics *statistics) {
    struct solver_input input = {&lighting->factors, lighting->terms, lighting->scene->sky,
                                 lighting->settings.residual_fraction};
    if (!solver_run(&input, &lighting->solution))
        return false;
    finish_points(lighting);
    statistics->solve_count++;
    statistics->sweep_count += lighting->solution.sweep_count;
    statistics->residual = fmax(statistics->residual, lighting->solution.residual);
    return true;
}

static bool run_stage(struct lighting *lighting, struct statistics *statistics, enum stage stage,
                      bool (*work)(struct lighting *, struct statistics *)) {
    double start = statistics_clock();
    bool has_memory = work(lighting, statistics);
    statistics->seconds[stage] += statistics_clock() - start;
    return has_memory;
}

bool lighting_update(struct lighting *lighting, size_t pixel_count, struct statistics *statistics,
                     struct error *err) {
    const struct scene *scene = lighting->scene;
    if (!check_suns(scene, err))
        return false;
    if (lighting->shape_version != scene->shape_version &&
        !run_stage(lighting, statistics, STAGE_FORM_FACTORS, update_form_factors))
        return error_out_of_memory(err);
    lighting->shape_version = scene->shape_version;
    if (lighting->light_version != scene->light_version &&
        !(run_stage(lighting, statistics, STAGE_LAMPS, light_patches) &&
          run_stage(lighting, statistics, STAGE_SOLVE, solve)))
        return error_out_of_memory(err);
    lighting->light_version = scene->light_version;
    return element_store_begin_frame(&lighting->elements, lighting->memory_bytes,
                                     pixel_count / 2) ||
           error_out_of_memory(err);
}

/* A probe often lies on a surface, which it must not hit. */
static float probe_offset(const struct scene *scene, vec3 position) {
    float size = vec3_largest(vec3_abs(position));
    for (uint32_t index = 0; index < scene->body_count; index++)
        if (scene->bodies[index].is_visible)
            size = float_max(size, scene->bodies[index].radius / 8);
    return 0x1p-17f * size;
}

vec3 lighting_probe(struct lighting_reader *reader, vec3 position, vec3 normal) {
    const struct lighting *lighting = reader->lighting;
    vec3 origin = vec3_add_scaled(position, normal, probe_offset(lighting->scene, position));
    struct hemicube hemicube = {.scene = lighting->scene,
                                .patches = lighting->patches,
                                .frame = affine_about(origin, normal),
                                .sees_points = true,
                                .ray_count = &reader->statistics.ray_count[STAGE_ELEMENTS]};
    vec3 gathered =
        gather_light(&hemicube, &(struct gather_query){.sent = lighting->solution.sent,
                                                       .settings = lighting->settings.probe_gather})
            .value;
    struct direct_query query = {.position = origin,
                                 .normal = normal,
                                 .origins = &origin,
                                 .origin_count = 1,
                                 .settings = lighting->settings.probe_shadows};
    return vec3_add(gathered, direct_light(lighting->scene, &lighting->lamps, &query,
                                           &reader->statistics.ray_count[STAGE_SHADOWS])
                                  .value);
}
