/* Runs the program that PATCHLIGHT names, without a shell, inside a scratch folder. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H
#include "tests/support/scratch.h"

/* Starts zeroed. */
struct program_setting {
    const char *input;      /* standard input */
    const char *variable;   /* one more NAME=VALUE for the environment */
    size_t file_size_limit; /* bytes past which a write fails, as on a full disk */
};

/* The texts are valid until the scratch folder closes. */
struct program_result {
    int status;
    const char *output, *errors;
};

/* `arguments` ends with NULL. The test fails if a signal ends the program. */
struct program_result program_run_list(struct scratch *scratch, struct program_setting setting,
                                       const char *const *arguments);

#define PROGRAM_RUN_WITH(scratch, setting, ...)                                                    \
    program_run_list(scratch, setting, (const char *const[]){__VA_ARGS__, NULL})
#define PROGRAM_RUN(scratch, ...)                                                                  \
    PROGRAM_RUN_WITH(scratch, (struct program_setting){0}, __VA_ARGS__)

/* Fails unless the program ended with that status and said `part` on standard error. */
#define assert_ends(result, status, part)                                                          \
    program_check_end(result, status, part, __FILE__, __LINE__)

void program_check_end(struct program_result result, int status, const char *part, const char *file,
                       int line);
#endif
