#include "geometry/script/mesh_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/isolation.h"
#include "geometry/import/common/groups.h"
#include "geometry/import/mesh_file.h"

struct mesh_request {
    char *path; /* NULL for a prototype or a polygon */
    struct polygon *polygon;
    enum prototype prototype;
    bool is_supplied;
    struct mesh *supplied; /* until it is loaded */
    struct model_uses uses;
    const struct group *wanted_groups;
    size_t earlier_message_count; /* of the script's, when it first named this mesh */
    struct messages messages;
};

static bool add_request(struct mesh_list *list, const char *identity, const char *path,
                        enum prototype prototype, uint32_t *index) {
    if (identity && names_find(&list->identities, span_of(identity), index))
        return true;
    if (!ARRAY_RESERVE(list->requests, list->capacity, list->count + 1))
        return false;
    *index = (uint32_t)list->count++;
    struct mesh_request *request = &list->requests[*index];
    *request = (struct mesh_request){.path = path ? strdup(path) : NULL,
                                     .prototype = prototype,
                                     .earlier_message_count = list->script_messages->count};
    return (!path || request->path) &&
           (!identity || names_add(&list->identities, span_of(identity), *index));
}

bool mesh_list_add_prototype(struct mesh_list *list, enum prototype prototype, uint32_t *index) {
    return add_request(list, prototype_name(prototype), NULL, prototype, index);
}

bool mesh_list_add_polygon(struct mesh_list *list, struct polygon *polygon, uint32_t *index) {
    if (!add_request(list, NULL, NULL, PROTOTYPE_COUNT, index))
        return false;
    list->requests[*index].polygon = polygon;
    return true;
}

struct polygon *mesh_list_polygon(const struct mesh_list *list, uint32_t index) {
    return list->requests[index].polygon;
}

const char *mesh_list_path(const struct mesh_list *list, uint32_t index) {
    return list->requests[index].path;
}

bool mesh_list_supply(struct mesh_list *list, struct mesh *mesh, bool is_new, uint32_t *index) {
    if (is_new && !add_request(list, NULL, NULL, PROTOTYPE_COUNT, index)) {
        mesh_destroy(mesh);
        return false;
    }
    list->requests[*index].is_supplied = true;
    list->requests[*index].supplied = mesh;
    return true;
}

void mesh_list_note_uses(struct mesh_list *list, uint32_t index, struct model_uses uses) {
    list->requests[index].uses.plays |= uses.plays;
    list->requests[index].uses.morphs |= uses.morphs;
}

void mesh_list_want_group(struct mesh_list *list, uint32_t index, struct group *group) {
    group->outer = list->requests[index].wanted_groups;
    if (!groups_find(group->outer, span_of(group->name)))
        list->requests[index].wanted_groups = group;
}

/* One spelling for all paths to a file. Only the folder is resolved, since links to one mesh from
 * two folders find different material files. */
static char *identify(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *folder = slash ? strndup(path, (size_t)(name - path)) : strdup(".");
    if (!folder)
        return NULL;
    char *resolved = realpath(folder, NULL), *identity = NULL;
    if (asprintf(&identity, "%s/%s", resolved ? resolved : folder, name) < 0)
        identity = NULL;
    free(resolved);
    free(folder);
    return identity;
}

bool mesh_list_add_file(struct mesh_list *list, const char *path, uint32_t *index) {
    char *identity = identify(path);
    bool is_added = identity && add_request(list, identity, path, PROTOTYPE_COUNT, index);
    free(identity);
    return is_added;
}

/* Gives a model's first mesh. The rest wait until its parts become objects. */
static struct mesh *load_file(const struct mesh_list *list, size_t index, struct movie *movie,
                              struct error *err) {
    struct mesh_request *request = &list->requests[index];
    struct asset *asset = movie->assets[index] = mesh_file_read_groups(
        request->path, request->wanted_groups, list->inputs, &request->messages, err);
    if (!asset)
        return NULL;
    if (asset->mesh_count > 0 && asset->meshes->built)
        return asset_take_rest_mesh(asset, list->inputs, &request->messages, err);
    struct model *model = movie->models[index] =
        model_create(asset, request->uses, list->inputs, &request->messages, err);
    if (!model || model->mesh_count == 0)
        return NULL;
    struct mesh *first = model->meshes[0];
    model->meshes[0] = NULL;
    return first;
}

static struct mesh *load(const struct mesh_list *list, size_t index, struct movie *movie,
                         struct error *err) {
    struct mesh_request *request = &list->requests[index];
    struct mesh *supplied = request->supplied;
    request->supplied = NULL;
    if (request->is_supplied)
        return supplied;
    if (request->polygon)
        return request->polygon->is_spoilt
                   ? NULL
                   : polygon_build(request->polygon, &request->messages, err);
    if (!request->path)
        return prototype_create(request->prototype, err);
    return load_file(list, index, movie, err);
}

/* False only if the system failed. A fault of the input becomes a message. */
static bool serve(const struct mesh_list *list, size_t index, struct movie *movie,
                  struct error *err) {
    isolation_begin_work();
    const struct mesh *mesh = movie->meshes[index] = load(list, index, movie, err);
    if (!mesh && err->kind == ERROR_INPUT)
        messages_add(&list->requests[index].messages, MESSAGE_ERROR,
                     (struct place){err->file, err->line}, "%s", err->cause);
    isolation_end_work();
    return mesh || err->kind == ERROR_NONE || err->kind == ERROR_INPUT;
}

static bool load_all(struct mesh_list *list, struct movie *movie, struct error *err) {
    /* A lone mesh gets no region, for the reason in isolation.h. */
    if (list->count <= 1) {
        struct error own = {0};
        bool is_served = list->count == 0 || serve(list, 0, movie, &own);
        if (!is_served)
            *err = own;
        return is_served;
    }
    size_t first_failure = list->count;
#pragma omp parallel for schedule(dynamic)
    for (size_t index = 0; index < list->count; index++) {
        struct error own = {0};
        if (serve(list, index, movie, &own))
            continue;
#pragma omp critical(mesh_list_failure)
        if (index < first_failure) {
            first_failure = index;
            *err = own;
        }
    }
    return first_failure == list->count;
}

static void copy_messages(struct messages *to, const struct messages *from, size_t begin,
                          size_t end) {
    for (size_t index = begin; index < end && !messages_are_full(to); index++) {
        const struct message *message = &from->items[index];
        messages_add(to, message->kind, (struct place){message->file, message->line}, "%s",
                     message->text);
    }
}

bool mesh_list_load(struct mesh_list *list, struct movie *movie, struct messages *messages,
                    struct error *err) {
    movie->meshes = (struct mesh **)array_create(list->count, sizeof(struct mesh *));
    movie->assets = (struct asset **)array_create(list->count, sizeof(struct asset *));
    movie->models = (struct model **)array_create(list->count, sizeof(struct model *));
    if (!movie->meshes || !movie->assets || !movie->models)
        return error_out_of_memory(err);
    movie->mesh_count = movie->model_count = (uint32_t)list->count;
    bool is_loaded = load_all(list, movie, err);
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct movie_object *object = &movie->objects[index];
        if (object->kind == OBJECT_SURFACE && movie->assets[object->mesh_index]) {
            object->asset = movie->assets[object->mesh_index];
            object->fields = &object->asset->fields;
        }
    }
    size_t copied_count = 0;
    for (size_t index = 0; index < list->count; index++) {
        const struct mesh_request *request = &list->requests[index];
        copy_messages(messages, list->script_messages, copied_count,
                      request->earlier_message_count);
        copied_count = request->earlier_message_count;
        copy_messages(messages, &request->messages, 0, request->messages.count);
        struct asset *asset = movie->assets[index];
        if (asset)
            movie->assets[movie->asset_count++] = asset;
        if (asset && movie->meshes[index] && !movie->models[index]) {
            asset->textures = movie->meshes[index]->textures;
            movie->meshes[index]->textures = NULL;
        }
    }
    copy_messages(messages, list->script_messages, copied_count, list->script_messages->count);
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct movie_object *object = &movie->objects[index];
        object->model = object->kind == OBJECT_SURFACE ? movie->models[object->mesh_index] : NULL;
        if (object->kind == OBJECT_SURFACE && !movie->meshes[object->mesh_index])
            object->kind = OBJECT_POINT;
    }
    return is_loaded;
}

void mesh_list_clear(struct mesh_list *list) {
    for (size_t index = 0; index < list->count; index++) {
        free(list->requests[index].path);
        mesh_destroy(list->requests[index].supplied);
        messages_clear(&list->requests[index].messages);
    }
    free(list->requests);
    names_clear(&list->identities);
    *list = (struct mesh_list){0};
}
