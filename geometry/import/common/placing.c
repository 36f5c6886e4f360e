#include "geometry/import/common/placing.h"

#include "geometry/import/common/material_spec.h"

/* Sharing lets a small file ask for endless work. This bounds the vertices, corners and weights of
 * all the nodes together, at about 200 million triangles. */
enum { MAX_PLACED_COUNT = 1000000000 };

/* The sum of its joints' transforms, each by its weight (linear blend skinning). */
struct skin_point {
    struct transform sum;
    double weight;
};

struct pose {
    struct transform forward, inverse; /* the inverse is zero if there is none */
};

/* A triangle that only a morph opens has no area at rest, and would be dropped. So a mesh that will
 * deform is made with a little of every morph. */
#define OPENING_WEIGHT 0.01f

/* Where one form of a material is in the mesh of that number, from 1. */
struct material_slot {
    uint32_t mesh_number, index;
};

/* A vertex as the builder knows it. Zeroed until a face uses it. */
struct placed_vertex {
    uint32_t point_plus_one;
    vec3 normal;
};

struct placing {
    struct placer *placer;
    const struct mesh_pose *given;
    const struct asset_mesh *mesh;
    struct pose of_node;
    struct skin_point *skin; /* NULL without joints */
    struct placed_vertex *vertices;
    struct vertex_extra *extras; /* NULL if the vertices need none */
    bool is_mirrored;
};

static struct pose make_pose(struct transform forward) {
    struct pose pose = {.forward = forward};
    (void)transform_invert(&forward, &pose.inverse);
    return pose;
}

static void add_joint(const struct asset_joint *joint, const struct transform *to_whole,
                      struct skin_point *skin) {
    struct transform pose = transform_compose(&to_whole[joint->node_index], &joint->inverse_bind);
    for (size_t index = 0; index < joint->weight_count; index++) {
        struct asset_weight share = joint->weights[index];
        struct skin_point *point = &skin[share.vertex_index];
        point->weight += share.weight;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                point->sum.row[row][column] += share.weight * pose.row[row][column];
    }
}

static struct pose pose_of(const struct placing *placing, size_t vertex_index) {
    const struct skin_point *point = placing->skin ? &placing->skin[vertex_index] : NULL;
    if (!point || !(point->weight > 0))
        return placing->of_node;
    struct transform mean = point->sum;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            mean.row[row][column] /= point->weight;
    return make_pose(mean);
}

/* Zero if that fails. */
static vec3 unit_or_zero(const double vector[3]) {
    double square = vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
    if (!isnormal(square))
        return vec3_all(0);
    double length = sqrt(square);
    return vec3_make((float)(vector[0] / length), (float)(vector[1] / length),
                     (float)(vector[2] / length));
}

/* By the transposed inverse. */
static vec3 carry_normal(const struct transform *inverse, vec3 normal) {
    double result[3];
    for (int axis = 0; axis < 3; axis++)
        result[axis] = inverse->row[0][axis] * normal.x + inverse->row[1][axis] * normal.y +
                       inverse->row[2][axis] * normal.z;
    return unit_or_zero(result);
}

static struct vertex_extra place_extra(const struct placing *placing,
                                       const struct transform *forward, uint32_t index) {
    struct vertex_extra extra =
        placing->mesh->extras ? placing->mesh->extras[index] : (struct vertex_extra){0};
    double tangent[3] = {0};
    for (int cell = 0; cell < 9; cell++)
        tangent[cell / 3] += forward->row[cell / 3][cell % 3] * extra.tangent.axis[cell % 3];
    extra.tangent = unit_or_zero(tangent);
    extra.handedness = vec3_equal(extra.tangent, vec3_all(0)) ? 0
                       : placing->is_mirrored                 ? -extra.handedness
                                                              : extra.handedness;
    if (placing->given->will_deform) {
        extra.source_mesh = placing->given->source_mesh;
        extra.source_vertex = index;
    }
    return extra;
}

float placing_morph_weight(const struct asset *asset, const struct asset_node *node,
                           const struct asset_mesh *mesh, size_t index) {
    return index < node->morph_weight_count ? node->morph_weights[index]
                                            : asset->morphs[mesh->first_morph + index].weight;
}

static struct asset_vertex morphed_vertex(const struct placing *placing, uint32_t index) {
    const struct asset *asset = placing->placer->asset;
    const struct asset_mesh *mesh = placing->mesh;
    struct asset_vertex vertex = mesh->vertices[index];
    for (size_t target = 0; target < mesh->morph_count; target++) {
        const struct asset_morph *morph = &asset->morphs[mesh->first_morph + target];
        float weight = placing_morph_weight(asset, placing->given->node, mesh, target);
        if (placing->given->will_deform) /* unequally, lest opposite morphs cancel */
            weight += OPENING_WEIGHT * (1 + (float)target / (float)mesh->morph_count);
        if (morph->position_shifts)
            vertex.position =
                vec3_add_scaled(vertex.position, morph->position_shifts[index], weight);
        if (morph->normal_shifts && !vec3_equal(mesh->vertices[index].normal, vec3_all(0)))
            vertex.normal = vec3_add_scaled(vertex.normal, morph->normal_shifts[index], weight);
    }
    return vertex;
}

static bool place_vertex(const struct placing *placing, uint32_t index) {
    struct reader *reader = &placing->placer->reader;
    struct asset_vertex vertex = morphed_vertex(placing, index);
    struct pose pose = pose_of(placing, index);
    double own[3] = {vertex.position.x, vertex.position.y, vertex.position.z}, point[3];
    transform_point(&pose.forward, own, point);
    if (!isfinite(point[0] + point[1] + point[2]))
        return READER_FAIL(reader, "a vertex has a coordinate that is not finite");
    uint32_t point_index = builder_point_count(reader->builder);
    if (!(placing->placer->keeps_points
              ? builder_add_point(reader->builder, point)
              : builder_share_point(reader->builder, point, &point_index)))
        return false;
    placing->vertices[index] =
        (struct placed_vertex){point_index + 1, carry_normal(&pose.inverse, vertex.normal)};
    if (placing->extras)
        placing->extras[index] = place_extra(placing, &pose.forward, index);
    return true;
}

static bool add_corner(const struct placing *placing, uint32_t index) {
    const struct asset_vertex *vertex = &placing->mesh->vertices[index];
    const struct placed_vertex *placed = &placing->vertices[index];
    if (!placed->point_plus_one && !place_vertex(placing, index))
        return false;
    struct corner corner = {.point = placed->point_plus_one - 1,
                            .normal = placed->normal,
                            .color = vertex->color,
                            .coordinates = {vertex->coordinates[0], vertex->coordinates[1]},
                            .extra = placing->extras ? &placing->extras[index] : NULL};
    return builder_add_corner(placing->placer->reader.builder, corner);
}

/* Under a mirroring transform the corners are reversed, so that the front stays the front. In a
 * skin, the last vertex speaks for all. */
static bool add_faces(struct placing *placing, uint32_t material) {
    const struct asset_mesh *mesh = placing->mesh;
    struct pose last = pose_of(placing, mesh->vertex_count - 1);
    placing->is_mirrored = transform_determinant(&last.forward) < 0;
    const uint32_t *end = mesh->faces + mesh->face_number_count;
    for (const uint32_t *face = mesh->faces; face < end; face += 1 + *face) {
        for (uint32_t side = 0; side < *face; side++)
            if (!add_corner(placing,
                            face[1 + (placing->is_mirrored && side > 0 ? *face - side : side)]))
                return false;
        if (!builder_close_polygon(placing->placer->reader.builder, material))
            return false;
    }
    return true;
}

static bool find_material(struct placer *placer, const struct asset_mesh *mesh, uint32_t *index) {
    struct material_slot *slot =
        &placer->slots[2 * (size_t)mesh->material_index + mesh->has_colors];
    const struct material_spec *spec = &placer->asset->materials[mesh->material_index];
    if (slot->mesh_number <= placer->finished_count &&
        !builder_add_material(placer->reader.builder, spec->forms[mesh->has_colors].material,
                              &slot->index))
        return false;
    slot->mesh_number = placer->finished_count + 1;
    *index = slot->index;
    return true;
}

bool placer_count(struct placer *placer, const struct asset_mesh *mesh) {
    placer->placed_count += mesh->vertex_count * (1 + mesh->morph_count) + mesh->face_number_count;
    for (size_t joint = 0; joint < mesh->joint_count; joint++)
        placer->placed_count += 1 + placer->asset->joints[mesh->first_joint + joint].weight_count;
    return placer->placed_count <= MAX_PLACED_COUNT ||
           READER_FAIL(&placer->reader,
                       "the nodes' meshes are over the limit of %d vertices, corners, shifts and "
                       "weights in all",
                       MAX_PLACED_COUNT);
}

bool placer_add(struct placer *placer, const struct mesh_pose *pose) {
    const struct asset_mesh *mesh = pose->mesh;
    struct reader *reader = &placer->reader;
    uint32_t material = 0;
    if (mesh->face_number_count == 0)
        return true;
    if (!reader->builder)
        reader->builder = builder_create(&reader->text.place, reader->messages, reader->err);
    if (!reader->builder || !find_material(placer, mesh, &material))
        return false;
    builder_set_groups(reader->builder, pose->groups);
    bool needs_extras = mesh->extras || pose->will_deform;
    struct placing placing = {
        .placer = placer, .given = pose, .mesh = mesh, .of_node = make_pose(pose->of_mesh)};
    placing.skin =
        mesh->joint_count > 0 ? array_create(mesh->vertex_count, sizeof *placing.skin) : NULL;
    placing.vertices = array_create(mesh->vertex_count, sizeof *placing.vertices);
    placing.extras = needs_extras ? array_create(mesh->vertex_count, sizeof *placing.extras) : NULL;
    bool has_room = placing.vertices && (placing.skin || mesh->joint_count == 0) &&
                    (placing.extras || !needs_extras);
    for (size_t index = 0; has_room && index < mesh->joint_count; index++)
        add_joint(&placer->asset->joints[mesh->first_joint + index], pose->of_nodes, placing.skin);
    bool is_added = has_room ? add_faces(&placing, material) : error_out_of_memory(reader->err);
    free(placing.skin);
    free(placing.vertices);
    free(placing.extras);
    return is_added;
}

bool placer_finish(struct placer *placer, struct mesh **mesh) {
    struct reader *reader = &placer->reader;
    *mesh = reader->builder ? builder_finish(reader->builder) : NULL;
    bool lacks_area = reader->builder && !*mesh && reader->err->kind == ERROR_INPUT;
    bool is_finished = *mesh || !reader->builder || lacks_area;
    if (lacks_area)
        reader->err->kind = ERROR_NONE;
    if (*mesh)
        (*mesh)->says_y_is_up = placer->asset->says_y_is_up;
    placer->finished_count += reader->builder != NULL;
    builder_destroy(reader->builder);
    reader->builder = NULL;
    return is_finished;
}

bool placer_fail_as_empty(struct placer *placer) {
    return READER_FAIL(&placer->reader, "%s",
                       placer->finished_count > 0
                           ? "no face has any area"
                           : "the file has no faces to show; points and lines have no surface");
}

bool placer_open(struct placer *placer) {
    struct asset *asset = placer->asset;
    struct material_spec_list wanted = {0};
    placer->reader.text.place.file = asset->path;
    placer->slots = array_create(2 * asset->material_count, sizeof *placer->slots);
    if (!placer->slots)
        return error_out_of_memory(placer->reader.err);
    for (size_t index = 0; index < asset->node_count; index++)
        for (size_t use = 0; use < asset->nodes[index].mesh_count; use++) {
            const struct asset_mesh *mesh = &asset->meshes[asset->nodes[index].mesh_indices[use]];
            if (mesh->face_number_count > 0)
                material_spec_want(&asset->materials[mesh->material_index], &wanted,
                                   mesh->has_colors);
        }
    return material_spec_list_load(&wanted, &placer->reader, &asset->textures);
}

void placer_close(struct placer *placer) {
    builder_destroy(placer->reader.builder);
    free(placer->slots);
}
