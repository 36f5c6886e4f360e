/* The measures of a comparison, against answers worked out by other means. */
#include "render/app/compare/difference.h"

#include <omp.h>
#include <stdlib.h>

#include "geometry/base/srgb.h"
#include "render/app/compare/flicker.h"
#include "tests/support/check.h"

/* What the table that encodes light may be off by, in levels. */
#define LEVEL_TOLERANCE 2e-4

typedef double level_at(uint32_t x, uint32_t y);

static struct encoded paint(uint32_t width, uint32_t height, level_at *level, double offset) {
    struct error err;
    struct image *image = image_create(width, height, &err);
    assert_non_null(image);
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            image->pixels[y * width + x] =
                vec3_all((float)srgb_to_linear((level(x, y) + offset) / 255));
    struct encoded encoded;
    assert_true(encoded_take(&encoded, image, "painted", &err));
    return encoded;
}

static double grey(uint32_t x, uint32_t y) {
    (void)x, (void)y;
    return 100;
}

static double ramp(uint32_t x, uint32_t y) {
    return x / 16.0 + y;
}

static double waves(uint32_t x, uint32_t y) {
    return 128 + 60 * sin(0.4 * x) * cos(0.23 * y);
}

static double speckled_waves(uint32_t x, uint32_t y) {
    return waves(x, y) + (x * 7 + y * 13) % 23 - 11.0;
}

static double grey_with_a_line(uint32_t x, uint32_t y) {
    return grey(x, y) + (y == 3 ? 30 : y == 5 ? -8 : 0);
}

static struct measures measure(struct encoded image, struct encoded reference) {
    struct measures measures;
    struct error err;
    assert_true(difference_measure(&image, &reference, 8, &measures, &err));
    encoded_release(&image);
    encoded_release(&reference);
    return measures;
}

static void encoding_follows_the_srgb_curve_and_goes_on_above_1(void **state) {
    (void)state;
    struct encoded encoded = paint(4200, 1, ramp, 0);
    for (uint32_t x = 0; x < encoded.width; x++)
        if (ramp(x, 0) <= 255)
            assert_near(encoded.pixels[x].y, ramp(x, 0), LEVEL_TOLERANCE);
        else /* the logarithm leaves the power curve by the square of the distance */
            assert_near(encoded.pixels[x].y,
                        ramp(x, 0) - pow(ramp(x, 0) - 255, 2) / (2 * 255 * 1.055), 0.003);
    assert_true(encoded_clip(&encoded));
    for (uint32_t x = 0; x < encoded.width; x++)
        assert_near(encoded.pixels[x].y, fmin(ramp(x, 0), 255), LEVEL_TOLERANCE);
    assert_false(encoded_clip(&encoded));
    encoded_release(&encoded);
}

static void two_lines_give_the_worked_values(void **state) {
    (void)state;
    struct measures found = measure(paint(7, 20, grey_with_a_line, 0), paint(7, 20, grey, 0));
    double rmse = sqrt((30 * 30 + 8 * 8) / 20.0);
    assert_near(found.values[MEASURE_RMSE], rmse, LEVEL_TOLERANCE);
    assert_near(found.values[MEASURE_PSNR], 20 * log10(255 / rmse), 1e-3);
    assert_near(found.values[MEASURE_LARGEST], 30, LEVEL_TOLERANCE);
    assert_near(found.values[MEASURE_OVER], 5, 1e-9); /* an error of 8 is not over 8 */
    assert_near(found.values[MEASURE_BIAS], 22 / 20.0, 1e-3);
}

static double grey_with_a_corner(uint32_t x, uint32_t y) {
    return grey_with_a_line(x, y) + (x >= 5 && y >= 18 ? 20.0 + x + y : 0);
}

static void block_error_sees_a_square_but_no_line(void **state) {
    (void)state;
    struct measures line = measure(paint(7, 20, grey_with_a_line, 0), paint(7, 20, grey, 0)),
                    square = measure(paint(7, 20, grey_with_a_corner, 0), paint(7, 20, grey, 0));
    assert_near(line.values[MEASURE_BLOCK], 0, 0);
    assert_near(square.values[MEASURE_BLOCK], 20 + 5 + 18, LEVEL_TOLERANCE);
}

static struct encoded paint_with_alpha(float level) {
    struct encoded encoded = paint(4, 4, grey, 0);
    encoded.alpha = malloc(16 * sizeof *encoded.alpha);
    assert_non_null(encoded.alpha);
    for (int index = 0; index < 16; index++)
        encoded.alpha[index] = level;
    return encoded;
}

static void alpha_counts_in_every_measure(void **state) {
    (void)state;
    struct measures found = measure(paint_with_alpha(204), paint(4, 4, grey, 0));
    assert_near(found.values[MEASURE_RMSE], 51 / sqrt(3), 1e-9);
    assert_near(found.values[MEASURE_LARGEST], 51, 0);
    assert_near(found.values[MEASURE_BLOCK], 51, 0);
    assert_near(found.values[MEASURE_OVER], 100, 0);
    assert_near(found.values[MEASURE_BIAS], -20, 1e-9);
    /* The variances are differences of floats near 1e5, each good to 0.01, beside a C2 of 58. */
    assert_near(found.values[MEASURE_SSIM], 2 * 0.8 / (1 + 0.8 * 0.8), 1e-3);
    struct encoded steady = paint(4, 4, grey, 0), dip = paint_with_alpha(204);
    struct flicker flicker = {0};
    flicker_add_frames(&flicker, (struct encoded[]){steady, dip, steady},
                       (struct encoded[]){steady, steady, steady});
    assert_near(flicker_deviation(&flicker, FLICKER_OF_ERROR), 102 / sqrt(3), 1e-9);
    encoded_release(&steady);
    encoded_release(&dip);
}

static void equal_pictures_are_perfect_at_any_size(void **state) {
    (void)state;
    for (uint32_t side = 1; side < 200; side = 3 * side + 1) {
        struct measures found = measure(paint(side, 12, waves, 0), paint(side, 12, waves, 0));
        assert_near(found.values[MEASURE_PSNR], 120, 0);
        assert_near(found.values[MEASURE_SSIM], 1, 0);
        assert_near(found.values[MEASURE_LARGEST], 0, 0);
    }
}

/* Equation 13 of the paper, with no step shared between windows. */
static double similarity_in_window(uint32_t left, uint32_t top) {
    double total = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (uint32_t y = 0; y < 11; y++) {
        for (uint32_t x = 0; x < 11; x++) {
            double weight = exp(-(pow(x - 5.0, 2) + pow(y - 5.0, 2)) / (2 * 1.5 * 1.5));
            double first = waves(left + x, top + y), second = speckled_waves(left + x, top + y);
            total += weight;
            a += weight * first, b += weight * second;
            aa += weight * first * first, bb += weight * second * second;
            ab += weight * first * second;
        }
    }
    a /= total, b /= total;
    double c1 = pow(0.01 * 255, 2), c2 = pow(0.03 * 255, 2);
    return (2 * a * b + c1) * (2 * (ab / total - a * b) + c2) /
           ((a * a + b * b + c1) * (aa / total - a * a + bb / total - b * b + c2));
}

static void ssim_is_the_mean_over_every_window_at_any_thread_count(void **state) {
    (void)state;
    enum { WIDTH = 141, HEIGHT = 77 }; /* just over one block each way */
    double sum = 0, found[2];
    for (uint32_t top = 0; top <= HEIGHT - 11; top++)
        for (uint32_t left = 0; left <= WIDTH - 11; left++)
            sum += similarity_in_window(left, top);
    for (int run = 0; run < 2; run++) {
        omp_set_num_threads(run ? 1 : 3);
        found[run] =
            measure(paint(WIDTH, HEIGHT, waves, 0), paint(WIDTH, HEIGHT, speckled_waves, 0))
                .values[MEASURE_SSIM];
    }
    assert_near(found[0], sum / (WIDTH - 10) / (HEIGHT - 10), 2e-5);
    assert_near(found[0], found[1], 0);
}

static void flicker_ignores_a_steady_change(void **state) {
    (void)state;
    struct encoded images[3], references[3];
    for (int frame = 0; frame < 3; frame++) {
        images[frame] = paint(4, 20, frame == 1 ? grey_with_a_line : grey, 9.0 * frame);
        references[frame] = paint(4, 20, grey, 5.0 * frame);
    }
    struct flicker flicker = {0};
    assert_true(isnan(flicker_deviation(&flicker, FLICKER_OF_ERROR)));
    flicker_add_frames(&flicker, images, references);
    /* Of 20 rows, one has a second difference of -60 and one of 16. */
    double expected = sqrt((60 * 60 + 16 * 16) / 20.0 - pow(44 / 20.0, 2));
    assert_near(flicker_deviation(&flicker, FLICKER_OF_IMAGES), expected, 1e-3);
    assert_near(flicker_deviation(&flicker, FLICKER_OF_ERROR), expected, 1e-3);
    assert_near(flicker_deviation(&flicker, FLICKER_OF_REFERENCES), 0, 1e-3);
    for (int frame = 0; frame < 3; frame++) {
        encoded_release(&images[frame]);
        encoded_release(&references[frame]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encoding_follows_the_srgb_curve_and_goes_on_above_1),
        cmocka_unit_test(two_lines_give_the_worked_values),
        cmocka_unit_test(block_error_sees_a_square_but_no_line),
        cmocka_unit_test(alpha_counts_in_every_measure),
        cmocka_unit_test(equal_pictures_are_perfect_at_any_size),
        cmocka_unit_test(ssim_is_the_mean_over_every_window_at_any_thread_count),
        cmocka_unit_test(flicker_ignores_a_steady_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
