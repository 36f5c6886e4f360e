#include "tests/geometry/mesh_checks.h"

#define FACE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

static void colour_emission_and_opacity_are_read(void **state) {
    struct reading *reading = *state;
    const struct mesh *mesh = read_file(reading, CASES "obj/m.obj");
    assert_int_equal(mesh->material_count, 13);
    static const double alphas[] = {1 /* glass */, 1, 0.75, 1, 1};
    for (uint32_t index = 0; index < ARRAY_COUNT(alphas); index++)
        assert_near(material_of(mesh, index)->alpha, alphas[index], 0);
    assert_vec3(material_of(mesh, 0)->emission, 17, 12, 4);
    assert_vec3(material_of(mesh, 1)->color, 0.8, 0.8, 0.8);
    assert_vec3(material_of(mesh, 5)->color, 0.5, 0.5, 0.5);
    assert_vec3(material_of(mesh, 5)->emission, 5, 5, 5);
    assert_vec3(material_of(mesh, 11)->color, 0.1, 0.2, 0.3);
    assert_vec3(material_of(mesh, 12)->emission, 1, 2, 3);
    static const char *const missing[] = {"\"tex\\sub\\Wood.PNG\"", "\"my tex/old wood.png\"",
                                          "\"a.png\"", "\"a b.png\"", "\"e.png\""};
    assert_int_equal(reading->messages.warning_count, ARRAY_COUNT(missing));
    for (size_t index = 0; index < ARRAY_COUNT(missing); index++)
        assert_contains(reading->messages.items[index].text, missing[index]);
}

static void libraries_are_found_however_they_are_named(void **state) {
    struct reading *reading = *state;
    static const char *const paths[] = {CASES "obj/mtlcase.obj", CASES "obj/mtlspace.obj",
                                        CASES "obj/mtlback.obj", CASES "obj/twolibs.obj"};
    for (size_t index = 0; index < ARRAY_COUNT(paths); index++) {
        const struct mesh *mesh = read_file(reading, paths[index]);
        assert_int_equal(mesh->material_count, 1);
        assert_vec3(mesh->materials[0].color, 1, 0, 0);
        assert_int_equal(reading->messages.count, 0);
    }
}

static void the_first_definition_holds_even_after_its_use(void **state) {
    struct reading *reading = *state;
    scratch_write(&reading->scratch, "a b.lib",
                  "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 1 0\n");
    scratch_write(&reading->scratch, "c.mtl", "newmtl Material #2\nKd 0 0 1\n");
    const struct mesh *mesh = read_text(
        reading, "a.obj", "usemtl Material #2 # green\n" FACE "mtllib \"a b.lib\" c.mtl #both\n");
    assert_vec3(material_of(mesh, 0)->color, 0, 1, 0);
    assert_int_equal(reading->messages.count, 0);
}

static void what_is_missing_is_named_and_grey(void **state) {
    assert_vec3(read_file(*state, CASES "obj/missing.obj")->materials[0].color, 0.8, 0.8, 0.8);
    assert_one_warning(*state, 1, "gone.mtl");
    assert_vec3(read_file(*state, CASES "obj/undefined.obj")->materials[0].color, 0.8, 0.8, 0.8);
    assert_one_warning(*state, 5, "\"lamp\"");
}

static void doubtful_colours_get_a_warning(void **state) {
    struct reading *reading = *state;
    const char *path =
        scratch_write(&reading->scratch, "a.obj", "mtllib a.mtl\nmtllib a.mtl\nusemtl a\n" FACE);
    scratch_write(&reading->scratch, "a.mtl", "newmtl a\nKd 255 -1 0.5\n");
    assert_vec3(read_file(reading, path)->materials[0].color, 1, 0, 0.5);
    assert_one_warning(reading, 2, "Kd 255 is outside 0 to 1");
    scratch_write(&reading->scratch, "a.mtl", "newmtl a\nKd spectral a.rfl\n");
    assert_vec3(read_file(reading, path)->materials[0].color, 0.8, 0.8, 0.8);
    assert_one_warning(reading, 2, "spectral");
}

static void a_bad_library_is_blamed_itself(void **state) {
    struct reading *reading = *state;
    static const struct refusal refusals[] = {{"newmtl a\nKd 0,5 0,5 0,5\n", 2, "decimal point"},
                                              {"newmtl a\nKd 1 1\n", 2, "has 2"},
                                              {"newmtl a\n\nKe inf\n", 3, "not finite"},
                                              {"Kd 1 1 1\n", 1, "expected newmtl"}};
    const char *path = scratch_write(&reading->scratch, "a.obj", "mtllib a.mtl\n" FACE);
    for (size_t index = 0; index < ARRAY_COUNT(refusals); index++) {
        const char *library = scratch_write(&reading->scratch, "a.mtl", refusals[index].text);
        assert_refused(reading, path, refusals[index].line, refusals[index].cause);
        assert_string_equal(reading->err.file, library);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(colour_emission_and_opacity_are_read),
        READING_TEST(libraries_are_found_however_they_are_named),
        READING_TEST(the_first_definition_holds_even_after_its_use),
        READING_TEST(what_is_missing_is_named_and_grey),
        READING_TEST(doubtful_colours_get_a_warning),
        READING_TEST(a_bad_library_is_blamed_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
