#include "geometry/motion/focusing.h"

#include <stdlib.h>

void focusing_clear(struct focusing *focusing) {
    for (size_t index = 0; index < focusing->mark_count; index++)
        track_clear(&focusing->marks[index].weight);
    free(focusing->marks);
}

/* Only a key's neighbours bear on its weight. */
static bool weigh(struct focus_mark *mark, const struct track *keyed, size_t place) {
    for (size_t index = place - (place > 0); index <= place + 1 && index < keyed->count; index++)
        if (!track_add(&mark->weight,
                       (struct key){.time = keyed->keys[index].time, .value = index == place}))
            return false;
    track_finish(&mark->weight, keyed->curve);
    return true;
}

static int compare_orders(const void *key, const void *mark) {
    uint32_t a = ((const struct key *)key)->order, b = ((const struct focus_mark *)mark)->key_order;
    return (a > b) - (a < b);
}

bool focusing_finish(struct focusing *focusing, const struct channel *distance,
                     const struct focusing *lender) {
    if (lender && !distance->has_plain) {
        focusing->has_plain = lender->has_plain;
        focusing->plain_target_index = lender->plain_target_index;
    }
    for (size_t place = 0; focusing->mark_count > 0 && place < distance->track.count; place++) {
        struct focus_mark *mark = bsearch(&distance->track.keys[place], focusing->marks,
                                          focusing->mark_count, sizeof *mark, compare_orders);
        if (mark && !weigh(mark, &distance->track, place))
            return false;
    }
    return true;
}
