#include "geometry/scene/rays.h"

#include "geometry/base/wide.h"
#include "geometry/material/fresnel.h"

/* With more moving instances than this, their tree culls faster than their spheres do. */
enum { MOST_SPHERE_TESTS = 12 };

WIDE static unsigned lanes_near_moving(const struct scene *scene, const struct packet *packet) {
    int32_t is_near[PACKET_SIZE] = {0};
    for (uint32_t index = 0; index < scene->moving_count; index++) {
        const struct instance *instance = &scene->instances[scene->moving_instances[index]];
        if (!instance->is_visible)
            continue;
        vec3 center = instance->center;
        float radius = instance->radius * 1.01f;
#pragma omp simd
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            float x = center.x - packet->origin[0][lane], y = center.y - packet->origin[1][lane],
                  z = center.z - packet->origin[2][lane];
            float along = x * packet->direction[0][lane] + y * packet->direction[1][lane] +
                          z * packet->direction[2][lane];
            float nearest = float_clamp(along, 0, packet->distance[lane]);
            x -= nearest * packet->direction[0][lane];
            y -= nearest * packet->direction[1][lane];
            z -= nearest * packet->direction[2][lane];
            is_near[lane] |= x * x + y * y + z * z <= radius * radius;
        }
    }
    unsigned lanes = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        lanes |= (unsigned)(is_near[lane] & (packet->distance[lane] >= 0)) << lane;
    return lanes;
}

static unsigned moving_lanes(const struct scene *scene, const struct packet *packet) {
    if (!scene->moving_count)
        return 0;
    return scene->moving_count > MOST_SPHERE_TESTS || packet->times
               ? packet_active_lanes(packet)
               : lanes_near_moving(scene, packet);
}

static enum tracer_part moving_part(const struct packet *packet) {
    return packet->times ? TRACER_SWEPT : TRACER_MOVING;
}

void rays_intersect_still(const struct scene *scene, struct packet *packet) {
    unsigned lanes = packet_active_lanes(packet);
    if (lanes && scene->moving_count < scene->instance_count)
        tracer_intersect(scene->tracer, TRACER_STILL, packet, lanes);
}

unsigned rays_intersect_moving(const struct scene *scene, struct packet *packet) {
    unsigned lanes = moving_lanes(scene, packet);
    if (lanes)
        tracer_intersect(scene->tracer, moving_part(packet), packet, lanes);
    return lanes;
}

void rays_intersect(const struct scene *scene, struct packet *packet) {
    rays_intersect_still(scene, packet);
    rays_intersect_moving(scene, packet);
}

/* A shadow ray on its way through layers. */
struct passage {
    float reach;
    float taper; /* its width narrows to nothing at the lamp, by this for each unit */
    /* Where glass would have sent it, how much glass that way crosses, and the limit of the last.
     */
    vec3 point, heading;
    float glass_depth, bend_limit;
    float gain;       /* n^2 at its end over n^2 at its origin */
    float open_depth; /* the rest of its way, if it has entered a flat face and not left */
    float lobe_radians, length; /* as for rays_transmit_lobes, or 0; and its whole reach */
    bool has_entered, is_endless, has_passed_frost;
    bool is_bent_away; /* glass has stopped it, and not something opaque */
};

/* The surface stands in for that which the bent ray would meet close by. False if no light goes
 * nearly straight. */
static bool bend(const struct scene *scene, const struct surface *surface,
                 struct passage *passage) {
    float cosine = -vec3_dot(passage->heading, surface->shading_normal),
          ratio = bsdf_index_ratio(surface->bsdf, surface->is_back),
          beyond = refracted_cosine(cosine, ratio),
          descent = vec3_dot(passage->heading, surface->normal);
    if (surface->bsdf->roughness > 0 || surface->bsdf->is_thin || cosine <= 0 || beyond < 0 ||
        descent > -1e-4f)
        return false;
    float step =
        vec3_dot(vec3_subtract(surface->position, passage->point), surface->normal) / descent;
    passage->point = vec3_add_scaled(passage->point, passage->heading, step);
    passage->heading = refract(passage->heading, surface->shading_normal, cosine, ratio);
    passage->glass_depth +=
        surface->is_back && (passage->has_entered || !passage->is_endless) ? step : 0;
    passage->open_depth =
        !surface->is_back && !passage->is_endless && surface_is_flat(scene, surface)
            ? passage->reach
            : 0;

    passage->has_entered = !surface->is_back;
    return true;
}

/* The ray starts again beyond the plane that it crossed, so the edge between two triangles of a
 * pane dims it only once. */
static vec3 pass_layer(const struct scene *scene, struct packet *packet, int lane,
                       struct passage *passage) {
    const struct instance *instance = &scene->instances[packet->instance[lane]];
    const struct bsdf *plain = instance_bsdf(instance, packet->triangle[lane]);
    bool is_unbent = packet->unbent_lanes >> lane & 1;
    if (!plain->lets_through && !(is_unbent && plain->glass > 0))
        return vec3_all(0);
    vec3 direction = packet_direction(packet, lane);
    struct surface surface = rays_surface(scene, packet, lane);
    if (packet->times && instance->is_moving)
        surface.position =
            vec3_add_scaled(packet_hit_point(packet, lane), direction, 1e-4f * instance->radius);
    float cosine = fabsf(vec3_dot(surface.shading_normal, direction));
    vec3 kept =
        medium_transmittance(surface_medium_before(&surface, vec3_all(0)), packet->distance[lane]);
    struct bsdf textured;
    passage->reach -= packet->distance[lane] + 2 * surface.offset;
    float width = passage->taper * float_max(passage->reach, 0);
    if (!plain->is_veil)
        surface_texture(scene, &surface, direction, width, &textured);
    packet_set_ray(packet, lane, surface_ray_origin(&surface, direction), direction,
                   passage->reach);
    if (plain->is_veil)
        return surface_filter(scene, &surface, direction, width);
    bool is_bent = is_unbent && plain->glass > 0 && !surface.bsdf->is_pane;
    if (is_bent && !plain->is_thin)
        passage->gain *= powf(bsdf_index_ratio(surface.bsdf, surface.is_back), 2);
    if (is_bent && surface.bsdf->roughness > 0 && passage->lobe_radians > 0 &&
        packet->bend_limit < INFINITY) {
        if (!passage->has_passed_frost)
            kept = vec3_scale(
                kept, rays_frost_share(passage->reach,
                                       passage->lobe_radians * (passage->length - passage->reach)));
        passage->has_passed_frost = true;
    } else if (is_bent && packet->bend_limit < INFINITY) {
        is_unbent = bend(scene, &surface, passage) &&
                    (!surface.is_back || passage->lobe_radians <= 0 ||
                     vec3_dot(passage->heading, direction) > UNBENT_COSINE);
        passage->is_bent_away = !is_unbent;
        passage->bend_limit = rays_bend_limit(scene, &surface, packet->bend_limit);
    }
    return vec3_multiply(kept, bsdf_passed(surface.bsdf, cosine, is_unbent));
}

/* Angles are n times as wide outside glass as in it, and a photon measures them from the other end.
 */
static float unbent_share(vec3 origin, const struct passage *passage) {
    vec3 offset = vec3_scale(vec3_subtract(origin, passage->point), sqrtf(passage->gain));
    return rays_unbent_share(offset, passage->heading, passage->glass_depth + passage->open_depth,
                             passage->bend_limit);
}

struct passages {
    const struct scene *scene;
    vec3 *passed;
    const float *lobe_radians; /* or NULL */
    struct passage lanes[PACKET_SIZE];
};

static bool visit_layer(void *context, struct packet *packet, int lane, int depth) {
    struct passages *passages = context;
    if (packet->instance[lane] == NO_INSTANCE)
        return false;
    vec3 *passed = &passages->passed[lane];
    (void)depth;
    *passed =
        vec3_multiply(*passed, pass_layer(passages->scene, packet, lane, &passages->lanes[lane]));
    return vec3_largest(*passed) > 0;
}

static void follow_layers(const struct packet *first_hits, const float reach[PACKET_SIZE],
                          struct passages *passages) {
    struct packet packet = *first_hits;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        passages->lanes[lane] = (struct passage){
            .reach = reach[lane],
            .taper = packet.shadow_width / float_max(reach[lane], 1e-12f),
            .gain = 1,
            .lobe_radians = passages->lobe_radians ? passages->lobe_radians[lane] : 0,
            .length = reach[lane],
            .is_endless = reach[lane] > RAY_FOREVER / 2,
            .point = packet_origin(&packet, lane),
            .heading = packet_direction(&packet, lane)};
    rays_follow(passages->scene, &packet, visit_layer, passages);
}

static void pass_through_layers(const struct scene *scene, const struct packet *first_hits,
                                const float reach[PACKET_SIZE], const float *lobe_radians,
                                vec3 passed[PACKET_SIZE]) {
    struct passages passages; /* each field is set here */
    passages.scene = scene;
    passages.passed = passed;
    passages.lobe_radians = lobe_radians;
    follow_layers(first_hits, reach, &passages);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        const struct passage *passage = &passages.lanes[lane];
        float share =
            passage->bend_limit > 0 ? unbent_share(packet_origin(first_hits, lane), passage) : 1;
        passed[lane] =
            vec3_scale(passed[lane],
                       share * rays_glass_gain(passage->gain, first_hits->point_lanes >> lane & 1));
    }
}

float rays_traced_unbent_share(const struct scene *scene, vec3 origin, vec3 direction, float reach,
                               float limit) {
    struct packet packet;
    packet_clear(&packet);
    packet_set_ray(&packet, 0, origin, direction, reach);
    packet.unbent_lanes = 1;
    packet.bend_limit = limit;
    float reaches[PACKET_SIZE] = {reach};
    vec3 passed[PACKET_SIZE] = {vec3_all(1)};
    struct passages passages; /* each field is set here */
    passages.scene = scene;
    passages.passed = passed;
    passages.lobe_radians = NULL;
    rays_intersect(scene, &packet);
    follow_layers(&packet, reaches, &passages);
    if (passages.lanes->is_bent_away)
        return 0;
    return vec3_largest(*passed) > 0 && passages.lanes->bend_limit > 0
               ? unbent_share(origin, passages.lanes)
               : -1;
}

static void transmit(const struct scene *scene, struct packet *packet, bool wants_distance,
                     const float *lobe_radians, vec3 passed[PACKET_SIZE]) {
    packet_set_unseen(packet, HIDDEN_FROM_SHADOW);
    bool may_pass = scene->has_through || (scene->has_glass && packet->unbent_lanes);
    if (!wants_distance && !may_pass) {
        unsigned blocked =
            tracer_occlude(scene->tracer, TRACER_STILL, packet, packet_active_lanes(packet));
        unsigned lanes = moving_lanes(scene, packet) & ~blocked;
        if (lanes)
            blocked |= tracer_occlude(scene->tracer, moving_part(packet), packet, lanes);
        for (int lane = 0; lane < PACKET_SIZE; lane++)
            passed[lane] = vec3_all((float)(~blocked >> lane & 1));
        return;
    }
    float reach[PACKET_SIZE];
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        reach[lane] = packet->distance[lane];
    rays_intersect(scene, packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        passed[lane] = vec3_all(packet->instance[lane] == NO_INSTANCE || may_pass ? 1 : 0);
    if (may_pass)
        pass_through_layers(scene, packet, reach, lobe_radians, passed);
}

void rays_transmit_lobes(const struct scene *scene, struct packet *packet,
                         const float radians[PACKET_SIZE], vec3 passed[PACKET_SIZE]) {
    transmit(scene, packet, false, radians, passed);
}

const struct mirror *rays_mirror_at(const struct scene *scene, const struct surface *surface) {
    for (uint32_t index = 0; index < scene->mirrors.count; index++)
        if (mirror_holds(&scene->mirrors.items[index], surface->bsdf->plain, surface->position,
                         surface->normal))
            return &scene->mirrors.items[index];
    return NULL;
}

/* Ends each ray just before the mirror's plane. Those that find no mirror there go idle. */
static void stop_at_mirror(const struct scene *scene, const struct mirror *mirror,
                           struct packet *packet, float crossings[PACKET_SIZE]) {
    struct packet across;
    packet_clear(&across);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        vec3 origin = packet_origin(packet, lane), direction = packet_direction(packet, lane);
        float height = mirror_height(mirror, origin), slope = vec3_dot(direction, mirror->normal);
        float margin = 2 * mirror->thickness / fabsf(slope), reach = packet->distance[lane];
        crossings[lane] = -height / slope;
        packet->distance[lane] = crossings[lane] - margin;
        vec3 point = vec3_add_scaled(origin, direction, packet->distance[lane]);
        if (crossings[lane] > margin && crossings[lane] + margin < reach &&
            vec3_distance(point, mirror->center) <= mirror->radius + margin)
            packet_set_ray(&across, lane, point, direction, 2 * margin);
    }
    rays_intersect(scene, &across);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (across.instance[lane] == NO_INSTANCE ||
            !mirror_holds(
                mirror,
                instance_bsdf(&scene->instances[across.instance[lane]], across.triangle[lane]),
                packet_hit_point(&across, lane), vec3_normalize(packet_normal(&across, lane))))
            packet->distance[lane] = -1;
}

void rays_transmit_colors(const struct scene *scene, const struct mirror *mirror,
                          struct packet *packet, bool wants_distance, vec3 passed[PACKET_SIZE]) {
    if (!mirror) {
        transmit(scene, packet, wants_distance, NULL, passed);
        return;
    }
    struct packet first = *packet, second;
    float crossings[PACKET_SIZE];
    vec3 beyond[PACKET_SIZE];
    first.times = NULL; /* the mirror is where it stands at the frame's own time */
    stop_at_mirror(scene, mirror, &first, crossings);
    unsigned lanes = packet_active_lanes(&first);
    packet_clear(&second);
    second.unbent_lanes = packet->unbent_lanes;
    second.point_lanes = packet->point_lanes;
    second.bend_limit = packet->bend_limit;
    second.shadow_width = packet->shadow_width;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (lanes >> lane & 1) {
            float margin = crossings[lane] - first.distance[lane];
            vec3 onward = mirror_direction(mirror, packet_direction(packet, lane));
            vec3 start =
                vec3_add_scaled(vec3_add_scaled(packet_origin(packet, lane),
                                                packet_direction(packet, lane), crossings[lane]),
                                onward, margin);
            packet_set_ray(&second, lane, start, onward,
                           float_max(packet->distance[lane] - crossings[lane] - 2 * margin, 0));
        }
    transmit(scene, &first, wants_distance, NULL, passed);
    transmit(scene, &second, wants_distance, NULL, beyond);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        bool meets_mirror = lanes >> lane & 1;
        /* The mirror's edge casts a shadow as any other does. */
        packet->distance[lane] =
            !meets_mirror                 ? float_clamp(crossings[lane], 0, packet->distance[lane])
            : vec3_mean(passed[lane]) < 1 ? first.distance[lane]
                                          : crossings[lane] + second.distance[lane];
        passed[lane] = meets_mirror ? vec3_multiply(passed[lane], beyond[lane]) : vec3_all(0);
    }
}

void rays_transmit_by_mirror(const struct scene *scene, const struct mirror *mirror,
                             struct packet *packet, bool wants_distance,
                             float passed[PACKET_SIZE]) {
    vec3 colors[PACKET_SIZE];
    rays_transmit_colors(scene, mirror, packet, wants_distance, colors);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        passed[lane] = vec3_mean(colors[lane]);
}

void rays_transmit(const struct scene *scene, struct packet *packet, bool wants_distance,
                   float passed[PACKET_SIZE]) {
    rays_transmit_by_mirror(scene, NULL, packet, wants_distance, passed);
}
