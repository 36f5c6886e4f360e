#include "geometry/import/mesh_file.h"

#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/import.h"
#include "geometry/import/obj/obj.h"
#include "geometry/import/ply/ply.h"
#include "geometry/import/stl/stl.h"
#include "geometry/import/vtk/vtk.h"

struct format {
    const char *extension;
    bool (*read)(struct reader *reader); /* NULL for XML VTK, which is known but not read */
    bool is_text;                        /* at its start, at least */
};

static const struct format formats[] = {
    {".obj", obj_read, true},    {".vtk", vtk_read, true},       {".ply", ply_read, true},
    {".stl", stl_read, false},   {".gltf", import_gltf, true},   {".glb", import_gltf, false},
    {".fbx", import_fbx, false}, {".dae", import_collada, true}, {".3ds", import_3ds, false},
    {".vtp", NULL, true},        {".vtu", NULL, true},           {".vts", NULL, true},
    {".vtr", NULL, true},        {".vti", NULL, true},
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
    return format->read || error_set(err, ERROR_INPUT, place, VTK_XML_ADVICE);
}

static bool check_not_empty(struct reader *reader) {
    return span_length(reader->text.rest) > 0 || READER_FAIL(reader, "the file is empty");
}

struct mesh *mesh_file_read(const char *path, struct messages *messages, struct error *err) {
    const struct format *format = find_format(path);
    struct reader reader = {.messages = messages, .err = err};
    if (!check_format(format, path, err) || !reader_open(&reader, path, format->is_text))
        return NULL;
    reader.builder = builder_create(&reader.text.place, messages, err);
    bool is_read = reader.builder && check_not_empty(&reader) && format->read(&reader);
    text_close(&reader.text); /* before the mesh is made, to lower the peak of memory */
    struct mesh *mesh = is_read ? builder_finish(reader.builder) : NULL;
    builder_destroy(reader.builder);
    return mesh;
}
