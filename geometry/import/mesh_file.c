#include "geometry/import/mesh_file.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/isolation.h"
#include "geometry/import/collada/collada.h"
#include "geometry/import/common/placing.h"
#include "geometry/import/fbx/fbx.h"
#include "geometry/import/gltf/gltf.h"
#include "geometry/import/obj/obj.h"
#include "geometry/import/ply/ply.h"
#include "geometry/import/stl/stl.h"
#include "geometry/import/vtk/vtk.h"
#include "geometry/import/vtk/xml/xml.h"

struct format {
    const char *extension;
    enum { BY_READER, BY_GLTF, BY_ASSIMP } way;
    bool is_text; /* at its start, at least */
    bool (*read)(struct reader *reader);
    enum import_format import;
    const struct dialect *dialect;
};

static const struct format formats[] = {
    {".obj", BY_READER, true, .read = obj_read},
    {".vtk", BY_READER, true, .read = vtk_read},
    {".ply", BY_READER, true, .read = ply_read},
    {".stl", BY_READER, false, .read = stl_read},
    {".gltf", BY_GLTF, false, .import = IMPORT_GLTF},
    {".glb", BY_GLTF, false, .import = IMPORT_GLTF},
    {".fbx", BY_ASSIMP, false, .import = IMPORT_FBX, &fbx_dialect},
    {".dae", BY_ASSIMP, true, .import = IMPORT_COLLADA, &collada_dialect},
    {".3ds", BY_ASSIMP, false, .import = IMPORT_3DS},
    {".vtp", BY_READER, true, .read = vtk_xml_read},
    {".vtu", BY_READER, true, .read = vtk_xml_read},
    {".vts", BY_READER, true, .read = vtk_xml_read},
    {".vtr", BY_READER, true, .read = vtk_xml_read},
    {".vti", BY_READER, true, .read = vtk_xml_read},
    {".pvtp", BY_READER, true, .read = vtk_xml_read},
    {".pvtu", BY_READER, true, .read = vtk_xml_read},
    {".pvts", BY_READER, true, .read = vtk_xml_read},
    {".pvtr", BY_READER, true, .read = vtk_xml_read},
    {".pvti", BY_READER, true, .read = vtk_xml_read},
    {".vtm", BY_READER, true, .read = vtk_xml_read},
    {".vtmb", BY_READER, true, .read = vtk_xml_read},
    {".vtpd", BY_READER, true, .read = vtk_xml_read},
    {".vtpc", BY_READER, true, .read = vtk_xml_read},
};

/* Models that are not read. They are known so that they are not taken for broken scripts. */
static const char *const foreign_extensions[] = {
    ".3dm", ".3mf",  ".abc",  ".amf",  ".blend", ".c4d",  ".dwg",    ".dxf", ".ifc",  ".iges",
    ".igs", ".lwo",  ".ma",   ".max",  ".mb",    ".msh",  ".off",    ".skp", ".step", ".stp",
    ".usd", ".usda", ".usdc", ".usdz", ".vrml",  ".vthb", ".vtkhdf", ".wrl", ".x3d"};

static bool is_foreign(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t index = 0; extension && index < ARRAY_COUNT(foreign_extensions); index++)
        if (span_is(span_of(extension), foreign_extensions[index]))
            return true;
    return false;
}

static const struct format *find_format(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t index = 0; extension && index < ARRAY_COUNT(formats); index++)
        if (span_is(span_of(extension), formats[index].extension))
            return &formats[index];
    return NULL;
}

bool mesh_file_has_extension(const char *path) {
    const char *extension = strrchr(path, '.');
    return find_format(path) != NULL || is_foreign(path) ||
           (extension &&
            (span_is(span_of(extension), ".pvd") || span_is(span_of(extension), ".series")));
}

bool mesh_file_needs_assimp(const char *path) {
    const struct format *format = find_format(path);
    return format && format->way == BY_ASSIMP;
}

static bool check_format(const struct format *format, const char *path, struct error *err) {
    struct place place = {path, 0};
    if (is_foreign(path))
        return error_set(err, ERROR_INPUT, place,
                         "%s models are not read; export it as .glb or .obj from the program that "
                         "made it",
                         strrchr(path, '.'));
    if (!format)
        return error_set(
            err, ERROR_INPUT, place,
            "the name does not end as a mesh file's does; use .obj, .ply, .stl, .vtk, .vtu, .vtp, "
            ".gltf, .glb, .fbx, .dae or .3ds");
    return true;
}

static bool check_not_empty(struct reader *reader) {
    return span_length(reader->text.rest) > 0 || READER_FAIL(reader, "the file is empty");
}

static bool read_as_one_node(const struct format *format, struct reader *reader,
                             struct asset *asset) {
    static const uint32_t only_mesh = 0;
    asset->nodes = calloc(1, sizeof *asset->nodes);
    asset->meshes = calloc(1, sizeof *asset->meshes);
    if (!asset->nodes || !asset->meshes)
        return error_out_of_memory(reader->err);
    asset->node_count = asset->mesh_count = 1;
    *asset->nodes = (struct asset_node){.name = strdup(""),
                                        .to_parent = transform_identity(),
                                        .parent_index = ASSET_NONE,
                                        .camera_index = ASSET_NONE,
                                        .lamp_index = ASSET_NONE,
                                        .mesh_indices = &only_mesh,
                                        .mesh_count = 1};
    if (!asset->nodes->name)
        return error_out_of_memory(reader->err);
    reader->builder = builder_create(&reader->text.place, reader->messages, reader->err);
    bool is_read = reader->builder && format->read(reader);
    text_close(&reader->text); /* before the mesh is made, to lower the peak of memory */
    asset->meshes->built = is_read ? builder_finish(reader->builder) : NULL;
    builder_destroy(reader->builder);
    return asset->meshes->built != NULL;
}

static bool fill_asset(const struct format *format, struct reader *reader, struct asset *asset) {
    if (!asset || !(asset->path = strdup(reader->text.place.file)))
        return error_out_of_memory(reader->err);
    bool is_for_assimp = format->way == BY_ASSIMP;
    if (format->way == BY_GLTF && !gltf_read(reader, asset, &is_for_assimp))
        return false;
    if (format->way == BY_GLTF && !is_for_assimp)
        return true;
    return is_for_assimp ? isolation_import(reader, format->import, format->dialect, asset)
                         : read_as_one_node(format, reader, asset);
}

struct asset *mesh_file_read(const char *path, struct inputs *inputs, struct messages *messages,
                             struct error *err) {
    return mesh_file_read_groups(path, NULL, inputs, messages, err);
}

struct asset *mesh_file_read_groups(const char *path, const struct group *wanted,
                                    struct inputs *inputs, struct messages *messages,
                                    struct error *err) {
    const struct format *format = find_format(path);
    struct reader reader = {
        .inputs = inputs, .messages = messages, .err = err, .fields = fields_default()};
    struct asset *asset = reader.asset = calloc(1, sizeof *asset);
    if (asset)
        asset->wanted_groups = wanted;
    bool is_read = check_format(format, path, err) && reader_open(&reader, path, format->is_text) &&
                   check_not_empty(&reader) && fill_asset(format, &reader, asset);
    text_close(&reader.text);
    if (asset)
        asset->fields = reader.fields.names;
    if (is_read)
        return asset;
    asset_destroy(asset);
    return NULL;
}

static struct sketch *sketch_nodes(struct reader reader) {
    struct asset *asset =
        mesh_file_read(reader.text.place.file, reader.inputs, reader.messages, reader.err);
    struct sketch *sketch = asset ? asset_take_rest_sketch(asset, reader) : NULL;
    asset_destroy(asset);
    return sketch;
}

struct sketch *mesh_file_sketch(struct sketch_request request, struct fields *fields,
                                struct inputs *inputs, struct messages *messages,
                                struct error *err) {
    const char *path = request.paths[0];
    const struct format *format = find_format(path);
    struct reader reader = {.text.place.file = path,
                            .inputs = inputs,
                            .messages = messages,
                            .err = err,
                            .fields = *fields,
                            .skips_pictures = request.skips_pictures};
    if (!format || format->way != BY_READER)
        return sketch_nodes(reader);
    reader.builder = builder_create(&reader.text.place, messages, err);
    bool is_read =
        reader.builder && builder_begin_sketch(reader.builder, request.takes_lines) &&
        (request.path_count > 1 ? vtk_xml_read_blocks(&reader, request.paths, request.path_count)
                                : reader_open(&reader, path, format->is_text) &&
                                      check_not_empty(&reader) && format->read(&reader));
    text_close(&reader.text);
    *fields = reader.fields;
    struct sketch *sketch = is_read ? builder_finish_sketch(reader.builder) : NULL;
    builder_destroy(reader.builder);
    return sketch;
}
