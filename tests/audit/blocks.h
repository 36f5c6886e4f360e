/* Compares pictures by the means of their blocks. All are in linear light, with white at 1. */
#ifndef TESTS_AUDIT_BLOCKS_H
#define TESTS_AUDIT_BLOCKS_H
#include "tests/audit/generator.h"

#include "geometry/base/vector.h"

/* A mean does not depend on the size of the pixels, so the path tracer draws larger ones. */
enum { THUMB_WIDTH = SCENE_WIDTH / 2, THUMB_HEIGHT = SCENE_HEIGHT / 2, BLOCK_SIDE = 8 };
enum {
    THUMB_PIXELS = THUMB_WIDTH * THUMB_HEIGHT,
    BLOCK_COLUMNS = THUMB_WIDTH / BLOCK_SIDE,
    BLOCK_COUNT = THUMB_PIXELS / (BLOCK_SIDE * BLOCK_SIDE)
};
enum { FEWEST_BATCHES = 4, MOST_BATCHES = 24 };

#define BLOCK_TOLERANCE 0.05

struct thumb {
    vec3 pixels[THUMB_PIXELS];
};

/* Pictures from the path tracer, each with a seed of its own. */
struct truth {
    uint32_t batch_count;
    struct thumb batches[MOST_BATCHES];
};

/* Of the channel that is furthest off. Both are shares of the block's brightest channel. */
struct block_error {
    float error;  /* with its sign */
    float margin; /* within which the path tracer's noise leaves that */
};

enum verdict { VERDICT_RIGHT, VERDICT_IN_DOUBT, VERDICT_WRONG };

uint32_t batch_sample_count(uint32_t index);
void truth_mean(const struct truth *truth, struct thumb *mean);
/* The truth needs FEWEST_BATCHES. */
void blocks_compare(const struct thumb *picture, const struct truth *truth,
                    struct block_error errors[BLOCK_COUNT]);
enum verdict block_verdict(struct block_error block);
/* The mean that a third of the blocks exceed, of those that are not black; 0 if all are. */
float blocks_upper_mean(const struct thumb *thumb);
/* The greatest change of a block between two pictures, as the same kind of share. */
float blocks_step(const struct thumb *first, const struct thumb *second);
#endif
