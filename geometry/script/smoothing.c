#include "geometry/script/smoothing.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/mesh/smooth.h"
#include "geometry/motion/motion.h"

/* The mesh that one object wants. */
struct wish {
    uint32_t object_index, mesh_index;
    double crease_degrees; /* -1 for the mesh as it is; a simulation smooths its own */
};

static int compare_wishes(const void *left, const void *right) {
    const struct wish *a = left, *b = right;
    if (a->mesh_index != b->mesh_index)
        return a->mesh_index < b->mesh_index ? -1 : 1;
    return (a->crease_degrees > b->crease_degrees) - (a->crease_degrees < b->crease_degrees);
}

/* Leaves one wish for each mesh that the movie is to have, and points the objects at them. */
static uint32_t merge_wishes(struct movie *movie, struct wish *wishes) {
    uint32_t count = 0, distinct_count = 0;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->kind == OBJECT_SURFACE)
            wishes[count++] = (struct wish){
                index, object->mesh_index,
                object->simulation || object->is_smoothed ? -1 : object->motion->crease_degrees};
    }
    qsort(wishes, count, sizeof *wishes, compare_wishes);
    for (uint32_t index = 0; index < count; index++) {
        if (distinct_count == 0 || compare_wishes(&wishes[distinct_count - 1], &wishes[index]) != 0)
            wishes[distinct_count++] = wishes[index];
        movie->objects[wishes[index].object_index].mesh_index = distinct_count - 1;
    }
    return distinct_count;
}

static struct mesh *grant(const struct movie *movie, struct wish wish, struct error *err) {
    struct mesh *mesh = movie->meshes[wish.mesh_index];
    const struct movie_object *object = &movie->objects[wish.object_index];
    struct error own = {0};
    if (wish.crease_degrees >= 0 && !(mesh = mesh_smoothed(mesh, wish.crease_degrees, &own)))
        (void)error_set(err, own.kind, (struct place){object->file, object->line}, "%s", own.cause);
    return mesh;
}

/* A lone wish gets no region, for the reason in import/assimp/isolation.h. */
static bool grant_all(const struct movie *movie, const struct wish *wishes, uint32_t count,
                      struct mesh **meshes, struct error *err) {
    if (count == 1)
        return (*meshes = grant(movie, *wishes, err)) != NULL;
    uint32_t first_failure = count;
#pragma omp parallel for schedule(dynamic) if (count > 0)
    for (uint32_t index = 0; index < count; index++) {
        struct error own = {0};
        meshes[index] = grant(movie, wishes[index], &own);
#pragma omp critical(smoothing_failure)
        if (!meshes[index] && index < first_failure) {
            first_failure = index;
            *err = own;
        }
    }
    return first_failure == count;
}

static bool grant_wishes(struct movie *movie, const struct wish *wishes, uint32_t count,
                         struct mesh **meshes, struct error *err) {
    bool is_granted = grant_all(movie, wishes, count, meshes, err);
    for (uint32_t index = 0; index < count; index++)
        if (wishes[index].crease_degrees < 0)
            movie->meshes[wishes[index].mesh_index] = NULL;
    for (uint32_t index = 0; index < movie->mesh_count; index++)
        mesh_destroy(movie->meshes[index]);
    free((void *)movie->meshes);
    movie->meshes = meshes;
    movie->mesh_count = count;
    return is_granted;
}

bool smoothing_apply(struct movie *movie, struct error *err) {
    struct wish *wishes = array_create(movie->object_count, sizeof *wishes);
    uint32_t count = wishes ? merge_wishes(movie, wishes) : 0;
    struct mesh **meshes = wishes ? (struct mesh **)array_create(count, sizeof *meshes) : NULL;
    bool is_done =
        meshes ? grant_wishes(movie, wishes, count, meshes, err) : error_out_of_memory(err);
    free(wishes);
    return is_done;
}
