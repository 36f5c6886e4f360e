#include "geometry/detail/wedges.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#include "geometry/base/array.h"

#define NO_INDEX UINT32_MAX

/* Vertex colours are cut into this many bands of about even lightness, whose borders are kept like
 * those of materials. Otherwise a flat picture would become two triangles. */
enum { BAND_BITS = 4, BAND_COUNT = 12 };
/* Lists at a point are searched only so far, or the hub of a vast fan would take for ever. */
enum { LONGEST_SEARCH = 64 };

/* 1 or -1 as its normals follow its winding or oppose it, and 0 if it is flat shaded. */
static int normal_sense(const struct mesh *mesh, uint32_t triangle) {
    if (!mesh->normals)
        return 0;
    const uint32_t *vertices = mesh->triangles[triangle];
    vec3 sum = vec3_all(0);
    for (int corner = 0; corner < 3; corner++)
        sum = vec3_add(sum, mesh->normals[vertices[corner]]);
    vec3 face = triangle_area_vector(mesh->positions[vertices[0]], mesh->positions[vertices[1]],
                                     mesh->positions[vertices[2]]);
    return vec3_equal(sum, vec3_all(0)) ? 0 : vec3_dot(sum, face) < 0 ? -1 : 1;
}

static uint64_t color_band(float linear) {
    return (uint64_t)(sqrtf(float_clamp(linear, 0, 1)) * BAND_COUNT);
}

/* Equal for triangles that may merge. */
static uint64_t triangle_kind(const struct mesh *mesh, uint32_t triangle) {
    uint64_t kind = (uint64_t)mesh->triangle_materials[triangle] << 2 |
                    (uint64_t)(normal_sense(mesh, triangle) + 1);
    const uint32_t *vertices = mesh->triangles[triangle];
    for (int channel = 0; mesh->colors && channel < 3; channel++) {
        float least = INFINITY, most = 0;
        for (int corner = 0; corner < 3; corner++) {
            least = float_min(least, mesh->colors[vertices[corner]].axis[channel]);
            most = float_max(most, mesh->colors[vertices[corner]].axis[channel]);
        }
        kind = (kind << BAND_BITS | color_band(least)) << BAND_BITS | color_band(most);
    }
    return kind;
}

static void find_points(struct wedges *wedges, const struct mesh *mesh, uint32_t *points) {
    struct meshopt_Stream streams[4] = {{mesh->positions, sizeof(vec3), sizeof(vec3)}};
    size_t stream_count = 1;
    if (mesh->colors)
        streams[stream_count++] = (struct meshopt_Stream){mesh->colors, sizeof(vec3), sizeof(vec3)};
    if (mesh->coordinates)
        streams[stream_count++] = (struct meshopt_Stream){
            mesh->coordinates, sizeof *mesh->coordinates, sizeof *mesh->coordinates};
    if (mesh->extras)
        streams[stream_count++] = (struct meshopt_Stream){
            mesh->extras->coordinates, sizeof mesh->extras->coordinates, sizeof *mesh->extras};
    meshopt_generateVertexRemapMulti(points, (const uint32_t *)mesh->triangles,
                                     (size_t)3 * mesh->triangle_count, mesh->vertex_count, streams,
                                     stream_count);
    for (uint32_t point = 0; point < mesh->vertex_count; point++)
        wedges->first_vertices[point] = NO_INDEX;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (points[vertex] == NO_INDEX)
            continue;
        wedges->next_vertices[vertex] = wedges->first_vertices[points[vertex]];
        wedges->first_vertices[points[vertex]] = vertex;
    }
}

/* `newest` is the last wedge made at the point. */
static bool add_corner(struct wedges *wedges, struct wedge wedge, const uint64_t *kinds,
                       uint32_t *newest) {
    uint32_t index = *newest;
    for (int tries = 0;
         index != NO_INDEX && kinds[wedges->items[index].triangle] != kinds[wedge.triangle];
         tries++)
        index = tries < LONGEST_SEARCH ? wedges->items[index].older : NO_INDEX;
    if (index == NO_INDEX) {
        if (!ARRAY_RESERVE(wedges->items, wedges->capacity, wedges->count + 1))
            return false;
        wedge.older = *newest;
        index = *newest = (uint32_t)wedges->count++;
        wedges->items[index] = wedge;
    }
    wedges->corners[wedges->corner_count++] = index;
    return true;
}

static bool add_triangles(struct wedges *wedges, const struct mesh *mesh, const uint32_t *points,
                          uint32_t *newest, uint64_t *kinds) {
    for (uint32_t point = 0; point < mesh->vertex_count; point++)
        newest[point] = NO_INDEX;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        kinds[triangle] = triangle_kind(mesh, triangle);
        for (int corner = 0; corner < 3 && !wedges_keep(wedges, mesh, triangle); corner++) {
            uint32_t vertex = mesh->triangles[triangle][corner];
            struct wedge wedge = {mesh->positions[vertex], points[vertex], triangle, NO_INDEX};
            if (!add_corner(wedges, wedge, kinds, &newest[wedge.point]))
                return false;
        }
    }
    return true;
}

bool wedges_build(struct wedges *wedges, const struct mesh *mesh) {
    uint32_t *points = array_create(mesh->vertex_count, sizeof *points),
             *newest = array_create(mesh->vertex_count, sizeof *newest);
    uint64_t *kinds = array_create(mesh->triangle_count, sizeof *kinds);
    wedges->corners = array_create(mesh->triangle_count, sizeof *mesh->triangles);
    wedges->first_vertices = array_create(mesh->vertex_count, sizeof(uint32_t));
    wedges->next_vertices = array_create(mesh->vertex_count, sizeof(uint32_t));
    bool has_memory = points && newest && kinds && wedges->corners && wedges->first_vertices &&
                      wedges->next_vertices;
    if (has_memory) {
        find_points(wedges, mesh, points);
        has_memory = add_triangles(wedges, mesh, points, newest, kinds);
    }
    free(points);
    free(newest);
    free(kinds);
    return has_memory;
}

void wedges_clear(struct wedges *wedges) {
    free(wedges->items);
    free(wedges->corners);
    free(wedges->first_vertices);
    free(wedges->next_vertices);
    *wedges = (struct wedges){0};
}

/* At a crease, the normal of the triangle's own side is the one nearest to its face. */
uint32_t wedges_vertex(const struct wedges *wedges, const struct mesh *mesh, uint32_t wedge,
                       vec3 face_normal) {
    uint32_t vertex = wedges->first_vertices[wedges->items[wedge].point], best = vertex;
    vec3 wanted = vec3_scale(face_normal, (float)normal_sense(mesh, wedges->items[wedge].triangle));
    float nearest = INFINITY;
    for (int tries = 0; mesh->normals && vertex != NO_INDEX && tries < LONGEST_SEARCH; tries++) {
        float distance = vec3_distance(mesh->normals[vertex], wanted);
        if (distance < nearest) {
            nearest = distance;
            best = vertex;
        }
        vertex = wedges->next_vertices[vertex];
    }
    return best;
}
