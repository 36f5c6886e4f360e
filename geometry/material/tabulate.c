/* A program of the build: prints the C source of the tables in albedo.h. */
#include <stdio.h>

#include "geometry/material/albedo.h"
#include "geometry/material/fresnel.h"
#include "geometry/material/ggx.h"
#include "geometry/material/sheen.h"

/* A Fibonacci number, which suits the lattice. The entries are then good to about 0.1%. */
enum { SAMPLE_COUNT = 987 };

/* The axes end at a graze, a smooth boundary and an infinite index, where the lobes degenerate. */
#define LEAST_STEP 0.01f
#define GREATEST_INDEX_STEP 0.99f

static const vec3 up = {{0, 0, 1}};

struct entry {
    float alpha, cosine, ratio;
    vec3 direction;
};

/* The weights of the two ways on from a facet, before Fresnel. */
struct bounce {
    float cosine, reflected;
    vec3 facet;
};

static struct bounce bounce_at(const struct entry *entry, struct square_point point) {
    vec3 facet = ggx_visible_facet(entry->alpha, up, entry->direction, point);
    return (struct bounce){
        float_clamp(-vec3_dot(entry->direction, facet), 0, 1),
        ggx_shadowing(entry->alpha, entry->cosine, vec3_reflect(entry->direction, facet).z), facet};
}

static float glass_total(const struct entry *entry, const struct bounce *bounce, float ratio) {
    float fresnel = fresnel_dielectric(bounce->cosine, ratio);
    if (fresnel >= 1)
        return bounce->reflected;
    float depth = -refract(entry->direction, bounce->facet, bounce->cosine, ratio).z;
    return fresnel * bounce->reflected +
           (1 - fresnel) * ggx_shadowing(entry->alpha, entry->cosine, depth);
}

static albedos sample_with_index(const struct entry *entry, struct square_point point) {
    struct bounce bounce = bounce_at(entry, point);
    return (albedos){fresnel_dielectric_rise(bounce.cosine, entry->ratio) * bounce.reflected,
                     glass_total(entry, &bounce, entry->ratio),
                     glass_total(entry, &bounce, 1 / entry->ratio),
                     fresnel_dielectric(bounce.cosine, 1 / entry->ratio) * bounce.reflected};
}

/* Sheen lies along the horizon, so its directions crowd there. */
static albedos sample_plain(const struct entry *entry, struct square_point point) {
    struct bounce bounce = bounce_at(entry, point);
    struct square_point circle = circle_point(point.v);
    float height = point.u * point.u, radius = sqrtf(1 - height * height);
    vec3 halfway = vec3_normalize(
        vec3_subtract(vec3_make(radius * circle.u, radius * circle.v, height), entry->direction));
    return (albedos){bounce.reflected, fresnel_metal_rise(bounce.cosine) * bounce.reflected,
                     sheen_brdf(entry->alpha, entry->cosine, height, halfway.z) * height * 4 *
                         PI_F * point.u};
}

typedef albedos sampler(const struct entry *entry, struct square_point point);

static float squared_step(int index, int count) {
    float step = float_max((float)index / (float)(count - 1), LEAST_STEP);
    return step * step;
}

/* With the cosine at s^2, the mean weighs each step by 4 s^3. */
static void print_row(sampler *sample, float alpha, float ratio) {
    albedos row[ALBEDO_ROW] = {0}, mean = {0};
    float weight_sum = 0;
    for (int column = 0; column < ALBEDO_STEPS; column++) {
        float cosine = squared_step(column, ALBEDO_STEPS);
        struct entry entry = {alpha, cosine, ratio, {{sqrtf(1 - cosine * cosine), 0, -cosine}}};
        for (uint32_t index = 0; index < SAMPLE_COUNT; index++)
            row[column] +=
                sample(&entry, sample_lattice(index, SAMPLE_COUNT, 1u << 31)) / SAMPLE_COUNT;
        float weight = cosine * sqrtf(cosine) * (column + 1 < ALBEDO_STEPS ? 1 : 0.5f);
        mean += row[column] * weight;
        weight_sum += weight;
    }
    row[ALBEDO_STEPS] = row[ALBEDO_STEPS + 1] = mean / weight_sum;
    printf("{");
    for (int column = 0; column < ALBEDO_ROW; column++)
        printf("{%.5ff, %.5ff, %.5ff, %.5ff},\n", row[column][0], row[column][1], row[column][2],
               row[column][3]);
    printf("},\n");
}

static void print_table(sampler *sample, float ratio) {
    printf("{");
    for (int row = 0; row < ALBEDO_STEPS; row++)
        print_row(sample, squared_step(row, ALBEDO_STEPS), ratio);
    printf("}");
}

int main(void) {
    printf("#include \"geometry/material/albedo.h\"\n"
           "const albedos albedo_table[ALBEDO_STEPS][ALBEDO_ROW] = ");
    print_table(sample_plain, 1);
    printf(";\nconst albedos albedo_index_table[ALBEDO_INDEX_STEPS][ALBEDO_STEPS][ALBEDO_ROW] = {");
    for (int index = 0; index < ALBEDO_INDEX_STEPS; index++) {
        /* The first index is exactly 1: even 1.0002 reflects totally at a graze. */
        float step = (float)index / (ALBEDO_INDEX_STEPS - 1),
              root = float_min(step * step, GREATEST_INDEX_STEP);
        print_table(sample_with_index, (1 + root) / (1 - root));
        printf(",\n");
    }
    printf("};\n");
    return fflush(stdout) != 0 || ferror(stdout);
}
