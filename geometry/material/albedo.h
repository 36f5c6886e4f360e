/* What rough lobes reflect after one bounce among their facets, by roughness and angle. The tables
 * are integrated when the program is built, by tabulate.c. */
#ifndef GEOMETRY_MATERIAL_ALBEDO_H
#define GEOMETRY_MATERIAL_ALBEDO_H

#include "geometry/base/vector.h"

/* The axes are the roots of alpha, of the cosine, and of (n - 1) / (n + 1), each from 0 to 1. After
 * the cosines comes their mean, twice, so that it too has a next entry. */
enum { ALBEDO_STEPS = 32, ALBEDO_ROW = ALBEDO_STEPS + 2, ALBEDO_INDEX_STEPS = 32 };

/* In place of a cosine, asks for the mean under even light. */
#define MEAN_COSINE (-1.0f)

typedef float albedos __attribute__((vector_size(16)));

/* The lanes of an entry. A rise is one of those in fresnel.h, taken as the reflectance. */
enum { ALBEDO_WHITE, ALBEDO_METAL_RISE, ALBEDO_SHEEN };
enum { ALBEDO_DIELECTRIC_RISE, ALBEDO_ENTERING, ALBEDO_LEAVING, ALBEDO_LEAVING_REFLECTED };

extern const albedos albedo_table[ALBEDO_STEPS][ALBEDO_ROW];
extern const albedos albedo_index_table[ALBEDO_INDEX_STEPS][ALBEDO_STEPS][ALBEDO_ROW];

struct albedo_place {
    int row, column;
    float down, across;
};

static inline struct albedo_place albedo_place(float alpha, float cosine) {
    float row = sqrtf(alpha) * (ALBEDO_STEPS - 1.001f),
          column = cosine < 0 ? ALBEDO_STEPS : sqrtf(cosine) * (ALBEDO_STEPS - 1.001f);
    return (struct albedo_place){(int)row, (int)column, row - (float)(int)row,
                                 column - (float)(int)column};
}

static inline albedos albedo_look_up(const albedos table[ALBEDO_STEPS][ALBEDO_ROW],
                                     struct albedo_place place) {
    const albedos *upper = &table[place.row][place.column],
                  *lower = &table[place.row + 1][place.column];
    albedos first = upper[0] + (upper[1] - upper[0]) * place.across,
            second = lower[0] + (lower[1] - lower[0]) * place.across;
    return first + (second - first) * place.down;
}

/* For a ratio of indices, or its inverse. */
static inline albedos albedo_look_up_index(float ratio, struct albedo_place place) {
    float step = sqrtf(fabsf(ratio - 1) / (ratio + 1)) * (ALBEDO_INDEX_STEPS - 1.001f);
    albedos first = albedo_look_up(albedo_index_table[(int)step], place);
    return first + (albedo_look_up(albedo_index_table[(int)step + 1], place) - first) *
                       (step - (float)(int)step);
}

#endif
