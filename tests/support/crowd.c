#include "tests/support/crowd.h"

#include <pthread.h>

#include "tests/support/check.h"

struct member {
    pthread_t thread;
    pthread_barrier_t *start;
    void (*work)(void *context, int thread_index);
    void *context;
    int index;
};

static void *run_member(void *argument) {
    struct member *member = argument;
    pthread_barrier_wait(member->start);
    member->work(member->context, member->index);
    return NULL;
}

void crowd_run(void (*work)(void *context, int thread_index), void *context) {
    pthread_barrier_t start;
    assert_int_equal(pthread_barrier_init(&start, NULL, CROWD_SIZE), 0);
    struct member members[CROWD_SIZE];
    for (int index = 0; index < CROWD_SIZE; index++) {
        members[index] =
            (struct member){.start = &start, .work = work, .context = context, .index = index};
        assert_int_equal(pthread_create(&members[index].thread, NULL, run_member, &members[index]),
                         0);
    }
    for (int index = 0; index < CROWD_SIZE; index++)
        assert_int_equal(pthread_join(members[index].thread, NULL), 0);
    pthread_barrier_destroy(&start);
}
