#include "render/app/compare/measure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { HIGHEST_PSNR = 120 };

/* Of the examples rendered with SSE2 and with AVX2, the worst differ by a block error of 11 and
 * have 0.27% over the threshold, with no bias. A missing ball of three pixels has a block error
 * of 26. */
#define DEFAULT_BLOCK_LEVELS 16.0
#define DEFAULT_OVER_PERCENT 0.5
#define DEFAULT_BIAS_PERCENT 0.5

static const struct measure_kind kinds[MEASURE_COUNT] = {
    [MEASURE_PSNR] = {"psnr", "PSNR", " dB", 2, true},
    [MEASURE_RMSE] = {"rmse", "RMSE", "", 3, false},
    [MEASURE_SSIM] = {"ssim", "SSIM", "", 4, true},
    [MEASURE_LARGEST] = {"largest_error", "largest error", "", 1, false},
    [MEASURE_OVER] = {"percent_over", "over threshold", "%", 3, false},
    [MEASURE_BIAS] = {"percent_bias", "bias", "%", 2, false},
    [MEASURE_BLOCK] = {"block_error", "block error", "", 1, false},
    [MEASURE_FLICKER] = {"flicker", "flicker", "", 3, false},
};

struct measures measures_none(void) {
    struct measures none;
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        none.values[measure] = NAN;
    return none;
}

/* Another CPU moves single pixels by any amount, which would break a limit on PSNR or on the
 * largest error. What is missing from a picture covers a block, or if it is thin or faint,
 * many pixels; or it takes light from them all. */
struct measures measures_default_limits(void) {
    struct measures limits = measures_none();
    limits.values[MEASURE_BLOCK] = DEFAULT_BLOCK_LEVELS;
    limits.values[MEASURE_OVER] = DEFAULT_OVER_PERCENT;
    limits.values[MEASURE_BIAS] = DEFAULT_BIAS_PERCENT;
    return limits;
}

bool measures_are_none(const struct measures *measures) {
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!isnan(measures->values[measure]))
            return false;
    return true;
}

const struct measure_kind *measure_kind(enum measure measure) {
    return &kinds[measure];
}

struct measure_text measure_format(enum measure measure, double value) {
    struct measure_text result = {""};
    if (!isnan(value))
        (void)snprintf(result.text, sizeof result.text,
                       measure == MEASURE_BIAS ? "%+.*f%s" : "%.*f%s", kinds[measure].decimal_count,
                       value, kinds[measure].unit);
    return result;
}

struct measure_text measures_format(const struct measures *measures) {
    struct measure_text line = {""};
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
        size_t length = strlen(line.text);
        if (!isnan(measures->values[measure]))
            (void)snprintf(line.text + length, sizeof line.text - length, "%s%s %.32s",
                           length ? ", " : "", kinds[measure].title,
                           measure_format(measure, measures->values[measure]).text);
    }
    return line;
}

double measure_psnr_of(double rmse) {
    return fmin(20 * log10(255 / rmse), HIGHEST_PSNR);
}

bool measure_fails(enum measure measure, const struct measures *found,
                   const struct measures *limits) {
    double value = found->values[measure], limit = limits->values[measure];
    return kinds[measure].is_better_higher ? value < limit && value < HIGHEST_PSNR
                                           : measure_exceeds(fabs(value), limit);
}

bool measures_explain_failure(const struct measures *found, const struct measures *limits,
                              char *text, size_t capacity) {
    *text = '\0';
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
        size_t length = strlen(text);
        if (measure_fails(measure, found, limits))
            (void)snprintf(
                text + length, capacity - length, "%s%s %s is %s %g", length ? "; " : "",
                kinds[measure].title, measure_format(measure, found->values[measure]).text,
                kinds[measure].is_better_higher ? "under" : "beyond", limits->values[measure]);
    }
    return *text != '\0';
}
