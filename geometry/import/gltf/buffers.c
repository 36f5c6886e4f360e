#include "geometry/import/gltf/buffers.h"

#include <meshoptimizer.h>
#include <nettle/base64.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"

enum meshopt_mode { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES };
enum meshopt_filter { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL };
enum { MESHOPT_LARGEST_STRIDE = 256 };

struct span gltf_data_bytes(struct gltf *gltf, const json_t *object) {
    const char *text = strstr(gltf_string(gltf, object, "uri", ""), ";base64,");
    text = text ? text + strlen(";base64,") : NULL;
    size_t size = text ? BASE64_DECODE_LENGTH(strlen(text)) : 0;
    char *bytes = text ? gltf_borrow(gltf, object, size, 1) : NULL;
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (bytes && base64_decode_update(&decoder, &size, (uint8_t *)bytes, strlen(text), text))
        return (struct span){bytes, bytes + size};
    gltf_report(gltf, object, "uri", "the data is not valid base64");
    return (struct span){0};
}

static struct span read_buffer_file(struct gltf *gltf, const json_t *buffer, const char *uri) {
    struct text file = {0};
    struct error cause = {0};
    char *path = path_search(gltf->asset->path, span_of(uri));
    if (!gltf_check_memory(gltf, path))
        return (struct span){0};
    bool is_open = inputs_open(gltf->reader->inputs, &file, path, &cause);
    free(path);
    if (!is_open) {
        text_close(&file);
        gltf_report(gltf, buffer, "uri", "\"%.200s\": %.200s", uri, cause.cause);
        gltf->reader->err->kind = cause.kind;
        return (struct span){0};
    }
    gltf->input_size += span_length(file.rest);
    return gltf_check_memory(gltf, blocks_add(&gltf->scratch, file.bytes)) ? file.rest
                                                                           : (struct span){0};
}

static struct span buffer_bytes(struct gltf *gltf, uint32_t index) {
    if (gltf->buffers[index].begin)
        return gltf->buffers[index];
    const json_t *buffer = gltf_item(gltf, "buffers", index);
    const char *uri = gltf_string(gltf, buffer, "uri", NULL);
    size_t size = gltf_size(gltf, buffer, "byteLength");
    if (!gltf_require(gltf, buffer, "byteLength") ||
        (!(index == 0 && gltf->binary.begin) && !gltf_require(gltf, buffer, "uri")))
        return (struct span){0};
    struct span bytes = !uri                    ? gltf->binary
                        : gltf_is_data_uri(uri) ? gltf_data_bytes(gltf, buffer)
                                                : read_buffer_file(gltf, buffer, uri);
    if (bytes.begin && size <= span_length(bytes))
        return gltf->buffers[index] = (struct span){bytes.begin, bytes.begin + size};
    gltf_report(gltf, buffer, "byteLength", "the data ends after %zu of %zu bytes",
                span_length(bytes), size);
    return (struct span){0};
}

/* Of a view, or of its extension for compression, which names a run of a buffer in the same way. */
static struct span find_run(struct gltf *gltf, const json_t *object) {
    uint32_t index = gltf_required_index(gltf, object, "buffer", "buffers");
    size_t start = gltf_size(gltf, object, "byteOffset"),
           size = gltf_size(gltf, object, "byteLength");
    if (!gltf_require(gltf, object, "byteLength"))
        return (struct span){0};
    struct span buffer = buffer_bytes(gltf, index);
    if (buffer.begin && start + size <= span_length(buffer))
        return (struct span){buffer.begin + start, buffer.begin + start + size};
    gltf_report(gltf, object, NULL, "it ends at byte %zu, but buffers[%u] has %zu", start + size,
                index, span_length(buffer));
    return (struct span){0};
}

/* The library asserts these. */
static bool suits(enum meshopt_mode mode, enum meshopt_filter filter, size_t count, size_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_OCTAHEDRAL)
        return stride == 4 || stride == 8;
    if (filter == FILTER_QUATERNION)
        return stride == 8;
    return stride > 0 && stride % 4 == 0 && stride <= MESHOPT_LARGEST_STRIDE;
}

static struct span unpack(struct gltf *gltf, const json_t *packing) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilterers[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    size_t mode = gltf_choice(gltf, packing, "mode", modes, ARRAY_COUNT(modes));
    size_t filter = gltf_choice(gltf, packing, "filter", filters, ARRAY_COUNT(filters));
    size_t count = gltf_size(gltf, packing, "count"),
           stride = gltf_size(gltf, packing, "byteStride");
    struct span packed = find_run(gltf, packing);
    if (!suits((enum meshopt_mode)mode, (enum meshopt_filter)filter, count, stride))
        gltf_report(gltf, packing, NULL, "its count and stride do not suit its mode and filter");
    char *bytes = gltf_borrow(gltf, packing, count, stride);
    if (!bytes || decoders[mode](bytes, count, stride, (const unsigned char *)packed.begin,
                                 span_length(packed)) != 0) {
        gltf_report(
            gltf, packing, NULL,
            "the data is damaged, or is of a version that this meshoptimizer cannot unpack");
        return (struct span){0};
    }
    if (unfilterers[filter])
        unfilterers[filter](bytes, count, stride);
    return (struct span){bytes, bytes + count * stride};
}

struct span gltf_view_bytes(struct gltf *gltf, uint32_t view_index) {
    if (gltf->has_failed)
        return (struct span){0};
    if (gltf->views[view_index].begin)
        return gltf->views[view_index];
    const json_t *view = gltf_item(gltf, "bufferViews", view_index);
    const json_t *packing = gltf_extension(gltf, view, "EXT_meshopt_compression");
    packing = packing ? packing : gltf_extension(gltf, view, "KHR_meshopt_compression");
    return gltf->views[view_index] = packing ? unpack(gltf, packing) : find_run(gltf, view);
}
