/* Keeps a command from writing over a file that it reads, or twice to one file. The command names
 * every input, then every output, before it writes anything. The guard itself only looks.
 *
 * An input is known by its device and inode. An output is known by where its path leads once its
 * missing folders are made. Pipes and devices hold nothing to lose, and always pass. */
#ifndef RENDER_APP_FILES_GUARD_H
#define RENDER_APP_FILES_GUARD_H
#include "geometry/base/error.h"

struct guard;

/* On failure fills err and returns NULL. */
struct guard *guard_create(struct error *err);
void guard_destroy(struct guard *guard); /* accepts NULL */

/* A file or a folder. One that does not exist is passed over. */
bool guard_add_input(struct guard *guard, const char *path, struct error *err);
/* A file that output_file will write, with its temporary. `role` says in the message what it is,
 * such as "--stats". A NULL path passes. */
bool guard_add_output(struct guard *guard, const char *role, const char *path, struct error *err);
/* The same for a file in a folder. */
bool guard_add_output_in(struct guard *guard, const char *role, const char *folder,
                         const char *name, struct error *err);
/* For what outputs may share, such as a folder: it only must not be an input. */
bool guard_check_shared(struct guard *guard, const char *role, const char *path, struct error *err);
/* The shell may have opened an input for it, as with >>. */
bool guard_check_standard_output(struct guard *guard, struct error *err);

/* Whether both paths lead to one file that exists. */
bool guard_is_same_file(const char *first, const char *second);
#endif
