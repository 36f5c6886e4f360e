/* A dictionary from names to indices, with look-up in logarithmic time. */
#ifndef GEOMETRY_SCRIPT_NAMES_H
#define GEOMETRY_SCRIPT_NAMES_H
#include "geometry/base/text.h"

/* Starts zeroed, but for `ignores_case`. */
struct names {
    void *tree;
    bool ignores_case; /* of ASCII letters */
};

/* Lower case, in any locale. */
static inline int names_fold(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : (unsigned char)byte;
}

/* Copies a new name, or gives an old one this index. False if memory runs out. */
bool names_add(struct names *names, struct span name, uint32_t index);
bool names_find(const struct names *names, struct span name, uint32_t *index);
void names_clear(struct names *names);
#endif
