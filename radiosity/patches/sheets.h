/* Sorts a mesh's triangles into sheets: connected, of one material, and facing along one axis, so
 * that a sheet is a height field which a flat grid can cut into patches. */
#ifndef RADIOSITY_PATCHES_SHEETS_H
#define RADIOSITY_PATCHES_SHEETS_H
#include "geometry/mesh/mesh.h"

struct sheets {
    uint32_t count;
    uint32_t *triangle_sheets; /* by triangle */
    uint32_t *triangles;       /* sheet by sheet */
    uint32_t *starts;          /* into `triangles`; count + 1 of them */
};

/* `patch_size` is along each of the mesh's axes. Sheets far smaller than a patch join those beside
 * them that face the same way. False if memory runs out. */
bool sheets_build(struct sheets *sheets, const struct mesh *mesh, vec3 patch_size);
void sheets_clear(struct sheets *sheets);
/* Twice the triangle's area, along its front normal. */
vec3 mesh_triangle_normal(const struct mesh *mesh, uint32_t triangle);
#endif
