#include "geometry/import/gltf/skins.h"

#include "geometry/base/array.h"

enum { MOST_WEIGHT_SETS = 16, WEIGHTS_IN_A_SET = 4, MOST_JOINTS = 65536 };

struct weight_sets {
    const struct primitive *primitive;
    const struct accessor *joints[MOST_WEIGHT_SETS], *weights[MOST_WEIGHT_SETS];
    size_t count;
};

static bool find_sets(struct gltf *gltf, struct weight_sets *sets) {
    for (;; sets->count++) {
        char name[32];
        (void)snprintf(name, sizeof name, "JOINTS_%zu", sets->count);
        const struct accessor *joints = primitive_attribute(gltf, sets->primitive, name, TYPE_VEC4);
        if (!joints)
            return !gltf->has_failed;
        (void)snprintf(name, sizeof name, "WEIGHTS_%zu", sets->count);
        const json_t *attributes = json_object_get(sets->primitive->object, "attributes");
        if (sets->count == MOST_WEIGHT_SETS)
            return GLTF_FAIL(gltf, attributes, name,
                             "this is over the limit of %d weights a vertex",
                             MOST_WEIGHT_SETS * WEIGHTS_IN_A_SET);
        sets->joints[sets->count] = joints;
        sets->weights[sets->count] = primitive_attribute(gltf, sets->primitive, name, TYPE_VEC4);
        if (!sets->weights[sets->count])
            return GLTF_FAIL(gltf, attributes, name, "this must be given, as there are joints");
    }
}

/* One of a vertex's weights, and its joint. Zero for one that is unused, whose joint means nothing.
 */
static float read_weight(struct gltf *gltf, const struct weight_sets *sets, size_t vertex,
                         size_t slot, size_t *joint) {
    size_t set = slot / WEIGHTS_IN_A_SET, element = sets->primitive->elements[vertex];
    float weight = gltf_finite_number(gltf, sets->weights[set], element, slot % WEIGHTS_IN_A_SET);
    if (weight <= 0)
        return 0;
    float number = accessor_number(sets->joints[set], element, slot % WEIGHTS_IN_A_SET);
    if (number >= 0 && number < MOST_JOINTS) {
        *joint = (size_t)number;
        return weight;
    }
    gltf_report(gltf, sets->joints[set]->object, NULL, "the joint %g is not from 0 to %d",
                (double)number, MOST_JOINTS - 1);
    return 0;
}

/* A counting sort takes three passes: for the joints, for their counts, and to place the weights.
 */
static void make_pass(struct gltf *gltf, const struct weight_sets *sets,
                      struct influences *influences, struct asset_weight *sorted) {
    for (size_t vertex = 0; vertex < sets->primitive->vertex_count; vertex++)
        for (size_t slot = 0, joint = 0; slot < sets->count * WEIGHTS_IN_A_SET; slot++) {
            float weight = read_weight(gltf, sets, vertex, slot, &joint);
            if (weight == 0)
                continue;
            if (sorted)
                sorted[influences->ends[joint]++] = (struct asset_weight){(uint32_t)vertex, weight};
            else if (influences->ends)
                influences->ends[joint + 1]++;
            else if (joint >= influences->joint_count)
                influences->joint_count = joint + 1;
        }
}

bool gltf_read_influences(struct gltf *gltf, const struct primitive *primitive,
                          struct influences *influences) {
    struct weight_sets sets = {.primitive = primitive};
    *influences = (struct influences){.object = primitive->object};
    if (!find_sets(gltf, &sets) || sets.count == 0)
        return !gltf->has_failed;
    make_pass(gltf, &sets, influences, NULL);
    size_t count = influences->joint_count;
    size_t *ends = influences->ends = gltf_borrow(gltf, primitive->object, count + 1, sizeof *ends);
    if (!ends)
        return false;
    make_pass(gltf, &sets, influences, NULL);
    for (size_t joint = 0; joint < count; joint++)
        ends[joint + 1] += ends[joint];
    struct asset_weight *sorted = gltf_keep(gltf, primitive->object, ends[count], sizeof *sorted);
    if (sorted)
        make_pass(gltf, &sets, influences, sorted);
    influences->weights = sorted;
    return sorted;
}

/* The file holds it by columns. Without any, each is the identity. */
static struct transform read_inverse_bind(struct gltf *gltf, const struct accessor *matrices,
                                          size_t joint) {
    struct transform matrix = transform_identity();
    for (size_t cell = 0; matrices && cell < 12; cell++)
        matrix.row[cell % 3][cell / 3] =
            gltf_finite_number(gltf, matrices, joint, cell / 3 * 4 + cell % 3);
    return matrix;
}

bool gltf_add_joints(struct gltf *gltf, const json_t *skin, const struct influences *influences,
                     struct asset_mesh *mesh) {
    struct asset *asset = gltf->asset;
    const json_t *nodes = gltf_array(gltf, skin, "joints");
    const struct accessor *matrices = gltf_accessor(gltf, skin, "inverseBindMatrices", TYPE_MAT4);
    size_t count = influences->joint_count;
    if (gltf_require(gltf, skin, "joints") && count > json_array_size(nodes))
        gltf_report(gltf, influences->object, "attributes",
                    "the joint %zu is out of range, as the skin has %zu", count - 1,
                    json_array_size(nodes));
    if (matrices && matrices->count < json_array_size(nodes))
        gltf_report(gltf, skin, "inverseBindMatrices", "there are %zu for %zu joints",
                    matrices->count, json_array_size(nodes));
    if (!gltf_charge(gltf, skin, count, sizeof *asset->joints) ||
        !gltf_check_memory(
            gltf, ARRAY_RESERVE(asset->joints, gltf->joint_capacity, asset->joint_count + count)))
        return false;
    mesh->first_joint = asset->joint_count;
    for (size_t joint = 0, start = 0; joint < count; start = influences->ends[joint++]) {
        uint32_t node = gltf_index_at(gltf, nodes, joint, "nodes");
        if (node == ASSET_NONE)
            return false;
        if (influences->ends[joint] > start)
            asset->joints[asset->joint_count++] = (struct asset_joint){
                read_inverse_bind(gltf, matrices, joint), gltf->node_indices[node],
                influences->weights + start, influences->ends[joint] - start};
    }
    mesh->joint_count = asset->joint_count - mesh->first_joint;
    return !gltf->has_failed;
}
