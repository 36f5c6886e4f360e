#include "geometry/import/model/clips.h"

#include <stdio.h>

#include "geometry/base/interval.h"
#include "geometry/import/common/material_spec.h"
#include "geometry/import/model/keys.h"

#define LARGEST_VALUE 1e12 /* as for a script's numbers */

struct clip_entry {
    const struct asset_channel *channel;
    uint32_t clip;
    bool is_constant;
};

static int compare_entry(const struct clip_entry *entry, enum asset_target target, uint32_t index,
                         uint32_t clip) {
    if (entry->channel->target != target)
        return entry->channel->target < target ? -1 : 1;
    if (entry->channel->index != index)
        return entry->channel->index < index ? -1 : 1;
    return (entry->clip > clip) - (entry->clip < clip);
}

static int compare_entries(const void *left, const void *right) {
    const struct clip_entry *a = left, *b = right;
    int order = compare_entry(a, b->channel->target, b->channel->index, b->clip);
    return order ? order : (a->channel > b->channel) - (a->channel < b->channel);
}

bool clips_sort(struct clips *clips) {
    const struct asset *asset = clips->asset;
    size_t count = 0;
    for (size_t clip = 0; clip < asset->clip_count; clip++)
        count += asset->clips[clip].channel_count;
    clips->entries = array_create(count, sizeof *clips->entries);
    if (!clips->entries)
        return false;
    for (uint32_t clip = 0; clip < asset->clip_count; clip++)
        for (size_t index = 0; index < asset->clips[clip].channel_count; index++) {
            const struct asset_channel *channel =
                &asset->channels[asset->clips[clip].first_channel + index];
            clips->entries[clips->count++] =
                (struct clip_entry){channel, clip, keys_are_constant(channel)};
        }
    qsort(clips->entries, count, sizeof *clips->entries, compare_entries);
    return true;
}

double clips_seconds(const struct asset *asset, uint32_t clip) {
    double seconds = clip < asset->clip_count ? asset->clips[clip].seconds : 0;
    for (size_t index = 0; clip == CLIP_ALL && index < asset->clip_count; index++)
        seconds = fmax(seconds, asset->clips[index].seconds);
    return seconds;
}

struct name_list clips_list(const struct asset *asset) {
    struct name_list list = {0};
    for (size_t index = 0; index < asset->clip_count; index++) {
        char number[24], length[24];
        (void)snprintf(number, sizeof number, "%zu", index + 1);
        (void)snprintf(length, sizeof length, "%.3g s", asset->clips[index].seconds);
        name_list_add(&list, *asset->clips[index].name ? asset->clips[index].name : number, length);
    }
    return list;
}

/* CLIP_ALL sorts after every clip, so the entry before its place is the last that there is. */
static const struct clip_entry *find_entry(const struct clips *clips, uint32_t clip,
                                           enum asset_target target, uint32_t index) {
    size_t low = 0, high = clip == CLIP_NONE ? 0 : clips->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_entry(&clips->entries[middle], target, index, clip) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const struct clip_entry *entry = low > 0 ? &clips->entries[low - 1] : NULL;
    return entry && compare_entry(entry, target, index, clip == CLIP_ALL ? entry->clip : clip) == 0
               ? entry
               : NULL;
}

bool clips_drive(const struct clips *clips, struct clip_targets targets) {
    for (enum asset_target target = targets.first; target <= targets.last; target++)
        if (find_entry(clips, CLIP_ALL, target, targets.index))
            return true;
    return false;
}

bool clips_vary(const struct clips *clips, uint32_t clip, struct clip_targets targets) {
    for (enum asset_target target = targets.first; target <= targets.last; target++) {
        const struct clip_entry *entry = find_entry(clips, clip, target, targets.index);
        if (entry && !entry->is_constant)
            return true;
    }
    return false;
}

bool clips_jump(const struct clips *clips, struct clip_time from, double to,
                struct clip_targets targets) {
    for (enum asset_target target = targets.first; target <= targets.last; target++) {
        const struct clip_entry *entry = find_entry(clips, from.clip, target, targets.index);
        if (entry && !entry->is_constant && keys_jump(entry->channel, from.seconds, to))
            return true;
    }
    return false;
}

void clips_sample(const struct clips *clips, struct clip_time at, enum asset_target target,
                  uint32_t index, double *values, size_t count) {
    const struct clip_entry *entry = find_entry(clips, at.clip, target, index);
    if (entry)
        keys_sample(entry->channel, entry->is_constant ? entry->channel->times[0] : at.seconds,
                    values, count < entry->channel->width ? count : entry->channel->width);
}

struct transform clips_node_to_parent(const struct clips *clips, struct clip_time at,
                                      uint32_t node) {
    const struct asset_node *own = &clips->asset->nodes[node];
    if (!find_entry(clips, at.clip, TARGET_TRANSLATION, node) &&
        !find_entry(clips, at.clip, TARGET_ROTATION, node) &&
        !find_entry(clips, at.clip, TARGET_SCALE, node))
        return own->to_parent;
    struct asset_placement placement = own->rest;
    clips_sample(clips, at, TARGET_TRANSLATION, node, placement.translation, 3);
    clips_sample(clips, at, TARGET_ROTATION, node, placement.rotation, 4);
    clips_sample(clips, at, TARGET_SCALE, node, placement.scale, 3);
    return asset_transform_of(&placement);
}

struct transform clips_node_to_whole(const struct clips *clips, struct clip_time at,
                                     uint32_t node) {
    struct transform whole = transform_identity();
    for (; node != ASSET_NONE; node = clips->asset->nodes[node].parent_index) {
        struct transform outer = clips_node_to_parent(clips, at, node);
        whole = transform_compose(&outer, &whole);
    }
    return whole;
}

static double number_at(const struct clips *clips, struct clip_time at, enum asset_target target,
                        uint32_t index, double rest, double most) {
    clips_sample(clips, at, target, index, &rest, 1);
    return interval_clamp((struct interval){0, most}, rest);
}

static vec3 color_at(const struct clips *clips, struct clip_time at, enum asset_target target,
                     uint32_t index, vec3 rest, double most) {
    double values[3] = {rest.x, rest.y, rest.z};
    clips_sample(clips, at, target, index, values, 3);
    for (int channel = 0; channel < 3; channel++)
        rest.axis[channel] = (float)interval_clamp((struct interval){0, most}, values[channel]);
    return rest;
}

bool clips_show_node(const struct clips *clips, struct clip_time at, uint32_t node) {
    for (; node != ASSET_NONE; node = clips->asset->nodes[node].parent_index)
        if (number_at(clips, at, TARGET_VISIBILITY, node, !clips->asset->nodes[node].is_hidden,
                      1) == 0)
            return false;
    return true;
}

struct asset_camera clips_camera(const struct clips *clips, struct clip_time at, uint32_t index) {
    struct asset_camera camera = clips->asset->cameras[index];
    camera.lens_radians = number_at(clips, at, TARGET_LENS, index, camera.lens_radians, PI);
    camera.height = number_at(clips, at, TARGET_VIEW_HEIGHT, index, camera.height, LARGEST_VALUE);
    return camera;
}

struct asset_lamp clips_lamp(const struct clips *clips, struct clip_time at, uint32_t index) {
    struct asset_lamp lamp = clips->asset->lamps[index];
    lamp.color = color_at(clips, at, TARGET_LAMP_COLOR, index, lamp.color, LARGEST_VALUE);
    lamp.intensity =
        number_at(clips, at, TARGET_LAMP_INTENSITY, index, lamp.intensity, LARGEST_VALUE);
    lamp.range = number_at(clips, at, TARGET_LAMP_RANGE, index, lamp.range, LARGEST_VALUE);
    lamp.outer_radians = number_at(clips, at, TARGET_LAMP_OUTER, index, lamp.outer_radians, PI);
    lamp.inner_radians =
        number_at(clips, at, TARGET_LAMP_INNER, index, lamp.inner_radians, lamp.outer_radians);
    return lamp;
}

static vec3 emission_at(const struct clips *clips, struct clip_time at, uint32_t index) {
    const struct material_spec *spec = &clips->asset->materials[index];
    vec3 color =
        color_at(clips, at, TARGET_EMISSION_COLOR, index, spec->emission_color, MAX_EMISSION);
    double strength = number_at(clips, at, TARGET_EMISSION_STRENGTH, index, spec->emission_strength,
                                MAX_EMISSION);
    return vec3_min(vec3_scale(color, (float)strength), vec3_all((float)MAX_EMISSION));
}

struct material clips_material(const struct clips *clips, struct clip_time at, uint32_t index,
                               struct material rest) {
    const struct {
        enum asset_target target;
        float *share;
    } shares[] = {{TARGET_METAL, &rest.metal},
                  {TARGET_ROUGH, &rest.rough},
                  {TARGET_TRANSMISSION, &rest.transmission},
                  {TARGET_SPECULAR, &rest.specular},
                  {TARGET_CLEARCOAT, &rest.clearcoat},
                  {TARGET_CLEARCOAT_ROUGH, &rest.clearcoat_rough},
                  {TARGET_SHEEN_ROUGH, &rest.sheen_rough}};
    for (size_t item = 0; item < ARRAY_COUNT(shares); item++)
        *shares[item].share =
            (float)number_at(clips, at, shares[item].target, index, *shares[item].share, 1);
    double base[4] = {[3] = rest.alpha};
    clips_sample(clips, at, TARGET_BASE_COLOR, index, base, 4);
    rest.alpha = (float)interval_clamp((struct interval){0, 1}, base[3]);
    rest.color = color_at(clips, at, TARGET_BASE_COLOR, index, rest.color, 1);
    rest.ior = (float)fmax(number_at(clips, at, TARGET_IOR, index, rest.ior, MAX_IOR), 1);
    rest.specular_color =
        color_at(clips, at, TARGET_SPECULAR_COLOR, index, rest.specular_color, MAX_SPECULAR_COLOR);
    rest.sheen = color_at(clips, at, TARGET_SHEEN, index, rest.sheen, 1);
    rest.emission = emission_at(clips, at, index);
    return rest;
}
