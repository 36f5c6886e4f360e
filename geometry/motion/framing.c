#include "geometry/motion/framing.h"

#include "geometry/base/array.h"
#include "geometry/motion/parts.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/rotation.h"
#include "geometry/motion/simulation.h"
#include "geometry/motion/timeline.h"
#include "geometry/scene/shape.h"

#define MARGIN 1.05
enum { MOST_POSES = 16 };
/* A surface that shows less than this share of its area is seen as hardly more than a line. */
#define LEAST_SHOWN_SHARE 0.1f

/* Past this many placements in all, frames are skipped evenly, so that loading stays quick. */
enum { MOST_PLACEMENTS = 1 << 18, FEWEST_FRAMES = 8 };
enum { MOST_SAMPLED_TRIANGLES = 1024 };

/* From the front, the right and above, so that three sides of a box show. No plane holds all three,
 * and the later ones are for a flat model that the first sees edge on. */
static const double viewpoints[][3] = {{1, -2, 1}, {2, -1, 1}, {1, -1, 3}};

static void include_object(struct interval box[3], const struct movie *movie,
                           const struct movie_object *object, const struct mesh *mesh,
                           uint32_t frame) {
    struct moment moment = timeline_moment(movie, movie_frame_time(movie, frame));
    if (!motion_is_present(object->motion, clock_moment(object->motion->clock, moment)) ||
        (object->part && !parts_is_shown(object, moment)))
        return;
    struct transform placement = placement_of_mesh(movie, object, moment);
    for (int row = 0; row < 3; row++) {
        struct interval sum = interval_of(placement.row[row][3]);
        for (int axis = 0; axis < 3; axis++) {
            struct interval side = {mesh->origin[axis] + mesh->lower.axis[axis],
                                    mesh->origin[axis] + mesh->upper.axis[axis]};
            if (object->simulation)
                side = simulation_bounds(object, axis);
            sum = interval_add(sum, interval_multiply(side, interval_of(placement.row[row][axis])));
        }
        box[row] =
            interval_join(box[row], (struct interval){interval_clamp(MOTION_ANY_VALUE, sum.low),
                                                      interval_clamp(MOTION_ANY_VALUE, sum.high)});
    }
}

/* Posing is slow, so it is done at fewer frames. What cannot be posed is refused later. */
static void include_poses(struct interval box[3], const struct movie *movie, uint32_t index) {
    struct shot shot = movie_shot(movie);
    struct shape shape = {0};
    struct error ignored;
    uint32_t count = movie->frame_count < MOST_POSES ? movie->frame_count : MOST_POSES;
    for (uint32_t pose = 0; pose < count; pose++) {
        uint32_t frame = pose > 0 ? 1 + (movie->frame_count - 1) * pose / (count - 1) : 1;
        if (shape_set_time(&shape, &shot, index, movie_frame_time(movie, frame), &ignored))
            include_object(box, movie, &movie->objects[index], shape.mesh, frame);
    }
    shape_clear(&shape);
}

static void find_box(const struct movie *movie, struct interval box[3]) {
    uint32_t moving_count = 1;
    for (uint32_t index = 0; index < movie->object_count; index++)
        moving_count += (movie->objects[index].changes & CHANGE_PLACEMENT) != 0;
    uint32_t stride = movie->frame_count / (FEWEST_FRAMES + MOST_PLACEMENTS / moving_count) + 1;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        if (object->kind != OBJECT_SURFACE || (object->part && object->part->kind == PART_LAMP))
            continue;
        if (object->part && object->part->deformer) {
            include_poses(box, movie, index);
            continue;
        }
        const struct mesh *mesh = movie->meshes[object->mesh_index];
        include_object(box, movie, object, mesh, movie->frame_count);
        for (uint32_t frame = 1; (object->changes & CHANGE_PLACEMENT) && frame < movie->frame_count;
             frame += stride)
            include_object(box, movie, object, mesh, frame);
    }
}

static struct camera_pose look_at(const double center[3], double distance,
                                  const double viewpoint[3], bool is_y_up) {
    struct camera_pose camera = {.name = "default",
                                 .lens_degrees = attribute_traits(ATTRIBUTE_LENS)->fallback};
    struct transform aim = rotation_aim(viewpoint);
    if (is_y_up)
        aim = transform_compose(&(struct transform){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}},
                                &aim);
    for (int axis = 0; axis < 3; axis++) {
        camera.position[axis] = center[axis] + distance * aim.row[axis][2];
        camera.direction[axis] = -aim.row[axis][2];
        camera.up[axis] = aim.row[axis][1];
    }
    return camera;
}

struct camera_pose framing_from_afar(void) {
    return look_at((const double[3]){0}, MOTION_MAX_VALUE, viewpoints[0], false);
}

/* NULL if there are none or several. */
static const struct movie_object *find_only_surface(const struct movie *movie) {
    const struct movie_object *found = NULL;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        if (movie->objects[index].kind != OBJECT_SURFACE)
            continue;
        if (found)
            return NULL;
        found = &movie->objects[index];
    }
    return found;
}

static vec3 placed_edge(const struct transform *placement, vec3 from, vec3 to) {
    vec3 edge = vec3_subtract(to, from), placed;
    for (int row = 0; row < 3; row++) {
        const double *cells = placement->row[row];
        placed.axis[row] = (float)(cells[0] * edge.x + cells[1] * edge.y + cells[2] * edge.z);
    }
    return placed;
}

static bool is_seen_edge_on(const struct movie *movie, const struct camera_pose *camera) {
    const struct movie_object *object = find_only_surface(movie);
    if (!object || (object->changes & CHANGE_PLACEMENT))
        return false;
    const struct mesh *mesh = movie->meshes[object->mesh_index];
    struct transform placement =
        placement_of_mesh(movie, object, timeline_moment(movie, movie->start_time));
    vec3 view = vec3_make((float)camera->direction[0], (float)camera->direction[1],
                          (float)camera->direction[2]);
    double whole = 0, shown = 0;
    uint32_t stride = mesh->triangle_count / MOST_SAMPLED_TRIANGLES + 1;
    for (uint32_t index = 0; index < mesh->triangle_count; index += stride) {
        const uint32_t *corners = mesh->triangles[index];
        vec3 first = mesh->positions[corners[0]];
        vec3 area = vec3_cross(placed_edge(&placement, first, mesh->positions[corners[1]]),
                               placed_edge(&placement, first, mesh->positions[corners[2]]));
        whole += vec3_length(area);
        shown += fabsf(vec3_dot(area, view));
    }
    return shown < LEAST_SHOWN_SHARE * whole;
}

double framing_center(const struct movie *movie, double center[3]) {
    struct interval box[3] = {interval_empty(), interval_empty(), interval_empty()};
    find_box(movie, box);
    double radius = center[0] = center[1] = center[2] = 0;
    for (int axis = 0; axis < 3 && box[axis].low <= box[axis].high; axis++) {
        center[axis] = (box[axis].low + box[axis].high) / 2;
        radius = hypot(radius, box[axis].high - center[axis]);
    }
    return radius;
}

struct camera_pose framing_camera(const struct movie *movie) {
    double center[3], radius = framing_center(movie, center);
    /* The sphere about the box touches the nearer pair of the picture's edges. */
    double narrowing = fmin(1, (double)movie->width / movie->height);
    double half_angle =
        atan(tan(attribute_traits(ATTRIBUTE_LENS)->fallback * (PI / 360)) * narrowing);
    double distance = MARGIN * (radius > 0 ? radius : 1) / sin(half_angle);
    struct camera_pose camera = look_at(center, distance, viewpoints[0], movie->is_seen_y_up);
    for (size_t index = 1; index < ARRAY_COUNT(viewpoints) && is_seen_edge_on(movie, &camera);
         index++)
        camera = look_at(center, distance, viewpoints[index], movie->is_seen_y_up);
    return camera;
}
