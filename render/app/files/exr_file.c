#include "render/app/files/exr_file.h"

#include <stdlib.h>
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
