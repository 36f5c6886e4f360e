#include "radiosity/elements/micropolygon.h"

#include <xxhash.h>

#include "radiosity/base/tolerances.h"

/* A square and a triangle share at most seven corners. A packet has two rays for each. */
enum { MOST_OUTLINE_POINTS = PACKET_SIZE / 2 };

struct micropolygon_name {
    uint32_t instance_index, triangle;
    int32_t cell[2];
    int16_t level;
    uint8_t axis, is_back;
};
_Static_assert(sizeof(struct micropolygon_name) == 20,
               "its bytes are hashed, so it must have no padding");

struct outline {
    vec3 points[MOST_OUTLINE_POINTS];
    uint32_t count;
};

static struct micropolygon_name name_at(const struct surface *surface, int level) {
    struct micropolygon_name name = {.instance_index = surface->instance_index,
                                     .triangle = surface->triangle,
                                     .level = (int16_t)level,
                                     .axis = (uint8_t)vec3_largest_axis(vec3_abs(surface->normal)),
                                     .is_back = surface->is_back};
    for (int side = 0; side < 2; side++)
        name.cell[side] = (int32_t)floorf(surface->position.axis[(name.axis + 1 + side) % 3] *
                                              element_cell_size(-level) -
                                          LATTICE_SHIFT);
    return name;
}

/* The cell's square, on the plane through `point`. */
static struct outline lay_square(const struct micropolygon_name *name, vec3 point, vec3 normal) {
    static const float steps[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    struct outline outline = {.count = 4};
    for (int corner = 0; corner < 4; corner++) {
        vec3 place = point;
        for (int side = 0; side < 2; side++)
            place.axis[(name->axis + 1 + side) % 3] =
                ((float)name->cell[side] + LATTICE_SHIFT + steps[corner][side]) *
                element_cell_size(name->level);
        place.axis[name->axis] -=
            vec3_dot(vec3_subtract(place, point), normal) / normal.axis[name->axis];
        outline.points[corner] = place;
    }
    return outline;
}

static struct outline clip(const struct outline *outline, vec3 point, vec3 inward) {
    struct outline kept = {.count = 0};
    for (uint32_t index = 0; index < outline->count; index++) {
        vec3 here = outline->points[index], next = outline->points[(index + 1) % outline->count];
        float depth = vec3_dot(vec3_subtract(here, point), inward),
              next_depth = vec3_dot(vec3_subtract(next, point), inward);
        if (depth >= 0 && kept.count < MOST_OUTLINE_POINTS)
            kept.points[kept.count++] = here;
        if ((depth >= 0) != (next_depth >= 0) && kept.count < MOST_OUTLINE_POINTS)
            kept.points[kept.count++] = vec3_blend(here, next, depth / (depth - next_depth));
    }
    return kept;
}

/* False if rounding has left nothing of it. */
static bool find_micropolygon(const struct scene *scene, const struct micropolygon_name *name,
                              struct outline *outline, struct surface *middle) {
    vec3 corners[3], sum = vec3_all(0);
    instance_triangle_corners(&scene->instances[name->instance_index], name->triangle, corners);
    vec3 normal = vec3_normalize(
        vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0])));
    if (!(fabsf(normal.axis[name->axis]) > 0.5f))
        return false;
    *outline = lay_square(name, corners[0], normal);
    for (int corner = 0; corner < 3; corner++)
        *outline =
            clip(outline, corners[corner],
                 vec3_cross(normal, vec3_subtract(corners[(corner + 1) % 3], corners[corner])));
    if (outline->count < 3)
        return false;
    for (uint32_t index = 0; index < outline->count; index++)
        sum = vec3_add(sum, vec3_subtract(outline->points[index], outline->points[0]));
    *middle =
        surface_on_triangle(scene, name->instance_index, name->triangle,
                            vec3_add_scaled(outline->points[0], sum, 1 / (float)outline->count));
    if (name->is_back)
        *middle = surface_other_side(*middle);
    return true;
}

/* The light on one side of a wall says nothing of the other. Rays go to each corner from the
 * middle, and from above it. */
static bool is_crossed(const struct scene *scene, const struct outline *outline,
                       const struct surface *middle, float height) {
    struct packet packet;
    packet_clear(&packet);
    for (uint32_t lane = 0; lane < 2 * outline->count; lane++) {
        vec3 start = vec3_add_scaled(middle->position, middle->normal, lane % 2 ? height : 0),
             way = vec3_subtract(outline->points[lane / 2], start);
        packet_set_ray(&packet, (int)lane, vec3_add_scaled(start, middle->normal, middle->offset),
                       vec3_normalize(way),
                       vec3_length(way) - MICROPOLYGON_WALL_GAP * middle->offset);
    }
    return tracer_occlude(scene->tracer, TRACER_STILL, &packet, packet_active_lanes(&packet));
}

/* Evenly over its area, out to the rim, since a shadow's edge often runs along a narrow face. Each
 * first few of them are even too. */
static void spread_points(const struct outline *outline, vec3 middle, vec3 points[PACKET_SIZE]) {
    float areas[MOST_OUTLINE_POINTS] = {0}, total = 0;
    for (uint32_t side = 0; side < outline->count; side++) {
        areas[side] =
            vec3_length(vec3_cross(
                vec3_subtract(outline->points[side], middle),
                vec3_subtract(outline->points[side + 1 < outline->count ? side + 1 : 0], middle))) +
            1e-30f;
        total += areas[side];
    }
    for (uint32_t index = 0; index < PACKET_SIZE; index++) {
        struct square_point point = sample_sobol(index, 0);
        float rest = (point.u + 0.5f / PACKET_SIZE) * total;
        uint32_t side = 0;
        for (; side + 1 < outline->count && rest > areas[side]; side++)
            rest -= areas[side];
        vec3 rim = vec3_blend(outline->points[side],
                              outline->points[side + 1 < outline->count ? side + 1 : 0],
                              float_min(rest / areas[side], 1));
        points[index] = vec3_blend(middle, rim, sqrtf(point.v + 0.5f / PACKET_SIZE));
    }
}

/* For a micropolygon that no one light can stand for. */
#define PACKED_NO_LIGHT ((struct packed_light){UINT64_MAX, 0})

/* Each channel keeps a float's exponent and 13 of its digits. */
enum { CHANNEL_BITS = 21, DROPPED_BITS = 10, AXIS_BITS = 10, AXIS_ZERO = 511, SHARE_BITS = 32 };

static uint32_t pack_direction(vec3 direction) {
    uint32_t packed = 0;
    for (int axis = 0; axis < 3; axis++)
        packed |= (uint32_t)(AXIS_ZERO * (1 + direction.axis[axis]) + 0.5f) << AXIS_BITS * axis;
    return packed;
}

static vec3 unpack_direction(uint32_t packed) {
    vec3 direction;
    for (int axis = 0; axis < 3; axis++)
        direction.axis[axis] =
            (float)((int)((packed >> AXIS_BITS * axis) % (1u << AXIS_BITS)) - AXIS_ZERO) /
            AXIS_ZERO;
    return direction;
}

/* What only some surfaces need is an entry of its own: the lamps' share and bearing, and the direct
 * share. */
static void pack(const struct shading *shading, struct packed_light entries[2]) {
    const struct incoming *incoming = &shading->incoming;
    entries[0] = (struct packed_light){.beam = pack_direction(incoming->beam)};
    entries[1] = (struct packed_light){(uint64_t)shading->direct_share << SHARE_BITS |
                                           color_share_of(incoming->lamp_share, vec3_all(1)),
                                       pack_direction(incoming->bearing)};
    for (int axis = 0; axis < 3; axis++) {
        uint32_t bits;
        memcpy(&bits, &shading->light.axis[axis], sizeof bits);
        entries[0].color |=
            (uint64_t)(((bits & INT32_MAX) + (1u << DROPPED_BITS) / 2) >> DROPPED_BITS)
            << CHANNEL_BITS * axis;
    }
}

static struct shading unpack(const struct packed_light entries[2], int count) {
    struct shading shading = {.incoming.beam = unpack_direction(entries[0].beam)};
    for (int axis = 0; axis < 3; axis++) {
        uint32_t bits = (uint32_t)(entries[0].color >> CHANNEL_BITS * axis) % (1u << CHANNEL_BITS)
                        << DROPPED_BITS;
        memcpy(&shading.light.axis[axis], &bits, sizeof bits);
    }
    if (count > 1) {
        shading.incoming.lamp_share = color_share_apply((color_share)entries[1].color, vec3_all(1));
        shading.incoming.bearing = unpack_direction(entries[1].beam);
        shading.direct_share = (color_share)(entries[1].color >> SHARE_BITS);
    }
    return shading;
}

static void light_micropolygon(struct lighting_reader *reader, const struct micropolygon_name *name,
                               struct packed_light entries[2]) {
    entries[0] = entries[1] = PACKED_NO_LIGHT;
    const struct lighting *lighting = reader->lighting;
    float size = element_cell_size(name->level);
    struct outline outline;
    struct surface middle;
    if (!find_micropolygon(lighting->scene, name, &outline, &middle))
        return;
    reader->statistics.ray_count[STAGE_PIXELS] += 2 * (uint64_t)outline.count;
    if (is_crossed(lighting->scene, &outline, &middle, MICROPOLYGON_HEADROOM * size))
        return;
    vec3 points[PACKET_SIZE];
    spread_points(&outline, middle.position, points);
    struct receiver receiver = {.surface = &middle,
                                .footprint = MICROPOLYGON_FOOTPRINT * size /
                                             lighting->settings.micropolygon_pixels,
                                .points = points,
                                .point_count = PACKET_SIZE,
                                .importance = MICROPOLYGON_IMPORTANCE,
                                .seed = surface_seed(&middle)};
    struct shading shading = interpolate_irradiance(reader, &receiver);
    pack(&shading, entries);
}

struct shading micropolygon_irradiance(struct lighting_reader *reader,
                                       const struct receiver *receiver) {
    struct lighting *lighting = reader->lighting;
    const struct surface *surface = receiver->surface;
    float size = lighting->settings.micropolygon_pixels * receiver->footprint;
    if (!receiver->may_shift || !lighting->uses_micropolygons ||

        !(size > 2 * MICROPOLYGON_LEAST_SIZE * surface->offset))
        return interpolate_irradiance(reader, receiver);
    struct micropolygon_name name = name_at(surface, element_level(size));
    uint64_t key = XXH3_64bits(&name, sizeof name) | 1;
    uint64_t keys[2] = {key, ~key | 1};
    int count = 1 + (lighting->settings.tells_direct ||
                     (surface_wants_beam(surface) && lighting->sources.lamps.node_count));
    struct packed_light entries[2];
    if (!micropolygon_table_find(&lighting->micropolygons, keys[0], &entries[0]) ||
        (count > 1 && !micropolygon_table_find(&lighting->micropolygons, keys[1], &entries[1]))) {
        light_micropolygon(reader, &name, entries);
        for (int index = 0; index < count; index++)
            micropolygon_table_keep(&lighting->micropolygons, keys[index], entries[index]);
    }
    return entries[0].color == PACKED_NO_LIGHT.color ? interpolate_irradiance(reader, receiver)
                                                     : unpack(entries, count);
}
