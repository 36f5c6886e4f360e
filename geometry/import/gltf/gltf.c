#include "geometry/import/gltf/gltf.h"

#include "geometry/base/array.h"
#include "geometry/import/common/binary.h"
#include "geometry/import/gltf/animations.h"
#include "geometry/import/gltf/buffers.h"
#include "geometry/import/gltf/materials.h"
#include "geometry/import/gltf/meshes.h"
#include "geometry/import/gltf/nodes.h"

/* A GLB file is its mark, version and size, and then chunks: each a size, a type and its bytes. */
enum { GLB_VERSION_PLACE = 4, GLB_SIZE_PLACE = 8, GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static const char *const honoured_extensions[] = {"EXT_mesh_gpu_instancing",
                                                  "EXT_meshopt_compression",
                                                  "EXT_texture_webp",
                                                  "KHR_animation_pointer",
                                                  "KHR_draco_mesh_compression",
                                                  GLTF_LAMPS,
                                                  "KHR_materials_clearcoat",
                                                  "KHR_materials_diffuse_transmission",
                                                  "KHR_materials_emissive_strength",
                                                  "KHR_materials_ior",
                                                  "KHR_materials_pbrSpecularGlossiness",
                                                  "KHR_materials_sheen",
                                                  "KHR_materials_specular",
                                                  "KHR_materials_transmission",
                                                  "KHR_materials_unlit",
                                                  "KHR_materials_variants",
                                                  "KHR_materials_volume",
                                                  "KHR_mesh_quantization",
                                                  "KHR_meshopt_compression",
                                                  "KHR_node_visibility",
                                                  "KHR_texture_transform",
                                                  "PATCHLIGHT_material"};

/* Unless they are required, these change nothing that shows, or are warned of where they would. */
static const char *const dispensable_extensions[] = {
    "EXT_instance_features",    "EXT_mesh_features",
    "EXT_mesh_manifold",        "EXT_structural_metadata",
    "EXT_texture_avif",         "KHR_materials_anisotropy",
    "KHR_materials_dispersion", "KHR_materials_iridescence",
    "KHR_node_hoverability",    "KHR_node_selectability",
    "KHR_texture_basisu",       "KHR_xmp",
    "KHR_xmp_json_ld",          "MSFT_lod",
    "MSFT_texture_dds"};

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (strcmp(name, names[index]) == 0)
            return true;
    return false;
}

static void check_extensions(struct gltf *gltf, const char *key, bool are_required) {
    const json_t *names = gltf_array(gltf, gltf->root, key);
    for (size_t index = 0; index < json_array_size(names); index++) {
        const json_t *item = json_array_get(names, index);
        const char *name = json_string_value(item);
        if (!name)
            gltf_report(gltf, names, NULL, "item %zu is not a string", index);
        else if (is_among(name, honoured_extensions, ARRAY_COUNT(honoured_extensions)))
            continue;
        else if (are_required)
            gltf_report(gltf, item, NULL,
                        "the file needs %.80s, which is not read; export the model without it",
                        name);
        else if (!is_among(name, dispensable_extensions, ARRAY_COUNT(dispensable_extensions)))
            gltf_warn(gltf, item, NULL, "%.80s is not read, and what it adds is left out", name);
    }
}

static size_t number_at(struct span bytes, size_t place) {
    return binary_unsigned(bytes.begin + place, sizeof(uint32_t), false);
}

/* Chunks of other types are for extensions. */
static bool split_chunks(struct reader *reader, struct span *json, struct span *binary) {
    struct span file = reader->text.rest;
    size_t size = number_at(file, GLB_SIZE_PLACE);
    if (size > span_length(file))
        return READER_FAIL(reader, "the file ends after %zu of %zu bytes", span_length(file), size);
    *json = (struct span){0};
    for (size_t place = GLB_HEADER_SIZE; place + CHUNK_HEADER_SIZE <= size;) {
        const char *type = file.begin + place + sizeof(uint32_t);
        size_t start = place + CHUNK_HEADER_SIZE, end = start + number_at(file, place);
        if (end > span_length(file))
            return READER_FAIL(reader, "the chunk at byte %zu ends at %zu, but the file has %zu",
                               place, end, span_length(file));
        struct span *chunk = memcmp(type, "JSON", 4) == 0  ? json
                             : memcmp(type, "BIN", 4) == 0 ? binary
                                                           : NULL;
        if (chunk && !chunk->begin)
            *chunk = (struct span){file.begin + start, file.begin + end};
        place = end;
    }
    if (json->begin && span_starts_with(*json, "\xEF\xBB\xBF"))
        json->begin += 3;
    return json->begin || READER_FAIL(reader, "the file has no chunk of JSON");
}

static json_t *parse(struct reader *reader, struct span json, bool has_lines) {
    json_error_t failure;
    json_t *root =
        json_loadb(json.begin, span_length(json),
                   JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &failure);
    if (root)
        return root;
    for (char *byte = failure.text; *byte; byte++)
        if (*byte < ' ' || *byte > '~')
            *byte = ' ';
    reader->text.place.line = has_lines && failure.line > 0 ? (size_t)failure.line : 0;
    if (json_error_code(&failure) == json_error_out_of_memory)
        (void)error_out_of_memory(reader->err);
    else
        (void)READER_FAIL(reader, "the glTF is not valid JSON at byte %d: %s", failure.position,
                          failure.text);
    return NULL;
}

static bool check_version(struct gltf *gltf) {
    const json_t *about = gltf_object(gltf, gltf->root, "asset");
    if (!json_is_object(gltf->root) || !about)
        return GLTF_FAIL(gltf, gltf->root, "asset",
                         "every glTF file has this; is it some other JSON?");
    const char *version = gltf_string(gltf, about, "version", ""),
               *least = gltf_string(gltf, about, "minVersion", "2.0");
    if (!span_starts_with(span_of(version), "2"))
        return GLTF_FAIL(gltf, about, "version", "expected \"2.0\", but found \"%.20s\"", version);
    return strcmp(least, "2.0") == 0 ||
           GLTF_FAIL(gltf, about, "minVersion", "the file needs glTF %.20s, and only 2.0 is read",
                     least);
}

/* Version 1 keeps its things in objects, by name, and may lack a number. */
static bool is_of_version_1(const json_t *root) {
    const json_t *version = json_object_get(json_object_get(root, "asset"), "version");
    bool says_2 = json_is_string(version) && *json_string_value(version) == '2';
    return !says_2 && json_is_object(json_object_get(root, "meshes"));
}

static void *make_table(struct gltf *gltf, const char *list, size_t item_size) {
    return gltf_borrow(gltf, gltf_all(gltf, list), json_array_size(gltf_all(gltf, list)),
                       item_size);
}

static bool open_lists(struct gltf *gltf) {
    static const char *const lists[] = {
        "accessors", "animations", "buffers",  "bufferViews", "cameras", "images",  "materials",
        "meshes",    "nodes",      "samplers", "scenes",      "skins",   "textures"};
    for (size_t index = 0; index < ARRAY_COUNT(lists); index++)
        (void)gltf_list(gltf, gltf->root, lists[index]);
    (void)gltf_list(gltf, gltf_extension(gltf, gltf->root, GLTF_LAMPS), "lights");
    gltf->buffers = make_table(gltf, "buffers", sizeof *gltf->buffers);
    gltf->views = make_table(gltf, "bufferViews", sizeof *gltf->views);
    gltf->images = make_table(gltf, "images", sizeof *gltf->images);
    gltf->accessors = make_table(gltf, "accessors", sizeof *gltf->accessors);
    gltf->meshes = make_table(gltf, "meshes", sizeof *gltf->meshes);
    return !gltf->has_failed;
}

/* They are the user's files, whether or not they come to be read. */
static void note_named_files(struct gltf *gltf, const char *list) {
    for (size_t index = 0; index < json_array_size(gltf_all(gltf, list)); index++) {
        const char *uri = gltf_string(gltf, gltf_item(gltf, list, index), "uri", NULL);
        if (uri && !gltf_is_data_uri(uri))
            inputs_note_name(gltf->reader->inputs, gltf->asset->path, span_of(uri));
    }
}

static bool read_document(struct gltf *gltf) {
    check_extensions(gltf, "extensionsRequired", true);
    if (!check_version(gltf) || !open_lists(gltf))
        return false;
    check_extensions(gltf, "extensionsUsed", false);
    note_named_files(gltf, "images");
    note_named_files(gltf, "buffers");
    return gltf_read_materials(gltf) && gltf_read_nodes(gltf) && gltf_read_animations(gltf);
}

bool gltf_read(struct reader *reader, struct asset *asset, bool *is_version_1) {
    struct gltf gltf = {
        .reader = reader, .asset = asset, .input_size = span_length(reader->text.rest)};
    bool is_glb = span_starts_with(reader->text.rest, "glTF");
    if (is_glb && gltf.input_size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE)
        return READER_FAIL(reader, "the file ends inside its header");
    size_t version = is_glb ? number_at(reader->text.rest, GLB_VERSION_PLACE) : 2;
    if (version != 2)
        return (*is_version_1 = version == 1) ||
               READER_FAIL(reader, "GLB of version %zu is not read", version);
    if (!is_glb && !text_check_encoding(&reader->text, reader->err))
        return false;
    struct span json = reader->text.rest;
    json_t *root =
        !is_glb || split_chunks(reader, &json, &gltf.binary) ? parse(reader, json, !is_glb) : NULL;
    gltf.root = root;
    bool is_read = root && ((*is_version_1 = is_of_version_1(root)) || read_document(&gltf));
    blocks_clear(&gltf.scratch);
    json_decref(root);
    return is_read;
}
