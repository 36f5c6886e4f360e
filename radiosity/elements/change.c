#include "radiosity/elements/change.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/elements/corners.h"
#include "radiosity/elements/micropolygon.h"
#include "radiosity/elements/receive.h"
#include "radiosity/lights/shadowing.h"

/* Sums of irradiance as struct element_change has it, and the share that nothing has yet supplied.
 */
struct estimate {
    vec3 before, added, thrown;
    float remaining;
};

struct inquiry {
    const struct lighting *now;
    struct estimate of_patch;
    float patch_error;  /* as it would show, if that stood for the point */
    float direct;       /* the irradiance from lamps that the point can count on */
    float cover;        /* of the movers, at the point */
    float thrown_error; /* per relative change in the light of photons */
};

static void add_estimate(struct estimate *sum, const struct estimate *part, float share) {
    sum->before = vec3_add_scaled(sum->before, part->before, share);
    sum->added = vec3_add_scaled(sum->added, part->added, share);
    sum->thrown = vec3_add_scaled(sum->thrown, part->thrown, share);
}

static void take_estimate(struct estimate *sum, const struct estimate *part, float share) {
    add_estimate(sum, part, share * sum->remaining);
    sum->remaining *= 1 - share;
}

static struct estimate blend_estimates(const struct estimate *first, const struct estimate *second,
                                       float share) {
    struct estimate sum = {0};
    add_estimate(&sum, first, 1 - share);
    add_estimate(&sum, second, share);
    return sum;
}

/* Of the light before and after. */
static float brighter_of(const struct estimate *estimate) {
    return vec3_mean(estimate->before) + float_max(vec3_mean(estimate->added), 0) + 1e-30f;
}

static float darker_of(const struct estimate *estimate) {
    return float_max(vec3_mean(estimate->before) + float_min(vec3_mean(estimate->added), 0), 0) +
           1e-30f;
}

/* Where movers take away most of the light, as a door does, or bring it, the set's own light says
 * little of what is there. */
static float kept_share(const struct estimate *estimate) {
    return float_ramp(darker_of(estimate) / brighter_of(estimate), KEPT_LIGHT_RAMP);
}

/* In the channel that changes most. */
static float contrast_of(const struct estimate *estimate, vec3 change) {
    return vec3_largest(vec3_abs(change)) / brighter_of(estimate);
}

/* Returns the relative error of interpolating the corners' change. The still set's own detail is
 * scaled along, which is wrong by as much as the two are large. A small mover may lie between the
 * corners. */
static float mean_change(const struct inquiry *inquiry, const struct blend *blend,
                         const struct corners *corners, struct estimate *mean) {
    float error = 0, roughness = GATHERED_MISMATCH_ERROR * corners->mismatch, gains = 0,
          squares = 0, cover = 0, contrast = 0;
    for (unsigned rest = corners->used; rest; rest &= rest - 1) {
        struct element *element = corners->cell->elements[__builtin_ctz(rest)];
        element_need_change(blend->reader, inquiry->now, element);
        const struct element_change *change = &element->change;
        struct estimate own = {change->before, change->added, .thrown = change->thrown};
        float weight = corners->weights[__builtin_ctz(rest)],
              gain = vec3_mean(own.added) / (vec3_mean(own.before) + 1e-30f);
        add_estimate(mean, &own, weight);
        error += weight * (change->error + inquiry->thrown_error * contrast_of(&own, own.thrown));
        roughness += weight * change->before_error;
        contrast += weight * contrast_of(&own, own.added);
        cover += weight * change->cover;
        gains += weight * gain;
        squares += weight * gain * gain;
    }
    float variance = float_max(squares - gains * gains, 0);
    return error + MOVER_CONTRAST * float_max(inquiry->cover - cover, 0) +
           CHANGE_VARIANCE_ERROR * variance + corners->drift * sqrtf(variance) +
           contrast * (CHANGE_ERROR + sqrtf(roughness) * CHANGE_DETAIL_ERROR);
}

static float visibility_of(const struct inquiry *inquiry, const struct blend *blend,
                           const struct estimate *estimate) {
    float gathered = brighter_of(estimate), total = gathered + inquiry->direct;
    return gathered / total * error_visibility(&inquiry->now->viewing, blend->reflectance, total);
}

/* What is too small for these cells takes the change of the nearest elements or of its patch, if
 * that is slight. */
static struct estimate descend(const struct inquiry *inquiry, struct blend *blend) {
    const struct detail_settings *detail = &inquiry->now->change_detail;
    struct estimate sum = {.remaining = 1};
    struct estimate nearest = inquiry->of_patch;
    float support = 0;
    for (int depth = 0; sum.remaining > 0; depth++) {
        float pixels = blend->top_pixels * element_cell_size(-depth);
        if (pixels <= detail->finest_pixels)
            break;
        float share = detail_fade_in_and_out(detail, pixels);
        const struct corners *corners = share > 0 ? blend_use_level(blend, depth, pixels) : NULL;
        if (!corners)
            continue;
        struct estimate mean = {0};
        float error = mean_change(inquiry, blend, corners, &mean);
        take_estimate(&sum, &mean,
                      share * detail_trusted_share(detail, pixels, corners,
                                                   error * visibility_of(inquiry, blend, &mean)));
        nearest = blend_estimates(&nearest, &mean,
                                  share * float_ramp(corners->support, ANY_SUPPORT_RAMP));
        support =
            float_max(support, share * float_ramp(corners->support, BROAD_SURFACE_SUPPORT_RAMP));
    }
    take_estimate(&sum, &nearest,
                  (1 - support) * float_ramp(inquiry->patch_error / detail->error_fraction,
                                             SMALL_THING_CHANGE_RAMP));
    return sum;
}

/* They are those of the still set, which hold for the whole movie. */
static struct estimate ask_elements(const struct inquiry *inquiry, struct blend *blend) {
    struct lighting *now = blend->reader->lighting;
    blend->reader->lighting = now->still;
    struct estimate sum = {0};
    vec3 shares = blend_enter_lattices(blend, &now->change_detail);
    for (int axis = 0; axis < 3; axis++)
        if (shares.axis[axis] > 0) {
            blend_face_along(blend, axis);
            struct estimate part = descend(inquiry, blend);
            add_estimate(&sum, &part, shares.axis[axis]);
            sum.remaining += shares.axis[axis] * part.remaining;
        }
    blend->reader->lighting = now;
    return sum;
}

static float least_direct(const struct sources *sources, uint32_t patch) {
    float least = mean_irradiance(sources->terms[patch].lamp_radiance);
    for (int point = 0; point < PATCH_POINT_COUNT && least > 0; point++)
        least = float_min(least, mean_irradiance(sources_points(sources, patch)[point]));
    return least;
}

/* A mover that is close may matter far more at the point than to its patch. */
static struct inquiry ask_patch(const struct lighting *now, const struct blend *blend) {
    uint32_t patch = patch_set_find_surface(now->patches, now->scene, blend->surface);
    const struct patch_terms *terms = &now->sources.terms[patch];
    color4 before = now->still->solution.gathered[patch],
           thrown = terms->landed_radiance - now->still->sources.terms[patch].landed_radiance;
    struct inquiry inquiry = {
        now,
        {irradiance_from_radiance(color4_to_vec3(before)),
         .added = irradiance_from_radiance(color4_to_vec3(now->solution.gathered[patch] - before))},
        .direct = ASSURED_DIRECT_SHARE * least_direct(&now->sources, patch),
        .cover = mover_bounds_cover(&now->movers, blend->surface->position),
        .thrown_error = now->movers.may_focus ? FOCUSED_CHANGE_ERROR : SPREAD_CHANGE_ERROR};
    const struct estimate *estimate = &inquiry.of_patch;
    float error = contrast_of(estimate, estimate->added) +
                  inquiry.thrown_error *
                      contrast_of(estimate, irradiance_from_radiance(color4_to_vec3(thrown))) +
                  MOVER_CONTRAST * inquiry.cover;
    inquiry.patch_error =
        error * visibility_of(&inquiry, blend, estimate) *
        sqrtf(float_clamp(blend->receiver->importance, LEAST_CHANGE_IMPORTANCE, 1));
    return inquiry;
}

static vec3 share_of(vec3 change, vec3 before) {
    before = vec3_max(before, vec3_all(LEAST_CHANNEL_SHARE * vec3_mean(before) + 1e-30f));
    before = vec3_max(before, vec3_scale(vec3_abs(change), 1 / MOST_GAIN));
    return vec3_make(change.x / before.x, change.y / before.y, change.z / before.z);
}

struct change change_at(struct lighting_reader *reader, const struct receiver *receiver) {
    const struct lighting *now = reader->lighting;
    struct blend blend; /* its corners are filled as they are needed */
    blend_begin(&blend, reader, receiver);
    struct inquiry inquiry = ask_patch(now, &blend);
    float allowed = now->change_detail.error_fraction;
    struct estimate sum = {.remaining = 1};
    take_estimate(&sum, &inquiry.of_patch,
                  float_ramp(inquiry.patch_error / allowed, PATCH_CHANGE_RAMP));
    float kept = kept_share(&inquiry.of_patch);
    if (sum.remaining > 0 && kept > 0) {
        struct estimate part = ask_elements(&inquiry, &blend);
        add_estimate(&sum, &part, sum.remaining);
        sum.remaining *= part.remaining;
    }
    float fresh_share = 1 - (1 - sum.remaining) * kept * kept_share(&sum);
    struct shadowing shadowing =
        shadowing_bound(&now->sources.lamps, &now->movers, receiver->surface->position,
                        SHADOWING_MARGIN_PIXELS * receiver->footprint);
    return (struct change){vec3_scale(sum.before, 1 / float_max(1 - sum.remaining, 1e-6f)),
                           share_of(sum.added, sum.before),
                           share_of(sum.thrown, sum.before),
                           fresh_share,
                           shadowing.taken,
                           shadowing.added,
                           allowed * darker_of(&inquiry.of_patch),
                           blend.smooth_pixels};
}

float change_fresh_lamps(const struct change *change, float from_lamps) {
    float at_stake = float_min(change->shadowed, from_lamps) + change->mirrored;
    return float_max(change->fresh_share, float_ramp(at_stake / change->unseen, FRESH_LAMPS_RAMP));
}

/* Only the sum of the light is remembered. What is darker than the mean of the gathered light lies
 * in a crevice, and changes less. */
static struct shading keep_all(struct lighting_reader *reader, const struct receiver *receiver,
                               const struct change *change) {
    struct lighting *now = reader->lighting;
    reader->lighting = now->still;
    struct shading shading = micropolygon_irradiance(reader, receiver);
    reader->lighting = now;
    vec3 gain = vec3_max(vec3_add(change->gain, change->thrown_gain), vec3_all(-1));
    shading.light =
        vec3_add(shading.light, vec3_multiply(gain, vec3_min(shading.light, change->gathered)));
    shading.smooth_pixels = float_min(shading.smooth_pixels, change->smooth_pixels);
    return shading;
}

static struct shading keep_some(struct lighting_reader *reader, const struct receiver *receiver,
                                const struct change *change) {
    struct lighting *now = reader->lighting;
    reader->lighting = now->still;
    struct supplies kept = interpolate_supplies(reader, receiver, true);
    reader->lighting = now;
    float fresh_lamps = change_fresh_lamps(change, vec3_mean(kept.lamps.direct));
    vec3 factor =
        vec3_add_scaled(vec3_add(vec3_all(1), change->gain), change->thrown_gain, 1 - fresh_lamps);
    supply_tint(&kept.gathered, vec3_max(factor, vec3_all(0)));
    kept.smooth_pixels = float_min(kept.smooth_pixels, change->smooth_pixels);
    if (fresh_lamps > 0) {
        struct supplies fresh = interpolate_supplies(reader, receiver, change->fresh_share > 0);
        supply_blend(&kept.lamps, &fresh.lamps, fresh_lamps);
        supply_blend(&kept.gathered, &fresh.gathered, change->fresh_share);
        kept.smooth_pixels = float_min(kept.smooth_pixels, fresh.smooth_pixels);
    }
    return interpolate_finish(now, receiver->surface, &kept);
}

struct shading change_irradiance(struct lighting_reader *reader, const struct receiver *receiver) {
    if (!lighting_has_still_set(reader->lighting) ||
        reader->lighting->scene->instances[receiver->surface->instance_index].is_moving)
        return micropolygon_irradiance(reader, receiver);
    struct change change = change_at(reader, receiver);
    return change.fresh_share >= 1                     ? interpolate_irradiance(reader, receiver)
           : change_fresh_lamps(&change, INFINITY) > 0 ? keep_some(reader, receiver, &change)
                                                       : keep_all(reader, receiver, &change);
}
