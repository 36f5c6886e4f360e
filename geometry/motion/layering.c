#include "geometry/motion/layering.h"

#include "geometry/motion/movie.h"

#define TEXT_SHARE 0.9f /* of a tile, which leaves a margin */

bool layering_add(struct layering *layering, const struct layer_plan *plan) {
    if (layering->count == MOST_LAYERS_OF_MAPS)
        return false;
    uint32_t index = layering->count++;
    for (; index > 0 && layering->plans[index - 1]->order > plan->order; index--)
        layering->plans[index] = layering->plans[index - 1];
    layering->plans[index] = plan;
    return true;
}

bool layering_has(const struct layering *layering, enum layer_kind kind) {
    for (uint32_t index = 0; index < layering->count; index++)
        if (layering->plans[index]->kind == kind)
            return true;
    return false;
}

bool layering_has_text(const struct layering *layering) {
    for (uint32_t index = 0; index < layering->count; index++)
        if (layering->plans[index]->pattern == PATTERN_TEXT)
            return true;
    return false;
}

/* As large as fits the tile, as it lies on the surface, without stretching the letters. */
static void fit_text(struct layer *layer, float stretch) {
    float angle = layer->angle_degrees * (PI_F / 180), cosine = cosf(angle), sine = sinf(angle);
    float tile_shape = hypotf(stretch * cosine, sine) / hypotf(stretch * sine, cosine) *
                       fabsf(layer->tile[1] / layer->tile[0]);
    float text_shape = (float)texture_width(layer->texture) / (float)texture_height(layer->texture);
    layer->text_box[0] = TEXT_SHARE * float_clamp(text_shape / tile_shape, 1e-6f, 1);
    layer->text_box[1] = TEXT_SHARE * float_clamp(tile_shape / text_shape, 1e-6f, 1);
}

void layering_pose(const struct layering *layering, double time, float stretch,
                   struct layers *layers) {
    layers->count = layering->count;
    for (uint32_t index = 0; index < layering->count; index++) {
        const struct layer_plan *plan = layering->plans[index];
        float values[LAYER_NUMBER_COUNT];
        for (int number = 0; number < LAYER_NUMBER_COUNT; number++)
            values[number] =
                (float)interval_clamp(MOTION_ANY_VALUE, number_at(plan->numbers[number], time));
        float mix = values[LAYER_MIX];
        layers->items[index] =
            (struct layer){.kind = plan->kind,
                           .texture = plan->texture,
                           .tile = {values[LAYER_TILE], values[LAYER_TILE + 1]},
                           .at = {values[LAYER_AT], values[LAYER_AT + 1]},
                           .angle_degrees = values[LAYER_ANGLE],
                           .mix = layer_is_relief(plan->kind) ? mix : float_clamp(mix, 0, 1),
                           .pattern = plan->pattern};
        for (int part = 0; part < LAYER_NUMBER_COUNT - LAYER_COLORS; part++)
            layers->items[index].colors[part / 3].axis[part % 3] =
                float_clamp(values[LAYER_COLORS + part], 0, 1);
        if (plan->pattern == PATTERN_TEXT)
            fit_text(&layers->items[index], stretch);
    }
}

static bool varies(const struct layer_plan *plan, struct period period) {
    for (int number = 0; number < LAYER_NUMBER_COUNT; number++) {
        struct interval range = number_range(plan->numbers[number], period_times(period));
        if (range.low < range.high)
            return true;
    }
    return false;
}

/* A picture's alpha cuts holes, which any picture over it may fill. */
unsigned layering_changes(const struct layering *layering, struct period period) {
    unsigned changes = 0;
    bool has_holes = false;
    for (uint32_t index = 0; index < layering->count; index++) {
        const struct layer_plan *plan = layering->plans[index];
        has_holes |= plan->kind == LAYER_IMAGE && plan->pattern == PATTERN_NONE && plan->texture &&
                     texture_has_alpha(plan->texture);
        if (!varies(plan, period))
            continue;
        if (plan->kind == LAYER_IMAGE)
            changes |= CHANGE_COLOR | (has_holes ? CHANGE_OPTICS : 0U);
        else
            changes |= plan->kind == LAYER_LIGHT ? CHANGE_LIGHT : CHANGE_OPTICS;
    }
    return changes;
}
