#include "geometry/import/gltf/meshes.h"

#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/gltf/materials.h"

/* About what each takes once it is placed, for a mesh that every node needs its own copy of. */
enum { PLACED_VERTEX_SIZE = 128 };

/* Those of one primitive that its material has a use for. */
struct attributes {
    const struct accessor *positions, *normals, *tangents, *colors;
    const struct accessor *coordinates[MESH_COORDINATE_SET_COUNT];
};

static struct attributes find_attributes(struct gltf *gltf, const struct primitive *primitive,
                                         const struct gltf_material *material) {
    struct attributes found = {0};
    found.positions = primitive_attribute(gltf, primitive, "POSITION", TYPE_VEC3);
    found.normals = primitive_attribute(gltf, primitive, "NORMAL", TYPE_VEC3);
    found.colors = primitive_attribute(gltf, primitive, "COLOR_0", TYPE_VEC3 | TYPE_VEC4);
    if (found.normals && material->has_normal_map)
        found.tangents = primitive_attribute(gltf, primitive, "TANGENT", TYPE_VEC4);
    for (size_t set = 0; set == 0 || set < material->set_count; set++) {
        char name[32];
        (void)snprintf(name, sizeof name, "TEXCOORD_%zu", material->sets[set]);
        found.coordinates[set] = primitive_attribute(gltf, primitive, name, TYPE_VEC2);
    }
    return found;
}

/* In glTF, v runs down the picture. */
static void read_coordinates(const struct accessor *accessor, size_t element, float result[2]) {
    if (!accessor)
        return;
    result[0] = builder_corner_coordinate(accessor_number(accessor, element, 0));
    result[1] = builder_corner_coordinate(1 - accessor_number(accessor, element, 1));
}

static vec3 finite_triple(struct gltf *gltf, const struct accessor *accessor, size_t element) {
    vec3 triple;
    for (size_t axis = 0; axis < 3; axis++)
        triple.axis[axis] = gltf_finite_number(gltf, accessor, element, axis);
    return triple;
}

static struct asset_vertex read_vertex(struct gltf *gltf, const struct attributes *attributes,
                                       size_t element) {
    struct asset_vertex vertex = {.position = finite_triple(gltf, attributes->positions, element),
                                  .color = vec3_all(1)};
    if (attributes->normals)
        vertex.normal = accessor_triple(attributes->normals, element);
    if (attributes->colors)
        vertex.color = vec3_min(vec3_max(accessor_triple(attributes->colors, element), vec3_all(0)),
                                vec3_all(1));
    read_coordinates(attributes->coordinates[0], element, vertex.coordinates);
    return vertex;
}

static float transparency_of(const struct accessor *colors, size_t element) {
    return colors && colors->width == 4 ? 1 - float_clamp(accessor_number(colors, element, 3), 0, 1)
                                        : 0;
}

static struct vertex_extra read_extra(const struct attributes *attributes, size_t element) {
    struct vertex_extra extra = {.transparency = transparency_of(attributes->colors, element)};
    for (size_t set = 1; set < MESH_COORDINATE_SET_COUNT; set++)
        read_coordinates(attributes->coordinates[set], element, extra.coordinates[set - 1]);
    if (attributes->tangents) {
        extra.tangent = accessor_triple(attributes->tangents, element);
        extra.handedness = accessor_number(attributes->tangents, element, 3) < 0 ? -1 : 1;
    }
    return extra;
}

static bool read_vertices(struct gltf *gltf, const struct primitive *primitive,
                          struct asset_mesh *mesh) {
    const struct gltf_material *material = &gltf->materials[mesh->material_index];
    struct attributes attributes = find_attributes(gltf, primitive, material);
    size_t count = primitive->vertex_count;
    struct asset_vertex *vertices = gltf_keep(gltf, primitive->object, count, sizeof *vertices);
    if (!vertices || !attributes.positions)
        return GLTF_FAIL(gltf, primitive->object, "attributes", "there are no positions");
    bool has_alpha = false;
    for (size_t index = 0; index < count; index++) {
        vertices[index] = read_vertex(gltf, &attributes, primitive->elements[index]);
        has_alpha |= transparency_of(attributes.colors, primitive->elements[index]) > 0;
    }
    mesh->vertices = vertices;
    mesh->has_colors = attributes.colors != NULL;
    has_alpha = has_alpha && gltf_heed_vertex_alpha(gltf, mesh->material_index);
    if (!has_alpha && !attributes.tangents && material->set_count <= 1)
        return !gltf->has_failed;
    struct vertex_extra *extras = gltf_keep(gltf, primitive->object, count, sizeof *extras);
    for (size_t index = 0; extras && index < count; index++)
        extras[index] = read_extra(&attributes, primitive->elements[index]);
    mesh->extras = extras;
    return !gltf->has_failed;
}

/* NULL if the target does not shift that attribute. */
static const vec3 *read_shifts(struct gltf *gltf, const struct primitive *primitive,
                               const json_t *target, const char *name) {
    const struct accessor *accessor = primitive_shifts(gltf, primitive, target, name);
    vec3 *shifts =
        accessor ? gltf_keep(gltf, target, primitive->vertex_count, sizeof *shifts) : NULL;
    for (size_t index = 0; shifts && index < primitive->vertex_count; index++)
        shifts[index] = finite_triple(gltf, accessor, primitive->elements[index]);
    return shifts;
}

/* The specification has no place for the names, but all exporters put them here. */
static const char *keep_morph_name(struct gltf *gltf, const json_t *owner, size_t index) {
    const json_t *names = json_object_get(json_object_get(owner, "extras"), "targetNames");
    const char *name = json_string_value(json_array_get(names, index));
    char *kept = name ? gltf_keep(gltf, names, strlen(name) + 1, 1) : NULL;
    return kept ? memcpy(kept, name, strlen(name) + 1) : "";
}

static float weight_at(struct gltf *gltf, const json_t *weights, size_t index) {
    const json_t *value = json_array_get(weights, index);
    float weight = (float)json_number_value(value);
    if ((value && !json_is_number(value)) || !isfinite(weight))
        gltf_report(gltf, weights, NULL, "item %zu is not a finite number", index);
    return weight;
}

static bool read_morphs(struct gltf *gltf, const json_t *owner, const struct primitive *primitive,
                        struct asset_mesh *mesh) {
    struct asset *asset = gltf->asset;
    const json_t *targets = gltf_list(gltf, primitive->object, "targets");
    mesh->first_morph = asset->morph_count;
    mesh->morph_count = json_array_size(targets);
    if (!gltf_check_memory(gltf, ARRAY_RESERVE(asset->morphs, gltf->morph_capacity,
                                               asset->morph_count + mesh->morph_count)))
        return false;
    for (size_t index = 0; index < mesh->morph_count; index++) {
        const json_t *target = json_array_get(targets, index);
        struct asset_morph *morph = &asset->morphs[asset->morph_count++];
        morph->name = keep_morph_name(gltf, owner, index);
        morph->position_shifts = read_shifts(gltf, primitive, target, "POSITION");
        morph->normal_shifts = read_shifts(gltf, primitive, target, "NORMAL");
        morph->weight = weight_at(gltf, gltf_array(gltf, owner, "weights"), index);
        if (json_object_get(target, "COLOR_0") || json_object_get(target, "TEXCOORD_0") ||
            json_object_get(target, "TEXCOORD_1"))
            gltf_warn(gltf, target, NULL, "morphs of colours and texture coordinates are left out");
    }
    return !gltf->has_failed;
}

static bool add_mesh(struct gltf *gltf, struct asset_mesh mesh, uint32_t *index) {
    struct asset *asset = gltf->asset;
    if (!gltf_check_memory(
            gltf, ARRAY_RESERVE(asset->meshes, gltf->mesh_capacity, asset->mesh_count + 1)))
        return false;
    *index = (uint32_t)asset->mesh_count;
    asset->meshes[asset->mesh_count++] = mesh;
    return true;
}

static bool add_primitive(struct gltf *gltf, const json_t *owner, const struct primitive *primitive,
                          uint32_t *index, struct influences *influences) {
    uint32_t material = gltf_index(gltf, primitive->object, "material", "materials");
    struct asset_mesh mesh = {.material_index = material == ASSET_NONE
                                                    ? (uint32_t)gltf->asset->material_count - 1
                                                    : material,
                              .faces = primitive->faces,
                              .vertex_count = primitive->vertex_count,
                              .face_number_count = primitive->face_number_count};
    return read_vertices(gltf, primitive, &mesh) && read_morphs(gltf, owner, primitive, &mesh) &&
           gltf_read_influences(gltf, primitive, influences) && add_mesh(gltf, mesh, index);
}

static bool read_mesh(struct gltf *gltf, const json_t *object, struct gltf_mesh *mesh) {
    const json_t *primitives = gltf_list(gltf, object, "primitives");
    size_t count = json_array_size(primitives);
    uint32_t *indices = gltf_keep(gltf, object, count, sizeof *indices);
    mesh->indices = indices;
    mesh->influences = gltf_borrow(gltf, object, count, sizeof *mesh->influences);
    bool is_read = gltf_require(gltf, object, "primitives");
    for (size_t index = 0; is_read && index < count; index++) {
        struct primitive primitive;
        is_read = primitive_open(gltf, json_array_get(primitives, index), &primitive);
        if (is_read && primitive.face_number_count > 0) {
            is_read = add_primitive(gltf, object, &primitive, &indices[mesh->count],
                                    &mesh->influences[mesh->count]);
            mesh->count++;
        }
        primitive_close(&primitive);
        size_t morph_count = json_array_size(json_object_get(primitive.object, "targets"));
        mesh->morph_count = morph_count > mesh->morph_count ? morph_count : mesh->morph_count;
    }
    return is_read;
}

/* A skin belongs to the node, so the node gets meshes of its own, which share their vertices. */
static bool put_on_skin(struct gltf *gltf, const json_t *skin, const struct gltf_mesh *mesh,
                        struct asset_node *node) {
    uint32_t *indices = gltf_keep(gltf, skin, mesh->count, sizeof *indices);
    node->mesh_indices = indices;
    for (size_t index = 0; indices && index < mesh->count; index++) {
        struct asset_mesh skinned = gltf->asset->meshes[mesh->indices[index]];
        if (!gltf_add_joints(gltf, skin, &mesh->influences[index], &skinned) ||
            !add_mesh(gltf, skinned, &indices[index]))
            return false;
    }
    return indices;
}

bool gltf_charge_copies(struct gltf *gltf, const json_t *object, const struct asset_node *node,
                        size_t copy_count) {
    for (size_t index = 0; index < node->mesh_count; index++) {
        const struct asset_mesh *mesh = &gltf->asset->meshes[node->mesh_indices[index]];
        size_t size = sizeof *node;
        if (mesh->joint_count > 0 || mesh->morph_count > 0)
            size += mesh->vertex_count * PLACED_VERTEX_SIZE +
                    mesh->face_number_count * sizeof *mesh->faces;
        if (!gltf_charge(gltf, object, copy_count, size))
            return false;
    }
    return true;
}

bool gltf_dress_node(struct gltf *gltf, const json_t *object, struct asset_node *node) {
    uint32_t index = gltf_index(gltf, object, "mesh", "meshes");
    const json_t *skin = gltf_item(gltf, "skins", gltf_index(gltf, object, "skin", "skins"));
    if (index == ASSET_NONE)
        return !gltf->has_failed;
    struct gltf_mesh *mesh = &gltf->meshes[index];
    if (!mesh->indices && !read_mesh(gltf, gltf_item(gltf, "meshes", index), mesh))
        return false;
    node->mesh_indices = mesh->indices;
    node->mesh_count = mesh->count;
    const json_t *given = gltf_array(gltf, object, "weights");
    float *weights = given ? gltf_keep(gltf, given, json_array_size(given), sizeof *weights) : NULL;
    for (; weights && node->morph_weight_count < json_array_size(given); node->morph_weight_count++)
        weights[node->morph_weight_count] = weight_at(gltf, given, node->morph_weight_count);
    node->morph_weights = weights;
    return !gltf->has_failed && (!skin || put_on_skin(gltf, skin, mesh, node));
}
