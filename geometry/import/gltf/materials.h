/* The materials of a glTF file, and their textures. */
#ifndef GEOMETRY_IMPORT_GLTF_MATERIALS_H
#define GEOMETRY_IMPORT_GLTF_MATERIALS_H
#include "geometry/import/common/material_spec.h"
#include "geometry/import/gltf/document.h"

enum alpha_mode { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND };

/* What meshes and animations must know of a material, beyond its spec in the asset. */
struct gltf_material {
    struct material_spec *spec;
    size_t sets[MESH_COORDINATE_SET_COUNT]; /* the TEXCOORD that each set of its meshes holds */
    size_t set_count;
    enum alpha_mode alpha_mode;
    bool has_normal_map;
};

/* The asset gets one more at the end, for primitives that name none. */
bool gltf_read_materials(struct gltf *gltf);
/* For a material on vertices that have alpha. False if it ignores alpha. */
bool gltf_heed_vertex_alpha(struct gltf *gltf, uint32_t material_index);
#endif
