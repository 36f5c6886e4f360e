/* Many pictures of one shape on one sheet, each with a caption. */
#ifndef RENDER_APP_REPORT_CONTACT_SHEET_H
#define RENDER_APP_REPORT_CONTACT_SHEET_H
#include "render/film/image.h"

struct contact_sheet {
    struct image *image; /* the caller destroys it */
    uint32_t tile_width, tile_height;
};

/* `aspect` is the pictures' width over their height. */
bool contact_sheet_open(struct contact_sheet *sheet, size_t count, double aspect,
                        struct error *err);
bool contact_sheet_place(struct contact_sheet *sheet, size_t index, const struct image *picture,
                         struct error *err);
/* Two lines of printable ASCII, which are cut at the tile's edge. */
void contact_sheet_caption(struct contact_sheet *sheet, size_t index, const char *title,
                           const char *remark);
#endif
