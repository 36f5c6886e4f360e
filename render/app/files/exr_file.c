#include "render/app/files/exr_file.h"

#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

#include "geometry/base/array.h"

/* `planes` holds all of B, then G, then R: the format wants channels in the order of their names.
 */
static size_t encode(const struct image *image, float *planes, unsigned char **bytes,
                     const char **cause) {
    size_t count = (size_t)image->width * image->height;
    EXRChannelInfo channels[] = {{.name = "A"}, {.name = "B"}, {.name = "G"}, {.name = "R"}};
    int types[] = {TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT,
                   TINYEXR_PIXELTYPE_FLOAT};
    unsigned char *starts[4] = {(unsigned char *)image->alpha};
    int first = image->alpha ? 0 : 1;
    for (size_t plane = 0; plane < 3; plane++) {
        starts[1 + plane] = (unsigned char *)(planes + plane * count);
        for (size_t index = 0; index < count; index++)
            planes[plane * count + index] = image->pixels[index].axis[2 - plane];
    }
    EXRHeader header = {.channels = channels + first,
                        .num_channels = 4 - first,
                        .pixel_types = types,
                        .requested_pixel_types = types,
                        .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    EXRImage picture = {.images = starts + first,
                        .num_channels = 4 - first,
                        .width = (int)image->width,
                        .height = (int)image->height};
    return SaveEXRImageToMemory(&picture, &header, bytes, cause);
}

bool exr_file_has_alpha(struct span bytes) {
    const unsigned char *file = (const unsigned char *)bytes.begin;
    EXRVersion version;
    EXRHeader header;
    InitEXRHeader(&header);
    bool has_alpha = false;
    if (ParseEXRVersionFromMemory(&version, file, span_length(bytes)) == TINYEXR_SUCCESS &&
        ParseEXRHeaderFromMemory(&header, &version, file, span_length(bytes), NULL) ==
            TINYEXR_SUCCESS)
        for (int index = 0; index < header.num_channels; index++)
            has_alpha |= header.num_channels > 1 && strcmp(header.channels[index].name, "A") == 0;
    FreeEXRHeader(&header);
    return has_alpha;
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
