#include "render/app/files/png_file.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "render/film/srgb.h"

/* A frame can render in less time than the usual level 6 takes. */
enum { COMPRESSION_LEVEL = 1 };

/* In bytes. The header is always the first chunk; a chunk's frame is its length, type and CRC. */
enum { DEPTH_OFFSET = 24 };

struct sink {
    struct output_file *file;
    struct error *err;
};

static void on_error(png_structp png, png_const_charp cause) {
    const struct sink *sink = png_get_error_ptr(png);
    error_set(sink->err, ERROR_SYSTEM, (struct place){sink->file->path, 0}, "cannot encode: %s",
              cause);
    png_longjmp(png, 1);
}

/* libpng's own handler would print. */
static void on_warning(png_structp png, png_const_charp cause) {
    (void)png, (void)cause;
}

static void on_bytes(png_structp png, png_bytep bytes, size_t size) {
    const struct sink *sink = png_get_io_ptr(png);
    if (fwrite(bytes, 1, size, sink->file->stream) != size) {
        output_file_fail(sink->file->path, sink->err);
        png_longjmp(png, 1);
    }
}

/* Committing the file flushes it. */
static void on_flush(png_structp png) {
    (void)png;
}

/* Each row is a filter byte, then its difference from the row above. */
static void fill_rows(const struct image *image, int depth, size_t stride, uint8_t *rows) {
    struct srgb_encoder encoder;
    srgb_encoder_fill(&encoder);
    for (size_t y = 0; y < image->height; y++) {
        uint8_t *row = rows + y * stride;
        const vec3 *pixels = image->pixels + y * image->width;
        row[0] = PNG_FILTER_VALUE_UP;
        if (depth == 8)
            srgb_encode_pixels(&encoder, pixels, image->width, row + 1);
        else
            srgb_encode_pixels16(pixels, image->width, row + 1);
        if (image->alpha)
            srgb_insert_alpha(image->alpha + y * image->width, image->width, depth, row + 1);
    }
    for (size_t y = image->height - 1; y > 0; y--) {
        uint8_t *restrict row = rows + y * stride;
        const uint8_t *restrict above = row - stride;
#pragma omp simd
        for (size_t offset = 1; offset < stride; offset++)
            row[offset] = (uint8_t)(row[offset] - above[offset]);
    }
}

/* By libdeflate, which is faster than the zlib inside libpng.
 * NULL if memory runs out. */
static uint8_t *compress_image(const struct image *image, int depth, size_t *size) {
    size_t stride = 1 + (size_t)image->width * (image->alpha ? 4 : 3) * (size_t)depth / 8;
    size_t capacity = libdeflate_zlib_compress_bound(NULL, stride * image->height);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    uint8_t *rows = malloc(stride * image->height);
    uint8_t *packed = compressor && rows ? malloc(capacity) : NULL;
    if (packed) {
        fill_rows(image, depth, stride, rows);
        *size =
            libdeflate_zlib_compress(compressor, rows, stride * image->height, packed, capacity);
    }
    free(rows);
    libdeflate_free_compressor(compressor);
    return packed;
}

static bool write_chunks(png_structp png, png_infop info, const struct image *image, int depth,
                         const uint8_t *packed, size_t size) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, image->width, image->height, depth,
                 image->alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", packed, size);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

static bool write_at_depth(const struct image *image, int depth, struct output_file *file,
                           struct error *err) {
    struct sink sink = {file, err};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &sink, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    size_t size = 0;
    uint8_t *packed = compress_image(image, depth, &size);
    png_set_write_fn(png, &sink, on_bytes, on_flush);
    bool written = info && packed ? write_chunks(png, info, image, depth, packed, size)
                                  : error_out_of_memory(err);
    free(packed);
    png_destroy_write_struct(&png, &info);
    return written;
}

bool png_file_has_16_bits(struct span bytes) {
    return span_length(bytes) > DEPTH_OFFSET && bytes.begin[DEPTH_OFFSET] == 16;
}

bool png_file_write(const struct image *image, struct output_file *file, struct error *err) {
    return write_at_depth(image, 8, file, err);
}

bool png_file_write16(const struct image *image, struct output_file *file, struct error *err) {
    return write_at_depth(image, 16, file, err);
}
