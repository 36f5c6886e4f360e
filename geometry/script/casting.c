#include "geometry/script/casting.h"

#include <string.h>

#include "geometry/motion/parts.h"
#include "geometry/script/dressing.h"

enum { MAX_PART_COUNT = 4000000 };

/* Where each model's meshes, after its first, begin among the movie's. */
struct cast {
    struct reader *reader;
    uint32_t *mesh_starts; /* by the index of its first mesh */
    uint32_t area_mesh;    /* of all area lamps; ASSET_NONE until one needs it */
};

static bool adopt_meshes(struct movie *movie, uint32_t *starts) {
    size_t count = (size_t)movie->mesh_count + 1, capacity = 0;
    for (uint32_t index = 0; index < movie->model_count; index++)
        count += movie->models[index] ? movie->models[index]->mesh_count : 0;
    if (!ARRAY_RESERVE(movie->meshes, capacity, count))
        return false;
    for (uint32_t index = 0; index < movie->model_count; index++) {
        struct model *model = movie->models[index];
        starts[index] = movie->mesh_count;
        for (size_t place = 1; model && place < model->mesh_count; place++) {
            movie->meshes[movie->mesh_count++] = model->meshes[place];
            model->meshes[place] = NULL;
        }
    }
    return true;
}

/* A modeller's area lamp is no obstacle, so the quad lets all other light through. */
static bool make_area_mesh(struct cast *cast) {
    struct movie *movie = cast->reader->movie;
    struct mesh *quad = prototype_create(PROTOTYPE_QUAD, cast->reader->err);
    if (!quad)
        return false;
    quad->materials->color = vec3_all(0);
    quad->materials->filter = quad->materials->emission = vec3_all(1);
    cast->area_mesh = movie->mesh_count;
    movie->meshes[movie->mesh_count++] = quad;
    return true;
}

/* It stands in for a sky, unless the script has one. */
static bool add_ambient(struct reader *reader, struct asset_lamp lamp) {
    struct object_motion *air = reader->movie->air;
    if (reader->has_sky || !(lamp.intensity * vec3_largest(lamp.color) > 0))
        return true;
    reader->has_sky = true;
    for (int channel = 0; channel < 3; channel++)
        if (!motion_set_plain(
                air, ATTRIBUTE_SKY, channel,
                number_of(fmin(lamp.intensity * lamp.color.axis[channel], MOTION_MAX_VALUE))))
            return error_out_of_memory(reader->err);
    return true;
}

/* A copy, since a camera is known by the address of its name. NULL if memory runs out. */
static const char *name_camera(struct reader *reader, const struct asset *asset,
                               const struct model_part *part) {
    const char *own = asset->cameras[part->index].name;
    struct span name = {own, own + strnlen(own, sizeof asset->cameras->name)};
    return reader_keep_text(reader, *part->name ? span_of(part->name)
                                    : *own      ? name
                                                : span_of("camera"));
}

static bool add_part(struct cast *cast, const struct movie_object *owner,
                     const struct model_part *part) {
    struct movie *movie = cast->reader->movie;
    struct movie_object object = {.name = *part->name ? part->name : owner->name,
                                  .file = owner->file,
                                  .line = owner->line,
                                  .kind =
                                      part->kind == PART_SURFACE ? OBJECT_SURFACE : OBJECT_CAMERA,
                                  .detail = owner->detail,
                                  .motion = owner->motion,
                                  .model = owner->model,
                                  .part = part,
                                  .owner = owner};
    if (part->kind == PART_SURFACE)
        object.mesh_index = part->index == 0
                                ? owner->mesh_index
                                : cast->mesh_starts[owner->mesh_index] + part->index - 1;
    if (part->kind == PART_LAMP) {
        struct asset_lamp lamp =
            clips_lamp(&owner->model->clips, (struct clip_time){CLIP_NONE, 0}, part->index);
        if (owner->motion->acting.lamps == LAMPS_OFF)
            return true;
        if (lamp.kind == ASSET_LAMP_AMBIENT)
            return add_ambient(cast->reader, lamp);
        if (lamp.kind == ASSET_LAMP_AREA && cast->area_mesh == ASSET_NONE && !make_area_mesh(cast))
            return false;
        object.kind = lamp.kind == ASSET_LAMP_AREA ? OBJECT_SURFACE : OBJECT_POINT;
        object.mesh_index = lamp.kind == ASSET_LAMP_AREA ? cast->area_mesh : 0;
    }
    if (part->kind == PART_CAMERA)
        object.name = name_camera(cast->reader, owner->model->asset, part);
    movie->objects[movie->object_count++] = object;
    return object.name;
}

/* The script's object is itself the first surface. */
static bool add_parts(struct cast *cast, struct movie_object *owner) {
    const struct movie *movie = cast->reader->movie;
    const struct model *model = owner->model;
    bool has_surface = model->mesh_count > 0;
    owner->part = has_surface ? model->parts : NULL;
    owner->first_extra = movie->object_count;
    for (size_t index = has_surface; index < model->part_count; index++)
        if (!add_part(cast, owner, &model->parts[index]))
            return false;
    owner->extra_count = movie->object_count - owner->first_extra;
    return true;
}

static const struct movie_object *moved(const struct movie_object *object,
                                        const struct movie_object *from,
                                        const struct movie_object *to) {
    return object ? to + (object - from) : NULL;
}

static bool make_room(struct reader *reader, size_t count) {
    struct movie *movie = reader->movie;
    struct movie_object *old = movie->objects, *objects = array_create(count, sizeof *objects);
    if (!objects)
        return error_out_of_memory(reader->err);
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct object_motion *motion = old[index].motion;
        objects[index] = old[index];
        motion->parent = moved(motion->parent, old, objects);
        motion->target = moved(motion->target, old, objects);
    }
    for (size_t index = 0; index < reader->cue_count; index++)
        reader->cues[index].target = moved(reader->cues[index].target, old, objects);
    free(old);
    movie->objects = objects;
    reader->object = NULL;
    return true;
}

bool casting_expand(struct reader *reader) {
    struct movie *movie = reader->movie;
    uint32_t script_count = movie->object_count;
    size_t part_count = 0;
    for (const struct movie_object *object = movie->objects;
         object && object < movie->objects + script_count; object++) {
        part_count +=
            (object->model ? object->model->part_count : 0) + dressing_bound(movie, object);
        if (part_count > MAX_PART_COUNT)
            return error_set(reader->err, ERROR_INPUT, (struct place){object->file, object->line},
                             "with '%s', the files' parts are over the limit of %d in all",
                             object->name, MAX_PART_COUNT);
    }
    if (part_count == 0)
        return true;
    struct cast cast = {reader, array_create(movie->model_count, sizeof *cast.mesh_starts),
                        ASSET_NONE};
    if (!cast.mesh_starts)
        return error_out_of_memory(reader->err);
    bool is_done = adopt_meshes(movie, cast.mesh_starts)
                       ? make_room(reader, script_count + part_count)
                       : error_out_of_memory(reader->err);
    struct dressing dressing = {.reader = reader};
    for (uint32_t index = 0; is_done && index < script_count; index++)
        is_done = (!movie->objects[index].model || add_parts(&cast, &movie->objects[index])) &&
                  dressing_apply(&dressing, &movie->objects[index]);
    names_clear(&dressing.pieces);
    free(cast.mesh_starts);
    return is_done;
}
