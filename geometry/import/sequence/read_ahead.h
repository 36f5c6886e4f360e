/* Reads the step that a sequence is likely to need next, on a thread of its own, while a frame is
 * drawn. A wrong guess costs only the reading. Private to this folder. */
#ifndef GEOMETRY_IMPORT_SEQUENCE_READ_AHEAD_H
#define GEOMETRY_IMPORT_SEQUENCE_READ_AHEAD_H
#include "geometry/import/sequence/sequence.h"

/* Starts zeroed. For one caller at a time. */
struct read_ahead {
    uint32_t last_step, request_count;
    int64_t last_stride;

    bool has_thread; /* which owns what follows */
    pthread_t thread;
    const struct sequence *sequence;
    uint32_t step;
    bool has_textures;
    struct sketch *sketch;
};

/* As survey_read_again. */
struct sketch *read_ahead_get(struct read_ahead *ahead, const struct sequence *sequence,
                              uint32_t step, bool needs_textures, struct error *err);
/* Waits for the thread, and frees what it has read. */
void read_ahead_clear(struct read_ahead *ahead);
#endif
