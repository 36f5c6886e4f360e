/* What an integrator notes about a pixel beside its colour, from the same samples, if the film has
 * a channel for it. Alpha and the passes of light are made from this. Without that channel, the
 * background, holdouts and catchers show as any other thing does. */
#ifndef RENDER_INTEGRATORS_COMPOSITING_PARTS_H
#define RENDER_INTEGRATORS_COMPOSITING_PARTS_H
#include "geometry/scene/surface.h"
#include "render/film/film.h"

#define PARTS_CHANNEL "parts"

struct light_parts {
    /* Of what the camera sees straight. The rest of the colour is specular. */
    vec3 emission, direct, indirect;
    float clear;   /* the share through which the background shows, as if no catcher had a shadow */
    float catcher; /* the share that catchers cover */
    float caught;  /* that times the radiance that they would have if they were white */
};

/* NULL unless they are wanted. */
static inline struct light_parts *film_parts(const struct film *film) {
    return film_find_channel(film, PARTS_CHANNEL);
}

static inline void parts_add(struct light_parts *sum, const struct light_parts *parts,
                             float share) {
    sum->emission = vec3_add_scaled(sum->emission, parts->emission, share);
    sum->direct = vec3_add_scaled(sum->direct, parts->direct, share);
    sum->indirect = vec3_add_scaled(sum->indirect, parts->indirect, share);
    sum->clear += parts->clear * share;
    sum->catcher += parts->catcher * share;
    sum->caught += parts->caught * share;
}

/* A ray's turns have a bit for each lobe by which it has left the straight way from the camera. */
static inline unsigned parts_turn(unsigned turns, enum lobe lobe) {
    return turns | (unsigned)(lobe != LOBE_THROUGH) << lobe;
}

/* The background shows through glass, however that bends it; what is reflected is the sky. */
static inline bool parts_sees_background(unsigned turns) {
    return !(turns & ~(1u << LOBE_REFRACTION));
}

/* Whether a ray that hits this BSDF, or that escapes if it is NULL, finds the background. A
 * catcher's shadow is known only where the camera sees it straight. */
static inline bool parts_is_hole(const struct scene *scene, const struct bsdf *bsdf,
                                 unsigned turns) {
    if (bsdf && bsdf->visibility & VISIBLE_AS_CATCHER)
        return !turns;
    const struct shot *shot = &scene->shot;
    return (shot->is_glass_opaque ? !turns : parts_sees_background(turns)) &&
           (bsdf ? bsdf->visibility & VISIBLE_AS_HOLDOUT
                 : shot->is_background_transparent || shot->backdrop.kind == BACKDROP_OWN);
}

/* What a ray meets in place of a hole's textured BSDF: the same cut-out, matte, and white for a
 * catcher or else black. */
struct bsdf parts_stand_in(const struct bsdf *bsdf);
/* For a ray of this weight that meets a stand-in. The light that it finds there is left to the
 * caller. */
void parts_add_hole(struct light_parts *parts, const struct bsdf *stand_in, vec3 weight);

/* One alpha serves three channels. So only the least of them shows the background, and the rest
 * keep their sky: this returns their weights. Laid over that sky, the picture is then as it would
 * be without alpha. */
static inline vec3 parts_add_background(struct light_parts *parts, vec3 weight) {
    float least = -vec3_largest(vec3_negate(weight));
    parts->clear += least;
    return vec3_subtract(weight, vec3_all(least));
}
#endif
