/* A picture cut down to a region, and the reverse. Both work in place. */
#ifndef RENDER_FILM_CROP_H
#define RENDER_FILM_CROP_H
#include "render/film/image.h"
#include "render/film/region.h"

/* The image keeps its memory, so it may be given its former size again, to be drawn anew. */
void crop_pack(struct image *image, struct region region);
/* Makes it that region of a picture of this size, whose other pixels are zero. It must have no
 * passes. */
bool crop_unpack(struct image *image, struct region region, uint32_t width, uint32_t height,
                 struct error *err);
#endif
