/* Linked into a copy of the program with the linker's --wrap, this times Embree's own calls in each
 * stage, and prints the seconds as JSON at exit. It is for one thread. */
#include <stdio.h>

#include "radiosity/elements/receive.h"
#include "render/integrators/two_pass/gloss/resolve.h"

static enum stage current = STAGE_PATCHES;
static double seconds[STAGE_COUNT];

/* Embree 3 and 4 order these four pointers differently, which passing them on need not know. */
#define TIME_CALL(name)                                                                            \
    void real_##name(void *, void *, void *, void *) __asm__("__real_" #name);                     \
    void timed_##name(void *first, void *second, void *third,                                      \
                      void *fourth) __asm__("__wrap_" #name);                                      \
    void timed_##name(void *first, void *second, void *third, void *fourth) {                      \
        double start = statistics_clock();                                                         \
        real_##name(first, second, third, fourth);                                                 \
        seconds[current] += statistics_clock() - start;                                            \
    }

TIME_CALL(rtcIntersect4)
TIME_CALL(rtcIntersect8)
TIME_CALL(rtcIntersect16)
TIME_CALL(rtcOccluded4)
TIME_CALL(rtcOccluded8)
TIME_CALL(rtcOccluded16)

#define WRAP(name)                                                                                 \
    __typeof__(name) real_##name __asm__("__real_" #name), staged_##name __asm__("__wrap_" #name)

WRAP(sources_update);
WRAP(sources_add_photons);
WRAP(form_factors_update);
WRAP(element_work_out);
WRAP(element_survey);
WRAP(direct_light);
WRAP(gloss_resolve);

bool staged_sources_update(struct sources *sources) {
    current = STAGE_LAMPS;
    bool result = real_sources_update(sources);
    current = STAGE_PIXELS;
    return result;
}

bool staged_sources_add_photons(struct sources *sources, const struct form_factors *factors,
                                const struct solution *rough) {
    current = STAGE_LAMPS;
    bool result = real_sources_add_photons(sources, factors, rough);
    current = STAGE_PIXELS;
    return result;
}

bool staged_form_factors_update(struct form_factors *factors) {
    current = STAGE_FORM_FACTORS;
    bool result = real_form_factors_update(factors);
    current = STAGE_PIXELS;
    return result;
}

void staged_element_work_out(struct lighting_reader *reader, struct element *element,
                             enum element_part part) {
    enum stage outer = current;
    current = part == PART_DIRECT ? STAGE_SHADOWS : STAGE_ELEMENTS;
    real_element_work_out(reader, element, part);
    current = outer;
}

/* The linker wraps no call within one file, such as that by which direct light asks for walls. */
uint32_t staged_element_survey(struct element *element, const struct scene *scene) {
    enum stage outer = current;
    current = STAGE_ELEMENTS;
    uint32_t ray_count = real_element_survey(element, scene);
    current = outer;
    return ray_count;
}

struct irradiance staged_direct_light(const struct scene *scene, const struct lamps *lamps,
                                      const struct direct_query *query, uint64_t *ray_count) {
    enum stage outer = current;
    current = outer == STAGE_PIXELS || outer == STAGE_GLOSS ? STAGE_SHADOWS : outer;
    struct irradiance result = real_direct_light(scene, lamps, query, ray_count);
    current = outer;
    return result;
}

void staged_gloss_resolve(const struct gloss_job *job, int layer_index,
                          const struct gloss_layer *layer) {
    current = STAGE_GLOSS;
    real_gloss_resolve(job, layer_index, layer);
    current = STAGE_PIXELS;
}

__attribute__((destructor)) static void print_seconds(void) {
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        (void)printf("%s\"%s\": %g", stage ? ", " : "{", stage_name(stage), seconds[stage]);
    (void)puts("}");
}
