#include "radiosity/elements/gather.h"

#include "geometry/base/wide.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/elements/near_bounce.h"
#include "radiosity/solve/direct_share.h"

enum {
    MOST_FIRST_BLOCKS = (HEMICUBE_ROOT_COUNT + MOST_OPENINGS_IN_VIEW)
                        << 2 * GATHER_DEEPEST_FIRST_LEVEL
};

/* Sums over cells, with w the form factor and L the radiance. */
struct block_sums {
    color4 light;       /* w L */
    color4 direct;      /* w L, of light that has not bounced */
    vec3 vector;        /* w L direction / cosine */
    float fluence;      /* w L / cosine */
    float weight;       /* w */
    float whole_weight; /* w, with what openings took */
    float variance;     /* of the mean channel of `light` */
    float edges;        /* how fast edges between light and dark shift, as the point moves a cell */
    float close;        /* w L, of bounced light on surfaces within the contact distance */
    float nearness;     /* w min(1, cell / distance)^2 */
};

struct gather {
    const struct hemicube *hemicube;
    const struct gather_query *query;
    float variance_limit;
    struct block block;
};

/* Each cell is compared with the next in its row and in its column. An edge through a cell leaves a
 * variance of about a sixth of the squared step. It sweeps form factor at its length times its
 * angular speed (Ward and Heckbert 1992); we add magnitudes, as we want the change of that. */
WIDE static void measure_cells(const struct block *block, const float radiance[PACKET_SIZE + 4],
                               vec3 normal, float cell_size, struct block_sums *sums) {
    static const float has_next[2][PACKET_SIZE] = {
        {1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0},
        {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0}};
    const struct packet *packet = &block->packet;
    float near[PACKET_SIZE + 4] = {0}, terms[7][PACKET_SIZE];
#pragma omp simd
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        float ratio = cell_size / float_max(packet->distance[cell], cell_size + 1e-30f);
        near[cell] = ratio * ratio;
    }
#pragma omp simd
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        float weight = block->weights[cell];
        float along = has_next[0][cell] * fabsf(radiance[cell + 1] - radiance[cell]);
        float down = has_next[1][cell] * fabsf(radiance[cell + 4] - radiance[cell]);
        float cosine = packet->direction[0][cell] * normal.x +
                       packet->direction[1][cell] * normal.y +
                       packet->direction[2][cell] * normal.z;
        float flux = weight * radiance[cell] / float_max(cosine, TILT_LEAST_COSINE);
        terms[0][cell] = flux * packet->direction[0][cell];
        terms[1][cell] = flux * packet->direction[1][cell];
        terms[2][cell] = flux * packet->direction[2][cell];
        terms[3][cell] = weight * weight * (along * along + down * down);
        terms[4][cell] = sqrtf(weight) * (along * float_max(near[cell], near[cell + 1]) +
                                          down * float_max(near[cell], near[cell + 4]));
        terms[5][cell] = weight * near[cell];
        terms[6][cell] = flux;
    }
    sums->vector = vec3_make(packet_sum(terms[0]), packet_sum(terms[1]), packet_sum(terms[2]));
    sums->variance = packet_sum(terms[3]) / 6;
    sums->edges = packet_sum(terms[4]);
    sums->nearness = packet_sum(terms[5]);
    sums->fluence = packet_sum(terms[6]);
    sums->weight = packet_sum(block->weights);
}

/* As at the level `direct`, the way by mirrors and glass counts too. */
color4 gather_direct_sum(const struct gather_query *query, const struct patch_set *patches,
                         const struct block *block) {
    color4 sum = {0};
    for (int cell = 0; cell < PACKET_SIZE; cell++)
        sum += direct_share_radiance(patches, query->terms, query->sent, block->targets[cell]) *
               block->weights[cell];
    for (const struct extension *extension = block->extensions;
         extension < block->extensions + block->extension_count; extension++)
        sum += direct_share_radiance(patches, query->terms, query->sent, extension->target) *
               color4_from(extension->weight) * block->weights[extension->cell];
    return sum;
}

void gather_read_cells(const struct gather_query *query, const struct hemicube *hemicube,
                       const struct block *block, color4 colors[PACKET_SIZE]) {
    const struct patch_set *patches = hemicube->patches;
    for (int cell = 0; cell < PACKET_SIZE; cell++)
        colors[cell] = query->sent[block->targets[cell]];
    if (query->near_sources)
        near_bounce_add(query->near_sources, hemicube, query->near_reach, block, colors);
    for (int cell = 0; cell < PACKET_SIZE && query->glazes; cell++)
        if (block->targets[cell] - target_sky(patches) >= SKY_CELL_COUNT)
            colors[cell] =
                glaze_radiance(&query->glazes[target_patch(patches, block->targets[cell])],
                               packet_direction(&block->packet, cell), colors[cell]);
    for (const struct extension *extension = block->extensions;
         extension < block->extensions + block->extension_count; extension++)
        colors[extension->cell] += query->sent[extension->target] * color4_from(extension->weight);
}

/* A cell that an opening has taken makes no edge with those beside it. */
static void level_idle_cells(const struct block *block, color4 light, float radiance[PACKET_SIZE]) {
    float mean = vec3_mean(color4_to_vec3(light)) / (packet_sum(block->weights) + 1e-30f);
    for (int cell = 0; cell < PACKET_SIZE; cell++)
        radiance[cell] = block->weights[cell] > 0 ? radiance[cell] : mean;
}

static struct block_sums cast_block(struct gather *gather, struct block_name name) {
    const struct block *block = &gather->block;
    hemicube_cast(gather->hemicube, name, &gather->block);
    color4 colors[PACKET_SIZE];
    gather_read_cells(gather->query, gather->hemicube, block, colors);
    struct block_sums sums = {
        .direct = gather->query->terms
                      ? gather_direct_sum(gather->query, gather->hemicube->patches, block)
                      : (color4){0},
        .whole_weight = block->whole_weight};
    float radiance[PACKET_SIZE + 4] = {0}, energy = 0,
                                 contact_nearness = CONTACT_NEARNESS / gather->query->near_reach;
    for (int cell = 0; cell < PACKET_SIZE; cell++) {
        sums.light += colors[cell] * block->weights[cell];
        sums.close += block->weights[cell] * colors[cell][3] *
                      float_max(1 - block->packet.distance[cell] * contact_nearness, 0);
        radiance[cell] = vec3_mean(color4_to_vec3(colors[cell]));
        energy += block->weights[cell] * radiance[cell] * radiance[cell];
    }
    if (gather->hemicube->openings.count)
        level_idle_cells(block, sums.light, radiance);
    measure_cells(block, radiance, gather->hemicube->frame.column[2], gather->query->cell_size,
                  &sums);
    /* What the guide expects and the cells did not see may lie between them. */
    sums.variance +=
        float_max(guide_energy(&gather->query->guide, name) - GUIDE_MARGIN * energy, 0) *
        sums.weight / PACKET_SIZE;
    return sums;
}

static void add_sums(struct block_sums *total, const struct block_sums *part, float share) {
    total->light += part->light * share;
    total->direct += part->direct * share;
    total->vector = vec3_add_scaled(total->vector, part->vector, share);
    total->fluence += part->fluence * share;
    total->weight += part->weight * share;
    total->whole_weight += part->whole_weight * share;
    total->variance += part->variance * share;
    total->edges += part->edges * share;
    total->close += part->close * share;
    total->nearness += part->nearness * share;
}

/* The four children take over by degrees, so that nothing jumps as the scene moves. */
static void add_refined(struct gather *gather, struct block_name name,
                        const struct block_sums *sums, float share, struct block_sums *total) {
    float handed_on = name.level < gather->query->settings.last_level
                          ? float_ramp(sums->variance / gather->variance_limit, REFINEMENT_RAMP)
                          : 0;
    add_sums(total, sums, share * (1 - handed_on));
    for (int child = 0; child < 4 && handed_on > 0; child++) {
        struct block_sums part = cast_block(gather, hemicube_child(name, child));
        add_refined(gather, hemicube_child(name, child), &part, share * handed_on, total);
    }
}

static void cast_run(struct gather *gather, uint32_t level, struct block_sums *firsts,
                     uint32_t first, uint32_t count, struct block_sums *total) {
    for (uint32_t index = first; index < first + count; index++) {
        firsts[index] = cast_block(gather, hemicube_block(level, index));
        add_sums(total, &firsts[index], 1);
    }
}

static struct block_sums refine_run(struct gather *gather, uint32_t level,
                                    const struct block_sums *firsts, uint32_t first,
                                    uint32_t count) {
    struct block_sums total = {0};
    for (uint32_t index = first; index < first + count; index++)
        add_refined(gather, hemicube_block(level, index), &firsts[index], 1, &total);
    return total;
}

/* The form factor of each opening is known, and the hemicube's own cells have the rest. So chance
 * in their weights adds no noise. */
static struct block_sums refine_all(struct gather *gather, uint32_t level,
                                    const struct block_sums *firsts, uint32_t opening_count) {
    const struct opening_view *view = &gather->hemicube->openings;
    uint32_t count = hemicube_block_count(level), each = 1u << 2 * level;
    struct block_sums own = refine_run(gather, level, firsts, 0, count), total = {0};
    if (!opening_count)
        return own;
    for (uint32_t place = 0; place < opening_count; place++) {
        struct block_sums part = refine_run(gather, level, firsts, count + place * each, each);
        add_sums(&total, &part,
                 opening_view_form_factor(&view->items[place], &gather->hemicube->frame) /
                     (part.whole_weight + 1e-30f));
    }
    add_sums(&total, &own, (1 - total.weight) / own.weight);
    return total;
}

/* The second term is for edges that fall between blocks, and for things that cells miss. */
static float interpolation_error(const struct block_sums *total) {
    float mean = vec3_mean(color4_to_vec3(total->light));
    return (mean > 0 ? GATHER_EDGE_ERROR * total->edges / mean : 0) +
           GATHER_NEARNESS_ERROR * total->nearness / total->weight;
}

/* A crevice is darker than the patches that line it. What is close by is taken to depart from its
 * patch by the same ratio r as this point does from its own, P: so r P = far + r close. A point
 * that is brighter than its patch faces a light, which says nothing of its neighbours; so r stops
 * at 1. */
static float contact_factor(const struct block_sums *total, float patch_radiance) {
    float mean = vec3_mean(color4_to_vec3(total->light)) / total->weight,
          close = total->close / total->weight;
    if (!(mean > 0 && patch_radiance > 0))
        return 1;

    float far = float_max(mean - close, 0),
          ratio = far / float_max(patch_radiance - close, far + 1e-30f);
    return 1 - (1 - ratio) * float_min(close / mean, 1);
}

/* By that rule the close light follows the far light, and so does its noise. More rays take out
 * half of this gain, and smoothing the rest. */
static float contact_gain(const struct block_sums *total) {
    return 1 / (1 - float_min(total->close / (vec3_mean(color4_to_vec3(total->light)) + 1e-30f),
                              CONTACT_MOST_SHARE));
}

struct irradiance gather_light(const struct hemicube *hemicube, const struct gather_query *query) {
    struct gather_settings settings = query->settings;
    struct gather gather; /* large, and filled by each cast */
    gather.hemicube = hemicube;
    gather.query = query;
    struct block_sums firsts[MOST_FIRST_BLOCKS], rough = {0};
    uint32_t count = hemicube_block_count(settings.first_level),
             opening_count = hemicube->openings.count;
    uint32_t each = 1u << 2 * settings.first_level;
    cast_run(&gather, settings.first_level, firsts, 0, count, &rough);
    for (uint32_t place = 0; place < opening_count; place++)
        cast_run(&gather, settings.first_level, firsts, count + place * each, each, &rough);
    float irradiance =
        vec3_mean(irradiance_from_radiance(color4_to_vec3(rough.light))) + query->other_irradiance;
    float visibility = query->reflectance > 0
                           ? error_visibility(query->viewing, query->reflectance, irradiance)
                           : 1;
    float noise =
        settings.noise_fraction / visibility * radiance_from_irradiance(vec3_all(irradiance)).x;
    float gain = contact_gain(&rough);
    /* Where the first cells found nothing at all, whatever the guide expects is too much. */
    gather.variance_limit = noise * noise / (gain * (float)count) + 1e-35f;
    struct block_sums total = refine_all(&gather, settings.first_level, firsts, opening_count);

    struct irradiance result = {
        .value = irradiance_from_radiance(color4_to_vec3(
            total.light * (contact_factor(&total, query->patch_radiance) / total.weight))),
        .error = interpolation_error(&total),
        .direct_share =
            query->terms ? color_share_of(color4_to_vec3(total.direct), color4_to_vec3(total.light))
                         : 0,
        .noise = irradiance_from_radiance(vec3_all(gain * sqrtf(total.variance))).x};
    float mean = vec3_mean(color4_to_vec3(total.light));
    vec3 normal = hemicube->frame.column[2];
    if (mean > 1e-20f) {
        result.tilt = vec3_scale(
            vec3_add_scaled(total.vector, normal, -vec3_dot(total.vector, normal)), 1 / mean);
        /* The floor on the cosine takes that much from even light too. */
        result.slant = total.fluence / mean - (2 - TILT_LEAST_COSINE);
    }
    return result;
}
