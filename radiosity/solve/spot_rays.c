#include "radiosity/solve/spot_rays.h"

/* Every ray from the source to the patch passes through a screen, over which they are spread
 * evenly. It is a disc across a sun's light, and a cap of a sphere about any other source. */
struct screen {
    struct affine frame; /* its third column points from the source, and it stands at the source or
                            the disc */
    float radius;        /* of the disc or the sphere */
    float versine;       /* of the cap's half angle; 0 for a disc */
    float area;
};

struct spot_ray {
    const struct lamp *leaf;
    struct lamp_sample sample; /* from the screen */
    vec3 start;                /* on the screen */
    float flux;
    struct surface surface; /* where it lands on the patch, on the lamp's side */
    float reach;
};

struct flight {
    struct packet packet;
    struct spot_batch *batch;
    const struct scene *scene;
    struct spot_ray rays[PACKET_SIZE];
    unsigned landed;
};

/* The narrower of the cone that holds the patch and that of a spot. */
static struct screen screen_for(const struct spot_batch *batch) {
    const struct spot_target *target = batch->target;
    const struct mirror *mirror = batch->source.mirror;
    struct lamp lamp = lamp_image(batch->source.lamp, mirror);
    if (lamp.shape == LAMP_SUN) {
        float radius = target->radius * (1 + lamp.radius);
        return (struct screen){affine_about(target->center, vec3_negate(lamp.center)), radius,
                               .area = PI_F * radius * radius};
    }
    vec3 axis = vec3_subtract(target->center, lamp.center);
    float distance = vec3_length(axis),
          radius = float_max(distance, float_max(target->radius, 2 * lamp.radius)),
          sine = target->radius / distance * (1 + 2 * lamp.radius / distance),
          angle = sine < 1 ? asinf(sine) : PI_F;
    float beam_angle = lamp.beam ? lamp.beam->outer_radians + asinf(lamp.radius / radius) : PI_F;
    if (lamp.beam && beam_angle < angle)
        axis = mirror ? mirror_direction(mirror, lamp.beam->axis) : lamp.beam->axis;
    float versine = 2 * powf(sinf(float_min(angle, beam_angle) / 2), 2);
    axis = vec3_length(axis) > 0 ? vec3_normalize(axis) : vec3_make(0, 0, 1);
    return (struct screen){affine_about(lamp.center, axis), radius, versine,
                           2 * PI_F * versine * radius * radius};
}

/* Returns the point, and gives the screen's normal there. */
static vec3 screen_point(const struct screen *screen, struct square_point point, vec3 *normal) {
    struct square_point circle = circle_point(point.v);
    float versine = point.u * screen->versine,
          sine = screen->versine > 0 ? sqrtf(versine * (2 - versine)) : sqrtf(point.u);
    vec3 offset =
        affine_direction(&screen->frame, vec3_make(sine * circle.u, sine * circle.v,
                                                   screen->versine > 0 ? 1 - versine : 0));
    *normal = screen->versine > 0 ? offset : screen->frame.column[2];
    return vec3_add_scaled(screen->frame.translation, offset, screen->radius);
}

static void aim_shadow(struct flight *flight, int lane, const struct spot_ray *ray, vec3 origin) {
    float ahead = vec3_dot(vec3_subtract(origin, ray->start), ray->sample.direction);
    packet_set_ray(&flight->packet, lane, origin, ray->sample.direction,
                   float_max(ray->sample.distance - ahead, 0));
    flight->packet.unbent_lanes |= (unsigned)ray->leaf->casts_photons << lane;
    flight->packet.point_lanes |= (unsigned)ray->leaf->keeps_flux << lane;
}

/* Aims the lane at the lamp, from where the ray enters the patch's sphere. */
static void aim(struct flight *flight, const struct screen *screen, int lane, uint32_t index) {
    const struct spot_batch *batch = flight->batch;
    const struct mirror *mirror = batch->source.mirror;
    struct spot_ray *ray = &flight->rays[lane];
    uint32_t seed = hash_combine(batch->query->patch_index, 1);
    vec3 normal;
    ray->start = screen_point(screen, sample_lattice(index, batch->count, seed), &normal);
    struct square_point point = plastic_point(index, seed);
    ray->leaf = lamps_pick(batch->query->lamps, batch->source.lamp, &point.u);
    ray->sample = lamp_sample(ray->leaf, mirror, ray->start, point);
    vec3 direction = ray->sample.direction,
         offset = vec3_subtract(batch->target->center, ray->start);
    ray->flux = ray->sample.weight * batch->source.lamp->power / ray->leaf->power *
                -vec3_dot(direction, normal) * screen->area / (float)batch->count;
    float middle = vec3_dot(offset, direction), miss = vec3_length(vec3_cross(offset, direction)),
          half = sqrtf(float_max(batch->target->radius * batch->target->radius - miss * miss, 0)),
          entry = float_min(middle + half, ray->sample.distance);
    if (mirror) {
        float slope = vec3_dot(direction, mirror->normal);
        entry = float_min(entry, -mirror_height(mirror, ray->start) / slope -
                                     8 * mirror->thickness / fabsf(slope));
    }
    ray->reach = entry - (middle - half);
    if (ray->flux > 0 && ray->reach > 0)
        aim_shadow(flight, lane, ray, vec3_add_scaled(ray->start, direction, entry));
}

/* The share of the light on this side that the patch sends on. Negative if it is another patch. */
static float share_of_patch(const struct flight *flight, struct surface surface) {
    const struct spot_query *query = flight->batch->query;
    const struct patch *patch = &query->patches->patches[query->patch_index];
    bool is_behind = surface.is_back != patch->is_back;
    surface.is_back = patch->is_back;
    if (surface.instance_index != patch->instance_index ||
        patch_set_find_surface(query->patches, flight->scene, &surface) != query->patch_index)
        return -1;
    return is_behind ? surface.bsdf->translucent : 1 - surface.bsdf->translucent;
}

static bool visit_surface(void *context, struct packet *packet, int lane, int depth) {
    (void)depth;
    struct flight *flight = context;
    struct spot_ray *ray = &flight->rays[lane];
    if (packet->instance[lane] == NO_INSTANCE)
        return false;
    ray->surface = rays_surface(flight->scene, packet, lane);
    float share = share_of_patch(flight, ray->surface);
    if (share > 0) {
        ray->flux *= share;
        flight->landed |= 1u << lane;
        return false;
    }
    vec3 direction = packet_direction(packet, lane);
    ray->reach -= packet->distance[lane];
    packet_set_ray(packet, lane, surface_ray_origin(&ray->surface, direction), direction,
                   ray->reach);
    return ray->surface.bsdf->lets_through || ray->surface.bsdf->glass > 0;
}

static void add_landing(struct flight *flight, int lane, vec3 passed) {
    struct spot_batch *batch = flight->batch;
    const struct spot_ray *ray = &flight->rays[lane];
    const struct mirror *mirror = batch->source.mirror;
    struct lamp_sample sample = ray->sample;
    sample.distance -= vec3_dot(vec3_subtract(ray->surface.position, ray->start), sample.direction);
    vec3 flux = vec3_scale(vec3_multiply(ray->leaf->color, passed),
                           ray->flux * lamp_beam_factor(ray->leaf, mirror, sample));
    if (mirror)
        flux = vec3_multiply(flux, mirror_reflectance(mirror, sample.direction));
    uint32_t point = patch_nearest_point(&batch->query->patches->patches[batch->query->patch_index],
                                         flight->scene, ray->surface.position);
    vec3 offset = vec3_subtract(ray->surface.position, batch->target->center);
    batch->hit_count += vec3_mean(flux) > 0;
    spot_tally_add(&batch->tallies[point],
                   &(struct spot_tally){flux, vec3_scale(offset, vec3_mean(flux)),
                                        vec3_dot(offset, offset) * vec3_mean(flux),
                                        vec3_dot(offset, batch->target->normals[point]) +
                                            2 * ray->surface.offset});
}

/* Most rays are stopped on their way, so that is tried first. The few that land are then followed
 * back, since what glass leaves to photons depends on where they land. */
static uint64_t fly(struct flight *flight) {
    struct packet *packet = &flight->packet, onward;
    const struct mirror *mirror = flight->batch->source.mirror;
    unsigned lanes = packet_active_lanes(packet);
    packet_clear(&onward);
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        packet_set_ray(&onward, lane, packet_origin(packet, lane),
                       vec3_negate(packet_direction(packet, lane)), flight->rays[lane].reach);
    }
    vec3 passed[PACKET_SIZE];
    rays_transmit_colors(flight->scene, mirror, packet, false, passed);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        onward.distance[lane] = vec3_largest(passed[lane]) > 0 ? onward.distance[lane] : -1;
    uint64_t ray_count = (uint64_t)__builtin_popcount(lanes) +
                         (uint64_t)__builtin_popcount(packet_active_lanes(&onward));
    flight->landed = 0;
    packet_set_unseen(&onward, HIDDEN_FROM_SHADOW);
    rays_intersect(flight->scene, &onward);
    ray_count += rays_follow(flight->scene, &onward, visit_surface, flight);
    if (flight->landed && (flight->scene->has_through || flight->scene->has_glass)) {
        packet_clear(packet);
        packet->bend_limit = flight->batch->query->lamps->bend_limit;
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            const struct surface *surface = &flight->rays[lane].surface;
            if (flight->landed >> lane & 1)
                aim_shadow(flight, lane, &flight->rays[lane],
                           surface_ray_origin(surface, surface->normal));
        }
        rays_transmit_colors(flight->scene, mirror, packet, false, passed);
        ray_count += (uint64_t)__builtin_popcount(flight->landed);
    }
    for (unsigned rest = flight->landed; rest; rest &= rest - 1)
        add_landing(flight, __builtin_ctz(rest), passed[__builtin_ctz(rest)]);
    return ray_count;
}

void spot_rays_cast(struct spot_batch *batch, uint64_t *ray_count) {
    struct flight flight = {.batch = batch, .scene = batch->query->scene};
    struct screen screen = screen_for(batch);
    for (uint32_t first = 0; first < batch->count; first += PACKET_SIZE) {
        packet_clear(&flight.packet);
        for (int lane = 0; lane < PACKET_SIZE && first + (uint32_t)lane < batch->count; lane++)
            aim(&flight, &screen, lane, first + (uint32_t)lane);
        *ray_count += fly(&flight);
    }
}
