/* A set whose first object is reshaped by the test itself, in place of a skin or a sequence. Any
 * failure here fails the test. */
#ifndef TESTS_SUPPORT_PUPPET_H
#define TESTS_SUPPORT_PUPPET_H
#include "tests/support/set.h"

/* Each may be NULL. */
struct puppetry {
    /* Where a point of the rest mesh is at a time. Normals follow. */
    vec3 (*move)(vec3 rest, double time);
    vec3 (*paint)(vec3 rest, double time); /* the mesh must have vertex colours */
    /* The number of its rest mesh. One above 0 is that of an enum prototype, plus one. Making any
     * other fails. */
    uint32_t (*replace)(double time);
};

struct puppet {
    struct movie movie; /* first, so that the movie's own functions can serve the shot */
    struct puppetry puppetry;
};

/* The shot borrows the puppet, which borrows the set's movie. */
struct shot puppet_shot(struct puppet *puppet, struct set *set, struct puppetry puppetry);
/* Gives the set a new renderer of that shot, for set_draw to use. */
void puppet_perform(struct puppet *puppet, struct set *set, struct puppetry puppetry);
#endif
