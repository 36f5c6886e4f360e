#include "render/app/farm/ranks.h"

#include <stdlib.h>
#include <string.h>

#if HAS_MPI
#include <mpi.h>
#endif

struct ranks {
    uint32_t index, count;
#if HAS_MPI
    MPI_Comm group;
#endif
};

uint32_t ranks_index(const struct ranks *ranks) {
    return ranks ? ranks->index : 0;
}

uint32_t ranks_count(const struct ranks *ranks) {
    return ranks ? ranks->count : 1;
}

#if HAS_MPI
#include <sched.h>
#include <sys/param.h>
#include <time.h>

#include "radiosity/base/statistics.h"

enum { TAG_QUESTION = 1, TAG_ANSWER, NAP_NANOSECONDS = 500000, MOST_MERGED_BYTES = 1 << 26 };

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

static struct ranks describe(MPI_Comm group) {
    int index = 0, count = 0;
    MPI_Comm_rank(group, &index);
    MPI_Comm_size(group, &count);
    return (struct ranks){(uint32_t)index, (uint32_t)count, group};
}

struct ranks *ranks_join(struct error *err) {
    struct ranks *ranks = calloc(2, sizeof *ranks); /* the second is for ranks_split */
    if (!ranks) {
        error_out_of_memory(err);
        return NULL;
    }
    int support = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &support);
    (void)on_exit(end_job_unless_left, NULL);
    if (support < MPI_THREAD_SERIALIZED) {
        error_set(err, ERROR_SYSTEM, (struct place){0},
                  "--mpi: this MPI library was built without support for threads");
        free(ranks);
        return NULL;
    }
    *ranks = describe(MPI_COMM_WORLD);
    return ranks;
}

static struct ranks *split(struct ranks *ranks, uint32_t number) {
    MPI_Comm group;
    MPI_Comm_split(ranks->group, (int)number, 0, &group);
    ranks[1] = describe(group);
    return &ranks[1];
}

static void merge(const struct ranks *ranks, char *bytes, size_t size) {
    for (size_t start = 0; start < size; start += MOST_MERGED_BYTES) {
        MPI_Request request;
        MPI_Iallreduce(MPI_IN_PLACE, bytes + start, (int)MIN(size - start, MOST_MERGED_BYTES),
                       MPI_UINT8_T, MPI_BOR, ranks->group, &request);
        doze_until_done(request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void broadcast(const struct ranks *ranks, void *bytes, size_t size) {
    MPI_Request request;
    MPI_Ibcast(bytes, (int)size, MPI_BYTE, 0, ranks->group, &request);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void all_gather(const struct ranks *ranks, const void *own, size_t size, void *all) {
    MPI_Request request;
    MPI_Iallgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, ranks->group, &request);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static uint32_t least(const struct ranks *ranks, uint32_t own) {
    uint32_t result = 0;
    MPI_Request request;
    MPI_Iallreduce(&own, &result, 1, MPI_UINT32_T, MPI_MIN, ranks->group, &request);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return result;
}

static void leave(const struct ranks *ranks) {
    (void)least(ranks, 0); /* a barrier that sleeps */
    MPI_Finalize();
}

uint32_t ranks_ask(struct ranks *ranks) {
    uint32_t answer = 0;
    MPI_Request request;
    MPI_Irecv(&answer, 1, MPI_UINT32_T, 0, TAG_ANSWER, ranks->group, &request);
    MPI_Send(NULL, 0, MPI_BYTE, 0, TAG_QUESTION, ranks->group);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return answer;
}

bool ranks_take_question(struct ranks *ranks, uint32_t *asker_index) {
    int is_there = 0;
    MPI_Status status;
    /* A probe that finds nothing fetches what has arrived, which only the next one sees. */
    for (int attempt = 0; attempt < 2 && !is_there; attempt++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_QUESTION, ranks->group, &is_there, &status);
    if (!is_there) {
        nap();
        return false;
    }
    MPI_Recv(NULL, 0, MPI_BYTE, status.MPI_SOURCE, TAG_QUESTION, ranks->group, MPI_STATUS_IGNORE);
    *asker_index = (uint32_t)status.MPI_SOURCE;
    return true;
}

void ranks_answer(struct ranks *ranks, uint32_t asker_index, uint32_t answer) {
    MPI_Send(&answer, 1, MPI_UINT32_T, (int)asker_index, TAG_ANSWER, ranks->group);
}

#else
struct ranks *ranks_join(struct error *err) {
    error_set(err, ERROR_INPUT, (struct place){0},
              "--mpi: this program was built without MPI; install libopenmpi-dev and build again");
    return NULL;
}

/* Without a way to join there is never a second rank, so nothing below is reached. */
#define broadcast(ranks, bytes, size) ((void)(bytes), (void)(size), abort())
#define all_gather(ranks, own, size, all) abort()
#define least(ranks, own) (own)
#define merge(ranks, bytes, size) broadcast(ranks, bytes, size)
#define split(ranks, number) ((void)(number), (ranks))
#define leave(ranks) abort()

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
        broadcast(ranks, bytes, size);
}

void ranks_all_gather(struct ranks *ranks, const void *own, size_t size, void *all) {
    if (ranks)
        all_gather(ranks, own, size, all);
    else
        memcpy(all, own, size);
}

void ranks_merge(struct ranks *ranks, void *bytes, size_t size) {
    if (ranks)
        merge(ranks, bytes, size);
}

struct ranks *ranks_split(struct ranks *ranks, uint32_t number) {
    return ranks ? split(ranks, number) : NULL;
}

uint32_t ranks_first_where(struct ranks *ranks, bool holds) {
    uint32_t own = holds ? ranks_index(ranks) : ranks_count(ranks);
    return ranks ? least(ranks, own) : own;
}

void ranks_leave(struct ranks *ranks) {
    if (ranks)
        leave(ranks);
    free(ranks);
}
