/* How the walks from the eye and those from the lamps share a path, so that it counts once.
 *
 * A photon goes from its lamp as far as the first diffuse bounce. So a path can be found by:
 *   the eye's walk alone, with its shadow rays, which share it out among themselves;
 *   a merge with a photon, at any spread vertex that far, unless a shadow ray could light it;
 *   a connection to a photon at that diffuse vertex, from a spread one just before.
 *
 * The weights are the power heuristic, as in vertex connection and merging (Georgiev et al. 2012).
 * Any densities do, if every strategy takes the same. Here a lobe's is one over its breadth in
 * either direction, so all that the strategies have in common cancels, and leaves each a score:
 *   a ray that meets the lamp   1 / (the density of shadow rays toward it)
 *   a shadow ray                the breadth at the lit vertex
 *   a merge                     D * photons * pi r^2 * the breadth there
 *   a connection                D * photons for each eye path * both breadths / the geometry term
 * where D is the density of one photon across its way, at the first spread vertex. */
#ifndef RENDER_INTEGRATORS_PATH_BALANCE_H
#define RENDER_INTEGRATORS_PATH_BALANCE_H
#include <stdbool.h>

#define PHOTONS_PER_EYE_PATH 0.25f

/* The path from the eye to a vertex. Scores here lack their D. */
struct eye_side {
    float merge_area; /* photons * pi r^2 */
    float merges;     /* the sum of squared breadths, since the last diffuse vertex and with it */
    float connection; /* the score of one to that vertex */
    float edge;       /* the same for this vertex, but for its breadth; 0 after a smooth one */
};

/* The path from the lamp to the same vertex. */
struct lamp_side {
    float density;  /* D */
    float eye;      /* the sum of the squared scores of the eye's walk, before the vertex */
    float merges;   /* as above */
    bool is_direct; /* a shadow ray from the vertex could follow it */
};

/* The lobe by which the vertex joins them. */
struct joint {
    float breadth;
    bool is_diffuse;
};

struct shares {
    float eye, merge, connection; /* the second is that of a merge at the vertex itself */
};

static inline struct eye_side eye_side_extend(struct eye_side eye, struct joint joint) {
    eye.merges = (joint.is_diffuse ? 0 : eye.merges) + joint.breadth * joint.breadth;
    eye.connection = joint.is_diffuse ? eye.edge * joint.breadth : eye.connection;
    eye.edge = 0;
    return eye;
}

static inline struct lamp_side lamp_side_extend(struct lamp_side lamp, float breadth) {
    *(lamp.is_direct ? &lamp.eye : &lamp.merges) += breadth * breadth;
    lamp.is_direct = false;
    return lamp;
}

/* The cosines are those of the faces. */
static inline float edge_score(float first_breadth, float cosines, float distance) {
    return PHOTONS_PER_EYE_PATH * first_breadth * distance * distance / (cosines + 1e-6f);
}

static inline struct shares balance(struct eye_side eye, struct joint joint,
                                    struct lamp_side lamp) {
    struct eye_side past = eye_side_extend(eye, joint);
    double own = (double)joint.breadth * joint.breadth, direct = lamp.is_direct ? own : 0,
           area = (double)lamp.density * eye.merge_area,
           connection = (double)lamp.density * past.connection;
    double merges = (joint.is_diffuse ? 0 : eye.merges) + (own - direct) + lamp.merges;
    double total = lamp.eye + direct + area * area * merges + connection * connection + 1e-300;
    return (struct shares){(float)((lamp.eye + direct) / total),
                           (float)(area * area * (own - direct) / total),
                           (float)(connection * connection / total)};
}
#endif
