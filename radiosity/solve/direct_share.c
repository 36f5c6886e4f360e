#include "radiosity/solve/direct_share.h"

static color4 gather_row(const struct sources *sources, const struct form_factor_row *row,
                         const color4 *sent) {
    color4 sum = {0};
    for (uint32_t index = 0; index < row->plain_count; index++)
        sum += direct_share_radiance(sources->patches, sources->terms, sent,
                                     row->plain[index].target) *
               row->plain[index].weight;
    for (uint32_t index = 0; index < row->extended_count; index++)
        sum += direct_share_radiance(sources->patches, sources->terms, sent,
                                     row->extended[index].target) *
               color4_from(row->extended[index].weight);
    return sum;
}

void direct_share_find(const struct sources *sources, const struct form_factors *factors,
                       const struct solution *solution) {
#pragma omp parallel for schedule(dynamic, 64)
    for (uint32_t index = 0; index < sources->patches->count; index++)
        sources->terms[index].direct_share = color_share_of(
            color4_to_vec3(gather_row(sources, &factors->rows[index], solution->sent)),
            color4_to_vec3(solution->gathered[index]));
    team_share_patches(sources->team, sources->terms, sizeof *sources->terms,
                       sources->patches->count);
}
