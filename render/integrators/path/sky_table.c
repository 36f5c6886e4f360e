#include "render/integrators/path/sky_table.h"

#include "geometry/base/array.h"

enum { MOST_COLUMNS = 1024, MOST_ROWS = 512 };

/* The filter spreads each texel into its neighbours, so a cell counts those about it too. */
static double cell_radiance(const struct sky_table *table, const struct texture *map, int64_t x,
                            int64_t y) {
    int64_t width = texture_width(map), height = texture_height(map);
    double sum = 0, count = 0;
    for (int64_t row = y * height / table->height - 1; row <= (y + 1) * height / table->height;
         row++)
        for (int64_t column = x * width / table->width - 1;
             row >= 0 && row < height && column <= (x + 1) * width / table->width; column++) {
            sum += vec3_mean(
                texture_texel(map, (uint32_t)((column + width) % width), (uint32_t)row).color);
            count++;
        }
    return sum / count;
}

bool sky_table_build(struct sky_table *table, const struct texture *map) {
    table->width = texture_width(map) < MOST_COLUMNS ? texture_width(map) : MOST_COLUMNS;
    table->height = texture_height(map) < MOST_ROWS ? texture_height(map) : MOST_ROWS;
    uint32_t count = table->width * table->height;
    table->sums = array_create((size_t)count + 1, sizeof *table->sums);
    if (!table->sums)
        return false;
#pragma omp parallel for
    for (uint32_t cell = 0; cell < count; cell++)
        table->sums[cell + 1] =
            cell_radiance(table, map, cell % table->width, cell / table->width) *
            sky_map_solid_angle(cell / table->width, table->width, table->height);
    for (uint32_t cell = 0; cell < count; cell++)
        table->sums[cell + 1] += table->sums[cell];
    return true;
}

vec3 sky_table_sample(const struct sky_table *table, const struct sky *sky,
                      struct square_point point, double choice) {
    double wanted = choice * sky_table_power(table);
    uint32_t cell = 0;
    for (uint32_t end = table->width * table->height; end - cell > 1;) {
        uint32_t middle = cell + (end - cell) / 2;
        *(table->sums[middle] <= wanted ? &cell : &end) = middle;
    }
    uint32_t row = cell / table->width, column = cell % table->width;
    double step = PI / table->height, top = cos(row * step), bottom = cos((row + 1) * step);
    vec3 stored = sky_map_direction(((float)column + point.u) / (float)table->width,
                                    (float)(acos(top + point.v * (bottom - top)) / PI));
    return sky_turn(stored, sky->cosine, sky->sine);
}

static uint32_t cell_along(float share, uint32_t count) {
    return (uint32_t)float_clamp(share * (float)count, 0, (float)count - 1);
}

float sky_table_density(const struct sky_table *table, const struct sky *sky, vec3 direction) {
    vec3 stored = sky_turn(direction, sky->cosine, -sky->sine);
    uint32_t column = cell_along(0.5f - atan2f(stored.y, stored.x) / (2 * PI_F), table->width),
             row = cell_along(atan2f(hypotf(stored.x, stored.y), stored.z) / PI_F, table->height);
    const double *sum = &table->sums[(size_t)row * table->width + column];
    return (float)((sum[1] - sum[0]) / sky_table_power(table)) /
           sky_map_solid_angle(row, table->width, table->height);
}
