/* Lighting on disk, which any number of processes may share.
 *
 * Each state of the light has a folder, named by a digest of all that it depends on, this very
 * program included. It holds the solution, and for each frame and tone curve the elements that were
 * new to it. Whatever is missing or fails its checksum is worked out again, and a failure to write
 * is only a warning. */
#ifndef RENDER_APP_FARM_CACHE_H
#define RENDER_APP_FARM_CACHE_H
#include "geometry/base/digest.h"
#include "geometry/base/messages.h"
#include "render/app/files/guard.h"
#include "render/integrators/options.h"

struct cache;

/* `fingerprint` covers the input files and the settings of the light. Borrows the rest. On failure
 * fills err and returns NULL. */
struct cache *cache_open(const char *folder, struct digest fingerprint, struct messages *messages,
                         struct error *err);
void cache_close(struct cache *cache); /* accepts NULL */

/* For one renderer, which the cache must outlive. */
struct lighting_store cache_store(struct cache *cache);

/* Fails if a cache in `folder` could replace the input, which the guard already knows. */
bool cache_spare_input(const char *folder, const char *input_path, struct guard *guard,
                       struct error *err);
#endif
