#include "geometry/import/sequence/sequence.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/sequence/read_ahead.h"
#include "geometry/import/sequence/survey.h"

/* Times are printed to six digits or six decimals. Without this allowance a step meant for a frame
 * would show one frame late, wherever the earlier step holds. */
#define TIME_ROUNDING_SHARE 5e-6
#define TIME_ROUNDING 5e-7
#define MOST_ROUNDING_OF_A_STEP 0.01

/* The sketches last used, the latest first: two for each user to blend, and one for a shutter that
 * is open as a step passes. */
struct sequence_cache {
    pthread_mutex_t lock;
    struct slot {
        struct sketch *sketch; /* NULL if the slot is free */
        uint32_t step;
        bool lacks_textures;
    } * slots;
    size_t count, capacity;
    struct read_ahead ahead;
};

static bool add_slots(struct sequence_cache *cache, size_t count) {
    if (!ARRAY_RESERVE(cache->slots, cache->capacity, cache->count + count))
        return false;
    for (; count > 0; count--)
        cache->slots[cache->count++] = (struct slot){0};
    return true;
}

static bool group_files(struct sequence *sequence) {
    const struct listing *listing = &sequence->listing;
    sequence->steps = array_create(listing->count, sizeof *sequence->steps);
    sequence->paths = (const char **)array_create(listing->count, sizeof *sequence->paths);
    if (!sequence->steps || !sequence->paths)
        return false;
    for (size_t index = 0; index < listing->count; index++) {
        const struct listed_file *file = &listing->files[index];
        sequence->paths[index] = file->path;
        if (index == 0 || file->time != file[-1].time)
            sequence->steps[sequence->step_count++] =
                (struct sequence_step){.time = listing->has_times ? file->time : (double)index,
                                       .paths = &sequence->paths[index]};
        sequence->steps[sequence->step_count - 1].path_count++;
    }
    return true;
}

static bool read_sequence(struct sequence *sequence, struct inputs *inputs,
                          struct messages *messages, struct error *err) {
    if (!listing_read(&sequence->listing, sequence->options.path, inputs, err))
        return false;
    if (!sequence->cache || !add_slots(sequence->cache, 1) || !group_files(sequence))
        return error_out_of_memory(err);
    return survey_steps(sequence, inputs, messages, &sequence->cache->slots->sketch, err);
}

struct sequence *sequence_open(struct sequence_options options, struct inputs *inputs,
                               struct messages *messages, struct error *err) {
    struct sequence *sequence = malloc(sizeof *sequence);
    if (!sequence) {
        (void)error_out_of_memory(err);
        return NULL;
    }
    *sequence = (struct sequence){.options = options,
                                  .fields = fields_default(),
                                  .bounds = {interval_empty(), interval_empty(), interval_empty()},
                                  .cache = calloc(1, sizeof *sequence->cache)};
    if (read_sequence(sequence, inputs, messages, err))
        return sequence;
    sequence_destroy(sequence);
    return NULL;
}

void sequence_forget(const struct sequence *sequence) {
    if (sequence->cache)
        read_ahead_clear(&sequence->cache->ahead);
    for (size_t index = 0; sequence->cache && index < sequence->cache->count; index++) {
        sketch_destroy(sequence->cache->slots[index].sketch);
        sequence->cache->slots[index].sketch = NULL;
    }
}

void sequence_destroy(struct sequence *sequence) {
    if (!sequence)
        return;
    sequence_forget(sequence);
    if (sequence->cache)
        free(sequence->cache->slots);
    free(sequence->cache);
    field_names_clear(&sequence->fields.names);
    free(sequence->steps);
    free((void *)sequence->paths);
    listing_clear(&sequence->listing);
    free(sequence);
}

bool sequence_add_user(struct sequence *sequence) {
    return add_slots(sequence->cache, 2);
}

/* `rounding` is how far short of 1 the share may be for the later step to have come. */
static struct sequence_moment between(const struct sequence *sequence, uint32_t earlier,
                                      double share, double rounding) {
    const struct sequence_step *first = &sequence->steps[earlier], *second = first + 1;
    struct sequence_moment held = {earlier, earlier, first->rest_step, 0};
    if (share <= 0 || earlier + 1 == sequence->step_count)
        return held;
    if (!digest_equal(first->summary.topology, second->summary.topology))
        return share < 1 - fmin(rounding, MOST_ROUNDING_OF_A_STEP)
                   ? held
                   : (struct sequence_moment){earlier + 1, earlier + 1, second->rest_step, 0};
    bool opens_faces = second->summary.collapsed_count < first->summary.collapsed_count;
    return (struct sequence_moment){
        earlier, earlier + 1,
        opens_faces || share >= 1 - TIME_ROUNDING ? second->rest_step : first->rest_step, share};
}

struct sequence_moment sequence_at_time(const struct sequence *sequence, double time) {
    const struct sequence_step *steps = sequence->steps;
    uint32_t earlier = 0;
    for (uint32_t end = sequence->step_count; end - earlier > 1;) {
        uint32_t middle = earlier + (end - earlier) / 2;
        *(steps[middle].time <= time ? &earlier : &end) = middle;
    }
    if (earlier + 1 == sequence->step_count)
        return between(sequence, earlier, 0, 0);
    double gap = steps[earlier + 1].time - steps[earlier].time;
    return between(sequence, earlier, (time - steps[earlier].time) / gap,
                   fmax(TIME_ROUNDING, TIME_ROUNDING_SHARE * fabs(time)) / gap);
}

struct sequence_moment sequence_at_position(const struct sequence *sequence, double position) {
    position = interval_clamp((struct interval){0, sequence->step_count - 1}, position);
    return between(sequence, (uint32_t)position, position - floor(position),
                   TIME_ROUNDING_SHARE * position);
}

/* Brings the step to the first slot. The oldest goes before a new one comes. */
static struct slot *fetch(const struct sequence *sequence, uint32_t step, bool needs_textures,
                          struct error *err) {
    struct slot *slots = sequence->cache->slots;
    size_t index = 0;
    while (index + 1 < sequence->cache->count &&
           !(slots[index].sketch && slots[index].step == step))
        index++;
    struct slot slot = slots[index];
    for (; index > 0; index--)
        slots[index] = slots[index - 1];
    if (!slot.sketch || slot.step != step || (needs_textures && slot.lacks_textures)) {
        sketch_destroy(slot.sketch);
        slot = (struct slot){
            read_ahead_get(&sequence->cache->ahead, sequence, step, needs_textures, err), step,
            !needs_textures};
    }
    *slots = slot;
    return slot.sketch ? slots : NULL;
}

struct mesh *sequence_make_mesh(const struct sequence *sequence, uint32_t step,
                                struct sketch_blend style, struct error *err) {
    struct place place = {sequence->steps[step].paths[0], 0};
    struct mesh *mesh = NULL;
    (void)pthread_mutex_lock(&sequence->cache->lock);
    struct slot *slot = fetch(sequence, step, true, err);
    if (slot) {
        style.earlier = style.later = slot->sketch;
        mesh = sketch_make_mesh(&style, place, err);
    }
    if (mesh) {
        mesh->textures = slot->sketch->textures;
        slot->sketch->textures = NULL;
        slot->lacks_textures = mesh->textures;
    }
    (void)pthread_mutex_unlock(&sequence->cache->lock);
    if (!mesh || mesh->triangle_count > 0)
        return mesh;
    mesh_destroy(mesh);
    (void)error_set(err, ERROR_INPUT, place, "no face has any area");
    return NULL;
}

bool sequence_pose(const struct sequence *sequence, struct sequence_moment moment,
                   struct sketch_blend style, bool poses_shape, bool poses_vertex_data,
                   struct mesh *mesh, struct error *err) {
    (void)pthread_mutex_lock(&sequence->cache->lock);
    const struct slot *slot = fetch(sequence, moment.earlier, false, err);
    style.earlier = slot ? slot->sketch : NULL;
    slot = slot ? fetch(sequence, moment.later, false, err) : NULL;
    style.later = slot ? slot->sketch : NULL;
    style.later_share = moment.later_share;
    if (slot && poses_shape)
        sketch_pose_shape(&style, mesh);
    if (slot && poses_vertex_data)
        sketch_pose_vertex_data(&style, mesh);
    (void)pthread_mutex_unlock(&sequence->cache->lock);
    return slot;
}
