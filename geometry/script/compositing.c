#include "geometry/script/compositing.h"

#include "geometry/motion/motion.h"

bool compositing_read_hide(struct reader *reader) {
    do {
        unsigned flag = reader_accept(reader, "camera")       ? HIDDEN_FROM_CAMERA
                        : reader_accept(reader, "shadow")     ? HIDDEN_FROM_SHADOW
                        : reader_accept(reader, "reflection") ? HIDDEN_FROM_REFLECTION
                                                              : 0;
        if (!flag)
            return reader_fail_to_accept(
                reader, "'hide' with one or more of 'camera', 'shadow' and 'reflection'");
        reader_looks(reader)->visibility |= flag;
    } while (span_length(reader_peek_word(reader)) > 0);
    return true;
}
