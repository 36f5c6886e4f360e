#include "geometry/import/gltf/materials.h"

#include <float.h>

#include "geometry/base/array.h"
#include "geometry/import/common/groups.h"
#include "geometry/import/gltf/textures.h"

/* A specular colour under this is that of a non-metal, which is about 0.04. */
#define MOST_DIELECTRIC_SPECULAR 0.1f
/* A diffuse colour under this is darker than any paint. */
#define MOST_METAL_DIFFUSE 0.02f
#define MOST_COLOR_GAIN 4.0f /* only keeps a damaged file's numbers sane */
#define USUAL_CUTOFF 0.5f
/* With the usual index, a specular colour this many times white reflects all light head on. */
#define FULL_SPECULAR_COLOR 25.0f
enum { MAX_CUTOFF = 2 }; /* any above 1 hides everything */

/* One material on its way into the asset. */
struct reading {
    struct gltf *gltf;
    const json_t *object;
    struct gltf_material *notes;
    struct material_spec *spec;
    struct material *material;
};

static const json_t *extension(const struct reading *reading, const char *name) {
    return gltf_extension(reading->gltf, reading->object, name);
}

static float held(double value, float limit) {
    return (float)fmin(fmax(value, 0), limit);
}

static float number_in(const struct reading *reading, const json_t *object, const char *key,
                       float usual, float limit) {
    return held(gltf_number(reading->gltf, object, key, usual), limit);
}

static vec3 color_in(const struct reading *reading, const json_t *object, const char *key,
                     float usual, float limit) {
    double color[3] = {usual, usual, usual};
    (void)gltf_numbers(reading->gltf, object, key, 3, color);
    return vec3_make(held(color[0], limit), held(color[1], limit), held(color[2], limit));
}

static void read_map(const struct reading *reading, enum map_kind kind, int channel,
                     const json_t *object, const char *key) {
    gltf_read_map(reading->gltf, reading->notes, kind, object, key);
    reading->spec->maps[kind].map.channel = channel;
}

static void read_base_color(const struct reading *reading, const json_t *object,
                            const char *factor_key, const char *map_key) {
    static const char *const modes[] = {
        [ALPHA_OPAQUE] = "OPAQUE", [ALPHA_MASK] = "MASK", [ALPHA_BLEND] = "BLEND"};
    double color[4] = {1, 1, 1, 1};
    (void)gltf_numbers(reading->gltf, object, factor_key, 4, color);
    reading->material->color = vec3_make(held(color[0], 1), held(color[1], 1), held(color[2], 1));
    read_map(reading, MAP_COLOR, 0, object, map_key);
    size_t mode =
        gltf_choice(reading->gltf, reading->object, "alphaMode", modes, ARRAY_COUNT(modes));
    float alpha = held(color[3], 1),
          cutoff = number_in(reading, reading->object, "alphaCutoff", USUAL_CUTOFF, MAX_CUTOFF);
    mode = mode == ALPHA_MASK && cutoff <= 0 ? ALPHA_OPAQUE : mode;
    reading->notes->alpha_mode = (enum alpha_mode)mode;
    reading->spec->ignores_color_alpha = mode == ALPHA_OPAQUE;
    reading->material->alpha = mode == ALPHA_BLEND                    ? alpha
                               : mode == ALPHA_MASK && alpha < cutoff ? 0
                                                                      : 1;
    reading->spec->cutoff = mode == ALPHA_MASK && alpha >= cutoff ? cutoff / alpha : 0;
}

/* The older model is a coat whose reflectance head on is the specular colour. Over next to no
 * diffuse colour that is a metal, which unlike a coat throws its light on. */
static void read_specular_glossiness(const struct reading *reading, const json_t *object) {
    struct material *material = reading->material;
    struct map_spec *maps = reading->spec->maps;
    vec3 specular = color_in(reading, object, "specularFactor", 1, 1);
    read_map(reading, MAP_SPECULAR_COLOR, 0, object, "specularGlossinessTexture");
    read_map(reading, MAP_ROUGH, MAP_CHANNEL_ALPHA, object, "specularGlossinessTexture");
    maps[MAP_ROUGH].map.is_gloss = true;
    material->rough = 1 - number_in(reading, object, "glossinessFactor", 1, 1);
    if (vec3_largest(specular) > MOST_DIELECTRIC_SPECULAR &&
        vec3_largest(material->color) < MOST_METAL_DIFFUSE && !maps[MAP_COLOR].name &&
        !maps[MAP_SPECULAR_COLOR].name) {
        material->metal = 1;
        material->color = specular;
    } else {
        material->specular_color = vec3_scale(specular, FULL_SPECULAR_COLOR);
    }
}

/* An index of 0 stands for infinity, under which the specular colour is itself the reflectance. */
static void read_coat(const struct reading *reading) {
    struct material *material = reading->material;
    const json_t *specular = extension(reading, "KHR_materials_specular");
    material->specular = number_in(reading, specular, "specularFactor", 1, 1);
    material->specular_color =
        color_in(reading, specular, "specularColorFactor", 1, MAX_SPECULAR_COLOR);
    read_map(reading, MAP_SPECULAR, MAP_CHANNEL_ALPHA, specular, "specularTexture");
    read_map(reading, MAP_SPECULAR_COLOR, 0, specular, "specularColorTexture");
    float ior =
        number_in(reading, extension(reading, "KHR_materials_ior"), "ior", USUAL_IOR, MAX_IOR);
    if (ior > 0)
        material->ior = float_max(ior, 1);
    else
        material->specular_color = vec3_scale(material->specular_color, FULL_SPECULAR_COLOR);
}

static void read_layers(const struct reading *reading) {
    struct material *material = reading->material;
    const json_t *clearcoat = extension(reading, "KHR_materials_clearcoat");
    const json_t *sheen = extension(reading, "KHR_materials_sheen");
    material->clearcoat = number_in(reading, clearcoat, "clearcoatFactor", 0, 1);
    material->clearcoat_rough = number_in(reading, clearcoat, "clearcoatRoughnessFactor", 0, 1);
    material->sheen = color_in(reading, sheen, "sheenColorFactor", 0, 1);
    material->sheen_rough = number_in(reading, sheen, "sheenRoughnessFactor", 0, 1);
    read_map(reading, MAP_CLEARCOAT, MAP_CHANNEL_RED, clearcoat, "clearcoatTexture");
    read_map(reading, MAP_CLEARCOAT_ROUGH, MAP_CHANNEL_GREEN, clearcoat,
             "clearcoatRoughnessTexture");
    read_map(reading, MAP_CLEARCOAT_NORMAL, 0, clearcoat, "clearcoatNormalTexture");
    read_map(reading, MAP_SHEEN, 0, sheen, "sheenColorTexture");
    read_map(reading, MAP_SHEEN_ROUGH, MAP_CHANNEL_ALPHA, sheen, "sheenRoughnessTexture");
}

/* Rays find the true thickness, so the file's only tells a body from a wall. */
static void read_glass(const struct reading *reading) {
    struct material *material = reading->material;
    const json_t *transmission = extension(reading, "KHR_materials_transmission");
    const json_t *volume = extension(reading, "KHR_materials_volume");
    if (!transmission)
        return;
    material->transmission = number_in(reading, transmission, "transmissionFactor", 0, 1);
    read_map(reading, MAP_TRANSMISSION, MAP_CHANNEL_RED, transmission, "transmissionTexture");
    material->is_thin = number_in(reading, volume, "thicknessFactor", 0, 1) <= 0;
    float distance = number_in(reading, volume, "attenuationDistance", 0, FLT_MAX);
    if (distance > 0)
        material->absorption =
            material_absorption(color_in(reading, volume, "attenuationColor", 1, 1), distance);
}

static void read_translucency(const struct reading *reading) {
    const json_t *object = extension(reading, "KHR_materials_diffuse_transmission");
    reading->material->translucent = number_in(reading, object, "diffuseTransmissionFactor", 0, 1);
    if (reading->material->translucent > 0 &&
        (json_object_get(object, "diffuseTransmissionTexture") ||
         json_object_get(object, "diffuseTransmissionColorTexture") ||
         !vec3_equal(color_in(reading, object, "diffuseTransmissionColorFactor", 1, 1),
                     reading->material->color)))
        gltf_warn(
            reading->gltf, object, NULL,
            "diffuse transmission takes the base colour; its own colour and maps are left out");
}

static void warn_of_effects(const struct reading *reading) {
    static const char *const effects[][2] = {{"KHR_materials_anisotropy", "anisotropyStrength"},
                                             {"KHR_materials_iridescence", "iridescenceFactor"},
                                             {"KHR_materials_dispersion", "dispersion"}};
    for (size_t index = 0; index < ARRAY_COUNT(effects); index++)
        if (number_in(reading, extension(reading, effects[index][0]), effects[index][1], 0, 1) > 0)
            gltf_warn(reading->gltf, reading->object, NULL, "%s cannot be shown, and is left out",
                      effects[index][0]);
}

static void read_metal_roughness(const struct reading *reading, const json_t *object) {
    reading->material->metal = number_in(reading, object, "metallicFactor", 1, 1);
    reading->material->rough = number_in(reading, object, "roughnessFactor", 1, 1);
    read_map(reading, MAP_METAL, MAP_CHANNEL_BLUE, object, "metallicRoughnessTexture");
    read_map(reading, MAP_ROUGH, MAP_CHANNEL_GREEN, object, "metallicRoughnessTexture");
    read_coat(reading);
    read_layers(reading);
    read_glass(reading);
    read_translucency(reading);
    warn_of_effects(reading);
}

static void read_emission(const struct reading *reading) {
    struct material_spec *spec = reading->spec;
    const float most = (float)MAX_EMISSION;
    spec->emission_color = color_in(reading, reading->object, "emissiveFactor", 0, most);
    spec->emission_strength =
        number_in(reading, extension(reading, "KHR_materials_emissive_strength"),
                  "emissiveStrength", 1, most);
    spec->material.emission =
        vec3_min(vec3_scale(spec->emission_color, spec->emission_strength), vec3_all(most));
    spec->is_double_sided = gltf_flag(reading->gltf, reading->object, "doubleSided", false);
    read_map(reading, MAP_EMISSION, 0, reading->object, "emissiveTexture");
}

/* What a Blender material needs beyond glTF's. Each map of a number has a picture and a channel of
 * its own, so that an artist's files need not be packed anew. */
static void read_own_extension(const struct reading *reading, const json_t *object) {
    static const char *const keys[MAP_KIND_COUNT] = {
        [MAP_ALPHA] = "alphaTexture",         [MAP_MIRROR] = "mirrorTexture",
        [MAP_METAL] = "metallicTexture",      [MAP_ROUGH] = "roughnessTexture",
        [MAP_SPECULAR] = "specularTexture",   [MAP_TRANSMISSION] = "transmissionTexture",
        [MAP_CLEARCOAT] = "clearcoatTexture", [MAP_CLEARCOAT_ROUGH] = "clearcoatRoughnessTexture"};
    struct gltf *gltf = reading->gltf;
    struct material *material = reading->material;
    material->color =
        vec3_scale(material->color, number_in(reading, object, "colorGain", 1, MOST_COLOR_GAIN));
    material->mirror = color_in(reading, object, "mirrorFactor", 0, 1);
    material->filter = color_in(reading, object, "filterFactor", 0, 1);
    material->translucent =
        number_in(reading, object, "translucentFactor", material->translucent, 1);
    material->visibility =
        (gltf_flag(gltf, object, "hiddenFromCamera", false) ? HIDDEN_FROM_CAMERA : 0u) |
        (gltf_flag(gltf, object, "hiddenFromShadow", false) ? HIDDEN_FROM_SHADOW : 0u) |
        (gltf_flag(gltf, object, "holdout", false) ? VISIBLE_AS_HOLDOUT : 0u);
    material->is_single_bounce = gltf_flag(gltf, object, "singleBounce", false);
    material->is_burley = gltf_flag(gltf, object, "burley", false);
    reading->spec->ignores_color_alpha |= gltf_flag(gltf, object, "ignoresColorAlpha", false);
    for (enum map_kind kind = 0; kind < MAP_KIND_COUNT; kind++) {
        const json_t *use = keys[kind] ? gltf_object(gltf, object, keys[kind]) : NULL;
        size_t channel = gltf_size(gltf, use, "channel");
        if (channel >= MAP_CHANNEL_COUNT)
            gltf_report(gltf, use, "channel", "expected a number from 0 to %d", MAP_CHANNEL_ALPHA);
        else if (use)
            read_map(reading, kind, (int)channel, object, keys[kind]);
    }
}

static void read_material(const struct reading *reading) {
    const json_t *modern = gltf_object(reading->gltf, reading->object, "pbrMetallicRoughness");
    const json_t *older = extension(reading, "KHR_materials_pbrSpecularGlossiness");
    if (older)
        read_base_color(reading, older, "diffuseFactor", "diffuseTexture");
    else
        read_base_color(reading, modern, "baseColorFactor", "baseColorTexture");
    reading->material->is_unlit = extension(reading, "KHR_materials_unlit") != NULL;
    if (reading->material->is_unlit)
        return;
    reading->material->is_metal_rough = true;
    read_map(reading, MAP_NORMAL, 0, reading->object, "normalTexture");
    if (older)
        read_specular_glossiness(reading, older);
    else
        read_metal_roughness(reading, modern);
    read_emission(reading);
    read_own_extension(reading, extension(reading, "PATCHLIGHT_material"));
}

bool gltf_read_materials(struct gltf *gltf) {
    struct asset *asset = gltf->asset;
    const json_t *list = gltf_all(gltf, "materials");
    size_t count = json_array_size(list);
    asset->materials = gltf_allocate(gltf, list, count + 1, sizeof *asset->materials);
    gltf->materials = gltf_borrow(gltf, list, count + 1, sizeof *gltf->materials);
    for (size_t index = 0; index <= count && !gltf->has_failed; index++) {
        struct material_spec *spec = gltf->materials[index].spec =
            &asset->materials[asset->material_count++];
        const json_t *object = json_array_get(list, index);
        *spec = material_spec_default();
        spec->vertices_replace_color = !object;
        if (!object)
            break;
        read_material(
            &(struct reading){gltf, object, &gltf->materials[index], spec, &spec->material});
        (void)gltf_check_memory(
            gltf, groups_name_material(asset, span_of(gltf_string(gltf, object, "name", "")),
                                       &spec->material));
    }
    return !gltf->has_failed;
}

/* The cutoff then applies to a product, so the picture can no longer be cut beforehand. */
bool gltf_heed_vertex_alpha(struct gltf *gltf, uint32_t material_index) {
    struct material_spec *spec = gltf->materials[material_index].spec;
    if (gltf->materials[material_index].alpha_mode == ALPHA_OPAQUE)
        return false;
    spec->material.has_vertex_alpha = true;
    spec->material.vertex_cutoff = float_max(spec->material.vertex_cutoff, spec->cutoff);
    spec->cutoff = 0;
    return true;
}
