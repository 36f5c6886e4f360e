/* A bar with the time left on a terminal, and one plain line for each frame elsewhere. */
#ifndef RENDER_APP_CLI_PROGRESS_H
#define RENDER_APP_CLI_PROGRESS_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum progress_style { PROGRESS_NONE, PROGRESS_LINES, PROGRESS_BAR };

/* Times are readings of any one clock, in seconds. */
struct progress {
    FILE *stream;
    enum progress_style style;
    uint32_t frame_count, done_count;
    double start_time, first_done_time, last_done_time;
    bool bar_is_showing;
};

/* A bar if the stream is a terminal that can redraw one, else lines. */
enum progress_style progress_style_for(FILE *stream);
struct progress progress_start(FILE *stream, enum progress_style style, uint32_t frame_count,
                               double now);
void progress_advance(struct progress *progress, uint32_t frame, const char *path, double now);
/* Takes the bar off the screen until the next frame, so that something else can be printed. */
void progress_hide(struct progress *progress);
/* Puts a summary in the bar's place. */
void progress_finish(struct progress *progress, const char *last_path, double now);
#endif
