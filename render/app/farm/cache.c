#include "render/app/farm/cache.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "radiosity/archive.h"
#include "render/app/farm/cache_file.h"

#define SOLUTION_NAME "solution"
#define ELEMENTS_PREFIX "elements "

struct cache {
    const char *root;
    struct lighting *lighting; /* that at hand: of the whole scene, or of its still set */
    double solved_time;        /* of the first */
    struct messages *messages;
    struct {
        struct digest fingerprint, program;
        char tracer[64];
        char time[32]; /* empty if the light never changes */
    } sources;
    struct digest key;        /* of the sources, and the name of the folder */
    char elements_prefix[32]; /* with the tone curve, by which their errors are judged */
    bool has_failed;
};

struct cache *cache_open(const char *folder, struct digest fingerprint, struct messages *messages,
                         struct error *err) {
    struct cache *cache = array_create(1, sizeof *cache);
    if (!cache) {
        error_out_of_memory(err);
        return NULL;
    }
    *cache = (struct cache){.root = folder, .messages = messages};
    cache->sources.fingerprint = fingerprint;
    if (digest_of_file("/proc/self/exe", &cache->sources.program))
        return cache;
    error_set(err, ERROR_SYSTEM, (struct place){"/proc/self/exe", 0},
              "--cache cannot read the program, to tell its files from those of other builds");
    free(cache);
    return NULL;
}

void cache_close(struct cache *cache) {
    free(cache);
}

/* A cache may hold millions of files, so the search starts from the input's name. */
bool cache_spare_input(const char *folder, const char *input_path, struct guard *guard,
                       struct error *err) {
    char input[PATH_MAX], path[2 * PATH_MAX];
    if (!realpath(input_path, input))
        return true;
    const char *name = basename(input), *key = memrchr(input, '/', (size_t)(name - 1 - input));
    if (!key || (strcmp(name, SOLUTION_NAME) != 0 &&
                 strncmp(name, ELEMENTS_PREFIX, strlen(ELEMENTS_PREFIX)) != 0))
        return true;
    (void)snprintf(path, sizeof path, "%s%s", folder, key);
    return guard_check_shared(guard, "the cache's file", path, err);
}

static void choose_key(struct cache *cache, struct lighting *lighting) {
    cache->lighting = lighting;
    tracer_describe(cache->lighting->scene->tracer, cache->sources.tracer,
                    sizeof cache->sources.tracer);
    memset(cache->sources.time, 0, sizeof cache->sources.time);
    if (cache->lighting->is_of_still_set)
        strcpy(cache->sources.time, "the still set");
    else if (cache->lighting->changes_over_time)
        (void)snprintf(cache->sources.time, sizeof cache->sources.time, "%a", cache->solved_time);
    cache->key = digest_of_bytes(&cache->sources, sizeof cache->sources);
    (void)snprintf(cache->elements_prefix, sizeof cache->elements_prefix,
                   ELEMENTS_PREFIX "for tone %d at ", (int)cache->lighting->viewing.tonemap);
}

/* A path that is too long stays too long when it is cut here, and fails to open. */
static struct cache_file file_named(const struct cache *cache, const char *name) {
    struct cache_file file = {.key = cache->key};
    (void)snprintf(file.path, sizeof file.path, "%s/%s/%s", cache->root, cache->key.text, name);
    return file;
}

/* Takes over the archive. */
static void keep(struct cache *cache, const char *name, struct archive archive, bool appends) {
    struct cache_file file = file_named(cache, name);
    struct error cause;
    if (archive.bytes && archive.size && !cache->has_failed &&
        !cache_file_write(&file, archive, appends, &cause)) {
        messages_add(cache->messages, MESSAGE_WARNING, (struct place){cache->root, 0},
                     "%s; nothing more is added to the cache", cause.cause);
        cache->has_failed = true;
    }
    free(archive.bytes);
}

struct stored_frame {
    double distance; /* in time */
    char name[NAME_MAX + 1];
};

static int nearest_first(const void *first, const void *second) {
    double one = ((const struct stored_frame *)first)->distance,
           other = ((const struct stored_frame *)second)->distance;
    return (one > other) - (one < other);
}

/* The caller frees the list. */
static struct stored_frame *list_frames(const struct cache *cache, double time, size_t *count) {
    struct stored_frame *frames = NULL;
    size_t capacity = 0, prefix_length = strlen(cache->elements_prefix);
    DIR *folder = opendir(file_named(cache, "").path);
    if (!folder)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, cache->elements_prefix, prefix_length) == 0 &&
            ARRAY_RESERVE(frames, capacity, *count + 1)) {
            frames[*count].distance = fabs(strtod(entry->d_name + prefix_length, NULL) - time);
            memcpy(frames[(*count)++].name, entry->d_name, strlen(entry->d_name) + 1);
        }
    (void)closedir(folder);
    if (frames)
        qsort(frames, *count, sizeof *frames, nearest_first);
    return frames;
}

/* Frames that are near in time see much the same. A quarter of the memory leaves room to draw. */
static void restore_elements(struct cache *cache, double time) {
    size_t count = 0, read_bytes = 0;
    struct stored_frame *frames = list_frames(cache, time, &count);
    for (size_t index = 0; index < count && read_bytes < cache->lighting->memory_bytes / 4;
         index++) {
        struct cache_file file = file_named(cache, frames[index].name);
        struct archive archive = cache_file_read(&file);
        archive_restore_elements(cache->lighting, archive.bytes, archive.size);
        read_bytes += archive.size;
        free(archive.bytes);
    }
    free(frames);
}

static bool update_lighting(void *context, struct lighting *lighting, double time,
                            size_t pixel_count, struct statistics *statistics, struct error *err) {
    struct cache *cache = context;
    cache->lighting = lighting;
    if (lighting_is_current(lighting))
        return lighting_update(lighting, pixel_count, statistics, err);
    if (!lighting_follow_shapes(lighting))
        return error_out_of_memory(err);
    cache->solved_time = time;
    choose_key(cache, lighting);
    struct cache_file file = file_named(cache, SOLUTION_NAME);
    struct archive stored = cache_file_read(&file);
    bool is_stored = team_agrees(&lighting->team, archive_fits_solution(lighting, stored.size));
    bool has_memory = !is_stored || archive_restore_solution(lighting, stored.bytes);
    free(stored.bytes);
    if (!has_memory)
        return error_out_of_memory(err);
    if (!lighting_update(lighting, pixel_count, statistics, err))
        return false;
    if (!is_stored && lighting->team.index == 0)
        keep(cache, SOLUTION_NAME, archive_from_solution(lighting), false);
    if (pixel_count)
        restore_elements(cache, time);
    return true;
}

static void keep_elements_of(struct cache *cache, struct lighting *lighting, double time) {
    char name[64];
    choose_key(cache, lighting);
    (void)snprintf(name, sizeof name, "%s%.9g", cache->elements_prefix, time);
    keep(cache, name, archive_from_new_elements(lighting), true);
}

static void keep_elements(void *context, double time) {
    struct cache *cache = context;
    struct lighting *whole = cache->lighting;
    if (lighting_has_still_set(whole))
        keep_elements_of(cache, whole->still, time);
    keep_elements_of(cache, whole, time);
}

struct lighting_store cache_store(struct cache *cache) {
    return (struct lighting_store){cache, update_lighting, keep_elements};
}
