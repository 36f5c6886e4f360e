/* AgX, the view transform of Blender 4 (Troy Sobotka's, as Eary Chow revised it). */
#ifndef RENDER_FILM_AGX_H
#define RENDER_FILM_AGX_H
#include <stdint.h>

#include "geometry/base/vector.h"

enum { AGX_MEMO_SIZE = 2039 }; /* a prime, so that the nodes along the greys spread over it */

/* A memo of the latest nodes of its lattice. Starts zeroed. */
struct agx {
    struct agx_node {
        uint32_t number; /* from 1 */
        vec3 signal;
    } nodes[AGX_MEMO_SIZE];
};

/* From linear Rec. 709 radiance to the linear light of a screen, from 0 to 1. */
vec3 agx_show(struct agx *agx, vec3 radiance);
#endif
