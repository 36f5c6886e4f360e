#include "geometry/material/texture_store.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"

struct entry {
    struct texture_request request;
    const struct texture **destination;
    size_t order;
    char *path;              /* NULL for a picture inside the mesh file */
    struct texture *texture; /* owned by the first of those that ask for the same */
    struct error *failure;
    bool is_to_report;
};

struct texture_store {
    struct material_maps *maps;
    struct entry *entries;
    size_t count, capacity;
};

struct texture_store *texture_store_create(size_t material_count) {
    struct texture_store *store = calloc(1, sizeof *store);
    if (store)
        store->maps = array_create(material_count, sizeof *store->maps);
    if (store && store->maps)
        return store;
    free(store);
    return NULL;
}

void texture_store_destroy(struct texture_store *store) {
    if (!store)
        return;
    for (size_t index = 0; index < store->count; index++) {
        texture_destroy(store->entries[index].texture);
        free(store->entries[index].path);
        free(store->entries[index].failure);
    }
    free(store->entries);
    free(store->maps);
    free(store);
}

struct material_maps *texture_store_maps(struct texture_store *store, size_t material) {
    return &store->maps[material];
}

bool texture_store_request(struct texture_store *store, struct texture_request request,
                           const struct texture **texture) {
    if (!ARRAY_RESERVE(store->entries, store->capacity, store->count + 1))
        return false;
    struct entry *entry = &store->entries[store->count];
    *entry = (struct entry){.request = request, .destination = texture, .order = store->count++};
    if (request.bytes.begin)
        return true;
    entry->path = path_search(request.place.file, span_of(request.name));
    return entry->path != NULL;
}

static int compare_pictures(const struct entry *first, const struct entry *second) {
    if (!first->path != !second->path)
        return first->path ? 1 : -1;
    return first->path ? strcmp(first->path, second->path)
                       : strcmp(first->request.name, second->request.name);
}

static int compare_textures(const struct entry *first, const struct entry *second) {
    int order = compare_pictures(first, second);
    struct texture_options a = first->request.options, b = second->request.options;
    if (order == 0 && a.meaning != b.meaning)
        order = a.meaning < b.meaning ? -1 : 1;
    if (order == 0)
        order = a.is_blocky - b.is_blocky;
    return order ? order : (a.cutoff > b.cutoff) - (a.cutoff < b.cutoff);
}

static int compare_orders(const void *first, const void *second) {
    const struct entry *a = first, *b = second;
    return (a->order > b->order) - (a->order < b->order);
}

static int compare_entries(const void *first, const void *second) {
    int order = compare_textures(first, second);
    return order ? order : compare_orders(first, second);
}

static bool is_repeat(const struct texture_store *store, size_t index) {
    return index > 0 && compare_textures(&store->entries[index - 1], &store->entries[index]) == 0;
}

static void decode(struct entry *entry, struct inputs *inputs) {
    struct error err = {0};
    struct text file = {.rest = entry->request.bytes};
    if (!entry->path || inputs_open(inputs, &file, entry->path, &err))
        entry->texture = texture_decode(file.rest, entry->path, entry->request.options, &err);
    text_close(&file);
    entry->failure = entry->texture ? NULL : malloc(sizeof err);
    if (entry->failure)
        *entry->failure = err;
}

static bool report(const struct entry *entry, struct messages *messages, struct error *err) {
    const struct texture_request *request = &entry->request;
    if (!entry->failure)
        return error_out_of_memory(err);
    if (entry->failure->kind != ERROR_INPUT) {
        *err = *entry->failure;
        return false;
    }
    if (entry->path && access(entry->path, F_OK) != 0)
        messages_add(messages, MESSAGE_WARNING, request->place,
                     "cannot find the texture \"%s\"; it is left out", request->name);
    else
        messages_add(messages, MESSAGE_WARNING, request->place,
                     "the texture \"%s\" is left out: %s", request->name, entry->failure->cause);
    return true;
}

static void decode_as_tasks(struct texture_store *store, struct inputs *inputs) {
    for (size_t index = 0; index < store->count; index++) {
        if (is_repeat(store, index))
            continue;
#pragma omp task
        decode(&store->entries[index], inputs);
    }
#pragma omp taskwait
}

/* When several meshes load at once, the other threads are already in a team. A lone picture
 * gets no region, for the reason in isolation.h. */
static void decode_all(struct texture_store *store, struct inputs *inputs) {
    if (omp_in_parallel() || store->count <= 1) {
        decode_as_tasks(store, inputs);
    } else {
#pragma omp parallel
#pragma omp single
        decode_as_tasks(store, inputs);
    }
    const struct entry *owner = store->entries, *failed = NULL;
    for (size_t index = 0; index < store->count; index++) {
        struct entry *entry = &store->entries[index];
        owner = is_repeat(store, index) ? owner : entry;
        *entry->destination = owner->texture;
        entry->is_to_report = !owner->texture && (!failed || compare_pictures(failed, entry) != 0);
        failed = entry->is_to_report ? entry : failed;
    }
}

bool texture_store_load(struct texture_store *store, struct inputs *inputs,
                        struct messages *messages, struct error *err) {
    if (store->count == 0)
        return true;
    qsort(store->entries, store->count, sizeof *store->entries, compare_entries);
    decode_all(store, inputs);
    qsort(store->entries, store->count, sizeof *store->entries, compare_orders);
    for (size_t index = 0; index < store->count; index++)
        if (store->entries[index].is_to_report && !report(&store->entries[index], messages, err))
            return false;
    return true;
}
