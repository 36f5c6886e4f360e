/* The file that each frame goes to, from -o, --format and the scene's name. */
#ifndef RENDER_APP_CLI_FRAME_NAMES_H
#define RENDER_APP_CLI_FRAME_NAMES_H
#include <limits.h>

#include "render/app/cli/options.h"

enum { FRAME_PATH_CAPACITY = PATH_MAX };

/* A path is the prefix, the frame number padded with zeros, and the suffix. */
struct frame_names {
    char prefix[FRAME_PATH_CAPACITY], suffix[FRAME_PATH_CAPACITY];
    int digit_count; /* 0 if the one frame has no number */
    enum image_format format;
};

/* `frame_count` is the number of frames to be written. */
bool frame_names_choose(struct frame_names *names, const struct options *options,
                        uint32_t frame_count, struct error *err);
void frame_names_path(const struct frame_names *names, uint32_t frame,
                      char path[FRAME_PATH_CAPACITY]);
/* Whether -o, which may be NULL, names a single file. */
bool frame_names_is_one_picture(const char *output);
#endif
