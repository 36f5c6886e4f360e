/* A material as a file describes it, before its textures are read. Every format that has more than
 * vertex colours fills one in, so that all follow the same rules. */
#ifndef GEOMETRY_IMPORT_COMMON_MATERIAL_SPEC_H
#define GEOMETRY_IMPORT_COMMON_MATERIAL_SPEC_H
#include "geometry/import/common/reader.h"
#include "geometry/material/maps.h"

#define MAX_SPECULAR_COLOR 1000.0f /* only keeps a damaged file's numbers sane */
#define MAX_EMISSION 1e12          /* far above any lamp, and its square still fits a float */

struct map_spec {
    char *name;        /* owned; NULL if there is no such map */
    struct span bytes; /* borrowed, of a picture inside the mesh file; else empty */
    struct place place;
    struct map map; /* but for its texture */
    bool is_blocky; /* as in struct texture_options */
};

struct material_spec {
    struct material material;
    struct map_spec maps[MAP_KIND_COUNT];
    /* Instead of multiplying it. */
    bool map_replaces_color, vertices_replace_color, map_replaces_emission;
    bool ignores_color_alpha;
    float cutoff; /* as in struct texture_options */
    bool is_double_sided;
    bool is_animated;    /* so any of its maps may come to matter */
    vec3 emission_color; /* with the strength, the factors of its emission, which clips drive */
    float emission_strength;

    struct {
        bool is_used;
        struct material material; /* once the list is loaded */
        uint32_t index;
    } forms[2]; /* in the builder: without and with vertex colours */
    struct material_spec *next_used;
};

/* The materials that faces use, in order. Starts zeroed. */
struct material_spec_list {
    struct material_spec *first, *last;
    size_t count;
};

struct material_spec material_spec_default(void);
void material_spec_clear(struct material_spec *spec);
/* Blender's "specular": 0.5 is the coat that the index gives, and 0 is none. */
void material_spec_set_specular_level(struct material_spec *spec, float level);
/* The builder's index for the material, which has its true values only once the list is finished.
 * With vertex colours it is another material. `spec` must stay where it is. */
bool material_spec_use(struct material_spec *spec, struct material_spec_list *list,
                       struct builder *builder, bool has_vertex_colors, uint32_t *index);
/* Puts it on the list, for a mesh that is made later. */
void material_spec_want(struct material_spec *spec, struct material_spec_list *list,
                        bool has_vertex_colors);
/* Reads the textures into a new store, which the caller owns even on failure. */
bool material_spec_list_load(const struct material_spec_list *list, struct reader *reader,
                             struct texture_store **textures);
/* Reads the textures, and gives them and the materials to the builder. */
bool material_spec_list_finish(const struct material_spec_list *list, struct reader *reader);
#endif
