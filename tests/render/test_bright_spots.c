/* Light that bounces from something small and bright: a torch's disc, a sunbeam, a lamp shade. */
#include "geometry/base/array.h"
#include "radiosity/lights/lamps.h"
#include "tests/support/set.h"

enum { WIDTH = 16, HEIGHT = 12 };

static struct range draw(struct set *set, uint32_t frame) {
    return image_whole_range(set_draw(set, frame, WIDTH, HEIGHT));
}

/* In an integrating sphere, L = flux rho^2 / (pi area (1 - rho)) wherever the flux lands. */
static void test_a_torch_lights_a_globe_wherever_it_points(void **state) {
    static const struct {
        double degrees;
        const char *angle;
    } torches[] = {{1, "0 0 0"}, {0.05, "31 17 0"}};
    for (size_t index = 0; index < ARRAY_COUNT(torches); index++) {
        double solid_angle = 4 * PI * pow(sin(torches[index].degrees * PI / 360), 2);
        set_begin(*state, 1);
        set_add(*state,
                "object globe sphere\nsize 4\ncolor 0.5 0.5 0.5\nobject torch point\nangle %s\n"
                "light 1 1 1 intensity %g spot %g 0",
                torches[index].angle, 0.2 * 32 * PI * PI / solid_angle, torches[index].degrees);
        set_add_camera(*state, vec3_make(0, -1, 0), vec3_make(0, 0, -1), 20);
        assert_all_within(draw(*state, 1), 0.2, 0.04);
    }
}

/* The speck is a Lambertian source. A sunlit roof is far brighter in all than the room below. */
static void test_a_sunbeam_lights_a_room_under_a_bright_roof(void **state) {
    static const double holes[][2] = {{0.13, 0.05}, {-0.71, 0.02}};
    const char *black = "color 0 0 0";
    for (size_t index = 0; index < ARRAY_COUNT(holes); index++) {
        double low = holes[index][0], width = holes[index][1], high = low + width;
        set_begin(*state, 1);
        set_add_walls(*state, vec3_make(0, 0, 2), vec3_all(4),
                      (const char *const[FACING_COUNT]){black, black, black, "color 0.01 0.01 0.01",
                                                        "color 0.6 0.6 0.6", NULL});
        set_add(*state,
                "object roof polygon\ncolor 0 0 0\npoints -2 -2 4  2 -2 4  2 2 4  -2 2 4  -2 -2 4  "
                "%g %g 4  %g %g 4  %g %g 4  %g %g 4  %g %g 4\n"
                "object terrace quad\nsize 4\nat 4.1 0 4\n"
                "object sun point\nat 0 0 1 0\nlight 1 1 1 intensity %g",
                low, low, low, high, high, high, high, low, low, low, 1e4 / (width * width));
        set_add_camera(*state, vec3_make(0, 0, 2), vec3_make(0, 2, 2), 3);
        double middle = low + width / 2, square = middle * middle + pow(2 - middle, 2) + 4;
        assert_within(draw(*state, 1).mean.x,
                      0.01 / PI * 6000 / PI * 2 * (2 - middle) / (square * square), 0.04);
    }
}

static void test_a_room_is_steady_as_a_torch_pans(void **state) {
    set_begin(*state, 4);
    set_add(*state, "object room cube\nsize 4 4 3\nat 0 0 1.5\ncolor 0.6 0.6 0.6\n"
                    "object torch point\nat 0 0 1.5\nlookat (0.2 * t) 2 1.5\n"
                    "light 1 1 1 intensity 3000 spot 3 1");
    set_add_camera(*state, vec3_make(0, 1.5f, 1.5f), vec3_make(0, -2, 1), 50);
    float first = draw(*state, 1).mean.x;
    for (uint32_t frame = 2; frame <= 4; frame++)
        assert_within(draw(*state, frame).mean.x, first, 0.02);
}

/* From straight above, GGX at its peak gives L = E / (4 pi alpha^2), over the 0.83 that one bounce
 * among its facets keeps. No ray would find the disc. */
static void test_rough_metal_shows_a_torch_on_the_ceiling(void **state) {
    double solid_angle = 4 * PI * pow(sin(0.5 * PI / 360), 2);
    set_add(*state,
            "object floor quad\nsize 2\nmirror 1\nrough 0.6\n"
            "object ceiling quad\nsize 10\nat 0 0 3\ncolor 0.5 0.5 0.5\n"
            "object torch point\nat 0 0 2.5\nlight 1 1 1 intensity %g spot 0.5 0",
            10 / solid_angle);
    set_add_camera(*state, vec3_make(0, 0, 2), vec3_all(0), 1);
    struct range range = draw(*state, 1);
    assert_within(range.mean.x, 5 / PI / 9 / (4 * PI * 0.36 * 0.36) / 0.83, 0.04);
    assert_all_within(range, range.mean.x, 0.1);
}

/* A black coat reflects 0.171 at 70 degrees, nearly twice its mean, and all of it one way. */
static void test_a_coat_throws_the_sun_forward(void **state) {
    set_add(*state, "object floor quad\nsize 8 2 1\ncolor 0 0 0\nmetal 0\n"
                    "object sun point\nat 0.939693 0 0.34202 0\nlight 1 1 1 intensity (100 * pi)");
    set_add_quad(*state, FACING_X, vec3_make(-4, 0, 1), vec3_all(2), "color 0.01 0.01 0.01");
    set_add_camera(*state, vec3_make(-2, 0, 1), vec3_make(-4, 0, 1), 10);
    assert_all_within(draw(*state, 1), 0.939693 * 1.171, 0.015);
}

/* Photons take all of its direct light on, and so leave none on its patches. */
static void test_sunlit_rough_metal_shows_in_gloss(void **state) {
    struct set *set = *state;
    float means[2];
    for (int is_path = 0; is_path < 2; is_path++) {
        set_begin(set, 1);
        set->options.quality = QUALITY_DRAFT;
        set->options.level = is_path ? LEVEL_PATH : LEVEL_TWO_PASS;
        set_add(set, "object floor quad\nsize 0.2\nmirror 1\nrough 0.3\nobject sun point\nat 0 -1 "
                     "0 0\nlight 3 3 3");
        set_add_quad(set, FACING_MINUS_Y, vec3_make(0, 2, 2), vec3_all(4), "mirror 1\nrough 0.8");
        set_add_camera(set, vec3_make(0, -2, 1), vec3_all(0), 1);
        means[is_path] = draw(set, 1).mean.x;
    }
    /* A gloss ray takes so rough a lobe for diffuse. */
    assert_within(means[0], means[1], 0.2);
}

/* The sky is outside the closed room, and the block's foot is in it. */
static void test_a_mover_that_dips_through_the_floor_brings_up_no_sky(void **state) {
    set_begin(*state, 2);
    set_add(*state, "sky 100 100 100\nobject room cube\nsize 4\nat 0 0 2\n"
                    "object block cube\nsize 0.3 0.3 1\nat (0.1 * t) 0 0.47");
    set_add_camera(*state, vec3_make(0, -1.5f, 0.5f), vec3_make(0, 0, 0.1f), 30);
    assert_near(draw(*state, 1).mean.x, 0, 0.01);
}

/* The shade passes 0.4 and returns 0.4, so two thirds of the flux leave it evenly. */
static void test_a_paper_lantern_lights_a_floor_evenly(void **state) {
    set_add(*state, "object floor quad\nsize 10\ncolor 0.1 0.1 0.1\n"
                    "object lamp point\nat 0 0 2\nlight 1 1 1 intensity (60 * pi)\n"
                    "object shade sphere\nsize 0.3\nat 0 0 2\ncolor 0.8 0.8 0.8\ntranslucent 0.5");
    set_add_camera(*state, vec3_make(0, 0, 1), vec3_all(0), 10);
    assert_all_within(draw(*state, 1), 1, 0.03);
}

static void test_a_sharp_shadow_shows_through_a_screen(void **state) {
    set_add(*state, "object screen quad\nsize 6\ncolor 1 1 1\ntranslucent 1\n"
                    "object card quad\nsize 0.5 6 1\nat 0 0 -0.2\ncolor 0 0 0\n"
                    "object sun point\nat 0 0 -1 0\nlight 1 1 1 intensity (pi)");
    set_add_camera(*state, vec3_make(0, 0, 3), vec3_all(0), 2 * atan(0.75 / 3) * 180 / PI);
    struct range range = draw(*state, 1);
    assert_within(range.mean.x, 0.75, 0.01);
    assert_near(range.least, 0, 0.001);
}

/* The lamp grows past the size from which hemicubes would serve. The limit is in sRGB levels. */
static void test_a_growing_lamp_does_not_pop(void **state) {
    struct set *set = *state;
    set_begin(set, 3);
    set_add(
        set,
        "time 0 1\nobject room cube\nsize 4 4 3\nat 0 0 1.5\ncolor 0.6 0.6 0.6\n"
        "object lamp quad\nat 0 0 2.95\nangle 180 0 0\nsize (2.66 + 0.1 * t)\n"
        "light 1 1 1 intensity (8 / (2.66 + 0.1 * t)^2)\nobject block cube\nat 0 0 0.7\nsize 0.5");
    set_add_camera(set, vec3_make(0, -1.9f, 1.5f), vec3_make(0, 0, 0.3f), 50);
    double bends[WIDTH * HEIGHT] = {0}, square_sum = 0;
    for (uint32_t frame = 1; frame <= 3; frame++) {
        const struct image *image = set_draw(set, frame, WIDTH, HEIGHT);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            bends[pixel] +=
                (frame == 2 ? -2 : 1) * 255 * pow(fmin(image->pixels[pixel].x, 1), 1 / 2.2);
    }
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
        square_sum += bends[pixel] * bends[pixel];
    assert_near(sqrt(square_sum / (WIDTH * HEIGHT)), 0, 0.7);
}

/* One lamp grows, one brightens beside a large one, and a ninth mirror outgrows the other eight. */
static void test_lamps_and_mirrors_keep_their_estimators(void **state) {
    struct set *set = *state;
    set_begin(set, 2);
    set_add(set, "time 0 1\nobject room cube\nsize 9\n"
                 "object growing quad\nsize (0.1 + 8 * t)\nlight 1 1 1\n"
                 "object dimmer quad\nsize 0.1\nlight 1 1 1 intensity (64 - 60 * t)\n"
                 "object panel quad\nsize 4\nlight 4 4 4\n"
                 "object ninth quad\nmirror 1\nsize (0.9 + 0.2 * t)\n");
    for (int mirror = 0; mirror < MOST_MIRRORS; mirror++)
        set_add(set, "object mirror%d quad\nmirror 1\nat 0 0 %g", mirror, 0.1 * (mirror + 1));
    set_add_camera(set, vec3_make(0, -1, 0), vec3_all(0), 50);
    struct error err = {0};
    struct scene *scene = scene_create(movie_shot(set_movie(set)), &err);
    assert_non_null(scene);
    struct lamps lamps = {.area_in_view = 500};
    for (int time = 0; time < 2; time++) {
        assert_true(scene_set_time(scene, time, &err) && lamps_build(&lamps, scene, 500));
        assert_true(lamps_cast_photons(&lamps, scene->instances[1].bsdfs));
        assert_true(lamps_cast_photons(&lamps, scene->instances[2].bsdfs));
        assert_false(lamps_cast_photons(&lamps, scene->instances[3].bsdfs));
        assert_ptr_equal(scene->mirrors.items[0].instance, &scene->instances[4]);
    }
    lamps_clear(&lamps);
    scene_destroy(scene);
}

/* Water brings a lamp 2 above it nearer by a share of its depth, and passes 98%. It sends 47% of
 * what the floor reflects back down. */
static void test_a_lantern_or_a_screen_lights_a_pool_evenly(void **state) {
    static const char *const lamps[] = {
        "point\nat 0 0 2.3\nlight 1 1 1 intensity 200\nobject shade sphere\nsize 0.15\nat 0 0 "
        "2.3\ncolor 0.8 0.8 0.8\ntranslucent 0.5",
        "quad\nat 0 0 2.3\nsize 0.1\nangle 180 0 0\nlight 2e4 2e4 2e4\nmap light checker"};
    for (int lamp = 0; lamp < 2; lamp++) {
        struct range ranges[2];
        for (int has_water = 0; has_water < 2; has_water++) {
            set_begin(*state, 1);
            set_add(*state, "object floor quad\nsize 3\ncolor 0.05 0.05 0.05\nobject lamp %s",
                    lamps[lamp]);
            if (has_water)
                set_add(*state, "object water cube\nsize 2.5 2.5 0.4\nat 0 0 0.1\nglass 1.33");
            set_add_camera(*state, vec3_make(0, -1, 1.5f), vec3_all(0), 10);
            ranges[has_water] = draw(*state, 1);
        }
        double gain = 0.98 * pow(2.3 / (2 + 0.3 / 1.33), 2) / (1 - 0.05 * 0.47);
        assert_within(ranges[1].mean.x, ranges[0].mean.x * gain * 0.98 / (1.33 * 1.33), 0.04);
        assert_all_within(ranges[1], ranges[1].mean.x, 0.06);
    }
}

/* The squares are smaller than patches, and the torch lights the middle of one. */
static void test_a_torch_bounces_by_the_part_of_a_map_that_it_lights(void **state) {
    float irradiances[2];
    for (int square = 0; square < 2; square++) {
        set_begin(*state, 1);
        set_add(*state,
                "object floor quad\nsize 4\ncolor 0.8 0.8 0.8\nmap image checker tile 20 20\n"
                "object torch point\nat %g 0.05 1\nlight 9 9 9 spot 2 0\nlookat %g 0.05 0",
                0.05 + 0.1 * square, 0.05 + 0.1 * square);
        set_add_camera(*state, vec3_make(0, -4, 3), vec3_all(0), 60);
        irradiances[square] = set_probe(*state, vec3_make(0.1f, 1, 2), vec3_make(0, 0, -1)).x;
    }
    assert_true(float_max(irradiances[0] / irradiances[1], irradiances[1] / irradiances[0]) > 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_a_torch_lights_a_globe_wherever_it_points),
        SET_TEST(test_a_sunbeam_lights_a_room_under_a_bright_roof),
        SET_TEST(test_a_room_is_steady_as_a_torch_pans),
        SET_TEST(test_rough_metal_shows_a_torch_on_the_ceiling),
        SET_TEST(test_a_coat_throws_the_sun_forward),
        SET_TEST(test_a_mover_that_dips_through_the_floor_brings_up_no_sky),
        SET_TEST(test_sunlit_rough_metal_shows_in_gloss),
        SET_TEST(test_a_paper_lantern_lights_a_floor_evenly),
        SET_TEST(test_a_sharp_shadow_shows_through_a_screen),
        SET_TEST(test_a_growing_lamp_does_not_pop),
        SET_TEST(test_lamps_and_mirrors_keep_their_estimators),
        SET_TEST(test_a_lantern_or_a_screen_lights_a_pool_evenly),
        SET_TEST(test_a_torch_bounces_by_the_part_of_a_map_that_it_lights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
