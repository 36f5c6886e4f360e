#include "geometry/detail/prominence.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/detail/poses.h"

enum { MOST_CELLS_ACROSS = 32, VERTICES_PER_CELL = 8 };

struct bounds {
    vec3 lower, upper;
};

/* Boxes that hold all the vertices of a mesh. A camera in a room is inside the room's bounds, but
 * well clear of these. */
struct cover {
    struct bounds *cells;
    size_t count;
};

/* The camera along the object's axes, from the mesh's origin, in the world's units. */
struct viewpoint {
    double place[3], scale[3];
};

static size_t cell_of(const struct mesh *mesh, vec3 position, size_t across) {
    size_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        float share =
            float_ramp(position.axis[axis], mesh->lower.axis[axis], mesh->upper.axis[axis]);
        cell = cell * across + (size_t)float_min(share * (float)across, (float)across - 1);
    }
    return cell;
}

static struct cover cover_mesh(const struct mesh *mesh) {
    size_t across =
        (size_t)fmin(1 + sqrt(1.0 * mesh->vertex_count / VERTICES_PER_CELL), MOST_CELLS_ACROSS);
    size_t count = across * across * across;
    struct bounds *cells = array_create(count, sizeof *cells);
    if (!cells)
        return (struct cover){0};
    for (size_t index = 0; index < count; index++)
        cells[index] = (struct bounds){vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (uint32_t index = 0; index < mesh->vertex_count; index++) {
        vec3 position = mesh->positions[index];
        struct bounds *cell = &cells[cell_of(mesh, position, across)];
        *cell = (struct bounds){vec3_min(cell->lower, position), vec3_max(cell->upper, position)};
    }
    struct cover cover = {cells, 0};
    for (size_t index = 0; index < count; index++)
        if (cells[index].lower.x <= cells[index].upper.x)
            cells[cover.count++] = cells[index];
    struct bounds *shrunk = cover.count ? realloc(cells, cover.count * sizeof *cells) : NULL;
    cover.cells = shrunk ? shrunk : cells;
    return cover;
}

static struct viewpoint find_viewpoint(const struct transform *to_world, const double origin[3],
                                       const double camera[3]) {
    struct viewpoint view = {0};
    double world_origin[3];
    transform_point(to_world, origin, world_origin);
    for (int axis = 0; axis < 3; axis++) {
        double square = 0, along = 0;
        for (int row = 0; row < 3; row++) {
            square += to_world->row[row][axis] * to_world->row[row][axis];
            along += to_world->row[row][axis] * (camera[row] - world_origin[row]);
        }
        view.scale[axis] = sqrt(square);
        view.place[axis] = square > 0 ? along / view.scale[axis] : 0;
    }
    return view;
}

static double distance_to(const struct viewpoint *view, struct bounds bounds) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double below = bounds.lower.axis[axis] * view->scale[axis] - view->place[axis],
               above = view->place[axis] - bounds.upper.axis[axis] * view->scale[axis];
        double gap = below > 0 ? below : above > 0 ? above : 0;
        square += gap * gap;
    }
    return sqrt(square);
}

/* The heights of the picture that a radian covers. A flat picture stretches what lies at an angle a
 * from its middle by 1 + tan(a)^2; this takes that of the top edge. */
static double heights_per_radian(const struct camera_pose *camera) {
    double tangent = tan(camera->lens_degrees * (PI / 360));
    return (1 + tangent * tangent) / (2 * tangent);
}

static void include_frame(struct prominence *most, const struct mesh *mesh,
                          const struct cover *cover, const struct transform *to_world,
                          const struct camera_pose *camera) {
    struct viewpoint view = find_viewpoint(to_world, mesh->origin, camera->position);
    double diagonal = 0, scale = 0, zoom = heights_per_radian(camera);
    for (int axis = 0; axis < 3; axis++) {
        diagonal =
            hypot(diagonal, (mesh->upper.axis[axis] - mesh->lower.axis[axis]) * view.scale[axis]);
        scale = fmax(scale, view.scale[axis]);
    }
    if (camera->view_height > 0) {
        most->whole = fmax(most->whole, diagonal / camera->view_height);
        most->unit = fmax(most->unit, scale / camera->view_height);
        return;
    }
    double distance = distance_to(&view, (struct bounds){mesh->lower, mesh->upper});
    /* fmax passes over the NaN of an object that has no size. */
    most->whole = fmax(most->whole, zoom * diagonal / distance);
    if (distance < diagonal && zoom * scale / distance > most->unit) {
        distance = INFINITY;
        for (size_t index = 0; index < cover->count; index++)
            distance = fmin(distance, distance_to(&view, cover->cells[index]));
    }
    most->unit = fmax(most->unit, zoom * scale / distance);
}

static bool is_same_shot(const struct camera_pose *first, const struct camera_pose *second) {
    return first->position[0] == second->position[0] && first->position[1] == second->position[1] &&
           first->position[2] == second->position[2] &&
           first->lens_degrees == second->lens_degrees && first->view_height == second->view_height;
}

static struct prominence measure_object(const struct movie *movie, uint32_t object_index,
                                        const struct mesh *mesh, const struct cover *cover,
                                        const struct camera_pose *cameras) {
    const struct movie_object *object = &movie->objects[object_index];
    struct prominence most = {0};
    struct object_pose pose = {0};
    for (uint32_t index = 0; index < movie->frame_count; index++) {
        if (index == 0 || object->changes & CHANGE_PLACEMENT)
            pose = movie_pose_object(movie, object_index, movie_frame_time(movie, index + 1));
        else if (is_same_shot(&cameras[index], &cameras[index - 1]))
            continue;
        if (pose.visible)
            include_frame(&most, mesh, cover, &pose.to_world, &cameras[index]);
    }
    return most;
}

static bool only_deforms(const struct movie_object *object) {
    return object->kind == OBJECT_SURFACE && (object->changes & CHANGES_OF_SHAPE) == CHANGE_SHAPE;
}

/* As if it filled the box about all its poses, all the time. */
static bool measure_deforming(const struct movie *movie, uint32_t object_index,
                              const struct camera_pose *cameras, struct prominence *prominence,
                              struct error *err) {
    struct shot shot = movie_shot(movie);
    struct shape shape = {0};
    struct mesh reach = *movie->meshes[movie->objects[object_index].mesh_index];
    for (uint32_t pose = 0; pose < poses_count(&shot); pose++) {
        if (!shape_set_time(&shape, &shot, object_index, poses_time(&shot, pose), err))
            return false;
        reach.lower = vec3_min(reach.lower, shape.mesh->lower);
        reach.upper = vec3_max(reach.upper, shape.mesh->upper);
    }
    shape_clear(&shape);
    struct cover cover = {&(struct bounds){reach.lower, reach.upper}, 1};
    *prominence = measure_object(movie, object_index, &reach, &cover, cameras);
    return true;
}

static bool fill(const struct movie *movie, struct cover *covers, struct camera_pose *cameras,
                 struct prominence *prominences, struct error *err) {
    bool has_memory = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory)
    for (uint32_t index = 0; index < movie->mesh_count; index++) {
        covers[index] = cover_mesh(movie->meshes[index]);
        has_memory = has_memory && covers[index].cells;
    }
#pragma omp parallel for
    for (uint32_t index = 0; index < movie->frame_count; index++)
        cameras[index] = movie_pose_camera(movie, movie_frame_time(movie, index + 1));
#pragma omp parallel for schedule(dynamic)
    for (uint32_t index = 0; index < movie->object_count; index++) {
        uint32_t mesh_index = movie->objects[index].mesh_index;
        if (movie->objects[index].kind == OBJECT_SURFACE)
            prominences[index] = measure_object(movie, index, movie->meshes[mesh_index],
                                                &covers[mesh_index], cameras);
    }
    for (uint32_t index = 0; index < movie->object_count; index++)
        if (only_deforms(&movie->objects[index]) &&
            !measure_deforming(movie, index, cameras, &prominences[index], err))
            return false;
    return has_memory || error_out_of_memory(err);
}

struct prominence *prominence_measure(const struct movie *movie, struct error *err) {
    struct cover *covers = array_create(movie->mesh_count, sizeof *covers);
    struct camera_pose *cameras = array_create(movie->frame_count, sizeof *cameras);
    struct prominence *prominences = array_create(movie->object_count, sizeof *prominences);
    if (covers && cameras && prominences ? !fill(movie, covers, cameras, prominences, err)
                                         : !error_out_of_memory(err)) {
        free(prominences);
        prominences = NULL;
    }
    for (uint32_t index = 0; covers && index < movie->mesh_count; index++)
        free(covers[index].cells);
    free(covers);
    free(cameras);
    return prominences;
}
