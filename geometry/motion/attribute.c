#include "geometry/motion/attribute.h"

#include "geometry/motion/movie.h"

enum {
    SURFACES = 1U << OBJECT_SURFACE,
    POINTS = 1U << OBJECT_POINT,
    CAMERAS = 1U << OBJECT_CAMERA,
    SOURCES = SURFACES | POINTS,
    ALL = SURFACES | POINTS | CAMERAS
};

#define ANY_VALUE                                                                                  \
    { -MOTION_MAX_VALUE, MOTION_MAX_VALUE }
#define NOT_NEGATIVE                                                                               \
    { 0, MOTION_MAX_VALUE }

static const struct attribute_traits table[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_AT] = {"at", 3, CHANGE_PLACEMENT, LEND_NOTHING, ALL, 0, ANY_VALUE},
    [ATTRIBUTE_W] = {"W", 1, CHANGE_PLACEMENT, LEND_NOTHING, ALL, 1, {0, 1}},
    [ATTRIBUTE_ANGLE] = {"angle", 3, CHANGE_PLACEMENT, LEND_NOTHING, ALL, 0, ANY_VALUE},
    [ATTRIBUTE_AXIS] = {"angle", 4, CHANGE_PLACEMENT, LEND_NOTHING, ALL, 0, ANY_VALUE},
    [ATTRIBUTE_CENTER] = {"center", 3, CHANGE_PLACEMENT, LEND_PLAIN_VALUE, SOURCES, 0, ANY_VALUE},
    [ATTRIBUTE_SIZE] = {"size", 3, CHANGE_PLACEMENT, LEND_PLAIN_VALUE, SOURCES, 1, ANY_VALUE},
    [ATTRIBUTE_LOOKAT] = {"lookat", 3, CHANGE_PLACEMENT, LEND_NOTHING, ALL, 0, ANY_VALUE},
    [ATTRIBUTE_COLOR] = {"color", 3, CHANGE_COLOR, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_ALPHA] = {"alpha", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_TINT] = {"tint", 3, CHANGE_COLOR, LEND_WITH_KEYS, SURFACES, 1, {0, 1}},
    [ATTRIBUTE_MIRROR] = {"mirror", 3, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_ROUGH] = {"rough", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_GLASS] = {"glass", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0.1, 10}},
    [ATTRIBUTE_TRANSLUCENT] =
        {"translucent", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_LIGHT] = {"light", 3, CHANGE_LIGHT, LEND_WITH_KEYS, SOURCES, -1, NOT_NEGATIVE},
    [ATTRIBUTE_LENS] = {"lens", 1, 0, LEND_PLAIN_VALUE, CAMERAS, 30, {0.001, 179.9}},
    [ATTRIBUTE_FILTER] = {"filter", 3, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_METAL] = {"metal", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_IOR] = {"ior", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {1, MAX_IOR}},
    [ATTRIBUTE_CLEARCOAT] = {"clearcoat", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_CLEARCOAT_ROUGH] =
        {"the roughness of clearcoat", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_SHEEN] = {"sheen", 3, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_SHEEN_ROUGH] =
        {"the roughness of sheen", 1, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_ABSORB] = {"absorb", 3, CHANGE_OPTICS, LEND_WITH_KEYS, SURFACES, -1, {0, 1}},
    [ATTRIBUTE_ABSORB_DISTANCE] = {"the distance of absorb",
                                   1,
                                   CHANGE_OPTICS,
                                   LEND_WITH_KEYS,
                                   SURFACES,
                                   1,
                                   {1 / MOTION_MAX_VALUE, MOTION_MAX_VALUE}},
    [ATTRIBUTE_INTENSITY] = {"intensity", 1, CHANGE_LIGHT, LEND_WITH_KEYS, SOURCES, 1,
                             NOT_NEGATIVE},
    [ATTRIBUTE_LIMIT] = {"limit", 1, CHANGE_LIGHT, LEND_WITH_KEYS, SOURCES, -1, NOT_NEGATIVE},
    [ATTRIBUTE_FADE] = {"fade", 1, CHANGE_LIGHT, LEND_WITH_KEYS, SOURCES, 2, {0, 8}},
    [ATTRIBUTE_SOFTEN] = {"soften", 1, CHANGE_LIGHT, LEND_WITH_KEYS, SOURCES, 0, NOT_NEGATIVE},
    [ATTRIBUTE_SPOT] = {"spot", 2, CHANGE_LIGHT, LEND_WITH_KEYS, SOURCES, -1, {0, 180}},
    [ATTRIBUTE_FOCAL_LENGTH] = {"the focal length", 1, 0, LEND_PLAIN_VALUE, CAMERAS, 0, {0.1, 1e5}},
    [ATTRIBUTE_FOCUS] = {"focus", 2, 0, LEND_PLAIN_VALUE, CAMERAS, 0, NOT_NEGATIVE},
    [ATTRIBUTE_ORTHO] = {"ortho", 1, 0, LEND_PLAIN_VALUE, CAMERAS, 0, {1e-9, 1e9}},
    [ATTRIBUTE_SHIFT] = {"shift", 2, 0, LEND_PLAIN_VALUE, CAMERAS, 0, {-100, 100}},
    [ATTRIBUTE_RATE] = {"rate", 1, 0, LEND_WITH_KEYS, SURFACES, 24, NOT_NEGATIVE},
    [ATTRIBUTE_RANGE] = {"range", 2, 0, LEND_WITH_KEYS, SURFACES, 0, ANY_VALUE},
    [ATTRIBUTE_RADIUS] = {"radius", 1, 0, LEND_WITH_KEYS, SURFACES, 0, NOT_NEGATIVE},
    [ATTRIBUTE_SKY] = {"sky", 3, 0, LEND_NOTHING, 0, 0, NOT_NEGATIVE},
    [ATTRIBUTE_SKY_ANGLE] = {"angle", 1, 0, LEND_NOTHING, 0, 0, ANY_VALUE},
    [ATTRIBUTE_FOG] = {"fog", 4, 0, LEND_NOTHING, 0, 0, NOT_NEGATIVE},
    [ATTRIBUTE_EXPOSURE] = {"exposure", 1, 0, LEND_NOTHING, 0, 0, {-60, 60}},
};

const struct attribute_traits *attribute_traits(enum attribute attribute) {
    return &table[attribute];
}

struct attribute_part attribute_part(enum attribute attribute, int part) {
    if (part < table[attribute].width)
        return (struct attribute_part){attribute, part};
    return (struct attribute_part){attribute + 1, part - table[attribute].width};
}

int attribute_part_count(enum attribute attribute) {
    if (attribute == ATTRIBUTE_ANGLE)
        return ATTRIBUTE_PART_COUNT;
    return table[attribute].width + (attribute == ATTRIBUTE_COLOR);
}
