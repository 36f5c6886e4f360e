#include "render/integrators/two_pass/gloss/highlight.h"

#include "geometry/material/fresnel.h"
#include "geometry/material/ggx.h"
#include "geometry/scene/rays.h"
#include "geometry/scene/sweep.h"
#include "render/integrators/two_pass/gloss/tolerances.h"

enum { MOST_LAMP_SAMPLES = 64, DEEPEST_GUESS = 2 };

/* One point's way through the tree of lamps. */
struct search {
    struct highlights *highlights;
    const struct lamps *lamps;
    const struct glossy_point *point;
    const struct waterline *over; /* the point, or NULL */
    bool is_refracted;            /* the search is for the light that comes through that */
    struct highlight_sums *sums;
    vec3 side, view; /* the latter is the direction of the eye's ray */
    vec3 scale;      /* from the boundary's light to that of the sums */
    float faint;     /* the boundary's light that the pixel can hardly show */
    float peak;      /* of the lobe's density over D, in faint highlights */
    float rise;      /* of the reflectance, toward a graze */
    struct tolerance tolerance;
    struct terminator terminator;
    bool has_terminator;
    uint32_t seed;
};

/* A lamp or cluster, as the lobe sees it. */
struct outlook {
    float strength; /* about the most that it can give, in faint highlights */
    float sine;     /* of its half angle */
};

float highlight_ray_share(struct tolerance tolerance, float peak_radiance, float caught) {
    return 1 - float_ramp(peak_radiance / tolerance.dim_radiance, 1, 2) /
                   (1 + caught * caught / (EVEN_CATCH * EVEN_CATCH));
}

float highlight_frost_share(struct frost frost, struct tolerance tolerance, vec3 position,
                            float peak_radiance) {
    return 1 - rays_frost_share(vec3_distance(position, frost.position), frost.lobe_width) *
                   (1 - highlight_ray_share(tolerance, peak_radiance, 0));
}

float highlight_sun_share(float spread, float half_angle_radians) {
    return float_ramp(spread / (half_angle_radians + 1e-30f), SKY_SUN_RAMP);
}

/* The cosine at which it faces the point, at most. */
static float projection(const struct lamp *lamp, vec3 toward, float sine) {
    float facing = -vec3_dot(lamp->axis, toward);
    if (lamp->shape == LAMP_CLUSTER)
        return float_clamp(facing + sine, 0, 1) + (1 - vec3_length(lamp->axis)) / 3;
    return !lamp_is_flat(lamp) && lamp->shape != LAMP_VIRTUAL ? 0.25f
           : facing > 0                                       ? float_min(facing + sine, 1)
                                                              : 0;
}

/* GGX's D at the direction nearest to the peak that is within `slack` of `toward`, times Schlick's
 * reflectance. Its mean over a lamp of this sine is bounded too, by all that lies that far out. */
static float greatest_scattering(const struct search *search, vec3 toward, float slack,
                                 float sine) {
    const struct microfacet *boundary = &search->point->boundary;
    bool bends = glossy_point_bends(search->point);
    vec3 out = bends                     ? vec3_scale(toward, boundary->ratio)
               : search->point->refracts ? vec3_reflect(toward, boundary->normal)
                                         : toward,
         halfway = vec3_subtract(out, search->view);
    float length = vec3_length(halfway) + 1e-12f,
          gap = float_max((vec3_length(vec3_cross(halfway, boundary->normal)) - slack) / length, 0),
          inverse = 1 / (boundary->alpha * boundary->alpha + gap * gap),
          beyond = boundary->alpha * boundary->alpha * inverse,
          narrowing = bends ? 4 * vec3_dot(out, out) / (length * length)
                            : 1; /* against a reflection's lobe */
    return beyond *
           float_min(narrowing * inverse, (bends ? 8 : 4 * length) / (sine * sine + 1e-30f)) /
           PI_F * (search->point->albedo + search->rise * fresnel_metal_rise(length / 2));
}

/* Toward the point of a flat lamp that is about nearest to the middle of the lobe. */
static vec3 nearest_direction(const struct search *search, const struct lamp *lamp) {
    vec3 middle = search->point->refracts
                      ? search->view
                      : vec3_reflect(search->view, search->point->boundary.normal),
         corner = vec3_subtract(lamp->corner, search->point->surface.position);
    float far = vec3_length(corner) + 2 * lamp->radius,
          distance = float_min(
              -vec3_dot(corner, lamp->axis) / float_max(-vec3_dot(middle, lamp->axis), 1e-6f), far);
    vec3 offset = vec3_subtract(vec3_scale(middle, distance), corner), point = corner;

    for (int side = 0; side < 2; side++) {

        point = vec3_add_scaled(point, lamp->edges[side], lamp_edge_share(lamp, offset, side));
    }
    return vec3_normalize(point);
}

/* Toward its middle, or that of the part of it which is above the water. */
static struct water_crossing cross_toward(const struct waterline *line, vec3 origin,
                                          const struct lamp *lamp) {
    bool is_sun = lamp->shape == LAMP_SUN;
    vec3 target = lamp->center;
    target.z = float_max(target.z, ((is_sun ? 0 : line->upper.z) + target.z + lamp->radius) / 2);
    return waterline_cross(line, origin, target, is_sun);
}

static struct outlook look_at(const struct search *search, const struct lamp *lamp) {

    vec3 position = search->point->surface.position, toward = lamp->center;
    float sine = lamp->radius, irradiance = lamp->power;
    struct water_crossing crossing = {0};
    if (search->is_refracted) {
        crossing = cross_toward(search->over, position, lamp);
        position = crossing.position;
        irradiance *= crossing.gain;
    }
    if (lamp->shape != LAMP_SUN) {
        toward = vec3_subtract(lamp->center, position);
        if (lamp->beam && !beam_may_reach(lamp->beam, vec3_negate(toward), lamp->radius))
            return (struct outlook){0};
        float inverse = 1 / (vec3_length(toward) + 1e-12f);
        toward = vec3_scale(toward, inverse);
        sine *= inverse;
        irradiance *= projection(lamp, toward, sine) * inverse * inverse;
    }
    toward = search->is_refracted ? crossing.direction : toward;
    if (irradiance <= 0 || vec3_dot(toward, search->side) < -sine)
        return (struct outlook){0};
    float scattering = lamp_is_flat(lamp) && !glossy_point_bends(search->point) &&
                               !search->is_refracted && sine > search->point->boundary.alpha
                           ? greatest_scattering(search, nearest_direction(search, lamp), 0, sine)
                           : greatest_scattering(search, toward, sine, sine);
    return (struct outlook){irradiance * search->peak * scattering, sine};
}

struct aim {
    const struct lamp *leaf;
    vec3 origin, view;
    struct lamp_sample sample;      /* from the crossing */
    struct water_crossing crossing; /* at the origin itself, if there is no water to cross */
    float weight;                   /* the sample's at the origin, over the chance of its leaf */
};

/* The crossing toward the lamp's middle finds the point of it, and that point the true crossing. */
static struct water_crossing cross_to_sample(const struct waterline *line, const struct aim *aim,
                                             struct square_point point) {
    struct water_crossing rough = cross_toward(line, aim->origin, aim->leaf);
    struct lamp_sample sample = lamp_sample(aim->leaf, NULL, rough.position, point);
    bool is_sun = aim->leaf->shape == LAMP_SUN;
    return waterline_cross(line, aim->origin,
                           is_sun
                               ? sample.direction
                               : vec3_add_scaled(rough.position, sample.direction, sample.distance),
                           is_sun);
}

static struct aim take_aim(const struct search *search, const struct lamp *lamp, uint32_t index,
                           uint32_t count, uint32_t seed) {
    struct aim aim;
    struct square_point point = sample_lattice(index, count, seed);
    aim.origin = glossy_point_origin(search->point, plastic_point(index, seed), &aim.view);
    aim.leaf = lamps_pick_spaced(search->lamps, lamp, index, count, seed, &point.u);
    aim.crossing = (struct water_crossing){.position = aim.origin, .gain = 1};
    if (search->is_refracted) {
        aim.crossing = cross_to_sample(search->over, &aim, point);
        aim.crossing.position.z += search->over->thickness;
    }
    aim.sample = lamp_sample(aim.leaf, NULL, aim.crossing.position, point);
    if (!search->is_refracted)
        aim.crossing.direction = aim.sample.direction;
    aim.weight = aim.crossing.gain * aim.sample.weight * lamp->power / aim.leaf->power;
    return aim;
}

/* The share of this sample's light that rays leave to it. */
static float lamp_share(const struct search *search, const struct aim *aim, float density) {
    const struct lamp *leaf = aim->leaf;
    if (leaf->is_unreflected)
        return 0;
    if (leaf->is_in_sky)
        return highlight_sun_share(glossy_point_spread(search->point), leaf->radius);
    if (lamp_is_unseen(leaf))
        return !search->point->is_smooth;
    return leaf->beam ? aim->sample.beam
                      : 1 - highlight_ray_share(search->tolerance, leaf->peak_radiance,
                                                density * lamp_face_solid_angle(leaf, aim->sample));
}

static vec3 unshadowed(const struct search *search, const struct aim *aim) {
    vec3 direction = aim->crossing.direction;
    if (!(aim->weight > 0) || vec3_dot(direction, search->side) <= 0)
        return vec3_all(0);
    struct lobe_value lobe = glossy_point_evaluate(search->point, aim->view, direction);
    float beam = lamp_is_unseen(aim->leaf) ? aim->sample.beam : 1;
    if (search->point->frost.lobe_width > 0 && aim->leaf->casts_photons &&
        aim->leaf->shape != LAMP_SUN)
        beam *= highlight_frost_share(search->point->frost, search->tolerance, aim->leaf->center,
                                      aim->leaf->peak_radiance);
    vec3 color =
        search->is_refracted
            ? vec3_multiply(aim->leaf->color,
                            waterline_transmittance(search->over, aim->origin, &aim->crossing))
            : aim->leaf->color;
    return vec3_scale(color, vec3_mean(lobe.value) * aim->weight * beam *
                                 lamp_share(search, aim, lobe.density));
}

static void lift_ray(struct search *search, struct packet *packet, int lane, vec3 direction) {
    const struct scene *scene = search->highlights->reader->lighting->scene;
    if (!terminator_may_lift(search->side, direction) || search->point->refracts)
        return;
    if (!search->has_terminator)
        search->terminator = terminator_of(scene, &search->point->surface);
    search->has_terminator = true;
    terminator_lift_ray(scene, &search->terminator, packet, lane);
}

/* Shallow water would pass a straight ray, whose light the refracted one has. */
static bool may_pass_glass(const struct search *search, const struct aim *aim) {
    return aim->leaf->casts_photons &&
           (search->is_refracted || !search->over ||
            !waterline_is_ahead(search->over, aim->origin, aim->sample.direction,
                                aim->sample.distance));
}

static void queue_ray(struct search *search, const struct aim *aim, struct highlight_ray ray,
                      float time) {
    struct highlights *highlights = search->highlights;
    struct packet *packet = &highlights->packet;
    const float *times = search->point->sight.is_timed ? highlights->times : NULL;
    if (packet->times != times)
        highlights_flush(highlights);

    packet->times = times;
    int lane = highlights->count++;
    packet_set_ray(packet, lane, aim->crossing.position, aim->sample.direction,
                   aim->sample.distance);
    if (aim->leaf->carrier && times)
        sweep_aim_shadow_ray(aim->leaf->carrier, time, packet, lane);
    if (search->is_refracted) {
        vec3 below = aim->crossing.position;
        below.z -= 2 * search->over->thickness;
        packet_set_segment(&highlights->submerged, lane, aim->origin, below);
        highlights->waterlines[lane] = search->over;
    }
    lift_ray(search, search->is_refracted ? &highlights->submerged : packet, lane,
             aim->crossing.direction);
    packet->unbent_lanes |= (unsigned)may_pass_glass(search, aim) << lane;
    packet->point_lanes |= (unsigned)aim->leaf->keeps_flux << lane;
    highlights->times[lane] = time;
    highlights->spreads[lane] = glossy_point_spread(search->point);
    highlights->rays[lane] = ray;
    if (highlights->count == PACKET_SIZE)
        highlights_flush(highlights);
}

/* Samples that turn out faint play Russian roulette for their shadow rays. */
static void sample_lamp(struct search *search, const struct lamp *lamp, struct outlook outlook,
                        float sharp_share, uint32_t seed) {
    float wanted = float_min(outlook.strength *
                                 (POOLED_SAMPLE_SHARE + (1 - POOLED_SAMPLE_SHARE) * sharp_share),
                             (float)search->highlights->settings->most_lamp_ray_count);
    uint32_t count = (uint32_t)float_clamp(wanted, 1, MOST_LAMP_SAMPLES);

    float factor = 1 / ((float)count * float_min(outlook.strength, 1));
    float deviation = 1 / sqrtf(sqrtf((float)count)); /* the samples are stratified */
    for (uint32_t index = 0; index < count; index++) {
        struct aim aim = take_aim(search, lamp, index, count, seed);
        vec3 radiance = vec3_scale(unshadowed(search, &aim), factor);
        float chance = float_min(SURE_SAMPLES_PER_FAINT * vec3_mean(radiance) / search->faint, 1);
        chance = chance > 0 ? chance + (1 - chance) * float_min(2 * sharp_share, 1) : 0;
        uint32_t lot = hash_combine(seed, index);
        if (bits_to_unit(lot) < chance)
            queue_ray(search, &aim,
                      (struct highlight_ray){
                          search->sums,
                          vec3_scale(vec3_multiply(radiance, search->scale), 1 / chance),
                          sharp_share, deviation},
                      bits_to_unit(lot << 16));
    }
}

/* The filter pools a cluster's light. Were that of its halves sharp as soon as it opens, a rim
 * would show there. */
static void visit(struct search *search, const struct lamp *lamp, float most_sharp) {
    if (lamp->peak_radiance <= search->tolerance.dim_radiance)
        return;
    struct outlook outlook = look_at(search, lamp);
    if (lamp->is_in_sky)
        outlook.strength *= highlight_sun_share(glossy_point_spread(search->point), lamp->radius);
    float width = lamp->end_child - lamp->first_child <= FEW_LAMP_NODES
                      ? INFINITY
                      : outlook.sine / (WHOLE_CLUSTER_ALPHAS * search->point->boundary.alpha);
    if (lamp->shape == LAMP_CLUSTER && outlook.strength > 1 && width > 1) {
        most_sharp = float_min(most_sharp, float_ramp(width, OPENED_CLUSTER_RAMP));
        visit(search, &search->lamps->nodes[lamp->first_child], most_sharp);
        visit(search, &search->lamps->nodes[lamp->first_child + 1], most_sharp);
        return;
    }
    uint32_t seed = hash_combine(search->seed, (uint32_t)(lamp - search->lamps->nodes));
    float sharp_share =
        lamp->shape == LAMP_CLUSTER
            ? 0
            : most_sharp *
                  float_ramp(outlook.sine / search->point->boundary.alpha, SHARP_LAMP_RAMP) *
                  float_ramp(outlook.strength, SHARP_STRENGTH_RAMP);
    search->sums->strength += outlook.strength;
    search->sums->sharp_strength += sharp_share * outlook.strength;
    if (bits_to_unit(seed * 0x9e3779b9u) < outlook.strength)
        sample_lamp(search, lamp, outlook, sharp_share, seed);
}

static struct search begin_search(const struct lamps *lamps, const struct glossy_point *point,
                                  float faint, struct tolerance tolerance) {
    const struct microfacet *boundary = &point->boundary;
    float cosine = float_max(-vec3_dot(point->sight.direction, boundary->normal), 0);
    return (struct search){
        .lamps = lamps,
        .point = point,
        .side = glossy_point_side(point),
        .view = point->sight.direction,
        .faint = faint,
        .peak = ggx_masking_per_cosine(boundary->alpha, cosine) / (4 * faint),
        .rise = point->refracts
                    ? 0
                    : vec3_mean(vec3_add(boundary->metal, boundary->dielectric)) + boundary->glass,
        .tolerance = tolerance};
}

static void visit_all(struct search *search, const struct lighting *lighting, uint32_t seed) {
    search->lamps = &lighting->sources.lamps;
    search->seed = seed;
    for (size_t index = 0; index < lamps_root_count(search->lamps); index++)
        visit(search, &search->lamps->nodes[index], 1);
    search->lamps = &lighting->sources.virtual_lights;
    search->seed = ~seed;
    if (search->lamps->node_count)
        visit(search, search->lamps->nodes, 1);
}

void highlights_add(struct highlights *highlights, const struct glossy_point *point, vec3 weight,
                    struct tolerance tolerance, uint32_t seed, struct highlight_sums *sums) {
    const struct lighting *lighting = highlights->reader->lighting;
    struct search search = begin_search(
        &lighting->sources.lamps, point,
        FAINT_HIGHLIGHT_SHARE * tolerance.noise * point->albedo / vec3_mean(weight), tolerance);
    search.highlights = highlights;
    search.sums = sums;
    search.scale = vec3_scale(weight, 1 / point->albedo);
    search.over = waterline_above(&lighting->scene->waterlines, point->surface.position);
    visit_all(&search, lighting, seed);
    search.is_refracted = search.over != NULL;
    if (search.is_refracted)
        visit_all(&search, lighting, seed);
}

static float guess_at(const struct search *search, const struct lamp *lamp, int depth) {
    if (lamp->peak_radiance <= search->tolerance.dim_radiance)
        return 0;
    if (lamp->shape != LAMP_CLUSTER || depth == DEEPEST_GUESS)
        return float_min(look_at(search, lamp).strength, lamp->peak_radiance);
    const struct lamp *children = &search->lamps->nodes[lamp->first_child];
    return guess_at(search, &children[0], depth + 1) + guess_at(search, &children[1], depth + 1);
}

float highlight_guess(const struct lamps *lamps, const struct glossy_point *point, float ambient) {
    struct search search =
        begin_search(lamps, point, point->albedo,
                     (struct tolerance){.dim_radiance = DIM_AMBIENT_RATIO * ambient});
    float sum = 0;
    for (size_t index = 0; index < lamps_root_count(lamps) && glossy_point_samples_lamps(point);
         index++)
        sum += guess_at(&search, &lamps->nodes[index], 0);
    return GUESS_SHARE * sum;
}
