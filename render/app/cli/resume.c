#include "render/app/cli/resume.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "render/app/farm/record.h"

struct verdict {
    bool is_kept;
    struct reason reason;
};

/* One note for each stretch of frames with the same reason. */
static void explain(const struct frame_list *list, const struct verdict *verdicts,
                    struct messages *messages) {
    for (uint32_t first = 0, last = 0; first < list->count; first = ++last) {
        const char *reason = verdicts[first].reason.text;
        while (last + 1 < list->count && strcmp(verdicts[last + 1].reason.text, reason) == 0)
            last++;
        if (*reason && first == last)
            messages_add(messages, MESSAGE_NOTE, (struct place){0}, "rendering frame %u again: %s",
                         list->frames[first], reason);
        else if (*reason)
            messages_add(messages, MESSAGE_NOTE, (struct place){0},
                         "rendering frames %u to %u again: %s", list->frames[first],
                         list->frames[last], reason);
    }
}

static void judge(const struct sequence *sequence, struct verdict *verdicts) {
#pragma omp parallel for schedule(dynamic)
    for (uint32_t index = 0; index < sequence->list.count; index++) {
        char path[FRAME_PATH_CAPACITY];
        uint32_t frame = sequence->list.frames[index];
        frame_names_path(&sequence->names, frame, path);
        verdicts[index].is_kept =
            record_check(path, frame, sequence->fingerprint, &verdicts[index].reason);
    }
}

bool resume_choose_frames(const struct sequence *sequence, struct frame_list *due,
                          struct messages *messages, struct error *err) {
    const struct frame_list *list = &sequence->list;
    const struct options *options = &sequence->job->options;
    *due = (struct frame_list){.frames = array_create(list->count, sizeof *due->frames)};
    struct verdict *verdicts = due->frames ? array_create(list->count, sizeof *verdicts) : NULL;
    if (!verdicts)
        return error_out_of_memory(err);
    if (options->given & OPTION_RESUME)
        judge(sequence, verdicts);
    for (uint32_t index = 0; index < list->count; index++)
        if (!verdicts[index].is_kept)
            due->frames[due->count++] = list->frames[index];
    explain(list, verdicts, messages);
    if ((options->given & OPTION_RESUME) && !(options->given & OPTION_QUIET))
        messages_add(messages, MESSAGE_NOTE, (struct place){0},
                     "keeping %u of %u frame%s, and rendering %u", list->count - due->count,
                     list->count, plural(list->count), due->count);
    free(verdicts);
    return true;
}
