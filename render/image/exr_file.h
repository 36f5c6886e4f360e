/* Writes OpenEXR files, through tinyexr. */
#ifndef RENDER_IMAGE_EXR_FILE_H
#define RENDER_IMAGE_EXR_FILE_H
#include "render/image/image.h"
#include "render/image/output_file.h"

/* Linear radiance as 32-bit floats, compressed without loss. */
bool exr_file_write(const struct image *image, struct output_file *file, struct error *err);
#endif
