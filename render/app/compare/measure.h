/* The measures of how far a picture is from its reference, and the limits that they must keep.
 * Errors are in the levels of encoded.h. */
#ifndef RENDER_APP_COMPARE_MEASURE_H
#define RENDER_APP_COMPARE_MEASURE_H
#include <stdbool.h>
#include <stddef.h>

enum measure {
    MEASURE_PSNR,
    MEASURE_RMSE,
    MEASURE_SSIM,
    MEASURE_LARGEST, /* of any one channel */
    MEASURE_OVER,    /* the percentage of pixels with a channel off by more than the threshold */
    MEASURE_BIAS,    /* the percentage by which the mean level is higher than the reference's */
    MEASURE_BLOCK,   /* the largest error that all the pixels of a small square reach */
    MEASURE_FLICKER, /* of a sequence only */
    MEASURE_COUNT
};

enum { MEASURE_TEXT_CAPACITY = 256 };

/* NaN stands for one that is not measured, or not limited. */
struct measures {
    double values[MEASURE_COUNT];
};

struct measure_kind {
    const char *key, *title, *unit; /* for JSON, and for people */
    int decimal_count;
    bool is_better_higher;
};

struct measure_text {
    char text[MEASURE_TEXT_CAPACITY];
};

struct measures measures_none(void);
/* For a comparison that is given no limit. */
struct measures measures_default_limits(void);
bool measures_are_none(const struct measures *measures);
const struct measure_kind *measure_kind(enum measure measure);
/* With its unit, such as "41.27 dB"; empty for NaN. */
struct measure_text measure_format(enum measure measure, double value);
/* Those that were measured, with their titles, on one line. */
struct measure_text measures_format(const struct measures *measures);

/* At most 120 dB, which equal pictures have, and which passes any limit. */
double measure_psnr_of(double rmse);
/* Whether the error is past the threshold or limit by more than the rounding of floats. */
static inline bool measure_exceeds(double error, double limit) {
    return error > limit * (1 + 1e-4);
}
bool measure_fails(enum measure measure, const struct measures *found,
                   const struct measures *limits);
/* Names every limit that is broken, as in "PSNR 31.20 dB is under 40". False if none is. */
bool measures_explain_failure(const struct measures *found, const struct measures *limits,
                              char *text, size_t capacity);
#endif
