#include <stdio.h>

#include "geometry/base/text.h"
#include "tests/geometry/mesh_checks.h"

#define ASCII "# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET POLYDATA\n"
#define POINTS ASCII "POINTS 3 float\n0 0 0\n1 0 0\n0 1 0\n"
#define TRIANGLE POINTS "POLYGONS 1 4\n3 0 1 2\n"
/* The triangle (-1, 0, 0), (1, 0, 0), (0, 1, 0). */
#define BINARY_TRIANGLE                                                                            \
    "# vtk DataFile Version 1.0\n\nBINARY\nDATASET POLYDATA\nPOINTS 3 char\n\xFF\0\0\1\0\0\0\1\0"  \
    "POLYGONS 1 4\n\0\0\0\3\0\0\0\0\0\0\0\1\0\0\0\2\n"

static double take_number(struct span *row) {
    struct span word;
    double number = 0;
    assert_true(span_next_word(row, &word) && span_to_double(word, &number));
    return number;
}

static void sample_files_have_their_areas_and_bounds(void **state) {
    struct reading *reading = *state;
    const double tolerance = 1e-6; /* the table has eight digits, and the mesh has floats */
    struct text table;
    struct span row, name;
    assert_true(text_open(&table, CASES "vtk/expected.tsv", &reading->err));
    assert_true(text_next_line(&table, &row));
    while (text_next_line(&table, &row) && span_next_word(&row, &name)) {
        char path[256];
        assert_true(snprintf(path, sizeof path, CASES "vtk/%.*s", SPAN_ARGUMENTS(name)) > 0);
        const struct mesh *mesh = read_file(reading, path);
        assert_near(total_area(mesh) / take_number(&row), 1, tolerance);
        for (int axis = 0; axis < 3; axis++)
            assert_near(mesh->origin[axis] + mesh->lower.axis[axis], take_number(&row), tolerance);
        for (int axis = 0; axis < 3; axis++)
            assert_near(mesh->origin[axis] + mesh->upper.axis[axis], take_number(&row), tolerance);
        assert_int_equal(reading->messages.count, 0);
    }
    assert_int_equal(table.place.line, 23);
    text_close(&table);
}

static void points_keep_their_attributes(void **state) {
    const struct mesh *mesh = read_file(*state, CASES "vtk/16_v30_point_attrs.vtk");
    assert_true(mesh->coordinates && mesh->normals);
    assert_vec3(corner_color(mesh, 0, 0), 1, 0, 0);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        assert_near(mesh->coordinates[vertex][0], mesh->positions[vertex].x / 2, 0x1p-60);
        assert_near(mesh->coordinates[vertex][1], mesh->positions[vertex].y / 2, 0x1p-60);
    }
}

static void strips_face_one_way_and_keep_their_normals(void **state) {
    const struct mesh *mesh = read_file(*state, CASES "vtk/07_v42_slicer_binary.vtk");
    assert_non_null(mesh->normals);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        assert_true(vec3_dot(vec3_normalize(area_vector(mesh, triangle)),
                             mesh->normals[mesh->triangles[triangle][0]]) > 0.8f);
}

static void cell_colours_count_vertices_and_lines_first(void **state) {
    const struct mesh *mesh = read_file(*state, CASES "vtk/04_v30_verts_lines.vtk");
    for (int side = 0; side < 3; side++) {
        assert_vec3(corner_color(mesh, 1, side), 1, 0, 0);
        assert_vec3(corner_color(mesh, 2, side), 0, 0, 1);
    }
    assert_int_equal(mesh->material_count, 1);
    assert_vec3(mesh->materials[0].color, 1, 1, 1);
    assert_vec3(mesh->materials[0].vertex_color_share, 1, 1, 1);
}

static void point_colours_win_over_cell_colours(void **state) {
    const struct mesh *mesh = read_file(*state, CASES "vtk/17_v42_colors_binary.vtk");
    assert_vec3(corner_color(mesh, 0, 0), 0.0144438, 0.0030353, 0.0040247); /* sRGB 32 10 13 */
}

static void ascii_and_binary_colours_are_the_same(void **state) {
    struct reading *reading = *state;
    static const char binary[] = BINARY_TRIANGLE "CELL_DATA 1\nCOLOR_SCALARS c 4\n\xFF\x80\0\x80";
    const char *paths[] = {
        scratch_write_bytes(&reading->scratch, "a.vtk", binary, sizeof binary - 1),
        scratch_write(&reading->scratch, "b.vtk",
                      TRIANGLE "CELL_DATA 1\nCOLOR_SCALARS c 4\n1 0.502 0 0.502"),
        scratch_write(&reading->scratch, "c.vtk",
                      TRIANGLE "CELL_DATA 1\nSCALARS c unsigned_char 4\n"
                               "LOOKUP_TABLE default\n255 128 0 128")};
    for (size_t index = 0; index < ARRAY_COUNT(paths); index++) {
        const struct mesh *mesh = read_file(reading, paths[index]);
        assert_vec3(corner_color(mesh, 0, 0), 1, 0.2158605, 0);
        assert_near(material_of(mesh, 0)->alpha, 0.5, 0);
    }
}

static void lookup_tables_span_the_unit_range_or_else_the_data(void **state) {
#define TABLE "\nLOOKUP_TABLE t 3\n1 0 0 1 0 1 0 1 0 0 1 1\n"
#define SCALARS TRIANGLE "POINT_DATA 3\nSCALARS s float\nLOOKUP_TABLE t\n"
    const struct mesh *mesh = read_text(*state, "a.vtk", SCALARS "0.4 0.5 nan" TABLE);
    assert_vec3(corner_color(mesh, 0, 0), 0, 1, 0);
    assert_vec3(corner_color(mesh, 0, 2), 0.8, 0.8, 0.8);
    mesh = read_text(*state, "a.vtk", SCALARS "10 20 30" TABLE);
    assert_vec3(corner_color(mesh, 0, 0), 1, 0, 0);
    assert_vec3(corner_color(mesh, 0, 1), 0, 1, 0);
    assert_vec3(corner_color(mesh, 0, 2), 0, 0, 1);
    assert_null(read_text(*state, "a.vtk", SCALARS "1 2 3")->colors);
    assert_one_warning(*state, 0, "no lookup table \"t\"");
}

static void colours_out_of_range_are_clamped(void **state) {
    const struct mesh *mesh =
        read_text(*state, "a.vtk", TRIANGLE "CELL_DATA 1\nCOLOR_SCALARS c 1\n255");
    assert_vec3(corner_color(mesh, 0, 0), 1, 1, 1);
    assert_one_warning(*state, 13, "clamped");
}

static void other_data_is_skipped(void **state) {
    struct reading *reading = *state;
    const struct mesh *mesh = read_text(
        reading, "a.vtk",
        TRIANGLE "POINT_DATA 3\nSCALARS s int\n1 2 3\nFIELD f 3\nnames 1 3 "
                 "string\nPOINTS\n\nb%20c\nNULL_ARRAY\n"
                 "pair 2 1 float\nnan 1\nMETADATA\nCOMPONENT_NAMES\n\ny\nINFORMATION 0\n\n"
                 "GLOBAL_IDS g vtkIdType\n0 1 2\nCOLOR_SCALARS c 1\n1 0 0\n");
    assert_vec3(corner_color(mesh, 0, 0), 1, 1, 1);
    static const char binary[] =
        BINARY_TRIANGLE "POINT_DATA 3\nFIELD f 2\nflags 3 3 bit\n\xFF\x80\n"
                        "name 1 1 string\n\x80\2a\n\nCOLOR_SCALARS c 1\n\xFF\0\0";
    mesh = read_file(reading,
                     scratch_write_bytes(&reading->scratch, "a.vtk", binary, sizeof binary - 1));
    assert_vec3(corner_color(mesh, 0, 0), 1, 1, 1);
    assert_vec3(mesh->lower, -1, 0, 0);
}

static void blank_lines_in_the_header_are_harmless(void **state) {
    const struct mesh *mesh =
        read_text(*state, "a.vtk",
                  "\n# vtk DataFile Version 5.1\n\nthe title\n\nASCII\n\nDATASET POLYDATA\nPOINTS "
                  "3 int 0 0 0 1 0 0 0 1 0\n"
                  "LINES 1 0\nOFFSETS int\n0\nCONNECTIVITY int\nPOLYGONS 2 3\nOFFSETS int\n0 "
                  "3\nCONNECTIVITY int\n0 1 2");
    assert_near(total_area(mesh), 0.5, 0);
}

static void bad_files_get_their_line_and_cause(void **state) {
    static const struct refusal refusals[] = {
        {"", 0, "is empty"},
        {"x", 1, "not a VTK file"},
        {"<?xml version=\"1.0\"?>\n<VTKFile>", 1, "XML VTK"},
        {"# vtk DataFile Version 3.0\nASCII\nDATASET POLYDATA\n", 2, "a line of title"},
        {"# vtk DataFile Version 3.0\nt\nASCII\nDATASET TABLE\n", 4, "found \"TABLE\""},
        {ASCII "POINTS 2000000000 float\n0 0 0\n", 5, "2000000000 is more than the file can hold"},
        {ASCII "POINTS -1 float\n", 5, "expected a count"},
        {ASCII "POINTS 1 real\n", 5, "expected a data type"},
        {ASCII "POINTS 4 float\n0 0 0\n1 0 0\n1 1", 8, "ends inside POINTS (8 of 12 numbers)"},
        {ASCII "POINTS 2 float\n0 0 0\nPOLYGONS 1 4\n", 7, "POINTS ends early"},
        {ASCII "POINTS 2 float\n0 0 0\n1 nan 0\n", 7,
         "point 1 has a coordinate that is not finite"},
        {ASCII "POINTS 1 float\n0,5 0 0\n", 6, "decimal point"},
        {ASCII "POLYGONS 1 4\n3 0 1 2\n", 6, "before any POINTS"},
        {POINTS "1 1 1\n", 9, "expected a section"},
        {POINTS "POLYGONS 1 4\n3 1 2 3\n", 10, "polygon 0 uses point 3, but there are only 3"},
        {POINTS "POLYGONS 1 3\n3 0 1 2\n", 10, "does not fit"},
        {POINTS "POLYGONS 1 5\n3 0 1 2\n", 10, "hold 4 numbers"},
        {POINTS "POLYGONS 3 3\nOFFSETS int\n0 3 2\n", 11, "must rise"},
        {POINTS "POLYGONS 2 4\nOFFSETS int\n0 3\n", 11, "ends at 3"},
        {POINTS "LINES 1 4\n3 0 1 2\n", 0, "only vertices and lines"},
        {TRIANGLE "POLYGONS 1 4\n", 11, "twice"},
        {TRIANGLE "CELL_DATA 2\n", 11, "there are 1 cells"},
        {TRIANGLE "CELL_DATA 1\nCOLOURS c 3\n", 12, "found \"COLOURS\""},
    };
    assert_all_refused(*state, "a.vtk", refusals, ARRAY_COUNT(refusals));
    assert_refused(*state, CASES "broken/truncated_binary.vtk", 0, "ends inside CONNECTIVITY");
    assert_refused(*state, CASES "broken/truncated_ascii.vtk", 8, "POINTS (8 of 12 numbers)");
    assert_refused(*state, CASES "broken/index_out_of_range.vtk", 10, "polygon 0 uses point 3");
    assert_refused(*state, CASES "broken/count_beyond_file.vtk", 5, "more than the file can hold");
    assert_refused(*state, CASES "broken/nan_coordinate.vtk", 7, "point 1 has a coordinate");
    assert_refused(*state, CASES "broken/xml_renamed.vtk", 1, "rename it");
    assert_refused(*state, CASES "broken/no_surface.vtk", 0, "only vertices and lines");
    assert_refused(*state, CASES "broken/git_lfs_pointer.vtk", 0, "git lfs pull");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(sample_files_have_their_areas_and_bounds),
        READING_TEST(points_keep_their_attributes),
        READING_TEST(strips_face_one_way_and_keep_their_normals),
        READING_TEST(cell_colours_count_vertices_and_lines_first),
        READING_TEST(point_colours_win_over_cell_colours),
        READING_TEST(ascii_and_binary_colours_are_the_same),
        READING_TEST(lookup_tables_span_the_unit_range_or_else_the_data),
        READING_TEST(colours_out_of_range_are_clamped),
        READING_TEST(other_data_is_skipped),
        READING_TEST(blank_lines_in_the_header_are_harmless),
        READING_TEST(bad_files_get_their_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
