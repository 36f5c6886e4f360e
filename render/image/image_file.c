#include "render/image/image_file.h"

#include <strings.h>

#include "render/image/exr_file.h"
#include "render/image/pfm_file.h"
#include "render/image/png_file.h"

static const struct {
    const char *name, *extension, *signature;
    bool holds_radiance;
    bool (*write)(const struct image *image, struct output_file *file, struct error *err);
    struct image *(*decode)(struct span bytes, const char *path, struct error *err);
} formats[IMAGE_FORMAT_COUNT] = {
    [IMAGE_FORMAT_PNG] = {"png", "png", "\x89PNG", false, png_file_write, png_file_decode},
    [IMAGE_FORMAT_PNG16] = {"png16", "png", "\x89PNG", false, png_file_write16, png_file_decode},
    [IMAGE_FORMAT_EXR] = {"exr", "exr", "v/1\x01", true, exr_file_write, exr_file_decode},
    [IMAGE_FORMAT_PFM] = {"pfm", "pfm", "PF", true, pfm_file_write, pfm_file_decode},
};

const char *image_format_name(enum image_format format) {
    return formats[format].name;
}

const char *image_format_extension(enum image_format format) {
    return formats[format].extension;
}

bool image_format_find(const char *name, enum image_format *format) {
    for (enum image_format candidate = 0; candidate < IMAGE_FORMAT_COUNT; candidate++) {
        if (strcasecmp(name, formats[candidate].name) == 0) {
            *format = candidate;
            return true;
        }
    }
    return false;
}

bool image_format_holds_radiance(enum image_format format) {
    return formats[format].holds_radiance;
}

static struct image *decode(struct span bytes, const char *path, struct error *err) {
    for (enum image_format format = 0; format < IMAGE_FORMAT_COUNT; format++)
        if (span_starts_with(bytes, formats[format].signature))
            return formats[format].decode(bytes, path, err);
    error_set(err, ERROR_INPUT, (struct place){path, 0},
              span_length(bytes) ? "not a PNG, EXR or PFM picture" : "the file is empty");
    return NULL;
}

struct image *image_file_read(const char *path, struct error *err) {
    struct text text;
    if (!text_open(&text, path, err))
        return NULL;
    struct image *image = decode(text.rest, path, err);
    text_close(&text);
    return image;
}

bool image_file_encode(const struct image *image, enum image_format format,
                       struct output_file *file, struct error *err) {
    return formats[format].write(image, file, err);
}

bool image_file_write(const struct image *image, const char *path, enum image_format format,
                      struct error *err) {
    struct output_file file;
    if (!output_file_open(&file, path, err))
        return false;
    if (image_file_encode(image, format, &file, err))
        return output_file_commit(&file, err);
    output_file_discard(&file);
    return false;
}
