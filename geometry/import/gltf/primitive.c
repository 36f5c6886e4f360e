#include "geometry/import/gltf/primitive.h"

#include <stdlib.h>

#include "geometry/import/gltf/buffers.h"
#include "geometry/import/gltf/draco.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };
/* About what Draco holds for each while it decodes. */
enum { DRACO_VERTEX_SIZE = 64, DRACO_TRIANGLE_SIZE = 64 };

static const json_t *draco_of(struct gltf *gltf, const struct primitive *primitive) {
    return gltf_extension(gltf, primitive->object, "KHR_draco_mesh_compression");
}

static bool open_draco(struct gltf *gltf, struct primitive *primitive, struct accessor *indices) {
    const json_t *packing = draco_of(gltf, primitive);
    struct span bytes =
        gltf_view_bytes(gltf, gltf_required_index(gltf, packing, "bufferView", "bufferViews"));
    struct draco_counts counts;
    if (!bytes.begin || !draco_peek(bytes.begin, span_length(bytes), &counts))
        return GLTF_FAIL(gltf, packing, NULL, "the data is not a Draco mesh of version 2.2");
    if (!gltf_charge(gltf, packing, counts.vertex_count, DRACO_VERTEX_SIZE) ||
        !gltf_charge(gltf, packing, counts.triangle_count, DRACO_TRIANGLE_SIZE))
        return false;
    primitive->draco = draco_decode(bytes.begin, span_length(bytes), &counts);
    if (!primitive->draco)
        return GLTF_FAIL(gltf, packing, NULL, "the Draco data is damaged");
    char *numbers = gltf_borrow(gltf, packing, 3 * counts.triangle_count, sizeof(uint32_t));
    if (!numbers)
        return false;
    draco_copy_indices(primitive->draco, numbers);
    *indices = (struct accessor){.object = packing,
                                 .bytes = numbers,
                                 .count = 3 * counts.triangle_count,
                                 .stride = sizeof(uint32_t),
                                 .width = 1,
                                 .component = COMPONENT_UNSIGNED_INT};
    primitive->element_count = counts.vertex_count;
    return true;
}

static float divisor_of(const struct accessor *accessor) {
    static const float largest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    return accessor->is_normalized && accessor->component <= COMPONENT_UNSIGNED_SHORT
               ? largest[accessor->component - COMPONENT_BYTE]
               : 1;
}

static const struct accessor *unpack_attribute(struct gltf *gltf, const struct primitive *primitive,
                                               const struct accessor *declared,
                                               const json_t *identifiers, const char *name) {
    size_t identifier = gltf_size(gltf, identifiers, name), size = declared->width * sizeof(float);
    struct accessor *accessor = gltf_borrow(gltf, identifiers, 1, sizeof *accessor);
    char *bytes = gltf_borrow(gltf, identifiers, primitive->element_count, size);
    if (!accessor || !bytes)
        return NULL;
    *accessor = (struct accessor){.object = declared->object,
                                  .bytes = bytes,
                                  .count = primitive->element_count,
                                  .stride = size,
                                  .width = declared->width,
                                  .component = COMPONENT_FLOAT};
    if (identifier <= UINT32_MAX &&
        draco_copy_attribute(primitive->draco, (uint32_t)identifier, declared->width,
                             divisor_of(declared), bytes))
        return accessor;
    gltf_report(gltf, identifiers, name, "the Draco data has no attribute %zu", identifier);
    return NULL;
}

static const struct accessor *find_matching(struct gltf *gltf, const struct primitive *primitive,
                                            const json_t *holder, const char *name,
                                            unsigned types) {
    const struct accessor *accessor = gltf_accessor(gltf, holder, name, types);
    if (!accessor || accessor->count == primitive->element_count)
        return accessor;
    gltf_report(gltf, holder, name, "it has %zu elements, but there are %zu positions",
                accessor->count, primitive->element_count);
    return NULL;
}

const struct accessor *primitive_attribute(struct gltf *gltf, const struct primitive *primitive,
                                           const char *name, unsigned types) {
    const json_t *attributes = gltf_object(gltf, primitive->object, "attributes");
    const json_t *identifiers = gltf_object(gltf, draco_of(gltf, primitive), "attributes");
    if (!json_object_get(identifiers, name))
        return find_matching(gltf, primitive, attributes, name, types);
    const struct accessor *declared = gltf_accessor(gltf, attributes, name, types);
    return declared ? unpack_attribute(gltf, primitive, declared, identifiers, name) : NULL;
}

const struct accessor *primitive_shifts(struct gltf *gltf, const struct primitive *primitive,
                                        const json_t *target, const char *name) {
    return find_matching(gltf, primitive, target, name, TYPE_VEC3);
}

/* Every other triangle of a strip is turned, so that all face one way. */
static size_t corner_place(size_t mode, size_t triangle, size_t corner) {
    if (mode == MODE_STRIP)
        return triangle + (triangle % 2 && corner > 0 ? 3 - corner : corner);
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    return 3 * triangle + corner;
}

/* `vertices` holds, for each element, its vertex plus one. */
static bool fill_faces(struct gltf *gltf, struct primitive *primitive, size_t mode,
                       const struct accessor *indices, uint32_t *faces, uint32_t *vertices) {
    for (size_t triangle = 0; triangle < primitive->face_number_count / 4; triangle++) {
        *faces++ = 3;
        for (size_t corner = 0; corner < 3; corner++) {
            size_t place = corner_place(mode, triangle, corner);
            size_t element = indices ? accessor_whole(indices, place, 0) : place;
            if (element >= primitive->element_count)
                return GLTF_FAIL(gltf, primitive->object, "indices",
                                 "the index %zu is out of range, as there are %zu vertices",
                                 element, primitive->element_count);
            if (!vertices[element]) {
                primitive->elements[primitive->vertex_count++] = (uint32_t)element;
                vertices[element] = (uint32_t)primitive->vertex_count;
            }
            *faces++ = vertices[element] - 1;
        }
    }
    return true;
}

static bool make_faces(struct gltf *gltf, struct primitive *primitive, size_t mode,
                       const struct accessor *indices) {
    size_t count = indices ? indices->count : primitive->element_count;
    size_t triangle_count = mode == MODE_TRIANGLES ? count / 3 : count > 2 ? count - 2 : 0;
    if (mode == MODE_TRIANGLES && count % 3 != 0)
        gltf_warn(gltf, primitive->object, NULL,
                  "corners that make no whole triangle are left out");
    uint32_t *faces = gltf_keep(gltf, primitive->object, triangle_count, 4 * sizeof *faces);
    primitive->faces = faces;
    primitive->face_number_count = 4 * triangle_count;
    primitive->elements =
        gltf_allocate(gltf, primitive->object,
                      count < primitive->element_count ? count : primitive->element_count,
                      sizeof *primitive->elements);
    size_t taken_size = gltf->taken_size;
    uint32_t *vertices =
        gltf_allocate(gltf, primitive->object, primitive->element_count, sizeof *vertices);
    bool is_filled = vertices && fill_faces(gltf, primitive, mode, indices, faces, vertices);
    free(vertices);
    gltf->taken_size = taken_size;
    return is_filled;
}

bool primitive_open(struct gltf *gltf, const json_t *object, struct primitive *primitive) {
    *primitive = (struct primitive){.object = object};
    size_t mode =
        json_object_get(object, "mode") ? gltf_size(gltf, object, "mode") : MODE_TRIANGLES;
    const struct accessor *positions =
        gltf_accessor(gltf, gltf_object(gltf, object, "attributes"), "POSITION", TYPE_VEC3);
    if (mode > MODE_FAN)
        return GLTF_FAIL(gltf, object, "mode", "expected a number from 0 to %d", MODE_FAN);
    if (mode < MODE_TRIANGLES)
        gltf_warn(gltf, object, NULL, "points and lines have no surface, and are left out");
    if (!gltf_require(gltf, object, "attributes") || mode < MODE_TRIANGLES || !positions)
        return !gltf->has_failed;
    primitive->element_count = positions->count;
    if (draco_of(gltf, primitive)) {
        struct accessor unpacked;
        return open_draco(gltf, primitive, &unpacked) &&
               make_faces(gltf, primitive, MODE_TRIANGLES, &unpacked);
    }
    const struct accessor *indices = gltf_accessor(gltf, object, "indices", TYPE_SCALAR);
    return gltf_check_whole(gltf, indices) && make_faces(gltf, primitive, mode, indices);
}

void primitive_close(struct primitive *primitive) {
    free(primitive->elements);
    draco_destroy(primitive->draco);
}
