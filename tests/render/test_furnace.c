/* A white ball in a uniform white sky vanishes, whatever it is made of. */
#include <stdio.h>

#include "geometry/base/array.h"
#include "tests/support/set.h"

/* What the material promises. The noise of a region's mean is at most a quarter of it. */
#define TOLERANCE 0.02f

enum { SIDE = 12, SAMPLE_COUNT = 256 };
enum { SEGMENT_COUNT = 32, BAND_COUNT = SEGMENT_COUNT / 2 };
/* In diameters. A ball then hides under 0.1% of its neighbour's sky. */
enum { SPACING = 20 };

static const double roughs[] = {0, 0.15, 0.4, 0.7, 1};
enum { ROUGH_COUNT = ARRAY_COUNT(roughs) };

/* Each ends with a statement that takes the roughness. */
static const char *const opaque_looks[] = {"metal 0\nrough",
                                           "metal 0\nior 2.4\nrough",
                                           "metal 0.5\nrough",
                                           "metal 1\nrough",
                                           "mirror 0.5\nrough",
                                           "mirror 1\nrough",
                                           "metal 0\nrough 0.5\nclearcoat 1",
                                           "metal 1\nrough 0.5\nclearcoat 1",
                                           "metal 0\nrough 0.5\nsheen 1 1 1",
                                           "metal 0.5\nclearcoat 0.5 0.2\nsheen 1 1 1 0.5\nrough",
                                           NULL};
static const char *const glass_looks[] = {"glass 1.5\nrough", "glass 1.5\nthin\nrough",
                                          "glass 1.5\nclearcoat 1 0.2\nrough", NULL};

/* The ball fills the picture's width. Its middle and the rest are judged apart, so that a loss head
 * on cannot hide a gain at a graze; the sky in the corners is left out. */
static float worst_error(const struct image *image) {
    vec3 sums[2] = {0};
    float counts[2] = {0}, worst = 0;
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            float radius =
                hypotf(((float)x + 0.5f) * 2 / SIDE - 1, ((float)y + 0.5f) * 2 / SIDE - 1);
            if (radius > 1)
                continue;
            int is_rim = radius > 0.7f;
            sums[is_rim] = vec3_add(sums[is_rim], image_range(image, x, y, 1, 1).mean);
            counts[is_rim]++;
        }
    for (int region = 0; region < 2; region++)
        for (int channel = 0; channel < 3; channel++) {
            float error = sums[region].axis[channel] / counts[region] - 1;
            worst = fabsf(error) > fabsf(worst) ? error : worst;
        }
    return worst;
}

/* Hemicubes inside a closed white ball would bounce to their limit, and take most of the time. So
 * one that is opaque has only the half that faces -Y. */
static void write_ball(struct set *set, bool is_closed) {
    FILE *file = fopen(scratch_path(&set->scratch, "ball.obj"), "w");
    assert_non_null(file);
    for (int ring = 0; ring <= (is_closed ? BAND_COUNT : BAND_COUNT / 2); ring++)
        for (int segment = 0; segment < SEGMENT_COUNT; segment++) {
            double polar = PI * ring / BAND_COUNT, around = 2 * PI * segment / SEGMENT_COUNT;
            (void)fprintf(file, "v %f %f %f\n", sin(polar) * cos(around) / 2, -cos(polar) / 2,
                          sin(polar) * sin(around) / 2);
        }
    for (int band = 0; band < (is_closed ? BAND_COUNT : BAND_COUNT / 2); band++)
        for (int segment = 0; segment < SEGMENT_COUNT; segment++) {
            int first = band * SEGMENT_COUNT + segment + 1,
                next = band * SEGMENT_COUNT + (segment + 1) % SEGMENT_COUNT + 1;
            (void)fprintf(file, "f %d %d %d %d\n", first, first + SEGMENT_COUNT,
                          next + SEGMENT_COUNT, next);
        }
    assert_int_equal(fclose(file), 0);
}

/* All the balls stand in one row, so that pass one runs once. Each frame looks at the next. */
static uint32_t add_balls(struct set *set, const char *const *looks) {
    uint32_t count = 0;
    while (looks[count / ROUGH_COUNT])
        count += ROUGH_COUNT;
    set_begin(set, (int)count);
    write_ball(set, looks == glass_looks);
    set_add(set, "sky 1 1 1");
    for (uint32_t index = 0; index < count; index++)
        set_add(set, "object ball%u ball.obj\nsmooth 60\nat %u 0 0\ncolor 1 1 1\n%s %g", index,
                index * SPACING, looks[index / ROUGH_COUNT], roughs[index % ROUGH_COUNT]);
    set_add(set, "object view camera\nlens %g", 2 * asin(0.5 / 5) * 180 / PI);
    for (uint32_t key = 0; key < 2; key++) {
        uint32_t x = key * (count - 1) * SPACING;
        set_add(set, "key %u at %u -5 0 lookat %u 0 0", key, x, x);
    }
    return count;
}

/* Lists every case that fails, since the pattern among them points to the cause. */
static void check_looks(struct set *set, enum level level, const char *const *looks) {
    uint32_t count = add_balls(set, looks), failure_count = 0;
    set->options.level = level;
    set->options.path_sample_count = SAMPLE_COUNT;
    for (uint32_t index = 0; index < count; index++) {
        float error = worst_error(set_draw(set, index + 1, SIDE, SIDE));
        if (fabsf(error) <= TOLERANCE)
            continue;
        print_error("%+.1f%% with\n%s %g\n\n", 100 * error, looks[index / ROUGH_COUNT],
                    roughs[index % ROUGH_COUNT]);
        failure_count++;
    }
    assert_int_equal(failure_count, 0);
}

static void opaque_balls_vanish_to_the_path_tracer(void **state) {
    check_looks(*state, LEVEL_PATH, opaque_looks);
}

static void glass_balls_vanish_to_the_path_tracer(void **state) {
    check_looks(*state, LEVEL_PATH, glass_looks);
}

static void opaque_balls_vanish_in_two_passes(void **state) {
    check_looks(*state, LEVEL_TWO_PASS, opaque_looks);
}

static void glass_balls_vanish_in_two_passes(void **state) {
    check_looks(*state, LEVEL_TWO_PASS, glass_looks);
}

/* A ball is convex, so all its light comes straight from the sky. */
static void opaque_balls_vanish_in_direct_light(void **state) {
    check_looks(*state, LEVEL_DIRECT, opaque_looks);
}

static void glass_balls_vanish_in_direct_light(void **state) {
    check_looks(*state, LEVEL_DIRECT, glass_looks);
}

/* The levels that remain, `wire` and `flat`, have no light. */
static void opaque_balls_vanish_in_radiosity(void **state) {
    check_looks(*state, LEVEL_RADIOSITY, opaque_looks);
}

static void glass_balls_vanish_in_radiosity(void **state) {
    check_looks(*state, LEVEL_RADIOSITY, glass_looks);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(opaque_balls_vanish_to_the_path_tracer),
                                       SET_TEST(glass_balls_vanish_to_the_path_tracer),
                                       SET_TEST(opaque_balls_vanish_in_two_passes),
                                       SET_TEST(glass_balls_vanish_in_two_passes),
                                       SET_TEST(opaque_balls_vanish_in_radiosity),
                                       SET_TEST(glass_balls_vanish_in_radiosity),
                                       SET_TEST(opaque_balls_vanish_in_direct_light),
                                       SET_TEST(glass_balls_vanish_in_direct_light)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
