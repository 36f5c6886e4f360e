#include "geometry/mesh/mesh.h"

#include <stdlib.h>

#include "geometry/material/texture_store.h"

void mesh_destroy(struct mesh *mesh) {
    if (!mesh)
        return;
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->colors);
    free(mesh->coordinates);
    free(mesh->extras);
    free(mesh->triangles);
    free(mesh->triangle_materials);
    free(mesh->materials);
    texture_store_destroy(mesh->textures);
    free(mesh);
}
