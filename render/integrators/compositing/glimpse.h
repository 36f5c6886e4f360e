/* What eye rays find on the surfaces that they meet, through any cut-outs and veils. No light is
 * needed. */
#ifndef RENDER_INTEGRATORS_COMPOSITING_GLIMPSE_H
#define RENDER_INTEGRATORS_COMPOSITING_GLIMPSE_H
#include "render/film/cryptomatte.h"
#include "render/integrators/compositing/motion.h"

/* Faces that differ by more meet in a crease, which is anti-aliased as an edge is. */
#define CREASE_COSINE 0.7f

/* Starts zeroed. Each surface counts by how much of the pixel it covers, and a hole not at all. */
struct surface_sums {
    vec3 normal, albedo;
    struct id_ranks objects, materials;
};

/* Where a pixel's middle ray is half stopped. A mean of depths would be that of nothing. */
struct surface_place {
    float depth, motion[2];
};

struct surface_ids {
    float object, material;
};

/* The same for all of a frame's rays. */
struct glimpser {
    const struct scene *scene;
    const struct lens *lens;
    vec3 ahead;                        /* unit */
    const struct motion_field *motion; /* or NULL */
    struct surface_ids **ids;          /* by instance and material */
    bool wants_looks;                  /* normals or albedos */
};

/* One packet. The caller sets the fields before the names. */
struct glimpse {
    struct packet packet;
    struct pixel_cone cone;
    float weight;                 /* of each ray in its pixel */
    struct surface_sums *sums;    /* by lane; or NULL */
    bool is_one_pixel;            /* all lanes add to the first of those */
    struct surface_place *places; /* by lane; or NULL */
    uint32_t names[PACKET_SIZE];  /* the same for rays that met the same materials */
    vec3 facings[PACKET_SIZE];    /* the unit normal of the last face that each met */
};

/* Returns the rays that it cast. */
uint64_t glimpse_take(const struct glimpser *glimpser, struct glimpse *glimpse);
#endif
