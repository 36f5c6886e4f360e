/* A clip is a stack of layers. A layer has curve nodes, each of which drives one property of one
 * object, with a curve for each of its numbers. */
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/fbx/steps.h"

#define TICKS_PER_SECOND 46186158000.0
#define WEIGHT_STEPS 9999.0

/* The flags of a key, as in the SDK's FbxAnimCurveDef. */
enum {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_CONSTANT_NEXT = 0x100,
    KEY_HAS_OWN_SLOPES = 0x400,
    KEY_IS_CLAMPED = 0x1000 | 0x4000,
    KEY_WEIGHTED_RIGHT = 0x1000000, /* and the next bit for the left of the next key */
};

/* The keys come in runs that share their flags and four numbers: the slope out of the key, the
 * slope into the next, their two weights in 16 bits each, and one that is not used. */
enum { TIMES, VALUES, RUN_FLAGS, RUN_NUMBERS, RUN_LENGTHS, ARRAY_KIND_COUNT };

struct keys {
    double *arrays[ARRAY_KIND_COUNT];
    size_t counts[ARRAY_KIND_COUNT];
    bool is_text;
};

union bits {
    float real;
    uint32_t whole;
};

static uint32_t low_bits(double whole) {
    return fabs(whole) <= UINT32_MAX ? (uint32_t)(int64_t)whole : 0;
}

/* A text file gives the bits of these floats as whole numbers. */
static union bits run_number(const struct keys *keys, size_t run, size_t place) {
    double number = keys->arrays[RUN_NUMBERS][4 * run + place];
    return keys->is_text && number == floor(number) ? (union bits){.whole = low_bits(number)}
                                                    : (union bits){.real = (float)number};
}

/* From the keys on either side; flat at the ends. A clamped one does not overshoot them (Fritsch
 * and Carlson 1980). */
static double automatic_slope(const struct fcurve *curve, size_t index, bool is_clamped) {
    if (index == 0 || index + 1 == curve->key_count)
        return 0;
    struct fcurve_point last = curve->keys[index - 1].point, own = curve->keys[index].point,
                        next = curve->keys[index + 1].point;
    double slope = (next.value - last.value) / (next.seconds - last.seconds);
    double in = (own.value - last.value) / (own.seconds - last.seconds),
           out = (next.value - own.value) / (next.seconds - own.seconds);
    if (!is_clamped)
        return slope;
    return in * out > 0 ? copysign(fmin(fabs(slope), 3 * fmin(fabs(in), fabs(out))), slope) : 0;
}

static void shape_key(const struct keys *keys, size_t run, struct fcurve *curve, size_t index) {
    uint32_t flags = low_bits(keys->arrays[RUN_FLAGS][run]);
    struct fcurve_key *key = &curve->keys[index];
    key->way = flags & KEY_CONSTANT ? flags & KEY_CONSTANT_NEXT ? FCURVE_JUMP : FCURVE_HOLD
               : flags & KEY_CUBIC  ? FCURVE_BEZIER
                                    : FCURVE_LINE;
    for (size_t side = 0; key->way == FCURVE_BEZIER && side < 2; side++) {
        double slope = flags & KEY_HAS_OWN_SLOPES
                           ? run_number(keys, run, side).real
                           : automatic_slope(curve, index + side, flags & KEY_IS_CLAMPED);
        double weight = flags & (uint32_t)KEY_WEIGHTED_RIGHT << side
                            ? (uint16_t)(run_number(keys, run, 2).whole >> 16 * side) / WEIGHT_STEPS
                            : 1 / 3.0;
        double reach = (side ? -weight : weight) * (key[1].point.seconds - key->point.seconds);
        key->handles[side] = (struct fcurve_point){key[side].point.seconds + reach,
                                                   key[side].point.value + slope * reach};
    }
}

static void fill_curve(const struct keys *keys, struct fcurve *curve) {
    for (size_t index = 0; index < curve->key_count; index++)
        curve->keys[index].point = (struct fcurve_point){
            keys->arrays[TIMES][index] / TICKS_PER_SECOND, keys->arrays[VALUES][index]};
    size_t index = 0;
    for (size_t run = 0; run < keys->counts[RUN_FLAGS] && run < keys->counts[RUN_LENGTHS] &&
                         run < keys->counts[RUN_NUMBERS] / 4;
         run++)
        for (uint32_t left = low_bits(keys->arrays[RUN_LENGTHS][run]);
             left > 0 && index + 1 < curve->key_count; left--)
            shape_key(keys, run, curve, index++);
}

/* One without keys stays NULL. */
static bool read_curve(struct reader *reader, struct fbx_object *object) {
    static const char *const names[ARRAY_KIND_COUNT] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                                        "KeyAttrDataFloat", "KeyAttrRefCount"};
    struct keys keys = {.is_text = object->element->line > 0};
    bool is_read = true;
    for (int kind = 0; is_read && kind < ARRAY_KIND_COUNT; kind++) {
        keys.arrays[kind] =
            fbx_array(reader, fbx_child(object->element, names[kind]), &keys.counts[kind]);
        is_read = keys.arrays[kind] != NULL;
    }
    if (is_read && keys.counts[TIMES] != keys.counts[VALUES])
        is_read = fbx_fail(reader, object->element, "a curve has %zu times and %zu values",
                           keys.counts[TIMES], keys.counts[VALUES]);
    if (is_read && keys.counts[TIMES] > 0) {
        object->curve = fcurve_create(keys.counts[TIMES]);
        if (object->curve)
            fill_curve(&keys, object->curve);
        is_read = object->curve ? fcurve_is_sound(object->curve) ||
                                      fbx_fail(reader, object->element, FCURVE_UNSOUND)
                                : error_out_of_memory(reader->err);
    }
    for (int kind = 0; kind < ARRAY_KIND_COUNT; kind++)
        free(keys.arrays[kind]);
    return is_read;
}

/* What a curve node gives a number that it has no curve for. */
static const struct fcurve *constant_curve(double value) {
    struct fcurve *curve = isnan(value) ? NULL : fcurve_create(1);
    if (curve)
        curve->keys->point.value = value;
    return curve;
}

/* The numbers of a vector are named d|X, d|Y and d|Z, and a lone one after its property. */
struct parameter fbx_parameter(const struct fbx_object *object, const char *property,
                               size_t component, double usual) {
    static const char *const components[] = {"d|X", "d|Y", "d|Z"};
    struct parameter parameter = {fbx_number(object, property, component, usual), NULL};
    for (const struct fbx_link *driver = object->drivers; driver; driver = driver->next) {
        if (!span_is(driver->property, property))
            continue;
        FBX_FOR_EACH (link, driver->object->sources, "AnimationCurve", NULL) {
            size_t own = ARRAY_COUNT(components) - 1;
            while (own > 0 && !span_is(link->property, components[own]))
                own--;
            if (own == component)
                parameter.curve = link->object->curve;
        }
        if (!parameter.curve)
            parameter.curve =
                constant_curve(fbx_number(driver->object, components[component], 0, NAN));
    }
    return parameter;
}

/* Reads the layer's curves, and widens `keyed` to their keys. */
static bool read_layer(struct reader *reader, const struct fbx_object *layer,
                       struct time_range *keyed) {
    FBX_FOR_EACH (driver, layer->sources, "AnimationCurveNode", NULL)
        FBX_FOR_EACH (link, driver->object->sources, "AnimationCurve", NULL) {
            if (!link->object->curve && !read_curve(reader, link->object))
                return false;
            if (link->object->curve)
                resample_cover(keyed, link->object->curve);
        }
    return true;
}

/* Hands each object the layer's curve nodes that drive it, or takes them all away again. */
static bool set_drivers(struct session *session, const struct fbx_object *layer, bool is_on) {
    FBX_FOR_EACH (driver, layer->sources, "AnimationCurveNode", NULL)
        for (const struct fbx_link *link = driver->object->targets; link; link = link->next)
            if (!is_on)
                link->object->drivers = NULL;
            else if (span_length(link->property) > 0 &&
                     !fbx_link(&link->object->drivers, driver->object, link->property))
                return error_out_of_memory(session->reader->err);
    return true;
}

static void warn_of_materials(struct session *session, const struct fbx_object *layer) {
    FBX_FOR_EACH (driver, layer->sources, "AnimationCurveNode", NULL) {
        const struct fbx_link *material = fbx_find(driver->object->targets, "Material", NULL);
        if (material && fbx_source(driver->object, "AnimationCurve", NULL)) {
            session_tell(session, MESSAGE_WARNING,
                         "the animation of materials, such as \"%.*s\", is left out",
                         SPAN_ARGUMENTS(material->object->name));
            return;
        }
    }
}

static bool write_tracks(struct session *session, struct time_range range) {
    for (size_t index = 0; index < session->node_count; index++) {
        const struct scene_node *node = &session->nodes[index];
        if (node->source &&
            !((!node->given || fbx_animate_place(session, node, range)) &&
              fbx_animate_morphs(session, node, range) &&
              fbx_animate_camera(session, node, range) && fbx_animate_lamp(session, node, range)))
            return false;
    }
    return true;
}

static bool write_clip(struct session *session, const struct fbx_object *stack) {
    const struct fbx_object *base = NULL;
    struct time_range keyed = NO_TIME_RANGE;
    FBX_FOR_EACH (layer, stack->sources, "AnimationLayer", NULL) {
        struct time_range own = NO_TIME_RANGE;
        if (!read_layer(session->reader, layer->object, &own))
            return false;
        if (own.start <= own.end && base) {
            session_tell(session, MESSAGE_WARNING,
                         "the layer \"%.*s\" of the clip \"%.*s\" is left out; merge the layers "
                         "before the export",
                         SPAN_ARGUMENTS(layer->object->name), SPAN_ARGUMENTS(stack->name));
        } else if (own.start <= own.end) {
            base = layer->object;
            keyed = own;
        }
    }
    if (!base || fbx_is_stray(session, stack))
        return true;
    struct time_range range = {fbx_number(stack, "LocalStart", 0, 0) / TICKS_PER_SECOND,
                               fbx_number(stack, "LocalStop", 0, 0) / TICKS_PER_SECOND};
    if (range.end <= range.start)
        range = keyed;
    range.end = fmax(fmin(range.end, keyed.end), range.start);
    resample_begin_clip(session, stack->name.begin, range);
    warn_of_materials(session, base);
    return set_drivers(session, base, true) && write_tracks(session, range) &&
           set_drivers(session, base, false);
}

bool fbx_write_clips(struct session *session) {
    const struct fbx_file *file = session->document;
    for (size_t index = 0; index < file->object_count; index++)
        if (fbx_is(&file->objects[index], "AnimationStack", NULL) &&
            !write_clip(session, &file->objects[index]))
            return false;
    return true;
}
