#include "render/app/compare/difference.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/app/compare/ssim.h"
#include "render/app/report/heat.h"

struct sums {
    double squared_error, image_level, reference_level, over_count;
    float largest;
};

static struct sums sum_row(const vec3 *image, const vec3 *reference, uint32_t width,
                           double threshold) {
    struct sums sums = {0};
    for (uint32_t x = 0; x < width; x++) {
        vec3 error = vec3_abs(vec3_subtract(image[x], reference[x]));
        sums.squared_error += vec3_dot(error, error);
        sums.image_level += vec3_mean(image[x]);
        sums.reference_level += vec3_mean(reference[x]);
        sums.over_count += measure_exceeds(vec3_largest(error), threshold);
        sums.largest = float_max(sums.largest, vec3_largest(error));
    }
    return sums;
}

/* Against a black reference any light at all counts as 100%. */
static double percent_bias(const struct sums *sums) {
    if (sums->reference_level > 0)
        return 100 * (sums->image_level / sums->reference_level - 1);
    return sums->image_level > 0 ? 100 : 0;
}

bool difference_measure(const struct encoded *image, const struct encoded *reference,
                        double threshold, struct measures *measures, struct error *err) {
    struct sums *rows = array_create(image->height, sizeof *rows), total = {0};
    if (!rows)
        return error_out_of_memory(err);
#pragma omp parallel for
    for (size_t y = 0; y < image->height; y++)
        rows[y] = sum_row(image->pixels + y * image->width, reference->pixels + y * image->width,
                          image->width, threshold);
    for (size_t y = 0; y < image->height; y++) {
        total.squared_error += rows[y].squared_error;
        total.image_level += rows[y].image_level;
        total.reference_level += rows[y].reference_level;
        total.over_count += rows[y].over_count;
        total.largest = float_max(total.largest, rows[y].largest);
    }
    free(rows);
    double pixel_count = (double)image->width * image->height, *values = measures->values;
    *measures = measures_none();
    values[MEASURE_RMSE] = sqrt(total.squared_error / (3 * pixel_count));
    values[MEASURE_PSNR] = measure_psnr_of(values[MEASURE_RMSE]);
    values[MEASURE_LARGEST] = total.largest;
    values[MEASURE_OVER] = 100 * total.over_count / pixel_count;
    values[MEASURE_BIAS] = percent_bias(&total);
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
    for (size_t index = 0; index < (size_t)image->width * image->height; index++) {
        vec3 error = vec3_abs(vec3_subtract(image->pixels[index], reference->pixels[index]));
        map->pixels[index] = heat_color(&palette, vec3_largest(error));
    }
    bool written = image_file_write(map, path, format, err);
    image_destroy(map);
    return written;
}
