#include "render/tile.h"

#include "geometry/base/wide.h"

/* A packet covers 4 by 4 pixels, and a row of corners is one longer than a row of pixels. */
enum {
    BLOCK_SIZE = 4,
    BLOCKS_ALONG = TILE_SIZE / BLOCK_SIZE,
    INNER_COUNT = 3,
    SCOUT_COUNT = INNER_COUNT + 4
};

/* The centre comes first. With the corners these leave no gap over a quarter of a pixel for a level
 * or upright line. */
static const float inner_offsets[INNER_COUNT][2] = {{0.5f, 0.5f}, {0.25f, 0.75f}, {0.75f, 0.25f}};

struct tile {
    struct shader *shader;
    const struct scene *scene;
    struct affine view; /* from a position in the tile, in pixels, with z = 1, to a direction */
    struct packet inner[BLOCKS_ALONG][BLOCKS_ALONG][INNER_COUNT];
    struct packet corners[BLOCKS_ALONG][BLOCKS_ALONG];
    struct packet right_corners, bottom_corners, last_corner;
    float sample_x[PACKET_SIZE], sample_y[PACKET_SIZE]; /* the first packet of a pixel's samples */
};

struct scout {
    const struct packet *packet;
    int lane;
};

WIDE static void aim(const struct affine *view, float left, float top, const float x[PACKET_SIZE],
                     const float y[PACKET_SIZE], struct packet *packet) {
    struct affine map = *view;
#pragma omp simd
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        float across = left + x[lane], down = top + y[lane];
        float dx = map.column[2].x + across * map.column[0].x + down * map.column[1].x;
        float dy = map.column[2].y + across * map.column[0].y + down * map.column[1].y;
        float dz = map.column[2].z + across * map.column[0].z + down * map.column[1].z;
        float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz);
        packet->direction[0][lane] = dx * inverse;
        packet->direction[1][lane] = dy * inverse;
        packet->direction[2][lane] = dz * inverse;
        packet->origin[0][lane] = map.translation.x;
        packet->origin[1][lane] = map.translation.y;
        packet->origin[2][lane] = map.translation.z;
        packet->distance[lane] = RAY_FOREVER;
        packet->body[lane] = NO_BODY;
    }
    packet->is_narrow = true;
}

static void cast(const struct tile *tile, float left, float top, const float x[PACKET_SIZE],
                 const float y[PACKET_SIZE], struct packet *packet) {
    aim(&tile->view, left, top, x, y, packet);
    rays_intersect(tile->scene, packet);
    tile->shader->reader.statistics.ray_count[STAGE_PIXELS] += PACKET_SIZE;
}

static void cast_scouts(struct tile *tile) {
    static const float columns[PACKET_SIZE] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    static const float rows[PACKET_SIZE] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    static const float along[PACKET_SIZE] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                       zeros[PACKET_SIZE] = {0};
    for (int row = 0; row < BLOCKS_ALONG; row++)
        for (int column = 0; column < BLOCKS_ALONG; column++) {
            float left = (float)(column * BLOCK_SIZE), top = (float)(row * BLOCK_SIZE);
            cast(tile, left, top, columns, rows, &tile->corners[row][column]);
            for (int inner = 0; inner < INNER_COUNT; inner++)
                cast(tile, left + inner_offsets[inner][0], top + inner_offsets[inner][1], columns,
                     rows, &tile->inner[row][column][inner]);
        }
    cast(tile, TILE_SIZE, 0, zeros, along, &tile->right_corners);
    cast(tile, 0, TILE_SIZE, along, zeros, &tile->bottom_corners);
    cast(tile, TILE_SIZE, TILE_SIZE, zeros, zeros, &tile->last_corner);
}

static int block_lane(uint32_t x, uint32_t y) {
    return (int)(y % BLOCK_SIZE * BLOCK_SIZE + x % BLOCK_SIZE);
}

static struct scout corner_scout(const struct tile *tile, uint32_t x, uint32_t y) {
    if (x < TILE_SIZE && y < TILE_SIZE)
        return (struct scout){&tile->corners[y / BLOCK_SIZE][x / BLOCK_SIZE], block_lane(x, y)};
    if (x == TILE_SIZE && y == TILE_SIZE)
        return (struct scout){&tile->last_corner, 0};
    return x == TILE_SIZE ? (struct scout){&tile->right_corners, (int)y}
                          : (struct scout){&tile->bottom_corners, (int)x};
}

static bool on_same_surface(const struct tile *tile, struct scout center, struct scout other) {
    uint32_t body_index = center.packet->body[center.lane];
    if (other.packet->body[other.lane] != body_index)
        return false;
    if (body_index == NO_BODY ||
        other.packet->triangle[other.lane] == center.packet->triangle[center.lane])
        return true;
    const struct body *body = &tile->scene->bodies[body_index];
    if (body->mesh->colors || body_finish(body, other.packet->triangle[other.lane]) !=
                                  body_finish(body, center.packet->triangle[center.lane]))
        return false;
    vec3 normal = vec3_normalize(packet_normal(center.packet, center.lane)),
         other_normal = packet_normal(other.packet, other.lane);
    vec3 offset = vec3_subtract(packet_hit_point(other.packet, other.lane),
                                packet_hit_point(center.packet, center.lane));
    return vec3_dot(normal, other_normal) > 0.995f * vec3_length(other_normal) &&
           fabsf(vec3_dot(offset, normal)) <
               0.1f * tile->shader->pixel_angle_radians * center.packet->distance[center.lane];
}

/* The brightest sky or emitter among the scouts, which the first samples might all miss. */
static float brightest_glow(const struct tile *tile, const struct scout scouts[SCOUT_COUNT]) {
    float brightest = 0;
    for (int index = 0; index < SCOUT_COUNT; index++) {
        const struct packet *packet = scouts[index].packet;
        int lane = scouts[index].lane;
        if (packet->body[lane] == NO_BODY)
            brightest = float_max(brightest, vec3_mean(tile->scene->sky));
        else if (!packet_hits_back(packet, lane))
            brightest =
                float_max(brightest, vec3_mean(body_finish(&tile->scene->bodies[packet->body[lane]],
                                                           packet->triangle[lane])
                                                   ->emission));
    }
    return brightest;
}

struct moments {
    struct sight sum, square_sum;
    uint32_t count;
};

/* In levels of 255. Stratified samples of an edge err by about 0.8 deviation * n^-3/4, and sRGB is
 * nearly a square root, with the slope 0.5 / sqrt(mean). Past white only the ratio matters. */
static float expected_error(const struct moments *moments, float glow, float pooled_pixels) {
    float count = (float)moments->count, variance = 0;
    for (int channel = 0; channel < 3; channel++) {
        float sharp = moments->sum.sharp.axis[channel] / count,
              glossy = moments->sum.glossy.axis[channel] / count, mean = sharp + glossy;
        float spread =
            float_max(moments->square_sum.sharp.axis[channel] / count - sharp * sharp, 0) +
            float_max(moments->square_sum.glossy.axis[channel] / count - glossy * glossy, 0) /
                pooled_pixels;
        spread = float_max(spread, glow > mean ? (glow - mean) * (glow - mean) / (2 * count) : 0);
        variance += spread / (mean < 1.2f ? mean + 0.005f : 8 * mean * mean) / 3;
    }
    return 255 * 0.4f * sqrtf(variance / (count * sqrtf(count)));
}

/* Every pixel takes the same pattern, so that an edge is even along its length and steady in time.
 */
static void place_samples(uint32_t first, float x[PACKET_SIZE], float y[PACKET_SIZE]) {
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        struct square_point point = sample_sobol(first + lane, 0);
        /* Centres the first sixteen, and nearly so every longer run. */
        const float shift = 1.0f / 32;
        x[lane] = point.u + shift < 1 ? point.u + shift : point.u + shift - 1;
        y[lane] = point.v + shift < 1 ? point.v + shift : point.v + shift - 1;
        x[lane] += first ? 0x1p-9f : 0;
        y[lane] += first ? 0x1p-9f : 0;
    }
}

static void add_samples(const struct tile *tile, uint32_t x, uint32_t y, struct moments *moments) {
    float sample_x[PACKET_SIZE], sample_y[PACKET_SIZE];
    if (moments->count)
        place_samples(moments->count, sample_x, sample_y);
    struct packet packet;
    aim(&tile->view, (float)x, (float)y, moments->count ? sample_x : tile->sample_x,
        moments->count ? sample_y : tile->sample_y, &packet);
    struct sight sights[PACKET_SIZE];
    frustum_trace_eye(tile->shader, &packet, moments->count, sights);
    struct sight *sum = &moments->sum, *square_sum = &moments->square_sum;
    for (const struct sight *sight = sights; sight < sights + PACKET_SIZE; sight++) {
        sum->sharp = vec3_add(sum->sharp, sight->sharp);
        sum->glossy = vec3_add(sum->glossy, sight->glossy);
        square_sum->sharp = vec3_add(square_sum->sharp, vec3_multiply(sight->sharp, sight->sharp));
        square_sum->glossy =
            vec3_add(square_sum->glossy, vec3_multiply(sight->glossy, sight->glossy));
    }
    moments->count += PACKET_SIZE;
}

/* Returns the sharp part, and leaves the glossy part in the shader. */
static vec3 sample_pixel(const struct tile *tile, uint32_t x, uint32_t y, float glow) {
    const struct pixel_settings *settings = &tile->shader->settings;
    struct moments moments = {0};
    for (uint32_t count = PACKET_SIZE; count <= settings->most_sample_count; count *= 2) {
        while (moments.count < count)
            add_samples(tile, x, y, &moments);
        if (expected_error(&moments, glow, gloss_pooled_pixels(frustum_gloss_blur(tile->shader))) <=
            settings->noise_levels)
            break;
    }
    float share = 1 / (float)moments.count;
    struct gloss *gloss = &tile->shader->gloss;
    gloss->blur_pixels = frustum_gloss_blur(tile->shader);
    gloss->radiance = vec3_scale(moments.sum.glossy, share);
    gloss->coverage *= share;
    gloss->normal = vec3_normalize(gloss->normal);
    return vec3_scale(moments.sum.sharp, share);
}

static vec3 draw_pixel(const struct tile *tile, uint32_t x, uint32_t y) {
    struct scout scouts[SCOUT_COUNT];
    for (uint32_t index = 0; index < INNER_COUNT; index++)
        scouts[index] =
            (struct scout){&tile->inner[y / BLOCK_SIZE][x / BLOCK_SIZE][index], block_lane(x, y)};
    for (uint32_t corner = 0; corner < 4; corner++)
        scouts[INNER_COUNT + corner] = corner_scout(tile, x + corner % 2, y + corner / 2);
    const struct packet *center = scouts[0].packet;
    uint32_t body = center->body[scouts[0].lane];
    bool is_plain =
        body == NO_BODY ||
        !body_finish(&tile->scene->bodies[body], center->triangle[scouts[0].lane])->is_specular;
    for (int index = 1; index < SCOUT_COUNT && is_plain; index++)
        is_plain = on_same_surface(tile, scouts[0], scouts[index]);
    if (!is_plain)
        return sample_pixel(tile, x, y, brightest_glow(tile, scouts));
    if (body == NO_BODY)
        return tile->scene->sky;
    vec3 points[SCOUT_COUNT];
    for (int index = 0; index < SCOUT_COUNT; index++)
        points[index] = packet_point_before_hit(scouts[index].packet, scouts[index].lane);
    return frustum_shade_plain(tile->shader, center, scouts[0].lane, points, SCOUT_COUNT);
}

static struct affine tile_view(const struct affine *camera, const struct image *image,
                               uint32_t left, uint32_t top) {
    float scale = 2 / (float)image->height;
    struct affine view = {{vec3_scale(camera->column[0], scale),
                           vec3_scale(camera->column[1], -scale), camera->column[2]},
                          camera->translation};
    view.column[2] = affine_direction(&view, vec3_make((float)left - (float)image->width / 2,
                                                       (float)top - (float)image->height / 2, 1));
    return view;
}

void tile_draw(struct shader *shader, const struct canvas *canvas, uint32_t left, uint32_t top) {
    struct image *image = canvas->image;
    struct tile tile; /* large, and filled by the scouts */
    tile.shader = shader;
    tile.scene = shader->reader.lighting->scene;
    tile.view = tile_view(&canvas->camera, image, left, top);
    place_samples(0, tile.sample_x, tile.sample_y);
    cast_scouts(&tile);
    float pixel_size = vec3_length(tile.view.column[0]);
    for (uint32_t y = 0; y < TILE_SIZE && top + y < image->height; y++)
        for (uint32_t x = 0; x < TILE_SIZE && left + x < image->width; x++) {
            /* A pixel subtends less toward the edge of a wide view. */
            vec3 direction = affine_direction(&tile.view, vec3_make((float)x, (float)y, 1));
            frustum_begin_pixel(shader, hash_combine(left + x, top + y),
                                pixel_size / vec3_length(direction));
            size_t index = (size_t)(top + y) * image->width + left + x;
            image->pixels[index] = draw_pixel(&tile, x, y);
            if (canvas->glosses)
                canvas->glosses[index] = shader->gloss;
        }
}
