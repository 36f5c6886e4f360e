/* Video files, by the ffmpeg program. It is started without a shell, and is given pixels and an
 * open file, so no name of the user's ever reaches its command line. */
#ifndef RENDER_APP_FARM_VIDEO_H
#define RENDER_APP_FARM_VIDEO_H
#include "render/film/image.h"

struct video_options {
    const char *path; /* ends in .mp4, .mov, .webm or .gif */
    uint32_t width, height;
    double frames_per_second;
    bool has_alpha; /* which .mov and .webm keep; the others lie over black */
};

/* Gives the picture at `index` as a screen should show it, at the video's size, for the caller to
 * destroy. On failure fills err and returns NULL. */
typedef struct image *video_source(void *context, uint32_t index, struct error *err);

/* Tries all that can be tried without frames: the name, the folder, ffmpeg and its encoder. */
bool video_check(struct video_options options, struct error *err);
/* The file appears with every picture or not at all. */
bool video_write(struct video_options options, uint32_t picture_count, video_source *source,
                 void *context, struct error *err);
#endif
