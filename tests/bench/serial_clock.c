/* Linked into a copy of the program with the linker's --wrap, this prints at exit the processor
 * seconds that the first thread spent outside parallel work. Other programs on the machine do not
 * change that, as they do a wall time. */
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double parallel_seconds;
static _Thread_local bool is_inside;

static double thread_seconds(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool enter(void) {
    if (is_inside || gettid() != getpid())
        return false;
    parallel_seconds -= thread_seconds();
    return is_inside = true;
}

static void leave(bool has_entered) {
    if (!has_entered)
        return;
    parallel_seconds += thread_seconds();
    is_inside = false;
}

void real_parallel(void (*)(void *), void *, unsigned, unsigned) __asm__("__real_GOMP_parallel");
void timed_parallel(void (*work)(void *), void *data, unsigned thread_count,
                    unsigned flags) __asm__("__wrap_GOMP_parallel");
void real_commit(void *) __asm__("__real_rtcCommitScene");
void timed_commit(void *scene) __asm__("__wrap_rtcCommitScene");

/* A region whose `if` is false asks for one thread. */
void timed_parallel(void (*work)(void *), void *data, unsigned thread_count, unsigned flags) {
    bool has_entered = thread_count != 1 && enter();
    real_parallel(work, data, thread_count, flags);
    leave(has_entered);
}

/* Embree builds on threads of its own. */
void timed_commit(void *scene) {
    bool has_entered = enter();
    real_commit(scene);
    leave(has_entered);
}

__attribute__((destructor)) static void print_seconds(void) {
    (void)printf("%f\n", thread_seconds() - parallel_seconds);
}
