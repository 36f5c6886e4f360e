/* Moves the vertices of a mesh that was made from one node's meshes: by their morphs, and then by
 * the weighted sum of their joints' transforms (linear blend skinning). */
#ifndef GEOMETRY_IMPORT_MODEL_DEFORMER_H
#define GEOMETRY_IMPORT_MODEL_DEFORMER_H
#include "geometry/import/model/clips.h"

/* A script's word on morphs. The function may overwrite the weight of the one of that name and
 * place, from 0. */
struct morph_override {
    void (*apply)(const void *context, const char *name, size_t place, double *weight);
    const void *context;
};

struct deformer;

/* The vertices name their meshes by place in `mesh_indices`. If any of those has joints the result
 * is in the space of the whole asset, and otherwise in the node's own. It borrows `clips`. NULL if
 * memory runs out. */
struct deformer *deformer_create(const struct clips *clips, uint32_t node_index,
                                 const uint32_t *mesh_indices, size_t mesh_count);
void deformer_destroy(struct deformer *deformer); /* accepts NULL */
/* Writes the positions, normals and tangents of `posed`. `rest` may have been simplified. If it has
 * been smoothed, its normals turn with its triangles. False if memory runs out. */
bool deformer_pose(const struct deformer *deformer, struct clip_time at,
                   struct morph_override override, bool is_smoothed, const struct mesh *rest,
                   struct mesh *posed);
#endif
