#include "render/integrators/two_pass/tiles.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "geometry/base/array.h"

/* Ranks are dealt square plots of tiles, so that they need not ask for each. */
enum {
    PLOT_SIDE = 4,
    PLOT_TILE_COUNT = PLOT_SIDE * PLOT_SIDE,
    PLOT_PIXELS = PLOT_SIDE * TILE_SIZE
};

struct tiles {
    const struct team *team;
    uint32_t width, height;
    struct region region;
    uint32_t columns, count; /* of tiles on one rank, and of plots on several */
    uint32_t stride;
    _Atomic uint32_t turn;
    /* The rest is for several ranks. A plot's number is its index plus one. */
    struct job_queue queue;
    uint32_t *plot_order;
    bool *is_own;
    pthread_mutex_t lock; /* over what follows */
    uint32_t plot, taken_count;
    bool is_exhausted;
};

struct tile_range tiles_under(const struct film *film, struct pixel_box box) {
    float width = (float)film->width, height = (float)film->height;
    if (!(box.left < width && box.top < height && box.right >= 0 && box.bottom >= 0))
        return (struct tile_range){0};
    return (struct tile_range){(uint32_t)float_max(box.left, 0) / TILE_SIZE,
                               (uint32_t)float_max(box.top, 0) / TILE_SIZE,
                               (uint32_t)float_min(box.right, width - 1) / TILE_SIZE + 1,
                               (uint32_t)float_min(box.bottom, height - 1) / TILE_SIZE + 1};
}

/* Tiles that are drawn at one time lie far apart, so that threads seldom wait for one element, and
 * costly parts of the picture do not all come last. */
static uint32_t coprime_stride(uint32_t count) {
    for (uint32_t stride = (uint32_t)(0.382 * count) + 1;; stride++) {
        uint32_t divisor = stride, rest = count;
        while (rest) {
            uint32_t remainder = divisor % rest;
            divisor = rest;
            rest = remainder;
        }
        if (divisor == 1)
            return stride;
    }
}

/* Halving the longer side again and again makes any run of plots a compact part of the picture. */
static uint32_t *order_plots(const struct tiles *tiles, uint32_t *order, uint32_t first,
                             uint32_t columns, uint32_t rows) {
    if (columns * rows == 1) {
        *order = first + 1;
        return order + 1;
    }
    uint32_t across = columns > rows ? columns / 2 : 0, down = across ? 0 : rows / 2;
    order = order_plots(tiles, order, first, across ? across : columns, down ? down : rows);
    return order_plots(tiles, order, first + across + down * tiles->columns, columns - across,
                       rows - down);
}

static bool start_dealing(struct tiles *tiles, struct error *err) {
    tiles->plot_order = array_create(tiles->count, sizeof *tiles->plot_order);
    tiles->is_own = array_create(tiles->count, sizeof *tiles->is_own);
    if (!tiles->plot_order || !tiles->is_own)
        return error_out_of_memory(err);
    order_plots(tiles, tiles->plot_order, 0, tiles->columns, tiles->count / tiles->columns);
    return tiles->team->open_queue(tiles->team->context, tiles->plot_order, tiles->count,
                                   &tiles->queue, err);
}

struct tiles *tiles_create(const struct team *team, const struct film *film, struct region region,
                           struct error *err) {
    struct tiles *tiles = malloc(sizeof *tiles);
    if (!tiles) {
        error_out_of_memory(err);
        return NULL;
    }
    uint32_t side = team->count > 1 ? PLOT_PIXELS : TILE_SIZE, columns = howmany(film->width, side),
             count = columns * howmany(film->height, side);
    *tiles = (struct tiles){.team = team,
                            .width = film->width,
                            .height = film->height,
                            .region = region,
                            .columns = columns,
                            .count = count,
                            .stride = coprime_stride(count),
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .taken_count = PLOT_TILE_COUNT};
    if (team->count <= 1 || start_dealing(tiles, err))
        return tiles;
    tiles_destroy(tiles);
    return NULL;
}

/* The tile may lie beyond the picture. */
static bool take_from_plot(struct tiles *tiles, uint32_t *left, uint32_t *top) {
    if (tiles->taken_count == PLOT_TILE_COUNT) {
        uint32_t number = tiles->is_exhausted ? 0 : tiles->queue.next(tiles->queue.context);
        tiles->is_exhausted = number == 0;
        if (tiles->is_exhausted)
            return false;
        tiles->plot = number - 1;
        tiles->is_own[tiles->plot] = true;
        tiles->taken_count = 0;
    }
    *left = tiles->plot % tiles->columns * PLOT_PIXELS + tiles->taken_count % PLOT_SIDE * TILE_SIZE;
    *top = tiles->plot / tiles->columns * PLOT_PIXELS + tiles->taken_count / PLOT_SIDE * TILE_SIZE;
    tiles->taken_count++;
    return true;
}

static bool take_any(struct tiles *tiles, uint32_t *left, uint32_t *top) {
    if (!tiles->queue.context) {
        uint64_t turn = tiles->turn++;
        uint32_t tile = (uint32_t)(turn * tiles->stride % tiles->count);
        *left = tile % tiles->columns * TILE_SIZE;
        *top = tile / tiles->columns * TILE_SIZE;
        return turn < tiles->count;
    }
    (void)pthread_mutex_lock(&tiles->lock);
    bool has_one = take_from_plot(tiles, left, top);
    (void)pthread_mutex_unlock(&tiles->lock);
    return has_one;
}

bool tiles_take(struct tiles *tiles, uint32_t *left, uint32_t *top) {
    while (take_any(tiles, left, top))
        if (region_meets(tiles->region, *left, *top, TILE_SIZE))
            return true;
    return false;
}

static void share_channel(const struct tiles *tiles, const struct film_channel *channel) {
    size_t pixel_size = channel->component_count * sizeof(float);
#pragma omp parallel for
    for (uint32_t y = 0; y < tiles->height; y++)
        for (uint32_t x = 0; x < tiles->width; x += PLOT_PIXELS)
            if (!tiles->is_own[y / PLOT_PIXELS * tiles->columns + x / PLOT_PIXELS])
                memset((char *)channel->values + ((size_t)y * tiles->width + x) * pixel_size, 0,
                       MIN(tiles->width - x, PLOT_PIXELS) * pixel_size);
    tiles->team->merge(tiles->team->context, channel->values,
                       (size_t)tiles->width * tiles->height * pixel_size);
}

void tiles_share(const struct tiles *tiles, const struct film *film) {
    for (uint32_t index = 0; tiles->queue.context && index < film->channel_count; index++)
        share_channel(tiles, &film->channels[index]);
}

void tiles_destroy(struct tiles *tiles) {
    if (!tiles)
        return;
    if (tiles->queue.context)
        tiles->queue.close(tiles->queue.context);
    free(tiles->plot_order);
    free(tiles->is_own);
    free(tiles);
}
