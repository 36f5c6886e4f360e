#include "render/farm/dealer.h"

#include <pthread.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/farm/runs.h"

struct dealer {
    struct ranks *ranks;
    struct dealer_options options;
    pthread_mutex_t lock; /* over the two arrays, which have an entry for each rank */
    struct run *runs;
    uint32_t *jobs_in_hand; /* 0 for none */
    bool has_thread;
    pthread_t thread;
    _Atomic bool is_abandoned;
};

static uint32_t deal(struct dealer *dealer, uint32_t rank_index) {
    (void)pthread_mutex_lock(&dealer->lock);
    uint32_t *in_hand = &dealer->jobs_in_hand[rank_index], position = 0;
    if (*in_hand && dealer->options.on_done)
        dealer->options.on_done(dealer->options.context, *in_hand);
    bool has_more = runs_take(dealer->runs, ranks_count(dealer->ranks), rank_index, &position);
    uint32_t job = *in_hand = has_more ? dealer->options.jobs[position] : 0;
    (void)pthread_mutex_unlock(&dealer->lock);
    return job;
}

static void *answer_others(void *argument) {
    struct dealer *dealer = argument;
    uint32_t working_count = ranks_count(dealer->ranks) - 1, asker_index = 0;
    while (working_count > 0 && !dealer->is_abandoned) {
        if (!ranks_take_question(dealer->ranks, &asker_index))
            continue;
        uint32_t job = deal(dealer, asker_index);
        ranks_answer(dealer->ranks, asker_index, job);
        working_count -= job == 0;
    }
    return NULL;
}

static void join_thread(struct dealer *dealer) {
    if (dealer->has_thread)
        (void)pthread_join(dealer->thread, NULL);
    dealer->has_thread = false;
}

static bool start_dealing(struct dealer *dealer, struct error *err) {
    uint32_t rank_count = ranks_count(dealer->ranks);
    dealer->runs = array_create(rank_count, sizeof *dealer->runs);
    dealer->jobs_in_hand = array_create(rank_count, sizeof *dealer->jobs_in_hand);
    if (!dealer->runs || !dealer->jobs_in_hand)
        return error_out_of_memory(err);
    runs_divide(dealer->runs, rank_count, dealer->options.job_count);
    if (rank_count == 1)
        return true;
    dealer->has_thread = pthread_create(&dealer->thread, NULL, answer_others, dealer) == 0;
    return dealer->has_thread ||
           error_set(err, ERROR_SYSTEM, (struct place){0}, "cannot start a thread");
}

struct dealer *dealer_create(struct ranks *ranks, struct dealer_options options,
                             struct error *err) {
    struct dealer *dealer = malloc(sizeof *dealer);
    if (!dealer) {
        error_out_of_memory(err);
        return NULL;
    }
    *dealer =
        (struct dealer){.ranks = ranks, .options = options, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (ranks_index(ranks) > 0 || start_dealing(dealer, err))
        return dealer;
    dealer_destroy(dealer);
    return NULL;
}

uint32_t dealer_next(struct dealer *dealer) {
    if (ranks_index(dealer->ranks) > 0)
        return ranks_ask(dealer->ranks);
    uint32_t job = deal(dealer, 0);
    if (job == 0)
        join_thread(dealer);
    return job;
}

void dealer_destroy(struct dealer *dealer) {
    if (!dealer)
        return;
    dealer->is_abandoned = true;
    join_thread(dealer);
    free(dealer->runs);
    free(dealer->jobs_in_hand);
    free(dealer);
}
