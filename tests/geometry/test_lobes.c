/* Each lobe against itself: its samples, values, density and albedo must tell one story. All chance
 * is seeded. The surface lies in the plane z = 0, and rays come from above. */
#include "geometry/material/lobes.h"

#include "geometry/base/array.h"
#include "tests/support/check.h"

enum mix {
    MIX_COAT = 1,
    MIX_METAL = 2,
    MIX_MIRROR = 4,
    MIX_CLEARCOAT = 8,
    MIX_SHEEN = 16,
    MIX_GLASS = 32,
    MIX_THIN = 64,
    MIX_VEIL = 128, /* opacity and translucency */
    MIX_END = 256,
    MIX_BLENDER_3 = 512 /* its paint and its rough metal, which do not keep the light */
};

/* What a ray meets, and how. */
struct meeting {
    unsigned mix;
    bool is_back;
    float rough, cosine, ior;
    float tilt; /* of the shading normal, in radians */
};

static const vec3 up = {{0, 0, 1}}, white = {{1, 1, 1}}, orange = {{0.9f, 0.5f, 0.1f}};

/* Between them they have every lobe that spreads light, in each of its forms. */
static const struct {
    unsigned mix;
    bool is_back;
    enum lobe lobe;
} spread_lobes[] = {{MIX_COAT, false, LOBE_REFLECTION},
                    {MIX_METAL, false, LOBE_REFLECTION},
                    {MIX_MIRROR, false, LOBE_REFLECTION},
                    {MIX_GLASS, true, LOBE_REFLECTION},
                    {MIX_GLASS, false, LOBE_REFRACTION},
                    {MIX_GLASS, true, LOBE_REFRACTION},
                    {MIX_GLASS | MIX_THIN, false, LOBE_REFRACTION},
                    {MIX_CLEARCOAT, false, LOBE_CLEARCOAT},
                    {MIX_SHEEN, false, LOBE_SHEEN},
                    {MIX_COAT, false, LOBE_DIFFUSE},
                    {MIX_VEIL, false, LOBE_TRANSLUCENCY}};

/* A part is whole if it is alone, and otherwise leaves room for the others. */
static float share_of(unsigned mix, enum mix part) {
    return !(mix & part) ? 0 : (mix & ~(unsigned)MIX_THIN) == part ? 1 : 0.6f;
}

static struct lobes lobes_at(struct meeting meeting, vec3 color) {
    unsigned mix = meeting.mix & (MIX_END - 1);
    struct material material = material_default();
    material.is_burley = material.is_single_bounce = meeting.mix & MIX_BLENDER_3;
    material.color = color;
    material.ior = meeting.ior;
    material.rough = material.clearcoat_rough = material.sheen_rough = meeting.rough;
    material.is_metal_rough = mix & MIX_COAT;
    material.specular_color = color;
    material.metal = share_of(mix, MIX_METAL);
    material.mirror = vec3_scale(color, share_of(mix, MIX_MIRROR));
    material.clearcoat = share_of(mix, MIX_CLEARCOAT);
    material.sheen = vec3_scale(color, share_of(mix, MIX_SHEEN));
    material.transmission = share_of(mix, MIX_GLASS);
    material.is_thin = mix & MIX_THIN;
    material.alpha = mix & MIX_VEIL ? 0.7f : 1;
    material.translucent = mix & MIX_VEIL ? 0.4f : 0;
    struct bsdf bsdf = bsdf_from_material(&material, 0, false);
    float sine = sqrtf(1 - meeting.cosine * meeting.cosine);
    vec3 direction = vec3_make(0.8f * sine, 0.6f * sine, -meeting.cosine),
         normal = vec3_make(0, -sinf(meeting.tilt), cosf(meeting.tilt));
    struct lobes lobes;
    lobes_prepare(&lobes, &bsdf,
                  &(struct incidence){direction, up, normal, normal, white, meeting.is_back});
    return lobes;
}

/* Fails unless the error is within the limit, so a NaN fails. */
static void check(struct meeting meeting, const char *what, double error, double limit) {
    if (!(fabs(error) <= limit))
        fail_msg("%s is %g, beyond %g: mix %u, %s, rough %g, cosine %g, index %g, tilt %g", what,
                 error, limit, meeting.mix, meeting.is_back ? "back" : "front", meeting.rough,
                 meeting.cosine, meeting.ior, meeting.tilt);
}

static float largest_difference(vec3 first, vec3 second) {
    vec3 difference = vec3_abs(vec3_subtract(first, second));
    return isnan(vec3_mean(difference)) ? NAN : vec3_largest(difference);
}

static float relative_difference(vec3 actual, vec3 expected) {
    return largest_difference(actual, expected) / float_max(vec3_largest(expected), 1e-6f);
}

static struct square_point random_point(uint32_t index) {
    return (struct square_point){bits_to_unit(hash_combine(1, index)),
                                 bits_to_unit(hash_combine(2, index))};
}

typedef void lobe_check(struct meeting meeting, const struct lobes *lobes, enum lobe lobe);

/* The lobes are wide enough for the grid of directions below. */
static void for_each_spread_lobe(lobe_check *run, float tilt) {
    static const float views[][2] = {{0.4f, 0.95f}, {0.5f, 0.6f}, {0.6f, 0.15f}, {1, 0.7f}};
    for (size_t kind = 0; kind < ARRAY_COUNT(spread_lobes); kind++)
        for (size_t view = 0; view < ARRAY_COUNT(views); view++) {
            struct meeting meeting = {spread_lobes[kind].mix,
                                      spread_lobes[kind].is_back,
                                      views[view][0],
                                      views[view][1],
                                      1.5f,
                                      tilt};
            struct lobes lobes = lobes_at(meeting, orange);
            assert_true(lobes_have(&lobes, spread_lobes[kind].lobe));
            run(meeting, &lobes, spread_lobes[kind].lobe);
        }
}

/* ---- The sphere of directions, in bins of latitude and longitude */

enum { ROW_COUNT = 12, COLUMN_COUNT = 24, BIN_COUNT = ROW_COUNT * COLUMN_COUNT, BIN_STEPS = 12 };

static int bin_of(vec3 direction) {
    int row = (int)(acosf(float_clamp(direction.z, -1, 1)) / PI_F * ROW_COUNT),
        column = (int)((atan2f(direction.y, direction.x) / (2 * PI_F) + 1) * COLUMN_COUNT);
    return (row < ROW_COUNT ? row : ROW_COUNT - 1) * COLUMN_COUNT + column % COLUMN_COUNT;
}

/* By the midpoint rule. */
static struct lobe_value integrate_bin(const struct lobes *lobes, enum lobe lobe, int bin) {
    const float step = PI_F / (ROW_COUNT * BIN_STEPS);
    int top = bin / COLUMN_COUNT * BIN_STEPS, left = bin % COLUMN_COUNT * BIN_STEPS;
    struct lobe_value sum = {0};
    for (int column = left; column < left + BIN_STEPS; column++) {
        float azimuth = ((float)column + 0.5f) * step, x = cosf(azimuth), y = sinf(azimuth);
        for (int row = top; row < top + BIN_STEPS; row++) {
            float polar = ((float)row + 0.5f) * step, sine = sinf(polar);
            struct lobe_value part =
                lobes_evaluate(lobes, lobe, vec3_make(sine * x, sine * y, cosf(polar)));
            sum.value = vec3_add_scaled(sum.value, part.value, sine * step * step);
            sum.density += part.density * sine * step * step;
        }
    }
    return sum;
}

/* Pearson's statistic, as standard deviations above its mean (Wilson and Hilferty 1931). Bins that
 * expect few samples are pooled. No count is fitted, so each bin is a degree of freedom. */
static double chi_square_excess(const double *observed, const double *expected) {
    const double fewest = 5;
    double sum = 0, freedom = 1, pool_observed = 0, pool_expected = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        if (expected[bin] < fewest) {
            pool_observed += observed[bin];
            pool_expected += expected[bin];
        } else {
            sum += pow(observed[bin] - expected[bin], 2) / expected[bin];
            freedom++;
        }
    sum += pow(pool_observed - pool_expected, 2) / fmax(pool_expected, fewest);
    double variance = 2 / (9 * freedom), excess = (cbrt(sum / freedom) - 1 + variance);
    return excess < 0 ? 0 : excess / sqrt(variance);
}

/* A black sample found no way out, and has no density. One test in 30,000 exceeds 4 by chance. */
static void check_density(struct meeting meeting, const struct lobes *lobes, enum lobe lobe) {
    enum { SAMPLE_COUNT = 20000 };
    double observed[BIN_COUNT] = {0}, expected[BIN_COUNT];
    for (uint32_t index = 0; index < SAMPLE_COUNT; index++) {
        struct lobe_sample sample = lobes_sample(lobes, lobe, random_point(index));
        observed[bin_of(sample.direction)] += vec3_largest(sample.weight) > 0;
    }
    for (int bin = 0; bin < BIN_COUNT; bin++)
        expected[bin] = SAMPLE_COUNT * (double)integrate_bin(lobes, lobe, bin).density;
    check(meeting, "chi-square", chi_square_excess(observed, expected), 4);
}

static void samples_follow_the_density(void **state) {
    (void)state;
    for_each_spread_lobe(check_density, 0);
}

static void so_do_those_that_a_smooth_normal_folds(void **state) {
    (void)state;
    for_each_spread_lobe(check_density, 0.4f);
}

/* Evaluating finds the facet again from rounded directions, and near the critical angle Fresnel's
 * term magnifies that error. */
static void check_weights(struct meeting meeting, const struct lobes *lobes, enum lobe lobe) {
    for (uint32_t index = 0; index < 500; index++) {
        struct lobe_sample sample = lobes_sample(lobes, lobe, random_point(index));
        check(meeting, "the error of length", vec3_length(sample.direction) - 1, 1e-5);
        if (vec3_largest(sample.weight) <= 0)
            continue;
        struct lobe_value found = lobes_evaluate(lobes, lobe, sample.direction);
        vec3 weight = vec3_scale(found.value, 1 / found.density);
        check(meeting, "the error of weight", largest_difference(sample.weight, weight), 2e-3);
    }
}

static void a_weight_is_value_over_density(void **state) {
    (void)state;
    for_each_spread_lobe(check_weights, 0);
}

/* The albedo is interpolated in a table. */
static void check_albedo(struct meeting meeting, const struct lobes *lobes, enum lobe lobe) {
    vec3 sum = vec3_all(0);
    for (int bin = 0; bin < BIN_COUNT; bin++)
        sum = vec3_add(sum, integrate_bin(lobes, lobe, bin).value);
    check(meeting, "the error of albedo", largest_difference(sum, lobes->albedos[lobe]), 0.01);
}

static void the_albedo_is_the_integral_of_the_value(void **state) {
    (void)state;
    for_each_spread_lobe(check_albedo, 0);
    for_each_spread_lobe(check_albedo, 0.4f);
}

/* ---- Reciprocity
 *
 * A whole lobe is not reciprocal, by design: its scale, which puts back the light of further
 * bounces and takes off what the layers above reflect, depends on the view alone. That is the price
 * of a furnace that stays white. So the way back is evaluated with the scale of the way there. */

static vec3 value_back(const struct lobes *lobes, enum lobe lobe, vec3 out) {
    struct lobes back = *lobes;
    back.direction = vec3_negate(out);
    float squeeze = 1;
    if (lobe == LOBE_REFRACTION || lobe == LOBE_TRANSLUCENCY)
        back.normal = back.shading_normal = back.base.normal = vec3_negate(up);
    if (lobe == LOBE_REFRACTION && !lobes->base.is_thin) {
        /* A beam that enters glass narrows by the square of the index (Veach 1997). */
        squeeze = lobes->base.ratio * lobes->base.ratio;
        back.base.ratio = 1 / lobes->base.ratio;
    }
    return vec3_scale(lobes_evaluate(&back, lobe, vec3_negate(lobes->direction)).value, squeeze);
}

/* Light that leaves at a graze has too few digits in its cosine. */
static void check_reciprocity(struct meeting meeting, const struct lobes *lobes, enum lobe lobe) {
    int compared_count = 0;
    for (uint32_t index = 0; index < 500; index++) {
        struct lobe_sample sample = lobes_sample(lobes, lobe, random_point(index));
        vec3 out = sample.direction;
        if (vec3_largest(sample.weight) < 1e-3f || fabsf(out.z) < 0.01f)
            continue;
        vec3 there = vec3_scale(lobes_evaluate(lobes, lobe, out).value, 1 / fabsf(out.z)),
             back = vec3_scale(value_back(lobes, lobe, out), 1 / meeting.cosine);
        check(meeting, "the asymmetry", relative_difference(back, there), 2e-3);
        compared_count++;
    }
    assert_true(compared_count > 20);
}

static void lobes_are_reciprocal_but_for_their_scale(void **state) {
    (void)state;
    for_each_spread_lobe(check_reciprocity, 0);
}

/* ---- Energy */

/* What the lobe's samples carry, on a lattice. A smooth one has only one way to go. */
static vec3 sampled_albedo(const struct lobes *lobes, enum lobe lobe) {
    bool is_even = lobe >= LOBE_DIFFUSE || lobes_roughness(lobes, lobe) == 0;
    uint32_t count = is_even ? 1 : lobe == LOBE_SHEEN ? 1597 : 377;
    vec3 sum = vec3_all(0);
    for (uint32_t index = 0; index < count; index++)
        sum =
            vec3_add(sum, lobes_sample(lobes, lobe, sample_lattice(index, count, 1u << 31)).weight);
    return vec3_scale(sum, 1 / (float)count);
}

static void check_furnace(struct meeting meeting) {
    struct lobes lobes = lobes_at(meeting, white);
    vec3 stated = vec3_all(0), sampled = vec3_all(0);
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++)
        if (lobes_have(&lobes, lobe)) {
            stated = vec3_add(stated, lobes.albedos[lobe]);
            sampled = vec3_add(sampled, sampled_albedo(&lobes, lobe));
        }
    check(meeting, "the stated loss", largest_difference(stated, white), 1e-4);
    check(meeting, "the loss", largest_difference(sampled, white), 0.02);
}

static void check_furnaces(struct meeting meeting, int rough_steps, int angle_steps) {
    for (int rough = 0; rough <= rough_steps; rough++)
        for (int angle = 0; angle <= angle_steps; angle++) {
            meeting.rough = (float)rough / (float)rough_steps;
            meeting.cosine = cosf(89 * PI_F / 180 * (float)angle / (float)angle_steps);
            check_furnace(meeting);
        }
}

/* The steps fall between those of the tables. */
static void each_white_part_reflects_everything(void **state) {
    (void)state;
    static const unsigned parts[] = {MIX_METAL, MIX_MIRROR, MIX_CLEARCOAT, MIX_SHEEN};
    static const float indices[] = {1, 1.05f, 1.33f, 1.5f, 2.42f, 4, 0.75f};
    for (size_t part = 0; part < ARRAY_COUNT(parts); part++)
        check_furnaces((struct meeting){parts[part], .ior = 1.5f}, 20, 20);
    for (size_t index = 0; index < ARRAY_COUNT(indices); index++) {
        float ior = indices[index];
        check_furnaces((struct meeting){MIX_COAT, .ior = ior}, 10, 12);
        check_furnaces((struct meeting){MIX_GLASS | MIX_THIN, .ior = ior}, 10, 12);
        check_furnaces((struct meeting){MIX_GLASS, .ior = ior}, 10, 12);
        check_furnaces((struct meeting){MIX_GLASS, .is_back = true, .ior = ior}, 10, 12);
    }
}

static void so_does_every_white_mix(void **state) {
    (void)state;
    for (unsigned mix = 0; mix < MIX_END; mix++) {
        bool is_odd = __builtin_parity(mix);
        check_furnaces((struct meeting){mix, is_odd, .ior = 1.5f, .tilt = is_odd ? 0 : 0.3f}, 3, 3);
    }
}

static void no_coloured_mix_reflects_more_than_it_gets(void **state) {
    (void)state;
    for (unsigned mix = 0; mix < MIX_END; mix++)
        for (uint32_t index = 0; index < 64; index++) {
            struct square_point point = random_point(index);
            struct meeting meeting = {mix, index & 1, point.u, point.v * point.v, 1.5f, 0};
            struct lobes lobes = lobes_at(meeting, vec3_make(1, 0.5f, 0));
            vec3 sum = vec3_all(0);
            for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++) {
                assert_true(vec3_largest(vec3_negate(lobes.albedos[lobe])) <= 0);
                sum = vec3_add(sum, lobes.albedos[lobe]);
            }
            check(meeting, "the albedo", vec3_largest(sum), 1 + 1e-4);
        }
}

/* Head on, a boundary reflects ((n - 1) / (n + 1))^2; at Brewster's angle, half of the square of
 * (n^2 - 1) / (n^2 + 1). */
static void a_smooth_coat_reflects_as_fresnel_says(void **state) {
    (void)state;
    struct meeting meeting = {MIX_COAT, .cosine = 1, .ior = 2};
    assert_near(lobes_at(meeting, white).albedos[LOBE_REFLECTION].x, 1.0 / 9, 1e-6);
    meeting.cosine = cosf(atanf(2));
    assert_near(lobes_at(meeting, white).albedos[LOBE_REFLECTION].x, 0.18, 1e-6);
}

/* The noise of the choice is under 0.2%. */
static void picking_one_lobe_keeps_the_light_of_all(void **state) {
    (void)state;
    enum { SAMPLE_COUNT = 46368 };
    struct meeting meeting = {MIX_END - 1 - MIX_THIN, false, 0.5f, 0.6f, 1.5f, 0};
    struct lobes lobes = lobes_at(meeting, orange);
    vec3 picked = vec3_all(0), stated = vec3_all(0);
    for (uint32_t index = 0; index < SAMPLE_COUNT; index++) {
        struct lobe_sample sample = {0};
        lobes_pick(&lobes, ALL_LOBES, sample_lattice(index, SAMPLE_COUNT, 0), random_point(index).u,
                   &sample);
        picked = vec3_add_scaled(picked, sample.weight, 1.0f / SAMPLE_COUNT);
    }
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++)
        stated = vec3_add(stated, lobes.albedos[lobe]);
    check(meeting, "the error", largest_difference(picked, stated), 0.01);
}

/* Burley's formula, integrated numerically, gives the albedos of paint. GGX of alpha 1, seen head
 * on, keeps 1 - ln 2 after one bounce. */
static void paint_and_metal_can_be_those_of_blender_3(void **state) {
    (void)state;
    static const struct {
        unsigned mix;
        enum lobe lobe;
        float rough, cosine, color, albedo;
    } cases[] = {{MIX_COAT, LOBE_DIFFUSE, 1, 0.1f, 0.5f, 0.5f * 1.3801f},
                 {MIX_COAT, LOBE_DIFFUSE, 0.5f, 0.4f, 0.5f, 0.5f * 1.0131f},
                 {MIX_COAT, LOBE_DIFFUSE, 0.3f, 1, 1, 0.96f},
                 {MIX_METAL, LOBE_REFLECTION, 1, 1, 1, 0.3069f},
                 {MIX_MIRROR, LOBE_REFLECTION, 1, 1, 1, 0.3069f}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct meeting meeting = {cases[index].mix | MIX_BLENDER_3,
                                  false,
                                  cases[index].rough,
                                  cases[index].cosine,
                                  1.5f,
                                  0};
        struct lobes lobes = lobes_at(meeting, vec3_all(cases[index].color));
        check(meeting, "the error", lobes.albedos[cases[index].lobe].x - cases[index].albedo,
              0.003);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(paint_and_metal_can_be_those_of_blender_3),
                                       cmocka_unit_test(samples_follow_the_density),
                                       cmocka_unit_test(so_do_those_that_a_smooth_normal_folds),
                                       cmocka_unit_test(a_weight_is_value_over_density),
                                       cmocka_unit_test(the_albedo_is_the_integral_of_the_value),
                                       cmocka_unit_test(lobes_are_reciprocal_but_for_their_scale),
                                       cmocka_unit_test(each_white_part_reflects_everything),
                                       cmocka_unit_test(so_does_every_white_mix),
                                       cmocka_unit_test(no_coloured_mix_reflects_more_than_it_gets),
                                       cmocka_unit_test(a_smooth_coat_reflects_as_fresnel_says),
                                       cmocka_unit_test(picking_one_lobe_keeps_the_light_of_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
