#include "render/integrators/path/photon_grid.h"

#include "geometry/base/array.h"

struct cell {
    uint32_t along[3];
};

/* Cells beyond the range of an integer are all one. */
static struct cell cell_at(const struct photons *photons, vec3 position, double shift) {
    struct cell cell;
    for (int axis = 0; axis < 3; axis++) {
        double along = position.axis[axis] / (2.0 * photons->radius) + shift + 0x1p31;
        cell.along[axis] = along > 0 && along < 0x1p32 ? (uint32_t)along : 0;
    }
    return cell;
}

static size_t cell_hash(const struct photons *photons, struct cell cell) {
    return hash_combine(cell.along[0] + 0x9e3779b9u * cell.along[1], cell.along[2]) &
           (photons->cell_count - 1);
}

static uint32_t *start_of(const struct photons *photons, const struct landing *landing) {
    return &photons
                ->cell_starts[cell_hash(photons, cell_at(photons, landing->surface.position, 0))];
}

/* A counting sort: each start first counts up to its cell's end, and then back down. */
static void sort_landings(struct photons *photons, const struct landing_list *end) {
    memset(photons->cell_starts, 0, (photons->cell_count + 1) * sizeof *photons->cell_starts);
    photons->diffuse_count = 0;
    for (const struct landing_list *list = photons->batches; list < end; list++)
        for (size_t index = 0; index < list->count; index++) {
            if (list->items[index].is_diffuse)
                photons->sorted[photons->diffuse_count++] = &list->items[index];
            if (!list->items[index].side.is_direct)
                ++*start_of(photons, &list->items[index]);
        }
    for (size_t cell = 0; cell < photons->cell_count; cell++)
        photons->cell_starts[cell + 1] += photons->cell_starts[cell];
    for (const struct landing_list *list = photons->batches; list < end; list++)
        for (size_t index = 0; index < list->count; index++)
            if (!list->items[index].side.is_direct)
                photons
                    ->sorted[photons->diffuse_count + --*start_of(photons, &list->items[index])] =
                    &list->items[index];
}

bool photon_grid_build(struct photons *photons) {
    size_t batch_count = photons->walk_count / PHOTON_BATCH_SIZE, count = 0;
    for (size_t index = 0; index < batch_count; index++)
        count += photons->batches[index].count;
    for (photons->cell_count = 1; photons->cell_count < 4 * count;)
        photons->cell_count *= 2;
    if (!ARRAY_RESERVE(photons->sorted, photons->sorted_capacity, 2 * count) ||
        !ARRAY_RESERVE(photons->cell_starts, photons->cell_capacity, photons->cell_count + 1))
        return false;
    sort_landings(photons, photons->batches + batch_count);
    return true;
}

void photon_grid_visit(const struct photons *photons, vec3 position, landing_visitor *visit,
                       void *context) {
    if (!photons->cell_count || !photons->cell_starts[photons->cell_count])
        return;
    struct cell first = cell_at(photons, position, -0.5);
    for (uint32_t corner = 0; corner < 8; corner++) {
        struct cell cell = first;
        for (int axis = 0; axis < 3; axis++)
            cell.along[axis] += corner >> axis & 1;
        const uint32_t *start = &photons->cell_starts[cell_hash(photons, cell)];
        for (uint32_t index = start[0]; index < start[1]; index++) {
            const struct landing *landing = photons->sorted[photons->diffuse_count + index];
            if (vec3_distance(landing->surface.position, position) >= photons->radius)
                continue;
            /* Two of the cells may have one hash. */
            struct cell own = cell_at(photons, landing->surface.position, 0);
            if (memcmp(&own, &cell, sizeof cell) == 0)
                visit(context, landing);
        }
    }
}
