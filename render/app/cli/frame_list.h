/* The frames that --frames chooses. */
#ifndef RENDER_APP_CLI_FRAME_LIST_H
#define RENDER_APP_CLI_FRAME_LIST_H
#include <stdint.h>

#include "geometry/base/error.h"

struct frame_list {
    uint32_t *frames; /* rising, each once */
    uint32_t count;
};

/* `text` is such as "1,10-40x2", or NULL for every frame up to `last_frame`. The list that
 * comes of it is never empty. */
bool frame_list_parse(struct frame_list *list, const char *text, uint32_t last_frame,
                      struct error *err);
void frame_list_release(struct frame_list *list); /* accepts a zeroed list */
#endif
