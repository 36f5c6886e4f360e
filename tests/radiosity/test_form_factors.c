/* Form factors from the real patches and hemicubes, at the default quality, against closed forms.
 */
#include <stdio.h>

#include "radiosity/solve/form_factors.h"
#include "render/integrators/two_pass/quality.h"
#include "tests/support/set.h"

#define TOLERANCE 0.01

enum { MOST_INSTANCES = 8 };

/* Between the front sides of instances, in the order of the script. The last column is the sky. */
struct exchange {
    double factors[MOST_INSTANCES][MOST_INSTANCES + 1], areas[MOST_INSTANCES];
};

static void add_row(struct exchange *exchange, const struct form_factors *factors, uint32_t index) {
    const struct patch_set *patches = factors->patches;
    const struct patch *patch = &patches->patches[index];
    const struct form_factor_row *row = &factors->rows[index];
    exchange->areas[patch->instance_index] += patch->area;
    for (const struct form_factor *entry = row->plain; entry < row->plain + row->plain_count;
         entry++) {
        uint32_t instance = entry->target == target_sky(patches)
                                ? MOST_INSTANCES
                                : patches->patches[entry->target].instance_index;
        exchange->factors[patch->instance_index][instance] += (double)patch->area * entry->weight;
    }
}

static struct exchange measure(struct set *set) {
    struct error err = {0};
    struct lighting_settings settings = quality_settings(QUALITY_GOOD).lighting;
    struct scene *scene = scene_create(movie_shot(set_movie(set)), &err);
    assert_non_null(scene);
    struct patch_set *patches =
        patch_set_create(scene, settings.patch_count, (struct team){0}, &err);
    assert_non_null(patches);
    struct memo_budget budget = {0};
    const struct team alone = {0};
    struct form_factors factors = {.team = &alone,
                                   .scene = scene,
                                   .patches = patches,
                                   .budget = &budget,
                                   .level = settings.patch_level};
    assert_true(form_factors_update(&factors));
    struct exchange exchange = {0};
    for (uint32_t index = 0; index < patches->count; index++)
        if (!patches->patches[index].is_back)
            add_row(&exchange, &factors, index);
    for (uint32_t from = 0; from < scene->instance_count; from++)
        for (int to = 0; to <= MOST_INSTANCES; to++)
            exchange.factors[from][to] /= exchange.areas[from];
    form_factors_clear(&factors);
    patch_set_destroy(patches);
    scene_destroy(scene);
    set_begin(set, 1);
    return exchange;
}

static void test_opposed_rectangles(void **state) {
    static const float cases[][3] = {{1, 1, 0.1998248957f},
                                     {2, 1, 0.2858753849f},
                                     {2, 0.5f, 0.5089886690f},
                                     {1, 2, 0.0685895888f}};
    for (int index = 0; index < 4; index++) {
        vec3 size = vec3_make(cases[index][0], 1, 0);
        set_add_quad(*state, FACING_Z, vec3_all(0), size, "");
        set_add_quad(*state, FACING_MINUS_Z, vec3_make(0, 0, cases[index][1]), size, "");
        assert_within(measure(*state).factors[0][1], cases[index][2], TOLERANCE);
    }
}

static void test_perpendicular_rectangles(void **state) {
    /* The shared edge, how far the source and the target extend from it, and the form factor. */
    static const float cases[][4] = {{1, 1, 1, 0.2000437761f},
                                     {2, 1, 1, 0.2406360062f},
                                     {1, 1, 2, 0.2328526028f},
                                     {1, 2, 1, 0.1164263014f}};
    for (int index = 0; index < 4; index++) {
        vec3 size = vec3_make(cases[index][0], cases[index][1], cases[index][2]);
        set_add_quad(*state, FACING_Z, vec3_make(0, size.y / 2, 0), size, "");
        set_add_quad(*state, FACING_Y, vec3_make(0, 0, size.z / 2), size, "");
        assert_within(measure(*state).factors[0][1], cases[index][3], TOLERANCE);
    }
}

static void test_a_cube_is_closed(void **state) {
    set_add_room(*state, vec3_all(0), vec3_all(1), "");
    struct exchange exchange = measure(*state);
    for (int from = 0; from < FACING_COUNT; from++) {
        double sum = 0;
        for (int to = 0; to < FACING_COUNT; to++) {
            sum += exchange.factors[from][to];
            assert_within(exchange.factors[from][to],
                          to == from           ? 0
                          : to / 2 == from / 2 ? 0.1998248957
                                               : 0.2000437761,
                          TOLERANCE);
        }
        assert_near(sum, 1, 1e-5); /* rounding alone */
    }
}

static void write_disc(struct set *set) {
    enum { CORNER_COUNT = 256 };
    static char text[CORNER_COUNT * 64];
    int length = 0;
    for (int corner = 0; corner < CORNER_COUNT; corner++)
        length += sprintf(text + length, "v %.9f %.9f 0\n", cos(2 * PI * corner / CORNER_COUNT),
                          sin(2 * PI * corner / CORNER_COUNT));
    length += sprintf(text + length, "f");
    for (int corner = 1; corner <= CORNER_COUNT; corner++)
        length += sprintf(text + length, " %d", corner);
    scratch_write(&set->scratch, "disc.obj", text);
}

static void test_coaxial_discs(void **state) {
    static const double cases[][3] = {
        {1, 1, 0.3819660113}, {0.5, 0.5, 0.1715728753}, {0.5, 1, 0.4688711259}};
    write_disc(*state);
    for (int index = 0; index < 3; index++) {
        set_add(
            *state,
            "object low disc.obj\nsize %g\nobject high disc.obj\nsize %g\nat 0 0 1\nangle 180 0 0",
            cases[index][0], cases[index][1]);
        struct exchange exchange = measure(*state);
        assert_within(exchange.factors[0][1], cases[index][2], TOLERANCE);
        assert_within(exchange.areas[1] * exchange.factors[1][0],
                      exchange.areas[0] * cases[index][2], TOLERANCE);
    }
}

/* Shapiro's case. */
static void test_squares_with_a_blocker(void **state) {
    set_add_quad(*state, FACING_Z, vec3_all(0), vec3_all(1), "");
    set_add_quad(*state, FACING_MINUS_Z, vec3_make(0, 0, 1), vec3_all(1), "");
    set_add_quad(*state, FACING_Z, vec3_make(0, 0, 0.75f), vec3_all(0.5f), "");
    struct exchange exchange = measure(*state);
    assert_within(exchange.factors[0][1], 0.1156206021, TOLERANCE);
    assert_within(exchange.factors[0][2], 0.0842042936, TOLERANCE);
    assert_within(exchange.factors[1][2], 0.1986131808, TOLERANCE);
}

struct point_view {
    double hit, top, total; /* sums of weights as they come, before any scaling */
};

static struct point_view look_up_from_origin(struct set *set, uint32_t level) {
    struct error err = {0};
    struct scene *scene = scene_create(movie_shot(set_movie(set)), &err);
    assert_non_null(scene);
    struct patch_set *patches = patch_set_create(scene, 10, (struct team){0}, &err);
    assert_non_null(patches);
    uint64_t ray_count = 0;
    struct hemicube hemicube = {
        .scene = scene,
        .patches = patches,
        .seed = 7,
        .ray_count = &ray_count,
        .frame = affine_about(scene_from_world(scene, (double[3]){0}), vec3_make(0, 0, 1))};
    struct point_view view = {0};
    for (uint32_t index = 0; index < hemicube_block_count(level); index++) {
        struct block block;
        hemicube_cast(&hemicube, hemicube_block(level, index), &block);
        for (int cell = 0; cell < PACKET_SIZE; cell++) {
            view.total += block.weights[cell];
            view.top += hemicube_block(level, index).root < 4 ? block.weights[cell] : 0;
            view.hit += block.targets[cell] == target_sky(patches) ? 0 : block.weights[cell];
            if (level == 1 && cell == 5)
                assert_int_equal(hemicube_quarter_toward(packet_direction(&block.packet, cell)),
                                 index);
        }
    }
    patch_set_destroy(patches);
    scene_destroy(scene);
    set_begin(set, 1);
    return view;
}

static void test_a_point_under_a_square(void **state) {
    static const float cases[][3] = {
        {0, 1, 0.2394564705f}, {0.5f, 1, 0.1385316060f}, {0, 2, 0.5541264240f}};
    for (int index = 0; index < 3; index++) {
        set_add_quad(*state, FACING_MINUS_Z, vec3_make(cases[index][0], cases[index][0], 1),
                     vec3_all(cases[index][1]), "");
        assert_within(look_up_from_origin(*state, 3).hit, cases[index][2], TOLERANCE);
    }
}

static void test_weights_sum_to_one_before_scaling(void **state) {
    for (uint32_t level = 1; level <= 3; level++) {
        set_add_quad(*state, FACING_Z, vec3_make(0, 0, 1), vec3_all(1), "");
        struct point_view view = look_up_from_origin(*state, level);
        assert_within(view.total, 1, TOLERANCE);
        assert_within(view.top, 0.5541264240, TOLERANCE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_opposed_rectangles),
                                       SET_TEST(test_perpendicular_rectangles),
                                       SET_TEST(test_a_cube_is_closed),
                                       SET_TEST(test_coaxial_discs),
                                       SET_TEST(test_squares_with_a_blocker),
                                       SET_TEST(test_a_point_under_a_square),
                                       SET_TEST(test_weights_sum_to_one_before_scaling)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
