#include "geometry/script/settings.h"

#include "geometry/base/array.h"
#include "geometry/motion/motion.h"
#include "geometry/script/numbers.h"

enum {
    ONE = NUMBERS_COUNT(1),
    TWO = NUMBERS_COUNT(2),
    THREE = NUMBERS_COUNT(3),
    FOUR = NUMBERS_COUNT(4),
};

struct setting;

/* The keyword is the attribute's name. */
struct form {
    enum attribute attribute;
    unsigned counts;
    const char *usage;
    bool (*read)(const struct setting *setting);
};

struct setting {
    struct reader *reader;
    const struct form *form;
    const double *key_time;
};

static bool store(const struct setting *setting, enum attribute attribute, int component,
                  double value) {
    struct reader *reader = setting->reader;
    struct object_motion *motion = reader->object->motion;
    if (!numbers_check_attribute(reader, attribute, value))
        return false;
    value += 0.0; /* a quotient can be -0 */
    if (setting->key_time)
        return motion_add_key(motion, attribute, component,
                              (struct key){.time = *setting->key_time, .value = value}) ||
               error_out_of_memory(reader->err);
    motion->channels[attribute][component].plain = value;
    motion->channels[attribute][component].has_plain = true;
    return true;
}

/* One number sets every component. */
static bool store_all(const struct setting *setting, const struct numbers *numbers) {
    enum attribute attribute = setting->form->attribute;
    for (int component = 0; component < attribute_traits(attribute)->width; component++)
        if (!store(setting, attribute, component,
                   numbers->values[numbers->count == 1 ? 0 : component]))
            return false;
    return true;
}

static bool take_numbers(const struct setting *setting, struct numbers *numbers) {
    return numbers_read(setting->reader, setting->form->counts, setting->form->usage, numbers);
}

static bool read_numbers(const struct setting *setting) {
    struct numbers numbers;
    return take_numbers(setting, &numbers) && store_all(setting, &numbers);
}

/* Whether a word stands where the first number should, other than a key's next attribute. */
static bool name_is_next(const struct setting *setting) {
    struct span word = reader_peek_word(setting->reader);
    return span_length(word) > 0 && names_fold(*word.begin) >= 'a' &&
           !(setting->key_time && settings_has_keyword(word));
}

/* The axis of a word such as z=3, or -1. */
static int named_axis(struct span word) {
    if (span_length(word) < 2 || word.begin[1] != '=')
        return -1;
    int axis = names_fold(*word.begin) - 'x';
    return axis >= 0 && axis < 3 ? axis : -1;
}

static bool read_named_coordinates(const struct setting *setting) {
    struct reader *reader = setting->reader;
    for (int axis; (axis = named_axis(reader_peek_word(reader))) >= 0;) {
        reader->rest.begin = reader_peek_word(reader).begin + 2;
        struct numbers numbers;
        if (!numbers_read(reader, ONE, "one number after x=, y= or z=", &numbers) ||
            !store(setting, ATTRIBUTE_AT, axis, numbers.values[0]))
            return false;
    }
    return true;
}

static bool store_w(const struct setting *setting, double w) {
    const struct track *keyed = &setting->reader->object->motion->channels[ATTRIBUTE_W][0].track;
    if (!setting->key_time || keyed->count == 0)
        return store(setting, ATTRIBUTE_W, 0, w);
    return keyed->keys[0].value == w ||
           READER_FAIL(setting->reader,
                       "an object's keys must all be at infinity (W = 0), or none of them");
}

static bool read_at(const struct setting *setting) {
    struct reader *reader = setting->reader;
    if (named_axis(reader_peek_word(reader)) >= 0)
        return read_named_coordinates(setting);
    struct numbers numbers;
    if (!take_numbers(setting, &numbers))
        return false;
    double *values = numbers.values, w = numbers.count == 4 ? values[3] : 1;
    if (w == 0 && reader->object->kind != OBJECT_POINT)
        return READER_FAIL(reader, "only a point can be at infinity (W = 0)");
    if (w == 0 && values[0] == 0 && values[1] == 0 && values[2] == 0)
        return READER_FAIL(reader, "0 0 0 is no direction for a point at infinity");
    for (int axis = 0; axis < 3 && w != 0; axis++)
        values[axis] /= w;
    return store_all(setting, &numbers) && store_w(setting, w == 0 ? 0 : 1);
}

static bool read_angle(const struct setting *setting) {
    struct span rest = setting->reader->rest, first, second;
    if (reader_split_word(&rest, &first) && reader_split_word(&rest, &second) &&
        span_is(second, "axis"))
        return reader_refuse(setting->reader, "'angle A axis X Y Z'");
    return read_numbers(setting);
}

static bool read_lookat(const struct setting *setting) {
    if (name_is_next(setting) || span_starts_with(reader_peek_word(setting->reader), "\""))
        return reader_refuse(setting->reader, "'lookat' with a name; give X Y Z");
    return read_numbers(setting);
}

static bool read_color(const struct setting *setting) {
    struct reader *reader = setting->reader;
    struct numbers numbers;
    if (name_is_next(setting))
        return reader_refuse(reader, "'color' with hsv, hex or a name; give R G B from 0 to 1");
    if (!take_numbers(setting, &numbers) || !store_all(setting, &numbers))
        return false;
    if (numbers.count == 4)
        return store(setting, ATTRIBUTE_ALPHA, 0, numbers.values[3]);
    /* So that a fade can start from a key that does not mention alpha. */
    return !setting->key_time ||
           motion_add_key(reader->object->motion, ATTRIBUTE_ALPHA, 0,
                          (struct key){.time = *setting->key_time, .is_open = true}) ||
           error_out_of_memory(reader->err);
}

static bool read_light(const struct setting *setting) {
    struct reader *reader = setting->reader;
    struct numbers numbers, intensity = {.values = {1}};
    if (!take_numbers(setting, &numbers))
        return false;
    for (bool is_read = true;;) {
        struct numbers more;
        if (reader_accept(reader, "intensity"))
            is_read = numbers_read(reader, ONE, "'intensity N'", &intensity) &&
                      numbers_check_range(reader, "intensity", intensity.values[0],
                                          attribute_traits(ATTRIBUTE_LIGHT)->allowed);
        else if (reader_accept(reader, "limit"))
            is_read = numbers_read(reader, ONE, "'limit D'", &more) &&
                      store(setting, ATTRIBUTE_LIMIT, 0, more.values[0]);
        else if (reader_accept(reader, "fade"))
            is_read = numbers_read(reader, ONE, "'fade N'", &more) &&
                      store(setting, ATTRIBUTE_FADE, 0, more.values[0]);
        else if (reader_accept(reader, "spot"))
            is_read = numbers_read(reader, TWO, "'spot RADIUS EDGE'", &more) &&
                      store(setting, ATTRIBUTE_SPOT, 0, more.values[0]) &&
                      store(setting, ATTRIBUTE_EDGE, 0, more.values[1]);
        else
            break;
        if (!is_read)
            return false;
    }
    for (int component = 0; component < 3; component++) {
        if (!numbers_check_attribute(reader, ATTRIBUTE_LIGHT, numbers.values[component]))
            return false;
        numbers.values[component] *= intensity.values[0];
    }
    return store_all(setting, &numbers);
}

static const struct form forms[] = {
    {ATTRIBUTE_AT, ONE | THREE | FOUR, "'at X Y Z [W]', 'at N' or 'at z=N'", read_at},
    {ATTRIBUTE_ANGLE, THREE, "'angle RX RY RZ'", read_angle},
    {ATTRIBUTE_SIZE, ONE | THREE, "'size S' or 'size SX SY SZ'", read_numbers},
    {ATTRIBUTE_LOOKAT, THREE, "'lookat X Y Z'", read_lookat},
    {ATTRIBUTE_COLOR, THREE | FOUR, "'color R G B [A]'", read_color},
    {ATTRIBUTE_MIRROR, ONE | THREE, "'mirror K' or 'mirror R G B'", read_numbers},
    {ATTRIBUTE_ROUGH, ONE, "'rough R'", read_numbers},
    {ATTRIBUTE_GLASS, ONE, "'glass IOR'", read_numbers},
    {ATTRIBUTE_TRANSLUCENT, ONE, "'translucent K'", read_numbers},
    {ATTRIBUTE_LIGHT, THREE, "'light R G B [intensity N]'", read_light},
    {ATTRIBUTE_FILTER, THREE, "'filter R G B'", read_numbers},
    {ATTRIBUTE_FOCUS, TWO, "'focus DISTANCE APERTURE'", read_numbers},
    {ATTRIBUTE_LENS, ONE, "'lens A'", read_numbers},
};

static const struct form *find_form(struct span keyword) {
    for (size_t index = 0; index < ARRAY_COUNT(forms); index++)
        if (span_is(keyword, attribute_traits(forms[index].attribute)->name))
            return &forms[index];
    return NULL;
}

bool settings_has_keyword(struct span keyword) {
    return find_form(keyword) != NULL;
}

void settings_offer_keywords(struct nearest *nearest) {
    for (size_t index = 0; index < ARRAY_COUNT(forms); index++)
        nearest_offer(nearest, attribute_traits(forms[index].attribute)->name);
}

static bool is_hidden_by_vertices(const struct reader *reader, enum attribute attribute) {
    if (reader->object >= reader->movie->objects + reader->classic_count ||
        (attribute != ATTRIBUTE_AT && attribute != ATTRIBUTE_ANGLE && attribute != ATTRIBUTE_COLOR))
        return false;
    for (int component = 0; component < 3; component++) {
        const struct track *track = &reader->object->motion->channels[attribute][component].track;
        if (track->count == 0 || track_has_open_key(track))
            return false;
    }
    return true;
}

static void report_no_effect(const struct setting *setting) {
    static const char *const kind_names[] = {
        [OBJECT_SURFACE] = "surface", [OBJECT_POINT] = "point", [OBJECT_CAMERA] = "camera"};
    struct reader *reader = setting->reader;
    const struct attribute_traits *traits = attribute_traits(setting->form->attribute);
    if (!(traits->kinds & 1U << reader->object->kind))
        READER_REPORT(reader, MESSAGE_WARNING, "'%s' has no effect on the %s '%s'", traits->name,
                      kind_names[reader->object->kind], reader->object->name);
    else if (!setting->key_time && is_hidden_by_vertices(reader, setting->form->attribute))
        READER_REPORT(reader, MESSAGE_NOTE, "the classic vertices of '%s' override this '%s'",
                      reader->object->name, traits->name);
}

bool settings_read(struct reader *reader, struct span keyword, const double *key_time) {
    struct setting setting = {reader, find_form(keyword), key_time};
    if (!setting.form->read(&setting))
        return false;
    report_no_effect(&setting);
    return true;
}
