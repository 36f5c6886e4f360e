#include "render/app/report/contact_sheet.h"

#include <stb/stb_easy_font.h>
#include <stb/stb_image_resize.h>

/* In pixels. A picture is scaled to fit a square of TILE_SIDE. */
enum { COLUMN_COUNT = 4, TILE_SIDE = 400, GAP = 12, DOT = 2, LINE_HEIGHT = 11 * DOT };
enum { CAPTION_HEIGHT = 2 * LINE_HEIGHT + GAP / 2, STROKE_LIMIT = 512 };

static vec3 *tile_corner(const struct contact_sheet *sheet, size_t index) {
    size_t left = GAP + index % COLUMN_COUNT * (TILE_SIDE + GAP),
           top = GAP + index / COLUMN_COUNT * (sheet->tile_height + CAPTION_HEIGHT + GAP);
    return sheet->image->pixels + top * sheet->image->width + left;
}

bool contact_sheet_open(struct contact_sheet *sheet, size_t count, double aspect,
                        struct error *err) {
    uint32_t row_count = (uint32_t)(count + COLUMN_COUNT - 1) / COLUMN_COUNT;
    sheet->tile_width = (uint32_t)ceil(TILE_SIDE * fmin(aspect, 1));
    sheet->tile_height = (uint32_t)ceil(TILE_SIDE / fmax(aspect, 1));
    sheet->image = image_create(GAP + COLUMN_COUNT * (TILE_SIDE + GAP),
                                GAP + row_count * (sheet->tile_height + CAPTION_HEIGHT + GAP), err);
    if (!sheet->image)
        return false;
    for (size_t index = 0; index < (size_t)sheet->image->width * sheet->image->height; index++)
        sheet->image->pixels[index] = vec3_make(0.013f, 0.014f, 0.019f);
    return true;
}

bool contact_sheet_place(struct contact_sheet *sheet, size_t index, const struct image *picture,
                         struct error *err) {
    return stbir_resize_float(picture->pixels->axis, (int)picture->width, (int)picture->height, 0,
                              tile_corner(sheet, index)->axis, (int)sheet->tile_width,
                              (int)sheet->tile_height, (int)(sheet->image->width * sizeof(vec3)),
                              3) ||
           error_out_of_memory(err);
}

/* The font gives each stroke as the four corners of a rectangle, clockwise from the top left. */
static void draw_line(vec3 *corner, size_t stride, const char *text, vec3 color) {
    struct {
        float x, y, unused[2];
    } strokes[STROKE_LIMIT][4];
    int count = stb_easy_font_print(0, 0, (char *)text, NULL, strokes, sizeof strokes);
    for (int index = 0; index < count; index++) {
        size_t right = (size_t)float_min(strokes[index][2].x * DOT, TILE_SIDE),
               bottom = (size_t)float_min(strokes[index][2].y * DOT, LINE_HEIGHT);
        for (size_t y = (size_t)strokes[index][0].y * DOT; y < bottom; y++)
            for (size_t x = (size_t)strokes[index][0].x * DOT; x < right; x++)
                corner[y * stride + x] = color;
    }
}

void contact_sheet_caption(struct contact_sheet *sheet, size_t index, const char *title,
                           const char *remark) {
    size_t stride = sheet->image->width;
    vec3 *corner = tile_corner(sheet, index) + (sheet->tile_height + GAP / 2) * stride;
    draw_line(corner, stride, title, vec3_all(0.85f));
    draw_line(corner + LINE_HEIGHT * stride, stride, remark, vec3_make(0.33f, 0.35f, 0.4f));
}
