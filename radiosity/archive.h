/* Lighting as bytes, for the cache. They suit only the build, scene, settings and time that they
 * came from; the caller sees to that, and that they are whole. */
#ifndef RADIOSITY_ARCHIVE_H
#define RADIOSITY_ARCHIVE_H
#include "radiosity/lighting.h"

/* The caller frees the bytes, which are NULL if memory ran out. */
struct archive {
    char *bytes;
    size_t size;
};

struct archive archive_from_solution(const struct lighting *lighting);
/* Whether the bytes have the size of a solution. */
bool archive_fits_solution(const struct lighting *lighting, size_t size);
/* Stands in for pass one, before lighting_update. The size must fit. False if memory runs out. */
bool archive_restore_solution(struct lighting *lighting, const char *bytes);

/* The elements that have gained anything since the last call, or since they were restored. */
struct archive archive_from_new_elements(struct lighting *lighting);
/* After lighting_update. Several such archives may be joined end to end. */
void archive_restore_elements(struct lighting *lighting, const char *bytes, size_t size);
#endif
