#include "geometry/scene/texturing.h"

#include "geometry/material/maps.h"
#include "geometry/scene/uv.h"

/* What a checker's dark squares leave of the colour beneath. */
#define DARK_SQUARE_SHARE 0.1f
/* A footprint this many pictures wide is filtered from the top of the pyramid. */
enum { WHOLE_PICTURE_SIDE = 8 };

enum {
    /* These need a mirror, metal, coat or glass to act on. */
    BASE_MAPS = 1 << MAP_MIRROR | 1 << MAP_METAL | 1 << MAP_ROUGH,
    BASE_LAYERS = 1 << LAYER_REFLECT | 1 << LAYER_METAL | 1 << LAYER_ROUGH,
    COAT_MAPS = 1 << MAP_SPECULAR | 1 << MAP_SPECULAR_COLOR,
    CLEARCOAT_MAPS = 1 << MAP_CLEARCOAT | 1 << MAP_CLEARCOAT_ROUGH,
    SHEEN_MAPS = 1 << MAP_SHEEN | 1 << MAP_SHEEN_ROUGH,
    LOBE_MAPS = BASE_MAPS | COAT_MAPS | CLEARCOAT_MAPS | SHEEN_MAPS | 1 << MAP_TRANSMISSION
};

/* One spot while it is textured. */
struct lookup {
    const struct mesh *mesh;
    const struct mesh_point *spot;
    struct uv uv;                 /* in the first set of coordinates */
    const struct map *latest_map; /* and its texel, since two maps often share one picture */
    struct texel latest_texel;
};

static uint32_t layer_count(const struct texturing *texturing) {
    return texturing->layers ? texturing->layers->count : 0;
}

/* A bit for each enum layer_kind. */
static unsigned layer_kinds(const struct texturing *texturing) {
    unsigned kinds = 0;
    for (uint32_t index = 0; index < layer_count(texturing); index++)
        kinds |= 1u << texturing->layers->items[index].kind;
    return kinds;
}

static const struct map *color_map(const struct material *material) {
    return vec3_largest(material->vertex_color_share) > 0 ? material_map(material, MAP_COLOR)
                                                          : NULL;
}

static bool has_own_picture(const struct material *material) {
    return color_map(material) || material_map(material, MAP_ALPHA);
}

/* The alpha of the lowest picture cuts the surface out. Those above it, and text, are transfers. */
static bool is_cut_out(const struct texturing *texturing) {
    if (has_own_picture(texturing->material))
        return material_map(texturing->material, MAP_ALPHA) != NULL;
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (layer->kind == LAYER_IMAGE)
            return layer->pattern == PATTERN_NONE && layer->texture &&
                   texture_has_alpha(layer->texture);
    }
    return false;
}

static bool has_base_lobe(const struct material *material) {
    return material->is_metal_rough || vec3_largest(material->mirror) > 0 ||
           material->transmission > 0;
}

/* Those of its maps of lobes that have something to act on. */
static unsigned lobe_maps(const struct material *material) {
    if (!(material->map_kinds & LOBE_MAPS))
        return 0;
    return material->map_kinds & ((has_base_lobe(material) ? BASE_MAPS : 0u) |
                                  (material->is_metal_rough ? COAT_MAPS : 0u) |
                                  (material->clearcoat > 0 ? CLEARCOAT_MAPS : 0u) |
                                  (vec3_largest(material->sheen) > 0 ? SHEEN_MAPS : 0u) |
                                  (material->transmission > 0 ? 1u << MAP_TRANSMISSION : 0u));
}

unsigned texturing_variations(const struct texturing *texturing) {
    const struct material *material = texturing->material;
    unsigned layers = layer_kinds(texturing), maps = material->map_kinds;
    bool has_image = layers & 1u << LAYER_IMAGE;
    bool has_holes =
        is_cut_out(texturing) || layers & 1u << LAYER_ALPHA || material->has_vertex_alpha;
    bool has_lobe_map = lobe_maps(material) || (layers & BASE_LAYERS && has_base_lobe(material));
    bool has_emission_map = has_image || layers & 1u << LAYER_LIGHT || maps & 1u << MAP_EMISSION;
    bool has_relief = layers & (1u << LAYER_BUMP | 1u << LAYER_NORMAL) ||
                      maps & (1u << MAP_BUMP | 1u << MAP_NORMAL) ||
                      texturing_has_clearcoat_normal(texturing);
    return (has_image || color_map(material) ? VARIES_COLOR : 0u) |
           (has_holes ? VARIES_ALPHA : 0u) | (has_lobe_map ? VARIES_MIRROR : 0u) |
           (has_emission_map && vec3_largest(material->emission) > 0 ? VARIES_EMISSION : 0u) |
           (has_relief ? VARIES_NORMAL : 0u);
}

static struct lookup lookup_at(const struct mesh *mesh, const struct mesh_point *spot) {
    bool has_extent = vec3_largest(vec3_max(vec3_abs(spot->axes[0]), vec3_abs(spot->axes[1]))) > 0;
    return (struct lookup){.mesh = mesh, .spot = spot, .uv = uv_at(mesh, 0, spot, has_extent)};
}

static bool look_alike(const struct map *first, const struct map *second) {
    bool is_same =
        first->texture == second->texture && first->coordinate_set == second->coordinate_set;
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
        struct uv uv = uv_of_map(lookup->mesh, lookup->spot, &lookup->uv, map);
        struct footprint footprint = uv_footprint(&uv, lookup->spot->axes);
        lookup->latest_texel = texture_filter(map->texture, map->wrap, &footprint);
        lookup->latest_map = map;
    }
    return lookup->latest_texel;
}

static struct texel sample_layer(const struct lookup *lookup, const struct layer *layer) {
    if (pattern_is_solid(layer->pattern)) {
        struct solid_place solid = solid_place_at(lookup->mesh, lookup->spot, layer);
        return solid_filter(layer, &solid, lookup->spot->axes);
    }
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
    return vec3_max(mesh_shown_color(mesh, color), vec3_all(0));
}

/* The share of the surface that is left by its vertices' alpha and by its pictures' `coverage`. */
static float with_vertex_alpha(const struct texturing *texturing, const struct mesh_point *spot,
                               float coverage) {
    const struct material *material = texturing->material;
    const struct vertex_extra *extras = texturing->mesh->extras;
    if (!material->has_vertex_alpha)
        return coverage;
    const uint32_t *vertices = texturing->mesh->triangles[spot->triangle];
    const float weights[3] = {1 - spot->u - spot->v, spot->u, spot->v};
    float alpha = 1;
    for (int corner = 0; extras && corner < 3; corner++)
        alpha -= weights[corner] * extras[vertices[corner]].transparency;
    alpha = float_clamp(alpha, 0, 1) * coverage;
    return material->vertex_cutoff > 0 ? (float)(alpha >= material->vertex_cutoff) : alpha;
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
static void lay_image(struct stack *stack, const struct layer *layer, struct texel texel,
                      vec3 tint) {
    float mix = float_clamp(layer->mix, 0, 1), laid = mix * texel.alpha;
    float beneath =
        stack->coverage * (1 - (stack->is_empty && layer->pattern != PATTERN_TEXT ? mix : laid));
    vec3 color = vec3_multiply(at_most_one(texel.color), tint), emission = texel.color;
    if (layer_is_checker(layer)) {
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
    struct stack stack = {
        .is_empty = !has_own_picture(texturing->material),
        .coverage = sample_map(lookup, material_map(texturing->material, MAP_ALPHA)).alpha,
        .color = color,
        .emission = vec3_all(1)};
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (layer->kind == LAYER_IMAGE)
            lay_image(&stack, layer, sample_layer(lookup, layer), texturing->material->tint);
    }
    return stack;
}

static float channel_of(struct texel texel, int channel) {
    return channel == MAP_CHANNEL_ALPHA ? texel.alpha : float_min(texel.color.axis[channel], 1);
}

static void apply_lobe_map(struct material *material, enum map_kind kind, struct texel texel) {
    float value = channel_of(texel, material->maps->maps[kind].channel);
    vec3 color = at_most_one(texel.color);
    switch (kind) {
    case MAP_MIRROR:
        material->mirror = vec3_multiply(material->mirror, color);
        break;
    case MAP_METAL:
        material->metal *= value;
        break;
    case MAP_ROUGH:
        material->rough = material->maps->maps[kind].is_gloss ? 1 - (1 - material->rough) * value
                                                              : material->rough * value;
        break;
    case MAP_SPECULAR:
        material->specular *= value;
        break;
    case MAP_SPECULAR_COLOR:
        material->specular_color = vec3_multiply(material->specular_color, color);
        break;
    case MAP_CLEARCOAT:
        material->clearcoat *= value;
        break;
    case MAP_CLEARCOAT_ROUGH:
        material->clearcoat_rough *= value;
        break;
    case MAP_SHEEN:
        material->sheen = vec3_multiply(material->sheen, color);
        break;
    case MAP_SHEEN_ROUGH:
        material->sheen_rough *= value;
        break;
    default:
        material->transmission *= value;
    }
}

/* Metal and roughness are read from glTF's channels, which suits grey and packed pictures alike. */
static void apply_lobe_layer(struct material *material, const struct layer *layer,
                             struct texel texel) {
    float share = float_clamp(layer->mix, 0, 1) * texel.alpha;
    if (layer->kind == LAYER_METAL)
        material->metal += (channel_of(texel, MAP_CHANNEL_BLUE) - material->metal) * share;
    else if (layer->kind == LAYER_ROUGH)
        material->rough += (channel_of(texel, MAP_CHANNEL_GREEN) - material->rough) * share;
    else
        material->mirror = vec3_multiply(material->mirror,
                                         vec3_blend(vec3_all(1), at_most_one(texel.color), share));
}

static enum map_kind lowest_kind(unsigned kinds) {
    return (enum map_kind)__builtin_ctz(kinds);
}

static void texture_lobes(const struct texturing *texturing, struct lookup *lookup,
                          struct material *material) {
    for (unsigned kinds = lobe_maps(material); kinds; kinds &= kinds - 1)
        apply_lobe_map(material, lowest_kind(kinds),
                       sample_map(lookup, &material->maps->maps[lowest_kind(kinds)]));
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (1u << layer->kind & BASE_LAYERS && has_base_lobe(texturing->material))
            apply_lobe_layer(material, layer, sample_layer(lookup, layer));
    }
}

/* The lowest picture of light takes the place of `tint`, so it is dark where it is clear. */
static vec3 lay_lights(const struct texturing *texturing, const struct lookup *lookup, vec3 tint) {
    bool is_lowest = true;
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (layer->kind != LAYER_LIGHT)
            continue;
        struct texel texel = sample_layer(lookup, layer);
        vec3 laid = vec3_blend(is_lowest ? vec3_all(0) : tint, texel.color, texel.alpha);
        tint = vec3_blend(tint, laid, float_clamp(layer->mix, 0, 1));
        is_lowest = false;
    }
    return tint;
}

/* The share of the surface that the pictures of alpha leave. */
static float lay_masks(const struct texturing *texturing, const struct lookup *lookup) {
    float left = 1;
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if (layer->kind != LAYER_ALPHA)
            continue;
        struct texel texel = sample_layer(lookup, layer);
        left *= 1 - float_clamp(layer->mix, 0, 1) *
                        (1 - (layer->texture ? texel.alpha : texel.color.x));
    }
    return left;
}

struct material texturing_material(const struct texturing *texturing,
                                   const struct mesh_point *spot) {
    struct material material = *texturing->material;
    vec3 tint = vertex_color(texturing->mesh, spot);
    if (!material.map_kinds && layer_count(texturing) == 0) {
        fold_in(&material, tint);
        material.alpha *= with_vertex_alpha(texturing, spot, 1);
        return material;
    }
    struct lookup lookup = lookup_at(texturing->mesh, spot);
    fold_in(&material, vec3_multiply(tint, sample_map(&lookup, color_map(&material)).color));
    struct stack stack = lay_images(texturing, &lookup, material.color);
    material.color = stack.color;
    material.alpha *= with_vertex_alpha(
        texturing, spot, stack.coverage < 1 && is_cut_out(texturing) ? stack.coverage : 1);
    material.alpha *= lay_masks(texturing, &lookup);
    texture_lobes(texturing, &lookup, &material);
    if (vec3_largest(material.emission) > 0) {
        vec3 own = sample_map(&lookup, material_map(&material, MAP_EMISSION)).color;
        material.emission = vec3_multiply(
            material.emission, lay_lights(texturing, &lookup, vec3_multiply(own, stack.emission)));
    }
    material.map_kinds = 0;
    material.maps = NULL;
    return material;
}

float texturing_alpha(const struct texturing *texturing, const struct mesh_point *spot) {
    float alpha = texturing->material->alpha;
    bool is_cut = is_cut_out(texturing);
    if (!is_cut && !(layer_kinds(texturing) & 1u << LAYER_ALPHA))
        return alpha * with_vertex_alpha(texturing, spot, 1);
    struct lookup lookup = lookup_at(texturing->mesh, spot);
    alpha *= with_vertex_alpha(texturing, spot,
                               is_cut ? lay_images(texturing, &lookup, vec3_all(1)).coverage : 1);
    return alpha * lay_masks(texturing, &lookup);
}

/* A mirror's maps are colours, like the colour map: they turn no lobe on or off. */
struct material texturing_mean(const struct texturing *texturing) {
    const struct footprint all = {.sides = {{WHOLE_PICTURE_SIDE, 0}, {0, WHOLE_PICTURE_SIDE}}};
    struct material material = *texturing->material;
    for (unsigned kinds = lobe_maps(&material) & ~(1u << MAP_MIRROR); kinds; kinds &= kinds - 1) {
        const struct map *map = &material.maps->maps[lowest_kind(kinds)];
        apply_lobe_map(&material, lowest_kind(kinds),
                       texture_filter(map->texture, map->wrap, &all));
    }
    for (uint32_t index = 0; index < layer_count(texturing); index++) {
        const struct layer *layer = &texturing->layers->items[index];
        if ((layer->kind == LAYER_METAL || layer->kind == LAYER_ROUGH) &&
            has_base_lobe(texturing->material))
            apply_lobe_layer(&material, layer, layer_filter(layer, &all));
    }
    return material;
}
