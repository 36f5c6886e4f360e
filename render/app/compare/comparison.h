/* Pictures against their references: every pair measured and judged, and the sequence as a whole.
 */
#ifndef RENDER_APP_COMPARE_COMPARISON_H
#define RENDER_APP_COMPARE_COMPARISON_H
#include "render/app/compare/flicker.h"
#include "render/app/compare/measure.h"
#include "render/app/compare/pairs.h"
#include "render/app/files/guard.h"

enum { COMPARISON_CAUSE_CAPACITY = 512, COMPARISON_LINK_CAPACITY = 64 };

struct comparison_options {
    const char *paths[SIDE_COUNT]; /* two files or two folders */
    struct measures limits;        /* with none at all, the defaults hold */
    double threshold;
    const char *heat_path;     /* a file, or a folder for folders; NULL for none */
    const char *report_folder; /* takes PNG copies and heat maps for the page; NULL for none */
    bool updates;              /* references that fail or are missing are replaced */
};

enum outcome { OUTCOME_FAILED, OUTCOME_UPDATED, OUTCOME_PASSED, OUTCOME_COUNT };

struct verdict {
    enum outcome outcome;
    struct measures measures;
    char cause[COMPARISON_CAUSE_CAPACITY]; /* why it failed or was updated; else empty */
    bool is_read[SIDE_COUNT];
    bool is_image_sound;    /* read and finite, so fit to be a reference */
    bool is_clipped;        /* floats outside 0..1 met a PNG, which cannot hold them */
    struct flicker flicker; /* of the three frames that end with this one */
};

struct comparison {
    struct comparison_options options;
    struct pairs pairs;
    bool has_default_limits;  /* since the options had none */
    struct verdict *verdicts; /* one for each pair */
    size_t counts[OUTCOME_COUNT];
    struct verdict sequence; /* the means of the measured frames; it fails only by flicker */
    size_t worst_index;      /* of the lowest PSNR; the count of pairs if none was measured */
};

/* Within the report's folder. */
struct comparison_link {
    char text[COMPARISON_LINK_CAPACITY];
};

/* Finds the pairs, and gives the guard every picture that will be read or written. Writes nothing.
 * Release the comparison even on failure. */
bool comparison_plan(struct comparison *comparison, struct comparison_options options,
                     struct guard *guard, struct error *err);
/* A comparison that fails is no error here: see comparison_passes. Of two folders, neither is a
 * picture that cannot be read, which only fails its pair. */
bool comparison_run(struct comparison *comparison, struct error *err);
void comparison_release(struct comparison *comparison);
bool comparison_passes(const struct comparison *comparison);
/* Such as "2 of 40 frames failed". */
struct measure_text comparison_summary(const struct comparison *comparison);

/* "failed", "updated" or "passed". */
const char *outcome_name(enum outcome outcome);
static inline bool verdict_is_measured(const struct verdict *verdict) {
    return !isnan(verdict->measures.values[MEASURE_PSNR]);
}
/* Where the copy of one side of a pair is, or with SIDE_COUNT its heat map. */
struct comparison_link comparison_link(size_t pair_index, enum side side);
#endif
