/* Text, procedural maps and IES lamps, as they are rendered. */
#include <stdio.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/script/script.h"
#include "geometry/texture/pattern.h"
#include "tests/support/set.h"

#define FROM_ABOVE(height) "object view camera\nat 0 0 5\northo " #height "\n"

/* Of a card that fills the picture's height and shows its own colour. */
static const struct image *draw_card(struct set *set, const char *lines, uint32_t width,
                                     uint32_t height) {
    set_begin(set, 1);
    set_add(set, "sky 0 0 1\n" FROM_ABOVE(1) "object card quad\nunlit\n%s\n", lines);
    return set_draw(set, 1, width, height);
}

/* The inked width over the inked height. */
static double shape_of_ink(const struct image *image) {
    uint32_t columns = 0, rows = 0;
    for (uint32_t x = 0; x < image->width; x++)
        columns += image_range(image, x, 0, 1, image->height).least < 0.5f;
    for (uint32_t y = 0; y < image->height; y++)
        rows += image_range(image, 0, y, image->width, 1).least < 0.5f;
    return (double)columns / rows;
}

/* U+25A0 is a black square. */
static void text_lies_over_the_surface_and_keeps_its_shape(void **state) {
    const struct image *image =
        draw_card(*state, "color 0 1 0\nmap image text \"\u25A0\" color red", 32, 32);
    assert_true(vec3_distance(image_range(image, 14, 14, 4, 4).mean, vec3_make(1, 0, 0)) < 1e-3f);
    assert_true(vec3_distance(image_range(image, 0, 0, 32, 1).mean, vec3_make(0, 1, 0)) < 1e-3f);
    assert_near(
        shape_of_ink(draw_card(*state, "size 3 1 1\ncolor white\nmap image text \u25A0", 96, 32)),
        1, 0.1); /* a pixel or two */
    image = draw_card(*state, "color white\nmap text L", 32, 32);
    assert_true(image_range(image, 0, 16, 32, 16).mean.x < image_range(image, 0, 0, 32, 16).mean.x);
    assert_true(image_range(image, 0, 0, 16, 32).mean.x < image_range(image, 16, 0, 16, 32).mean.x);
}

static void a_gradient_rises_through_the_tile_and_takes_a_tint(void **state) {
    const struct image *image =
        draw_card(*state, "tint 0.5 1 1\nmap image gradient colors 0 1 0 1 0 0", 8, 8);
    for (uint32_t y = 0; y < 8; y++) {
        vec3 mean = image_range(image, 2, y, 4, 1).mean;
        assert_near(mean.y, (y + 0.5) / 8, 0.01);
        assert_near(mean.x, (1 - mean.y) / 2, 0.01);
    }
}

static void solids_are_fixed_in_the_object(void **state) {
    vec3 still = image_range(draw_card(*state, "map marble", 16, 16), 2, 3, 2, 2).mean;
    const struct image *image =
        draw_card(*state, "map marble\nat 0.125 0 -7\nangle 0 0 180", 16, 16);
    assert_near(image_range(image, 14, 11, 2, 2).mean.x, still.x, 0.01);
    struct range range = image_range(image, 4, 0, 12, 16);
    assert_true(range.most - range.least > 0.2f);
}

/* Against the mean of random points, it must err under half as much as the middle point alone does.
 * Over several tiles only the noise of that mean, about 0.01, may be left. */
static void solids_are_filtered(void **state) {
    (void)state;
    enum { POINT_COUNT = 256, TRIAL_COUNT = 16 };
    static const float widths[] = {0.3f, 5};
    unsigned short seed[3] = {1, 2, 3};
    for (enum layer_pattern pattern = PATTERN_NOISE; pattern < PATTERN_COUNT; pattern++)
        for (size_t index = 0; index < ARRAY_COUNT(widths); index++) {
            float width = widths[index], error = 0, point_error = 0;
            for (int trial = 0; trial < TRIAL_COUNT; trial++) {
                vec3 center = vec3_scale(vec3_make(0.37f, 0.21f, 0.05f), (float)trial);
                float mean = 0;
                for (int point = 0; point < POINT_COUNT; point++) {
                    vec3 place = center;
                    for (int axis = 0; axis < 2; axis++)
                        place.axis[axis] += width * (float)(erand48(seed) - 0.5);
                    mean += pattern_solid(pattern, &(struct solid_footprint){.center = place}) /
                            POINT_COUNT;
                }
                struct solid_footprint footprint = {
                    center, {vec3_make(width, 0, 0), vec3_make(0, width, 0)}};
                error += fabsf(pattern_solid(pattern, &footprint) - mean) / TRIAL_COUNT;
                point_error +=
                    fabsf(pattern_solid(pattern, &(struct solid_footprint){.center = center}) -
                          mean) /
                    TRIAL_COUNT;
            }
            assert_near(error, 0, width > 1 ? 0.02f : point_error / 2);
        }
}

/* 683 candela times 1 - angle / 60 degrees, and half of that across. */
static void hang_lamp(struct set *set, const char *lines) {
    scratch_write(
        &set->scratch, "lamp.ies",
        "IESNA:LM-63-2002\nTILT=NONE\n1 -1 683 2 2 1 2 0 0 0\n1 1 0\n0 60\n0 90\n1 0\n0.5 0\n");
    set_add(set, "object lamp point\nies lamp.ies\n%s\n", lines);
}

static double radiance_on_floor(double x, double y, double height) {
    double intensity =
        fmax(1 - atan2(hypot(x, y), height) / (PI / 3), 0) * (1 - atan2(fabs(y), fabs(x)) / PI);
    return intensity * height / pow(x * x + y * y + height * height, 1.5) / PI;
}

/* Directly; then by way of a mirror, which takes the lamp's image or the path tracer's photons. The
 * tolerance is for interpolation across the ridges of the table, in so few pixels. */
static void an_ies_lamp_gives_its_candela(void **state) {
    struct set *set = *state;
    for (int trial = 0; trial < 4; trial++) {
        set_begin(set, 1);
        set->options.level = trial % 2 ? LEVEL_PATH : LEVEL_TWO_PASS;
        set->options.path_sample_count = 16;
        hang_lamp(set, trial < 2 ? "at 0 0 1\nangle 180 0 0" : "at 0 0 0.2");
        if (trial >= 2)
            set_add(set, "object top quad\nat 0 0 0.6\nsize 3\nmirror 1\n");
        set_add(set, "object view camera\nat 0 0 0.5\northo 2\nobject floor quad\nsize 4\ncolor "
                     "0.01 0.01 0.01\nexposure 8\n");
        const struct image *image = set_draw(set, 1, 32, 32);
        for (uint32_t block = 0; block < 4; block++) {
            uint32_t left = 16 + block % 2 * 8, top = 16 + block / 2 * 8;
            double expected = 0;
            for (int cell = 0; cell < 256; cell++)
                expected +=
                    radiance_on_floor(block % 2 / 2.0 + (cell % 16 + 0.5) / 32,
                                      (top - 16) / 16.0 + (floor(cell / 16.0) + 0.5) / 32, 1) /
                    25600;
            assert_within(image_range(image, left, top, 8, 8).mean.x, expected, 0.02);
        }
    }
}

/* The flux is 0.75 (2 pi) (1 - sin(a) / a), with a = 60 degrees. In a ball, what the walls reflect
 * is spread evenly: flux rho / (1 - rho) over the area. */
static void an_ies_lamp_gives_its_flux(void **state) {
    struct set *set = *state;
    double flux = 1.5 * PI * (1 - sin(PI / 3) / (PI / 3));
    hang_lamp(set, "");
    set_add(set, "object ball sphere\nsize 2\ncolor 0.5 0.5 0.5\nobject view camera\nat 0 0 "
                 "-0.1\nlookat 0 0 -1\n");
    assert_within(image_whole_range(set_draw(set, 1, 4, 4)).mean.x, flux / (4 * PI) * 0.5 / PI,
                  0.02);
}

static void wrong_maps_are_refused(void **state) {
    struct set *set = *state;
    static const char *const cases[][2] = {{"map normal wood", "a wood has no normals"},
                                           {"map marble colors 1 0 0", "'colors R G B R G B'"},
                                           {"map noise colors 0 0 0 1 1 -1", "must be from 0 to 1"},
                                           {"map text \"a\" font missing.ttf", "missing.ttf"},
                                           {"map text \"a\" font bad.movie", "not a TrueType"},
                                           {"map text \"\xFF\"", "must be UTF-8"},
                                           {"map text \"a\" color 1 0 0 0.5", "has no alpha"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        char script[128];
        struct error err = {0};
        (void)snprintf(script, sizeof script, "t\n1\nobject a quad\n%s\n", cases[index][0]);
        assert_null(
            script_load(scratch_write(&set->scratch, "bad.movie", script), &set->messages, &err));
        assert_contains(err.cause, cases[index][1]);
        assert_int_equal(err.line, 4);
        messages_clear(&set->messages);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(text_lies_over_the_surface_and_keeps_its_shape),
        SET_TEST(a_gradient_rises_through_the_tile_and_takes_a_tint),
        SET_TEST(solids_are_fixed_in_the_object),
        SET_TEST(solids_are_filtered),
        SET_TEST(an_ies_lamp_gives_its_candela),
        SET_TEST(an_ies_lamp_gives_its_flux),
        SET_TEST(wrong_maps_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
