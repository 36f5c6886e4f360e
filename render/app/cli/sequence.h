/* The files that a render makes: the frames, their records for --resume, and the video. */
#ifndef RENDER_APP_CLI_SEQUENCE_H
#define RENDER_APP_CLI_SEQUENCE_H
#include "render/app/cli/frame_list.h"
#include "render/app/cli/frame_names.h"
#include "render/app/cli/job.h"
#include "render/app/farm/fingerprint.h"

/* Starts zeroed. */
struct sequence {
    const struct job *job;
    struct frame_list list; /* all that were asked for */
    struct frame_names names;
    uint32_t width, height;
    bool has_alpha;       /* known once there is a renderer */
    struct region region; /* of the picture, which the files hold */
    json_t *fingerprint;
};

/* The job must have recorded its inputs. Touches no file. */
bool sequence_plan(struct sequence *sequence, const struct job *job, struct error *err);
/* Adds every file to the job's guard. Touches none. */
bool sequence_guard(const struct sequence *sequence, struct error *err);
/* Makes the folders, and finds what cannot be written now rather than after hours of rendering.
 * The first rank looks at every file, and each of the others at one. */
bool sequence_prepare(const struct sequence *sequence, uint32_t rank_index, struct error *err);
/* Writes the frame and its record; the image is spoilt. Safe from several threads at once. */
bool sequence_write_frame(const struct sequence *sequence, uint32_t frame, struct image *image,
                          struct error *err);
/* From the frames' files, whoever made them. */
bool sequence_write_video(struct sequence *sequence, struct error *err);
void sequence_release(struct sequence *sequence);
#endif
