#include "geometry/import/model/deformer.h"

#include <string.h>

#include "geometry/base/affine.h"
#include "geometry/import/common/placing.h"

enum { MOST_SERIAL_VERTICES = 8192 }; /* fewer take less time than waking threads does */

struct share {
    uint32_t joint; /* in the palette */
    float weight;   /* a vertex's add up to 1 */
};

/* One mesh, with its weights by vertex. */
struct skin {
    const struct asset_mesh *mesh;
    uint32_t *starts; /* into `shares`, for each vertex and for the end */
    struct share *shares;
    size_t first_joint, first_morph; /* among those of all the skins */
};

struct deformer {
    const struct clips *clips;
    uint32_t node_index;
    struct skin *skins;
    size_t skin_count, joint_count, morph_count;
    uint32_t
        *nodes; /* its own, its joints' and all their ancestors, in order; none without joints */
    size_t node_count;
};

/* The state at one time. The last transform of the palette is for vertices without weights. */
struct posture {
    struct affine *palette;
    double *morph_weights;
};

static bool sort_weights(const struct asset *asset, struct skin *skin) {
    const struct asset_mesh *mesh = skin->mesh;
    uint32_t *starts = skin->starts = array_create(mesh->vertex_count + 2, sizeof *starts);
    if (!starts)
        return false;
    for (size_t joint = 0; joint < mesh->joint_count; joint++) {
        const struct asset_joint *own = &asset->joints[mesh->first_joint + joint];
        for (size_t index = 0; index < own->weight_count; index++)
            starts[own->weights[index].vertex_index + 2] += own->weights[index].weight > 0;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        starts[vertex + 2] += starts[vertex + 1];
    skin->shares = array_create(starts[mesh->vertex_count + 1], sizeof *skin->shares);
    for (size_t joint = 0; skin->shares && joint < mesh->joint_count; joint++) {
        const struct asset_joint *own = &asset->joints[mesh->first_joint + joint];
        for (size_t index = 0; index < own->weight_count; index++)
            if (own->weights[index].weight > 0)
                skin->shares[starts[own->weights[index].vertex_index + 1]++] = (struct share){
                    (uint32_t)(skin->first_joint + joint), own->weights[index].weight};
    }
    return skin->shares;
}

static void normalize_weights(struct skin *skin) {
    for (size_t vertex = 0; vertex < skin->mesh->vertex_count; vertex++) {
        double sum = 0;
        for (uint32_t index = skin->starts[vertex]; index < skin->starts[vertex + 1]; index++)
            sum += skin->shares[index].weight;
        for (uint32_t index = skin->starts[vertex]; index < skin->starts[vertex + 1]; index++)
            skin->shares[index].weight = (float)(skin->shares[index].weight / sum);
    }
}

static void mark_line(const struct asset *asset, uint32_t node, bool *is_needed, size_t *count) {
    for (; node != ASSET_NONE && !is_needed[node]; node = asset->nodes[node].parent_index) {
        is_needed[node] = true;
        ++*count;
    }
}

static bool list_nodes(struct deformer *deformer) {
    const struct asset *asset = deformer->clips->asset;
    bool *is_needed = array_create(asset->node_count, sizeof *is_needed);
    size_t count = 0;
    if (!is_needed)
        return false;
    mark_line(asset, deformer->node_index, is_needed, &count);
    for (const struct skin *skin = deformer->skins; skin < deformer->skins + deformer->skin_count;
         skin++)
        for (size_t joint = 0; joint < skin->mesh->joint_count; joint++)
            mark_line(asset, asset->joints[skin->mesh->first_joint + joint].node_index, is_needed,
                      &count);
    deformer->nodes = array_create(count, sizeof *deformer->nodes);
    for (uint32_t node = 0; deformer->nodes && deformer->node_count < count; node++)
        if (is_needed[node])
            deformer->nodes[deformer->node_count++] = node;
    free(is_needed);
    return deformer->nodes;
}

static bool fill_deformer(struct deformer *deformer, const uint32_t *mesh_indices,
                          size_t mesh_count) {
    const struct asset *asset = deformer->clips->asset;
    deformer->skins = array_create(mesh_count, sizeof *deformer->skins);
    for (size_t index = 0; deformer->skins && index < mesh_count; index++) {
        struct skin *skin = &deformer->skins[deformer->skin_count++];
        *skin = (struct skin){.mesh = &asset->meshes[mesh_indices[index]],
                              .first_joint = deformer->joint_count,
                              .first_morph = deformer->morph_count};
        deformer->joint_count += skin->mesh->joint_count;
        deformer->morph_count += skin->mesh->morph_count;
        if (!sort_weights(asset, skin))
            return false;
        normalize_weights(skin);
    }
    return deformer->skins && (deformer->joint_count == 0 || list_nodes(deformer));
}

struct deformer *deformer_create(const struct clips *clips, uint32_t node_index,
                                 const uint32_t *mesh_indices, size_t mesh_count) {
    struct deformer *deformer = array_create(1, sizeof *deformer);
    if (!deformer)
        return NULL;
    *deformer = (struct deformer){.clips = clips, .node_index = node_index};
    if (fill_deformer(deformer, mesh_indices, mesh_count))
        return deformer;
    deformer_destroy(deformer);
    return NULL;
}

void deformer_destroy(struct deformer *deformer) {
    if (!deformer)
        return;
    for (size_t index = 0; index < deformer->skin_count; index++) {
        free(deformer->skins[index].starts);
        free(deformer->skins[index].shares);
    }
    free(deformer->skins);
    free(deformer->nodes);
    free(deformer);
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static size_t place_of(const struct deformer *deformer, uint32_t node) {
    const uint32_t *found =
        bsearch(&node, deformer->nodes, deformer->node_count, sizeof node, compare_indices);
    return (size_t)(found - deformer->nodes);
}

static struct affine about_origin(struct transform transform, const double origin[3]) {
    for (int axis = 0; axis < 3; axis++)
        transform.row[axis][3] -= origin[axis];
    return affine_from_transform(&transform);
}

static bool fill_palette(const struct deformer *deformer, struct clip_time at,
                         const double origin[3], struct affine *palette) {
    const struct asset *asset = deformer->clips->asset;
    struct transform *to_whole = array_create(deformer->node_count, sizeof *to_whole);
    if (!to_whole)
        return false;
    for (size_t place = 0; place < deformer->node_count; place++) {
        uint32_t parent = asset->nodes[deformer->nodes[place]].parent_index;
        struct transform own = clips_node_to_parent(deformer->clips, at, deformer->nodes[place]);
        to_whole[place] = parent == ASSET_NONE
                              ? own
                              : transform_compose(&to_whole[place_of(deformer, parent)], &own);
    }
    for (const struct skin *skin = deformer->skins; skin < deformer->skins + deformer->skin_count;
         skin++)
        for (size_t index = 0; index < skin->mesh->joint_count; index++) {
            const struct asset_joint *joint = &asset->joints[skin->mesh->first_joint + index];
            palette[skin->first_joint + index] =
                about_origin(transform_compose(&to_whole[place_of(deformer, joint->node_index)],
                                               &joint->inverse_bind),
                             origin);
        }
    palette[deformer->joint_count] =
        about_origin(deformer->node_count > 0 ? to_whole[place_of(deformer, deformer->node_index)]
                                              : transform_identity(),
                     origin);
    free(to_whole);
    return true;
}

static void fill_morph_weights(const struct deformer *deformer, const struct skin *skin,
                               struct clip_time at, struct morph_override override,
                               double *weights) {
    const struct asset *asset = deformer->clips->asset;
    const struct asset_mesh *mesh = skin->mesh;
    for (size_t index = 0; index < mesh->morph_count; index++)
        weights[index] =
            placing_morph_weight(asset, &asset->nodes[deformer->node_index], mesh, index);
    clips_sample(deformer->clips, at, TARGET_MORPH_WEIGHTS, deformer->node_index, weights,
                 mesh->morph_count);
    for (size_t index = 0; index < mesh->morph_count; index++)
        override.apply(override.context, asset->morphs[mesh->first_morph + index].name, index,
                       &weights[index]);
}

static struct affine blend_joints(const struct skin *skin, const struct affine *palette,
                                  uint32_t vertex) {
    struct affine sum = {0};
    for (uint32_t index = skin->starts[vertex]; index < skin->starts[vertex + 1]; index++) {
        struct share share = skin->shares[index];
        const struct affine *joint = &palette[share.joint];
        for (int axis = 0; axis < 3; axis++)
            sum.column[axis] = vec3_add_scaled(sum.column[axis], joint->column[axis], share.weight);
        sum.translation = vec3_add_scaled(sum.translation, joint->translation, share.weight);
    }
    return sum;
}

/* Scaled first, so that its square is neither lost nor infinite. Zero if it has no direction. */
static vec3 unit(vec3 vector) {
    float largest = vec3_largest(vec3_abs(vector));
    return isnormal(largest) && isfinite(vec3_mean(vector))
               ? vec3_normalize(vec3_scale(vector, 1 / largest))
               : vec3_all(0);
}

/* The cofactors are the transposed inverse times the determinant. */
static vec3 carry_normal(const struct affine *map, vec3 normal) {
    struct affine cofactors = {0};
    for (int axis = 0; axis < 3; axis++)
        cofactors.column[axis] =
            vec3_cross(map->column[(axis + 1) % 3], map->column[(axis + 2) % 3]);
    vec3 carried = unit(affine_direction(&cofactors, normal));
    return vec3_dot(cofactors.column[0], map->column[0]) < 0 ? vec3_negate(carried) : carried;
}

static void pose_vertex(const struct deformer *deformer, const struct posture *posture,
                        const struct mesh *rest, struct mesh *posed, uint32_t index) {
    const struct skin *skin = &deformer->skins[rest->extras[index].source_mesh];
    const struct asset_mesh *mesh = skin->mesh;
    uint32_t source = rest->extras[index].source_vertex;
    vec3 position = mesh->vertices[source].position, normal = mesh->vertices[source].normal;
    for (size_t target = 0; target < mesh->morph_count; target++) {
        const struct asset_morph *morph =
            &deformer->clips->asset->morphs[mesh->first_morph + target];
        float weight = (float)posture->morph_weights[skin->first_morph + target];
        if (weight != 0 && morph->position_shifts)
            position = vec3_add_scaled(position, morph->position_shifts[source], weight);
        if (weight != 0 && morph->normal_shifts)
            normal = vec3_add_scaled(normal, morph->normal_shifts[source], weight);
    }
    struct affine map = skin->starts[source] < skin->starts[source + 1]
                            ? blend_joints(skin, posture->palette, source)
                            : posture->palette[deformer->joint_count];
    posed->positions[index] = affine_point(&map, position);
    if (rest->normals && !vec3_equal(rest->normals[index], vec3_all(0)))
        posed->normals[index] = carry_normal(&map, normal);
    if (rest->extras[index].handedness != 0)
        posed->extras[index].tangent = unit(affine_direction(&map, mesh->extras[source].tangent));
}

/* Along a triangle's first edge, across it, and out of the triangle. */
static struct affine frame_of(const struct mesh *mesh, const uint32_t corners[3]) {
    vec3 first = vec3_subtract(mesh->positions[corners[1]], mesh->positions[corners[0]]);
    vec3 out = unit(
        vec3_cross(first, vec3_subtract(mesh->positions[corners[2]], mesh->positions[corners[0]])));
    first = unit(first);
    return (struct affine){.column = {first, vec3_cross(out, first), out}};
}

/* Each triangle turns the normals at its corners as it has itself turned, and they are averaged. */
static void turn_normals(const struct mesh *rest, struct mesh *posed) {
    memset(posed->normals, 0, rest->vertex_count * sizeof *posed->normals);
    for (uint32_t triangle = 0; triangle < rest->triangle_count; triangle++) {
        const uint32_t *corners = rest->triangles[triangle];
        struct affine from = frame_of(rest, corners), to = frame_of(posed, corners);
        for (int side = 0; side < 3; side++)
            posed->normals[corners[side]] = vec3_add(
                posed->normals[corners[side]],
                affine_direction(&to, affine_transposed(&from, rest->normals[corners[side]])));
    }
    for (uint32_t vertex = 0; vertex < rest->vertex_count; vertex++)
        posed->normals[vertex] = unit(posed->normals[vertex]);
}

static void pose_vertices(const struct deformer *deformer, const struct posture *posture,
                          const struct mesh *rest, struct mesh *posed) {
#pragma omp parallel for if (rest->vertex_count > MOST_SERIAL_VERTICES)
    for (uint32_t index = 0; index < rest->vertex_count; index++)
        pose_vertex(deformer, posture, rest, posed, index);
}

bool deformer_pose(const struct deformer *deformer, struct clip_time at,
                   struct morph_override override, bool is_smoothed, const struct mesh *rest,
                   struct mesh *posed) {
    struct posture posture = {array_create(deformer->joint_count + 1, sizeof *posture.palette),
                              array_create(deformer->morph_count, sizeof *posture.morph_weights)};
    bool has_memory = posture.palette && posture.morph_weights &&
                      fill_palette(deformer, at, rest->origin, posture.palette);
    for (const struct skin *skin = deformer->skins;
         has_memory && skin < deformer->skins + deformer->skin_count; skin++)
        fill_morph_weights(deformer, skin, at, override, posture.morph_weights + skin->first_morph);
    /* A box that stands in for the mesh has none of its vertices. */
    if (has_memory && rest->extras)
        pose_vertices(deformer, &posture, rest, posed);
    if (has_memory && is_smoothed && rest->normals)
        turn_normals(rest, posed);
    free(posture.palette);
    free(posture.morph_weights);
    return has_memory;
}
