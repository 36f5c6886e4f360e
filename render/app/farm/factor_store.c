#include "render/app/farm/factor_store.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "radiosity/factor_archive.h"

/* An archive follows each. The last may be cut short, if its round was stopped. */
struct heading {
    struct digest key;
    off_t size;
};

/* Leaves the offset at the key's archive, or else at the end of the last whole one. */
static bool find(int file, struct digest key, struct heading *heading, off_t *offset) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    while (pread(file, heading, sizeof *heading, *offset) == sizeof *heading &&
           *offset + (off_t)sizeof *heading + heading->size <= status.st_size) {
        *offset += (off_t)sizeof *heading;
        if (digest_equal(heading->key, key))
            return true;
        *offset += heading->size;
    }
    return false;
}

/* What cannot be read is only cast again. False if memory runs out. */
static bool restore(int file, off_t offset, off_t size, struct lighting *lighting) {
    char *bytes = malloc((size_t)size + 1);
    bool has_memory = bytes && (pread(file, bytes, (size_t)size, offset) != size ||
                                factor_archive_restore(lighting, bytes));
    free(bytes);
    return has_memory;
}

static bool append(int file, off_t offset, struct digest key, const struct lighting *lighting) {
    struct archive archive = factor_archive_make(lighting);
    struct heading heading;
    memset(&heading, 0, sizeof heading);
    heading.key = key;
    heading.size = (off_t)archive.size;
    if ((size_t)offset + archive.size > lighting->memory_bytes)
        offset = 0;
    bool is_kept =
        archive.bytes && ftruncate(file, offset) == 0 &&
        pwrite(file, &heading, sizeof heading, offset) == sizeof heading &&
        pwrite(file, archive.bytes, archive.size, offset + (off_t)sizeof heading) == heading.size;
    free(archive.bytes);
    return is_kept;
}

/* False if memory runs out. */
static bool choose_key(const struct factor_store *store, struct lighting *lighting,
                       struct digest *key) {
    struct digester *digester = lighting_follow_shapes(lighting) ? digester_create() : NULL;
    if (!digester)
        return false;
    DIGESTER_ADD(digester, store->shapes);
    factor_archive_describe(lighting, digester);
    *key = digester_result(digester);
    digester_destroy(digester);
    return true;
}

static bool update_lighting(void *context, struct lighting *lighting, double time,
                            size_t pixel_count, struct statistics *statistics, struct error *err) {
    const struct factor_store *store = context;
    bool is_wanted = !lighting_is_current(lighting) && factor_archive_is_stale(lighting);
    struct digest key = {0};
    struct heading heading;
    off_t offset = 0;
    if (is_wanted && !choose_key(store, lighting, &key))
        return error_out_of_memory(err);
    bool is_found = is_wanted && find(store->file, key, &heading, &offset);
    if (is_found && !restore(store->file, offset, heading.size, lighting))
        return error_out_of_memory(err);
    if (!(store->inner.update ? store->inner.update(store->inner.context, lighting, time,
                                                    pixel_count, statistics, err)
                              : lighting_update(lighting, pixel_count, statistics, err)))
        return false;
    statistics->form_factor_count = lighting->factors.entry_count;
    if (is_wanted && !is_found && !factor_archive_is_stale(lighting))
        (void)append(store->file, offset, key, lighting);
    return true;
}

static void keep(void *context, double time) {
    const struct factor_store *store = context;
    if (store->inner.keep)
        store->inner.keep(store->inner.context, time);
}

struct lighting_store factor_store_offer(struct factor_store *store) {
    return (struct lighting_store){store, update_lighting, keep};
}
