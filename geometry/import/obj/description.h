/* The statements of one MTL material, and the specification that they come to. */
#ifndef GEOMETRY_IMPORT_OBJ_DESCRIPTION_H
#define GEOMETRY_IMPORT_OBJ_DESCRIPTION_H
#include "geometry/import/common/material_spec.h"

/* A number that is not given is negative. */
struct mtl_description {
    struct material_spec spec;
    bool is_from_blender;           /* which gives some of the old statements meanings of its own */
    bool is_from_meshlab;           /* whose Tr is opacity */
    vec3 diffuse, specular, filter; /* Kd, Ks, Tf */
    float ambient;                  /* Ka */
    float opacity, transparency;    /* d, Tr */
    float exponent, index, model, roughness, metal; /* Ns, Ni, illum, Pr, Pm */
};

struct mtl_description mtl_description_default(void);
/* Reads any statement but newmtl. The library's path must outlive the description. */
bool mtl_describe(struct mtl_description *description, struct reader *library, struct span keyword,
                  struct span arguments);
/* Works out the specification from all that was said. */
void mtl_interpret(struct mtl_description *description);
#endif
