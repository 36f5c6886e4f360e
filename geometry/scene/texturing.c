#include "geometry/scene/texturing.h"

#include "geometry/material/maps.h"
#include "geometry/scene/uv.h"

/* What a checker's dark squares leave of the colour beneath. */
#define DARK_SQUARE_SHARE 0.1f
/* One spot while it is textured. */
struct lookup {
    const struct mesh_point *spot;
    struct uv uv;
    const struct map *latest_map; /* and its texel, since two maps often share one picture */
    struct texel latest_texel;
};

static uint32_t layer_count(const struct texturing *texturing) {
    return texturing->layers ? texturing->layers->count : 0;
}

static const struct map *map_of(const struct material *material, enum map_kind kind) {
    return material->maps && material->maps->maps[kind].texture ? &material->maps->maps[kind]
                                                                : NULL;
}

static const struct map *color_map(const struct material *material) {
    return vec3_largest(material->vertex_color_share) > 0 ? map_of(material, MAP_COLOR) : NULL;
}

static bool has_own_picture(const struct material *material) {
    return color_map(material) || map_of(material, MAP_ALPHA);
}

/* The alpha of the lowest picture cuts the surface out. Those above it are transfers. */
static bool is_cut_out(const struct texturing *texturing) {
    if (has_own_picture(texturing->material))
        return map_of(texturing->material, MAP_ALPHA) != NULL;
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (layer->kind == LAYER_IMAGE)
            return layer->texture && texture_has_alpha(layer->texture);
    }
    return false;
}

unsigned texturing_variations(const struct texturing *texturing) {
    const struct material *material = texturing->material;
    unsigned kinds = 0;
    for (uint32_t index = 0; index < layer_count(texturing); index++)
        kinds |= 1u << texturing->layers->items[index].kind;
    if (!kinds && !material->maps)
        return 0;
    bool has_image = kinds & 1u << LAYER_IMAGE;
    bool has_lobe = vec3_largest(material->mirror) > 0 || material->transmission > 0 ||
                    material->is_metal_rough;
    bool has_lobe_map = kinds & 1u << LAYER_REFLECT || map_of(material, MAP_MIRROR) ||
                        map_of(material, MAP_ROUGH) || map_of(material, MAP_METAL);
    bool has_emission_map = has_image || map_of(material, MAP_EMISSION);
    bool has_bump =
        kinds & 1u << LAYER_BUMP || map_of(material, MAP_BUMP) || map_of(material, MAP_NORMAL);
    return (has_image || color_map(material) ? VARIES_COLOR : 0u) |
           (is_cut_out(texturing) ? VARIES_ALPHA : 0u) |
           (has_lobe && has_lobe_map ? VARIES_MIRROR : 0u) |
           (has_emission_map && vec3_largest(material->emission) > 0 ? VARIES_EMISSION : 0u) |
           (has_bump ? VARIES_NORMAL : 0u);
}

static struct lookup lookup_at(const struct mesh *mesh, const struct mesh_point *spot) {
    bool has_extent = vec3_largest(vec3_max(vec3_abs(spot->axes[0]), vec3_abs(spot->axes[1]))) > 0;
    return (struct lookup){.spot = spot, .uv = uv_at(mesh, spot, has_extent)};
}

static bool look_alike(const struct map *first, const struct map *second) {
    bool is_same = first->texture == second->texture;
    for (int axis = 0; axis < 2 && is_same; axis++)
        is_same = first->wrap[axis] == second->wrap[axis] &&
                  first->transform[axis][0] == second->transform[axis][0] &&
                  first->transform[axis][1] == second->transform[axis][1] &&
                  first->transform[axis][2] == second->transform[axis][2];
    return is_same;
}

/* White and opaque if there is no map. */
static inline struct texel sample_map(struct lookup *lookup, const struct map *map) {
    if (!map)
        return (struct texel){vec3_all(1), 1};
    if (!lookup->latest_map || !look_alike(lookup->latest_map, map)) {
        struct uv uv = uv_transformed(&lookup->uv, map->transform);
        struct footprint footprint = uv_footprint(&uv, lookup->spot->axes);
        lookup->latest_texel = texture_filter(map->texture, map->wrap, &footprint);
        lookup->latest_map = map;
    }
    return lookup->latest_texel;
}

static float sample_channel(struct lookup *lookup, const struct map *map) {
    return map ? float_min(sample_map(lookup, map).color.axis[map->channel], 1) : 1;
}

static struct texel sample_layer(const struct lookup *lookup, const struct layer *layer) {
    struct uv uv = uv_of_layer(&lookup->uv, layer);
    struct footprint footprint = uv_footprint(&uv, lookup->spot->axes);
    return layer_filter(layer, &footprint);
}

static vec3 at_most_one(vec3 color) {
    return vec3_min(color, vec3_all(1));
}

static vec3 vertex_color(const struct mesh *mesh, const struct mesh_point *spot) {
    if (!mesh->colors)
        return vec3_all(1);
    const uint32_t *vertices = mesh->triangles[spot->triangle];
    vec3 first = mesh->colors[vertices[0]];
    vec3 color = vec3_add_scaled(first, vec3_subtract(mesh->colors[vertices[1]], first), spot->u);
    color = vec3_add_scaled(color, vec3_subtract(mesh->colors[vertices[2]], first), spot->v);
    return vec3_max(color, vec3_all(0));
}

static void fold_in(struct material *material, vec3 color) {
    vec3 change = vec3_multiply(vec3_subtract(color, vec3_all(1)), material->vertex_color_share);
    material->color = at_most_one(vec3_multiply(material->color, vec3_add(vec3_all(1), change)));
    material->vertex_color_share = vec3_all(0);
}

/* The pictures laid so far. */
struct stack {
    bool is_empty;
    float coverage;
    vec3 color, emission; /* the latter multiplies the emission */
};

/* Porter and Duff's "over" (1984), except that the lowest picture takes the surface's place. */
static void lay_image(struct stack *stack, const struct layer *layer, struct texel texel) {
    float mix = float_clamp(layer->mix, 0, 1), laid = mix * texel.alpha;
    float beneath = stack->coverage * (1 - (stack->is_empty ? mix : laid));
    vec3 color = at_most_one(texel.color), emission = texel.color;
    if (!layer->texture) {
        float shade = DARK_SQUARE_SHARE + (1 - DARK_SQUARE_SHARE) * texel.color.x;
        color = vec3_scale(stack->color, shade);
        emission = vec3_scale(stack->emission, shade);
        laid = mix * stack->coverage;
    }
    stack->is_empty = false;
    stack->coverage = float_min(laid + beneath, 1);
    float share = laid > 0 ? laid / (laid + beneath) : 0;
    stack->color = vec3_blend(stack->color, color, share);
    stack->emission = vec3_blend(stack->emission, emission, share);
}

static struct stack lay_images(const struct texturing *texturing, struct lookup *lookup,
                               vec3 color) {
    struct stack stack = {.is_empty = !has_own_picture(texturing->material),
                          .coverage =
                              sample_map(lookup, map_of(texturing->material, MAP_ALPHA)).alpha,
                          .color = color,
                          .emission = vec3_all(1)};
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (layer->kind == LAYER_IMAGE)
            lay_image(&stack, layer, sample_layer(lookup, layer));
    }
    return stack;
}

static void texture_lobe(const struct texturing *texturing, struct lookup *lookup,
                         struct material *material) {
    if (!material->is_metal_rough && vec3_largest(material->mirror) == 0 &&
        material->transmission == 0)
        return;
    material->rough *= sample_channel(lookup, map_of(material, MAP_ROUGH));
    material->metal *= sample_channel(lookup, map_of(material, MAP_METAL));
    vec3 scale = at_most_one(sample_map(lookup, map_of(material, MAP_MIRROR)).color);
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (layer->kind != LAYER_REFLECT)
            continue;
        struct texel texel = sample_layer(lookup, layer);
        scale = vec3_blend(scale, vec3_multiply(scale, at_most_one(texel.color)),
                           float_clamp(layer->mix, 0, 1) * texel.alpha);
    }
    material->mirror = vec3_multiply(material->mirror, scale);
}

struct material texturing_material(const struct texturing *texturing,
                                   const struct mesh_point *spot) {
    struct material material = *texturing->material;
    vec3 tint = vertex_color(texturing->mesh, spot);
    if (!material.maps && layer_count(texturing) == 0) {
        fold_in(&material, tint);
        return material;
    }
    struct lookup lookup = lookup_at(texturing->mesh, spot);
    fold_in(&material, vec3_multiply(tint, sample_map(&lookup, color_map(&material)).color));
    struct stack stack = lay_images(texturing, &lookup, material.color);
    material.color = stack.color;
    if (stack.coverage < 1 && is_cut_out(texturing))
        material.alpha *= stack.coverage;
    texture_lobe(texturing, &lookup, &material);
    if (vec3_largest(material.emission) > 0) {
        vec3 own = sample_map(&lookup, map_of(&material, MAP_EMISSION)).color;
        material.emission = vec3_multiply(material.emission, vec3_multiply(own, stack.emission));
    }
    material.maps = NULL;
    return material;
}

float texturing_alpha(const struct texturing *texturing, const struct mesh_point *spot) {
    if (!is_cut_out(texturing))
        return texturing->material->alpha;
    struct lookup lookup = lookup_at(texturing->mesh, spot);
    return texturing->material->alpha * lay_images(texturing, &lookup, vec3_all(1)).coverage;
}

static float mean_channel(const struct map *map) {
    const struct footprint all = {.sides = {{8, 0}, {0, 8}}};
    return map ? float_min(texture_filter(map->texture, map->wrap, &all).color.axis[map->channel],
                           1)
               : 1;
}

struct material texturing_mean(const struct texturing *texturing) {
    struct material material = *texturing->material;
    material.rough *= mean_channel(map_of(&material, MAP_ROUGH));
    material.metal *= mean_channel(map_of(&material, MAP_METAL));
    return material;
}
