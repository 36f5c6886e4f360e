#include "geometry/import/gltf/accessors.h"

#include "geometry/base/array.h"
#include "geometry/import/common/binary.h"
#include "geometry/import/gltf/buffers.h"

enum { LARGEST_STRIDE = 252, LARGEST_ELEMENT_SIZE = 64 };

static const char *const type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "MAT2", "MAT3"};
/* Nothing that we read takes the small matrices, so they get a width that no set holds. */
static const size_t type_widths[] = {1, 2, 3, 4, 16, 9, 9};

uint32_t accessor_whole(const struct accessor *accessor, size_t index, size_t part) {
    size_t size = component_size(accessor->component);
    return (uint32_t)binary_unsigned(accessor->bytes + index * accessor->stride + part * size, size,
                                     false);
}

float accessor_number(const struct accessor *accessor, size_t index, size_t part) {
    size_t size = component_size(accessor->component);
    const char *bytes = accessor->bytes + index * accessor->stride + part * size;
    if (accessor->component == COMPONENT_FLOAT)
        return (float)binary_real(bytes, sizeof(float), false);
    bool is_signed =
        accessor->component == COMPONENT_BYTE || accessor->component == COMPONENT_SHORT;
    float value = is_signed ? (float)binary_signed(bytes, size, false)
                            : (float)binary_unsigned(bytes, size, false);
    float largest = (float)((UINT64_C(1) << (8 * size - is_signed)) - 1);
    return accessor->is_normalized ? float_max(value / largest, -1) : value;
}

float gltf_finite_number(struct gltf *gltf, const struct accessor *accessor, size_t index,
                         size_t part) {
    float value = accessor_number(accessor, index, part);
    if (isfinite(value))
        return value;
    gltf_report(gltf, accessor->object, NULL, "element %zu is not finite", index);
    return 0;
}

bool gltf_check_whole(struct gltf *gltf, const struct accessor *accessor) {
    return !accessor || accessor->component == COMPONENT_UNSIGNED_BYTE ||
           accessor->component == COMPONENT_UNSIGNED_SHORT ||
           accessor->component == COMPONENT_UNSIGNED_INT ||
           GLTF_FAIL(gltf, accessor->object, "componentType", "indices must be unsigned and whole");
}

static enum component read_component(struct gltf *gltf, const json_t *object) {
    size_t code = gltf_size(gltf, object, "componentType");
    if ((code >= COMPONENT_BYTE && code <= COMPONENT_UNSIGNED_SHORT) ||
        code == COMPONENT_UNSIGNED_INT || code == COMPONENT_FLOAT)
        return (enum component)code;
    gltf_report(gltf, object, "componentType", "expected 5120 to 5123, 5125 or 5126");
    return COMPONENT_FLOAT;
}

static size_t element_size(const struct accessor *accessor) {
    return accessor->width * component_size(accessor->component);
}

/* Points it into the view that its object names. The parts of a sparse one are tightly packed. */
static bool place_in_view(struct gltf *gltf, struct accessor *accessor, bool may_have_stride) {
    uint32_t index = gltf_required_index(gltf, accessor->object, "bufferView", "bufferViews");
    const json_t *view = gltf_item(gltf, "bufferViews", index);
    size_t start = gltf_size(gltf, accessor->object, "byteOffset"), size = element_size(accessor);
    size_t stride = may_have_stride ? gltf_size(gltf, view, "byteStride") : 0;
    struct span bytes = gltf_view_bytes(gltf, index);
    if (!bytes.begin)
        return false;
    if (stride > 0 && (stride < size || stride > LARGEST_STRIDE))
        return GLTF_FAIL(gltf, view, "byteStride", "%zu is not from %zu, an element's size, to %d",
                         stride, size, LARGEST_STRIDE);
    accessor->stride = stride > 0 ? stride : size;
    size_t end =
        accessor->count > 0 ? start + (accessor->count - 1) * accessor->stride + size : start;
    if (end > span_length(bytes))
        return GLTF_FAIL(gltf, accessor->object, NULL,
                         "its %zu elements end at byte %zu, but bufferViews[%u] has %zu",
                         accessor->count, end, index, span_length(bytes));
    accessor->bytes = bytes.begin + start;
    return true;
}

static bool lay_sparse_values(struct gltf *gltf, struct accessor *accessor, const json_t *sparse) {
    struct accessor places = {.object = gltf_object(gltf, sparse, "indices"), .width = 1},
                    values = *accessor;
    values.object = gltf_object(gltf, sparse, "values");
    values.count = places.count = gltf_size(gltf, sparse, "count");
    if (!gltf_require(gltf, sparse, "indices") || !gltf_require(gltf, sparse, "values"))
        return false;
    places.component = read_component(gltf, places.object);
    if (!gltf_check_whole(gltf, &places) || !place_in_view(gltf, &places, false) ||
        !place_in_view(gltf, &values, false))
        return false;
    size_t size = element_size(accessor);
    char *dense = gltf_borrow(gltf, accessor->object, accessor->count, size);
    if (!dense)
        return false;
    for (size_t index = 0; accessor->stride > 0 && index < accessor->count; index++)
        memcpy(dense + index * size, accessor->bytes + index * accessor->stride, size);
    for (size_t index = 0; index < places.count; index++) {
        size_t place = accessor_whole(&places, index, 0);
        if (place >= accessor->count)
            return GLTF_FAIL(gltf, places.object, NULL,
                             "the index %zu is out of range, as the accessor has %zu elements",
                             place, accessor->count);
        memcpy(dense + place * size, values.bytes + index * size, size);
    }
    accessor->bytes = dense;
    accessor->stride = size;
    return true;
}

/* Without a view it is all zeros. */
static bool open_accessor(struct gltf *gltf, const json_t *object, struct accessor *accessor) {
    static const char zeros[LARGEST_ELEMENT_SIZE] = {0};
    *accessor = (struct accessor){.object = object, .bytes = zeros};
    accessor->count = gltf_size(gltf, object, "count");
    accessor->width =
        type_widths[gltf_choice(gltf, object, "type", type_names, ARRAY_COUNT(type_names))];
    accessor->component = read_component(gltf, object);
    accessor->is_normalized = gltf_flag(gltf, object, "normalized", false);
    const json_t *sparse = gltf_object(gltf, object, "sparse");
    if (accessor->count > BUILDER_MAX_COUNT)
        return GLTF_FAIL(gltf, object, "count", "%zu is over the limit of %d", accessor->count,
                         BUILDER_MAX_COUNT);
    return gltf_require(gltf, object, "count") && gltf_require(gltf, object, "type") &&
           (!json_object_get(object, "bufferView") || place_in_view(gltf, accessor, true)) &&
           (!sparse || lay_sparse_values(gltf, accessor, sparse));
}

struct accessor *gltf_accessor(struct gltf *gltf, const json_t *object, const char *key,
                               unsigned types) {
    uint32_t index = gltf_index(gltf, object, key, "accessors");
    if (index == ASSET_NONE)
        return NULL;
    struct accessor *accessor = &gltf->accessors[index];
    if (!accessor->object && !open_accessor(gltf, gltf_item(gltf, "accessors", index), accessor))
        return NULL;
    if (types & 1U << accessor->width)
        return accessor;
    size_t wanted = 0;
    while (wanted + 1 < ARRAY_COUNT(type_widths) && !(types & 1U << type_widths[wanted]))
        wanted++;
    gltf_report(gltf, object, key, "expected a %s, but accessors[%u] is a %s", type_names[wanted],
                index, gltf_string(gltf, accessor->object, "type", ""));
    return NULL;
}
