#include "geometry/material/maps.h"
#include "tests/geometry/pictures.h"

#define ASCII "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define HEADER ASCII "element vertex 3\n" XYZ FACES(1) "end_header\n"
#define POINTS "0 0 0\n1 0 0\n0 1 0\n"

static void sample_files_have_their_areas_and_colours(void **state) {
    assert_near(total_area(read_file(*state, CASES "ply/bin_0a.ply")), 0.5, 1e-6);
    const struct mesh *mesh = read_file(*state, CASES "ply/col.ply");
    assert_near(total_area(mesh), 0.5, 0);
    assert_vec3(corner_color(mesh, 0, 0), 1, 0.2158605, 0); /* sRGB 255 128 0 */
    assert_vec3(corner_color(mesh, 0, 2), 0, 0, 1);
    mesh = read_file(*state, CASES "ply/facecol.ply");
    for (int side = 0; side < 3; side++)
        assert_vec3(corner_color(mesh, 0, side), 1, 0, 0);
}

static void typing_habits_make_no_difference(void **state) {
    struct reading *reading = *state;
    static const char *const texts[] = {
        "\xEF\xBB\xBF" HEADER POINTS "3 0 1 2",
        "\nPLY\rFORMAT ASCII 1.0\rmade by me\rELEMENT Vertex 3\rproperty float32 X\rproperty "
        "double Y\r\rproperty uint8 Z\r" FACES(1) "END_HEADER\r0 0 0\r1 0 0\r0 1 0\r3 0 1 2\r",
        HEADER "\r\n 0\t0 0 \r\n1e0 -0 +0\r\n\r\n0 1. 0\r\n3\t0\t0000000001 2.0\r\n\r\n",
        ASCII FACES(1) "element edge 1\nproperty list int int ends\nelement vertex 3\n" XYZ
                       "end_header\n3 0 1 2\n2 0 1\n" POINTS,
    };
    for (size_t index = 0; index < ARRAY_COUNT(texts); index++) {
        assert_vec3(area_vector(read_text(reading, "é a.PLY", texts[index]), 0), 0, 0, 0.5);
        assert_int_equal(reading->messages.count, 0);
    }
}

static void both_byte_orders_are_read(void **state) {
    struct reading *reading = *state;
#define BINARY(order)                                                                              \
    "ply\nformat binary_" order "_endian 1.0\nelement vertex 3\nproperty short x\nproperty float " \
    "y\nproperty char z\nelement face 1\nproperty list uchar ushort vertex_index\nend_header\n"
    static const char little[] = BINARY("little") "\xFE\xFF\0\0\0\0\xFF"
                                                  "\0\1\0\0\0\0\xFF"
                                                  "\0\0\0\0\x80\x3F\xFF"
                                                  "\3\0\0\1\0\2\0";
    static const char big[] = BINARY("big") "\xFF\xFE\0\0\0\0\xFF"
                                            "\1\0\0\0\0\0\xFF"
                                            "\0\0\x3F\x80\0\0\xFF"
                                            "\3\0\0\0\1\0\2";
    const char *paths[] = {
        scratch_write_bytes(&reading->scratch, "a.ply", little, sizeof little - 1),
        scratch_write_bytes(&reading->scratch, "b.ply", big, sizeof big - 1)};
    for (size_t index = 0; index < ARRAY_COUNT(paths); index++) {
        const struct mesh *mesh = read_file(reading, paths[index]);
        assert_vec3(mesh->lower, -2, 0, -1);
        assert_vec3(mesh->upper, 256, 1, -1);
        assert_vec3(area_vector(mesh, 0), 0, 0, 129);
    }
}

static void strips_restart_and_face_one_way(void **state) {
    const struct mesh *mesh = read_text(
        *state, "a.ply",
        ASCII "element vertex 4\n" XYZ "element tristrips 1\nproperty list int int vertex_indices\n"
              "end_header\n" POINTS "1 1 0\n8 0 1 2 3 -1 0 1 2\n");
    assert_int_equal(mesh->triangle_count, 3);
    for (uint32_t triangle = 0; triangle < 3; triangle++)
        assert_vec3(area_vector(mesh, triangle), 0, 0, 0.5);
}

static void reals_are_linear_and_an_alpha_of_all_zeros_is_opaque(void **state) {
#define COLORED(alpha)                                                                             \
    ASCII "element vertex 3\n" XYZ "property float r\nproperty float g\nproperty float b\n"        \
          "property uchar alpha\n" FACES(1) "end_header\n0 0 0 .5 .25 1 " alpha                    \
                                            "\n1 0 0 1 1 1 " alpha "\n0 1 0 1 1 1 " alpha          \
                                            "\n3 0 1 2\n"
    const struct mesh *mesh = read_text(*state, "a.ply", COLORED("0"));
    assert_vec3(corner_color(mesh, 0, 0), 0.5, 0.25, 1);
    assert_near(material_of(mesh, 0)->alpha, 1, 0);
    assert_near(material_of(read_text(*state, "a.ply", COLORED("64")), 0)->alpha, 0.25, 0);
}

static void faces_choose_their_textures(void **state) {
    struct reading *reading = *state;
    write_png(&reading->scratch, "a.png", 1, 1, PNG_FORMAT_GRAY, (uint8_t[]){0});
    write_png(&reading->scratch, "b b.png", 2, 1, PNG_FORMAT_GRAY, (uint8_t[]){0, 0});
    const struct mesh *mesh = read_text(
        reading, "a.ply",
        ASCII
        "comment TextureFile a.png\ncomment TextureFile b b.png\nelement vertex 3\n" XYZ FACES(
            2) "property list uchar float texcoord\nproperty int texnumber\nend_header\n" POINTS
               "3 0 1 2 6 0 0 1 0 .5 .25 1\n3 0 1 2 0 0\n");
    assert_int_equal(texture_width(material_of(mesh, 0)->maps->maps[MAP_COLOR].texture), 2);
    assert_int_equal(texture_width(material_of(mesh, 1)->maps->maps[MAP_COLOR].texture), 1);
    assert_near(mesh->coordinates[mesh->triangles[0][2]][1], 0.25, 0);
}

static void bad_files_get_their_line_and_cause(void **state) {
    static const struct refusal refusals[] = {
        {"", 0, "is empty"},
        {"x", 1, "not a PLY file"},
        {"ply\nformat binary 1.0\n", 2, "found \"binary\""},
        {ASCII "element vertex 3\n" XYZ, 6, "ends before end_header"},
        {ASCII "element vertex 2000000000\n", 3, "over the limit"},
        {ASCII "element vertex 3\nproperty real x\n", 4, "found \"real\""},
        {ASCII "element vertex 3\nproprety float x\n", 4, "found \"proprety\""},
        {ASCII "element vertex 3\nproperty float x\nend_header\n", 3, "lack x, y or z"},
        {ASCII "element vertex 3\n" XYZ "end_header\n" POINTS, 7, "point cloud"},
        {ASCII "element vertex 900000000\n" XYZ FACES(1) "end_header\n" POINTS, 12,
         "ends after 3 of 900000000 vertices"},
        {HEADER "0,5 0 0\n", 10, "decimal point"},
        {HEADER "0 0\n" POINTS, 10, "fewer numbers"},
        {HEADER "0 0 0 1\n", 10, "more numbers"},
        {HEADER "0 nan 0\n", 10, "not finite"},
        {HEADER POINTS "3 0 1 -1\n", 13, "uses vertex -1 of 3"},
        {HEADER POINTS "3 0 1 1.5\n", 13, "uses vertex 1.5"},
        {HEADER POINTS "3 0 1 4294967298\n", 13, "uses vertex 4294967298"},
        {HEADER POINTS "3 0 1 2x\n", 13, "found \"2x\""},
    };
    assert_all_refused(*state, "a.ply", refusals, ARRAY_COUNT(refusals));
    assert_refused(*state, CASES "broken/cut.ply", 13, "ends after 1 of 3 faces");
    assert_refused(*state, CASES "broken/cutbin.ply", 0, "ends after 1 of 3 faces");
    assert_refused(*state, CASES "broken/badidx.ply", 13, "face 0 uses vertex 9 of 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(sample_files_have_their_areas_and_colours),
        READING_TEST(typing_habits_make_no_difference),
        READING_TEST(both_byte_orders_are_read),
        READING_TEST(strips_restart_and_face_one_way),
        READING_TEST(reals_are_linear_and_an_alpha_of_all_zeros_is_opaque),
        READING_TEST(faces_choose_their_textures),
        READING_TEST(bad_files_get_their_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
