#include "render/integrators/two_pass/tile.h"

#include "render/integrators/two_pass/plain.h"
#include "render/integrators/two_pass/response.h"
#include "render/integrators/two_pass/supersample.h"

_Static_assert((int)TILE_SIZE == (int)GLOSS_TILE_SIZE, "a tile's gloss is resolved as one");

enum { INNER_COUNT = MOST_PILOTS - 4 };

/* How nearly parallel faces must be to pass for one within a pixel, and within a block. */
#define PIXEL_COSINE 0.995f
#define BLOCK_COSINE 0.9999f
/* A square of pixels is interpolated if the light's cells are this many times its size. */
#define SMOOTH_RATIO 1.6f

static const struct pattern grid = {{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3},
                                    {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}};
/* With the corners, these leave a line across a block no gap over a fifth of a pixel. */
static const struct pattern staggered = {{0.2f, 1.2f, 2.2f, 3.2f, 0.6f, 1.6f, 2.6f, 3.6f, 0.4f,
                                          1.4f, 2.4f, 3.4f, 0.8f, 1.8f, 2.8f, 3.8f},
                                         {0.4f, 0.8f, 0.2f, 0.6f, 1.4f, 1.8f, 1.2f, 1.6f, 2.4f,
                                          2.8f, 2.2f, 2.6f, 3.4f, 3.8f, 3.2f, 3.6f}};
/* The centre comes first. With the corners, these leave a pixel no gap over a quarter. */
static const float inner_offsets[INNER_COUNT][2] = {{0.5f, 0.5f}, {0.25f, 0.75f}, {0.75f, 0.25f}};

struct tile {
    struct packet corners[BLOCKS_ALONG][BLOCKS_ALONG], right_corners, bottom_corners, last_corner;
    /* Of the block at hand. If one surface fills it, only the centres are ever cast. */
    struct packet inner[INNER_COUNT], staggered;
    bool has_centers;
    float least_cosine; /* of the view, among the corners on which that decides whether there is
                           gloss */
    unsigned stranded_lanes; /* the pixels that may show a strand */
    unsigned crowded_lanes;  /* those with an edge of a crowd, which get no inner pilots */
    struct supersampler sampler;
    const struct scene *scene;
    const struct canvas *canvas;
    uint32_t left, top, width, height;
    uint32_t shaded_corners[TILE_SIZE + 1]; /* a bit for each of the next that is filled */
    struct shading corner_shadings[TILE_SIZE + 1][TILE_SIZE + 1];
    struct light_parts corner_parts[TILE_SIZE + 1][TILE_SIZE + 1];
};

static void cast(const struct tile *tile, float left, float top, const struct pattern *pattern,
                 struct packet *packet) {
    eye_aim(&tile->sampler.view, left, top, pattern, packet);
    rays_intersect(tile->scene, packet);
    tile->sampler.shader->reader.statistics.ray_count[STAGE_PIXELS] += PACKET_SIZE;
}

static void cast_corners(struct tile *tile) {
    static const struct pattern across = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                          {0}};
    static const struct pattern down = {{0},
                                        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}},
                                point = {{0}, {0}};
    for (int row = 0; row < BLOCKS_ALONG; row++)
        for (int column = 0; column < BLOCKS_ALONG; column++)
            cast(tile, (float)(column * BLOCK_SIZE), (float)(row * BLOCK_SIZE), &grid,
                 &tile->corners[row][column]);
    cast(tile, TILE_SIZE, 0, &down, &tile->right_corners);
    cast(tile, 0, TILE_SIZE, &across, &tile->bottom_corners);
    cast(tile, TILE_SIZE, TILE_SIZE, &point, &tile->last_corner);
}

static void cast_inner(struct tile *tile, uint32_t x, uint32_t y, int index) {
    struct packet *packet = &tile->inner[index];
    eye_aim(&tile->sampler.view, (float)(x - x % BLOCK_SIZE) + inner_offsets[index][0],
            (float)(y - y % BLOCK_SIZE) + inner_offsets[index][1], &grid, packet);
    for (unsigned rest = tile->crowded_lanes; rest; rest &= rest - 1)
        packet->distance[__builtin_ctz(rest)] = -1;
    rays_intersect(tile->scene, packet);
    tile->sampler.shader->reader.statistics.ray_count[STAGE_PIXELS] +=
        (uint64_t)(PACKET_SIZE - __builtin_popcount(tile->crowded_lanes));
}

static void need_centers(struct tile *tile, uint32_t x, uint32_t y) {
    if (!tile->has_centers)
        cast_inner(tile, x, y, 0);
    tile->has_centers = true;
}

static int block_lane(uint32_t x, uint32_t y) {
    return (int)(y % BLOCK_SIZE * BLOCK_SIZE + x % BLOCK_SIZE);
}

static struct pilot corner_pilot(const struct tile *tile, uint32_t x, uint32_t y) {
    if (x < TILE_SIZE && y < TILE_SIZE)
        return (struct pilot){&tile->corners[y / BLOCK_SIZE][x / BLOCK_SIZE], block_lane(x, y)};
    if (x == TILE_SIZE && y == TILE_SIZE)
        return (struct pilot){&tile->last_corner, 0};
    return x == TILE_SIZE ? (struct pilot){&tile->right_corners, (int)y}
                          : (struct pilot){&tile->bottom_corners, (int)x};
}

/* NULL for the sky. */
static const struct bsdf *pilot_bsdf(const struct tile *tile, struct pilot pilot) {
    uint32_t instance = pilot.packet->instance[pilot.lane];
    return instance == NO_INSTANCE ? NULL
                                   : instance_bsdf(&tile->scene->instances[instance],
                                                   pilot.packet->triangle[pilot.lane]);
}

static bool on_same_plane(const struct tile *tile, struct pilot first, struct pilot other,
                          float cosine) {
    if (tile->scene->instances[first.packet->instance[first.lane]].mesh->colors ||
        pilot_bsdf(tile, first) != pilot_bsdf(tile, other))
        return false;
    vec3 normal = vec3_normalize(packet_normal(first.packet, first.lane)),
         other_normal = packet_normal(other.packet, other.lane);
    vec3 offset = vec3_subtract(packet_hit_point(other.packet, other.lane),
                                packet_hit_point(first.packet, first.lane));
    return vec3_dot(normal, other_normal) > cosine * vec3_length(other_normal) &&
           fabsf(vec3_dot(offset, normal)) <
               0.1f *
                   pixel_cone_width(tile->sampler.shader->cone, first.packet->distance[first.lane]);
}

static inline bool on_same_surface(const struct tile *tile, struct pilot first, struct pilot other,
                                   float cosine) {
    uint32_t instance = first.packet->instance[first.lane];
    return other.packet->instance[other.lane] == instance &&
           (instance == NO_INSTANCE ||
            other.packet->triangle[other.lane] == first.packet->triangle[first.lane] ||
            on_same_plane(tile, first, other, cosine));
}

static void begin_pixel(const struct tile *tile, uint32_t x, uint32_t y) {
    shader_begin_pixel(tile->sampler.shader, tile->left + x, tile->top + y,
                       eye_pixel_cone(&tile->sampler.view, x, y));
}

/* With the parts that the shader has tallied for it. */
static void put_pixel(const struct tile *tile, uint32_t x, uint32_t y, vec3 radiance) {
    if (x >= tile->width || y >= tile->height)
        return;
    const struct shader *shader = tile->sampler.shader;
    size_t index = (size_t)(tile->top + y) * tile->canvas->film->width + tile->left + x;
    film_color(tile->canvas->film)[index] = radiance;
    tally_store(&shader->tally, shader->is_square ? x % 2 + y % 2 * 2 : 0, index);
}

static bool is_followed(const struct tile *tile, const struct bsdf *bsdf) {
    return bsdf && response_is_followed(&tile->sampler.shader->settings, bsdf);
}

/* The centre, the corners, and then the rest. Returns how many. */
static uint32_t list_pilots(const struct tile *tile, uint32_t x, uint32_t y, bool is_filled,
                            struct pilot pilots[MOST_PILOTS]) {
    uint32_t count = 0;
    pilots[count++] = (struct pilot){&tile->inner[0], block_lane(x, y)};
    for (uint32_t corner = 0; corner < 4; corner++)
        pilots[count++] = corner_pilot(tile, x + corner % 2, y + corner / 2);
    for (int index = 1; index < (is_filled ? 2 : INNER_COUNT); index++)
        pilots[count++] =
            (struct pilot){is_filled ? &tile->staggered : &tile->inner[index], block_lane(x, y)};
    return count;
}

/* The brightest sky or emitter among the pilots, which a pixel's first samples might all miss. */
static float brightest_emission(const struct tile *tile, const struct pilot *pilots,
                                uint32_t count) {
    float brightest = 0;
    for (const struct pilot *pilot = pilots; pilot < pilots + count; pilot++) {
        const struct bsdf *bsdf = pilot_bsdf(tile, *pilot);
        vec3 emission = bsdf ? bsdf_emission(bsdf, packet_hits_back(pilot->packet, pilot->lane))
                             : sky_radiance(&tile->scene->dome,
                                            packet_direction(pilot->packet, pilot->lane), 0);
        brightest = float_max(brightest, vec3_mean(emission));
    }
    return brightest;
}

static void draw_pixel(struct tile *tile, uint32_t x, uint32_t y, bool is_filled) {
    if (x >= tile->width || y >= tile->height)
        return;
    need_centers(tile, x, y);
    begin_pixel(tile, x, y);
    struct pilot pilots[MOST_PILOTS];
    uint32_t count = list_pilots(tile, x, y, is_filled, pilots);
    tile->sampler.shader->is_in_crowd = tile->crowded_lanes;
    if (tile->crowded_lanes >> block_lane(x, y) & 1) {
        put_pixel(tile, x, y,
                  supersample_pixel(&tile->sampler, x, y, brightest_emission(tile, pilots + 1, 4)));
        return;
    }
    const struct bsdf *bsdf = pilot_bsdf(tile, pilots[0]);
    bool is_plain = !is_followed(tile, bsdf) && !(tile->stranded_lanes >> block_lane(x, y) & 1);
    for (uint32_t index = 1; index < count && is_plain; index++)
        is_plain = on_same_surface(tile, pilots[0], pilots[index], PIXEL_COSINE);
    struct shading pixel;
    if (!is_plain || !plain_shade(tile->sampler.shader, pilots, count, &pixel))
        pixel.light =
            supersample_pixel(&tile->sampler, x, y, brightest_emission(tile, pilots, count));
    put_pixel(tile, x, y, pixel.light);
}

/* Whether only its light is smooth, so that each pixel must be finished on its own. */
static bool has_detail(const struct tile *tile, const struct bsdf *bsdf) {
    return bsdf && (bsdf->variations || response_layer_count(&tile->sampler.shader->settings, bsdf,
                                                             tile->least_cosine));
}

/* On a surface with detail, this is the light alone. */
static const struct shading *shade_corner(struct tile *tile, uint32_t x, uint32_t y) {
    struct shading *shading = &tile->corner_shadings[y][x];
    if (tile->shaded_corners[y] >> x & 1)
        return shading;
    tile->shaded_corners[y] |= 1u << x;
    struct pilot pilot = corner_pilot(tile, x, y);
    begin_pixel(tile, x, y);
    if (has_detail(tile, pilot_bsdf(tile, pilot)))
        *shading = plain_light(tile->sampler.shader, pilot);
    else if (!plain_shade(tile->sampler.shader, &pilot, 1, shading))
        shading->smooth_pixels = 0;
    if (tile->sampler.shader->tally.film_parts)
        tile->corner_parts[y][x] = tile->sampler.shader->tally.pixels->sum;
    return shading;
}

/* The centre may fall through a hole that the other pilots missed. */
static void finish_pixel(struct tile *tile, uint32_t x, uint32_t y, const struct bsdf *bsdf,
                         const struct shading *white) {
    need_centers(tile, x, y);
    struct pilot center = {&tile->inner[0], block_lane(x, y)};
    vec3 radiance;
    begin_pixel(tile, x, y);
    if (pilot_bsdf(tile, center) == bsdf &&
        plain_finish(tile->sampler.shader, center, white, &radiance))
        put_pixel(tile, x, y, radiance);
    else
        draw_pixel(tile, x, y, true);
}

static inline struct shading blend_shadings(const struct shading *first,
                                            const struct shading *second, float share) {
    return (struct shading){.light = vec3_blend(first->light, second->light, share),
                            .incoming = incoming_blend(&first->incoming, &second->incoming, share)};
}

/* For a pixel of a square, whose corners count row by row. */
static float corner_weight(uint32_t corner, uint32_t x, uint32_t y, uint32_t size) {
    float across = ((float)(x % size) + 0.5f) / (float)size,
          down = ((float)(y % size) + 0.5f) / (float)size;
    return (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down);
}

static vec3 blend_direct(const struct shading *const corners[4], uint32_t x, uint32_t y,
                         uint32_t size) {
    vec3 sum = vec3_all(0);
    for (uint32_t corner = 0; corner < 4; corner++)
        sum = vec3_add_scaled(
            sum, color_share_apply(corners[corner]->direct_share, corners[corner]->light),
            corner_weight(corner, x, y, size));
    return sum;
}

/* For a pixel of a square without detail. */
static void blend_parts(const struct tile *tile, uint32_t x, uint32_t y, uint32_t size) {
    struct shader *shader = tile->sampler.shader;
    shader->is_square = false;
    *shader->tally.pixels = (struct pixel_tally){.weight = 1};
    for (uint32_t corner = 0; corner < 4; corner++)
        parts_add(
            &shader->tally.pixels->sum,
            &tile->corner_parts[y - y % size + corner / 2 * size][x - x % size + corner % 2 * size],
            corner_weight(corner, x, y, size));
}

/* False if the light is not smooth enough. */
static bool interpolate_square(struct tile *tile, uint32_t left, uint32_t top, uint32_t size) {
    const struct bsdf *bsdf = pilot_bsdf(tile, corner_pilot(tile, left, top));
    if (!bsdf && tile->scene->dome.map &&
        !tally_is_hole(&tile->sampler.shader->tally, tile->scene, NULL, 0))
        return false;
    const struct shading *corners[4];
    for (uint32_t corner = 0; corner < 4; corner++) {
        corners[corner] = shade_corner(tile, left + corner % 2 * size, top + corner / 2 * size);
        if (corners[corner]->smooth_pixels < SMOOTH_RATIO * (float)size)
            return false;
    }
    bool is_detailed = has_detail(tile, bsdf), has_parts = tile->sampler.shader->tally.film_parts;
    for (uint32_t y = 0; y < size; y++) {
        float down = ((float)y + 0.5f) / (float)size;
        struct shading first = blend_shadings(corners[0], corners[2], down),
                       last = blend_shadings(corners[1], corners[3], down);
        for (uint32_t x = 0; x < size; x++) {
            struct shading shading = blend_shadings(&first, &last, ((float)x + 0.5f) / (float)size);
            if (is_detailed) {
                if (has_parts)
                    shading.direct_share =
                        color_share_of(blend_direct(corners, x, y, size), shading.light);
                finish_pixel(tile, left + x, top + y, bsdf, &shading);
                continue;
            }
            if (has_parts)
                blend_parts(tile, left + x, top + y, size);
            put_pixel(tile, left + x, top + y, shading.light);
        }
    }
    return true;
}

/* False if what the specular surface shows there is not even enough. */
static bool share_square(struct tile *tile, uint32_t left, uint32_t top) {
    vec3 sharps[SQUARE_PIXEL_COUNT];
    begin_pixel(tile, left, top);
    if (!supersample_square(&tile->sampler, left, top, sharps))
        return false;
    for (uint32_t pixel = 0; pixel < SQUARE_PIXEL_COUNT; pixel++)
        put_pixel(tile, left + pixel % 2, top + pixel / 2, sharps[pixel]);
    return true;
}

/* Whether one flat surface, or the sky, fills the block. */
static bool pilot_block(struct tile *tile, uint32_t left, uint32_t top) {
    struct pilot first = corner_pilot(tile, left, top);
    for (uint32_t y = top; y <= top + BLOCK_SIZE; y++)
        for (uint32_t x = left; x <= left + BLOCK_SIZE; x++)
            if (!on_same_surface(tile, first, corner_pilot(tile, x, y), BLOCK_COSINE))
                return false;
    cast(tile, (float)left, (float)top, &staggered, &tile->staggered);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (!on_same_surface(tile, first, (struct pilot){&tile->staggered, lane}, BLOCK_COSINE))
            return false;
    return true;
}

/* In a crowd the corners alone tell that most pixels have an edge. */
static unsigned find_crowded_lanes(const struct tile *tile, uint32_t left, uint32_t top) {
    const struct crowd_place *crowd = tile->sampler.shader->reader.lighting->patches->sizing.crowd;
    unsigned lanes = 0;
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        uint32_t x = left + lane % BLOCK_SIZE, y = top + lane / BLOCK_SIZE;
        struct pilot first = corner_pilot(tile, x, y);
        uint32_t instance = first.packet->instance[first.lane];
        if (instance == NO_INSTANCE || !crowd[instance].has_crowded_patches)
            continue;
        for (uint32_t corner = 1; corner < 4 && !(lanes >> lane); corner++)
            lanes |= (unsigned)!on_same_surface(tile, first,
                                                corner_pilot(tile, x + corner % 2, y + corner / 2),
                                                PIXEL_COSINE)
                     << lane;
    }
    return lanes;
}

/* Draws what it can of a block with an edge, at four samples to a pixel. Returns a bit for each
 * quarter that is left. */
static unsigned share_quarters(struct tile *tile, uint32_t left, uint32_t top) {
    unsigned quarters = 0;
    for (uint32_t quarter = 0; quarter < 4; quarter++)
        quarters |= (unsigned)!share_square(tile, left + quarter % 2 * 2, top + quarter / 2 * 2)
                    << quarter;
    return quarters;
}

static void draw_block(struct tile *tile, uint32_t left, uint32_t top) {
    begin_pixel(tile, left, top);
    const struct shader *shader = tile->sampler.shader;
    tile->stranded_lanes = lookout_from_corners(
        shader->splats->strands, &tile->corners[top / BLOCK_SIZE][left / BLOCK_SIZE], shader->cone);
    tile->sampler.is_view_clear = !tile->stranded_lanes;
    bool filled = !tile->stranded_lanes && pilot_block(tile, left, top);
    tile->has_centers = false;
    tile->crowded_lanes = filled ? 0 : find_crowded_lanes(tile, left, top);
    const struct bsdf *bsdf = pilot_bsdf(tile, corner_pilot(tile, left, top));
    bool is_specular = is_followed(tile, bsdf);
    if (filled && !is_specular && interpolate_square(tile, left, top, BLOCK_SIZE))
        return;
    unsigned quarters = !filled && tile->sampler.shader->settings.shares_edges
                            ? share_quarters(tile, left, top)
                            : 0xf;
    for (int index = 0; index < INNER_COUNT && !filled && quarters; index++)
        cast_inner(tile, left, top, index);
    tile->has_centers = !filled;
    for (; quarters; quarters &= quarters - 1) {
        uint32_t quarter = (uint32_t)__builtin_ctz(quarters), x = left + quarter % 2 * 2,
                 y = top + quarter / 2 * 2;
        if (filled && (is_specular ? share_square(tile, x, y) : interpolate_square(tile, x, y, 2)))
            continue;
        for (uint32_t pixel = 0; pixel < 4; pixel++)
            draw_pixel(tile, x + pixel % 2, y + pixel / 2, filled);
    }
}

static float least_cosine(const struct tile *tile) {
    const struct pixel_settings *settings = &tile->sampler.shader->settings;
    float least = 1;
    for (uint32_t y = 0; y <= TILE_SIZE; y += 2)
        for (uint32_t x = 0; x <= TILE_SIZE; x += 2) {
            struct pilot pilot = corner_pilot(tile, x, y);
            const struct bsdf *bsdf = pilot_bsdf(tile, pilot);
            if (bsdf && !bsdf->variations &&
                response_layer_count(settings, bsdf, 0) >
                    response_layer_count(settings, bsdf, least))
                least = float_min(
                    least,
                    -vec3_dot(rays_surface(tile->scene, pilot.packet, pilot.lane).shading_normal,
                              packet_direction(pilot.packet, pilot.lane)));
        }
    return least;
}

void tile_draw(struct shader *shader, const struct canvas *canvas, uint32_t left, uint32_t top,
               unsigned blocks) {
    struct tile tile; /* large, and filled as it is used */
    tile.sampler = (struct supersampler){shader, eye_view(&canvas->camera, canvas->film, left, top),
                                         eye_pattern(0), .left = left, .top = top};
    tile.scene = shader->reader.lighting->scene;
    tile.canvas = canvas;
    tile.left = left;
    tile.top = top;
    tile.width = canvas->film->width - left;
    tile.height = canvas->film->height - top;
    memset(tile.shaded_corners, 0, sizeof tile.shaded_corners);
    cast_corners(&tile);
    tile.least_cosine = least_cosine(&tile);
    for (uint32_t y = 0; y < TILE_SIZE && y < tile.height; y += BLOCK_SIZE)
        for (uint32_t x = 0; x < TILE_SIZE && x < tile.width; x += BLOCK_SIZE)
            if (blocks >> (y / BLOCK_SIZE * BLOCKS_ALONG + x / BLOCK_SIZE) & 1)
                draw_block(&tile, x, y);
}
