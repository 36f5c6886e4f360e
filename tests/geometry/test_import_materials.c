/* How the materials of the formats that Assimp reads become ours. */
#include <unistd.h>

#include "geometry/material/bsdf.h"
#include "tests/geometry/gltf_checks.h"

#define PAINT "'pbrMetallicRoughness':{'metallicFactor':0},"
#define EXTENSION(name, members) "'extensions':{'KHR_materials_" name "':{" members "}}"
#define MAP(name) "'" name "Texture':{'index':0}"
/* Places on the picture, whose green has this alpha. */
#define GREEN 0.25f, 0.25f
#define RED 0.75f, 0.25f
#define BLUE 0.25f, 0.75f
#define GREEN_ALPHA (64 / 255.0)

static void no_coat_is_lost_at_any_roughness(void **state) {
    struct material gold = gltf_at(
        *state, "", "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,1],'roughnessFactor':0.25}",
        RED);
    assert_vec3(gold.color, 1, 0.5, 0);
    assert_true(gold.is_metal_rough && gold.metal == 1 && gold.rough == 0.25f);
    struct material chalk = gltf_at(*state, "", PAINT "'name':'chalk'", RED);
    assert_true(chalk.metal == 0 && chalk.rough == 1);
    assert_vec3(bsdf_from_material(&chalk, 0, false).coat_head_on, 0.04, 0.04, 0.04);
}

static void metal_is_blue_and_roughness_green(void **state) {
    const char *mapped = "'pbrMetallicRoughness':{" MAP("metallicRoughness") "}";
    struct material blue = gltf_at(*state, "", mapped, BLUE),
                    green = gltf_at(*state, "", mapped, GREEN);
    assert_true(blue.metal == 1 && blue.rough == 0 && green.metal == 0 && green.rough == 1);
}

static void the_coat_has_an_index_a_strength_and_a_tint(void **state) {
    assert_near(gltf_at(*state, "", PAINT EXTENSION("ior", "'ior':2"), RED).ior, 2, 0);
    const char *mapped =
        PAINT EXTENSION("specular", "'specularFactor':0.5,'specularColorFactor':[1,2,3]," MAP(
                                        "specular") "," MAP("specularColor"));
    struct material green = gltf_at(*state, USING("KHR_materials_specular"), mapped, GREEN);
    assert_near(green.specular, 0.5 * GREEN_ALPHA, 1e-6);
    assert_vec3(green.specular_color, 0, 2, 0);
    struct material matte =
        gltf_at(*state, "", PAINT EXTENSION("specular", "'specularFactor':0"), RED);
    assert_true(bsdf_from_material(&matte, 0, false).is_matte);
}

/* The specular maps pass through Assimp in the places of these. */
static void occlusion_and_thickness_are_no_specular_maps(void **state) {
    const char *material = PAINT MAP("occlusion") "," EXTENSION("volume", MAP("thickness"));
    assert_null(
        material_of(read_file(*state, write_gltf(*state, USING("KHR_materials_volume"), material)),
                    0)
            ->maps);
    assert_null(
        material_of(read_file(*state, write_gltf(*state, "", PAINT MAP("occlusion"))), 0)->maps);
}

static void clear_coat_and_sheen_come_with_their_maps(void **state) {
    struct reading *reading = *state;
    const char *coated =
        EXTENSION("clearcoat",
                  "'clearcoatFactor':0.5,'clearcoatRoughnessFactor':0.25," MAP("clearcoat") "," MAP(
                      "clearcoatRoughness") ",'clearcoatNormalTexture':{'index':0,'scale':2}");
    struct material red = gltf_at(reading, "", coated, RED),
                    green = gltf_at(reading, "", coated, GREEN);
    assert_true(red.clearcoat == 0.5f && red.clearcoat_rough == 0);
    assert_true(green.clearcoat == 0 && green.clearcoat_rough == 0.25f);
    const struct map *normals = material_map(material_of(reading->mesh, 0), MAP_CLEARCOAT_NORMAL);
    assert_non_null(normals);
    assert_near(normals->strength, 2, 0);
    struct material cloth =
        gltf_at(reading, "",
                EXTENSION("sheen", "'sheenColorFactor':[1,0.5,1],'sheenRoughnessFactor':0.5," MAP(
                                       "sheenColor") "," MAP("sheenRoughness")),
                GREEN);
    assert_vec3(cloth.sheen, 0, 0.5, 0);
    assert_near(cloth.sheen_rough, 0.5 * GREEN_ALPHA, 1e-6);
}

static void glass_is_thin_unless_it_has_a_thickness(void **state) {
    const char *faint =
        PAINT EXTENSION("transmission", "'transmissionFactor':0.25," MAP("transmission"));
    struct material wall = gltf_at(*state, "", faint, RED);
    assert_true(wall.is_thin && wall.transmission == 0.25f && wall.alpha == 1);
    assert_near(gltf_at(*state, "", faint, BLUE).transmission, 0, 0);
    struct material body =
        gltf_at(*state, USING("KHR_materials_transmission','KHR_materials_volume"),
                PAINT "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1},'KHR_"
                      "materials_volume':{'thicknessFactor':9,"
                      "'attenuationDistance':2,'attenuationColor':[1,0.25,0.5]}}",
                RED);
    assert_true(!body.is_thin && body.transmission == 1 && body.ior == 1.5f);
    assert_vec3(body.color, 1, 1, 1);
    assert_vec3(body.absorption, 0, log(4) / 2, log(2) / 2);
}

static void wild_numbers_are_held_in_range(void **state) {
    struct material wild =
        gltf_at(*state, "",
                "'extensions':{'KHR_materials_ior':{'ior':0.5},'KHR_materials_clearcoat':{'"
                "clearcoatFactor':7},"
                "'KHR_materials_specular':{'specularFactor':-1},'KHR_materials_transmission':{'"
                "transmissionFactor':1e30},"
                "'KHR_materials_volume':{'attenuationDistance':1e-44,'attenuationColor':[0,0,0]}}",
                RED);
    assert_true(wild.ior == 1 && wild.clearcoat == 1 && wild.specular == 0 &&
                wild.transmission == 1);
    assert_true(isfinite(wild.absorption.x));
}

static void specular_glossiness_is_a_coat_or_a_metal(void **state) {
    const char *used = USING("KHR_materials_pbrSpecularGlossiness");
    struct material paint = gltf_at(
        *state, used,
        EXTENSION("pbrSpecularGlossiness",
                  "'specularFactor':[1,0.5,1],'glossinessFactor':0.5," MAP("specularGlossiness")),
        GREEN);
    assert_vec3(bsdf_from_material(&paint, 0, false).coat_head_on, 0, 0.5, 0);
    assert_near(paint.rough, 1 - 0.5 * GREEN_ALPHA, 1e-6);
    struct material gold = gltf_at(
        *state, used,
        EXTENSION("pbrSpecularGlossiness",
                  "'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.5,0],'glossinessFactor':0.75"),
        RED);
    assert_true(gold.metal == 1 && gold.rough == 0.25f);
    assert_vec3(gold.color, 1, 0.5, 0);
}

static const struct material *collada(struct reading *reading, const char *shading) {
    char text[2048];
    int length =
        snprintf(text, sizeof text,
                 "<?xml version='1.0'?><COLLADA version='1.4.1'><library_effects><effect "
                 "id='e'><profile_COMMON>"
                 "<technique sid='t'>%s</technique></profile_COMMON></effect></library_effects>"
                 "<library_materials><material id='m'><instance_effect "
                 "url='#e'/></material></library_materials>"
                 "<library_geometries><geometry id='g'><mesh><source id='p'><float_array id='a' "
                 "count='9'>0 0 0 1 0 0 0 1 0</float_array>"
                 "<technique_common><accessor source='#a' count='3' stride='3'><param name='X' "
                 "type='float'/><param name='Y' type='float'/>"
                 "<param name='Z' type='float'/></accessor></technique_common></source><vertices "
                 "id='v'><input semantic='POSITION' source='#p'/></vertices>"
                 "<triangles count='1' material='s'><input semantic='VERTEX' source='#v' "
                 "offset='0'/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>"
                 "<library_visual_scenes><visual_scene id='w'><node><instance_geometry "
                 "url='#g'><bind_material><technique_common>"
                 "<instance_material symbol='s' "
                 "target='#m'/></technique_common></bind_material></instance_geometry></node></"
                 "visual_scene></library_visual_scenes>"
                 "<scene><instance_visual_scene url='#w'/></scene></COLLADA>",
                 shading);
    assert_true(length < (int)sizeof text);
    return material_of(read_text(reading, "a.dae", text), 0);
}

static void a_phong_highlight_is_a_coat(void **state) {
    const struct material *paint =
        collada(*state, "<phong><specular><color>.5 .5 .5 "
                        "1</color></specular><shininess><float>30</float></shininess></phong>");
    assert_true(paint->is_metal_rough && paint->metal == 0);
    assert_near(paint->rough, 0.5, 1e-6);
    assert_true(material_of(read_file(*state, MODELS "FBX/box.fbx"), 0)->is_metal_rough);
    const struct mesh *mesh = read_file(*state, MODELS "3DS/cube_with_specular_texture.3DS");
    assert_true(material_of(mesh, 0)->is_metal_rough &&
                material_map(material_of(mesh, 0), MAP_SPECULAR));
}

/* The model lacks its pictures, and gets this one, of the value 0.2. */
static struct material fbx_beside(struct reading *reading, const char *path, const char *picture) {
    const char *copy = scratch_path(&reading->scratch, "a.fbx");
    (void)remove(copy);
    assert_int_equal(symlink(path, copy), 0);
    write_png(&reading->scratch, picture, 1, 1, PNG_FORMAT_GRAY, (uint8_t[]){51});
    return textured_at(read_file(reading, copy), 0, 0);
}

static void the_physical_materials_of_fbx_keep_their_maps(void **state) {
    struct material metal =
        fbx_beside(*state, MODELS "FBX/maxPbrMaterial_metalRough.fbx", "metalness.png");
    assert_true(metal.is_metal_rough);
    assert_near(metal.metal, 0.2, 1e-6);
    struct material paint =
        fbx_beside(*state, MODELS "FBX/maxPbrMaterial_specGloss.fbx", "glossiness.png");
    assert_true(paint.is_metal_rough && paint.metal == 0);
    assert_near(paint.rough, 0.8, 1e-6);
}

static void what_has_no_highlight_is_matte(void **state) {
    static const char *const shadings[] = {
        "<lambert/>", "<phong/>", "<blinn><specular><color>0 0 0 1</color></specular></blinn>"};
    for (size_t index = 0; index < ARRAY_COUNT(shadings); index++)
        assert_true(bsdf_from_material(collada(*state, shadings[index]), 0, false).is_matte);
    assert_false(
        material_of(read_file(*state, MODELS "FBX/cubes_with_names.fbx"), 0)->is_metal_rough);
}

static void our_own_extension_holds_the_rest_of_a_blender_material(void **state) {
    const char *own = "'extensions':{'PATCHLIGHT_material':{'mirrorFactor':[0.5,0,0],'burley':true,"
                      "'hiddenFromShadow':true,'roughnessTexture':{'index':0,'channel':2}}}";
    const char *top = USING("PATCHLIGHT_material");
    struct material blue = gltf_at(*state, top, own, BLUE);
    assert_vec3(blue.mirror, 0.5, 0, 0);
    assert_true(blue.is_burley && !blue.is_single_bounce && blue.visibility == HIDDEN_FROM_SHADOW);
    assert_near(blue.rough, 1, 0);
    assert_near(gltf_at(*state, top, own, GREEN).rough, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(our_own_extension_holds_the_rest_of_a_blender_material),

        READING_TEST(no_coat_is_lost_at_any_roughness),
        READING_TEST(metal_is_blue_and_roughness_green),
        READING_TEST(the_coat_has_an_index_a_strength_and_a_tint),
        READING_TEST(occlusion_and_thickness_are_no_specular_maps),
        READING_TEST(clear_coat_and_sheen_come_with_their_maps),
        READING_TEST(glass_is_thin_unless_it_has_a_thickness),
        READING_TEST(wild_numbers_are_held_in_range),
        READING_TEST(specular_glossiness_is_a_coat_or_a_metal),
        READING_TEST(a_phong_highlight_is_a_coat),
        READING_TEST(the_physical_materials_of_fbx_keep_their_maps),
        READING_TEST(what_has_no_highlight_is_matte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
