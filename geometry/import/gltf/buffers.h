/* The bytes of a glTF file: buffers, and views of them, which may be compressed. */
#ifndef GEOMETRY_IMPORT_GLTF_BUFFERS_H
#define GEOMETRY_IMPORT_GLTF_BUFFERS_H
#include "geometry/import/gltf/document.h"

/* These last until the file is read, and begin at NULL on failure. */
struct span gltf_view_bytes(struct gltf *gltf, uint32_t view_index);
/* Of an object whose "uri" holds its data in base64. */
struct span gltf_data_bytes(struct gltf *gltf, const json_t *object);

static inline bool gltf_is_data_uri(const char *uri) {
    return span_starts_with(span_of(uri), "data:");
}
#endif
