/* Threads that start together. They are POSIX threads, as ThreadSanitizer cannot see how OpenMP's
 * wait for each other. */
#ifndef TESTS_SUPPORT_CROWD_H
#define TESTS_SUPPORT_CROWD_H

enum { CROWD_SIZE = 4 };

/* Returns when all have ended. `work` must not assert, which only the test's own thread may. */
void crowd_run(void (*work)(void *context, int thread_index), void *context);
#endif
