/* The passes of two EXR frames, channel by channel. */
#ifndef RENDER_APP_COMPARE_LAYERS_H
#define RENDER_APP_COMPARE_LAYERS_H
#include "geometry/base/error.h"

struct layer_limits {
    double threshold; /* in 255ths of the value, or of 1 if that is more */
    double most_over; /* the percentage of pixels that may be off by more */
};

/* For files that have been read as pictures of one size. If the image lacks a pass of the
 * reference, or one is off, says so in `cause`. False only if a file cannot be read. */
bool layers_compare(const char *image_path, const char *reference_path, struct layer_limits limits,
                    char *cause, size_t capacity, struct error *err);
#endif
