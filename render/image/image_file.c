#include "render/image/image_file.h"

#include <strings.h>

#include "render/image/pfm_file.h"
#include "render/image/png_file.h"

static const struct {
    const char *extension;
    bool (*write)(const struct image *image, struct output_file *file, struct error *err);
} formats[IMAGE_FORMAT_COUNT] = {
    [IMAGE_FORMAT_PNG] = {"png", png_file_write},
    [IMAGE_FORMAT_PFM] = {"pfm", pfm_file_write},
};

const char *image_format_extension(enum image_format format) {
    return formats[format].extension;
}

bool image_format_find(const char *name, enum image_format *format) {
    for (enum image_format candidate = 0; candidate < IMAGE_FORMAT_COUNT; candidate++) {
        if (strcasecmp(name, formats[candidate].extension) == 0) {
            *format = candidate;
            return true;
        }
    }
    return false;
}

bool image_file_write(const struct image *image, const char *path, enum image_format format,
                      struct error *err) {
    struct output_file file;
    if (!output_file_open(&file, path, err))
        return false;
    if (formats[format].write(image, &file, err))
        return output_file_commit(&file, err);
    output_file_discard(&file);
    return false;
}
