#include "geometry/import/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <endian.h>

#include <array>
#include <cstring>
#include <exception>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

namespace {

bool read_counts(draco::DecoderBuffer &buffer, draco_counts *claimed) {
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH ||
        DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor) <
            DRACO_BITSTREAM_VERSION(2, 2) ||
        ((header.flags & METADATA_FLAG_MASK) != 0 &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)))
        return false;
    const bool is_sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
    uint8_t traversal = 0;
    uint32_t first = 0, second = 0;
    if ((!is_sequential && !buffer.Decode(&traversal)) || !draco::DecodeVarint(&first, &buffer) ||
        !draco::DecodeVarint(&second, &buffer))
        return false;
    *claimed = is_sequential ? draco_counts{second, first} : draco_counts{first, second};
    return true;
}

char *put(char *bytes, uint32_t bits) {
    bits = htole32(bits);
    std::memcpy(bytes, &bits, sizeof bits);
    return bytes + sizeof bits;
}

} // namespace

bool draco_peek(const char *bytes, size_t size, draco_counts *claimed) try {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes, size);
    return read_counts(buffer, claimed);
} catch (const std::exception &) {
    return false;
}

draco_mesh *draco_decode(const char *bytes, size_t size, draco_counts *counts) try {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes, size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok())
        return nullptr;
    *counts = {result.value()->num_points(), result.value()->num_faces()};
    return new draco_mesh{std::move(result).value()};
} catch (const std::exception &) {
    return nullptr;
}

void draco_destroy(draco_mesh *mesh) {
    delete mesh;
}

void draco_copy_indices(const draco_mesh *mesh, char *bytes) {
    for (draco::FaceIndex face(0); face < mesh->decoded->num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh->decoded->face(face))
            bytes = put(bytes, corner.value());
}

bool draco_copy_attribute(const draco_mesh *mesh, uint32_t identifier, size_t width, float divisor,
                          char *bytes) {
    const draco::PointAttribute *attribute = mesh->decoded->GetAttributeByUniqueId(identifier);
    std::array<float, 4> values{};
    if (attribute == nullptr || width > values.size() ||
        (!attribute->is_mapping_identity() &&
         attribute->indices_map_size() < mesh->decoded->num_points()))
        return false;
    /* The library divides those that it knows to be normalized. */
    if (attribute->normalized() || !draco::IsDataTypeIntegral(attribute->data_type()))
        divisor = 1;
    for (draco::PointIndex point(0); point < mesh->decoded->num_points(); ++point) {
        const draco::AttributeValueIndex index = attribute->mapped_index(point);
        if (index.value() >= attribute->size() ||
            !attribute->ConvertValue(index, static_cast<int8_t>(width), values.data()))
            return false;
        for (size_t part = 0; part < width; part++) {
            const float value = values[part] / divisor;
            uint32_t bits = 0;
            std::memcpy(&bits, &value, sizeof bits);
            bytes = put(bytes, bits);
        }
    }
    return true;
}
