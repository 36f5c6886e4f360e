#include "geometry/scene/tracer.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/scene/deformation.h"
#include "geometry/scene/tracer_trees.h"

/* Copies of a mesh trace faster when flattened into one tree. Past this many triangles in all, they
 * share one tree of their own. */
#define FLATTENED_COPIES_LIMIT 300000

static bool check_code(enum RTCError code, struct error *err) {
    if (code == RTC_ERROR_OUT_OF_MEMORY)
        return error_out_of_memory(err);
    return code == RTC_ERROR_NONE || error_set(err, ERROR_SYSTEM, (struct place){0},
                                               "Embree failed with error %d", (int)code);
}

static bool check_device(RTCDevice device, struct error *err) {
    return check_code(rtcGetDeviceError(device), err);
}

static RTCScene create_tree(RTCDevice device) {
    RTCScene tree = rtcNewScene(device);
    if (tree)
        rtcSetSceneFlags(tree, RTC_SCENE_FLAG_ROBUST);
    return tree;
}

/* With `to_scene`, the vertices are a transformed copy; without, they are the mesh's own. */
static RTCGeometry create_triangles(RTCDevice device, const struct mesh *mesh,
                                    const struct affine *to_scene) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!geometry)
        return NULL;
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh->triangles, 0, sizeof *mesh->triangles, mesh->triangle_count);
    if (!to_scene) {
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   mesh->positions, 0, sizeof(vec3), mesh->vertex_count);
        return geometry;
    }
    vec3 *positions = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                              RTC_FORMAT_FLOAT3, sizeof(vec3), mesh->vertex_count);
    for (uint32_t index = 0; positions && index < mesh->vertex_count; index++)
        positions[index] = affine_point(to_scene, mesh->positions[index]);
    return geometry;
}

/* Embree hands over N rays or hits with an array for each field, in the order of a single one's. */
static uint32_t field_of(const void *items, size_t offset, unsigned count, unsigned lane) {
    return ((const uint32_t *)items)[offset / sizeof(uint32_t) * count + lane];
}

/* A filter, unlike a ray that starts again, still finds the floor on which a hidden box stands. */
static void pass_hidden(const struct RTCFilterFunctionNArguments *call) {
    const struct instance *instances = call->geometryUserPtr;
    for (unsigned lane = 0; lane < call->N; lane++) {
        /* A ray in a mesh's local space passes nothing, and its hit names no instance. */
        uint32_t unseen = field_of(call->ray, offsetof(struct RTCRay, id), call->N, lane);
        if (!call->valid[lane] || !unseen)
            continue;
        uint32_t index = field_of(call->hit, offsetof(struct RTCHit, instID), call->N, lane);
        if (index == RTC_INVALID_GEOMETRY_ID)
            index = field_of(call->hit, offsetof(struct RTCHit, geomID), call->N, lane);
        if (instance_bsdf(&instances[index],
                          field_of(call->hit, offsetof(struct RTCHit, primID), call->N, lane))
                ->visibility &
            unseen)
            call->valid[lane] = 0;
    }
}

/* Only the triangles of an instance that hides pay for the filter. Returns them. */
static RTCGeometry filter_if_hidden(const struct tracer *tracer, const struct instance *instance,
                                    RTCGeometry triangles) {
    if (triangles && instance_visibility(instance) & HIDDEN_FROM_ANY) {
        rtcSetGeometryUserData(triangles, (void *)tracer->instances);
        rtcSetGeometryIntersectFilterFunction(triangles, pass_hidden);
        rtcSetGeometryOccludedFilterFunction(triangles, pass_hidden);
        rtcCommitGeometry(triangles);
    }
    return triangles;
}

static void attach(RTCScene tree, RTCGeometry geometry, uint32_t identifier) {
    if (!geometry)
        return;
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(tree, geometry, identifier);
    rtcReleaseGeometry(geometry);
}

static void set_transforms(RTCGeometry placed, const struct affine *maps, unsigned count) {
    rtcSetGeometryTimeStepCount(placed, count);
    for (unsigned step = 0; step < count; step++)
        rtcSetGeometryTransform(placed, step, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &maps[step]);
}

/* A reshaped instance gets its tree from tracer_update. */
static RTCGeometry create_placed(struct tracer *tracer, const struct instance *instance) {
    RTCScene *tree = &tracer->mesh_trees[instance->mesh_index];
    if (!*tree && !instance->is_reshaped) {
        *tree = create_tree(tracer->device);
        if (!*tree)
            return NULL;
        attach(*tree, create_triangles(tracer->device, instance->mesh, NULL), 0);
    }
    if (!instance->is_reshaped)
        filter_if_hidden(tracer, instance, rtcGetGeometry(*tree, 0));
    RTCGeometry placed = rtcNewGeometry(tracer->device, RTC_GEOMETRY_TYPE_INSTANCE);
    if (placed && !instance->is_reshaped)
        rtcSetGeometryInstancedScene(placed, *tree);
    if (placed && instance->is_visible)
        set_transforms(placed, &instance->to_scene, 1);
    return placed;
}

static bool attach_instances(struct tracer *tracer, struct error *err) {
    uint64_t *copy_counts = array_create(tracer->mesh_count, sizeof *copy_counts);
    if (!copy_counts)
        return error_out_of_memory(err);
    for (uint32_t index = 0; index < tracer->instance_count; index++)
        copy_counts[tracer->instances[index].mesh_index] += !tracer->instances[index].is_moving;
    for (uint32_t index = 0; index < tracer->instance_count; index++) {
        const struct instance *instance = &tracer->instances[index];
        if (!instance->is_moving && !instance->is_visible)
            continue;
        tracer->reshaped_count += instance->is_reshaped;
        uint64_t copies = copy_counts[instance->mesh_index];
        tracer->is_shared[index] =
            instance->is_moving ||
            (copies > 1 && copies * instance->mesh->triangle_count > FLATTENED_COPIES_LIMIT);
        tracer->has_turned_normals |=
            !instance->is_moving && (tracer->is_shared[index] || instance->is_mirrored);
        RTCGeometry geometry =
            tracer->is_shared[index]
                ? create_placed(tracer, instance)
                : filter_if_hidden(
                      tracer, instance,
                      create_triangles(tracer->device, instance->mesh, &instance->to_scene));
        attach(tracer->parts[instance->is_moving ? TRACER_MOVING : TRACER_STILL], geometry, index);
        if (instance->sweep)
            attach(tracer->parts[TRACER_SWEPT], create_placed(tracer, instance), index);
    }
    free(copy_counts);
    return check_device(tracer->device, err);
}

/* Embree spreads a large tree over its own threads, but not a small one. It keeps an error for each
 * calling thread. */
static bool build_trees(struct tracer *tracer, struct error *err) {
    int code = RTC_ERROR_NONE;
#pragma omp parallel for schedule(dynamic) reduction(max : code)
    for (uint32_t index = 0; index < tracer->mesh_count; index++)
        if (tracer->mesh_trees[index]) {
            rtcCommitScene(tracer->mesh_trees[index]);
            int own = (int)rtcGetDeviceError(tracer->device);
            code = own > code ? own : code;
        }
    if (!check_code((enum RTCError)code, err))
        return false;
    rtcCommitScene(tracer->parts[TRACER_STILL]);
    return tracer_update(tracer, err);
}

void tracer_describe(const struct tracer *tracer, char *text, size_t size) {
    (void)snprintf(text, size, "Embree %zd, %d wide",
                   rtcGetDeviceProperty(tracer->device, RTC_DEVICE_PROPERTY_VERSION),
                   tracer->width);
}

static bool open_device(struct tracer *tracer, struct error *err) {
    char settings[32];
    (void)snprintf(settings, sizeof settings, "threads=%d", omp_get_max_threads());
    tracer->device = rtcNewDevice(settings);
    if (!tracer->device)
        return error_set(err, ERROR_SYSTEM, (struct place){0}, "Embree could not start");
    tracer->width =
        rtcGetDeviceProperty(tracer->device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED)  ? 16
        : rtcGetDeviceProperty(tracer->device, RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) ? 8
                                                                                          : 4;
    for (int part = 0; part < TRACER_PART_COUNT; part++)
        tracer->parts[part] = create_tree(tracer->device);
    return check_device(tracer->device, err);
}

struct tracer *tracer_create(const struct instance *instances, uint32_t instance_count,
                             uint32_t mesh_count, struct error *err) {
    struct tracer *tracer = array_create(1, sizeof *tracer);
    if (!tracer) {
        error_out_of_memory(err);
        return NULL;
    }
    *tracer =
        (struct tracer){.instances = instances,
                        .instance_count = instance_count,
                        .mesh_count = mesh_count,
                        .mesh_trees = array_create(mesh_count, sizeof(RTCScene)),
                        .shape_trees = array_create(instance_count, sizeof(struct shape_trees)),
                        .is_shared = array_create(instance_count, sizeof(bool))};
    if (!tracer->mesh_trees || !tracer->shape_trees || !tracer->is_shared)
        error_out_of_memory(err);
    else if (open_device(tracer, err) && attach_instances(tracer, err) && build_trees(tracer, err))
        return tracer;
    tracer_destroy(tracer);
    return NULL;
}

static void release_tree(RTCScene *tree) {
    if (*tree)
        rtcReleaseScene(*tree);
    *tree = NULL;
}

void tracer_destroy(struct tracer *tracer) {
    if (!tracer)
        return;
    for (int part = 0; part < TRACER_PART_COUNT; part++)
        release_tree(&tracer->parts[part]);
    for (uint32_t index = 0; tracer->mesh_trees && index < tracer->mesh_count; index++)
        release_tree(&tracer->mesh_trees[index]);
    for (uint32_t index = 0; tracer->shape_trees && index < tracer->instance_count; index++) {
        release_tree(&tracer->shape_trees[index].posed);
        release_tree(&tracer->shape_trees[index].swept);
        release_tree(&tracer->shape_trees[index].rest);
    }
    if (tracer->device)
        rtcReleaseDevice(tracer->device);
    free(tracer->mesh_trees);
    free(tracer->shape_trees);
    free(tracer->is_shared);
    free(tracer);
}

static RTCGeometry create_swept_triangles(RTCDevice device, const struct instance *instance) {
    const struct deformation *deformation = instance->deformation;
    RTCGeometry geometry = create_triangles(device, instance->mesh, NULL);
    if (!geometry)
        return NULL;
    rtcSetGeometryTimeStepCount(geometry, deformation->step_count + 1);
    for (unsigned step = 0; step <= deformation->step_count; step++)
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, step, RTC_FORMAT_FLOAT3,
                                   deformation->sweep[step], 0, sizeof(vec3),
                                   instance->mesh->vertex_count);
    return geometry;
}

/* Takes over the geometry. */
static RTCScene build_tree(RTCDevice device, RTCGeometry geometry) {
    RTCScene tree = create_tree(device);
    if (tree) {
        attach(tree, geometry, 0);
        rtcCommitScene(tree);
    } else if (geometry) {
        rtcReleaseGeometry(geometry);
    }
    return tree;
}

/* Copies of a character share one. Those of the earlier instances must be current. */
static void update_rest_tree(const struct tracer *tracer, uint32_t index) {
    const struct instance *instance = &tracer->instances[index];
    struct shape_trees *trees = &tracer->shape_trees[index];
    if (trees->rest_version != instance->deformation->rest_version)
        release_tree(&trees->rest);
    trees->rest_version = instance->deformation->rest_version;
    if (!instance->rest || trees->rest)
        return;
    for (uint32_t other = 0; other < index && !trees->rest; other++)
        if (tracer->instances[other].rest == instance->rest)
            trees->rest = tracer->shape_trees[other].rest;
    if (trees->rest)
        rtcRetainScene(trees->rest);
    else
        trees->rest =
            build_tree(tracer->device, create_triangles(tracer->device, instance->rest, NULL));
}

/* A tree is built anew for each pose, not refitted. Its layout decides which of two equal hits
 * wins, so it must owe nothing to the frames that came before. */
static void build_shape_trees(const struct tracer *tracer, const struct instance *instance,
                              struct shape_trees *trees) {
    RTCDevice device = tracer->device;
    const struct deformation *deformation = instance->deformation;
    if (trees->pose_version == deformation->pose_version)
        return;
    trees->pose_version = deformation->pose_version;
    release_tree(&trees->posed);
    release_tree(&trees->swept);
    trees->posed = build_tree(
        device, filter_if_hidden(tracer, instance, create_triangles(device, instance->mesh, NULL)));
    if (deformation->step_count)
        trees->swept = build_tree(
            device, filter_if_hidden(tracer, instance, create_swept_triangles(device, instance)));
}

static bool update_shapes(struct tracer *tracer, struct error *err) {
    for (uint32_t index = 0; index < tracer->instance_count; index++)
        if (tracer->instances[index].is_reshaped)
            update_rest_tree(tracer, index);
    int code = (int)rtcGetDeviceError(tracer->device);
#pragma omp parallel for schedule(dynamic) reduction(max : code) if (tracer->reshaped_count > 1)
    for (uint32_t index = 0; index < tracer->instance_count; index++)
        if (tracer->instances[index].is_reshaped) {
            build_shape_trees(tracer, &tracer->instances[index], &tracer->shape_trees[index]);
            int own = (int)rtcGetDeviceError(tracer->device);
            code = own > code ? own : code;
        }
    if (!check_code((enum RTCError)code, err))
        return false;
    for (uint32_t index = 0; index < tracer->instance_count; index++) {
        const struct shape_trees *trees = &tracer->shape_trees[index];
        if (trees->posed)
            rtcSetGeometryInstancedScene(rtcGetGeometry(tracer->parts[TRACER_MOVING], index),
                                         trees->posed);
        if (trees->posed && tracer->instances[index].sweep)
            rtcSetGeometryInstancedScene(rtcGetGeometry(tracer->parts[TRACER_SWEPT], index),
                                         trees->swept ? trees->swept : trees->posed);
    }
    return true;
}

static void update_placed(RTCGeometry placed, bool is_visible, const struct affine *maps,
                          unsigned count) {
    if (is_visible) {
        set_transforms(placed, maps, count);
        rtcEnableGeometry(placed);
    } else {
        rtcDisableGeometry(placed);
    }
    rtcCommitGeometry(placed);
}

bool tracer_update(struct tracer *tracer, struct error *err) {
    if (!update_shapes(tracer, err))
        return false;
    for (uint32_t index = 0; index < tracer->instance_count; index++) {
        const struct instance *instance = &tracer->instances[index];
        if (instance->is_moving)
            update_placed(rtcGetGeometry(tracer->parts[TRACER_MOVING], index), instance->is_visible,
                          &instance->to_scene, 1);
        if (instance->sweep)
            update_placed(rtcGetGeometry(tracer->parts[TRACER_SWEPT], index), instance->is_visible,
                          instance->sweep, SWEEP_STEP_COUNT + 1);
    }
    rtcCommitScene(tracer->parts[TRACER_MOVING]);
    rtcCommitScene(tracer->parts[TRACER_SWEPT]);
    return check_device(tracer->device, err);
}
