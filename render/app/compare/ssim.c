#include "render/app/compare/ssim.h"

#include <stdlib.h>

#include "geometry/base/array.h"

/* The picture is measured in blocks whose sums fit a core's cache. */
enum { WINDOW_SIDE = 11, BLOCK_WIDTH = 128, BLOCK_HEIGHT = 64 };
enum { PADDED_WIDTH = BLOCK_WIDTH + WINDOW_SIDE - 1 };
/* For lumas a and b. The two variances are only ever added, so one sum serves both. */
enum term { TERM_A, TERM_B, TERM_SQUARES, TERM_PRODUCT, TERM_COUNT };

struct window {
    float weights[WINDOW_SIDE]; /* zero past its side */
    uint32_t side, place_count;
};

static struct window window_for(uint32_t length) {
    const double deviation = 1.5;
    struct window window = {.side = length < WINDOW_SIDE ? length : WINDOW_SIDE};
    window.place_count = length - window.side + 1;
    double weights[WINDOW_SIDE], total = 0;
    for (uint32_t tap = 0; tap < window.side; tap++) {
        double distance = (tap - (window.side - 1) / 2.0) / deviation;
        total += weights[tap] = exp(-distance * distance / 2);
    }
    for (uint32_t tap = 0; tap < window.side; tap++)
        window.weights[tap] = (float)(weights[tap] / total);
    return window;
}

static uint32_t smaller(uint32_t first, uint32_t second) {
    return first < second ? first : second;
}

/* The two pictures, and which of their signals is measured. */
struct signals {
    const struct encoded *first, *second;
    bool are_alpha;
};

static float signal_at(const struct encoded *picture, bool is_alpha, size_t index) {
    const vec3 luma_weights = vec3_make(0.2126f, 0.7152f, 0.0722f);
    return is_alpha ? encoded_alpha(picture, index)
                    : vec3_dot(picture->pixels[index], luma_weights);
}

static void blur_row(struct signals signals, size_t start, uint32_t count,
                     const struct window *across, float blurred[TERM_COUNT][BLOCK_WIDTH]) {
    float terms[TERM_COUNT][PADDED_WIDTH] = {0};
    for (uint32_t x = 0; x < count; x++) {
        float a = signal_at(signals.first, signals.are_alpha, start + x),
              b = signal_at(signals.second, signals.are_alpha, start + x);
        terms[TERM_A][x] = a;
        terms[TERM_B][x] = b;
        terms[TERM_SQUARES][x] = a * a + b * b;
        terms[TERM_PRODUCT][x] = a * b;
    }
    const struct window window = *across;
    for (int term = 0; term < TERM_COUNT; term++) {
        for (int x = 0; x < BLOCK_WIDTH; x++) {
            float sum = 0;
            for (int tap = 0; tap < WINDOW_SIDE; tap++)
                sum += window.weights[tap] * terms[term][x + tap];
            blurred[term][x] = sum;
        }
    }
}

/* `rows` holds the last rows blurred across, each at its number modulo WINDOW_SIDE. */
static double sum_row(float rows[WINDOW_SIDE][TERM_COUNT][BLOCK_WIDTH], uint32_t top,
                      uint32_t count, const struct window *down) {
    const float mean_floor = 2.55f * 2.55f, variance_floor = 7.65f * 7.65f; /* C1 and C2 */
    float means[TERM_COUNT][BLOCK_WIDTH] = {0};
    for (uint32_t tap = 0; tap < down->side; tap++)
        for (int term = 0; term < TERM_COUNT; term++)
            for (int x = 0; x < BLOCK_WIDTH; x++)
                means[term][x] += down->weights[tap] * rows[(top + tap) % WINDOW_SIDE][term][x];
    double sum = 0;
    for (uint32_t x = 0; x < count; x++) {
        float a = means[TERM_A][x], b = means[TERM_B][x];
        float squares = a * a + b * b, covariance = means[TERM_PRODUCT][x] - a * b;
        sum += (2 * a * b + mean_floor) * (2 * covariance + variance_floor) /
               ((squares + mean_floor) * (means[TERM_SQUARES][x] - squares + variance_floor));
    }
    return sum;
}

static double sum_block(struct signals signals, uint32_t left, uint32_t top,
                        const struct window *across, const struct window *down) {
    float rows[WINDOW_SIDE][TERM_COUNT][BLOCK_WIDTH];
    uint32_t width = smaller(BLOCK_WIDTH, across->place_count - left),
             height = smaller(BLOCK_HEIGHT, down->place_count - top);
    double sum = 0;
    for (uint32_t y = 0; y < height + down->side - 1; y++) {
        size_t start = (size_t)(top + y) * signals.first->width + left;
        blur_row(signals, start, width + across->side - 1, across, rows[y % WINDOW_SIDE]);
        if (y + 1 >= down->side)
            sum += sum_row(rows, y + 1 - down->side, width, down);
    }
    return sum;
}

static bool measure_signals(struct signals signals, double *ssim, struct error *err) {
    struct window across = window_for(signals.first->width),
                  down = window_for(signals.first->height);
    uint32_t columns = (across.place_count + BLOCK_WIDTH - 1) / BLOCK_WIDTH,
             block_count = columns * ((down.place_count + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT);
    double *sums = array_create(block_count, sizeof *sums), total = 0;
    if (!sums)
        return error_out_of_memory(err);
#pragma omp parallel for
    for (uint32_t block = 0; block < block_count; block++)
        sums[block] = sum_block(signals, block % columns * BLOCK_WIDTH,
                                block / columns * BLOCK_HEIGHT, &across, &down);
    for (uint32_t block = 0; block < block_count; block++)
        total += sums[block];
    free(sums);
    *ssim = total / across.place_count / down.place_count;
    return true;
}

bool ssim_measure(const struct encoded *first, const struct encoded *second, double *ssim,
                  struct error *err) {
    double of_luma = 1, of_alpha = 1;
    bool done = measure_signals((struct signals){first, second, false}, &of_luma, err) &&
                ((!first->alpha && !second->alpha) ||
                 measure_signals((struct signals){first, second, true}, &of_alpha, err));
    *ssim = fmin(of_luma, of_alpha);
    return done;
}
