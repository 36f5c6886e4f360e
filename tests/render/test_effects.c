/* Each kind of light and each effect against its exact answer, by the two passes and again by the
 * path tracer. */
#include "geometry/base/array.h"
#include "render/app/files/image_file.h"
#include "tests/geometry/pictures.h"
#include "tests/support/set.h"

#define TOLERANCE 0.01

static const vec3 origin = {{0, 0, 0}}, unit = {{1, 1, 1}}, up = {{0, 0, 1}};

static int path_setup(void **state) {
    int status = set_setup(state);
    ((struct set *)*state)->options.level = LEVEL_PATH;
    return status;
}

static struct set *begin(void **state, uint32_t path_sample_count) {
    struct set *set = *state;
    set_begin(set, 1);
    set->options.path_sample_count = path_sample_count;
    return set;
}

/* Where the path tracer has little noise, it must do better than the 1% asked of the two passes. */
static double tight_tolerance(const struct set *set) {
    return set->options.level == LEVEL_PATH ? 0.003 : TOLERANCE;
}

/* Under a corner of a rectangle of unit radiance, with sides in units of its height. */
static double corner_irradiance(double width, double length) {
    double first = hypot(1, width), second = hypot(1, length);
    return (width / first * atan(length / first) + length / second * atan(width / second)) / 2;
}

static void test_irradiance_from_each_kind_of_lamp(void **state) {
    static const struct {
        const char *lamp;
        double irradiance;
    } cases[] = {{"quad\nat 0 0 1\nangle 180 0 0\nlight 1 1 1", PI * 0.2394564705},
                 {"quad\nat 0 0 1\nlight 1 1 1", 0},
                 {"sphere\nsize 2\nat 1.41421356 0 1.41421356\nlight 1 1 1", 0.5553603673},
                 {"point\nat 0 3 4\nlight 50 50 50", 2 * 0.8},
                 {"point\nat 0 3 4\nlight 50 50 50 fade 1", 10 * 0.8},
                 {"point\nat 0 3 4\nlight 50 50 50 limit 4.9", 0},
                 {"point\nat 0 3 4\nlookat 0 0 0\nlight 50 50 50 spot 5 1", 2 * 0.8},
                 {"point\nat 0 3 4\nlookat 0 1 0\nlight 50 50 50 spot 5 1", 0},
                 /* Each leaves a disc of the lamp, which gives pi times its squared sine. */
                 {"quad\nat 0 0 1\nsize 1.3\nangle 180 0 0\nlight 1 1 1 spot 30 0", PI / 4},
                 {"quad\nat 0 0 1\nsize 2.1\nangle 180 0 0\nlight 1 1 1 limit 1.41421356", PI / 2},
                 {"quad\nat 0 0 1\nangle 180 0 0\nlight 1 1 1 limit 0", 0},
                 {"point\nat 0 3 4 0\nlight 2 2 2", 2 * 0.8},
                 {"point\nat 0 3 4 0\nsize 0\nlight 2 2 2", 2 * 0.8},
                 {"point\nat 0 3 4 0\nsize 80\nlight 2 2 2", 2 * 0.8}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct set *set = begin(state, 1 << 14);
        set_add(set, "object ground quad\nsize 50\nat 0 0 -1\ncolor 0 0 0");
        set_add(set, "object lamp %s\ncolor 0 0 0", cases[index].lamp);
        assert_within(set_probe(set, origin, up).x, cases[index].irradiance, tight_tolerance(set));
    }
}

static void test_lamps_of_unequal_power(void **state) {
    struct set *set = begin(state, 1 << 14);
    set_add(set, "sky 0.1 0.1 0.1");
    set_add(set,
            "object near point\nat 0 0 1\nlight 1 0 0\nobject far point\nat 0 0 3\nlight 9 9 0");
    set_add(set, "object high point\nat 0 0 1 0\nlight 0 0 1");
    set_add(set, "object low point\nat 4 0 3 0\nlight 0 0 5");
    vec3 irradiance = set_probe(set, origin, up);
    assert_within(irradiance.x, 0.1 * PI + 2, tight_tolerance(set));
    assert_within(irradiance.y, 0.1 * PI + 1, tight_tolerance(set));
    assert_within(irradiance.z, 0.1 * PI + 4, tight_tolerance(set));
}

static void test_light_by_way_of_a_mirror(void **state) {
    static const char *const lamps[] = {"quad\nangle 180 0 0", "point"};
    const double irradiances[] = {0.0437426483, pow(5, -1.5)};
    for (int index = 0; index < 2; index++) {
        struct set *set = begin(state, 1 << 14);
        set_add(set, "object ground quad\nsize 50\nat 0 0 -1\ncolor 0 0 0");
        set_add(set, "object lamp %s\nat 0 0 1\nlight 1 1 1\ncolor 0 0 0", lamps[index]);
        set_add(set, "object blocker quad\nat 0 0 0.5\nsize 0.6\ncolor 0 0 0");
        set_add_quad(set, FACING_X, vec3_make(1, 0, 0.5f), vec3_make(0, 2, 1), "mirror 1");
        assert_within(set_probe(set, origin, up).x, irradiances[index], tight_tolerance(set));
    }
}

/* The probe is under the middle of the red half, so the blue half is a rectangle that starts a
 * quarter away. Both follow from the form factor of a rectangle above one of its corners. */
static void test_a_painted_lamp_throws_each_colour_from_its_place(void **state) {
    struct set *set = begin(state, 1 << 15);
    set_add(set, "object screen %s\nat 0 0 0.25\nangle 180 0 0",
            write_halved_card(&set->scratch, "Kd 0 0 0\nKe 1 1 1\nmap_Ke"));
    vec3 irradiance = set_probe(set, vec3_make(-0.25f, 0, 0), up);
    assert_within(irradiance.x, 4 * corner_irradiance(1, 2), TOLERANCE);
    assert_near(irradiance.y, 0, 0);
    assert_within(irradiance.z, 2 * (corner_irradiance(3, 2) - corner_irradiance(1, 2)), TOLERANCE);
}

static void test_panes_tint_the_light_of_every_lamp(void **state) {
    static const char *const lights[] = {
        "sky 1 1 1", "object bulb point\nat 0 0 1\nlight 3.14159 3.14159 3.14159",
        "object lamp sphere\nsize 2\nat 0 0 2\ncolor 0 0 0\nlight 4 4 4"};
    for (size_t index = 0; index < ARRAY_COUNT(lights); index++) {
        struct set *set = begin(state, 1 << 14);
        set_add(set, "%s\nobject gel quad\nsize 500\nat 0 0 0.5\ncolor 0 0 0\nfilter 0.9 0.5 0.1",
                lights[index]);
        set_add_camera(set, unit, origin, 30);
        vec3 irradiance = set_probe(set, origin, up);
        assert_within(irradiance.x, 0.9 * PI, TOLERANCE);
        assert_within(irradiance.z, 0.1 * PI, TOLERANCE);
    }
}

static void test_fog_veils_a_reflection_and_unlit_things_light_nothing(void **state) {
    struct set *set = begin(state, 16);
    set_add(set, "sky 0 0 0\nfog 0 1 0 0.2\nobject glass quad\nmirror 1");
    set_add(set, "object sign quad\nsize 9\nat 0 0 3\ncolor 0.5 0 0\nunlit");
    set_add_camera(set, vec3_make(0, 0, 2), origin, 1);
    vec3 seen = image_whole_range(set_draw(set, 1, 2, 2)).mean;
    assert_within(seen.x, 0.5 * exp(-1), 1e-3);
    assert_within(seen.y, 1 - exp(-1), 1e-3);
    assert_near(vec3_largest(set_probe(set, vec3_make(0, 0, 1), up)), 0, 0);
}

/* The camera looks at a spot a quarter of a unit inside the edge of a white card. */
static float blurred_edge(struct set *set, const char *card, const char *camera) {
    set_add(set, "sky 0 0 0\nobject card quad\nsize 10\ncolor 1 1 1\nunlit\n%s", card);
    set_add(set, "object view camera\nat 0 0 4\nlens 0.01\n%s", camera);
    return image_whole_range(set_draw(set, 2, 16, 16)).mean.x;
}

static void test_a_lens_and_a_shutter_blur_an_edge(void **state) {
    struct set *set = begin(state, 256);
    set_begin(set, 3);
    /* The edge cuts a circle of radius 0.5 at half its radius. */
    assert_within(blurred_edge(set, "at 4.75 0 0", "focus 2 0.5"), 2.0 / 3 + sqrt(3) / 4 / PI,
                  TOLERANCE);
    set_begin(set, 3);
    set_add(set, "shutter 0.5");
    assert_within(blurred_edge(set, "key 0 at 2.75 0 0\nkey 1 at 6.75 0 0", ""), 0.75, TOLERANCE);
}

/* One texel of the map is a sun, 45 degrees up and toward +X. The rest is a dim, even sky. */
static void test_a_sun_in_a_sky_map_casts_a_sharp_shadow(void **state) {
    enum { WIDTH = 254, HEIGHT = WIDTH / 2, ROW = HEIGHT / 4 };
    struct set *set = begin(state, 1 << 15);
    struct error err;
    struct image *map = image_create(WIDTH, HEIGHT, &err);
    assert_non_null(map);
    for (int index = 0; index < WIDTH * HEIGHT; index++)
        map->pixels[index] = vec3_all(index == ROW * WIDTH + WIDTH / 2 ? 10000.1f : 0.1f);
    assert_true(
        image_file_write(map, scratch_path(&set->scratch, "sky.exr"), IMAGE_FORMAT_EXR, &err));
    image_destroy(map);
    set_add(set, "sky sky.exr\nobject ball sphere\nsize 0.2\nat 2 0 2\ncolor 0 0 0");
    double sun = 10000 * PI / WIDTH *
                 (pow(sin(PI * (ROW + 1) / HEIGHT), 2) - pow(sin(PI * ROW / HEIGHT), 2));
    assert_within(set_probe(set, vec3_make(0, 0.25f, 0), up).x, 0.1 * PI + sun, TOLERANCE);
    assert_within(set_probe(set, origin, up).x, 0.1 * PI, TOLERANCE);
}

#define AT_BOTH_LEVELS(test)                                                                       \
    SET_TEST(test), {                                                                              \
#test " by path", test, path_setup, set_teardown, NULL                                     \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_BOTH_LEVELS(test_irradiance_from_each_kind_of_lamp),
        AT_BOTH_LEVELS(test_lamps_of_unequal_power),
        AT_BOTH_LEVELS(test_light_by_way_of_a_mirror),
        AT_BOTH_LEVELS(test_a_painted_lamp_throws_each_colour_from_its_place),
        AT_BOTH_LEVELS(test_panes_tint_the_light_of_every_lamp),
        AT_BOTH_LEVELS(test_fog_veils_a_reflection_and_unlit_things_light_nothing),
        AT_BOTH_LEVELS(test_a_lens_and_a_shutter_blur_an_edge),
        AT_BOTH_LEVELS(test_a_sun_in_a_sky_map_casts_a_sharp_shadow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
