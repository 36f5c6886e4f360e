#include "geometry/check/idle.h"

#include "geometry/base/array.h"
#include "geometry/import/model/clips.h"
#include "geometry/motion/motion.h"
#include "geometry/motion/timeline.h"

/* What the object's own mesh gives it, whatever the script says. */
struct gifts {
    bool has_light, has_mirror, has_coat, has_glass, has_solid_glass;
};

/* What a prototype lends may be meant for its other borrowers. */
static bool says_itself(const struct object_motion *motion, enum attribute attribute) {
    for (int component = 0; component < attribute_traits(attribute)->width; component++) {
        const struct channel *channel = motion_channel(motion, attribute, component);
        if (channel->has_plain || channel->track.count > 0 || channel->is_driven)
            return true;
    }
    return false;
}

static bool has_own_map(const struct object_motion *motion, enum layer_kind kind) {
    const struct layering *own = &motion->layering;
    return !(motion->lender && motion->lender->layering.plans[0] == own->plans[0]) &&
           layering_has(own, kind);
}

static void note(const struct movie_object *object, const char *keyword, const char *reason,
                 struct messages *messages) {
    messages_add(messages, MESSAGE_NOTE, (struct place){object->file, object->line},
                 "'%s' has no effect on '%s', %s", keyword, object->name, reason);
}

static void note_each(const struct movie_object *object, enum attribute first, enum attribute last,
                      const char *reason, struct messages *messages) {
    for (enum attribute attribute = first; attribute <= last; attribute++)
        if (says_itself(object->motion, attribute))
            note(object, attribute_traits(attribute)->name, reason, messages);
}

static void judge_reflection(const struct movie_object *object, struct gifts gifts,
                             struct messages *messages) {
    static const char is_matte[] = "which has no 'metal', 'mirror' or 'glass'";
    const struct object_motion *motion = object->motion;
    bool is_metal_rough = motion_is_metal_rough(motion);
    if (motion_has(motion, ATTRIBUTE_MIRROR) || (gifts.has_mirror && !is_metal_rough))
        return;
    if (has_own_map(motion, LAYER_REFLECT))
        note(object, "map reflect", "which has no 'mirror' to scale", messages);
    if (is_metal_rough || gifts.has_coat || gifts.has_glass || motion_has(motion, ATTRIBUTE_GLASS))
        return;
    note_each(object, ATTRIBUTE_ROUGH, ATTRIBUTE_ROUGH, is_matte, messages);
    if (has_own_map(motion, LAYER_ROUGH))
        note(object, "map rough", is_matte, messages);
}

static void judge_glass(const struct movie_object *object, struct gifts gifts,
                        struct messages *messages) {
    static const char is_opaque[] = "which has no 'glass'";
    const struct object_motion *motion = object->motion;
    bool says_glass = motion_has(motion, ATTRIBUTE_GLASS);
    if (says_glass)
        note_each(object, ATTRIBUTE_IOR, ATTRIBUTE_IOR, "whose 'glass' gives the index", messages);
    if (!says_glass && !gifts.has_glass) {
        if (motion->is_thin && !(motion->lender && motion->lender->is_thin))
            note(object, "thin", is_opaque, messages);
        note_each(object, ATTRIBUTE_ABSORB, ATTRIBUTE_ABSORB, is_opaque, messages);
    } else if (motion->is_thin || !(says_glass || gifts.has_solid_glass)) {
        note_each(object, ATTRIBUTE_ABSORB, ATTRIBUTE_ABSORB,
                  "whose glass is thin, and has no inside", messages);
    }
}

static void judge_unlit(const struct movie_object *object, struct messages *messages) {
    static const enum attribute lobes[] = {ATTRIBUTE_METAL, ATTRIBUTE_IOR, ATTRIBUTE_CLEARCOAT,
                                           ATTRIBUTE_SHEEN};
    for (size_t index = 0; object->motion->is_unlit && index < ARRAY_COUNT(lobes); index++)
        note_each(object, lobes[index], lobes[index], "which is 'unlit'", messages);
}

static void judge_light(const struct movie_object *object, struct gifts gifts,
                        struct messages *messages) {
    const struct object_motion *motion = object->motion;
    if (!motion_has(motion, ATTRIBUTE_LIGHT)) {
        note_each(object, ATTRIBUTE_INTENSITY,
                  gifts.has_light ? ATTRIBUTE_INTENSITY : ATTRIBUTE_SPOT, "which has no 'light'",
                  messages);
    } else if (motion_is_at_infinity(motion)) {
        note_each(object, ATTRIBUTE_FADE, ATTRIBUTE_SPOT, "which is a sun", messages);
        note_each(object, ATTRIBUTE_ANGLE, ATTRIBUTE_ANGLE,
                  "which is a sun; change its 'at', or turn a parent", messages);
    }
}

static void judge_presence(const struct movie *movie, const struct movie_object *object,
                           struct messages *messages) {
    const struct object_motion *motion = object->motion;
    if (!motion->clock && motion->presence.low <= motion->presence.high &&
        !motion_appears_in(motion, timeline_period(movie)))
        messages_add(messages, MESSAGE_NOTE, (struct place){object->file, object->line},
                     "'%s' is never present, since the movie runs from time %g to %g", object->name,
                     movie->start_time, movie->end_time);
}

/* Once for each file, whether or not they are played. */
static void list_clips(const struct asset *asset, struct messages *messages) {
    if (asset->clip_count > 0)
        messages_add(messages, MESSAGE_NOTE, (struct place){asset->path, 0}, "its clips are %s",
                     clips_list(asset).text);
}

static void add_gifts(struct gifts *gifts, const struct movie *movie,
                      const struct movie_object *object) {
    const struct mesh *mesh = movie->meshes[object->mesh_index];
    for (uint32_t index = 0; object->kind == OBJECT_SURFACE && index < mesh->material_count;
         index++) {
        const struct material *material = &mesh->materials[index];
        gifts->has_light |= vec3_largest(material->emission) > 0;
        gifts->has_mirror |= vec3_largest(material->mirror) > 0;
        gifts->has_coat |= material->is_metal_rough;
        gifts->has_glass |= material->transmission > 0;
        gifts->has_solid_glass |= material->transmission > 0 && !material->is_thin;
    }
}

static struct gifts find_gifts(const struct movie *movie, const struct movie_object *object) {
    struct gifts gifts = {0};
    add_gifts(&gifts, movie, object);
    for (uint32_t index = 0; index < object->extra_count; index++)
        add_gifts(&gifts, movie, &movie->objects[object->first_extra + index]);
    return gifts;
}

void idle_find(const struct movie *movie, struct messages *messages) {
    for (uint32_t index = 0; index < movie->asset_count; index++)
        list_clips(movie->assets[index], messages);
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->motion->is_lender || object->owner)
            continue;
        judge_presence(movie, object, messages);
        if (object->kind == OBJECT_SURFACE && !object->motion->has_parts) {
            struct gifts gifts = find_gifts(movie, object);
            judge_reflection(object, gifts, messages);
            judge_glass(object, gifts, messages);
            judge_unlit(object, messages);
            judge_light(object, gifts, messages);
        } else if (object->kind == OBJECT_POINT) {
            judge_light(object, (struct gifts){0}, messages);
        }
    }
}
