/* Flicker: the standard deviation of the second difference in time, in sRGB levels. A steady change
 * has none. Taken of the error against a reference, it leaves out real motion too. */
#ifndef RENDER_APP_COMPARE_FLICKER_H
#define RENDER_APP_COMPARE_FLICKER_H
#include "render/app/compare/encoded.h"

enum flicker_source {
    FLICKER_OF_IMAGES,
    FLICKER_OF_REFERENCES,
    FLICKER_OF_ERROR,
    FLICKER_SOURCE_COUNT
};

/* Starts zeroed. */
struct flicker {
    double sums[FLICKER_SOURCE_COUNT], squares[FLICKER_SOURCE_COUNT];
    double count;
};

/* Three frames in a row and their references, all of one size. */
void flicker_add_frames(struct flicker *flicker, const struct encoded images[3],
                        const struct encoded references[3]);
void flicker_add(struct flicker *flicker, const struct flicker *more);
/* NaN if nothing was added. */
double flicker_deviation(const struct flicker *flicker, enum flicker_source source);
#endif
