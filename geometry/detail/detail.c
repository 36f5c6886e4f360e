#include "geometry/detail/detail.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/detail/deforming.h"
#include "geometry/detail/prominence.h"
#include "geometry/detail/simplify.h"
#include "geometry/motion/motion.h"
#include "geometry/motion/timeline.h"
#include "geometry/scene/shape.h"

enum { TETRAHEDRON_FACE_COUNT = 4 }; /* no solid has fewer */

/* Errors are the mesh's size halved this many times, so that copies can share a step. Beyond the
 * first a shape is lost, and beyond the last the error is in the rounding. */
enum { FEWEST_HALVINGS = 3, MOST_HALVINGS = 20 };
/* A mesh as plain as this has nothing to gain, and a step that keeps this share is not worth
 * having.
 */
enum { PLAIN_TRIANGLE_COUNT = 32 };
#define WORTHWHILE_SHARE 0.9

/* What one object asks of its mesh. */
struct request {
    uint32_t object_index, mesh_index;
    enum { WANTS_FULL, WANTS_ERROR, WANTS_SHARE, WANTS_BOX } kind;
    float amount; /* the error, or the share */
    bool deforms; /* so its result is its own */
    struct mesh *result;
};

static bool is_lamp(const struct movie *movie, const struct movie_object *object) {
    return motion_may_emit(object->motion,
                           clock_period(object->motion->clock, timeline_period(movie)));
}

static bool holds_lamp(const struct mesh *mesh) {
    for (uint32_t index = 0; index < mesh->material_count; index++)
        if (vec3_largest(mesh->materials[index].emission) > 0)
            return true;
    return false;
}

static bool is_automatic(const struct movie_object *object) {
    return object->detail.kind == DETAIL_DEFAULT || object->detail.kind == DETAIL_AUTO;
}

/* A sequence would have to be read through, and simplified anew for each file. */
static bool is_sequence(const struct movie_object *object) {
    return object->changes & (CHANGE_MESH | CHANGE_VERTEX_DATA);
}

/* `error` is what the object may show, in its mesh's units. */
static struct request choose(const struct movie *movie, uint32_t object_index, double error) {
    const struct movie_object *object = &movie->objects[object_index];
    const struct mesh *mesh = movie->meshes[object->mesh_index];
    struct request request = {.object_index = object_index, .mesh_index = object->mesh_index};
    float size = vec3_largest(vec3_subtract(mesh->upper, mesh->lower));
    double halvings = fmax(ceil(log2(size / error)), FEWEST_HALVINGS);
    if (is_lamp(movie, object))
        return request;
    if (object->detail.kind == DETAIL_BOX && !holds_lamp(mesh)) {
        request.kind = WANTS_BOX;
    } else if (is_sequence(object)) {
        return request;
    } else if (object->detail.kind == DETAIL_SHARE && object->detail.share < 1) {
        request.kind = WANTS_SHARE;
        request.amount = object->detail.share;
    } else if (is_automatic(object) && halvings <= MOST_HALVINGS) {
        request.kind = WANTS_ERROR;
        request.amount = ldexpf(size, -(int)halvings);
    }
    request.deforms = object->changes & CHANGE_SHAPE &&
                      (request.kind == WANTS_ERROR || request.kind == WANTS_SHARE);
    return request;
}

static bool may_drop(const struct movie *movie, const struct movie_object *object) {
    return is_automatic(object) && !is_sequence(object) && !is_lamp(movie, object) &&
           !holds_lamp(movie->meshes[object->mesh_index]);
}

/* `heights` is the error allowed, in heights of the picture. A dropped object becomes a point, so
 * whatever follows it or looks at it still does. */
static bool gather_requests(struct movie *movie, double heights, struct request *requests,
                            size_t *count, struct error *err) {
    struct prominence *prominences = heights > 0 ? prominence_measure(movie, err) : NULL;
    if (heights > 0 && !prominences)
        return false;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct movie_object *object = &movie->objects[index];
        if (object->kind != OBJECT_SURFACE)
            continue;
        if (prominences && prominences[index].whole < heights && may_drop(movie, object))
            object->kind = OBJECT_POINT;
        else
            requests[(*count)++] =
                choose(movie, index, prominences ? heights / prominences[index].unit : 0);
    }
    free(prominences);
    return true;
}

/* By mesh, and within a mesh from fine to coarse. */
static int compare_requests(const void *first, const void *second) {
    const struct request *left = first, *right = second;
    if (left->mesh_index != right->mesh_index)
        return left->mesh_index < right->mesh_index ? -1 : 1;
    if (left->deforms || right->deforms)
        return left->deforms != right->deforms ? left->deforms - right->deforms
                                               : (left->object_index > right->object_index) -
                                                     (left->object_index < right->object_index);
    if (left->kind != right->kind)
        return left->kind < right->kind ? -1 : 1;
    return (left->amount > right->amount) - (left->amount < right->amount);
}

/* `coarse` if it is worth having, and otherwise `fine`. */
static struct mesh *either(struct mesh *coarse, struct mesh *fine, double largest_share) {
    if (!coarse || (coarse->triangle_count > 0 &&
                    coarse->triangle_count <= largest_share * fine->triangle_count))
        return coarse;
    mesh_destroy(coarse);
    return fine;
}

static uint32_t wanted_triangles(const struct mesh *full, float share) {
    return (uint32_t)fmax(round((double)share * full->triangle_count), TETRAHEDRON_FACE_COUNT);
}

/* One at a time, and while the movie is still whole, since it has to pose them. */
static bool serve_deforming(const struct movie *movie, struct request *requests, size_t count,
                            struct error *err) {
    struct shot shot = movie_shot(movie);
    for (struct request *request = requests; request < requests + count; request++) {
        struct mesh *full = movie->meshes[request->mesh_index];
        if (!request->deforms)
            continue;
        if (request->kind == WANTS_SHARE) {
            request->result = either(
                simplify_triangles(full, NULL, INFINITY, wanted_triangles(full, request->amount)),
                full, 1);
            continue;
        }
        request->result =
            either(deforming_simplify(&shot, request->object_index, request->amount, err), full,
                   WORTHWHILE_SHARE);
        if (!request->result)
            return false;
    }
    return true;
}

/* Serves the sorted requests for one mesh. Each step of error starts from the one before, with the
 * error that is left, so that all of them cost little more than the first. */
static void serve(struct mesh *full, struct request *requests, size_t count) {
    struct mesh *finer = full;
    float spent = 0;
    for (struct request *request = requests; request < requests + count && !request->deforms;
         request++) {
        if (request > requests && compare_requests(request, request - 1) == 0) {
            request->result = request[-1].result;
        } else if (request->kind == WANTS_BOX) {
            request->result = simplify_to_box(full);
        } else if (request->kind == WANTS_SHARE) {
            request->result = either(
                simplify_mesh(full, INFINITY, wanted_triangles(full, request->amount)), full, 1);
        } else if (request->kind == WANTS_FULL || finer->triangle_count <= PLAIN_TRIANGLE_COUNT) {
            request->result = finer;
        } else {
            request->result =
                either(simplify_mesh(finer, request->amount - spent, PLAIN_TRIANGLE_COUNT / 2),
                       finer, WORTHWHILE_SHARE);
            if (request->result && request->result != finer) {
                finer = request->result;
                spent = request->amount;
            }
        }
    }
}

/* The seams of texture charts hold simplification back, so those that no map uses must go. */
static void drop_idle_charts(const struct movie *movie, struct mesh *mesh,
                             const struct request *requests, size_t count) {
    for (uint32_t index = 0; index < mesh->material_count; index++)
        if (mesh->materials[index].maps)
            return;
    for (size_t index = 0; index < count; index++)
        if (is_sequence(&movie->objects[requests[index].object_index]) ||
            movie_pose_object(movie, requests[index].object_index, movie->start_time).layers.count)
            return;
    free(mesh->coordinates);
    mesh->coordinates = NULL;
}

/* `starts` has, for each mesh and then for the end, its first request. */
static void serve_all(struct movie *movie, struct request *requests, const size_t *starts) {
#pragma omp parallel for schedule(dynamic)
    for (uint32_t index = 0; index < movie->mesh_count; index++) {
        size_t count = starts[index + 1] - starts[index];
        serve(movie->meshes[index], requests + starts[index], count);
        bool is_used = false;
        for (size_t other = starts[index]; other < starts[index + 1]; other++)
            is_used = is_used || requests[other].result == movie->meshes[index];
        if (!is_used) {
            mesh_destroy(movie->meshes[index]);
            movie->meshes[index] = NULL;
        }
    }
}

/* The movie takes `meshes`, and in it every result. False if one is missing. */
static bool adopt(struct movie *movie, const struct request *requests, size_t count,
                  struct mesh **meshes) {
    uint32_t mesh_count = 0, full_index = 0;
    bool is_whole = true;
    for (const struct request *request = requests; request < requests + count; request++) {
        bool starts_mesh = request == requests || request->mesh_index != request[-1].mesh_index;
        const struct mesh *full = movie->meshes[request->mesh_index];
        if (starts_mesh && full) {
            full_index = mesh_count;
            meshes[mesh_count++] = movie->meshes[request->mesh_index];
        }
        is_whole = is_whole && request->result;
        bool is_full = request->result == full;
        if (request->result && !is_full &&
            (!mesh_count || request->result != meshes[mesh_count - 1]))
            meshes[mesh_count++] = request->result;
        struct movie_object *object = &movie->objects[request->object_index];
        object->mesh_index = is_full ? full_index : mesh_count - 1;
        if (request->kind == WANTS_BOX)
            object->changes &= ~(unsigned)CHANGES_OF_SHAPE;
    }
    free((void *)movie->meshes);
    movie->meshes = meshes;
    movie->mesh_count = mesh_count;
    return is_whole;
}

static bool replace_meshes(struct movie *movie, struct request *requests, size_t count,
                           struct error *err) {
    size_t *starts = array_create((size_t)movie->mesh_count + 1, sizeof *starts);
    struct mesh **meshes = (struct mesh **)array_create(count, sizeof *meshes);
    if (!starts || !meshes) {
        free(starts);
        free((void *)meshes);
        return error_out_of_memory(err);
    }
    qsort(requests, count, sizeof *requests, compare_requests);
    for (size_t index = 0; index < count; index++)
        starts[requests[index].mesh_index + 1]++;
    for (uint32_t index = 0; index < movie->mesh_count; index++)
        starts[index + 1] += starts[index];
    for (uint32_t index = 0; index < movie->mesh_count; index++)
        drop_idle_charts(movie, movie->meshes[index], requests + starts[index],
                         starts[index + 1] - starts[index]);
    bool is_served = serve_deforming(movie, requests, count, err);
    serve_all(movie, requests, starts);
    free(starts);
    bool is_whole = adopt(movie, requests, count, meshes);
    return is_served && (is_whole || error_out_of_memory(err));
}

bool detail_apply(struct movie *movie, float pixels, uint32_t image_height, struct error *err) {
    bool has_work = pixels > 0;
    for (uint32_t index = 0; index < movie->object_count; index++)
        has_work = has_work || movie->objects[index].detail.kind == DETAIL_SHARE ||
                   movie->objects[index].detail.kind == DETAIL_BOX;
    if (!has_work)
        return true;
    struct request *requests = array_create(movie->object_count, sizeof *requests);
    if (!requests)
        return error_out_of_memory(err);
    size_t count = 0;
    bool is_done = gather_requests(movie, (double)pixels / image_height, requests, &count, err) &&
                   replace_meshes(movie, requests, count, err);
    free(requests);
    return is_done;
}
