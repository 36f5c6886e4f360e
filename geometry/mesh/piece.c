#include "geometry/mesh/piece.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/mesh/assembly.h"

struct picking {
    uint32_t *sources; /* of each vertex of the piece, in the whole */
    uint32_t count;
    bool lacks_memory;
};

/* With the spare item that positions need. NULL if `items` is. */
static void *pick(struct picking *picking, const void *items, size_t size) {
    char *picked = items ? array_create((size_t)picking->count + 1, size) : NULL;
    picking->lacks_memory |= items && !picked;
    for (size_t index = 0; picked && index < picking->count; index++)
        memcpy(picked + index * size, (const char *)items + picking->sources[index] * size, size);
    return picked;
}

static bool take_triangles(const struct mesh *whole, const bool *is_kept, struct mesh *piece,
                           struct picking *picking) {
    size_t count = 0;
    for (uint32_t index = 0; index < whole->triangle_count; index++)
        count += is_kept[whole->triangle_materials[index]];
    uint32_t *places_plus_one = array_create(whole->vertex_count, sizeof *places_plus_one);
    piece->triangles = array_create(count, sizeof *piece->triangles);
    piece->triangle_materials = array_create(count, sizeof *piece->triangle_materials);
    bool has_memory = places_plus_one && piece->triangles && piece->triangle_materials;
    for (uint32_t index = 0; has_memory && index < whole->triangle_count; index++) {
        if (!is_kept[whole->triangle_materials[index]])
            continue;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = whole->triangles[index][corner];
            if (!places_plus_one[vertex]) {
                picking->sources[picking->count++] = vertex;
                places_plus_one[vertex] = picking->count;
            }
            piece->triangles[piece->triangle_count][corner] = places_plus_one[vertex] - 1;
        }
        piece->triangle_materials[piece->triangle_count++] = whole->triangle_materials[index];
    }
    free(places_plus_one);
    return has_memory;
}

static bool fill_piece(const struct mesh *whole, const bool *is_kept, struct mesh *piece,
                       struct picking *picking) {
    *piece = (struct mesh){.lower = whole->lower,
                           .upper = whole->upper,
                           .material_count = whole->material_count,
                           .colormap = whole->colormap,
                           .says_y_is_up = whole->says_y_is_up};
    memcpy(piece->origin, whole->origin, sizeof piece->origin);
    piece->materials = array_create(whole->material_count, sizeof *piece->materials);
    if (!piece->materials || !picking->sources || !take_triangles(whole, is_kept, piece, picking))
        return false;
    memcpy(piece->materials, whole->materials, whole->material_count * sizeof *piece->materials);
    piece->vertex_count = picking->count;
    piece->positions = pick(picking, whole->positions, sizeof *whole->positions);
    piece->normals = pick(picking, whole->normals, sizeof *whole->normals);
    piece->colors = pick(picking, whole->colors, sizeof *whole->colors);
    piece->coordinates = pick(picking, whole->coordinates, sizeof *whole->coordinates);
    piece->extras = pick(picking, whole->extras, sizeof *whole->extras);
    return piece->positions && !picking->lacks_memory && assembly_keep_used_materials(piece);
}

struct mesh *mesh_piece(const struct mesh *whole, const bool *is_kept, bool is_fitted) {
    struct picking picking = {.sources =
                                  array_create(whole->vertex_count, sizeof *picking.sources)};
    struct mesh *piece = malloc(sizeof *piece);
    bool is_made = piece && fill_piece(whole, is_kept, piece, &picking);
    free(picking.sources);
    if (!is_made) {
        mesh_destroy(piece);
        return NULL;
    }
    for (uint32_t vertex = 0; is_fitted && vertex < piece->vertex_count; vertex++) {
        vec3 position = piece->positions[vertex];
        piece->lower = vertex > 0 ? vec3_min(piece->lower, position) : position;
        piece->upper = vertex > 0 ? vec3_max(piece->upper, position) : position;
    }
    return piece;
}
