#include "geometry/script/compositing.h"

#include "geometry/motion/motion.h"
#include "geometry/script/numbers.h"
#include "geometry/script/pictures.h"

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

static bool make_hole(struct reader *reader, unsigned flag) {
    unsigned *visibility = &reader_looks(reader)->visibility;
    if (*visibility & VISIBLE_AS_HOLE & ~flag)
        return READER_FAIL(reader, "a surface is a 'holdout' or a 'catcher', not both");
    *visibility |= flag;
    return true;
}

bool compositing_read_holdout(struct reader *reader) {
    return make_hole(reader, VISIBLE_AS_HOLDOUT);
}

bool compositing_read_catcher(struct reader *reader) {
    return make_hole(reader, VISIBLE_AS_CATCHER);
}

static bool read_backdrop(struct reader *reader, struct backdrop *backdrop) {
    if (span_length(reader_peek_word(reader)) == 0) {
        backdrop->kind = BACKDROP_SKY;
        return true;
    }
    *backdrop = (struct backdrop){.kind = BACKDROP_OWN, .factor = vec3_all(1)};
    struct span name;
    if (numbers_name_is_next(reader))
        return reader_take_last_name(reader, &name) &&
               pictures_find(reader, name, TEXTURE_OPAQUE_COLOR, false, &backdrop->map);
    struct numbers radiance;
    if (!numbers_read(reader, NUMBERS_COUNT(3), "'background opaque [R G B|FILE]'", &radiance))
        return false;
    for (int channel = 0; channel < 3; channel++) {
        if (!numbers_check_range(reader, "the background", radiance.values[channel],
                                 (struct interval){0, MOTION_MAX_VALUE}))
            return false;
        backdrop->factor.axis[channel] = (float)radiance.values[channel];
    }
    return true;
}

bool compositing_read_background(struct reader *reader) {
    struct movie *movie = reader->movie;
    movie->backdrop = (struct backdrop){0};
    movie->is_background_transparent = reader_accept(reader, "transparent");
    movie->is_glass_opaque = movie->is_background_transparent && reader_accept(reader, "straight");
    if (movie->is_background_transparent || reader_accept(reader, "sky"))
        return true;
    movie->is_glass_opaque = true;
    return reader_accept(reader, "opaque")
               ? read_backdrop(reader, &movie->backdrop)
               : reader_fail_to_accept(
                     reader,
                     "'background transparent' or 'background sky', or 'background opaque'");
}

bool compositing_read_antialias(struct reader *reader) {
    /* From that of the pixel's square, to the widest that its neighbours can make. */
    const struct interval deviations = {0.29, 0.8};
    double deviation = 0;
    if (span_length(reader_peek_word(reader)) > 0 && !numbers_name_is_next(reader) &&
        !numbers_read_one(reader, "the filter's deviation", deviations, &deviation))
        return false;
    reader->movie->filter_deviation = (float)deviation;
    reader->movie->has_smooth_filter = deviation > 0 || reader_accept(reader, "smooth");
    return reader->movie->has_smooth_filter || reader_accept(reader, "box") ||
           reader_fail_to_accept(reader, "'antialias box' or 'antialias smooth'");
}
