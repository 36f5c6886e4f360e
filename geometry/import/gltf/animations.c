#include "geometry/import/gltf/animations.h"

#include <float.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/gltf/materials.h"
#include "geometry/import/gltf/meshes.h"

#define NO_TARGET TARGET_COUNT /* of a property that makes no difference to the picture */
#define LAMP_LIST "/extensions/" GLTF_LAMPS "/lights/"
#define METAL_ROUGH "pbrMetallicRoughness/"
#define EXTENDED "extensions/KHR_materials_"

/* What can be animated: a member of an item of a list. A morph's width is that of its mesh. */
static const struct property {
    const char *list, *member;
    enum asset_target target;
    uint32_t width;
    double factor; /* from the file's unit to the asset's */
} properties[] = {
    {"nodes", "translation", TARGET_TRANSLATION, 3, 1},
    {"nodes", "rotation", TARGET_ROTATION, 4, 1},
    {"nodes", "scale", TARGET_SCALE, 3, 1},
    {"nodes", "weights", TARGET_MORPH_WEIGHTS, 0, 1},
    {"nodes", "extensions/KHR_node_visibility/visible", TARGET_VISIBILITY, 1, 1},
    {"cameras", "perspective/yfov", TARGET_LENS, 1, 1},
    {"cameras", "perspective/aspectRatio", NO_TARGET, 1, 1},
    {"cameras", "perspective/znear", NO_TARGET, 1, 1},
    {"cameras", "perspective/zfar", NO_TARGET, 1, 1},
    {"cameras", "orthographic/ymag", TARGET_VIEW_HEIGHT, 1, 2},
    {"cameras", "orthographic/xmag", NO_TARGET, 1, 1},
    {"cameras", "orthographic/znear", NO_TARGET, 1, 1},
    {"cameras", "orthographic/zfar", NO_TARGET, 1, 1},
    {"lights", "color", TARGET_LAMP_COLOR, 3, 1},
    {"lights", "intensity", TARGET_LAMP_INTENSITY, 1, 1 / GLTF_CANDELA_PER_UNIT},
    {"lights", "range", TARGET_LAMP_RANGE, 1, 1},
    {"lights", "spot/innerConeAngle", TARGET_LAMP_INNER, 1, 1},
    {"lights", "spot/outerConeAngle", TARGET_LAMP_OUTER, 1, 1},
    {"materials", METAL_ROUGH "baseColorFactor", TARGET_BASE_COLOR, 4, 1},
    {"materials", METAL_ROUGH "metallicFactor", TARGET_METAL, 1, 1},
    {"materials", METAL_ROUGH "roughnessFactor", TARGET_ROUGH, 1, 1},
    {"materials", "emissiveFactor", TARGET_EMISSION_COLOR, 3, 1},
    {"materials", "occlusionTexture/strength", NO_TARGET, 1, 1},
    {"materials", EXTENDED "emissive_strength/emissiveStrength", TARGET_EMISSION_STRENGTH, 1, 1},
    {"materials", EXTENDED "ior/ior", TARGET_IOR, 1, 1},
    {"materials", EXTENDED "transmission/transmissionFactor", TARGET_TRANSMISSION, 1, 1},
    {"materials", EXTENDED "volume/thicknessFactor", NO_TARGET, 1, 1},
    {"materials", EXTENDED "specular/specularFactor", TARGET_SPECULAR, 1, 1},
    {"materials", EXTENDED "specular/specularColorFactor", TARGET_SPECULAR_COLOR, 3, 1},
    {"materials", EXTENDED "clearcoat/clearcoatFactor", TARGET_CLEARCOAT, 1, 1},
    {"materials", EXTENDED "clearcoat/clearcoatRoughnessFactor", TARGET_CLEARCOAT_ROUGH, 1, 1},
    {"materials", EXTENDED "sheen/sheenColorFactor", TARGET_SHEEN, 3, 1},
    {"materials", EXTENDED "sheen/sheenRoughnessFactor", TARGET_SHEEN_ROUGH, 1, 1},
};

/* What one channel drives. */
struct aim {
    const struct property *property; /* NULL if it is left out */
    uint32_t index;                  /* in the file's list */
};

static const struct property *find_property(const char *list, const char *member) {
    for (size_t index = 0; index < ARRAY_COUNT(properties); index++)
        if (strcmp(properties[index].list, list) == 0 &&
            strcmp(properties[index].member, member) == 0)
            return &properties[index];
    return NULL;
}

static struct aim follow_pointer(struct gltf *gltf, const json_t *object) {
    static const char *const lists[][2] = {{"/nodes/", "nodes"},
                                           {"/cameras/", "cameras"},
                                           {"/materials/", "materials"},
                                           {LAMP_LIST, "lights"}};
    const char *pointer = gltf_string(gltf, object, "pointer", ""), *member = pointer;
    for (size_t kind = 0; kind < ARRAY_COUNT(lists); kind++) {
        struct span rest = span_of(pointer);
        int64_t index = 0;
        if (!span_starts_with(rest, lists[kind][0]))
            continue;
        rest.begin += strlen(lists[kind][0]);
        if (!span_take_integer(&rest, &index) || *rest.begin != '/' || index < 0 ||
            !gltf_item(gltf, lists[kind][1], (size_t)index)) {
            gltf_report(gltf, object, "pointer", "\"%.120s\" names nothing in the file", pointer);
            break;
        }
        member = rest.begin + 1;
        if (find_property(lists[kind][1], member))
            return (struct aim){find_property(lists[kind][1], member), (uint32_t)index};
    }
    gltf_warn(gltf, object, "pointer", "the animation of \"%.120s\" is left out", member);
    return (struct aim){0};
}

static struct aim find_aim(struct gltf *gltf, const json_t *channel) {
    const json_t *target = gltf_object(gltf, channel, "target");
    if (!gltf_require(gltf, channel, "target") || !gltf_require(gltf, target, "path"))
        return (struct aim){0};
    const char *path = gltf_string(gltf, target, "path", "");
    const json_t *pointer = gltf_extension(gltf, target, "KHR_animation_pointer");
    if (pointer)
        return follow_pointer(gltf, pointer);
    struct aim aim = {find_property("nodes", path), gltf_index(gltf, target, "node", "nodes")};
    if (!aim.property)
        gltf_warn(gltf, target, "path", "the animation of \"%.120s\" is left out", path);
    return aim.index == ASSET_NONE ? (struct aim){0} : aim;
}

/* Many channels share their times. */
static const float *read_times(struct gltf *gltf, struct accessor *input) {
    float *times =
        input->times ? NULL : gltf_keep(gltf, input->object, input->count, sizeof *times);
    for (size_t key = 0; times && key < input->count; key++) {
        times[key] = gltf_finite_number(gltf, input, key, 0);
        if (key > 0 && times[key] < times[key - 1])
            gltf_report(gltf, input->object, NULL,
                        "the time of key %zu is before that of the one before", key);
    }
    if (times)
        input->times = times;
    return gltf->has_failed ? NULL : input->times;
}

static bool read_keys(struct gltf *gltf, const json_t *sampler, struct asset_channel *channel) {
    static const char *const kinds[] = {
        [KEYS_LINEAR] = "LINEAR", [KEYS_STEP] = "STEP", [KEYS_CUBIC] = "CUBICSPLINE"};
    channel->interpolation = (enum asset_interpolation)gltf_choice(gltf, sampler, "interpolation",
                                                                   kinds, ARRAY_COUNT(kinds));
    struct accessor *input = gltf_require(gltf, sampler, "input")
                                 ? gltf_accessor(gltf, sampler, "input", TYPE_SCALAR)
                                 : NULL;
    if (!input || input->count == 0)
        return GLTF_FAIL(gltf, sampler, "input", "there are no keys");
    channel->key_count = (uint32_t)input->count;
    channel->times = read_times(gltf, input);
    return channel->times;
}

/* Of each `given_width` numbers it keeps as many as the channel is wide. */
static bool read_values(struct gltf *gltf, const json_t *sampler, const struct property *property,
                        size_t given_width, struct asset_channel *channel) {
    unsigned type = property->width > 0 ? 1U << property->width : TYPE_SCALAR;
    const struct accessor *output =
        gltf_require(gltf, sampler, "output") ? gltf_accessor(gltf, sampler, "output", type) : NULL;
    size_t count = (size_t)channel->key_count * (channel->interpolation == KEYS_CUBIC ? 3 : 1);
    if (!output)
        return false;
    if (output->count * output->width != count * given_width)
        return GLTF_FAIL(gltf, sampler, "output", "it has %zu elements, but %u keys need %zu",
                         output->count, channel->key_count, count * given_width / output->width);
    float *values = gltf_keep(gltf, sampler, count * channel->width, sizeof *values);
    for (size_t index = 0; values && index < count * channel->width; index++) {
        size_t place = index / channel->width * given_width + index % channel->width;
        float value =
            (float)(property->factor *
                    gltf_finite_number(gltf, output, place / output->width, place % output->width));
        values[index] = float_clamp(value, -FLT_MAX, FLT_MAX);
    }
    channel->values = values;
    return !gltf->has_failed;
}

/* 0 if the node shows no morphs that a channel could drive. */
static size_t count_morphs(struct gltf *gltf, const json_t *object, uint32_t node_index) {
    uint32_t mesh = gltf_index(gltf, gltf_item(gltf, "nodes", node_index), "mesh", "meshes");
    size_t count = mesh == ASSET_NONE ? 0 : gltf->meshes[mesh].morph_count;
    if (count > 0 &&
        gltf_extension(gltf, gltf_item(gltf, "nodes", node_index), "EXT_mesh_gpu_instancing"))
        gltf_warn(gltf, object, NULL, "the animation of the morphs of instances is left out");
    return count;
}

static bool read_channel(struct gltf *gltf, const json_t *object, const json_t *samplers,
                         struct asset_clip *clip) {
    struct asset *asset = gltf->asset;
    struct asset_channel channel = {0};
    const json_t *sampler = json_array_get(samplers, gltf_size(gltf, object, "sampler"));
    if (!gltf_require(gltf, object, "sampler") || !sampler)
        return GLTF_FAIL(gltf, object, "sampler",
                         "the index is out of range, as the animation has %zu",
                         json_array_size(samplers));
    struct aim aim = find_aim(gltf, object);
    if (!read_keys(gltf, sampler, &channel))
        return false;
    clip->seconds = fmax(clip->seconds, channel.times[channel.key_count - 1]);
    if (!aim.property || aim.property->target == NO_TARGET)
        return true;
    size_t width =
        aim.property->width > 0 ? aim.property->width : count_morphs(gltf, object, aim.index);
    if (width == 0)
        return !gltf->has_failed;
    channel.target = aim.property->target;
    channel.index = channel.target <= TARGET_VISIBILITY ? gltf->node_indices[aim.index] : aim.index;
    bool drops_alpha =
        channel.target == TARGET_BASE_COLOR && gltf->materials[aim.index].alpha_mode != ALPHA_BLEND;
    channel.width = (uint32_t)width - drops_alpha;
    if (drops_alpha && gltf->materials[aim.index].alpha_mode == ALPHA_MASK)
        gltf_warn(gltf, object, NULL, "under MASK, the animation of alpha is left out");
    if (!read_values(gltf, sampler, aim.property, width, &channel) ||
        !gltf_check_memory(
            gltf, ARRAY_RESERVE(asset->channels, gltf->channel_capacity, asset->channel_count + 1)))
        return false;
    asset->channels[asset->channel_count++] = channel;
    clip->channel_count++;
    return true;
}

bool gltf_read_animations(struct gltf *gltf) {
    struct asset *asset = gltf->asset;
    const json_t *list = gltf_all(gltf, "animations");
    asset->clips = gltf_allocate(gltf, list, json_array_size(list), sizeof *asset->clips);
    for (size_t index = 0; !gltf->has_failed && index < json_array_size(list); index++) {
        const json_t *object = json_array_get(list, index);
        const json_t *samplers = gltf_list(gltf, object, "samplers");
        const json_t *channels = gltf_list(gltf, object, "channels");
        struct asset_clip *clip = &asset->clips[asset->clip_count++];
        *clip = (struct asset_clip){.name = strdup(gltf_string(gltf, object, "name", "")),
                                    .first_channel = asset->channel_count};
        bool is_read = gltf_check_memory(gltf, clip->name);
        for (size_t place = 0; is_read && place < json_array_size(channels); place++)
            is_read = read_channel(gltf, json_array_get(channels, place), samplers, clip);
    }
    return !gltf->has_failed;
}
