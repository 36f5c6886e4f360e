#include "render/integrators/two_pass/highlight.h"

#include "geometry/material/ggx.h"
#include "geometry/scene/rays.h"

/* GGX's D(h) cos(h) is the cosine distribution once the tangent parts of the halfway vector h are
 * divided by alpha (Heitz et al. 2016 use the same stretch). So its integral over a lamp is the
 * form factor of the lamp's outline in that stretched space, with no noise; rays supply only the
 * mean of what is left: masking, Fresnel and shadow. */

enum { OUTLINE_CAPACITY = 16, ROUND_CORNER_COUNT = 12, STEPS_PER_EDGE = 4 };

/* A point has no outline; it is given one far narrower than the lobe. */
#define LEAST_SINE_PER_ROUGHNESS 0.1f

struct glossy_point {
    struct lighting_reader *reader;
    const struct surface *surface;
    struct affine frame; /* about the normal, at the origin of the shadow rays */
    vec3 view;           /* toward the eye, in that frame */
    float roughness;
    uint32_t seed;
};

/* A lamp as the lobe sees it: flat, or else a cone. */
struct source {
    const struct lamp *lamp;
    const struct mirror *mirror; /* of which the lamp is an image, or NULL */

    vec3 axis;
    float sine, reach, radiance;
    vec3 lower, upper; /* of its outline, in the stretched space */
    float share;       /* of the distribution */
};

static vec3 stretched_halfway(const struct glossy_point *lobe, vec3 direction) {
    vec3 halfway = vec3_add(affine_transposed(&lobe->frame, direction), lobe->view);
    return vec3_normalize(
        vec3_make(halfway.x, halfway.y, float_max(halfway.z, 0) * lobe->roughness));
}

/* Straight edges bend in the stretched space, so each is taken in steps. */
static int flat_outline(const struct glossy_point *lobe, const struct lamp *lamp,
                        vec3 outline[OUTLINE_CAPACITY]) {
    vec3 corners[4];
    int corner_count = lamp_corners(lamp, corners), count = 0;
    for (int corner = 0; corner < corner_count; corner++)
        corners[corner] = vec3_normalize(vec3_subtract(corners[corner], lobe->frame.translation));
    for (int corner = 0; corner < corner_count; corner++)
        for (int step = 0; step < STEPS_PER_EDGE; step++)
            outline[count++] =
                vec3_normalize(vec3_blend(corners[corner], corners[(corner + 1) % corner_count],
                                          (float)step / STEPS_PER_EDGE));
    return count;
}

static int round_outline(const struct source *source, vec3 outline[OUTLINE_CAPACITY]) {
    struct affine frame = affine_about(vec3_all(0), source->axis);
    float sine = float_min(source->sine * 1.0233f, 1); /* gives the dodecagon the circle's area */
    for (int corner = 0; corner < ROUND_CORNER_COUNT; corner++) {
        struct square_point circle = circle_point((float)corner / ROUND_CORNER_COUNT);
        outline[corner] = affine_direction(
            &frame, vec3_make(sine * circle.u, sine * circle.v, sqrtf(1 - sine * sine)));
    }
    return ROUND_CORNER_COUNT;
}

static void describe_cone(const struct glossy_point *lobe, struct source *source) {
    const struct lamp *lamp = source->lamp;
    bool is_sun = lamp->shape == LAMP_SUN;
    vec3 toward = is_sun ? lamp->center : vec3_subtract(lamp->center, lobe->frame.translation);
    float distance = float_max(vec3_length(toward), 1e-12f);
    source->axis = vec3_scale(toward, 1 / distance);
    source->sine =
        float_clamp(lamp->radius / distance, LEAST_SINE_PER_ROUGHNESS * lobe->roughness, 0.95f);
    source->reach = is_sun ? RAY_FOREVER : float_max(0.999f * distance - 1.01f * lamp->radius, 0);
    source->radiance = vec3_length(lamp_light_vector(lamp, lobe->frame.translation, source->axis)) /
                       (PI_F * source->sine * source->sine);
}

static struct source describe(const struct glossy_point *lobe, const struct lamp *lamp,
                              const struct mirror *mirror) {
    struct source source = {.lamp = lamp,
                            .mirror = mirror,
                            .radiance = lamp->radiance,
                            .lower = vec3_all(1),
                            .upper = vec3_all(-1)};
    vec3 outline[OUTLINE_CAPACITY];
    if (!lamp_is_flat(lamp))
        describe_cone(lobe, &source);
    int count =
        lamp_is_flat(lamp) ? flat_outline(lobe, lamp, outline) : round_outline(&source, outline);
    for (int index = 0; index < count; index++) {
        outline[index] = stretched_halfway(lobe, outline[index]);
        source.lower = vec3_min(source.lower, outline[index]);
        source.upper = vec3_max(source.upper, outline[index]);
    }
    float sum = 0;
    for (int index = 0; index < count; index++)
        sum += lamp_arc_vector(outline[index], outline[(index + 1) % count]).z;
    source.share = fabsf(sum) / (2 * PI_F);
    return source;
}

/* How far a ray goes to reach the lamp; negative if it misses. */
static float distance_to(const struct source *source, vec3 origin, vec3 direction) {
    const struct lamp *lamp = source->lamp;
    if (!lamp_is_flat(lamp))
        return vec3_distance(direction, source->axis) <=
                       source->sine * (1 + source->sine * source->sine / 3)
                   ? source->reach
                   : -1;
    vec3 from_corner = vec3_subtract(origin, lamp->corner);
    float approach = -vec3_dot(direction, lamp->axis),
          distance = vec3_dot(from_corner, lamp->axis) / approach;
    vec3 point = vec3_add_scaled(from_corner, direction, distance);
    float whole = vec3_dot(vec3_cross(lamp->edges[0], lamp->edges[1]), lamp->axis);
    float u = vec3_dot(vec3_cross(point, lamp->edges[1]), lamp->axis) / whole,
          v = vec3_dot(vec3_cross(lamp->edges[0], point), lamp->axis) / whole;
    bool is_inside =
        u >= 0 && v >= 0 && (lamp->shape == LAMP_TRIANGLE ? u + v : float_max(u, v)) <= 1;
    return approach > 0 && is_inside ? distance * (1 - 1e-5f) : -1;
}

/* Points uniform in the disc under the stretched hemisphere follow the distribution. Out in its
 * tail the lamp is a sliver at the disc's rim, but there the lobe is even, so points of the lamp
 * do. */
static struct lamp_sample draw_direction(const struct glossy_point *lobe,
                                         const struct source *source, struct square_point point) {
    vec3 origin = lobe->frame.translation;
    if (source->share < 0.05f && source->lamp->shape != LAMP_CLUSTER) {
        struct lamp_sample sample = lamp_sample(source->lamp, NULL, origin, point);
        float height = stretched_halfway(lobe, sample.direction).z;
        sample.weight *= height * height * height * height;
        return sample;
    }
    float x = source->lower.x + point.u * (source->upper.x - source->lower.x),
          y = source->lower.y + point.v * (source->upper.y - source->lower.y);
    if (source->share > 0.3f) {
        struct square_point circle = circle_point(point.v);
        x = sqrtf(point.u) * circle.u;
        y = sqrtf(point.u) * circle.v;
    }
    vec3 halfway = vec3_normalize(vec3_make(x * lobe->roughness, y * lobe->roughness,
                                            sqrtf(float_max(1 - x * x - y * y, 0))));
    vec3 direction = affine_direction(&lobe->frame, vec3_reflect(vec3_negate(lobe->view), halfway));
    float distance = distance_to(source, origin, direction);
    return (struct lamp_sample){direction, distance, distance >= 0 && halfway.z > 0, 1};
}

/* The BRDF times the cosine, over the density D(h) cos(h) / (4 v.h) of directions. */
static vec3 reflectance_toward(const struct glossy_point *lobe, vec3 direction) {
    vec3 normal = lobe->frame.column[2], view = affine_direction(&lobe->frame, lobe->view),
         halfway = vec3_normalize(vec3_add(direction, view));
    struct lobes lobes;
    surface_lobes(lobe->surface, lobe->surface->bsdf, vec3_negate(view), &lobes);
    if (vec3_dot(direction, normal) <= 0)
        return vec3_all(0);
    return vec3_scale(
        lobes_evaluate(&lobes, LOBE_REFLECTION, direction).value,
        4 * vec3_dot(halfway, view) /
            (ggx_distribution(lobe->roughness, normal, halfway) * vec3_dot(halfway, normal)));
}

static vec3 mean_visible_reflectance(const struct glossy_point *lobe, const struct source *source,
                                     uint32_t ray_count) {
    vec3 sum = vec3_all(0);
    float weight_sum = 0;
    /* If most directions miss the lamp, draw more. */
    for (uint32_t next = 0, cast = 0; cast < ray_count && next < 8 * ray_count;) {
        struct packet packet;
        packet_clear(&packet);
        float weights[PACKET_SIZE];
        vec3 passed[PACKET_SIZE];
        int count = 0;
        for (; count < PACKET_SIZE && cast < ray_count && next < 8 * ray_count; next++) {
            struct lamp_sample sample =
                draw_direction(lobe, source, sample_sobol(next, lobe->seed));
            if (!(sample.weight > 0))
                continue;
            packet_set_ray(&packet, count, lobe->frame.translation, sample.direction,
                           sample.distance);
            weight_sum += sample.weight;
            weights[count++] =
                sample.weight * lamp_beam_factor(source->lamp, source->mirror, sample);
            cast++;
        }
        packet.unbent_lanes = lamp_is_unseen(source->lamp) ? ~0u : 0;
        rays_transmit_colors(lobe->reader->lighting->scene, source->mirror, &packet, false, passed);
        lobe->reader->statistics.ray_count[STAGE_PIXELS] += (uint64_t)count;
        for (int lane = 0; lane < count; lane++)
            if (vec3_largest(passed[lane]) > 0)
                sum = vec3_add_scaled(
                    sum,
                    vec3_multiply(reflectance_toward(lobe, packet_direction(&packet, lane)),
                                  passed[lane]),
                    weights[lane]);
    }
    return weight_sum > 1e-30f ? vec3_scale(sum, 1 / weight_sum) : vec3_all(0);
}

vec3 highlight_radiance(struct lighting_reader *reader, const struct surface *surface,
                        vec3 direction, uint32_t ray_count, uint32_t seed) {
    const struct lighting *lighting = reader->lighting;
    vec3 normal = vec3_dot(surface->shading_normal, direction) < 0 ? surface->shading_normal
                                                                   : surface->normal;
    struct glossy_point lobe = {reader, surface,
                                affine_about(surface_ray_origin(surface, surface->normal), normal),
                                .roughness = surface->bsdf->roughness, .seed = seed};
    lobe.view = affine_transposed(&lobe.frame, vec3_negate(direction));
    lobe.view.z = float_max(lobe.view.z, 1e-4f);
    struct lamp_cut cut;
    lamps_cut(&lighting->sources.lamps, lobe.frame.translation, normal, 0,
              lighting->settings.pixel_shadows.most_lamp_count, &cut);
    float ambient = vec3_mean(lighting_ambient(lighting, surface)) + 1e-30f;
    vec3 radiance = vec3_all(0);
    for (uint32_t index = 0; index < cut.count; index++) {
        struct lamp lamp = lamp_image(cut.entries[index].lamp, cut.entries[index].mirror);
        struct source source = describe(&lobe, &lamp, cut.entries[index].mirror);
        float strength = source.radiance * source.share;
        /* Rays in proportion to how it stands out from the rest of the reflection. */
        uint32_t count =
            (uint32_t)((float)ray_count * float_clamp(4 * strength / ambient, 0.125f, 4));
        if (strength > 0)
            radiance = vec3_add_scaled(
                radiance,
                vec3_multiply(source.lamp->color,
                              mean_visible_reflectance(&lobe, &source, count ? count : 1)),
                strength);
    }
    return radiance;
}
