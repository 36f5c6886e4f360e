#include <string.h>

#include "geometry/base/wide.h"
#include "geometry/scene/tracer_trees.h"

#define INLINE static inline __attribute__((always_inline))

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
    for (int lane = 0; lane < width; lane++) {
        query->valid[lane] = -(int)(lanes >> lane & 1);
        FIELD(ray.id)[lane].integer = packet->unseen[first + lane]; /* for the filter */
    }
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
    const struct instance *instance = &tracer->instances[instance_index];
    const struct shape_trees *own = &tracer->shape_trees[instance_index];
    intersect(!instance->is_reshaped ? tracer->mesh_trees[instance->mesh_index]
              : instance->rest       ? own->rest
                                     : own->posed,
              tracer->width, packet, lanes);
}
