/* The pixels of an image file, as the file holds them. */
#ifndef GEOMETRY_TEXTURE_PICTURE_H
#define GEOMETRY_TEXTURE_PICTURE_H
#include "geometry/base/text.h"

enum { PICTURE_MAX_SIDE = 32768, PICTURE_MAX_PIXEL_COUNT = 1 << 29 };

/* The value is the size of one channel in bytes. */
enum picture_depth { DEPTH_BYTE = 1, DEPTH_WORD = 2, DEPTH_FLOAT = 4 };

struct picture {
    uint32_t width, height;
    enum picture_depth depth;
    bool has_alpha;        /* as a channel of the file, even if it is 1 everywhere */
    bool is_premultiplied; /* as is every EXR file that has alpha */
    void *channels; /* red, green, blue and alpha, by rows from the top; the caller frees it */
};

/* Tells the format from the bytes. Errors blame `name`, and leave nothing to free. */
bool picture_decode(struct span bytes, const char *name, struct picture *picture,
                    struct error *err);
#endif
