#include "radiosity/solve/hemicube_memo.h"

#include <stdlib.h>

struct memo_hit {
    uint32_t cell, instance, triangle;
    float u, v;
    vec3 normal;
};

/* Its hits are followed by its extensions, and those by their legs. */
struct specular_part {
    uint16_t hit_count, extension_count, leg_count;
    bool has_extensions;
    struct memo_hit hits[];
};

struct memo_block {
    uint32_t key;
    struct specular_part *specular; /* NULL if no cell goes on */
    uint32_t targets[PACKET_SIZE];
    float distances[PACKET_SIZE];
};

static struct extension *extensions_of(struct specular_part *part) {
    return (struct extension *)(part->hits + part->hit_count);
}

static struct leg *legs_of(struct specular_part *part) {
    return (struct leg *)(extensions_of(part) + part->extension_count);
}

/* Blocks are mostly asked for in the order that they were stored. */
static struct memo_block *find(struct hemicube_memo *memo, uint32_t key) {
    for (uint32_t tried = 0; memo && tried < memo->count; tried++) {
        memo->cursor = memo->cursor + 1 < memo->count ? memo->cursor + 1 : 0;
        if (memo->blocks[memo->cursor].key == key)
            return &memo->blocks[memo->cursor];
    }
    return NULL;
}

struct memo_block *memo_recall(const struct hemicube *hemicube, uint32_t key, struct block *block) {
    struct memo_block *stored = find(hemicube->memo, key);
    if (!stored)
        return NULL;
    struct packet *packet = &block->packet;
    memcpy(block->targets, stored->targets, sizeof block->targets);
    memcpy(packet->distance, stored->distances, sizeof stored->distances);
    for (uint32_t index = 0; stored->specular && index < stored->specular->hit_count; index++) {
        const struct memo_hit *hit = &stored->specular->hits[index];
        packet->instance[hit->cell] = hit->instance;
        packet->triangle[hit->cell] = hit->triangle;
        packet->u[hit->cell] = hit->u;
        packet->v[hit->cell] = hit->v;
        lane_set(packet->normal, (int)hit->cell, hit->normal);
    }
    return stored;
}

/* As realloc, for a growth of `added_bytes`. NULL once the budget is spent. */
static void *grow(const struct hemicube *hemicube, void *bytes, size_t size, size_t added_bytes) {
    struct memo_budget *budget = hemicube->budget;
    if (atomic_load_explicit(&budget->used_bytes, memory_order_relaxed) + added_bytes >
        budget->limit_bytes)
        return NULL;
    atomic_fetch_add_explicit(&budget->used_bytes, added_bytes, memory_order_relaxed);
    hemicube->memo->byte_count += (uint32_t)added_bytes;
    return realloc(bytes, size + added_bytes);
}

static bool make_room(const struct hemicube *hemicube) {
    struct hemicube_memo *memo = hemicube->memo;
    if (memo->count < memo->capacity)
        return true;
    uint32_t added = memo->capacity < 32 ? 8 + memo->capacity * 2 : memo->capacity / 2;
    struct memo_block *blocks =
        grow(hemicube, memo->blocks, memo->capacity * sizeof *blocks, added * sizeof *blocks);
    if (!blocks)
        return false;
    memo->blocks = blocks;
    memo->capacity += added;
    return true;
}

static struct specular_part *keep_hits(const struct hemicube *hemicube, const struct packet *packet,
                                       unsigned lanes) {
    struct specular_part *part = grow(
        hemicube, NULL, 0, sizeof *part + (size_t)__builtin_popcount(lanes) * sizeof *part->hits);
    if (!part)
        return NULL;
    *part = (struct specular_part){0};
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        part->hits[part->hit_count++] =
            (struct memo_hit){(uint32_t)lane,  packet->instance[lane], packet->triangle[lane],
                              packet->u[lane], packet->v[lane],        packet_normal(packet, lane)};
    }
    return part;
}

struct memo_block *memo_add(const struct hemicube *hemicube, uint32_t key,
                            const struct block *block) {
    struct hemicube_memo *memo = hemicube->memo;
    if (!memo || !make_room(hemicube))
        return NULL;
    unsigned lanes = packet_specular_lanes(hemicube->scene, &block->packet);
    struct memo_block *stored = &memo->blocks[memo->count];
    stored->key = key;
    stored->specular = lanes ? keep_hits(hemicube, &block->packet, lanes) : NULL;
    if (lanes && !stored->specular)
        return NULL;
    memcpy(stored->targets, block->targets, sizeof stored->targets);
    memcpy(stored->distances, block->packet.distance, sizeof stored->distances);
    memo->cursor = memo->count++;
    return stored;
}

/* In the very packets in which they were first cast, so that rounding decides alike. */
static bool legs_are_clear(const struct scene *scene, const struct leg *leg,
                           const struct leg *end) {
    struct packet packet;
    packet_clear(&packet);
    packet_set_unseen(&packet, HIDDEN_FROM_SHADOW);
    while (leg < end) {
        const struct leg *first = leg;
        for (; leg < end && leg->depth == first->depth; leg++)
            packet_set_ray(&packet, leg->lane, leg->origin, leg->direction, leg->distance);
        rays_intersect_moving(scene, &packet);
        for (; first < leg; first++) {
            if (packet.instance[first->lane] != NO_INSTANCE)
                return false;
            packet.distance[first->lane] = -1;
        }
    }
    return true;
}

bool memo_recall_extensions(const struct hemicube *hemicube, const struct memo_block *stored,
                            struct block *block) {
    struct specular_part *part = stored->specular;
    if (!part->has_extensions ||
        !legs_are_clear(hemicube->scene, legs_of(part), legs_of(part) + part->leg_count))
        return false;
    block->extension_count = part->extension_count;
    memcpy(block->extensions, extensions_of(part),
           part->extension_count * sizeof *block->extensions);
    return true;
}

void memo_add_extensions(const struct hemicube *hemicube, struct memo_block *stored,
                         const struct block *block, const struct legs *legs) {
    struct specular_part *part = stored->specular;
    size_t extension_bytes = block->extension_count * sizeof *block->extensions,
           leg_bytes = legs->count * sizeof *legs->items;
    part = legs->is_void || part->has_extensions
               ? NULL
               : grow(hemicube, part, sizeof *part + part->hit_count * sizeof *part->hits,
                      extension_bytes + leg_bytes);
    if (!part)
        return;
    stored->specular = part;
    part->has_extensions = true;
    part->extension_count = (uint16_t)block->extension_count;
    part->leg_count = (uint16_t)legs->count;
    memcpy(extensions_of(part), block->extensions, extension_bytes);
    memcpy(legs_of(part), legs->items, leg_bytes);
}

void hemicube_memo_clear(struct hemicube_memo *memo, struct memo_budget *budget) {
    for (uint32_t index = 0; index < memo->count; index++)
        free(memo->blocks[index].specular);
    free(memo->blocks);
    if (memo->byte_count)
        atomic_fetch_sub_explicit(&budget->used_bytes, memo->byte_count, memory_order_relaxed);
    *memo = (struct hemicube_memo){0};
}
