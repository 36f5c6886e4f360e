/* --region gives the whole frame's own pixels, for a part of its rays. */
#include <jansson.h>

#include "geometry/base/array.h"
#include "render/app/files/image_file.h"
#include "render/film/region.h"
#include "tests/render/farm_checks.h"

#define SET                                                                                        \
    "Gloss under a lamp\n2\nimage 112 52\nsky 0.2 0.3 0.4\ndither\ncaption \"frame {frame}\" at "  \
    "0.1 0.5\n"                                                                                    \
    "object floor quad\nsize 9\nmirror 0.5\nrough 0.3\nobject ball sphere\nat -1 0 0.5\n"          \
    "object bulb sphere\nsize 0.03\nat -1.2 -1 1\nlight 900 700 500\n"                             \
    "object view camera\nat 0 -5 2\nlookat 0 0 0.4\n"

/* The last column and row lie just short of a tile's edge, or on it. */
static const struct region region = {15, 17, 31, 32};

static double ray_count(struct scratch *scratch) {
    json_t *stats = json_load_file(scratch_path(scratch, "s.json"), 0, NULL);
    double count = json_number_value(
        json_object_get(json_object_get(json_object_get(stats, "stages"), "pixels"), "rays"));
    json_decref(stats);
    return count;
}

static void assert_is_cut_from(struct scratch *scratch, const char *part_name,
                               const char *whole_name, size_t number) {
    struct error err;
    struct image *part = image_file_read(scratch_path(scratch, part_name), &err),
                 *whole = image_file_read(scratch_path(scratch, whole_name), &err);
    assert_true(part && whole);
    assert_int_equal(part->width, region_width(region));
    assert_int_equal(part->height, region_height(region));
    int unlike_count = 0;
    for (uint32_t y = 0; y < part->height; y++)
        for (uint32_t x = 0; x < part->width; x++)
            unlike_count +=
                !vec3_equal(part->pixels[y * part->width + x],
                            whole->pixels[(y + region.top) * whole->width + x + region.left]);
    image_destroy(part);
    image_destroy(whole);
    if (unlike_count)
        fail_msg("case %zu has %d other pixels", number, unlike_count);
}

static void the_pixels_are_those_of_the_whole_frame(void **state) {
    static const struct {
        const char *script, *option, *whole, *part;
        double most_ray_share;
    } cases[] = {{SET, "--level=wire", "a.png", "b.png", 0.2},
                 {SET, "--level=path", "a.pfm", "b.pfm", 1},
                 {SET, "--level=twopass", "a.pfm", "b.pfm", 0.7},
                 {SET "antialias smooth\n", "--level=radiosity", "a.png", "b.png", 0.7},
                 {SET, "--show=irradiance", "a.png", "b.png", 1},
                 {SET "focus 3 0.1\n", "--level=twopass", "a.pfm", "b.pfm", 0.9},
                 {SET "shutter 0.1\nobject ball\nmove by -1 0 0 time 1\n", "--level=direct",
                  "a.pfm", "b.pfm", 0.9}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
#define RENDER(...)                                                                                \
    "render", "a.movie", "--frames=2", "--quality=draft", "--spp=2", "--stats=s.json",             \
        cases[index].option, "-o", __VA_ARGS__
        scratch_write(*state, "a.movie", cases[index].script);
        assert_ends(PROGRAM_RUN(*state, RENDER(cases[index].whole)), 0, "");
        double whole_count = ray_count(*state);
        assert_ends(PROGRAM_RUN(*state, RENDER(cases[index].part, "--region=15,17,31,32")), 0, "");
        assert_is_cut_from(*state, cases[index].part, cases[index].whole, index);
        assert_in_range(ray_count(*state), 1, cases[index].most_ray_share * whole_count - 1);
    }
}

static void a_wrong_region_is_refused(void **state) {
    static const char *const cases[][2] = {{"0,0,13,8", "beyond the picture, which is 12x8"},
                                           {"4,0,4,8", "needs two corners"},
                                           {"0,0,4", "needs two corners"},
                                           {"0,0,4,4,", "needs two corners"},
                                           {"-1,0,4,4", "needs two corners"}};
    write_farm_movie(*state, ".");
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        assert_ends(PROGRAM_RUN(*state, RENDER_QUICKLY, "a.movie", "--region", cases[index][0]), 2,
                    cases[index][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(the_pixels_are_those_of_the_whole_frame),
                                       SCRATCH_TEST(a_wrong_region_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
