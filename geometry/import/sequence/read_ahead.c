#include "geometry/import/sequence/read_ahead.h"

#include <omp.h>

#include "geometry/import/assimp/isolation.h"
#include "geometry/import/mesh_file.h"
#include "geometry/import/sequence/survey.h"

/* A failure is met again, and reported, if the step is really needed. */
static void *read_guess(void *argument) {
    struct read_ahead *ahead = argument;
    struct error ignored;
    isolation_begin_work();
    omp_set_num_threads(1);
    ahead->sketch = survey_read_again(ahead->sequence, ahead->step, ahead->has_textures, &ignored);
    isolation_end_work();
    return NULL;
}

static struct sketch *collect(struct read_ahead *ahead) {
    if (!ahead->has_thread)
        return NULL;
    (void)pthread_join(ahead->thread, NULL);
    ahead->has_thread = false;
    return ahead->sketch;
}

void read_ahead_clear(struct read_ahead *ahead) {
    sketch_destroy(collect(ahead));
}

/* Frames that skip files and blend two take strides of 1 and n by turns, so the guess repeats the
 * stride before last. A single frame makes too few requests to start one. Assimp's child could
 * inherit a lock from the threads that draw. */
static void guess(struct read_ahead *ahead, const struct sequence *sequence, uint32_t step,
                  bool needs_textures) {
    int64_t next = step + ahead->last_stride;
    ahead->last_stride = (int64_t)step - ahead->last_step;
    ahead->last_step = step;
    if (++ahead->request_count < 3 || omp_get_max_threads() == 1 || next == step || next < 0 ||
        next >= sequence->step_count || mesh_file_needs_assimp(sequence->steps[next].paths[0]))
        return;
    ahead->sequence = sequence;
    ahead->step = (uint32_t)next;
    ahead->has_textures = needs_textures;
    ahead->has_thread = pthread_create(&ahead->thread, NULL, read_guess, ahead) == 0;
}

struct sketch *read_ahead_get(struct read_ahead *ahead, const struct sequence *sequence,
                              uint32_t step, bool needs_textures, struct error *err) {
    bool is_guessed = ahead->step == step && ahead->has_textures == needs_textures;
    struct sketch *sketch = is_guessed ? collect(ahead) : NULL;
    if (!sketch)
        sketch = survey_read_again(sequence, step, needs_textures, err);
    read_ahead_clear(ahead);
    guess(ahead, sequence, step, needs_textures);
    return sketch;
}
