#include "render/integrators/two_pass/blur.h"

#include "render/integrators/two_pass/fine/tolerances.h"
#include "render/integrators/two_pass/supersample.h"
#include "render/integrators/two_pass/zoom.h"

enum { NEIGHBOUR_REACH = 2 };
/* So many slices add up to enough samples if four pixels share each packet. */
enum { SHARING_SLICES = 8 };

struct place_in_film {
    uint32_t x, y;
    size_t index;
};

/* A filter of this deviation, in radii of the blur, widens it by a tenth. */
#define POOLED_SHARE 0.25f
#define WIDEST_DEVIATION 2.0f
/* Pixels pooled, for each square pixel of the deviation. */
#define POOLED_PER_SQUARE 8
/* Noise over a wide blur shows more than the same noise along an edge. */
#define NOISE_SHARE 0.5f

/* Samples from `first` on. Those of a square go to its four pixels in turn, a run to each. */
static void aim_packet(const struct shader *shader, uint32_t x, uint32_t y, uint32_t first,
                       struct packet *packet, float times[PACKET_SIZE]) {
    packet_clear(packet);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        uint32_t quarter = shader->is_square ? lane % 4 : 0, row = y + quarter / 2;
        struct lens_sample sample = lens_sample_at(
            first + (shader->is_square ? 4 * quarter + lane / 4 : lane), shader->seed);
        sample.x += (float)(x + quarter % 2);
        sample.y += (float)row;
        times[lane] = sample.time;
        lens_aim(shader->lens, sample, packet, (int)lane);
    }
    packet->is_narrow = true;
    packet->times = shader->reader.lighting->scene->is_swept ? times : NULL;
}

/* Returns the least blur among the samples. */
static float add_packet(struct shader *shader, const struct lens *lens, uint32_t x, uint32_t y,
                        struct moments *moments) {
    struct packet packet;
    float times[PACKET_SIZE], least_blur = INFINITY;
    aim_packet(shader, x, y, moments->count, &packet, times);
    supersample_add(shader, &packet, moments);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        least_blur = float_min(least_blur,
                               lens_blur_pixels(lens, (float)x, (float)y, packet.distance[lane]));
    return least_blur;
}

/* Returns the error to expect, in levels. */
static float draw_pixel(struct shader *shader, const struct blur *blur, uint32_t x, uint32_t y,
                        uint32_t count) {
    struct moments moments = {0};
    float least_blur = INFINITY;
    while (moments.count < count) {
        /* The light of a few wide spots would leave noise that more samples do not remove. */
        if (moments.count % (2 * PACKET_SIZE) == 0)
            shader->spot_count = 0;
        least_blur = float_min(least_blur, add_packet(shader, blur->lens, x, y, &moments));
    }
    size_t index = (size_t)y * blur->canvas->film->width + x;
    const struct gloss_pixel *layers = shader_gloss(shader, 0);
    float deviation = float_min(POOLED_SHARE * least_blur, WIDEST_DEVIATION);
    film_color(blur->canvas->film)[index] = supersample_finish(shader, &moments);
    tally_store(&shader->tally, 0, index);
    blur->pixels[index].deviation = deviation;
    blur->pixels[index].has_gloss = layers[0].point_count || layers[1].point_count;
    return supersample_error(shader, &moments, 0) /
           sqrtf(1 + POOLED_PER_SQUARE * deviation * deviation);
}

static void pilot_pixel(struct shader *shader, const struct blur *blur, uint32_t x, uint32_t y) {
    shader_begin_pixel(shader, x, y, eye_pixel_cone(blur->lens->views, x, y));
    struct lookout lookout = shader_lookout(shader, SAMPLE_PIXELS);
    shader->lookout = &lookout;
    float excess = draw_pixel(shader, blur, x, y, PACKET_SIZE) /
                   (NOISE_SHARE * shader->settings.noise_levels),
          most = (float)shader->settings.most_blur_sample_count;
    shader->lookout = NULL;
    struct blur_pixel *pixel = &blur->pixels[(size_t)y * blur->canvas->film->width + x];
    /* The error falls as the count to the power of 3/4. */
    pixel->wanted_count = float_min(PACKET_SIZE * excess * cbrtf(excess), most);
    pixel->view_count =
        lookout.lanes[STRAND_LAMP]
            ? float_min(VIEWS_PER_PIXEL * lookout.lamp_blur_area / (float)blur->slice_count + 1,
                        MOST_VIEWS_PER_RAY * most)
            : 0;
    pixel->has_own_packet = 1;
    pixel->has_strand = lookout.lanes[STRAND_DULL] != 0;
}

/* The pixels of the 2 by 2 from there that lie in the picture. */
static uint32_t list_square(const struct film *film, uint32_t x, uint32_t y,
                            struct place_in_film places[SQUARE_PIXEL_COUNT]) {
    uint32_t count = 0;
    for (uint32_t row = y; row < y + 2 && row < film->height; row++)
        for (uint32_t column = x; column < x + 2 && column < film->width; column++)
            places[count++] =
                (struct place_in_film){column, row, (size_t)row * film->width + column};
    return count;
}

/* False if the four need a packet each. */
static bool share_square(struct shader *shader, const struct blur *blur,
                         const struct place_in_film places[SQUARE_PIXEL_COUNT]) {
    struct packet packet;
    float times[PACKET_SIZE];
    vec3 sharps[SQUARE_PIXEL_COUNT];
    shader_begin_pixel(shader, places->x, places->y,
                       eye_pixel_cone(blur->lens->views, places->x, places->y));
    shader->is_square = true;
    aim_packet(shader, places->x, places->y, 0, &packet, times);
    if (!supersample_share(shader, &packet, false, sharps))
        return false;
    for (int pixel = 0; pixel < SQUARE_PIXEL_COUNT; pixel++) {
        const struct gloss_pixel *layers = shader_gloss(shader, pixel);
        film_color(blur->canvas->film)[places[pixel].index] = sharps[pixel];
        tally_store(&shader->tally, (uint32_t)pixel, places[pixel].index);
        blur->pixels[places[pixel].index].has_gloss =
            layers[0].point_count || layers[1].point_count;
    }
    return true;
}

void blur_pilot_tile(struct shader *shader, const struct blur *blur, uint32_t left, uint32_t top) {
    for (uint32_t y = top; y < top + TILE_SIZE; y += 2)
        for (uint32_t x = left; x < left + TILE_SIZE; x += 2) {
            struct place_in_film places[SQUARE_PIXEL_COUNT];
            uint32_t count = list_square(blur->canvas->film, x, y, places);
            if (blur->slice_count >= SHARING_SLICES && count == SQUARE_PIXEL_COUNT &&
                share_square(shader, blur, places))
                continue;
            for (uint32_t index = 0; index < count; index++)
                pilot_pixel(shader, blur, places[index].x, places[index].y);
        }
}

/* The most that any pixel nearby wants. */
static struct blur_pixel neediest(const struct blur *blur, uint32_t x, uint32_t y) {
    const struct film *film = blur->canvas->film;
    struct blur_pixel most = {0};
    for (uint32_t row = y > NEIGHBOUR_REACH ? y - NEIGHBOUR_REACH : 0;
         row <= y + NEIGHBOUR_REACH && row < film->height; row++)
        for (uint32_t column = x > NEIGHBOUR_REACH ? x - NEIGHBOUR_REACH : 0;
             column <= x + NEIGHBOUR_REACH && column < film->width; column++) {
            const struct blur_pixel *pixel = &blur->pixels[(size_t)row * film->width + column];
            most.wanted_count = float_max(most.wanted_count, pixel->wanted_count);
            most.view_count = float_max(most.view_count, pixel->view_count);
            most.has_own_packet = float_max(most.has_own_packet, pixel->has_own_packet);
            most.has_strand = float_max(most.has_strand, pixel->has_strand);
        }
    return most;
}

/* About the nearest power of two, and at least a packet. */
static uint32_t round_count(float wanted) {
    uint32_t count = PACKET_SIZE;
    while (3 * count < 2 * (uint32_t)wanted)
        count *= 2;
    return count;
}

static void refine_pixel(struct shader *shader, const struct blur *blur, uint32_t x, uint32_t y) {
    size_t index = (size_t)y * blur->canvas->film->width + x;
    struct blur_pixel needs = neediest(blur, x, y);
    uint32_t count = round_count(needs.wanted_count);
    vec3 *color = &film_color(blur->canvas->film)[index];
    shader_begin_pixel(shader, x, y, eye_pixel_cone(blur->lens->views, x, y));
    if (needs.view_count > 0) {
        vec3 sharp = zoom_views(
            shader, x, y, round_count(float_max(needs.view_count, needs.wanted_count)), count);
        struct parts_tally tally = shader->tally;
        if (blur->pixels[index].has_gloss > 0)
            draw_pixel(shader, blur, x, y, count);
        *color = sharp;
        tally_store(&tally, 0, index);
    } else if (needs.has_strand > 0) {
        *color = zoom_pixel(shader, x, y, count);
        tally_store(&shader->tally, 0, index);
    } else if (count > PACKET_SIZE || blur->pixels[index].has_gloss > 0 ||
               blur->pixels[index].has_own_packet <= 0) {
        draw_pixel(shader, blur, x, y, count);
    }
}

/* Gloss is kept only from the second round, so a square that was shared is drawn again for it. One
 * beside a square that could not be shared may only have missed what that found. */
static void refine_square(struct shader *shader, const struct blur *blur, uint32_t x, uint32_t y) {
    struct place_in_film places[SQUARE_PIXEL_COUNT];
    uint32_t count = list_square(blur->canvas->film, x, y, places);
    if (count && blur->pixels[places->index].has_own_packet <= 0) {
        bool has_gloss = false, needs_more = false;
        for (uint32_t index = 0; index < count; index++) {
            has_gloss |= blur->pixels[places[index].index].has_gloss > 0;
            needs_more |= neediest(blur, places[index].x, places[index].y).has_own_packet > 0;
        }
        if (!needs_more && (!has_gloss || share_square(shader, blur, places)))
            return;
    }
    for (uint32_t index = 0; index < count; index++)
        refine_pixel(shader, blur, places[index].x, places[index].y);
}

void blur_refine_tile(struct shader *shader, const struct blur *blur, uint32_t left, uint32_t top) {
    for (uint32_t y = top; y < top + TILE_SIZE; y += 2)
        for (uint32_t x = left; x < left + TILE_SIZE; x += 2)
            refine_square(shader, blur, x, y);
}

/* Close to a Gaussian of the smaller of the two deviations, and zero past 2.5 of them. */
static float neighbour_weight(float deviation, int square_distance) {
    float falloff = deviation > 0
                        ? float_max(1 - (float)square_distance / (6.25f * deviation * deviation), 0)
                        : 0;
    return falloff * falloff * falloff;
}

/* The film as it was before. Both of the parts are NULL if it has none. */
struct unpooled {
    vec3 *colors;
    struct light_parts *parts, *pooled_parts;
};

static void pool_pixel(const struct blur *blur, const struct unpooled *unpooled, int x, int y) {
    const struct film *film = blur->canvas->film;
    size_t own = (size_t)y * film->width + (size_t)x;
    float deviation = blur->pixels[own].deviation, total = 0;
    int reach = (int)float_min(2.3f * deviation, BLUR_POOL_REACH);
    vec3 sum = vec3_all(0);
    struct light_parts parts = {0};
    for (int row = y > reach ? y - reach : 0; row <= y + reach && row < (int)film->height; row++)
        for (int column = x > reach ? x - reach : 0;
             column <= x + reach && column < (int)film->width; column++) {
            size_t index = (size_t)row * film->width + (size_t)column;
            float weight = neighbour_weight(float_min(deviation, blur->pixels[index].deviation),
                                            (row - y) * (row - y) + (column - x) * (column - x));
            sum = vec3_add_scaled(sum, unpooled->colors[index], weight);
            if (unpooled->parts)
                parts_add(&parts, &unpooled->parts[index], weight);
            total += weight;
        }
    if (!(total > 0))
        return;
    film_color(film)[own] = vec3_scale(sum, 1 / total);
    if (!unpooled->parts)
        return;
    unpooled->pooled_parts[own] = (struct light_parts){0};
    parts_add(&unpooled->pooled_parts[own], &parts, 1 / total);
}

bool blur_pool(const struct blur *blur) {
    struct film *film = blur->canvas->film;
    struct light_parts *parts = film_parts(film);
    struct unpooled unpooled = {
        FILM_CHANNEL(film, "unpooled", vec3),
        parts ? FILM_CHANNEL(film, "unpooled parts", struct light_parts) : NULL, parts};
    if (!unpooled.colors || (parts && !unpooled.parts))
        return false;
    memcpy(unpooled.colors, film_color(film), film_pixel_count(film) * sizeof(vec3));
    if (parts)
        memcpy(unpooled.parts, parts, film_pixel_count(film) * sizeof *parts);
    struct region region = film_region(film, 0);
#pragma omp parallel for schedule(dynamic)
    for (uint32_t y = region.top; y < region.bottom; y++)
        for (uint32_t x = region.left; x < region.right; x++)
            pool_pixel(blur, &unpooled, (int)x, (int)y);
    return true;
}
