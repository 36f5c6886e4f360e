#include "radiosity/elements/guide.h"

/* Against the mean radiance. */
#define BRIGHT_RATIO 4

static void add_bright(struct guide *guide, const struct affine *frame, struct bearing bearing,
                       float energy) {
    vec3 direction = vec3_make(bearing.axis[0], bearing.axis[1], bearing.axis[2]);
    vec3 local = affine_transposed(frame, direction);
    if (local.z > 0)
        guide->energies[hemicube_quarter_toward(local)] += energy;
}

struct guide guide_from_row(const struct form_factor_row *row, const color4 *sent,
                            float mean_radiance, const struct affine *frame) {
    struct guide guide = {0};
    for (uint32_t index = 0; index < row->plain_count; index++) {
        float radiance = vec3_mean(color4_to_vec3(sent[row->plain[index].target]));
        if (radiance > BRIGHT_RATIO * mean_radiance)
            add_bright(&guide, frame, row->bearings[index],
                       row->plain[index].weight * radiance * radiance);
    }
    for (uint32_t index = 0; index < row->extended_count; index++) {
        float radiance = vec3_mean(color4_to_vec3(sent[row->extended[index].target]));
        if (radiance > BRIGHT_RATIO * mean_radiance)
            add_bright(&guide, frame, row->bearings[row->plain_count + index],
                       vec3_mean(row->extended[index].weight) * radiance * radiance);
    }
    return guide;
}

float guide_energy(const struct guide *guide, struct block_name name) {
    const float *quarters = &guide->energies[(size_t)4 * name.root];
    return name.level == 0   ? quarters[0] + quarters[1] + quarters[2] + quarters[3]
           : name.level == 1 ? quarters[2 * name.row + name.column]
                             : 0;
}
