#include "geometry/scene/media.h"

#include <stdlib.h>

#include "geometry/base/array.h"

#include "geometry/scene/rays.h"

/* Of the bodies whose bounds hold one point, the smallest few are tried. */
enum { MOST_CANDIDATES = 16, SOURCE_RAY_COUNT = 8, EMITTER_POINT_COUNT = 16 };
/* Indices that differ by less than this share make no boundary. */
#define SAME_INDEX_SHARE 1e-3f
/* A face that touched a body is now within so many of its clearances, as it may have moved more. */
#define NEAR_CLEARANCES 32

/* All the triangles of one BSDF of solid glass. */
struct glass_body {
    struct bsdf *bsdf;
    vec3 lower, upper;
    float volume;         /* of its bounds */
    float clearance, gap; /* how far its faces were drawn in; the same with a neighbour's added */
    size_t order;         /* in which it was found */
    size_t first_neighbour, neighbour_count;
};

struct media {
    struct glass_body *bodies;
    size_t count, capacity;
    const struct glass_body **neighbours; /* for each in turn, those whose bounds meet its own */
    size_t neighbour_capacity;
};

/* Equal bodies go by their order, so that no two outrank each other. */
static bool outranks(const struct glass_body *body, const struct glass_body *other) {
    return body->volume < other->volume || (body->volume == other->volume && body < other);
}

static bool bounds_meet(const struct glass_body *body, vec3 lower, vec3 upper) {
    return vec3_largest(
               vec3_max(vec3_subtract(body->lower, upper), vec3_subtract(lower, body->upper))) <= 0;
}

/* What a ray has learnt about a point on it. There is a bit for each candidate. */
struct finding {
    unsigned unseen, holders;
};

struct inquiry {
    const struct scene *scene;
    const struct glass_body *candidates[MOST_CANDIDATES]; /* by rank */
    int count;
    float reach;
    /* Each ray asks about its origin, and about the point that lies this far along it. */
    float second_distance;
    float distances[SOURCE_RAY_COUNT];
    struct finding findings[SOURCE_RAY_COUNT][2];
};

static void consider(struct inquiry *inquiry, const struct glass_body *body, vec3 point) {
    if (body->bsdf->is_pane || !bounds_meet(body, point, point))
        return;
    int place = inquiry->count;
    for (; place > 0 && outranks(body, inquiry->candidates[place - 1]); place--)
        if (place < MOST_CANDIDATES)
            inquiry->candidates[place] = inquiry->candidates[place - 1];
    if (place < MOST_CANDIDATES)
        inquiry->candidates[place] = body;
    inquiry->count += inquiry->count < MOST_CANDIDATES;
    inquiry->reach = float_max(inquiry->reach, vec3_distance(body->lower, body->upper));
}

/* A ray from inside a body first meets it from behind. */
static bool visit_face(void *context, struct packet *packet, int lane, int depth) {
    (void)depth;
    struct inquiry *inquiry = context;
    if (packet->instance[lane] == NO_INSTANCE)
        return false;
    struct surface surface = rays_surface(inquiry->scene, packet, lane);
    struct finding *findings = inquiry->findings[lane];
    inquiry->distances[lane] += packet->distance[lane];
    unsigned met = 0;
    for (int index = 0; index < inquiry->count; index++)
        met |= (unsigned)(inquiry->candidates[index]->bsdf == surface.bsdf) << index;
    for (int point = 0; point < (inquiry->distances[lane] < inquiry->second_distance ? 1 : 2);
         point++) {
        findings[point].holders |= surface.is_back ? met & findings[point].unseen : 0;
        findings[point].unseen &= ~met;
    }
    vec3 direction = packet_direction(packet, lane);
    inquiry->distances[lane] += surface.offset;
    packet_set_ray(packet, lane, surface_ray_origin(&surface, direction), direction,
                   inquiry->reach - inquiry->distances[lane]);
    return findings[1].unseen;
}

static void inquire(struct inquiry *inquiry, struct packet *packet) {
    for (int lane = 0; lane < SOURCE_RAY_COUNT; lane++)
        inquiry->findings[lane][0].unseen = inquiry->findings[lane][1].unseen =
            (1u << inquiry->count) - 1;
    rays_intersect(inquiry->scene, packet);
    rays_follow(inquiry->scene, packet, visit_face, inquiry);
}

static const struct glass_body *first_of(const struct inquiry *inquiry, unsigned holders) {
    return holders ? inquiry->candidates[__builtin_ctz(holders)] : NULL;
}

/* Rays every way must agree, as a sheet of glass on one side is no body. */
float media_index_at(const struct scene *scene, vec3 point) {
    struct inquiry inquiry = {.scene = scene};
    for (size_t index = 0; scene->media && index < scene->media->count; index++)
        consider(&inquiry, &scene->media->bodies[index], point);
    if (!inquiry.count)
        return 1;
    struct packet packet;
    packet_clear(&packet);
    for (int lane = 0; lane < SOURCE_RAY_COUNT; lane++)
        packet_set_ray(&packet, lane, point,
                       vec3_make(lane & 1 ? -0.48f : 0.48f, lane & 2 ? -0.6f : 0.6f,
                                 lane & 4 ? -0.64f : 0.64f),
                       inquiry.reach);
    inquire(&inquiry, &packet);
    unsigned holders = ~0u;
    for (int lane = 0; lane < SOURCE_RAY_COUNT; lane++)
        holders &= inquiry.findings[lane][0].holders;
    return holders ? first_of(&inquiry, holders)->bsdf->ior : 1;
}

/* One ray goes out through the face, from beyond any face that was drawn aside from it. */
void media_resolve_face(const struct scene *scene, struct surface *surface, struct bsdf *own) {
    const struct glass_body *body = own->plain->body;
    float gap = body->gap + 2 * surface->offset;
    struct inquiry inquiry = {.scene = scene, .second_distance = 2 * gap};
    for (size_t index = 0; index < body->neighbour_count; index++)
        consider(&inquiry, scene->media->neighbours[body->first_neighbour + index],
                 surface->position);
    if (!inquiry.count)
        return;
    struct packet packet;
    vec3 front = surface->is_back ? vec3_negate(surface->normal) : surface->normal;
    packet_clear(&packet);
    packet_set_ray(&packet, 0, vec3_add_scaled(surface->position, front, -gap), front,
                   inquiry.reach);
    inquire(&inquiry, &packet);
    const struct glass_body *inner = first_of(&inquiry, inquiry.findings[0][0].holders),
                            *outer = first_of(&inquiry, inquiry.findings[0][1].holders);
    /* Another face is as good as in the same place, and this one stands for both. */
    if (inner != outer)
        surface->offset = gap;
    if (inner && outranks(inner, body)) {
        own->ior = inner->bsdf->ior;
        own->absorption = inner->bsdf->absorption;
    }
    if (!outer)
        return;
    own->outer_absorption = outer->bsdf->absorption;
    own->ior /= outer->bsdf->ior;
    if (fabsf(own->ior - 1) < SAME_INDEX_SHARE)
        bsdf_remove_boundary(own);
}

static bool add_body(struct scene *scene, const struct instance *instance, uint32_t material) {
    struct media *media = scene->media;
    struct waterline top = waterline_begin(instance, material);
    for (uint32_t triangle = 0; triangle < instance->mesh->triangle_count; triangle++) {
        if (instance_bsdf(instance, triangle) != top.bsdf)
            continue;
        vec3 corners[3];
        instance_triangle_corners(instance, triangle, corners);
        waterline_add_triangle(&top, corners);
    }
    vec3 extent = vec3_subtract(top.upper, top.lower);
    if (!(extent.x >= 0))
        return true;
    if (!instance->is_moving)
        waterlines_offer(&scene->waterlines, top);
    vec3 margin = vec3_all(NEAR_CLEARANCES * instance->clearance);
    struct glass_body body = {&instance->bsdfs[material],  vec3_subtract(top.lower, margin),
                              vec3_add(top.upper, margin), extent.x * extent.y * extent.z,
                              instance->clearance,         .order = media->count};
    if (!ARRAY_RESERVE(media->bodies, media->capacity, media->count + 1))
        return false;
    media->bodies[media->count++] = body;
    return true;
}

static int by_lower_x(const void *first, const void *second) {
    const struct glass_body *one = first, *other = second;
    return one->lower.x != other->lower.x
               ? (one->lower.x > other->lower.x ? 1 : -1)
               : (one->order > other->order) - (one->order < other->order);
}

/* Sweeps along X, and counts the neighbours of each body; or, where there is room, lists them. */
static void pair_bodies(struct media *media, bool has_room) {
    struct glass_body *end = media->bodies + media->count;
    for (struct glass_body *body = media->bodies; body < end; body++)
        for (struct glass_body *other = body + 1; other < end && other->lower.x <= body->upper.x;
             other++) {
            if (!bounds_meet(body, other->lower, other->upper))
                continue;
            if (has_room) {
                media->neighbours[body->first_neighbour + body->neighbour_count] = other;
                media->neighbours[other->first_neighbour + other->neighbour_count] = body;
            }
            body->neighbour_count++;
            other->neighbour_count++;
            body->gap = float_max(body->gap, body->clearance + other->clearance);
            other->gap = float_max(other->gap, body->clearance + other->clearance);
        }
}

static bool link_bodies(struct media *media) {
    if (!media->count)
        return true;
    qsort(media->bodies, media->count, sizeof *media->bodies, by_lower_x);
    pair_bodies(media, false);
    size_t total = 0;
    for (struct glass_body *body = media->bodies; body < media->bodies + media->count; body++) {
        body->bsdf->body = body->neighbour_count ? body : NULL;
        body->first_neighbour = total;
        total += body->neighbour_count;
        body->neighbour_count = 0;
    }
    if (!ARRAY_RESERVE(media->neighbours, media->neighbour_capacity, total + 1))
        return false;
    pair_bodies(media, true);
    return true;
}

static bool find_bodies(struct scene *scene) {
    scene->media->count = scene->waterlines.count = 0;
    for (const struct instance *instance = scene->instances;
         instance < scene->instances + scene->instance_count; instance++)
        for (uint32_t index = 0; index < instance->mesh->material_count; index++) {
            instance->bsdfs[index].body = NULL;
            if (instance->is_visible && bsdf_is_solid(&instance->bsdfs[index]) &&
                !add_body(scene, instance, index))
                return false;
        }
    return link_bodies(scene->media);
}

static float immersion_at(const struct scene *scene, vec3 point) {
    float index = media_index_at(scene, point);
    return 1 - 1 / (index * index);
}

/* The mean over points in front of it, so that a lamp may dip in by degrees. */
static float emitter_immersion(const struct scene *scene, uint32_t instance_index,
                               const struct bsdf *bsdf) {
    const struct instance *instance = &scene->instances[instance_index];
    uint64_t count = 0, seen = 0;
    for (uint32_t triangle = 0; triangle < instance->mesh->triangle_count; triangle++)
        count += instance_bsdf(instance, triangle) == bsdf;
    float sum = 0;
    for (uint32_t triangle = 0, point = 0; triangle < instance->mesh->triangle_count; triangle++) {
        seen += instance_bsdf(instance, triangle) == bsdf;
        for (; point * count < seen * EMITTER_POINT_COUNT; point++) {
            struct square_point place = plastic_point(point + 1, 0);
            float root = sqrtf(place.u);
            struct surface surface = surface_at(scene, instance_index, triangle,
                                                root * (1 - place.v), root * place.v, false);
            sum += immersion_at(scene, surface_ray_origin(&surface, surface.normal));
        }
    }
    return sum / EMITTER_POINT_COUNT;
}

/* Returns whether any is in glass. */
static bool immerse_emitters(struct scene *scene, uint32_t instance_index) {
    const struct instance *instance = &scene->instances[instance_index];
    bool is_immersed = false;
    for (struct bsdf *bsdf = instance->bsdfs;
         bsdf < instance->bsdfs + instance->mesh->material_count; bsdf++) {
        bool is_near = false;
        if (instance->is_visible && !bsdf->is_unlit && vec3_largest(bsdf->emission_in_air) > 0)
            for (size_t index = 0; index < scene->media->count && !is_near; index++)
                is_near =
                    scene->media->bodies[index].bsdf != bsdf &&
                    bounds_meet(&scene->media->bodies[index], instance->lower, instance->upper);
        bsdf_immerse(bsdf, is_near ? emitter_immersion(scene, instance_index, bsdf) : 0);
        is_immersed |= bsdf->immersion != 0;
    }
    return is_immersed;
}

bool media_update(struct scene *scene, unsigned changes) {
    if (!scene->media && !scene->has_glass)
        return true;
    if (!scene->media)
        scene->media = array_create(1, sizeof *scene->media);
    if (!scene->media || (changes & (CHANGE_PLACEMENT | CHANGE_OPTICS) && !find_bodies(scene)))
        return false;
    bool has_immersed = false;
    for (struct point_light *light = scene->point_lights;
         light < scene->point_lights + scene->point_light_count; light++) {
        light->immersion = light->is_sun ? 0 : immersion_at(scene, light->position);
        has_immersed |= light->immersion != 0 && vec3_largest(light->strength) > 0;
    }
    if (!changes)
        return true;
#pragma omp parallel for schedule(dynamic, 64)                                                     \
    reduction(|                                                                                    \
              : has_immersed) if (scene->instance_count > 64)
    for (uint32_t index = 0; index < scene->instance_count; index++)
        has_immersed |= immerse_emitters(scene, index);
    for (size_t index = 0; index < scene->media->count; index++)
        scene->media->bodies[index].bsdf->may_hold_lamps = has_immersed;
    return true;
}

void media_destroy(struct media *media) {
    if (!media)
        return;
    free(media->bodies);
    free(media->neighbours);
    free(media);
}
