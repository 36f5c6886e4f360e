/* A rendered frame as EXR, with what a compositor needs in its header: the primaries, the frame
 * rate, the camera and the names behind its ids. */
#ifndef RENDER_APP_FILES_EXR_FRAME_H
#define RENDER_APP_FILES_EXR_FRAME_H
#include "geometry/motion/movie.h"
#include "render/app/files/exr_file.h"

struct exr_frame {
    const struct movie *movie;
    double time;
    bool is_half;
    /* The size of the whole picture, and where the image begins in it. */
    uint32_t width, height, left, top;
};

bool exr_frame_write(const struct exr_frame *frame, const struct image *image,
                     struct output_file *file, struct error *err);
#endif
