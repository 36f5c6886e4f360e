#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "geometry/import/assimp/session.h"

/* Under this share of transmission a surface is merely less opaque. */
#define LEAST_GLASS 0.5f
/* A specular colour under this is that of a non-metal, which is about 0.04. */
#define MOST_DIELECTRIC_SPECULAR 0.1f
#define GLTF_USUAL_CUTOFF 0.5f
/* Bounds that only keep a damaged file's numbers sane. Any cutoff above 1 hides everything. */
enum { MAX_CUTOFF = 2, MAX_GLASS_INDEX = 10, MAX_NORMAL_STRENGTH = 100 };
#define NO_SET UINT32_MAX

struct translation {
    struct session *session;
    const struct aiMaterial *source;
    struct aiString name;
    bool is_gltf_2, lacks_maps;
    unsigned coordinate_set;
    struct material_record record;
};

/* Each AI_MATKEY_ macro stands for the last three arguments. */
static float get_number(const struct translation *translation, float usual, float limit,
                        const char *key, unsigned type, unsigned index) {
    float value = usual;
    if (aiGetMaterialFloatArray(translation->source, key, type, index, &value, NULL) !=
        aiReturn_SUCCESS)
        return usual;
    return float_clamp(value, 0, limit);
}

static int get_integer(const struct translation *translation, int usual, const char *key,
                       unsigned type, unsigned index) {
    (void)aiGetMaterialIntegerArray(translation->source, key, type, index, &usual, NULL);
    return usual;
}

/* The colours of a 3DS file are bytes. */
static vec3 get_color(const struct translation *translation, vec3 usual, float limit,
                      const char *key, unsigned type, unsigned index) {
    struct aiColor4D given;
    if (aiGetMaterialColor(translation->source, key, type, index, &given) != aiReturn_SUCCESS)
        return usual;
    vec3 color =
        vec3_min(vec3_max(vec3_make(given.r, given.g, given.b), vec3_all(0)), vec3_all(limit));
    for (int channel = 0; translation->session->format == IMPORT_3DS && channel < 3; channel++)
        color.axis[channel] = (float)srgb_to_linear(fmin(color.axis[channel], 1));
    return color;
}

static bool has_texture(const struct translation *translation, enum aiTextureType type) {
    return aiGetMaterialTextureCount(translation->source, type) > 0;
}

static const char *last_part(const char *path) {
    while (strpbrk(path, "/\\"))
        path = strpbrk(path, "/\\") + 1;
    return path;
}

/* It is named by a star and its number, or by the file that it came from. */
static int64_t find_picture(const struct aiScene *scene, const char *name) {
    int64_t number = NO_PICTURE;
    if (*name == '*' && span_to_integer(span_of(name + 1), &number))
        return number >= 0 && number < scene->mNumTextures ? number : NO_PICTURE;
    for (unsigned index = 0; index < scene->mNumTextures; index++) {
        const char *own = scene->mTextures[index]->mFilename.data;
        if (strcmp(own, name) == 0)
            return index;
        if (number == NO_PICTURE && strcmp(last_part(own), last_part(name)) == 0)
            number = index;
    }
    return number;
}

/* Assimp scales, turns about the picture's middle, and moves. For glTF it works the move out as if
 * the turn came first, so the file's own offset is recovered, and KHR_texture_transform applied to
 * coordinates whose v runs down. */
static void read_transform(const struct translation *translation, enum aiTextureType type,
                           float rows[2][3]) {
    float given[5];
    unsigned count = ARRAY_COUNT(given);
    if (aiGetMaterialFloatArray(translation->source, AI_MATKEY_UVTRANSFORM(type, 0), given,
                                &count) != aiReturn_SUCCESS ||
        count != ARRAY_COUNT(given))
        return;
    double across = given[2], up = given[3], cosine = cos(given[4]), sine = sin(given[4]);
    double transform[2][3] = {{cosine * across, -sine * up, given[0] + (1 - cosine + sine) / 2},
                              {sine * across, cosine * up, given[1] + (1 - cosine - sine) / 2}};
    if (translation->is_gltf_2) {
        sine = -sine;
        double right = given[0] - across * (1 - cosine + sine) / 2;
        double down = up * (cosine + sine - 1) / 2 + 1 - up - given[1];
        const double own[2][3] = {{cosine * across, -sine * up, right + sine * up},
                                  {sine * across, cosine * up, 1 - down - cosine * up}};
        memcpy(transform, own, sizeof transform);
    }
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 3; column++)
            rows[row][column] = builder_coordinate(transform[row][column]);
}

static enum texture_wrap wrap_of(int mode) {
    return mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                             : WRAP_CLAMP;
}

/* Does nothing if the material already has a map of this kind. A mesh keeps one set of texture
 * coordinates, which is that of the material's first map. */
static void read_map(struct translation *translation, enum map_kind kind, enum aiTextureType type) {
    struct material_record *record = &translation->record;
    struct aiString name;
    if (*record->names[kind] ||
        aiGetMaterialString(translation->source, AI_MATKEY_TEXTURE(type, 0), &name) !=
            aiReturn_SUCCESS ||
        name.length == 0)
        return;
    int set = get_integer(translation, 0, AI_MATKEY_UVWSRC(type, 0));
    set = set > 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? set : 0;
    if (translation->coordinate_set != NO_SET && translation->coordinate_set != (unsigned)set) {
        translation->lacks_maps = true;
        return;
    }
    translation->coordinate_set = (unsigned)set;
    const struct aiScene *scene = translation->session->scene;
    int64_t picture = record->pictures[kind] = find_picture(scene, name.data);
    if (picture == NO_PICTURE)
        memcpy(record->names[kind], name.data, sizeof name.data);
    else
        (void)snprintf(record->names[kind], RECORD_NAME_CAPACITY, "embedded image %d",
                       (int)picture);
    struct map *map = &record->spec.maps[kind].map;
    map->wrap[0] =
        wrap_of(get_integer(translation, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    map->wrap[1] =
        wrap_of(get_integer(translation, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    read_transform(translation, type, map->transform);
}

static void read_gltf_opacity(struct translation *translation) {
    struct material_spec *spec = &translation->record.spec;
    struct aiString mode = {0};
    struct aiColor4D color = {1, 1, 1, 1};
    (void)aiGetMaterialString(translation->source, AI_MATKEY_GLTF_ALPHAMODE, &mode);
    (void)aiGetMaterialColor(translation->source, AI_MATKEY_COLOR_DIFFUSE, &color);
    float alpha = float_clamp(color.a, 0, 1);
    float cutoff =
        get_number(translation, GLTF_USUAL_CUTOFF, MAX_CUTOFF, AI_MATKEY_GLTF_ALPHACUTOFF);
    bool is_blended = strcmp(mode.data, "BLEND") == 0;
    bool is_masked = strcmp(mode.data, "MASK") == 0 && cutoff > 0;
    spec->ignores_color_alpha = !is_blended && !is_masked;
    spec->material.alpha = is_blended ? alpha : is_masked && alpha < cutoff ? 0 : 1;
    spec->cutoff = is_masked && alpha >= cutoff ? cutoff / alpha : 0;
}

/* Our glass is tinted at its two surfaces, so each takes half of what the volume would absorb. */
static vec3 volume_tint(const struct translation *translation) {
    float thickness = get_number(translation, 0, FLT_MAX, AI_MATKEY_VOLUME_THICKNESS_FACTOR);
    float distance = get_number(translation, 0, FLT_MAX, AI_MATKEY_VOLUME_ATTENUATION_DISTANCE);
    vec3 tint = get_color(translation, vec3_all(1), 1, AI_MATKEY_VOLUME_ATTENUATION_COLOR);
    for (int channel = 0; channel < 3; channel++)
        tint.axis[channel] = distance > 0 ? powf(tint.axis[channel], thickness / distance / 2) : 1;
    return tint;
}

static void read_gltf_lobe(struct translation *translation) {
    struct material_spec *spec = &translation->record.spec;
    float gloss = get_number(translation, -1, 1, AI_MATKEY_GLOSSINESS_FACTOR);
    spec->is_base_color = true;
    /* The older specular-glossiness model, whose maps say too little about metal to be used. */
    if (gloss >= 0) {
        vec3 specular = get_color(translation, vec3_all(0), 1, AI_MATKEY_COLOR_SPECULAR);
        bool has_map = has_texture(translation, aiTextureType_SPECULAR);
        spec->material.rough = has_map ? 1 : 1 - gloss;
        spec->is_base_color = !has_map && vec3_largest(specular) < MOST_DIELECTRIC_SPECULAR;
        spec->material.mirror = has_map || spec->is_base_color ? vec3_all(0) : specular;
        return;
    }
    spec->metal = get_number(translation, 1, 1, AI_MATKEY_METALLIC_FACTOR);
    spec->material.rough = get_number(translation, 1, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    read_map(translation, MAP_METAL, aiTextureType_UNKNOWN);
    read_map(translation, MAP_ROUGH, aiTextureType_UNKNOWN);
    spec->maps[MAP_METAL].map.channel = 2;
    spec->maps[MAP_ROUGH].map.channel = 1;
    float passed = get_number(translation, 0, 1, AI_MATKEY_TRANSMISSION_FACTOR);
    passed *= has_texture(translation, aiTextureType_UNKNOWN) ? 1 : 1 - spec->metal;
    if (passed < LEAST_GLASS) {
        spec->material.alpha *= 1 - passed;
        return;
    }
    spec->is_base_color = false;
    spec->material.color = vec3_multiply(spec->material.color, volume_tint(translation));
    spec->material.transmission = 1;
    spec->material.ior = float_max(
        get_number(translation, USUAL_GLASS_INDEX, MAX_GLASS_INDEX, AI_MATKEY_REFRACTI), 1);
}

static void read_gltf(struct translation *translation) {
    struct material_spec *spec = &translation->record.spec;
    read_gltf_opacity(translation);
    spec->material.is_unlit =
        get_integer(translation, 0, AI_MATKEY_SHADING_MODEL) == aiShadingMode_Unlit;
    if (spec->material.is_unlit)
        return;
    read_gltf_lobe(translation);
    read_map(translation, MAP_EMISSION, aiTextureType_EMISSIVE);
    read_map(translation, MAP_NORMAL, aiTextureType_NORMALS);
    spec->maps[MAP_NORMAL].map.strength =
        get_number(translation, 1, MAX_NORMAL_STRENGTH,
                   AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0));
}

/* Maya gives its matt Lambert material a reflectivity of 1 in Collada files. Assimp's name for that
 * shading is Gouraud. */
static bool is_matt(const struct translation *translation) {
    return translation->session->format == IMPORT_COLLADA &&
           get_integer(translation, 0, AI_MATKEY_SHADING_MODEL) == aiShadingMode_Gouraud;
}

/* FBX, Collada, 3DS and glTF 1. Their specular colour is only a highlight's, as in MTL. */
static void read_phong(struct translation *translation) {
    static const struct {
        enum map_kind kind;
        enum aiTextureType type;
    } maps[] = {{MAP_ALPHA, aiTextureType_OPACITY},
                {MAP_METAL, aiTextureType_METALNESS},
                {MAP_ROUGH, aiTextureType_DIFFUSE_ROUGHNESS},
                {MAP_EMISSION, aiTextureType_EMISSIVE},
                {MAP_NORMAL, aiTextureType_NORMALS},
                {MAP_NORMAL, aiTextureType_NORMAL_CAMERA},
                {MAP_BUMP, aiTextureType_HEIGHT}};
    struct material_record *record = &translation->record;
    struct material_spec *spec = &record->spec;
    for (size_t index = 0; index < ARRAY_COUNT(maps); index++)
        read_map(translation, maps[index].kind, maps[index].type);
    spec->map_replaces_color = true;
    spec->map_replaces_emission = vec3_largest(spec->material.emission) == 0;
    /* Exporters disagree on the sense of transparency, and nobody models what cannot be seen. */
    float opacity = get_number(translation, 1, 1, AI_MATKEY_OPACITY);
    spec->material.alpha = opacity > 0 ? opacity : 1;
    spec->metal =
        *record->names[MAP_METAL] ? 1 : get_number(translation, -1, 1, AI_MATKEY_METALLIC_FACTOR);
    spec->is_base_color = spec->metal >= 0;
    if (!spec->is_base_color && !is_matt(translation))
        spec->material.mirror =
            vec3_scale(get_color(translation, vec3_all(0), 1, AI_MATKEY_COLOR_REFLECTIVE),
                       get_number(translation, 0, 1, AI_MATKEY_REFLECTIVITY));
    spec->material.rough =
        *record->names[MAP_ROUGH] ? 1 : get_number(translation, 0, 1, AI_MATKEY_ROUGHNESS_FACTOR);
}

/* Assimp makes up a material for faces without one. In glTF 2 it is always the last. */
static bool is_made_up(const struct translation *translation, unsigned index) {
    if (translation->is_gltf_2)
        return index + 1 == translation->session->scene->mNumMaterials;
    return strcmp(translation->name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ||
           strcmp(translation->name.data, "%%%DEFAULT") == 0;
}

static void translate(struct translation *translation, unsigned index) {
    struct aiString mode;
    struct material_spec *spec = &translation->record.spec;
    *spec = material_spec_default();
    (void)aiGetMaterialString(translation->source, AI_MATKEY_NAME, &translation->name);
    translation->is_gltf_2 = aiGetMaterialString(translation->source, AI_MATKEY_GLTF_ALPHAMODE,
                                                 &mode) == aiReturn_SUCCESS;
    spec->vertices_replace_color = is_made_up(translation, index);
    if (spec->vertices_replace_color)
        return;
    struct material *material = &spec->material;
    material->color = get_color(translation, material->color, 1, AI_MATKEY_COLOR_DIFFUSE);
    material->emission =
        get_color(translation, vec3_all(0), (float)MAX_EMISSION, AI_MATKEY_COLOR_EMISSIVE);
    read_map(translation, MAP_COLOR, aiTextureType_DIFFUSE);
    read_map(translation, MAP_COLOR, aiTextureType_BASE_COLOR);
    if (translation->is_gltf_2) {
        read_gltf(translation);
        return;
    }
    material->color = get_color(translation, material->color, 1, AI_MATKEY_BASE_COLOR);
    read_phong(translation);
}

static void name_pictures(struct session *session, const struct aiMaterial *material) {
    for (unsigned index = 0; index < material->mNumProperties; index++) {
        const struct aiMaterialProperty *property = material->mProperties[index];
        struct aiString name;
        if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0 &&
            aiGetMaterialString(material, AI_MATKEY_TEXTURE(property->mSemantic, property->mIndex),
                                &name) == aiReturn_SUCCESS)
            session_name_file(session, name.data);
    }
}

bool session_write_materials(struct session *session) {
    const struct aiScene *scene = session->scene;
    session->coordinate_sets = array_create(scene->mNumMaterials, sizeof *session->coordinate_sets);
    if (!session->coordinate_sets)
        return error_out_of_memory(session->reader->err);
    /* These formats embed whole image files, which Assimp marks with a height of zero. */
    for (unsigned index = 0; index < scene->mNumTextures; index++) {
        const struct aiTexture *picture = scene->mTextures[index];
        records_write(session->records, RECORD_PICTURE, picture->pcData,
                      picture->mHeight == 0 ? picture->mWidth : 0);
    }
    for (unsigned index = 0; index < scene->mNumMaterials; index++) {
        struct translation translation = {
            .session = session, .source = scene->mMaterials[index], .coordinate_set = NO_SET};
        translate(&translation, index);
        name_pictures(session, translation.source);
        if (translation.lacks_maps)
            session_warn(session,
                         "the material \"%.80s\" uses two sets of texture coordinates; the maps on "
                         "the second are left out",
                         translation.name.data);
        session->coordinate_sets[index] =
            translation.coordinate_set == NO_SET ? 0 : translation.coordinate_set;
        records_write(session->records, RECORD_MATERIAL, &translation.record,
                      sizeof translation.record);
    }
    return true;
}
