/* Numbers in binary files, in either byte order. */
#ifndef GEOMETRY_IMPORT_COMMON_BINARY_H
#define GEOMETRY_IMPORT_COMMON_BINARY_H
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* `size` is 1, 2, 4 or 8 bytes. */
static inline uint64_t binary_unsigned(const char *bytes, size_t size, bool is_big_endian) {
    bool is_swapped = is_big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    if (size == sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, bytes, sizeof bits);
        return is_swapped ? __builtin_bswap32(bits) : bits;
    }
    uint64_t bits = 0;
    for (size_t index = 0; index < size; index++)
        bits = bits << 8 | (unsigned char)bytes[is_big_endian ? index : size - 1 - index];
    return bits;
}

static inline double binary_signed(const char *bytes, size_t size, bool is_big_endian) {
    assert(size > 0);
    uint64_t bits = binary_unsigned(bytes, size, is_big_endian);
    uint64_t sign = UINT64_C(1) << (size * 8 - 1);
    return bits & sign ? -(double)(sign - (bits ^ sign)) : (double)(int64_t)bits;
}

/* `size` is that of a float or a double. */
static inline double binary_real(const char *bytes, size_t size, bool is_big_endian) {
    union {
        uint32_t narrow_bits;
        float narrow;
        uint64_t wide_bits;
        double wide;
    } number;
    if (size == sizeof(float)) {
        number.narrow_bits = (uint32_t)binary_unsigned(bytes, sizeof(float), is_big_endian);
        return number.narrow;
    }
    number.wide_bits = binary_unsigned(bytes, sizeof(double), is_big_endian);
    return number.wide;
}
#endif
