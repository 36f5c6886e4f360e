#include "render/app/cli/frame_list.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/text.h"
#include "render/app/cli/options.h"

struct range {
    int64_t first, last, step;
};

/* Moves past blanks, and then past one of the bytes in `marks` if it is there. */
static bool take_mark(const char **cursor, const char *marks) {
    *cursor += strspn(*cursor, " \t");
    bool is_there = **cursor && strchr(marks, **cursor);
    *cursor += is_there;
    return is_there;
}

static bool take_number(const char **cursor, int64_t *number) {
    const char *begin = *cursor + strspn(*cursor, " \t");
    *cursor = begin + strspn(begin, "0123456789");
    return span_to_integer((struct span){begin, *cursor}, number) && *number <= UINT32_MAX;
}

static bool take_range(const char **cursor, struct range *range) {
    if (!take_number(cursor, &range->first))
        return false;
    range->last = range->first;
    range->step = 1;
    if (!take_mark(cursor, "-"))
        return true;
    return take_number(cursor, &range->last) &&
           (!take_mark(cursor, "xX") || (take_number(cursor, &range->step) && range->step > 0));
}

static bool mark_range(uint32_t *marks, struct range range, uint32_t last_frame,
                       struct error *err) {
    if (range.first > range.last)
        return usage_error(err, "--frames: the range %u-%u runs backwards", (uint32_t)range.first,
                           (uint32_t)range.last);
    if (range.first < 1 || range.last > last_frame)
        return usage_error(err, "--frames: there is no frame %u; the movie has frames 1 to %u",
                           range.first < 1 ? 0 : (uint32_t)range.last, last_frame);
    for (int64_t frame = range.first; frame <= range.last; frame += range.step)
        marks[frame - 1] = 1;
    return true;
}

static bool mark_text(uint32_t *marks, const char *text, uint32_t last_frame, struct error *err) {
    const char *cursor = text;
    struct range range;
    while (take_range(&cursor, &range)) {
        if (!mark_range(marks, range, last_frame, err))
            return false;
        if (take_mark(&cursor, ","))
            continue;
        if (*cursor)
            break;
        return true;
    }
    return usage_error(err, "--frames needs a list such as 1,10-40x2, not '%s'", text);
}

bool frame_list_parse(struct frame_list *list, const char *text, uint32_t last_frame,
                      struct error *err) {
    /* The array first holds a mark for each frame, and is then packed in place. */
    *list = (struct frame_list){array_create(last_frame, sizeof *list->frames), 0};
    if (!list->frames)
        return error_out_of_memory(err);
    if (text && !mark_text(list->frames, text, last_frame, err)) {
        frame_list_release(list);
        return false;
    }
    for (uint32_t index = 0; index < last_frame; index++)
        if (!text || list->frames[index])
            list->frames[list->count++] = index + 1;
    return true;
}

void frame_list_release(struct frame_list *list) {
    free(list->frames);
    *list = (struct frame_list){0};
}
