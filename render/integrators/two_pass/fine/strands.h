/* The parts of a scene that may be finer than a pixel, as strands: a capsule for each triangle of
 * a wire, and a ball for a speck. Those of still instances are found once, for the whole movie. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_FINE_STRANDS_H
#define RENDER_INTEGRATORS_TWO_PASS_FINE_STRANDS_H
#include "geometry/mesh/parts.h"
#include "geometry/scene/scene.h"
#include "render/integrators/two_pass/fine/strand_tree.h"

/* Starts zeroed but for the scene. */
struct strands {
    const struct scene *scene;
    struct strand_tree still[STRAND_KIND_COUNT], moving[STRAND_KIND_COUNT];
    /* For each mesh of the shot, and then for each instance that has a mesh of its own. */
    struct known_parts {
        struct mesh_parts parts;
        uint32_t rest_version;
    } * known;
    uint32_t height; /* of the picture for which the still ones were found */
};

/* For the scene as it now stands, in a picture of this height. False if memory runs out. */
bool strands_update(struct strands *strands, uint32_t height);
void strands_clear(struct strands *strands);
/* After an update. */
const struct mesh_parts *strands_parts(const struct strands *strands, uint32_t instance_index);
/* The box around a part, grown from what it was, at a share of the sweep. */
void strands_enclose(const struct strands *strands, uint32_t instance_index,
                     const struct mesh_part *part, float time, vec3 *lower, vec3 *upper);
/* Those of these lanes whose cones meet a strand of that kind. */
unsigned strands_search(const struct strands *strands, enum strand_kind kind, struct cones *cones,
                        unsigned lanes);

static inline bool strands_exist(const struct strands *strands) {
    return strands->still[STRAND_DULL].count || strands->still[STRAND_LAMP].count ||
           strands->moving[STRAND_DULL].count || strands->moving[STRAND_LAMP].count;
}
#endif
