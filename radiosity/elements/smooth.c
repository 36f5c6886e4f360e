#include "radiosity/elements/smooth.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/elements/lattice.h"
#include "radiosity/elements/receive.h"

enum { PAIR_COUNT = 4 };

/* Neighbours count only in opposite pairs, which leave a slope of the light as it is. */
static const struct pair {
    int step[2];
    float weight; /* against the element's own 1: together, the kernel 1 2 1 by 1 2 1 */
} pairs[PAIR_COUNT] = {{{1, 0}, 1}, {{0, 1}, 1}, {{1, 1}, 0.5f}, {{1, -1}, 0.5f}};

/* The slab is the one in which the element's plane passes that corner. */
static struct element_name name_beside(const struct lighting *lighting,
                                       const struct element *element, const int step[2], int sign) {
    struct element_name name = element->name;
    struct surface surface = element_surface(element);
    struct lattice_point point =
        lattice_locate(lighting->scene, lighting->patches, &name, &surface);
    vec3 normal = point.normal,
         position = vec3_scale(point.position, element_cell_size(-name.level));
    int axis = name.facing / 2;
    float height = position.axis[axis] - LATTICE_SHIFT;
    for (int side = 0; side < 2; side++) {
        int along = (axis + 1 + side) % 3;
        name.corner[side] += sign * step[side];
        height -= normal.axis[along] / normal.axis[axis] *
                  ((float)name.corner[side] + LATTICE_SHIFT - position.axis[along]);
    }
    name.slab = (int32_t)floorf(height);
    return name;
}

/* The survey is too coarse for the way along a close wall, so a ray has the last word. */
static bool is_walled_off(struct lighting_reader *reader, const struct element *element,
                          const struct element *other) {
    if (element_wall_share(element, vec3_subtract(other->position, element->position)) < 1)
        return false;
    struct surface surface = element_surface(other);
    reader->statistics.ray_count[STAGE_ELEMENTS]++;
    return !element_sees(element, reader->lighting->scene, &surface);
}

/* NULL unless it stands on the same surface, with no wall between. */
static struct element *find_neighbour(struct lighting_reader *reader, const struct element *element,
                                      const int step[2], int sign) {
    struct element_name name = name_beside(reader->lighting, element, step, sign);
    struct element *other = reader_get_element(reader, &name);
    if (!other)
        return NULL;
    element_need(reader, other, PART_SITE);
    if (!other->exists)
        return NULL;
    vec3 offset = vec3_subtract(other->position, element->position);
    bool is_level = fabsf(vec3_dot(offset, vec3_add(element->normal, other->normal))) <
                        NEIGHBOUR_STEP * element->size &&
                    vec3_dot(element->shading_normal, other->shading_normal) > NEIGHBOUR_COSINE;
    return is_level && !is_walled_off(reader, element, other) ? other : NULL;
}

static float variance_of(const struct irradiance *light) {
    return light->noise * light->noise;
}

/* The mean of a pair, with its noise. False if the element has no such pair. */
static bool pair_light(struct lighting_reader *reader, const struct element *element,
                       const struct pair *pair, struct irradiance *mean) {
    struct element *first = find_neighbour(reader, element, pair->step, 1),
                   *second = first ? find_neighbour(reader, element, pair->step, -1) : NULL;
    if (!second || vec3_distance(vec3_blend(first->position, second->position, 0.5f),
                                 element->position) > PAIR_OFF_CENTER * element->size)
        return false;
    element_need(reader, first, PART_QUICK);
    element_need(reader, second, PART_QUICK);
    const struct irradiance *one = element_light(first, PART_QUICK),
                            *other = element_light(second, PART_QUICK);
    *mean = *one;
    irradiance_blend(mean, other, 0.5f);
    mean->noise = sqrtf((variance_of(one) + variance_of(other)) / 2);
    return true;
}

struct irradiance smooth_light(struct lighting_reader *reader, struct element *element) {
    element_need(reader, element, PART_HORIZON);
    element_need(reader, element, PART_QUICK);
    struct irradiance own = *element_light(element, PART_QUICK), means[PAIR_COUNT];
    float weights[PAIR_COUNT], variance = variance_of(&own), weight_sum = 1;
    for (int index = 0; index < PAIR_COUNT; index++) {
        means[index] = own;
        weights[index] =
            pair_light(reader, element, &pairs[index], &means[index]) ? pairs[index].weight : 0;
        variance += weights[index] * variance_of(&means[index]);
        weight_sum += weights[index];
    }
    /* A pair that differs by more than noise explains sees a real bend in the light. */
    float explained = EXPLAINED_VARIANCES * variance / weight_sum + 1e-30f;
    struct irradiance smooth = own;
    weight_sum = 1;
    for (int index = 0; index < PAIR_COUNT; index++) {
        float difference = vec3_mean(vec3_subtract(means[index].value, own.value)),
              excess = difference * difference / explained,
              weight = weights[index] / (1 + excess * excess);
        weight_sum += weight;
        irradiance_blend(&smooth, &means[index], weight / weight_sum);
    }
    return smooth;
}
