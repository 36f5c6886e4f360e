/* Judges the two passes on one generated scene: against the path tracer, and against a twin. */
#ifndef TESTS_AUDIT_TRIAL_H
#define TESTS_AUDIT_TRIAL_H
#include "render/integrators/options.h"
#include "tests/audit/blocks.h"

/* A block may change by this much in a step that is too small to see. */
#define POP_TOLERANCE 0.02

struct trial_options {
    const char *folder;    /* holds generate_pictures, and takes the scripts */
    uint32_t most_samples; /* of the path tracer, for each of its pixels */
    bool leaves_files;     /* the pictures, and the path tracer's batches */
    bool reuses_truth;     /* those batches, if they are of the same script */
    bool skips_twin;
    enum quality quality; /* of the two passes */
};

struct trial {
    uint32_t seed;
    char tags[TAGS_CAPACITY];
    struct block_error blocks[BLOCK_COUNT];
    int worst_block;
    enum verdict verdict; /* of that one */
    uint32_t sample_count;
    float step; /* to the twin, or what is left of it in a sixteenth of the way, if it is large */
    double two_pass_seconds, path_seconds; /* of processor time, without the twin's */
};

/* Leaves SEED.movie in the folder; for a pop, also SEED-before.movie and SEED-after.movie. */
bool trial_run(struct trial *trial, uint32_t seed, const struct trial_options *options,
               struct error *err);
/* The same for a script of one's own, as it stands, at its middle frame and with no twin. Its files
 * are those of seed 0. */
bool trial_run_script(struct trial *trial, const char *path, const struct trial_options *options,
                      struct error *err);
#endif
