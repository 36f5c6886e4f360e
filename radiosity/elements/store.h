/* The elements that are remembered: a hash table that threads read and add to without a lock. */
#ifndef RADIOSITY_ELEMENTS_STORE_H
#define RADIOSITY_ELEMENTS_STORE_H
#include "radiosity/elements/element.h"

/* Starts zeroed but for the budget. */
struct element_store {
    struct memo_budget *budget;
    _Atomic(struct element *) *buckets;
    size_t bucket_count;  /* a power of two */
    size_t element_count; /* kept up by the owner, from what element_store_add counts */
    uint32_t frame;
};

/* Call before each frame, with no other thread inside. Forgets the elements that were used longest
 * ago until `limit_bytes` holds them all, and makes room for `expected_count` more. False if memory
 * runs out. */
bool element_store_begin_frame(struct element_store *store, size_t limit_bytes,
                               size_t expected_count);
/* The last step of that alone. */
bool element_store_reserve(struct element_store *store, size_t expected_count);
void element_store_clear(struct element_store *store);
/* Adds a blank element, unless another thread has just done so. NULL if memory runs out. */
struct element *element_store_add(struct element_store *store, const struct element_name *name,
                                  size_t *added_count);
/* Waits while another thread works on the part. True if this one must, and then call
 * element_finish. */
bool element_claim(struct element *element, enum element_part part, uint32_t version);

static inline void element_finish(struct element *element, enum element_part part,
                                  uint32_t version) {
    atomic_store_explicit(&element->versions[part], version, memory_order_release);
}

static inline bool element_lacks(struct element *element, enum element_part part,
                                 uint32_t version) {
    return atomic_load_explicit(&element->versions[part], memory_order_acquire) != version &&
           element_claim(element, part, version);
}

static inline _Atomic(struct element *) *element_store_bucket(const struct element_store *store,
                                                              const struct element_name *name) {
    return &store->buckets[(element_seed(name) + (uint32_t)name->slab * 0x9e3779b1u) &
                           (store->bucket_count - 1)];
}

static inline struct element *element_find_in_chain(struct element *element,
                                                    const struct element_name *name) {
    while (element &&
           !(element_same_square(&element->name, name) && element->name.slab == name->slab))
        element = element->next;
    return element;
}

/* NULL if memory runs out. */
static inline struct element *element_store_get(struct element_store *store,
                                                const struct element_name *name,
                                                size_t *added_count) {
    struct element *element = element_find_in_chain(
        atomic_load_explicit(element_store_bucket(store, name), memory_order_acquire), name);
    if (!element)
        return element_store_add(store, name, added_count);
    /* Read first, so that threads do not fight over the cache line. */
    if (atomic_load_explicit(&element->last_frame, memory_order_relaxed) != store->frame)
        atomic_store_explicit(&element->last_frame, store->frame, memory_order_relaxed);
    return element;
}
#endif
