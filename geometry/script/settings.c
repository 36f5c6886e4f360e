#include "geometry/script/settings.h"

#include "geometry/base/array.h"
#include "geometry/script/colors.h"
#include "geometry/script/formulas.h"
#include "geometry/script/lenses.h"
#include "geometry/script/links.h"
#include "geometry/script/numbers.h"

enum {
    ONE = NUMBERS_COUNT(1),
    TWO = NUMBERS_COUNT(2),
    THREE = NUMBERS_COUNT(3),
    FOUR = NUMBERS_COUNT(4)
};
enum { PART_EXTRA = ATTRIBUTE_MAIN_PARTS }; /* alpha, the angle about an axis, or W */

/* The keyword is the attribute's name. One with no usage has no statement. */
static const struct form {
    unsigned counts;
    const char *usage;
} forms[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_AT] = {ONE | THREE | FOUR, "'at X Y Z [W]', 'at N' or 'at z=N'"},
    [ATTRIBUTE_ANGLE] = {THREE, "'angle RX RY RZ' or 'angle A axis X Y Z'"},
    [ATTRIBUTE_CENTER] = {ONE | THREE, "'center X Y Z'"},
    [ATTRIBUTE_SIZE] = {ONE | THREE, "'size S' or 'size SX SY SZ'"},
    [ATTRIBUTE_LOOKAT] = {THREE, "'lookat X Y Z'"},
    [ATTRIBUTE_COLOR] = {THREE | FOUR, "'color R G B [A]'"},
    [ATTRIBUTE_ALPHA] = {ONE, "'alpha A'"},
    [ATTRIBUTE_TINT] = {THREE, "'tint R G B'"},
    [ATTRIBUTE_MIRROR] = {ONE | THREE, "'mirror K' or 'mirror R G B'"},
    [ATTRIBUTE_ROUGH] = {ONE, "'rough R'"},
    [ATTRIBUTE_GLASS] = {ONE, "'glass IOR'"},
    [ATTRIBUTE_TRANSLUCENT] = {ONE, "'translucent K'"},
    [ATTRIBUTE_FILTER] = {THREE, "'filter R G B'"},
    [ATTRIBUTE_METAL] = {ONE, "'metal M'"},
    [ATTRIBUTE_IOR] = {ONE, "'ior N'"},
    [ATTRIBUTE_CLEARCOAT] = {ONE | TWO, "'clearcoat K [ROUGH]'"},
    [ATTRIBUTE_SHEEN] = {THREE | FOUR, "'sheen R G B [ROUGH]'"},
    [ATTRIBUTE_ABSORB] = {FOUR, "'absorb R G B DISTANCE'"},
    [ATTRIBUTE_LIGHT] = {THREE, "'light R G B [intensity N]'"},
    [ATTRIBUTE_INTENSITY] = {ONE, "'intensity N'"},
    [ATTRIBUTE_LIMIT] = {ONE, "'limit D'"},
    [ATTRIBUTE_FADE] = {ONE, "'fade N'"},
    [ATTRIBUTE_SOFTEN] = {ONE, "'soften RADIUS'"},
    [ATTRIBUTE_SPOT] = {TWO, "'spot RADIUS EDGE'"},
    [ATTRIBUTE_LENS] = {ONE, "'lens A'"},
    [ATTRIBUTE_ORTHO] = {ONE, "'ortho HEIGHT'"},
    [ATTRIBUTE_SHIFT] = {TWO, "'shift RIGHT UP'"},
    [ATTRIBUTE_FOCUS] = {TWO, "'focus DISTANCE APERTURE'"},
    [ATTRIBUTE_RATE] = {ONE, "'rate N'"},
    [ATTRIBUTE_RANGE] = {TWO, "'range LO HI'"},
    [ATTRIBUTE_RADIUS] = {ONE, "'radius R'"},
};

bool settings_find(struct span keyword, enum attribute *attribute) {
    for (*attribute = 0; *attribute < ATTRIBUTE_COUNT; ++*attribute)
        if (forms[*attribute].usage && span_is(keyword, attribute_traits(*attribute)->name))
            return true;
    return false;
}

struct span settings_translate(struct span word) {
    static const char *const synonyms[][2] = {
        {"position", "at"},        {"location", "at"},       {"translate", "at"},
        {"rotate", "angle"},       {"rotation", "angle"},    {"scale", "size"},
        {"pivot", "center"},       {"target", "lookat"},     {"diffuse", "color"},
        {"opacity", "alpha"},      {"specular", "mirror"},   {"roughness", "rough"},
        {"metallic", "metal"},     {"metalness", "metal"},   {"coat", "clearcoat"},
        {"transmission", "glass"}, {"absorption", "absorb"}, {"emission", "light"},
        {"fov", "lens"},           {"texture", "map"},       {"background", "sky"},
        {"resolution", "image"}};
    for (size_t index = 0; index < ARRAY_COUNT(synonyms); index++)
        if (span_is(word, synonyms[index][0]))
            return span_of(synonyms[index][1]);
    return word;
}

void settings_offer_keywords(struct nearest *nearest) {
    for (enum attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        if (forms[attribute].usage)
            nearest_offer(nearest, attribute_traits(attribute)->name);
}

bool settings_store(struct reader *reader, struct object_motion *motion, enum attribute attribute,
                    struct attribute_value value, const double *key_time) {
    for (int part = 0; key_time && value.given >> part; part++) {
        value.parts[part] = number_of(number_at(value.parts[part], *key_time));
        if (isnan(value.parts[part].value))
            return READER_FAIL(reader, "the formula gives no finite number at the key's time");
    }
    if (!numbers_check_value(reader, attribute, &value))
        return false;
    for (int part = 0; value.given >> part; part++) {
        struct attribute_part where = attribute_part(attribute, part);
        if (value.given & 1U << part &&
            !(key_time
                  ? motion_add_key(
                        motion, where.attribute, where.component,
                        (struct key){.time = *key_time, .value = value.parts[part].value})
                  : motion_set_plain(motion, where.attribute, where.component, value.parts[part])))
            return error_out_of_memory(reader->err);
    }
    return true;
}

static struct attribute_value value_of(struct number number) {
    return (struct attribute_value){{number}, 1};
}

/* The axis of a word such as z=3, or -1. */
static int named_axis(struct span word) {
    if (span_length(word) < 2 || word.begin[1] != '=')
        return -1;
    int axis = names_fold(*word.begin) - 'x';
    return axis >= 0 && axis < 3 ? axis : -1;
}

bool settings_axis_is_next(const struct reader *reader) {
    return named_axis(reader_peek_word(reader)) >= 0;
}

static bool read_named_coordinates(struct reader *reader, struct attribute_value *value) {
    *value = (struct attribute_value){0};
    for (int axis; (axis = named_axis(reader_peek_word(reader))) >= 0;) {
        reader->rest.begin = reader_peek_word(reader).begin + 2;
        struct numbers numbers;
        if (!numbers_read_changing(reader, ONE, "one number after x=, y= or z=", &numbers))
            return false;
        value->parts[axis] = numbers_item(&numbers, 0);
        value->given |= 1U << axis;
    }
    return true;
}

static bool is_zero(struct number number) {
    return !number.formula && number.value == 0;
}

static bool is_zero_vector(const struct number vector[3]) {
    return is_zero(vector[0]) && is_zero(vector[1]) && is_zero(vector[2]);
}

/* Leaves 0 or 1 in the spare part, for W. */
static bool divide_by_w(struct reader *reader, const struct numbers *numbers,
                        struct attribute_value *value) {
    struct number w = numbers->count == 4 ? numbers_item(numbers, 3) : number_of(1);
    value->parts[PART_EXTRA] = number_of(!is_zero(w));
    if (is_zero(w) && reader->object->kind != OBJECT_POINT && !reader->is_kind_unknown)
        return READER_FAIL(reader, "only a point can be at infinity (W = 0)");
    if (is_zero(w))
        return !is_zero_vector(value->parts) ||
               READER_FAIL(reader, "0 0 0 is no direction for a point at infinity");
    for (int axis = 0; axis < 3 && numbers->count == 4; axis++) {
        struct number *part = &value->parts[axis];
        if (!part->formula && !w.formula)
            part->value = part->value / w.value + 0.0;
        else if (!formulas_apply(reader, part, OPERATION_DIVIDE, w))
            return false;
    }
    return true;
}

static bool read_axis_and_angle(struct reader *reader, struct attribute_value *value) {
    const char *usage = forms[ATTRIBUTE_ANGLE].usage;
    struct numbers angle, axis;
    if (!numbers_read_changing(reader, ONE, usage, &angle))
        return false;
    if (!reader_accept(reader, "axis"))
        return reader_fail_to_accept(reader, usage);
    if (!numbers_read_changing(reader, THREE, usage, &axis))
        return false;
    *value = (struct attribute_value){.given = (1U << ATTRIBUTE_PART_COUNT) - 1};
    value->parts[PART_EXTRA] = numbers_item(&angle, 0);
    for (size_t index = 0; index < 3; index++)
        value->parts[PART_EXTRA + 1 + index] = numbers_item(&axis, index);
    return !is_zero_vector(value->parts + PART_EXTRA + 1) ||
           READER_FAIL(reader, "0 0 0 is no axis");
}

static bool has_axis_form(struct span rest) {
    struct span word;
    for (int index = 0; index < 3 && reader_split_word(&rest, &word); index++)
        if (index > 0 && (span_is(word, "axis") || (index == 1 && names_fold(*word.begin) == 'a')))
            return true;
    return false;
}

bool settings_read_value(struct reader *reader, enum attribute attribute,
                         struct attribute_value *value) {
    int width = attribute_traits(attribute)->width;
    if (attribute == ATTRIBUTE_COLOR)
        return colors_read(reader, value);
    if (attribute == ATTRIBUTE_TINT && numbers_name_is_next(reader))
        return colors_read(reader, value) &&
               (!(value->given & 1U << PART_EXTRA) || READER_FAIL(reader, "a tint has no alpha"));
    if (attribute <= ATTRIBUTE_LOOKAT && settings_axis_is_next(reader))
        return read_named_coordinates(reader, value);
    if (attribute == ATTRIBUTE_ANGLE && has_axis_form(reader->rest))
        return read_axis_and_angle(reader, value);
    struct numbers numbers;
    if (!numbers_read_changing(reader, forms[attribute].counts, forms[attribute].usage, &numbers))
        return false;
    bool has_companion = attribute != ATTRIBUTE_AT && numbers.count > (size_t)width;
    *value = numbers_as_value(&numbers, width + has_companion);
    if (attribute == ATTRIBUTE_ANGLE)
        value->given |= 1U << PART_EXTRA;
    return attribute != ATTRIBUTE_AT || divide_by_w(reader, &numbers, value);
}

/* All of an object's keys have one W, so one key holds it. */
static bool store_w(struct reader *reader, struct number w, const double *key_time) {
    struct object_motion *motion = reader->object->motion;
    const struct track *keyed = &motion_channel(motion, ATTRIBUTE_W, 0)->track;
    if (!key_time || keyed->count == 0)
        return settings_store(reader, motion, ATTRIBUTE_W, value_of(w), key_time);
    return keyed->keys[0].value == w.value ||
           READER_FAIL(reader, "an object's keys must all be at infinity (W = 0), or none of them");
}

static bool read_beam(struct reader *reader, const double *key_time,
                      struct attribute_value *intensity) {
    for (enum attribute attribute = ATTRIBUTE_INTENSITY; attribute <= ATTRIBUTE_SPOT; attribute++) {
        if (!reader_accept(reader, attribute_traits(attribute)->name))
            continue;
        struct attribute_value value;
        if (!settings_read_value(reader, attribute, &value))
            return false;
        if (attribute == ATTRIBUTE_INTENSITY)
            *intensity = value;
        else if (!settings_store(reader, reader_looks(reader), attribute, value, key_time))
            return false;
        attribute = ATTRIBUTE_LIGHT;
    }
    return true;
}

/* A key holds the product, so that is what blends, and the plain intensity no longer counts. */
static bool store_light(struct reader *reader, struct attribute_value color,
                        const double *key_time) {
    struct object_motion *motion = reader_looks(reader);
    struct attribute_value intensity = value_of(number_of(1)), product = color;
    if (!read_beam(reader, key_time, &intensity) ||
        !numbers_check_value(reader, ATTRIBUTE_LIGHT, &color) ||
        !numbers_check_value(reader, ATTRIBUTE_INTENSITY, &intensity))
        return false;
    for (int part = 0; part < 3; part++)
        if (!formulas_apply(reader, &product.parts[part], OPERATION_MULTIPLY, intensity.parts[0]))
            return false;
    if (!numbers_check_value(reader, ATTRIBUTE_LIGHT, &product) ||
        !settings_store(reader, motion, ATTRIBUTE_LIGHT, key_time ? product : color, key_time))
        return false;
    bool is_keyed = motion_channel(motion, ATTRIBUTE_LIGHT, 0)->track.count > 0;
    return settings_store(reader, motion, ATTRIBUTE_INTENSITY,
                          is_keyed ? value_of(number_of(1)) : intensity, NULL);
}

static bool is_look(enum attribute attribute) {
    return attribute_traits(attribute)->change & (CHANGE_COLOR | CHANGE_OPTICS | CHANGE_LIGHT);
}

static bool read_and_store(struct reader *reader, enum attribute attribute,
                           const double *key_time) {
    struct object_motion *motion =
        is_look(attribute) ? reader_looks(reader) : reader->object->motion;
    bool names_axes = settings_axis_is_next(reader);
    if (attribute == ATTRIBUTE_LENS || attribute == ATTRIBUTE_FOCUS)
        return (attribute == ATTRIBUTE_LENS ? lenses_read_lens : lenses_read_focus)(reader,
                                                                                    key_time);
    if (attribute == ATTRIBUTE_LOOKAT && numbers_name_is_next(reader) && !names_axes)
        return key_time ? READER_FAIL(reader, "a key takes 'lookat X Y Z'; to follow an object, "
                                              "write 'lookat NAME' with no key")
                        : links_read_lookat(reader);
    struct attribute_value value;
    if (!settings_read_value(reader, attribute, &value))
        return false;
    if (attribute == ATTRIBUTE_LIGHT)
        return store_light(reader, value, key_time);
    if (!settings_store(reader, motion, attribute, value, key_time))
        return false;
    if (attribute == ATTRIBUTE_LOOKAT)
        motion->lookat_place = (struct place){0};
    if (attribute == ATTRIBUTE_AT && !names_axes)
        return store_w(reader, value.parts[PART_EXTRA], key_time);
    /* So that a fade can start from a key that does not mention alpha. */
    if (attribute == ATTRIBUTE_COLOR && key_time && !(value.given & 1U << PART_EXTRA))
        return motion_add_key(motion, ATTRIBUTE_ALPHA, 0,
                              (struct key){.time = *key_time, .is_open = true}) ||
               error_out_of_memory(reader->err);
    return true;
}

static bool is_hidden_by_vertices(const struct reader *reader, enum attribute attribute) {
    if (reader_object_index(reader) >= reader->classic_count ||
        (attribute != ATTRIBUTE_AT && attribute != ATTRIBUTE_ANGLE && attribute != ATTRIBUTE_COLOR))
        return false;
    for (int component = 0; component < 3; component++) {
        const struct track *track =
            &motion_channel(reader->object->motion, attribute, component)->track;
        if (track->count == 0 || track_has_open_key(track))
            return false;
    }
    return attribute != ATTRIBUTE_ANGLE ||
           !motion_channel(reader->object->motion, ATTRIBUTE_AXIS, 1)->has_plain;
}

void settings_expect_kinds(struct reader *reader, const char *keyword, unsigned kinds) {
    static const char *const kind_names[] = {
        [OBJECT_SURFACE] = "surface", [OBJECT_POINT] = "point", [OBJECT_CAMERA] = "camera"};
    if (!(kinds & 1U << reader->object->kind) && !reader->is_kind_unknown)
        READER_REPORT(reader, MESSAGE_WARNING, "'%s' has no effect on the %s '%s'", keyword,
                      kind_names[reader->object->kind], reader->object->name);
}

bool settings_check_rival(struct reader *reader, enum attribute attribute, const char *keyword) {
    const struct object_motion *motion = reader_looks(reader);
    const char *rival = attribute == ATTRIBUTE_MIRROR ? motion_metal_keyword(motion) : NULL;
    if ((attribute == ATTRIBUTE_METAL || attribute == ATTRIBUTE_IOR) &&
        motion_has(motion, ATTRIBUTE_MIRROR))
        rival = "mirror";
    return !rival || READER_FAIL(reader,
                                 "'%s' cannot go with the '%s' of '%s': a metal-roughness surface "
                                 "takes its reflection from 'metal', 'ior' and 'color'",
                                 keyword, rival, reader->object->name);
}

bool settings_read(struct reader *reader, enum attribute attribute, const double *key_time) {
    const struct attribute_traits *traits = attribute_traits(attribute);
    if (!settings_check_rival(reader, attribute, traits->name) ||
        !read_and_store(reader, attribute, key_time))
        return false;
    settings_expect_kinds(reader, traits->name, traits->kinds);
    if (!key_time && !(reader->part && is_look(attribute)) &&
        is_hidden_by_vertices(reader, attribute))
        READER_REPORT(reader, MESSAGE_NOTE, "the classic vertices of '%s' override this '%s'",
                      reader->object->name, traits->name);
    return true;
}

bool settings_read_curve(struct reader *reader, enum curve *curve) {
    static const char *const names[] = {
        [CURVE_LINEAR] = "linear", [CURVE_STEP] = "step", [CURVE_SMOOTH] = "smooth"};
    for (enum curve named = 0; named < ARRAY_COUNT(names); named++)
        if (reader_accept(reader, names[named])) {
            *curve = named;
            return true;
        }
    return reader_fail_to_accept(reader, "'linear', 'step' or 'smooth'");
}

bool settings_read_enabled(struct reader *reader, bool *is_enabled) {
    *is_enabled = !reader_accept(reader, "false");
    return !*is_enabled || reader_accept(reader, "true") ||
           reader_fail_to_accept(reader, "'enabled true' or 'enabled false'");
}
