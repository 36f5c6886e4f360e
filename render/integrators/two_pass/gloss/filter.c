#include "render/integrators/two_pass/gloss/filter.h"

#include "render/integrators/two_pass/gloss/tolerances.h"

/* The kernel 1 2 1, with holes that double in width (Dammertz et al. 2010), and along one axis at a
 * time. Each pass lets light flow between pairs of pixels, so none is gained or lost. */

enum { WIDEST_STRIDE = GLOSS_FILTER_REACH / 2 };

struct filter_pass {
    const struct gloss_layer *layer;
    struct flow {
        struct gloss_light change;
        float share;
    } * flows; /* into each pixel from the one a stride further on */
    struct region region;
    uint32_t axis, stride;
    float grain; /* against the light, a difference that counts as noise in any case */
    float done;  /* the variance of the passes before */
};

static float kinship(const struct gloss_guide *first, const struct gloss_guide *second,
                     float stride) {
    vec3 turn = vec3_subtract(first->direction, second->direction),
         offset = vec3_subtract(first->position, second->position);
    float reach = float_min(first->reach, second->reach),
          gap = float_max(fabsf(vec3_dot(offset, first->normal)),
                          fabsf(vec3_dot(offset, second->normal))),
          allowed = (PLANE_GAP_PIXELS + PLANE_GAP_PER_STEP * stride) *
                    float_min(first->width, second->width),
          ratio = float_max(first->alpha, second->alpha) / float_min(first->alpha, second->alpha);
    return float_max(1 - vec3_dot(turn, turn) / (reach * reach), 0) *
           float_ramp(gap / allowed, 1, 0.5f) * float_ramp(ratio, ALPHA_RATIO_RAMP) *
           float_ramp(fabsf(first->sharp_share - second->sharp_share) *
                          float_max(first->sharp_part, second->sharp_part),
                      SHARP_STEP_RAMP);
}

/* Pixels that differ by more than their noise explains see a real edge. */
static float likeness(const struct gloss_light *first, const struct gloss_light *second,
                      float grain) {
    float one = vec3_mean(first->sum) * second->weight,
          other = vec3_mean(second->sum) * first->weight, both = first->weight * second->weight,
          explained = EXPLAINED_VARIANCES * (first->variance + second->variance) * both * both +
                      grain * grain * one * other + 1e-30f;
    return explained / (explained + (one - other) * (one - other));
}

/* A flow of the share k each way adds the variance 2 k stride^2. */
static struct flow flow_between(const struct filter_pass *pass, size_t index, size_t other) {
    const struct gloss_guide *first = &pass->layer->guides[index],
                             *second = &pass->layer->guides[other];
    const struct gloss_light *to = &pass->layer->lights[index], *from = &pass->layer->lights[other];
    float stride = (float)pass->stride,
          wanted = sqrtf(first->variances[pass->axis] * second->variances[pass->axis]) - pass->done;
    if (wanted <= 0)
        return (struct flow){0};
    float alike = likeness(to, from, pass->grain),
          share = float_min(wanted / (2 * stride * stride), 0.25f) *
                  kinship(first, second, stride) * alike * alike;
    return (struct flow){{vec3_scale(vec3_subtract(from->sum, to->sum), share),
                          (from->weight - to->weight) * share,
                          (from->variance - to->variance) * share},
                         share};
}

/* A mean has the variance of its terms times the sum of the squares of their shares. */
static void take_flows(struct gloss_light *light, const struct flow *in, const struct flow *out) {
    float kept = 1 - in->share - out->share;
    light->sum = vec3_add(light->sum, vec3_subtract(in->change.sum, out->change.sum));
    light->weight += in->change.weight - out->change.weight;
    light->variance = float_max(light->variance + in->change.variance - out->change.variance, 0) *
                      sqrtf(kept * kept + in->share * in->share + out->share * out->share);
}

/* Every thread of the team calls this. */
static void run_pass(const struct filter_pass *pass, const struct film *film) {
    size_t step = pass->axis ? (size_t)pass->stride * film->width : pass->stride;
#pragma omp for schedule(dynamic, 4)
    for (uint32_t y = pass->region.top; y < pass->region.bottom; y++)
        for (uint32_t x = pass->region.left; x < pass->region.right; x++) {
            size_t index = (size_t)y * film->width + x;
            bool has_partner =
                pass->axis ? y + pass->stride < film->height : x + pass->stride < film->width;
            pass->flows[index] =
                has_partner ? flow_between(pass, index, index + step) : (struct flow){0};
        }
#pragma omp for
    for (size_t y = pass->region.top; y < pass->region.bottom; y++)
        for (size_t index = y * film->width + pass->region.left;
             index < y * film->width + pass->region.right; index++)
            if (pass->layer->lights[index].weight > 0)
                take_flows(&pass->layer->lights[index], &pass->flows[index],
                           index >= step ? &pass->flows[index - step] : &(struct flow){0});
}

static void add_to_picture(const struct gloss_layer *layer, struct film *film) {
#pragma omp for
    for (size_t index = 0; index < film_pixel_count(film); index++) {
        const struct gloss_light *light = &layer->lights[index];
        if (light->weight > 0)
            film_color(film)[index] = vec3_add_scaled(
                film_color(film)[index],
                vec3_multiply(layer->guides[index].albedo, vec3_max(light->sum, vec3_all(0))),
                1 / light->weight);
    }
}

bool gloss_filter(const struct gloss_layer *layer, struct film *film, struct region region) {
    struct flow *flows = FILM_CHANNEL(film, "gloss flow", struct flow);
    if (!flows)
        return false;
#pragma omp parallel
    {
        struct filter_pass pass = {.layer = layer, .flows = flows, .region = region};
        for (pass.stride = 1; pass.stride <= WIDEST_STRIDE; pass.stride *= 2) {
            for (pass.axis = 0; pass.axis < 2; pass.axis++)
                run_pass(&pass, film);
            pass.done += (float)(pass.stride * pass.stride) / 2;
        }
        /* Where a pass was held back, the wider ones have copied the grain that it left. */
        pass = (struct filter_pass){layer,
                                    flows,
                                    region,
                                    .stride = 1,
                                    .grain = LAST_PASS_GRAIN,
                                    .done = LAST_PASS_VARIANCE};
        for (; pass.axis < 2; pass.axis++)
            run_pass(&pass, film);
        add_to_picture(layer, film);
    }
    return true;
}
