/* Writes OpenEXR files. */
#ifndef RENDER_APP_FILES_EXR_FILE_H
#define RENDER_APP_FILES_EXR_FILE_H
#include "geometry/texture/openexr.h"
#include "render/app/files/output_file.h"
#include "render/film/image.h"

/* Linear radiance and the image's passes as 32-bit floats, compressed without loss. */
bool exr_file_write(const struct image *image, struct output_file *file, struct error *err);
/* The same in half floats, but for depth and ids. */
bool exr_file_write16(const struct image *image, struct output_file *file, struct error *err);
/* Either of those, with the attributes, the camera and the rate of `header`. */
bool exr_file_write_with(const struct image *image, bool is_half, struct exr_output header,
                         struct output_file *file, struct error *err);
/* The name of a pass's layer; of ids, what their layers' names begin with. */
const char *exr_file_layer_name(enum pass pass);
#endif
