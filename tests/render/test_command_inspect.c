#include <jansson.h>
#include <math.h>

#include "render/app/cli/json_output.h"
#include "tests/support/check.h"
#include "tests/support/program.h"

/* The caller releases the result. */
static json_t *inspect(struct scratch *scratch, const char *script, const char *option) {
    scratch_write(scratch, "a.movie", script);
    struct program_result result = PROGRAM_RUN(scratch, "inspect", "a.movie", option);
    assert_ends(result, 0, "");
    json_t *scene = json_loads(result.output, 0, NULL);
    assert_non_null(scene);
    return scene;
}

static json_t *object_field(const json_t *scene, size_t index, const char *key) {
    return json_object_get(json_array_get(json_object_get(scene, "objects"), index), key);
}

/* A NaN stands for null. */
static void assert_numbers(const json_t *array, const double *expected, size_t count) {
    assert_int_equal(json_array_size(array), count);
    for (size_t index = 0; index < count; index++) {
        const json_t *item = json_array_get(array, index);
        assert_true(isnan(expected[index]) ? json_is_null(item) : json_is_number(item));
        if (json_is_number(item))
            assert_near(json_number_value(item), expected[index], 1e-7);
    }
}

static void scene_is_shown_at_the_frame_or_time(void **state) {
    static const char script[] = "A sliding box\n5\nobject view camera\nat 0 -4 3\nlens 40\n"
                                 "object box cube\nsize 1 2 3\nangle 0 0 90\ncolor 1 0 0.2\n"
                                 "key 0 at 0 0 0\nkey 1 at 4 0 0\n";
    json_t *scene = inspect(*state, script, "--frame=2");
    assert_near(json_number_value(json_object_get(scene, "time")), 0.25, 0);
    const json_t *camera = json_object_get(scene, "camera");
    assert_string_equal(json_string_value(json_object_get(camera, "name")), "view");
    assert_numbers(json_object_get(camera, "position"), (double[]){0, -4, 3}, 3);
    assert_numbers(json_object_get(camera, "direction"), (double[]){0, 0.8, -0.6}, 3);
    assert_numbers(json_object_get(camera, "up"), (double[]){0, 0.6, 0.8}, 3);
    assert_near(json_number_value(json_object_get(camera, "lens")), 40, 0);

    assert_int_equal(json_array_size(json_object_get(scene, "objects")), 1);
    assert_string_equal(json_string_value(object_field(scene, 0, "name")), "box");
    assert_true(json_is_true(object_field(scene, 0, "visible")));
    assert_numbers(object_field(scene, 0, "matrix"),
                   (double[]){0, -2, 0, 1, 1, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1}, 16);
    assert_numbers(object_field(scene, 0, "color"), (double[]){1, 0, 0.2, 1}, 4);
    assert_int_equal(json_integer_value(object_field(scene, 0, "triangles")), 12);
    assert_near(json_number_value(object_field(scene, 0, "area")), 22, 1e-12);
    assert_numbers(object_field(scene, 0, "bounds"), (double[]){0, -0.5, -1.5, 2, 0.5, 1.5}, 6);

    json_t *by_time = inspect(*state, script, "--time=0.25");
    assert_true(json_equal(scene, by_time));
    json_decref(by_time);
    json_decref(scene);
}

static void map_coordinates_keep_their_digits(void **state) {
    scratch_write(*state, "far.obj",
                  "v 500000.01 4000000.01 0\nv 500000.02 4000000.01 0\nv 500000.01 4000000.03 0\n"
                  "f 1 2 3\n");
    json_t *scene = inspect(*state, "Far\n1\nobject site far.obj\nsize -2 1 1\n", NULL);
    assert_near(json_number_value(object_field(scene, 0, "area")), 2e-4, 1e-10);
    assert_numbers(object_field(scene, 0, "bounds"),
                   (double[]){-1000000.04, 4000000.01, 0, -1000000.02, 4000000.03, 0}, 6);
    assert_true(json_is_null(object_field(scene, 0, "color")));
    json_decref(scene);
}

static void channels_left_to_the_mesh_show_its_value_or_null(void **state) {
    scratch_write(*state, "two.mtl", "newmtl a\nKd 1 0.5 0\nnewmtl b\nKd 0 0.5 1\n");
    scratch_write(*state, "two.obj",
                  "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                  "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 4\n");
    json_t *scene = inspect(*state,
                            "Own colours\n1\n2\n"
                            "part\n\ntwo.obj\n1\n0 0.25 -1 -1 -1 0 0 0 0 0 0\n"
                            "whole\n\ntwo.obj\n1\n0 -1 -1 -1 1 0 0 0 0 0 0\n",
                            NULL);
    assert_numbers(object_field(scene, 0, "color"), (double[]){0.25, 0.5, NAN, 1}, 4);
    assert_true(json_is_null(object_field(scene, 1, "color")));
    json_decref(scene);
}

static void point_has_a_place_and_a_name_stays_text(void **state) {
    json_t *scene = inspect(*state, "A point\n1\nobject <\xc3\xa9\\> point\nat 1 2 3\n", NULL);
    assert_string_equal(json_string_value(object_field(scene, 0, "name")), "<\xc3\xa9\\>");
    assert_true(json_is_integer(object_field(scene, 0, "triangles")));
    assert_numbers(object_field(scene, 0, "bounds"), (double[]){1, 2, 3, 1, 2, 3}, 6);
    json_decref(scene);
}

static void text_that_is_not_utf8_still_gives_json(void **state) {
    (void)state;
    json_t *text = json_from_text("caf\xe9");
    assert_string_equal(json_string_value(text), "caf?");
    json_decref(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(scene_is_shown_at_the_frame_or_time),
        SCRATCH_TEST(map_coordinates_keep_their_digits),
        SCRATCH_TEST(channels_left_to_the_mesh_show_its_value_or_null),
        SCRATCH_TEST(point_has_a_place_and_a_name_stays_text),
        cmocka_unit_test(text_that_is_not_utf8_still_gives_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
