#include "render/integrators/two_pass/frustum.h"

#include "geometry/scene/sweep.h"
#include "radiosity/elements/micropolygon.h"
#include "radiosity/transport/paths.h"
#include "render/integrators/two_pass/highlight.h"

/* A ray that counts for less than this ends on the mean light of its patch. */
#define LEAST_IMPORTANCE 0.002f
/* Above this a ray takes every way on, and below it one of them by chance. */
#define SPLITTING_IMPORTANCE 0.1f
/* A spot that counts for less cannot make a pixel's light look blocky. */
#define WEIGHTY_IMPORTANCE 0.2f

/* The share of a frustum's width over which each of its rays averages a picture. */
#define SAMPLE_WIDTH 0.35f

enum { DEEPEST_SPLIT = 3 };

struct frustum {
    struct packet packet;
    float importance[PACKET_SIZE];     /* the largest channel of all weights since the eye */
    float path_length[PACKET_SIZE];    /* from the eye to the ray's origin */
    enum lamp_path paths[PACKET_SIZE]; /* since the last highlight, which stands for the lamps */
    unsigned rough_lanes;              /* those that have met a rough surface */
    float spread_radians;              /* beyond that of the pixel */
    uint32_t depth, first_sample;
};

/* Where the lanes of a frustum landed. */
struct landing {
    vec3 positions[PACKET_SIZE], normals[PACKET_SIZE]; /* the normals face the rays */
    const struct bsdf *bsdfs[PACKET_SIZE];
    float widths[PACKET_SIZE];            /* of the frustum there */
    struct surface surfaces[PACKET_SIZE]; /* only where needs_surface */
    struct bsdf textured[PACKET_SIZE];    /* for those with maps */
    unsigned swept_lanes;                 /* those that were carried along with a moving instance */
};

static bool needs_surface(const struct instance *instance, const struct bsdf *bsdf) {
    return bsdf->is_specular || bsdf->variations || instance->mesh->colors;
}

struct shading frustum_diffuse_radiance(struct shader *shader, struct receiver receiver) {
    float translucent = receiver.surface->bsdf->translucent;
    struct shading shading = micropolygon_irradiance(&shader->reader, &receiver);
    if (translucent > 0) {
        struct surface behind = surface_other_side(*receiver.surface);
        receiver.surface = &behind;
        struct shading other = micropolygon_irradiance(&shader->reader, &receiver);
        shading = (struct shading){vec3_blend(shading.light, other.light, translucent),
                                   float_min(shading.smooth_pixels, other.smooth_pixels)};
    }
    shading.light = radiance_from_irradiance(shading.light);
    return shading;
}

static bool has_diffuse(const struct bsdf *bsdf) {
    return vec3_largest(bsdf->diffuse) > 0 || (bsdf->variations && !bsdf->is_unlit);
}

static bool has_highlight(const struct shader *shader, const struct bsdf *bsdf) {
    return bsdf->roughness > 0 && shader->reader.lighting->sources.lamps.node_count &&
           (bsdf->glass > 0 || vec3_largest(bsdf->mirror) > 0 ||
            bsdf->variations & VARIES_MIRROR) &&
           !shader->settings.is_matte && frustum_shows_sources(shader);
}

static bool lands_on(const struct shader *shader, const struct frustum *frustum,
                     const struct landing *landing, int lane, const struct spot *spot) {
    if (landing->bsdfs[lane] != spot->bsdf ||
        vec3_dot(landing->normals[lane], spot->normal) < 0.95f)
        return false;
    vec3 offset = vec3_subtract(landing->positions[lane], spot->position),
         direction = packet_direction(&frustum->packet, lane);
    float width = landing->widths[lane];
    if (fabsf(vec3_dot(offset, spot->normal)) > 0.4f * width ||
        vec3_length(vec3_cross(offset, direction)) > 1.5f * width ||
        vec3_dot(offset, offset) > 100 * width * width)
        return false;
    if (!has_highlight(shader, spot->bsdf))
        return true;
    float turn = vec3_distance(direction, spot->direction) +
                 2 * vec3_distance(landing->surfaces[lane].shading_normal, spot->shading_normal);
    return turn < 0.5f * spot->bsdf->roughness + 2 * frustum->spread_radians +
                      2 * shader->pixel_angle_radians;
}

static struct spot spot_at(const struct frustum *frustum, const struct landing *landing, int lane) {
    const struct bsdf *bsdf = landing->bsdfs[lane];
    return (struct spot){.bsdf = bsdf,
                         .position = landing->positions[lane],
                         .normal = landing->normals[lane],
                         .shading_normal = bsdf->is_specular
                                               ? landing->surfaces[lane].shading_normal
                                               : landing->normals[lane],
                         .direction = packet_direction(&frustum->packet, lane)};
}

static int most_central_lane(const struct landing *landing, unsigned lanes) {
    vec3 mean = vec3_all(0);
    float share = 1 / (float)__builtin_popcount(lanes), nearest = INFINITY;
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        mean = vec3_add_scaled(mean, landing->positions[__builtin_ctz(rest)], share);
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

/* Lights the spot that these lanes share, at the most central of them. */
static struct spot light_spot(struct shader *shader, const struct frustum *frustum,
                              const struct landing *landing, unsigned lanes) {
    int central = most_central_lane(landing, lanes);
    struct spot spot = spot_at(frustum, landing, central);
    const struct scene *scene = shader->reader.lighting->scene;
    struct surface surface =
        needs_surface(&scene->instances[frustum->packet.instance[central]], spot.bsdf)
            ? landing->surfaces[central]
            : rays_surface(scene, &frustum->packet, central);
    vec3 points[PACKET_SIZE];
    struct receiver receiver = {.surface = &surface,
                                .points = points,
                                .seed = hash_combine(shader->seed, shader->spot_count)};
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        points[receiver.point_count++] = packet_point_before_hit(&frustum->packet, lane);
        receiver.importance += frustum->importance[lane] / PACKET_SIZE;
    }
    /* A wide frustum blurs what it sees, so it can do with coarser light. */
    float length = frustum->path_length[central] + frustum->packet.distance[central];
    receiver.footprint = frustum_footprint(
        float_max(shader->pixel_angle_radians * length, 0.3f * landing->widths[central]),
        surface.shading_normal, spot.direction);
    /* So can a small part of a pixel, and a dim reflection. */
    receiver.footprint *= (1.5f - 0.5f * float_min(2 * receiver.importance, 1)) /
                          sqrtf(float_clamp(frustum->importance[central], 0.2f, 1));
    /* A spot that fills its pixel, or decides for a square of them, would show the micropolygons'
     * edges.
     */
    receiver.may_shift =
        receiver.point_count < PACKET_SIZE && (receiver.importance <= WEIGHTY_IMPORTANCE ||
                                               (frustum->depth == 0 && !spot.bsdf->is_specular));
    if (has_diffuse(spot.bsdf)) {
        struct shading shading = frustum_diffuse_radiance(shader, receiver);
        spot.diffuse_radiance = shading.light;
        if (receiver.importance > WEIGHTY_IMPORTANCE)
            shader->smooth_pixels = float_min(shader->smooth_pixels, shading.smooth_pixels);
    }
    if (has_highlight(shader, surface.bsdf))
        spot.highlight = highlight_radiance(
            &shader->reader, &surface, spot.direction,
            (uint32_t)((float)shader->settings.highlight_ray_count * receiver.importance) + 2,
            receiver.seed);
    return spot;
}

/* Finds or makes the spot of the first of the waiting lanes. */
static const struct spot *spot_for(struct shader *shader, const struct frustum *frustum,
                                   const struct landing *landing, unsigned waiting,
                                   unsigned *served) {
    int first = __builtin_ctz(waiting);
    *served = 1u << first;
    for (uint32_t index = shader->spot_count < SHADER_SPOT_CAPACITY ? shader->spot_count
                                                                    : SHADER_SPOT_CAPACITY;
         index-- > 0;)
        if (lands_on(shader, frustum, landing, first, &shader->spots[index]))
            return &shader->spots[index];
    struct spot seed = spot_at(frustum, landing, first);
    for (unsigned rest = waiting & (waiting - 1); rest; rest &= rest - 1)
        *served |= (unsigned)lands_on(shader, frustum, landing, __builtin_ctz(rest), &seed)
                   << __builtin_ctz(rest);
    struct spot *spot = &shader->spots[shader->spot_count % SHADER_SPOT_CAPACITY];
    *spot = light_spot(shader, frustum, landing, *served);
    shader->spot_count++;
    return spot;
}

static vec3 sky_seen(const struct shader *shader, const struct frustum *frustum, int lane) {
    const struct sky *sky = &shader->reader.lighting->scene->dome;
    vec3 direction = packet_direction(&frustum->packet, lane);
    /* After a rough surface, its highlight stands for the suns. */
    return frustum->rough_lanes >> lane & 1
               ? sky_radiance_below_ceiling(sky, direction)
               : sky_radiance(sky, direction,
                              SAMPLE_WIDTH *
                                  (shader->pixel_angle_radians + frustum->spread_radians));
}

/* Rays that a lens or a shutter spreads land far apart, and need the light no finer than that. */
static void widen_by_blur(const struct frustum *frustum, struct landing *landing,
                          unsigned waiting) {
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
                            packet_direction(&frustum->packet, __builtin_ctz(rest))));
        for (waiting &= ~lanes; lanes; lanes &= lanes - 1)
            landing->widths[__builtin_ctz(lanes)] =
                float_max(landing->widths[__builtin_ctz(lanes)], 0.7f * deviation);
    }
}

/* Returns the lanes that hit a surface. */
static unsigned land(const struct shader *shader, const struct frustum *frustum,
                     struct landing *landing) {
    const struct scene *scene = shader->reader.lighting->scene;
    const struct packet *packet = &frustum->packet;
    unsigned hits = 0;
    for (unsigned rest = packet_active_lanes(packet); rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        if (packet->instance[lane] == NO_INSTANCE)
            continue;
        hits |= 1u << lane;
        const struct instance *instance = &scene->instances[packet->instance[lane]];
        const struct bsdf *bsdf = instance_bsdf(instance, packet->triangle[lane]);
        landing->bsdfs[lane] = bsdf;
        landing->positions[lane] = packet_hit_point(packet, lane);
        landing->normals[lane] = vec3_scale(vec3_normalize(packet_normal(packet, lane)),
                                            packet_hits_back(packet, lane) ? -1 : 1);
        landing->widths[lane] =
            shader->pixel_angle_radians * (frustum->path_length[lane] + packet->distance[lane]) +
            frustum->spread_radians * packet->distance[lane];
        if (!needs_surface(instance, bsdf))
            continue;
        landing->surfaces[lane] = rays_surface(scene, packet, lane);
        surface_texture(scene, &landing->surfaces[lane], packet_direction(packet, lane),
                        SAMPLE_WIDTH * landing->widths[lane], &landing->textured[lane]);
    }
    if (shader->is_blurred)
        widen_by_blur(frustum, landing, hits);
    return hits;
}

/* The sky or the emission that the lane sees. */
static vec3 source_seen(const struct shader *shader, const struct frustum *frustum,
                        const struct landing *landing, int lane) {
    if (!frustum_shows_sources(shader))
        return vec3_all(0);
    if (frustum->packet.instance[lane] == NO_INSTANCE)
        return sky_seen(shader, frustum, lane);
    const struct bsdf *bsdf =
        landing->bsdfs[lane]->variations ? landing->surfaces[lane].bsdf : landing->bsdfs[lane];
    if (vec3_largest(bsdf->emission) <= 0 ||
        (frustum->paths[lane] != PATH_SEES_LAMPS &&
         lamps_include(&shader->reader.lighting->sources.lamps, bsdf)))
        return vec3_all(0);
    return bsdf_emission(bsdf, packet_hits_back(&frustum->packet, lane));
}

/* A frustum that is wider than the gaps between a patch's points needs no finer light than theirs.
 */
static bool add_blurred(const struct lighting *lighting, const struct frustum *frustum,
                        const struct landing *landing, int lane, struct split_radiance *radiance) {
    uint32_t index = patch_set_find_hit(lighting->patches, lighting->scene, &frustum->packet, lane);
    const struct patch *patch = &lighting->patches->patches[index];
    float blur = frustum->spread_radians * frustum->packet.distance[lane];
    if (lighting->settings.light != LIGHT_ALL ||
        blur * blur * PATCH_POINT_COUNT < patch->area * frustum->importance[lane])
        return false;
    uint32_t point = patch_nearest_point(patch, lighting->scene, landing->positions[lane]);
    radiance->sharp = vec3_add(
        radiance->sharp, sources_reflected(&lighting->sources, &lighting->solution, index, point));
    return true;
}

static void add_spots(struct shader *shader, const struct frustum *frustum,
                      const struct landing *landing, unsigned waiting,
                      struct split_radiance radiances[PACKET_SIZE]) {
    const struct scene *scene = shader->reader.lighting->scene;
    for (unsigned rest = waiting; rest; rest &= rest - 1) {
        const struct bsdf *bsdf = landing->bsdfs[__builtin_ctz(rest)];
        int lane = __builtin_ctz(rest);
        if (!has_highlight(shader, bsdf) &&
            (!has_diffuse(bsdf) ||
             (frustum->rough_lanes >> lane & 1 &&
              add_blurred(shader->reader.lighting, frustum, landing, lane, &radiances[lane]))))
            waiting &= ~(1u << lane);
    }
    while (waiting) {
        unsigned served = 0;
        const struct spot *spot = spot_for(shader, frustum, landing, waiting, &served);
        for (waiting &= ~served; served; served &= served - 1) {
            int lane = __builtin_ctz(served);
            const struct surface *surface = &landing->surfaces[lane];
            vec3 reflectance =
                needs_surface(&scene->instances[frustum->packet.instance[lane]], spot->bsdf)
                    ? bsdf_diffuse(surface->bsdf, surface->vertex_color)
                    : spot->bsdf->diffuse;
            radiances[lane].sharp =
                vec3_add(radiances[lane].sharp, vec3_multiply(reflectance, spot->diffuse_radiance));
            radiances[lane].glossy = spot->highlight;
        }
    }
}

static void trace(struct shader *shader, struct frustum *frustum,
                  struct split_radiance radiances[PACKET_SIZE]);

static void choose_branches(const struct shader *shader, const struct frustum *frustum, int lane,
                            const struct surface *surface,
                            struct lobe_sample branches[LOBE_CLEARCOAT]) {
    uint32_t seed = hash_combine(shader->seed, frustum->depth);
    /* Each bounce takes the pattern in another order, or its choices would follow the last one's.
     */
    uint32_t sample = frustum->first_sample +
                      ((uint32_t)lane * (2 * frustum->depth + 5) + (seed >> 28)) % PACKET_SIZE;
    struct lobes lobes;
    surface_lobes(surface, surface->bsdf, packet_direction(&frustum->packet, lane), &lobes);
    for (enum lobe lobe = 0; lobe < LOBE_CLEARCOAT; lobe++)
        branches[lobe] = lobes_have(&lobes, lobe)
                             ? lobes_sample(&lobes, lobe, sample_sobol(sample, seed))
                             : (struct lobe_sample){0};
}
/* Roughness and curvature both widen a frustum, and both show in how its rays part. */
static float measure_spread(const struct packet *packet, unsigned lanes) {
    vec3 mean = vec3_all(0);
    float share = 1 / (float)__builtin_popcount(lanes), deviation = 0;
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        mean = vec3_add_scaled(mean, packet_direction(packet, __builtin_ctz(rest)), share);
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        deviation += share * vec3_distance(mean, packet_direction(packet, __builtin_ctz(rest)));
    return float_min(deviation, 0.3f);
}

struct fan {
    const struct frustum *parent;
    const struct landing *landing;
    unsigned lanes;
    struct lobe_sample branches[PACKET_SIZE][LOBE_CLEARCOAT];
};

static void add_radiance(struct split_radiance *sum, struct split_radiance radiance, vec3 weight,
                         bool is_rough) {
    vec3 *sharp = is_rough ? &sum->glossy : &sum->sharp;
    *sharp = vec3_add(*sharp, vec3_multiply(radiance.sharp, weight));
    sum->glossy = vec3_add(sum->glossy, vec3_multiply(radiance.glossy, weight));
}

/* The lobe is about twice the roughness wide, and narrower across a slanted view by its cosine. A
 * thing at distance t beyond a surface at distance d is blurred by that times t / (t + d). The
 * filter takes a third as much as the lobe. Refraction bends rays by a third of what reflection
 * does. */
static void note_gloss(struct shader *shader, const struct fan *fan, const struct frustum *child,
                       int lane) {
    const struct surface *surface = &fan->landing->surfaces[lane];
    struct gloss *gloss = &shader->gloss;
    float cosine =
        fabsf(vec3_dot(surface->shading_normal, packet_direction(&fan->parent->packet, lane)));
    float beyond = child->packet.distance[lane],
          width = surface->bsdf->roughness * (surface->bsdf->glass > 0 ? 0.3f : cosine);
    float blur =
        0.7f * width * beyond / (beyond + child->path_length[lane]) / shader->pixel_angle_radians;
    uint64_t number = surface_bsdf_number(shader->reader.lighting->scene, surface);
    bool is_mixed = gloss->bsdf_number && gloss->bsdf_number != number;
    gloss->bsdf_number = number;
    gloss->roughness = surface->bsdf->roughness;
    gloss->depth += child->importance[lane] * (float)fan->parent->depth;
    shader->gloss_weight += child->importance[lane];
    gloss->normal =
        vec3_add_scaled(gloss->normal, surface->shading_normal, child->importance[lane]);
    gloss->blur_pixels += is_mixed ? INFINITY : child->importance[lane] / float_max(blur, 0.1f);
}

float frustum_gloss_blur(const struct shader *shader) {
    return shader->gloss_weight > 0 ? shader->gloss_weight / shader->gloss.blur_pixels : 0;
}

void frustum_begin_pixel(struct shader *shader, uint32_t seed, float pixel_angle_radians) {
    shader->seed = seed;
    shader->pixel_angle_radians = pixel_angle_radians;
    shader->spot_count = 0;
    shader->smooth_pixels = INFINITY;
    shader->gloss = (struct gloss){0};
    shader->gloss_weight = 0;
}

static void follow_branch(struct shader *shader, const struct fan *fan, enum lobe kind,
                          struct split_radiance radiances[PACKET_SIZE]) {
    const struct frustum *parent = fan->parent;
    struct frustum child = {.depth = parent->depth + 1,
                            .first_sample = parent->first_sample,
                            .rough_lanes = parent->rough_lanes};
    packet_clear(&child.packet);
    for (unsigned rest = fan->lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        const struct lobe_sample *branch = &fan->branches[lane][kind];
        const struct surface *surface = &fan->landing->surfaces[lane];
        bool is_rough = kind != LOBE_THROUGH && surface->bsdf->roughness > 0;
        child.importance[lane] = parent->importance[lane] * vec3_largest(branch->weight);
        if (child.importance[lane] <= 0)
            continue;
        if (child.importance[lane] < LEAST_IMPORTANCE ||
            child.depth > shader->settings.deepest_bounce) {
            add_radiance(&radiances[lane],
                         (struct split_radiance){
                             .sharp = lighting_ambient(shader->reader.lighting, surface)},
                         branch->weight, is_rough);
            continue;
        }
        packet_set_ray(&child.packet, lane, surface_ray_origin(surface, branch->direction),
                       branch->direction, RAY_FOREVER);
        child.path_length[lane] = parent->path_length[lane] + parent->packet.distance[lane];
        child.rough_lanes |= (unsigned)is_rough << lane;
        child.paths[lane] = is_rough && kind == LOBE_REFLECTION
                                ? PATH_STRAIGHT
                                : lamp_path_extend(shader->reader.lighting->scene,
                                                   parent->paths[lane], surface, kind);
    }
    unsigned lanes = packet_active_lanes(&child.packet);
    if (!lanes)
        return;
    child.packet.times = lanes & fan->landing->swept_lanes ? NULL : parent->packet.times;
    child.spread_radians = float_max(parent->spread_radians, measure_spread(&child.packet, lanes) -
                                                                 shader->pixel_angle_radians / 2);
    struct split_radiance seen[PACKET_SIZE];
    trace(shader, &child, seen);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        bool is_first_rough = (child.rough_lanes & ~parent->rough_lanes) >> lane & 1;
        add_radiance(&radiances[lane], seen[lane], fan->branches[lane][kind].weight,
                     is_first_rough);
        if (is_first_rough)
            note_gloss(shader, fan, &child, lane);
    }
}

static void add_specular(struct shader *shader, const struct frustum *frustum,
                         const struct landing *landing, unsigned hits,
                         struct split_radiance radiances[PACKET_SIZE]) {
    struct fan fan; /* the branches are filled only for its lanes */
    fan.parent = frustum;
    fan.landing = landing;
    fan.lanes = 0;
    for (; hits; hits &= hits - 1) {
        int lane = __builtin_ctz(hits);
        if (!landing->bsdfs[lane]->is_specular || !landing->surfaces[lane].bsdf->is_specular)
            continue;
        fan.lanes |= 1u << lane;
        /* From the surface and not the rays that go on, whose noise the filter would keep. */
        const struct bsdf *bsdf = landing->surfaces[lane].bsdf;
        if (bsdf->roughness > 0 && !(frustum->rough_lanes >> lane & 1))
            shader->gloss.coverage +=
                frustum->importance[lane] * (vec3_largest(bsdf->mirror) + bsdf->glass);
        choose_branches(shader, frustum, lane, &landing->surfaces[lane], fan.branches[lane]);
    }
    for (enum lobe kind = 0; (int)kind < LOBE_CLEARCOAT && fan.lanes; kind++)
        follow_branch(shader, &fan, kind, radiances);
}

static void trace(struct shader *shader, struct frustum *frustum,
                  struct split_radiance radiances[PACKET_SIZE]) {
    const struct scene *scene = shader->reader.lighting->scene;
    shader->reader.statistics.ray_count[STAGE_PIXELS] +=
        (uint64_t)__builtin_popcount(packet_active_lanes(&frustum->packet));
    rays_intersect(scene, &frustum->packet);
    struct landing landing;
    landing.swept_lanes = sweep_settle_hits(scene, &frustum->packet);
    unsigned lanes = packet_active_lanes(&frustum->packet), hits = land(shader, frustum, &landing);
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        radiances[__builtin_ctz(rest)] = (struct split_radiance){
            .sharp = source_seen(shader, frustum, &landing, __builtin_ctz(rest))};
    add_spots(shader, frustum, &landing, hits, radiances);
    if (scene->has_specular && !shader->settings.is_matte)
        add_specular(shader, frustum, &landing, hits, radiances);
    for (; lanes && scene->fog_density > 0; lanes &= lanes - 1) {
        struct split_radiance *radiance = &radiances[__builtin_ctz(lanes)];
        float clarity = scene_clarity(scene, frustum->packet.distance[__builtin_ctz(lanes)]);
        *radiance = (struct split_radiance){vec3_blend(scene->fog_color, radiance->sharp, clarity),
                                            vec3_scale(radiance->glossy, clarity)};
    }
}

void frustum_trace_eye(struct shader *shader, struct packet *packet, uint32_t first_sample,
                       struct split_radiance radiances[PACKET_SIZE]) {
    struct frustum frustum = {.packet = *packet, .first_sample = first_sample};
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        frustum.importance[lane] = 1;
        frustum.paths[lane] = PATH_SEES_LAMPS;
    }
    trace(shader, &frustum, radiances);
    memcpy(packet->distance, frustum.packet.distance, sizeof packet->distance);
}
