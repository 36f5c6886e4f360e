/* Encodes and writes frames while the next ones render. It lends out a ring of images, and each
 * comes round again once its file is written. One caller at a time. */
#ifndef RENDER_APP_FILES_FRAME_WRITER_H
#define RENDER_APP_FILES_FRAME_WRITER_H
#include "render/film/image.h"

struct frame_writer_options {
    uint32_t width, height;
    uint32_t thread_count; /* of the renderer; with one, the caller's thread does the writing */
    /* Called once for each frame submitted, on several threads at a time. */
    bool (*write)(void *context, uint32_t frame, struct image *image, struct error *err);
    void *context;
};

struct frame_writer;

/* On failure fills err and returns NULL. */
struct frame_writer *frame_writer_create(struct frame_writer_options options, struct error *err);
/* Lets the frames in flight finish first. Accepts NULL. */
void frame_writer_destroy(struct frame_writer *writer);

/* The image in which to draw the next frame; it may hold an earlier one. Waits until one is free.
 * Fills err and returns NULL if memory runs out or an earlier frame could not be written. */
struct image *frame_writer_acquire(struct frame_writer *writer, struct error *err);
/* Takes back the image last acquired and has it written. A failure may show only in a later call.
 */
bool frame_writer_submit(struct frame_writer *writer, uint32_t frame, struct error *err);
/* Waits for every frame in flight. False if one could not be written. */
bool frame_writer_finish(struct frame_writer *writer, struct error *err);
/* The time that the finished frames took to encode and write, added up. */
double frame_writer_seconds(const struct frame_writer *writer);
#endif
