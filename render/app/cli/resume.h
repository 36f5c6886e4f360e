/* Which frames are still to be rendered. */
#ifndef RENDER_APP_CLI_RESUME_H
#define RENDER_APP_CLI_RESUME_H
#include "render/app/cli/sequence.h"

/* Fills `due`, which may come out empty: all of the sequence's frames, or under --resume those that
 * cannot be kept. Notes say which of them exist already, and why they are rendered again. */
bool resume_choose_frames(const struct sequence *sequence, struct frame_list *due,
                          struct messages *messages, struct error *err);
#endif
