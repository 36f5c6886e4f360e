#include "radiosity/elements/store.h"

#include <sched.h>
#include <stdlib.h>

#include "geometry/base/array.h"

#define BUSY UINT32_MAX

enum { AGE_COUNT = 64 };

struct element *element_store_add(struct element_store *store, const struct element_name *name,
                                  size_t *added_count) {
    struct element *element = array_create(1, sizeof *element);
    if (!element)
        return NULL;
    element->name = *name;
    atomic_init(&element->last_frame, store->frame);
    _Atomic(struct element *) *bucket = element_store_bucket(store, name);
    element->next = atomic_load(bucket);
    do {
        struct element *rival = element_find_in_chain(element->next, name);
        if (rival) {
            free(element);
            return rival;
        }
    } while (!atomic_compare_exchange_weak(bucket, &element->next, element));
    ++*added_count;
    return element;
}

/* A part that is held waits only for earlier kinds of part, so threads never wait in a ring. */
bool element_claim(struct element *element, enum element_part part, uint32_t version) {
    for (;;) {
        uint32_t held = atomic_load_explicit(&element->versions[part], memory_order_acquire);
        if (held == version)
            return false;
        if (held == BUSY)
            sched_yield();
        else if (atomic_compare_exchange_weak(&element->versions[part], &held, BUSY))
            return true;
    }
}

static uint32_t element_age(const struct element_store *store, const struct element *element) {
    uint32_t age = store->frame - element->last_frame;
    return age < AGE_COUNT ? age : AGE_COUNT - 1;
}

static void forget_from_age(struct element_store *store, uint32_t least_age) {
    size_t forgotten = 0;
#pragma omp parallel for schedule(dynamic, 1024) reduction(+ : forgotten)
    for (size_t index = 0; index < store->bucket_count; index++) {
        struct element *kept = NULL, *next = NULL;
        for (struct element *element = store->buckets[index]; element; element = next) {
            next = element->next;
            if (element_age(store, element) < least_age) {
                element->next = kept;
                kept = element;
                continue;
            }
            hemicube_memo_clear(&element->memo, store->budget);
            free(element);
            forgotten++;
        }
        atomic_store_explicit(&store->buckets[index], kept, memory_order_relaxed);
    }
    store->element_count -= forgotten;
}

/* It trims to well under the limit, so that it need not run every frame. The last frame's elements
 * are spared for as long as they fit at all. */
static void trim(struct element_store *store, size_t limit_bytes) {
    size_t bytes_by_age[AGE_COUNT] = {0};
#pragma omp parallel for schedule(dynamic, 1024) reduction(+ : bytes_by_age)
    for (size_t index = 0; index < store->bucket_count; index++)
        for (const struct element *element = store->buckets[index]; element;
             element = element->next)
            bytes_by_age[element_age(store, element)] += sizeof *element + element->memo.byte_count;
    uint32_t age = 0;
    for (size_t kept = 0; age < AGE_COUNT; age++) {
        kept += bytes_by_age[age];
        if (kept > (age ? limit_bytes / 2 : limit_bytes))
            break;
    }
    forget_from_age(store, age);
}

static bool grow(struct element_store *store, size_t wanted_count) {
    struct element_store grown = *store;
    for (grown.bucket_count = 1024; grown.bucket_count < wanted_count;)
        grown.bucket_count *= 2;
    grown.buckets = array_create(grown.bucket_count, sizeof *grown.buckets);
    if (!grown.buckets)
        return false;
        /* Each old bucket feeds only new ones with the same low bits, so threads never meet. */
#pragma omp parallel for
    for (size_t index = 0; index < store->bucket_count; index++)
        for (struct element *element = store->buckets[index], *next = NULL; element;
             element = next) {
            next = element->next;
            element->next = atomic_exchange(element_store_bucket(&grown, &element->name), element);
        }
    free((void *)store->buckets);
    *store = grown;
    return true;
}

bool element_store_reserve(struct element_store *store, size_t expected_count) {
    size_t wanted_count = 2 * store->element_count + expected_count + 1;
    return wanted_count <= store->bucket_count || grow(store, wanted_count);
}

bool element_store_begin_frame(struct element_store *store, size_t limit_bytes,
                               size_t expected_count) {
    if (store->element_count * sizeof(struct element) + store->budget->used_bytes >
        limit_bytes / 8 * 7)
        trim(store, limit_bytes);
    store->frame++;
    return element_store_reserve(store, expected_count);
}

void element_store_clear(struct element_store *store) {
    forget_from_age(store, 0);
    free((void *)store->buckets);
    *store = (struct element_store){.budget = store->budget};
}
