#include "radiosity/patches/shared_cuts.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

struct heading {
    struct chart_grid grid;
    size_t link_count, patch_count, fork_count;
};

static size_t size_of_chart(const struct heading *heading) {
    return heading->link_count * sizeof(uint32_t) + heading->patch_count * sizeof(struct patch) +
           heading->fork_count * sizeof(struct fork);
}

static char *put(char *bytes, const void *items, size_t size) {
    return size ? mempcpy(bytes, items, size) : bytes;
}

static void pack(const struct cut_chart *chart, char *bytes) {
    bytes = put(bytes, chart->links, chart->link_count * sizeof *chart->links);
    bytes = put(bytes, chart->patches, chart->patch_count * sizeof *chart->patches);
    put(bytes, chart->forks, chart->fork_count * sizeof *chart->forks);
}

/* A copy of the next items, or NULL. */
static void *take(const char **bytes, size_t count, size_t item_size) {
    void *items = array_create(count, item_size);
    if (items)
        memcpy(items, *bytes, count * item_size);
    *bytes += count * item_size;
    return items;
}

static bool unpack(struct cut_chart *chart, const struct heading *heading, const char *bytes) {
    *chart = (struct cut_chart){.grid = heading->grid,
                                .link_count = heading->link_count,
                                .patch_count = heading->patch_count,
                                .fork_count = heading->fork_count};
    chart->links = take(&bytes, chart->link_count, sizeof *chart->links);
    chart->patches = take(&bytes, chart->patch_count, sizeof *chart->patches);
    chart->forks = take(&bytes, chart->fork_count, sizeof *chart->forks);
    return chart->links && chart->patches && chart->forks;
}

static bool exchange_items(const struct team *team, struct cut_chart *charts,
                           const struct heading *headings, size_t count) {
    size_t size = 0;
    for (size_t index = 0; index < count; index++)
        size += size_of_chart(&headings[index]);
    char *bytes = array_create(size, 1);
    if (!bytes)
        return false;
    for (size_t index = 0, start = 0; index < count; start += size_of_chart(&headings[index++]))
        if (shared_cuts_owns(team, index))
            pack(&charts[index], bytes + start);
    team->merge(team->context, bytes, size);
    bool has_memory = true;
    for (size_t index = 0, start = 0; index < count; start += size_of_chart(&headings[index++]))
        if (!shared_cuts_owns(team, index))
            has_memory = has_memory && unpack(&charts[index], &headings[index], bytes + start);
    free(bytes);
    return has_memory;
}

bool shared_cuts_exchange(const struct team *team, struct cut_chart *charts, size_t count) {
    if (team->count <= 1)
        return true;
    struct heading *headings = array_create(count, sizeof *headings);
    if (!headings)
        return false;
    for (size_t index = 0; index < count; index++)
        headings[index] = (struct heading){charts[index].grid, charts[index].link_count,
                                           charts[index].patch_count, charts[index].fork_count};
    team_share_groups(team, headings, sizeof *headings, (uint32_t)count);
    bool has_memory = exchange_items(team, charts, headings, count);
    free(headings);
    return has_memory;
}
