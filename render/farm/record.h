/* What --resume knows of a frame. Beside DIR/NAME lies DIR/.patchlight/NAME.json:
 *     {"version": 1, "frame": 7, "digest": of the frame's file, "recipe": ...}
 * Each frame has its own, so jobs that share a folder never write the same file. The digest ties
 * the two together, whichever of them a crash loses. Both calls are safe from several threads. */
#ifndef RENDER_FARM_RECORD_H
#define RENDER_FARM_RECORD_H
#include <stdint.h>

#include "render/farm/recipe.h"

bool record_write(const char *frame_path, uint32_t frame, struct digest digest,
                  const json_t *recipe, struct error *err);
/* True if the file is whole and is that frame of that recipe. Otherwise `reason` says why not, or
 * is empty if there is no such file. Also removes what a killed run left of either file. */
bool record_check(const char *frame_path, uint32_t frame, const json_t *recipe,
                  struct reason *reason);
#endif
