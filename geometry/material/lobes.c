#include "geometry/material/lobes.h"

#include "geometry/base/affine.h"
#include "geometry/material/layers.h"
#include "geometry/material/sheen.h"

/* A smooth normal may face away from the ray. */
static vec3 facing(vec3 normal, const struct incidence *incidence) {
    return vec3_dot(normal, incidence->direction) < 0 ? normal : incidence->normal;
}

static float cosine_to(vec3 normal, vec3 direction) {
    return float_clamp(-vec3_dot(direction, normal), 0, 1);
}

void lobes_prepare(struct lobes *lobes, const struct bsdf *bsdf,
                   const struct incidence *incidence) {
    lobes->direction = incidence->direction;
    lobes->normal = incidence->normal;
    lobes->shading_normal = incidence->shading_normal;
    vec3 normal = facing(incidence->shading_normal, incidence), top = normal;
    if (bsdf->clearcoat > 0)
        top = facing(vec3_normalize(vec3_add(incidence->smooth_normal, bsdf->clearcoat_bump)),
                     incidence);
    float cosine = cosine_to(normal, incidence->direction);
    float left = layers_add_top(lobes, bsdf, cosine, cosine_to(top, incidence->direction));
    layers_add_base(lobes, bsdf, incidence, cosine, left);
    lobes->base.normal = normal;
    lobes->clearcoat.normal = top;
}

static vec3 about(vec3 normal, float height, float turns) {
    struct affine frame = affine_about(vec3_all(0), normal);
    struct square_point circle = circle_point(turns);
    float radius = sqrtf(1 - height * height);
    return affine_direction(&frame, vec3_make(radius * circle.u, radius * circle.v, height));
}

/* Its directions are uniform over the hemisphere. */
static struct lobe_value sheen_toward(const struct lobes *lobes, vec3 out) {
    vec3 normal = lobes->base.normal;
    float light = vec3_dot(out, normal);
    if (light <= 0)
        return (struct lobe_value){0};
    float brdf = sheen_brdf(lobes->sheen_roughness, cosine_to(normal, lobes->direction), light,
                            vec3_dot(vec3_normalize(vec3_subtract(out, lobes->direction)), normal));
    return (struct lobe_value){vec3_scale(lobes->sheen, brdf * light), 1 / (2 * PI_F)};
}

static struct lobe_sample sample_unfolded(const struct lobes *lobes, enum lobe lobe,
                                          struct square_point point) {
    if (lobe == LOBE_REFRACTION)
        return microfacet_refract(&lobes->base, lobes->direction, point);
    if (lobe == LOBE_REFLECTION || lobe == LOBE_CLEARCOAT)
        return microfacet_reflect(lobe == LOBE_CLEARCOAT ? &lobes->clearcoat : &lobes->base,
                                  lobes->direction, point);
    if (lobe == LOBE_SHEEN) {
        vec3 out = about(lobes->base.normal, point.u, point.v);
        return (struct lobe_sample){out, vec3_scale(sheen_toward(lobes, out).value, 2 * PI_F)};
    }
    vec3 out = about(lobes->shading_normal, sqrtf(1 - point.u), point.v);
    return (struct lobe_sample){lobe == LOBE_DIFFUSE ? out : vec3_negate(out),
                                lobes->albedos[lobe]};
}

static vec3 side_of(const struct lobes *lobes, enum lobe lobe) {
    return lobe == LOBE_REFRACTION || lobe == LOBE_TRANSLUCENCY ? vec3_negate(lobes->normal)
                                                                : lobes->normal;
}

struct lobe_sample lobes_sample(const struct lobes *lobes, enum lobe lobe,
                                struct square_point point) {
    if (lobe == LOBE_THROUGH)
        return (struct lobe_sample){lobes->direction, lobes->albedos[lobe]};
    struct lobe_sample sample = sample_unfolded(lobes, lobe, point);
    sample.direction = keep_on_side(sample.direction, side_of(lobes, lobe));
    return sample;
}

static struct lobe_value evaluate_unfolded(const struct lobes *lobes, enum lobe lobe, vec3 out) {
    if (lobe == LOBE_REFRACTION)
        return microfacet_refraction(&lobes->base, lobes->direction, out);
    if (lobe == LOBE_REFLECTION || lobe == LOBE_CLEARCOAT)
        return microfacet_reflection(lobe == LOBE_CLEARCOAT ? &lobes->clearcoat : &lobes->base,
                                     lobes->direction, out);
    if (lobe == LOBE_SHEEN)
        return sheen_toward(lobes, out);
    float cosine = vec3_dot(out, lobes->shading_normal),
          density = float_max(lobe == LOBE_DIFFUSE ? cosine : -cosine, 0) / PI_F;
    return (struct lobe_value){vec3_scale(lobes->albedos[lobe], density), density};
}

/* A smooth normal's lobe reaches beyond the flat face. That part is folded back, so that no light
 * is lost; so two directions of a lobe lead to each real one. */
struct lobe_value lobes_evaluate(const struct lobes *lobes, enum lobe lobe, vec3 direction) {
    if (lobe == LOBE_THROUGH || !lobes_have(lobes, lobe) ||
        vec3_dot(direction, side_of(lobes, lobe)) < 0)
        return (struct lobe_value){0};
    struct lobe_value own = evaluate_unfolded(lobes, lobe, direction),
                      folded =
                          evaluate_unfolded(lobes, lobe, vec3_reflect(direction, lobes->normal));
    return (struct lobe_value){vec3_add(own.value, folded.value), own.density + folded.density};
}

enum lobe lobes_pick(const struct lobes *lobes, unsigned set, struct square_point point,
                     float choice, struct lobe_sample *sample) {
    struct lobe_sample samples[LOBE_COUNT];
    float weights[LOBE_COUNT] = {0}, total = 0;
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++)
        if (set >> lobe & 1 && lobes_have(lobes, lobe)) {
            samples[lobe] = lobes_sample(lobes, lobe, point);
            total += weights[lobe] = vec3_mean(samples[lobe].weight);
        }
    enum lobe chosen = LOBE_COUNT;
    float remaining = choice * total;
    for (enum lobe lobe = 0; lobe < LOBE_COUNT && remaining >= 0; lobe++)
        if (weights[lobe] > 0) {
            chosen = lobe;
            remaining -= weights[lobe];
        }
    if (chosen != LOBE_COUNT)
        *sample = (struct lobe_sample){samples[chosen].direction,
                                       vec3_scale(samples[chosen].weight, total / weights[chosen])};
    return chosen;
}

float lobes_roughness(const struct lobes *lobes, enum lobe lobe) {
    return lobe == LOBE_THROUGH     ? 0
           : lobe == LOBE_CLEARCOAT ? lobes->clearcoat.alpha
           : lobe < LOBE_CLEARCOAT  ? lobes->base.alpha
                                    : 1;
}
