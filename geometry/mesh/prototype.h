/* The built-in shapes, with VTK's sizes and axes. */
#ifndef GEOMETRY_MESH_PROTOTYPE_H
#define GEOMETRY_MESH_PROTOTYPE_H
#include "geometry/base/error.h"
#include "geometry/mesh/mesh.h"

enum prototype {
    PROTOTYPE_CUBE,
    PROTOTYPE_SPHERE,
    PROTOTYPE_CYLINDER,
    PROTOTYPE_CONE,
    PROTOTYPE_QUAD,
    PROTOTYPE_COUNT
};

/* The lower-case word that a script uses. */
const char *prototype_name(enum prototype prototype);
/* On failure fills err and returns NULL. */
struct mesh *prototype_create(enum prototype prototype, struct error *err);
#endif
