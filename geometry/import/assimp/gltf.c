#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/session.h"
#include "geometry/import/common/binary.h"

/* A GLB file begins with five 32-bit numbers, and then the JSON. */
enum { GLB_SIZE_PLACE = 8, GLB_JSON_SIZE_PLACE = 12, GLB_JSON_PLACE = 20 };

static bool find_json(struct reader *reader, struct span *json) {
    struct span file = reader->text.rest;
    *json = file;
    if (!span_starts_with(file, "glTF"))
        return true;
    if (span_length(file) < GLB_JSON_PLACE)
        return READER_FAIL(reader, "the file ends inside its header");
    size_t size = binary_unsigned(file.begin + GLB_SIZE_PLACE, 4, false);
    size_t json_size = binary_unsigned(file.begin + GLB_JSON_SIZE_PLACE, 4, false);
    size = size > GLB_JSON_PLACE + json_size ? size : GLB_JSON_PLACE + json_size;
    if (size > span_length(file))
        return READER_FAIL(reader, "the file ends after %zu of %zu bytes", span_length(file), size);
    *json = (struct span){file.begin + GLB_JSON_PLACE, file.begin + GLB_JSON_PLACE + json_size};
    return true;
}

static bool lists(const json_t *root, const char *list, const char *extension) {
    const json_t *names = json_object_get(root, list);
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        if (name && strcmp(name, extension) == 0)
            return true;
    }
    return false;
}

static bool check_extensions(struct session *session, const json_t *root) {
    static const char *const refused[] = {"KHR_mesh_quantization", "EXT_meshopt_compression",
                                          "KHR_meshopt_compression"};
    for (size_t index = 0; index < ARRAY_COUNT(refused); index++)
        if (lists(root, "extensionsRequired", refused[index]))
            return READER_FAIL(session->reader, "%s is not read; export the model without it",
                               refused[index]);
    if (lists(root, "extensionsUsed", "EXT_mesh_gpu_instancing"))
        session_tell(session, MESSAGE_WARNING,
                     "EXT_mesh_gpu_instancing is not read; each such mesh appears once");
    return true;
}

static bool have_extensions(const json_t *materials) {
    for (size_t index = 0; index < json_array_size(materials); index++)
        if (json_object_get(json_array_get(materials, index), "extensions"))
            return true;
    return false;
}

/* Removes the member if there is no value. */
static void set_member(json_t *object, const char *key, json_t *value) {
    (void)(value ? json_object_set(object, key, value) : json_object_del(object, key));
}

/* Assimp 5.2 does not know KHR_materials_specular, and loads only the pictures that it sees used.
 * So the two specular maps take the places of two that we have no use for. */
static void move_specular_maps(json_t *material) {
    json_t *extensions = json_object_get(material, "extensions"), *volume = json_object();
    const json_t *specular = json_object_get(extensions, "KHR_materials_specular");
    if (extensions)
        set_member(material, "occlusionTexture", json_object_get(specular, "specularTexture"));
    set_member(volume, "thicknessTexture", json_object_get(specular, "specularColorTexture"));
    (void)json_object_set_new(extensions, "KHR_materials_volume", volume);
    (void)json_object_del(extensions, "KHR_materials_specular");
}

/* Assimp numbers the materials in its own way, so each is named by its place in the file. It skips
 * the maps of an extension that the file forgets to list. */
static bool rewrite_materials(struct session *session, json_t *root) {
    json_t *materials = json_object_get(root, "materials");
    json_t *used = json_pack("[ssss]", "KHR_materials_clearcoat", "KHR_materials_sheen",
                             "KHR_materials_transmission", "KHR_materials_volume");
    session->gltf_materials = json_deep_copy(materials);
    (void)json_array_extend(used, json_object_get(root, "extensionsUsed"));
    if (!session->gltf_materials || json_object_set_new(root, "extensionsUsed", used) != 0)
        return error_out_of_memory(session->reader->err);
    for (size_t index = 0; index < json_array_size(materials); index++) {
        json_t *material = json_array_get(materials, index);
        (void)json_object_set_new(material, "name", json_sprintf("%zu", index));
        move_specular_maps(material);
    }
    return true;
}

static void put_size(char *bytes, size_t size) {
    for (size_t index = 0; index < 4; index++)
        bytes[index] = (char)(size >> 8 * index);
}

static bool replace_json(struct reader *reader, struct span old, const json_t *root) {
    struct span file = reader->text.rest;
    char *json = json_dumps(root, JSON_COMPACT), *bytes = NULL;
    size_t size = 0;
    FILE *stream = json ? open_memstream(&bytes, &size) : NULL;
    if (!stream)
        return error_out_of_memory(reader->err);
    size_t padding = -strlen(json) % 4;
    (void)fwrite(file.begin, 1, (size_t)(old.begin - file.begin), stream);
    (void)fputs(json, stream);
    (void)fwrite("   ", 1, padding, stream);
    (void)fwrite(old.end, 1, (size_t)(file.end - old.end), stream);
    if (ferror(stream) || fclose(stream) != 0)
        return error_out_of_memory(reader->err);
    if (old.begin != file.begin) {
        put_size(bytes + GLB_SIZE_PLACE, size);
        put_size(bytes + GLB_JSON_SIZE_PLACE, strlen(json) + padding);
    }
    reader->text.rest = (struct span){bytes, bytes + size};
    return true;
}

bool session_prepare_gltf(struct session *session) {
    struct reader *reader = session->reader;
    struct span json;
    if (!find_json(reader, &json))
        return false;
    json_error_t failure;
    json_t *root = json_loadb(json.begin, span_length(json),
                              JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &failure);
    if (!root) {
        bool has_lines = json.begin == reader->text.rest.begin && failure.line > 0;
        reader->text.place.line = has_lines ? (size_t)failure.line : 0;
        return READER_FAIL(reader, "the glTF is not valid JSON: %s", failure.text);
    }
    const json_t *images = json_object_get(root, "images");
    for (size_t index = 0; index < json_array_size(images); index++)
        session_name_file(session,
                          json_string_value(json_object_get(json_array_get(images, index), "uri")));
    return check_extensions(session, root) &&
           (!have_extensions(json_object_get(root, "materials")) ||
            (rewrite_materials(session, root) && replace_json(reader, json, root)));
}
