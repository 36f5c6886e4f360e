#include "render/image/exr_file.h"

#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

#include "geometry/base/array.h"

/* `planes` holds all of B, then G, then R: the format wants channels in the order of their names.
 */
static size_t encode(const struct image *image, float *planes, unsigned char **bytes,
                     const char **cause) {
    size_t count = (size_t)image->width * image->height;
    EXRChannelInfo channels[] = {{.name = "B"}, {.name = "G"}, {.name = "R"}};
    int types[] = {TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT};
    unsigned char *starts[3];
    for (size_t plane = 0; plane < 3; plane++) {
        starts[plane] = (unsigned char *)(planes + plane * count);
        for (size_t index = 0; index < count; index++)
            planes[plane * count + index] = image->pixels[index].axis[2 - plane];
    }
    EXRHeader header = {.channels = channels,
                        .num_channels = 3,
                        .pixel_types = types,
                        .requested_pixel_types = types,
                        .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    EXRImage picture = {.images = starts,
                        .num_channels = 3,
                        .width = (int)image->width,
                        .height = (int)image->height};
    return SaveEXRImageToMemory(&picture, &header, bytes, cause);
}

bool exr_file_write(const struct image *image, struct output_file *file, struct error *err) {
    float *planes = array_create((size_t)image->width * image->height, sizeof(vec3));
    if (!planes)
        return error_out_of_memory(err);
    unsigned char *bytes = NULL;
    const char *cause = NULL;
    size_t size = encode(image, planes, &bytes, &cause);
    free(planes);
    bool written =
        size ? fwrite(bytes, 1, size, file->stream) == size || output_file_fail(file->path, err)
             : error_set(err, ERROR_SYSTEM, (struct place){file->path, 0}, "cannot encode: %s",
                         cause ? cause : "unknown cause");
    FreeEXRErrorMessage(cause);
    free(bytes);
    return written;
}

/* Takes over `cause`, which may be NULL. */
static bool fail_to_decode(const char *cause, const char *path, struct error *err) {
    const char *text = cause ? cause : "it is damaged or cut short";
    error_set(err, ERROR_INPUT, (struct place){path, 0}, "cannot read the EXR file: %.*s",
              (int)strcspn(text, "\n"), text);
    FreeEXRErrorMessage(cause);
    return false;
}

static bool check_header(const unsigned char *bytes, size_t size, const char *path,
                         struct error *err) {
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, bytes, size) != TINYEXR_SUCCESS)
        return fail_to_decode(NULL, path, err);
    if (version.multipart || version.non_image)
        return error_set(err, ERROR_INPUT, (struct place){path, 0},
                         "deep and multi-part EXR files are not read; save one flat picture");
    EXRHeader header = {0};
    const char *cause = NULL;
    int status = ParseEXRHeaderFromMemory(&header, &version, bytes, size, &cause);
    EXRBox2i window = header.data_window;
    FreeEXRHeader(&header);
    if (status != TINYEXR_SUCCESS)
        return fail_to_decode(cause, path, err);
    return image_check_size((int64_t)window.max_x - window.min_x + 1,
                            (int64_t)window.max_y - window.min_y + 1, path, err);
}

struct image *exr_file_decode(struct span bytes, const char *path, struct error *err) {
    const unsigned char *start = (const unsigned char *)bytes.begin;
    if (!check_header(start, span_length(bytes), path, err))
        return NULL;
    float *rgba = NULL;
    int width = 0, height = 0;
    const char *cause = NULL;
    if (LoadEXRFromMemory(&rgba, &width, &height, start, span_length(bytes), &cause) !=
        TINYEXR_SUCCESS) {
        fail_to_decode(cause, path, err);
        return NULL;
    }
    struct image *image = image_create((uint32_t)width, (uint32_t)height, err);
    for (size_t index = 0; image && index < (size_t)width * (size_t)height; index++)
        memcpy(&image->pixels[index], rgba + 4 * index, sizeof(vec3));
    free(rgba);
    return image;
}
