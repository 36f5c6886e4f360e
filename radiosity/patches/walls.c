#include "radiosity/patches/walls.h"

#include "geometry/base/sampling.h"
#include "geometry/scene/rays.h"
#include "radiosity/base/tolerances.h"

enum { OUTLINE_COUNT = PACKET_SIZE / 2 };

struct outline {
    vec3 points[OUTLINE_COUNT]; /* the farthest corners, in turn around the part */
    vec3 center, normal;
};

static struct outline trace_outline(const struct pieces *pieces, bool is_back) {
    struct pieces_summary summary = pieces_summarize(pieces, vec3_all(1));
    struct outline outline = {
        .normal = vec3_scale(vec3_normalize(summary.area_vector), is_back ? -1 : 1)};
    struct affine frame = affine_about(vec3_all(0), outline.normal);
    for (int index = 0; index < OUTLINE_COUNT; index++) {
        struct square_point circle = circle_point(((float)index + 0.5f) / OUTLINE_COUNT);
        vec3 direction = affine_direction(&frame, vec3_make(circle.u, circle.v, 0));
        float farthest = -INFINITY;
        for (size_t corner = 0; corner < 3 * pieces->count; corner++) {
            vec3 point = pieces->items[corner / 3].corners[corner % 3];
            if (vec3_dot(point, direction) > farthest) {
                farthest = vec3_dot(point, direction);
                outline.points[index] = point;
            }
        }
        outline.center =
            vec3_add_scaled(outline.center, outline.points[index], 1.0f / OUTLINE_COUNT);
    }
    vec3 lift =
        vec3_scale(outline.normal, WALL_CLEARANCE * vec3_distance(summary.lower, summary.upper));
    for (int index = 0; index < OUTLINE_COUNT; index++)
        outline.points[index] =
            vec3_add(vec3_blend(outline.points[index], outline.center, 2 * WALL_CLEARANCE), lift);
    outline.center = vec3_add(outline.center, lift);
    return outline;
}

/* Along the outline and out to it. */
static void aim_rays(const struct outline *outline, const struct affine *map,
                     struct packet *packet) {
    packet_clear(packet);
    for (int index = 0; index < OUTLINE_COUNT; index++) {
        vec3 point = affine_point(map, outline->points[index]);
        packet_set_segment(packet, index, affine_point(map, outline->center), point);
        packet_set_segment(packet, OUTLINE_COUNT + index, point,
                           affine_point(map, outline->points[(index + 1) % OUTLINE_COUNT]));
    }
}

/* The plane that stops most rays is a wall and not an ornament. */
static bool most_common_plane(const struct plane *planes, int count, float tolerance,
                              struct plane *best) {
    int most_votes = 0;
    for (int index = 0; index < count; index++) {
        int votes = 0;
        for (int other = 0; other < count; other++)
            votes += vec3_dot(planes[index].normal, planes[other].normal) > SAME_WALL_COSINE &&
                     fabsf(planes[index].level - planes[other].level) <= tolerance;
        if (votes > most_votes) {
            most_votes = votes;
            *best = planes[index];
        }
    }
    return most_votes > 0;
}

static bool may_be_wall(const struct instance *instance, uint32_t triangle, float least_area) {
    vec3 corners[3];
    instance_triangle_corners(instance, triangle, corners);
    return !(instance_bsdf(instance, triangle)->variations & VARIES_ALPHA) &&
           (least_area <= 0 ||
            vec3_length(vec3_cross(vec3_subtract(corners[1], corners[0]),
                                   vec3_subtract(corners[2], corners[0]))) >= 2 * least_area);
}

bool walls_find(const struct scene *scene, uint32_t instance_index, const struct pieces *pieces,
                bool is_back, float least_area, struct plane *plane) {
    static const struct affine identity = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, {{0, 0, 0}}};
    const struct instance *instance = &scene->instances[instance_index];
    const struct affine *to_rays = instance->is_moving ? &identity : &instance->to_scene;
    const struct affine *to_local = instance->is_moving ? &identity : &instance->to_local;
    struct outline outline = trace_outline(pieces, is_back);
    struct packet packet;
    aim_rays(&outline, to_rays, &packet);
    if (instance->is_moving)
        tracer_intersect_local(scene->tracer, instance_index, &packet,
                               packet_active_lanes(&packet));
    else
        rays_intersect_still(scene, &packet);

    struct plane planes[PACKET_SIZE];
    int count = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        if (packet.instance[lane] == NO_INSTANCE ||
            !may_be_wall(instance->is_moving ? instance : &scene->instances[packet.instance[lane]],
                         packet.triangle[lane], least_area))
            continue;
        vec3 normal = vec3_normalize(affine_transposed(to_rays, packet_normal(&packet, lane)));
        if (fabsf(vec3_dot(normal, outline.normal)) < CUTTING_WALL_COSINE)
            planes[count++] = (struct plane){
                normal, vec3_dot(normal, affine_point(to_local, packet_hit_point(&packet, lane)))};
    }
    return most_common_plane(
        planes, count, WALL_CLEARANCE * vec3_distance(outline.center, outline.points[0]), plane);
}
