/* What the parent makes of an import child that writes nonsense. */
#include "geometry/import/assimp/records.h"

#include <stdlib.h>
#include <string.h>

#include "tests/geometry/mesh_checks.h"

/* The records of one skinned triangle, and where each kind starts. */
struct sample {
    char *bytes;
    size_t size, starts[RECORD_KIND_COUNT];
};

static void put(struct sample *sample, FILE *stream, enum record_kind kind, const void *head,
                size_t head_size, const void *tail, size_t tail_size) {
    sample->starts[kind] = (size_t)ftell(stream);
    records_write_parts(stream, kind, head, head_size, tail, tail_size);
}

static struct sample make_sample(void) {
    static const struct asset_vertex vertices[3] = {[1].position.x = 1, [2].position.y = 1};
    static const struct asset_weight weight = {1, 1};
    static const uint32_t zero = 0, face[] = {3, 0, 1, 2};
    struct material_record material = {.spec = material_spec_default(), .names = {"picture"}};
    struct joint_record joint = {transform_identity(), 0};
    struct node_record node = {transform_identity(), .parent_index = ASSET_NONE};
    static const struct asset_camera camera = {.lens_radians = 1};
    static const struct asset_lamp lamp = {0};
    static const struct channel_record channel = {TARGET_VISIBILITY, 0, KEYS_STEP, 1};
    static const float keys[] = {0, 1, 1, 0};
    static const vec3 shifts[3] = {0};
    joint.inverse_bind.row[0][3] = 2;
    struct sample sample = {0};
    FILE *stream = open_memstream(&sample.bytes, &sample.size);
    assert_non_null(stream);
    put(&sample, stream, RECORD_WARNING, "", 0, "abc", 4);
    put(&sample, stream, RECORD_PICTURE, "", 0, "P5 1 1 255\nx", 12);
    put(&sample, stream, RECORD_MATERIAL, &material, sizeof material, NULL, 0);
    put(&sample, stream, RECORD_MESH, &(struct mesh_record){0}, sizeof(struct mesh_record),
        vertices, sizeof vertices);
    put(&sample, stream, RECORD_FACES, "", 0, face, sizeof face);
    put(&sample, stream, RECORD_JOINT, &joint, sizeof joint, &weight, sizeof weight);
    put(&sample, stream, RECORD_MORPH, &(double){0}, sizeof(double), "lip", 4);
    put(&sample, stream, RECORD_POSITION_SHIFTS, "", 0, shifts, sizeof shifts);
    put(&sample, stream, RECORD_CAMERA, &camera, sizeof camera, NULL, 0);
    put(&sample, stream, RECORD_LAMP, &lamp, sizeof lamp, NULL, 0);
    put(&sample, stream, RECORD_CLIP, &(double){1}, sizeof(double), "run", 4);
    put(&sample, stream, RECORD_NODE, &node, sizeof node, "hip", 4);
    put(&sample, stream, RECORD_CHANNEL, &channel, sizeof channel, keys, sizeof keys);
    put(&sample, stream, RECORD_NODE_MESHES, "", 0, &zero, sizeof zero);
    assert_int_equal(fclose(stream), 0);
    return sample;
}

/* From a copy of the exact size, so that a sanitizer sees any reading past the end. */
static const struct mesh *try_records(struct reading *reading, const char *bytes, size_t size) {
    char *copy = array_create(size, 1);
    struct asset *asset = calloc(1, sizeof *asset);
    if (!copy || !asset)
        abort();
    memcpy(copy, bytes, size);
    asset->path = strdup("a.glb");
    struct reader reader = {
        .text.place.file = asset->path, .messages = &reading->messages, .err = &reading->err};
    mesh_destroy(reading->mesh);
    reading->err = (struct error){0};
    reading->mesh = records_read(&reader, (struct span){copy, copy + size}, asset)
                        ? asset_take_rest_mesh(asset, NULL, &reading->messages, &reading->err)
                        : NULL;
    asset_destroy(asset);
    free(copy);
    return reading->mesh;
}

static void assert_records_refused(struct reading *reading, const char *bytes, size_t size,
                                   const char *cause) {
    assert_null(try_records(reading, bytes, size));
    assert_int_equal(reading->err.kind, ERROR_INPUT);
    assert_string_equal(reading->err.file, "a.glb");
    assert_contains(reading->err.cause, cause);
}

static void sound_records_give_the_skinned_triangle(void **state) {
    struct sample sample = make_sample();
    const struct mesh *mesh = try_records(*state, sample.bytes, sample.size);
    assert_sound(mesh);
    assert_near(total_area(mesh), 1.5, 0);
    free(sample.bytes);
}

static void records_cut_anywhere_are_refused(void **state) {
    struct sample sample = make_sample();
    for (size_t size = 0; size < sample.size; size++)
        assert_records_refused(*state, sample.bytes, size, "");
    assert_records_refused(*state, sample.bytes, sample.size - 1, "cut short");
    free(sample.bytes);
}

#define IN(type, member) (sizeof(struct record_heading) + offsetof(struct type, member))

static void each_wrong_number_is_refused(void **state) {
    enum { KIND = 0, SIZE = 8, SIZE_HIGH = 12, FIRST = sizeof(struct record_heading) };
    static const struct {
        enum record_kind kind;
        uint32_t place, value;
        const char *cause;
    } faults[] = {
        {RECORD_WARNING, KIND, RECORD_KIND_COUNT, "no known kind"},
        {RECORD_WARNING, KIND, RECORD_ERROR, "error record has the wrong size"},
        {RECORD_WARNING, KIND, RECORD_FACES, "before any mesh"},
        {RECORD_WARNING, KIND, RECORD_NODE_MESHES, "before any node"},
        {RECORD_WARNING, SIZE, 3, "without an end"},
        {RECORD_PICTURE, SIZE_HIGH, UINT32_MAX, "cut short"},
        {RECORD_MATERIAL, SIZE, sizeof(struct material_record) + 8, "wrong size"},
        {RECORD_MATERIAL, IN(material_record, pictures), 1, "out of range"},
        {RECORD_MATERIAL, IN(material_record, spec.maps[MAP_METAL].map.channel), MAP_CHANNEL_COUNT,
         "out of range"},
        {RECORD_MATERIAL, SIZE, sizeof(struct material_record) - 8, "wrong size"},
        {RECORD_FACES, SIZE, 15, "wrong size"},
        {RECORD_JOINT, SIZE, sizeof(struct joint_record) + 1, "wrong size"},
        {RECORD_CAMERA, SIZE, 0, "wrong size"},
        {RECORD_LAMP, SIZE, 8, "wrong size"},
        {RECORD_CLIP, SIZE, 4, "wrong size"},
        {RECORD_NODE, SIZE, sizeof(struct node_record), "without an end"},
        {RECORD_NODE_MESHES, SIZE, 3, "wrong size"},
        {RECORD_MESH, SIZE, 4, "wrong size"},
        {RECORD_MESH, SIZE, 16, "wrong size"},
        {RECORD_MESH, IN(mesh_record, material_index), 1, "mesh record has an index"},
        {RECORD_FACES, FIRST, 4, "number of corners"},
        {RECORD_FACES, FIRST, 0, "number of corners"},
        {RECORD_FACES, FIRST + 4, 3, "faces record has an index"},
        {RECORD_JOINT, IN(joint_record, node_index), 1, "joint record has an index"},
        {RECORD_JOINT, FIRST + sizeof(struct joint_record), 3, "joint record has an index"},
        {RECORD_CAMERA, FIRST, PROJECTION_COUNT, "out of range"},
        {RECORD_LAMP, FIRST, ASSET_LAMP_KIND_COUNT, "out of range"},
        {RECORD_CLIP, FIRST + 4, UINT32_MAX, "duration"},
        {RECORD_NODE, IN(node_record, parent_index), 0, "node record has an index"},
        {RECORD_NODE, IN(node_record, camera_index), 1, "node record has an index"},
        {RECORD_NODE, IN(node_record, lamp_index), 1, "node record has an index"},
        {RECORD_POSITION_SHIFTS, SIZE, 2 * sizeof(vec3), "wrong size"},
        {RECORD_POSITION_SHIFTS, FIRST, UINT32_MAX, "not finite"},
        {RECORD_MORPH, KIND, RECORD_PICTURE, "before any morph"},
        {RECORD_CLIP, KIND, RECORD_PICTURE, "before any clip"},
        {RECORD_CHANNEL, IN(channel_record, index), 1, "channel record has an index"},
        {RECORD_CHANNEL, IN(channel_record, target), TARGET_ROTATION, "wrong size"},
        {RECORD_CHANNEL, IN(channel_record, width), 2, "wrong size"},
        {RECORD_CHANNEL, FIRST + sizeof(struct channel_record), 0x40000000, "out of order"},
        {RECORD_NODE_MESHES, FIRST, 1, "meshes record has an index"}};
    for (size_t index = 0; index < ARRAY_COUNT(faults); index++) {
        struct sample sample = make_sample();
        memcpy(sample.bytes + sample.starts[faults[index].kind] + faults[index].place,
               &faults[index].value, sizeof faults[index].value);
        assert_records_refused(*state, sample.bytes, sample.size, faults[index].cause);
        free(sample.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(sound_records_give_the_skinned_triangle),
        READING_TEST(records_cut_anywhere_are_refused),
        READING_TEST(each_wrong_number_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
