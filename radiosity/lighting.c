#include "radiosity/lighting.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/plan.h"
#include "geometry/scene/still_set.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/relight.h"

enum { MICROPOLYGONS_PER_PIXEL = 4 };

static bool check_suns(const struct scene *scene, struct error *err) {
    uint32_t count = 0;
    for (uint32_t index = 0; index + scene->dome.suns.count < scene->point_light_count; index++)
        count += scene->point_lights[index].is_sun;
    return count <= LAMPS_MOST_SUNS ||
           error_set(err, ERROR_INPUT, (struct place){scene->shot.path, 0},
                     "there are %u points at infinity, and the limit is %d", count,
                     LAMPS_MOST_SUNS);
}

static double detail_of(double triangle_count) {
    return fmin(fmax(sqrt(triangle_count / 10000), 1), 3.5);
}

/* Plain walls need few patches, but show every mark. Where there is fine detail, light varies
 * within smaller spans, and the noise of small cells is lost in it. */
static struct lighting_settings suit_to_detail(struct lighting_settings settings,
                                               const struct scene *scene) {
    double triangle_count = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (!scene->instances[index].is_moving)
            triangle_count += scene->instances[index].mesh->triangle_count;
    struct crowd_triangles crowd = crowd_count_triangles(scene);
    double detail = detail_of(triangle_count + (double)crowd.moving_count);
    /* A crowd has patches of its own. */
    settings.patch_count =
        (uint32_t)(settings.patch_count * detail_of(triangle_count - (double)crowd.still_count));
    settings.quick_gather.noise_fraction *= (float)sqrt(detail);
    settings.smoothed_pixels *= (float)detail;
    return settings;
}

/* All that has an entry for each patch, or names one. False if memory runs out. */
static bool prepare_stages(struct lighting *lighting) {
    const struct patch_set *patches = lighting->patches;
    lighting->factors_version = 0;
    lighting->factors = (struct form_factors){.scene = lighting->scene,
                                              .patches = patches,
                                              .team = &lighting->team,
                                              .budget = &lighting->budget,
                                              .level = lighting->settings.patch_level};
    lighting->sources = (struct sources){.scene = lighting->scene,
                                         .patches = patches,
                                         .team = &lighting->team,
                                         .shadows = lighting->settings.patch_shadows,
                                         .light = lighting->settings.light,
                                         .ignores_bending = lighting->settings.ignores_bending,
                                         .photon_count = lighting->settings.photon_count,
                                         .exposure_gain = lighting->viewing.most_gain};
    lighting->solution.sent = array_create(target_count(patches), sizeof(color4));
    lighting->solution.gathered = array_create(patches->count, sizeof(color4));
    lighting->guide_lobes = array_create(patches->count, sizeof *lighting->guide_lobes);
    return lighting->solution.sent && lighting->solution.gathered && lighting->guide_lobes &&
           sources_allocate(&lighting->sources);
}

static void clear_stages(struct lighting *lighting) {
    element_store_clear(&lighting->elements);
    crowd_store_clear(&lighting->crowd);
    form_factors_clear(&lighting->factors);
    sources_clear(&lighting->sources);
    free(lighting->guide_lobes);
    free(lighting->solution.sent);
    free(lighting->solution.gathered);
    lighting->guide_lobes = NULL;
    lighting->solution = (struct solution){0};
}

static bool cut_patches(struct lighting *lighting, struct team team, struct error *err) {
    lighting->patches =
        patch_set_create(lighting->scene, lighting->settings.patch_count, team, err);
    return lighting->patches && (prepare_stages(lighting) || error_out_of_memory(err));
}

static void set_memory(struct lighting *lighting, size_t memory_bytes) {
    lighting->memory_bytes = memory_bytes;
    lighting->budget.limit_bytes =
        memory_bytes / 4 * 3; /* the rest is for the elements themselves */
    lighting->elements.budget = &lighting->budget;
}

static bool keeps_still_set(const struct lighting *lighting) {
    const struct scene *scene = lighting->scene;
    return scene->shot.frame_count > 1 && !scene->shot.has_shutter &&
           lighting->settings.light == LIGHT_ALL && scene->moving_count <= MOST_MOVERS_APART &&
           still_set_holds(scene);
}

static void drop_still_set(struct lighting *lighting) {
    if (!lighting->still_scene)
        return;
    if (lighting->still) {
        clear_stages(lighting->still);
        micropolygon_table_clear(&lighting->still->micropolygons);
        set_memory(lighting, 2 * lighting->memory_bytes);
    }
    free(lighting->still);
    still_set_destroy(lighting->still_scene);
    lighting->still = NULL;
    lighting->still_scene = NULL;
}

/* For the patches as they are now cut. False if memory runs out. */
static bool add_any_still_set(struct lighting *lighting) {
    if (!keeps_still_set(lighting))
        return true;
    lighting->still_scene = still_set_create(lighting->scene);
    lighting->still = lighting->still_scene ? array_create(1, sizeof *lighting->still) : NULL;
    if (!lighting->still)
        return false;
    *lighting->still = (struct lighting){.scene = lighting->still_scene,
                                         .settings = lighting->settings,
                                         .viewing = lighting->viewing,
                                         .uses_micropolygons = plan_moves_camera(lighting->scene),
                                         .patches = lighting->patches,
                                         .team = lighting->team,
                                         .is_of_still_set = true};
    set_memory(lighting, lighting->memory_bytes / 2);
    set_memory(lighting->still, lighting->memory_bytes);
    return prepare_stages(lighting->still);
}

static struct detail_settings scaled_detail(struct detail_settings detail, float scale,
                                            struct detail_settings least) {
    detail.finest_pixels = float_max(scale * detail.finest_pixels, least.finest_pixels);
    detail.lenient_pixels = float_max(scale * detail.lenient_pixels, least.lenient_pixels);
    return detail;
}

/* These only choose among elements, whose light stays the same. */
static void suit_to_picture(struct lighting_settings *settings,
                            const struct lighting_settings *full_size, size_t pixel_count) {
    float share =
        float_clamp(sqrtf((float)pixel_count / THUMBNAIL_PIXELS), LEAST_THUMBNAIL_SHARE, 1);
    settings->gathered_detail.coarsest_pixels = share * full_size->gathered_detail.coarsest_pixels;

    settings->direct_detail.coarsest_pixels = share * full_size->direct_detail.coarsest_pixels;
    settings->direct_detail.lenient_pixels = share * full_size->direct_detail.lenient_pixels;
    settings->careful_pixels = share * full_size->careful_pixels;
}

/* In a small picture the cells keep their share of its width. In a large one they grow only with
 * the root of that, as the eye can then see more. */
void lighting_set_picture(struct lighting *lighting, size_t pixel_count) {
    for (struct lighting *each = lighting; each && pixel_count; each = each->still)
        suit_to_picture(&each->settings, &lighting->full_size, pixel_count);
    const struct lighting_settings *settings = &lighting->settings;
    float ratio = sqrtf((float)pixel_count / USUAL_PIXEL_COUNT),
          scale = float_min(ratio, sqrtf(ratio));
    lighting->moving_detail =
        scaled_detail(settings->moving_detail, scale, settings->gathered_detail);
    lighting->change_detail =
        scaled_detail(settings->change_detail, scale, settings->gathered_detail);
}

struct lighting *lighting_create(const struct scene *scene, struct lighting_settings settings,
                                 size_t memory_bytes, struct team cutters, struct error *err) {
    struct lighting *lighting = array_create(1, sizeof *lighting);
    if (!lighting) {
        error_out_of_memory(err);
        return NULL;
    }
    lighting->scene = scene;
    lighting->settings = lighting->full_size = suit_to_detail(settings, scene);
    lighting->viewing = plan_viewing(scene);
    set_memory(lighting, memory_bytes);
    lighting_set_picture(lighting, 0);
    lighting->changes_over_time = plan_changes_light(scene);
    lighting->uses_micropolygons = !lighting->changes_over_time && scene->shot.frame_count > 1;
    /* A movie that pays for its patches once can afford more. */
    if (lighting->uses_micropolygons)
        lighting->settings.patch_count *= 2;
    if (check_suns(scene, err) && cut_patches(lighting, cutters, err) &&
        (add_any_still_set(lighting) || error_out_of_memory(err)))
        return lighting;
    lighting_destroy(lighting);
    return NULL;
}

void lighting_destroy(struct lighting *lighting) {
    if (!lighting)
        return;
    clear_stages(lighting);
    micropolygon_table_clear(&lighting->micropolygons);
    drop_still_set(lighting);
    free(lighting->movers.items);
    patch_set_destroy(lighting->patches);
    free(lighting);
}

void lighting_set_team(struct lighting *lighting, struct team team) {
    lighting->team = team;
    form_factors_clear(&lighting->factors);
    lighting->factors_version = 0;
    if (lighting->still)
        lighting_set_team(lighting->still, team);
}

bool lighting_follow_shapes(struct lighting *lighting) {
    const struct scene *scene = lighting->scene;
    if (lighting_is_current(lighting) || lighting->is_of_still_set)
        return true;
    if (lighting->patches->rest_version != scene->rest_version) {
        clear_stages(lighting);
        drop_still_set(lighting);
        if (!patch_set_recut(lighting->patches, scene) || !prepare_stages(lighting))
            return false;
        /* Unlike processors may cut other patches. Each member then does all the work itself. */
        if (!team_has_same(&lighting->team, lighting->patches->count))
            lighting->team = (struct team){0};
        if (!add_any_still_set(lighting))
            return false;
    }
    patch_set_pose(lighting->patches, scene);
    return true;
}

bool lighting_follow_lamps(struct lighting *lighting) {
    if (lighting->patches->rest_version != lighting->scene->rest_version)
        return true;
    patch_set_pose(lighting->patches, lighting->scene);
    lighting->light_version = lighting->scene->light_version;
    return crowd_store_update(lighting) &&
           lamps_build(&lighting->sources.lamps, lighting->scene, lighting->patches->area);
}

static bool begin_frame(struct lighting *lighting, size_t pixel_count) {
    if (lighting->uses_micropolygons &&
        !micropolygon_table_reserve(&lighting->micropolygons, MICROPOLYGONS_PER_PIXEL * pixel_count,
                                    lighting->memory_bytes / 4))
        return false;
    return crowd_store_update(lighting) &&
           element_store_begin_frame(&lighting->elements,
                                     lighting->memory_bytes -
                                         micropolygon_table_bytes(&lighting->micropolygons),
                                     pixel_count / 2);
}

bool lighting_update(struct lighting *lighting, size_t pixel_count, struct statistics *statistics,
                     struct error *err) {
    const struct scene *scene = lighting->scene;
    if (!check_suns(scene, err))
        return false;
    if (!lighting_follow_shapes(lighting) ||
        (!lighting_is_current(lighting) && !relight(lighting, statistics)))
        return error_out_of_memory(err);
    if (lighting->still) {
        still_set_follow(lighting->still_scene, scene);
        if (lighting->shape_version != scene->shape_version &&
            !mover_bounds_update(&lighting->movers, scene))
            return error_out_of_memory(err);
    }
    lighting->shape_version = scene->shape_version;
    lighting->light_version = scene->light_version;
    return begin_frame(lighting, pixel_count) || error_out_of_memory(err);
}
