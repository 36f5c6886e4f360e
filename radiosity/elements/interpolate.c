#include "radiosity/elements/interpolate.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/elements/corners.h"

static color_share mean_direct_share(const struct corners *corners, enum element_part part,
                                     quad weights, vec3 whole) {
    vec3 sum = vec3_all(0);
    for (int corner = 0; corner < CORNER_COUNT; corner++)
        if (weights[corner] > 0)
            sum = vec3_add_scaled(
                sum, irradiance_direct_part(element_light(corners->cell->elements[corner], part)),
                weights[corner]);
    return color_share_of(sum, whole);
}

/* The mean of one part of the corners' light, turned to the point's normal. */
static inline struct irradiance mean_light(const struct blend *blend, const struct corners *corners,
                                           enum element_part part) {
    cell_need(blend->reader, corners->cell, part, corners->used);
    const struct cell_light *light = &corners->cell->lights[part - PART_DIRECT];
    vec3 normal = blend->surface->shading_normal;
    /* Turning from a lamp loses light; turning within a room finds as much beyond the horizon. */
    quad factors =
        quad_dot(light->tilt, normal) + (part == PART_DIRECT || part == PART_CAUSTIC
                                             ? quad_dot(corners->cell->shading_normal, normal)
                                             : (quad){1, 1, 1, 1});
    quad_mask counts = (corners->weights > 0) & (factors > 0);
    struct irradiance mean = {
        .error = quad_sum(quad_where(corners->weights > 0, corners->weights * light->error))};
    quad levels = {0};
    for (int channel = 0; channel < 3; channel++) {
        quad values = quad_where(counts, light->value[channel] * factors);
        mean.value.axis[channel] = quad_sum(corners->weights * values);
        levels += values * (1.0f / 3);
    }
    if (part == PART_CAUSTIC || part == PART_QUICK)
        mean.noise = quad_sum(quad_where(corners->weights > 0, corners->weights * light->noise));
    if (part != PART_DIRECT && part != PART_CAUSTIC &&
        blend->reader->lighting->settings.tells_direct)
        mean.direct_share = mean_direct_share(
            corners, part, quad_where(counts, corners->weights * factors), mean.value);
    if (blend->wants_beam) {
        quad shares =
            quad_where(counts, corners->weights * levels) / (vec3_mean(mean.value) + 1e-30f);
        for (int axis = 0; axis < 3; axis++)
            mean.tilt.axis[axis] = quad_sum(quad_where(counts, shares * light->tilt[axis]));
        mean.slant = quad_sum(quad_where(counts, shares * light->slant));
    }
    if (part == PART_CAUSTIC)
        return mean;
    float square = vec3_mean(mean.value) * vec3_mean(mean.value);
    if (part == PART_QUICK && square > 0)
        mean.error +=
            CORNER_VARIANCE_ERROR * (1 - square / quad_sum(corners->weights * levels * levels));
    /* Off centre, the error is of first order: the root of the second-order one. */
    mean.error += (part == PART_DIRECT ? DIRECT_DRIFT_ERROR : DRIFT_ERROR) * corners->drift *
                  sqrtf(float_max(mean.error, 0));
    return mean;
}

static inline void blend_in(const struct blend *blend, const struct corners *corners,
                            enum element_part part, float share, struct irradiance *light) {
    struct irradiance other = mean_light(blend, corners, part);
    irradiance_blend(light, &other, share);
}

static float visibility_of(const struct blend *blend, float irradiance) {
    return error_visibility(&blend->reader->lighting->viewing, blend->reflectance, irradiance);
}

static inline void take(struct supply *supply, struct irradiance light, float share) {
    float weight = share * supply->remaining, level = weight * vec3_mean(light.value);
    supply->irradiance = vec3_add_scaled(supply->irradiance, light.value, weight);
    supply->tilt = vec3_add_scaled(supply->tilt, light.tilt, level);
    supply->slant += light.slant * level;
    if (light.direct_share)
        supply->direct = vec3_add_scaled(supply->direct, irradiance_direct_part(&light), weight);
    supply->remaining *= 1 - share;
}

/* Corners that differ this widely have an edge between them, even if their probes all missed it. */
static float unforeseen_contrast(const struct corners *corners, float total) {
    const quad *value = corners->cell->lights[0].value;
    quad levels = quad_where(corners->weights > 0, value[0] + value[1] + value[2]) / (3 * total);
    float mean = quad_sum(corners->weights * levels);
    return float_max(quad_sum(corners->weights * levels * levels) - mean * mean - SMOOTH_VARIANCE,
                     0);
}

/* What remains is too sharp for the finest cells. */
static struct supply blend_direct(struct blend *blend) {
    const struct lighting *lighting = blend->reader->lighting;
    const struct detail_settings *detail = &lighting->settings.direct_detail;
    struct supply supply = {.remaining = 1};
    for (int depth = 0; supply.remaining > 0; depth++) {
        float pixels = blend->top_pixels * element_cell_size(-depth);
        if (pixels <= detail->finest_pixels)
            break;
        float share = detail_fade_in_and_out(detail, pixels);
        const struct corners *corners = share > 0 ? blend_use_level(blend, depth, pixels) : NULL;
        if (!corners)
            continue;
        struct irradiance light = mean_light(blend, corners, PART_DIRECT);
        float direct = vec3_mean(light.value),
              ambient = quad_sum(
                  quad_where(corners->weights > 0, corners->weights * corners->cell->ambient));
        blend->nearby_direct = direct;
        /* A step or a bend may hold a shadow that the elements' probes could not find. */
        float possible = float_max(direct, blend->patch_direct),
              total = possible + float_max(ambient, blend->patch_gathered) + 1e-30f;
        float error =
            light.error +
            MISMATCH_ERROR * corners->mismatch * (UNSEEN_DIRECT_SHARE + possible / total) +
            unforeseen_contrast(corners, total);
        take(&supply, light,
             share * detail_trusted_share(detail, pixels, corners,
                                          error * visibility_of(blend, total)));
    }
    return supply;
}

/* Small cells are already allowed much. Where two sizes of them take turns along a contact shadow,
 * the scallops show even on dark paint. */
static float gathered_visibility(const struct blend *blend, float pixels, float irradiance) {
    float least =
        blend->reflectance * irradiance * blend->reader->lighting->viewing.least_gain < PI_F
            ? SMALL_CELL_VISIBILITY * float_ramp(pixels, SMALL_CELL_RAMP)
            : 0;
    return float_max(visibility_of(blend, irradiance), least);
}

/* Noise shows as blotches by its depth times the size of the cells. So where a quick gather is far
 * noisier than a careful one, as under a window, much smaller cells take care too. */
static float careful_share(const struct blend *blend, float pixels, float noise, float irradiance) {
    const struct lighting_settings *settings = &blend->reader->lighting->settings;
    float visible = blend->name.space ? 0 : noise / irradiance * visibility_of(blend, irradiance),
          excess =
              float_clamp(visible / (NOISY_GATHER_RATIO * settings->careful_gather.noise_fraction),
                          1, NOISY_MOST_EXCESS);
    float least = FADE_BELOW * settings->careful_pixels;
    return float_max(float_ramp(pixels, least, settings->careful_pixels),
                     NOISY_CAREFUL_SHARE *
                         float_ramp(pixels * excess, least, settings->careful_pixels));
}

static struct irradiance light_of_patch(const struct lighting *lighting, uint32_t patch) {
    return (struct irradiance){
        .value = irradiance_from_radiance(color4_to_vec3(lighting->solution.gathered[patch])),
        .direct_share = lighting->sources.terms[patch].direct_share};
}

/* A leaf of a few pixels shares no elements with the next, and its patch has gathered already. That
 * of a translucent one holds the light of both sides, so both ask the patch that is seen. */
static struct supply take_from_leaf(const struct blend *blend) {
    const struct lighting *lighting = blend->reader->lighting;
    struct supply supply = {.remaining = 1};
    if (!(blend->surface->bsdf->plain->variations & VARIES_ALPHA) ||
        lighting->settings.light == LIGHT_BOUNCED)
        return supply;
    struct surface seen = *blend->surface;
    seen.is_back ^= blend->receiver->is_behind;
    uint32_t patch = patch_set_find_surface(lighting->patches, lighting->scene, &seen);
    float pixels = sqrtf(lighting->patches->patches[patch].area) / blend->receiver->footprint;
    take(&supply, light_of_patch(lighting, patch),
         float_ramp(pixels / lighting->settings.gathered_detail.finest_pixels, LEAF_CELLS_RAMP));
    return supply;
}

/* Every element gathers quickly, which tells how smooth the light is. Those that then serve small
 * cells share that with their neighbours, and those that serve large ones gather again, with care.
 * What remains has no element on its surface. */
static struct supply blend_gathered(struct blend *blend, float direct) {
    const struct lighting_settings *settings = &blend->reader->lighting->settings;
    const struct detail_settings *detail =
        blend->name.space ? &blend->reader->lighting->moving_detail : &settings->gathered_detail;
    struct supply supply = take_from_leaf(blend);
    for (int depth = 0; supply.remaining > 0; depth++) {
        float pixels = blend->top_pixels * element_cell_size(-depth);
        if (pixels <= LAST_RESORT_SIZE * detail->finest_pixels)
            break;
        const struct corners *corners =
            detail_fade_in(detail, pixels) > 0 ? blend_use_level(blend, depth, pixels) : NULL;
        if (!corners)
            continue;
        struct irradiance light = mean_light(blend, corners, PART_QUICK);
        float gathered =
                  float_max(vec3_mean(light.value), LEAST_GATHERED_SHARE * blend->patch_gathered),
              total = gathered + direct + 1e-30f;
        float error = (light.error + GATHERED_MISMATCH_ERROR * corners->mismatch) * gathered /
                      total * gathered_visibility(blend, pixels, total);
        float share = detail_trusted_share(detail, pixels, corners, error);
        /* There is nothing finer to turn to, so the finest cells take all that they can. */
        share += float_ramp(pixels, FADE_ABOVE * detail->finest_pixels, detail->finest_pixels) *
                 (float_ramp(corners->support, FINEST_SUPPORT_RAMP) - share);
        float care = careful_share(blend, pixels, light.noise, total);
        float smoothing =
            float_ramp(pixels, FADE_BELOW * settings->smoothed_pixels, settings->smoothed_pixels);
        if (share > 0 && care < 1 && smoothing > 0)
            blend_in(blend, corners, PART_SMOOTH, smoothing, &light);
        if (share > 0 && care > 0)
            blend_in(blend, corners, PART_CAREFUL, care, &light);
        take(&supply, light, share * detail_fade_in(detail, pixels));
    }
    return supply;
}

/* How far a level's light should replace that of the coarser ones: if it has more photons, or if
 * its noise is too slight to see, or if it differs by more than its noise (after Lepski 1990). A
 * cell that chance has left empty knows nothing of the photons that it lacks, so the
 * `foreseen_noise` is that of the coarser cells' photons. */
static float caustic_gain(const struct irradiance *coarser, const struct irradiance *light,
                          float foreseen_noise, float visible) {
    float before = vec3_mean(coarser->value), now = vec3_mean(light->value),
          noise = float_max(light->noise, FORESEEN_NOISE_SHARE * foreseen_noise),
          deviation = sqrtf(light->noise * (now / 2 + light->noise) + noise * before / 2) + 1e-30f;
    return float_max(
        float_max(float_ramp(noise / coarser->noise, CAUSTIC_NOISE_RAMP),
                  float_ramp(deviation / visible, CAUSTIC_VISIBLE_RAMP)),
        float_ramp(fabsf(now - before + coarser->error) / deviation, CAUSTIC_DIFFERENCE_RAMP));
}

static float pooled_area_of(const struct corners *corners) {
    float area = 0;
    for (int corner = 0; corner < CORNER_COUNT; corner++)
        if (corners->weights[corner] > 0)
            area += corners->weights[corner] * corners->cell->elements[corner]->pooled_area;
    return area;
}

struct caustic_estimate {
    struct irradiance best;
    float last_gain, foreseen_noise;
};

/* By the next finer level, as far as that is `present`. */
static void refine_caustic(struct caustic_estimate *estimate, const struct irradiance *light,
                           float present, float visible) {
    struct irradiance *best = &estimate->best;
    float gain = present * caustic_gain(best, light, estimate->foreseen_noise, visible),
          emptiness = 1 - float_min(vec3_mean(light->value) / (vec3_mean(best->value) + 1e-30f), 1);
    estimate->foreseen_noise =
        4 * present * float_max(light->noise, emptiness * estimate->foreseen_noise);
    /* A kernel's bias falls with the square of its size, so a third of this step is left. */
    best->error =
        estimate->last_gain * gain * vec3_mean(vec3_subtract(light->value, best->value)) / 3;
    estimate->last_gain = gain;
    irradiance_blend(best, light, gain);
    best->noise = float_min(best->noise, light->noise / float_max(gain, 1e-6f));
}

/* It starts from the mean over the point's patch, which holds for things too small for a kernel. */
static struct supply blend_caustic(struct blend *blend, float other) {
    const struct lighting *lighting = blend->reader->lighting;
    const struct detail_settings *detail = &lighting->settings.caustic_detail;
    uint32_t patch = patch_set_find_surface(lighting->patches, lighting->scene, blend->surface);
    struct caustic_estimate estimate = {
        .best = {.value = irradiance_from_radiance(
                     color4_to_vec3(lighting->sources.terms[patch].landed_radiance)),
                 .noise = caustics_usual_flux(&lighting->sources.caustics, patch) /
                          lighting->patches->patches[patch].area}};
    struct supply supply = {.remaining = 1};
    float patch_light = vec3_mean(estimate.best.value);
    int depth =
        blend->top_level - element_level(COARSEST_CAUSTIC_CELL * lighting->patches->near_distance /
                                         blend->point.stretch);
    for (depth = depth > -LEVELS_ABOVE ? depth : -LEVELS_ABOVE;
         supply.remaining > 0 && depth < MOST_LEVELS - LEVELS_ABOVE; depth++) {
        float pixels = blend->top_pixels * element_cell_size(-depth);
        if (pixels <= detail->finest_pixels)
            break;
        float share = detail_fade_in_and_out(detail, pixels);
        const struct corners *corners = share > 0 ? blend_use_level(blend, depth, pixels) : NULL;
        if (!corners)
            continue;
        struct irradiance light = mean_light(blend, corners, PART_CAUSTIC);
        if (estimate.foreseen_noise == 0) /* the patch has such photons as the first kernel found */
            estimate.best.noise =
                float_max(estimate.best.noise, light.noise * pooled_area_of(corners) /
                                                   lighting->patches->patches[patch].area);
        float total = other + vec3_mean(light.value) + 1e-30f,
              scale = total / visibility_of(blend, total);
        refine_caustic(&estimate, &light,
                       share * float_ramp(corners->support, CAUSTIC_SUPPORT_RAMP),
                       detail->error_fraction * scale);
        float hiding = float_max(pixels / CAUSTIC_HIDING_PIXELS, 1);
        /* An element that is round a bend may be in the shade, and find nothing to doubt. */
        float error =
            float_max(hiding * hiding * light.error, fabsf(estimate.best.error)) +
            MISMATCH_ERROR * corners->mismatch * float_max(vec3_mean(light.value), patch_light);
        take(&supply, estimate.best,
             share * detail_trusted_share(detail, pixels, corners, error / scale));
    }
    take(&supply, estimate.best, 1);
    return supply;
}

enum { MOST_PIXEL_ORIGINS = 4 * PACKET_SIZE };

/* The rays that measure a sharp shadow would repeat the probes, if they started where those did. */
static uint32_t list_origins(const struct receiver *receiver, vec3 origins[MOST_PIXEL_ORIGINS]) {
    const vec3 *corners = receiver->corners;
    uint32_t count = corners ? MOST_PIXEL_ORIGINS : receiver->point_count;
    for (uint32_t index = 0; index < count; index++) {
        struct square_point place =
            corners ? sample_sobol(index, receiver->seed) : (struct square_point){0};
        vec3 point = corners ? vec3_blend(vec3_blend(corners[0], corners[1], place.u),
                                          vec3_blend(corners[2], corners[3], place.u), place.v)
                             : receiver->points[index];
        origins[index] =
            vec3_add_scaled(point, receiver->surface->normal, receiver->surface->offset);
    }
    return count;
}

static struct irradiance trace_direct(struct lighting_reader *reader,
                                      const struct receiver *receiver, float importance,
                                      float expected) {
    const struct lighting *lighting = reader->lighting;
    const struct surface *surface = receiver->surface;
    double start = statistics_clock();
    vec3 origins[MOST_PIXEL_ORIGINS];
    uint32_t origin_count = list_origins(receiver, origins);
    struct direct_query query = {
        .position = surface_ray_origin(surface, surface->normal),
        .normal = surface->shading_normal,
        .terminator = terminator_of(lighting->scene, surface),
        .origins = origins,
        .origin_count = origin_count,
        .pixel_width = receiver->footprint,
        .other_irradiance =
            vec3_mean(irradiance_from_radiance(lighting_ambient(lighting, surface))),
        .expected_irradiance = expected,
        .seed = receiver->seed,
        .is_timed = !lighting->scene->instances[surface->instance_index].is_moving,
        .settings = lighting->settings.pixel_shadows,
        .openings = &lighting->patches->openings};
    query.settings.most_ray_count =
        (uint32_t)((float)query.settings.most_ray_count * importance) + 1;
    query.settings.probe_ray_count /= importance < QUARTER_PROBE_IMPORTANCE ? 4
                                      : importance < HALF_PROBE_IMPORTANCE  ? 2
                                                                            : 1;
    struct irradiance irradiance = direct_light(lighting->scene, &lighting->sources.lamps, &query,
                                                &reader->statistics.ray_count[STAGE_SHADOWS]);
    reader->statistics.seconds[STAGE_SHADOWS] += statistics_clock() - start;
    return irradiance;
}

/* For what no element supplied. */
static void take_patch_light(const struct blend *blend, struct supply *supply) {
    const struct lighting *lighting = blend->reader->lighting;
    if (supply->remaining > 0)
        take(supply,
             light_of_patch(lighting, patch_set_find_surface(lighting->patches, lighting->scene,
                                                             blend->surface)),
             1);
}

/* A face that lies against another at rest, as in a shut book or a wall that will break, has no
 * elements there. */
static struct supply gather_as_posed(struct blend *at_rest, float direct) {
    struct blend blend = *at_rest;
    blend.name.is_at_rest = false;
    vec3 shares = blend_enter_lattices(&blend, &blend.reader->lighting->settings.gathered_detail);
    struct supply sum = {0};
    for (int axis = 0; axis < 3; axis++)
        if (shares.axis[axis] > 0) {
            blend_face_along(&blend, axis);
            struct supply part = blend_gathered(&blend, direct);
            take_patch_light(&blend, &part);
            supply_add(&sum, &part, shares.axis[axis]);
        }
    at_rest->smooth_pixels = blend.smooth_pixels;
    return sum;
}

static struct supply blend_lamps(struct blend *blend, float importance) {
    const struct lighting *lighting = blend->reader->lighting;
    struct supply direct =
        lighting->sources.lamps.node_count && lighting->settings.light != LIGHT_BOUNCED
            ? blend_direct(blend)
            : (struct supply){0};
    if (direct.remaining > 0) {
        take(&direct,
             trace_direct(blend->reader, blend->receiver, importance * direct.remaining,
                          blend->nearby_direct),
             1);
        blend->smooth_pixels = 0;
    }
    direct.direct = direct.irradiance;
    if (lighting->sources.caustics.tree.photons.count) {
        blend_consult_patch(blend);
        struct supply caustic =
            blend_caustic(blend, vec3_mean(direct.irradiance) + blend->patch_gathered);
        supply_add(&direct, &caustic, 1);
    }
    return direct;
}

static struct supply gather_facing(struct blend *blend, float direct) {
    struct supply gathered = blend_gathered(blend, direct);
    if (gathered.remaining > 0 && blend->name.is_at_rest) {
        struct supply posed = gather_as_posed(blend, direct);
        supply_add(&gathered, &posed, gathered.remaining);
    } else {
        take_patch_light(blend, &gathered);
    }
    return gathered;
}

struct supplies interpolate_supplies(struct lighting_reader *reader,
                                     const struct receiver *receiver, bool wants_gathered) {
    struct blend blend; /* its corners are filled as they are needed */
    blend_begin(&blend, reader, receiver);
    vec3 shares = blend_enter_lattices(&blend, &reader->lighting->settings.gathered_detail);
    struct supplies sums = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (!(shares.axis[axis] > 0))
            continue;
        blend_face_along(&blend, axis);
        struct supply lamps = blend_lamps(&blend, receiver->importance * shares.axis[axis]);
        supply_add(&sums.lamps, &lamps, shares.axis[axis]);
        if (!wants_gathered || reader->lighting->gathers_nothing)
            continue;
        struct supply gathered = gather_facing(&blend, vec3_mean(lamps.irradiance));
        supply_add(&sums.gathered, &gathered, shares.axis[axis]);
    }
    sums.smooth_pixels = blend.smooth_pixels;
    return sums;
}

struct shading interpolate_finish(const struct lighting *lighting, const struct surface *surface,
                                  const struct supplies *supplies) {
    struct supply sum = supplies->lamps;
    supply_add(&sum, &supplies->gathered, 1);
    return (struct shading){
        sum.irradiance,
        surface_wants_beam(surface)
            ? incoming_from_supplies(&supplies->lamps, &supplies->gathered, surface->shading_normal)
            : (struct incoming){.beam = vec3_all(0)},
        supplies->smooth_pixels,
        lighting->settings.tells_direct ? color_share_of(sum.direct, sum.irradiance) : 0};
}

struct shading interpolate_irradiance(struct lighting_reader *reader,
                                      const struct receiver *receiver) {
    struct supplies supplies = interpolate_supplies(reader, receiver, true);
    return interpolate_finish(reader->lighting, receiver->surface, &supplies);
}
