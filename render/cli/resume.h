/* Which frames are still to be rendered. */
#ifndef RENDER_CLI_RESUME_H
#define RENDER_CLI_RESUME_H
#include "render/cli/reel.h"

/* Fills `due`, which may come out empty: all of the reel's frames, or under --resume those that
 * cannot be kept. Notes say which of them exist already, and why they are rendered again. */
bool resume_choose_frames(const struct reel *reel, struct frame_list *due,
                          struct messages *messages, struct error *err);
#endif
