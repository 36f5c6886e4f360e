/* How the walks from the eye and those from the lamps share a path, so that it counts once.
 *
 * A photon goes from its lamp as far as the first diffuse bounce on a surface that is not
 * translucent, so it gets out of a lamp shade. A path can then be found by:
 *   the eye's walk alone, with its shadow rays, which share it out among themselves;
 *   a merge with a photon, at any spread vertex that far, unless a shadow ray could light it;
 *   a connection to a photon at any diffuse vertex that far, from a spread one just before.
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

#define USUAL_PHOTONS_PER_EYE_PATH 0.25f

/* Sums of squared scores, without D or the factor of a merge. */
struct rivals {
    double merges, connections;
    /* The score of a connection along the edge to the vertex, but for the vertex's own breadth; 0
     * if there can be none. */
    float edge;
};

/* The path from the eye to a vertex, as far back as a photon could come. */
struct eye_side {
    struct rivals rivals;
    float merge_area; /* photons * pi r^2 */
};

/* The path from the lamp to the same vertex. */
struct lamp_side {
    struct rivals rivals;
    float density;  /* D */
    float eye;      /* the sum of the squared scores of the eye's walk, before the vertex */
    bool is_direct; /* a shadow ray from the vertex could follow it */
};

/* The lobe by which the vertex joins them. */
struct joint {
    float breadth;
    bool is_diffuse, ends_photons;
};

struct shares {
    float eye, merge; /* the second is that of a merge at the vertex itself */
    float connection; /* to the vertex, from the eye's side */
};

static inline double squared(double score) {
    return score * score;
}

static inline double connection_square(struct eye_side eye, struct joint joint) {
    return joint.is_diffuse ? squared((double)eye.rivals.edge * joint.breadth) : 0;
}

static inline struct eye_side eye_side_extend(struct eye_side eye, struct joint joint) {
    struct rivals kept = joint.ends_photons ? (struct rivals){0} : eye.rivals;
    eye.rivals = (struct rivals){kept.merges + squared(joint.breadth),
                                 kept.connections + connection_square(eye, joint), 0};
    return eye;
}

static inline struct lamp_side lamp_side_extend(struct lamp_side lamp, float breadth) {
    lamp.eye += lamp.is_direct ? breadth * breadth : 0;
    lamp.rivals =
        (struct rivals){lamp.rivals.merges + (lamp.is_direct ? 0 : squared(breadth)),
                        lamp.rivals.connections + squared((double)lamp.rivals.edge * breadth), 0};
    lamp.is_direct = false;
    return lamp;
}

/* The cosines are those of the faces. */
static inline float edge_score(float first_breadth, float cosines, float distance) {
    return USUAL_PHOTONS_PER_EYE_PATH * first_breadth * distance * distance / (cosines + 1e-6f);
}

static inline struct shares balance(struct eye_side eye, struct joint joint,
                                    struct lamp_side lamp) {
    struct rivals kept = joint.ends_photons ? (struct rivals){0} : eye.rivals;
    struct lamp_side past = lamp_side_extend(lamp, joint.breadth);
    double density = squared(lamp.density), area = density * squared(eye.merge_area),
           connection = connection_square(eye, joint);
    double inverse =
        1 / (past.eye + area * (kept.merges + past.rivals.merges) +
             density * (kept.connections + connection + past.rivals.connections) + 1e-300);
    return (struct shares){(float)(past.eye * inverse),
                           lamp.is_direct ? 0 : (float)(area * squared(joint.breadth) * inverse),
                           (float)(density * connection * inverse)};
}
#endif
