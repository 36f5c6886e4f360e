#include "geometry/mesh/prototype.h"

#include "tests/geometry/mesh_checks.h"

static struct mesh *create(enum prototype prototype) {
    struct error err;
    struct mesh *mesh = prototype_create(prototype, &err);
    assert_sound(mesh);
    return mesh;
}

static void sizes_are_those_of_vtk(void **state) {
    (void)state;
    static const char *const names[] = {"cube", "sphere", "cylinder", "cone", "quad"};
    const double areas[] = {6, PI, 1.5 * PI, PI / 4 + PI / 2 * sqrt(1.25), 1};
    for (enum prototype prototype = 0; prototype < PROTOTYPE_COUNT; prototype++) {
        struct mesh *mesh = create(prototype);
        vec3 half = vec3_make(0.5f, 0.5f, prototype == PROTOTYPE_QUAD ? 0 : 0.5f);
        assert_string_equal(prototype_name(prototype), names[prototype]);
        assert_near(total_area(mesh), areas[prototype], 0.001 * areas[prototype]);
        assert_true(vec3_equal(mesh->upper, half) && vec3_equal(mesh->lower, vec3_negate(half)));
        assert_true(mesh->origin[0] == 0 && mesh->origin[1] == 0 && mesh->origin[2] == 0);
        assert_true(mesh->is_sphere == (prototype == PROTOTYPE_SPHERE));
        assert_vec3(mesh->materials[0].color, 0.8, 0.8, 0.8);
        mesh_destroy(mesh);
    }
}

static void solids_are_closed_and_face_outward(void **state) {
    (void)state;
    for (enum prototype prototype = 0; prototype < PROTOTYPE_QUAD; prototype++) {
        struct mesh *mesh = create(prototype);
        vec3 total = vec3_all(0);
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            vec3 area = area_vector(mesh, triangle);
            assert_true(vec3_dot(area, mesh->positions[mesh->triangles[triangle][0]]) > 0);
            total = vec3_add(total, area);
        }
        assert_near(vec3_length(total), 0, 1e-5); /* the rounding of a sum in floats */
        mesh_destroy(mesh);
    }
    struct mesh *quad = create(PROTOTYPE_QUAD);
    assert_vec3(vec3_add(area_vector(quad, 0), area_vector(quad, 1)), 0, 0, 1);
    mesh_destroy(quad);
}

static vec3 exact_normal(enum prototype prototype, vec3 at, vec3 facing) {
    if (prototype == PROTOTYPE_SPHERE)
        return vec3_normalize(at);
    if (prototype == PROTOTYPE_CYLINDER)
        return fabsf(facing.y) > 0.9f ? vec3_all(0) : vec3_make(2 * at.x, 0, 2 * at.z);
    if (facing.x < 0)
        return vec3_all(0);
    return at.x == 0.5f ? facing : vec3_normalize(vec3_make(0.25f, at.y, at.z));
}

static void curved_parts_have_exact_normals_and_caps_are_flat(void **state) {
    (void)state;
    for (enum prototype prototype = PROTOTYPE_SPHERE; prototype <= PROTOTYPE_CONE; prototype++) {
        struct mesh *mesh = create(prototype);
        assert_non_null(mesh->normals);
        for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
            uint32_t vertex = mesh->triangles[corner / 3][corner % 3];
            vec3 at = mesh->positions[vertex],
                 facing = vec3_normalize(area_vector(mesh, corner / 3));
            /* At the cone's tip the facet stands in for the true surface, and leans a little less.
             */
            bool is_tip = prototype == PROTOTYPE_CONE && at.x == 0.5f;
            assert_near(vec3_distance(mesh->normals[vertex], exact_normal(prototype, at, facing)),
                        0, is_tip ? 2e-4 : 1e-6);
        }
        mesh_destroy(mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_those_of_vtk),
        cmocka_unit_test(solids_are_closed_and_face_outward),
        cmocka_unit_test(curved_parts_have_exact_normals_and_caps_are_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
