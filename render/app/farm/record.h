/* What --resume knows of a frame. Beside DIR/NAME lies DIR/.patchlight/NAME.json:
 *     {"version": 1, "frame": 7, "digest": of the frame's file, "fingerprint": ...}
 * Each frame has its own, so jobs that share a folder never write the same file. The digest ties
 * the two together, whichever of them a crash loses. All calls are safe from several threads. */
#ifndef RENDER_APP_FARM_RECORD_H
#define RENDER_APP_FARM_RECORD_H
#include <stdint.h>

#include "render/app/farm/fingerprint.h"

/* The caller frees it. NULL if memory runs out. */
char *record_path(const char *frame_path);
bool record_write(const char *frame_path, uint32_t frame, struct digest digest,
                  const json_t *fingerprint, struct error *err);
/* True if the file is whole and is that frame of that fingerprint. Otherwise `reason` says why not,
 * or is empty if there is no such file. Also removes what a killed run left of either file. */
bool record_check(const char *frame_path, uint32_t frame, const json_t *fingerprint,
                  struct reason *reason);
#endif
