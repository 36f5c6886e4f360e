#include "radiosity/elements/element.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/elements/lattice.h"

enum { SEARCH_RING_COUNT = 3 };

const struct affine *element_space_frame(const struct scene *scene, uint32_t space) {
    static const struct affine identity = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, {{0, 0, 0}}};
    return space ? &scene->instances[space - 1].rigid : &identity;
}

struct surface element_surface(const struct element *element) {
    return (struct surface){.position = element->position,
                            .normal = element->normal,
                            .shading_normal = element->shading_normal,
                            .offset = element->offset,
                            .is_back = element->is_back,
                            .triangle = element->triangle,
                            .u = element->u,
                            .v = element->v};
}

/* The corner itself, then two packets along a spiral that reaches the next corners. */
static int aim_search(const struct element_name *name, const struct affine *frame, int ring,
                      struct packet *packet) {
    int axis = name->facing / 2, count = ring ? PACKET_SIZE : 1;
    float size = element_cell_size(name->level), sign = name->facing & 1 ? -1 : 1;
    packet_clear(packet);
    for (int lane = 0; lane < count; lane++) {
        uint32_t turn = (uint32_t)(ring ? (ring - 1) * PACKET_SIZE + lane + 1 : 0);
        float radius = SEARCH_RADIUS * powf((float)turn / (2 * PACKET_SIZE), SEARCH_POWER);
        struct square_point circle = circle_point(bits_to_unit(turn * 0x9e3779b9u));
        vec3 start;
        start.axis[(axis + 1) % 3] = (float)name->corner[0] + LATTICE_SHIFT + radius * circle.u;
        start.axis[(axis + 2) % 3] = (float)name->corner[1] + LATTICE_SHIFT + radius * circle.v;
        start.axis[axis] = (float)name->slab + LATTICE_SHIFT + 0.5f + sign * SLAB_HALF_DEPTH;
        packet_set_ray(packet, lane, affine_point(frame, vec3_scale(start, size)),
                       vec3_scale(frame->column[axis], -sign), 2 * SLAB_HALF_DEPTH * size);
    }
    return count;
}

static bool is_pane(const struct bsdf *bsdf) {
    return bsdf->is_specular && vec3_largest(bsdf->diffuse) <= 0 &&
           (bsdf->glass > 0 || bsdf->lets_through);
}

/* A search that begins inside a ball meets its shell from within, just above the floor that it
 * rests on. It is that floor which shows, in the crevice. */
static void prefer_floor_beneath(const struct scene *scene, vec3 direction, float reach,
                                 struct surface *found) {
    struct packet packet;
    packet_clear(&packet);
    packet_set_ray(&packet, 0, surface_ray_origin(found, direction), direction, reach);
    rays_intersect_still(scene, &packet);
    if (packet.instance[0] == NO_INSTANCE)
        return;
    struct surface beneath = rays_surface(scene, &packet, 0);
    if (!is_pane(beneath.bsdf) && -vec3_dot(beneath.normal, direction) > LEAST_FACING_COSINE &&
        vec3_dot(beneath.normal, found->shading_normal) < CREVICE_COSINE)
        *found = beneath;
}

/* Takes the first lane with a fit surface. Lanes that met another instance, or one that light
 * passes, are aimed on; the rest go idle. */
static bool take_hit(const struct scene *scene, uint32_t space, float reaches[PACKET_SIZE],
                     struct packet *packet, struct surface *found) {
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        if (packet->distance[lane] < 0 || packet->instance[lane] == NO_INSTANCE) {
            packet->distance[lane] = -1;
            continue;
        }
        vec3 direction = packet_direction(packet, lane);
        *found = rays_surface(scene, packet, lane);
        if (!space && found->is_back && !is_pane(found->bsdf) &&
            !vec3_equal(found->normal, found->shading_normal))
            prefer_floor_beneath(scene, direction, reaches[lane] - packet->distance[lane], found);
        bool is_foreign = (space && found->instance_index != space - 1) || is_pane(found->bsdf);
        if (!is_foreign && -vec3_dot(found->normal, direction) > LEAST_FACING_COSINE)
            return true;
        reaches[lane] -= packet->distance[lane];
        packet_set_ray(packet, lane, surface_ray_origin(found, direction), direction,
                       is_foreign ? reaches[lane] : -1);
    }
    return false;
}

/* The same among hits on a rest pose. What it finds is that point of the surface as it is posed. */
static bool take_rest_hit(const struct scene *scene, const struct patch_set *patches,
                          const struct element_name *name, float reaches[PACKET_SIZE],
                          struct packet *packet, struct surface *found) {
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        if (packet->distance[lane] < 0 || packet->instance[lane] == NO_INSTANCE) {
            packet->distance[lane] = -1;
            continue;
        }
        *found = surface_at(scene, name->space - 1, packet->triangle[lane], packet->u[lane],
                            packet->v[lane], packet_hits_back(packet, lane));
        vec3 normal = lattice_locate(scene, patches, name, found).normal;
        bool has_area = !vec3_equal(found->normal, vec3_all(0));
        if (has_area && !is_pane(found->bsdf) &&
            fabsf(normal.axis[name->facing / 2]) > LEAST_FACING_COSINE)
            return true;
        packet->distance[lane] += SEARCH_STEP * element_cell_size(name->level);
        reaches[lane] -= packet->distance[lane];
        packet_set_ray(packet, lane, packet_hit_point(packet, lane), packet_direction(packet, lane),
                       is_pane(found->bsdf) ? reaches[lane] : -1);
    }
    return false;
}

/* One packet's search through the layers of the slab. */
static bool search(const struct scene *scene, const struct patch_set *patches,
                   const struct element_name *name, struct packet *packet, struct surface *found) {
    float reaches[PACKET_SIZE];
    memcpy(reaches, packet->distance, sizeof reaches);
    bool exists = false;
    for (int layer = 0; layer < MOST_SKIPPED_LAYERS && !exists && packet_active_lanes(packet);
         layer++) {
        if (name->is_at_rest) {
            tracer_intersect_local(scene->tracer, name->space - 1, packet,
                                   packet_active_lanes(packet));
            exists = take_rest_hit(scene, patches, name, reaches, packet, found);
            continue;
        }
        if (name->space)
            rays_intersect_moving(scene, packet);
        else
            rays_intersect_still(scene, packet);
        exists = take_hit(scene, name->space, reaches, packet, found);
    }
    return exists;
}

/* From the lattice to the space in which the search casts its rays. */
static struct affine search_frame(const struct scene *scene, const struct patch_set *patches,
                                  const struct element_name *name) {
    uint32_t space = name->space;
    if (!name->is_at_rest)
        return *element_space_frame(scene, space);
    struct affine frame = {0};
    for (int axis = 0; axis < 3; axis++)
        frame.column[axis].axis[axis] = 1 / patches->instance_scales[space - 1].axis[axis];
    return frame;
}

uint32_t element_place(struct element *element, const struct scene *scene,
                       const struct patch_set *patches) {
    uint32_t space = element->name.space, ray_count = 0;
    struct affine lattice = search_frame(scene, patches, &element->name);
    struct surface surface;
    element->exists = false;
    for (int ring = 0; ring < SEARCH_RING_COUNT && !element->exists; ring++) {
        struct packet packet;
        ray_count += (uint32_t)aim_search(&element->name, &lattice, ring, &packet);
        element->exists = search(scene, patches, &element->name, &packet, &surface);
    }
    if (!element->exists)
        return ray_count;
    element->position = surface.position;
    element->normal = surface.normal;
    element->shading_normal = surface.shading_normal;
    element->offset = surface.offset;
    element->terminator_height = terminator_of(scene, &surface).height;
    element->is_back = surface.is_back;
    element->triangle = surface.triangle;
    element->u = surface.u;
    element->v = surface.v;
    element->size = element_cell_size(element->name.level) *
                    lattice_locate(scene, patches, &element->name, &surface).stretch;
    element->patch = patch_set_find_surface(patches, scene, &surface);
    struct affine frame = hemicube_frame(&surface, element_space_frame(scene, space), 0);
    element->tangents[0] = frame.column[0];
    element->tangents[1] = frame.column[1];
    return ray_count;
}

/* The survey's rays go to sixteen points spaced evenly around a square, so that the two beside any
 * direction are found without an arc tangent. */
static const float square_outline[PACKET_SIZE][2] = {
    {1, -1}, {1, -.5f}, {1, 0},  {1, .5f},   {1, 1},   {.5f, 1},   {0, 1},  {-.5f, 1},
    {-1, 1}, {-1, .5f}, {-1, 0}, {-1, -.5f}, {-1, -1}, {-.5f, -1}, {0, -1}, {.5f, -1}};

/* The search may have begun inside a solid, whose shell is then just above the slab. */
static bool is_covered(const struct element *element, const struct scene *scene) {
    const struct affine *frame = element_space_frame(scene, element->name.space);
    vec3 upward = element->name.is_at_rest ? element->normal
                                           : vec3_scale(frame->column[element->name.facing / 2],
                                                        element->name.facing & 1 ? -1 : 1);
    struct packet packet;
    packet_clear(&packet);
    packet_set_ray(&packet, 0, vec3_add_scaled(element->position, element->normal, element->offset),
                   upward, WALL_SURVEY_REACH * element->size);
    rays_intersect(scene, &packet);
    return packet.instance[0] != NO_INSTANCE;
}

uint32_t element_survey(struct element *element, const struct scene *scene) {
    float size = element->size, lengths[PACKET_SIZE];
    vec3 origin = vec3_add_scaled(element->position, element->normal,
                                  element->offset + WALL_SURVEY_HEIGHT * size);
    struct packet packet;
    packet_clear(&packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        vec3 toward = vec3_add_scaled(vec3_scale(element->tangents[0], square_outline[lane][0]),
                                      element->tangents[1], square_outline[lane][1]);
        lengths[lane] = vec3_length(toward);
        packet_set_ray(&packet, lane, origin, vec3_scale(toward, 1 / lengths[lane]),
                       WALL_SURVEY_REACH * size);
    }
    rays_intersect(scene, &packet);
    float nearest = WALL_SURVEY_REACH * size;
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        bool is_wall = packet.instance[lane] != NO_INSTANCE &&
                       vec3_dot(vec3_normalize(packet_normal(&packet, lane)), element->normal) *
                               (packet_hits_back(&packet, lane) ? -1.0f : 1.0f) <
                           WALL_SURVEY_COSINE;
        float reach =
            is_wall ? float_max(packet.distance[lane], 1e-6f * size) : WALL_SURVEY_REACH * size;
        element->inverse_reaches[lane] = lengths[lane] / reach;
        nearest = float_min(nearest, reach);
    }
    element->clear_radius = 0.96f * nearest; /* the cosine of half the widest gap between rays */
    element->is_covered = is_covered(element, scene);
    return PACKET_SIZE + 1;
}

bool element_sees(const struct element *element, const struct scene *scene,
                  const struct surface *surface) {
    /* The path rises from the element by what a convex surface can curve, and comes down to
     * the point. */
    float lift = SIGHT_LIFT * vec3_distance(element->position, surface->position) *
                 (SIGHT_SLACK + vec3_distance(element->normal, surface->normal));
    vec3 foot = vec3_add_scaled(element->position, element->normal, element->offset),
         top = vec3_add_scaled(foot, element->normal, lift);
    struct packet packet;
    packet_clear(&packet);
    packet_set_segment(&packet, 0, top, surface_ray_origin(surface, surface->normal));
    packet_set_segment(&packet, 1, foot, top);
    float passed[PACKET_SIZE];
    rays_transmit(scene, &packet, false, passed);
    return passed[0] > 0 && passed[1] > 0;
}
