#include "geometry/mesh/mesh_file.h"

#include <string.h>

#include "geometry/base/array.h"
#include "geometry/mesh/obj.h"
#include "geometry/mesh/vtk.h"

#define READABLE_FORMATS "OBJ (.obj) or legacy VTK (.vtk)"

struct format {
    const char *extension, *name;
    bool (*read)(struct reader *reader); /* NULL for a format that is known but not read */
};

static const struct format formats[] = {
    {".obj", "OBJ", obj_read}, {".vtk", "VTK", vtk_read}, {".ply", "PLY", NULL},
    {".stl", "STL", NULL},     {".gltf", "glTF", NULL},   {".glb", "glTF", NULL},
    {".fbx", "FBX", NULL},     {".dae", "Collada", NULL}, {".3ds", "3DS", NULL},
    {".vtp", "XML VTK", NULL}, {".vtu", "XML VTK", NULL},
};

static const struct format *find_format(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t index = 0; extension && index < ARRAY_COUNT(formats); index++)
        if (span_is(span_of(extension), formats[index].extension))
            return &formats[index];
    return NULL;
}

bool mesh_file_has_extension(const char *path) {
    return find_format(path) != NULL;
}

static bool check_format(const struct format *format, const char *path, struct error *err) {
    struct place place = {path, 0};
    if (!format)
        return error_set(err, ERROR_INPUT, place,
                         "the name does not end as a mesh file's does; use " READABLE_FORMATS);
    return format->read ||
           error_set(err, ERROR_INPUT, place,
                     "%s files are not read; convert this one to " READABLE_FORMATS, format->name);
}

struct mesh *mesh_file_read(const char *path, struct messages *messages, struct error *err) {
    const struct format *format = find_format(path);
    struct reader reader = {.messages = messages, .err = err};
    if (!check_format(format, path, err) || !reader_open(&reader, path))
        return NULL;
    reader.builder = builder_create(&reader.text.place, messages, err);
    bool is_read = reader.builder && format->read(&reader);
    text_close(&reader.text); /* before the mesh is made, to lower the peak of memory */
    struct mesh *mesh = is_read ? builder_finish(reader.builder) : NULL;
    builder_destroy(reader.builder);
    return mesh;
}
