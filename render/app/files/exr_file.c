#include "render/app/files/exr_file.h"

#include <stdlib.h>

#include "geometry/texture/openexr.h"

bool exr_file_write(const struct image *image, struct output_file *file, struct error *err) {
    enum { STRIDE = sizeof(vec3) / sizeof(float) };
    const float *colors = image->pixels->axis;
    const struct exr_channel channels[] = {{"R", colors, STRIDE, false},
                                           {"G", colors + 1, STRIDE, false},
                                           {"B", colors + 2, STRIDE, false},
                                           {"A", image->alpha, 1, false}};
    struct exr_output output = {.width = image->width,
                                .height = image->height,
                                .channels = channels,
                                .channel_count = image->alpha ? 4 : 3};
    size_t size = 0;
    char *bytes = exr_encode(&output, &size, (struct place){file->path, 0}, err);
    bool is_written = bytes && (fwrite(bytes, 1, size, file->stream) == size ||
                                output_file_fail(file->path, err));
    free(bytes);
    return is_written;
}
