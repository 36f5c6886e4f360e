#include "geometry/import/model/model.h"

#include "geometry/import/common/groups.h"
#include "geometry/import/common/material_spec.h"
#include "geometry/import/common/placing.h"

/* A copy of a mesh with so few face numbers, 32 triangles, costs less than an instance does. */
enum { MOST_COPIED_FACE_NUMBERS = 4 * 32 };

/* What is known of a node before any time is chosen. */
struct standing {
    uint32_t anchor; /* itself or the nearest ancestor that clips drive, or ASSET_NONE */
    struct transform to_anchor;
    bool is_absent; /* at all times */
    const struct group *groups;
};

enum grouping { BY_ANCHOR, BY_MESH, BY_NODE };

/* One mesh on one node. Those that agree in all but `node` and `mesh` go into one of the model's.
 */
struct use {
    enum grouping grouping; /* merged, shared or deformed */
    uint32_t key;           /* that anchor, mesh or node */
    uint32_t material;      /* the form of one that clips drive, or ASSET_NONE */
    uint32_t node, mesh;
};

struct making {
    struct model *model;
    struct model_uses wishes;
    struct placer placer;
    struct standing *standings;
    struct transform *to_whole; /* of each node, for skins */
    uint32_t *use_counts;       /* of each mesh */
    struct use *uses;
    size_t use_count, part_capacity, mesh_capacity;
};

/* A joint that a clip grows from nothing would leave its skin without area. */
static struct transform opened_to_parent(const struct clips *clips, uint32_t index) {
    const struct asset_node *node = &clips->asset->nodes[index];
    struct asset_placement opened = node->rest;
    if (isnormal(transform_determinant(&node->to_parent)) ||
        !clips_drive(clips, ONE_TARGET(TARGET_SCALE, index)))
        return node->to_parent;
    opened.scale[0] = opened.scale[1] = opened.scale[2] = 1;
    return asset_transform_of(&opened);
}

static void find_standing(struct making *making, uint32_t index) {
    const struct clips *clips = &making->model->clips;
    const struct asset_node *node = &clips->asset->nodes[index];
    struct standing root = {ASSET_NONE, transform_identity(), false, NULL};
    bool is_root = node->parent_index == ASSET_NONE;
    const struct standing *parent = is_root ? &root : &making->standings[node->parent_index];
    bool blinks = clips_drive(clips, ONE_TARGET(TARGET_VISIBILITY, index));
    bool is_driven = blinks || clips_drive(clips, NODE_TARGETS(index));
    making->standings[index] = (struct standing){
        .anchor = is_driven ? index : parent->anchor,
        .to_anchor =
            is_driven ? root.to_anchor : transform_compose(&parent->to_anchor, &node->to_parent),
        .is_absent = parent->is_absent || (node->is_hidden && !blinks)};
    struct transform own = opened_to_parent(clips, index);
    making->to_whole[index] =
        is_root ? own : transform_compose(&making->to_whole[node->parent_index], &own);
}

static bool deforms(const struct making *making, uint32_t node, const struct asset_mesh *mesh) {
    const struct model *model = making->model;
    for (size_t joint = 0; joint < mesh->joint_count; joint++)
        if (making->standings[model->asset->joints[mesh->first_joint + joint].node_index].anchor !=
            ASSET_NONE)
            return true;
    return (mesh->joint_count > 0 && making->standings[node].anchor != ASSET_NONE) ||
           (mesh->morph_count > 0 &&
            (making->wishes.morphs ||
             clips_drive(&model->clips, ONE_TARGET(TARGET_MORPH_WEIGHTS, node))));
}

static struct use classify(const struct making *making, uint32_t node, uint32_t mesh_index) {
    const struct asset *asset = making->model->asset;
    const struct asset_mesh *mesh = &asset->meshes[mesh_index];
    bool is_animated = asset->materials[mesh->material_index].is_animated;
    struct use use = {BY_ANCHOR, making->standings[node].anchor,
                      is_animated ? 2 * mesh->material_index + mesh->has_colors : ASSET_NONE, node,
                      mesh_index};
    if (deforms(making, node, mesh)) {
        use.grouping = BY_NODE;
        use.key = node;
    } else if (making->use_counts[mesh_index] > 1 && mesh->joint_count == 0 &&
               asset->nodes[node].morph_weight_count == 0 &&
               mesh->face_number_count > MOST_COPIED_FACE_NUMBERS) {
        use.grouping = BY_MESH;
        use.key = mesh_index;
    }
    return use;
}

static int compare_groups(const struct use *a, const struct use *b) {
    if (a->grouping != b->grouping)
        return a->grouping < b->grouping ? -1 : 1;
    if (a->key != b->key) /* downward, so that what stands still comes first */
        return a->key > b->key ? -1 : 1;
    return (a->material < b->material) - (a->material > b->material);
}

static int compare_uses(const void *left, const void *right) {
    const struct use *a = left, *b = right;
    int order = compare_groups(a, b);
    if (order == 0)
        order = (a->node > b->node) - (a->node < b->node);
    return order ? order : (a->mesh > b->mesh) - (a->mesh < b->mesh);
}

/* A node that is never there gives up its meshes. */
static bool list_uses(struct making *making) {
    struct asset *asset = making->model->asset;
    size_t count = 0;
    for (uint32_t index = 0; index < asset->node_count; index++) {
        struct asset_node *node = &asset->nodes[index];
        find_standing(making, index);
        node->mesh_count = making->standings[index].is_absent ? 0 : node->mesh_count;
        count += node->mesh_count;
        for (size_t use = 0; use < node->mesh_count; use++)
            making->use_counts[node->mesh_indices[use]]++;
    }
    making->uses = array_create(count, sizeof *making->uses);
    if (!making->uses)
        return false;
    for (uint32_t index = 0; index < asset->node_count; index++)
        for (size_t use = 0; use < asset->nodes[index].mesh_count; use++)
            making->uses[making->use_count++] =
                classify(making, index, asset->nodes[index].mesh_indices[use]);
    qsort(making->uses, count, sizeof *making->uses, compare_uses);
    return true;
}

static bool is_placed(const struct making *making, const struct use *use) {
    return use->grouping != BY_MESH || use == making->uses || compare_groups(use, use - 1) != 0;
}

static bool count_uses(struct making *making) {
    for (const struct use *use = making->uses; use < making->uses + making->use_count; use++)
        if (is_placed(making, use) &&
            !placer_count(&making->placer, &making->model->asset->meshes[use->mesh]))
            return false;
    return true;
}

static struct model_part part_on(const struct making *making, enum part_kind kind, uint32_t index,
                                 uint32_t node) {
    const struct standing *standing = &making->standings[node];
    return (struct model_part){.kind = kind,
                               .index = index,
                               .name = "",
                               .anchor = standing->anchor,
                               .to_anchor = standing->to_anchor,
                               .shown_with = standing->anchor,
                               .material_index = ASSET_NONE};
}

static bool add_part(struct making *making, struct model_part part) {
    struct model *model = making->model;
    if (!ARRAY_RESERVE(model->parts, making->part_capacity, model->part_count + 1))
        return error_out_of_memory(making->placer.reader.err);
    model->parts[model->part_count++] = part;
    return true;
}

/* Takes the mesh that has been placed, unless it has no area. */
static bool finish_mesh(struct making *making, bool *is_made) {
    struct model *model = making->model;
    if (!ARRAY_RESERVE(model->meshes, making->mesh_capacity, model->mesh_count + 1))
        return error_out_of_memory(making->placer.reader.err);
    if (!placer_finish(&making->placer, &model->meshes[model->mesh_count]))
        return false;
    *is_made = model->meshes[model->mesh_count] != NULL;
    model->mesh_count += *is_made;
    return true;
}

static bool give_deformer(struct making *making, const struct use *uses, size_t count) {
    struct model *model = making->model;
    struct model_part *part = &model->parts[model->part_count - 1];
    uint32_t *indices = array_create(count, sizeof *indices);
    for (size_t index = 0; indices && index < count; index++)
        indices[index] = uses[index].mesh;
    part->deformer = indices ? deformer_create(&model->clips, uses->node, indices, count) : NULL;
    free(indices);
    return part->deformer || error_out_of_memory(making->placer.reader.err);
}

/* A merged mesh is in its anchor's space, a skin in the whole asset's, and any other in its node's.
 */
static bool place_group(struct making *making, const struct use *uses, size_t count, bool is_skin) {
    const struct asset *asset = making->model->asset;
    for (uint32_t index = 0; index < count && is_placed(making, &uses[index]); index++) {
        uint32_t node = uses[index].node;
        struct mesh_pose pose = {
            .node = &asset->nodes[node],
            .mesh = &asset->meshes[uses[index].mesh],
            .of_nodes = making->to_whole,
            .will_deform = uses->grouping == BY_NODE,
            .source_mesh = index,
            .groups = uses->grouping == BY_ANCHOR ? making->standings[node].groups : NULL};
        pose.of_mesh = is_skin                       ? making->to_whole[node]
                       : uses->grouping == BY_ANCHOR ? making->standings[node].to_anchor
                                                     : transform_identity();
        if (!placer_add(&making->placer, &pose))
            return false;
    }
    return true;
}

static bool add_group(struct making *making, const struct use *uses, size_t count) {
    const struct model *model = making->model;
    bool is_skin = false, is_made = false;
    for (size_t index = 0; uses->grouping == BY_NODE && index < count; index++)
        is_skin |= model->asset->meshes[uses[index].mesh].joint_count > 0;
    if (!place_group(making, uses, count, is_skin) || !finish_mesh(making, &is_made))
        return false;
    for (size_t index = 0; is_made && index < (uses->grouping == BY_MESH ? count : 1); index++) {
        struct model_part part =
            part_on(making, PART_SURFACE, (uint32_t)model->mesh_count - 1, uses[index].node);
        part.material_index = uses->material == ASSET_NONE ? ASSET_NONE : uses->material / 2;
        part.groups =
            uses->grouping == BY_ANCHOR ? NULL : making->standings[uses[index].node].groups;
        part.anchor = is_skin ? ASSET_NONE : part.anchor;
        if (is_skin || uses->grouping == BY_ANCHOR)
            part.to_anchor = transform_identity();
        if (!add_part(making, part))
            return false;
    }
    return !is_made || uses->grouping != BY_NODE || give_deformer(making, uses, count);
}

static bool add_surfaces(struct making *making) {
    const struct use *uses = making->uses;
    for (size_t first = 0, end = 0; first < making->use_count; first = end) {
        while (end < making->use_count && compare_groups(&uses[first], &uses[end]) == 0)
            end++;
        if (!add_group(making, &uses[first], end - first))
            return false;
    }
    return true;
}

static bool add_fixture(struct making *making, uint32_t node, enum part_kind kind, uint32_t index,
                        const struct transform *to_node) {
    struct model_part part = part_on(making, kind, index, node);
    part.name = making->model->asset->nodes[node].name;
    part.to_anchor = transform_compose(&part.to_anchor, to_node);
    return add_part(making, part);
}

/* Hiding a node leaves its camera. */
static bool add_fixtures(struct making *making) {
    const struct asset *asset = making->model->asset;
    for (uint32_t index = 0; index < asset->node_count; index++) {
        uint32_t lamp = asset->nodes[index].lamp_index, camera = asset->nodes[index].camera_index;
        if ((lamp != ASSET_NONE && !making->standings[index].is_absent &&
             !add_fixture(making, index, PART_LAMP, lamp, &asset->lamps[lamp].to_node)) ||
            (camera != ASSET_NONE &&
             !add_fixture(making, index, PART_CAMERA, camera, &asset->cameras[camera].to_node)))
            return false;
    }
    return true;
}

/* A node is a part that a person could name if it, or anything below it, has a mesh. */
static bool name_nodes(struct making *making) {
    struct asset *asset = making->model->asset;
    bool *is_part = array_create(asset->node_count, sizeof *is_part), has_memory = is_part;
    for (size_t index = asset->node_count; has_memory && index-- > 0;) {
        const struct asset_node *node = &asset->nodes[index];
        is_part[index] |= node->mesh_count > 0;
        if (node->parent_index != ASSET_NONE)
            is_part[node->parent_index] |= is_part[index];
    }
    for (size_t index = 0; has_memory && index < asset->node_count; index++) {
        const struct asset_node *node = &asset->nodes[index];
        const struct group **groups = &making->standings[index].groups;
        *groups =
            node->parent_index == ASSET_NONE ? NULL : making->standings[node->parent_index].groups;
        has_memory = !is_part[index] || groups_enter(asset, span_of(node->name), groups);
    }
    free(is_part);
    return has_memory;
}

static bool fill_model(struct making *making) {
    struct model *model = making->model;
    struct asset *asset = model->asset;
    if (!making->standings || !making->to_whole || !making->use_counts ||
        (making->wishes.plays && !clips_sort(&model->clips)))
        return error_out_of_memory(making->placer.reader.err);
    for (uint32_t index = 0; index < asset->material_count; index++)
        asset->materials[index].is_animated = clips_drive(&model->clips, MATERIAL_TARGETS(index));
    if (!list_uses(making) || !name_nodes(making))
        return error_out_of_memory(making->placer.reader.err);
    if (!placer_open(&making->placer) || !count_uses(making) || !add_surfaces(making) ||
        !add_fixtures(making))
        return false;
    return model->mesh_count > 0 || (making->use_count == 0 && model->part_count > 0) ||
           placer_fail_as_empty(&making->placer);
}

static bool needs_bulk(const struct model *model) {
    for (size_t index = 0; index < model->part_count; index++)
        if (model->parts[index].deformer)
            return true;
    return model->clips.count > 0;
}

struct model *model_create(struct asset *asset, struct model_uses uses, struct inputs *inputs,
                           struct messages *messages, struct error *err) {
    struct model *model = array_create(1, sizeof *model);
    if (!model) {
        (void)error_out_of_memory(err);
        return NULL;
    }
    model->clips.asset = model->asset = asset;
    struct making making = {
        .model = model,
        .wishes = uses,
        .placer = {.reader = {.inputs = inputs, .messages = messages, .err = err}, .asset = asset},
        .standings = array_create(asset->node_count, sizeof *making.standings),
        .to_whole = array_create(asset->node_count, sizeof *making.to_whole),
        .use_counts = array_create(asset->mesh_count, sizeof *making.use_counts)};
    bool is_made = fill_model(&making);
    placer_close(&making.placer);
    free(making.standings);
    free(making.to_whole);
    free(making.use_counts);
    free(making.uses);
    if (!is_made || !needs_bulk(model))
        asset_drop_bulk(asset);
    if (is_made)
        return model;
    model_destroy(model);
    return NULL;
}

void model_destroy(struct model *model) {
    if (!model)
        return;
    for (size_t index = 0; index < model->part_count; index++)
        deformer_destroy(model->parts[index].deformer);
    for (size_t index = 0; index < model->mesh_count; index++)
        mesh_destroy(model->meshes[index]);
    free(model->clips.entries);
    free(model->parts);
    free((void *)model->meshes);
    free(model);
}
