#include "geometry/import/common/material_spec.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/material/texture_store.h"

/* Of a picture's mean colour. A flat normal map is (0.5, 0.5, 1), and steep relief lowers its blue;
 * a grey picture may have a slight tint from compression. */
#define NORMAL_MAP_LEAST_BLUE 0.7f
#define NORMAL_MAP_LEAST_BLUE_LEAD 0.15f
#define HEIGHT_MAP_MOST_TINT 0.02f
/* A footprint this many pictures wide is filtered from the top of the pyramid. */
enum { WHOLE_PICTURE_SIDE = 8 };

struct material_spec material_spec_default(void) {
    struct material_spec spec = {.material = material_default()};
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++)
        spec.maps[kind].map = map_default();
    return spec;
}

void material_spec_clear(struct material_spec *spec) {
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++) {
        free(spec->maps[kind].name);
        spec->maps[kind].name = NULL;
    }
}

void material_spec_set_specular_level(struct material_spec *spec, float level) {
    spec->material.specular = level > 0 ? 1 : 0;
    spec->material.specular_color = vec3_all(2 * level);
}

void material_spec_want(struct material_spec *spec, struct material_spec_list *list,
                        bool has_vertex_colors) {
    if (!spec->forms[0].is_used && !spec->forms[1].is_used) {
        *(list->last ? &list->last->next_used : &list->first) = spec;
        list->last = spec;
        list->count++;
    }
    spec->forms[has_vertex_colors].is_used = true;
}

bool material_spec_use(struct material_spec *spec, struct material_spec_list *list,
                       struct builder *builder, bool has_vertex_colors, uint32_t *index) {
    if (!spec->forms[has_vertex_colors].is_used) {
        struct material stand_in = {.vertex_color_share = vec3_all(has_vertex_colors ? 1 : 0)};
        material_spec_want(spec, list, has_vertex_colors);
        if (!builder_add_material(builder, stand_in, &spec->forms[has_vertex_colors].index))
            return false;
    }
    *index = spec->forms[has_vertex_colors].index;
    return true;
}

static struct texture_options options_for(const struct material_spec *spec, int kind) {
    bool is_blocky = spec->maps[kind].is_blocky;
    if (kind == MAP_ALPHA)
        return (struct texture_options){TEXTURE_OPACITY, spec->cutoff, is_blocky, false};
    if (kind == MAP_COLOR && !spec->ignores_color_alpha)
        return (struct texture_options){TEXTURE_COLOR, spec->cutoff, is_blocky, false};
    if (spec->maps[kind].map.channel == MAP_CHANNEL_ALPHA)
        return (struct texture_options){TEXTURE_COLOR, 0, is_blocky, false};
    bool is_color = kind == MAP_COLOR || kind == MAP_MIRROR || kind == MAP_EMISSION ||
                    kind == MAP_SPECULAR_COLOR || kind == MAP_SHEEN;
    return (struct texture_options){is_color ? TEXTURE_OPAQUE_COLOR : TEXTURE_DATA, 0, is_blocky,
                                    false};
}

/* A picture that could make no difference is not read. */
static bool matters(const struct material_spec *spec, int kind) {
    const struct material *material = &spec->material;
    bool has_mirror = vec3_largest(material->mirror) > 0;
    switch (kind) {
    case MAP_ALPHA: /* the colour's own picture cuts by its alpha, and is never a mask */
        return spec->ignores_color_alpha || !spec->maps[MAP_COLOR].name ||
               strcmp(spec->maps[MAP_ALPHA].name, spec->maps[MAP_COLOR].name) != 0;
    case MAP_MIRROR:
        return has_mirror;
    case MAP_METAL:
        return material->metal > 0;
    case MAP_ROUGH:
        return (material->rough > 0 || spec->maps[kind].map.is_gloss) &&
               (has_mirror || material->is_metal_rough || material->transmission > 0);
    case MAP_SPECULAR:
    case MAP_SPECULAR_COLOR:
        return material->is_metal_rough && material->specular > 0;
    case MAP_CLEARCOAT:
    case MAP_CLEARCOAT_ROUGH:
    case MAP_CLEARCOAT_NORMAL:
        return material->clearcoat > 0;
    case MAP_SHEEN:
    case MAP_SHEEN_ROUGH:
        return vec3_largest(material->sheen) > 0;
    case MAP_TRANSMISSION:
        return material->transmission > 0;
    case MAP_EMISSION:
        return spec->map_replaces_emission || vec3_largest(material->emission) > 0;
    default:
        return true;
    }
}

static bool request_maps(const struct material_spec *spec, bool are_blank,
                         struct texture_store *store, struct material_maps *maps) {
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++) {
        const struct map_spec *map = &spec->maps[kind];
        struct texture_request request = {map->name, map->bytes, map->place,
                                          options_for(spec, kind)};
        request.options.is_blank = are_blank;
        maps->maps[kind] = map->map;
        if (map->name && (spec->is_animated || matters(spec, kind)) &&
            !texture_store_request(store, request, &maps->maps[kind].texture))
            return false;
    }
    return true;
}

static vec3 mean_color(const struct map *map) {
    struct footprint all = {.sides = {{WHOLE_PICTURE_SIDE, 0}, {0, WHOLE_PICTURE_SIDE}}};
    return texture_filter(map->texture, map->wrap, &all).color;
}

/* Exporters put a normal map where a height map belongs, and the reverse. Heights are grey, and
 * normals, which mostly point straight out, are blue. */
static void sort_out_bumps(struct map maps[MAP_KIND_COUNT]) {
    if (!maps[MAP_BUMP].texture == !maps[MAP_NORMAL].texture)
        return;
    int given = maps[MAP_BUMP].texture ? MAP_BUMP : MAP_NORMAL;
    struct map map = maps[given];
    vec3 mean = mean_color(&map);
    bool is_blue = mean.z > NORMAL_MAP_LEAST_BLUE &&
                   mean.z - float_max(mean.x, mean.y) > NORMAL_MAP_LEAST_BLUE_LEAD;
    bool is_grey = fabsf(mean.x - mean.z) + fabsf(mean.y - mean.z) < HEIGHT_MAP_MOST_TINT;
    maps[given].texture = NULL;
    maps[is_blue ? MAP_NORMAL : is_grey ? MAP_BUMP : given] = map;
}

static unsigned kinds_with_textures(const struct material_maps *maps) {
    unsigned kinds = 0;
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++)
        kinds |= maps->maps[kind].texture ? 1u << kind : 0;
    return kinds;
}

static void settle_maps(struct map maps[MAP_KIND_COUNT]) {
    if (!maps[MAP_ALPHA].texture)
        maps[MAP_ALPHA] = maps[MAP_COLOR];
    if (maps[MAP_ALPHA].texture && !texture_has_alpha(maps[MAP_ALPHA].texture))
        maps[MAP_ALPHA].texture = NULL;
    sort_out_bumps(maps);
}

static struct material make_material(const struct material_spec *spec, bool has_vertex_colors,
                                     struct material_maps *maps) {
    struct material material = spec->material;
    settle_maps(maps->maps);
    bool has_color_map = maps->maps[MAP_COLOR].texture != NULL;
    if ((has_color_map && spec->map_replaces_color) ||
        (has_vertex_colors && spec->vertices_replace_color))
        material.color = vec3_all(1);
    material.vertex_color_share = vec3_all(has_vertex_colors || has_color_map ? 1 : 0);
    if (spec->map_replaces_emission && maps->maps[MAP_EMISSION].texture)
        material.emission = vec3_all(1);
    material.emits_behind =
        spec->is_double_sided && (spec->is_animated || vec3_largest(material.emission) > 0);
    material.map_kinds = kinds_with_textures(maps);
    material.maps = material.map_kinds ? maps : NULL;
    return material;
}

bool material_spec_list_load(const struct material_spec_list *list, struct reader *reader,
                             struct texture_store **textures) {
    struct texture_store *store = *textures = texture_store_create(2 * list->count);
    if (!store)
        return error_out_of_memory(reader->err);
    size_t slot = 0;
    for (const struct material_spec *spec = list->first; spec; spec = spec->next_used)
        for (int form = 0; form < 2; form++)
            if (spec->forms[form].is_used && !request_maps(spec, reader->skips_pictures, store,
                                                           texture_store_maps(store, slot++)))
                return error_out_of_memory(reader->err);
    if (!texture_store_load(store, reader->inputs, reader->messages, reader->err))
        return false;
    slot = 0;
    for (struct material_spec *spec = list->first; spec; spec = spec->next_used)
        for (int form = 0; form < 2; form++)
            if (spec->forms[form].is_used)
                spec->forms[form].material =
                    make_material(spec, form, texture_store_maps(store, slot++));
    return true;
}

bool material_spec_list_finish(const struct material_spec_list *list, struct reader *reader) {
    struct texture_store *store = NULL;
    bool is_loaded = material_spec_list_load(list, reader, &store);
    builder_give_textures(reader->builder, store);
    for (const struct material_spec *spec = list->first; is_loaded && spec; spec = spec->next_used)
        for (int form = 0; form < 2; form++)
            if (spec->forms[form].is_used)
                builder_set_material(reader->builder, spec->forms[form].index,
                                     spec->forms[form].material);
    return is_loaded;
}
