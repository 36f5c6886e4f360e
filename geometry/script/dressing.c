#include "geometry/script/dressing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/name_list.h"
#include "geometry/import/common/groups.h"
#include "geometry/mesh/piece.h"
#include "geometry/mesh/smooth.h"
#include "geometry/motion/sections.h"

enum { MOST_SECTIONS = 1000, KEY_HEAD_CAPACITY = 48 };

/* One of the script's objects, while it is dressed. */
struct wardrobe {
    struct dressing *dressing;
    struct reader *reader;
    struct movie_object *owner;
    const struct section *sections[MOST_SECTIONS]; /* those of its prototypes first */
    size_t count;
    struct dictionary
        looks; /* by a '1' for each section that they have, and a '0' for the others */
};

static bool fail_as_too_many(struct reader *reader) {
    return READER_FAIL(reader, "an object may have at most %d parts, with those of its prototypes",
                       MOST_SECTIONS);
}

bool dressing_read_part(struct reader *reader) {
    struct span name;
    if (!reader_take_last_name(reader, &name))
        return false;
    if (reader->object->kind != OBJECT_SURFACE)
        return true;
    struct section **place = &reader->object->motion->sections;
    for (size_t count = 1; *place && !span_is(name, (*place)->name); place = &(*place)->next)
        if (count++ == MOST_SECTIONS)
            return fail_as_too_many(reader);
    struct group *group =
        reader_keep(reader, &(struct group){reader_keep_text(reader, name), NULL}, sizeof *group);
    if (!group || !group->name ||
        (!*place && !sections_add(place, group->name, reader->text.place)))
        return error_out_of_memory(reader->err);
    mesh_list_want_group(&reader->meshes, reader->object->mesh_index, group);
    reader->part = (*place)->motion;
    return true;
}

size_t dressing_bound(const struct movie *movie, const struct movie_object *owner) {
    const struct model *model = owner->model;
    if (owner->kind != OBJECT_SURFACE || !owner->motion->has_parts)
        return 0;
    size_t count = movie->meshes[owner->mesh_index]->material_count;
    for (size_t index = 1; model && index < model->part_count; index++) {
        const struct model_part *part = &model->parts[index];
        if (part->kind == PART_SURFACE)
            count += (part->index ? model->meshes[part->index] : movie->meshes[owner->mesh_index])
                         ->material_count;
    }
    return count;
}

static bool check_name(struct reader *reader, const struct movie_object *owner,
                       const struct section *section) {
    const struct blocks *names = owner->asset ? &owner->asset->part_names : &(struct blocks){0};
    struct span name = span_of(section->name);
    for (size_t index = 0; index < names->count; index++)
        if (span_is(name, names->items[index]))
            return true;
    struct name_list known = {0};
    struct nearest nearest = nearest_start(name);
    for (size_t index = 0; index < names->count; index++) {
        name_list_add_once(&known, names->items[index]);
        nearest_offer(&nearest, names->items[index]);
    }
    reader->text.place = section->place;
    if (known.count > 0)
        return READER_FAIL(reader, "'%.60s' has no part '%.60s'; its parts are %s%s", owner->name,
                           section->name, known.text, nearest.hint);
    return READER_FAIL(
        reader, "'%.60s' has no part '%.60s', nor any other: %s", owner->name, section->name,
        owner->simulation ? "a sequence, or a file with 'shade' or 'radius', is one whole"
                          : "its mesh has no named nodes, groups or materials");
}

/* The list is filled from its end, and then moved to the front. */
static bool list_sections(struct wardrobe *wardrobe) {
    size_t first = MOST_SECTIONS;
    for (const struct object_motion *motion = wardrobe->owner->motion; motion && motion->has_parts;
         motion = motion->lender) {
        size_t count = 0;
        for (const struct section *section = motion->sections; section; section = section->next)
            count++;
        if (count > first)
            return fail_as_too_many(wardrobe->reader);
        first -= count;
        count = 0;
        for (const struct section *section = motion->sections; section; section = section->next)
            wardrobe->sections[first + count++] = section;
    }
    for (; first < MOST_SECTIONS; first++)
        wardrobe->sections[wardrobe->count++] = wardrobe->sections[first];
    return true;
}

static bool picks(const struct section *section, const struct movie_object *object,
                  const struct material *material) {
    struct span name = span_of(section->name);
    return (material->name && span_is(name, material->name)) ||
           groups_find(material->groups, name) ||
           (object->part && groups_find(object->part->groups, name));
}

/* A part's maps go over those beneath, where a copy's would replace them. */
static bool lay(struct reader *reader, const struct section *section,
                struct object_motion **looks) {
    struct layering layering = (*looks)->layering;
    reader->text.place = section->place;
    for (uint32_t index = 0; index < section->motion->layering.count; index++)
        if (!layering_add(&layering, section->motion->layering.plans[index]))
            return READER_FAIL(reader, "a part may have at most %d maps, with those of its object",
                               MOST_LAYERS_OF_MAPS);
    *looks = sections_lay(&reader->movie->part_looks, section, *looks);
    if (!*looks)
        return error_out_of_memory(reader->err);
    (*looks)->layering = layering;
    return true;
}

static bool find_looks(struct wardrobe *wardrobe, const struct movie_object *object,
                       const struct material *material, struct object_motion **looks) {
    char marks[MOST_SECTIONS];
    struct span key = {marks, marks + wardrobe->count};
    for (size_t index = 0; index < wardrobe->count; index++)
        marks[index] = picks(wardrobe->sections[index], object, material) ? '1' : '0';
    if ((*looks = dictionary_find(&wardrobe->looks, key)) != NULL)
        return true;
    *looks = object->motion;
    for (size_t index = 0; index < wardrobe->count; index++)
        if (marks[index] == '1' && !lay(wardrobe->reader, wardrobe->sections[index], looks))
            return false;
    return dictionary_put(&wardrobe->looks, key, *looks) ||
           error_out_of_memory(wardrobe->reader->err);
}

/* A place is always left for the mesh of area lamps. */
static bool add_mesh(struct dressing *dressing, struct span key, struct mesh *mesh,
                     uint32_t *index) {
    struct movie *movie = dressing->reader->movie;
    if (!mesh ||
        !ARRAY_RESERVE(movie->meshes, dressing->mesh_capacity, (size_t)movie->mesh_count + 2)) {
        mesh_destroy(mesh);
        return error_out_of_memory(dressing->reader->err);
    }
    *index = movie->mesh_count;
    movie->meshes[movie->mesh_count++] = mesh;
    return names_add(&dressing->pieces, key, *index) || error_out_of_memory(dressing->reader->err);
}

/* Before it is cut, or the seams would show. */
static bool smooth(struct dressing *dressing, struct movie_object *object) {
    struct reader *reader = dressing->reader;
    double degrees = object->motion->crease_degrees;
    char key[KEY_HEAD_CAPACITY];
    (void)snprintf(key, sizeof key, "%u smooth %a", object->mesh_index, degrees);
    object->is_smoothed = true;
    if (degrees < 0 || names_find(&dressing->pieces, span_of(key), &object->mesh_index))
        return true;
    struct error cause = {0};
    struct mesh *mesh = mesh_smoothed(reader->movie->meshes[object->mesh_index], degrees, &cause);
    return mesh ? add_mesh(dressing, span_of(key), mesh, &object->mesh_index)
                : error_set(reader->err, cause.kind, (struct place){object->file, object->line},
                            "%s", cause.cause);
}

/* Leaves it the materials that have its looks. Copies that are cut alike share the result. */
static bool cut(struct dressing *dressing, struct movie_object *piece,
                struct object_motion *const *looks) {
    const struct mesh *whole = dressing->reader->movie->meshes[piece->mesh_index];
    bool has_own_maps = movie_looks(piece)->layering.count > piece->motion->layering.count;
    char *key = array_create((size_t)whole->material_count + KEY_HEAD_CAPACITY, 1);
    bool *is_kept = array_create(whole->material_count, sizeof *is_kept);
    bool is_cut = (key && is_kept) || error_out_of_memory(dressing->reader->err);
    if (key && is_kept) {
        char *end =
            key + snprintf(key, KEY_HEAD_CAPACITY, "%u %d ", piece->mesh_index, has_own_maps);
        for (uint32_t index = 0; index < whole->material_count; index++) {
            is_kept[index] = looks[index] == movie_looks(piece);
            *end++ = is_kept[index] ? '1' : '0';
        }
        is_cut = names_find(&dressing->pieces, span_of(key), &piece->mesh_index) ||
                 add_mesh(dressing, span_of(key), mesh_piece(whole, is_kept, has_own_maps),
                          &piece->mesh_index);
    }
    free(key);
    free(is_kept);
    return is_cut;
}

static bool is_first_of_its_looks(struct object_motion *const *looks, uint32_t index) {
    for (uint32_t earlier = index; earlier-- > 0;)
        if (looks[earlier] == looks[index])
            return false;
    return true;
}

/* The object itself keeps the looks of its first material. */
static bool split(struct wardrobe *wardrobe, struct movie_object *object,
                  struct object_motion *const *looks, uint32_t count) {
    struct movie *movie = wardrobe->reader->movie;
    bool is_split = false;
    for (uint32_t index = 1; index < count; index++) {
        if (!is_first_of_its_looks(looks, index))
            continue;
        if (!is_split && !smooth(wardrobe->dressing, object))
            return false;
        is_split = true;
        struct movie_object *piece = &movie->objects[movie->object_count++];
        *piece = *object;
        piece->owner = wardrobe->owner;
        piece->first_extra = piece->extra_count = 0;
        piece->looks = looks[index] == object->motion ? NULL : looks[index];
        if (!cut(wardrobe->dressing, piece, looks))
            return false;
    }
    object->looks = *looks == object->motion ? NULL : *looks;
    return !is_split || cut(wardrobe->dressing, object, looks);
}

static bool dress(struct wardrobe *wardrobe, struct movie_object *object) {
    if (object->kind != OBJECT_SURFACE || (object->part && object->part->kind != PART_SURFACE))
        return true;
    const struct mesh *mesh = wardrobe->reader->movie->meshes[object->mesh_index];
    struct object_motion **looks =
        (struct object_motion **)array_create(mesh->material_count, sizeof *looks);
    if (!looks)
        return error_out_of_memory(wardrobe->reader->err);
    bool is_done = true;
    for (uint32_t index = 0; is_done && index < mesh->material_count; index++)
        is_done = find_looks(wardrobe, object, &mesh->materials[index], &looks[index]);
    is_done = is_done && split(wardrobe, object, looks, mesh->material_count);
    free((void *)looks);
    return is_done;
}

bool dressing_apply(struct dressing *dressing, struct movie_object *owner) {
    struct reader *reader = dressing->reader;
    struct movie *movie = reader->movie;
    if (owner->kind != OBJECT_SURFACE || !owner->motion->has_parts)
        return true;
    for (const struct section *section = owner->motion->sections; section; section = section->next)
        if (!check_name(reader, owner, section) && !reader_recover(reader))
            return false;
    struct wardrobe wardrobe = {.dressing = dressing, .reader = reader, .owner = owner};
    uint32_t end = movie->object_count;
    reader->text.place = (struct place){owner->file, owner->line};
    owner->first_extra = end - owner->extra_count;
    bool is_done = list_sections(&wardrobe) && dress(&wardrobe, owner);
    for (uint32_t index = owner->first_extra; is_done && index < end; index++)
        is_done = dress(&wardrobe, &movie->objects[index]);
    owner->extra_count = movie->object_count - owner->first_extra;
    dictionary_clear(&wardrobe.looks);
    return is_done;
}
