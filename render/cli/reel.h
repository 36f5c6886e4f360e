/* The files that a render makes: the frames, their records for --resume, and the video. */
#ifndef RENDER_CLI_REEL_H
#define RENDER_CLI_REEL_H
#include "render/cli/frame_list.h"
#include "render/cli/frame_names.h"
#include "render/cli/job.h"
#include "render/farm/recipe.h"

/* Starts zeroed. */
struct reel {
    const struct job *job;
    struct frame_list list; /* all that were asked for */
    struct frame_names names;
    uint32_t width, height;
    json_t *recipe;
};

/* The job must have recorded its inputs. Touches no file. */
bool reel_plan(struct reel *reel, const struct job *job, struct error *err);
/* Makes the folders, and finds what cannot be written now rather than after hours of rendering.
 * The first rank looks at every file, and each of the others at one. */
bool reel_prepare(const struct reel *reel, uint32_t rank_index, struct error *err);
/* Writes the frame and its record; the image is spoilt. Safe from several threads at once. */
bool reel_write_frame(const struct reel *reel, uint32_t frame, struct image *image,
                      struct error *err);
/* From the frames' files, whoever made them. */
bool reel_write_video(struct reel *reel, struct error *err);
void reel_release(struct reel *reel);
#endif
