/* What the files of the FBX dialect share. The session's document is a struct fbx_file, and the
 * source of a node is its Model, if it has one. */
#ifndef GEOMETRY_IMPORT_FBX_STEPS_H
#define GEOMETRY_IMPORT_FBX_STEPS_H
#include "geometry/import/assimp/resample.h"
#include "geometry/import/fbx/objects.h"

/* Morph weights and the intensities of lamps are in hundredths. */
#define FBX_PERCENT 0.01

/* A number of a property, with its curve in the clip at hand. */
struct parameter fbx_parameter(const struct fbx_object *object, const char *property,
                               size_t component, double usual);

/* Gives a node that has a Model its place at rest. Any node that it adds is its child. */
bool fbx_place(struct session *session, uint32_t node_index);
bool fbx_write_morphs(struct session *session, const struct scene_node *node, unsigned use);
void fbx_write_camera_and_lamp(struct session *session, struct scene_node *node);
/* Whether the clip is only a by-product of the export. */
bool fbx_is_stray(const struct session *session, const struct fbx_object *stack);
bool fbx_write_clips(struct session *session);

/* Each writes the node's tracks in the clip at hand. */
bool fbx_animate_place(struct session *session, const struct scene_node *node,
                       struct time_range range);
bool fbx_animate_morphs(struct session *session, const struct scene_node *node,
                        struct time_range range);
bool fbx_animate_camera(struct session *session, const struct scene_node *node,
                        struct time_range range);
bool fbx_animate_lamp(struct session *session, const struct scene_node *node,
                      struct time_range range);
#endif
