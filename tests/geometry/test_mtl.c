#include <stdio.h>

#include "geometry/base/srgb.h"
#include "geometry/material/bsdf.h"
#include "geometry/material/maps.h"
#include "geometry/scene/texturing.h"
#include "tests/geometry/pictures.h"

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

static const struct material *describe_under(struct reading *reading, const char *header,
                                             const char *statements) {
    char text[256];
    assert_true(snprintf(text, sizeof text, "%snewmtl a\n%s", header, statements) <
                (int)sizeof text);
    scratch_write(&reading->scratch, "a.mtl", text);
    return material_of(read_text(reading, "a.obj", "mtllib a.mtl\nusemtl a\n" FACE), 0);
}

static const struct material *describe(struct reading *reading, const char *statements) {
    return describe_under(reading, "", statements);
}

static void mirrors_metals_and_glass_are_told_from_paint(void **state) {
    const struct material *mirror = describe(*state, "Ks .9 .8 .7\nNs 250\nillum 3");
    assert_vec3(mirror->mirror, 0.9, 0.8, 0.7);
    assert_near(mirror->rough, 0.5, 0);
    const struct material *metal = describe(*state, "Kd 1 .5 0\nPm 1\nPr .25");
    assert_vec3(metal->color, 1, 0.5, 0);
    assert_true(metal->is_metal_rough && metal->metal == 1 && metal->rough == 0.25f);
    const struct material *glass = describe(*state, "Tf .9 .8 .7\nNi 1.25\nd .1\nillum 7");
    assert_vec3(glass->color, 0.9, 0.8, 0.7);
    assert_true(glass->transmission == 1 && glass->ior == 1.25f && glass->alpha == 1);
    /* As Maya writes anything. */
    assert_near(describe(*state, "Kd .5\nTf 1\nNi 1\nillum 4")->transmission, 0, 0);
}

static void a_highlight_is_a_coat_at_any_roughness(void **state) {
    const struct material *paint = describe(*state, "Kd .5\nKs .5\nNs 250\nNi 1.25\nillum 2");
    assert_true(paint->is_metal_rough && paint->metal == 0 && paint->specular == 1);
    assert_true(paint->rough == 0.5f && paint->ior == 1.25f);
    assert_vec3(paint->mirror, 0, 0, 0);
    paint = describe(*state, "Kd .5\nKs .5\nNs 0\nNi 1");
    assert_true(paint->is_metal_rough && paint->rough == 1 && paint->ior == 1.5f);
}

static void what_has_no_highlight_is_matte(void **state) {
    static const char *const statements[] = {"Kd .5", "Kd .5\nKs 0\nNs 900\nNi 1.5\nillum 2",
                                             "Kd .5\nKs 1\nillum 1", "Kd .5\nPc 0\nPs 0"};
    for (size_t index = 0; index < ARRAY_COUNT(statements); index++)
        assert_true(bsdf_from_material(describe(*state, statements[index]), 0, false).is_matte);
}

static void layers_are_read_with_their_maps(void **state) {
    struct reading *reading = *state;
    const struct material *material = describe(reading, "Pr .5\nPs .25\nPc .75\nPcr .125");
    assert_vec3(material->sheen, 0.25, 0.25, 0.25);
    assert_true(material->sheen_rough > 0 && material->clearcoat == 0.75f &&
                material->clearcoat_rough == 0.125f);
    write_png(&reading->scratch, "g.png", 1, 1, PNG_FORMAT_GRAY, (uint8_t[]){51});
    material = describe(reading, "Ks 1\nPm 0\nPc .5\nmap_Pm g.png\nmap_Pr g.png\nmap_Pc "
                                 "g.png\nmap_Pcr g.png\nmap_Ps g.png\nmap_Ks g.png");
    struct material mean = texturing_mean(&(struct texturing){reading->mesh, material, NULL});
    assert_vec3(vec3_make(mean.metal, mean.rough, mean.specular), 0.2, 0.2, 0.2);
    assert_vec3(vec3_make(mean.clearcoat, mean.clearcoat_rough, mean.sheen.x), 0.1, 0.2,
                srgb_to_linear(0.2));
}

static const struct material *describe_as_blender(struct reading *reading, const char *statements) {
    return describe_under(reading, "# Blender 4.3.2 MTL File: 'None'\n", statements);
}

static void blenders_own_meanings_are_followed(void **state) {
    const struct material *gold = describe_as_blender(
        *state, "Ns 250\nKa .75 .75 .75\nKd 1 .5 0\nKs .5 .5 .5\nNi 1.5\nillum 3");
    assert_true(gold->is_metal_rough && gold->metal == 0.75f && gold->rough == 0.5f);
    assert_vec3(gold->mirror, 0, 0, 0);
    const struct material *paint =
        describe_as_blender(*state, "Ka 1 1 1\nKd 0 0 0\nKs 1 1 1\nillum 2");
    assert_true(paint->is_metal_rough && paint->metal == 0);
    assert_vec3(paint->specular_color, 2, 2, 2);
    assert_near(
        describe_as_blender(*state, "Ks .5\nillum 2\nPr 0\nPm 0\nTf .5 .5 .5")->transmission, 0.5,
        0);
}

static void textures_are_found_however_they_are_named(void **state) {
    struct reading *reading = *state;
    write_png(&reading->scratch, "Textures/old wood.png", 1, 1, PNG_FORMAT_GRAY, (uint8_t[]){9});
    static const char *const statements[] = {
        "map_Kd textures\\Old Wood.PNG  ", "MAP_KD -s 2 2 \"Textures/old wood.png\"",
        "map_Kd C:\\Users\\me\\old wood.png", "map_Kd file:///gone/Textures/old%20wood.png"};
    for (size_t index = 0; index < ARRAY_COUNT(statements); index++) {
        const struct material *material = describe(reading, statements[index]);
        assert_int_equal(reading->messages.count, 0);
        assert_non_null(material->maps->maps[MAP_COLOR].texture);
        assert_vec3(material->color, 1, 1, 1);
    }
    const struct map *map =
        describe(reading, "map_Kd -o .5 -s 2 3 1 -clamp on old wood.png")->maps->maps;
    assert_memory_equal(map->transform, ((float[]){2, 0, 0.5f, 0, 3, 0}), sizeof map->transform);
    assert_int_equal(map->wrap[1], WRAP_CLAMP);
    assert_null(describe(reading, "map_Kd a.obj")->maps);
    assert_one_warning(reading, 2, "\"a.obj\" is left out: cannot read the image");
}

static void each_map_goes_where_it_belongs(void **state) {
    struct reading *reading = *state;
    write_png(&reading->scratch, "grey.png", 1, 1, PNG_FORMAT_GRAY, (uint8_t[]){51});
    write_png(&reading->scratch, "blue.png", 1, 1, PNG_FORMAT_RGB, (uint8_t[]){128, 128, 255});
    const struct material *material = describe(
        reading, "map_d grey.png\nmap_Bump blue.png\nmap_Kd blue.png\nmap_Ke blue.png\nKe 0");
    const struct map *maps = material->maps->maps;
    assert_near(texture_texel(maps[MAP_ALPHA].texture, 0, 0).alpha, 0.2, 1e-6);
    assert_true(maps[MAP_NORMAL].texture && !maps[MAP_BUMP].texture);
    assert_ptr_equal(maps[MAP_COLOR].texture, maps[MAP_EMISSION].texture);
    assert_vec3(material->emission, 1, 1, 1);
}

static void no_surface_vanishes_by_an_exporters_habit(void **state) {
    struct reading *reading = *state;
    write_png(&reading->scratch, "mask.png", 1, 1, PNG_FORMAT_RGBA, "\x33\x33\x33\xff");
    write_png(&reading->scratch, "cloth.png", 1, 1, PNG_FORMAT_RGBA, "\x14\x28\x78\xff");
    write_png(&reading->scratch, "photo.png", 1, 1, PNG_FORMAT_RGB, "\x14\x28\x78");
    write_png(&reading->scratch, "veil.png", 1, 1, PNG_FORMAT_RGBA, "\x14\x28\x78\x66");
    static const char meshlab[] = "#\n# Wavefront material file\n# Converted by Meshlab Group\n#\n";
    static const struct {
        const char *header, *statements;
        double alpha;
    } cases[] = {{"", "Tr 1", 1},
                 {"", "Tr 0", 1},
                 {"", "Tr .25", 0.75},
                 {meshlab, "Tr .25", 0.25},
                 {meshlab, "Tr 0", 1},
                 {"", "d 0\nTr 0", 1},
                 {"", "d 0", 0},
                 {"", "d 0\nmap_d mask.png", 0.2},
                 {"", "d .5\nmap_d mask.png", 0.1},
                 {"", "map_d cloth.png", 1},
                 {"", "map_Kd mask.png\nmap_d mask.png", 1},
                 {"", "map_Kd photo.png\nmap_d photo.png", 1},
                 {"", "map_Kd veil.png\nmap_d veil.png", 0.4}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        const struct material *material =
            describe_under(reading, cases[index].header, cases[index].statements);
        const struct map *map = material_map(material, MAP_ALPHA);
        assert_near(material->alpha * (map ? texture_texel(map->texture, 0, 0).alpha : 1),
                    cases[index].alpha, 1e-6);
    }
}

static void options_may_follow_the_name(void **state) {
    struct reading *reading = *state;
    write_png(&reading->scratch, "a -s b.png", 1, 1, PNG_FORMAT_GRAY, (uint8_t[]){9});
    static const char *const statements[] = {"bump a -s b.png -clamp on -bm 2",
                                             "bump -clamp on \"a -s b.png\" -bm 2 ",
                                             "bump -bm 2 -clamp on a -s b.png"};
    for (size_t index = 0; index < ARRAY_COUNT(statements); index++) {
        const struct map *map = material_map(describe(reading, statements[index]), MAP_BUMP);
        assert_true(map && map->strength == 2 && map->wrap[0] == WRAP_CLAMP);
    }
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
        READING_TEST(mirrors_metals_and_glass_are_told_from_paint),
        READING_TEST(a_highlight_is_a_coat_at_any_roughness),
        READING_TEST(what_has_no_highlight_is_matte),
        READING_TEST(layers_are_read_with_their_maps),
        READING_TEST(blenders_own_meanings_are_followed),
        READING_TEST(textures_are_found_however_they_are_named),
        READING_TEST(each_map_goes_where_it_belongs),
        READING_TEST(no_surface_vanishes_by_an_exporters_habit),
        READING_TEST(options_may_follow_the_name),
        READING_TEST(libraries_are_found_however_they_are_named),
        READING_TEST(the_first_definition_holds_even_after_its_use),
        READING_TEST(what_is_missing_is_named_and_grey),
        READING_TEST(doubtful_colours_get_a_warning),
        READING_TEST(a_bad_library_is_blamed_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
