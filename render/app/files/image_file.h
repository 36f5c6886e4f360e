/* The kinds of picture file, reading one, and writing one safely. */
#ifndef RENDER_APP_FILES_IMAGE_FILE_H
#define RENDER_APP_FILES_IMAGE_FILE_H
#include "render/app/files/output_file.h"
#include "render/film/image.h"

enum image_format {
    IMAGE_FORMAT_PNG,
    IMAGE_FORMAT_PNG16,
    IMAGE_FORMAT_EXR,
    IMAGE_FORMAT_PFM,
    IMAGE_FORMAT_EXR16,
    IMAGE_FORMAT_COUNT
};

/* As --format takes it. */
const char *image_format_name(enum image_format format);
/* Without the dot, in lower case. */
const char *image_format_extension(enum image_format format);
/* Finds a format by its name or extension, in any letter case. */
bool image_format_find(const char *name, enum image_format *format);
/* Whether it keeps radiance as it is, rather than what a screen would show. */
bool image_format_holds_radiance(enum image_format format);

static inline bool image_format_is_exr(enum image_format format) {
    return format == IMAGE_FORMAT_EXR || format == IMAGE_FORMAT_EXR16;
}

/* PNG, EXR or PFM, told by its first bytes, as linear values. A PNG gives the same levels when it
 * is written again; alpha is kept as it is stored, if the file has any. NaN and infinity are kept.
 * On failure fills err and returns NULL. */
struct image *image_file_read(const char *path, struct error *err);
/* The same, and tells which format the bytes had. */
struct image *image_file_read_with_format(const char *path, enum image_format *format,
                                          struct error *err);
/* The file appears whole or not at all. PFM drops alpha. Both are safe to call from several threads
 * at once. */
bool image_file_write(const struct image *image, const char *path, enum image_format format,
                      struct error *err);
/* The same for an image that was read in the format `from`. Only radiance is premultiplied. */
bool image_file_convert(const struct image *image, enum image_format from, const char *path,
                        enum image_format to, struct error *err);
/* Into a file that the caller has opened, and will commit or discard. */
bool image_file_encode(const struct image *image, enum image_format format,
                       struct output_file *file, struct error *err);
#endif
