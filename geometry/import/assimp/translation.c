#include "geometry/import/assimp/translation.h"

#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"

float translation_number(const struct translation *translation, float usual, float limit,
                         const char *key, unsigned type, unsigned index) {
    float value = usual;
    if (aiGetMaterialFloatArray(translation->source, key, type, index, &value, NULL) !=
        aiReturn_SUCCESS)
        return usual;
    return float_clamp(value, 0, limit);
}

int translation_integer(const struct translation *translation, int usual, const char *key,
                        unsigned type, unsigned index) {
    (void)aiGetMaterialIntegerArray(translation->source, key, type, index, &usual, NULL);
    return usual;
}

/* The colours of a 3DS file are bytes. */
vec3 translation_color(const struct translation *translation, vec3 usual, float limit,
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

/* Assimp scales, turns about the picture's middle, and moves. */
static void read_transform(const struct translation *translation, enum aiTextureType type,
                           unsigned index, float rows[2][3]) {
    float given[5];
    unsigned count = ARRAY_COUNT(given);
    if (aiGetMaterialFloatArray(translation->source, AI_MATKEY_UVTRANSFORM(type, index), given,
                                &count) != aiReturn_SUCCESS ||
        count != ARRAY_COUNT(given))
        return;
    bool is_fbx = translation->session->format == IMPORT_FBX;
    if (is_fbx && !session_is_from_blender(translation->session))
        given[4] *= PI_F / 180;
    double across = given[2], up = given[3], cosine = cos(given[4]), sine = sin(given[4]);
    double transform[2][3] = {{cosine * across, -sine * up, given[0] + (1 - cosine + sine) / 2},
                              {sine * across, cosine * up, given[1] + (1 - cosine - sine) / 2}};
    /* Blender writes the reciprocals of its scales and the reverse of its turn, which is about 0.
     */
    if (is_fbx && session_is_from_blender(translation->session)) {
        const double own[2][3] = {{cosine / across, sine / up, given[0]},
                                  {-sine / across, cosine / up, given[1]}};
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

void translation_map(struct translation *translation, enum map_kind kind, enum aiTextureType type,
                     unsigned index) {
    struct material_record *record = &translation->record;
    struct aiString name;
    if (*record->names[kind] ||
        aiGetMaterialString(translation->source, AI_MATKEY_TEXTURE(type, index), &name) !=
            aiReturn_SUCCESS ||
        name.length == 0)
        return;
    int set = translation_integer(translation, 0, AI_MATKEY_UVWSRC(type, index));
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
    map->wrap[0] = wrap_of(translation_integer(translation, aiTextureMapMode_Wrap,
                                               AI_MATKEY_MAPPINGMODE_U(type, index)));
    map->wrap[1] = wrap_of(translation_integer(translation, aiTextureMapMode_Wrap,
                                               AI_MATKEY_MAPPINGMODE_V(type, index)));
    read_transform(translation, type, index, map->transform);
}
