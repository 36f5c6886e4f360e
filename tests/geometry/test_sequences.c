#include <omp.h>
#include <unistd.h>

#include "geometry/base/srgb.h"
#include "geometry/import/common/fields.h"
#include "geometry/scene/shape.h"
#include "tests/geometry/movie_checks.h"

#define LEGACY "# vtk DataFile Version 3.0\nt\nASCII\nDATASET POLYDATA\n"
#define TRIANGLE LEGACY "POINTS 3 float\n0 0 0 1 0 0 0 1 0\nPOLYGONS 1 4\n3 0 1 2\n"
#define HEAT(values) TRIANGLE "POINT_DATA 3\nSCALARS heat double\nLOOKUP_TABLE default\n" values
#define TRIANGLE_OF_WIDTH(width) "v 0 0 0\nv " #width " 0 0\nv 0 2 0\nf 1 2 3\n"

/* Writes a_01.EXTENSION and so on. */
#define WRITE_STEPS(stage, extension, ...)                                                         \
    write_steps(stage, extension, (const char *const[]){__VA_ARGS__, NULL})

static void write_steps(struct stage *stage, const char *extension, const char *const *texts) {
    for (int index = 0; texts[index]; index++) {
        char name[32];
        (void)snprintf(name, sizeof name, "a_%02d.%s", index + 1, extension);
        scratch_write(&stage->scratch, name, texts[index]);
    }
}

/* Of the first object. */
struct measures {
    double area;
    vec3 first_color, middle_color; /* of its first triangle */
    uint32_t rest_number;
};

static struct measures measure(struct stage *stage, double time) {
    struct shot shot = movie_shot(stage->movie);
    struct shape shape = {0};
    assert_true(shape_set_time(&shape, &shot, 0, time, &stage->err));
    const struct mesh *mesh = shape.mesh;
    struct measures measures = {.rest_number = shape.rest_number};
    for (uint32_t index = 0; mesh && index < mesh->triangle_count; index++) {
        const uint32_t *corners = mesh->triangles[index];
        vec3 first = mesh->positions[corners[0]];
        measures.area +=
            vec3_length(vec3_cross(vec3_subtract(mesh->positions[corners[1]], first),
                                   vec3_subtract(mesh->positions[corners[2]], first))) /
            2;
    }
    if (mesh && mesh->colors) {
        const uint32_t *corners = mesh->triangles[0];
        measures.first_color = mesh_shown_color(mesh, mesh->colors[corners[0]]);
        measures.middle_color = mesh_shown_color(
            mesh, vec3_blend(mesh->colors[corners[0]], mesh->colors[corners[1]], 0.5f));
    }
    shape_clear(&shape);
    return measures;
}

#define assert_area(stage, time, expected) assert_near(measure(stage, time).area, expected, 1e-5)
/* The colormap has 256 straight steps. */
#define assert_grey(color, encoded) assert_near((color).y, srgb_to_linear(encoded), 1e-5)

static void points_blend_until_the_topology_changes(void **state) {
    WRITE_STEPS(*state, "obj", TRIANGLE_OF_WIDTH(0), TRIANGLE_OF_WIDTH(2), TRIANGLE_OF_WIDTH(4),
                TRIANGLE_OF_WIDTH(1) "v 0 0 5\nf 1 3 4\n", "# nothing left\n",
                TRIANGLE_OF_WIDTH(7));
    const struct movie *movie = stage_load(*state, "t\n9\nobject a a_##.obj # note\nrate 2\n");
    assert_near(movie->end_time, 2.5, 0);
    static const double areas[][2] = {{-1, 0},  {0.25, 1}, {0.5, 2}, {0.875, 3.5}, {1.49, 4},
                                      {1.5, 6}, {1.9, 6},  {2, 0},   {2.5, 7},     {99, 7}};
    for (size_t index = 0; index < ARRAY_COUNT(areas); index++)
        assert_area(*state, areas[index][0], areas[index][1]);
    assert_int_equal(measure(*state, 0.25).rest_number, measure(*state, 1.2).rest_number);
    stage_load(*state, "t\n9\nclock c offset 1\nobject a a_#.obj\nclock c\nsmooth\n");
    assert_area(*state, 1.5 / 24 - 1, 3);
}

/* Runs of even strides make right guesses at the next file, and the jumps between them wrong ones.
 */
static void reading_ahead_changes_no_shape_and_hides_no_fault(void **state) {
    struct stage *stage = *state;
    omp_set_num_threads(2);
    for (int step = 0; step < 20; step++) {
        char name[32], text[64];
        (void)snprintf(name, sizeof name, "a_%02d.obj", step);
        (void)snprintf(text, sizeof text, "v 0 0 0\nv %d 0 0\nv 0 2 0\nf 1 2 3\n", step + 1);
        scratch_write(&stage->scratch, name, text);
    }
    stage_load(stage, "t\n9\nobject a a_##.obj\nrate 1\n");
    scratch_write(&stage->scratch, "a_14.obj", TRIANGLE_OF_WIDTH(99));
    static const double times[] = {1,   2,   3,   4,    5, 19, 18, 17, 16,
                                   0.5, 4.5, 8.5, 12.5, 6, 8,  10, 12};
    for (size_t index = 0; index < ARRAY_COUNT(times); index++)
        assert_area(stage, times[index], times[index] + 1);
    struct shot shot = movie_shot(stage->movie);
    struct shape shape = {0};
    assert_false(shape_set_time(&shape, &shot, 0, 14, &stage->err));
    assert_contains(stage->err.cause, "has changed");
    shape_clear(&shape);
}

static void lists_give_their_own_times(void **state) {
    struct stage *stage = *state;
    WRITE_STEPS(stage, "obj", TRIANGLE_OF_WIDTH(1), TRIANGLE_OF_WIDTH(3),
                TRIANGLE_OF_WIDTH(5) "f 3 2 1");
    scratch_write(&stage->scratch, "a.obj.series",
                  "{\"files\": [{\"name\": \"a_02.obj\", \"time\": 0.02}, {\"name\": \"a_01.obj\", "
                  "\"time\": -0.02}, {\"name\": \"a_03.obj\", \"time\": 0.0416667},\n]}");
    assert_near(stage_load(stage, "t\n2\nobject a a.obj.series\n")->start_time, -0.02, 0);
    assert_area(stage, 0, 2);
    assert_area(stage, 0.0416, 3);
    assert_area(stage, 1.0 / 24, 10);
    stage_load(stage, "t\n2\nobject a a.obj.series\nrate 1\n");
    assert_area(stage, 0.25, 1.5);
#define IMAGE(extent)                                                                              \
    "<VTKFile type='ImageData'><ImageData><Piece Extent='" extent                                  \
    " 0 1 0 0'/></ImageData></VTKFile>"
    WRITE_STEPS(stage, "vti", IMAGE("0 1"), IMAGE("5 7"));
    scratch_write(&stage->scratch, "a.pvd",
                  "<VTKFile type='Collection'><Collection><DataSet timestep='1' file='a_01.vti'/>"
                  "<DataSet timestep='1' part='1' file='a_02.vti'/><DataSet timestep='3' "
                  "file='a_02.vti'/></Collection></VTKFile>");
    stage_load(stage, "t\n2\nobject a a.pvd\n");
    assert_area(stage, 2, 3);
    assert_area(stage, 3, 2);
}

static void a_field_has_one_range_and_is_mapped_last(void **state) {
    WRITE_STEPS(*state, "vtk", HEAT("300 314 300"), HEAT("320 400 300"));
    const struct movie *movie =
        stage_load(*state, "t\n2\nobject a a_##.vtk\nrate 1\nshade heat colormap gray\n");
    assert_int_equal(movie->objects->changes, CHANGE_VERTEX_DATA);
    assert_grey(measure(*state, 0).middle_color, 0.07);
    assert_grey(measure(*state, 0.5).first_color, 0.1);
    assert_grey(measure(*state, 1).middle_color, 0.6);
    stage_load(*state, "t\n2\nobject a a_02.vtk\nshade heat range 350 (370+30*t) colormap gray\n");
    assert_grey(measure(*state, 0).first_color, 0);
    assert_grey(measure(*state, 0).middle_color, 0.5);
    assert_grey(measure(*state, 1).middle_color, 0.2);
    vec3 viridis = (stage_load(*state, "t\n1\nobject a a_02.vtk\nshade heat range 320 400\n"),
                    measure(*state, 0).middle_color);
    assert_near(srgb_from_linear(viridis.x), 0x21 / 255.0, 0.004);
    assert_near(srgb_from_linear(viridis.y), 0x91 / 255.0, 0.004);
}

static void fields_come_from_every_kind_of_array(void **state) {
    static const struct {
        const char *text, *field;
        double grey;
    } cases[] = {
        {HEAT("101325.0001 101325 101325.0004"), "heat", 0.25},
        {HEAT("1e300 0 4e300"), "heat", 0.25},
        {HEAT("7 7 7"), "heat", 0.5},
        {TRIANGLE "POINT_DATA 3\nVECTORS v int\n3 -4 0 0 0 0 0 0 10", "v", 0.5},
        {TRIANGLE "POINT_DATA 3\nVECTORS v int\n3 -4 0 0 -5 0 0 0 10", "v component 1", 0.2},
        {TRIANGLE "CELL_DATA 1\nFIELD f 1\nwall%20flux 1 1 int\n3", "wall flux range 0 10", 0.3},
        {"<VTKFile type='ImageData'><ImageData><Piece Extent='0 2 0 1 0 0'><CellData><DataArray "
         "type='Int8' Name='id'>2 0</DataArray></CellData></Piece></ImageData></VTKFile>",
         "id", 1}};
    struct stage *stage = *state;
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        char script[128];
        const char *name = *cases[index].text == '<' ? "a.vti" : "a.vtk";
        scratch_write(&stage->scratch, name, cases[index].text);
        (void)snprintf(script, sizeof script, "t\n1\nobject a %s\nshade %s colormap gray\n", name,
                       cases[index].field);
        assert_int_equal(stage_load(stage, script)->objects->fields->count, 1);
        assert_grey(measure(stage, 0).first_color, cases[index].grey);
    }
    scratch_write(&stage->scratch, "a.vtk", HEAT("1 nan 2"));
    const struct movie *movie =
        stage_load(stage, "t\n1\nobject a a.vtk\nshade heat\nobject b a.vtk\nobject c a\n");
    vec3 missing = measure(stage, 0).middle_color;
    assert_true(missing.x == missing.z && missing.x > 0);
    assert_string_equal(movie->objects[1].fields->items[0], "heat");
    assert_null(movie->meshes[movie->objects[1].mesh_index]->colors);
    assert_non_null(movie->meshes[movie->objects[2].mesh_index]->colormap);
}

static void a_lookup_table_spans_the_whole_sequence(void **state) {
#define TABLED(values)                                                                             \
    TRIANGLE "POINT_DATA 3\nSCALARS s float\nLOOKUP_TABLE t\n" values                              \
             "\nLOOKUP_TABLE t 2\n0 0 1 1 1 0 0 1\n"
    WRITE_STEPS(*state, "vtk", TABLED("314 300 300"), TABLED("400 300 300"));
    stage_load(*state, "t\n2\nobject a a_##.vtk\n");
    assert_near(measure(*state, 0).first_color.z, 1, 0);
    assert_near(measure(*state, 1).first_color.x, 1, 0);
}

static void lines_are_tubes_and_points_are_balls(void **state) {
    const double ball = 4 * PI * 0.01, tube = ball + 2 * PI * 0.1 * 3;
    const struct {
        const char *name, *text;
        double area;
    } files[] = {
        {"a.vtk", LEGACY "POINTS 3 int\n0 0 0 3 0 0 5 5 5\nVERTICES 1 2\n1 2\nLINES 1 3\n2 0 1",
         tube + ball},
        {"b.vtk", LEGACY "POINTS 2 int\n0 0 0 3 0 0", 2 * ball},
        {"a.vtu",
         "<VTKFile type='UnstructuredGrid'><UnstructuredGrid><Piece NumberOfPoints='3' "
         "NumberOfCells='1'><Points><DataArray type='Int8'>0 0 0 0 0 3 0 0 1</DataArray></Points>"
         "<Cells><DataArray type='Int8' Name='connectivity'>0 1 2</DataArray><DataArray "
         "type='Int8' "
         "Name='offsets'>3</DataArray><DataArray type='Int8' Name='types'>21</DataArray></Cells>"
         "</Piece></UnstructuredGrid></VTKFile>",
         tube},
        {"a.obj", "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 9 9 9\nl 1 2 2 3\np 4 4\n", tube + 2 * ball},
        {"b.obj", "v 0 0 0\nv 2 0 0 1 0 0\n", 2 * ball},
        {"a.ply",
         "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty "
         "float z\nend_header\n1 2 3\n",
         ball}};
    struct stage *stage = *state;
    for (size_t index = 0; index < ARRAY_COUNT(files); index++) {
        char script[128];
        scratch_write(&stage->scratch, files[index].name, files[index].text);
        (void)snprintf(script, sizeof script,
                       "t\n2\nobject a %s\nkey 0 radius 0\nkey 1 radius 0.2\n", files[index].name);
        stage_load(stage, script);
        /* Flat facets fall short of a sphere by 0.8%. */
        assert_near(measure(stage, 0.5).area / files[index].area, 1, 0.01);
    }
}

static void assert_blames(struct stage *stage, const char *script, const char *file,
                          const char *cause) {
    assert_null(stage_try_file(stage, scratch_write(&stage->scratch, "test.movie", script)));
    assert_contains(stage->err.cause, cause);
    assert_contains(stage->err.file, file);
}

static void a_bad_step_is_named_before_any_frame(void **state) {
    struct stage *stage = *state;
    const char *script = "t\n1\nobject a a_##.vtk\nshade heat\n";
    assert_blames(stage, script, "a_##.vtk", "no file has this name");
    WRITE_STEPS(stage, "vtk", HEAT("1 2 3"), HEAT("1 2"), HEAT("1"), TRIANGLE);
    assert_blames(stage, script, "a_02.vtk", "ends inside SCALARS");
    WRITE_STEPS(stage, "vtk", TRIANGLE, HEAT("1 2 3"), HEAT("1 2 3"));
    assert_blames(stage, script, "a_04.vtk", "lacks the field 'heat'");
    scratch_write(&stage->scratch, "a_04.vtk", HEAT("1 2 3"));
    stage_load(stage, script);
    assert_message(stage, 0, MESSAGE_WARNING, 0, "grey until");
    scratch_write(&stage->scratch, "a_04.vtk", HEAT("1 2 4"));
    struct shot shot = movie_shot(stage->movie);
    struct shape shape = {0};
    assert_false(shape_set_time(&shape, &shot, 0, 9, &stage->err));
    assert_contains(stage->err.cause, "has changed");
    assert_int_equal(unlink(scratch_path(&stage->scratch, "a_02.vtk")), 0);
    assert_blames(stage, script, "a_##.vtk", "a_02.vtk' is missing");
    scratch_write(&stage->scratch, "a.pvd",
                  "<VTKFile><Collection>\n<DataSet file='a_02.vtk'/></Collection></VTKFile>");
    assert_blames(stage, "t\n1\nobject a a.pvd\n", "a.pvd", "a_02.vtk': No such file");
    assert_int_equal(stage->err.line, 2);
}

static void wrong_statements_are_refused(void **state) {
    struct stage *stage = *state;
    static const struct fault faults[] = {{"shade cold", "no field named 'cold'; it has 'heat'"},
                                          {"shade heat colormap jet", "'viridis'"},
                                          {"shade heat component 0.5", "component"},
                                          {"legend", "needs a 'shade'"},
                                          {"radius -1", "radius"},
                                          {"caption \"a\" at 2 0", "caption's place"},
                                          {"caption \"\xFF\"", "UTF-8"}};
    scratch_write(&stage->scratch, "a.vtk", HEAT("1 2 3"));
    assert_faults(stage, "a.vtk", faults, ARRAY_COUNT(faults));
    assert_refused(stage, "t\n1\nobject a cube#a\nshade heat\n", 4, "not from a file");
    assert_blames(stage, "t\n1\nobject a a.vtk\nshade heat component y\n", "a.vtk",
                  "no component 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(points_blend_until_the_topology_changes),
        STAGE_TEST(reading_ahead_changes_no_shape_and_hides_no_fault),
        STAGE_TEST(lists_give_their_own_times),
        STAGE_TEST(a_field_has_one_range_and_is_mapped_last),
        STAGE_TEST(fields_come_from_every_kind_of_array),
        STAGE_TEST(a_lookup_table_spans_the_whole_sequence),
        STAGE_TEST(lines_are_tubes_and_points_are_balls),
        STAGE_TEST(a_bad_step_is_named_before_any_frame),
        STAGE_TEST(wrong_statements_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
