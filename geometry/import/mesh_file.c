#include "geometry/import/mesh_file.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/isolation.h"
#include "geometry/import/collada/collada.h"
#include "geometry/import/fbx/fbx.h"
#include "geometry/import/obj/obj.h"
#include "geometry/import/ply/ply.h"
#include "geometry/import/stl/stl.h"
#include "geometry/import/vtk/vtk.h"

struct format {
    const char *extension;
    enum { BY_READER, BY_ASSIMP, NOT_READ /* XML VTK */ } way;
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
    {".gltf", BY_ASSIMP, true, .import = IMPORT_GLTF},
    {".glb", BY_ASSIMP, false, .import = IMPORT_GLTF},
    {".fbx", BY_ASSIMP, false, .import = IMPORT_FBX, &fbx_dialect},
    {".dae", BY_ASSIMP, true, .import = IMPORT_COLLADA, &collada_dialect},
    {".3ds", BY_ASSIMP, false, .import = IMPORT_3DS},
    {".vtp", .way = NOT_READ},
    {".vtu", .way = NOT_READ},
    {".vts", .way = NOT_READ},
    {".vtr", .way = NOT_READ},
    {".vti", .way = NOT_READ},
};

/* Models that are not read. They are known so that they are not taken for broken scripts. */
static const char *const foreign_extensions[] = {
    ".3dm",  ".3mf", ".abc", ".amf",  ".blend", ".c4d",  ".dwg",  ".dxf", ".ifc",
    ".iges", ".igs", ".lwo", ".ma",   ".max",   ".mb",   ".msh",  ".off", ".skp",
    ".step", ".stp", ".usd", ".usda", ".usdc",  ".usdz", ".vrml", ".wrl", ".x3d"};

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
    return find_format(path) != NULL || is_foreign(path);
}

static bool check_format(const struct format *format, const char *path, struct error *err) {
    struct place place = {path, 0};
    if (is_foreign(path))
        return error_set(err, ERROR_INPUT, place,
                         "%s models are not read; export it as .glb or .obj from the program that "
                         "made it",
                         strrchr(path, '.'));
    if (!format)
        return error_set(err, ERROR_INPUT, place,
                         "the name does not end as a mesh file's does; use .obj, .ply, .stl, .vtk, "
                         ".gltf, .glb, .fbx, .dae or .3ds");
    return format->way != NOT_READ || error_set(err, ERROR_INPUT, place, VTK_XML_ADVICE);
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
    return format->way == BY_ASSIMP
               ? isolation_import(reader, format->import, format->dialect, asset)
               : read_as_one_node(format, reader, asset);
}

struct asset *mesh_file_read(const char *path, struct inputs *inputs, struct messages *messages,
                             struct error *err) {
    const struct format *format = find_format(path);
    struct reader reader = {.inputs = inputs, .messages = messages, .err = err};
    struct asset *asset = calloc(1, sizeof *asset);
    bool is_read = check_format(format, path, err) && reader_open(&reader, path, format->is_text) &&
                   check_not_empty(&reader) && fill_asset(format, &reader, asset);
    text_close(&reader.text);
    if (is_read)
        return asset;
    asset_destroy(asset);
    return NULL;
}
