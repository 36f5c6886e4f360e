#include "render/farm/ranks.h"

#include <stdlib.h>
#include <string.h>

struct ranks {
    uint32_t index, count;
};

uint32_t ranks_index(const struct ranks *ranks) {
    return ranks ? ranks->index : 0;
}

uint32_t ranks_count(const struct ranks *ranks) {
    return ranks ? ranks->count : 1;
}

#if HAS_MPI
#include <mpi.h>
#include <sched.h>
#include <time.h>

#include "radiosity/statistics.h"

enum { TAG_QUESTION = 1, TAG_ANSWER, NAP_NANOSECONDS = 500000 };

/* Ranks that keep step answer within this time, and are not worth falling asleep for. */
static const double eager_seconds = 0.002;

static void nap(void) {
    (void)nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}

/* MPI_Wait alone would spin, on a core that another rank of this machine could render with. */
static void doze_until_done(MPI_Request request) {
    double start = statistics_clock();
    int is_done = 0;
    while (MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE), !is_done) {
        if (statistics_clock() - start < eager_seconds)
            (void)sched_yield();
        else
            nap();
    }
}

static void end_job_unless_left(int status, void *unused) {
    (void)unused;
    int has_left = 0;
    MPI_Finalized(&has_left);
    if (!has_left)
        MPI_Abort(MPI_COMM_WORLD, status);
}

struct ranks *ranks_join(struct error *err) {
    struct ranks *ranks = malloc(sizeof *ranks);
    if (!ranks) {
        error_out_of_memory(err);
        return NULL;
    }
    int support = 0, index = 0, count = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &support);
    (void)on_exit(end_job_unless_left, NULL);
    if (support < MPI_THREAD_SERIALIZED) {
        error_set(err, ERROR_SYSTEM, (struct place){0},
                  "--mpi: this MPI library was built without support for threads");
        free(ranks);
        return NULL;
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &index);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    *ranks = (struct ranks){(uint32_t)index, (uint32_t)count};
    return ranks;
}

static void broadcast(void *bytes, size_t size) {
    MPI_Request request;
    MPI_Ibcast(bytes, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void all_gather(const void *own, size_t size, void *all) {
    MPI_Request request;
    MPI_Iallgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_COMM_WORLD, &request);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static uint32_t least(uint32_t own) {
    uint32_t result = 0;
    MPI_Request request;
    MPI_Iallreduce(&own, &result, 1, MPI_UINT32_T, MPI_MIN, MPI_COMM_WORLD, &request);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return result;
}

static void leave(void) {
    (void)least(0); /* a barrier that sleeps */
    MPI_Finalize();
}

uint32_t ranks_ask(struct ranks *ranks) {
    (void)ranks;
    uint32_t answer = 0;
    MPI_Request request;
    MPI_Irecv(&answer, 1, MPI_UINT32_T, 0, TAG_ANSWER, MPI_COMM_WORLD, &request);
    MPI_Send(NULL, 0, MPI_BYTE, 0, TAG_QUESTION, MPI_COMM_WORLD);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return answer;
}

bool ranks_take_question(struct ranks *ranks, uint32_t *asker_index) {
    (void)ranks;
    int is_there = 0;
    MPI_Status status;
    /* A probe that finds nothing fetches what has arrived, which only the next one sees. */
    for (int attempt = 0; attempt < 2 && !is_there; attempt++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_QUESTION, MPI_COMM_WORLD, &is_there, &status);
    if (!is_there) {
        nap();
        return false;
    }
    MPI_Recv(NULL, 0, MPI_BYTE, status.MPI_SOURCE, TAG_QUESTION, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    *asker_index = (uint32_t)status.MPI_SOURCE;
    return true;
}

void ranks_answer(struct ranks *ranks, uint32_t asker_index, uint32_t answer) {
    (void)ranks;
    MPI_Send(&answer, 1, MPI_UINT32_T, (int)asker_index, TAG_ANSWER, MPI_COMM_WORLD);
}

#else
struct ranks *ranks_join(struct error *err) {
    error_set(err, ERROR_INPUT, (struct place){0},
              "--mpi: this program was built without MPI; install libopenmpi-dev and build again");
    return NULL;
}

/* Without a way to join there is never a second rank, so nothing below is reached. */
#define broadcast(bytes, size) ((void)(bytes), (void)(size), abort())
#define all_gather(own, size, all) abort()
#define least(own) (own)
#define leave() abort()

uint32_t ranks_ask(struct ranks *ranks) {
    (void)ranks, abort();
}

bool ranks_take_question(struct ranks *ranks, uint32_t *asker_index) {
    (void)ranks, *asker_index = 0, abort();
}

void ranks_answer(struct ranks *ranks, uint32_t asker_index, uint32_t answer) {
    (void)ranks, (void)asker_index, (void)answer, abort();
}
#endif

void ranks_broadcast(struct ranks *ranks, void *bytes, size_t size) {
    if (ranks)
        broadcast(bytes, size);
}

void ranks_all_gather(struct ranks *ranks, const void *own, size_t size, void *all) {
    if (ranks)
        all_gather(own, size, all);
    else
        memcpy(all, own, size);
}

uint32_t ranks_first_where(struct ranks *ranks, bool holds) {
    uint32_t own = holds ? ranks_index(ranks) : ranks_count(ranks);
    return ranks ? least(own) : own;
}

void ranks_leave(struct ranks *ranks) {
    if (ranks)
        leave();
    free(ranks);
}
