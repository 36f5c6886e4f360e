#include "radiosity/form_factors.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"

/* One thread's row in the making. */
struct row_builder {
    const struct form_factors *factors;
    uint32_t *plain_slots, *extended_slots; /* by target: its entry's index plus one, or 0 */
    struct form_factor *plain;
    struct extended_form_factor *extended;
    size_t plain_count, plain_capacity, extended_count, extended_capacity;
    double weight_sum;
    uint64_t ray_count;
    struct block block;
};

static bool add_block(struct row_builder *builder, float share) {
    const struct block *block = &builder->block;
    if (!ARRAY_RESERVE(builder->plain, builder->plain_capacity,
                       builder->plain_count + PACKET_SIZE) ||
        !ARRAY_RESERVE(builder->extended, builder->extended_capacity,
                       builder->extended_count + block->relay_count))
        return false;
    float weight_sum = 0;
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        /* Whether the target is new cannot be predicted, so there is no branch on it. */
        uint32_t target = block->targets[cell], slot = builder->plain_slots[target];
        builder->plain[builder->plain_count] = (struct form_factor){target, 0};
        builder->plain_count += !slot;
        slot = slot ? slot : (uint32_t)builder->plain_count;
        builder->plain_slots[target] = slot;
        builder->plain[slot - 1].weight += block->weights[cell] * share;
        weight_sum += block->weights[cell] * share;
    }
    builder->weight_sum += weight_sum;
    for (const struct relay *relay = block->relays; relay < block->relays + block->relay_count;
         relay++) {
        uint32_t *slot = &builder->extended_slots[relay->target];
        if (!*slot) {
            builder->extended[builder->extended_count++] =
                (struct extended_form_factor){.target = relay->target};
            *slot = (uint32_t)builder->extended_count;
        }
        vec3 *weight = &builder->extended[*slot - 1].weight;
        *weight = vec3_add_scaled(*weight, relay->weight, block->weights[relay->cell] * share);
    }
    return true;
}

/* The blocks start from different points of the patch, so that the row is a mean over its area. */
static bool add_hemicube(struct row_builder *builder, uint32_t patch_index, bool is_backward,
                         float share) {
    const struct form_factors *factors = builder->factors;
    const struct patch *patch = &factors->patches->patches[patch_index];
    const struct body *body = &factors->scene->bodies[patch->body_index];
    bool is_worth_a_memo = factors->scene->moving_count && !body->is_moving;
    struct hemicube hemicube = {
        .scene = factors->scene,
        .patches = factors->patches,
        .seed = hash_combine(patch_index, is_backward),
        .memo = is_worth_a_memo ? &factors->rows[patch_index].memos[is_backward] : NULL,
        .budget = factors->budget,
        .ray_count = &builder->ray_count};
    uint32_t level = factors->level - (patch->is_small && factors->level),
             block_count = hemicube_block_count(level);
    uint32_t point_count = block_count < PATCH_POINT_COUNT ? block_count : PATCH_POINT_COUNT;
    for (uint32_t point = 0; point < point_count; point++) {
        struct surface surface =
            patch_surface(patch, factors->scene, point * (PATCH_POINT_COUNT / point_count));
        if (is_backward)
            surface = surface_other_side(surface);
        hemicube.frame = hemicube_frame(&surface, &body->rigid, hemicube.seed);
        for (uint32_t index = (5 * point + hemicube.seed) % point_count; index < block_count;
             index += point_count) {
            hemicube_cast(&hemicube, hemicube_block(level, index), &builder->block);
            if (!add_block(builder, share))
                return false;
        }
    }
    return true;
}

/* Dividing by the sum of the weights makes a closed room keep its energy exactly. */
static bool store_row(const struct row_builder *builder, struct form_factor_row *row) {
    free(row->plain);
    row->plain = malloc(builder->plain_count * sizeof *row->plain +
                        builder->extended_count * sizeof *row->extended + 1);
    if (!row->plain)
        return false;
    row->extended = (struct extended_form_factor *)(row->plain + builder->plain_count);
    row->plain_count = (uint32_t)builder->plain_count;
    row->extended_count = (uint32_t)builder->extended_count;
    float scale = builder->weight_sum > 0 ? (float)(1 / builder->weight_sum) : 0;
    for (size_t index = 0; index < builder->plain_count; index++)
        row->plain[index] = (struct form_factor){builder->plain[index].target,
                                                 builder->plain[index].weight * scale};
    for (size_t index = 0; index < builder->extended_count; index++)
        row->extended[index] = (struct extended_form_factor){
            builder->extended[index].target, vec3_scale(builder->extended[index].weight, scale)};
    return true;
}

static bool build_row(struct row_builder *builder, uint32_t patch_index) {
    const struct form_factors *factors = builder->factors;
    const struct patch *patch = &factors->patches->patches[patch_index];
    const struct finish *finish = patch_finish(patch, factors->scene);
    bool has_memory = true;
    if (factors->scene->bodies[patch->body_index].is_visible)
        has_memory = (finish->translucent >= 1 ||
                      add_hemicube(builder, patch_index, false, 1 - finish->translucent)) &&
                     (finish->translucent <= 0 ||
                      add_hemicube(builder, patch_index, true, finish->translucent));
    has_memory = has_memory && store_row(builder, &factors->rows[patch_index]);
    for (; builder->plain_count; builder->plain_count--)
        builder->plain_slots[builder->plain[builder->plain_count - 1].target] = 0;
    for (; builder->extended_count; builder->extended_count--)
        builder->extended_slots[builder->extended[builder->extended_count - 1].target] = 0;
    builder->weight_sum = 0;
    return has_memory;
}

bool form_factors_update(struct form_factors *factors) {
    const struct patch_set *patches = factors->patches;
    if (!factors->rows)
        factors->rows = array_create(patches->count, sizeof *factors->rows);
    if (!factors->rows)
        return false;
    bool has_memory = true;
    uint64_t entry_count = 0, ray_count = 0;
#pragma omp parallel reduction(&& : has_memory) reduction(+ : entry_count, ray_count)
    {
        struct row_builder builder = {
            .factors = factors,
            .plain_slots = array_create(target_count(patches), sizeof(uint32_t)),
            .extended_slots = array_create(target_count(patches), sizeof(uint32_t))};
        has_memory = builder.plain_slots && builder.extended_slots;
#pragma omp for schedule(dynamic, 8)
        for (uint32_t index = 0; index < patches->count; index++) {
            has_memory = has_memory && build_row(&builder, index);
            entry_count += factors->rows[index].plain_count + factors->rows[index].extended_count;
        }
        ray_count = builder.ray_count;
        free(builder.plain_slots);
        free(builder.extended_slots);
        free(builder.plain);
        free(builder.extended);
    }
    factors->entry_count = entry_count;
    factors->ray_count = ray_count;
    return has_memory;
}

void form_factors_clear(struct form_factors *factors) {
    for (uint32_t index = 0; factors->rows && index < factors->patches->count; index++) {
        free(factors->rows[index].plain);
        hemicube_memo_clear(&factors->rows[index].memos[0], factors->budget);
        hemicube_memo_clear(&factors->rows[index].memos[1], factors->budget);
    }
    free(factors->rows);
    factors->rows = NULL;
}
