#include "render/app/cli/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "render/app/cli/report.h"

enum { BAR_WIDTH = 24 };

/* Back to the start of the line, and erase it. */
static const char erase_line[] = "\r\033[K";

enum progress_style progress_style_for(FILE *stream) {
    const char *terminal = getenv("TERM");
    bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    return isatty(fileno(stream)) && !is_dumb ? PROGRESS_BAR : PROGRESS_LINES;
}

/* The first frame also pays for lighting that later ones reuse, so it is left out once it can be.
 */
static double seconds_left(const struct progress *progress) {
    double pace =
        progress->done_count > 1
            ? (progress->last_done_time - progress->first_done_time) / (progress->done_count - 1)
            : progress->last_done_time - progress->start_time;
    return pace * (progress->frame_count - progress->done_count);
}

static void print_time_left(const struct progress *progress) {
    if (progress->done_count == 0 || progress->done_count == progress->frame_count)
        return;
    long seconds = lround(ceil(seconds_left(progress)));
    if (seconds >= 3600)
        (void)fprintf(progress->stream, ", %ld:%02ld:%02ld left", seconds / 3600, seconds / 60 % 60,
                      seconds % 60);
    else
        (void)fprintf(progress->stream, ", %ld:%02ld left", seconds / 60, seconds % 60);
}

static void draw_bar(struct progress *progress) {
    uint64_t filled = (uint64_t)BAR_WIDTH * progress->done_count / progress->frame_count;
    char bar[BAR_WIDTH + 1] = {0};
    for (size_t column = 0; column < BAR_WIDTH; column++)
        bar[column] = column < filled ? '#' : '.';
    (void)fprintf(progress->stream, "%s[%s] %u of %u", erase_line, bar, progress->done_count,
                  progress->frame_count);
    print_time_left(progress);
    (void)fflush(progress->stream);
    progress->bar_is_showing = true;
}

struct progress progress_start(FILE *stream, enum progress_style style, uint32_t frame_count,
                               double now) {
    struct progress progress = {.stream = stream,
                                .style = style,
                                .frame_count = frame_count,
                                .start_time = now,
                                .last_done_time = now};
    if (style == PROGRESS_BAR)
        draw_bar(&progress);
    return progress;
}

void progress_advance(struct progress *progress, uint32_t frame, const char *path, double now) {
    double frame_seconds = now - progress->last_done_time;
    progress->last_done_time = now;
    if (progress->done_count++ == 0)
        progress->first_done_time = now;
    if (progress->style == PROGRESS_BAR)
        draw_bar(progress);
    if (progress->style != PROGRESS_LINES)
        return;
    (void)fprintf(progress->stream, "frame %u (%u of %u) in %.2f s", frame, progress->done_count,
                  progress->frame_count, frame_seconds);
    print_time_left(progress);
    (void)fprintf(progress->stream, ": %s\n", path);
}

void progress_hide(struct progress *progress) {
    if (!progress->bar_is_showing)
        return;
    (void)fputs(erase_line, progress->stream);
    (void)fflush(progress->stream);
    progress->bar_is_showing = false;
}

void progress_finish(struct progress *progress, const char *last_path, double now) {
    progress_hide(progress);
    if (progress->style == PROGRESS_BAR)
        (void)fprintf(progress->stream, "%u frame%s in %.1f s%s %s\n", progress->done_count,
                      plural(progress->done_count), now - progress->start_time,
                      progress->done_count > 1 ? ", up to" : ":", last_path);
}
