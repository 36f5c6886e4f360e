#include "render/app/cli/self_run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "render/app/cli/commands.h"

static bool was_said(const struct messages *said, const char *line) {
    for (size_t index = 0; index < said->count; index++)
        if (strstr(line, said->items[index].text))
            return true;
    return false;
}

static void pass_on(FILE *stream, struct messages *said) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stream) > 0) {
        if (was_said(said, line))
            continue;
        (void)fputs(line, stderr);
        messages_add(said, MESSAGE_NOTE, (struct place){0}, "%s", line);
    }
    free(line);
}

/* posix_spawn could not ask for the child to end when this process is killed. */
static pid_t start(const char *const *arguments, int errors) {
    pid_t child = fork();
    if (child != 0)
        return child;
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && dup2(errors, STDERR_FILENO) >= 0)
        execv("/proc/self/exe", (char *const *)arguments);
    _exit(STATUS_SYSTEM_FAILED);
}

static bool cannot_run(const char *what, struct error *err) {
    return error_set(err, ERROR_SYSTEM, (struct place){0}, "cannot run '%s': %s", what,
                     strerror(errno));
}

bool self_run(const char *const *arguments, const char *what, struct messages *said,
              struct error *err) {
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return cannot_run(what, err);
    FILE *stream = fdopen(ends[0], "r");
    pid_t child = stream ? start(arguments, ends[1]) : -1;
    (void)close(ends[1]);
    if (child > 0)
        pass_on(stream, said);
    (void)(stream ? fclose(stream) : close(ends[0]));
    if (child < 0 || waitpid(child, &status, 0) != child)
        return cannot_run(what, err);
    if (WIFSIGNALED(status))
        return error_set(err, ERROR_SYSTEM, (struct place){0}, "'%s' was ended by a signal: %s",
                         what, strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == STATUS_DONE ||
           error_set(err, WEXITSTATUS(status) == STATUS_BAD_INPUT ? ERROR_INPUT : ERROR_SYSTEM,
                     (struct place){0}, "'%s' could not be rendered", what);
}
