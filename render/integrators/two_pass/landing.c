#include "render/integrators/two_pass/landing.h"

/* A spot that counts for less cannot make a pixel's light look blocky. */
#define WEIGHTY_IMPORTANCE 0.2f
/* Rays share a spot if their faces are this parallel, and if they lie within these numbers of the
 * frustum's widths: from its plane, across the view, and in all. */
#define SPOT_COSINE 0.95f
#define SPOT_HEIGHT 0.4f
#define SPOT_BREADTH 1.5f
#define SPOT_LENGTH 10
/* Gloss changes faster with the normal than diffuse light does. */
#define GLOSSY_SPOT_COSINE 0.99f
/* Faces of one plane differ by rounding only. */
#define FLAT_RADIANS 1e-5f
/* Of the mean distance of a blur's rays from their middle, the share that their spots may span. */
#define BLUR_SPAN_SHARE 0.7f
/* Of a frustum's span, the share that sets how fine its light is. */
#define FOOTPRINT_SHARE 0.3f
/* Reflections dimmer than this read no coarser light. */
#define DIMMEST_WEIGHT 0.2f

/* Rays that a lens or a shutter spreads land far apart, and need the light no finer than that. */
static void widen_by_blur(struct landing *landing, unsigned waiting) {
    while (waiting) {
        const struct bsdf *bsdf = landing->bsdfs[__builtin_ctz(waiting)];
        unsigned lanes = 0;
        vec3 sum = vec3_all(0);
        for (unsigned rest = waiting; rest; rest &= rest - 1)
            if (landing->bsdfs[__builtin_ctz(rest)] == bsdf) {
                lanes |= rest & -rest;
                sum = vec3_add(sum, landing->positions[__builtin_ctz(rest)]);
            }
        float share = 1 / (float)__builtin_popcount(lanes), deviation = 0;
        for (unsigned rest = lanes; rest; rest &= rest - 1)
            deviation +=
                share * vec3_length(vec3_cross(
                            vec3_add_scaled(landing->positions[__builtin_ctz(rest)], sum, -share),
                            packet_direction(&landing->frustum->packet, __builtin_ctz(rest))));
        for (waiting &= ~lanes; lanes; lanes &= lanes - 1)
            landing->spans[__builtin_ctz(lanes)] =
                float_max(landing->spans[__builtin_ctz(lanes)], BLUR_SPAN_SHARE * deviation);
    }
}

unsigned landing_find(struct landing *landing, const struct shader *shader,
                      const struct frustum *frustum) {
    const struct scene *scene = shader->reader.lighting->scene;
    const struct packet *packet = &frustum->packet;
    unsigned hits = 0;
    landing->frustum = frustum;
    for (unsigned rest = packet_active_lanes(packet); rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        if (packet->instance[lane] == NO_INSTANCE)
            continue;
        hits |= 1u << lane;
        landing->bsdfs[lane] =
            instance_bsdf(&scene->instances[packet->instance[lane]], packet->triangle[lane]);
        landing->positions[lane] = packet_hit_point(packet, lane);
        landing->normals[lane] = vec3_scale(vec3_normalize(packet_normal(packet, lane)),
                                            packet_hits_back(packet, lane) ? -1 : 1);
        landing->spans[lane] = landing->widths[lane] =
            shader->cone.angle_radians * (frustum->path_lengths[lane] + packet->distance[lane]) +
            frustum->spread_radians * packet->distance[lane];
    }
    if (shader->is_blurred)
        widen_by_blur(landing, hits);
    return landing->hits = hits;
}

static inline bool lands_on(const struct landing *landing, int lane, const struct bsdf *bsdf,
                            vec3 position, vec3 normal) {
    if (landing->bsdfs[lane] != bsdf ||
        vec3_dot(landing->normals[lane], normal) <
            (bsdf->is_matte || bsdf->is_sharp ? SPOT_COSINE : GLOSSY_SPOT_COSINE))
        return false;
    vec3 offset = vec3_scale(vec3_subtract(landing->positions[lane], position),
                             1 / landing->spans[lane]),
         across = vec3_cross(offset, packet_direction(&landing->frustum->packet, lane));
    return fabsf(vec3_dot(offset, normal)) <= SPOT_HEIGHT &&
           vec3_dot(across, across) <= SPOT_BREADTH * SPOT_BREADTH &&
           vec3_dot(offset, offset) <= SPOT_LENGTH * SPOT_LENGTH;
}

unsigned landing_group(const struct landing *landing, unsigned lanes) {
    int first = __builtin_ctz(lanes);
    unsigned group = 1u << first;
    const struct bsdf *bsdf = landing->bsdfs[first];
    for (lanes &= lanes - 1; lanes; lanes &= lanes - 1)
        group |= (unsigned)lands_on(landing, __builtin_ctz(lanes), bsdf, landing->positions[first],
                                    landing->normals[first])
                 << __builtin_ctz(lanes);
    return group;
}

bool landing_is_flat(const struct landing *landing) {
    bool is_flat = __builtin_popcount(landing->hits) == PACKET_SIZE;
    for (int lane = 1; lane < PACKET_SIZE && is_flat; lane++)
        is_flat = landing->bsdfs[lane] == landing->bsdfs[0] &&
                  vec3_distance(landing->normals[lane], landing->normals[0]) < FLAT_RADIANS;
    return is_flat;
}

static vec3 middle_of(const struct landing *landing, unsigned lanes) {
    vec3 mean = vec3_all(0);
    float share = 1 / (float)__builtin_popcount(lanes);
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        mean = vec3_add_scaled(mean, landing->positions[__builtin_ctz(rest)], share);
    return mean;
}

/* The hits are rounded further from the plane than a surface's position is. */
vec3 landing_step_to_middle(const struct landing *landing, unsigned lanes, int lane) {
    vec3 step = vec3_subtract(middle_of(landing, lanes), landing->positions[lane]);
    return vec3_add_scaled(step, landing->normals[lane], -vec3_dot(step, landing->normals[lane]));
}

int landing_central_lane(const struct landing *landing, unsigned lanes) {
    vec3 mean = middle_of(landing, lanes);
    float nearest = INFINITY;
    int best = __builtin_ctz(lanes);
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        vec3 offset = vec3_subtract(landing->positions[__builtin_ctz(rest)], mean);
        if (vec3_dot(offset, offset) < nearest) {
            nearest = vec3_dot(offset, offset);
            best = __builtin_ctz(rest);
        }
    }
    return best;
}

static struct shading light_spot(const struct landing *landing, struct shader *shader,
                                 unsigned lanes, int central, const struct surface *surface) {
    const struct frustum *frustum = landing->frustum;
    vec3 points[PACKET_SIZE];
    struct receiver receiver = {.surface = surface,
                                .points = points,
                                .seed = hash_combine(shader->seed, shader->spot_count)};
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        points[receiver.point_count++] = packet_point_before_hit(&frustum->packet, lane);
        receiver.importance += vec3_largest(frustum->weights[lane]) / PACKET_SIZE;
    }
    /* A wide frustum blurs what it sees, so it can do with coarser light. */
    float length = frustum->path_lengths[central] + frustum->packet.distance[central];
    receiver.footprint = shading_footprint(
        float_max(shader->cone.angle_radians * length, FOOTPRINT_SHARE * landing->spans[central]),
        surface, packet_direction(&frustum->packet, central));
    /* So can a small part of a pixel, and a dim reflection. */
    receiver.footprint *=
        (1.5f - 0.5f * float_min(2 * receiver.importance, 1)) /
        sqrtf(float_clamp(vec3_largest(frustum->weights[central]), DIMMEST_WEIGHT, 1));
    /* A spot that fills its pixel, or decides for a square of them, would show the edges of the
     * micropolygons. */
    receiver.may_shift =
        receiver.point_count < PACKET_SIZE && (receiver.importance <= WEIGHTY_IMPORTANCE ||
                                               (frustum->depth == 0 && !surface->bsdf->is_sharp));
    if (receiver.may_shift)
        receiver.seed = surface_seed(surface);
    struct shading shading = shading_of_white(&shader->reader, &receiver);
    if (receiver.importance > WEIGHTY_IMPORTANCE)
        shader->smooth_pixels = float_min(shader->smooth_pixels, shading.smooth_pixels);
    return shading;
}

const struct shading *landing_light(const struct landing *landing, struct shader *shader,
                                    unsigned lanes, int central, const struct surface *surface) {
    for (uint32_t index = shader->spot_count < SHADER_SPOT_CAPACITY ? shader->spot_count
                                                                    : SHADER_SPOT_CAPACITY;
         index-- > 0;) {
        const struct spot *spot = &shader->spots[index];
        if (spot->wall_count == landing->frustum->wall_count &&
            lands_on(landing, central, spot->bsdf, spot->position, spot->normal))
            return &spot->shading;
    }
    struct spot *spot = &shader->spots[shader->spot_count % SHADER_SPOT_CAPACITY];
    *spot = (struct spot){
        landing->bsdfs[central], landing->positions[central], landing->normals[central],
        light_spot(landing, shader, lanes, central, surface), landing->frustum->wall_count};
    shader->spot_count++;
    return &spot->shading;
}
