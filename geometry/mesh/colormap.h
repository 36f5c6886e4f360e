/* Colours for the values of a field. A mesh with a colormap has values in place of its vertices'
 * colours, so that the value is interpolated first and mapped last. */
#ifndef GEOMETRY_MESH_COLORMAP_H
#define GEOMETRY_MESH_COLORMAP_H
#include "geometry/base/interval.h"
#include "geometry/base/vector.h"

enum colormap_name {
    COLORMAP_VIRIDIS,
    COLORMAP_INFERNO,
    COLORMAP_COOLWARM,
    COLORMAP_TURBO,
    COLORMAP_GRAY,
    COLORMAP_COUNT
};

enum { COLORMAP_STEP_COUNT = 256 };

struct colormap {
    vec3 colors[COLORMAP_STEP_COUNT + 1]; /* linear, from place 0 to place 1 */
};

const char *colormap_keyword(enum colormap_name name);
void colormap_fill(struct colormap *colormap, enum colormap_name name);

/* A value in the three floats of a colour, with 48 of its bits: a pressure may differ from the
 * atmosphere's only in its eighth digit. One that is not finite comes back as NaN. */
vec3 colormap_pack(double value);
double colormap_unpack(vec3 packed);
/* What a vertex of a mesh holds: X is the value's place, which is 0 and 1 at the ends of the range,
 * and Y is 1 for NaN. A range of one value has it in the middle. */
vec3 colormap_place(struct interval range, double value);
/* The linear colour of such a vertex, or of a blend of them. Beyond its ends the map holds their
 * colours, and wherever NaN has a share it is grey. */
vec3 colormap_color(const struct colormap *colormap, vec3 place);
#endif
