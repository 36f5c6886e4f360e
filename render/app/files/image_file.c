#include "render/app/files/image_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "geometry/texture/picture.h"
#include "render/app/files/exr_file.h"
#include "render/app/files/pfm_file.h"
#include "render/app/files/png_file.h"

/* Whole numbers are sRGB levels, whatever the file's tags say. */
static bool convert_levels(const struct picture *picture, vec3 *pixels, struct error *err) {
    size_t level_count = (size_t)1 << 8 * picture->depth;
    float *linear = malloc(level_count * sizeof *linear);
    if (!linear)
        return error_out_of_memory(err);
    for (size_t level = 0; level < level_count; level++)
        linear[level] = (float)srgb_to_linear((double)level / (double)(level_count - 1));
    const uint8_t *bytes = picture->channels;
    const uint16_t *words = picture->channels;
    for (size_t index = 0; index < (size_t)picture->width * picture->height; index++)
        for (size_t channel = 0, at = 4 * index; channel < 3; channel++, at++)
            pixels[index].axis[channel] =
                linear[picture->depth == DEPTH_BYTE ? bytes[at] : words[at]];
    free(linear);
    return true;
}

static float alpha_at(const struct picture *picture, size_t index) {
    size_t at = 4 * index + 3;
    if (picture->depth == DEPTH_FLOAT)
        return ((const float *)picture->channels)[at];
    if (picture->depth == DEPTH_WORD)
        return (float)((const uint16_t *)picture->channels)[at] / UINT16_MAX;
    return (float)((const uint8_t *)picture->channels)[at] / UINT8_MAX;
}

static bool copy_alpha(const struct picture *picture, struct image *image, struct error *err) {
    size_t count = (size_t)image->width * image->height;
    image->alpha = array_create(count, sizeof *image->alpha);
    if (!image->alpha)
        return error_out_of_memory(err);
    for (size_t index = 0; index < count; index++)
        image->alpha[index] = alpha_at(picture, index);
    return true;
}

static bool copy_colors(const struct picture *picture, struct image *image, struct error *err) {
    if (picture->depth != DEPTH_FLOAT)
        return convert_levels(picture, image->pixels, err);
    const float *rgba = picture->channels;
    for (size_t index = 0; index < (size_t)image->width * image->height; index++, rgba += 4)
        image->pixels[index] = vec3_make(rgba[0], rgba[1], rgba[2]);
    return true;
}

static struct image *decode_picture(struct span bytes, const char *path, struct error *err) {
    struct picture picture;
    if (!picture_decode(bytes, path, &picture, err))
        return NULL;
    struct image *image = image_check_size(picture.width, picture.height, path, err)
                              ? image_create(picture.width, picture.height, err)
                              : NULL;
    if (image && !(copy_colors(&picture, image, err) &&
                   (!picture.has_alpha || copy_alpha(&picture, image, err)))) {
        image_destroy(image);
        image = NULL;
    }
    free(picture.channels);
    return image;
}

static const struct {
    const char *name, *extension, *signature;
    bool holds_radiance;
    bool (*write)(const struct image *image, struct output_file *file, struct error *err);
    struct image *(*decode)(struct span bytes, const char *path, struct error *err);
} formats[IMAGE_FORMAT_COUNT] = {
    [IMAGE_FORMAT_PNG] = {"png", "png", "\x89PNG", false, png_file_write, decode_picture},
    [IMAGE_FORMAT_PNG16] = {"png16", "png", "\x89PNG", false, png_file_write16, decode_picture},
    [IMAGE_FORMAT_EXR] = {"exr", "exr", "v/1\x01", true, exr_file_write, decode_picture},
    [IMAGE_FORMAT_PFM] = {"pfm", "pfm", "PF", true, pfm_file_write, pfm_file_decode},
    [IMAGE_FORMAT_EXR16] = {"exr16", "exr", "v/1\x01", true, exr_file_write16, decode_picture},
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

static struct image *decode(struct span bytes, const char *path, enum image_format *format,
                            struct error *err) {
    for (enum image_format candidate = 0; candidate < IMAGE_FORMAT_COUNT; candidate++) {
        if (!span_starts_with(bytes, formats[candidate].signature))
            continue;
        *format = candidate == IMAGE_FORMAT_PNG && png_file_has_16_bits(bytes) ? IMAGE_FORMAT_PNG16
                                                                               : candidate;
        return formats[candidate].decode(bytes, path, err);
    }
    error_set(err, ERROR_INPUT, (struct place){path, 0},
              span_length(bytes) ? "not a PNG, EXR or PFM picture" : "the file is empty");
    return NULL;
}

struct image *image_file_read(const char *path, struct error *err) {
    enum image_format format;
    return image_file_read_with_format(path, &format, err);
}

struct image *image_file_read_with_format(const char *path, enum image_format *format,
                                          struct error *err) {
    struct text text;
    if (!text_open_binary(&text, path, err))
        return NULL;
    struct image *image = decode(text.rest, path, format, err);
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

bool image_file_convert(const struct image *image, enum image_format from, const char *path,
                        enum image_format to, struct error *err) {
    if (!image->alpha || formats[from].holds_radiance == formats[to].holds_radiance)
        return image_file_write(image, path, to, err);
    struct image *copy = image_create(image->width, image->height, err);
    if (!copy)
        return false;
    memcpy(copy->pixels, image->pixels,
           (size_t)image->width * image->height * sizeof *copy->pixels);
    struct image converted = {image->width, image->height, copy->pixels, .alpha = image->alpha};
    (formats[to].holds_radiance ? image_premultiply : image_unpremultiply)(&converted);
    bool is_written = image_file_write(&converted, path, to, err);
    image_destroy(copy);
    return is_written;
}
