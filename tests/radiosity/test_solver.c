/* The solver on small matrices of form factors, against known answers. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/sampling.h"
#include "radiosity/solve/solver.h"
#include "tests/support/check.h"

/* Relative. The solve stops at a residual of a few roundings of a float, and the error is that
 * over 1 - rho, where rho is at most 0.99 here. */
#define TOLERANCE 1e-4
#define assert_solved(actual, expected) assert_near(actual, expected, TOLERANCE *(expected))

/* Several groups and a part of one, so that threads share the work. */
enum { MOST_PATCHES = 5 * TEAM_GROUP_SIZE + 7, ROW_CAPACITY = 4 };

struct system {
    struct scene scene;
    struct patch_set set;
    struct patch patches[MOST_PATCHES];
    struct patch_terms terms[MOST_PATCHES];
    struct form_factor_row rows[MOST_PATCHES];
    struct form_factor entries[MOST_PATCHES][ROW_CAPACITY];
    color4 sent[2 * MOST_PATCHES + SKY_CELL_COUNT], gathered[MOST_PATCHES];
};

static int setup(void **state) {
    *state = calloc(1, sizeof(struct system));
    return !*state;
}

static int teardown(void **state) {
    free(*state);
    return 0;
}

static struct patch_terms *add_patch(struct system *system, float area, vec3 reflectance) {
    uint32_t index = system->set.count++;
    system->patches[index].area = area;
    system->set.area_in_view = INFINITY; /* so that every patch weighs its whole area */
    system->rows[index].plain = system->entries[index];
    system->terms[index].reflectance = color4_from(reflectance);
    return &system->terms[index];
}

static void add_factor(struct system *system, uint32_t from, uint32_t target, float weight) {
    struct form_factor_row *row = &system->rows[from];
    row->plain[row->plain_count++] = (struct form_factor){target, weight};
}

static struct solution solve(struct system *system) {
    const struct team alone = {0};
    system->set.patches = system->patches;
    struct form_factors factors = {
        .scene = &system->scene, .patches = &system->set, .team = &alone, .rows = system->rows};
    struct solution solution = {.sent = system->sent, .gathered = system->gathered};
    assert_true(solver_run(&(struct solver_input){&factors, system->terms, 1e-7}, &solution));
    return solution;
}

static const color4 white = {1, 1, 1, 0};

/* Each patch sees the next, and three others at random. */
static void add_closed_room(struct system *system, vec3 reflectance) {
    for (uint32_t index = 0; index < MOST_PATCHES; index++) {
        add_patch(system, 1 + (float)(index % 3), reflectance);
        add_factor(system, index, (index + 1) % MOST_PATCHES, 0.25f);
        for (uint32_t other = 0; other < 3; other++)
            add_factor(system, index, hash_combine(index, other) % MOST_PATCHES, 0.25f);
    }
}

static void test_a_closed_room_reaches_e_over_one_minus_rho(void **state) {
    struct system *system = *state;
    const vec3 reflectance = {{0.1f, 0.5f, 0.99f}};
    add_closed_room(system, reflectance);
    for (int index = 0; index < MOST_PATCHES; index++)
        system->terms[index].broad_emission = white;
    struct solution solution = solve(system);
    assert_true(solution.is_steady);
    /* Without acceleration, 0.99^n needs over 900 sweeps to fall below the tolerance. */
    assert_true(solution.sweep_count < 30);
    for (int index = 0; index < MOST_PATCHES; index++)
        for (int channel = 0; channel < 3; channel++) {
            double expected = 1 / (1.0 - reflectance.axis[channel]);
            assert_solved(solution.sent[index][channel], expected);
            assert_solved(solution.gathered[index][channel], expected);
        }
}

/* A ball in a shell of four times its area: a = 0.5 (1 + b), and b = 0.8 (a / 4 + 3 b / 4). Lamps,
 * photons and virtual lights each light it in one channel, to the same effect. */
static void test_two_patches(void **state) {
    struct patch_terms *ball = add_patch(*state, 1, vec3_all(0.5f));
    ball->lamp_radiance[0] = ball->caustic_radiance[1] = ball->virtual_light_radiance[2] = 1;
    add_patch(*state, 4, vec3_all(0.8f));
    add_factor(*state, 0, 1, 1);
    add_factor(*state, 1, 0, 0.25f);
    add_factor(*state, 1, 1, 0.75f);
    struct solution solution = solve(*state);
    for (int channel = 0; channel < 3; channel++) {
        assert_solved(solution.sent[0][channel], 2.0 / 3);
        assert_solved(solution.sent[1][channel], 1.0 / 3);
    }
}

/* A hollow that sees itself and a sky of 3 equally: a = 0.5 (a + 3) / 2. */
static void test_the_sky_is_a_source(void **state) {
    struct system *system = *state;
    static vec3 sky = {{3, 3, 3}};
    system->scene.dome = (struct sky){.cell_count = 1, .cells = &sky};
    add_patch(system, 1, vec3_all(0.5f));
    add_factor(system, 0, 0, 0.5f);
    add_factor(system, 0, target_sky(&system->set), 0.5f);
    assert_solved(solve(system).sent[0][0], 1);
}

/* A lamp faces a mirror of colour m, and sees its emission there: a = 0.5 m (a + 1). */
static void test_an_extended_factor_tints_and_sees_a_lamp(void **state) {
    struct system *system = *state;
    add_patch(system, 1, vec3_all(0.5f))->emission = white;
    add_patch(system, 1, vec3_all(0));
    add_factor(system, 0, 1, 1);
    add_factor(system, 1, 0, 1);
    static struct extended_form_factor mirrored = {.weight = {{1, 0.5f, 0}}};
    mirrored.target = target_with_lamp(&system->set, 0);
    system->rows[0].extended = &mirrored;
    system->rows[0].extended_count = 1;
    struct solution solution = solve(system);
    assert_solved(solution.sent[0][0], 1);
    assert_solved(solution.sent[0][1], 1.0 / 3);
    assert_solved(solution.sent[0][2], 0);
}

/* Shadow rays carry that part, so the hemicubes must not. */
static void test_a_virtual_light_is_not_gathered(void **state) {
    struct patch_terms *spot = add_patch(*state, 1, vec3_all(0.5f));
    spot->lamp_radiance = 10 * white;
    spot->virtual_light = 4 * white;
    add_patch(*state, 1, vec3_all(0.5f));
    add_factor(*state, 1, 0, 1);
    assert_solved(solve(*state).gathered[1][0], 0.5 * 10 - 4);
}

static void test_darkness_is_steady(void **state) {
    add_closed_room(*state, vec3_all(1));
    struct solution solution = solve(*state);
    assert_true(solution.is_steady);
    assert_near(solution.sent[0][0], 0, 0);
}

static void test_a_white_room_has_no_steady_state(void **state) {
    struct system *system = *state;
    add_closed_room(system, vec3_all(1));
    for (int index = 0; index < MOST_PATCHES; index++)
        system->terms[index].broad_emission = white;
    struct solution solution = solve(system);
    assert_false(solution.is_steady);
    /* It is lit as a nearly white room is: evenly, and by many bounces. */
    assert_true(solution.sent[0][0] > 10 && isfinite(solution.sent[0][0]));
    for (int index = 1; index < MOST_PATCHES; index++)
        assert_solved(solution.sent[index][0], solution.sent[0][0]);
}

static void test_the_same_bytes_at_any_thread_count(void **state) {
    struct system *system = *state;
    add_closed_room(system, vec3_make(0.3f, 0.7f, 0.9f));
    system->terms[0].lamp_radiance = white;
    int usual_count = omp_get_max_threads();
    omp_set_num_threads(1);
    assert_true(solve(system).sent[MOST_PATCHES - 1][2] > 0);
    color4 expected[MOST_PATCHES];
    memcpy(expected, system->sent, sizeof expected);
    for (int count = 2; count <= 5; count += 3) {
        omp_set_num_threads(count);
        assert_memory_equal(solve(system).sent, expected, sizeof expected);
    }
    omp_set_num_threads(usual_count);
}

#define SOLVER_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {SOLVER_TEST(test_a_closed_room_reaches_e_over_one_minus_rho),
                                       SOLVER_TEST(test_two_patches),
                                       SOLVER_TEST(test_the_sky_is_a_source),
                                       SOLVER_TEST(test_an_extended_factor_tints_and_sees_a_lamp),
                                       SOLVER_TEST(test_a_virtual_light_is_not_gathered),
                                       SOLVER_TEST(test_darkness_is_steady),
                                       SOLVER_TEST(test_a_white_room_has_no_steady_state),
                                       SOLVER_TEST(test_the_same_bytes_at_any_thread_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
