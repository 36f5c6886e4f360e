#include "render/integrators/two_pass/gloss/paths.h"

#include "geometry/scene/glow.h"
#include "geometry/scene/sweep.h"
#include "radiosity/elements/shading.h"
#include "radiosity/solve/virtual_lights.h"
#include "render/integrators/two_pass/gloss/tolerances.h"

enum { MOST_TRIES = 8 };

static void add_light(struct gloss_path *path, vec3 radiance) {
    path->radiance = vec3_add(path->radiance, vec3_multiply(path->throughput, radiance));
}

static float importance_of(const struct gloss_path *path) {
    return path->importance * vec3_largest(path->throughput);
}

/* Whether shadow rays have gone this way. They pass smooth glass that leaves them nearly straight.
 */
static bool is_shared(const struct gloss_path *path, vec3 direction) {
    return path->vertex.exists &&
           (!path->vertex.has_glass || vec3_dot(direction, path->vertex.direction) > UNBENT_COSINE);
}

static vec3 sky_seen(const struct sky *sky, const struct gloss_path *path, vec3 direction) {
    if (!sky->map)
        return sky->factor;
    float suns =
        is_shared(path, direction)
            ? highlight_sun_share(path->vertex.spread, sky_nearest_sun_radians(sky, direction))
            : 0;
    vec3 radiance =
        suns < 1
            ? sky_radiance(sky, direction, MAP_WIDTH_SHARE * (2 * path->spread + path->pixel_angle))
            : vec3_all(0);
    return suns > 0 ? vec3_blend(radiance, sky_radiance_below_ceiling(sky, direction), suns)
                    : radiance;
}

/* The share of its emission that the path counts. A large lamp is sampled only through panes. */
static float lamp_share(const struct lighting *lighting, const struct gloss_path *path,
                        const struct surface *surface, vec3 direction) {
    const struct lamps *lamps = &lighting->sources.lamps;
    if (!is_shared(path, direction) || !lamps_include(lamps, surface->bsdf) ||
        (path->vertex.has_glass && !lamps_cast_photons(lamps, surface->bsdf)))
        return 1;
    const struct bsdf *plain = surface->bsdf->plain;
    float peak = plain->variations & (VARIES_EMISSION | VARIES_ALPHA) ? INFINITY
                                                                      : vec3_mean(plain->emission);
    return plain->beam
               ? 0
               : highlight_ray_share(path->tolerance, peak,
                                     path->vertex.density *
                                         lamps_face_solid_angle(lighting->scene, surface, direction,
                                                                path->vertex.length));
}

static float share_beyond_frost(const struct lighting *lighting, const struct gloss_path *path,
                                const struct surface *surface) {
    return path->frost.lobe_width > 0 && lamps_cast_photons(&lighting->sources.lamps, surface->bsdf)
               ? highlight_frost_share(path->frost, path->tolerance, surface->position,
                                       vec3_mean(surface->bsdf->plain->emission))
               : 1;
}

static bool has_virtual_light(const struct lighting *lighting, uint32_t patch) {
    return vec3_largest(color4_to_vec3(lighting->sources.terms[patch].virtual_light)) > 0;
}

/* The share of a hit's light that the path counts. Highlights have the rest, as a virtual light. */
static float bounced_share(const struct lighting *lighting, const struct gloss_path *path,
                           uint32_t patch, vec3 position, vec3 direction) {
    if (!has_virtual_light(lighting, patch) || !highlights_exist(lighting) ||
        !is_shared(path, direction) || path->vertex.has_glass)
        return 1;
    uint32_t point =
        patch_nearest_point(&lighting->patches->patches[patch], lighting->scene, position);
    vec3 radiance;
    struct lamp disc = virtual_light_disc(&lighting->sources, patch, point, &radiance);
    float solid_angle =
        disc.area * fabsf(vec3_dot(disc.axis, direction)) /
        (path->vertex.length * path->vertex.length + disc.radius * disc.radius + 1e-30f);
    return 1 - virtual_light_share(&lighting->sources, patch, point) *
                   (1 - highlight_ray_share(path->tolerance, vec3_mean(radiance),
                                            path->vertex.density * solid_angle));
}

/* A cone that covers much of a patch needs only its mean. */
static vec3 patch_light(const struct lighting *lighting, const struct gloss_path *path,
                        uint32_t index, vec3 position) {
    const struct patch *patch = &lighting->patches->patches[index];
    const struct patch_terms *terms = &lighting->sources.terms[index];
    vec3 direct = color4_to_vec3(terms->lamp_radiance + terms->caustic_radiance),
         /* What photons take on is left out of pass one, but a ray sees it. */
        thrown = vec3_add(radiance_from_irradiance(vec3_scale(color4_to_vec3(terms->thrown_share),
                                                              terms->small_irradiance)),
                          color4_to_vec3(terms->landed_radiance - terms->caustic_radiance));
    if (vec3_largest(direct) <= 0 ||
        (path->width * path->width > patch->area && !has_virtual_light(lighting, index)))
        return vec3_add(vec3_add(direct, thrown),
                        color4_to_vec3(lighting->solution.gathered[index]));
    return vec3_add(thrown,
                    sources_white_radiance(&lighting->sources, &lighting->solution, index,
                                           patch_nearest_point(patch, lighting->scene, position)));
}

static vec3 albedo_of(const struct lobes *lobes, unsigned set) {
    vec3 albedo = vec3_all(0);
    for (; set; set &= set - 1)
        albedo = vec3_add(albedo, lobes->albedos[__builtin_ctz(set)]);
    return albedo;
}

/* What these lobes reflect of the elements' light. */
static vec3 element_light_at(struct lighting_reader *reader, const struct gloss_path *path,
                             const struct surface *surface, const struct lobes *lobes,
                             unsigned set) {
    float width = float_max(FOOTPRINT_SHARE * path->width,
                            path->pixel_angle * (path->eye_length + path->length)) /
                  sqrtf(float_clamp(importance_of(path), FAINTEST_IMPORTANCE, 1));
    struct receiver receiver = {
        .surface = surface,
        .footprint = shading_footprint(HIT_FOOTPRINT_RATIO * width, surface, lobes->direction),
        .points = &surface->position,
        .point_count = 1,
        .importance = importance_of(path) / PACKET_SIZE,
        .seed = path->seed,
        .may_shift = true};
    struct shading shading = shading_of_white(reader, &receiver);
    unsigned coats = set & (1u << LOBE_REFLECTION | 1u << LOBE_CLEARCOAT);
    vec3 radiance =
        vec3_multiply(albedo_of(lobes, set & ~coats), shading_on_bump(&shading, surface));
    struct bearings bearings;
    bearings_from_mean(&bearings, shading.incoming.bearing);
    for (; coats; coats &= coats - 1)
        radiance = vec3_add(
            radiance, vec3_multiply(incoming_reflectance(&shading.incoming, &bearings, surface,
                                                         lobes, (enum lobe)__builtin_ctz(coats)),
                                    shading.light));
    return radiance;
}

/* Whether the last shadow rays have passed this smooth glass already, about the way it refracts. */
static bool has_been_passed(const struct gloss_path *path, const struct surface *surface,
                            const struct lobes *lobes) {
    return path->vertex.exists && surface->bsdf->roughness <= 0 &&
           (!surface->is_back || vec3_dot(microfacet_middle(&lobes->base, lobes->direction, true),
                                          path->vertex.direction) > UNBENT_COSINE);
}

/* Whether they have come out of the water here, by the very way that it refracts. */
static bool is_at_waterline(const struct scene *scene, const struct gloss_path *path,
                            const struct surface *surface) {
    return path->vertex.exists && !path->vertex.has_glass && path->vertex.waterline &&
           surface->is_back && waterline_holds(path->vertex.waterline, scene, surface);
}

/* A pixel's rays are samples of a density, and a narrow lobe would light only the few that happen
 * to face a lamp, as sparkles. So it gives way to a kernel, as wide as the gap to the next ray:
 * wider for one that has strayed, or taken an unlikely way (after Kaplanyan and Dachsbacher 2013).
 */
static float kernel_alpha(const struct gloss_path *path) {
    return float_min(HIT_SPREAD_SHARE * float_max(path->spread, path->stray) / sqrtf(path->chance),
                     WIDEST_KERNEL_ALPHA);
}

/* As it stands once the path has gone on by this lobe. All the faces of one globe count as one. */
static struct frost frost_after(const struct gloss_path *path, const struct surface *surface,
                                enum lobe lobe) {
    bool is_new = lobe == LOBE_REFRACTION && surface->bsdf->roughness > 0 && path->vertex.exists &&
                  !path->vertex.has_glass &&
                  !(rays_frost_share(vec3_distance(surface->position, path->frost.position) / 2,
                                     path->frost.lobe_width) > 0);
    return is_new ? (struct frost){surface->position, path->vertex.spread * path->vertex.length}
                  : path->frost;
}

/* Leaves the point with no albedo if the lobe samples no lamps. */
static void add_highlight(struct highlights *highlights, struct gloss_path *path,
                          const struct surface *surface, const struct lobes *lobes, enum lobe lobe,
                          struct glossy_point *point) {
    *point =
        (struct glossy_point){.surface = *surface,
                              .sight.direction = lobes->direction,
                              .boundary = lobe == LOBE_CLEARCOAT ? lobes->clearcoat : lobes->base,
                              .frost = frost_after(path, surface, lobe),
                              .refracts = lobe == LOBE_REFRACTION,
                              .is_smooth = !path->is_rough};
    if (!glossy_point_samples_lamps(point) ||
        (point->refracts && (has_been_passed(path, surface, lobes) ||
                             is_at_waterline(highlights->reader->lighting->scene, path, surface))))
        return;
    vec3 weight = lobes->albedos[lobe];
    point->albedo = vec3_mean(weight);
    float alpha = kernel_alpha(path);
    if (alpha > glossy_point_spread(point)) {
        struct lobe_sample sample = lobes_sample(lobes, lobe, plastic_point(0, ~path->seed));
        glossy_point_become_kernel(point, sample.direction, alpha);
        weight = sample.weight;
    }
    if (vec3_mean(weight) > 0)
        highlights_add(highlights, point, vec3_multiply(path->throughput, weight), path->tolerance,
                       path->seed + lobe, &path->highlight);
}

/* `point` is as add_highlight left it for the lobe. */
static void turn(const struct scene *scene, struct gloss_path *path, const struct surface *surface,
                 const struct lobes *lobes, enum lobe lobe, vec3 direction,
                 const struct glossy_point *point) {
    path->has_turned = true;
    path->frost = frost_after(path, surface, lobe);
    float alpha = lobes_roughness(lobes, lobe);
    path->spread = hypotf(path->spread, alpha * (lobe == LOBE_REFRACTION ? REFRACTION_SPREAD : 1));
    if (alpha > 0)
        path->stray = hypotf(
            path->stray,
            vec3_distance(direction, microfacet_middle(lobe == LOBE_CLEARCOAT ? &lobes->clearcoat
                                                                              : &lobes->base,
                                                       lobes->direction, lobe == LOBE_REFRACTION)) /
                2);
    if (point->albedo > 0) {
        path->vertex = (struct lamp_vertex){
            .exists = true,
            .direction = direction,
            .density = glossy_point_evaluate(point, point->sight.direction, direction).density,
            .spread = glossy_point_spread(point),
            .waterline = waterline_above(&scene->waterlines, surface->position)};
        return;
    }
    if (lobe == LOBE_REFRACTION && is_at_waterline(scene, path, surface)) {
        path->vertex.direction = direction;
        path->vertex.length = 0;
        path->vertex.waterline = NULL;
        return;
    }
    path->vertex.exists &= lobe == LOBE_REFRACTION && surface->bsdf->roughness <= 0;
    path->vertex.has_glass = true;
}

/* The set of lobes that are too faint or too broad to follow. Those of
 * glass or a veil are followed further, as the light on one side says little of them. */
static unsigned folded_lobes(const struct gloss_path *path, const struct lobes *lobes) {
    unsigned set = 0;
    bool is_glass = lobes_have(lobes, LOBE_REFRACTION);
    float importance = importance_of(path) / (1 + bits_to_unit(path->seed * 0x2545f491u));
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++) {
        float own = vec3_largest(lobes->albedos[lobe]);
        bool is_clear = lobe == LOBE_THROUGH || is_glass,
             is_strong = is_clear || own > STRONG_ALBEDO;
        if (lobe <= LOBE_CLEARCOAT &&
            own * importance > (is_strong ? LEAST_PATH_IMPORTANCE : LEAST_COAT_IMPORTANCE) &&
            (is_clear || lobes_roughness(lobes, lobe) < BROAD_HIT_ALPHA))
            continue;
        set |= (unsigned)(own > 0) << lobe;
    }
    return set;
}

/* The weights of a rough lobe's samples vary widely. Here a sample is kept by its weight, and then
 * has the albedo of all the lobes: as much light, with no noise of its own. */
static enum lobe pick_evenly(const struct lobes *lobes, float albedo, uint32_t seed,
                             struct lobe_sample *sample) {
    enum lobe picked = LOBE_COUNT;
    for (uint32_t index = 0; index < MOST_TRIES && albedo > 0; index++) {
        uint32_t lot = hash_combine(seed, index);
        enum lobe lobe =
            lobes_pick(lobes, ALL_LOBES, plastic_point(index, seed), bits_to_unit(lot), sample);
        if (lobe == LOBE_COUNT)
            continue;
        float ratio = vec3_mean(sample->weight) / albedo;
        sample->weight = vec3_scale(sample->weight, 1 / ratio);
        picked = lobe;
        if (bits_to_unit(lot << 16) < ratio)
            break;
    }
    return picked;
}

/* Aims the lane on by one of the lobes. False if its light ends here. */
static bool go_on(struct gloss_rays *rays, int lane, const struct surface *surface,
                  const struct lobes *lobes) {
    const struct lighting *lighting = rays->reader->lighting;
    struct gloss_path *path = &rays->paths[lane];
    uint32_t lot = path->seed = hash_combine(path->seed, 1);
    struct glossy_point points[LOBE_CLEARCOAT + 1];
    float albedo = 0;
    path->is_rough |= surface->bsdf->roughness > 0 && !lobes_have(lobes, LOBE_THROUGH);
    for (enum lobe lobe = 0; lobe <= LOBE_CLEARCOAT; lobe++) {
        points[lobe].albedo = 0;
        albedo += vec3_mean(lobes->albedos[lobe]);
        if (lobe != LOBE_THROUGH && lobes_have(lobes, lobe) && highlights_exist(lighting))
            add_highlight(&rays->highlights, path, surface, lobes, lobe, &points[lobe]);
    }
    struct lobe_sample sample;
    enum lobe lobe = pick_evenly(lobes, albedo, lot, &sample);
    if (lobe == LOBE_COUNT)
        return false;
    path->throughput = vec3_multiply(path->throughput, sample.weight);
    path->chance *= vec3_mean(lobes->albedos[lobe]) / albedo;
    path->reflection_count += lobe != LOBE_THROUGH && lobe != LOBE_REFRACTION;
    if (path->reflection_count > rays->settings->deepest_bounce) {
        add_light(path, lighting_ambient(lighting, surface));
        return false;
    }
    if (lobe != LOBE_THROUGH)
        turn(lighting->scene, path, surface, lobes, lobe, sample.direction, &points[lobe]);
    path->absorption = surface_medium_after(surface, path->absorption, sample.direction);
    packet_set_ray(&rays->packet, lane, surface_ray_origin(surface, sample.direction),
                   sample.direction, RAY_FOREVER);
    return true;
}

static void travel(const struct lighting *lighting, struct gloss_path *path, float distance) {
    const struct scene *scene = lighting->scene;
    path->length += distance;
    path->vertex.length += distance;
    path->straight_length = path->has_turned ? path->straight_length : path->length;
    path->width += (2 * path->spread + path->pixel_angle) * distance;
    if (scene->fog_density <= 0)
        return;
    float clarity = scene_clarity(scene, distance);
    add_light(path, vec3_scale(lighting_fog_color(lighting), 1 - clarity));
    path->throughput = vec3_scale(path->throughput, clarity);
}

enum detail { DETAIL_PATCH, DETAIL_MAPS, DETAIL_ELEMENTS };

/* Rays change over one by one, so that the mean changes smoothly. */
static enum detail detail_for(const struct lighting *lighting, const struct gloss_path *path,
                              uint32_t patch) {
    float gap = sqrtf(lighting->patches->patches[patch].area / PATCH_POINT_COUNT),
          clarity = importance_of(path) * gap / path->width, lot = bits_to_unit(path->seed);
    if (lighting->settings.light != LIGHT_ALL || lot < float_ramp(clarity, ELEMENT_CLARITY_RAMP))
        return DETAIL_ELEMENTS;
    return lot < float_ramp(clarity, TEXTURE_CLARITY_RAMP) ? DETAIL_MAPS : DETAIL_PATCH;
}

static bool shade_surface(struct gloss_rays *rays, int lane, uint32_t patch, enum detail detail) {
    const struct lighting *lighting = rays->reader->lighting;
    struct gloss_path *path = &rays->paths[lane];
    vec3 direction = packet_direction(&rays->packet, lane);
    struct surface surface = rays_surface(lighting->scene, &rays->packet, lane);
    struct bsdf textured;
    path->absorption = surface_medium_before(&surface, path->absorption);
    path->throughput = vec3_multiply(
        path->throughput, medium_transmittance(path->absorption, rays->packet.distance[lane]));
    surface_texture(lighting->scene, &surface, direction, MAP_WIDTH_SHARE * path->width, &textured);
    struct lobes lobes;
    surface_lobes(&surface, surface.bsdf, direction, &lobes);
    vec3 emission = glow_seen(surface.bsdf, surface.is_back, direction);
    unsigned folded = folded_lobes(path, &lobes);
    if (vec3_largest(emission) > 0 && lighting->settings.light != LIGHT_BOUNCED)
        add_light(path, vec3_scale(emission, lamp_share(lighting, path, &surface, direction) *
                                                 share_beyond_frost(lighting, path, &surface)));
    if (folded)
        add_light(
            path,
            vec3_scale(detail == DETAIL_ELEMENTS
                           ? element_light_at(rays->reader, path, &surface, &lobes, folded)
                           : vec3_multiply(albedo_of(&lobes, folded),
                                           patch_light(lighting, path, patch, surface.position)),
                       bounced_share(lighting, path, patch, surface.position, direction)));
    for (; folded; folded &= folded - 1)
        lobes.albedos[__builtin_ctz(folded)] = vec3_all(0);
    return !surface.bsdf->is_matte && go_on(rays, lane, &surface, &lobes);
}

static bool may_show_coat(const struct gloss_path *path, const struct bsdf *bsdf) {
    return importance_of(path) * STRONG_ALBEDO > LEAST_COAT_IMPORTANCE &&
           ((bsdf->coat > 0 && bsdf->roughness < BROAD_HIT_ALPHA) || bsdf->clearcoat > 0);
}

static bool visit(void *context, struct packet *packet, int lane, int depth) {
    (void)depth;
    struct gloss_rays *rays = context;
    const struct lighting *lighting = rays->reader->lighting;
    const struct scene *scene = lighting->scene;
    struct gloss_path *path = &rays->paths[lane];
    travel(lighting, path, packet->distance[lane]);
    if (packet->instance[lane] == NO_INSTANCE) {
        if (lighting->settings.light != LIGHT_BOUNCED)
            add_light(path,
                      vec3_multiply(medium_transmittance(path->absorption, RAY_FOREVER),
                                    sky_seen(&scene->dome, path, packet_direction(packet, lane))));
        return false;
    }
    const struct instance *instance = &scene->instances[packet->instance[lane]];
    const struct bsdf *bsdf = instance_bsdf(instance, packet->triangle[lane]);
    uint32_t patch = patch_set_find_hit(lighting->patches, scene, packet, lane);
    enum detail detail = detail_for(lighting, path, patch);
    if (detail == DETAIL_ELEMENTS ||
        (detail == DETAIL_MAPS && (bsdf->variations || instance->mesh->colors)) ||
        bsdf->is_specular || may_show_coat(path, bsdf) || has_virtual_light(lighting, patch) ||
        vec3_largest(vec3_add(bsdf->emission, path->absorption)) > 0)
        return shade_surface(rays, lane, patch, detail);
    add_light(path,
              vec3_multiply(color4_to_vec3(lighting->sources.terms[patch].reflectance),
                            patch_light(lighting, path, patch, packet_hit_point(packet, lane))));
    return false;
}

/* Only the first hit sees the sweep: the light is known for the frame's own time. */
void gloss_paths_follow(struct gloss_rays *rays) {
    const struct lighting *lighting = rays->reader->lighting;
    packet_set_unseen(&rays->packet, HIDDEN_FROM_REFLECTION);
    rays_intersect(lighting->scene, &rays->packet);
    patch_set_prefetch(lighting->patches, &rays->packet);
    sweep_settle_hits(lighting->scene, &rays->packet);
    rays->packet.times = NULL;
    rays->reader->statistics.ray_count[STAGE_GLOSS] +=
        (uint64_t)rays->count + rays_follow(lighting->scene, &rays->packet, visit, rays);
    highlights_flush(&rays->highlights);
}
