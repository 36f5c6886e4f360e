#include "render/integrators/two_pass/plate.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/two_pass/expense.h"
#include "render/integrators/two_pass/staging.h"
#include "render/integrators/two_pass/verdict.h"

struct plate {
    struct lighting *lighting;
    struct pixel_settings settings;
    struct statistics *statistics;
    struct painter *painter; /* of the still set */
    /* The rest is of the picture that is kept, if there is one. */
    struct kept_picture picture;
    struct sightings *sightings; /* these three by tile */
    struct verdict *verdicts;
    uint16_t *blocks; /* as struct slice has them */
    float *weights;   /* of the new drawing, at the corners of the blocks */
};

/* Out of focus, a few sightings cannot tell what a pixel may show. */
bool plate_serves(const struct plate *plate, const struct film *film) {
    const struct scene *scene = plate->lighting->scene;
    return staging_of(scene, film).aperture_radius <= 0 && staging_rests(scene, film);
}

struct plate *plate_create(struct lighting *lighting, struct pixel_settings settings,
                           struct statistics *statistics) {
    struct plate *plate = array_create(1, sizeof *plate);
    if (!plate)
        return NULL;
    *plate = (struct plate){
        lighting, settings, statistics,
        .painter = painter_create(lighting->still, settings, SHOW_PICTURE, statistics)};
    if (plate->painter)
        return plate;
    free(plate);
    return NULL;
}

static void forget_picture(struct plate *plate) {
    for (uint32_t tile = 0; plate->sightings && tile < tiles_count(&plate->picture.film); tile++)
        free(plate->sightings[tile].items);
    free(plate->sightings);
    free(plate->verdicts);
    free(plate->blocks);
    free(plate->weights);
    kept_picture_clear(&plate->picture);
    *plate = (struct plate){plate->lighting, plate->settings, plate->statistics,
                            .painter = plate->painter};
}

void plate_destroy(struct plate *plate) {
    if (!plate)
        return;
    forget_picture(plate);
    painter_destroy(plate->painter);
    free(plate);
}

static uint32_t corners_across(const struct film *film) {
    return tiles_across(film) * BLOCKS_ALONG + 1;
}

static size_t corner_count(const struct film *film) {
    return (size_t)corners_across(film) *
           (tiles_count(film) / tiles_across(film) * BLOCKS_ALONG + 1);
}

static bool draw_picture(struct plate *plate, const struct film *film, struct error *err) {
    if (!kept_picture_begin(&plate->picture, plate->lighting->scene, film, err))
        return false;
    plate->sightings = array_create(tiles_count(film), sizeof *plate->sightings);
    plate->verdicts = array_create(tiles_count(film), sizeof *plate->verdicts);
    plate->blocks = array_create(tiles_count(film), sizeof *plate->blocks);
    plate->weights = array_create(corner_count(film), sizeof *plate->weights);
    if (!plate->sightings || !plate->verdicts || !plate->blocks || !plate->weights)
        return error_out_of_memory(err);
    return painter_draw(plate->painter, &(struct slice){0}, &plate->picture.film, err);
}

/* Whether a tile is drawn again bears on the pixels that filters reach from it. */
static bool is_wanted(const struct film *film, uint32_t left, uint32_t top) {
    struct region region = film_region(film, PAINTER_MOST_REACH + TILE_SIZE);
    return left < region.right && left + TILE_SIZE > region.left && top < region.bottom &&
           top + TILE_SIZE > region.top;
}

static bool judge_tiles(struct plate *plate, struct error *err) {
    const struct film *film = &plate->picture.film;
    const struct team *team = &plate->lighting->team;
    struct lens lens = lens_at(plate->lighting->scene, film);
    uint32_t count = tiles_count(film), across = tiles_across(film);
    memset(plate->verdicts, 0, count * sizeof *plate->verdicts);
    float mover_radiance = verdict_mover_radiance(plate->lighting);
    struct expense expense = expense_open();
#pragma omp parallel
    {
        struct lighting_reader reader = {.lighting = plate->lighting};
#pragma omp for schedule(dynamic) nowait
        for (uint32_t tile = 0; tile < count; tile++) {
            struct sighting_job job = {&reader, &plate->settings, &lens, tile % across * TILE_SIZE,
                                       tile / across * TILE_SIZE};
            if (!is_wanted(film, job.left, job.top) ||
                (team->count > 1 && (uint64_t)tile * team->count / count != team->index))
                continue;
            reader.is_out_of_memory |=
                !plate->sightings[tile].is_found && !sightings_find(&plate->sightings[tile], &job);
            verdict_find(&plate->verdicts[tile], &plate->sightings[tile], &job, mover_radiance);
        }
        expense_report(&expense, &reader);
    }
    if (team->count > 1)
        team->merge(team->context, plate->verdicts, count * sizeof *plate->verdicts);
    return expense_close(&expense, plate->statistics, err);
}

static float *corner_weight(const struct plate *plate, uint32_t tile, uint32_t column,
                            uint32_t row) {
    uint32_t across = tiles_across(&plate->picture.film);
    return &plate->weights[(tile / across * BLOCKS_ALONG + row) *
                               corners_across(&plate->picture.film) +
                           tile % across * BLOCKS_ALONG + column];
}

/* A corner takes the greatest need of the zones that it touches, so the seam lies outside them. */
static void weigh_corners(struct plate *plate) {
    enum { SIDE = ZONE_PIXELS / BLOCK_SIZE };
    memset(plate->weights, 0, corner_count(&plate->picture.film) * sizeof *plate->weights);
    for (uint32_t tile = 0; tile < tiles_count(&plate->picture.film); tile++)
        for (uint32_t zone = 0; zone < ZONE_COUNT; zone++) {
            float need = plate->verdicts[tile].needs[zone];
            for (uint32_t corner = 0; need > 0 && corner < (SIDE + 1) * (SIDE + 1); corner++) {
                float *weight =
                    corner_weight(plate, tile, zone % ZONES_ALONG * SIDE + corner % (SIDE + 1),
                                  zone / ZONES_ALONG * SIDE + corner / (SIDE + 1));
                *weight = float_max(*weight, need);
            }
        }
}

static void choose_blocks(struct plate *plate) {
    weigh_corners(plate);
#pragma omp parallel for
    for (uint32_t tile = 0; tile < tiles_count(&plate->picture.film); tile++) {
        unsigned blocks = 0;
        for (uint32_t block = 0; block < BLOCKS_ALONG * BLOCKS_ALONG; block++)
            for (uint32_t corner = 0; corner < 4; corner++)
                blocks |= (unsigned)(*corner_weight(plate, tile, block % BLOCKS_ALONG + corner % 2,
                                                    block / BLOCKS_ALONG + corner / 2) > 0)
                          << block;
        plate->blocks[tile] = (uint16_t)blocks;
    }
}

static float weight_at(const struct plate *plate, uint32_t x, uint32_t y) {
    uint32_t stride = corners_across(&plate->picture.film);
    const float *upper = &plate->weights[y / BLOCK_SIZE * stride + x / BLOCK_SIZE],
                *lower = upper + stride;
    float right = ((float)(x % BLOCK_SIZE) + 0.5f) / BLOCK_SIZE,
          down = ((float)(y % BLOCK_SIZE) + 0.5f) / BLOCK_SIZE,
          above = upper[0] + (upper[1] - upper[0]) * right,
          below = lower[0] + (lower[1] - lower[0]) * right;
    return above + (below - above) * down;
}

static struct light_parts scale_parts(struct light_parts parts, vec3 factor) {
    parts.emission = vec3_multiply(parts.emission, factor);
    parts.direct = vec3_multiply(parts.direct, factor);
    parts.indirect = vec3_multiply(parts.indirect, factor);
    parts.caught *= vec3_mean(factor);
    return parts;
}

static void lay_under(const struct plate *plate, struct film *film) {
    struct light_parts *parts = film_parts(film), *kept_parts = film_parts(&plate->picture.film);
#pragma omp parallel for
    for (uint32_t y = 0; y < film->height; y++)
        for (uint32_t x = 0; x < film->width; x++) {
            size_t index = (size_t)y * film->width + x;
            const struct verdict *verdict =
                &plate->verdicts[y / TILE_SIZE * tiles_across(film) + x / TILE_SIZE];
            vec3 factor = vec3_add(vec3_all(1),
                                   verdict->gains[y % TILE_SIZE / SIGHTING_PIXELS * SQUARES_ALONG +
                                                  x % TILE_SIZE / SIGHTING_PIXELS]);
            float weight = weight_at(plate, x, y);
            vec3 color = vec3_scale(vec3_multiply(film_color(&plate->picture.film)[index], factor),
                                    1 - weight);
            film_color(film)[index] =
                weight > 0 ? vec3_add_scaled(color, film_color(film)[index], weight) : color;
            if (!parts)
                continue;
            struct light_parts sum = {0}, scaled = scale_parts(kept_parts[index], factor);
            parts_add(&sum, &scaled, 1 - weight);
            if (weight > 0)
                parts_add(&sum, &parts[index], weight);
            parts[index] = sum;
        }
}

bool plate_draw(struct plate *plate, struct painter *painter, struct film *film,
                struct error *err) {
    if (!kept_picture_fits(&plate->picture, plate->lighting->scene, film)) {
        forget_picture(plate);
        if (!draw_picture(plate, film, err)) {
            forget_picture(plate);
            return false;
        }
    }
    if (!judge_tiles(plate, err))
        return false;
    choose_blocks(plate);
    if (!painter_draw(painter, &(struct slice){.blocks = plate->blocks}, film, err))
        return false;
    lay_under(plate, film);
    return true;
}
