/* Writes OpenEXR files. */
#ifndef RENDER_APP_FILES_EXR_FILE_H
#define RENDER_APP_FILES_EXR_FILE_H
#include "render/app/files/output_file.h"
#include "render/film/image.h"

/* Linear radiance as 32-bit floats, compressed without loss. */
bool exr_file_write(const struct image *image, struct output_file *file, struct error *err);
#endif
