#include "render/app/farm/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* The scene, its ray trees and the film come on top of the cap, and other programs may be running.
 * So the cap is a small share of a large machine. A small one gives up to a quarter, toward the
 * size that holds the light of a furnished room. */
enum { USUAL_DIVISOR = 16, LEAST_DIVISOR = 4, AMPLE_BYTES = 640 << 20 };

/* Version 2 writes "max" where there is no limit. */
static size_t read_limit(const char *folder, const char *name) {
    char path[PATH_MAX + NAME_MAX], text[32] = "";
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    size_t bytes = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    (void)fclose(file);
    return bytes ? bytes : SIZE_MAX;
}

/* A container may see its own group at the top, and none of the folders that its path names. */
static size_t lowest_up_from(const char *mount, const char *hierarchy, const char *group,
                             const char *name) {
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s%s%s", mount, hierarchy, group);
    const char *top = folder + strnlen(folder, strlen(mount) + strlen(hierarchy));
    size_t lowest = SIZE_MAX;
    for (char *end = strchr(folder, '\0'); end && end >= top; end = strrchr(folder, '/')) {
        *end = '\0';
        size_t limit = read_limit(folder, name);
        lowest = MIN(lowest, limit);
    }
    return lowest;
}

/* A line is ID:CONTROLLERS:PATH, and version 2 names no controller. Past its memory.high a process
 * lives on, but is throttled. */
static size_t limit_of_line(char *line, const char *mount) {
    (void)strsep(&line, ":");
    const char *controllers = strsep(&line, ":"), *group = strsep(&line, "\n");
    if (!group)
        return SIZE_MAX;
    if (strcmp(controllers, "memory") == 0)
        return lowest_up_from(mount, "/memory", group, "memory.limit_in_bytes");
    if (*controllers)
        return SIZE_MAX;
    size_t most = lowest_up_from(mount, "", group, "memory.max"),
           high = lowest_up_from(mount, "", group, "memory.high");
    return MIN(most, high);
}

size_t memory_cgroup_limit(const char *membership, const char *mount) {
    FILE *file = fopen(membership, "re");
    if (!file)
        return SIZE_MAX;
    size_t lowest = SIZE_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        size_t limit = limit_of_line(line, mount);
        lowest = MIN(lowest, limit);
    }
    (void)fclose(file);
    return lowest;
}

size_t memory_usable(void) {
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
           limit = memory_cgroup_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    return MIN(installed, limit);
}

size_t memory_default_cap(size_t usable_bytes, uint32_t process_count) {
    size_t own = usable_bytes / process_count, least = MIN(own / LEAST_DIVISOR, AMPLE_BYTES);
    return MAX(own / USUAL_DIVISOR, least);
}
