/* Portable float maps: "PF", the width, the height, a scale whose sign gives the byte order, then
 * 32-bit linear RGB by rows from the bottom. */
#ifndef RENDER_APP_FILES_PFM_FILE_H
#define RENDER_APP_FILES_PFM_FILE_H
#include "geometry/base/text.h"
#include "render/app/files/output_file.h"
#include "render/film/image.h"

bool pfm_file_write(const struct image *image, struct output_file *file, struct error *err);
/* Either byte order; the size of the scale is ignored. A zero byte must follow `bytes`.
 * On failure fills err and returns NULL. */
struct image *pfm_file_decode(struct span bytes, const char *path, struct error *err);
#endif
