#include "geometry/import/vtk/shapes.h"

#define TRIANGLE "abc ", "ab bc ca ", FORM_SHEET, 3
#define QUAD "abcd ", "ab bc cd da ", FORM_SHEET, 4
#define TETRAHEDRON "acb abd bcd cad ", "ab bc ca ad bd cd ", FORM_SOLID, 4
#define PYRAMID "adcb abe bce cde dae ", "ab bc cd da ae be ce de ", FORM_SOLID, 5
#define WEDGE "abc dfe adeb befc cfda ", "ab bc ca de ef fd ad be cf ", FORM_SOLID, 6
#define HEXAHEDRON                                                                                 \
    "adcb efgh abfe bcgf cdhg daeh ", "ab bc cd da ef fg gh he ae bf cg dh ", FORM_SOLID, 8

// clang-format off
static const struct vtk_shape shapes[] = {
    [0] = {.form = FORM_THIN},
    [1] = {.form = FORM_THIN},
    [2] = {.form = FORM_THIN},
    [3] = {.form = FORM_THIN},
    [4] = {.form = FORM_THIN},
    [5] = {TRIANGLE, 0, false},
    [6] = {.form = FORM_STRIP},
    [7] = {.form = FORM_POLYGON},
    [8] = {"abdc ", "", FORM_SHEET, 4, 0, false}, /* a pixel */
    [9] = {QUAD, 0, false},
    [10] = {TETRAHEDRON, 0, false},
    [11] = {"acdb efhg abfe bdhf dcgh caeg ", "", FORM_SOLID, 8, 0, false}, /* a voxel */
    [12] = {HEXAHEDRON, 0, false},
    [13] = {WEDGE, 0, false},
    [14] = {PYRAMID, 0, false},
    [15] = {"aedcb fghij abgf bchg cdih deji eafj ", "", FORM_SOLID, 10, 0, false},
    [16] = {"afedcb ghijkl abhg bcih cdji dekj eflk fagl ", "", FORM_SOLID, 12, 0, false},
    /* Quadratic. Points in the middle of a face or of the cell come last, and are not used. */
    [21] = {.form = FORM_THIN},
    [22] = {TRIANGLE, 3, false},
    [23] = {QUAD, 4, false},
    [24] = {TETRAHEDRON, 6, false},
    [25] = {HEXAHEDRON, 12, false},
    [26] = {WEDGE, 9, false},
    [27] = {PYRAMID, 8, false},
    [28] = {QUAD, 4, false},
    [29] = {HEXAHEDRON, 12, false},
    [30] = {"abcd ", "ab cd ", FORM_SHEET, 4, 2, false},
    [31] = {WEDGE, 6, false},
    [32] = {WEDGE, 9, false},
    [33] = {HEXAHEDRON, 12, false},
    [34] = {TRIANGLE, 3, false},
    [35] = {.form = FORM_THIN},
    [36] = {.form = FORM_CURVED_POLYGON},
    [37] = {PYRAMID, 8, false},
    [42] = {.form = FORM_POLYHEDRON},
    /* Lagrange, then Bezier. */
    [68] = {.form = FORM_THIN},
    [69] = {TRIANGLE, 0, true},
    [70] = {QUAD, 0, true},
    [71] = {TETRAHEDRON, 0, true},
    [72] = {HEXAHEDRON, 0, true},
    [73] = {WEDGE, 0, true},
    [74] = {PYRAMID, 0, true},
    [75] = {.form = FORM_THIN},
    [76] = {TRIANGLE, 0, true},
    [77] = {QUAD, 0, true},
    [78] = {TETRAHEDRON, 0, true},
    [79] = {HEXAHEDRON, 0, true},
    [80] = {WEDGE, 0, true},
    [81] = {PYRAMID, 0, true},
    [UINT8_MAX] = {.form = FORM_UNKNOWN},
};
// clang-format on

const struct vtk_shape *vtk_shape_of(uint8_t type) {
    return &shapes[type];
}

int vtk_shape_middle(const struct vtk_shape *shape, char first, char second) {
    for (int index = 0; index < shape->middle_count; index++) {
        const char *edge = shape->edges + 3 * index;
        if ((edge[0] == first && edge[1] == second) || (edge[0] == second && edge[1] == first))
            return shape->corner_count + index;
    }
    return VTK_NO_MIDDLE;
}
