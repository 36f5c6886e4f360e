/* OpenEXR files, through tinyexr. */
#ifndef RENDER_IMAGE_EXR_FILE_H
#define RENDER_IMAGE_EXR_FILE_H
#include "geometry/base/text.h"
#include "render/image/image.h"
#include "render/image/output_file.h"

/* Linear radiance as 32-bit floats, compressed without loss. */
bool exr_file_write(const struct image *image, struct output_file *file, struct error *err);
/* R, G and B, or one grey channel. On failure fills err and returns NULL. */
struct image *exr_file_decode(struct span bytes, const char *path, struct error *err);
#endif
