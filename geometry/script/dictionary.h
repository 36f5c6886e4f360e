/* Named things of one kind, such as clocks, in the order in which they were first named. */
#ifndef GEOMETRY_SCRIPT_DICTIONARY_H
#define GEOMETRY_SCRIPT_DICTIONARY_H
#include "geometry/script/names.h"
#include "geometry/script/nearest.h"

struct definition {
    char *name;
    void *item; /* borrowed */
};

/* Starts zeroed, but for `names.ignores_case`. */
struct dictionary {
    struct names names;
    struct definition *definitions;
    size_t count, capacity;
};

/* Replaces any item of that name. False if memory runs out. */
bool dictionary_put(struct dictionary *dictionary, struct span name, void *item);
/* NULL if there is none. */
void *dictionary_find(const struct dictionary *dictionary, struct span name);
void dictionary_offer(const struct dictionary *dictionary, struct nearest *nearest);
void dictionary_clear(struct dictionary *dictionary);
#endif
