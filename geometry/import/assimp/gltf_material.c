/* A glTF 2 material. Assimp gives its core and its maps, and the JSON its extensions' numbers. */
#include <assimp/GltfMaterial.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/translation.h"

/* A specular colour under this is that of a non-metal, which is about 0.04. */
#define MOST_DIELECTRIC_SPECULAR 0.1f
/* A diffuse colour under this is darker than any paint. */
#define MOST_METAL_DIFFUSE 0.02f
#define GLTF_USUAL_CUTOFF 0.5f
/* With the usual index, a specular colour this many times white reflects all light head on. */
#define FULL_SPECULAR_COLOR 25.0f
/* Bounds that only keep a damaged file's numbers sane. Any cutoff above 1 hides everything. */
enum { MAX_CUTOFF = 2, MAX_NORMAL_STRENGTH = 100, MAX_SPECULAR_COLOR = 1000 };

static float number_from(const json_t *value, float usual, float limit) {
    return json_is_number(value) ? (float)fmin(fmax(json_number_value(value), 0), limit) : usual;
}

static float number_in(const json_t *object, const char *key, float usual, float limit) {
    return number_from(json_object_get(object, key), usual, limit);
}

static vec3 color_in(const json_t *object, const char *key, float usual, float limit) {
    vec3 color;
    for (size_t channel = 0; channel < 3; channel++)
        color.axis[channel] =
            number_from(json_array_get(json_object_get(object, key), channel), usual, limit);
    return color;
}

/* session_prepare_gltf has named the material by its place in the file; it gets its name back. */
static const json_t *find_extensions(struct translation *translation) {
    const json_t *originals = translation->session->gltf_materials;
    if (!originals)
        return NULL;
    const json_t *material = json_array_get(originals, strtoul(translation->name.data, NULL, 10));
    const char *name = json_string_value(json_object_get(material, "name"));
    (void)snprintf(translation->name.data, sizeof translation->name.data, "%s", name ? name : "");
    return json_object_get(material, "extensions");
}

static void read_opacity(struct translation *translation) {
    struct material_spec *spec = &translation->record.spec;
    struct aiString mode = {0};
    struct aiColor4D color = {1, 1, 1, 1};
    (void)aiGetMaterialString(translation->source, AI_MATKEY_GLTF_ALPHAMODE, &mode);
    (void)aiGetMaterialColor(translation->source, AI_MATKEY_COLOR_DIFFUSE, &color);
    float alpha = float_clamp(color.a, 0, 1);
    float cutoff =
        translation_number(translation, GLTF_USUAL_CUTOFF, MAX_CUTOFF, AI_MATKEY_GLTF_ALPHACUTOFF);
    bool is_blended = strcmp(mode.data, "BLEND") == 0;
    bool is_masked = strcmp(mode.data, "MASK") == 0 && cutoff > 0;
    spec->ignores_color_alpha = !is_blended && !is_masked;
    spec->material.alpha = is_blended ? alpha : is_masked && alpha < cutoff ? 0 : 1;
    spec->cutoff = is_masked && alpha >= cutoff ? cutoff / alpha : 0;
}

/* The older model is a coat whose reflectance head on is the specular colour. Over next to no
 * diffuse colour that is a metal, which unlike a coat throws its light on. */
static void read_specular_glossiness(struct translation *translation, float gloss) {
    struct material_record *record = &translation->record;
    struct material *material = &record->spec.material;
    vec3 specular = translation_color(translation, vec3_all(1), 1, AI_MATKEY_COLOR_SPECULAR);
    translation_map(translation, MAP_SPECULAR_COLOR, aiTextureType_SPECULAR, 0);
    translation_map(translation, MAP_ROUGH, aiTextureType_SPECULAR, 0);
    record->spec.maps[MAP_ROUGH].map.channel = MAP_CHANNEL_ALPHA;
    record->spec.maps[MAP_ROUGH].map.is_gloss = true;
    material->is_metal_rough = true;
    material->rough = 1 - gloss;
    if (vec3_largest(specular) > MOST_DIELECTRIC_SPECULAR &&
        vec3_largest(material->color) < MOST_METAL_DIFFUSE && !*record->names[MAP_COLOR] &&
        !*record->names[MAP_SPECULAR_COLOR]) {
        material->metal = 1;
        material->color = specular;
    } else {
        material->specular_color = vec3_scale(specular, FULL_SPECULAR_COLOR);
    }
}

/* An index of 0 stands for infinity, under which the specular colour is itself the reflectance. */
static void read_coat(const json_t *extensions, struct material *material) {
    const json_t *specular = json_object_get(extensions, "KHR_materials_specular");
    material->specular = number_in(specular, "specularFactor", 1, 1);
    material->specular_color = color_in(specular, "specularColorFactor", 1, MAX_SPECULAR_COLOR);
    float ior =
        number_in(json_object_get(extensions, "KHR_materials_ior"), "ior", USUAL_IOR, MAX_IOR);
    if (ior > 0)
        material->ior = float_max(ior, 1);
    else
        material->specular_color = vec3_scale(material->specular_color, FULL_SPECULAR_COLOR);
}

static void read_layers(const json_t *extensions, struct material *material) {
    const json_t *clearcoat = json_object_get(extensions, "KHR_materials_clearcoat");
    const json_t *sheen = json_object_get(extensions, "KHR_materials_sheen");
    material->clearcoat = number_in(clearcoat, "clearcoatFactor", 0, 1);
    material->clearcoat_rough = number_in(clearcoat, "clearcoatRoughnessFactor", 0, 1);
    material->sheen = color_in(sheen, "sheenColorFactor", 0, 1);
    material->sheen_rough = number_in(sheen, "sheenRoughnessFactor", 0, 1);
}

/* Rays find the true thickness, so the file's only tells a body from a wall. */
static void read_glass(const json_t *extensions, struct material *material) {
    const json_t *volume = json_object_get(extensions, "KHR_materials_volume");
    material->transmission = number_in(json_object_get(extensions, "KHR_materials_transmission"),
                                       "transmissionFactor", 0, 1);
    if (material->transmission <= 0)
        return;
    material->is_thin = number_in(volume, "thicknessFactor", 0, 1) <= 0;
    float distance = number_in(volume, "attenuationDistance", 0, FLT_MAX);
    if (distance > 0)
        material->absorption =
            material_absorption(color_in(volume, "attenuationColor", 1, 1), distance);
}

/* The specular maps come in the slots that session_prepare_gltf moved them to. */
static void read_lobe_maps(struct translation *translation, const json_t *extensions) {
    static const struct {
        enum map_kind kind;
        int channel;
        enum aiTextureType type;
        unsigned index;
    } slots[] = {{MAP_METAL, MAP_CHANNEL_BLUE, aiTextureType_UNKNOWN, 0},
                 {MAP_ROUGH, MAP_CHANNEL_GREEN, aiTextureType_UNKNOWN, 0},
                 {MAP_SPECULAR, MAP_CHANNEL_ALPHA, aiTextureType_LIGHTMAP, 0},
                 {MAP_SPECULAR_COLOR, 0, AI_MATKEY_VOLUME_THICKNESS_TEXTURE},
                 {MAP_CLEARCOAT, MAP_CHANNEL_RED, AI_MATKEY_CLEARCOAT_TEXTURE},
                 {MAP_CLEARCOAT_ROUGH, MAP_CHANNEL_GREEN, AI_MATKEY_CLEARCOAT_ROUGHNESS_TEXTURE},
                 {MAP_CLEARCOAT_NORMAL, 0, AI_MATKEY_CLEARCOAT_NORMAL_TEXTURE},
                 {MAP_SHEEN, 0, AI_MATKEY_SHEEN_COLOR_TEXTURE},
                 {MAP_SHEEN_ROUGH, MAP_CHANNEL_ALPHA, AI_MATKEY_SHEEN_ROUGHNESS_TEXTURE},
                 {MAP_TRANSMISSION, MAP_CHANNEL_RED, AI_MATKEY_TRANSMISSION_TEXTURE}};
    struct map_spec *maps = translation->record.spec.maps;
    for (size_t slot = 0; slot < ARRAY_COUNT(slots); slot++) {
        if (extensions || slots[slot].type == aiTextureType_UNKNOWN)
            translation_map(translation, slots[slot].kind, slots[slot].type, slots[slot].index);
        maps[slots[slot].kind].map.channel = slots[slot].channel;
    }
    maps[MAP_CLEARCOAT_NORMAL].map.strength =
        translation_number(translation, 1, MAX_NORMAL_STRENGTH,
                           AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_CLEARCOAT, 2));
}

static void read_metal_roughness(struct translation *translation, const json_t *extensions) {
    struct material *material = &translation->record.spec.material;
    material->is_metal_rough = true;
    material->metal = translation_number(translation, 1, 1, AI_MATKEY_METALLIC_FACTOR);
    material->rough = translation_number(translation, 1, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    read_coat(extensions, material);
    read_layers(extensions, material);
    read_glass(extensions, material);
    read_lobe_maps(translation, extensions);
}

void translation_read_gltf(struct translation *translation) {
    struct material_spec *spec = &translation->record.spec;
    struct material *material = &spec->material;
    const json_t *extensions = find_extensions(translation);
    read_opacity(translation);
    material->is_unlit =
        translation_integer(translation, 0, AI_MATKEY_SHADING_MODEL) == aiShadingMode_Unlit;
    if (material->is_unlit)
        return;
    float gloss = translation_number(translation, -1, 1, AI_MATKEY_GLOSSINESS_FACTOR);
    if (gloss >= 0)
        read_specular_glossiness(translation, gloss);
    else
        read_metal_roughness(translation, extensions);
    float strength = number_in(json_object_get(extensions, "KHR_materials_emissive_strength"),
                               "emissiveStrength", 1, (float)MAX_EMISSION);
    material->emission =
        vec3_min(vec3_scale(material->emission, strength), vec3_all((float)MAX_EMISSION));
    translation_map(translation, MAP_EMISSION, aiTextureType_EMISSIVE, 0);
    translation_map(translation, MAP_NORMAL, aiTextureType_NORMALS, 0);
    spec->maps[MAP_NORMAL].map.strength =
        translation_number(translation, 1, MAX_NORMAL_STRENGTH,
                           AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0));
}
