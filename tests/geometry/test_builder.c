#include "geometry/mesh/builder.h"

#include "tests/geometry/mesh_checks.h"

static const struct place place = {"made.obj", 3};

static struct builder *start(struct reading *reading) {
    struct builder *builder = builder_create(&place, &reading->messages, &reading->err);
    assert_non_null(builder);
    return builder;
}

/* With new points, and a new material that is known by its alpha. */
static void add_polygon(struct builder *builder, double (*points)[3], size_t count, float alpha) {
    uint32_t material = 0;
    assert_true(builder_add_material(builder, (struct material){.alpha = alpha}, &material));
    for (size_t index = 0; index < count; index++) {
        struct corner corner = {.point = builder_point_count(builder)};
        assert_true(builder_add_point(builder, points[index]) &&
                    builder_add_corner(builder, corner));
    }
    assert_true(builder_close_polygon(builder, material));
}

static const struct mesh *finish(struct reading *reading, struct builder *builder) {
    reading->mesh = builder_finish(builder);
    builder_destroy(builder);
    assert_sound(reading->mesh);
    return reading->mesh;
}

static void faces_without_area_leave_no_trace(void **state) {
    struct builder *builder = start(*state);
    add_polygon(builder, (double[][3]){{0, 0, 0}, {1e9, 0, 0}, {2e9, 0, 0}}, 3, 0.25f);
    add_polygon(builder, (double[][3]){{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}, 4, 0.5f);
    /* This one has an area until it is rounded to floats. */
    add_polygon(builder, (double[][3]){{3, 0, 0}, {3, 1, 0}, {3 + 1e-12, 0, 0}}, 3, 0.75f);
    const struct mesh *mesh = finish(*state, builder);
    static const uint32_t halves[2][3] = {{0, 1, 2}, {0, 2, 3}};
    assert_int_equal(mesh->triangle_count, 2);
    assert_memory_equal(mesh->triangles, halves, sizeof halves);
    assert_int_equal(mesh->vertex_count, 4);
    assert_int_equal(mesh->material_count, 1);
    assert_near(mesh->materials[0].alpha, 0.5, 0);
    assert_vec3(mesh->upper, 2, 2, 0);
    assert_true(mesh->origin[0] == 0 && !mesh->normals && !mesh->colors);
}

static void far_points_keep_their_precision(void **state) {
    struct builder *builder = start(*state);
    assert_true(builder_add_point(builder, (double[3]){0, 0, 0}));
    add_polygon(builder,
                (double[][3]){{5e5, -6e6, 0}, {5e5 + 0.002, -6e6, 0}, {5e5, -6e6 + 0.001, 0}}, 3,
                1);
    const struct mesh *mesh = finish(*state, builder);
    /* A double at six million is good to a nanometre. */
    assert_near(mesh->origin[1] + mesh->upper.y, -6e6 + 0.001, 2e-9);
    assert_near(total_area(mesh), 1e-6, 1e-11);
}

static void painted_materials_stay_few(void **state) {
    struct builder *builder = start(*state);
    uint32_t material = 0;
    for (int alpha = 0; alpha <= 255; alpha++)
        assert_true(builder_vertex_color_material(builder, (float)alpha / 255, &material));
    assert_int_equal(material, 32);
    builder_destroy(builder);
}

static void a_polygon_past_the_limit_is_refused(void **state) {
    struct reading *reading = *state;
    struct builder *builder = start(reading);
    assert_true(builder_add_point(builder, (double[3]){0, 0, 0}));
    for (int index = 0; index < BUILDER_MAX_CORNER_COUNT; index++)
        assert_true(builder_add_corner(builder, (struct corner){0}));
    assert_false(builder_add_corner(builder, (struct corner){0}));
    assert_contains(reading->err.cause, "limit of 200000 corners");
    assert_int_equal(reading->err.line, place.line);
    builder_destroy(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(faces_without_area_leave_no_trace),
        READING_TEST(far_points_keep_their_precision),
        READING_TEST(painted_materials_stay_few),
        READING_TEST(a_polygon_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
