/* The kinds of picture file, and writing one safely. */
#ifndef RENDER_IMAGE_IMAGE_FILE_H
#define RENDER_IMAGE_IMAGE_FILE_H
#include "render/image/image.h"

enum image_format { IMAGE_FORMAT_PNG, IMAGE_FORMAT_PFM, IMAGE_FORMAT_COUNT };

/* Without the dot, in lower case. */
const char *image_format_extension(enum image_format format);
/* Finds a format by its name or extension, in any letter case. */
bool image_format_find(const char *name, enum image_format *format);

/* The file appears whole or not at all. Safe to call from several threads at once. */
bool image_file_write(const struct image *image, const char *path, enum image_format format,
                      struct error *err);
#endif
