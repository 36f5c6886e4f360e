#include "render/app/farm/runs.h"

static uint32_t length(struct run run) {
    return run.end - run.next;
}

void runs_divide(struct run *runs, uint32_t worker_count, uint32_t item_count) {
    uint32_t next = 0;
    for (uint32_t index = 0; index < worker_count; index++) {
        uint32_t end = next + item_count / worker_count + (index < item_count % worker_count);
        runs[index] = (struct run){next, end};
        next = end;
    }
}

bool runs_take(struct run *runs, uint32_t worker_count, uint32_t worker_index, uint32_t *item) {
    struct run *own = &runs[worker_index];
    if (length(*own) == 0) {
        struct run *longest = own;
        for (uint32_t index = 0; index < worker_count; index++)
            if (length(runs[index]) > length(*longest))
                longest = &runs[index];
        if (longest == own)
            return false;
        *own = (struct run){longest->next + length(*longest) / 2, longest->end};
        longest->end = own->next;
    }
    *item = own->next++;
    return true;
}
