#include "geometry/import/gltf/nodes.h"

#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/gltf/meshes.h"

enum { ROOT_INDEX = 0, MAX_DEPTH = 1000 };

/* Where one of the file's nodes stands among the others. */
struct kinship {
    uint32_t parent; /* in the file, or ASSET_NONE */
    uint32_t depth;
    bool is_shown;
};

static bool find_parents(struct gltf *gltf, struct kinship *kin, size_t count) {
    for (size_t index = 0; index < count; index++)
        kin[index].parent = ASSET_NONE;
    for (uint32_t index = 0; index < count; index++) {
        const json_t *children = gltf_array(gltf, gltf_item(gltf, "nodes", index), "children");
        for (size_t place = 0; place < json_array_size(children); place++) {
            uint32_t child = gltf_index_at(gltf, children, place, "nodes");
            if (child == ASSET_NONE)
                return false;
            if (kin[child].parent != ASSET_NONE)
                return GLTF_FAIL(gltf, json_array_get(children, place), NULL,
                                 "nodes[%u] is already a child of nodes[%u]; nodes may not share a "
                                 "child or form a cycle",
                                 child, kin[child].parent);
            kin[child].parent = index;
        }
    }
    return !gltf->has_failed;
}

/* A file with no scene shows all its nodes. */
static bool mark_scene(struct gltf *gltf, struct kinship *kin, size_t count) {
    uint32_t chosen = gltf_index(gltf, gltf->root, "scene", "scenes");
    const json_t *scene = gltf_item(gltf, "scenes", chosen == ASSET_NONE ? 0 : chosen);
    const json_t *roots = gltf_array(gltf, scene, "nodes");
    for (size_t index = 0; !scene && index < count; index++)
        kin[index].is_shown = true;
    for (size_t place = 0; place < json_array_size(roots); place++) {
        uint32_t index = gltf_index_at(gltf, roots, place, "nodes");
        if (index == ASSET_NONE)
            return false;
        kin[index].is_shown = true;
    }
    return !gltf->has_failed;
}

/* Depth first, so that a parent comes before its children, and they in the file's order. */
static bool number_nodes(struct gltf *gltf, struct kinship *kin, uint32_t index, uint32_t *order,
                         uint32_t *count) {
    const json_t *object = gltf_item(gltf, "nodes", index),
                 *children = json_object_get(object, "children");
    if (kin[index].depth >= MAX_DEPTH)
        return GLTF_FAIL(gltf, object, NULL, "nodes nest deeper than the limit of %d", MAX_DEPTH);
    order[(*count)++] = index;
    gltf->node_indices[index] = ROOT_INDEX + *count;
    for (size_t place = 0; place < json_array_size(children); place++) {
        uint32_t child = (uint32_t)json_real_value(json_array_get(children, place));
        kin[child].depth = kin[index].depth + 1;
        kin[child].is_shown |= kin[index].is_shown;
        if (!number_nodes(gltf, kin, child, order, count))
            return false;
    }
    return true;
}

/* A node that no root leads to is in a cycle or below one, and its ancestors go round it. */
static bool order_nodes(struct gltf *gltf, struct kinship *kin, size_t count, uint32_t *order) {
    uint32_t ordered_count = 0, lost = 0;
    for (uint32_t index = 0; index < count; index++)
        if (kin[index].parent == ASSET_NONE &&
            !number_nodes(gltf, kin, index, order, &ordered_count))
            return false;
    if (ordered_count == count)
        return true;
    while (gltf->node_indices[lost] != ROOT_INDEX)
        lost++;
    for (size_t step = 0; step < count; step++)
        lost = kin[lost].parent;
    return GLTF_FAIL(gltf, gltf_item(gltf, "nodes", lost), "children",
                     "the nodes form a cycle, in which this one is its own ancestor");
}

static struct asset_node plain_node(uint32_t parent_index) {
    return (struct asset_node){.to_parent = transform_identity(),
                               .parent_index = parent_index,
                               .camera_index = ASSET_NONE,
                               .lamp_index = ASSET_NONE,
                               .rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}}};
}

static bool add_node(struct gltf *gltf, struct asset_node node, const char *name) {
    struct asset *asset = gltf->asset;
    if (gltf->has_failed ||
        !gltf_check_memory(gltf,
                           ARRAY_RESERVE(asset->nodes, gltf->node_capacity, asset->node_count + 1)))
        return false;
    node.name = strdup(name);
    asset->nodes[asset->node_count++] = node;
    return gltf_check_memory(gltf, node.name);
}

static void read_placement(struct gltf *gltf, const json_t *object, struct asset_node *node) {
    double columns[16];
    if (gltf_numbers(gltf, object, "matrix", 16, columns)) {
        for (int cell = 0; cell < 12; cell++)
            node->to_parent.row[cell % 3][cell / 3] = columns[cell / 3 * 4 + cell % 3];
        node->rest = asset_placement_of(&node->to_parent);
        return;
    }
    (void)gltf_numbers(gltf, object, "translation", 3, node->rest.translation);
    (void)gltf_numbers(gltf, object, "rotation", 4, node->rest.rotation);
    (void)gltf_numbers(gltf, object, "scale", 3, node->rest.scale);
    node->to_parent = asset_transform_of(&node->rest);
}

static bool read_node(struct gltf *gltf, const json_t *object, struct kinship kin) {
    struct asset_node node =
        plain_node(kin.parent == ASSET_NONE ? ROOT_INDEX : gltf->node_indices[kin.parent]);
    read_placement(gltf, object, &node);
    node.is_hidden =
        !gltf_flag(gltf, gltf_extension(gltf, object, "KHR_node_visibility"), "visible", true);
    if (kin.is_shown) {
        node.camera_index = gltf_index(gltf, object, "camera", "cameras");
        node.lamp_index =
            gltf_index(gltf, gltf_extension(gltf, object, GLTF_LAMPS), "light", "lights");
        if (!gltf_dress_node(gltf, object, &node) || !gltf_charge_copies(gltf, object, &node, 1))
            return false;
    }
    return add_node(gltf, node, gltf_string(gltf, object, "name", ""));
}

static void read_numbers(struct gltf *gltf, const struct accessor *accessor, size_t index,
                         double *values) {
    for (size_t part = 0; accessor && part < accessor->width; part++)
        values[part] = gltf_finite_number(gltf, accessor, index, part);
}

/* Each copy becomes a child, and takes over the node's meshes. */
static bool add_copies(struct gltf *gltf, const json_t *object, uint32_t node_index) {
    const json_t *attributes =
        gltf_object(gltf, gltf_extension(gltf, object, "EXT_mesh_gpu_instancing"), "attributes");
    const struct accessor *parts[3];
    parts[0] = gltf_accessor(gltf, attributes, "TRANSLATION", TYPE_VEC3);
    parts[1] = gltf_accessor(gltf, attributes, "ROTATION", TYPE_VEC4);
    parts[2] = gltf_accessor(gltf, attributes, "SCALE", TYPE_VEC3);
    const struct accessor *any = parts[0] ? parts[0] : parts[1] ? parts[1] : parts[2];
    struct asset_node original = gltf->asset->nodes[node_index], copy = plain_node(node_index);
    if (!any || original.mesh_count == 0)
        return !gltf->has_failed;
    for (size_t part = 0; part < ARRAY_COUNT(parts); part++)
        if (parts[part] && parts[part]->count != any->count)
            return GLTF_FAIL(gltf, attributes, NULL, "their counts differ");
    if (json_object_get(attributes, "_COLOR_0"))
        gltf_warn(gltf, attributes, "_COLOR_0", "the colours of instances are left out");
    if (!gltf_charge_copies(gltf, attributes, &original, any->count))
        return false;
    gltf->asset->nodes[node_index].mesh_count = 0;
    copy.mesh_indices = original.mesh_indices;
    copy.mesh_count = original.mesh_count;
    copy.morph_weights = original.morph_weights;
    copy.morph_weight_count = original.morph_weight_count;
    for (size_t index = 0; index < any->count; index++) {
        read_numbers(gltf, parts[0], index, copy.rest.translation);
        read_numbers(gltf, parts[1], index, copy.rest.rotation);
        read_numbers(gltf, parts[2], index, copy.rest.scale);
        copy.to_parent = asset_transform_of(&copy.rest);
        if (!add_node(gltf, copy, ""))
            return false;
    }
    return true;
}

static struct asset_camera read_camera(struct gltf *gltf, const json_t *object) {
    static const char *const types[] = {
        [PROJECTION_PERSPECTIVE] = "perspective", [PROJECTION_ORTHOGRAPHIC] = "orthographic"};
    size_t type = gltf_choice(gltf, object, "type", types, ARRAY_COUNT(types));
    struct asset_camera camera = {.projection = (enum asset_projection)type,
                                  .to_node = transform_identity()};
    const json_t *view = gltf_object(gltf, object, types[type]);
    (void)snprintf(camera.name, sizeof camera.name, "%s", gltf_string(gltf, object, "name", ""));
    (void)gltf_require(gltf, object, types[type]);
    if (type == PROJECTION_PERSPECTIVE) {
        camera.lens_radians = gltf_number(gltf, view, "yfov", 0);
        camera.aspect = fmax(gltf_number(gltf, view, "aspectRatio", 0), 0);
        if (camera.lens_radians <= 0)
            gltf_report(gltf, view, "yfov", "expected an angle above 0");
        return camera;
    }
    camera.height = 2 * fabs(gltf_number(gltf, view, "ymag", 0));
    if (camera.height > 0)
        camera.aspect = 2 * fabs(gltf_number(gltf, view, "xmag", 0)) / camera.height;
    else
        gltf_report(gltf, view, "ymag", "expected a number other than 0");
    return camera;
}

static struct asset_lamp read_lamp(struct gltf *gltf, const json_t *object) {
    static const char *const types[] = {
        [ASSET_LAMP_POINT] = "point", [ASSET_LAMP_SPOT] = "spot", [ASSET_LAMP_SUN] = "directional"};
    const json_t *spot = gltf_object(gltf, object, "spot");
    double color[3] = {1, 1, 1};
    struct asset_lamp lamp = {.to_node = transform_identity()};
    (void)gltf_require(gltf, object, "type");
    (void)gltf_numbers(gltf, object, "color", 3, color);
    lamp.kind = (enum asset_lamp_kind)gltf_choice(gltf, object, "type", types, ARRAY_COUNT(types));
    lamp.color = vec3_make((float)color[0], (float)color[1], (float)color[2]);
    lamp.intensity = gltf_number(gltf, object, "intensity", 1) / GLTF_CANDELA_PER_UNIT;
    lamp.range = gltf_number(gltf, object, "range", 0);
    lamp.inner_radians = gltf_number(gltf, spot, "innerConeAngle", 0);
    lamp.outer_radians = gltf_number(gltf, spot, "outerConeAngle", PI / 4);
    return lamp;
}

static bool read_cameras_and_lamps(struct gltf *gltf) {
    struct asset *asset = gltf->asset;
    const json_t *cameras = gltf_all(gltf, "cameras"), *lamps = gltf_all(gltf, "lights");
    asset->cameras = gltf_allocate(gltf, cameras, json_array_size(cameras), sizeof *asset->cameras);
    asset->lamps = gltf_allocate(gltf, lamps, json_array_size(lamps), sizeof *asset->lamps);
    for (; !gltf->has_failed && asset->camera_count < json_array_size(cameras);
         asset->camera_count++)
        asset->cameras[asset->camera_count] =
            read_camera(gltf, json_array_get(cameras, asset->camera_count));
    for (; !gltf->has_failed && asset->lamp_count < json_array_size(lamps); asset->lamp_count++)
        asset->lamps[asset->lamp_count] = read_lamp(gltf, json_array_get(lamps, asset->lamp_count));
    return !gltf->has_failed;
}

/* The root turns Y up into Z up. */
bool gltf_read_nodes(struct gltf *gltf) {
    const json_t *list = gltf_all(gltf, "nodes");
    size_t count = json_array_size(list);
    struct kinship *kin = gltf_borrow(gltf, list, count, sizeof *kin);
    uint32_t *order = gltf_borrow(gltf, list, count, sizeof *order);
    gltf->node_indices = gltf_borrow(gltf, list, count, sizeof *gltf->node_indices);
    struct asset_node root = plain_node(ASSET_NONE);
    root.to_parent = (struct transform){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    bool is_read = gltf_charge(gltf, list, count, sizeof root) && find_parents(gltf, kin, count) &&
                   mark_scene(gltf, kin, count) && order_nodes(gltf, kin, count, order) &&
                   read_cameras_and_lamps(gltf) && add_node(gltf, root, "");
    for (size_t index = 0; is_read && index < count; index++)
        is_read = read_node(gltf, json_array_get(list, order[index]), kin[order[index]]);
    for (size_t index = 0; is_read && index < count; index++)
        is_read = add_copies(gltf, json_array_get(list, index), gltf->node_indices[index]);
    return is_read;
}
