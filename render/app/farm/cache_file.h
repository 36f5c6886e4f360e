/* One file of the lighting cache: a line with the format's version, the key and a checksum, and
 * then the bytes. It appears whole or not at all. */
#ifndef RENDER_APP_FARM_CACHE_FILE_H
#define RENDER_APP_FARM_CACHE_FILE_H
#include <limits.h>

#include "geometry/base/digest.h"
#include "radiosity/archive.h"

struct cache_file {
    char path[PATH_MAX + 1];
    struct digest key;
};

/* Empty if the file is missing, damaged, or of another version or key. */
struct archive cache_file_read(const struct cache_file *file);
/* If it `appends`, whatever good bytes the file has stay in it, even those of a rival writer. */
bool cache_file_write(const struct cache_file *file, struct archive archive, bool appends,
                      struct error *err);
#endif
