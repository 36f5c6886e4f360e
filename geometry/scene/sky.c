#include "geometry/scene/sky.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

/* Several of its texels fall in each cell. */
enum { SMALL_WIDTH = 256, SMALL_HEIGHT = 128 };

/* The share of texel `index`, of `count`, that lies within texel `small`, of `small_count`. */
static float overlap(uint32_t index, uint32_t count, uint32_t small, uint32_t small_count) {
    double scale = (double)count / small_count;
    return (float)fmax(fmin(index + 1, (small + 1) * scale) - fmax(index, small * scale), 0);
}

static vec3 small_texel(const struct sky *sky, uint32_t x, uint32_t y) {
    uint32_t width = texture_width(sky->map), height = texture_height(sky->map);
    vec3 sum = vec3_all(0);
    float area = 0;
    for (uint32_t row = y * height / SMALL_HEIGHT; row * SMALL_HEIGHT < (y + 1) * height; row++)
        for (uint32_t column = x * width / SMALL_WIDTH; column * SMALL_WIDTH < (x + 1) * width;
             column++) {
            float weight =
                overlap(row, height, y, SMALL_HEIGHT) * overlap(column, width, x, SMALL_WIDTH);
            sum = vec3_add_scaled(
                sum, sky_clip(texture_texel(sky->map, column, row).color, sky->suns.ceiling),
                weight);
            area += weight;
        }
    return vec3_scale(sum, 1 / area);
}

bool sky_build(struct sky *sky, const struct texture *map) {
    *sky = (struct sky){.map = map, .cosine = 1, .cell_count = map ? SKY_CELL_COUNT : 1};
    sky->cells = array_create(sky->cell_count, sizeof *sky->cells);
    if (!sky->cells || !map)
        return sky->cells;
    sky->small_map = array_create((size_t)SMALL_WIDTH * SMALL_HEIGHT, sizeof *sky->small_map);
    if (!sky->small_map || !sky_suns_find(&sky->suns, map))
        return false;
#pragma omp parallel for
    for (uint32_t index = 0; index < SMALL_WIDTH * SMALL_HEIGHT; index++)
        sky->small_map[index] = small_texel(sky, index % SMALL_WIDTH, index / SMALL_WIDTH);
    return true;
}

void sky_clear(struct sky *sky) {
    free(sky->cells);
    free(sky->small_map);
    *sky = (struct sky){0};
}

static void fill_cells(struct sky *sky) {
    float solid_angles[SKY_CELL_COUNT] = {0};
    memset(sky->cells, 0, SKY_CELL_COUNT * sizeof *sky->cells);
    for (uint32_t row = 0; row < SMALL_HEIGHT; row++) {
        float solid_angle = sky_map_solid_angle(row, SMALL_WIDTH, SMALL_HEIGHT);
        for (uint32_t column = 0; column < SMALL_WIDTH; column++) {
            vec3 direction = sky_map_direction(((float)column + 0.5f) / SMALL_WIDTH,
                                               ((float)row + 0.5f) / SMALL_HEIGHT);
            uint32_t cell = sky_cell(sky, sky_turn(direction, sky->cosine, sky->sine));
            sky->cells[cell] = vec3_add_scaled(
                sky->cells[cell], sky->small_map[row * SMALL_WIDTH + column], solid_angle);
            solid_angles[cell] += solid_angle;
        }
    }
    sky->mean = vec3_all(0);
    for (uint32_t cell = 0; cell < SKY_CELL_COUNT; cell++) {
        vec3 power = vec3_multiply(sky->cells[cell], sky->factor);
        sky->mean = vec3_add_scaled(sky->mean, power, 1 / (4 * PI_F));
        sky->cells[cell] = vec3_scale(power, 1 / solid_angles[cell]);
    }
}

bool sky_set_pose(struct sky *sky, const struct atmosphere *atmosphere) {
    if (vec3_equal(atmosphere->sky, sky->factor) &&
        atmosphere->sky_angle_degrees == sky->angle_degrees)
        return false;
    sky->mean = sky->cells[0] = sky->factor = atmosphere->sky;
    sky->angle_degrees = atmosphere->sky_angle_degrees;
    sky->cosine = (float)cos(sky->angle_degrees * PI / 180);
    sky->sine = (float)sin(sky->angle_degrees * PI / 180);
    if (sky->map)
        fill_cells(sky);
    return true;
}

static vec3 map_radiance(const struct sky *sky, vec3 direction, float width_radians) {
    static const enum texture_wrap wrap[2] = {WRAP_REPEAT, WRAP_CLAMP};
    vec3 stored = sky_turn(direction, sky->cosine, -sky->sine);
    float radius = hypotf(stored.x, stored.y), width = width_radians / PI_F;
    struct footprint footprint = {
        {0.5f - atan2f(stored.y, stored.x) / (2 * PI_F), 1 - atan2f(radius, stored.z) / PI_F},
        {{width / 2 / float_max(radius, 0.1f), 0}, {0, width}}};
    return texture_filter(sky->map, wrap, &footprint).color;
}

vec3 sky_radiance(const struct sky *sky, vec3 direction, float width_radians) {
    return sky->map ? vec3_multiply(map_radiance(sky, direction, width_radians), sky->factor)
                    : sky->factor;
}

vec3 sky_radiance_below_ceiling(const struct sky *sky, vec3 direction) {
    return sky->map ? vec3_multiply(sky_clip(map_radiance(sky, direction, 0), sky->suns.ceiling),
                                    sky->factor)
                    : sky->factor;
}

float sky_nearest_sun_radians(const struct sky *sky, vec3 direction) {
    vec3 stored = sky_turn(direction, sky->cosine, -sky->sine);
    float nearest = -2, radians = 0;
    for (const struct sky_sun *sun = sky->suns.items; sun < sky->suns.items + sky->suns.count;
         sun++)
        if (vec3_dot(sun->direction, stored) > nearest) {
            nearest = vec3_dot(sun->direction, stored);
            radians = sun->half_angle_radians;
        }
    return radians;
}

struct sky_sun sky_posed_sun(const struct sky *sky, uint32_t index) {
    const struct sky_sun *sun = &sky->suns.items[index];
    return (struct sky_sun){sky_turn(sun->direction, sky->cosine, sky->sine),
                            vec3_multiply(sun->irradiance, sky->factor), sun->half_angle_radians};
}
