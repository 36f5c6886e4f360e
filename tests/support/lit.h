/* Pass one of a set at its start, for tests that read light without drawing. Any failure here fails
 * the test. */
#ifndef TESTS_SUPPORT_LIT_H
#define TESTS_SUPPORT_LIT_H
#include "radiosity/elements/interpolate.h"
#include "tests/support/set.h"

struct lit {
    struct scene *scene;
    struct lighting *lighting;
    struct lighting_reader reader;
};

/* At the default quality, but with few patches and photons. */
struct lit *lit_create(struct set *set);
void lit_destroy(struct lit *lit);
/* The surface just under this point of the world's plane z = 0. */
struct surface lit_floor(const struct lit *lit, double x, double y);
/* For a pixel of this width. */
struct shading lit_interpolate(struct lighting_reader *reader, const struct surface *surface,
                               float footprint);
#endif
