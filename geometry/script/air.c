#include "geometry/script/air.h"

#include "geometry/script/numbers.h"
#include "geometry/script/settings.h"

static const char exposure_usage[] = "'exposure STOPS'", fog_usage[] = "'fog R G B DENSITY'",
                  sky_usage[] = "'sky R G B' or 'sky [intensity N] [angle A]' in a key";

/* One number may stand for all of the attribute's. */
static bool read_value(struct reader *reader, enum attribute attribute, int count,
                       const char *usage, const double *key_time) {
    struct numbers numbers;
    return numbers_read_changing(reader, NUMBERS_COUNT(count), usage, &numbers) &&
           settings_store(reader, reader->movie->air, attribute,
                          numbers_as_value(&numbers, attribute_traits(attribute)->width), key_time);
}

bool air_read_exposure(struct reader *reader) {
    return read_value(reader, ATTRIBUTE_EXPOSURE, 1, exposure_usage, NULL);
}

bool air_read_fog(struct reader *reader) {
    return read_value(reader, ATTRIBUTE_FOG, 4, fog_usage, NULL);
}

bool air_is_keyword(struct span keyword) {
    return span_is(keyword, "sky") || span_is(keyword, "fog") || span_is(keyword, "exposure");
}

static bool read_sky_key(struct reader *reader, const double *time) {
    bool has_intensity = reader_accept(reader, "intensity");
    reader->has_sky = true;
    if (has_intensity && !read_value(reader, ATTRIBUTE_SKY, 1, sky_usage, time))
        return false;
    if (reader_accept(reader, "angle"))
        return read_value(reader, ATTRIBUTE_SKY_ANGLE, 1, sky_usage, time);
    return has_intensity || read_value(reader, ATTRIBUTE_SKY, 3, sky_usage, time);
}

bool air_read_key(struct reader *reader, struct span keyword, double time) {
    if (span_is(keyword, "sky"))
        return read_sky_key(reader, &time);
    return span_is(keyword, "fog")
               ? read_value(reader, ATTRIBUTE_FOG, 4, fog_usage, &time)
               : read_value(reader, ATTRIBUTE_EXPOSURE, 1, exposure_usage, &time);
}
