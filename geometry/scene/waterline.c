#include "geometry/scene/waterline.h"

#include "geometry/material/fresnel.h"
#include "geometry/scene/rays.h"

#define LEVEL_COSINE 0.99999f
/* Of the plan of its bounds. Points under less would mostly cast their rays in vain. */
#define LEAST_AREA_SHARE 0.25f

enum { MOST_NEWTON_STEPS = 24 };

struct waterline waterline_begin(const struct instance *instance, uint32_t material) {
    vec3 rim = vec3_max(vec3_abs(instance->lower), vec3_abs(instance->upper));
    return (struct waterline){
        &instance->bsdfs[material], vec3_all(INFINITY), vec3_all(-INFINITY),
        .thickness =
            4 * (instance->clearance +
                 instance_ray_offset(instance, (vec3[3]){rim, rim, rim}, rim, vec3_make(0, 0, 1)))};
}

void waterline_add_triangle(struct waterline *line, const vec3 corners[3]) {
    vec3 lower = vec3_min(corners[0], vec3_min(corners[1], corners[2])),
         upper = vec3_max(corners[0], vec3_max(corners[1], corners[2]));
    if (upper.z > line->upper.z + line->thickness)
        line->area = 0;
    line->lower = vec3_min(line->lower, lower);
    line->upper = vec3_max(line->upper, upper);
    if (lower.z >= line->upper.z - line->thickness)
        line->area +=
            vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0]))
                .z /
            2;
}

static bool is_clear_and_smooth(const struct bsdf *bsdf) {
    return bsdf->roughness <= 0 && bsdf->ior > 1 && !bsdf->lets_through && !bsdf->visibility &&
           !bsdf->variations;
}

void waterlines_offer(struct waterlines *lines, struct waterline line) {
    vec3 extent = vec3_subtract(line.upper, line.lower);
    if (!is_clear_and_smooth(line.bsdf) || !(line.area > LEAST_AREA_SHARE * extent.x * extent.y))
        return;
    /* A pool is often only its surface. */
    line.lower.z = extent.z > line.thickness ? line.lower.z + line.thickness : -INFINITY;
    uint32_t place = lines->count;
    for (; place > 0 && line.area > lines->items[place - 1].area; place--)
        if (place < MOST_WATERLINES)
            lines->items[place] = lines->items[place - 1];
    if (place < MOST_WATERLINES)
        lines->items[place] = line;
    lines->count += lines->count < MOST_WATERLINES;
}

static bool is_in_plan(const struct waterline *line, vec3 point) {
    return point.x > line->lower.x && point.x < line->upper.x && point.y > line->lower.y &&
           point.y < line->upper.y;
}

const struct waterline *waterline_above(const struct waterlines *lines, vec3 point) {
    for (const struct waterline *line = lines->items; line < lines->items + lines->count; line++)
        if (point.z > line->lower.z && point.z < line->upper.z - 2 * line->thickness &&
            is_in_plan(line, point))
            return line;
    return NULL;
}

bool waterline_holds(const struct waterline *line, const struct scene *scene,
                     const struct surface *surface) {
    return surface->bsdf->plain == line->bsdf && surface->bsdf->ior == line->bsdf->ior &&
           fabsf(surface->position.z - line->upper.z) <= line->thickness &&
           fabsf(surface->shading_normal.z) > LEVEL_COSINE && surface_is_flat(scene, surface);
}

bool waterline_is_ahead(const struct waterline *line, vec3 origin, vec3 direction, float reach) {
    float distance = (line->upper.z - origin.z) / direction.z;
    return distance > 0 && distance < reach &&
           is_in_plan(line, vec3_add_scaled(origin, direction, distance));
}

/* Snell's law gives the water's tangent from the air's, t, as t / sqrt(n^2 + (n^2 - 1) t^2). So a
 * ray's way along the level is concave in t, and Newton's steps rise to the root from 0. */
static float air_tangent(float ior, float depth, float height, float way) {
    float tangent = 0;
    for (int index = 0; index < MOST_NEWTON_STEPS; index++) {
        float inverse = 1 / sqrtf(ior * ior + (ior * ior - 1) * tangent * tangent),
              step = (way - tangent * (height + depth * inverse)) /
                     (height + depth * ior * ior * inverse * inverse * inverse);
        tangent += step;
        if (step <= 1e-5f * tangent)
            break;
    }
    return tangent;
}

/* A thin cone from the lamp, of length a in the air and w in the water, is a + w / n wide around
 * the vertical. The other way it is a cos_w / cos_a + w cos_a / (n cos_w). And rays carry radiance
 * over n^2. */
struct water_crossing waterline_cross(const struct waterline *line, vec3 origin, vec3 target,
                                      bool is_sun) {
    vec3 along = is_sun ? target : vec3_subtract(target, origin);
    float ior = line->bsdf->ior, depth = line->upper.z - origin.z,
          height = is_sun ? target.z : target.z - line->upper.z, way = hypotf(along.x, along.y);
    if (!(height > (is_sun ? 1e-6f : 2 * line->thickness) && depth > 2 * line->thickness))
        return (struct water_crossing){.position = origin};
    float tangent = is_sun ? way / height : air_tangent(ior, depth, height, way),
          air_cosine = 1 / sqrtf(1 + tangent * tangent),
          water_cosine = refracted_cosine(air_cosine, ior),
          spread = tangent * air_cosine / (ior * float_max(way, 1e-30f)),
          length = depth / water_cosine, ratio = is_sun ? 0 : length * air_cosine / (ior * height),
          turn = water_cosine / air_cosine;
    vec3 direction = vec3_make(along.x * spread, along.y * spread, water_cosine);
    return (struct water_crossing){vec3_add_scaled(origin, direction, length), direction,
                                   1 / (ior * ior * (1 + ratio) * (turn + ratio / turn))};
}

vec3 waterline_transmittance(const struct waterline *line, vec3 origin,
                             const struct water_crossing *crossing) {
    float air_cosine = refracted_cosine(crossing->direction.z, 1 / line->bsdf->ior);
    return vec3_multiply(
        bsdf_passed(line->bsdf, float_max(air_cosine, 0), true),
        medium_transmittance(line->bsdf->absorption, vec3_distance(origin, crossing->position)));
}

unsigned waterlines_under(const struct scene *scene, const struct packet *above,
                          const struct waterline *const lines[PACKET_SIZE]) {
    const vec3 down = vec3_make(0, 0, -1);
    struct packet packet;
    packet_clear(&packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (lines[lane])
            packet_set_ray(&packet, lane, packet_origin(above, lane), down,
                           2 * lines[lane]->thickness);
    rays_intersect_still(scene, &packet);
    unsigned lanes = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        if (!lines[lane] || packet.instance[lane] == NO_INSTANCE)
            continue;
        struct surface surface = rays_surface(scene, &packet, lane);
        struct bsdf textured;
        surface_texture(scene, &surface, down, 0, &textured);
        lanes |= (unsigned)waterline_holds(lines[lane], scene, &surface) << lane;
    }
    return lanes;
}
