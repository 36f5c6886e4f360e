#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/translation.h"

/* Assimp makes up a material for faces without one. */
static bool is_made_up(const struct translation *translation) {
    return strcmp(translation->name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ||
           strcmp(translation->name.data, "%%%DEFAULT") == 0;
}

static void translate(struct translation *translation) {
    struct material_spec *spec = &translation->record.spec;
    *spec = material_spec_default();
    (void)aiGetMaterialString(translation->source, AI_MATKEY_NAME, &translation->name);
    spec->vertices_replace_color = is_made_up(translation);
    if (spec->vertices_replace_color)
        return;
    struct material *material = &spec->material;
    material->color = translation_color(translation, material->color, 1, AI_MATKEY_COLOR_DIFFUSE);
    material->emission =
        translation_color(translation, vec3_all(0), (float)MAX_EMISSION, AI_MATKEY_COLOR_EMISSIVE);
    translation_map(translation, MAP_COLOR, aiTextureType_DIFFUSE, 0);
    translation_map(translation, MAP_COLOR, aiTextureType_BASE_COLOR, 0);
    translation_read_phong(translation);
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
        translate(&translation);
        name_pictures(session, translation.source);
        if (translation.lacks_maps)
            session_tell(session, MESSAGE_WARNING,
                         "the material \"%.80s\" uses two sets of texture coordinates; the maps on "
                         "the second are left out",
                         translation.name.data);
        session->coordinate_sets[index] =
            translation.coordinate_set == NO_SET ? 0 : translation.coordinate_set;
        records_write(session->records, RECORD_MATERIAL, &translation.record,
                      sizeof translation.record);
        if (!is_made_up(&translation))
            records_write(session->records, RECORD_PART_NAME, translation.name.data,
                          strlen(translation.name.data) + 1);
    }
    return true;
}
