/* Starts any program inside a scratch folder, without a shell, and lets the test act meanwhile. */
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H
#include <sys/types.h>

#include "tests/support/program.h"

struct process {
    struct scratch *scratch;
    pid_t id;
};

/* The absolute path of the program under test. */
const char *process_patchlight(void);
/* `words` ends with NULL. The first is looked for on PATH. */
struct process process_start_list(struct scratch *scratch, const char *const *words);
/* A process that a signal ended has the status 128 plus its number. One that hangs is ended, and
 * fails the test. */
struct program_result process_wait(struct process process);
/* Waits until the subfolder exists and holds at least `count` names, hidden ones too. */
void process_await_names(struct process process, const char *folder, int count);
/* Waits until it has said `part` that many times on standard error. Returns all that it said. */
const char *process_await_words(struct process process, const char *part, int count);

#define PROCESS_START(scratch, ...)                                                                \
    process_start_list(scratch, (const char *const[]){__VA_ARGS__, NULL})
#define PROCESS_RUN(scratch, ...) process_wait(PROCESS_START(scratch, __VA_ARGS__))
#endif
