/* Coats, metals and rough glass in the two passes: right, sharp where they should be, and clean. */
#include "tests/support/set.h"

enum { SIDE = 48, PIXEL_COUNT = SIDE * SIDE };

/* Dark, since the hemicubes inside a bright one would bounce to their limit. */
#define GOLD_BALL "object ball sphere\ncolor 0.4 0.3 0.14\nmetal 1\nrough 0.3"
#define SMALL_LAMP "object lamp sphere\nat 1 -2 3\nsize 0.1\ncolor 0 0 0\nlight 2000 2000 2000"

static float mean_of(struct set *set, enum level level) {
    set_forget_renderer(set);
    set->options.level = level;
    set->options.path_sample_count = 96;
    return vec3_mean(image_whole_range(set_draw(set, 1, SIDE / 2, SIDE / 2)).mean);
}

static void assert_like_the_path_tracer(struct set *set, double fraction) {
    float truth = mean_of(set, LEVEL_PATH);
    assert_true(truth > 1e-3);
    assert_within(mean_of(set, LEVEL_TWO_PASS), truth, fraction);
}

/* In levels of 255, with a square root for the tone curve. */
static float level_of(vec3 radiance) {
    return 255 * sqrtf(float_min(vec3_mean(radiance), 1));
}

/* The root mean square of how far a pixel is from the mean of its four neighbours. */
static float grain_of(const struct image *image) {
    float sum = 0;
    for (size_t y = 1; y + 1 < SIDE; y++)
        for (size_t x = 1; x + 1 < SIDE; x++) {
            const vec3 *pixel = &image->pixels[y * SIDE + x];
            float around = level_of(pixel[-1]) + level_of(pixel[1]) + level_of(pixel[-SIDE]) +
                           level_of(pixel[SIDE]);
            sum += powf(level_of(*pixel) - around / 4, 2);
        }
    return sqrtf(sum / ((SIDE - 2) * (SIDE - 2)));
}

/* Fresnel's equations for the index 1.5, head on and at 75 degrees. */
static void test_a_smooth_coat_reflects_by_fresnel(void **state) {
    static const double cases[][2] = {{0, 0.04}, {75, 0.25306}};
    for (int index = 0; index < 2; index++) {
        double angle = cases[index][0] * PI / 180 + 1e-3;
        set_begin(*state, 1);
        set_add(*state, "sky 1 1 1\nobject floor quad\nsize 9\ncolor 0 0 0\nmetal 0");
        set_add_camera(*state, vec3_make(0, (float)(-3 * sin(angle)), (float)(3 * cos(angle))),
                       vec3_all(0), 0.1);
        assert_all_within(image_whole_range(set_draw(*state, 1, 8, 8)), cases[index][1], 0.01);
    }
}

/* Each quality hands a lobe to the elements at a roughness of its own. */
static void test_a_flat_white_metal_vanishes_in_a_draft_too(void **state) {
    struct set *set = *state;
    for (int step = 0; step < 2 * 4; step++) {
        set_begin(set, 1);
        set->options.quality = step % 2 ? QUALITY_GOOD : QUALITY_DRAFT;
        set_add(set, "sky 1 1 1\nobject plate quad\nsize 9\ncolor 1 1 1\nmetal 1\nrough %g",
                0.4 + 0.075 * (step - step % 2));
        set_add_camera(set, vec3_make(0, -2, 2), vec3_all(0), 2);
        assert_all_within(image_whole_range(set_draw(set, 1, SIDE, SIDE)), 1, 0.02);
    }
}

/* Two faces pass 0.96 each, and a slab of one unit leaves the colour. What is reflected twice
 * inside adds under a thousandth; the front reflects the black sky. */
static void test_glass_absorbs_along_the_way(void **state) {
    for (int is_rough = 0; is_rough < 2; is_rough++) {
        set_begin(*state, 1);
        set_add(*state, "object slab cube\nsize 4 4 1\nglass 1.5\nabsorb 0.2 0.5 0.8 1\nrough %g",
                0.1 * is_rough);
        set_add_quad(*state, FACING_Z, vec3_make(0, 0, -1), vec3_all(4),
                     "color 0 0 0\nlight 1 1 1");
        set_add_camera(*state, vec3_make(0, -0.01f, 5), vec3_all(0), 2);
        vec3 seen = image_whole_range(set_draw(*state, 1, SIDE, SIDE)).mean;
        assert_within(seen.x, 0.9216 * 0.2, 0.01);
        assert_within(seen.z, 0.9216 * 0.8, 0.01);
    }
}

/* From lobes that take rays, through the handover, to those that read the elements. */
static void test_black_paint_shows_a_sun_at_every_roughness(void **state) {
    for (int step = 2; step <= 10; step += 2) {
        set_begin(*state, 1);
        set_add(*state,
                "object sun point\nat 0 2 2 0\nlight 3 3 3\n"
                "object floor quad\nsize 20\ncolor 0 0 0\nmetal 0\nrough %g",
                step / 10.0);
        set_add_camera(*state, vec3_make(0, -2, 2), vec3_all(0), 20);
        assert_like_the_path_tracer(*state, 0.02);
    }
}

static void test_a_floor_shows_a_lamp_by_way_of_a_mirror(void **state) {
    set_add(*state, "object floor quad\nsize 20\ncolor 0 0 0\nmirror 1\nrough 0.4");
    set_add_quad(*state, FACING_MINUS_Y, vec3_make(0, 1, 2), vec3_all(4), "color 0 0 0\nmirror 1");
    set_add_quad(*state, FACING_Y, vec3_make(0, -1, 3), vec3_all(0.8f), "color 0 0 0\nlight 9 9 9");
    set_add_camera(*state, vec3_make(0, -2, 2), vec3_all(0), 10);
    assert_like_the_path_tracer(*state, 0.05);
}

/* Shadow rays must neither pass a lens as if it were a pane, nor miss what lies behind frost. */
static void test_a_lamp_behind_frosted_glass(void **state) {
    set_add(*state, "object ball sphere\nglass 1.5\nrough 0.4\n"
                    "object lamp sphere\nat 0 3 0.5\nsize 0.6\ncolor 0 0 0\nlight 20 20 20");
    set_add_camera(*state, vec3_make(0, -4, 0), vec3_all(0), 10);
    assert_like_the_path_tracer(*state, 0.05);
}

/* The filter sees the radiance alone, which is even. So each square keeps its own colour, right up
 * to the pixel at its edge. */
static void test_a_rough_metal_keeps_its_texture_sharp(void **state) {
    set_add(*state, "sky 1 1 1\nobject plate quad\nsize 2\ncolor 1 1 1\nmetal 1\nrough 0.45\nmap "
                    "image checker");
    set_add_camera(*state, vec3_make(0, -1e-3f, 10), vec3_all(0), 4);
    const struct image *image = set_draw(*state, 1, SIDE, SIDE);
    struct range left = image_range(image, 0, 0, SIDE / 2 - 1, SIDE / 2 - 1),
                 right = image_range(image, SIDE / 2 + 1, 0, SIDE / 2 - 1, SIDE / 2 - 1);
    assert_all_within(left, left.mean.x, 0.02);
    assert_all_within(right, right.mean.x, 0.02);
    assert_true(float_max(left.mean.x / right.mean.x, right.mean.x / left.mean.x) > 8);
}

/* One ray for each pixel would leave tens of levels. */
static void test_a_rough_reflection_has_no_grain(void **state) {
    static const char *const lenses[] = {"", "focus 1 0.05"};
    for (int index = 0; index < 2; index++) {
        set_begin(*state, 1);
        set_add(
            *state,
            "sky 0.8 0.8 0.8\nobject floor quad\nsize 20\ncolor 0.9 0.9 0.9\nmetal 1\nrough 0.35\n"
            "object post cube\nat 0 2 2\nsize 0.5 0.5 4\ncolor 0 0 0\n" SMALL_LAMP);
        set_add_camera(*state, vec3_make(0, -2, 2), vec3_all(0), 10);
        set_add(*state, "%s", lenses[index]);
        const struct image *image = set_draw(*state, 1, SIDE, SIDE);
        struct range range = image_whole_range(image);
        assert_true(range.most > 1.2f * range.least);
        assert_near(grain_of(image), 0, 0.5);
    }
}

/* The camera drifts by a fiftieth of a pixel a frame, so any pixel that jumps is a sparkle. */
static void test_a_gold_ball_does_not_sparkle(void **state) {
    struct set *set = *state;
    set_begin(set, 11);
    set_add(set, "sky 0.2 0.2 0.2\n" GOLD_BALL "\n" SMALL_LAMP "\nobject view camera\nlens 8\n"
                 "key 0 at 0 -4 0 lookat 0 0 0\nkey 1 at 0.002 -4 0 lookat 0.002 0 0");
    float levels[PIXEL_COUNT], largest_jump = 0;
    for (uint32_t frame = 4; frame <= 7; frame++) {
        const struct image *image = set_draw(set, frame, SIDE, SIDE);
        assert_true(image_whole_range(image).most > 1);
        for (int index = 0; index < PIXEL_COUNT; index++) {
            float level = level_of(image->pixels[index]);
            largest_jump = frame > 4 ? float_max(largest_jump, fabsf(level - levels[index])) : 0;
            levels[index] = level;
        }
    }
    assert_near(largest_jump, 0, 4);
}

static void test_a_rough_coat_casts_no_rays(void **state) {
    struct set *set = *state;
    set_add(set, "sky 1 1 1\nobject floor quad\nsize 9\nmetal 0\nrough 0.8\n" SMALL_LAMP);
    set_add_camera(set, vec3_make(0, -2, 2), vec3_all(0), 30);
    set_draw(set, 1, SIDE, SIDE);
    assert_int_equal(renderer_statistics(set->renderer).ray_count[STAGE_GLOSS], 0);
    assert_in_range(renderer_statistics(set->renderer).ray_count[STAGE_PIXELS], 1, 3 * PIXEL_COUNT);
}

static void test_frosted_glass_does_not_sparkle(void **state) {
    set_add(*state,
            "sky 0.3 0.3 0.3\nobject block cube\nangle 0 0 30\nglass 1.5\nrough 0.2\n" SMALL_LAMP);
    set_add_camera(*state, vec3_make(0, -4, 1.5f), vec3_make(0.1f, -0.55f, -0.3f), 3);
    assert_near(grain_of(set_draw(*state, 1, SIDE, SIDE)), 0, 0.5);
}

/* The coat throws the sun straight back up, so the wall sees next to none of it. */
static void test_metal_shows_a_rough_coat_as_it_is_from_there(void **state) {
    set_add(*state, "object sun point\nat 0 0 1 0\nlight 30 30 30\nobject floor quad\nsize "
                    "9\ncolor 0 0 0\nmetal 0\nrough 0.57");
    set_add_quad(*state, FACING_MINUS_Y, vec3_make(0, 0, 1), vec3_all(2),
                 "color 1 1 1\nmetal 1\nrough 0.2");
    set_add_camera(*state, vec3_make(0, -3, 1.5f), vec3_make(0, 0, 0.5f), 2);
    assert_within(mean_of(*state, LEVEL_TWO_PASS), mean_of(*state, LEVEL_PATH), 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_a_smooth_coat_reflects_by_fresnel),
                                       SET_TEST(test_a_flat_white_metal_vanishes_in_a_draft_too),
                                       SET_TEST(test_glass_absorbs_along_the_way),
                                       SET_TEST(test_black_paint_shows_a_sun_at_every_roughness),
                                       SET_TEST(test_a_floor_shows_a_lamp_by_way_of_a_mirror),
                                       SET_TEST(test_a_lamp_behind_frosted_glass),
                                       SET_TEST(test_a_rough_metal_keeps_its_texture_sharp),
                                       SET_TEST(test_a_rough_reflection_has_no_grain),
                                       SET_TEST(test_a_gold_ball_does_not_sparkle),
                                       SET_TEST(test_a_rough_coat_casts_no_rays),
                                       SET_TEST(test_frosted_glass_does_not_sparkle),
                                       SET_TEST(test_metal_shows_a_rough_coat_as_it_is_from_there)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
