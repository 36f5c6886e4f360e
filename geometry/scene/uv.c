#include "geometry/scene/uv.h"

#include "geometry/texture/checker.h"
#include "geometry/texture/pattern.h"

/* Seen from outside, pictures stand upright on the sides and are never mirrored. The largest side
 * of the bounding box is one unit long. */
static struct uv box_uv(const struct mesh *mesh, vec3 point, vec3 normal) {
    int facing = vec3_largest_axis(vec3_abs(normal));
    int axes[2] = {facing == 0 ? 1 : 0, facing == 2 ? 1 : 2};
    bool is_reversed[2] = {(normal.axis[facing] < 0) != (facing == 1), false};
    float scale = 1 / vec3_largest(vec3_subtract(mesh->upper, mesh->lower));
    struct uv uv = {0};
    for (int index = 0; index < 2; index++) {
        int axis = axes[index];
        float start = (is_reversed[index] ? mesh->upper : mesh->lower).axis[axis];
        uv.gradients[index].axis[axis] = is_reversed[index] ? -scale : scale;
        uv.place[index] = (point.axis[axis] - start) * uv.gradients[index].axis[axis];
    }
    return uv;
}

/* False if the triangle has none. */
static bool find_coordinates(const struct mesh *mesh, int set, const uint32_t vertices[3],
                             const float *corners[3]) {
    if (set > 0 ? !mesh->extras : !mesh->coordinates)
        return false;
    bool has_some = false;
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = set > 0 ? mesh->extras[vertices[corner]].coordinates[set - 1]
                                  : mesh->coordinates[vertices[corner]];
        has_some = has_some || corners[corner][0] != 0 || corners[corner][1] != 0;
    }
    return has_some;
}

/* The projection of a posed mesh is that of its rest pose, so that the picture sticks. */
static void project_corners(const struct mesh *rest, uint32_t triangle, float places[3][2]) {
    vec3 normal = mesh_triangle_normal(rest, triangle);
    for (int corner = 0; corner < 3; corner++) {
        struct uv uv = box_uv(rest, rest->positions[rest->triangles[triangle][corner]], normal);
        places[corner][0] = uv.place[0];
        places[corner][1] = uv.place[1];
    }
}

/* Of the weights of a triangle's second and third corners, from its edges to them. */
static inline void find_weight_gradients(vec3 first, vec3 second, vec3 gradients[2]) {
    vec3 normal = vec3_cross(first, second);
    float square = vec3_dot(normal, normal);
    normal = vec3_scale(normal, isnormal(square) ? 1 / square : 0);
    gradients[0] = vec3_cross(second, normal);
    gradients[1] = vec3_cross(normal, first);
}

struct uv uv_at(const struct mesh *mesh, int set, const struct mesh_point *spot,
                bool wants_gradients) {
    const uint32_t *vertices = mesh->triangles[spot->triangle];
    const float *corners[3];
    bool is_projected = !find_coordinates(mesh, set, vertices, corners);
    vec3 weight_gradients[2] = {vec3_all(0), vec3_all(0)};
    if (is_projected || wants_gradients) {
        vec3 corner = mesh->positions[vertices[0]];
        vec3 first = vec3_subtract(mesh->positions[vertices[1]], corner);
        vec3 second = vec3_subtract(mesh->positions[vertices[2]], corner);
        if (is_projected && !mesh->rest)
            return box_uv(mesh,
                          vec3_add_scaled(vec3_add_scaled(corner, first, spot->u), second, spot->v),
                          vec3_cross(first, second));
        find_weight_gradients(first, second, weight_gradients);
    }
    float places[3][2];
    if (is_projected) {
        project_corners(mesh->rest, spot->triangle, places);
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = places[corner];
    }
    struct uv uv;
    for (int axis = 0; axis < 2; axis++) {
        float start = corners[0][axis];
        float first = corners[1][axis] - start;
        float second = corners[2][axis] - start;
        uv.place[axis] = start + first * spot->u + second * spot->v;
        uv.gradients[axis] =
            vec3_add_scaled(vec3_scale(weight_gradients[0], first), weight_gradients[1], second);
    }
    return uv;
}

/* The tiled picture is turned anticlockwise about the middle of texture space, and then moved. */
struct uv uv_of_layer(const struct uv *uv, const struct layer *layer) {
    float angle = layer->angle_degrees * (PI_F / 180);
    float cosine = angle == 0 ? 1 : cosf(angle), sine = angle == 0 ? 0 : sinf(angle);
    float across = 0.5f + layer->at[0], up = 0.5f + layer->at[1];
    const float *tile = layer->tile;
    const float transform[2][3] = {
        {tile[0] * cosine, tile[0] * sine, tile[0] * (0.5f - cosine * across - sine * up)},
        {-tile[1] * sine, tile[1] * cosine, tile[1] * (0.5f + sine * across - cosine * up)}};
    return uv_transformed(uv, transform);
}

static struct texel pattern_texel(const struct layer *layer, float share) {
    return (struct texel){vec3_blend(layer->colors[0], layer->colors[1], share), 1};
}

struct texel layer_filter(const struct layer *layer, const struct footprint *footprint) {
    static const enum texture_wrap repeat[2] = {WRAP_REPEAT, WRAP_REPEAT};
    if (layer->pattern == PATTERN_NONE)
        return layer->texture ? texture_filter(layer->texture, repeat, footprint)
                              : (struct texel){vec3_all(checker_filter(footprint)), 1};
    if (layer->pattern == PATTERN_TEXT)
        return (struct texel){layer->colors[0],
                              pattern_text(layer->texture, layer->text_box, footprint)};
    return pattern_texel(
        layer, layer->pattern == PATTERN_GRADIENT
                   ? pattern_gradient(footprint)
                   : pattern_solid(layer->pattern,
                                   &(struct solid_footprint){.sides = {vec3_all(INFINITY)}}));
}

static void find_edges(const struct mesh *mesh, uint32_t triangle, vec3 edges[2]) {
    const uint32_t *vertices = mesh->triangles[triangle];
    for (int edge = 0; edge < 2; edge++)
        edges[edge] =
            vec3_subtract(mesh->positions[vertices[1 + edge]], mesh->positions[vertices[0]]);
}

/* U is X, and V is both Y and Z, across the grain of wood. The angle turns about Z. */
struct solid_place solid_place_at(const struct mesh *mesh, const struct mesh_point *spot,
                                  const struct layer *layer) {
    const struct mesh *rest = mesh->rest ? mesh->rest : mesh;
    float scale = 1 / vec3_largest(vec3_subtract(rest->upper, rest->lower)),
          angle = layer->angle_degrees * (PI_F / 180);
    vec3 point =
        vec3_subtract(mesh_interpolate(rest, rest->positions, spot->triangle, spot->u, spot->v),
                      vec3_blend(rest->lower, rest->upper, 0.5f));
    point = vec3_subtract(vec3_scale(point, scale), vec3_make(layer->at[0], layer->at[1], 0));
    const vec3 rows[3] = {vec3_scale(vec3_make(cosf(angle), sinf(angle), 0), layer->tile[0]),
                          vec3_scale(vec3_make(-sinf(angle), cosf(angle), 0), layer->tile[1]),
                          vec3_make(0, 0, layer->tile[1])};
    vec3 edges[2], weight_gradients[2];
    find_edges(mesh, spot->triangle, edges);
    find_weight_gradients(edges[0], edges[1], weight_gradients);
    find_edges(rest, spot->triangle, edges);
    struct solid_place solid;
    for (int axis = 0; axis < 3; axis++) {
        solid.place.axis[axis] = vec3_dot(rows[axis], point);
        solid.gradients[axis] =
            vec3_add_scaled(vec3_scale(weight_gradients[0], scale * vec3_dot(rows[axis], edges[0])),
                            weight_gradients[1], scale * vec3_dot(rows[axis], edges[1]));
    }
    return solid;
}

struct texel solid_filter(const struct layer *layer, const struct solid_place *solid,
                          const vec3 axes[2]) {
    struct solid_footprint footprint = {.center = solid->place};
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < 3; axis++)
            footprint.sides[side].axis[axis] = vec3_dot(axes[side], solid->gradients[axis]);
    return pattern_texel(layer, pattern_solid(layer->pattern, &footprint));
}
