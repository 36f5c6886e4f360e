#include "render/app/farm/ranks_team.h"

#include "render/app/farm/scheduler.h"

static void merge(void *ranks, void *bytes, size_t size) {
    ranks_merge(ranks, bytes, size);
}

static uint32_t next_job(void *scheduler) {
    return scheduler_next(scheduler);
}

static void close_queue(void *scheduler) {
    scheduler_destroy(scheduler);
}

static bool open_queue(void *ranks, const uint32_t *jobs, uint32_t job_count,
                       struct job_queue *queue, struct error *err) {
    struct scheduler_options options = {.jobs = jobs, .job_count = job_count};
    *queue = (struct job_queue){scheduler_create(ranks, options, err), next_job, close_queue};
    return queue->context;
}

struct team ranks_team(struct ranks *ranks) {
    return (struct team){ranks_index(ranks), ranks_count(ranks), merge, open_queue, ranks};
}
