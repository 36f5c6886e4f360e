#include "render/app/files/exr_file.h"

#include <stdlib.h>

enum { MOST_CHANNELS = 64, NAME_CAPACITY = 32, RGBA_COUNT = 4 };

struct channels {
    struct exr_channel items[MOST_CHANNELS];
    char names[MOST_CHANNELS][NAME_CAPACITY];
    size_t count;
};

const char *exr_file_layer_name(enum pass pass) {
    return pass == PASS_OBJECT_ID     ? "CryptoObject"
           : pass == PASS_MATERIAL_ID ? "CryptoMaterial"
                                      : pass_name(pass);
}

/* Ids take numbered layers, with two ranks in each. */
static void add_pass(struct channels *channels, enum pass pass, const float *values, bool is_half) {
    const char *layer = exr_file_layer_name(pass),
               *letters = pass == PASS_NORMAL || pass == PASS_MOTION ? "XYZ" : "RGBA";
    bool holds_ids = pass == PASS_OBJECT_ID || pass == PASS_MATERIAL_ID;
    uint32_t count = pass_component_count(pass);
    for (uint32_t component = 0; component < count; component++) {
        char *name = channels->names[channels->count];
        if (holds_ids)
            (void)snprintf(name, NAME_CAPACITY, "%s%02u.%c", layer, component / RGBA_COUNT,
                           letters[component % RGBA_COUNT]);
        else
            (void)snprintf(name, NAME_CAPACITY, "%s.%c", layer, letters[component]);
        channels->items[channels->count++] =
            (struct exr_channel){pass == PASS_DEPTH ? "Z" : name, values + component, count,
                                 is_half && !holds_ids && pass != PASS_DEPTH};
    }
}

bool exr_file_write_with(const struct image *image, bool is_half, struct exr_output header,
                         struct output_file *file, struct error *err) {
    enum { STRIDE = sizeof(vec3) / sizeof(float) };
    const float *colors = image->pixels->axis;
    struct channels channels = {{{"R", colors, STRIDE, is_half},
                                 {"G", colors + 1, STRIDE, is_half},
                                 {"B", colors + 2, STRIDE, is_half},
                                 {"A", image->alpha, 1, is_half}},
                                .count = image->alpha ? RGBA_COUNT : STRIDE};
    for (enum pass pass = 0; pass < PASS_COUNT; pass++)
        if (image->passes[pass])
            add_pass(&channels, pass, image->passes[pass], is_half);
    header.width = image->width;
    header.height = image->height;
    header.channels = channels.items;
    header.channel_count = channels.count;
    size_t size = 0;
    char *bytes = exr_encode(&header, &size, (struct place){file->path, 0}, err);
    bool is_written = bytes && (fwrite(bytes, 1, size, file->stream) == size ||
                                output_file_fail(file->path, err));
    free(bytes);
    return is_written;
}

bool exr_file_write(const struct image *image, struct output_file *file, struct error *err) {
    return exr_file_write_with(image, false, (struct exr_output){0}, file, err);
}

bool exr_file_write16(const struct image *image, struct output_file *file, struct error *err) {
    return exr_file_write_with(image, true, (struct exr_output){0}, file, err);
}
