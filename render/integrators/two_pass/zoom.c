#include "render/integrators/two_pass/zoom.h"

#include "render/integrators/two_pass/fine/tolerances.h"
#include "render/integrators/two_pass/frustum.h"

enum { CELLS_ALONG = 4, MOST_DIVIDED = 128, ALL_CELLS = (1 << PACKET_SIZE) - 1 };

/* The pixel, or one of its cells, divided. */
struct grid {
    uint16_t x, y;        /* in its own widths from the pixel's corner */
    uint16_t whole_cells; /* a bit for each that is divided no further */
};

struct zoom {
    /* Rays that wait to fill a packet. */
    struct packet packet;
    float times[PACKET_SIZE];
    int lane_count;
    struct shader *shader;
    uint32_t x, y;
    const struct lens_sample *view; /* of all its rays; NULL if each has its own */
    bool has_finer;                 /* the last level needs dividing too */
    uint32_t level_count, grid_counts[MOST_LEVELS];
    struct grid grids[MOST_LEVELS][MOST_DIVIDED];
    uint32_t ray_count;
};

static float cell_pixels(uint32_t level) {
    return 1 / (float)(CELLS_ALONG << 2 * level);
}

static void aim(struct zoom *zoom, float across, float down) {
    const struct shader *shader = zoom->shader;
    uint32_t index = zoom->ray_count++;
    if (!zoom->lane_count)
        packet_clear(&zoom->packet);
    struct lens_sample sample = zoom->view ? *zoom->view : lens_sample_at(index, shader->seed);
    sample.x = (float)zoom->x + across;
    sample.y = (float)zoom->y + down;
    zoom->times[zoom->lane_count] = sample.time;
    lens_aim(shader->lens, sample, &zoom->packet, zoom->lane_count++);
}

/* Returns the sum of the waiting rays' light. */
static vec3 trace(struct zoom *zoom) {
    struct split_radiance radiances[PACKET_SIZE];
    vec3 sum = vec3_all(0);
    if (!zoom->lane_count)
        return sum;
    zoom->packet.is_narrow = true;
    zoom->packet.times = zoom->shader->reader.lighting->scene->is_swept ? zoom->times : NULL;
    frustum_trace_eye(zoom->shader, &zoom->packet,
                      zoom->ray_count / PACKET_SIZE * PACKET_SIZE + PACKET_SIZE, radiances);
    while (zoom->lane_count)
        sum = vec3_add(sum, radiances[--zoom->lane_count].sharp);
    return sum;
}

/* Returns the cells that pass near a strand. */
static unsigned look_over(struct zoom *zoom, uint32_t level, const struct grid *grid) {
    struct shader *shader = zoom->shader;
    float size = cell_pixels(level);
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        int column = CELLS_ALONG * grid->x + cell % CELLS_ALONG,
            row = CELLS_ALONG * grid->y + cell / CELLS_ALONG;
        aim(zoom, ((float)column + 0.5f) * size, ((float)row + 0.5f) * size);
    }
    struct lookout lookout = shader_lookout(shader, size);
    lookout.is_centered = true;
    lookout.has_one_view |= zoom->view != NULL;
    shader->lookout = &lookout;
    trace(zoom);
    shader->lookout = NULL;
    zoom->has_finer |= lookout.has_finer;
    bool is_crowded = !level && __builtin_popcount(lookout.lanes[STRAND_DULL]) > CROWDED_CELLS;
    return is_crowded ? lookout.lanes[STRAND_LAMP] : lookout_lanes(&lookout);
}

/* A level is divided as a whole or not at all, so that no end of a strand is favoured. */
static bool divide(struct zoom *zoom, uint32_t level) {
    uint32_t count = 0, most = zoom->shader->settings.most_sample_count / 2;
    most = most < MOST_DIVIDED ? most : MOST_DIVIDED;
    struct grid *grids = zoom->grids[level], *children = zoom->grids[level + 1];
    unsigned near[MOST_DIVIDED];
    zoom->has_finer = false;
    for (uint32_t index = 0; index < zoom->grid_counts[level]; index++) {
        near[index] = look_over(zoom, level, &grids[index]);
        count += (uint32_t)__builtin_popcount(near[index]);
        if (count > most)
            return false;
    }
    for (uint32_t index = 0; index < zoom->grid_counts[level]; index++) {
        grids[index].whole_cells = (uint16_t)~near[index];
        for (unsigned rest = near[index]; rest; rest &= rest - 1)
            *children++ = (struct grid){
                (uint16_t)(CELLS_ALONG * grids[index].x + __builtin_ctz(rest) % CELLS_ALONG),
                (uint16_t)(CELLS_ALONG * grids[index].y + __builtin_ctz(rest) / CELLS_ALONG),
                ALL_CELLS};
    }
    zoom->grid_counts[level + 1] = count;
    return count;
}

/* The place in each cell steps by the golden ratio along the other axis, so that a level or upright
 * strand meets every offset. */
static vec3 sample_level(struct zoom *zoom, uint32_t level, uint32_t round) {
    const uint32_t golden = 0x9e3779b9u, middle = 1u << 31;
    uint32_t shift = zoom->shader->lens->blurs ? zoom->shader->seed : middle;
    float size = cell_pixels(level);
    vec3 sum = vec3_all(0);
    for (const struct grid *grid = zoom->grids[level];
         grid < zoom->grids[level] + zoom->grid_counts[level]; grid++)
        for (unsigned rest = grid->whole_cells; rest; rest &= rest - 1) {
            uint32_t cell = (uint32_t)__builtin_ctz(rest),
                     column = CELLS_ALONG * grid->x + cell % CELLS_ALONG,
                     row = CELLS_ALONG * grid->y + cell / CELLS_ALONG;
            struct square_point step = plastic_point(round, 0);
            float across = bits_to_unit(shift + row * golden) + step.u,
                  down = bits_to_unit(shift * 5 + column * golden) + step.v;
            aim(zoom, ((float)column + across - floorf(across)) * size,
                ((float)row + down - floorf(down)) * size);
            if (zoom->lane_count == PACKET_SIZE)
                sum = vec3_add(sum, trace(zoom));
        }
    return sum;
}

static vec3 zoom_in(struct shader *shader, uint32_t x, uint32_t y, const struct lens_sample *view,
                    uint32_t even_count) {
    struct zoom zoom = {.shader = shader,
                        .x = x,
                        .y = y,
                        .view = view,
                        .has_finer = true,
                        .level_count = 1,
                        .grid_counts = {1},
                        .grids = {{{0, 0, ALL_CELLS}}}};
    while (zoom.has_finer && zoom.level_count < MOST_LEVELS && divide(&zoom, zoom.level_count - 1))
        zoom.level_count++;
    gloss_clear(shader_gloss(shader, 0));
    tally_clear(&shader->tally);
    vec3 mean = vec3_all(0);
    for (uint32_t level = 0; level < zoom.level_count; level++) {
        float area = cell_pixels(level) * cell_pixels(level);
        uint32_t round_count = (uint32_t)float_max((float)even_count * area, 1);
        float weight = area / (float)round_count;
        shader->tally.ray_weight = weight;
        /* Each ray notes its gloss with the weight 1. */
        gloss_reweigh(shader_gloss(shader, 0), 1 / weight);
        for (uint32_t round = 0; round < round_count; round++)
            mean = vec3_add_scaled(mean, sample_level(&zoom, level, round), weight);
        mean = vec3_add_scaled(mean, trace(&zoom), weight);
        gloss_reweigh(shader_gloss(shader, 0), weight);
    }
    return mean;
}

vec3 zoom_pixel(struct shader *shader, uint32_t x, uint32_t y, uint32_t even_count) {
    return zoom_in(shader, x, y, NULL, even_count);
}

/* Returns those of the views in which a lamp lies within the pixel. */
static unsigned look_for_lamps(struct zoom *zoom, const struct lens_sample views[PACKET_SIZE]) {
    struct lookout lookout = shader_lookout(zoom->shader, 1);
    lookout.is_centered = lookout.is_view_clear = true;
    for (zoom->view = views; zoom->view < views + PACKET_SIZE; zoom->view++)
        aim(zoom, 0.5f, 0.5f);
    zoom->shader->lookout = &lookout;
    trace(zoom);
    zoom->shader->lookout = NULL;
    return lookout.lanes[STRAND_LAMP];
}

/* All pixels take the same views, so each view adds a lamp's light exactly once. The first of the
 * views that show no lamp speak for all such. */
vec3 zoom_views(struct shader *shader, uint32_t x, uint32_t y, uint32_t view_count,
                uint32_t even_count) {
    struct zoom zoom = {.shader = shader, .x = x, .y = y};
    vec3 lamp_sum = vec3_all(0), other_sum = vec3_all(0);
    struct light_parts lamp_parts = {0}, other_parts = {0};
    uint32_t other_count = 0, traced_count = 0;
    for (uint32_t first = 0; first < view_count; first += PACKET_SIZE) {
        struct lens_sample views[PACKET_SIZE];
        for (uint32_t lane = 0; lane < PACKET_SIZE; lane++)
            views[lane] = lens_sample_at(first + lane, hash_combine(shader->slice_index, 0));
        unsigned lanes = look_for_lamps(&zoom, views);
        for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
            struct square_point place = plastic_point(first + lane, shader->seed);
            zoom.view = &views[lane];
            if (lanes >> lane & 1) {
                lamp_sum = vec3_add(lamp_sum, zoom_in(shader, x, y, zoom.view, PACKET_SIZE));
                parts_add(&lamp_parts, &shader->tally.pixels->sum, 1);
            } else if (traced_count < even_count) {
                aim(&zoom, place.u, place.v);
            }
        }
        other_count += PACKET_SIZE - (uint32_t)__builtin_popcount(lanes);
        traced_count += (uint32_t)zoom.lane_count;
        tally_clear(&shader->tally);
        other_sum = vec3_add(other_sum, trace(&zoom));
        parts_add(&other_parts, &shader->tally.pixels->sum, 1);
    }
    gloss_clear(shader_gloss(shader, 0));
    float other_weight = traced_count ? (float)other_count / (float)traced_count : 0;
    parts_add(&lamp_parts, &other_parts, other_weight);
    *shader->tally.pixels = (struct pixel_tally){lamp_parts, (float)view_count};
    return vec3_scale(vec3_add_scaled(lamp_sum, other_sum, other_weight), 1 / (float)view_count);
}
