/* `make audit`: judges many generated scenes, each in a process of its own, and reports. */
#include <getopt.h>
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/audit/trial.h"

enum { MOST_SCENES = 100000, MOST_SECONDS = 600, SHOWN_SCRIPT_COUNT = 3 };
/* Of the scenes, these must be right, and as many must not pop. */
#define GOAL 0.99

static const char usage[] =
    "Usage: audit [options] SEED|FIRST-LAST...   or   audit [options] SCRIPT.movie\n"
    "  --out DIR     an existing folder for scripts and pictures (out/audit)\n"
    "  --jobs N      scenes at a time (one for each core)\n"
    "  --samples N   the most for a pixel of the path tracer, in a scene in doubt (500)\n"
    "  --reuse       keep the path tracer's results from an earlier run\n"
    "  --draft       judge that quality, not the default\n"
    "  --no-twin     do not look for pops\n";

struct outcome {
    struct trial trial;
    bool is_done; /* if not, it crashed, hung or was refused */
};

struct audit {
    struct trial_options options;
    long job_count;
    const char *script;
    struct outcome *outcomes; /* shared with the processes */
    size_t count;
};

static bool add_seeds(struct audit *audit, const char *text) {
    char *end = NULL;
    unsigned long first = strtoul(text, &end, 10),
                  last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
    if (*end || last < first || last > INT_MAX || last - first >= MOST_SCENES - audit->count)
        return false;
    while (first <= last)
        audit->outcomes[audit->count++].trial.seed = (uint32_t)first++;
    return true;
}

static bool read_arguments(struct audit *audit, int count, char **words) {
    static const struct option known[] = {{"out", 1, NULL, 'o'},
                                          {"jobs", 1, NULL, 'j'},
                                          {"samples", 1, NULL, 's'},
                                          {"reuse", 0, NULL, 'r'},
                                          {"no-twin", 0, NULL, 't'},
                                          {"draft", 0, NULL, 'd'},
                                          {0}};
    for (int letter; (letter = getopt_long(count, words, "", known, NULL)) != -1;) {
        if (letter == '?')
            return false;
        if (letter == 'o')
            audit->options.folder = optarg;
        if (letter == 'j')
            audit->job_count = strtol(optarg, NULL, 10);
        if (letter == 'd')
            audit->options.quality = QUALITY_DRAFT;
        if (letter == 's')
            audit->options.most_samples = (uint32_t)strtoul(optarg, NULL, 10);
        audit->options.reuses_truth |= letter == 'r';
        audit->options.skips_twin |= letter == 't';
    }
    if (optind + 1 == count && strstr(words[optind], ".movie")) {
        audit->script = words[optind++];
        audit->count = 1;
    }
    while (optind < count)
        if (!add_seeds(audit, words[optind++]))
            return false;
    return audit->count && audit->job_count > 0;
}

static void print_trial(const struct trial *trial) {
    static const char *const verdicts[] = {"right", "doubt", "WRONG"};
    struct block_error worst = trial->blocks[trial->worst_block];
    printf("%5u %s %+6.1f%% +-%4.1f at %d,%d  step %4.1f%%%s  %4u spp %4.1f+%4.1f s %s\n",
           trial->seed, verdicts[trial->verdict], 100.0 * worst.error, 100.0 * worst.margin,
           trial->worst_block % BLOCK_COLUMNS, trial->worst_block / BLOCK_COLUMNS,
           100.0 * trial->step, trial->step > POP_TOLERANCE ? " POP" : "    ", trial->sample_count,
           trial->two_pass_seconds, trial->path_seconds, trial->tags);
}

/* Index `count` stands for the pictures, which come first. Never returns. */
static void work(const struct audit *audit, size_t index) {
    struct error err = {0};
    struct outcome *outcome = &audit->outcomes[index];
    omp_set_num_threads(1);
    (void)setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});
    outcome->is_done = index == audit->count ? generate_pictures(audit->options.folder, &err)
                       : audit->script
                           ? trial_run_script(&outcome->trial, audit->script, &audit->options, &err)
                           : trial_run(&outcome->trial, outcome->trial.seed, &audit->options, &err);
    if (!outcome->is_done)
        printf("%s:%zu: %s\n", err.file, err.line, err.cause);
    else if (index < audit->count)
        print_trial(&outcome->trial);
    _exit(fflush(stdout) != 0);
}

/* This process starts no thread, so it may fork. */
static void run_jobs(const struct audit *audit, size_t first, size_t end) {
    for (size_t index = first; index < end; index++) {
        if (index - first >= (size_t)audit->job_count)
            (void)wait(NULL);
        if (fork() == 0)
            work(audit, index);
    }
    while (wait(NULL) > 0) {
    }
}

/* By how much it surely exceeds a tolerance, as a share of that. */
static double excess(const struct outcome *outcome) {
    const struct trial *trial = &outcome->trial;
    struct block_error worst = trial->blocks[trial->worst_block];
    return outcome->is_done && !isnan(worst.error)
               ? fmax((fabsf(worst.error) - worst.margin) / BLOCK_TOLERANCE,
                      trial->step / POP_TOLERANCE)
               : INFINITY;
}

static int worst_first(const void *first, const void *second) {
    double one = excess(first), other = excess(second);
    return (one < other) - (one > other);
}

static void print_script(const struct audit *audit, uint32_t seed) {
    char path[PATH_MAX], text[SCRIPT_CAPACITY];
    (void)snprintf(path, sizeof path, "%s/%u.movie", audit->options.folder, seed);
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    int length = (int)fread(text, 1, sizeof text, file);
    printf("\n---- %s\n%.*s", path, length, text);
    (void)fclose(file);
}

static void print_worst(const struct audit *audit) {
    size_t count = 0;
    qsort(audit->outcomes, audit->count, sizeof *audit->outcomes, worst_first);
    while (count < audit->count && excess(&audit->outcomes[count]) > 1)
        count++;
    for (size_t index = 0; index < count && index < SHOWN_SCRIPT_COUNT; index++)
        print_script(audit, audit->outcomes[index].trial.seed);
    printf("\nScenes that fail, from the worst:\n");
    for (const struct outcome *outcome = audit->outcomes; outcome < audit->outcomes + count;
         outcome++)
        if (outcome->is_done)
            print_trial(&outcome->trial);
        else
            printf("%5u did not finish\n", outcome->trial.seed);
}

static void print_share(const char *what, size_t count, size_t total) {
    printf("%5.1f%%  %5zu of %5zu  %s\n", 100.0 * (double)count / (double)total, count, total,
           what);
}

/* Returns whether the goal is met. */
static bool print_totals(const struct audit *audit) {
    size_t right = 0, sure = 0, near = 0, steady = 0, doubtful_blocks = 0;
    for (size_t index = 0; index < audit->count; index++) {
        const struct trial *trial = &audit->outcomes[index].trial;
        if (!audit->outcomes[index].is_done)
            continue;
        bool is_near = true;
        for (int block = 0; block < BLOCK_COUNT; block++) {
            doubtful_blocks += block_verdict(trial->blocks[block]) == VERDICT_IN_DOUBT;
            is_near = is_near && fabsf(trial->blocks[block].error) <= BLOCK_TOLERANCE;
        }
        right += trial->verdict != VERDICT_WRONG;
        sure += trial->verdict == VERDICT_RIGHT;
        near += is_near;
        steady += trial->step <= POP_TOLERANCE;
    }
    printf("\n");
    print_share("scenes have every block within 5%, or within the noise of that", right,
                audit->count);
    print_share("have every block within 5% as measured, noise and all", near, audit->count);
    print_share("have every block within 5% for sure", sure, audit->count);
    print_share("blocks are too noisy to judge", doubtful_blocks, audit->count * BLOCK_COUNT);
    if (!audit->options.skips_twin)
        print_share("scenes do not pop", steady, audit->count);
    return (double)(right < steady ? right : steady) >= GOAL * (double)audit->count;
}

int main(int count, char **words) {
    struct audit audit = {
        {"out/audit", .most_samples = 500, .leaves_files = true, .quality = QUALITY_GOOD},
        .job_count = omp_get_num_procs()};
    audit.outcomes = mmap(NULL, (MOST_SCENES + 1) * sizeof *audit.outcomes, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (audit.outcomes == MAP_FAILED || !read_arguments(&audit, count, words)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    run_jobs(&audit, audit.count, audit.count + 1);
    if (!audit.outcomes[audit.count].is_done)
        return 2;
    run_jobs(&audit, 0, audit.count);
    if (audit.script)
        return excess(audit.outcomes) > 1;
    print_worst(&audit);
    return !print_totals(&audit);
}
