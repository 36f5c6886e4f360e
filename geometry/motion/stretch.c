#include "geometry/motion/stretch.h"

#include <stdlib.h>

#include "geometry/base/affine.h"
#include "geometry/motion/motion.h"
#include "geometry/motion/placement.h"
#include "geometry/motion/timeline.h"
#include "geometry/scene/uv.h"

enum { MOST_TRIANGLES = 1024 };

/* At the start, the middle or the end: where it is largest, as it may grow from nothing. */
static struct affine full_size(const struct movie *movie, const struct movie_object *object) {
    struct affine largest = {0};
    float most = -1;
    for (uint32_t half = 0; half <= 2; half++) {
        double time = movie_frame_time(movie, 1 + (movie->frame_count - 1) * half / 2);
        struct transform placement = placement_of_mesh(movie, object, timeline_moment(movie, time));
        struct affine map = affine_from_transform(&placement);
        float size =
            vec3_length(map.column[0]) + vec3_length(map.column[1]) + vec3_length(map.column[2]);
        if (size > most) {
            most = size;
            largest = map;
        }
    }
    return largest;
}

struct face {
    float stretch, area;
};

/* Along U it is V that stays the same, and the other way round. */
static struct face measure_face(const struct mesh *mesh, uint32_t triangle,
                                const struct affine *map) {
    struct uv uv = uv_at(mesh, 0, &(struct mesh_point){.triangle = triangle}, true);
    vec3 normal = mesh_triangle_normal(mesh, triangle), unit = vec3_normalize(normal);
    vec3 along_u = vec3_cross(uv.gradients[1], unit), along_v = vec3_cross(unit, uv.gradients[0]);
    float own_area = vec3_length(vec3_cross(along_u, along_v));
    along_u = affine_direction(map, along_u);
    along_v = affine_direction(map, along_v);
    return (struct face){vec3_length(along_u) / vec3_length(along_v),
                         vec3_length(normal) * vec3_length(vec3_cross(along_u, along_v)) /
                             own_area};
}

static int compare_faces(const void *left, const void *right) {
    const struct face *a = left, *b = right;
    return (a->stretch > b->stretch) - (a->stretch < b->stretch);
}

/* The median over the area, so that the rim of a board does not count. The step is odd, to take
 * both halves of quads. */
static float stretch_of(const struct mesh *mesh, const struct affine *map) {
    struct face faces[MOST_TRIANGLES];
    size_t count = 0;
    double area_left = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count;
         triangle += (1 + mesh->triangle_count / MOST_TRIANGLES) | 1) {
        struct face face = measure_face(mesh, triangle, map);
        if (isnormal(face.area) && isnormal(face.stretch)) {
            faces[count++] = face;
            area_left += face.area / 2;
        }
    }
    qsort(faces, count, sizeof *faces, compare_faces);
    for (size_t index = 0; index < count; index++) {
        area_left -= faces[index].area;
        if (area_left <= 0)
            return faces[index].stretch;
    }
    return 1;
}

void stretch_measure(struct movie *movie) {
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct movie_object *object = &movie->objects[index];
        if (object->kind != OBJECT_SURFACE || !layering_has_text(&movie_looks(object)->layering))
            continue;
        struct affine map = full_size(movie, object);
        object->text_stretch = stretch_of(movie->meshes[object->mesh_index], &map);
    }
}
