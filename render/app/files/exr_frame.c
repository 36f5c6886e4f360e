#include "render/app/files/exr_frame.h"

#include <stdlib.h>

#include "render/app/files/json_text.h"
#include "render/film/cryptomatte.h"

enum { MATTE_KIND_COUNT = 2, KEYS_PER_MATTE = 4, KEY_CAPACITY = 48 };

struct matte_attributes {
    struct exr_attribute items[MATTE_KIND_COUNT * KEYS_PER_MATTE];
    char keys[MATTE_KIND_COUNT * KEYS_PER_MATTE][KEY_CAPACITY];
    size_t count;
};

/* The camera's space has x to the right, y up and z ahead. In NDC, (0, 0) is the image's top left
 * corner and (1, 1) its bottom right, and z is the depth or its inverse. */
static struct exr_camera describe_camera(const struct exr_frame *frame, const struct image *image) {
    struct camera_pose pose = movie_pose_camera(frame->movie, frame->time);
    bool is_parallel = pose.view_height > 0;
    double pixels = frame->height /
                    (is_parallel ? pose.view_height : 2 * tan(pose.lens_degrees * PI / 360)),
           rows[4][3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        rows[axis][0] = pose.direction[next] * pose.up[last] - pose.direction[last] * pose.up[next];
        rows[axis][1] = pose.up[axis];
        rows[axis][2] = pose.direction[axis];
        for (int column = 0; column < 3; column++)
            rows[3][column] -= pose.position[axis] * rows[axis][column];
    }
    double across = frame->width / 2.0 - frame->left - pose.shift[0] * frame->height,
           down = frame->height / 2.0 - frame->top + pose.shift[1] * frame->height;
    struct exr_camera camera;
    for (int row = 0; row < 4; row++) {
        double one = row == 3, divisor = is_parallel ? one : rows[row][2];
        const double ndc[] = {(pixels * rows[row][0] + across * divisor) / image->width,
                              (-pixels * rows[row][1] + down * divisor) / image->height,
                              is_parallel ? rows[row][2] : one, divisor};
        for (int column = 0; column < 4; column++) {
            camera.world_to_camera[row][column] = (float)(column < 3 ? rows[row][column] : one);
            camera.world_to_ndc[row][column] = (float)ndc[column];
        }
    }
    return camera;
}

static bool add_name(json_t *manifest, const char *name) {
    json_t *key = json_from_text(name);
    bool is_added =
        key && json_object_set_new(manifest, json_string_value(key),
                                   json_sprintf("%08x", cryptomatte_id_bits(name))) == 0;
    json_decref(key);
    return is_added;
}

/* The caller frees it. NULL if memory runs out. */
static char *write_manifest(const struct shot *shot, enum pass pass) {
    json_t *manifest = json_object();
    bool has_memory = manifest;
    for (uint32_t index = 0; index < shot->object_count; index++) {
        struct shot_object object = shot_object(shot, index);
        const struct mesh *mesh =
            object.kind == OBJECT_SURFACE ? shot->meshes[object.mesh_index] : NULL;
        for (uint32_t material = 0; has_memory && mesh && material < mesh->material_count;
             material++)
            has_memory = add_name(
                manifest, pass == PASS_OBJECT_ID
                              ? cryptomatte_object_name(shot, index)
                              : cryptomatte_material_name(shot, index, &mesh->materials[material]));
    }
    char *text =
        has_memory ? json_dumps(manifest, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENSURE_ASCII) : NULL;
    json_decref(manifest);
    return text;
}

/* The keys of one matte share the first seven digits of its name's hash. */
static void add_matte(struct matte_attributes *attributes, const char *name, const char *manifest) {
    const struct exr_attribute entries[KEYS_PER_MATTE] = {{"name", name},
                                                          {"hash", "MurmurHash3_32"},
                                                          {"conversion", "uint32_to_float32"},
                                                          {"manifest", manifest}};
    for (int index = 0; index < KEYS_PER_MATTE; index++) {
        char *key = attributes->keys[attributes->count];
        (void)snprintf(key, KEY_CAPACITY, "cryptomatte/%07x/%s", cryptomatte_hash(name) >> 4,
                       entries[index].name);
        attributes->items[attributes->count++] = (struct exr_attribute){key, entries[index].text};
    }
}

bool exr_frame_write(const struct exr_frame *frame, const struct image *image,
                     struct output_file *file, struct error *err) {
    struct shot shot = movie_shot(frame->movie);
    struct exr_camera camera = describe_camera(frame, image);
    struct matte_attributes attributes = {0};
    char *manifests[MATTE_KIND_COUNT] = {0};
    bool has_memory = true;
    for (enum pass pass = PASS_OBJECT_ID; pass <= PASS_MATERIAL_ID && image->passes[pass]; pass++) {
        manifests[pass - PASS_OBJECT_ID] = write_manifest(&shot, pass);
        has_memory = has_memory && manifests[pass - PASS_OBJECT_ID];
        add_matte(&attributes, exr_file_layer_name(pass), manifests[pass - PASS_OBJECT_ID]);
    }
    struct exr_output header = {.attributes = attributes.items,
                                .attribute_count = attributes.count,
                                .camera = &camera,
                                .frames_per_second = frame->movie->frames_per_second};
    bool is_written = (has_memory || error_out_of_memory(err)) &&
                      exr_file_write_with(image, frame->is_half, header, file, err);
    for (int kind = 0; kind < MATTE_KIND_COUNT; kind++)
        free(manifests[kind]);
    return is_written;
}
