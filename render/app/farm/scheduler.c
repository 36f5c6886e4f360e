#include "render/app/farm/scheduler.h"

#include <pthread.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/app/farm/runs.h"

struct scheduler {
    struct ranks *ranks;
    struct scheduler_options options;
    pthread_mutex_t lock; /* over the two arrays, which have an entry for each rank */
    struct run *runs;
    uint32_t *jobs_in_hand; /* 0 for none */
    bool has_thread;
    pthread_t thread;
    _Atomic bool is_abandoned;
};

static uint32_t deal(struct scheduler *scheduler, uint32_t rank_index) {
    (void)pthread_mutex_lock(&scheduler->lock);
    uint32_t *in_hand = &scheduler->jobs_in_hand[rank_index], position = 0;
    if (*in_hand && scheduler->options.on_done)
        scheduler->options.on_done(scheduler->options.context, *in_hand);
    bool has_more =
        runs_take(scheduler->runs, ranks_count(scheduler->ranks), rank_index, &position);
    uint32_t job = *in_hand = has_more ? scheduler->options.jobs[position] : 0;
    (void)pthread_mutex_unlock(&scheduler->lock);
    return job;
}

static void *answer_others(void *argument) {
    struct scheduler *scheduler = argument;
    uint32_t working_count = ranks_count(scheduler->ranks) - 1, asker_index = 0;
    while (working_count > 0 && !scheduler->is_abandoned) {
        if (!ranks_take_question(scheduler->ranks, &asker_index))
            continue;
        uint32_t job = deal(scheduler, asker_index);
        ranks_answer(scheduler->ranks, asker_index, job);
        working_count -= job == 0;
    }
    return NULL;
}

static void join_thread(struct scheduler *scheduler) {
    if (scheduler->has_thread)
        (void)pthread_join(scheduler->thread, NULL);
    scheduler->has_thread = false;
}

static bool start_dealing(struct scheduler *scheduler, struct error *err) {
    uint32_t rank_count = ranks_count(scheduler->ranks);
    scheduler->runs = array_create(rank_count, sizeof *scheduler->runs);
    scheduler->jobs_in_hand = array_create(rank_count, sizeof *scheduler->jobs_in_hand);
    if (!scheduler->runs || !scheduler->jobs_in_hand)
        return error_out_of_memory(err);
    runs_divide(scheduler->runs, rank_count, scheduler->options.job_count);
    if (rank_count == 1)
        return true;
    scheduler->has_thread = pthread_create(&scheduler->thread, NULL, answer_others, scheduler) == 0;
    return scheduler->has_thread ||
           error_set(err, ERROR_SYSTEM, (struct place){0}, "cannot start a thread");
}

struct scheduler *scheduler_create(struct ranks *ranks, struct scheduler_options options,
                                   struct error *err) {
    struct scheduler *scheduler = malloc(sizeof *scheduler);
    if (!scheduler) {
        error_out_of_memory(err);
        return NULL;
    }
    *scheduler =
        (struct scheduler){.ranks = ranks, .options = options, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (ranks_index(ranks) > 0 || start_dealing(scheduler, err))
        return scheduler;
    scheduler_destroy(scheduler);
    return NULL;
}

uint32_t scheduler_next(struct scheduler *scheduler) {
    if (ranks_index(scheduler->ranks) > 0)
        return ranks_ask(scheduler->ranks);
    uint32_t job = deal(scheduler, 0);
    if (job == 0)
        join_thread(scheduler);
    return job;
}

void scheduler_destroy(struct scheduler *scheduler) {
    if (!scheduler)
        return;
    scheduler->is_abandoned = true;
    join_thread(scheduler);
    free(scheduler->runs);
    free(scheduler->jobs_in_hand);
    free(scheduler);
}
