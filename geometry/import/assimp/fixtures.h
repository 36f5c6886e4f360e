/* Cameras and lamps, and the units that FBX and Collada leave unsaid. */
#ifndef GEOMETRY_IMPORT_ASSIMP_FIXTURES_H
#define GEOMETRY_IMPORT_ASSIMP_FIXTURES_H
#include "geometry/import/assimp/session.h"

/* For a file that gives only the width of a view. */
#define USUAL_ASPECT (16.0 / 9)
#define LENS_SHIFT_LEFT_OUT "the lens shift of the camera \"%.80s\" is left out"

/* Light at the distance d, in the whole's units, is divided by the sum of terms[n] d^n. */
struct falloff {
    double terms[4];
};

/* The height of a view, or the tangent of half its angle, from the same for its width. */
double fixture_height(const struct session *session, double width, double aspect);
/* In the whole, of a unit along one axis of the node. */
double fixture_length(const struct scene_node *node, int axis);
/* What a strength of 1 in the file comes to, as the intensity of this lamp on the node. */
double fixture_lamp_unit(struct session *session, const struct scene_node *node,
                         const struct asset_lamp *lamp, struct falloff falloff);
/* Each gives the node what it writes, or warns that this has impossible numbers. */
void fixture_write_camera(struct session *session, struct scene_node *node,
                          struct asset_camera camera);
void fixture_write_lamp(struct session *session, struct scene_node *node, struct asset_lamp lamp);
#endif
