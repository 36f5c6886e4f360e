#include "render/app/bake/baked_file.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "geometry/base/array.h"
#include "render/app/files/output_file.h"
#include "render/film/srgb.h"

#define TITLE "Patchlight bake, version 1"
/* Further from zero than this many times its size, a mesh loses its finest edges in floats. */
#define FARTHEST_IN_FLOATS 100

struct writer {
    const struct baked *baked;
    FILE *stream;
    bool is_big_endian, has_doubles;
    uint8_t (*colors)[4]; /* sRGB and alpha */
};

bool baked_format_find(const char *path, enum baked_format *format) {
    const char *dot = strrchr(path, '.');
    *format = dot && strcasecmp(dot, ".vtk") == 0 ? BAKED_VTK : BAKED_PLY;
    return dot && (*format == BAKED_VTK || strcasecmp(dot, ".ply") == 0);
}

/* The stream's error flag is checked once, at the end. */
static void put_integer(const struct writer *writer, uint32_t bits) {
    bits = writer->is_big_endian ? htobe32(bits) : htole32(bits);
    (void)fwrite_unlocked(&bits, sizeof bits, 1, writer->stream);
}

static void put_triple(const struct writer *writer, vec3 triple) {
    uint32_t bits[3];
    memcpy(bits, &triple, sizeof bits);
    for (int axis = 0; axis < 3; axis++)
        put_integer(writer, bits[axis]);
}

static void put_position(const struct writer *writer, const double position[3]) {
    if (!writer->has_doubles) {
        put_triple(writer, vec3_make((float)position[0], (float)position[1], (float)position[2]));
        return;
    }
    uint64_t bits[3];
    memcpy(bits, position, sizeof bits);
    for (int axis = 0; axis < 3; axis++)
        bits[axis] = writer->is_big_endian ? htobe64(bits[axis]) : htole64(bits[axis]);
    (void)fwrite_unlocked(bits, sizeof bits, 1, writer->stream);
}

static void put_corners(const struct writer *writer, size_t triangle) {
    for (int corner = 0; corner < 3; corner++)
        put_integer(writer, writer->baked->triangles[triangle][corner]);
}

static void declare(FILE *stream, const char *type, const char *prefix,
                    const char *const names[3]) {
    for (int index = 0; index < 3; index++)
        (void)fprintf(stream, "property %s %s%s\n", type, prefix, names[index]);
}

static void write_ply(const struct writer *writer) {
    static const char *const axes[] = {"x", "y", "z"}, *const channels[] = {"red", "green", "blue"};
    const struct baked *baked = writer->baked;
    FILE *stream = writer->stream;
    (void)fprintf(stream, "ply\nformat binary_little_endian 1.0\ncomment %s\nelement vertex %zu\n",
                  TITLE, baked->vertex_count);
    declare(stream, writer->has_doubles ? "double" : "float", "", axes);
    declare(stream, "float", "n", axes);
    declare(stream, "uchar", "", channels);
    (void)fputs("property uchar alpha\n", stream);
    declare(stream, "float", "irradiance_", channels);
    declare(stream, "float", "radiance_", channels);
    (void)fprintf(stream, "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
                  baked->triangle_count);
    for (size_t index = 0; index < baked->vertex_count; index++) {
        const struct baked_vertex *vertex = &baked->vertices[index];
        put_position(writer, vertex->position);
        put_triple(writer, vertex->normal);
        (void)fwrite_unlocked(writer->colors[index], sizeof *writer->colors, 1, stream);
        put_triple(writer, vertex->irradiance);
        put_triple(writer, vertex->radiance);
    }
    for (size_t index = 0; index < baked->triangle_count; index++) {
        (void)fputc_unlocked(3, stream);
        put_corners(writer, index);
    }
}

static void write_vtk(const struct writer *writer) {
    const struct baked *baked = writer->baked;
    FILE *stream = writer->stream;
    size_t count = baked->vertex_count;
    (void)fprintf(stream,
                  "# vtk DataFile Version 3.0\n%s\nBINARY\nDATASET POLYDATA\nPOINTS %zu %s\n",
                  TITLE, count, writer->has_doubles ? "double" : "float");
    for (size_t index = 0; index < count; index++)
        put_position(writer, baked->vertices[index].position);
    (void)fprintf(stream, "\nPOLYGONS %zu %zu\n", baked->triangle_count, 4 * baked->triangle_count);
    for (size_t index = 0; index < baked->triangle_count; index++) {
        put_integer(writer, 3);
        put_corners(writer, index);
    }
    (void)fprintf(stream, "\nPOINT_DATA %zu\nCOLOR_SCALARS color 4\n", count);
    (void)fwrite(writer->colors, sizeof *writer->colors, count, stream);
    (void)fputs("\nNORMALS normal float\n", stream);
    for (size_t index = 0; index < count; index++)
        put_triple(writer, baked->vertices[index].normal);
    (void)fprintf(stream, "\nFIELD light 2\nirradiance 3 %zu float\n", count);
    for (size_t index = 0; index < count; index++)
        put_triple(writer, baked->vertices[index].irradiance);
    (void)fprintf(stream, "\nradiance 3 %zu float\n", count);
    for (size_t index = 0; index < count; index++)
        put_triple(writer, baked->vertices[index].radiance);
    (void)fputc('\n', stream);
}

static bool needs_doubles(const struct baked *baked) {
    double size = 0, reach = 0;
    for (size_t index = 0; index < baked->vertex_count; index++)
        for (int axis = 0; axis < 3; axis++) {
            double coordinate = baked->vertices[index].position[axis];
            size = fmax(size, fabs(coordinate - baked->vertices->position[axis]));
            reach = fmax(reach, fabs(coordinate));
        }
    return reach > FARTHEST_IN_FLOATS * size;
}

static bool fill_colors(struct writer *writer, struct tone tone) {
    const struct baked *baked = writer->baked;
    struct image strip = {(uint32_t)baked->vertex_count, 1,
                          array_create(baked->vertex_count, sizeof(vec3)), .alpha = NULL};
    writer->colors = strip.pixels ? array_create(strip.width, sizeof *writer->colors) : NULL;
    if (writer->colors) {
        struct srgb_encoder encoder;
        srgb_encoder_fill(&encoder);
        for (size_t index = 0; index < strip.width; index++)
            strip.pixels[index] = baked->vertices[index].radiance;
        tone_apply(tone, &strip);
        for (size_t index = 0; index < strip.width; index++) {
            srgb_encode_pixels(&encoder, &strip.pixels[index], 1, writer->colors[index]);
            writer->colors[index][3] =
                (uint8_t)lroundf(255 * float_clamp(baked->vertices[index].opacity, 0, 1));
        }
    }
    free(strip.pixels);
    return writer->colors;
}

bool baked_file_write(const struct baked *baked, struct tone tone, const char *path,
                      enum baked_format format, struct error *err) {
    struct writer writer = {
        .baked = baked, .is_big_endian = format == BAKED_VTK, .has_doubles = needs_doubles(baked)};
    if (!fill_colors(&writer, tone))
        return error_out_of_memory(err);
    struct output_file file;
    bool is_written = output_file_open(&file, path, err);
    if (is_written) {
        writer.stream = file.stream;
        (format == BAKED_VTK ? write_vtk : write_ply)(&writer);
        if (ferror(file.stream)) {
            is_written = output_file_fail(path, err);
            output_file_discard(&file);
        }
    }
    free(writer.colors);
    return is_written && output_file_commit(&file, err);
}
