/* A material of FBX, Collada, 3DS or glTF 1: Phong's, to which FBX exporters add physical values.
 */
#include <float.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/translation.h"

#define COLLADA_FILLED_IN_SPECULAR 0.4f
/* Assimp's keys for the properties of Maya's and 3ds Max's materials. */
#define MAYA(name) "$raw.Maya|" name
#define MAX_PBR(name) "$raw.3dsMax|main|" name
#define MAX_PHYSICAL(name) "$raw.3dsMax|Parameters|" name
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Of the first key that the material has. */
static float first_number(const struct translation *translation, float usual, float limit,
                          const char *const *keys) {
    for (; *keys; keys++) {
        float value = translation_number(translation, -1, limit, *keys, 0, 0);
        if (value >= 0)
            return value;
    }
    return usual;
}

static void read_maps(struct translation *translation) {
    static const struct {
        enum map_kind kind;
        enum aiTextureType type;
    } maps[] = {
        {MAP_ALPHA, aiTextureType_OPACITY},           {MAP_METAL, aiTextureType_METALNESS},
        {MAP_ROUGH, aiTextureType_DIFFUSE_ROUGHNESS}, {MAP_EMISSION, aiTextureType_EMISSIVE},
        {MAP_EMISSION, aiTextureType_EMISSION_COLOR}, {MAP_NORMAL, aiTextureType_NORMALS},
        {MAP_NORMAL, aiTextureType_NORMAL_CAMERA},    {MAP_BUMP, aiTextureType_HEIGHT}};
    for (size_t index = 0; index < ARRAY_COUNT(maps); index++)
        translation_map(translation, maps[index].kind, maps[index].type, 0);
}

/* Blender writes metal as reflectivity. In FBX it adds roughness as shininess, and half its
 * specular level. Its Collada is Lambert's, and says no more. */
static void read_blender(struct translation *translation) {
    const float usual_rough = 0.5f;
    struct material_spec *spec = &translation->record.spec;
    spec->material.metal = translation_number(translation, 0, 1, AI_MATKEY_REFLECTIVITY);
    if (translation->session->format == IMPORT_COLLADA) {
        spec->material.is_metal_rough = spec->material.metal > 0;
        spec->material.rough = spec->material.metal > 0 ? usual_rough : 0;
        return;
    }
    spec->material.is_metal_rough = true;
    translation_map(translation, MAP_ROUGH, aiTextureType_SHININESS, 0);
    material_spec_set_specular_level(
        spec, 2 * translation_number(translation, 0.25f, 1, AI_MATKEY_SHININESS_STRENGTH));
}

/* 3ds Max may give glossiness, whose map Assimp files under shininess. */
static void read_roughness(struct translation *translation) {
    struct material_spec *spec = &translation->record.spec;
    float value =
        first_number(translation, -1, 1,
                     KEYS(MAYA("specularRoughness"), MAYA("roughness"), MAX_PBR("roughness"),
                          MAX_PBR("glossiness"), MAX_PHYSICAL("roughness")));
    bool is_gloss = translation_integer(translation, 0, MAX_PBR("useGlossiness"), 0, 0) == 1 ||
                    translation_integer(translation, 0, MAX_PHYSICAL("roughness_inv"), 0, 0) == 1;
    if (value >= 0)
        spec->material.rough = is_gloss ? 1 - value : value;
    if (is_gloss)
        translation_map(translation, MAP_ROUGH, aiTextureType_SHININESS, 0);
    spec->maps[MAP_ROUGH].map.is_gloss = is_gloss;
}

static void read_physical(struct translation *translation) {
    struct material *material = &translation->record.spec.material;
    material->is_metal_rough = true;
    read_roughness(translation);
    material->specular = first_number(translation, 1, 1, KEYS(MAYA("specular")));
    material->ior = float_max(first_number(translation, USUAL_IOR, MAX_IOR,
                                           KEYS(MAYA("specularIOR"), MAX_PHYSICAL("trans_ior"))),
                              1);
    material->clearcoat =
        first_number(translation, 0, 1, KEYS(MAYA("coat"), MAX_PHYSICAL("coating")));
    material->clearcoat_rough = first_number(
        translation, 0, 1, KEYS(MAYA("coatRoughness"), MAX_PHYSICAL("coat_roughness")));
    material->sheen =
        vec3_scale(translation_color(translation, vec3_all(1), 1, MAYA("sheenColor"), 0, 0),
                   first_number(translation, 0, 1, KEYS(MAYA("sheen"))));
    material->sheen_rough =
        first_number(translation, USUAL_SHEEN_ROUGH, 1, KEYS(MAYA("sheenRoughness")));
    material->transmission =
        first_number(translation, 0, 1, KEYS(MAYA("transmission"), MAX_PHYSICAL("transparency")));
    /* Opacity is how the exporter stands in for the same transparency. */
    if (material->transmission > 0)
        material->alpha = 1;
}

/* Maya gives its matt Lambert material a reflectivity of 1 in Collada files. Assimp's name for that
 * shading is Gouraud. */
static bool is_matt(const struct translation *translation) {
    return translation->session->format == IMPORT_COLLADA &&
           translation_integer(translation, 0, AI_MATKEY_SHADING_MODEL) == aiShadingMode_Gouraud;
}

/* Assimp names no model for FBX's Lambert, and fills in a Collada effect that has no specular
 * colour. */
static bool has_highlight(const struct translation *translation) {
    enum import_format format = translation->session->format;
    int model = translation_integer(
        translation, format == IMPORT_FBX ? aiShadingMode_Gouraud : aiShadingMode_Phong,
        AI_MATKEY_SHADING_MODEL);
    vec3 color = translation_color(translation, vec3_all(0), 1, AI_MATKEY_COLOR_SPECULAR);
    if (format == IMPORT_COLLADA && vec3_equal(color, vec3_all(COLLADA_FILLED_IN_SPECULAR)))
        return false;
    return (model == aiShadingMode_Phong || model == aiShadingMode_Blinn ||
            model == aiShadingMode_CookTorrance) &&
           vec3_largest(color) *
                   translation_number(translation, 1, 1, AI_MATKEY_SHININESS_STRENGTH) >
               0;
}

/* The lobe of exponent n has alpha = sqrt(2 / (n + 2)) (Walter and others 2007). */
static float phong_roughness(const struct translation *translation) {
    return sqrtf(sqrtf(2 / (translation_number(translation, 0, FLT_MAX, AI_MATKEY_SHININESS) + 2)));
}

/* Phong's specular colour is only a highlight's strength, which exporters give lacquer and plaster
 * alike, so any at all is the usual coat. */
static void read_classic(struct translation *translation) {
    struct material *material = &translation->record.spec.material;
    if (!is_matt(translation))
        material->mirror =
            vec3_scale(translation_color(translation, vec3_all(0), 1, AI_MATKEY_COLOR_REFLECTIVE),
                       translation_number(translation, 0, 1, AI_MATKEY_REFLECTIVITY));
    if (vec3_largest(material->mirror) > 0 || !has_highlight(translation))
        return;
    material->is_metal_rough = true;
    material->rough = phong_roughness(translation);
    translation_map(translation, MAP_SPECULAR, aiTextureType_SPECULAR, 0);
}

static void read_lobes(struct translation *translation) {
    struct material *material = &translation->record.spec.material;
    float metal = first_number(
        translation, translation_number(translation, -1, 1, AI_MATKEY_METALLIC_FACTOR), 1,
        KEYS(MAYA("metalness"), MAYA("metallic"), MAX_PBR("metalness"), MAX_PHYSICAL("metalness")));
    material->rough = translation_number(translation, 0, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    if (translation->session->writer == WRITER_BLENDER) {
        read_blender(translation);
    } else if (metal >= 0 || *translation->record.names[MAP_METAL] ||
               first_number(translation, -1, 1, KEYS(MAX_PBR("glossiness"))) >= 0) {
        material->metal = float_max(metal, 0);
        read_physical(translation);
    } else {
        read_classic(translation);
    }
}

/* In these formats a map takes the place of its value. */
void translation_read_phong(struct translation *translation) {
    struct material_record *record = &translation->record;
    struct material *material = &record->spec.material;
    material->color = translation_color(translation, material->color, 1, AI_MATKEY_BASE_COLOR);
    read_maps(translation);
    record->spec.map_replaces_color = true;
    /* Where its colour comes from the vertices, Blender writes its usual grey, which is also ours.
     */
    record->spec.vertices_replace_color =
        translation->session->writer == WRITER_BLENDER &&
        vec3_distance(material->color, material_default().color) < FLT_EPSILON;
    record->spec.map_replaces_emission = vec3_largest(material->emission) == 0;
    /* Exporters disagree on the sense of transparency, and nobody models what cannot be seen. */
    float opacity = translation_number(translation, 1, 1, AI_MATKEY_OPACITY);
    material->alpha = opacity > 0 && !*record->names[MAP_ALPHA] ? opacity : 1;
    read_lobes(translation);
    if (*record->names[MAP_METAL])
        material->metal = 1;
    if (*record->names[MAP_ROUGH])
        material->rough = record->spec.maps[MAP_ROUGH].map.is_gloss ? 0 : 1;
}
