#include "geometry/import/gltf/textures.h"

#include <string.h>

#include "geometry/import/gltf/buffers.h"

enum { FILTER_NEAREST = 9728, WRAP_CODE_CLAMP = 33071, WRAP_CODE_MIRROR = 33648 };
enum { MAX_NORMAL_STRENGTH = 100 }; /* only keeps a damaged file's numbers sane */

/* The bytes must outlast the file's buffers. */
static struct span embedded_bytes(struct gltf *gltf, uint32_t index, bool has_uri) {
    const json_t *image = gltf_item(gltf, "images", index);
    if (gltf->images[index].begin)
        return gltf->images[index];
    struct span bytes =
        has_uri
            ? gltf_data_bytes(gltf, image)
            : gltf_view_bytes(gltf, gltf_required_index(gltf, image, "bufferView", "bufferViews"));
    char *kept = bytes.begin ? gltf_keep(gltf, image, span_length(bytes), 1) : NULL;
    if (!kept)
        return (struct span){0};
    memcpy(kept, bytes.begin, span_length(bytes));
    return gltf->images[index] = (struct span){kept, kept + span_length(bytes)};
}

static void name_picture(struct gltf *gltf, uint32_t index, struct map_spec *map) {
    const json_t *image = gltf_item(gltf, "images", index);
    const char *uri = gltf_string(gltf, image, "uri", NULL), *name = uri;
    char label[32];
    if (!uri || gltf_is_data_uri(uri)) {
        (void)snprintf(label, sizeof label, "images[%u]", index);
        name = label;
        map->bytes = embedded_bytes(gltf, index, uri != NULL);
    }
    map->place = (struct place){gltf->asset->path, 0};
    map->name = gltf_allocate(gltf, image, strlen(name) + 1, 1);
    if (map->name)
        memcpy(map->name, name, strlen(name) + 1);
}

static uint32_t find_image(struct gltf *gltf, const json_t *texture) {
    uint32_t index =
        gltf_index(gltf, gltf_extension(gltf, texture, "EXT_texture_webp"), "source", "images");
    index = index == ASSET_NONE ? gltf_index(gltf, texture, "source", "images") : index;
    if (index != ASSET_NONE)
        return index;
    const char *extension =
        json_object_iter_key(json_object_iter(json_object_get(texture, "extensions")));
    gltf_warn(gltf, texture, NULL, "textures with no picture%s%.60s are left out",
              extension ? " but that of " : "", extension ? extension : "");
    return ASSET_NONE;
}

static void read_sampler(struct gltf *gltf, const json_t *texture, struct map_spec *map) {
    const json_t *sampler =
        gltf_item(gltf, "samplers", gltf_index(gltf, texture, "sampler", "samplers"));
    map->is_blocky = gltf_size(gltf, sampler, "magFilter") == FILTER_NEAREST;
    for (int axis = 0; axis < 2; axis++) {
        size_t code = gltf_size(gltf, sampler, axis == 0 ? "wrapS" : "wrapT");
        map->map.wrap[axis] = code == WRAP_CODE_CLAMP    ? WRAP_CLAMP
                              : code == WRAP_CODE_MIRROR ? WRAP_MIRROR
                                                         : WRAP_REPEAT;
    }
}

/* KHR_texture_transform scales, turns and then moves coordinates whose v runs down. Ours runs up,
 * both before and after. */
static void read_transform(struct gltf *gltf, const json_t *object, float rows[2][3]) {
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_number(gltf, object, "rotation", 0);
    (void)gltf_numbers(gltf, object, "offset", 2, offset);
    (void)gltf_numbers(gltf, object, "scale", 2, scale);
    double cosine = cos(angle), sine = sin(angle);
    const double exact[2][3] = {
        {cosine * scale[0], 0 - sine * scale[1], offset[0] + sine * scale[1]},
        {sine * scale[0], cosine * scale[1], 1 - offset[1] - cosine * scale[1]}};
    for (int cell = 0; cell < 6; cell++)
        rows[cell / 3][cell % 3] = builder_coordinate(exact[cell / 3][cell % 3]);
}

/* Which of the mesh's sets will hold that TEXCOORD, or -1 if all are taken. */
static int claim_set(struct gltf_material *material, size_t wanted) {
    size_t set = 0;
    while (set < material->set_count && material->sets[set] != wanted)
        set++;
    if (set == MESH_COORDINATE_SET_COUNT)
        return -1;
    material->sets[set] = wanted;
    material->set_count += set == material->set_count;
    return (int)set;
}

void gltf_read_map(struct gltf *gltf, struct gltf_material *material, enum map_kind kind,
                   const json_t *object, const char *key) {
    const json_t *use = gltf_object(gltf, object, key);
    const json_t *texture =
        use ? gltf_item(gltf, "textures", gltf_required_index(gltf, use, "index", "textures"))
            : NULL;
    uint32_t image = texture ? find_image(gltf, texture) : ASSET_NONE;
    if (image == ASSET_NONE)
        return;
    const json_t *transform = gltf_extension(gltf, use, "KHR_texture_transform");
    int set = claim_set(
        material,
        gltf_size(gltf, json_object_get(transform, "texCoord") ? transform : use, "texCoord"));
    if (set < 0) {
        gltf_warn(gltf, use, NULL,
                  "maps past a material's first %d sets of texture coordinates are left out",
                  MESH_COORDINATE_SET_COUNT);
        return;
    }
    struct map_spec *map = &material->spec->maps[kind];
    map->map.coordinate_set = set;
    name_picture(gltf, image, map);
    read_sampler(gltf, texture, map);
    read_transform(gltf, transform, map->map.transform);
    if (kind == MAP_NORMAL || kind == MAP_CLEARCOAT_NORMAL) {
        material->has_normal_map = true;
        map->map.strength = float_clamp((float)gltf_number(gltf, use, "scale", 1),
                                        -MAX_NORMAL_STRENGTH, MAX_NORMAL_STRENGTH);
    }
}
