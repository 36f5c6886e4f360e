/* Writes PNG files, through libpng. */
#ifndef RENDER_APP_FILES_PNG_FILE_H
#define RENDER_APP_FILES_PNG_FILE_H
#include "geometry/base/text.h"
#include "render/app/files/output_file.h"
#include "render/film/image.h"

/* RGB, with alpha if the image has it, of 8 or 16 bits: linear light clipped to 0..1, encoded and
 * tagged as sRGB. */
bool png_file_write(const struct image *image, struct output_file *file, struct error *err);
bool png_file_write16(const struct image *image, struct output_file *file, struct error *err);

/* What the bytes of a PNG file declare. */
bool png_file_has_16_bits(struct span bytes);
#endif
