/* Model files that move: their clips, morphs, lamps and cameras, in scripts and as whole shots. */
#include <jansson.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/scene/shape.h"
#include "tests/support/gltf_text.h"
#include "tests/support/program.h"
#include "tests/support/set.h"

#define CARD_MESH "'meshes':[" GLTF_STRIP(GLTF_CARD, "") "]"
#define PAINTED_CARD "'meshes':[" GLTF_STRIP(GLTF_CARD, ",'material':0") "]"
#define CLIP(name, keys, target)                                                                   \
    "{'name':'" name "','samplers':[{" keys "}],'channels':[{'sampler':0,'target':{" target "}}]}"
#define POINTER(path)                                                                              \
    "'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" path "'}}"
#define LAMP(members) "'extensions':{'KHR_lights_punctual':{'lights':[{" members "}]}}"
#define HAS_LAMP "'extensions':{'KHR_lights_punctual':{'light':0}}"
#define SLIDE "'node':0,'path':'translation'"
#define FRONT_CAMERA "object view camera\nat 0 -10 0\n"

/* A card on an arm, whose right edge is at x = 1 at rest. */
static const char puppet[] =
    "'nodes':[{'name':'arm','children':[1]},{'name':'card','mesh':0}],'meshes':[{'extras':{'"
    "targetNames':['wide']},'primitives':[{'mode':5,'attributes':{" GLTF_CARD "},"
    "'targets':[{'POSITION':<f3 0 0 0 10 0 0 0 0 0 10 0 0>}]}]}],'animations':[" CLIP(
        "slide", "'input':<f1 0 2>,'output':<f3 0 0 0 4 0 0>",
        SLIDE) "," CLIP("hop",
                        "'input':<f1 0 0.1 1>,'output':<f3 0 0 0 5 0 0 0 0 "
                        "0>,'interpolation':'STEP'",
                        SLIDE) "," CLIP("ease",
                                        "'input':<f1 0 2>,'output':<f3 0 0 0 0 0 0 3 0 0 1 0 0 4 0 "
                                        "0 0 0 0>,'interpolation':'CUBICSPLINE'",
                                        SLIDE) "," CLIP("turn",
                                                        "'input':<f1 0 1>,'output':<f4 0 0 0 1 0 "
                                                        "-.70710678 0 -.70710678>",
                                                        "'node':0,'path':'rotation'") "," CLIP("",
                                                                                               "'in"
                                                                                               "put"
                                                                                               "':<"
                                                                                               "f1 "
                                                                                               "0 "
                                                                                               "1>,"
                                                                                               "'ou"
                                                                                               "tpu"
                                                                                               "t':"
                                                                                               "<f1"
                                                                                               " 0 "
                                                                                               "0."
                                                                                               "4>",
                                                                                               "'no"
                                                                                               "de'"
                                                                                               ":1,"
                                                                                               "'pa"
                                                                                               "th'"
                                                                                               ":'"
                                                                                               "wei"
                                                                                               "ght"
                                                                                               "s'") "]";

/* The caller releases the result. */
static json_t *parse(struct program_result result) {
    assert_ends(result, 0, "");
    json_t *scene = json_loads(result.output, 0, NULL);
    assert_non_null(scene);
    return scene;
}

static json_t *last_object(const json_t *scene, const char *key) {
    const json_t *objects = json_object_get(scene, "objects");
    return json_object_get(json_array_get(objects, json_array_size(objects) - 1), key);
}

static double item_of(const json_t *array, size_t index) {
    return json_number_value(json_array_get(array, index));
}

static double right_edge(struct set *set, double time) {
    struct shot shot = movie_shot(set_movie(set));
    double right = -INFINITY;
    for (uint32_t index = 0; index < shot.object_count; index++) {
        struct shape shape = {0};
        struct error err;
        struct object_pose pose = shot.pose_object(shot.source, index, time);
        if (shot_object(&shot, index).kind != OBJECT_SURFACE || !pose.visible)
            continue;
        assert_true(shape_set_time(&shape, &shot, index, time, &err));
        for (uint32_t vertex = 0; vertex < shape.mesh->vertex_count; vertex++) {
            double own[3], point[3];
            for (int axis = 0; axis < 3; axis++)
                own[axis] = shape.mesh->origin[axis] + shape.mesh->positions[vertex].axis[axis];
            transform_point(&pose.to_world, own, point);
            right = fmax(right, point[0]);
        }
        shape_clear(&shape);
    }
    return right;
}

static void clips_and_morphs_follow_the_statements(void **state) {
    struct set *set = *state;
    static const struct {
        const char *lines;
        double time, right;
    } cases[] = {
        {"", 1, 1},
        {"play slide", 0.5, 2},
        {"play SLIDE", 2.5, 2},
        {"play 1 once", 2.5, 5},
        {"play slide start 1 speed 2", 1.25, 2},
        {"play slide start 1", 0.5, 1},
        {"play slide speed -1 once", 0.5, 4},
        {"play slide\nsize 2\nat 1 0 0", 0.5, 5},
        {"play slide\nvisible 9 9\nobject copy a", 0.5, 2},
        {"play slide\nvisible 9 9\nobject copy a\nplay none", 0.5, 1},
        {"play hop", 0.09, 1},
        {"play hop", 0.1, 6}, /* as a float, the key is a little later */
        {"play ease", 1, 1 + 2 + 2 * (3 - 1) / 8.0},
        {"play turn", 2.0 / 3, 0.5}, /* 60 degrees, by the shorter arc */
        {"play 5", 0.5, 3},
        {"play all", 2.0, 1}, /* all loop together */
        {"morph wide 0.5", 0, 6},
        {"play 5\nmorph 1 (t/5)", 0.5, 2},
        {"key 0 morph wide 0\nkey 2 morph wide 1 at 1 0 0", 1, 7},
    };
    gltf_text_write(&set->scratch, "a.gltf", puppet);
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        set_begin(set, 2);
        set_add(set, "object a a.gltf\n%s\n", cases[index].lines);
        double right = right_edge(set, cases[index].time);
        if (!(fabs(right - cases[index].right) < 1e-5))
            fail_msg("%s\ngives %g at %g", cases[index].lines, right, cases[index].time);
    }
}

/* The corner at x = 2 is shared equally by a joint that stays and one that turns about x = 1. The
 * triangle has no area until its morph opens it. */
static void a_skin_blends_its_joints_after_its_morphs(void **state) {
    struct set *set = *state;
    gltf_text_write(
        &set->scratch, "a.gltf",
        "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{'translation':[1,0,0]}],'skins':[{'joints':"
        "[1,2],'inverseBindMatrices':"
        "<f16 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 0 0 1 0 0 0 0 1 0 -1 0 0 "
        "1>}],'meshes':[" GLTF_STRIP(
            "'POSITION':<f3 0 0 0 0 0 0 0 1 0>,'JOINTS_0':<B4 0 0 0 0 0 1 0 0 0 0 0 "
            "0>,'WEIGHTS_0':<f4 1 0 0 0 .5 .5 0 0 1 0 0 0>",
            ",'targets':[{'POSITION':<f3 0 0 0 2 0 0 0 0 0>}]") "],'animations':[" CLIP("bend",
                                                                                        "'input':<"
                                                                                        "f1 0 "
                                                                                        "1>,'"
                                                                                        "output':<"
                                                                                        "nh4 0 0 0 "
                                                                                        "32767 0 0 "
                                                                                        "23170 "
                                                                                        "23170>",
                                                                                        "'node':2,'"
                                                                                        "path':'"
                                                                                        "rotation'") "]");
    set_add(set, "object a a.gltf\nplay bend once\nmorph 1 1\nsmooth\n");
    assert_near(right_edge(set, 0), 2, 1e-6);
    assert_near(right_edge(set, 1), 1.5, 1e-6);
}

static void shared_meshes_stay_instances_and_the_rest_merges(void **state) {
    struct set *set = *state;
    char members[2048] =
        "'nodes':[{'mesh':0},{'mesh':0,'translation':[0,0,1]},{'mesh':1},{'mesh':1,'translation':["
        "0,0,1]},{'mesh':1,'translation':[0,0,2]}],'meshes':[" GLTF_STRIP(
            GLTF_CARD, "") ",{'primitives':[{'mode':5,'attributes':{'POSITION':<f3";
    for (int vertex = 0; vertex < 42; vertex++)
        (void)snprintf(members + strlen(members), sizeof members - strlen(members), " %d %d 0%s",
                       vertex / 2, vertex % 2, vertex < 41 ? "" : ">}}]}]");
    gltf_text_write(&set->scratch, "a.gltf", members);
    set_add(set, "object a a.gltf\nkey 0 at 0 0 0\nkey 1 at 1 0 0\nobject child cube\nparent a\nat "
                 "30 0 0\n");
    const struct movie *movie = set_movie(set);
    assert_int_equal(movie->object_count, 2 + 3);
    assert_int_equal(movie->mesh_count, 3);
    assert_int_equal(movie->objects[4].changes, CHANGE_PLACEMENT);
    assert_near(right_edge(set, 1), 31.5, 1e-6);
}

static void pointers_drive_materials_and_visibility(void **state) {
    struct set *set = *state;
    gltf_text_write(
        &set->scratch, "a.gltf",
        "'nodes':[{'mesh':0}]," PAINTED_CARD
        ",'materials':[{'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':2}}}],'"
        "animations':[" CLIP(
            "glow", "'input':<f1 0 1>,'output':<f3 0 0 0 .4 .2 0>",
            POINTER(
                "/materials/0/emissiveFactor")) "," CLIP("go",
                                                         "'input':<f1 0 1>,'output':<B1 1 "
                                                         "0>,'interpolation':'STEP'",
                                                         POINTER(
                                                             "/nodes/0/extensions/"
                                                             "KHR_node_visibility/visible")) "]");
    set_begin(set, 3);
    set_add(set, "object a a.gltf\nplay all once\n" FRONT_CAMERA "lens 5\n");
    const float reds[] = {0, 0.4f, 0};
    for (uint32_t frame = 1; frame <= 3; frame++)
        assert_near(image_whole_range(set_draw(set, frame, 4, 4)).mean.x, reds[frame - 1], 1e-3);
}

/* Each hangs 2 above the origin, and points down. The scale of its node does not count. */
static void lamps_shine_at_683_to_the_unit(void **state) {
    struct set *set = *state;
    static const struct {
        const char *lamp, *lines;
        float x, irradiance;
    } cases[] = {
        {"'type':'point','intensity':2732", "", 0, 1},
        {"'type':'point','intensity':2732", "at 0 0 2", 0, 0.25f},
        {"'type':'point','intensity':2732,'range':1.5", "", 0, 0},
        {"'type':'point','intensity':2732", "lamps off", 0, 0},
        {"'type':'spot','intensity':2732,'spot':{'innerConeAngle':0.1,'outerConeAngle':0.3}", "", 0,
         1},
        {"'type':'spot','intensity':2732,'spot':{'innerConeAngle':0.1,'outerConeAngle':0.3}", "", 1,
         0},
        {"'type':'directional','intensity':1366,'color':[0.5,1,1]", "angle 60 0 0", 7, 0.5f},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        char members[512];
        (void)snprintf(
            members, sizeof members,
            "'nodes':[{'translation':[0,2,0],'rotation':[-1,0,0,1],'scale':[3,3,3]," HAS_LAMP
            "}]," LAMP("%s"),
            cases[index].lamp);
        gltf_text_write(&set->scratch, "a.gltf", members);
        set_begin(set, 1);
        set->options.level = LEVEL_DIRECT;
        set_add(set, "sky 0 0 0\nobject floor quad\nat 0 0 -1\nobject rig a.gltf\n%s\n",
                cases[index].lines);
        assert_near(set_probe(set, vec3_make(cases[index].x, 0, 0), vec3_make(0, 0, 1)).x,
                    cases[index].irradiance, 1e-3);
    }
}

#define GLOWING                                                                                    \
    "'materials':[{'doubleSided':true,'emissiveFactor':[1,1,1],'pbrMetallicRoughness':{'"          \
    "baseColorFactor':[0,0,0,1]}}]"

/* A square of side 2 gives 0.2395 of a hemisphere's light at the distance 2. */
static void a_double_sided_lamp_shines_behind_unless_it_is_closed(void **state) {
    struct set *set = *state;
    gltf_text_write(&set->scratch, "a.gltf", "'nodes':[{'mesh':0}]," PAINTED_CARD "," GLOWING);
    set->options.level = LEVEL_DIRECT;
    set_add(set, "object a a.gltf\nobject floor quad\nsize 50\nat 0 0 -9\nobject view camera\nat 0 "
                 "10 0\nlens 5\n");
    assert_within(set_probe(set, vec3_make(0, 2, 0), vec3_make(0, -1, 0)).x, 0.2395 * PI, 0.01);
    assert_all_within(image_whole_range(set_draw(set, 1, 4, 4)), 1, 0.01);
    gltf_text_write(&set->scratch, "a.gltf",
                    "'nodes':[{'mesh':0}],'meshes':[" GLTF_STRIP(
                        "'POSITION':<f3 1 1 1 1 -1 -1 -1 1 -1 -1 -1 1>",
                        ",'indices':<B1 0 1 2 3 0 1>,'material':0") "]," GLOWING);
    for (int is_inside = 0; is_inside < 2; is_inside++) {
        set_begin(set, 1);
        set_add(set, "object a a.gltf\nsize %d\n" FRONT_CAMERA, is_inside ? 100 : 1);
        assert_int_equal(set_movie(set)->meshes[0]->materials->emits_behind, is_inside);
    }
}

/* Two squares of one size, near and far, each fill a quarter of the picture. */
static void a_parallel_camera_ignores_distance(void **state) {
    struct set *set = *state;
    const enum level levels[] = {LEVEL_FLAT, LEVEL_TWO_PASS, LEVEL_PATH};
    for (size_t index = 0; index < ARRAY_COUNT(levels); index++) {
        set_begin(set, 1);
        set->options.level = levels[index];
        set->options.path_sample_count = 4;
        set_add(set, "sky 0 0 0\n" FRONT_CAMERA "ortho 4\n");
        set_add_quad(set, FACING_MINUS_Y, vec3_make(-1, -9, 1), vec3_all(2), "unlit\ncolor 1 1 1");
        set_add_quad(set, FACING_MINUS_Y, vec3_make(1, 90, -1), vec3_all(2), "unlit\ncolor 1 1 1");
        const struct image *image = set_draw(set, 1, 8, 8);
        assert_all_within(image_range(image, 0, 0, 4, 4), 1, 0.01);
        assert_all_within(image_range(image, 4, 4, 4, 4), 1, 0.01);
        assert_true(image_range(image, 4, 0, 4, 4).most < 0.25f);
    }
}

static void a_file_is_a_whole_shot(void **state) {
    struct scratch *scratch = &((struct set *)*state)->scratch;
    gltf_text_write(
        scratch, "a.gltf",
        "'nodes':[{'mesh':0},{'name':'near','camera':0,'translation':[0,0,5]},{'name':'plan','"
        "camera':1,'translation':[0,0,5]}]," CARD_MESH
        ",'cameras':[{'type':'perspective','perspective':{'yfov':1,'aspectRatio':2}},{'name':'top',"
        "'type':'orthographic','orthographic':{'xmag':3,'ymag':3}}],'animations':[" CLIP(
            "slide", "'input':<f1 0 0.25>,'output':<f3 0 0 0 1 0 0>",
            SLIDE) "," CLIP("zoom", "'input':<f1 0 0.4166666>,'output':<f1 1 0.5>",
                            POINTER("/cameras/0/perspective/yfov")) "]");
    struct program_result result = PROGRAM_RUN(scratch, "check", "a.gltf", "--strict");
    assert_ends(result, 0, "its clips are 'slide' (0.25 s), 'zoom' (0.417 s)");
    assert_contains(result.output, "11 frames of 640x320");
    assert_contains(
        PROGRAM_RUN(scratch, "check", "a.gltf", "--fps=8", "--play=slide", "--camera=plan").output,
        "3 frames of 640x640");
    json_t *scene = parse(PROGRAM_RUN(scratch, "inspect", "a.gltf", "--frame=11")),
           *camera = json_object_get(scene, "camera");
    assert_near(json_number_value(json_object_get(camera, "lens")), 90 / PI, 1e-4);
    assert_near(item_of(json_object_get(camera, "position"), 1), -5, 1e-12);
    assert_near(item_of(json_object_get(camera, "direction"), 1), 1, 1e-12);
    assert_near(item_of(json_object_get(camera, "up"), 2), 1, 1e-12);
    assert_near(item_of(last_object(scene, "bounds"), 3), 2, 1e-6);
    assert_string_equal(json_string_value(json_array_get(last_object(scene, "clips"), 1)), "zoom");
    json_decref(scene);
    scratch_write(scratch, "a.movie", "t\n1\nobject a a.gltf\nsize 2\n" FRONT_CAMERA);
    assert_contains(PROGRAM_RUN(scratch, "inspect", "a.movie").output, "\"view\"");
    scene = parse(PROGRAM_RUN(scratch, "inspect", "a.movie", "--camera=top"));
    assert_near(json_number_value(json_object_get(json_object_get(scene, "camera"), "ortho")), 12,
                1e-9);
    json_decref(scene);
    assert_ends(PROGRAM_RUN(scratch, "check", "a.gltf", "--camera=far"), 2,
                "there are 'near', 'plan'");
#define STILL(...)                                                                                 \
    PROGRAM_RUN(scratch, "render", "a.gltf", "--size=8x4", "--level=flat", "--resume", "-o",       \
                "out/still.png", __VA_ARGS__)
    assert_ends(STILL("--camera=near"), 0, "keeping 0 of 1");
    assert_ends(STILL("--camera=plan"), 0, "keeping 0 of 1");
    assert_ends(STILL("--camera=plan"), 0, "keeping 1 of 1");
    assert_ends(STILL("--sky=none.hdr"), 2, "none.hdr");
}

static void wrong_names_list_the_right_ones(void **state) {
    struct scratch *scratch = &((struct set *)*state)->scratch;
    gltf_text_write(scratch, "a.gltf", puppet);
    scratch_write(scratch, "a.movie",
                  "t\n1\nobject a a.gltf\nplay run\nmorph tall 1\nobject b cube\nplay 1\n");
    struct program_result result = PROGRAM_RUN(scratch, "check", "a.movie");
    assert_ends(result, 2,
                "a.movie:4: error: 'a' has no clip 'run'; its clips are 'slide' (2 s), 'hop'");
    assert_contains(result.errors,
                    "a.movie:5: error: 'a' has no morph target 'tall'; it has 'wide'");
    assert_contains(result.errors, "a.movie:7: error: 'b' has no clips");
    json_t *scene = parse(PROGRAM_RUN(scratch, "inspect", "a.gltf", "--time=1"));
    assert_near(item_of(last_object(scene, "bounds"), 3), 3,
                1e-6); /* without a camera, the first clip */
    assert_string_equal(json_string_value(json_array_get(last_object(scene, "parts"), 1)), "card");
    json_decref(scene);
}

/* Two of its parts cross each other, and both cross the wall. */
static void a_model_is_one_object_in_contacts(void **state) {
    struct scratch *scratch = &((struct set *)*state)->scratch;
    gltf_text_write(
        scratch, "a.gltf",
        "'nodes':[{'mesh':0},{'mesh':0,'rotation':[1,0,0,2]}]," CARD_MESH
        ",'animations':[" CLIP("slide", "'input':<f1 0 1>,'output':<f3 0 0 0 .1 0 0>", SLIDE) "]");
    scratch_write(scratch, "a.movie",
                  "t\n3\nobject a a.gltf\nplay 1 once\nkey 0 at 0 0 0\nkey 1 at .1 0 0\nobject "
                  "wall quad\nsize 9\nangle 0 90 0\n");
    assert_string_equal(PROGRAM_RUN(scratch, "check", "a.movie", "--contacts", "--quiet").output,
                        "contact: 'a' passes through 'wall' in frames 1-3\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(clips_and_morphs_follow_the_statements),
        SET_TEST(a_skin_blends_its_joints_after_its_morphs),
        SET_TEST(shared_meshes_stay_instances_and_the_rest_merges),
        SET_TEST(pointers_drive_materials_and_visibility),
        SET_TEST(lamps_shine_at_683_to_the_unit),
        SET_TEST(a_double_sided_lamp_shines_behind_unless_it_is_closed),
        SET_TEST(a_parallel_camera_ignores_distance),
        SET_TEST(a_file_is_a_whole_shot),
        SET_TEST(wrong_names_list_the_right_ones),
        SET_TEST(a_model_is_one_object_in_contacts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
