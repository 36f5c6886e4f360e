#include "geometry/import/assimp/records.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/common/groups.h"

static size_t padding(size_t size) {
    return -size % 8;
}

void records_write_parts(FILE *stream, enum record_kind kind, const void *head, size_t head_size,
                         const void *tail, size_t tail_size) {
    struct record_heading heading = {kind, head_size + tail_size};
    (void)fwrite(&heading, sizeof heading, 1, stream);
    (void)fwrite(head, 1, head_size, stream);
    if (tail_size > 0)
        (void)fwrite(tail, 1, tail_size, stream);
    (void)fwrite(&(uint64_t){0}, 1, padding(heading.size), stream);
}

void records_write(FILE *stream, enum record_kind kind, const void *bytes, size_t size) {
    records_write_parts(stream, kind, "", 0, bytes, size);
}

/* One whose size fits its kind. */
struct record {
    const void *head, *items;
    size_t item_count;
};

struct intake {
    struct reader *reader;
    struct asset *asset;
    const char *kind_name; /* of the record in hand */
    struct span *pictures;
    size_t picture_count;
    size_t capacities[RECORD_KIND_COUNT]; /* of the array that each kind adds to */
};

#define APPEND(intake, kind, items, count, ...)                                                    \
    (ARRAY_RESERVE(items, (intake)->capacities[kind], (count) + 1)                                 \
         ? ((items)[(count)++] = (__VA_ARGS__), true)                                              \
         : (error_out_of_memory((intake)->reader->err), false))

static bool refuse(const struct intake *intake, const char *fault) {
    return READER_FAIL(intake->reader, "the importer's %s record %s; is the file damaged?",
                       intake->kind_name, fault);
}

static bool check_index(const struct intake *intake, uint64_t index, size_t count) {
    return index < count || refuse(intake, "has an index out of range");
}

static bool check_optional_index(const struct intake *intake, uint32_t index, size_t count) {
    return index == ASSET_NONE || check_index(intake, index, count);
}

static bool check_string(const struct intake *intake, const char *bytes, size_t size) {
    return memchr(bytes, '\0', size) || refuse(intake, "has a string without an end");
}

static bool copy_string(const struct intake *intake, const char *string, char **copy) {
    *copy = strdup(string);
    return *copy || error_out_of_memory(intake->reader->err);
}

static bool take_error(struct intake *intake, struct record record) {
    const struct error *err = record.head;
    if (err->kind != ERROR_INPUT && err->kind != ERROR_SYSTEM)
        return refuse(intake, "is of no known kind");
    if (check_string(intake, err->file, sizeof err->file) &&
        check_string(intake, err->cause, sizeof err->cause))
        *intake->reader->err = *err;
    return false;
}

static bool take_warning(struct intake *intake, struct record record) {
    messages_add(intake->reader->messages, MESSAGE_WARNING, intake->reader->text.place, "%s",
                 (const char *)record.items);
    return true;
}

static bool take_note(struct intake *intake, struct record record) {
    messages_add(intake->reader->messages, MESSAGE_NOTE, intake->reader->text.place, "%s",
                 (const char *)record.items);
    return true;
}

static bool take_file(struct intake *intake, struct record record) {
    inputs_note_file(intake->reader->inputs, record.items);
    return true;
}

static bool take_named_file(struct intake *intake, struct record record) {
    inputs_note_name(intake->reader->inputs, intake->asset->path, span_of(record.items));
    return true;
}

static bool take_y_is_up(struct intake *intake, struct record record) {
    (void)record;
    intake->asset->says_y_is_up = true;
    return true;
}

static bool take_picture(struct intake *intake, struct record record) {
    const char *bytes = record.items;
    return APPEND(intake, RECORD_PICTURE, intake->pictures, intake->picture_count,
                  (struct span){bytes, bytes + record.item_count});
}

static bool take_map(struct intake *intake, const struct material_record *record, int kind,
                     struct map_spec *map) {
    if (!check_index(intake, (uint64_t)map->map.channel, MAP_CHANNEL_COUNT) ||
        !check_index(intake, map->map.wrap[0], WRAP_MIRROR + 1) ||
        !check_index(intake, map->map.wrap[1], WRAP_MIRROR + 1) ||
        !check_string(intake, record->names[kind], RECORD_NAME_CAPACITY))
        return false;
    if (!*record->names[kind])
        return true;
    if (record->pictures[kind] != NO_PICTURE) {
        if (!check_index(intake, (uint64_t)record->pictures[kind], intake->picture_count))
            return false;
        map->bytes = intake->pictures[record->pictures[kind]];
    }
    return copy_string(intake, record->names[kind], &map->name);
}

static bool take_material(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    struct material_spec spec = ((const struct material_record *)record.head)->spec;
    spec.material.maps = NULL;
    spec.material.name = NULL;
    spec.material.groups = NULL;
    spec.next_used = NULL;
    memset(spec.forms, 0, sizeof spec.forms);
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++) {
        spec.maps[kind] = (struct map_spec){.place = {asset->path, 0}, .map = spec.maps[kind].map};
        spec.maps[kind].map.texture = NULL;
    }
    if (!APPEND(intake, RECORD_MATERIAL, asset->materials, asset->material_count, spec))
        return false;
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++)
        if (!take_map(intake, record.head, kind,
                      &asset->materials[asset->material_count - 1].maps[kind]))
            return false;
    return true;
}

static bool take_part_name(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    if (asset->material_count == 0)
        return refuse(intake, "comes before any material");
    return groups_name_material(asset, span_of(record.items),
                                &asset->materials[asset->material_count - 1].material) ||
           error_out_of_memory(intake->reader->err);
}

static bool take_mesh(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    const struct mesh_record *head = record.head;
    struct asset_mesh mesh = {.material_index = head->material_index,
                              .has_colors = head->has_colors,
                              .vertices = record.items,
                              .vertex_count = record.item_count,
                              .first_joint = asset->joint_count,
                              .first_morph = asset->morph_count};
    return check_index(intake, mesh.material_index, asset->material_count) &&
           APPEND(intake, RECORD_MESH, asset->meshes, asset->mesh_count, mesh);
}

static bool take_faces(struct intake *intake, struct record record) {
    if (intake->asset->mesh_count == 0)
        return refuse(intake, "comes before any mesh");
    struct asset_mesh *mesh = &intake->asset->meshes[intake->asset->mesh_count - 1];
    const uint32_t *numbers = record.items;
    for (size_t place = 0; place < record.item_count;) {
        uint32_t corner_count = numbers[place++];
        if (corner_count < 3 || corner_count > record.item_count - place)
            return refuse(intake, "has a wrong number of corners");
        for (; corner_count > 0; corner_count--)
            if (!check_index(intake, numbers[place++], mesh->vertex_count))
                return false;
    }
    mesh->faces = numbers;
    mesh->face_number_count = record.item_count;
    return true;
}

static bool take_joint(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    if (asset->mesh_count == 0)
        return refuse(intake, "comes before any mesh");
    struct asset_mesh *mesh = &asset->meshes[asset->mesh_count - 1];
    const struct joint_record *head = record.head;
    struct asset_joint joint = {head->inverse_bind, (uint32_t)head->node_index, record.items,
                                record.item_count};
    for (size_t index = 0; index < joint.weight_count; index++)
        if (!check_index(intake, joint.weights[index].vertex_index, mesh->vertex_count))
            return false;
    mesh->joint_count++;
    return check_index(intake, head->node_index, ASSET_NONE) &&
           APPEND(intake, RECORD_JOINT, asset->joints, asset->joint_count, joint);
}

static bool check_finite(const struct intake *intake, const float *numbers, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (!isfinite(numbers[index]))
            return refuse(intake, "has a number that is not finite");
    return true;
}

static bool take_morph(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    struct asset_morph morph = {.name = record.items,
                                .weight = (float)*(const double *)record.head};
    if (asset->mesh_count == 0)
        return refuse(intake, "comes before any mesh");
    asset->meshes[asset->mesh_count - 1].morph_count++;
    return check_finite(intake, &morph.weight, 1) &&
           APPEND(intake, RECORD_MORPH, asset->morphs, asset->morph_count, morph);
}

static bool check_shifts(const struct intake *intake, struct record record) {
    const struct asset *asset = intake->asset;
    const struct asset_mesh *mesh =
        asset->mesh_count > 0 ? &asset->meshes[asset->mesh_count - 1] : NULL;
    if (!mesh || mesh->morph_count == 0)
        return refuse(intake, "comes before any morph");
    if (record.item_count != mesh->vertex_count)
        return refuse(intake, "has the wrong size");
    return check_finite(intake, record.items, 3 * record.item_count);
}

static bool take_position_shifts(struct intake *intake, struct record record) {
    if (!check_shifts(intake, record))
        return false;
    intake->asset->morphs[intake->asset->morph_count - 1].position_shifts = record.items;
    return true;
}

static bool take_normal_shifts(struct intake *intake, struct record record) {
    if (!check_shifts(intake, record))
        return false;
    intake->asset->morphs[intake->asset->morph_count - 1].normal_shifts = record.items;
    return true;
}

static bool is_size(double number) {
    return number >= 0 && number <= FLT_MAX;
}

bool records_accept_camera(const struct asset_camera *camera) {
    bool has_view = camera->projection == PROJECTION_PERSPECTIVE
                        ? camera->lens_radians > 0 && camera->lens_radians < PI
                        : camera->projection == PROJECTION_ORTHOGRAPHIC && camera->height > 0 &&
                              is_size(camera->height);
    return has_view && is_size(camera->aspect);
}

bool records_accept_lamp(const struct asset_lamp *lamp) {
    const double sizes[] = {lamp->color.x,       lamp->color.y, lamp->color.z,
                            lamp->intensity,     lamp->range,   lamp->inner_radians,
                            lamp->outer_radians, lamp->size[0], lamp->size[1]};
    for (size_t index = 0; index < ARRAY_COUNT(sizes); index++)
        if (!is_size(sizes[index]))
            return false;
    return lamp->kind < ASSET_LAMP_KIND_COUNT;
}

static bool take_camera(struct intake *intake, struct record record) {
    const struct asset_camera *camera = record.head;
    return (records_accept_camera(camera) || refuse(intake, "has a number out of range")) &&
           APPEND(intake, RECORD_CAMERA, intake->asset->cameras, intake->asset->camera_count,
                  *camera);
}

static bool take_lamp(struct intake *intake, struct record record) {
    const struct asset_lamp *lamp = record.head;
    return (records_accept_lamp(lamp) || refuse(intake, "has a number out of range")) &&
           APPEND(intake, RECORD_LAMP, intake->asset->lamps, intake->asset->lamp_count, *lamp);
}

static bool take_node(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    const struct node_record *head = record.head;
    struct asset_node node = {.to_parent = head->to_parent,
                              .parent_index = head->parent_index,
                              .camera_index = head->camera_index,
                              .lamp_index = head->lamp_index,
                              .rest = head->rest,
                              .is_hidden = head->is_hidden};
    return check_optional_index(intake, node.parent_index, asset->node_count) &&
           check_optional_index(intake, node.camera_index, asset->camera_count) &&
           check_optional_index(intake, node.lamp_index, asset->lamp_count) &&
           APPEND(intake, RECORD_NODE, asset->nodes, asset->node_count, node) &&
           copy_string(intake, record.items, &asset->nodes[asset->node_count - 1].name);
}

static bool take_node_meshes(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    if (asset->node_count == 0)
        return refuse(intake, "comes before any node");
    const uint32_t *indices = record.items;
    for (size_t use = 0; use < record.item_count; use++)
        if (!check_index(intake, indices[use], asset->mesh_count))
            return false;
    asset->nodes[asset->node_count - 1].mesh_indices = indices;
    asset->nodes[asset->node_count - 1].mesh_count = record.item_count;
    return true;
}

static bool take_clip(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    struct asset_clip clip = {.seconds = *(const double *)record.head,
                              .first_channel = asset->channel_count};
    if (!(isfinite(clip.seconds) && clip.seconds >= 0))
        return refuse(intake, "has no proper duration");
    return APPEND(intake, RECORD_CLIP, asset->clips, asset->clip_count, clip) &&
           copy_string(intake, record.items, &asset->clips[asset->clip_count - 1].name);
}

static bool check_target(const struct intake *intake, const struct channel_record *head) {
    const struct asset *asset = intake->asset;
    enum asset_target target = head->target;
    uint32_t width =
        target == TARGET_MORPH_WEIGHTS ? head->width
        : target == TARGET_ROTATION    ? 4
        : target == TARGET_TRANSLATION || target == TARGET_SCALE || target == TARGET_LAMP_COLOR ? 3
                                                                                                : 1;
    return check_index(intake, target, TARGET_LAMP_OUTER + 1) &&
           check_index(intake, head->interpolation, KEYS_CUBIC) &&
           check_index(intake, head->index,
                       target < TARGET_LENS         ? asset->node_count
                       : target < TARGET_LAMP_COLOR ? asset->camera_count
                                                    : asset->lamp_count) &&
           ((head->width > 0 && head->width == width) || refuse(intake, "has the wrong size"));
}

static bool take_channel(struct intake *intake, struct record record) {
    struct asset *asset = intake->asset;
    const struct channel_record *head = record.head;
    const float *times = record.items;
    size_t key_size = 1 + (size_t)head->width, key_count = record.item_count / key_size;
    if (asset->clip_count == 0)
        return refuse(intake, "comes before any clip");
    if (key_count == 0 || key_count > UINT32_MAX || key_count * key_size != record.item_count)
        return refuse(intake, "has the wrong size");
    for (size_t index = 1; index < key_count; index++)
        if (times[index] < times[index - 1])
            return refuse(intake, "has keys out of order");
    struct asset_channel channel = {.target = head->target,
                                    .index = head->index,
                                    .interpolation = head->interpolation,
                                    .width = head->width,
                                    .key_count = (uint32_t)key_count,
                                    .times = times,
                                    .values = times + key_count};
    asset->clips[asset->clip_count - 1].channel_count++;
    return check_target(intake, head) && check_finite(intake, times, record.item_count) &&
           APPEND(intake, RECORD_CHANNEL, asset->channels, asset->channel_count, channel);
}

static const struct layout {
    const char *name;
    bool (*take)(struct intake *intake, struct record record);
    size_t head_size, item_size; /* an item size of 0 allows no items */
    bool has_string;             /* as its items */
} layouts[RECORD_KIND_COUNT] = {
    [RECORD_ERROR] = {"error", take_error, sizeof(struct error), 0, false},
    [RECORD_WARNING] = {"warning", take_warning, 0, 1, true},
    [RECORD_NOTE] = {"note", take_note, 0, 1, true},
    [RECORD_FILE] = {"file", take_file, 0, 1, true},
    [RECORD_NAMED_FILE] = {"file name", take_named_file, 0, 1, true},
    [RECORD_Y_IS_UP] = {"up axis", take_y_is_up, 0, 0, false},
    [RECORD_PICTURE] = {"picture", take_picture, 0, 1, false},
    [RECORD_MATERIAL] = {"material", take_material, sizeof(struct material_record), 0, false},
    [RECORD_PART_NAME] = {"name", take_part_name, 0, 1, true},
    [RECORD_MESH] = {"mesh", take_mesh, sizeof(struct mesh_record), sizeof(struct asset_vertex),
                     false},
    [RECORD_FACES] = {"faces", take_faces, 0, sizeof(uint32_t), false},
    [RECORD_JOINT] = {"joint", take_joint, sizeof(struct joint_record), sizeof(struct asset_weight),
                      false},
    [RECORD_MORPH] = {"morph", take_morph, sizeof(double), 1, true},
    [RECORD_POSITION_SHIFTS] = {"morph", take_position_shifts, 0, sizeof(vec3), false},
    [RECORD_NORMAL_SHIFTS] = {"morph", take_normal_shifts, 0, sizeof(vec3), false},
    [RECORD_CAMERA] = {"camera", take_camera, sizeof(struct asset_camera), 0, false},
    [RECORD_LAMP] = {"lamp", take_lamp, sizeof(struct asset_lamp), 0, false},
    [RECORD_NODE] = {"node", take_node, sizeof(struct node_record), 1, true},
    [RECORD_NODE_MESHES] = {"node's meshes", take_node_meshes, 0, sizeof(uint32_t), false},
    [RECORD_CLIP] = {"clip", take_clip, sizeof(double), 1, true},
    [RECORD_CHANNEL] = {"channel", take_channel, sizeof(struct channel_record), sizeof(float),
                        false},
};

static bool take_record(struct intake *intake, struct span *rest) {
    const struct record_heading *heading = (const void *)rest->begin;
    intake->kind_name = "next";
    if (span_length(*rest) < sizeof *heading)
        return refuse(intake, "is cut short");
    if (heading->kind >= RECORD_KIND_COUNT)
        return refuse(intake, "is of no known kind");
    const struct layout *layout = &layouts[heading->kind];
    const char *bytes = rest->begin + sizeof *heading;
    size_t size = heading->size, room = (size_t)(rest->end - bytes);
    intake->kind_name = layout->name;
    if (size > room || padding(size) > room - size)
        return refuse(intake, "is cut short");
    size_t tail_size = size - layout->head_size;
    size_t item_count = layout->item_size ? tail_size / layout->item_size : 0;
    if (size < layout->head_size || item_count * layout->item_size != tail_size)
        return refuse(intake, "has the wrong size");
    rest->begin = bytes + size + padding(size);
    struct record record = {bytes, bytes + layout->head_size, item_count};
    return (!layout->has_string || check_string(intake, record.items, item_count)) &&
           layout->take(intake, record);
}

bool records_read(struct reader *reader, struct span records, struct asset *asset) {
    struct intake intake = {.reader = reader, .asset = asset};
    bool is_read = true;
    while (is_read && span_length(records) > 0)
        is_read = take_record(&intake, &records);
    free(intake.pictures);
    intake.kind_name = layouts[RECORD_JOINT].name;
    for (size_t index = 0; is_read && index < asset->joint_count; index++)
        is_read = check_index(&intake, asset->joints[index].node_index, asset->node_count);
    return is_read;
}
