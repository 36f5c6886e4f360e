#include "render/app/farm/stamps.h"

#include <dirent.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "geometry/base/array.h"

/* The time of the last change of status, unlike that of writing, cannot be set back. */
struct stamp {
    int64_t inode, size, seconds, nanoseconds;
};

struct heading {
    struct stamp stamp;
    size_t length; /* of the path that follows */
};

struct stamped_path {
    char *path;
    struct stamp stamp;
    bool did_exist;
};

/* Of the files that begin and end as a name with #### does. */
static int64_t count_numbered(const char *path) {
    const char *name = basename(path), *first = strchr(name, '#'), *last = strrchr(name, '#');
    char *folder_path = first ? strndup(path, (size_t)(name - path)) : NULL;
    DIR *folder = folder_path ? opendir(*folder_path ? folder_path : ".") : NULL;
    free(folder_path);
    if (!folder)
        return 0;
    int64_t count = 0;
    size_t head = (size_t)(first - name), tail = strlen(last + 1);
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += strlen(entry->d_name) > head + tail &&
                 strncasecmp(entry->d_name, name, head) == 0 &&
                 strcasecmp(entry->d_name + strlen(entry->d_name) - tail, last + 1) == 0;
    (void)closedir(folder);
    return count;
}

static struct stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct stamp){.size = count_numbered(path)};
    return (struct stamp){(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                          status.st_ctim.tv_nsec};
}

void stamps_write(int file, const char *path) {
    struct heading heading = {stamp_of(path), strlen(path)};
    const struct iovec parts[] = {{&heading, sizeof heading}, {(char *)path, heading.length}};
    ssize_t written = writev(file, parts, ARRAY_COUNT(parts));
    (void)written; /* without memory for this, the round fails by itself */
}

bool stamps_collect(struct stamps *stamps) {
    for (struct heading heading;
         pread(stamps->file, &heading, sizeof heading, stamps->offset) == sizeof heading;) {
        char *path = ARRAY_RESERVE(stamps->items, stamps->capacity, stamps->count + 1)
                         ? calloc(heading.length + 1, 1)
                         : NULL;
        if (!path)
            return false;
        if (pread(stamps->file, path, heading.length, stamps->offset + (off_t)sizeof heading) !=
            (ssize_t)heading.length) {
            free(path);
            break; /* it is still being written */
        }
        stamps->items[stamps->count++] =
            (struct stamped_path){path, heading.stamp, heading.stamp.inode != 0};
        stamps->offset += (off_t)(sizeof heading + heading.length);
    }
    return true;
}

bool stamps_renew(struct stamps *stamps) {
    bool has_changed = false;
    for (size_t index = 0; index < stamps->count; index++) {
        struct stamp now = stamp_of(stamps->items[index].path);
        has_changed |= memcmp(&now, &stamps->items[index].stamp, sizeof now) != 0;
        stamps->items[index].stamp = now;
    }
    return has_changed;
}

bool stamps_lack_any(const struct stamps *stamps) {
    for (size_t index = 0; index < stamps->count; index++)
        if (stamps->items[index].did_exist && stamps->items[index].stamp.inode == 0)
            return true;
    return false;
}

bool stamps_clear(struct stamps *stamps) {
    for (size_t index = 0; index < stamps->count; index++)
        free(stamps->items[index].path);
    free(stamps->items);
    *stamps = (struct stamps){.file = stamps->file};
    return ftruncate(stamps->file, 0) == 0;
}
