/* The light that a path can reach by a shadow ray, by chance or through a photon, and the densities
 * by which they share it. Broad emitters and an open, uniform sky are left to chance alone. */
#ifndef RENDER_INTEGRATORS_PATH_EMITTERS_H
#define RENDER_INTEGRATORS_PATH_EMITTERS_H
#include "geometry/scene/rays.h"
#include "radiosity/lights/lamps.h"
#include "radiosity/transport/paths.h"
#include "render/integrators/path/aim.h"
#include "render/integrators/path/balance.h"
#include "render/integrators/path/sky_table.h"

/* Each vertex of a path sends one shadow ray to each group. The last is the sky again, as it
 * is seen through windows, and sends photons only if the sky has no map. */
enum emitter_group {
    EMITTERS_NEAR,
    EMITTERS_SUNS,
    EMITTERS_SKY_MAP,
    EMITTERS_PORTALS,
    EMITTER_GROUP_COUNT
};

/* Starts zeroed. */
struct emitters {
    const struct scene *scene;
    struct lamps lamps;
    struct sky_table sky_table;
    bool has_maps;                     /* on some lamp */
    float powers[EMITTER_GROUP_COUNT]; /* 0 for an empty group */
    int group_count;                   /* of those that send photons */
    struct aim aim, portals;
    struct aim distant_aim; /* for the suns and the sky */
};

/* A ray that leaves a lamp. */
struct emission {
    vec3 origin, direction;
    vec3 flux;                     /* over its density, and without its beam; black for none */
    vec3 axis;                     /* as below */
    const struct posed_beam *beam; /* or NULL */
    bool is_distant;               /* it comes from infinity */
    /* With which a shadow ray picks its origin, or if it is distant its direction; INFINITY if no
     * ray could find that by chance. */
    float source_density;
    float aim_density; /* with which a photon picks the other */
};

struct emitter_sample {
    vec3 direction;
    float distance;
    vec3 light;          /* radiance over the chance of this direction; black for none */
    float density;       /* for sample_share; INFINITY if no ray could find the lamp by chance */
    vec3 spot, axis;     /* on a flat lamp, the place and its normal; otherwise the axis is zero */
    float length;        /* all the way to the lamp */
    bool is_unreflected; /* as of its lamp */
    struct emission emission; /* its densities, for a photon that comes the same way */
};

/* How a ray came about, as far as shadow rays may have found the same light. */
struct trail {
    enum lamp_path path;
    float density; /* with which its direction was drawn; 0 unless it is straight or mirrored */
    /* The last surface that spread it. The breadth is 0 if there is none. */
    struct eye_side side;
    struct joint joint;
    float cosine;     /* to that face */
    float length;     /* since then */
    float clarity;    /* what the fog has left over that length */
    bool is_diffused; /* it carries light to a diffuse surface, not to the camera */
};

/* The share of a sample that counts, when another strategy could have drawn it too: the power
 * heuristic (Veach and Guibas 1995). */
static inline float sample_share(float density, float other_density) {
    float ratio = other_density / float_max(density, 1e-30f);
    return 1 / (1 + ratio * ratio);
}

/* False if memory runs out. */
bool emitters_update(struct emitters *emitters, const struct scene *scene);
/* Takes the spheres of both, and keeps them through later updates. */
void emitters_take_aim(struct emitters *emitters, const struct aim *aim, const struct aim *portals);
void emitters_clear(struct emitters *emitters);
/* With a mirror, it aims at the image of a lamp. */
struct emitter_sample emitters_sample(const struct emitters *emitters, enum emitter_group group,
                                      const struct mirror *mirror, vec3 position,
                                      struct square_point point, float choice);
/* Samples leave out the maps on lamps. This gives their factors, for the lanes whose bit is set. */
void emitters_read_maps(const struct emitters *emitters,
                        const struct emitter_sample samples[PACKET_SIZE], unsigned lanes,
                        vec3 factors[PACKET_SIZE]);
/* These give the radiance that a ray along `direction` finds, less the other ways' shares. */
vec3 emitters_on_surface(const struct emitters *emitters, const struct surface *surface,
                         vec3 direction, const struct trail *trail);
/* `origin` is that of the ray, or of its image in any mirror, at the last spread surface. */
vec3 emitters_in_sky(const struct emitters *emitters, vec3 origin, vec3 direction,
                     const struct trail *trail);

/* A photon for this slot of the aim. `aimed` says where in the slot, `point` where on the lamp, and
 * `choices` which lamp. There must be one. */
struct emission emitters_emit(const struct emitters *emitters, int slot, struct square_point aimed,
                              struct square_point point, struct square_point choices);
/* For a first spread vertex that is this far along the way. */
struct lamp_side emission_side(const struct emission *emission, float length, bool is_direct);
#endif
