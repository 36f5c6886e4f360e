/* A material as a file describes it, before its textures are read. Every format that has more than
 * vertex colours fills one in, so that all follow the same rules. */
#ifndef GEOMETRY_MESH_DRAFT_H
#define GEOMETRY_MESH_DRAFT_H
#include "geometry/mesh/reader.h"
#include "geometry/texture/maps.h"

#define MAX_EMISSION 1e12

struct draft_map {
    char *name;        /* owned; NULL if there is no such map */
    struct span bytes; /* borrowed, of a picture inside the mesh file; else empty */
    struct place place;
    struct map map; /* but for its texture */
};

struct draft {
    struct material material;
    struct draft_map maps[MAP_KIND_COUNT];
    /* `color` is a base colour, to be shared out by material_set_metal. */
    bool is_base_color;
    float metal;
    /* Instead of multiplying it. */
    bool map_replaces_color, vertices_replace_color, map_replaces_emission;
    bool ignores_color_alpha;
    float cutoff; /* as in struct texture_options */

    struct {
        bool is_used;
        uint32_t index;
    } forms[2]; /* in the builder: without and with vertex colours */
    struct draft *next_used;
};

/* The drafts that faces use, in order. Starts zeroed. */
struct draft_list {
    struct draft *first, *last;
    size_t count;
};

struct draft draft_default(void);
void draft_clear(struct draft *draft);
/* The builder's index for the material, which has its true values only once the list is finished.
 * The corners of a painted one have colours. The draft must stay where it is. */
bool draft_use(struct draft *draft, struct draft_list *list, struct builder *builder,
               bool is_painted, uint32_t *index);
/* Reads the textures, and gives them and the materials to the builder. */
bool draft_list_finish(const struct draft_list *list, struct reader *reader);
#endif
