#include "tests/support/program.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"

enum { ARGUMENT_LIMIT = 32, STATUS_NOT_STARTED = 127 };

static bool redirect(int descriptor, const char *name, int flags) {
    int opened = open(name, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return opened >= 0 && dup2(opened, descriptor) == descriptor;
}

/* In the child. Returns only on failure. */
static void become_program(const char *folder, struct program_setting setting, char *const *words) {
    struct rlimit limit = {setting.file_size_limit, setting.file_size_limit};
    if (chdir(folder) == 0 && redirect(STDIN_FILENO, "stdin.txt", O_RDONLY) &&
        redirect(STDOUT_FILENO, "stdout.txt", O_WRONLY | O_CREAT | O_TRUNC) &&
        redirect(STDERR_FILENO, "stderr.txt", O_WRONLY | O_CREAT | O_TRUNC) &&
        (!setting.file_size_limit || setrlimit(RLIMIT_FSIZE, &limit) == 0) &&
        (!setting.variable || putenv((char *)setting.variable) == 0))
        execv(words[0], words);
}

struct program_result program_run_list(struct scratch *scratch, struct program_setting setting,
                                       const char *const *arguments) {
    const char *named = getenv("PATCHLIGHT");
    char *words[ARGUMENT_LIMIT + 2] = {realpath(named ? named : "build/patchlight", NULL)};
    assert_non_null(words[0]);
    for (size_t index = 0; arguments[index]; index++) {
        assert_true(index < ARGUMENT_LIMIT);
        words[index + 1] = (char *)arguments[index];
    }
    scratch_write(scratch, "stdin.txt", setting.input ? setting.input : "");

    pid_t child = fork();
    if (child == 0) {
        become_program(scratch->folder, setting, words);
        _exit(STATUS_NOT_STARTED);
    }
    free(words[0]);
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    struct program_result result = {WEXITSTATUS(status), scratch_read(scratch, "stdout.txt", NULL),
                                    scratch_read(scratch, "stderr.txt", NULL)};
    if (!WIFEXITED(status))
        fail_msg("signal %d ended the program, which said: %s", WTERMSIG(status), result.errors);
    return result;
}

void program_check_end(struct program_result result, int status, const char *part, const char *file,
                       int line) {
    if (result.status == status && strstr(result.errors, part))
        return;
    print_error("expected status %d and \"%s\", but got status %d and:\n%s\n", status, part,
                result.status, result.errors);
    _fail(file, line);
}
