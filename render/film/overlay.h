/* A movie's legends and captions, drawn over a frame that is past its tone curve. */
#ifndef RENDER_FILM_OVERLAY_H
#define RENDER_FILM_OVERLAY_H
#include "geometry/motion/movie.h"
#include "render/film/image.h"

bool overlay_draw(const struct movie *movie, uint32_t frame, struct image *image,
                  struct error *err);
#endif
