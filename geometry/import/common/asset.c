#include "geometry/import/common/asset.h"

#include <string.h>
#include <sys/mman.h>

#include "geometry/import/common/material_spec.h"
#include "geometry/import/common/placing.h"
#include "geometry/material/texture_store.h"
#include "geometry/mesh/sketch.h"

struct transform asset_transform_of(const struct asset_placement *placement) {
    const double *turn = placement->rotation;
    double x = turn[0], y = turn[1], z = turn[2], w = turn[3],
           square = x * x + y * y + z * z + w * w;
    double twice = isnormal(square) ? 2 / square : 0;
    struct transform result = {
        {{1 - twice * (y * y + z * z), twice * (x * y - z * w), twice * (x * z + y * w)},
         {twice * (x * y + z * w), 1 - twice * (x * x + z * z), twice * (y * z - x * w)},
         {twice * (x * z - y * w), twice * (y * z + x * w), 1 - twice * (x * x + y * y)}}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            result.row[row][column] *= placement->scale[column];
        result.row[row][3] = placement->translation[row];
    }
    return result;
}

/* Four times the product of any two parts of the quaternion is a sum of cells. The row of those
 * with its largest part is the quaternion, but for its length (Shepperd 1978). */
struct asset_placement asset_placement_of(const struct transform *transform) {
    struct asset_placement placement;
    double m[3][3];
    for (int axis = 0; axis < 3; axis++) {
        double length =
            hypot(transform->row[0][axis], hypot(transform->row[1][axis], transform->row[2][axis]));
        placement.translation[axis] = transform->row[axis][3];
        placement.scale[axis] =
            axis == 0 && transform_determinant(transform) < 0 ? -length : length;
        for (int row = 0; row < 3; row++)
            m[row][axis] =
                length > 0 ? transform->row[row][axis] / placement.scale[axis] : row == axis;
    }
    const double products[4][4] = {
        {1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
        {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[0][2] - m[2][0]},
        {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + m[0][0] + m[1][1] + m[2][2]}};
    int largest = 0;
    for (int part = 1; part < 4; part++)
        largest = products[part][part] > products[largest][largest] ? part : largest;
    for (int part = 0; part < 4; part++)
        placement.rotation[part] = products[largest][part] / (2 * sqrt(products[largest][largest]));
    return placement;
}

/* A hidden node gives up its meshes. */
static void pose_at_rest(struct asset *asset, struct transform *to_whole) {
    for (size_t index = 0; index < asset->node_count; index++) {
        struct asset_node *node = &asset->nodes[index];
        bool is_root = node->parent_index == ASSET_NONE;
        to_whole[index] = is_root
                              ? node->to_parent
                              : transform_compose(&to_whole[node->parent_index], &node->to_parent);
        node->is_hidden |= !is_root && asset->nodes[node->parent_index].is_hidden;
        node->mesh_count = node->is_hidden ? 0 : node->mesh_count;
    }
}

/* They are all counted before any is placed. */
static bool add_nodes(struct placer *placer, const struct transform *to_whole, bool only_counts) {
    const struct asset *asset = placer->asset;
    for (size_t index = 0; index < asset->node_count; index++)
        for (size_t use = 0; use < asset->nodes[index].mesh_count; use++) {
            const struct asset_node *node = &asset->nodes[index];
            struct mesh_pose pose = {.node = node,
                                     .mesh = &asset->meshes[node->mesh_indices[use]],
                                     .of_mesh = to_whole[index],
                                     .of_nodes = to_whole};
            if (!(only_counts ? placer_count(placer, pose.mesh) : placer_add(placer, &pose)))
                return false;
        }
    return true;
}

void asset_drop_bulk(struct asset *asset) {
    for (size_t index = 0; index < asset->node_count; index++)
        asset->nodes[index].mesh_count = asset->nodes[index].morph_weight_count = 0;
    for (size_t index = 0; index < asset->mesh_count; index++)
        mesh_destroy(asset->meshes[index].built);
    for (size_t index = 0; index < asset->material_count; index++)
        material_spec_clear(&asset->materials[index]);
    for (size_t index = 0; index < asset->clip_count; index++)
        asset->clips[index].channel_count = 0;
    asset->mesh_count = asset->joint_count = asset->material_count = 0;
    asset->morph_count = asset->channel_count = 0;
    blocks_clear(&asset->blocks);
    if (asset->mapping.begin)
        (void)munmap((void *)asset->mapping.begin, span_length(asset->mapping));
    asset->mapping = (struct span){0};
}

struct mesh *asset_take_rest_mesh(struct asset *asset, struct inputs *inputs,
                                  struct messages *messages, struct error *err) {
    struct mesh *mesh = asset->mesh_count > 0 ? asset->meshes[0].built : NULL;
    if (mesh) {
        asset->meshes[0].built = NULL;
        asset_drop_bulk(asset);
        return mesh;
    }
    struct placer placer = {.reader = {.inputs = inputs, .messages = messages, .err = err},
                            .asset = asset};
    struct transform *to_whole = array_create(asset->node_count, sizeof *to_whole);
    if (to_whole)
        pose_at_rest(asset, to_whole);
    bool is_placed = to_whole ? placer_open(&placer) && add_nodes(&placer, to_whole, true) &&
                                    add_nodes(&placer, to_whole, false)
                              : error_out_of_memory(err);
    free(to_whole);
    asset_drop_bulk(asset); /* before the mesh is made, to lower the peak of memory */
    if (is_placed && placer_finish(&placer, &mesh) && !mesh)
        (void)placer_fail_as_empty(&placer);
    placer_close(&placer);
    if (mesh) {
        mesh->textures = asset->textures;
        asset->textures = NULL;
    }
    return mesh;
}

struct sketch *asset_take_rest_sketch(struct asset *asset, struct reader reader) {
    struct placer placer = {.reader = reader, .asset = asset, .keeps_points = true};
    struct builder *builder = placer.reader.builder =
        builder_create(&placer.reader.text.place, reader.messages, reader.err);
    struct transform *to_whole = array_create(asset->node_count, sizeof *to_whole);
    if (to_whole)
        pose_at_rest(asset, to_whole);
    bool is_placed = to_whole ? builder && builder_begin_sketch(builder, false) &&
                                    placer_open(&placer) && add_nodes(&placer, to_whole, true) &&
                                    add_nodes(&placer, to_whole, false)
                              : error_out_of_memory(reader.err);
    free(to_whole);
    struct sketch *sketch = is_placed ? builder_finish_sketch(builder) : NULL;
    placer_close(&placer);
    if (!sketch)
        return NULL;
    for (uint32_t index = 0; index < sketch->material_count; index++)
        sketch->materials[index].name = NULL; /* they go with the asset */
    sketch->says_y_is_up = asset->says_y_is_up;
    sketch->textures = asset->textures;
    asset->textures = NULL;
    return sketch;
}

void asset_destroy(struct asset *asset) {
    if (!asset)
        return;
    asset_drop_bulk(asset);
    blocks_clear(&asset->part_names);
    blocks_clear(&asset->groups);
    for (size_t index = 0; index < asset->node_count; index++)
        free(asset->nodes[index].name);
    for (size_t index = 0; index < asset->clip_count; index++)
        free(asset->clips[index].name);
    free(asset->nodes);
    free(asset->meshes);
    free(asset->joints);
    free(asset->materials);
    free(asset->cameras);
    free(asset->lamps);
    free(asset->clips);
    free(asset->channels);
    free(asset->morphs);
    texture_store_destroy(asset->textures);
    field_names_clear(&asset->fields);
    free(asset->path);
    free(asset);
}
