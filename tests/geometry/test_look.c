#include "tests/geometry/movie_checks.h"

/* From the prototype's own colour at time 0 to blue, half transparent, at time 1. */
#define FADE "2\n0 -1 -1 -1 -1 0 0 0 0 0 0\n1 0 0 1 .5 0 0 0 0 0 0\n"

static struct material material_at(const struct movie *movie, uint32_t index, double time,
                                   struct material own) {
    struct look look = movie_pose_object(movie, index, time).look;
    return look_apply(&look, own);
}

static void no_look_leaves_the_material_alone(void **state) {
    const struct movie *movie = stage_load(*state, "t\n1\nobject a cube\n");
    struct material own = {.color = vec3_make(.1f, .2f, .3f),
                           .vertex_color_share = vec3_all(1),
                           .alpha = .4f,
                           .emission = vec3_all(5),
                           .tint = vec3_all(1),
                           .mirror = vec3_all(.6f),
                           .rough = .7f,
                           .ior = 1.8f,
                           .transmission = .5f,
                           .absorption = vec3_all(2),
                           .metal = .3f,
                           .clearcoat = .2f,
                           .clearcoat_rough = .1f,
                           .sheen = vec3_all(.4f),
                           .sheen_rough = .8f,
                           .is_metal_rough = true,
                           .is_thin = true,
                           .translucent = .9f};
    struct material result = material_at(movie, 0, 0, own);
    assert_memory_equal(&result, &own, offsetof(struct material, is_unlit) + sizeof own.is_unlit);
}

static void minus_one_blends_from_a_prototypes_grey(void **state) {
    const struct movie *movie = stage_load(*state, "t\n1\n1\na\n\ncube\n" FADE);
    assert_triple(movie_pose_object(movie, 0, 0).look.color, -1, -1, -1, 0);
    assert_triple(movie_pose_object(movie, 0, 0.25).look.color, 0.6, 0.6, 0.85, FLOAT_ERROR);
    assert_near(material_at(movie, 0, 0.25, material_default()).alpha, 0.875, FLOAT_ERROR);
}

static void minus_one_blends_from_each_material_and_vertex(void **state) {
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "m.mtl", "newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\n");
    scratch_write(&stage->scratch, "m.obj",
                  "mtllib m.mtl\nusemtl red\n" TRIANGLE_OBJ "usemtl green\nf 3 2 1\n");
    const struct movie *movie = stage_load(stage, "t\n1\n1\na\n\nm.obj\n" FADE);
    struct material own = {.color = vec3_make(1, 0, 0), .alpha = 1};
    assert_triple(material_at(movie, 0, 0.25, own).color.axis, 0.75, 0, 0.25, FLOAT_ERROR);

    own = (struct material){.color = vec3_all(1), .vertex_color_share = vec3_all(1)};
    struct material blended = material_at(movie, 0, 0.25, own);
    double vertex = 0.4, shown[3];
    for (int axis = 0; axis < 3; axis++)
        shown[axis] =
            blended.color.axis[axis] * (1 + blended.vertex_color_share.axis[axis] * (vertex - 1));
    assert_triple(shown, 0.3, 0.3, 0.55, FLOAT_ERROR);
    assert_triple(material_at(movie, 0, 1, own).vertex_color_share.axis, 0, 0, 0, 0);
}

static void glass_is_white_unless_it_has_a_colour(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n1\nobject a sphere\nglass 1.5\nobject b a\ncolor .8 .8 .8\n");
    assert_triple(material_at(movie, 0, 0, material_default()).color.axis, 1, 1, 1, 0);
    assert_near(material_at(movie, 1, 0, material_default()).color.x, 0.8, FLOAT_ERROR);
    struct material red = {.color = vec3_make(1, 0, 0)};
    assert_triple(material_at(movie, 0, 0, red).color.axis, 1, 0, 0, 0);
}

static void an_earlier_object_lends_shape_and_look_but_not_motion(void **state) {
    const struct movie *movie = stage_load(
        *state, "t\n1\n2\na\n\ncone\n2\n0 1 0 0 1 5 5 5 0 0 90\n1 0 0 0 1 5 5 5 0 0 90\n"
                "b\n\nA\n" FADE "object c b\nobject a\nsize 2\nmirror .5\nkey 0 size 7\n");
    assert_int_equal(movie->mesh_count, 1);
    struct object_pose pose = movie_pose_object(movie, 2, 0.5);
    assert_position(pose, 0, 0, 0);
    assert_column(pose, 0, 2, 0, 0);
    assert_triple(pose.look.color, 0.25, 0, 0.5, FLOAT_ERROR);
    assert_near(pose.look.mirror.x, 0.5, 0);
    assert_true(movie_pose_object(movie, 2, 9).visible);
    assert_int_equal(movie->objects[2].changes, CHANGE_COLOR | CHANGE_OPTICS);
}

static void a_line_of_blends_has_a_limit(void **state) {
    char script[16384] = "t\n1\n102\nn0\n\ncube\n" FADE;
    for (int index = 1; index < 102; index++)
        (void)snprintf(script + strlen(script), 128, "n%d\n\nn%d\n" FADE, index, index - 1);
    assert_refused(*state, script, 4 + 101 * 6, "more than 100 earlier objects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(no_look_leaves_the_material_alone),
        STAGE_TEST(minus_one_blends_from_a_prototypes_grey),
        STAGE_TEST(minus_one_blends_from_each_material_and_vertex),
        STAGE_TEST(glass_is_white_unless_it_has_a_colour),
        STAGE_TEST(an_earlier_object_lends_shape_and_look_but_not_motion),
        STAGE_TEST(a_line_of_blends_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
