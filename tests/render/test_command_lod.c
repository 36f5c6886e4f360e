#include <jansson.h>
#include <math.h>
#include <string.h>

#include "tests/support/check.h"
#include "tests/support/program.h"

/* One small surface, so that even `final` is quick. Its colour tells the frames apart. */
static const char script[] = "A card\n2\nimage 16 12\nsky 0.2 0.2 0.2\ntime 0 1\n"
                             "object card quad\nkey 0 color 0 0 1\nkey 1 color 0.8 0.4 0.1\n";

static double number_in(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static const json_t *setting_named(const json_t *survey, const char *name) {
    const json_t *settings = json_object_get(survey, "settings");
    for (size_t index = 0; index < json_array_size(settings); index++)
        if (strcmp(json_string_value(json_object_get(json_array_get(settings, index), "name")),
                   name) == 0)
            return json_array_get(settings, index);
    fail_msg("no setting is named %s", name);
    return NULL;
}

static void assert_cheapest(const json_t *survey, double least_psnr, const char *output) {
    const json_t *cheapest =
                     setting_named(survey, json_string_value(json_object_get(survey, "cheapest"))),
                 *settings = json_object_get(survey, "settings");
    assert_true(number_in(cheapest, "psnr") >= least_psnr);
    /* The scene has nothing to simplify, so no detail is worth naming. */
    assert_near(number_in(cheapest, "detail"), 0, 0);
    for (size_t index = 0; index < json_array_size(settings); index++) {
        const json_t *other = json_array_get(settings, index);
        assert_true(number_in(other, "psnr") < least_psnr || number_in(other, "detail") > 0 ||
                    number_in(other, "seconds") >= number_in(cheapest, "seconds"));
        assert_true(number_in(other, "peak_memory_bytes") > 0);
    }
    assert_contains(output, json_string_value(json_object_get(cheapest, "options")));
}

static void every_setting_is_rendered_measured_and_shown(void **state) {
    scratch_write(*state, "-<b>.movie", script);
    struct program_result result = PROGRAM_RUN(*state, "lod", "--frame=2", "--spp=128", "-o=--#1",
                                               "--min-psnr=35", "--", "-<b>.movie");
    assert_ends(result, 0, "rendering 15 of 15: --level path --spp 128");
    assert_contains(result.errors, "camera");
    assert_null(strstr(strstr(result.errors, "rendering 1 "), "camera")); /* a note is said once */
    json_t *survey = json_loads(scratch_read(*state, "--#1/lod.json", NULL), 0, NULL);
    assert_cheapest(survey, 35, result.output);
    assert_true(number_in(setting_named(survey, "wire"), "psnr") < 20);
    assert_near(number_in(setting_named(survey, "twopass final"), "triangles"), 2, 0);
    char expected[32];
    (void)snprintf(expected, sizeof expected, "PSNR %.2f dB",
                   number_in(setting_named(survey, "twopass draft"), "psnr"));
    json_decref(survey);

    assert_ends(PROGRAM_RUN(*state, "render", "./-<b>.movie", "--frames=2", "--quality=draft", "-o",
                            "own.png"),
                0, "");
    assert_contains(PROGRAM_RUN(*state, "compare", "own.png", "./--#1/ground-truth.png").output,
                    expected);
    assert_contains(
        scratch_list(*state, "--#1"),
        "contact-sheet.png direct.png flat.png ground-truth.png heat index.html lod.json path-2");
    assert_contains(scratch_list(*state, "--#1/heat"), "twopass-good-detail-4.png");
    const char *page = scratch_read(*state, "--#1/index.html", NULL);
    assert_contains(page, "<code>-&lt;b&gt;.movie</code>, frame 2 at 16x12");
    assert_true(!strstr(page, "http") && !strstr(page, "nan"));
}

static void a_limit_that_nothing_meets_has_status_1(void **state) {
    static const char black[] = "PF\n1 1\n-1\n\0\0\0\0\0\0\0\0\0\0\0\0";
    scratch_write(*state, "a.movie", "Only sky\n1\nsky 1 1 1\n");
    scratch_write_bytes(*state, "black.pfm", black, sizeof black - 1);
    assert_ends(PROGRAM_RUN(*state, "lod", "a.movie", "-o", "out", "--reference=black.pfm"), 2,
                "the reference is 1x1, but the frame is 640x480");
    assert_ends(PROGRAM_RUN(*state, "lod", "a.movie", "-o", "out", "--reference=black.pfm",
                            "--size=1x1", "--spp=1", "--min-psnr=30"),
                1, "no setting reaches 30 dB");
    assert_contains(scratch_read(*state, "out/index.html", NULL), "no setting reaches 30 dB");
}

static void mistakes_are_found_before_rendering(void **state) {
    scratch_write(*state, "a.movie", script);
    assert_ends(PROGRAM_RUN(*state, "lod", "a.movie"), 2, "lod needs -o DIR");
    assert_ends(PROGRAM_RUN(*state, "lod", "a.movie", "-o", "out", "--frame=3"), 2,
                "past the last");
    assert_ends(PROGRAM_RUN(*state, "lod", "a.movie", "-o", "a.movie/out"), 3, "cannot make the");
    assert_string_equal(scratch_list(*state, "."), "a.movie stderr.txt stdin.txt stdout.txt");
}

static void given_settings_take_the_place_of_the_usual_ones(void **state) {
    scratch_write(*state, "a.movie",
                  "A card\n1\nimage 16 12\nlet n 0\nsky (n) (n) (n)\nobject card quad\n");
    assert_ends(PROGRAM_RUN(*state, "lod", "a.movie", "-o", "x", "--spp=16", "--set=n=1",
                            "--try=flat", "--try", "draft,detail=4", "--try", "path 2 spp",
                            "--try=path,spp=2"),
                0, "rendering 4 of 4");
    json_t *survey = json_loads(scratch_read(*state, "x/lod.json", NULL), 0, NULL);
    assert_int_equal(json_array_size(json_object_get(survey, "settings")), 3);
    assert_true(number_in(setting_named(survey, "flat"), "rmse") > 0);
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--set=n=1", "--level=path", "--spp=2",
                            "-o", "own.png"),
                0, "");
    assert_ends(PROGRAM_RUN(*state, "compare", "own.png", "x/path-2-spp.png", "--max-error=0"), 0,
                "");
    assert_near(number_in(setting_named(survey, "twopass draft, detail 4"), "detail"), 4, 0);
    assert_near(number_in(setting_named(survey, "path 2 spp"), "spp"), 2, 0);
    json_decref(survey);
    assert_ends(PROGRAM_RUN(*state, "lod", "a.movie", "-o", "x", "--try=best"), 2, "not 'best'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(given_settings_take_the_place_of_the_usual_ones),
        SCRATCH_TEST(every_setting_is_rendered_measured_and_shown),
        SCRATCH_TEST(a_limit_that_nothing_meets_has_status_1),
        SCRATCH_TEST(mistakes_are_found_before_rendering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
