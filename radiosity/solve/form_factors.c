#include "radiosity/solve/form_factors.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/patches/outlooks.h"

struct plain_entry {
    struct form_factor factor;
    struct bearing bearing;
};

struct extended_entry {
    struct extended_form_factor factor;
    struct bearing bearing;
};

/* One thread's row in the making. */
struct row_builder {
    const struct form_factors *factors;
    uint32_t *slots; /* by target: its plain entry's index plus one, or 0 */
    struct plain_entry *plain;
    struct extended_entry *extended;
    size_t plain_count, plain_capacity, extended_count, extended_capacity;
    double weight_sum;
    uint64_t ray_count;
    bool is_in_opening; /* the block */
    struct block block;
};

static struct bearing cell_bearing(const struct row_builder *builder, int cell) {
    vec3 direction = vec3_scale(packet_direction(&builder->block.packet, cell),
                                builder->is_in_opening ? OPENING_BEARING_LENGTH : BEARING_LENGTH);
    return (struct bearing){{(int8_t)direction.x, (int8_t)direction.y, (int8_t)direction.z}};
}

static void add_cells(struct row_builder *builder, float share) {
    const struct block *block = &builder->block;
    float weight_sum = 0;
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        /* Whether the target is new cannot be predicted, so there is no branch on it. */
        uint32_t target = block->targets[cell], slot = builder->slots[target];
        builder->plain[builder->plain_count] =
            (struct plain_entry){{target, 0}, cell_bearing(builder, cell)};
        builder->plain_count += !slot;
        slot = slot ? slot : (uint32_t)builder->plain_count;
        builder->slots[target] = slot;
        builder->plain[slot - 1].factor.weight += block->weights[cell] * share;
        weight_sum += block->weights[cell] * share;
    }
    builder->weight_sum += weight_sum;
    /* A sky of one colour lies every way, so each block gives it an entry with its own bearing. */
    builder->slots[target_sky(builder->factors->patches)] = 0;
}

/* An extension's target may be seen by way of several surfaces, so these too merge within a block
 * only.
 */
static void add_extensions(struct row_builder *builder, float share) {
    const struct block *block = &builder->block;
    size_t first = builder->extended_count;
    for (const struct extension *extension = block->extensions;
         extension < block->extensions + block->extension_count; extension++) {
        size_t index = first;
        while (index < builder->extended_count &&
               builder->extended[index].factor.target != extension->target)
            index++;
        if (index == builder->extended_count)
            builder->extended[builder->extended_count++] = (struct extended_entry){
                {.target = extension->target}, cell_bearing(builder, (int)extension->cell)};
        vec3 *weight = &builder->extended[index].factor.weight;
        *weight =
            vec3_add_scaled(*weight, extension->weight, block->weights[extension->cell] * share);
    }
}

static bool add_block(struct row_builder *builder, float share) {
    if (!ARRAY_RESERVE(builder->plain, builder->plain_capacity,
                       builder->plain_count + PACKET_SIZE) ||
        !ARRAY_RESERVE(builder->extended, builder->extended_capacity,
                       builder->extended_count + builder->block.extension_count))
        return false;
    add_cells(builder, share);
    add_extensions(builder, share);
    return true;
}

static void stand_on_point(struct hemicube *hemicube, const struct patch *patch, uint32_t point,
                           bool is_backward) {
    struct surface surface = patch_surface(patch, hemicube->scene, patch_stand_in(patch, point));
    if (is_backward)
        surface = surface_other_side(surface);
    hemicube->frame = hemicube_frame(
        &surface, &hemicube->scene->instances[patch->instance_index].rigid, hemicube->seed);
    opening_view_find(&hemicube->openings, &hemicube->patches->openings, &hemicube->frame,
                      LARGEST_ROW_OPENING);
}

/* These come first, so that the entries for what they see are theirs. */
static bool add_openings(struct row_builder *builder, struct hemicube hemicube,
                         const struct patch *patch, uint32_t level, bool is_backward, float share) {
    uint32_t count = hemicube.patches->openings.count ? 1u << level : 0;
    bool has_memory = true;
    builder->is_in_opening = true;
    for (uint32_t index = 0; index < count; index++) {
        hemicube.seed++;
        stand_on_point(&hemicube, patch, 7 * hemicube.seed % PATCH_POINT_COUNT, is_backward);
        for (uint32_t place = 0; place < hemicube.openings.count && has_memory; place++) {
            hemicube_cast(&hemicube, hemicube_block(0, HEMICUBE_ROOT_COUNT + place),
                          &builder->block);
            has_memory = add_block(builder, share / (float)count);
        }
    }
    builder->is_in_opening = false;
    return has_memory;
}

/* The blocks start from different points of the patch, so that the row is a mean over its area. */
static bool add_hemicube(struct row_builder *builder, uint32_t patch_index, bool is_backward,
                         float share) {
    const struct form_factors *factors = builder->factors;
    const struct patch *patch = &factors->patches->patches[patch_index];
    const struct instance *instance = &factors->scene->instances[patch->instance_index];
    bool is_worth_a_memo = factors->scene->moving_count && !instance->is_moving;
    struct hemicube hemicube = {
        .scene = factors->scene,
        .patches = factors->patches,
        .seed = hash_combine(patch_index, is_backward),
        .memo = is_worth_a_memo ? &factors->rows[patch_index].memos[is_backward] : NULL,
        .budget = factors->budget,
        .ray_count = &builder->ray_count};
    bool is_minor =
        patch->is_small || patch->outlook == OUTLOOK_PLAIN || patch_is_leaf(patch, factors->scene);
    uint32_t level = factors->level - (is_minor && factors->level),
             block_count = hemicube_block_count(level);
    uint32_t point_count = block_count < PATCH_POINT_COUNT ? block_count : PATCH_POINT_COUNT;
    if (!add_openings(builder, hemicube, patch, level, is_backward, share))
        return false;
    for (uint32_t point = 0; point < point_count; point++) {
        stand_on_point(&hemicube, patch, point * (PATCH_POINT_COUNT / point_count), is_backward);
        for (uint32_t index = (5 * point + hemicube.seed) % point_count; index < block_count;
             index += point_count) {
            hemicube_cast(&hemicube, hemicube_block(level, index), &builder->block);
            if (!add_block(builder, share))
                return false;
        }
    }
    return true;
}

/* No light that could show leaves it by way of its row, which then only tells pass two about how
 * bright things are around it. Its colour may change while the row is kept. */
static bool needs_only_a_sketch(const struct scene *scene, const struct patch *patch) {
    uint32_t object_index = scene->instances[patch->instance_index].object_index;
    return patch->outlook == OUTLOOK_SEALED ||
           !(bsdf_scatters_diffusely(patch_bsdf(patch, scene)) ||
             shot_object(&scene->shot, object_index).changes & (CHANGE_COLOR | CHANGE_VERTEX_DATA));
}

static bool add_sketch(struct row_builder *builder, uint32_t patch_index, bool is_backward,
                       float share) {
    const struct form_factors *factors = builder->factors;
    struct patch patch = factors->patches->patches[patch_index];
    patch.is_back ^= is_backward;
    struct hemicube hemicube = {.scene = factors->scene,
                                .patches = factors->patches,
                                .seed = hash_combine(patch_index, is_backward),
                                .ray_count = &builder->ray_count};
    outlook_aim(&patch, factors->scene, hemicube.seed, &builder->block.packet);
    hemicube_sketch(&hemicube, patch.outlook != OUTLOOK_SEALED, &builder->block);
    return add_block(builder, share);
}

/* Dividing by the sum of the weights makes a closed room keep its energy exactly. */
static bool store_row(const struct row_builder *builder, struct form_factor_row *row) {
    free(row->plain);
    row->plain =
        malloc(builder->plain_count * (sizeof *row->plain + sizeof *row->bearings) +
               builder->extended_count * (sizeof *row->extended + sizeof *row->bearings) + 1);
    if (!row->plain)
        return false;
    row->extended = (struct extended_form_factor *)(row->plain + builder->plain_count);
    row->bearings = (struct bearing *)(row->extended + builder->extended_count);
    row->plain_count = (uint32_t)builder->plain_count;
    row->extended_count = (uint32_t)builder->extended_count;
    float scale = builder->weight_sum > 0 ? (float)(1 / builder->weight_sum) : 0;
    for (size_t index = 0; index < builder->plain_count; index++) {
        const struct plain_entry *entry = &builder->plain[index];
        row->plain[index] =
            (struct form_factor){entry->factor.target, entry->factor.weight * scale};
        row->bearings[index] = entry->bearing;
    }
    for (size_t index = 0; index < builder->extended_count; index++) {
        const struct extended_entry *entry = &builder->extended[index];
        row->extended[index] = (struct extended_form_factor){
            entry->factor.target, vec3_scale(entry->factor.weight, scale)};
        row->bearings[builder->plain_count + index] = entry->bearing;
    }
    return true;
}

static bool add_hemicubes(struct row_builder *builder, uint32_t patch_index) {
    const struct form_factors *factors = builder->factors;
    const struct patch *patch = &factors->patches->patches[patch_index];
    bool is_sketched = needs_only_a_sketch(factors->scene, patch);
    if (is_sketched && patch_is_idle(patch))
        return true;
    float translucent = is_sketched ? 0 : patch_bsdf(patch, factors->scene)->translucent;
    /* The noise of a crowd's rows is lost in their number. */
    bool (*add_side)(struct row_builder *, uint32_t, bool, float) =
        is_sketched || patch->is_coarse ? add_sketch : add_hemicube;
    if (translucent < 1 && !add_side(builder, patch_index, false, 1 - translucent))
        return false;
    factors->rows[patch_index].forward_count = (uint32_t)builder->plain_count;
    return translucent <= 0 || add_side(builder, patch_index, true, translucent);
}

static bool build_row(struct row_builder *builder, uint32_t patch_index) {
    const struct form_factors *factors = builder->factors;
    const struct patch *patch = &factors->patches->patches[patch_index];
    factors->rows[patch_index].forward_count = 0;
    bool has_memory = (!factors->scene->instances[patch->instance_index].is_visible ||
                       add_hemicubes(builder, patch_index)) &&
                      store_row(builder, &factors->rows[patch_index]);
    for (; builder->plain_count; builder->plain_count--)
        builder->slots[builder->plain[builder->plain_count - 1].factor.target] = 0;
    builder->extended_count = 0;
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
            .slots = array_create((size_t)target_sky(patches) + SKY_CELL_COUNT, sizeof(uint32_t))};
        has_memory = builder.slots;
#pragma omp for schedule(dynamic, 8)
        for (uint32_t index = 0; index < patches->count; index++) {
            has_memory =
                has_memory && (!team_owns(factors->team, index) || build_row(&builder, index));
            entry_count += factors->rows[index].plain_count + factors->rows[index].extended_count;
        }
        ray_count = builder.ray_count;
        free(builder.slots);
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
