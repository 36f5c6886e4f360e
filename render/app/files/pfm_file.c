#include "render/app/files/pfm_file.h"

#include <string.h>

_Static_assert(sizeof(vec3) == 3 * sizeof(float), "rows of pixels are copied as they are");

static const bool host_is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

struct header {
    uint32_t width, height;
    bool is_little_endian;
};

bool pfm_file_write(const struct image *image, struct output_file *file, struct error *err) {
    bool written = fprintf(file->stream, "PF\n%u %u\n%s\n", image->width, image->height,
                           host_is_little_endian ? "-1.0" : "1.0") > 0;
    for (size_t y = image->height; written && y-- > 0;)
        written = fwrite(image->pixels + y * image->width, sizeof(vec3), image->width,
                         file->stream) == image->width;
    return written || output_file_fail(file->path, err);
}

/* The header's words may stand on any lines. Exactly one blank byte follows each. */
static struct span take_word(struct span *rest) {
    rest->begin += strspn(rest->begin, " \t\r\n");
    struct span word = {rest->begin, rest->begin + strcspn(rest->begin, " \t\r\n")};
    rest->begin = word.end + (word.end < rest->end);
    return word;
}

static bool take_side(struct span *rest, uint32_t *side) {
    int64_t value = 0;
    if (!span_to_integer(take_word(rest), &value) || value < 1 || value > IMAGE_SIDE_LIMIT)
        return false;
    *side = (uint32_t)value;
    return true;
}

static bool read_header(struct span *rest, struct place place, struct header *header,
                        struct error *err) {
    struct span magic = take_word(rest);
    if (magic.end - magic.begin != 2 || memcmp(magic.begin, "PF", 2) != 0)
        return error_set(err, ERROR_INPUT, place, "not a colour PFM file, which starts with PF");
    if (!take_side(rest, &header->width) || !take_side(rest, &header->height))
        return error_set(err, ERROR_INPUT, place, "the width and height must be from 1 to %d",
                         IMAGE_SIDE_LIMIT);
    double scale = 0;
    if (!span_to_double(take_word(rest), &scale) || scale == 0)
        return error_set(err, ERROR_INPUT, place, "the scale must be a number other than 0");
    header->is_little_endian = scale < 0;

    size_t needed = (size_t)header->width * header->height * sizeof(vec3);
    size_t present = (size_t)(rest->end - rest->begin);
    return present == needed || error_set(err, ERROR_INPUT, place,
                                          "%u by %u pixels take %zu bytes, but the file has %zu",
                                          header->width, header->height, needed, present);
}

static void copy_pixels(const char *bytes, bool swap, struct image *image) {
    for (size_t y = image->height; y-- > 0;) {
        char *row = (char *)(image->pixels + y * image->width);
        for (size_t offset = 0; offset < image->width * sizeof(vec3); offset += sizeof(float)) {
            uint32_t bits = 0;
            memcpy(&bits, bytes, sizeof bits);
            bytes += sizeof bits;
            bits = swap ? __builtin_bswap32(bits) : bits;
            memcpy(row + offset, &bits, sizeof bits);
        }
    }
}

struct image *pfm_file_decode(struct span bytes, const char *path, struct error *err) {
    struct header header = {0};
    struct image *image = NULL;
    if (read_header(&bytes, (struct place){path, 0}, &header, err))
        image = image_create(header.width, header.height, err);
    if (image)
        copy_pixels(bytes.begin, header.is_little_endian != host_is_little_endian, image);
    return image;
}
