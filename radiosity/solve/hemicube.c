#include "radiosity/solve/hemicube.h"

#include "geometry/base/wide.h"
#include "radiosity/solve/hemicube_memo.h"
#include "radiosity/transport/paths.h"

/* A cell that carries less than this goes on only by chance, with its weight raised to match. */
#define ROULETTE_WEIGHT 0.03f

/* Only a room of mirrors keeps any light for longer. */
enum { MOST_REFLECTIONS = 24 };

struct affine hemicube_frame(const struct surface *surface, const struct affine *instance_frame,
                             uint32_t seed) {
    struct affine frame =
        affine_about(surface_ray_origin(surface, surface->normal), surface->normal);
    patch_turn_frame(&frame, instance_frame, seed);
    return frame;
}

/* A point of the face is center + a * across + b * up, with a and b up to 1. */
struct face {
    vec3 center, across, up;
    bool is_side;
};

static struct face root_face(const struct affine *frame, uint32_t root) {
    const vec3 *axes = frame->column;
    float sign = root & 1 ? -1 : 1;
    if (root < 4)
        return (struct face){axes[2], vec3_scale(axes[0], sign),
                             vec3_scale(axes[1], root & 2 ? -1 : 1), false};
    return (struct face){vec3_scale(axes[root >> 1 & 1], sign), axes[~root >> 1 & 1], axes[2],
                         true};
}

/* The rays lie on a sheared grid, shifted by the seed: each is uniform in its cell, and no two
 * share a row or column of the 16 by 16 finer grid. */
static const float columns[PACKET_SIZE] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
static const float rows[PACKET_SIZE] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
static const float shears[2][PACKET_SIZE] = {
    {0, 0, 0, 0, .5f, .5f, .5f, .5f, .25f, .25f, .25f, .25f, .75f, .75f, .75f, .75f},
    {0, .5f, .75f, .25f, 0, .5f, .75f, .25f, 0, .5f, .75f, .25f, 0, .5f, .75f, .25f}};

/* A cell's form factor is height * dA / (pi r^4), where the height above the surface is 1 on the
 * top face. Unlike the paper's, our cells widen toward the edges of a face, by x = s (1 - k + k
 * s^2), so that they weigh about the same. */
WIDE static void aim_cells(const struct affine *frame, struct block_name name, uint32_t seed,
                           struct block *block) {
    struct face face = root_face(frame, name.root);
    float side = face.is_side, step = 0.25f / (float)(1 << name.level);
    float shift_s = bits_to_unit(seed), shift_t = bits_to_unit(seed * 0x9e3779b9u);
    float first_column = 4.0f * (float)name.column, first_row = 4.0f * (float)name.row;
    float bend_s = 0.36f - 0.06f * side, bend_t = 0.36f - 0.36f * side,
          area = step * step * (1 + side) / PI_F;
    vec3 origin = frame->translation;
    struct packet *packet = &block->packet;
#pragma omp simd
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        float inside_s = shears[0][cell] + shift_s, inside_t = shears[1][cell] + shift_t;
        float s = (first_column + columns[cell] + (inside_s < 1 ? inside_s : inside_s - 1)) * step *
                      (1 + side) -
                  side;
        float t = (first_row + rows[cell] + (inside_t < 1 ? inside_t : inside_t - 1)) * step;
        float a = s * (1 - bend_s + bend_s * s * s), b = t * (1 - bend_t + bend_t * t * t);
        float stretch = (1 - bend_s + 3 * bend_s * s * s) * (1 - bend_t + 3 * bend_t * t * t);
        float inverse_square = 1 / (1 + a * a + b * b), inverse = sqrtf(inverse_square);
        block->weights[cell] =
            (1 - side + side * b) * stretch * area * inverse_square * inverse_square;
        packet->direction[0][cell] = (face.center.x + a * face.across.x + b * face.up.x) * inverse;
        packet->direction[1][cell] = (face.center.y + a * face.across.y + b * face.up.y) * inverse;
        packet->direction[2][cell] = (face.center.z + a * face.across.z + b * face.up.z) * inverse;
        packet->origin[0][cell] = origin.x;
        packet->origin[1][cell] = origin.y;
        packet->origin[2][cell] = origin.z;
        packet->distance[cell] = RAY_FOREVER;
        packet->instance[cell] = NO_INSTANCE;
    }
}

static void aim_through_opening(const struct hemicube *hemicube, struct block_name name,
                                uint32_t seed, struct block *block) {
    float step = 0.25f / (float)(1 << name.level), shift_s = bits_to_unit(seed),
          shift_t = bits_to_unit(seed * 0x9e3779b9u);
    struct square_point points[PACKET_SIZE];
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        float inside_s = shears[0][cell] + shift_s, inside_t = shears[1][cell] + shift_t;
        points[cell] = (struct square_point){
            (4.0f * (float)name.column + columns[cell] + inside_s - floorf(inside_s)) * step,
            (4.0f * (float)name.row + rows[cell] + inside_t - floorf(inside_t)) * step};
    }
    opening_view_aim(&hemicube->openings.items[name.root - HEMICUBE_ROOT_COUNT], &hemicube->frame,
                     points, &block->packet, block->weights);
    for (int cell = 0; cell < PACKET_SIZE; cell++)
        block->weights[cell] *= step * step;
}

static void aim_block(const struct hemicube *hemicube, struct block_name name, uint32_t seed,
                      struct block *block) {
    bool is_opening = name.root >= HEMICUBE_ROOT_COUNT;
    if (is_opening)
        aim_through_opening(hemicube, name, seed, block);
    else
        aim_cells(&hemicube->frame, name, seed, block);
    block->whole_weight = packet_sum(block->weights);
    opening_view_cut(&hemicube->openings,
                     is_opening ? (uint32_t)name.root - HEMICUBE_ROOT_COUNT
                                : hemicube->openings.count,
                     &block->packet, block->weights);
    packet_reset_options(&block->packet);
    packet_set_unseen(&block->packet, HIDDEN_FROM_SHADOW);
}

/* For one seed this is one to one, so it both names the block and seeds its rays. */
static uint32_t key_of(const struct hemicube *hemicube, struct block_name name) {
    uint32_t root = name.root < HEMICUBE_ROOT_COUNT
                        ? name.root
                        : (hemicube->openings.items[name.root - HEMICUBE_ROOT_COUNT].index + 1)
                              << 24;
    return hemicube->seed + (root | (uint32_t)name.level << 3 | (uint32_t)name.column << 8 |
                             (uint32_t)name.row << 16) *
                                0x9e3779b1u;
}

uint32_t hemicube_quarter_toward(vec3 direction) {
    vec3 size = vec3_abs(direction);
    const float top_middle = 0.365f; /* where the warp puts s = 1/2 */
    if (size.z >= size.x && size.z >= size.y)
        return 4 * ((direction.x < 0) + 2u * (direction.y < 0)) + (size.x > top_middle * size.z) +
               2u * (size.y > top_middle * size.z);
    uint32_t axis = size.y > size.x;
    return 4 * (4 + 2 * axis + (direction.axis[axis] < 0)) + (direction.axis[!axis] > 0) +
           2u * (size.z > size.axis[axis] / 2);
}

static uint32_t first_target(const struct hemicube *hemicube, const struct packet *packet,
                             int lane) {
    const struct patch_set *patches = hemicube->patches;
    if (packet->instance[lane] == NO_INSTANCE)
        return target_sky(patches) +
               sky_cell(&hemicube->scene->dome, packet_direction(packet, lane));
    uint32_t patch = patch_set_find_hit(patches, hemicube->scene, packet, lane);
    /* The patches of a crowd are as small as the share of a point elsewhere. */
    if (!hemicube->sees_points || packet->distance[lane] > patches->near_distance ||
        sizing_is_coarse(&patches->sizing, packet->instance[lane]))
        return patch;
    return target_point(patches, patch,
                        patch_nearest_point(&patches->patches[patch], hemicube->scene,
                                            packet_hit_point(packet, lane)));
}

static bool is_specular_hit(const struct scene *scene, const struct packet *packet, int lane) {
    return packet->instance[lane] != NO_INSTANCE &&
           instance_bsdf(&scene->instances[packet->instance[lane]], packet->triangle[lane])
               ->is_specular;
}

static bool hits_mover(const struct scene *scene, const struct packet *packet, int lane) {
    return packet->instance[lane] != NO_INSTANCE &&
           scene->instances[packet->instance[lane]].is_moving;
}

/* The paths that go on from a block's cells. */
struct chains {
    const struct hemicube *hemicube;
    struct block *block;
    uint32_t seed;
    int depth;         /* for which the seed is */
    struct legs *legs; /* or NULL */
    vec3 weights[PACKET_SIZE], media[PACKET_SIZE];
    enum lamp_path paths[PACKET_SIZE];
    uint8_t reflection_counts[PACKET_SIZE];
    struct extension *reservoirs[PACKET_SIZE]; /* for once the block is nearly full */
};

/* The way on from the lane's hit, which is LOBE_COUNT if there is none. */
static enum lobe pick_way(struct chains *chains, const struct packet *packet, int lane,
                          struct surface *surface, struct lobe_sample *sample) {
    const struct scene *scene = chains->hemicube->scene;
    vec3 direction = packet_direction(packet, lane);
    if (surface->bsdf->is_veil) {
        *sample = (struct lobe_sample){direction, surface_filter(scene, surface, direction, 0)};
        return LOBE_THROUGH;
    }
    struct bsdf textured;
    struct surface own = *surface;
    surface_texture(scene, &own, direction, 0, &textured);
    enum lobe lobe = path_pick_specular(
        &own, direction, sample_sobol((uint32_t)lane * 7 % PACKET_SIZE, chains->seed),
        bits_to_unit(((uint32_t)lane + chains->seed) * 0x9e3779b9u), sample);
    if (lobe == LOBE_COUNT ||
        (lobe == LOBE_REFLECTION && chains->reflection_counts[lane]++ == MOST_REFLECTIONS))
        return LOBE_COUNT;
    surface->offset = own.offset;
    chains->media[lane] = surface_medium_after(&own, chains->media[lane], sample->direction);
    chains->paths[lane] = lamp_path_extend(scene, chains->paths[lane], &own, lobe);
    return lobe;
}

/* Aims the lane onward from its hit. False if its light ends there. */
static bool follow_lane(struct chains *chains, struct packet *packet, int lane) {
    struct surface surface = rays_surface(chains->hemicube->scene, packet, lane);
    chains->media[lane] = surface_medium_before(&surface, chains->media[lane]);
    vec3 weight = vec3_multiply(chains->weights[lane],
                                medium_transmittance(chains->media[lane], packet->distance[lane]));
    struct lobe_sample sample;
    if (pick_way(chains, packet, lane, &surface, &sample) == LOBE_COUNT)
        return false;
    weight = vec3_multiply(weight, sample.weight);
    float chance = vec3_largest(weight) / ROULETTE_WEIGHT;
    if (chance < 1 && bits_to_unit(hash_combine(chains->seed, (uint32_t)lane)) >= chance)
        return false;
    chains->weights[lane] = vec3_scale(weight, 1 / float_min(chance, 1));
    packet_set_ray(packet, lane, surface_ray_origin(&surface, sample.direction), sample.direction,
                   RAY_FOREVER);
    return true;
}

static uint32_t extension_target(const struct chains *chains, const struct packet *packet,
                                 int lane) {
    const struct hemicube *hemicube = chains->hemicube;
    if (packet->instance[lane] == NO_INSTANCE)
        return first_target(hemicube, packet, lane);
    uint32_t patch = patch_set_find_hit(hemicube->patches, hemicube->scene, packet, lane);
    return chains->paths[lane] == PATH_SEES_LAMPS ? target_with_lamp(hemicube->patches, patch)
                                                  : patch;
}

/* However many layers a cell crosses, none is lost: when room runs short, one target that is drawn
 * by weight stands for all the rest (Chao 1982). */
static void add_extension(struct chains *chains, struct extension extension) {
    struct block *block = chains->block;
    struct extension **reservoir = &chains->reservoirs[extension.cell];
    if (!*reservoir) {
        if (block->extension_count + PACKET_SIZE >= HEMICUBE_MOST_EXTENSIONS)
            *reservoir = &block->extensions[block->extension_count];
        block->extensions[block->extension_count++] = extension;
        return;
    }
    vec3 weight = vec3_add((*reservoir)->weight, extension.weight);
    if (bits_to_unit(hash_combine(~chains->seed, extension.cell)) * vec3_mean(weight) <
        vec3_mean(extension.weight))
        (*reservoir)->target = extension.target;
    (*reservoir)->weight = weight;
}

static bool may_send_light(const struct scene *scene, const struct packet *packet, int lane) {
    if (packet->instance[lane] == NO_INSTANCE)
        return true;
    const struct instance *instance = &scene->instances[packet->instance[lane]];
    const struct bsdf *bsdf = instance_bsdf(instance, packet->triangle[lane]);
    return bsdf_scatters_diffusely(bsdf) || vec3_largest(bsdf->emission) > 0 ||
           shot_object(&scene->shot, instance->object_index).changes;
}

static void note_leg(struct legs *legs, const struct scene *scene, const struct packet *packet,
                     int lane, int depth) {
    legs->is_void |= legs->count == MEMO_MOST_LEGS || hits_mover(scene, packet, lane);
    if (!legs->is_void)
        legs->items[legs->count++] =
            (struct leg){packet_origin(packet, lane), packet_direction(packet, lane),
                         packet->distance[lane], (uint16_t)lane, (uint16_t)depth};
}

static bool visit_chain(void *context, struct packet *packet, int lane, int depth) {
    struct chains *chains = context;
    const struct scene *scene = chains->hemicube->scene;
    if (depth > chains->depth) {
        chains->depth = depth;
        chains->seed = hash_combine(chains->seed, 1);
    }
    if (depth > 0 && chains->legs)
        note_leg(chains->legs, scene, packet, lane, depth);
    if (depth > 0 && may_send_light(scene, packet, lane))
        add_extension(chains, (struct extension){
                                  (uint32_t)lane, extension_target(chains, packet, lane),
                                  vec3_multiply(chains->weights[lane],
                                                medium_transmittance(chains->media[lane],
                                                                     packet->distance[lane]))});
    return is_specular_hit(scene, packet, lane) && follow_lane(chains, packet, lane);
}

/* `legs` may be NULL. */
static void follow_on(const struct hemicube *hemicube, uint32_t seed, struct block *block,
                      struct legs *legs) {
    struct chains chains = {hemicube, block, seed, .depth = -1, .legs = legs};
    struct packet packet = block->packet;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        chains.weights[lane] = vec3_all(1);
    *hemicube->ray_count += rays_follow(hemicube->scene, &packet, visit_chain, &chains);
}

static void cast_at_still(const struct hemicube *hemicube, struct block *block) {
    rays_intersect_still(hemicube->scene, &block->packet);
    *hemicube->ray_count += PACKET_SIZE;
    patch_set_prefetch(hemicube->patches, &block->packet);
    for (int cell = 0; cell < PACKET_SIZE; cell++)
        block->targets[cell] = first_target(hemicube, &block->packet, cell);
}

/* Returns the cells that now end on a mover. */
static unsigned cast_at_moving(const struct hemicube *hemicube, struct block *block) {
    const struct scene *scene = hemicube->scene;
    unsigned traced = rays_intersect_moving(scene, &block->packet), cells = 0;
    *hemicube->ray_count += (uint64_t)__builtin_popcount(traced);
    for (; traced; traced &= traced - 1) {
        int cell = __builtin_ctz(traced);
        if (!hits_mover(scene, &block->packet, cell))
            continue;
        block->targets[cell] = first_target(hemicube, &block->packet, cell);
        cells |= 1u << cell;
    }
    return cells;
}

static void extend_by_memo(const struct hemicube *hemicube, uint32_t key, struct memo_block *stored,
                           struct block *block) {
    if (memo_recall_extensions(hemicube, stored, block))
        return;
    struct legs legs; /* large, and filled only as far as it is used */
    legs.count = 0;
    legs.is_void = false;
    follow_on(hemicube, key, block, hemicube->scene->moving_count ? &legs : NULL);
    memo_add_extensions(hemicube, stored, block, &legs);
}

void hemicube_sketch(const struct hemicube *hemicube, bool follows_on, struct block *block) {
    const struct scene *scene = hemicube->scene;
    packet_set_unseen(&block->packet, HIDDEN_FROM_SHADOW);
    rays_intersect(scene, &block->packet);
    *hemicube->ray_count += PACKET_SIZE;
    block->extension_count = 0;
    patch_set_prefetch(hemicube->patches, &block->packet);
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        block->weights[cell] = 1;
        block->targets[cell] = first_target(hemicube, &block->packet, cell);
    }
    if (follows_on && packet_specular_lanes(scene, &block->packet))
        follow_on(hemicube, hemicube->seed, block, NULL);
}

void hemicube_cast(const struct hemicube *hemicube, struct block_name name, struct block *block) {
    uint32_t key = key_of(hemicube, name);
    aim_block(hemicube, name, hash_combine(key, 0), block);
    block->extension_count = 0;
    struct memo_block *stored = memo_recall(hemicube, key, block);
    if (!stored) {
        cast_at_still(hemicube, block);
        stored = memo_add(hemicube, key, block);
    }
    const struct scene *scene = hemicube->scene;
    unsigned going_on = packet_specular_lanes(scene, &block->packet),
             on_movers = scene->moving_count ? cast_at_moving(hemicube, block) : 0,
             now_going_on = on_movers ? packet_specular_lanes(scene, &block->packet) : going_on;
    if (!now_going_on)
        return;
    /* Glass that moves changes how the still glass that it touches refracts. */
    if (!stored || (going_on | now_going_on) & on_movers || scene->has_moving_glass)
        follow_on(hemicube, key, block, NULL);
    else
        extend_by_memo(hemicube, key, stored, block);
}
