#include "geometry/scene/tracer.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/wide.h"

#if EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

/* Copies of a mesh trace faster when flattened into one tree. Past this many triangles in all, they
 * share one tree of their own. */
#define FLATTENED_COPIES_LIMIT 300000
#define INLINE static inline __attribute__((always_inline))

struct tracer {
    RTCDevice device;
    RTCScene parts[TRACER_PART_COUNT];
    RTCScene *mesh_trees; /* NULL where no instance shares the mesh's tree */
    bool *is_shared;      /* by instance */
    const struct instance *instances;
    uint32_t instance_count, mesh_count;
    int width;               /* of the CPU's widest packet */
    bool has_turned_normals; /* Embree's normal is not the front's for some still instance */
};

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

static RTCGeometry create_placed(struct tracer *tracer, const struct instance *instance) {
    RTCScene *tree = &tracer->mesh_trees[instance->mesh_index];
    if (!*tree) {
        *tree = create_tree(tracer->device);
        if (!*tree)
            return NULL;
        attach(*tree, create_triangles(tracer->device, instance->mesh, NULL), 0);
    }
    RTCGeometry placed = rtcNewGeometry(tracer->device, RTC_GEOMETRY_TYPE_INSTANCE);
    if (placed) {
        rtcSetGeometryInstancedScene(placed, *tree);
        if (instance->is_visible)
            set_transforms(placed, &instance->to_scene, 1);
    }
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
        uint64_t copies = copy_counts[instance->mesh_index];
        tracer->is_shared[index] =
            instance->is_moving ||
            (copies > 1 && copies * instance->mesh->triangle_count > FLATTENED_COPIES_LIMIT);
        tracer->has_turned_normals |=
            !instance->is_moving && (tracer->is_shared[index] || instance->is_mirrored);
        RTCGeometry geometry =
            tracer->is_shared[index]
                ? create_placed(tracer, instance)
                : create_triangles(tracer->device, instance->mesh, &instance->to_scene);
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
    *tracer = (struct tracer){.instances = instances,
                              .instance_count = instance_count,
                              .mesh_count = mesh_count,
                              .mesh_trees = array_create(mesh_count, sizeof(RTCScene)),
                              .is_shared = array_create(instance_count, sizeof(bool))};
    if (!tracer->mesh_trees || !tracer->is_shared)
        error_out_of_memory(err);
    else if (open_device(tracer, err) && attach_instances(tracer, err) && build_trees(tracer, err))
        return tracer;
    tracer_destroy(tracer);
    return NULL;
}

void tracer_destroy(struct tracer *tracer) {
    if (!tracer)
        return;
    for (int part = 0; part < TRACER_PART_COUNT; part++)
        if (tracer->parts[part])
            rtcReleaseScene(tracer->parts[part]);
    for (uint32_t index = 0; tracer->mesh_trees && index < tracer->mesh_count; index++)
        if (tracer->mesh_trees[index])
            rtcReleaseScene(tracer->mesh_trees[index]);
    if (tracer->device)
        rtcReleaseDevice(tracer->device);
    free(tracer->mesh_trees);
    free(tracer->is_shared);
    free(tracer);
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

/* Embree's packets of every width hold the same fields in the same order. */
union field {
    float number;
    uint32_t integer;
};

struct query {
    _Alignas(64) union field fields[sizeof(struct RTCRayHit16) / sizeof(union field)];
    _Alignas(64) int valid[PACKET_SIZE];
};

#define FIELD(name) (query->fields + offsetof(struct RTCRayHit16, name) / 64 * (size_t)width)

INLINE void load_rays(struct query *query, int width, const struct packet *packet, int first,
                      unsigned lanes) {
    size_t size = (size_t)width * sizeof(float);
    for (int axis = 0; axis < 3; axis++) {
        memcpy(FIELD(ray.org_x) + (size_t)axis * (size_t)width, &packet->origin[axis][first], size);
        memcpy(FIELD(ray.dir_x) + (size_t)axis * (size_t)width, &packet->direction[axis][first],
               size);
    }
    memcpy(FIELD(ray.tfar), &packet->distance[first], size);
    memset(FIELD(ray.tnear), 0, size);
    if (packet->times)
        memcpy(FIELD(ray.time), &packet->times[first], size);
    else
        memset(FIELD(ray.time), 0, size);
    memset(FIELD(ray.flags), 0, size);
    memset(FIELD(ray.mask), 0xff, size);
    memset(FIELD(hit.geomID), 0xff, size);
    memset(FIELD(hit.instID), 0xff, size);
    for (int lane = 0; lane < width; lane++)
        query->valid[lane] = -(int)(lanes >> lane & 1);
}

INLINE void store_hits(const struct query *query, int width, struct packet *packet, int first) {
#pragma omp simd
    for (int lane = 0; lane < width; lane++) {
        uint32_t geometry = FIELD(hit.geomID)[lane].integer,
                 placed = FIELD(hit.instID)[lane].integer;
        bool is_hit = geometry != RTC_INVALID_GEOMETRY_ID;
        int to = first + lane;
        if (is_hit) {
            packet->instance[to] = placed == RTC_INVALID_GEOMETRY_ID ? geometry : placed;
            packet->triangle[to] = FIELD(hit.primID)[lane].integer;
            packet->distance[to] = FIELD(ray.tfar)[lane].number;
            packet->u[to] = FIELD(hit.u)[lane].number;
            packet->v[to] = FIELD(hit.v)[lane].number;
            packet->normal[0][to] = FIELD(hit.Ng_x)[lane].number;
            packet->normal[1][to] = FIELD(hit.Ng_y)[lane].number;
            packet->normal[2][to] = FIELD(hit.Ng_z)[lane].number;
        }
    }
}

#if EMBREE_MAJOR == 3
#define CALL(Verb, width)                                                                          \
    struct RTCIntersectContext context;                                                            \
    rtcInitIntersectContext(&context);                                                             \
    context.flags =                                                                                \
        is_narrow ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;   \
    if ((width) == 16)                                                                             \
        rtc##Verb##16(query->valid, tree, &context, (void *)query->fields);                        \
    else if ((width) == 8)                                                                         \
        rtc##Verb##8(query->valid, tree, &context, (void *)query->fields);                         \
    else                                                                                           \
        rtc##Verb##4(query->valid, tree, &context, (void *)query->fields)
#else
#define CALL(Verb, width)                                                                          \
    struct RTC##Verb##Arguments arguments;                                                         \
    rtcInit##Verb##Arguments(&arguments);                                                          \
    arguments.flags = is_narrow ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;     \
    if ((width) == 16)                                                                             \
        rtc##Verb##16(query->valid, tree, (void *)query->fields, &arguments);                      \
    else if ((width) == 8)                                                                         \
        rtc##Verb##8(query->valid, tree, (void *)query->fields, &arguments);                       \
    else                                                                                           \
        rtc##Verb##4(query->valid, tree, (void *)query->fields, &arguments)
#endif

INLINE unsigned intersect_at_width(RTCScene tree, int width, struct packet *packet,
                                   unsigned lanes) {
    struct query storage, *query = &storage;
    bool is_narrow = packet->is_narrow;
    unsigned hits = 0;
    for (int first = 0; first < PACKET_SIZE; first += width) {
        if (!(lanes >> first & ((1u << width) - 1)))
            continue;
        load_rays(query, width, packet, first, lanes >> first);
        CALL(Intersect, width);
        store_hits(query, width, packet, first);
        for (int lane = 0; lane < width; lane++)
            hits |= (unsigned)(FIELD(hit.geomID)[lane].integer != RTC_INVALID_GEOMETRY_ID)
                    << (first + lane);
    }
    return hits;
}

INLINE unsigned occlude_at_width(RTCScene tree, int width, const struct packet *packet,
                                 unsigned lanes) {
    struct query storage, *query = &storage;
    bool is_narrow = packet->is_narrow;
    unsigned hits = 0;
    for (int first = 0; first < PACKET_SIZE; first += width) {
        if (!(lanes >> first & ((1u << width) - 1)))
            continue;
        load_rays(query, width, packet, first, lanes >> first);
        CALL(Occluded, width);
        for (int lane = 0; lane < width; lane++)
            hits |= (unsigned)(FIELD(ray.tfar)[lane].number < 0) << (first + lane);
    }
    return hits & lanes;
}

/* The width is a constant in each call, so that the copies become a few vector moves. */
WIDE static unsigned intersect(RTCScene tree, int width, struct packet *packet, unsigned lanes) {
    return width == 16  ? intersect_at_width(tree, 16, packet, lanes)
           : width == 8 ? intersect_at_width(tree, 8, packet, lanes)
                        : intersect_at_width(tree, 4, packet, lanes);
}

WIDE static unsigned occlude(RTCScene tree, int width, const struct packet *packet,
                             unsigned lanes) {
    return width == 16  ? occlude_at_width(tree, 16, packet, lanes)
           : width == 8 ? occlude_at_width(tree, 8, packet, lanes)
                        : occlude_at_width(tree, 4, packet, lanes);
}

void tracer_intersect(const struct tracer *tracer, enum tracer_part part, struct packet *packet,
                      unsigned lanes) {
    unsigned hits = intersect(tracer->parts[part], tracer->width, packet, lanes);
    if (part == TRACER_STILL && !tracer->has_turned_normals)
        return;
    for (; hits; hits &= hits - 1) {
        int lane = __builtin_ctz(hits);
        const struct instance *instance = &tracer->instances[packet->instance[lane]];
        if (tracer->is_shared[packet->instance[lane]])
            lane_set(packet->normal, lane,
                     affine_transposed(&instance->to_local, packet_normal(packet, lane)));
        else if (instance->is_mirrored)
            lane_set(packet->normal, lane, vec3_negate(packet_normal(packet, lane)));
    }
}

unsigned tracer_occlude(const struct tracer *tracer, enum tracer_part part,
                        const struct packet *packet, unsigned lanes) {
    return occlude(tracer->parts[part], tracer->width, packet, lanes);
}

void tracer_intersect_local(const struct tracer *tracer, uint32_t instance_index,
                            struct packet *packet, unsigned lanes) {
    intersect(tracer->mesh_trees[tracer->instances[instance_index].mesh_index], tracer->width,
              packet, lanes);
}
