/* Writes PNG files, through libpng. */
#ifndef RENDER_APP_FILES_PNG_FILE_H
#define RENDER_APP_FILES_PNG_FILE_H
#include "render/app/files/output_file.h"
#include "render/film/image.h"

/* RGB of 8 or 16 bits: linear light clipped to 0..1, encoded and tagged as sRGB. */
bool png_file_write(const struct image *image, struct output_file *file, struct error *err);
bool png_file_write16(const struct image *image, struct output_file *file, struct error *err);
#endif
