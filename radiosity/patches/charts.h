/* Sorts a mesh's triangles into charts: connected, of one material, and facing along one axis, so
 * that a chart is a height field which a flat grid can cut into patches. */
#ifndef RADIOSITY_PATCHES_CHARTS_H
#define RADIOSITY_PATCHES_CHARTS_H
#include "geometry/mesh/mesh.h"

struct charts {
    uint32_t count;
    uint32_t *triangle_charts; /* by triangle */
    uint32_t *triangles;       /* chart by chart */
    bool *are_thickets;        /* by chart; NULL if none is */
    uint32_t *starts;          /* into `triangles`; count + 1 of them */
};

/* `patch_size` is along each of the mesh's axes. Charts far smaller than a patch join those beside
 * them that face the same way. Small parts of which there are thousands, counting all the copies
 * of the mesh, make a thicket: the leaves of a tree, or gravel. False if memory runs out. */
bool charts_build(struct charts *charts, const struct mesh *mesh, vec3 patch_size,
                  uint32_t copy_count);
void charts_clear(struct charts *charts);
#endif
