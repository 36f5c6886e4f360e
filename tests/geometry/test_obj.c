#include "geometry/scene/uv.h"
#include "tests/geometry/mesh_checks.h"

#define POINTS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static void sample_files_have_their_areas(void **state) {
    struct reading *reading = *state;
    static const struct {
        const char *path;
        double area;
    } samples[] = {{CASES "obj/nomtl.obj", 0.5}, {CASES "obj/nousemtl.obj", 0.5},
                   {CASES "obj/bom.obj", 0.5},   {CASES "obj/lines.obj", 0.5},
                   {CASES "obj/poly_U7.obj", 7}, {CASES "obj/poly_keyhole12.obj", 12},
                   {CASES "obj/far.obj", 0.01},  {CASES "obj/mixedn.obj", 1}};
    for (size_t index = 0; index < ARRAY_COUNT(samples); index++) {
        const struct mesh *mesh = read_file(reading, samples[index].path);
        assert_near(total_area(mesh) / samples[index].area, 1, 1e-6);
        assert_vec3(material_of(mesh, 0)->color, 0.8, 0.8, 0.8);
        assert_int_equal(reading->messages.count, 0);
    }
}

static void typing_habits_make_no_difference(void **state) {
    struct reading *reading = *state;
    static const char *const texts[] = {
        "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3",
        "\r\n\tV\t0 0 0 \r\n V 1. 0 0 1\r\n\r\nV 0 +1e0 .0\r\nF 1 2 3\r\n",
        "# from C:\\models\\\nv 0 0 0 # first\nv 1 0 0#second\nv 0 1 0\nf 1 2 3#4\n",
        POINTS "f 1 \\\r\n 2\\\n3 \\",
        POINTS "o café\ng a b\ns off\nusemtl (null)\nvt 0 0\nf 1/1 2/1/ 3//\n",
    };
    for (size_t index = 0; index < ARRAY_COUNT(texts); index++) {
        const struct mesh *mesh = read_text(reading, "é a.OBJ", texts[index]);
        assert_int_equal(mesh->triangle_count, 1);
        assert_vec3(area_vector(mesh, 0), 0, 0, 0.5);
        assert_int_equal(reading->messages.count, 0);
    }
}

static void only_a_face_without_coordinates_is_projected(void **state) {
    const struct mesh *mesh = read_text(*state, "a.obj", POINTS "vt 0 0\nf 1/1 2/1 3/1\nf 1 2 3\n");
    for (uint32_t triangle = 0; triangle < 2; triangle++) {
        struct mesh_point spot = {.triangle = triangle, .u = 0.5f, .v = 0.25f};
        assert_near(uv_at(mesh, &spot, false).place[0], triangle ? 0.5 : 0, 1e-6);
    }
}

static void normals_are_unit_and_a_face_that_lacks_one_is_flat(void **state) {
    const struct mesh *mesh =
        read_text(*state, "a.obj",
                  POINTS "vn 0 3 4\nvn -1.#IND 0 0\n"
                         "f 1//1 2/7/1 3//-2\nf 1//1 2 3//1\nf 1//1 2//1 3//2\n");
    assert_non_null(mesh->normals);
    assert_vec3(mesh->normals[mesh->triangles[0][2]], 0, 0.6, 0.8);
    assert_vec3(mesh->normals[mesh->triangles[1][0]], 0, 0, 0);
    assert_vec3(mesh->normals[mesh->triangles[2][0]], 0, 0, 0);
    assert_int_equal(mesh->vertex_count, 6);
    assert_one_warning(*state, 5, "normal is not finite");
}

static void vertex_colours_take_the_place_of_kd(void **state) {
    struct reading *reading = *state;
    assert_vec3(corner_color(read_file(reading, CASES "obj/vcol.obj"), 0, 0), 1, 0.5, 0);
    scratch_write(&reading->scratch, "a.mtl", "newmtl a\nKd 0 0 1\nKe 2\n");
    const struct mesh *mesh = read_text(
        reading, "a.obj", POINTS "v 1 1 0 2 -1 .5\nmtllib a.mtl\nusemtl a\nf 1 2 3\nf 4 3 2\n");
    assert_vec3(material_of(mesh, 0)->color, 0, 0, 1);
    assert_vec3(material_of(mesh, 0)->vertex_color_share, 0, 0, 0);
    assert_vec3(material_of(mesh, 1)->color, 1, 1, 1);
    assert_vec3(material_of(mesh, 1)->vertex_color_share, 1, 1, 1);
    assert_vec3(material_of(mesh, 1)->emission, 2, 2, 2);
    assert_vec3(corner_color(mesh, 1, 0), 1, 0, 0.5);
    assert_vec3(corner_color(mesh, 1, 1), 0.8, 0.8, 0.8);
    assert_one_warning(reading, 4, "clamped");
}

static void whole_colours_over_one_are_srgb_bytes(void **state) {
    struct reading *reading = *state;
    const struct mesh *mesh =
        read_text(reading, "a.obj", "v 0 0 0 1 0 0\nv 1 0 0 255 128 0\nv 0 1 0 0 0 1\nf 1 2 3\n");
    assert_vec3(corner_color(mesh, 0, 0), 0.0003035, 0, 0);
    assert_vec3(corner_color(mesh, 0, 1), 1, 0.2158605, 0);
    assert_vec3(corner_color(mesh, 0, 2), 0, 0, 0.0003035);
    assert_int_equal(reading->messages.count, 0);
}

static void what_is_skipped_is_reported_once(void **state) {
    read_text(*state, "a.obj", POINTS "f 1 2 3\ncstype bezier\nsurf 0 1 0 1 1 2 3\n");
    assert_one_warning(*state, 5, "\"cstype\" is not read");
    read_text(*state, "a.obj", POINTS "f 1 2\nf 1\nf 1 2 3\n");
    assert_one_warning(*state, 4, "fewer than 3 corners");
}

static void bad_files_get_their_line_and_cause(void **state) {
    static const struct refusal refusals[] = {
        {POINTS "f 1 2 9\n", 4, "vertex 9 of 3"},
        {POINTS "f 1 2 -4\n", 4, "vertex -4 of 3"},
        {POINTS "f 0 1 2\n", 4, "start at 1"},
        {POINTS "f 1//1 2//1 3//1\n", 4, "normal 1 of 0"},
        {POINTS "f 1 2 3.5\n", 4, "found \"3.5\""},
        {POINTS "f 1 2 99999999999999999999\n", 4, "expected a corner"},
        {POINTS "f 1 1 2\n", 0, "no face has any area"},
        {POINTS "l 1 2\n", 0, "no faces"},
        {"", 0, "is empty"},
        {"# nothing\n", 0, "no faces"},
        {"v nan 0 0\n", 1, "not finite"},
        {"v 0 0 1.#INF\n", 1, "not finite"},
        {"v 1e30 0 0\n", 1, "beyond the limit"},
        {"\nv 0,5 0 0\n", 2, "decimal point"},
        {"v 0 0\n", 1, "has 2"},
        {"v 1-2 0\n", 1, "found \"1-2\""},
        {"vn 0 0\n", 1, "has 2"},
        {"v\u00A00 0 0\n", 1, "expected a keyword, but found a no-break space"},
        {"\x01\x02\x03", 1, "binary data"},
    };
    assert_all_refused(*state, "a.obj", refusals, ARRAY_COUNT(refusals));
    assert_refused(*state, CASES "broken/badidx.obj", 4, "vertex 9 of 3");
    assert_refused(*state, CASES "broken/nan.obj", 1, "not finite");
    assert_refused(*state, CASES "broken/points.obj", 0, "no faces");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(sample_files_have_their_areas),
        READING_TEST(typing_habits_make_no_difference),
        READING_TEST(only_a_face_without_coordinates_is_projected),
        READING_TEST(normals_are_unit_and_a_face_that_lacks_one_is_flat),
        READING_TEST(vertex_colours_take_the_place_of_kd),
        READING_TEST(whole_colours_over_one_are_srgb_bytes),
        READING_TEST(what_is_skipped_is_reported_once),
        READING_TEST(bad_files_get_their_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
