/* How much memory this process may use, and the default of --memory that follows from it. */
#ifndef RENDER_APP_FARM_MEMORY_H
#define RENDER_APP_FARM_MEMORY_H
#include <stddef.h>
#include <stdint.h>

/* The lowest limit on the cgroups, of version 1 or 2, that the file `membership` lists, and on
 * those above them. `mount` holds their hierarchies. SIZE_MAX if there is none. */
size_t memory_cgroup_limit(const char *membership, const char *mount);
/* The machine's memory, within the limit of this process's cgroup. */
size_t memory_usable(void);
/* For each of that many processes, which share `usable_bytes`. */
size_t memory_default_cap(size_t usable_bytes, uint32_t process_count);
#endif
