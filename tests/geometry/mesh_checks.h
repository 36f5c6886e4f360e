/* What the tests of meshes and their readers share. */
#ifndef TESTS_GEOMETRY_MESH_CHECKS_H
#define TESTS_GEOMETRY_MESH_CHECKS_H
#include "geometry/base/array.h"
#include "geometry/import/mesh_file.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#define CASES "tests/geometry/cases/"
#define MODELS "/usr/share/assimp/models/" /* from Debian's assimp-testmodels */

/* The tolerance is a few roundings of a float near 1. */
#define assert_vec3(actual, red, green, blue)                                                      \
    assert_near(vec3_distance((actual), vec3_make((float)(red), (float)(green), (float)(blue))),   \
                0, 1e-6)

/* The state of a test that reads files: the outcome of the latest reading. */
struct reading {
    struct scratch scratch;
    struct mesh *mesh;
    struct inputs inputs;
    struct messages messages;
    struct error err;
};

static inline int reading_open(void **state) {
    struct reading *reading = test_calloc(1, sizeof *reading);
    scratch_open(&reading->scratch);
    *state = reading;
    return 0;
}

static inline int reading_close(void **state) {
    struct reading *reading = *state;
    mesh_destroy(reading->mesh);
    messages_clear(&reading->messages);
    inputs_release(&reading->inputs);
    scratch_close(&reading->scratch);
    test_free(reading);
    return 0;
}

#define READING_TEST(test) cmocka_unit_test_setup_teardown(test, reading_open, reading_close)

static inline vec3 area_vector(const struct mesh *mesh, uint32_t triangle) {
    const uint32_t *vertices = mesh->triangles[triangle];
    vec3 first = mesh->positions[vertices[0]];
    return vec3_scale(vec3_cross(vec3_subtract(mesh->positions[vertices[1]], first),
                                 vec3_subtract(mesh->positions[vertices[2]], first)),
                      0.5f);
}

static inline double total_area(const struct mesh *mesh) {
    double area = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        area += vec3_length(area_vector(mesh, triangle));
    return area;
}

static inline const struct material *material_of(const struct mesh *mesh, uint32_t triangle) {
    assert_true(triangle < mesh->triangle_count);
    return &mesh->materials[mesh->triangle_materials[triangle]];
}

static inline vec3 corner_color(const struct mesh *mesh, uint32_t triangle, int side) {
    assert_non_null(mesh->colors);
    return mesh->colors[mesh->triangles[triangle][side]];
}

static inline bool is_within(vec3 value, vec3 lower, vec3 upper) {
    return vec3_equal(vec3_min(value, upper), value) && vec3_equal(vec3_max(value, lower), value);
}

/* The promises of mesh.h. */
static inline void assert_sound(const struct mesh *mesh) {
    assert_non_null(mesh);
    assert_true(mesh->triangle_count > 0 && isfinite(vec3_distance(mesh->lower, mesh->upper)));
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        assert_true(mesh->triangle_materials[triangle] < mesh->material_count);
        const struct material *material = material_of(mesh, triangle);
        assert_true(is_within(material->color, vec3_all(0), vec3_all(1)));
        assert_true(material->alpha >= 0 && material->alpha <= 1);
        assert_true(is_within(material->mirror, vec3_all(0), vec3_all(1)));
        assert_true(mesh->colors || material->maps ||
                    vec3_equal(material->vertex_color_share, vec3_all(0)));
        for (int side = 0; side < 3; side++)
            assert_true(mesh->triangles[triangle][side] < mesh->vertex_count);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        assert_true(is_within(mesh->positions[vertex], mesh->lower, mesh->upper));
        float length = mesh->normals ? vec3_length(mesh->normals[vertex]) : 0;
        assert_true(length == 0 || fabsf(length - 1) < 1e-6f);
        assert_true(!mesh->colors || is_within(mesh->colors[vertex], vec3_all(0), vec3_all(1)));
    }
}

static inline const struct mesh *try_file(struct reading *reading, const char *path) {
    mesh_destroy(reading->mesh);
    messages_clear(&reading->messages);
    reading->err = (struct error){0};
    inputs_release(&reading->inputs);
    struct asset *asset = mesh_file_read(path, &reading->inputs, &reading->messages, &reading->err);
    reading->mesh =
        asset ? asset_take_rest_mesh(asset, &reading->inputs, &reading->messages, &reading->err)
              : NULL;
    asset_destroy(asset);
    return reading->mesh;
}

static inline const struct mesh *read_file(struct reading *reading, const char *path) {
    const struct mesh *mesh = try_file(reading, path);
    assert_string_equal(reading->err.cause, "");
    assert_sound(mesh);
    return mesh;
}

static inline const struct mesh *read_text(struct reading *reading, const char *name,
                                           const char *text) {
    return read_file(reading, scratch_write(&reading->scratch, name, text));
}

static inline void assert_refused(struct reading *reading, const char *path, size_t line,
                                  const char *cause) {
    assert_null(try_file(reading, path));
    assert_contains(reading->err.cause, cause);
    assert_int_equal(reading->err.line, line);
    assert_int_equal(reading->err.kind, ERROR_INPUT);
}

struct refusal {
    const char *text;
    size_t line;
    const char *cause;
};

static inline void assert_all_refused(struct reading *reading, const char *name,
                                      const struct refusal *refusals, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const char *path = scratch_write(&reading->scratch, name, refusals[index].text);
        assert_refused(reading, path, refusals[index].line, refusals[index].cause);
        assert_string_equal(reading->err.file, path);
    }
}

static inline void assert_one_warning(const struct reading *reading, size_t line,
                                      const char *text) {
    assert_int_equal(reading->messages.warning_count, 1);
    assert_contains(reading->messages.items[0].text, text);
    assert_int_equal(reading->messages.items[0].line, line);
}

/* The high bits of Knuth's MMIX generator. */
static inline uint32_t random_below(uint64_t *seed, size_t limit) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}
#endif
