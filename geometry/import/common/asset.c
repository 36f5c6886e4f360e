#include "geometry/import/common/asset.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "geometry/base/array.h"
#include "geometry/import/common/material_spec.h"
#include "geometry/material/texture_store.h"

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

/* A vertex as the builder knows it. Zeroed until a face uses it. */
struct placed_vertex {
    uint32_t point_plus_one;
    vec3 normal;
};

/* One mesh on one node. */
struct placing {
    const struct asset_mesh *mesh;
    struct pose of_node;
    struct skin_point *skin; /* NULL without joints */
    struct placed_vertex *vertices;
};

struct flattening {
    struct reader *reader;
    struct asset *asset;
    struct transform *to_whole; /* of each node */
    struct material_spec_list used_specs;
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

/* By the transposed inverse. Zero, for flat shading, if that fails. */
static vec3 carry_normal(const struct transform *inverse, vec3 normal) {
    double result[3], square = 0;
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = inverse->row[0][axis] * normal.x + inverse->row[1][axis] * normal.y +
                       inverse->row[2][axis] * normal.z;
        square += result[axis] * result[axis];
    }
    if (!isnormal(square))
        return vec3_all(0);
    double length = sqrt(square);
    return vec3_make((float)(result[0] / length), (float)(result[1] / length),
                     (float)(result[2] / length));
}

static bool place_vertex(struct reader *reader, const struct placing *placing, uint32_t index) {
    const struct asset_vertex *vertex = &placing->mesh->vertices[index];
    struct pose pose = pose_of(placing, index);
    double own[3] = {vertex->position.x, vertex->position.y, vertex->position.z}, point[3];
    transform_point(&pose.forward, own, point);
    if (!isfinite(point[0] + point[1] + point[2]))
        return READER_FAIL(reader, "a vertex has a coordinate that is not finite");
    uint32_t point_index = 0;
    if (!builder_share_point(reader->builder, point, &point_index))
        return false;
    placing->vertices[index] =
        (struct placed_vertex){point_index + 1, carry_normal(&pose.inverse, vertex->normal)};
    return true;
}

static bool add_corner(struct reader *reader, const struct placing *placing, uint32_t index) {
    const struct asset_vertex *vertex = &placing->mesh->vertices[index];
    const struct placed_vertex *placed = &placing->vertices[index];
    if (!placed->point_plus_one && !place_vertex(reader, placing, index))
        return false;
    struct corner corner = {placed->point_plus_one - 1,
                            placed->normal,
                            vertex->color,
                            {vertex->coordinates[0], vertex->coordinates[1]},
                            NULL};
    return builder_add_corner(reader->builder, corner);
}

/* Under a mirroring transform the corners are reversed, so that the front stays the front. In a
 * skin, the last vertex speaks for all. */
static bool add_faces(struct reader *reader, const struct placing *placing, uint32_t material) {
    const struct asset_mesh *mesh = placing->mesh;
    struct pose last = pose_of(placing, mesh->vertex_count - 1);
    bool is_mirrored = transform_determinant(&last.forward) < 0;
    const uint32_t *end = mesh->faces + mesh->face_number_count;
    for (const uint32_t *face = mesh->faces; face < end; face += 1 + *face) {
        for (uint32_t side = 0; side < *face; side++)
            if (!add_corner(reader, placing,
                            face[1 + (is_mirrored && side > 0 ? *face - side : side)]))
                return false;
        if (!builder_close_polygon(reader->builder, material))
            return false;
    }
    return true;
}

static bool add_mesh(struct flattening *flattening, const struct asset_mesh *mesh,
                     const struct transform *to_whole) {
    struct reader *reader = flattening->reader;
    struct asset *asset = flattening->asset;
    uint32_t material = 0;
    if (!material_spec_use(&asset->materials[mesh->material_index], &flattening->used_specs,
                           reader->builder, mesh->has_colors, &material))
        return false;
    struct placing placing = {
        mesh, make_pose(*to_whole),
        mesh->joint_count > 0 ? array_create(mesh->vertex_count, sizeof *placing.skin) : NULL,
        array_create(mesh->vertex_count, sizeof *placing.vertices)};
    bool has_room = placing.vertices && (placing.skin || mesh->joint_count == 0);
    for (size_t index = 0; has_room && index < mesh->joint_count; index++)
        add_joint(&asset->joints[mesh->first_joint + index], flattening->to_whole, placing.skin);
    bool is_added =
        has_room ? add_faces(reader, &placing, material) : error_out_of_memory(reader->err);
    free(placing.skin);
    free(placing.vertices);
    return is_added;
}

static bool check_placed_count(struct reader *reader, const struct asset *asset) {
    size_t count = 0;
    for (size_t index = 0; index < asset->node_count; index++)
        for (size_t use = 0; use < asset->nodes[index].mesh_count; use++) {
            const struct asset_mesh *mesh = &asset->meshes[asset->nodes[index].mesh_indices[use]];
            count += mesh->vertex_count + mesh->face_number_count;
            for (size_t joint = 0; joint < mesh->joint_count; joint++)
                count += 1 + asset->joints[mesh->first_joint + joint].weight_count;
            if (count > MAX_PLACED_COUNT)
                return READER_FAIL(reader,
                                   "the nodes' meshes are over the limit of %d vertices, corners "
                                   "and weights in all",
                                   MAX_PLACED_COUNT);
        }
    return true;
}

static bool add_nodes(struct flattening *flattening) {
    const struct asset *asset = flattening->asset;
    struct transform *to_whole = flattening->to_whole;
    for (size_t index = 0; index < asset->node_count; index++) {
        const struct asset_node *node = &asset->nodes[index];
        to_whole[index] = node->parent_index == ASSET_NONE
                              ? node->to_parent
                              : transform_compose(&to_whole[node->parent_index], &node->to_parent);
    }
    for (size_t index = 0; index < asset->node_count; index++)
        for (size_t use = 0; use < asset->nodes[index].mesh_count; use++) {
            const struct asset_mesh *mesh = &asset->meshes[asset->nodes[index].mesh_indices[use]];
            if (mesh->face_number_count > 0 && !add_mesh(flattening, mesh, &to_whole[index]))
                return false;
        }
    return flattening->used_specs.count > 0 ||
           READER_FAIL(flattening->reader,
                       "the file has no faces; points and lines have no surface");
}

static bool flatten(struct asset *asset, struct reader *reader) {
    struct flattening flattening = {
        reader, asset, array_create(asset->node_count, sizeof *flattening.to_whole), {0}};
    if (!flattening.to_whole)
        return error_out_of_memory(reader->err);
    bool is_done = check_placed_count(reader, asset) && add_nodes(&flattening) &&
                   material_spec_list_finish(&flattening.used_specs, reader);
    free(flattening.to_whole);
    return is_done;
}

static void drop_meshes(struct asset *asset) {
    for (size_t index = 0; index < asset->node_count; index++)
        asset->nodes[index].mesh_count = 0;
    for (size_t index = 0; index < asset->mesh_count; index++)
        mesh_destroy(asset->meshes[index].built);
    for (size_t index = 0; index < asset->material_count; index++)
        material_spec_clear(&asset->materials[index]);
    asset->mesh_count = asset->joint_count = asset->material_count = 0;
    if (asset->mapping.begin)
        (void)munmap((void *)asset->mapping.begin, span_length(asset->mapping));
    asset->mapping = (struct span){0};
}

struct mesh *asset_take_rest_mesh(struct asset *asset, struct inputs *inputs,
                                  struct messages *messages, struct error *err) {
    struct mesh *mesh = asset->mesh_count > 0 ? asset->meshes[0].built : NULL;
    if (mesh) {
        asset->meshes[0].built = NULL;
        drop_meshes(asset);
        return mesh;
    }
    struct reader reader = {
        .text.place.file = asset->path, .inputs = inputs, .messages = messages, .err = err};
    reader.builder = builder_create(&reader.text.place, messages, err);
    bool is_flat = reader.builder && flatten(asset, &reader);
    drop_meshes(asset); /* before the mesh is made, to lower the peak of memory */
    mesh = is_flat ? builder_finish(reader.builder) : NULL;
    builder_destroy(reader.builder);
    if (mesh)
        mesh->says_y_is_up = asset->says_y_is_up;
    return mesh;
}

void asset_destroy(struct asset *asset) {
    if (!asset)
        return;
    drop_meshes(asset);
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
