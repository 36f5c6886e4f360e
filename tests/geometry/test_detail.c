#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/detail/deforming.h"
#include "geometry/detail/detail.h"
#include "geometry/detail/simplify.h"
#include "geometry/detail/wedges.h"
#include "geometry/mesh/builder.h"
#include "tests/support/puppet.h"

enum { HEIGHT = 400, CELLS = 48 };

/* It shows 400 pixels to the unit at a distance of 1. */
static const char camera[] = "object view camera\nlookat 0 1e6 0\nlens 53.130102";

static void apply(struct set *set, float pixels) {
    struct error err = {0};
    set_movie(set);
    assert_true(detail_apply(set->movie, pixels, HEIGHT, &err));
}

static const struct mesh *mesh_of(const struct set *set, uint32_t object) {
    assert_int_equal(set->movie->objects[object].kind, OBJECT_SURFACE);
    return set->movie->meshes[set->movie->objects[object].mesh_index];
}

static vec3 area_vector(const struct mesh *mesh, uint32_t triangle) {
    const uint32_t *vertices = mesh->triangles[triangle];
    return vec3_scale(triangle_area_vector(mesh->positions[vertices[0]],
                                           mesh->positions[vertices[1]],
                                           mesh->positions[vertices[2]]),
                      0.5f);
}

static vec3 mean_of(const vec3 *values, const uint32_t vertices[3]) {
    return vec3_scale(
        vec3_add(values[vertices[0]], vec3_add(values[vertices[1]], values[vertices[2]])),
        1.0f / 3);
}

/* How far the middles of a sphere's triangles lie inside it, on average. */
static double mean_sag(const struct mesh *mesh) {
    double sum = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        sum += 0.5 - vec3_length(mean_of(mesh->positions, mesh->triangles[triangle]));
    return sum / mesh->triangle_count;
}

static void test_error_on_screen_follows_the_limit(void **state) {
    struct set *set = *state;
    static const double distances[] = {4, 12, 40};
    for (int index = 0; index < 3; index++)
        set_add(set, "object ball%d sphere\nat 0 %g 0", index, distances[index]);
    set_add(set, "%s", camera);
    apply(set, 1);
    for (uint32_t index = 0; index < 3; index++) {
        double pixels = mean_sag(mesh_of(set, index)) * HEIGHT / distances[index];
        assert_true(pixels > 0.1 && pixels < 1);
    }
    assert_int_equal(set->movie->mesh_count, 3); /* the full one is gone */
}

static void test_the_nearest_frame_decides_and_copies_share(void **state) {
    struct set *set = *state;
    set_begin(set, 5);
    set_add(set, "object near sphere\nat 0 5 0");
    set_add(set, "object passer sphere\nkey 0 at 0 90 0\nkey 1 at 0 5 0\nkey 2 at 0 90 0");
    set_add(set, "object giant sphere\nsize 10\nat 0 50 0");
    set_add(set, "object behind sphere\nat 0 -5 0");
    set_add(set, "object far sphere\nat 0 90 0\n%s", camera);
    apply(set, 1);
    for (uint32_t index = 1; index < 4; index++)
        assert_ptr_equal(mesh_of(set, index), mesh_of(set, 0));
    assert_true(mesh_of(set, 4)->triangle_count < mesh_of(set, 0)->triangle_count / 4);
}

static void test_statements_and_lamps_and_specks(void **state) {
    struct set *set = *state;
    static const char *const lines[] = {"detail full",
                                        "light 1 1 1",
                                        "light 1 1 1\ndetail box",
                                        "detail 10%",
                                        "detail box",
                                        "detail auto",
                                        ""};
    for (int index = 0; index < 7; index++)
        set_add(set, "object ball%d sphere\nat 0 2000 0\n%s", index, lines[index]);
    set_add(set, "%s", camera);
    uint32_t full_count = set_movie(set)->meshes[0]->triangle_count;
    apply(set, 1);
    for (uint32_t index = 0; index < 3; index++)
        assert_int_equal(mesh_of(set, index)->triangle_count, full_count);
    assert_within(mesh_of(set, 3)->triangle_count, 0.1 * full_count, 0.02);
    const struct mesh *box = mesh_of(set, 4);
    assert_int_equal(box->triangle_count, 12);
    for (uint32_t triangle = 0; triangle < 12; triangle++)
        assert_near(
            vec3_dot(area_vector(box, triangle), box->positions[box->triangles[triangle][0]]), 0.25,
            1e-3);
    assert_int_equal(set->movie->objects[5].kind, OBJECT_POINT);
    assert_int_equal(set->movie->objects[6].kind, OBJECT_POINT);
    assert_true(image_whole_range(set_draw(set, 1, 4, 4)).most < 1);
}

static void test_no_pixels_leave_automatic_objects_whole(void **state) {
    struct set *set = *state;
    set_add(set, "object ball sphere\nat 0 2000 0\ndetail auto\nobject card quad\ndetail box");
    uint32_t full_count = set_movie(set)->meshes[0]->triangle_count;
    apply(set, 0);
    assert_int_equal(mesh_of(set, 0)->triangle_count, full_count);
    assert_int_equal(mesh_of(set, 1)->triangle_count, 2);
}

static void test_a_camera_inside_a_mesh_still_simplifies_it(void **state) {
    struct set *set = *state;
    set_add(set, "object dome sphere\nsize 20\n%s", camera);
    uint32_t full_count = set_movie(set)->meshes[0]->triangle_count;
    apply(set, 4);
    assert_true(mesh_of(set, 0)->triangle_count < full_count / 2);
    assert_true(mean_sag(mesh_of(set, 0)) * 20 * HEIGHT / 10 < 4);
}

static void test_threads_do_not_matter(void **state) {
    struct set *set = *state;
    int thread_count = omp_get_max_threads();
    vec3 pictures[2][16 * 16];
    for (int run = 0; run < 2; run++) {
        omp_set_num_threads(run ? 5 : 1);
        set_begin(set, 1);
        set->options.level = LEVEL_WIRE;
        set_add(set, "object ball sphere\nat 0 3 0\nobject tip cone\nat 1 4 0\n%s", camera);
        apply(set, 8);
        memcpy(pictures[run], set_draw(set, 1, 16, 16)->pixels, sizeof *pictures);
    }
    omp_set_num_threads(thread_count);
    assert_memory_equal(pictures[0], pictures[1], sizeof *pictures);
}

/* What a corner of the unit square looks like, for a cell with this middle. */
typedef uint32_t sheet_painter(struct corner *corner, double point[3], vec3 middle);

/* No two cells share a point, as in an STL file. Material 1 is red, 2 glows and 3 is painted. */
static struct mesh *make_sheet(sheet_painter *paint) {
    struct place place = {0};
    struct messages messages = {0};
    struct error err = {0};
    struct builder *builder = builder_create(&place, &messages, &err);
    struct material materials[] = {material_default(),
                                   {.color = {{1, 0, 0}}, .alpha = 1},
                                   {.emission = {{1, 1, 1}}, .alpha = 1},
                                   {.vertex_color_share = {{1, 1, 1}}, .alpha = 1}};
    uint32_t material = 0;
    for (int index = 0; index < 4; index++)
        assert_true(builder_add_material(builder, materials[index], &material));
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        int x = cell % CELLS, y = cell / CELLS;
        for (int turn = 0; turn < 4; turn++) {
            double point[3] = {1.0 * (x + (turn == 1 || turn == 2)) / CELLS,
                               1.0 * (y + (turn >= 2)) / CELLS, 0};
            struct corner corner = {.point = builder_point_count(builder)};
            material = paint(&corner, point,
                             vec3_make(((float)x + 0.5f) / CELLS, ((float)y + 0.5f) / CELLS, 0));
            assert_true(builder_add_point(builder, point) && builder_add_corner(builder, corner));
        }
        assert_true(builder_close_polygon(builder, material));
    }
    struct mesh *mesh = builder_finish(builder);
    assert_non_null(mesh);
    builder_destroy(builder);
    messages_clear(&messages);
    return mesh;
}

static struct mesh *simplified_sheet(sheet_painter *paint, uint32_t most_count) {
    struct mesh *full = make_sheet(paint), *mesh = simplify_mesh(full, 0.002f, 0);
    mesh_destroy(full);
    assert_non_null(mesh);
    assert_in_range(mesh->triangle_count, 2, most_count);
    return mesh;
}

static uint32_t paint_materials(struct corner *corner, double point[3], vec3 middle) {
    (void)corner;
    point[2] = 0.001 * sin(9 * point[0]);
    return vec3_distance(middle, vec3_make(0.75f, 0.5f, 0)) < 0.1f ? 2 : middle.x < 0.25f;
}

static void test_materials_keep_their_areas_and_lamps_their_triangles(void **state) {
    (void)state;
    struct mesh *meshes[] = {make_sheet(paint_materials), simplified_sheet(paint_materials, 600)};
    double areas[2][3] = {0};
    for (int index = 0; index < 2; index++) {
        const struct mesh *mesh = meshes[index];
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
            areas[index][mesh->triangle_materials[triangle]] +=
                wedges_keep(&(struct wedges){0}, mesh, triangle) ? 1
                                                                 : area_vector(mesh, triangle).z;
        mesh_destroy(meshes[index]);
    }
    for (int material = 0; material < 3; material++)
        assert_near(areas[1][material], areas[0][material], 1e-5);
}

static float stripe(double x) {
    return (float)(0.5 + 0.5 * sin(2 * PI * x));
}

static uint32_t paint_colors(struct corner *corner, double point[3], vec3 middle) {
    (void)middle;
    corner->color = vec3_all(stripe(point[0]));
    return 3;
}

static void test_vertex_colours_survive_on_a_flat_sheet(void **state) {
    (void)state;
    struct mesh *mesh = simplified_sheet(paint_colors, 600);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        assert_near(mean_of(mesh->colors, mesh->triangles[triangle]).x,
                    stripe(mean_of(mesh->positions, mesh->triangles[triangle]).x), 0.15);
    struct mesh *box = simplify_to_box(mesh);
    assert_near(box->colors[0].x, 0.5, 0.02);
    mesh_destroy(box);
    mesh_destroy(mesh);
}

/* A roof whose halves have their own normals and charts, with a little noise in each face's normal.
 */
static uint32_t paint_roof(struct corner *corner, double point[3], vec3 middle) {
    point[2] = -fabs(point[0] - 0.5);
    corner->normal = vec3_normalize(vec3_make(middle.x < 0.5f ? -1 : 1, 0.01f * middle.y, 1));
    corner->coordinates[0] = (float)point[0] + (middle.y < 0.5f ? 1.0f : 5.0f);
    return 0;
}

static void test_creases_and_charts_survive(void **state) {
    (void)state;
    struct mesh *mesh = simplified_sheet(paint_roof, 40);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *vertices = mesh->triangles[triangle];
        double shift = mean_of(mesh->positions, vertices).y < 0.5f ? 1 : 5;
        /* Three points in a line have no normal to compare with. */
        bool has_area = vec3_length(area_vector(mesh, triangle)) > 1e-6f;
        for (int corner = 0; has_area && corner < 3; corner++) {
            uint32_t vertex = vertices[corner];
            assert_near(
                vec3_dot(mesh->normals[vertex], vec3_normalize(area_vector(mesh, triangle))), 1,
                1e-3);
            assert_near(mesh->coordinates[vertex][0], mesh->positions[vertex].x + shift, 1e-5);
        }
    }
    mesh_destroy(mesh);
}

/* The half of a sphere above its equator ripples. */
static vec3 ripple(vec3 rest, double time) {
    return vec3_scale(rest, 1 + (rest.z > 0 ? 0.1f * (float)time * sinf(50 * rest.z) : 0));
}

static void test_triangles_stay_where_a_mesh_will_bend(void **state) {
    struct set *set = *state;
    struct puppet puppet;
    struct error err = {0};
    set_begin(set, 3);
    set_add(set, "time 0 1\nobject ball sphere");
    struct shot shot = puppet_shot(&puppet, set, (struct puppetry){.move = ripple});
    struct mesh *simple = deforming_simplify(&shot, 0, 0.01f, &err);
    assert_non_null(simple);
    const struct mesh *meshes[2] = {shot.meshes[0], simple};
    assert_int_equal(simple->vertex_count, meshes[0]->vertex_count);
    double counts[2][2] = {{0}}; /* below and above */
    for (int index = 0; index < 2; index++)
        for (uint32_t triangle = 0; triangle < meshes[index]->triangle_count; triangle++) {
            float height = mean_of(simple->positions, meshes[index]->triangles[triangle]).z;
            counts[index][height > 0] += fabsf(height) > 0.05f && fabsf(height) < 0.4f;
        }
    mesh_destroy(simple);
    assert_true(counts[1][0] < 0.3 * counts[0][0]);
    assert_true(counts[1][1] > 0.8 * counts[0][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_error_on_screen_follows_the_limit),
        SET_TEST(test_triangles_stay_where_a_mesh_will_bend),
        SET_TEST(test_the_nearest_frame_decides_and_copies_share),
        SET_TEST(test_statements_and_lamps_and_specks),
        SET_TEST(test_no_pixels_leave_automatic_objects_whole),
        SET_TEST(test_a_camera_inside_a_mesh_still_simplifies_it),
        SET_TEST(test_threads_do_not_matter),
        cmocka_unit_test(test_materials_keep_their_areas_and_lamps_their_triangles),
        cmocka_unit_test(test_vertex_colours_survive_on_a_flat_sheet),
        cmocka_unit_test(test_creases_and_charts_survive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
