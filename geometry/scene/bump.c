/* Bump maps by the surface gradient (Mikkelsen 2010), and normal maps in tangent space. */
#include "geometry/material/maps.h"
#include "geometry/scene/uv.h"

/* How far white stands above black, as a share of the picture's width on the surface. */
#define BUMP_DEPTH 0.01f
/* The width of the slope between a checker's squares, in texture space. */
#define CHECKER_BEVEL (1.0f / 64)
/* The same for letters, and the step over which a solid pattern's slope is taken: well within its
 * finest grain, and growing far from the origin, where floats are coarser. */
#define LETTER_BEVEL_TEXELS 4.0f
#define SOLID_STEP 2e-4f
/* The cosine of the furthest that a normal is bent. */
#define LEAST_UPRIGHTNESS 0.1f

/* Of a file's map, or else of a script's layer. */
static float height_at(const struct map *map, const struct layer *layer,
                       const struct footprint *footprint) {
    struct texel texel =
        layer ? layer_filter(layer, footprint) : texture_filter(map->texture, map->wrap, footprint);
    return vec3_mean(texel.color) * (layer ? texel.alpha : 1);
}

/* Central differences over the footprint, or over a texel if that is wider. */
static vec3 bump_slope(const struct map *map, const struct layer *layer, const struct uv *uv,
                       const vec3 axes[2]) {
    const struct texture *texture = map->texture;
    float texel[2] = {texture ? 1 / (float)texture_width(texture) : CHECKER_BEVEL,
                      texture ? 1 / (float)texture_height(texture) : CHECKER_BEVEL};
    for (int axis = 0; layer && layer->pattern == PATTERN_TEXT && axis < 2; axis++)
        texel[axis] *= LETTER_BEVEL_TEXELS * layer->text_box[axis];
    struct footprint footprint = uv_footprint(uv, axes);
    vec3 slope = vec3_all(0);
    for (int axis = 0; axis < 2; axis++) {
        float step = float_max(fabsf(footprint.sides[0][axis]), fabsf(footprint.sides[1][axis]));
        step = float_max(step, texel[axis]);
        struct footprint before = footprint, after = footprint;
        before.center[axis] -= step / 2;
        after.center[axis] += step / 2;
        float rise = height_at(map, layer, &after) - height_at(map, layer, &before);
        slope = vec3_add_scaled(slope, uv->gradients[axis], rise / step);
    }
    float density = sqrtf(vec3_length(vec3_cross(uv->gradients[0], uv->gradients[1])));
    return vec3_scale(slope, density > 0 ? map->strength * BUMP_DEPTH / density : 0);
}

static vec3 solid_bump_slope(const struct layer *layer, struct solid_place solid,
                             const vec3 axes[2]) {
    const vec3 *gradients = solid.gradients;
    float height = vec3_mean(solid_filter(layer, &solid, axes).color), area_square = 0;
    vec3 slope = vec3_all(0);
    for (int axis = 0; axis < 3; axis++) {
        struct solid_place ahead = solid;
        ahead.place.axis[axis] += SOLID_STEP * (1 + fabsf(solid.place.axis[axis]) / 16);
        float rise = vec3_mean(solid_filter(layer, &ahead, axes).color) - height;
        slope = vec3_add_scaled(slope, gradients[axis],
                                rise / (ahead.place.axis[axis] - solid.place.axis[axis]));
        vec3 area = vec3_cross(gradients[axis], gradients[(axis + 1) % 3]);
        area_square += vec3_dot(area, area);
    }
    return vec3_scale(slope,
                      area_square > 0 ? layer->mix * BUMP_DEPTH / sqrtf(sqrtf(area_square)) : 0);
}

static vec3 along_surface(vec3 direction, vec3 normal) {
    return vec3_add_scaled(direction, normal, -vec3_dot(direction, normal));
}

/* Along the surface, toward a picture's right and its top. */
struct tangent_frame {
    vec3 right, up;
};

static struct tangent_frame frame_of_uv(const struct uv *uv, vec3 normal) {
    vec3 up = vec3_normalize(along_surface(uv->gradients[1], normal));
    vec3 right = vec3_cross(up, normal);
    return (struct tangent_frame){
        vec3_dot(right, uv->gradients[0]) < 0 ? vec3_negate(right) : right, up};
}

/* A file's normal maps are baked for its own tangents, if it has any. */
static struct tangent_frame frame_of_file(const struct mesh *mesh, const struct mesh_point *spot,
                                          const struct uv *uv, vec3 normal) {
    const uint32_t *vertices = mesh->triangles[spot->triangle];
    float handedness = mesh->extras ? mesh->extras[vertices[0]].handedness : 0;
    if (handedness == 0)
        return frame_of_uv(uv, normal);
    vec3 right = vec3_scale(mesh->extras[vertices[0]].tangent, 1 - spot->u - spot->v);
    right = vec3_add_scaled(right, mesh->extras[vertices[1]].tangent, spot->u);
    right = vec3_add_scaled(right, mesh->extras[vertices[2]].tangent, spot->v);
    right = vec3_normalize(along_surface(right, normal));
    return (struct tangent_frame){right, vec3_scale(vec3_cross(normal, right), handedness)};
}

/* Red leans the normal toward the picture's right, and green toward its top. */
static vec3 normal_map_slope(const struct map *map, const struct uv *uv, const vec3 axes[2],
                             struct tangent_frame frame) {
    struct footprint footprint = uv_footprint(uv, axes);
    vec3 color = texture_filter(map->texture, map->wrap, &footprint).color;
    vec3 lean = vec3_subtract(vec3_scale(color, 2), vec3_all(1));
    return vec3_scale(vec3_add_scaled(vec3_scale(frame.right, lean.x), frame.up, lean.y),
                      -map->strength / float_max(lean.z, LEAST_UPRIGHTNESS));
}

static vec3 leaned(vec3 normal, vec3 slope) {
    slope = along_surface(slope, normal);
    float steepness = vec3_length(slope) * LEAST_UPRIGHTNESS;
    if (!isnormal(steepness))
        return normal;
    return vec3_normalize(vec3_add_scaled(normal, slope, -1 / float_max(steepness, 1)));
}

vec3 texturing_normal(const struct texturing *texturing, const struct mesh_point *spot,
                      vec3 normal) {
    struct uv uv = uv_at(texturing->mesh, 0, spot, true);
    vec3 slope = vec3_all(0);
    for (enum map_kind kind = MAP_BUMP; kind <= MAP_NORMAL; kind++) {
        const struct map *map = material_map(texturing->material, kind);
        if (!map)
            continue;
        struct uv own = uv_of_map(texturing->mesh, spot, &uv, map);
        slope = vec3_add(
            slope, kind == MAP_BUMP
                       ? bump_slope(map, NULL, &own, spot->axes)
                       : normal_map_slope(map, &own, spot->axes,
                                          frame_of_file(texturing->mesh, spot, &own, normal)));
    }
    for (uint32_t index = 0; texturing->layers && index < texturing->layers->count; index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (!layer_is_relief(layer->kind))
            continue;
        if (pattern_is_solid(layer->pattern)) {
            slope = vec3_add(
                slope,
                solid_bump_slope(layer, solid_place_at(texturing->mesh, spot, layer), spot->axes));
            continue;
        }
        struct uv own = uv_of_layer(&uv, layer);
        struct map map = {.texture = layer->texture, .strength = layer->mix};
        slope = vec3_add(slope,
                         layer->kind == LAYER_BUMP
                             ? bump_slope(&map, layer, &own, spot->axes)
                             : normal_map_slope(&map, &own, spot->axes, frame_of_uv(&own, normal)));
    }
    return leaned(normal, slope);
}

bool texturing_has_clearcoat_normal(const struct texturing *texturing) {
    return texturing->material->clearcoat > 0 &&
           material_map(texturing->material, MAP_CLEARCOAT_NORMAL);
}

vec3 texturing_clearcoat_normal(const struct texturing *texturing, const struct mesh_point *spot,
                                vec3 normal) {
    const struct map *map = &texturing->material->maps->maps[MAP_CLEARCOAT_NORMAL];
    struct uv uv = uv_at(texturing->mesh, map->coordinate_set, spot, true),
              own = uv_transformed(&uv, map->transform);
    return leaned(normal, normal_map_slope(map, &own, spot->axes,
                                           frame_of_file(texturing->mesh, spot, &own, normal)));
}
