#include "tests/fuzz/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/scene/shape.h"
#include "geometry/script/script.h"
#include "tests/support/scratch.h"

static void require(bool condition, const char *promise) {
    if (condition)
        return;
    (void)fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}

static bool are_finite(const double *numbers, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (!isfinite(numbers[index]))
            return false;
    return true;
}

static void check_material(const struct material *material) {
    vec3 shares[] = {material->color, material->mirror,
                     vec3_make(material->alpha, material->rough, material->translucent)};
    for (size_t index = 0; index < 9; index++) {
        float share = shares[index / 3].axis[index % 3];
        require(share >= 0 && share <= 1, "a material's shares are from 0 to 1");
    }
    require(isfinite(vec3_mean(material->emission)), "emission is finite");
}

static void check_mesh(const struct mesh *mesh) {
    for (uint32_t index = 0; index < mesh->material_count; index++)
        check_material(&mesh->materials[index]);
    require(mesh->triangle_count > 0 && are_finite(mesh->origin, 3),
            "a mesh has a place and faces");
    for (uint32_t index = 0; index < mesh->triangle_count; index++) {
        require(mesh->triangle_materials[index] < mesh->material_count, "materials exist");
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = mesh->triangles[index][corner];
            require(vertex < mesh->vertex_count, "vertices exist");
            vec3 position = mesh->positions[vertex];
            require(are_finite((double[]){position.x, position.y, position.z}, 3),
                    "positions are finite");
        }
    }
}

static void check_shape(const struct movie *movie, uint32_t index, double time) {
    struct shot shot = movie_shot(movie);
    struct shape shape = {0};
    struct error err = {0};
    if (movie->objects[index].kind != OBJECT_SURFACE ||
        !(movie->objects[index].changes & CHANGE_SHAPE))
        return;
    if (!shape_set_time(&shape, &shot, index, time, &err))
        require(err.kind == ERROR_INPUT, "a pose that fails is an input error");
    else if (shape.mesh)
        check_mesh(shape.mesh);
    shape_clear(&shape);
}

static void check_frame(const struct movie *movie, uint32_t frame) {
    double time = movie_frame_time(movie, frame);
    struct camera_pose camera = movie_pose_camera(movie, time);
    require(are_finite(camera.position, 3) && are_finite(camera.direction, 3) &&
                are_finite(camera.up, 3),
            "the camera is finite");
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct object_pose pose = movie_pose_object(movie, index, time);
        for (int row = 0; row < 3; row++)
            require(are_finite(pose.to_world.row[row], 4), "transforms are finite");
        check_shape(movie, index, time);
    }
}

static void check_movie(const struct movie *movie) {
    for (uint32_t index = 0; index < movie->mesh_count; index++)
        check_mesh(movie->meshes[index]);
    check_frame(movie, 1);
    check_frame(movie, (movie->frame_count + 1) / 2);
    check_frame(movie, movie->frame_count);
}

static void load(const char *path) {
    struct messages messages = {0};
    struct error err = {0};
    struct movie *movie = script_load(path, &messages, &err);
    if (movie)
        check_movie(movie);
    else
        require(err.kind == ERROR_INPUT && *err.cause, "bad input is an input error with a cause");
    movie_destroy(movie);
    messages_clear(&messages);
}

int fuzz_reader(const char *name, const uint8_t *bytes, size_t size) {
    struct scratch scratch;
    scratch_open(&scratch);
    scratch_write(&scratch, "input.pgm", "P5 2 1 255\n\x20\xF0"); /* the seeds' texture */
    const char *path = scratch_write_bytes(&scratch, name, bytes, size);
    if (strstr(name, ".mtl"))
        path = scratch_write(&scratch, "input.obj",
                             "mtllib input.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0 1 0 0\n"
                             "usemtl a\nf 1 2 3\nf 2 4 3\nusemtl b\nf 1 2 3\n");
    load(path);
    if (strstr(name, ".vtu"))
        load(scratch_write(&scratch, "shaded.movie",
                           "\n1\nobject a input.vtu\nshade RTData\nradius 0.1\n"));
    scratch_close(&scratch);
    return 0;
}
