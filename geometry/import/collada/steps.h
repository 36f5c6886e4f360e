/* What the files of the Collada dialect share. The session's document is a struct collada, and the
 * source of a node is its <node>. */
#ifndef GEOMETRY_IMPORT_COLLADA_STEPS_H
#define GEOMETRY_IMPORT_COLLADA_STEPS_H
#include "geometry/import/assimp/resample.h"
#include "geometry/import/collada/document.h"

/* Replaces the reader's text with what Assimp is to see. Each node is named by a tag. So is a node
 * that is added for each geometry that is a morph's target. */
bool collada_rewrite(struct reader *reader, struct collada *file);
/* The element that a name of Assimp's is the tag of, or NULL. */
const struct xml_element *collada_tagged(const struct collada *file, const char *name);

/* The first `count` numbers in the element, with their curves in the clip at hand. Those that it
 * lacks keep the values that they have. Gives how many it has. */
size_t collada_parameters(const struct collada *file, const struct xml_element *element,
                          size_t count, struct parameter *parameters);

/* Refuses circles of nodes, and counts and indices beyond what the file holds. */
bool collada_check(struct reader *reader, struct collada *file);
bool collada_check_place(struct reader *reader, const struct xml_element *node);

bool collada_write_morphs(struct session *session, const struct scene_node *node, unsigned use);
void collada_write_camera_and_lamp(struct session *session, struct scene_node *node);
bool collada_write_clips(struct session *session);

/* Each writes the node's tracks in the clip at hand. */
bool collada_animate_place(struct session *session, const struct scene_node *node,
                           struct time_range range);
bool collada_animate_morphs(struct session *session, const struct scene_node *node,
                            struct time_range range);
bool collada_animate_camera(struct session *session, const struct scene_node *node,
                            struct time_range range);
bool collada_animate_lamp(struct session *session, const struct scene_node *node,
                          struct time_range range);
#endif
