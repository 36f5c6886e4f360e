#include "geometry/detail/simplify.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/detail/wedges.h"

enum { BOX_VERTEX_COUNT = 8, BOX_TRIANGLE_COUNT = 12 };

/* With room for that many triangles, and no vertices yet. */
static struct mesh *create_like(const struct mesh *mesh, size_t triangle_capacity) {
    struct mesh *result = array_create(1, sizeof *result);
    if (!result)
        return NULL;
    *result = (struct mesh){
        .colormap = mesh->colormap,
        .origin = {mesh->origin[0], mesh->origin[1], mesh->origin[2]},
        .lower = mesh->lower,
        .upper = mesh->upper,
        .material_count = mesh->material_count,
        .triangles = array_create(triangle_capacity, sizeof *mesh->triangles),
        .triangle_materials = array_create(triangle_capacity, sizeof *mesh->triangle_materials),
        .materials = array_create(mesh->material_count, sizeof *mesh->materials)};
    if (!result->triangles || !result->triangle_materials || !result->materials) {
        mesh_destroy(result);
        return NULL;
    }
    memcpy(result->materials, mesh->materials, mesh->material_count * sizeof *mesh->materials);
    return result;
}

static void add_triangle(struct mesh *result, const uint32_t vertices[3], uint32_t material) {
    memcpy(result->triangles[result->triangle_count], vertices, sizeof *result->triangles);
    result->triangle_materials[result->triangle_count++] = material;
}

static void add_collapsed(struct mesh *result, const struct mesh *mesh, const struct wedges *wedges,
                          const uint32_t corners[3]) {
    const struct wedge *items = wedges->items;
    vec3 area = triangle_area_vector(items[corners[0]].position, items[corners[1]].position,
                                     items[corners[2]].position);
    if (vec3_equal(area, vec3_all(0)))
        return;
    uint32_t vertices[3];
    for (int corner = 0; corner < 3; corner++)
        vertices[corner] = wedges_vertex(wedges, mesh, corners[corner], vec3_normalize(area));
    add_triangle(result, vertices, mesh->triangle_materials[items[corners[0]].triangle]);
}

/* NULL for NULL. The copy has one spare item. */
static void *copy_used(const void *items, size_t item_size, const struct mesh *mesh,
                       const uint32_t *new_indices, size_t used_count) {
    void *copy = items ? array_create(used_count + 1, item_size) : NULL;
    if (copy)
        meshopt_remapVertexBuffer(copy, items, mesh->vertex_count, item_size, new_indices);
    return copy;
}

/* The result's triangles still name the vertices of `mesh`. */
static bool copy_vertices(struct mesh *result, const struct mesh *mesh, bool keeps_all) {
    uint32_t *new_indices = array_create(mesh->vertex_count, sizeof *new_indices),
             *corners = (uint32_t *)result->triangles;
    if (!new_indices)
        return false;
    size_t corner_count = (size_t)3 * result->triangle_count, count = mesh->vertex_count;
    for (uint32_t vertex = 0; keeps_all && vertex < count; vertex++)
        new_indices[vertex] = vertex;
    if (!keeps_all)
        count = meshopt_optimizeVertexFetchRemap(new_indices, corners, corner_count, count);
    meshopt_remapIndexBuffer(corners, corners, corner_count, new_indices);
    result->vertex_count = (uint32_t)count;
    result->positions = copy_used(mesh->positions, sizeof(vec3), mesh, new_indices, count);
    result->normals = copy_used(mesh->normals, sizeof(vec3), mesh, new_indices, count);
    result->colors = copy_used(mesh->colors, sizeof(vec3), mesh, new_indices, count);
    result->coordinates =
        copy_used(mesh->coordinates, sizeof *mesh->coordinates, mesh, new_indices, count);
    result->extras = copy_used(mesh->extras, sizeof *mesh->extras, mesh, new_indices, count);
    free(new_indices);
    return result->positions && !result->extras == !mesh->extras &&
           !result->normals == !mesh->normals && !result->colors == !mesh->colors &&
           !result->coordinates == !mesh->coordinates;
}

#if MESHOPTIMIZER_VERSION < 180
/* These releases have no option to lock borders, but never move a place that has three wedges. */
static bool pin_kept_corners(struct wedges *wedges, const struct mesh *mesh) {
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (int pin = 0; pin < 2 * 3 && wedges_keep(wedges, mesh, triangle); pin++) {
            if (!ARRAY_RESERVE(wedges->items, wedges->capacity, wedges->count + 1))
                return false;
            wedges->items[wedges->count++] =
                (struct wedge){.position = mesh->positions[mesh->triangles[triangle][pin % 3]]};
        }
    return true;
}
#endif

/* In place. Where triangles have been left out, the holes' borders are locked, so no crack opens.
 */
static void collapse(struct wedges *wedges, float error, uint32_t triangle_count,
                     uint32_t kept_count) {
    size_t wanted = triangle_count > kept_count ? (size_t)3 * (triangle_count - kept_count) : 0;
    if (wedges->corner_count <= wanted)
        return;
    const float *positions = wedges->items->position.axis;
    float extent = meshopt_simplifyScale(positions, wedges->count, sizeof(struct wedge));
    wedges->corner_count =
        meshopt_simplify(wedges->corners, wedges->corners, wedges->corner_count, positions,
                         wedges->count, sizeof(struct wedge), wanted, float_min(error / extent, 1),
#if MESHOPTIMIZER_VERSION >= 180
                         kept_count ? meshopt_SimplifyLockBorder : 0,
#endif
                         NULL);
}

static struct mesh *rebuild(const struct mesh *mesh, struct wedges *wedges, float error,
                            uint32_t triangle_count) {
    uint32_t kept_count = mesh->triangle_count - (uint32_t)(wedges->corner_count / 3);
#if MESHOPTIMIZER_VERSION < 180
    if (!pin_kept_corners(wedges, mesh))
        return NULL;
#endif
    collapse(wedges, error, triangle_count, kept_count);
    struct mesh *result = create_like(mesh, wedges->corner_count / 3 + kept_count);
    if (!result)
        return NULL;
    result->is_sphere = mesh->is_sphere;
    for (uint32_t triangle = 0; kept_count && triangle < mesh->triangle_count; triangle++)
        if (wedges_keep(wedges, mesh, triangle))
            add_triangle(result, mesh->triangles[triangle], mesh->triangle_materials[triangle]);
    for (size_t first = 0; first < wedges->corner_count; first += 3)
        add_collapsed(result, mesh, wedges, &wedges->corners[first]);
    return result;
}

static struct mesh *simplify(const struct mesh *mesh, const bool *is_kept, float error,
                             uint32_t triangle_count, bool keeps_vertices) {
    struct wedges wedges = {.is_kept = is_kept};
    struct mesh *result =
        wedges_build(&wedges, mesh) ? rebuild(mesh, &wedges, error, triangle_count) : NULL;
    wedges_clear(&wedges);
    if (result && copy_vertices(result, mesh, keeps_vertices))
        return result;
    mesh_destroy(result);
    return NULL;
}

struct mesh *simplify_mesh(const struct mesh *mesh, float error, uint32_t triangle_count) {
    return simplify(mesh, NULL, error, triangle_count, false);
}

struct mesh *simplify_triangles(const struct mesh *mesh, const bool *is_kept, float error,
                                uint32_t triangle_count) {
    return simplify(mesh, is_kept, error, triangle_count, true);
}

/* Of one material. */
struct coverage {
    double area, color_sum[3];
};

/* Returns the material with most area. */
static uint32_t measure_coverage(const struct mesh *mesh, struct coverage *coverages) {
    uint32_t widest = mesh->triangle_materials[0];
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *vertices = mesh->triangles[triangle];
        struct coverage *coverage = &coverages[mesh->triangle_materials[triangle]];
        double area = vec3_length(triangle_area_vector(mesh->positions[vertices[0]],
                                                       mesh->positions[vertices[1]],
                                                       mesh->positions[vertices[2]]));
        coverage->area += area;
        for (int index = 0; mesh->colors && index < 9; index++)
            coverage->color_sum[index % 3] +=
                area / 3 * mesh->colors[vertices[index / 3]].axis[index % 3];
        if (coverage->area > coverages[widest].area)
            widest = mesh->triangle_materials[triangle];
    }
    return widest;
}

/* Bit `axis` of a vertex's number puts it on the upper side. A flat box has one face. */
static void add_box_faces(struct mesh *box, uint32_t material) {
    vec3 size = vec3_subtract(box->upper, box->lower);
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t axis = face / 2, is_upper = face % 2;
        uint32_t across = (axis + 2 - is_upper) % 3, up = (axis + 1 + is_upper) % 3;
        if (size.axis[across] == 0 || size.axis[up] == 0 || (size.axis[axis] == 0 && !is_upper))
            continue;
        uint32_t first = is_upper << axis, opposite = first | 1u << across | 1u << up;
        add_triangle(box, (uint32_t[]){first, first | 1u << across, opposite}, material);
        add_triangle(box, (uint32_t[]){first, opposite, first | 1u << up}, material);
    }
}

static bool fill_box(struct mesh *box, const struct mesh *mesh, struct coverage *coverages) {
    box->vertex_count = BOX_VERTEX_COUNT;
    box->positions = array_create(BOX_VERTEX_COUNT + 1, sizeof(vec3));
    box->colors = mesh->colors ? array_create(BOX_VERTEX_COUNT, sizeof(vec3)) : NULL;
    if (!box->positions || !box->colors != !mesh->colors)
        return false;
    uint32_t material = measure_coverage(mesh, coverages);
    const struct coverage *widest = &coverages[material];
    for (int vertex = 0; vertex < BOX_VERTEX_COUNT; vertex++)
        for (int axis = 0; axis < 3; axis++) {
            box->positions[vertex].axis[axis] =
                (vertex >> axis & 1 ? box->upper : box->lower).axis[axis];
            if (box->colors && widest->area > 0)
                box->colors[vertex].axis[axis] = (float)(widest->color_sum[axis] / widest->area);
        }
    add_box_faces(box, material);
    return true;
}

struct mesh *simplify_to_box(const struct mesh *mesh) {
    struct mesh *box = create_like(mesh, BOX_TRIANGLE_COUNT);
    struct coverage *coverages = array_create(mesh->material_count, sizeof *coverages);
    if (!box || !coverages || !fill_box(box, mesh, coverages)) {
        mesh_destroy(box);
        box = NULL;
    }
    free(coverages);
    return box;
}
