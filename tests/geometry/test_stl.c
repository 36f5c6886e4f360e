#include <string.h>

#include "tests/geometry/mesh_checks.h"

#define LOOP "outer loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
#define FACET "facet normal 0 0 1\n" LOOP "endloop\nendfacet\n"

enum { HEADER_SIZE = 84, FACET_SIZE = 50 };

/* One triangle, whatever the count says. */
static const char *write_binary(struct reading *reading, const char *title, uint8_t count,
                                unsigned color) {
    uint8_t bytes[HEADER_SIZE + FACET_SIZE] = {[80] = count};
    memcpy(bytes, title, strlen(title) + 1);
    uint8_t *facet = bytes + HEADER_SIZE;
    facet[26] = facet[42] = 0x80; /* two floats of 1 */
    facet[27] = facet[43] = 0x3F;
    facet[48] = (uint8_t)color;
    facet[49] = (uint8_t)(color >> 8);
    return scratch_write_bytes(&reading->scratch, "a.stl", bytes, sizeof bytes);
}

static void sample_files_are_one_flat_triangle(void **state) {
    struct reading *reading = *state;
    const char *paths[] = {CASES "stl/a.stl", CASES "stl/b.stl", CASES "stl/pad.stl",
                           write_binary(reading, "streamed", 0, 0)};
    for (size_t index = 0; index < ARRAY_COUNT(paths); index++) {
        const struct mesh *mesh = read_file(reading, paths[index]);
        assert_near(total_area(mesh), 0.5, 0);
        assert_null(mesh->normals);
        assert_vec3(material_of(mesh, 0)->color, 0.8, 0.8, 0.8);
        assert_int_equal(reading->messages.count, 0);
    }
}

static void solids_join_and_share_their_points(void **state) {
    struct reading *reading = *state;
    const struct mesh *mesh = read_text(
        reading, "a.stl",
        "\xEF\xBB\xBF\nsolid vertex café\n" FACET "endsolid vertex\rSOLID\rFACET NORMAL nan 0 0\r\t"
        "OUTER LOOP VERTEX 1 0 0 VERTEX 1 1 0\r\nVERTEX -0 1E0 0\rENDLOOP ENDFACET\rENDSOLID");
    assert_near(total_area(mesh), 1, 0);
    assert_int_equal(mesh->vertex_count, 4);
    assert_int_equal(reading->messages.count, 0);
}

static void both_conventions_of_colour_are_read(void **state) {
    const struct mesh *mesh = read_file(*state, write_binary(*state, "", 1, 0x801F));
    assert_vec3(corner_color(mesh, 0, 0), 0, 0, 1);
    mesh = read_file(*state, write_binary(*state, "COLOR=\xFF\xFF", 1, 0x001F));
    assert_vec3(corner_color(mesh, 0, 0), 1, 0, 0);
    mesh = read_file(*state, write_binary(*state, "COLOR=\xFF\xFF", 1, 0x801F));
    assert_vec3(corner_color(mesh, 0, 0), 1, 1, 0);
}

static void bad_files_get_their_line_and_cause(void **state) {
    static const struct refusal refusals[] = {
        {"", 0, "is empty"},
        {"x", 0, "not an STL file"},
        {"\xFF\xFEs", 0, "UTF-16"},
        {"solid\nendsolid\n", 0, "no facets"},
        {"solid\nfacet\n" LOOP, 6, "ends inside facet 0"},
        {"solid\nfacet\n" LOOP "facet\n", 7, "found \"facet\""},
        {"solid\nvertex 0,5 0 0\n", 2, "decimal point"},
        {"solid\nvertex 0 0\n", 2, "has 2"},
        {"solid\nvertex 0 0 inf\n", 2, "not finite"},
    };
    assert_all_refused(*state, "a.stl", refusals, ARRAY_COUNT(refusals));
    assert_refused(*state, write_binary(*state, "solid", 200, 0), 0, "after 1 of 200 facets");
    read_text(*state, "a.stl", "solid\n" FACET);
    assert_one_warning(*state, 8, "may be cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(sample_files_are_one_flat_triangle),
        READING_TEST(solids_join_and_share_their_points),
        READING_TEST(both_conventions_of_colour_are_read),
        READING_TEST(bad_files_get_their_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
