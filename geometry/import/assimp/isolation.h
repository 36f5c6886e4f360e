/* Runs Assimp in a child process, because a damaged file can make it crash, loop or take all the
 * memory there is. It also keeps its last error in a global, which threads could not share. */
#ifndef GEOMETRY_IMPORT_ASSIMP_ISOLATION_H
#define GEOMETRY_IMPORT_ASSIMP_ISOLATION_H
#include "geometry/import/assimp/dialect.h"
#include "geometry/import/assimp/records.h"

/* Fills an empty asset from the file that the reader has open. The dialect may be NULL. */
bool isolation_import(struct reader *reader, enum import_format format,
                      const struct dialect *dialect, struct asset *asset);

/* A child inherits locks, such as the allocator's, without the threads that would release them. So
 * threads that may run beside isolation_import do their work between these two calls, and no child
 * is made while another thread is there.
 *
 * A thread that is ending takes such locks too, and nothing waits for it. So loading never nests a
 * parallel region in one of a single thread, where OpenMP would start new threads and end them. */
void isolation_begin_work(void);
void isolation_end_work(void);
#endif
