/* Cloth, rough paint and rough metal cast no rays, and go by where the elements' light comes from.
 */
#include "tests/support/set.h"

enum { SIDE = 32, AREA = SIDE * SIDE };

/* The picture under all the sources against the sum of those under each. The error is the root mean
 * square, over the mean. */
static double error_of_sum(struct set *set, const char *look, const char *const sources[],
                           int count) {
    vec3 sums[AREA] = {0};
    double square = 0, mean = 0;
    for (int turn = 0; turn <= count; turn++) {
        set_begin(set, 1);
        set_add(set, "object ball sphere\n%s", look);
        for (int index = 0; index < count; index++)
            if (turn == index || turn == count)
                set_add(set, "%s", sources[index]);
        set_add_camera(set, vec3_make(0, -4, 0), vec3_all(0), 9);
        const struct image *image = set_draw(set, 1, SIDE, SIDE);
        for (int index = 0; index < AREA; index++) {
            vec3 error = vec3_subtract(image->pixels[index], sums[index]);
            square += turn == count ? vec3_dot(error, error) / (3.0 * AREA) : 0;
            mean += turn == count ? vec3_mean(sums[index]) / AREA : 0;
            sums[index] = vec3_add(sums[index], image->pixels[index]);
        }
    }
    return sqrt(square) / mean;
}

static const char *const looks[] = {"color 0.02 0.02 0.02\nsheen 0.9 0.9 0.9",
                                    "color 0.02 0.02 0.02\nmetal 0\nrough 0.7"};

static void test_a_key_a_fill_and_a_rim_light_add_up(void **state) {
    static const char *const lamps[] = {"object key point\nat -3 -2 2\nlight 30 20 10",
                                        "object fill point\nat 3 -2 0\nlight 5 10 15",
                                        "object rim point\nat 1 0 3\nlight 15 15 15"};
    for (int index = 0; index < 2; index++)
        assert_near(error_of_sum(*state, looks[index], lamps, 3), 0, 0.05);
}

static void test_a_sun_keeps_its_colour_under_a_sky(void **state) {
    static const char *const sources[] = {"object sun point\nat 1 -2 1 0\nlight 3 2 0.5",
                                          "sky 0.1 0.3 0.8"};
    for (int index = 0; index < 2; index++)
        assert_near(error_of_sum(*state, looks[index], sources, 2), 0, 0.02);
}

/* Toward its rim the ball hands over to gloss. Lit from the side, it dims evenly on the way. */
static void test_rough_metal_has_no_ring(void **state) {
    set_add(*state,
            "object ball sphere\nmetal 1\nrough 0.9\nobject key point\nat -3 -2 0\nlight 25 25 25");
    set_add_camera(*state, vec3_make(0, -4, 0), vec3_make(-0.47f, 0, 0), 1);
    const struct image *image = set_draw(*state, 1, SIDE, SIDE);
    for (uint32_t x = 6; x + 2 < SIDE; x++) {
        float levels[3];
        for (uint32_t step = 0; step < 3; step++)
            levels[step] = image_range(image, x + step, 12, 1, 8).mean.x;
        assert_within(levels[1], (levels[0] + levels[2]) / 2, 0.035);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_a_key_a_fill_and_a_rim_light_add_up),
                                       SET_TEST(test_a_sun_keeps_its_colour_under_a_sky),
                                       SET_TEST(test_rough_metal_has_no_ring)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
