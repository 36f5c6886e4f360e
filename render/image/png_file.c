#include "render/image/png_file.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/srgb.h"
#include "render/image/srgb.h"

enum {
    COMPRESSION_LEVEL = 1,     /* a frame can render in less time than the usual level 6 takes */
    DEFLATE_RATIO_LIMIT = 1032 /* no stream expands by more */
};

/* What libpng's callbacks need, for reading or for writing. */
struct coder {
    const char *path;
    struct error *err;
    FILE *output;     /* NULL when reading */
    struct span rest; /* of the input */
    uint8_t *rows;
    struct image *image; /* being read */
};

static void on_error(png_structp png, png_const_charp cause) {
    const struct coder *coder = png_get_error_ptr(png);
    error_set(coder->err, coder->output ? ERROR_SYSTEM : ERROR_INPUT,
              (struct place){coder->path, 0}, "%s: %s",
              coder->output ? "cannot encode" : "the PNG file is damaged", cause);
    png_longjmp(png, 1);
}

/* libpng's own handler would print. */
static void on_warning(png_structp png, png_const_charp cause) {
    (void)png, (void)cause;
}

static void on_write(png_structp png, png_bytep bytes, size_t size) {
    const struct coder *coder = png_get_io_ptr(png);
    if (fwrite(bytes, 1, size, coder->output) != size) {
        output_file_fail(coder->path, coder->err);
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
    }
    for (size_t y = image->height - 1; y > 0; y--) {
        uint8_t *restrict row = rows + y * stride;
        const uint8_t *restrict above = row - stride;
#pragma omp simd
        for (size_t offset = 1; offset < stride; offset++)
            row[offset] = (uint8_t)(row[offset] - above[offset]);
    }
}

/* By libdeflate, which takes a third of the time that libpng's zlib does at its fastest.
 * NULL if memory runs out. */
static uint8_t *compress_image(const struct image *image, int depth, size_t *size) {
    size_t stride = 1 + (size_t)image->width * 3 * (size_t)depth / 8;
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
    png_set_IHDR(png, info, image->width, image->height, depth, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", packed, size);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

static bool write_at_depth(const struct image *image, int depth, struct output_file *file,
                           struct error *err) {
    struct coder coder = {.path = file->path, .err = err, .output = file->stream};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &coder, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    size_t size = 0;
    uint8_t *packed = compress_image(image, depth, &size);
    png_set_write_fn(png, &coder, on_write, on_flush);
    bool written = info && packed ? write_chunks(png, info, image, depth, packed, size)
                                  : error_out_of_memory(err);
    free(packed);
    png_destroy_write_struct(&png, &info);
    return written;
}

bool png_file_write(const struct image *image, struct output_file *file, struct error *err) {
    return write_at_depth(image, 8, file, err);
}

bool png_file_write16(const struct image *image, struct output_file *file, struct error *err) {
    return write_at_depth(image, 16, file, err);
}

static void on_read(png_structp png, png_bytep bytes, size_t size) {
    struct coder *coder = png_get_io_ptr(png);
    if (size > span_length(coder->rest))
        png_error(png, "it is cut short");
    memcpy(bytes, coder->rest.begin, size);
    coder->rest.begin += size;
}

static bool convert_levels(const uint8_t *levels, int depth, struct image *image,
                           struct error *err) {
    size_t level_count = (size_t)1 << depth;
    float *linear = malloc(level_count * sizeof *linear);
    if (!linear)
        return error_out_of_memory(err);
    for (size_t level = 0; level < level_count; level++)
        linear[level] = (float)srgb_to_linear((double)level / (double)(level_count - 1));
    for (size_t index = 0; index < (size_t)image->width * image->height; index++)
        for (int channel = 0; channel < 3; channel++, levels += depth / 8)
            image->pixels[index].axis[channel] =
                linear[depth == 8 ? levels[0] : levels[0] << 8 | levels[1]];
    free(linear);
    return true;
}

static bool read_chunks(png_structp png, png_infop info, struct coder *coder) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours has the clearer message */
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!image_check_size(width, height, coder->path, coder->err))
        return false;
    if (png_get_rowbytes(png, info) * height / DEFLATE_RATIO_LIMIT > span_length(coder->rest))
        png_error(png, "it is cut short");
    png_set_expand(png);
    png_set_strip_alpha(png);
    png_set_gray_to_rgb(png);
    int pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t stride = png_get_rowbytes(png, info);
    coder->rows = calloc(height, stride);
    if (!coder->rows)
        return error_out_of_memory(coder->err);
    for (int pass = 0; pass < pass_count; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, coder->rows + y * stride, NULL);
    png_read_end(png, NULL);
    coder->image = image_create(width, height, coder->err);
    return coder->image &&
           convert_levels(coder->rows, png_get_bit_depth(png, info), coder->image, coder->err);
}

struct image *png_file_decode(struct span bytes, const char *path, struct error *err) {
    struct coder coder = {.path = path, .err = err, .rest = bytes};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &coder, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &coder, on_read);
    bool is_read = info ? read_chunks(png, info, &coder) : error_out_of_memory(err);
    free(coder.rows);
    png_destroy_read_struct(&png, &info, NULL);
    if (is_read)
        return coder.image;
    image_destroy(coder.image);
    return NULL;
}
