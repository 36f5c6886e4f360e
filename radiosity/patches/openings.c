#include "radiosity/patches/openings.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/patches/holes.h"

struct candidate {
    const struct opening *hole;
    float aimed_count, bright_count; /* of the feelers from its room that point at it */
    float rival_count;               /* all the bright ones of the bundles that saw it so */
};

struct choice {
    struct feeler_bundle *bundles;
    size_t bundle_count;
    struct opening holes[MOST_HOLES];
    struct candidate candidates[MOST_HOLES];
};

static bool points_at(const struct feeler *feeler, const struct lamp *face) {
    vec3 offset = vec3_subtract(feeler->origin, face->corner);
    float height = vec3_dot(offset, face->axis), descent = -vec3_dot(feeler->direction, face->axis);
    if (!(height > 0 && descent > 0))
        return false;
    offset = vec3_add_scaled(offset, feeler->direction, height / descent);
    for (int side = 0; side < 2; side++) {
        float along = vec3_dot(offset, face->edges[side]);
        if (along < 0 || along > vec3_dot(face->edges[side], face->edges[side]))
            return false;
    }
    return true;
}

/* If it `claims` them, the bright ones count for no other. */
static struct candidate judge(struct choice *choice, const struct opening *hole, bool claims) {
    struct candidate candidate = {.hole = hole};
    for (struct feeler_bundle *bundle = choice->bundles;
         bundle < choice->bundles + choice->bundle_count; bundle++) {
        if (!opening_is_near(hole, bundle->feelers->origin))
            continue;
        float before = candidate.bright_count;
        for (struct feeler *feeler = bundle->feelers; feeler < bundle->feelers + FEELERS_PER_BUNDLE;
             feeler++) {
            if (!points_at(feeler, &hole->face))
                continue;
            candidate.aimed_count++;
            candidate.bright_count += feeler->is_bright;
            if (claims)
                feeler->is_bright = false;
        }
        candidate.rival_count += candidate.bright_count > before ? (float)bundle->bright_count : 0;
    }
    return candidate;
}

static bool is_worthwhile(struct candidate candidate) {
    return candidate.bright_count >= OPENING_LEAST_CROSSINGS &&
           candidate.bright_count > OPENING_LEAST_BRIGHT_SHARE * candidate.aimed_count &&
           candidate.bright_count > OPENING_LEAST_LIGHT_SHARE * candidate.rival_count;
}

/* A hole that fits the light closely beats one that holds a little more of it. */
static float merit_of(const struct candidate *candidate) {
    return candidate->bright_count * candidate->bright_count / (candidate->aimed_count + 1);
}

static int better_first(const void *first, const void *second) {
    float one = merit_of(first), other = merit_of(second);
    return (one < other) - (one > other);
}

static int smaller_first(const void *first, const void *second) {
    float one = ((const struct opening *)first)->face.area,
          other = ((const struct opening *)second)->face.area;
    return (one > other) - (one < other);
}

static void choose(struct choice *choice, size_t count, struct openings *openings) {
#pragma omp parallel for schedule(dynamic)
    for (size_t index = 0; index < count; index++)
        choice->candidates[index] = judge(choice, &choice->holes[index], false);
    qsort(choice->candidates, count, sizeof *choice->candidates, better_first);
    for (size_t index = 0; index < count && openings->count < MOST_OPENINGS; index++) {
        const struct opening *hole = choice->candidates[index].hole;
        if (!is_worthwhile(choice->candidates[index]) || !is_worthwhile(judge(choice, hole, false)))
            continue;
        judge(choice, hole, true);
        openings->items[openings->count++] = *hole;
    }
    qsort(openings->items, openings->count, sizeof *openings->items, smaller_first);
}

bool openings_find(struct patch_set *set, const struct scene *scene) {
    struct choice *choice = array_create(1, sizeof *choice);
    if (!choice)
        return false;
    size_t count = 0;
    choice->bundles = feelers_cast(set, scene, &choice->bundle_count);
    bool has_memory =
        choice->bundles && holes_find(choice->bundles, choice->bundle_count, choice->holes, &count);
    if (has_memory)
        choose(choice, count, &set->openings);
    free(choice->bundles);
    free(choice);
    return has_memory;
}
