#include "render/app/farm/stop.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "geometry/base/array.h"

/* A write that takes longer is stuck, on a pipe or a lost server. */
enum { PATIENCE_SECONDS = 5 };

/* Global by force: a signal is sent to the whole process, and its handler takes no context. */
static struct {
    _Atomic int signal_number; /* 0 until one comes */
    bool is_watching;
    sem_t signalled;
    void (*announce)(void);
    pthread_mutex_t lock; /* over what follows */
    pthread_cond_t released;
    unsigned hold_count;
    pid_t child;
} stop = {.lock = PTHREAD_MUTEX_INITIALIZER, .released = PTHREAD_COND_INITIALIZER};

static void on_signal(int signal_number) {
    stop.signal_number = signal_number;
    (void)sem_post(&stop.signalled);
}

static void kill_child_if_stopping(void) {
    if (stop.signal_number && stop.child)
        (void)kill(stop.child, SIGKILL);
}

static void *end_when_signalled(void *unused) {
    while (sem_wait(&stop.signalled) != 0)
        continue;
    struct timespec deadline;
    (void)clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    (void)pthread_mutex_lock(&stop.lock);
    kill_child_if_stopping();
    while (stop.hold_count > 0)
        if (pthread_cond_timedwait(&stop.released, &stop.lock, &deadline) != 0)
            break;
    if (stop.announce)
        stop.announce();
    int signal_number = stop.signal_number;
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
    _exit(128 + signal_number); /* the first process of a container survives that */
    return unused;
}

bool stop_watch_signals(void (*announce)(void), struct error *err) {
    static const int signal_numbers[] = {SIGINT, SIGTERM, SIGHUP};
    if (stop.is_watching)
        return true;
    stop.is_watching = true;
    stop.announce = announce;
    pthread_t thread;
    if (sem_init(&stop.signalled, 0, 0) != 0 ||
        pthread_create(&thread, NULL, end_when_signalled, NULL) != 0)
        return error_set(err, ERROR_SYSTEM, (struct place){0}, "cannot start a thread");
    (void)pthread_detach(thread);
    for (size_t index = 0; index < ARRAY_COUNT(signal_numbers); index++) {
        struct sigaction before, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        if (sigaction(signal_numbers[index], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            (void)sigaction(signal_numbers[index], &action, NULL);
    }
    return true;
}

static void wait_for_the_end(void) {
    for (;;)
        (void)pause();
}

void stop_hold(void) {
    (void)pthread_mutex_lock(&stop.lock);
    bool is_stopping = stop.signal_number != 0;
    stop.hold_count += !is_stopping;
    (void)pthread_mutex_unlock(&stop.lock);
    if (is_stopping)
        wait_for_the_end();
}

void stop_release(void) {
    (void)pthread_mutex_lock(&stop.lock);
    stop.hold_count--;
    (void)pthread_cond_signal(&stop.released);
    (void)pthread_mutex_unlock(&stop.lock);
    if (stop.signal_number)
        wait_for_the_end();
}

void stop_set_child(pid_t child) {
    (void)pthread_mutex_lock(&stop.lock);
    stop.child = child;
    kill_child_if_stopping();
    (void)pthread_mutex_unlock(&stop.lock);
}

/* The child is reaped only once nobody can kill it any more, as its number is then free. */
siginfo_t stop_await_child(pid_t child) {
    siginfo_t end = {0};
    (void)waitid(P_PID, (id_t)child, &end, WEXITED | WNOWAIT);
    stop_set_child(0);
    (void)waitpid(child, NULL, 0);
    return end;
}
