#include "render/image/png_file.h"

#include <png.h>
#include <stdlib.h>

#include "render/image/srgb.h"

/* With the Up filter, level 1 is four times as fast as libpng's defaults, for half as much file
 * again. A frame can render in less time than those defaults take. */
enum { COMPRESSION_LEVEL = 1 };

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

static void write_rows(png_structp png, const struct image *image, uint8_t *row_srgb8) {
    struct srgb_encoder encoder;
    srgb_encoder_fill(&encoder);
    for (size_t y = 0; y < image->height; y++) {
        const vec3 *row = image->pixels + y * image->width;
        for (size_t x = 0; x < image->width; x++)
            for (size_t channel = 0; channel < 3; channel++)
                row_srgb8[3 * x + channel] = srgb_encode(&encoder, row[x].axis[channel]);
        png_write_row(png, row_srgb8);
    }
}

static bool encode(png_structp png, png_infop info, const struct image *image, uint8_t *row_srgb8) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, image->width, image->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_write_info(png, info);
    write_rows(png, image, row_srgb8);
    png_write_end(png, NULL);
    return true;
}

bool png_file_write(const struct image *image, struct output_file *file, struct error *err) {
    struct sink sink = {file, err};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &sink, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    uint8_t *row_srgb8 = malloc(3 * (size_t)image->width);
    png_set_write_fn(png, &sink, on_bytes, on_flush);
    bool written =
        info && row_srgb8 ? encode(png, info, image, row_srgb8) : error_out_of_memory(err);
    free(row_srgb8);
    png_destroy_write_struct(&png, &info);
    return written;
}
