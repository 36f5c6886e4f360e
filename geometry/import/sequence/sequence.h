/* A model with a file for each step of time. Every file is read once when the sequence is opened,
 * for its faults, its digest, its bounds and the range of its field. After that only the few that
 * were last asked for are in memory, and the one that is likely to be next. Any thread may use an
 * open sequence. */
#ifndef GEOMETRY_IMPORT_SEQUENCE_SEQUENCE_H
#define GEOMETRY_IMPORT_SEQUENCE_SEQUENCE_H
#include "geometry/import/common/fields.h"
#include "geometry/import/sequence/listing.h"
#include "geometry/mesh/sketch.h"

#define SEQUENCE_NO_STEP UINT32_MAX

/* Its strings must outlive the sequence. */
struct sequence_options {
    const char *path;
    const char *field; /* or NULL */
    int component;
    bool takes_lines;
};

struct sequence_step {
    double time; /* its own, or else its index */
    const char **paths;
    size_t path_count;
    struct sketch_summary summary;
    struct digest digest; /* of all that it was read from */
    /* The step whose mesh also serves this one, since it has the same faces and materials; or
     * SEQUENCE_NO_STEP if this one is empty. */
    uint32_t rest_step;
};

struct sequence {
    struct sequence_options options;
    struct listing listing;
    const char **paths;
    struct sequence_step *steps;
    uint32_t step_count;
    struct fields fields; /* of all the steps together */
    struct interval bounds[3];
    /* Whether two steps differ in their rest step; and if they blend, in these. */
    bool changes_mesh, changes_shape, changes_vertex_data;
    struct sequence_cache *cache;
};

/* A blend of two steps of the same topology, or one step twice. */
struct sequence_moment {
    uint32_t earlier, later, rest_step;
    double later_share;
};

/* On failure fills err and returns NULL. */
struct sequence *sequence_open(struct sequence_options options, struct inputs *inputs,
                               struct messages *messages, struct error *err);
void sequence_destroy(struct sequence *sequence); /* accepts NULL */
/* Frees the files that are in memory. Not while another thread uses it. */
void sequence_forget(const struct sequence *sequence);
/* Before any other use: each user may be at a time of its own. False if memory runs out. */
bool sequence_add_user(struct sequence *sequence);

/* At a time of the steps' own, or at a position counted in steps from 0. The ends hold. */
struct sequence_moment sequence_at_time(const struct sequence *sequence, double time);
struct sequence_moment sequence_at_position(const struct sequence *sequence, double position);

/* In both, `style` gives the radius and the range of a blend. The mesh owns its textures. */
struct mesh *sequence_make_mesh(const struct sequence *sequence, uint32_t step,
                                struct sketch_blend style, struct error *err);
/* For the mesh of the moment's rest step. */
bool sequence_pose(const struct sequence *sequence, struct sequence_moment moment,
                   struct sketch_blend style, bool poses_shape, bool poses_vertex_data,
                   struct mesh *mesh, struct error *err);
#endif
