#include "tests/support/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/check.h"

enum { HANG_SECONDS = 120, POLL_MICROSECONDS = 500, NAME_CAPACITY = 64 };

const char *process_patchlight(void) {
    static char path[PATH_MAX];
    const char *named = getenv("PATCHLIGHT");
    assert_non_null(realpath(named ? named : "build/patchlight", path));
    return path;
}

static const char *log_name(char name[NAME_CAPACITY], pid_t id, int descriptor) {
    (void)snprintf(name, NAME_CAPACITY, "process %d stream %d.txt", id, descriptor);
    return name;
}

static void rename_log(struct process process, const char *from, int descriptor) {
    char name[NAME_CAPACITY];
    assert_int_equal(rename(scratch_path(process.scratch, from),
                            scratch_path(process.scratch, log_name(name, process.id, descriptor))),
                     0);
}

struct process process_start_list(struct scratch *scratch, const char *const *words) {
    const int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, scratch->folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "output", flags, DEFFILEMODE);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "errors", flags, DEFFILEMODE);
    /* A test that runs in the background of a shell is born ignoring SIGINT. */
    posix_spawnattr_t attributes;
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    struct process process = {.scratch = scratch};
    int code =
        posix_spawnp(&process.id, words[0], &actions, &attributes, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (code != 0)
        fail_msg("cannot start %s; `make deps` installs what the tests need", words[0]);
    rename_log(process, "output", STDOUT_FILENO);
    rename_log(process, "errors", STDERR_FILENO);
    return process;
}

static const char *read_log(struct process process, int descriptor) {
    char name[NAME_CAPACITY];
    return scratch_read(process.scratch, log_name(name, process.id, descriptor), NULL);
}

static void pause_unless_hung(struct process process, time_t start) {
    (void)usleep(POLL_MICROSECONDS);
    if (time(NULL) - start < HANG_SECONDS)
        return;
    (void)kill(process.id, SIGTERM); /* which mpirun passes on to its ranks */
    (void)sleep(3);
    (void)kill(process.id, SIGKILL);
    fail_msg("the process hangs, having said: %s", read_log(process, STDERR_FILENO));
}

struct program_result process_wait(struct process process) {
    int status = 0;
    for (time_t start = time(NULL); waitpid(process.id, &status, WNOHANG) == 0;)
        pause_unless_hung(process, start);
    return (struct program_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                                   read_log(process, STDOUT_FILENO),
                                   read_log(process, STDERR_FILENO)};
}

/* Negative if there is no such folder. */
static int count_names(const char *path) {
    int count = -2; /* . and .. */
    DIR *folder = opendir(path);
    while (folder && readdir(folder))
        count++;
    if (folder)
        (void)closedir(folder);
    return count;
}

void process_await_names(struct process process, const char *folder, int count) {
    const char *path = scratch_path(process.scratch, folder);
    for (time_t start = time(NULL); count_names(path) < count;)
        pause_unless_hung(process, start);
}

const char *process_await_words(struct process process, const char *part, int count) {
    for (time_t start = time(NULL);; pause_unless_hung(process, start)) {
        const char *said = read_log(process, STDERR_FILENO);
        int found_count = 0;
        for (const char *rest = said; (rest = strstr(rest, part)); rest++)
            found_count++;
        if (found_count >= count)
            return said;
    }
}
