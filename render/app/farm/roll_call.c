#include "render/app/farm/roll_call.h"

#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"

struct answer {
    char host[HOST_NAME_MAX + 1];
    cpu_set_t processors;
    bool is_cramped;          /* bound to one core, without having asked for one thread */
    struct reason difference; /* from the first rank's fingerprint */
};

/* The hardware threads of the core that this thread is on, which Linux gives as a hexadecimal mask.
 */
static int count_threads_of_core(void) {
    char path[128];
    (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings",
                   sched_getcpu());
    FILE *mask = fopen(path, "re");
    if (!mask)
        return 1;
    int count = 0;
    for (char digit[2] = ""; fgets(digit, sizeof digit, mask);)
        count += __builtin_popcountl(strtoul(digit, NULL, 16));
    (void)fclose(mask);
    return count;
}

static bool is_bound_to_one_core(void) {
    int usable_count = omp_get_num_procs();
    return usable_count < sysconf(_SC_NPROCESSORS_ONLN) && usable_count <= count_threads_of_core();
}

static bool compare_with_first(struct ranks *ranks, const json_t *fingerprint,
                               struct reason *difference, struct error *err) {
    size_t size = json_dumpb(fingerprint, NULL, 0, 0);
    ranks_broadcast(ranks, &size, sizeof size);
    char *text = malloc(size);
    if (!text)
        return error_out_of_memory(err);
    (void)json_dumpb(fingerprint, text, size, 0);
    ranks_broadcast(ranks, text, size);
    json_t *first = json_loadb(text, size, 0, NULL);
    free(text);
    if (!first)
        return error_out_of_memory(err);
    *difference = fingerprint_difference(fingerprint, first);
    json_decref(first);
    return true;
}

static void warn(const struct answer *answers, uint32_t rank_count, struct messages *messages) {
    uint32_t cramped_count = 0, differing_count = 0, differing_index = 0;
    for (uint32_t index = rank_count; index-- > 0;) {
        cramped_count += answers[index].is_cramped;
        if (*answers[index].difference.text) {
            differing_count++;
            differing_index = index;
        }
    }
    if (cramped_count > 0)
        messages_add(messages, MESSAGE_WARNING, (struct place){0},
                     "%u of %u ranks are bound to one core each; give mpirun --bind-to none or "
                     "srun --cpus-per-task, or say --threads 1 if that is meant",
                     cramped_count, rank_count);
    if (differing_count > 0)
        messages_add(messages, MESSAGE_WARNING, (struct place){0},
                     "%u of %u ranks see different input files or settings from rank 0, so their "
                     "frames may not match: on rank %u (%s), %s",
                     differing_count, rank_count, differing_index, answers[differing_index].host,
                     answers[differing_index].difference.text);
}

/* Threads that outnumber the cores would spend their time waiting for each other at barriers. */
static void divide_cores(const struct answer *answers, uint32_t rank_count, uint32_t own_index) {
    const struct answer *own = &answers[own_index];
    int sharer_count = 1, earlier_count = 0;
    for (uint32_t index = 0; index < rank_count; index++) {
        if (index != own_index && strcmp(answers[index].host, own->host) == 0 &&
            CPU_EQUAL(&answers[index].processors, &own->processors)) {
            sharer_count++;
            earlier_count += index < own_index;
        }
    }
    int usable_count = omp_get_num_procs();
    int share = usable_count / sharer_count + (earlier_count < usable_count % sharer_count);
    omp_set_num_threads(share > 0 ? share : 1);
}

bool roll_call_take(struct ranks *ranks, const json_t *fingerprint, bool has_chosen_threads,
                    struct roll_call *result, struct messages *messages, struct error *err) {
    bool wants_one_thread = has_chosen_threads && omp_get_max_threads() == 1;
    struct answer own = {.is_cramped = !wants_one_thread && is_bound_to_one_core()};
    (void)gethostname(own.host, sizeof own.host - 1);
    (void)sched_getaffinity(0, sizeof own.processors, &own.processors);
    if (!compare_with_first(ranks, fingerprint, &own.difference, err))
        return false;
    struct answer *answers = array_create(ranks_count(ranks), sizeof *answers);
    if (!answers)
        return error_out_of_memory(err);
    ranks_all_gather(ranks, &own, sizeof own, answers);
    if (ranks_index(ranks) == 0)
        warn(answers, ranks_count(ranks), messages);
    if (!has_chosen_threads)
        divide_cores(answers, ranks_count(ranks), ranks_index(ranks));
    result->local_count = 0;
    for (uint32_t index = 0; index < ranks_count(ranks); index++)
        result->local_count += strcmp(answers[index].host, own.host) == 0;
    free(answers);
    result->are_alike = ranks_first_where(ranks, *own.difference.text) == ranks_count(ranks);
    return true;
}
