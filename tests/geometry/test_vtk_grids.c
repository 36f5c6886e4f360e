#include <stdio.h>
#include <string.h>

#include "tests/geometry/mesh_checks.h"

#define DATASET "# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET "
/* The unit cube's corners as a hexahedron has them, and then the middles of its edges. */
#define CUBE_POINTS                                                                                \
    DATASET                                                                                        \
    "UNSTRUCTURED_GRID\nPOINTS 20 float\n0 0 0 1 0 0 1 1 0 0 1 0 0 0 1 1 0 1 1 1 1 0 1 1 "         \
    ".5 0 0 1 .5 0 .5 1 0 0 .5 0 .5 0 1 1 .5 1 .5 1 1 0 .5 1 0 0 .5 1 0 .5 1 1 .5 0 1 .5\n"
#define IMAGE DATASET "STRUCTURED_POINTS\n"

/* Right only for a closed surface that faces outward. */
static double volume_of(const struct mesh *mesh) {
    double volume = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        volume += vec3_dot(area_vector(mesh, triangle),
                           vec3_add(mesh->positions[mesh->triangles[triangle][0]], vec3_all(1))) /
                  3;
    return volume;
}

static void every_solid_is_closed_and_faces_outward(void **state) {
    static const struct {
        int type, count;
        const char *points;
        double volume;
    } cells[] = {
        {10, 4, "0 1 3 4", 1.0 / 6},
        {10, 4, "0 3 1 4", 1.0 / 6},
        {11, 8, "0 1 3 2 4 5 7 6", 1},
        {12, 8, "4 5 6 7 0 1 2 3", 1},
        {12, 8, "0 1 3 3 4 5 7 7", 0.5},
        {13, 6, "0 1 3 4 5 7", 0.5},
        {14, 5, "0 1 2 3 4", 1.0 / 3},
        {15, 10, "0 1 2 10 3 4 5 6 14 7", 1},
        {16, 12, "0 8 1 2 10 3 4 12 5 6 14 7", 1},
        {25, 20, "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19", 1},
        {72, 8, "0 1 2 3 4 5 6 7", 1},
        {42, 17, "4 3 0 3 1 3 0 1 4 3 1 3 4 3 3 0 4", 1.0 / 6},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cells); index++) {
        char text[512];
        assert_true(snprintf(text, sizeof text, CUBE_POINTS "CELLS 1 %d\n%d %s\nCELL_TYPES 1\n%d",
                             cells[index].count + 1, cells[index].count, cells[index].points,
                             cells[index].type) < (int)sizeof text);
        assert_near(volume_of(read_text(*state, "a.vtk", text)), cells[index].volume, 1e-6);
    }
}

static void lattices_face_outward_whichever_way_they_run(void **state) {
    static const char *const texts[] = {
        IMAGE "DIMENSIONS 3 4 2\n",
        IMAGE "DIMENSIONS 2 2 2\nASPECT_RATIO -2 3 1\n",
        DATASET "RECTILINEAR_GRID\nDIMENSIONS 2 3 2\nX_COORDINATES 2 int\n2 0\n"
                "Y_COORDINATES 3 int\n0 1 3\nZ_COORDINATES 2 int\n0 1\n",
        DATASET "STRUCTURED_GRID\nDIMENSIONS 2 2 2\nPOINTS 8 int\n"
                "0 0 1 2 0 1 0 3 1 2 3 1 0 0 0 2 0 0 0 3 0 2 3 0\n",
    };
    for (size_t index = 0; index < ARRAY_COUNT(texts); index++)
        assert_near(volume_of(read_text(*state, "a.vtk", texts[index])), 6, 1e-5);
}

static void each_face_has_the_colour_of_its_cell(void **state) {
#define RED_THEN_BLUE "CELL_DATA 2\nCOLOR_SCALARS c 3\n1 0 0 0 0 1\n"
    static const char *const texts[] = {IMAGE "DIMENSIONS 3 2 2\nSPACING .5 1 1\n" RED_THEN_BLUE,
                                        CUBE_POINTS
                                        "CELLS 2 18\n8 0 8 10 3 4 12 14 7\n8 8 1 2 10 12 5 6 14\n"
                                        "CELL_TYPES 2\n12 12\n" RED_THEN_BLUE};
    for (size_t index = 0; index < ARRAY_COUNT(texts); index++) {
        const struct mesh *mesh = read_text(*state, "a.vtk", texts[index]);
        assert_near(total_area(mesh), 6, 1e-6);
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            float sum = 0;
            for (int side = 0; side < 3; side++)
                sum += mesh->positions[mesh->triangles[triangle][side]].x;
            assert_vec3(corner_color(mesh, triangle, 0), sum<1.5f, 0, sum> 1.5f);
        }
    }
}

static void a_vast_plain_volume_is_twelve_triangles(void **state) {
    const struct mesh *mesh = read_text(*state, "a.vtk", IMAGE "DIMENSIONS 1001 1001 1001\n");
    assert_int_equal(mesh->triangle_count, 12);
    assert_near(total_area(mesh), 6e6, 0);
}

static void bad_grids_get_their_line_and_cause(void **state) {
    static const struct refusal refusals[] = {
        {CUBE_POINTS "CELLS 1 4\n3 0 1 2\n", 8, "ends before CELL_TYPES"},
        {CUBE_POINTS "CELLS 1 4\n3 0 1 2\nCELL_TYPES 1\n10\n", 10, "its type, 10, needs 4"},
        {CUBE_POINTS "CELLS 1 4\n3 0 1 2\nCELL_TYPES 1\n99\n", 10, "Extract Surface"},
        {CUBE_POINTS "CELLS 1 4\n3 0 1 20\nCELL_TYPES 1\n5\n", 8, "uses point 20"},
        {CUBE_POINTS "CELLS 1 4\n3 1 9 2\nCELL_TYPES 1\n42\n", 10, "not a list of faces"},
        {CUBE_POINTS "CELLS 1 3\n2 0 1\nCELL_TYPES 1\n3\n", 0, "only vertices and lines"},
        {IMAGE "DIMENSIONS 9999 9999 9999\n", 5, "over the limit"},
        {IMAGE "DIMENSIONS 5 0 5\n", 5, "0 points along Y"},
        {IMAGE "DIMENSIONS 5 1 1\n", 5, "only a line"},
        {DATASET "STRUCTURED_GRID\nDIMENSIONS 2 2 1\nPOINTS 1 int\n0 0 0\n", 7, "POINTS has 1"},
    };
    assert_all_refused(*state, "a.vtk", refusals, ARRAY_COUNT(refusals));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(every_solid_is_closed_and_faces_outward),
        READING_TEST(lattices_face_outward_whichever_way_they_run),
        READING_TEST(each_face_has_the_colour_of_its_cell),
        READING_TEST(a_vast_plain_volume_is_twelve_triangles),
        READING_TEST(bad_grids_get_their_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
