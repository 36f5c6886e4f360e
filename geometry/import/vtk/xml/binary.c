#include "geometry/import/vtk/xml/binary.h"

#include <assert.h>
#include <libdeflate.h>
#include <limits.h>
#include <lz4.h>
#include <lzma.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/common/binary.h"

/* The strongest preset needs 65 MiB. */
enum { MOST_LZMA_BYTES = 1 << 27 };

static bool fail_at_end(const struct xml_binary *binary) {
    return READER_FAIL(binary->file->reader,
                       "the array '%.80s' needs more data than the file holds; is it cut short?",
                       binary->name);
}

/* Writers encode a header and its data together or apart, so padding may come anywhere. A letter
 * gives at most one byte, so the decoder never runs past those that are wanted. */
static bool take_base64(struct xml_binary *binary, char *bytes, size_t size) {
    struct span *rest = &binary->rest;
    while (size > 0) {
        size_t length = span_length(*rest) < size ? span_length(*rest) : size, taken = 0;
        if (length == 0 || *rest->begin == '<')
            return fail_at_end(binary);
        const char *padding = memchr(rest->begin, '=', length);
        length = padding ? (size_t)(padding - rest->begin) : length;
        if (!base64_decode_update(&binary->decoder, &taken, (uint8_t *)bytes, length, rest->begin))
            return READER_FAIL(binary->file->reader, "the array '%.80s' is not whole base64",
                               binary->name);
        if (padding)
            base64_decode_init(&binary->decoder);
        rest->begin += length + (padding != NULL);
        bytes += taken;
        size -= taken;
    }
    return true;
}

static bool take(struct xml_binary *binary, char *bytes, size_t size) {
    if (binary->is_base64)
        return take_base64(binary, bytes, size);
    if (size > span_length(binary->rest))
        return fail_at_end(binary);
    assert(bytes && binary->rest.begin);
    memcpy(bytes, binary->rest.begin, size);
    binary->rest.begin += size;
    return true;
}

static bool take_size(struct xml_binary *binary, size_t *size) {
    char bytes[sizeof(uint64_t)] = {0};
    bool is_taken = take(binary, bytes, binary->file->header_size);
    *size = binary_unsigned(bytes, binary->file->header_size, binary->file->is_big_endian);
    return is_taken;
}

/* With compression the header is the number of blocks, the size of each unpacked, that of the last
 * if it is less, and then the size of each packed. */
bool xml_binary_begin(struct xml_binary *binary) {
    base64_decode_init(&binary->decoder);
    if (binary->file->compressor == COMPRESSOR_NONE)
        return take_size(binary, &binary->size) &&
               (binary->size <= span_length(binary->rest) || fail_at_end(binary));
    size_t last_size = 0;
    if (!take_size(binary, &binary->block_count) || !take_size(binary, &binary->block_size) ||
        !take_size(binary, &last_size))
        return false;
    if (binary->block_count == 0)
        return true;
    if (binary->block_count > span_length(binary->rest) / binary->file->header_size)
        return fail_at_end(binary);
    return (last_size <= binary->block_size &&
            !__builtin_mul_overflow(binary->block_count - 1, binary->block_size, &binary->size) &&
            !__builtin_add_overflow(binary->size, last_size > 0 ? last_size : binary->block_size,
                                    &binary->size)) ||
           READER_FAIL(binary->file->reader, "the array '%.80s' has blocks of impossible sizes",
                       binary->name);
}

struct unpacking {
    size_t *packed_sizes;
    char *packed;
    size_t packed_capacity;
    struct libdeflate_decompressor *inflater;
};

/* True only if the block gives exactly `size` bytes. */
static bool unpack(enum xml_compressor compressor, const struct unpacking *unpacking,
                   size_t packed_size, char *bytes, size_t size) {
    if (compressor == COMPRESSOR_ZLIB)
        return libdeflate_zlib_decompress(unpacking->inflater, unpacking->packed, packed_size,
                                          bytes, size, NULL) == LIBDEFLATE_SUCCESS;
    if (compressor == COMPRESSOR_LZ4)
        return packed_size <= INT_MAX && size <= INT_MAX &&
               LZ4_decompress_safe(unpacking->packed, bytes, (int)packed_size, (int)size) ==
                   (int)size;
    uint64_t memory = MOST_LZMA_BYTES;
    size_t taken = 0, given = 0;
    return lzma_stream_buffer_decode(&memory, 0, NULL, (const uint8_t *)unpacking->packed, &taken,
                                     packed_size, (uint8_t *)bytes, &given, size) == LZMA_OK &&
           given == size;
}

static bool read_blocks(struct xml_binary *binary, struct unpacking *unpacking, char *bytes) {
    struct reader *reader = binary->file->reader;
    for (size_t block = 0; block < binary->block_count; block++)
        if (!take_size(binary, &unpacking->packed_sizes[block]))
            return false;
    for (size_t block = 0; block < binary->block_count; block++) {
        size_t packed_size = unpacking->packed_sizes[block], start = block * binary->block_size;
        if (packed_size > span_length(binary->rest))
            return fail_at_end(binary);
        if (!ARRAY_RESERVE(unpacking->packed, unpacking->packed_capacity, packed_size + 1))
            return error_out_of_memory(reader->err);
        if (!take(binary, unpacking->packed, packed_size))
            return false;
        if (!unpack(binary->file->compressor, unpacking, packed_size, bytes + start,
                    block + 1 < binary->block_count ? binary->block_size : binary->size - start))
            return READER_FAIL(reader, "block %zu of the array '%.80s' is damaged", block,
                               binary->name);
    }
    return true;
}

bool xml_binary_read(struct xml_binary *binary, char *bytes) {
    if (binary->file->compressor == COMPRESSOR_NONE)
        return take(binary, bytes, binary->size);
    struct unpacking unpacking = {.packed_sizes = array_create(binary->block_count, sizeof(size_t)),
                                  .inflater = libdeflate_alloc_decompressor()};
    bool is_read = unpacking.packed_sizes && unpacking.inflater
                       ? read_blocks(binary, &unpacking, bytes)
                       : error_out_of_memory(binary->file->reader->err);
    free(unpacking.packed_sizes);
    free(unpacking.packed);
    libdeflate_free_decompressor(unpacking.inflater);
    return is_read;
}
