#include "render/app/compare/difference.h"

#include <stdlib.h>
#include <sys/param.h>

#include "geometry/base/array.h"
#include "render/app/compare/ssim.h"
#include "render/app/report/heat.h"

/* In pixels. The least square that stray pixels along an edge do not fill. */
enum { BLOCK_SIDE = 2 };

struct level_sums {
    double image, reference;
};

struct sums {
    double squared_error, over_count;
    struct level_sums color, alpha;
    float largest, block;
};

/* Of the worst channel. */
static inline float error_at(const struct encoded *image, const struct encoded *reference,
                             size_t index) {
    vec3 error = vec3_abs(vec3_subtract(image->pixels[index], reference->pixels[index]));
    return float_max(vec3_largest(error),
                     fabsf(encoded_alpha(image, index) - encoded_alpha(reference, index)));
}

/* The least error in the block that starts at `corner`, or any up to `floor` if it is no higher.
 * The block shrinks to fit a picture that is smaller. */
static float block_error_at(const struct encoded *image, const struct encoded *reference,
                            size_t corner, float floor) {
    float least = INFINITY;
    for (size_t y = 0; y < MIN(BLOCK_SIDE, image->height); y++)
        for (size_t x = 0; least > floor && x < MIN(BLOCK_SIDE, image->width); x++)
            least = float_min(least, error_at(image, reference, corner + y * image->width + x));
    return least;
}

static bool starts_block(size_t place, uint32_t length) {
    return place == 0 || place + BLOCK_SIDE <= length;
}

static struct sums sum_row(const struct encoded *image, const struct encoded *reference, size_t y,
                           double threshold) {
    struct sums sums = {0};
    for (size_t x = 0, index = y * image->width; x < image->width; x++, index++) {
        vec3 error = vec3_subtract(image->pixels[index], reference->pixels[index]);
        float alpha = encoded_alpha(image, index),
              reference_alpha = encoded_alpha(reference, index);
        float worst = error_at(image, reference, index);
        sums.squared_error +=
            vec3_dot(error, error) + (alpha - reference_alpha) * (alpha - reference_alpha);
        sums.color.image += vec3_mean(image->pixels[index]);
        sums.color.reference += vec3_mean(reference->pixels[index]);
        sums.alpha.image += alpha;
        sums.alpha.reference += reference_alpha;
        sums.over_count += measure_exceeds(worst, threshold);
        sums.largest = float_max(sums.largest, worst);
        if (worst > sums.block && starts_block(x, image->width) && starts_block(y, image->height))
            sums.block = float_max(sums.block, block_error_at(image, reference, index, sums.block));
    }
    return sums;
}

static void add_sums(struct sums *total, const struct sums *row) {
    total->squared_error += row->squared_error;
    total->color.image += row->color.image;
    total->color.reference += row->color.reference;
    total->alpha.image += row->alpha.image;
    total->alpha.reference += row->alpha.reference;
    total->over_count += row->over_count;
    total->largest = float_max(total->largest, row->largest);
    total->block = float_max(total->block, row->block);
}

/* Against a black reference any light at all counts as 100%. */
static double percent_bias(struct level_sums sums) {
    if (sums.reference != 0)
        return 100 * (sums.image - sums.reference) / fabs(sums.reference);
    return sums.image == 0 ? 0 : copysign(100, sums.image);
}

bool difference_measure(const struct encoded *image, const struct encoded *reference,
                        double threshold, struct measures *measures, struct error *err) {
    struct sums *rows = array_create(image->height, sizeof *rows), total = {0};
    if (!rows)
        return error_out_of_memory(err);
#pragma omp parallel for
    for (size_t y = 0; y < image->height; y++)
        rows[y] = sum_row(image, reference, y, threshold);
    for (size_t y = 0; y < image->height; y++)
        add_sums(&total, &rows[y]);
    free(rows);
    double pixel_count = (double)image->width * image->height, *values = measures->values;
    *measures = measures_none();
    /* Alpha adds to the sum but not to the count, or an equal alpha would thin out the error. */
    values[MEASURE_RMSE] = sqrt(total.squared_error / (3 * pixel_count));
    values[MEASURE_PSNR] = measure_psnr_of(values[MEASURE_RMSE]);
    values[MEASURE_LARGEST] = total.largest;
    values[MEASURE_OVER] = 100 * total.over_count / pixel_count;
    double color_bias = percent_bias(total.color), alpha_bias = percent_bias(total.alpha);
    values[MEASURE_BIAS] = fabs(alpha_bias) > fabs(color_bias) ? alpha_bias : color_bias;
    values[MEASURE_BLOCK] = total.block;
    return ssim_measure(image, reference, &values[MEASURE_SSIM], err);
}

bool difference_write_heat_map(const struct encoded *image, const struct encoded *reference,
                               const char *path, enum image_format format, struct error *err) {
    struct image *map = image_create(image->width, image->height, err);
    if (!map)
        return false;
    struct heat_palette palette;
    heat_palette_fill(&palette);
#pragma omp parallel for
    for (size_t index = 0; index < (size_t)image->width * image->height; index++)
        map->pixels[index] = heat_color(&palette, error_at(image, reference, index));
    bool written = image_file_write(map, path, format, err);
    image_destroy(map);
    return written;
}
