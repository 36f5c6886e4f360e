/* The statements of the metal-roughness material, from a script to what the renderer is told. */
#include <png.h>

#include "geometry/check/idle.h"
#include "geometry/material/maps.h"
#include "geometry/scene/instance.h"
#include "tests/geometry/movie_checks.h"

static struct material laid_over(struct stage *stage, const char *lines, struct material own) {
    struct look look = pose_of_cube(stage, lines, 0.5).look;
    return look_apply(&look, own);
}

static struct material made_by(struct stage *stage, const char *lines) {
    return laid_over(stage, lines, material_default());
}

static void metal_ior_or_a_map_of_metal_gives_a_coat(void **state) {
    struct material paint = made_by(*state, "metal 0\nrough 1");
    assert_true(paint.is_metal_rough && paint.metal == 0 && paint.ior == 1.5f);
    assert_true(bsdf_from_material(&paint, 0, false).coat > 0);
    paint = made_by(*state, "ior 2");
    assert_true(paint.is_metal_rough && paint.metal == 0 && paint.ior == 2);
    assert_true(made_by(*state, "map metal checker").is_metal_rough);
    assert_false(made_by(*state, "rough .5\nclearcoat 1\nsheen 1 1 1").is_metal_rough);
    struct material glass = made_by(*state, "glass 1.25\nior 2");
    assert_true(!glass.is_metal_rough && glass.ior == 1.25f);
    glass = made_by(*state, "metal .25\nglass 1.25\nthin");
    assert_true(glass.is_thin && glass.transmission == 1 && glass.metal == 0.25f);
}

static void every_number_takes_keys_formulae_and_interpolations(void **state) {
    static const char *const scripts[] = {
        "key 0 metal 0 ior 1 clearcoat 0 0 sheen 0 0 0 0 absorb 1 0 0 1\n"
        "key 1 metal 1 ior 3 clearcoat 1 .5 sheen 1 .5 0 .25 absorb 1 1 .5 3",
        "metal (t)\nior (4*t)\nclearcoat (t) (t/2)\nsheen (t) (t/2) 0 (t/4)\nabsorb 1 (t) (t/2) "
        "(4*t)",
        "clearcoat 0 .25\nsheen 0 0 0 .125\nabsorb 0 0 0 2\n"
        "interpolate a.metal key 0 1 value 0 1\ninterpolate a.ior key 0 1 value 1 3\n"
        "interpolate a.clearcoat key 0 1 value 0 1\n"
        "interpolate a.sheen space 3d key 0 1 value 0 0 0 1 .5 0\n"
        "interpolate a.absorb space 3d key 0 1 value 1 0 0 1 1 .5"};
    for (size_t index = 0; index < ARRAY_COUNT(scripts); index++) {
        struct material material = made_by(*state, scripts[index]);
        assert_true(material.metal == 0.5f && material.ior == 2 && material.clearcoat == 0.5f);
        assert_true(material.clearcoat_rough == 0.25f && material.sheen_rough == 0.125f);
        assert_triple(material.sheen.axis, 0.5, 0.25, 0, 0);
        assert_triple(material.absorption.axis, 0, log(2) / 2, log(4) / 2, FLOAT_ERROR);
    }
    struct material held = made_by(*state, "metal (9*t)\nabsorb 0 0 0 (t-1)");
    assert_true(held.metal == 1 && isfinite(held.absorption.x));
}

static void a_layer_keeps_the_meshs_roughness_and_replaces_its_map(void **state) {
    assert_near(made_by(*state, "clearcoat 1").clearcoat_rough, 0, 0);
    assert_near(made_by(*state, "sheen 1 1 1").sheen_rough, 0.5, 0);
    struct material own = {.sheen = vec3_all(1),
                           .sheen_rough = 0.25f,
                           .clearcoat_rough = 0.75f,
                           .mirror = vec3_all(1),
                           .map_kinds = ~0u};
    struct material laid = laid_over(*state, "metal 1\nclearcoat 1\nsheen 1 0 0", own);
    assert_true(laid.sheen_rough == 0.25f && laid.clearcoat_rough == 0.75f);
    assert_int_equal(~laid.map_kinds, 1u << MAP_METAL | 1u << MAP_CLEARCOAT | 1u << MAP_SHEEN);
    assert_triple(laid.mirror.axis, 0, 0, 0, 0);
}

static void mirror_and_glass_replace_a_files_model(void **state) {
    struct material own = {
        .metal = 1, .transmission = 0.5f, .is_metal_rough = true, .is_thin = true};
    struct material mirror = laid_over(*state, "mirror .5", own);
    assert_true(!mirror.is_metal_rough && mirror.metal == 0);
    struct material glass = laid_over(*state, "glass 2", own);
    assert_true(!glass.is_metal_rough && !glass.is_thin && glass.metal == 0 &&
                glass.transmission == 1);
}

static void a_copys_own_word_wins_over_its_prototypes(void **state) {
    const struct movie *movie = stage_load(
        *state, "t\n1\nobject a cube\nmirror 1\nthin\nobject b a\nmetal .5\nmap metal checker\n"
                "object c b\nobject d b\nmirror .25\n");
    struct look lent = movie_pose_object(movie, 2, 0).look,
                own = movie_pose_object(movie, 3, 0).look;
    assert_true(lent.is_thin && lent.is_metal_rough && lent.metal == 0.5f && lent.mirror.x < 0);
    assert_true(!own.is_metal_rough && own.metal < 0 && own.mirror.x == 0.25f);
}

static void metal_with_mirror_is_blamed_on_the_later_line(void **state) {
    static const struct fault faults[] = {
        {"mirror 1\nmetal 1", "'metal' cannot go with the 'mirror' of 'a'"},
        {"metal 0\nmirror 1", "'mirror' cannot go with the 'metal' of 'a'"},
        {"mirror 1\nkey 1 ior 2", "'ior' cannot go with"},
        {"mirror 1\nmap metal checker", "'map metal' cannot go with"},
        {"map metal checker\nkey 0 mirror 1", "with the 'map metal'"},
        {"mirror 1\ninterpolate a.metal key 0 value 1", "'metal' cannot go with"}};
    for (size_t index = 0; index < ARRAY_COUNT(faults); index++) {
        char script[128];
        (void)snprintf(script, sizeof script, "t\n1\nobject a cube\n%s\n", faults[index].line);
        assert_refused(*state, script, 5, faults[index].cause);
    }
}

static void bad_values_are_refused(void **state) {
    static const struct fault faults[] = {
        {"metal 2", "metal must be from 0 to 1, not 2"},
        {"metal", "expected 'metal M'"},
        {"metal 0,5", "decimal"},
        {"ior .5", "ior must be from 1 to 10"},
        {"clearcoat 1 2", "the roughness of clearcoat must be from 0 to 1"},
        {"clearcoat 1 1 1", "expected 'clearcoat K [ROUGH]'"},
        {"sheen 1", "expected 'sheen R G B [ROUGH]'"},
        {"sheen 1 1 1 -1", "the roughness of sheen"},
        {"absorb 1 1 1", "expected 'absorb R G B DISTANCE'"},
        {"absorb 1 1 1 0", "the distance of absorb must be"},
        {"thin 1", "unexpected '1'"},
        {"key 0 thin", "not an attribute that a key can set"},
        {"metallic 1", "did you mean 'metal'?"},
        {"map normals a.png", "did you mean 'normal'?"},
        {"map normal checker", "write 'map bump checker'"},
        {"map rough checker mix 2", "mix must be from 0 to 1"}};
    assert_faults(*state, "cube", faults, ARRAY_COUNT(faults));
}

static void the_new_words_are_still_names(void **state) {
    const struct movie *movie = stage_load(
        *state,
        "metal\n1\n1\nsheen\nthin\ncube\n0\nlet ior 1.25\nlet absorb 2\nclock clearcoat scale 2\n"
        "object metal sheen\nglass (ior)\nat (absorb)\nobject thin metal\nparent metal\nlookat "
        "sheen\n"
        "clock clearcoat\nmove to metal time 1\ninterpolate metal.rough key 0 value 1\n");
    struct look look = movie_pose_object(movie, 2, 0).look;
    assert_true(look.glass_index == 1.25f && look.rough == 1 && !look.is_thin &&
                !look.is_metal_rough);
}

static void write_grey(struct stage *stage) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 1, .height = 1};
    assert_true(png_image_write_to_file(&image, scratch_path(&stage->scratch, "g.png"), 0,
                                        (uint8_t[]){51}, 0, NULL));
}

/* The byte 51 is 0.2 as data, and 0.0331 as an sRGB colour. */
static void maps_are_data_but_for_light(void **state) {
    struct stage *stage = *state;
    write_grey(stage);
    struct object_pose pose = pose_of_cube(stage,
                                           "map metal g.png\nmap rough g.png\nmap alpha g.png\nmap "
                                           "light g.png\nintensity 2\nmap normal g.png mix -2",
                                           0);
    struct material own = look_apply(&pose.look, material_default());
    struct material material = texturing_material(
        &(struct texturing){stage->movie->meshes[0], &own, &pose.layers}, &(struct mesh_point){0});
    assert_triple(((float[]){material.metal, material.rough, material.alpha}), 0.2, 0.2, 0.2,
                  FLOAT_ERROR);
    assert_near(material.emission.x, 2 * 0.0331048, FLOAT_ERROR);
    assert_true(pose.layers.items[4].kind == LAYER_NORMAL && pose.layers.items[4].mix == -2);
    assert_near(texture_texel(pose.layers.items[4].texture, 0, 0).color.x, 0.2, FLOAT_ERROR);
    assert_false(stage->movie->has_default_light);
}

static void a_map_of_light_lends_no_light_without_itself(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n1\nobject a cube\nmap light checker\nobject b a\nobject c a\nmap "
                           "bump checker\nobject d a\nlight 3 0 0\n");
    assert_triple(movie_pose_object(movie, 1, 0).look.light.axis, 1, 1, 1, 0);
    assert_triple(movie_pose_object(movie, 2, 0).look.light.axis, -1, -1, -1, 0);
    assert_triple(movie_pose_object(movie, 3, 0).look.light.axis, 3, 0, 0, 0);
}

/* What an instance of the first object reports when it goes from one time to another. */
static unsigned changes_seen(const struct movie *movie) {
    struct bsdf bsdf = {0};
    struct material material = {0};
    struct instance instance = {.mesh = movie->meshes[0], .bsdfs = &bsdf, .materials = &material};
    unsigned changes = 0;
    for (int step = 1; step <= 2; step++) {
        struct object_pose pose = movie_pose_object(movie, 0, step / 3.0);
        changes = instance_set_pose(&instance, &pose, (double[3]){0});
    }
    return changes;
}

static void what_animates_is_foreseen_and_seen(void **state) {
    static const struct {
        const char *lines;
        unsigned changes;
    } cases[] = {{"metal 1\nior 2\nclearcoat 1 1\nsheen 1 1 1 1\nmap light checker", 0},
                 {"metal (t)", CHANGE_OPTICS},
                 {"ior (1+t)", CHANGE_OPTICS},
                 {"clearcoat (t)", CHANGE_OPTICS},
                 {"clearcoat 1 (t)", CHANGE_OPTICS},
                 {"sheen 1 (t) 1", CHANGE_OPTICS},
                 {"sheen 1 1 1 (t)", CHANGE_OPTICS},
                 {"glass 2\nabsorb (t) 1 1 1", CHANGE_OPTICS},
                 {"glass 2\nabsorb .5 1 1 (1+t)", CHANGE_OPTICS},
                 {"metal 1\ncolor (t) 1 1", CHANGE_COLOR | CHANGE_OPTICS},
                 {"map metal checker\ncolor (t) 1 1", CHANGE_COLOR | CHANGE_OPTICS},
                 {"map metal checker at (t) 0", CHANGE_OPTICS},
                 {"metal 0\nmap rough checker at (t) 0", CHANGE_OPTICS},
                 {"map alpha checker at (t) 0", CHANGE_OPTICS},
                 {"map light checker at (t) 0", CHANGE_LIGHT}};
    struct stage *stage = *state;
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        (void)pose_of_cube(stage, cases[index].lines, 0);
        assert_int_equal(stage->movie->objects[0].changes, cases[index].changes);
        assert_int_equal(changes_seen(stage->movie) != 0, cases[index].changes != 0);
    }
}

static void a_slab_that_absorbs_is_no_pane(void **state) {
    struct stage *stage = *state;
    for (int absorbs = 0; absorbs <= 1; absorbs++) {
        struct object_pose pose = pose_of_cube(
            stage,
            absorbs ? "size 1 1 .01\nglass 1.5\nabsorb .5 1 1 .01" : "size 1 1 .01\nglass 1.5", 0);
        struct bsdf bsdf = {0};
        struct material material = {0};
        struct instance instance = {
            .mesh = stage->movie->meshes[0], .bsdfs = &bsdf, .materials = &material};
        (void)instance_set_pose(&instance, &pose, (double[3]){0});
        assert_int_equal(bsdf.is_pane, !absorbs);
    }
}

static void what_has_nothing_to_act_on_gets_a_note(void **state) {
    static const struct fault notes[] = {
        {"thin", "'thin' has no effect on 'a', which has no 'glass'"},
        {"absorb 1 0 0 1", "'absorb' has no effect on 'a', which has no 'glass'"},
        {"glass 2\nthin\nabsorb 1 0 0 1", "whose glass is thin"},
        {"glass 2\nior 2", "'ior' has no effect on 'a', whose 'glass' gives the index"},
        {"clearcoat 1\nrough .5", "'rough' has no effect"},
        {"map rough checker", "'map rough' has no effect"},
        {"metal 1\nmap reflect checker", "no 'mirror' to scale"},
        {"unlit\nsheen 1 1 1", "'sheen' has no effect on 'a', which is 'unlit'"},
        {"ior 2\nrough .5\nmap rough checker", NULL},
        {"glass 2\nabsorb 1 0 0 1", NULL},
        {"glass 2\nthin", NULL},
        {"map light checker\nintensity 2", NULL},
        {"thin\nabsorb 1 0 0 1\nobject b a", NULL}};
    struct stage *stage = *state;
    for (size_t index = 0; index < ARRAY_COUNT(notes); index++) {
        (void)pose_of_cube(stage, notes[index].line, 0);
        messages_clear(&stage->messages);
        idle_find(stage->movie, &stage->messages);
        assert_int_equal(stage->messages.count, notes[index].cause != NULL);
        if (notes[index].cause)
            assert_message(stage, 0, MESSAGE_NOTE, 3, notes[index].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(metal_ior_or_a_map_of_metal_gives_a_coat),
        STAGE_TEST(every_number_takes_keys_formulae_and_interpolations),
        STAGE_TEST(a_layer_keeps_the_meshs_roughness_and_replaces_its_map),
        STAGE_TEST(mirror_and_glass_replace_a_files_model),
        STAGE_TEST(a_copys_own_word_wins_over_its_prototypes),
        STAGE_TEST(metal_with_mirror_is_blamed_on_the_later_line),
        STAGE_TEST(bad_values_are_refused),
        STAGE_TEST(the_new_words_are_still_names),
        STAGE_TEST(maps_are_data_but_for_light),
        STAGE_TEST(a_map_of_light_lends_no_light_without_itself),
        STAGE_TEST(what_animates_is_foreseen_and_seen),
        STAGE_TEST(a_slab_that_absorbs_is_no_pane),
        STAGE_TEST(what_has_nothing_to_act_on_gets_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
