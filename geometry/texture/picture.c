#include "geometry/texture/picture.h"

#include <inttypes.h>
#include <limits.h>
#include <png.h>
#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

#include "geometry/texture/decoding.h"

bool picture_fail(const struct picture_source *source, const char *cause) {
    return error_set(source->err, ERROR_INPUT, source->place, "cannot read the image: %s", cause);
}

bool picture_set_size(const struct picture_source *source, int64_t width, int64_t height,
                      struct picture *picture) {
    if (width < 1 || height < 1)
        return picture_fail(source, "it has no pixels");
    if (width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE ||
        width * height > PICTURE_MAX_PIXEL_COUNT)
        return error_set(source->err, ERROR_INPUT, source->place,
                         "an image of %" PRId64 " by %" PRId64
                         " is over the limit of %d pixels a side and %d in all",
                         width, height, PICTURE_MAX_SIDE, PICTURE_MAX_PIXEL_COUNT);
    picture->width = (uint32_t)width;
    picture->height = (uint32_t)height;
    return true;
}

static void on_png_error(png_structp png, png_const_charp cause) {
    picture_fail(png_get_error_ptr(png), cause);
    png_longjmp(png, 1);
}

/* libpng's own handler would print. */
static void on_png_warning(png_structp png, png_const_charp cause) {
    (void)png, (void)cause;
}

static void give_png_bytes(png_structp png, png_bytep bytes, size_t size) {
    struct picture_source *source = png_get_io_ptr(png);
    if (size > span_length(source->rest))
        png_error(png, "the file is cut short");
    memcpy(bytes, source->rest.begin, size);
    source->rest.begin += size;
}

static bool read_png_rows(const struct picture_source *source, png_structp png, png_infop info,
                          struct picture *picture) {
    png_read_info(png, info);
    if (!picture_set_size(source, png_get_image_width(png, info), png_get_image_height(png, info),
                          picture))
        return false;
    picture->depth = png_get_bit_depth(png, info) == 16 ? DEPTH_WORD : DEPTH_BYTE;
    picture->has_alpha = (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) ||
                         png_get_valid(png, info, PNG_INFO_tRNS);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    int pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_size = png_get_rowbytes(png, info);
    picture->channels = calloc(picture->height, row_size);
    if (!picture->channels)
        return error_out_of_memory(source->err);
    for (int pass = 0; pass < pass_count; pass++)
        for (size_t row = 0; row < picture->height; row++)
            png_read_row(png, (png_bytep)picture->channels + row * row_size, NULL);
    return true;
}

static bool catch_png_errors(const struct picture_source *source, png_structp png, png_infop info,
                             struct picture *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_png_rows(source, png, info, picture);
}

static bool decode_png(struct picture_source *source, struct picture *picture) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, source, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, source, give_png_bytes);
    bool is_read =
        info ? catch_png_errors(source, png, info, picture) : error_out_of_memory(source->err);
    png_destroy_read_struct(&png, &info, NULL);
    return is_read;
}

/* stb takes zeros for what a file lacks and says nothing, and in an HDR file it takes them for
 * ever. So past the end it is given a byte that ends every loop, and the overrun is noted. */
static int give_stb_bytes(void *user, char *bytes, int size) {
    enum { RUN_OF_ONE = 0x81 };
    struct picture_source *source = user;
    size_t left = span_length(source->rest), count = left < (size_t)size ? left : (size_t)size;
    memcpy(bytes, source->rest.begin, count);
    memset(bytes + count, RUN_OF_ONE, (size_t)size - count);
    source->rest.begin += count;
    source->is_overrun |= count == 0;
    return count > 0 ? (int)count : size;
}

static void skip_stb_bytes(void *user, int count) {
    struct picture_source *source = user;
    size_t left = span_length(source->rest);
    source->rest.begin += (size_t)count < left ? (size_t)count : left;
}

static int is_stb_at_end(void *user) {
    return span_length(((struct picture_source *)user)->rest) == 0;
}

static bool decode_with_stb(struct picture_source *source, struct picture *picture) {
    const stbi_uc *bytes = (const stbi_uc *)source->bytes.begin;
    int size = (int)span_length(source->bytes), width = 0, height = 0, channel_count = 0;
    if (!stbi_info_from_memory(bytes, size, &width, &height, &channel_count))
        return picture_fail(source, "it is not a whole PNG, JPEG, WebP, HDR, EXR, TGA or BMP file");
    /* A BMP file that starts at the top has a negative height. */
    if (!picture_set_size(source, width, llabs(height), picture))
        return false;
    const stbi_io_callbacks callbacks = {give_stb_bytes, skip_stb_bytes, is_stb_at_end};
    picture->depth = stbi_is_hdr_from_memory(bytes, size) ? DEPTH_FLOAT : DEPTH_BYTE;
    if (picture->depth == DEPTH_FLOAT)
        picture->channels =
            stbi_loadf_from_callbacks(&callbacks, source, &width, &height, &channel_count, 4);
    else
        picture->channels =
            stbi_load_from_callbacks(&callbacks, source, &width, &height, &channel_count, 4);
    if (source->is_overrun)
        return picture_fail(source, "the file is cut short");
    if (!picture->channels)
        return picture_fail(source, stbi_failure_reason());
    if (!picture_set_size(source, width, height, picture))
        return false;
    picture->has_alpha = channel_count % 2 == 0;
    picture_finish_tga(source->bytes, picture);
    return true;
}

static bool decode_webp(const struct picture_source *source, struct picture *picture) {
    const uint8_t *bytes = (const uint8_t *)source->bytes.begin;
    size_t size = span_length(source->bytes);
    int width = 0, height = 0;
    if (!WebPGetInfo(bytes, size, &width, &height))
        return picture_fail(source, "it is not a whole WebP file");
    if (!picture_set_size(source, width, height, picture))
        return false;
    size_t row_size = 4 * (size_t)width;
    picture->depth = DEPTH_BYTE;
    picture->channels = calloc(picture->height, row_size);
    if (!picture->channels)
        return error_out_of_memory(source->err);
    return WebPDecodeRGBAInto(bytes, size, picture->channels, picture->height * row_size,
                              (int)row_size) ||
           picture_fail(source, "the WebP file is damaged, cut short or animated");
}

static bool decode(struct picture_source *source, struct picture *picture) {
    if (span_length(source->bytes) > INT_MAX)
        return picture_fail(source, "the file is over the limit of 2 GiB");
    if (span_starts_with(source->bytes, "\x89PNG"))
        return decode_png(source, picture);
    if (span_starts_with(source->bytes, "v/1\x01"))
        return picture_decode_exr(source, picture);
    if (span_starts_with(source->bytes, "RIFF"))
        return decode_webp(source, picture);
    return decode_with_stb(source, picture);
}

bool picture_decode(struct span bytes, const char *name, struct picture *picture,
                    struct error *err) {
    struct picture_source source = {.bytes = bytes, .rest = bytes, .place = {name, 0}, .err = err};
    *picture = (struct picture){0};
    if (decode(&source, picture))
        return true;
    free(picture->channels);
    picture->channels = NULL;
    return false;
}
