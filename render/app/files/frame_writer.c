#include "render/app/files/frame_writer.h"

#include <pthread.h>
#include <stdlib.h>

#include "radiosity/base/statistics.h"

/* A PNG takes one core a small share of the work that its frame took, so one encoder keeps up with
 * several rendering threads. Each slot holds a whole image, hence the limit. */
enum { THREADS_PER_ENCODER = 8, SLOT_LIMIT = 18 };

/* While `has_thread` is set, the fields above it belong to that thread. */
struct slot {
    struct image *image;
    const struct frame_writer_options *options;
    uint32_t frame;
    bool is_submitted; /* and not yet collected */
    bool written;
    double seconds;
    struct error error;

    bool has_thread;
    pthread_t thread;
};

struct frame_writer {
    struct frame_writer_options options;
    double seconds;
    uint32_t slot_count, next_slot_index;
    struct slot slots[SLOT_LIMIT];
};

static void *slot_write(void *argument) {
    struct slot *slot = argument;
    double start = statistics_clock();
    slot->written =
        slot->options->write(slot->options->context, slot->frame, slot->image, &slot->error);
    slot->seconds = statistics_clock() - start;
    return NULL;
}

/* Waits for the slot's write, if it has one, and returns how that went. */
static bool collect(struct frame_writer *writer, struct slot *slot, struct error *err) {
    if (slot->has_thread)
        (void)pthread_join(slot->thread, NULL);
    slot->has_thread = false;
    if (!slot->is_submitted)
        return true;
    slot->is_submitted = false;
    writer->seconds += slot->seconds;
    if (!slot->written)
        *err = slot->error;
    return slot->written;
}

struct frame_writer *frame_writer_create(struct frame_writer_options options, struct error *err) {
    struct frame_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        error_out_of_memory(err);
        return NULL;
    }
    uint32_t wanted = options.thread_count > 1 ? 2 + options.thread_count / THREADS_PER_ENCODER : 1;
    writer->slot_count = wanted < SLOT_LIMIT ? wanted : SLOT_LIMIT;
    writer->options = options;
    return writer;
}

void frame_writer_destroy(struct frame_writer *writer) {
    if (!writer)
        return;
    struct error ignored;
    for (uint32_t index = 0; index < writer->slot_count; index++) {
        (void)collect(writer, &writer->slots[index], &ignored);
        image_destroy(writer->slots[index].image);
    }
    free(writer);
}

struct image *frame_writer_acquire(struct frame_writer *writer, struct error *err) {
    struct slot *slot = &writer->slots[writer->next_slot_index];
    if (!collect(writer, slot, err))
        return NULL;
    if (!slot->image)
        slot->image = image_create(writer->options.width, writer->options.height, err);
    return slot->image;
}

bool frame_writer_submit(struct frame_writer *writer, uint32_t frame, struct error *err) {
    struct slot *slot = &writer->slots[writer->next_slot_index];
    slot->options = &writer->options;
    slot->frame = frame;
    slot->is_submitted = true;
    writer->next_slot_index = (writer->next_slot_index + 1) % writer->slot_count;
    slot->has_thread =
        writer->slot_count > 1 && pthread_create(&slot->thread, NULL, slot_write, slot) == 0;
    if (slot->has_thread)
        return true;
    slot_write(slot);
    return collect(writer, slot, err);
}

bool frame_writer_finish(struct frame_writer *writer, struct error *err) {
    /* Oldest first, so that the error names the first frame that failed. */
    for (uint32_t age = 0; age < writer->slot_count; age++) {
        uint32_t index = (writer->next_slot_index + age) % writer->slot_count;
        if (!collect(writer, &writer->slots[index], err))
            return false;
    }
    return true;
}

double frame_writer_seconds(const struct frame_writer *writer) {
    return writer->seconds;
}
