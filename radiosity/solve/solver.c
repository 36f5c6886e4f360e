#include "radiosity/solve/solver.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"

typedef double sum4 __attribute__((vector_size(32), aligned(16)));

/* Totals over one group of patches, each weighted by its area up to a limit. */
struct sums {
    sum4 products[ANDERSON_HISTORY][ANDERSON_HISTORY + 1]; /* of changes of residual, with each
                                                              other and the residual */
    double area, reflected;
    double lit_area, changed_area; /* its light and its residual, over its light plus a faint one */
};

struct patch_state {
    color4 guess, swept, residual;
    color4 swept_changes[ANDERSON_HISTORY], residual_changes[ANDERSON_HISTORY];
};

struct solver {
    const struct solver_input *input;
    const struct patch_set *patches;
    const struct team *team;
    struct solution *solution;
    struct patch_state *states;
    struct sums *sums;
    uint32_t group_count, sweep;
    float fading;
    double faint_radiance;
};

static color4 gather_row(const struct form_factor_row *row, const color4 *sent) {
    /* Two chains of additions keep the adder busy. */
    color4 even = {0}, odd = {0};
    uint32_t index = 0;
    for (; index + 1 < row->plain_count; index += 2) {
        even += sent[row->plain[index].target] * row->plain[index].weight;
        odd += sent[row->plain[index + 1].target] * row->plain[index + 1].weight;
    }
    if (index < row->plain_count)
        even += sent[row->plain[index].target] * row->plain[index].weight;
    for (index = 0; index < row->extended_count; index++)
        odd += sent[row->extended[index].target] * color4_from(row->extended[index].weight);
    return even + odd;
}

static uint32_t history_count(const struct solver *solver) {
    return solver->sweep < ANDERSON_HISTORY ? solver->sweep : ANDERSON_HISTORY;
}

/* A patch's change counts against its own light, or a sunlit street would end the solve for the
 * dim room beside it. */
static void add_to_sums(const struct solver *solver, const struct patch_state *state, double area,
                        struct sums *sums) {
    double radiance = vec3_mean(color4_to_vec3(state->swept)),
           inverse = 1 / (radiance + solver->faint_radiance + 1e-100);
    sums->area += area;
    sums->reflected += area * radiance;
    sums->lit_area += area * radiance * inverse;
    sums->changed_area += area * vec3_mean(vec3_abs(color4_to_vec3(state->residual))) * inverse;
    for (uint32_t first = 0; first < history_count(solver); first++) {
        sum4 change =
            __builtin_convertvector(state->residual_changes[first], sum4) * (area * inverse);
        for (uint32_t second = 0; second <= first; second++)
            sums->products[first][second] +=
                change * __builtin_convertvector(state->residual_changes[second], sum4);
        sums->products[first][ANDERSON_HISTORY] +=
            change * __builtin_convertvector(state->residual, sum4);
    }
}

static void sweep_patch(const struct solver *solver, uint32_t index, struct sums *sums) {
    const struct patch_terms *terms = &solver->input->terms[index];
    struct patch_state *state = &solver->states[index];
    color4 gathered = gather_row(&solver->input->factors->rows[index], solver->solution->sent);
    color4 swept =
        terms->reflectance * solver->fading *
        (terms->lamp_radiance + terms->caustic_radiance + terms->virtual_light_radiance + gathered);
    color4 residual = swept - state->guess;
    if (solver->sweep) {
        state->swept_changes[(solver->sweep - 1) % ANDERSON_HISTORY] = swept - state->swept;
        state->residual_changes[(solver->sweep - 1) % ANDERSON_HISTORY] =
            residual - state->residual;
    }
    state->swept = swept;
    state->residual = residual;
    solver->solution->gathered[index] = gathered;
    add_to_sums(solver, state,
                fmin(solver->patches->patches[index].area,
                     solver->patches->area_in_view * HEAVIEST_PATCH_SHARE),
                sums);
}

static void sweep(const struct solver *solver, struct sums *total) {
#pragma omp parallel for schedule(dynamic)
    for (uint32_t group = 0; group < solver->group_count; group++) {
        if (!team_owns(solver->team, group * TEAM_GROUP_SIZE))
            continue;
        struct sums sums = {0};
        for (uint32_t index = group * TEAM_GROUP_SIZE;
             index < (group + 1) * TEAM_GROUP_SIZE && index < solver->patches->count; index++)
            sweep_patch(solver, index, &sums);
        solver->sums[group] = sums;
    }
    team_share_groups(solver->team, solver->sums, sizeof *solver->sums, solver->group_count);
    *total = (struct sums){0};
    for (const struct sums *sums = solver->sums; sums < solver->sums + solver->group_count;
         sums++) {
        for (int first = 0; first < ANDERSON_HISTORY; first++)
            for (int second = 0; second <= ANDERSON_HISTORY; second++)
                total->products[first][second] += sums->products[first][second];
        total->area += sums->area;
        total->lit_area += sums->lit_area;
        total->changed_area += sums->changed_area;
        total->reflected += sums->reflected;
    }
}

/* The blend of recent steps that leaves the least residual (Anderson 1965), from the normal
 * equations. */
static void blend_channel(const struct sums *total, uint32_t count, int channel,
                          color4 blend[ANDERSON_HISTORY]) {
    double matrix[ANDERSON_HISTORY][ANDERSON_HISTORY + 1] = {{0}};
    for (uint32_t row = 0; row < count; row++) {
        for (uint32_t column = 0; column < count; column++)
            matrix[row][column] = column < row ? total->products[row][column][channel]
                                               : total->products[column][row][channel];
        matrix[row][row] = matrix[row][row] * (1 + ANDERSON_DAMPING) + 1e-200;
        matrix[row][ANDERSON_HISTORY] = total->products[row][ANDERSON_HISTORY][channel];
    }
    for (uint32_t pivot = 0; pivot < count; pivot++)
        for (uint32_t row = 0; row < count; row++) {
            double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int column = 0; column <= ANDERSON_HISTORY; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
        }
    for (uint32_t row = 0; row < count; row++)
        blend[row][channel] = (float)(matrix[row][ANDERSON_HISTORY] / matrix[row][row]);
}

static color4 not_negative(color4 color) {
    return color4_from(vec3_max(color4_to_vec3(color), vec3_all(0)));
}

static void publish(const struct solver *solver, const color4 blend[ANDERSON_HISTORY]) {
    color4 *sent = solver->solution->sent;
#pragma omp parallel for
    for (uint32_t index = 0; index < solver->patches->count; index++) {
        if (!team_owns(solver->team, index))
            continue;
        struct patch_state *state = &solver->states[index];
        color4 guess = state->swept;
        for (int step = 0; step < ANDERSON_HISTORY; step++)
            guess -= blend[step] * state->swept_changes[step];
        state->guess = not_negative(guess);
        color4 plain = not_negative(state->guess - solver->input->terms[index].virtual_light);
        sent[index] = plain + solver->input->terms[index].broad_emission;
        sent[target_with_lamp(solver->patches, index)] =
            plain + solver->input->terms[index].emission;
    }
    team_share_patches(solver->team, sent, sizeof *sent, solver->patches->count);
    team_share_patches(solver->team, &sent[target_with_lamp(solver->patches, 0)], sizeof *sent,
                       solver->patches->count);
}

/* False if there is no steady state. */
static bool iterate(struct solver *solver) {
    static const color4 no_blend[ANDERSON_HISTORY] = {{0}};
    memset(solver->states, 0, solver->patches->count * sizeof *solver->states);
    publish(solver, no_blend);
    double first_bounce = 0;
    solver->faint_radiance = 0;
    for (solver->sweep = 0; solver->sweep < MOST_SWEEPS; solver->sweep++) {
        struct sums total;
        sweep(solver, &total);
        first_bounce = solver->sweep ? first_bounce : total.reflected;
        double change = total.lit_area > 0 ? total.changed_area / total.lit_area : 0,
               bounces = first_bounce > 0 ? total.reflected / first_bounce : 1;
        solver->faint_radiance = FAINT_PATCH_SHARE * total.reflected / (total.area + 1e-300);
        solver->solution->sweep_count++;
        solver->solution->residual = change * bounces;
        if (!(total.reflected <= MOST_BOUNCES * first_bounce))
            break;
        if (change <= solver->input->residual_fraction / bounces + SOLVE_ROUNDING) {
            publish(solver, no_blend);
            return true;
        }
        color4 blend[ANDERSON_HISTORY] = {{0}};
        for (int channel = 0; channel < 3; channel++)
            blend_channel(&total, history_count(solver), channel, blend);
        publish(solver, blend);
    }
    return false;
}

bool solver_run(const struct solver_input *input, struct solution *solution) {
    const struct patch_set *patches = input->factors->patches;
    struct solver solver = {.input = input,
                            .patches = patches,
                            .team = input->factors->team,
                            .solution = solution,
                            .group_count = (patches->count + TEAM_GROUP_SIZE - 1) / TEAM_GROUP_SIZE,
                            .fading = 1};
    solver.states = array_create(patches->count, sizeof *solver.states);
    solver.sums = array_create(solver.group_count, sizeof *solver.sums);
    bool has_memory = solver.states && solver.sums;
    if (has_memory) {
        const struct sky *sky = &input->factors->scene->dome;
        for (uint32_t cell = 0; cell < sky->cell_count; cell++)
            solution->sent[target_sky(patches) + cell] = color4_from(sky->cells[cell]);
        solution->sweep_count = 0;
        solution->is_steady = iterate(&solver);
        solver.fading = UNSTEADY_FADING;
        if (!solution->is_steady)
            iterate(&solver);
        team_share_patches(solver.team, solution->gathered, sizeof(color4), patches->count);
    }
    free(solver.states);
    free(solver.sums);
    return has_memory;
}
