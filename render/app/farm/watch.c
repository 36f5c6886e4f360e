#include "render/app/farm/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "render/app/farm/stamps.h"

/* Between looks. The thousands of files of a sequence get a longer pause. */
enum { PAUSE_MICROSECONDS = 50000, MICROSECONDS_PER_FILE = 50 };
/* An editor may move a file away before it writes the new one. */
enum { MOST_PAUSES_FOR_A_LOST_FILE = 10 };

struct watcher {
    sigset_t signals, earlier_mask;
    pid_t round; /* 0 once it has ended */
    struct stamps stamps;
};

static void end_round(struct watcher *watcher) {
    if (watcher->round && kill(watcher->round, SIGTERM) == 0)
        (void)waitpid(watcher->round, NULL, 0);
    watcher->round = 0;
}

static void pause_or_stop(struct watcher *watcher) {
    const long million = 1000000,
               microseconds =
                   PAUSE_MICROSECONDS + MICROSECONDS_PER_FILE * (long)watcher->stamps.count;
    int signal_number =
        sigtimedwait(&watcher->signals, NULL,
                     &(struct timespec){microseconds / million, microseconds % million * 1000});
    if (signal_number <= 0)
        return;
    end_round(watcher);
    (void)fprintf(stderr, "%spatchlight: note: stopped watching\n",
                  isatty(STDERR_FILENO) ? "\n" : "");
    (void)sigprocmask(SIG_SETMASK, &watcher->earlier_mask, NULL);
    (void)raise(signal_number);
    _exit(128 + signal_number); /* the first process of a container survives that */
}

static void notice_end(struct watcher *watcher) {
    int status = 0;
    if (!watcher->round || waitpid(watcher->round, &status, WNOHANG) == 0)
        return;
    watcher->round = 0;
    if (WIFSIGNALED(status))
        (void)fprintf(stderr, "patchlight: error: the render was ended by a signal: %s\n",
                      strsignal(WTERMSIG(status)));
    (void)fprintf(stderr, "patchlight: note: waiting for a change; Ctrl-C stops\n");
}

/* Returns once the files have changed, and then stood still for a pause. False if memory runs out.
 */
static bool await_change(struct watcher *watcher) {
    do {
        pause_or_stop(watcher);
        notice_end(watcher);
        if (!stamps_collect(&watcher->stamps))
            return false;
    } while (!stamps_renew(&watcher->stamps));
    end_round(watcher);
    for (int count = 0;; count++) {
        pause_or_stop(watcher);
        if (!stamps_renew(&watcher->stamps) &&
            (!stamps_lack_any(&watcher->stamps) || count >= MOST_PAUSES_FOR_A_LOST_FILE))
            return true;
    }
}

/* A signal that is being ignored, as under nohup, stays so. */
static void block_signals(struct watcher *watcher) {
    static const int signal_numbers[] = {SIGINT, SIGTERM, SIGHUP};
    (void)sigemptyset(&watcher->signals);
    for (size_t index = 0; index < ARRAY_COUNT(signal_numbers); index++) {
        struct sigaction action;
        if (sigaction(signal_numbers[index], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            (void)sigaddset(&watcher->signals, signal_numbers[index]);
    }
    (void)sigprocmask(SIG_BLOCK, &watcher->signals, &watcher->earlier_mask);
}

static void note_input(void *watch, const char *path) {
    stamps_write(((const struct watch *)watch)->stamps_file, path);
}

static bool begin_round(struct watch *watch, const struct watcher *watcher, struct inputs *inputs) {
    inputs->listen = note_input;
    inputs->listener = watch;
    (void)signal(SIGTERM, SIG_DFL);
    (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
    (void)sigprocmask(SIG_SETMASK, &watcher->earlier_mask, NULL);
    return true;
}

bool watch_start_rounds(struct watch *watch, struct inputs *inputs, struct error *err) {
    *watch = (struct watch){memfd_create("stamps", MFD_CLOEXEC),
                            memfd_create("shared", MFD_CLOEXEC), true};
    struct watcher watcher = {.stamps.file = watch->stamps_file};
    block_signals(&watcher);
    bool is_well = watch->shared_file >= 0 && fcntl(watch->stamps_file, F_SETFL, O_APPEND) == 0;
    for (; is_well && (watcher.round = fork()) >= 0; watch->is_first_round = false) {
        if (watcher.round == 0)
            return begin_round(watch, &watcher, inputs);
        is_well = await_change(&watcher);
        end_round(&watcher);
        is_well &= stamps_clear(&watcher.stamps);
    }
    return error_set(err, ERROR_SYSTEM, (struct place){0}, "cannot watch: %s", strerror(errno));
}
