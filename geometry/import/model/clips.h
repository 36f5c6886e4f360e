/* An asset at any time of its clips: its nodes, morphs, cameras, lamps and materials. */
#ifndef GEOMETRY_IMPORT_MODEL_CLIPS_H
#define GEOMETRY_IMPORT_MODEL_CLIPS_H
#include "geometry/base/name_list.h"
#include "geometry/import/common/asset.h"

/* In place of a clip's index. Where several clips drive one thing, the last has its way. */
#define CLIP_NONE UINT32_MAX
#define CLIP_ALL (UINT32_MAX - 1)

struct clip_time {
    uint32_t clip;
    double seconds;
};

/* The asset's channels, by what they drive. With only `asset` set, everything stands at rest. */
struct clips {
    const struct asset *asset;
    struct clip_entry *entries; /* owned */
    size_t count;
};

/* A run of targets, both ends included, on the thing of one index. */
struct clip_targets {
    enum asset_target first, last;
    uint32_t index;
};

#define NODE_TARGETS(index) ((struct clip_targets){TARGET_TRANSLATION, TARGET_SCALE, index})
#define LAMP_TARGETS(index) ((struct clip_targets){TARGET_LAMP_COLOR, TARGET_LAMP_OUTER, index})
#define MATERIAL_TARGETS(index)                                                                    \
    ((struct clip_targets){TARGET_BASE_COLOR, TARGET_SHEEN_ROUGH, index})
#define ONE_TARGET(target, index) ((struct clip_targets){target, target, index})

/* False if memory runs out. */
bool clips_sort(struct clips *clips);
/* The time of its last key. */
double clips_seconds(const struct asset *asset, uint32_t clip);

/* Each by its name, or else its number from 1, and with its length. */
struct name_list clips_list(const struct asset *asset);

/* Whether any clip drives one of them. */
bool clips_drive(const struct clips *clips, struct clip_targets targets);
/* False guarantees that they have the same bits at all times of the clip. */
bool clips_vary(const struct clips *clips, uint32_t clip, struct clip_targets targets);
/* Whether one of them steps from one value to another between two times. */
bool clips_jump(const struct clips *clips, struct clip_time from, double to,
                struct clip_targets targets);

/* Overwrites as many of the values as the clip drives. */
void clips_sample(const struct clips *clips, struct clip_time at, enum asset_target target,
                  uint32_t index, double *values, size_t count);
struct transform clips_node_to_parent(const struct clips *clips, struct clip_time at,
                                      uint32_t node);
/* With all its ancestors. ASSET_NONE gives the identity, and is shown. */
struct transform clips_node_to_whole(const struct clips *clips, struct clip_time at, uint32_t node);
bool clips_show_node(const struct clips *clips, struct clip_time at, uint32_t node);
/* These give numbers that are finite and within their ranges. */
struct asset_camera clips_camera(const struct clips *clips, struct clip_time at, uint32_t index);
struct asset_lamp clips_lamp(const struct clips *clips, struct clip_time at, uint32_t index);
struct material clips_material(const struct clips *clips, struct clip_time at, uint32_t index,
                               struct material rest);
#endif
